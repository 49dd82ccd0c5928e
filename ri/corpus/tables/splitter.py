"""Splitting the lines of a CSV file into rows, and noticing quotation marks that were not meant to enclose a cell.

Many tab-separated files use no quoting, so a text may just start with a quotation mark. Read as CSV, it would swallow
all the rows up to the next one. That can first happen anywhere in a file, so every record is watched for it.
"""

import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ri._native.text.columns import split_rows
from ri.corpus.delimited import ParseError, strict_reader
from ri.corpus.fields import PackedTexts
from ri.corpus.table_options import TableOptions
from ri.corpus.tables.header import cells_under, shape_of, usual_shape
from ri.corpus.tables.layout import DELIMITERS, TAB, Layout, with_doubled_quotes
from ri.corpus.tables.line_batches import LineBatches

CELL_WITH_DOUBLED_QUOTE = re.compile(r'[\t\n]"[^"\t\n]*""[^\t]*"[\t\r\n]')
AS_LETTERS = "quoting=False or --no-quoting"
AS_QUOTING = "quoting=True or --quoting"

type SplitRows = tuple[Sequence[int], list[list[str]]]  # the line on which each row starts, and its cells


class RegularRows(NamedTuple):
    """Rows that are as wide as the header, by column."""

    lines: Sequence[int]
    columns: list[PackedTexts]


