"""Reading a table that has a word and some numbers in each row, as R, pandas and spreadsheets write one."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import batched, islice
from typing import NamedTuple

import numpy as np

from ri._support.cells import NUMBER, counts_up, split_cells
from ri.io.table_layout import Layout

CELLS_PER_BLOCK = 1 << 16  # that are held as strings at a time
INDEX_HEADING = re.compile(r"|index|id|unnamed: \d+|x|\.\.\.1", re.IGNORECASE)  # above the row numbers of pandas or R

TABLE_SHAPE = "a table needs one column of words, and numbers in all the others"


class TableBlock(NamedTuple):
    """Some consecutive rows."""

    words: list[str]
    numbers: np.ndarray  # float64
    line_numbers: np.ndarray


class NumberRules(NamedTuple):
    """What the numbers of one kind of table may look like."""

    parse: Callable[[str], float]  # raises ValueError
    advice: str  # for a cell that it refuses


def parse_decimal(cell: str) -> float:
    """A number with a decimal point or a decimal comma."""
    return float(cell.replace(",", "."))


def table_blocks(lines: Iterable[str], layout: Layout, rules: NumberRules, name: str) -> Iterator[TableBlock]:
    """The rows among all the lines of a file. `name` is for messages."""
    _check_leading_columns(layout, name)
    number_columns = layout.number_columns
    if not number_columns:
        raise ValueError(f"{name} has no numbers beside its words; {TABLE_SHAPE}")
    columns = slice(number_columns[0], number_columns[-1] + 1)
    rows_per_block = max(CELLS_PER_BLOCK // layout.width, 1)
    for rows in batched(_rows(lines, layout, name), rows_per_block, strict=False):
        numbers = np.empty((len(rows), len(number_columns)))
        for index, (line_number, cells) in enumerate(rows):
            try:
                numbers[index] = list(map(rules.parse, cells[columns]))
            except ValueError:
                raise _bad_cell_error(cells, layout, rules, f"{name}, line {line_number}") from None
        words = [cells[layout.word_column] for _, cells in rows]
        yield TableBlock(words, numbers, np.array([line_number for line_number, _ in rows]))


def _check_leading_columns(layout: Layout, name: str) -> None:
    """Of the columns before the words, only row numbers may be passed over."""
    if layout.header is None or layout.word_column == layout.width - 1:
        return
    for heading in layout.header[: layout.word_column]:
        if not INDEX_HEADING.fullmatch(heading) and not heading.isdecimal():
            raise ValueError(
                f"{name}, line {layout.lines_above_rows}: the column {heading!r:.40} stands before the words; "
                "remove it, or put the words first if it belongs with the numbers"
            )


def _rows(lines: Iterable[str], layout: Layout, name: str) -> Iterator[tuple[int, list[str]]]:
    """The line number and cells of each row that is not blank."""
    for line_number, line in islice(enumerate(lines, 1), layout.lines_above_rows, None):
        cells = split_cells(line, layout.delimiter)
        if not cells:
            continue
        if len(cells) > layout.width:
            raise ValueError(
                f"{name}, line {line_number}: expected {layout.width:,} cells, but {line[:40]!r} has {len(cells):,}; "
                "correct this line, and put a word in quotation marks if it holds the delimiter"
            )
        cells += [""] * (layout.width - len(cells))
        yield line_number, cells


def _bad_cell_error(cells: list[str], layout: Layout, rules: NumberRules, place: str) -> ValueError:
    for column in layout.number_columns:
        try:
            rules.parse(cells[column])
        except ValueError:
            break
    heading = repr(layout.header[column]) if layout.header else str(column + 1)
    found = f"holds {cells[column]!r:.40}" if cells[column] else "is empty"
    return ValueError(f"{place}: the column {heading:.40} {found}; {rules.advice}")


def lacks_words(first_cells: Iterable[str]) -> bool:
    """Whether what was taken for words is a column of values or of row numbers. Other integers may be ids or years."""
    words = []
    for cell in first_cells:
        if not NUMBER.fullmatch(cell):
            return False
        words.append(cell)
    if not all(re.fullmatch(r"[0-9]+", word) for word in words) or len(set(words)) < len(words):
        return True
    return counts_up(words)
