"""Text in one field of a table: CSV, TSV and JSON Lines. Each record is one document.

`RECORD_FORMATS`, at the end, has the reader of each format.
"""

import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import batched, chain, islice
from typing import IO, Any

from ri.corpus.delimited import (
    SAMPLE_LINES,
    ParseError,
    Row,
    could_be_headings,
    count_filled,
    guess_layout,
    strict_reader,
)
from ri.corpus.plain_text import decoded_lines, utf8_chunks
from ri.corpus.rows import Rows
from ri.corpus.table_options import TableOptions

HEADER_SEARCH_ROWS = 20  # at the top of a table, in which the name of the chosen column is looked for
PROSE_SAMPLE_CHARACTERS = 500  # of a value, which are enough to tell whether it is prose
SHORTEST_UNSPACED_PROSE = 10  # characters
VALUES_PER_PROSE_VALUE = 5  # a column holds text if more than one in this many of its values is prose

Record = tuple[int, str]  # a line number and a text
Samples = dict[str, list[Any]]  # the first values of each column


def _is_prose(value: Any) -> bool:
    """Several words, or one long run of a script that has no spaces."""
    if not isinstance(value, str):
        return False
    words = [word for word in value[:PROSE_SAMPLE_CHARACTERS].split() if any(map(str.isalpha, word))]
    if len(words) == 1:
        return not value.isascii() and len(value) >= SHORTEST_UNSPACED_PROSE
    return len(words) > 1


def _holds_text(values: list[Any]) -> bool:
    prose_values = sum(map(_is_prose, values))
    filled_values = sum(map(bool, values))
    return VALUES_PER_PROSE_VALUE * prose_values > filled_values


def _normalized(heading: str) -> str:
    return heading.strip().lower()


def _listed(headings: list[str]) -> str:
    return ", ".join(map(repr, headings))


def _named_column(headings: list[str], column: str, name: str) -> str:
    """The heading that is `column`, or else the only one that differs from it just in case and padding."""
    if column in headings:
        return column
    matches = [heading for heading in headings if _normalized(heading) == _normalized(column)]
    if len(matches) != 1:
        raise ValueError(f"{name} has no column {column!r}; its columns are {_listed(headings)}")
    return matches[0]


def _text_column(samples: Samples, column: str | None, name: str) -> str:
    """The heading of the column to read: the one that was asked for, or else the only one that holds text."""
    headings = list(samples)
    if column is not None:
        return _named_column(headings, column, name)
    if len(headings) == 1:
        return headings[0]
    with_text = [heading for heading in headings if _holds_text(samples[heading])]
    if len(with_text) == 1:
        return with_text[0]
    if with_text:
        problem = f"several columns hold text: {_listed(with_text)}"
    else:
        problem = f"no column clearly holds text among {_listed(headings)}"
    raise ValueError(f"{name}: {problem}; choose with column= or --column")


def _rows_naming(column: str | None, rows: list[Row]) -> list[int]:
    """The indices of the top rows that have the name of the chosen column in a cell."""
    wanted = _normalized(column or "")
    if not wanted:
        return []
    return [index for index, (_, cells) in enumerate(rows[:HEADER_SEARCH_ROWS]) if wanted in map(_normalized, cells)]


def _text_index(header: list[str], rows: list[Row], column: str | None, name: str, line: int) -> int:
    """The index of the column to read, given the header on `line` and the first rows beneath it."""
    if column is None and not could_be_headings(header):
        raise ValueError(f"{name}, line {line}: this is text, not a header; add a line that names the columns")
    samples: Samples = {}
    for index, heading in enumerate(header):
        samples[heading] = [cells[index] for _, cells in rows if index < len(cells)]
    heading = _text_column(samples, column, name)
    if header.count(heading) > 1:
        raise ValueError(f"{name}, line {line}: two columns are named {heading!r}; rename one")
    return header.index(heading)


