"""Finding the header of a table of cells beneath any title, and judging whether it is one."""

import re
import shlex
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile

from ri.corpus.delimited import MOST_TITLE_ROWS, Row, count_filled, usual_width
from ri.corpus.fields import MISSING_TEXTS
from ri.corpus.table_options import TableOptions
from ri.corpus.tables.prose import holds_prose, is_prose, is_text_name
from ri.corpus.unicode_rules import BYTE_ORDER_MARK

HEADER_SEARCH_ROWS = 20  # at the top of a table, in which the name of the chosen column is looked for
MOST_WORDS_IN_HEADING = 8  # a longer cell is text
ROWS_PER_LABEL = 5  # a column with at least so many rows for each distinct value holds labels
NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")
QUALTRICS_ID = '{"ImportId":'
FIELD_NAMES = frozenset({"id", "label", "title", "author", "date", "year", "name", "file", "source", "category"})


def shape_of(cell: str) -> str | None:
    """What a number, date or code shares with others of its kind: "0-0-0" for "2020-03-01". None for other cells."""
    cell = cell.strip()
    if len(cell) > 100 or is_prose(cell):
        return None
    shape, number_count = NUMBER.subn("0", cell)
    return shape if number_count else None


def usual_shape(cells: Sequence[str]) -> str | None:
    """The shape of most of the cells that are not blank, if they have one."""
    shapes = Counter(shape_of(cell) for cell in cells if cell.strip())
    return next((shape for shape, count in shapes.items() if 2 * count > shapes.total()), None)


def cells_under(rows: Sequence[Row], index: int) -> list[str]:
    return [cells[index] for _, cells in rows if index < len(cells)]


def could_be_headings(cells: Sequence[str]) -> bool:
    """Whether every cell is short enough to name a column."""
    return all(len(cell.split()) <= MOST_WORDS_IN_HEADING for cell in cells)


class Header:
    """A row that is taken for the header, with the first rows beneath it."""

    def __init__(self, rows: Sequence[Row], index: int) -> None:
        self.line, self.cells = rows[index]
        beneath = rows[index + 1 :]
        self.descriptions = _descriptions(self.cells, [cells for _, cells in beneath[:2]])
        # The header is repeated where exports were joined. If its order changes, so do the columns.
        in_order = takewhile(lambda row: self.order_in(row[1]) in (None, tuple(range(len(self.cells)))), beneath)
        self.rows = [row for row in in_order if self.order_in(row[1]) is None and row[1] not in self.descriptions]

    @cached_property
    def spellings(self) -> set[str]:
        """Every cell that the header's rows can have where they are repeated."""
        marked = [BYTE_ORDER_MARK + spelling for cell in self.cells for spelling in (cell, f'"{cell}"')]
        return set(self.cells).union(marked, *self.descriptions)

    def order_in(self, cells: list[str]) -> tuple[int, ...] | None:
        """If a row repeats the header in any order, the column that each of its cells names."""
        if len(cells) != len(self.cells) or cells[0] not in self.spellings:
            return None
        if cells[0].startswith(BYTE_ORDER_MARK):  # which has kept the parser from seeing any quotation marks
            cells = [cells[0].removeprefix(BYTE_ORDER_MARK).strip('"'), *cells[1:]]
        if sorted(cells) != sorted(self.cells):
            return None
        columns = sorted(range(len(cells)), key=self.cells.__getitem__)
        places = sorted(range(len(cells)), key=cells.__getitem__)
        return tuple(column for _, column in sorted(zip(places, columns, strict=True)))

    @cached_property
    def _columns(self) -> list[tuple[str, list[str]]]:
        return [(heading, cells_under(self.rows, index)) for index, heading in enumerate(self.cells)]

    @cached_property
    def has_usual_names(self) -> bool:
        """Whether it names a text or a usual field, by a word that is not also a value, as a label "comment" is."""
        return any(
            (is_text_name(heading) or heading.strip().lower() in FIELD_NAMES) and _fits(heading, values) is not True
            for heading, values in self._columns
        )

    @cached_property
    def _fits_of_cells(self) -> set[bool | None]:
        if self._is_numbered:
            return {False}
        return {_fits(heading, values) for heading, values in self._columns}

    @property
    def _is_numbered(self) -> bool:
        """As pandas writes a table whose columns have no names."""
        filled = [cell for cell in self.cells if cell]
        return filled == [str(number) for number in range(len(filled))]

    @cached_property
    def is_evident(self) -> bool:
        """Whether its words, or their being unlike the values beneath them, show that it is a header."""
        if self.descriptions:
            return True
        if True in self._fits_of_cells:  # years may be headings
            names = [(heading, values) for heading, values in self._columns if is_text_name(heading)]
            return any(not is_prose(heading) and holds_prose(values) for heading, values in names)
        has_sentence = any(is_prose(cell) and cell.rstrip().endswith((".", "!")) for cell in self.cells)
        return not has_sentence and (self.has_usual_names or False in self._fits_of_cells)

    @property
    def is_like_a_record(self) -> bool:
        """Whether it has prose above prose, or a cell that could be one of the values beneath it."""
        has_text = any(
            (is_prose(cell) or cell.rstrip().endswith("!")) and (not values or holds_prose(values))
            for cell, values in self._columns
        )
        return has_text or True in self._fits_of_cells or not could_be_headings(self.cells)

    def names(self, column: str) -> bool:
        """Whether a cell is this name, and not by chance, as an id 2 or a label "comment" would be."""
        return any(
            self._is_numbered or _fits(heading, values) is not True
            for heading, values in self._columns
            if _is_same_name(heading, column) and values
        )

    def doubt(self, name: str) -> str | None:
        """The message for a row that may well be something else."""
        if lower := self._lower_header():
            line, heading = lower
            return (
                f"{name}: the header could be line {self.line} or line {line}; pass column={heading!r} or "
                f"--column {shlex.quote(heading)} for line {line}, or header=True or --header for line {self.line}"
            )
        if self.is_evident or not self.is_like_a_record:
            return None
        return (
            f"{name}, line {self.line}: this looks like a record, so the header is missing; add a line that names "
            "the columns, or pass header=False or --no-header (if it is the header, header=True or --header)"
        )

    def caution(self, name: str) -> str | None:
        """The warning for a row that could as well be a record with a short text."""
        has_unnamed_index = not self.cells[0]  # as pandas and R write a header
        if self.is_evident or has_unnamed_index:
            return None
        return (
            f"{name}, line {self.line}: {', '.join(self.cells)!r:.60} is taken for the header; pass header=True or "
            "--header to say so, or header=False or --no-header if it is a record"
        )

    def _lower_header(self) -> tuple[int, str] | None:
        """The line and the cell that name a column of text further down, as under a title with a comma."""
        if any(map(is_text_name, self.cells)):
            return None
        for place, (line, cells) in enumerate(self.rows[:MOST_TITLE_ROWS]):
            for index, cell in enumerate(cells):
                beneath = cells_under(self.rows[place + 1 :], index)
                is_name = is_text_name(cell) and cell not in beneath and (len(cells) > 1 or not is_prose(cell))
                if is_name and holds_prose(beneath) and Header(self.rows, place).is_evident:
                    return line, cell
        return None


