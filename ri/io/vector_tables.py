"""Vectors in a table, as R, pandas and spreadsheets write one."""

import re
import warnings
from typing import IO

import numpy as np

from ri._support.cells import SPACES, WORD_HEADING, counts_up, decoded, split_cells
from ri.io.table_layout import Layout, find_layout, first_lines
from ri.io.tables import NumberRules, TableBlock, parse_decimal, table_blocks
from ri.io.vector_rows import Block, Rows, check_has_words, join_blocks, lines_of
from ri.io.word2vec_files import has_header

VECTOR_NUMBERS = NumberRules(parse_decimal, "put a number there, or remove the row or the column")
FREQUENCY_HEADING = re.compile(r"freq|frequency|count|rank", re.IGNORECASE)
QUOTED_WORD = re.compile(r'".*"[ \t]')
QUOTED_PHRASE = re.compile(r'"[^"\s]+ [^"]*[^"\s]"[ \t]')

# So many numbers that count up are not likely to be a vector. A file with spaces is seldom a table, so it needs more.
FEWEST_COLUMN_NUMBERS = 3
SURE_COLUMN_NUMBERS = 10


def _with_numbered_header(layout: Layout, lines: list[str]) -> Layout:
    """The layout with its first row as the header, if that is a heading in any language and then 0, 1, 2..."""
    if layout.header is not None:
        return layout
    first_row = layout.first_row(lines)
    if len(first_row) != layout.width:
        return layout
    numbers = [first_row[column] for column in layout.number_columns]
    fewest = SURE_COLUMN_NUMBERS if layout.delimiter == SPACES else FEWEST_COLUMN_NUMBERS
    later_rows = (split_cells(line, layout.delimiter) for line in lines[layout.lines_above_rows + 1 :])
    has_fractions = any(re.search(r"\d[.,]\d", cell) for cells in later_rows for cell in cells)
    if len(numbers) < fewest or not counts_up(numbers) or not has_fractions:
        return layout
    return layout.with_header(first_row)


def is_table(head: bytes) -> bool:
    """Whether a file is a table, and not in word2vec's or GloVe's format, where a quotation mark is a letter."""
    if has_header(head):
        return False
    lines = first_lines(head)
    layout = find_layout(lines)
    if layout is None:
        return False
    layout = _with_numbered_header(layout, lines)
    if layout.delimiter not in (SPACES, "\t") or layout.lines_above_rows > 0 or layout.word_column > 0:
        return True

    rows = [line for line in lines if line.strip()]
    has_quotes = all(map(QUOTED_WORD.match, rows)) or any(map(QUOTED_PHRASE.match, lines))
    has_decimal_commas = any(re.search(r"\s-?\d+,\d+\s*$", line) for line in rows)
    return has_quotes or has_decimal_commas


def read_table(head: bytes, file: IO[bytes], name: str) -> Rows:
    """Read a file that `is_table`."""
    lines = first_lines(head)
    found = find_layout(lines)
    assert found is not None
    layout = _with_numbered_header(found, lines)
    _warn_of_doubts(layout, name, is_header_by_numbers=layout != found)

    blocks = table_blocks(map(decoded, lines_of(head, file)), layout, VECTOR_NUMBERS, name)
    rows = join_blocks(map(_as_vectors, blocks), name, unit="line")
    if not WORD_HEADING.fullmatch(layout.word_heading or ""):
        check_has_words(rows, name)
    return rows


def _warn_of_doubts(layout: Layout, name: str, is_header_by_numbers: bool) -> None:
    if layout.header is None:
        return
    if is_header_by_numbers and len(layout.number_columns) < SURE_COLUMN_NUMBERS:
        warnings.warn(
            f"{name}, line {layout.lines_above_rows} is taken for a header, as it numbers the columns; "
            f"if it is the vector of {layout.word_heading!r:.40}, write its numbers with decimals",
            stacklevel=2,
        )
    for column in layout.number_columns:
        heading = layout.header[column]
        if FREQUENCY_HEADING.fullmatch(heading):
            warnings.warn(
                f"{name}: the column {heading!r} is taken for a dimension; remove it if it is none", stacklevel=2
            )


def _as_vectors(block: TableBlock) -> Block:
    words = [word.encode(errors="surrogateescape") for word in block.words]
    with np.errstate(over="ignore"):  # too large a number becomes infinity, which `join_blocks` reports
        return Block(words, block.numbers.astype(np.float32), block.line_numbers)