def read_table(lines: Iterator[str], name: str, column: str | None, tabs: bool) -> Iterator[Record]:
    """The texts of the CSV file `name` or, with `tabs`, of the TSV file."""
    head = list(islice(lines, SAMPLE_LINES))
    if not any(line.strip() for line in head):
        return
    layout = guess_layout(list(enumerate(head, 1)), partial(_rows_naming, column), prose=True, tabs=tabs)
    # If no dialect fits, reading from the top meets the fault, and names its line.
    header_line = layout.header[0] if layout.header else 1
    reader = strict_reader(chain(head[header_line - 1 :], lines), layout.dialect)

    line = header_line  # on which the record that is being read starts
    try:
        header = next(reader)
        index = _text_index(header, layout.rows, column, name, line)
        width = len(header)
        line = header_line + reader.line_num
        for cells in reader:
            has_text_column = index < len(cells)
            is_too_wide = len(cells) > width and count_filled(cells[width:]) > 0
            if width == 1 and not cells:  # how a spreadsheet saves an empty cell of its only column
                yield line, ""
            elif has_text_column and not is_too_wide:
                if cells != header:  # which is repeated where exports were joined
                    yield line, cells[index]
            elif count_filled(cells):
                raise ValueError(
                    f"{name}, line {line}: {len(cells)} fields, but the header has {width}; "
                    f"put quotation marks around text that contains {layout.dialect.delimiter!r} or line breaks"
                )
            line = header_line + reader.line_num
    except ParseError as error:
        raise ValueError(f"{name}, line {line}: {error}; check the quotation marks of this record") from None


def _json_objects(lines: Iterator[str], name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """The number and the object of each line that is not blank. A bare string is an object's "text"."""
    for number, line in enumerate(lines, 1):
        if line.isspace() or not line:
            continue
        try:
            value = json.loads(line)
        except (ValueError, RecursionError) as error:
            problem = getattr(error, "msg", error)
            raise ValueError(f"{name}, line {number}: not JSON ({problem}); put one object on each line") from None
        if isinstance(value, dict):
            yield number, value
        elif isinstance(value, str):
            yield number, {"text": value}
        else:
            raise ValueError(f"{name}, line {number}: expected an object or a string, not {line.strip():.40}")


def read_json_lines(lines: Iterator[str], name: str, column: str | None) -> Iterator[Record]:
    """The texts of the JSON Lines file `name`. A missing or null value is an empty text."""
    objects = _json_objects(lines, name)
    head = list(islice(objects, SAMPLE_LINES))
    if not head:
        return
    samples: Samples = {}
    for _, fields in head:
        for key, value in fields.items():
            samples.setdefault(key, []).append(value)
    key = _text_column(samples, column, name)

    for number, fields in chain(head, objects):
        text = fields.get(key)
        if isinstance(text, str):
            yield number, text
        elif text is None:
            yield number, ""
        else:
            raise ValueError(f"{name}, line {number}: {key!r} is {text!r:.40}, not text; choose another column")


def _in_blocks(
    read: Callable[..., Iterator[Record]], one_line: bool, file: IO[bytes], name: str, options: TableOptions
) -> Iterator[Rows]:
    lines = decoded_lines(utf8_chunks(file, name, options.encoding), name)
    for block in batched(read(lines, name, options.column), 1000, strict=False):
        yield Rows(name, [line for line, _ in block], [text for _, text in block], {}, options.column, one_line)


RECORD_FORMATS: dict[str, Callable[[IO[bytes], str, TableOptions], Iterator[Rows]]] = {
    "csv": partial(_in_blocks, partial(read_table, tabs=False), False),
    "tsv": partial(_in_blocks, partial(read_table, tabs=True), False),
    "jsonl": partial(_in_blocks, read_json_lines, True),
}


def read_frame(frame: Any, options: TableOptions) -> Iterator[Rows]:
    """The rows of a data frame."""
    raise NotImplementedError


def columns_of_frame(frame: Any) -> dict[str, list[Any]]:
    """All the columns of a data frame of metadata."""
    raise NotImplementedError


def columns_of_file(file: IO[bytes], name: str, file_format: str) -> dict[str, list[Any]]:
    """All the columns of a table of metadata."""
    raise NotImplementedError
