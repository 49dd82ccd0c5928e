"""Guessing the layout of a CSV file from its first lines: each possible dialect is tried, and the best fit is kept."""

from operator import attrgetter
from typing import NamedTuple

from ri.corpus.delimited import SAMPLE_LINES, Dialect, ParseError, Row, count_filled, strict_reader, usual_width
from ri.corpus.table_options import TableOptions
from ri.corpus.tables.header import Header, could_be_headings, find_header, rows_naming
from ri.corpus.tables.prose import is_prose

TAB = "\t"
DELIMITERS = (",", ";", TAB, "|")  # of two that fit equally well, the earlier wins

# A dialect's fit is the share of rows that are as wide as the header, plus these.
SEVERAL_COLUMNS_BONUS = 0.3  # since a wrong delimiter gives one column, which is perfectly regular
EVIDENT_HEADER_BONUS = 1
NAMED_COLUMN_BONUS = 2
UNBROKEN_DELIMITER_BONUS = 1  # in a table without a header
NO_FIT = -1


class Layout(NamedTuple):
    """How the first lines form a table. A title is in neither `header` nor `rows`."""

    dialect: Dialect
    header: Header | None
    rows: list[Row]
    fit: float

    @property
    def width(self) -> int:
        if self.header is not None:
            return len(self.header.cells)
        return usual_width(self.rows) if self.rows else 1


def guess_layout(lines: list[str], options: TableOptions, tabs: bool) -> Layout:
    """The layout of the top of a file. `tabs` says that its name or format promises tabs."""
    if options.delimiter is not None:
        delimiters = [options.delimiter]
    else:
        delimiters = list(dict.fromkeys([TAB, *DELIMITERS] if tabs else DELIMITERS))
    layouts = [layout for delimiter in delimiters for layout in _layouts_with(delimiter, lines, options, tabs)]
    return max(layouts, key=attrgetter("fit"))


def with_doubled_quotes(line: str) -> str:
    """R's write.table puts a backslash before a quotation mark in a cell, where others write the mark twice."""
    return line.replace('\\"', '""')


def _layouts_with(delimiter: str, lines: list[str], options: TableOptions, tabs: bool) -> list[Layout]:
    quoted = Dialect(delimiter)
    literal = Dialect(delimiter, quoted=False)
    if options.quoting is False:
        return [_layout(literal, _split(lines, literal), options)]

    rows = _split(lines, quoted)
    if rows is None and lines[0].startswith('"'):
        rows = _split(list(map(with_doubled_quotes, lines)), quoted)
    if tabs and delimiter == TAB and options.quoting is None:  # such files often use no quoting
        return [_layout(quoted, rows, options), _layout(literal, _split(lines, literal), options)]
    if rows is None:  # if this is the delimiter, reading the file meets the fault and names its line
        rows = _split(lines, literal)
    return [_layout(quoted, rows, options)]


def _split(lines: list[str], dialect: Dialect) -> list[Row] | None:
    """The first rows that are not blank, or None if the quotation marks do not fit the dialect."""
    reader = strict_reader(lines, dialect)
    rows = []
    line = 1
    try:
        for cells in reader:
            if count_filled(cells):
                rows.append((line, cells))
            line = reader.line_num + 1
            if line > SAMPLE_LINES and rows:
                break
    except ParseError:
        is_cut_short = reader.line_num >= min(SAMPLE_LINES, len(lines))
        if not (is_cut_short and rows):
            return None
    return rows


def _layout(dialect: Dialect, rows: list[Row] | None, options: TableOptions) -> Layout:
    if not rows:
        return Layout(dialect, None, [], NO_FIT)
    if options.header is False:
        return Layout(dialect, None, rows, _fit_without_header(rows))
    header = find_header(rows, options)
    return Layout(dialect, header, header.rows, _fit(header, rows, options))


def _fit(header: Header, rows: list[Row], options: TableOptions) -> float:
    """How much some rows look like a table with this header."""
    width = len(header.cells)
    widths = [len(cells) for line, cells in rows if line >= header.line]
    regular_count = widths.count(width)
    bonus = 0.0
    if width > 1 and could_be_headings(header.cells):
        bonus += SEVERAL_COLUMNS_BONUS
    is_split = 2 * widths.count(1) < len(widths)
    if is_split and width > 1 and not any(map(is_prose, header.cells)):  # so the rows may be ragged, or faulty
        regular_count = len(widths) - widths.count(1)
    is_evident = (is_split or width == 1) and header.is_evident and (width > 1 or header.has_usual_names)
    if rows_naming(rows, options):
        bonus += NAMED_COLUMN_BONUS
    elif is_evident:
        bonus += EVIDENT_HEADER_BONUS
    return regular_count / len(rows) + bonus


def _fit_without_header(rows: list[Row]) -> float:
    """A delimiter that every row has is no accident, even if some have it too often."""
    widths = [len(cells) for _, cells in rows]
    width = usual_width(rows)
    regular_share = widths.count(width) / len(rows)
    if width == 1:
        return regular_share
    return regular_share + (SEVERAL_COLUMNS_BONUS if 1 in widths else UNBROKEN_DELIMITER_BONUS)