def _descriptions(headings: list[str], rows: list[list[str]]) -> list[list[str]]:
    """Those of the two rows beneath a header that describe its columns, as Qualtrics has questions and ids there."""
    for count, cells in enumerate(rows, 1):
        if all(cell.startswith(QUALTRICS_ID) for cell in cells):
            return rows[:count]
    # Its workbooks have no ids, but spell out "StartDate" as "Start Date".
    pairs = zip(headings, rows[0] if rows else [], strict=False)
    spelled_out = sum(" " in cell and cell.replace(" ", "").lower() == heading.lower() for heading, cell in pairs)
    return rows[:1] if spelled_out > 1 else []


def _fits(cell: str, values: Sequence[str]) -> bool | None:
    """Whether a cell could be one of the numbers, dates or labels beneath it. None if that cannot be told."""
    if cell.strip().lower() in MISSING_TEXTS or not values:
        return None
    if shape := usual_shape(values):
        own_shape = shape_of(cell)
        if own_shape is None:
            return False
        return True if own_shape == shape else None
    if cell in values:
        return True
    are_labels = len(values) >= 2 * ROWS_PER_LABEL * len(set(values)) and any(values) and not holds_prose(values)
    return False if are_labels else None


def find_header(rows: Sequence[Row], options: TableOptions) -> Header:
    """The header among the first rows that are not blank. What stands above it is a title."""
    width = usual_width(sorted(rows, key=lambda row: len(row[1]), reverse=True))
    full = _full_rows(rows, width)
    if named := rows_naming(rows, options):
        return Header(rows, next((index for index in named if index in full), named[0]))

    header = Header(rows, full[0])
    if header.is_evident and header.has_usual_names and full[0] < HEADER_SEARCH_ROWS:
        return header

    # A header may be wider or narrower than most rows, or leave columns unnamed.
    is_record = full[0] >= HEADER_SEARCH_ROWS or (header.is_like_a_record and not header.is_evident)
    for index, (_, cells) in enumerate(rows[: full[0]]):
        upper = Header(rows, index)
        is_title = (count_filled(cells) == 1 and bool(cells[0].strip())) or any(map(is_prose, cells))
        if upper.has_usual_names and not is_title:
            return upper
        could_be_header = upper.has_usual_names or not (is_title or upper.is_like_a_record)
        if is_record and len(cells) >= width - 1 and could_be_header:
            return upper
    return header


def _is_same_name(cell: str, column: str) -> bool:
    return cell.strip().lower() == column.strip().lower()


def rows_naming(rows: Sequence[Row], options: TableOptions) -> list[int]:
    """The indices of the top rows that have the name of the chosen column in a cell."""
    column = options.column
    if column is None or not column.strip():
        return []
    top_rows = enumerate(rows[:HEADER_SEARCH_ROWS])
    found = [index for index, (_, cells) in top_rows if any(_is_same_name(cell, column) for cell in cells)]
    return [index for index in found if options.header or Header(rows, index).names(column)]


def _full_rows(rows: Sequence[Row], width: int) -> list[int]:
    """The indices of the rows that have the shape of the table. A title has one filled cell, or too few."""
    filled_at = {index: count_filled(cells) for index, (_, cells) in enumerate(rows) if len(cells) == width}
    most_filled = max(filled_at.values())
    full = []
    for index, filled in filled_at.items():
        _, cells = rows[index]
        is_padded_title = filled == 1 and most_filled > 1 and bool(cells[0].strip())
        if filled >= most_filled - 1 and not is_padded_title:  # a header may leave an index column unnamed
            full.append(index)
    return full or [0]
