"""JSON Lines, and JSON files that hold records."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import batched, chain
from typing import IO, Any

from ri.corpus.table_options import TableOptions
from ri.corpus.tables.blocks import (
    ROWS_PER_BLOCK,
    Block,
    Gap,
    Parts,
    columns_of_objects,
    flat_block,
    with_part_names,
)
from ri.corpus.tables.json_document import Record, tables_in
from ri.corpus.tables.json_pages import key_of_pages, records_of_pages
from ri.corpus.tables.line_batches import LineBatches
from ri.corpus.tables.prose import holds_prose, is_list_of_strings, is_text_name

type Values = tuple[Sequence[int], Sequence[Any]]  # some lines, and the value that starts on each


def read_json_lines(file: IO[bytes], name: str, options: TableOptions) -> Parts:
    batches = LineBatches(file, name, options.encoding)
    return {"": _blocks(_values_of_lines(batches, name, options), name, options)}


def read_json(file: IO[bytes], name: str, options: TableOptions) -> Parts:
    """One JSON document, which is held in memory, or else JSON Lines."""
    batches = LineBatches(file, name, options.encoding)
    head: list[str] = []
    filled: list[str] = []
    for batch in batches:
        head += batch
        filled += [line for line in batch if not line.isspace()]
        if len(filled) > 1:
            break
    if len(filled) > 1 and _is_json(filled[0]):
        return {"": _blocks(_values_of_lines(chain([head], batches), name, options), name, options)}
    text = "".join(map("".join, chain([head], batches)))
    tables = tables_in(text, name, options.column)
    parts = {key: _blocks(_batched(records), name, options) for key, records in tables.items()}
    return with_part_names(parts, "part")


def _is_json(line: str) -> bool:
    try:
        json.loads(line)
    except ValueError, RecursionError:
        return False
    return True


def _blocks(batches: Iterator[Values], name: str, options: TableOptions) -> Iterator[Block]:
    first = next(batches, None)
    if first is None:
        return
    batches = chain([first], batches)
    if options.can_be_set and (key := key_of_pages(first[1], options.column)):  # a side table has no text to go by
        batches = _batched(chain.from_iterable(records_of_pages(*batch, key, options.column) for batch in batches))
    for lines, values in batches:
        yield _block(name, lines, values)


def _batched(records: Iterator[Record]) -> Iterator[Values]:
    for batch in batched(records, ROWS_PER_BLOCK, strict=False):
        lines, values = zip(*batch, strict=True)
        yield lines, values


def _values_of_lines(batches: Iterator[list[str]], name: str, options: TableOptions) -> Iterator[Values]:
    first_line = 1
    for batch in batches:
        numbers: Sequence[int] = range(first_line, first_line + len(batch))
        first_line += len(batch)
        if any(map(str.isspace, batch)):
            numbers = [number for number, line in zip(numbers, batch, strict=True) if not line.isspace()]
            batch = [line for line in batch if not line.isspace()]
        if batch:
            yield numbers, _parsed(batch, numbers, name, options)


def _parsed(lines: list[str], numbers: Sequence[int], name: str, options: TableOptions) -> list[Any]:
    """The value on each line. One call for all takes half the time, as it makes each key once."""
    try:
        values = json.loads(f"[{','.join(lines)}]")
    except ValueError, RecursionError:
        values = []
    if len(values) == len(lines) and set(map(type, values)) == {dict}:
        return values
    return [_parsed_line(line, f"{name}, line {number}", options) for number, line in zip(numbers, lines, strict=True)]


def _parsed_line(line: str, place: str, options: TableOptions) -> Any:
    advice = "put one object on each line"
    if line.startswith("[") or line.rstrip() == "{":
        advice = options.advice(advice, "pass format='json' or --format json if the file is one JSON document")
    try:
        value = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{place}: not JSON ({getattr(error, 'msg', error)}); {advice}") from None
    if isinstance(value, list) and not is_list_of_strings(value):
        raise ValueError(f"{place}: expected an object or a string, not {line.strip():.40}; {advice}")
    return value


def _block(name: str, lines: Sequence[int], values: Sequence[Any]) -> Block:
    if set(map(type, values)) != {dict}:
        values = [_as_object(value, name, line) for line, value in zip(lines, values, strict=True)]
    block = flat_block(name, lines, columns_of_objects(values))
    return block._replace(find_gap=partial(_find_gap, block, values))


def _as_object(value: Any, name: str, line: int) -> dict[str, Any]:
    """A bare string, list of tokens or null is an object's "text"."""
    if isinstance(value, dict):
        return value
    if isinstance(value, str | None) or is_list_of_strings(value):
        return {"text": value}
    raise ValueError(f"{name}, line {line}: expected an object or a string, not {value!r:.40}; make each record one")


def _find_gap(block: Block, objects: Sequence[dict[str, Any]], heading: str) -> Gap | None:
    if None not in block.columns.get(heading, [None]):
        return None
    usual_keys = {key for each in objects if _has_path(each, heading) for key in each}
    gaps = []
    for line, each in zip(block.lines, objects, strict=True):
        if _has_path(each, heading):
            continue
        problem = f"{block.source}, line {line}: this record has no {heading!r}, but"
        for key in each.keys() - usual_keys:
            if is_text_name(key) and holds_prose([each[key]]):  # to count the record as empty would lose its text
                return Gap(f"{problem} {key!r}", "give the texts of all the records the same key", is_malformed=True)
        keys = ", ".join(map(repr, each)) or "nothing"
        advice = "give every record that key, or name it with column= or --column to count such records as empty"
        gaps.append(Gap(f"{problem} {keys:.100}", advice, is_malformed=False))
    return gaps[0] if gaps else None


def _has_path(value: Any, path: str) -> bool:
    """Whether an object has a key such as "data.text". Where "data" is null, so is its text."""
    if not isinstance(value, dict):
        return value is None
    return path in value or any(
        _has_path(inner, path.removeprefix(f"{key}.")) for key, inner in value.items() if path.startswith(f"{key}.")
    )
