"""Blocks: what the reader of each format makes of a table, before the column of text is chosen."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from types import NoneType
from typing import Any, NamedTuple

# With many more, the rows outlive the garbage collector's youngest generation, and it walks them again and again.
ROWS_PER_BLOCK = 1000
MOST_NESTED_KEYS = 200  # an object with more is a mapping, as from words to counts, and stays one value
MOST_NESTING = 8


def _no_row(heading: str) -> None:
    return None


class Block(NamedTuple):
    """Rows that follow each other, by column."""

    source: str
    lines: Sequence[int]  # on which each row starts, or its number from 1
    columns: Mapping[str, Sequence[Any]]
    nested: Collection[str] = ()  # the columns that come from objects inside a record
    unnamed: Collection[str] = ()  # those that the header has no name for
    one_line: bool = True  # false if the line breaks in a cell are those of the file
    # For a heading, the first row that lacks even an empty value under it.
    find_gap: Callable[[str], Gap | None] = _no_row
    doubt: str | None = None  # the message for a header that may be none; naming a column of it settles that
    caution: str | None = None  # the same for a header that nothing speaks for or against; it is only a warning
    warning: str | None = None  # about one of the rows; it is not given if they turn out to be an error
    missing_texts: Collection[str] = ()  # what the format has in place of a text that is missing
    # The columns as fields, if that differs: a merged cell is one text, but a field of all its rows.
    spread_columns: Mapping[str, Sequence[Any]] = frozendict()
    part_field: Mapping[str, Sequence[str]] = frozendict()  # see `with_part_names`; it is never the text

    @property
    def fields(self) -> dict[str, Sequence[Any]]:
        """All the columns, as they are when they are not the text."""
        return {**self.columns, **self.spread_columns}


class Gap(NamedTuple):
    """A row without a place for the text."""

    problem: str  # with its file and line
    advice: str
    is_malformed: bool  # if not, it may count as an empty record


# The tables in a file, by name, as the sheets of a workbook. Most files have one, whose name is "".
type Parts = Mapping[str, Iterator[Block]]


def distinct_names(headings: Sequence[str]) -> list[str]:
    """A column without a heading is named by its place from 1, and two called "note" are "note_1" and "note_2"."""
    counts = Counter(headings)
    taken = set(headings)
    seen: Counter[str] = Counter()
    names = []
    for place, heading in enumerate(headings, 1):
        name = heading
        if not heading.strip() or counts[heading] > 1:
            seen[heading] += 1
            name = unused_name(f"{heading}_{seen[heading]}" if heading.strip() else str(place), taken)
            taken.add(name)
        names.append(name)
    return names


def unused_name(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "_"
    return name


def columns_of_objects(objects: Sequence[dict[Any, Any]]) -> dict[str, list[Any]]:
    """The values of each key, with None where an object lacks it."""
    keys = dict.fromkeys(chain.from_iterable(objects))
    return {str(key): [each.get(key) for each in objects] for key in keys}


def flat_block(source: str, lines: Sequence[int], columns: Mapping[str, Sequence[Any]]) -> Block:
    """The block in which each key of a column of objects is a column, with a name such as "user.name"."""
    flat = _flattened(columns, MOST_NESTING)
    return Block(source, lines, flat, nested=flat.keys() - columns.keys())


def _flattened(columns: Mapping[str, Sequence[Any]], depth: int) -> dict[str, Sequence[Any]]:
    flat: dict[str, Sequence[Any]] = {}
    for heading, values in columns.items():
        types = set(map(type, values))
        if dict not in types or depth == 0:
            flat[heading] = values
            continue
        objects = [value if type(value) is dict else {} for value in values]
        is_mapping = len(set(chain.from_iterable(objects))) > MOST_NESTED_KEYS
        if is_mapping or not types <= {dict, NoneType}:
            flat[heading] = values
        if not is_mapping:
            for key, inner in _flattened(columns_of_objects(objects), depth - 1).items():
                flat[unused_name(f"{heading}.{key}", columns)] = inner
    return flat


def with_part_names(parts: Parts, field: str) -> Parts:
    """If a file has several tables, a field says which one each record is from."""

    def named(part: str) -> Iterator[Block]:
        for block in parts[part]:
            names = {unused_name(field, block.columns): [part] * len(block.lines)}
            yield block._replace(part_field=names)

    return parts if len(parts) == 1 else {part: named(part) for part in parts}


def joined_columns(blocks: Iterable[Block]) -> dict[str, list[Any]]:
    """The columns of all the blocks, with None where a block lacks one."""
    columns: dict[str, list[Any]] = {}
    row_count = 0
    for block in blocks:
        fields = block.fields
        for heading in fields:
            columns.setdefault(heading, [None] * row_count)
        for heading, values in columns.items():
            values.extend(fields.get(heading, [None] * len(block.lines)))
        row_count += len(block.lines)
    return columns
