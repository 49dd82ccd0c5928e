"""Delimited text, such as CSV: guessing its delimiter, title and header, and splitting it into cells.

`guess_layout` splits the lines in each dialect that is possible, finds the header beneath any title, and keeps the
dialect that fits best. It has to be told which of two kinds of table it faces, as the same lines can mean either::

    id,text              Ratings, 2020
    1,rain; no wind      cat;dog;7,5
    2,sun; some wind     cat;car;1,5

A table of *prose*, such as a corpus, can have any delimiter and line breaks inside its cells, but it has a header
and rows of one width. A table of *words*, such as a test set, may lack both, but it has a row on each line.
"""

import csv
import importlib.util
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

SAMPLE_LINES = 200  # at the top of a file, from which its dialect is guessed
PROSE_DELIMITERS = (",", ";", "\t", "|")  # of two that fit equally well, the earlier wins
WORD_DELIMITERS = ("\t", "|", ";", ",")  # a later one may stand inside the cells of an earlier one, as in "a;b;7,5"
ENDS_IN_A_NUMBER = re.compile(r"[^,]+ [-+]?\d+(,\d+)?")  # as "cat dog 7,5" does, whose comma is no delimiter

MOST_TITLE_ROWS = 6  # above a table of words
MOST_WORDS_IN_HEADING = 8  # a longer cell is text
LONGEST_FIELD = 2**31 - 1  # characters; the largest limit that a C long holds on every platform

# A dialect's fit is the share of rows that are as wide as the header, plus these.
SEVERAL_COLUMNS_BONUS = 0.3  # since a wrong delimiter gives one column, which is perfectly regular
RECOGNIZED_HEADER_BONUS = 1
NO_FIT = -1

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
    fit: float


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


def count_filled(cells: list[str]) -> int:
    """The number of cells that are not blank."""
    return sum(1 for cell in cells if cell.strip())


def could_be_headings(cells: list[str]) -> bool:
    """Whether every cell is short enough to name a column."""
    return all(len(cell.split()) <= MOST_WORDS_IN_HEADING for cell in cells)


def usual_width(rows: Iterable[Row]) -> int:
    """The commonest number of cells in a row. Of two that are equally common, it is the one that comes first."""
    widths = Counter(len(cells) for _, cells in rows)
    width, _ = widths.most_common(1)[0]
    return width


def lower_rows(rows: list[Row]) -> list[Row]:
    """The rows of a table of words that lie too low to be a title or a header."""
    return rows[min(MOST_TITLE_ROWS, len(rows) // 2) :]


def guess_layout(lines: Sequence[Line], recognize_header: HeaderSearch, *, prose: bool, tabs: bool = False) -> Layout:
    """The dialect, header and rows of one or more lines.

    With `prose`, they may be just the top of a file, and end inside a cell. The header is then None only if no
    dialect can read them. `tabs` says that the name or the format of such a file promises tabs.
    """
    dialects = _prose_dialects(tabs) if prose else [_word_dialect(lines)]
    layouts = [_layout_in(dialect, lines, recognize_header, prose) for dialect in dialects]
    return max(layouts, key=lambda layout: layout.fit)


def _prose_dialects(tabs: bool) -> list[Dialect]:
    dialects = [Dialect(delimiter) for delimiter in PROSE_DELIMITERS]
    if tabs:
        # Tab-separated files often use no quoting, and then a text may start with a quotation mark.
        return [Dialect("\t"), Dialect("\t", quoted=False), *dialects]
    return dialects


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


def _layout_in(dialect: Dialect, lines: Sequence[Line], recognize_header: HeaderSearch, prose: bool) -> Layout:
    """The table that the lines form in one dialect."""
    rows = _split_prose(lines, dialect) if prose else _split_words(lines, dialect)
    if not rows:
        return Layout(dialect, None, [], NO_FIT)

    full = _full_rows_of_prose(rows) if prose else [_first_full_row_of_words(rows, dialect)]
    recognized = recognize_header(rows)
    top, is_header = _find_top(rows, full, recognized, needs_header=prose)

    fit = _fit(rows, top)
    if recognized:
        fit += RECOGNIZED_HEADER_BONUS
    if is_header:
        return Layout(dialect, rows[top], rows[top + 1 :], fit)
    return Layout(dialect, None, rows[top:], fit)


def _split_prose(lines: Sequence[Line], dialect: Dialect) -> list[Row]:
    """The rows that are not blank, or none at all if the quotation marks do not fit the dialect."""
    reader = strict_reader([line for _, line in lines], dialect)
    rows = []
    lines_read = 0
    try:
        for cells in reader:
            if count_filled(cells):
                number, _ = lines[lines_read]
                rows.append((number, cells))
            lines_read = reader.line_num
    except ParseError:
        if reader.line_num < len(lines):  # and not just the sample ending inside a quoted cell
            return []
    return rows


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


def _full_rows_of_prose(rows: list[Row]) -> list[int]:
    """The indices of the rows that have the shape of the table. A title has one filled cell, or too few."""
    widest_first = sorted(rows, key=lambda row: len(row[1]), reverse=True)
    width = usual_width(widest_first)
    filled_at = {index: count_filled(cells) for index, (_, cells) in enumerate(rows) if len(cells) == width}
    most_filled = max(filled_at.values())
    full = []
    for index, filled in filled_at.items():
        _, cells = rows[index]
        is_padded_title = filled == 1 and most_filled > 1 and bool(cells[0].strip())
        if filled >= most_filled - 1 and not is_padded_title:  # a header may leave an index column unnamed
            full.append(index)
    return full or [0]


def _first_full_row_of_words(rows: list[Row], dialect: Dialect) -> int:
    """The index of the first row that has the shape of the table. A title has one cell, unless spaces split it."""
    required_width = usual_width(lower_rows(rows)) if dialect.delimiter is None else None
    lowest = min(MOST_TITLE_ROWS, len(rows) - 1)
    for index, (_, cells) in enumerate(rows[:lowest]):
        if len(cells) > 1 and required_width in (None, len(cells)):
            return index
    return lowest


def _find_top(rows: list[Row], full: list[int], recognized: list[int], needs_header: bool) -> tuple[int, bool]:
    """The index of the first row beneath the title, and whether that row is a header."""
    first_full = full[0]
    if not needs_header:
        recognized = [index for index in recognized if index <= first_full]  # a lower one is a faulty row
    if recognized:
        recognized_and_full = [index for index in recognized if index in full]
        return min(recognized_and_full or recognized), True
    if needs_header:
        return first_full, True
    if any(len(cells) > 1 for _, cells in rows[:first_full]):
        return 0, False  # with no header beneath it, a title of several cells cannot be told from a faulty row
    return first_full, False


def _fit(rows: list[Row], top: int) -> float:
    """How much the rows look like a table that starts at `top`."""
    _, top_cells = rows[top]
    width = len(top_cells)
    sample = rows[:SAMPLE_LINES]
    fit = sum(len(cells) == width for _, cells in sample[top:]) / len(sample)
    if width > 1 and could_be_headings(top_cells):
        fit += SEVERAL_COLUMNS_BONUS
    return fit
