"""From rows of cells, as CSV files and the sheets of a workbook have them, to blocks."""

from collections.abc import Iterable, Sequence
from functools import partial

from ri.corpus.delimited import Row, count_filled
from ri.corpus.fields import PackedTexts
from ri.corpus.table_options import TableOptions
from ri.corpus.tables.blocks import Block, Gap, distinct_names
from ri.corpus.tables.header import Header


class Grid:
    """The columns of one table. Without a header, they are named "1", "2" and so on."""

    def __init__(
        self, name: str, header: Header | None, headings: list[str], options: TableOptions, advice: str = ""
    ) -> None:
        """`advice` is for a row that has too many cells, or too few."""
        self.width = len(headings)
        self._advice = advice
        self._name = name
        self._header_cells = header.cells if header else None
        self._names = distinct_names(headings)
        self._unnamed = {self._names[index] for index in range(self.width) if header and not headings[index].strip()}
        self._doubt = header.doubt(name) if header and options.header is None else None

    def block(self, lines: Sequence[int], rows: list[list[str]], one_line: bool) -> Block:
        """The block of those rows that are records, which may be none."""
        short_rows: list[Row] = []
        if set(map(len, rows)) != {self.width} or self._header_cells in rows:
            lines, rows, short_rows = self._regular(lines, rows)
        cells_by_column = zip(*rows, strict=True) if rows else [()] * self.width
        return self._block(lines, cells_by_column, short_rows, one_line)

    def block_of_columns(self, lines: Sequence[int], columns: list[PackedTexts]) -> Block:
        """As `block`, for rows of a CSV file that are as wide as the header."""
        headings = self._header_cells or []
        may_repeat_header = all(heading in column.joined for heading, column in zip(headings, columns, strict=False))
        if headings and may_repeat_header:
            return self.block(lines, list(map(list, zip(*columns, strict=True))), one_line=False)
        return self._block(lines, columns, short_rows=[], one_line=False)

    def _block(
        self, lines: Sequence[int], cells_by_column: Iterable[Sequence[str]], short_rows: list[Row], one_line: bool
    ) -> Block:
        columns = dict(zip(self._names, cells_by_column, strict=True))
        for heading in self._unnamed:
            if not any(columns[heading]) and len(columns) > 1:  # spreadsheets save empty columns beside a table
                del columns[heading]
        return Block(
            self._name,
            lines,
            columns,
            unnamed=self._unnamed,
            one_line=one_line,
            find_gap=partial(self._find_gap, short_rows),
            doubt=self._doubt,
        )

    def _regular(self, lines: Sequence[int], rows: list[list[str]]) -> tuple[list[int], list[list[str]], list[Row]]:
        """The lines and the cells of the records, all as wide as the header, and those rows that were narrower."""
        kept_lines = []
        kept_rows = []
        short_rows = []
        for line, cells in zip(lines, rows, strict=True):
            if cells == self._header_cells:  # which is repeated where exports were joined
                continue
            if len(cells) > self.width:
                if count_filled(cells[self.width :]):
                    raise ValueError(f"{self._wrong_width(line, cells)}; {self._advice}")
                cells = cells[: self.width]
            elif len(cells) < self.width:
                if count_filled(cells):
                    short_rows.append((line, cells))
                elif len(cells) <= 1 < self.width:  # a blank line; but that is how an only column has an empty cell
                    continue
                cells = cells + [""] * (self.width - len(cells))
            kept_lines.append(line)
            kept_rows.append(cells)
        return kept_lines, kept_rows, short_rows

    def _find_gap(self, short_rows: list[Row], heading: str) -> Gap | None:
        index = self._names.index(heading)
        for line, cells in short_rows:
            if len(cells) <= index:
                return Gap(self._wrong_width(line, cells), self._advice, is_malformed=True)
        return None

    def _wrong_width(self, line: int, cells: list[str]) -> str:
        expected = "the header has" if self._header_cells else "most rows have"
        count = "1 field" if len(cells) == 1 else f"{len(cells)} fields"
        return f"{self._name}, line {line}: {count}, but {expected} {self.width}"
