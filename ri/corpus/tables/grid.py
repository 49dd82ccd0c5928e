"""From rows of cells, as CSV files and the sheets of a workbook have them, to blocks."""

from collections.abc import Iterable, Sequence
from functools import partial
from operator import itemgetter

from ri.corpus.delimited import Row, count_filled
from ri.corpus.fields import PackedTexts
from ri.corpus.table_options import TableOptions
from ri.corpus.tables.blocks import Block, Gap, distinct_names
from ri.corpus.tables.header import Header
from ri.corpus.tables.short_rows import ColumnKinds

MISSING_IN_CSV = ("NA", "NULL", "\\N")  # as R and databases write a missing text

type ShortRow = tuple[int, tuple[int, ...]]  # a line, and the columns for which it has cells


class Grid:
    """The columns of one table. Without a header, they are named "1", "2" and so on."""

    def __init__(
        self,
        name: str,
        header: Header | None,
        headings: list[str],
        options: TableOptions,
        advice: str = "",
        sample: Sequence[Row] = (),
    ) -> None:
        """`advice` is for a row that has too many cells, or too few. It is compared with the rows of `sample`."""
        self.width = len(headings)
        self._advice = advice
        self._name = name
        self._header = header
        self._header_spellings = header.spellings if header else set()
        self._names = distinct_names(headings)
        self._unnamed = {self._names[index] for index in range(self.width) if header and not headings[index].strip()}
        self._doubt = header.doubt(name) if header and options.header is None else None
        self._caution = header.caution(name) if header and options.header is None else None
        self._kinds = ColumnKinds(sample, self.width)
        self._warnings: list[str] = []  # for the next block
        self._has_warned = False
        self._order = tuple(range(self.width))  # the column of each cell in a row, by the latest header
        self._places = self._order  # the place of each column in a row

    def block(self, lines: Sequence[int], rows: list[list[str]], one_line: bool) -> Block:
        """The block of those rows that are records, which may be none."""
        short_rows: list[ShortRow] = []
        if set(map(len, rows)) == {self.width} and self._header_spellings.isdisjoint(map(itemgetter(0), rows)):
            return self._block(lines, self._in_order(list(zip(*rows, strict=True))), short_rows, one_line)
        lines, rows, short_rows = self._regular(lines, rows)
        cells_by_column = zip(*rows, strict=True) if rows else [()] * self.width
        return self._block(lines, cells_by_column, short_rows, one_line)

    def block_of_columns(self, lines: Sequence[int], columns: list[PackedTexts]) -> Block:
        """As `block`, for rows of a CSV file that are as wide as the header."""
        shortest_first = sorted(columns, key=lambda column: len(column.joined))
        if all(map(self._has_heading, shortest_first)):
            return self.block(lines, list(map(list, zip(*columns, strict=True))), one_line=False)
        return self._block(lines, self._in_order(columns), short_rows=[], one_line=False)

    def _has_heading(self, column: PackedTexts) -> bool:
        """Searching the joined cells is far quicker than splitting them, and quickest for one letter."""
        spellings = self._header_spellings
        joined = column.joined
        may_have_one = any(spelling[:1] in joined and spelling in joined for spelling in spellings)
        return may_have_one and not spellings.isdisjoint(column)

    def _in_order[T](self, cells: list[T]) -> list[T]:
        return [cells[place] for place in self._places]

    def _block(
        self, lines: Sequence[int], cells_by_column: Iterable[Sequence[str]], short_rows: list[ShortRow], one_line: bool
    ) -> Block:
        columns = dict(zip(self._names, cells_by_column, strict=True))
        for heading in self._unnamed:
            if not any(columns[heading]) and len(columns) > 1:  # spreadsheets save empty columns beside a table
                del columns[heading]
        warning = self._warnings.pop() if self._warnings else None
        return Block(
            self._name,
            lines,
            columns,
            unnamed=self._unnamed,
            one_line=one_line,
            find_gap=partial(self._find_gap, short_rows),
            doubt=self._doubt,
            caution=self._caution,
            warning=warning,
            missing_texts=() if one_line else MISSING_IN_CSV,
        )

    def _regular(
        self, lines: Sequence[int], rows: list[list[str]]
    ) -> tuple[list[int], list[list[str]], list[ShortRow]]:
        """The lines and the cells of the records, all as wide as the header, and those rows that were narrower."""
        kept_lines = []
        kept_rows = []
        short_rows = []
        for line, cells in zip(lines, rows, strict=True):
            if self._follow_header(cells):
                continue
            if len(cells) > self.width:
                if count_filled(cells[self.width :]):
                    raise ValueError(f"{self._wrong_width(line, len(cells))}; {self._advice}")
                cells = cells[: self.width]
            elif len(cells) < self.width:
                if count_filled(cells):
                    self._check_short_row(line, cells)
                    short_rows.append((line, self._order[: len(cells)]))
                elif len(cells) <= 1 < self.width:  # a blank line; but that is how an only column has an empty cell
                    continue
                cells = cells + [""] * (self.width - len(cells))
            kept_lines.append(line)
            kept_rows.append(self._in_order(cells))
        return kept_lines, kept_rows, short_rows

    def _follow_header(self, cells: list[str]) -> bool:
        """Whether a row belongs to a header, which is repeated where exports were joined. If so, its order holds."""
        if self._header is None:
            return False
        order = self._header.order_in(cells)
        if order is None:
            return cells in self._header.descriptions
        unheaded = self.width - len(order)  # R has no heading for the names of the rows
        self._order = (*range(unheaded), *(unheaded + column for column in order))
        self._places = tuple(map(self._order.index, range(self.width)))
        return True

    def _check_short_row(self, line: int, cells: list[str]) -> None:
        """One cell that suits a later column better may be chance, as the answer 42 is. Two are not."""
        displaced = self._kinds.count_displaced(cells, self._order)
        if displaced == 0 or (displaced == 1 and self._has_warned):
            return
        problem = f"{self._wrong_width(line, len(cells))}, and some look like those of later columns"
        advice = f"add an empty cell wherever one was left out, and {self._advice}"
        if displaced > 1:
            raise ValueError(f"{problem}; {advice}")
        self._warnings.append(f"{problem}; such rows are read as lacking their last cells; if not so, {advice}")
        self._has_warned = True

    def _find_gap(self, short_rows: list[ShortRow], heading: str) -> Gap | None:
        index = self._names.index(heading)
        for line, columns in short_rows:
            if index not in columns:
                return Gap(self._wrong_width(line, len(columns)), self._advice, is_malformed=True)
        return None

    def _wrong_width(self, line: int, cell_count: int) -> str:
        expected = "the header has" if self._header else "most rows have"
        count = "1 field" if cell_count == 1 else f"{cell_count} fields"
        return f"{self._name}, line {line}: {count}, but {expected} {self.width}"
