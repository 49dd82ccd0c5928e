"""Delimited text, such as CSV: splitting it into cells, and guessing the layout of a table of words.

The same lines can mean either of two kinds of table::

    id,text              Ratings, 2020
    1,rain; no wind      cat;dog;7,5
    2,sun; some wind     cat;car;1,5

A table of *words*, such as a test set, may lack a header and rows of one width, but it has a row on each line. A table
of *prose*, such as a corpus, can have any delimiter and line breaks inside its cells; `tables/layout.py` is for those.
"""

import csv
import importlib.util
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

SAMPLE_LINES = 200  # at the top of a file, from which its dialect is guessed
WORD_DELIMITERS = ("\t", "|", ";", ",")  # a later one may stand inside the cells of an earlier one, as in "a;b;7,5"
ENDS_IN_A_NUMBER = re.compile(r"[^,]+ [-+]?\d+(,\d+)?")  # as "cat dog 7,5" does, whose comma is no delimiter

MOST_TITLE_ROWS = 6  # above a table of words
LONGEST_FIELD = 2**31 - 1  # characters; the largest limit that a C long holds on every platform

Line = tuple[int, str]  # a line number and the line
Row = tuple[int, list[str]]  # the number of a row's first line, and its cells
HeaderSearch = Callable[[list[Row]], list[int]]  # the indices of the rows whose words mark them as a header


class Dialect(NamedTuple):
    delimiter: str | None  # None stands for any run of white space
    quoted: bool = True  # whether quotation marks enclose cells, or are letters like any other


class Layout(NamedTuple):
    """How some lines form a table. A title is in neither `header` nor `rows`."""

    dialect: Dialect
    header: Row | None
    rows: list[Row]


def _private_csv_parser() -> Any:
    """A second instance of the C module behind `csv`, which takes fields of any length.

    `csv.field_size_limit` holds for the whole process, so raising it even for a moment would reach the readers
    of other threads. But the limit is part of the module's state, of which each instance has its own (PEP 489).
    """
    spec = importlib.util.find_spec(csv.reader.__module__)
    assert spec is not None and spec.loader is not None
    parser = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(parser)
    parser.field_size_limit(LONGEST_FIELD)
    return parser


_parser = _private_csv_parser()
ParseError: type[Exception] = _parser.Error  # each instance has its own class, so `csv.Error` does not catch it


def strict_reader(lines: Iterable[str], dialect: Dialect) -> Any:
    """A `csv.reader` for fields of any length. It raises `ParseError` at a misplaced quotation mark."""
    quoting = csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE
    return _parser.reader(
        lines, delimiter=dialect.delimiter, quoting=quoting, strict=True, skipinitialspace=dialect.quoted
    )


def count_filled(cells: Sequence[str]) -> int:
    """The number of cells that are not blank."""
    return sum(1 for cell in cells if cell.strip())


def usual_width(rows: Iterable[Row]) -> int:
    """The commonest number of cells in a row. Of two that are equally common, it is the one that comes first."""
    widths = Counter(len(cells) for _, cells in rows)
    width, _ = widths.most_common(1)[0]
    return width


def lower_rows(rows: list[Row]) -> list[Row]:
    """The rows of a table of words that lie too low to be a title or a header."""
    return rows[min(MOST_TITLE_ROWS, len(rows) // 2) :]


def guess_layout(lines: Sequence[Line], recognize_header: HeaderSearch) -> Layout:
    """The dialect, header and rows of a table of words."""
    dialect = _word_dialect(lines)
    rows = _split_words(lines, dialect)
    if not rows:
        return Layout(dialect, None, [])

    first_full = _first_full_row(rows, dialect)
    headers = [index for index in recognize_header(rows) if index <= first_full]  # a lower one is a faulty row
    if headers:
        top = first_full if first_full in headers else min(headers)
        return Layout(dialect, rows[top], rows[top + 1 :])
    if any(len(cells) > 1 for _, cells in rows[:first_full]):
        return Layout(dialect, None, rows)  # with no header beneath it, a title of several cells may be a faulty row
    return Layout(dialect, None, rows[first_full:])


def _word_dialect(lines: Sequence[Line]) -> Dialect:
    """Words hold no delimiters by chance, so one that most lines have rules out the rest."""
    sample = [line for _, line in lines[:SAMPLE_LINES]]
    for delimiter in WORD_DELIMITERS:
        lines_with_it = sum(delimiter in line for line in sample)
        if lines_with_it <= len(sample) / 2:
            continue
        is_decimal_comma = delimiter == "," and all(map(ENDS_IN_A_NUMBER.fullmatch, sample[1:]))
        if not is_decimal_comma:
            return Dialect(delimiter)
    return Dialect(None, quoted=False)


def _split_words(lines: Sequence[Line], dialect: Dialect) -> list[Row]:
    """A row for each line, without padding or empty cells at its end."""
    delimiter = dialect.delimiter
    if delimiter is None:
        return [(number, line.split()) for number, line in lines]
    rows = []
    for number, line in lines:
        has_paired_quotes = '"' in line and line.count('"') % 2 == 0
        if has_paired_quotes:
            cells = next(_parser.reader([line], delimiter=delimiter, skipinitialspace=True))
        else:
            cells = line.split(delimiter)
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        rows.append((number, cells))
    return rows


def _first_full_row(rows: list[Row], dialect: Dialect) -> int:
    """The index of the first row that has the shape of the table. A title has one cell, unless spaces split it."""
    required_width = usual_width(lower_rows(rows)) if dialect.delimiter is None else None
    lowest = min(MOST_TITLE_ROWS, len(rows) - 1)
    for index, (_, cells) in enumerate(rows[:lowest]):
        if len(cells) > 1 and required_width in (None, len(cells)):
            return index
    return lowest