class Splitter:
    """The rows of a file, a batch at a time."""

    def __init__(
        self,
        head: list[str],
        batches: LineBatches,
        line: int,
        layout: Layout,
        width: int,
        name: str,
        options: TableOptions,
    ) -> None:
        """The batches follow `head`, which starts on `line`, and a whole row has `width` cells."""
        self._batches = batches
        self._pending = head  # lines that have been fetched, and not split
        self._line = line  # the number of the first of those
        self._dialect = layout.dialect
        self._width = width
        self._name = name
        self._options = options

        self._fewest_cells = max(2, min((len(cells) for _, cells in layout.rows), default=width))
        shapes = {index: usual_shape(cells_under(layout.rows, index)) for index in range(width)}
        self._shapes = {index: shape for index, shape in shapes.items() if shape}  # of the columns of numbers
        self._is_tsv = layout.dialect.delimiter == TAB
        self._has_backslashes = False
        # By a cell that a writer must have enclosed, or by an enclosed heading, as R writes them.
        self._has_shown_quoting = layout.header is not None and self._pending[0].startswith('"')

    def __iter__(self) -> Iterator[SplitRows | RegularRows]:
        while True:
            while not self._pending and (regular := self._split_regular_rows()):
                yield regular
            if not self._pending and not self._fetch():
                return
            rows = self._split_at_once()
            if rows is None:
                yield self._split_one_by_one()
            else:
                lines = range(self._line, self._line + len(rows))
                self._advance(len(rows))
                yield lines, rows

    def _split_regular_rows(self) -> RegularRows | None:
        """The next rows as far as none needs a closer look, which is most of most files. This is far quicker."""
        delimiter = self._dialect.delimiter
        if self._width < 2 or self._has_backslashes or delimiter not in DELIMITERS:
            return None
        try:
            columns, starts, size = split_rows(
                self._batches.peek(),
                ord(delimiter),
                quoted=self._dialect.quoted,
                trusts_quotes=not self._is_tsv or self._has_shown_quoting or self._options.quoting is True,
                width=self._width,
                fewest_cells=self._fewest_cells,
            )
        except UnicodeDecodeError:  # which is met again line by line
            return None
        if not columns:
            return None

        row_count = len(starts) - 1
        line_count = int(starts[-1])
        lines: Sequence[int] = range(self._line, self._line + row_count)
        if line_count > row_count:
            lines = (self._line + starts[:-1]).tolist()
            self._has_shown_quoting = True
        self._batches.skip(size, line_count)
        self._line += line_count
        return RegularRows(lines, [PackedTexts(column, row_count) for column in columns])

    def _fetch(self) -> list[str]:
        """Add some lines to the pending ones, and return them. There are none at the end of the file."""
        batch = next(self._batches, [])
        if self._has_backslashes:
            batch = list(map(with_doubled_quotes, batch))
        self._pending += batch
        return batch

    def _advance(self, line_count: int) -> None:
        """Go past some lines that have been split."""
        if self._is_tsv and self._dialect.quoted and not self._has_shown_quoting:
            text = "".join(["\n", *self._pending[:line_count]])
            self._has_shown_quoting = '""' in text and CELL_WITH_DOUBLED_QUOTE.search(text) is not None
        del self._pending[:line_count]
        self._line += line_count

    def _split_at_once(self) -> list[list[str]] | None:
        """The rows of the pending lines, if each is one row and needs no closer look."""
        try:
            rows = list(strict_reader(self._pending, self._dialect))
        except ParseError:
            return None
        if len(rows) < len(self._pending):
            return None
        may_have_merged_cells = self._is_tsv and self._dialect.quoted and min(map(len, rows)) < self._width
        return None if may_have_merged_cells else rows

    def _split_one_by_one(self) -> SplitRows:
        """The rows that start in the pending lines, or those before a record that changes the dialect."""
        line_count = len(self._pending)
        more_lines = chain.from_iterable(iter(self._fetch, []))
        reader = strict_reader(chain(self._pending.copy(), more_lines), self._dialect)
        lines: list[int] = []
        rows: list[list[str]] = []
        start = 0
        while start < line_count:
            try:
                cells = next(reader)
            except ParseError as error:
                self._advance(start)
                self._mend_malformed(error, reader.line_num - start)
                return lines, rows
            stop = reader.line_num
            if (stop - start > 1 or len(cells) < self._width) and self._has_merged(cells, self._pending[start:stop]):
                self._advance(start)
                self._mend_merged(stop - start)
                return lines, rows
            lines.append(self._line + start)
            rows.append(cells)
            self._has_shown_quoting |= stop - start > 1
            start = stop
        self._advance(start)
        if not self._has_backslashes:  # so that `_split_regular_rows` gets what was fetched beyond the last record
            self._batches.put_back(self._pending)
            self._pending = []
        return lines, rows

    def _has_merged(self, cells: list[str], lines: list[str]) -> bool:
        """Whether the lines of one record are whole rows if quotation marks are letters like any other."""
        delimiter = self._dialect.delimiter
        assert delimiter is not None
        if self._options.quoting is not None or not self._dialect.quoted:
            return False
        if not any(delimiter in cell for cell in cells):
            return False
        if not self._is_tsv and (len(lines) == 1 or not self._shapes):  # prose has commas, so it takes more to tell
            return False
        return all(self._is_whole_row(line.split(delimiter)) for line in lines if not line.isspace())

    def _is_whole_row(self, cells: list[str]) -> bool:
        is_indented_line = not cells[0].strip()
        if is_indented_line or not self._fewest_cells <= len(cells) <= self._width:
            return False
        shaped = [index for index in self._shapes if index < len(cells) and cells[index].strip()]
        return not shaped or any(shape_of(cells[index]) == self._shapes[index] for index in shaped)

    @property
    def _may_stop_quoting(self) -> bool:
        return self._is_tsv and self._options.quoting is None and not self._has_shown_quoting

    def _mend_malformed(self, error: Exception, line_count: int) -> None:
        """Change to a dialect that can read the first pending record."""
        has_escape = '\\"' in "".join(self._pending[:line_count])
        if has_escape and not self._has_backslashes and not self._may_stop_quoting:
            self._has_backslashes = True
            self._pending = list(map(with_doubled_quotes, self._pending))
        elif self._may_stop_quoting:
            self._dialect = self._dialect._replace(quoted=False)
        else:
            advice = "check the quotation marks of this record"
            if not self._has_shown_quoting:
                advice = self._options.advice(advice, f"pass {AS_LETTERS} if they enclose no cell of this file")
            raise ValueError(f"{self._name}, line {self._line}: {error}; {advice}")

    def _mend_merged(self, line_count: int) -> None:
        """Read the first pending record, which has swallowed cells or rows, without quoting."""
        problem = (
            f"{self._name}, line {self._line}: a quotation mark opens here and closes on line "
            f"{self._line + line_count - 1}, around what look like other {'rows' if line_count > 1 else 'cells'}"
        )
        if not self._may_stop_quoting:
            by_option = f"pass {AS_LETTERS} if no cell of this file is enclosed, or {AS_QUOTING} if this is one cell"
            raise ValueError(f"{problem}; {self._options.advice('take the two marks out', by_option)}")
        self._dialect = self._dialect._replace(quoted=False)
        if self._options.can_be_set:
            warnings.warn(
                f"{problem}, and they are read as such; pass {AS_LETTERS} to say so, or {AS_QUOTING} for one cell",
                stacklevel=1,
            )
