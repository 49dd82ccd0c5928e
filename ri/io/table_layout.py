"""Telling how the first lines of a file form a table that has a word and some numbers in each row.

These are all the same table::

    ,0,1           "V1" "V2"         "";"word";"V1";"V2"     V1,V2,word       boat,0.5,0.1
    boat,0.5,0.1   "boat" 0.5 0.1    "1";"boat";0,5;0,1      0.5,0.1,boat
"""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from ri._support.cells import NUMBER, SPACES, SPREADSHEET_HINT, WORD_HEADING, counts_up, decoded, is_text, split_cells

DELIMITERS = ("\t", ";", ",", "|", SPACES)  # of two that fit equally well, the earlier wins
SAMPLE_LINES = 40
MOST_TITLE_LINES = 6
ENDS_IN_A_FRACTION = re.compile(r".*\s[-+]?\d*\.\d+")  # as a word does that a wrong delimiter has cut out


class Layout(NamedTuple):
    """Where the parts of a table are."""

    delimiter: str
    width: int  # the cells in a row
    word_column: int
    header: list[str] | None  # with a cell for each column
    lines_above_rows: int  # those of the title and the header

    @property
    def word_heading(self) -> str | None:
        return self.header[self.word_column] if self.header else None

    def first_row(self, lines: list[str]) -> list[str]:
        """The cells of the first line beneath the title and the header."""
        return split_cells(lines[self.lines_above_rows], self.delimiter)

    def with_header(self, header: list[str]) -> Layout:
        """The same with its first row as the header."""
        return self._replace(header=header, lines_above_rows=self.lines_above_rows + 1)

    @property
    def number_columns(self) -> list[int]:
        """All but the words and the row numbers. Those stand before the words, or first if the words come last."""
        if self.word_column < self.width - 1:
            return list(range(self.word_column + 1, self.width))
        has_index = self.header is not None and self.header[0] == ""
        return list(range(1 if has_index else 0, self.word_column))


def first_lines(head: bytes) -> list[str]:
    """The lines at the start of a file from which its layout is told."""
    return [decoded(line) for line in head.splitlines()[:SAMPLE_LINES]]


def find_layout(lines: list[str]) -> Layout | None:
    """The layout of a file's first lines, or None if they are no such table."""
    rows_by_delimiter = {delimiter: [split_cells(line, delimiter) for line in lines] for delimiter in DELIMITERS}
    delimiter = max(DELIMITERS, key=lambda delimiter: sum(map(_is_row, rows_by_delimiter[delimiter])))
    rows = rows_by_delimiter[delimiter]
    filled = [cells for cells in rows if cells]
    lower_rows = filled[min(MOST_TITLE_LINES, len(filled) // 2) :]
    if not any(map(_is_row, lower_rows)):
        return None

    widths = Counter(len(cells) for cells in lower_rows)
    width = max(widths, key=lambda width: (widths[width], width))
    text_counts = Counter(column for cells in lower_rows for column, cell in enumerate(cells[:width]) if is_text(cell))
    word_column = min(text_counts, key=lambda column: (-text_counts[column], column), default=0)

    for index, cells in enumerate(rows[: MOST_TITLE_LINES + 1]):
        header = _as_header(cells, width, word_column)
        if header is not None:
            return Layout(delimiter, width, word_column, header, lines_above_rows=index + 1)
        if _is_row(cells) and len(cells) >= width:
            break
    return Layout(delimiter, width, word_column, None, _count_comment_lines(lines, rows))


def _is_row(cells: list[str]) -> bool:
    """Whether cells are numbers, and at most one word."""
    texts = [cell for cell in cells if is_text(cell)]
    if len(cells) < 2 or len(texts) > 1 or any(map(ENDS_IN_A_FRACTION.fullmatch, texts)):
        return False
    return any(map(NUMBER.fullmatch, cells))


def _as_header(cells: list[str], width: int, word_column: int) -> list[str] | None:
    """A heading for each column, or None if the cells are a title or a row, which may be a faulty one."""
    if len(cells) == width - 1:  # R leaves its row names without a heading
        are_headings = _are_mostly_text(cells) or _are_rising_integers(cells)
        return ["", *cells] if are_headings else None
    if len(cells) != width:
        return None

    word_heading = cells[word_column]
    others = cells[word_column + 1 :] or [cell for cell in cells[:word_column] if cell]
    if _are_mostly_text(others):
        return cells
    names_words = word_heading == "" or WORD_HEADING.fullmatch(word_heading)
    are_labels = any(map(is_text, others)) or _are_rising_integers(others)
    if (names_words and are_labels) or counts_up([cell for cell in cells if cell]):
        return cells
    return None


def _are_mostly_text(cells: list[str]) -> bool:
    return sum(map(is_text, cells)) > len(cells) / 2


def _are_rising_integers(cells: list[str]) -> bool:
    """As the numbers of columns are, or years."""
    if not cells or not all(re.fullmatch(r"[0-9]{1,18}", cell) for cell in cells):
        return False
    return all(int(first) < int(second) for first, second in pairwise(cells))


def _count_comment_lines(lines: list[str], rows: list[list[str]]) -> int:
    """Above a table without a header, only a comment can be told from a faulty row."""
    for index, (line, cells) in enumerate(zip(lines, rows, strict=True)):
        is_comment = line.startswith("#") and not _is_row(cells)
        if cells and not is_comment and not SPREADSHEET_HINT.fullmatch(line):
            return index
    return 0
