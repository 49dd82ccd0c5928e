"""Guessing the layout of a CSV file from its first lines: each possible dialect is tried, and the best fit is kept."""

import re
from operator import attrgetter
from typing import NamedTuple

from ri.corpus.delimited import SAMPLE_LINES, Dialect, ParseError, Row, count_filled, strict_reader, usual_width
from ri.corpus.table_options import TableOptions
from ri.corpus.tables.header import Header, could_be_headings, find_header, rows_naming
from ri.corpus.tables.prose import is_prose

TAB = "\t"
DELIMITERS = (",", ";", TAB, "|")  # of two that fit equally well, the earlier wins
BACKSLASH_ESCAPE = re.compile(r'(\\\\)|\\"')  # a doubled backslash escapes nothing after it

# A dialect's fit is about its share of regular rows, plus these.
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
    regular_share: float  # of the rows that have the table's width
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
    layouts = [_layout_with(delimiter, lines, options, tabs) for delimiter in delimiters]
    best = max(layouts, key=attrgetter("fit"))
    if best.width > 1:
        return best

    # One column may be the result of a faulty quotation mark. Then reading meets the fault, and names its line.
    for delimiter, layout in zip(delimiters, layouts, strict=True):
        if layout.fit == NO_FIT:
            despite_fault = _layout(layout.dialect, _split(lines, Dialect(delimiter, quoted=False)), options)
            best = max(best, despite_fault, key=attrgetter("fit"))
    return best


def with_doubled_quotes(line: str) -> str:
    """MySQL and R's write.table put a backslash before a quotation mark in a cell, where others write it twice."""
    return BACKSLASH_ESCAPE.sub(lambda match: match[1] or '""', line)


def _layout_with(delimiter: str, lines: list[str], options: TableOptions, tabs: bool) -> Layout:
    dialect = Dialect(delimiter, quoted=options.quoting is not False)
    rows = _split(lines, dialect)
    starts_enclosed = lines[0].startswith('"') and options.header is not False
    if rows is None and (starts_enclosed or delimiter != TAB or options.quoting):
        rows = _split(list(map(with_doubled_quotes, lines)), dialect)
    layout = _layout(dialect, rows, options)

    is_quoting_clear = options.quoting is not None or (starts_enclosed and rows is not None)
    if tabs and delimiter == TAB and not is_quoting_clear:  # such files often use no quoting
        dialect = Dialect(TAB, quoted=False)
        literal = _layout(dialect, _split(lines, dialect), options)
        if literal.fit >= layout.fit and literal.regular_share > layout.regular_share:
            return literal
    return layout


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
        return Layout(dialect, None, [], 0, NO_FIT)
    if options.header is False:
        widths = [len(cells) for _, cells in rows]
        width = usual_width(rows)
        share = widths.count(width) / len(rows)
        # A delimiter that every row has is no accident, even if some have it too often.
        bonus = SEVERAL_COLUMNS_BONUS if 1 in widths else UNBROKEN_DELIMITER_BONUS
        return Layout(dialect, None, rows, share, share + bonus if width > 1 else share)

    header = find_header(rows, options)
    widths = [len(cells) for line, cells in rows if line >= header.line]
    share = widths.count(len(header.cells)) / len(rows)
    is_split = len(header.cells) > 1 and 2 * widths.count(1) < len(widths)
    fit = share
    if is_split and not any(map(is_prose, header.cells)):  # under such names, rows may be ragged or faulty
        fit = (len(widths) - widths.count(1)) / len(rows)
    if len(header.cells) > 1 and could_be_headings(header.cells):
        fit += SEVERAL_COLUMNS_BONUS
    if rows_naming(rows, options):
        fit += NAMED_COLUMN_BONUS
    elif header.is_evident and (is_split or (len(header.cells) == 1 and header.has_usual_names)):
        fit += EVIDENT_HEADER_BONUS
    return Layout(dialect, header, header.rows, share, fit)
