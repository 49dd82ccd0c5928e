"""Reading a table of counts, with words as rows and contexts as columns."""

import re
import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
lazy from scipy.sparse import csr_array, vstack

from ri._support.cells import NUMBER, SAVE_AS_UTF8, WORD_HEADING, not_utf8_error
from ri.corpus.sources import Source
from ri.io.table_layout import Layout, find_layout, first_lines
from ri.io.tables import TABLE_SHAPE, NumberRules, lacks_words, parse_decimal, table_blocks
from ri.io.vector_rows import lines_of, read_head

MAY_HAVE_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")  # 1.000 is one or a thousand
TOTAL_NAME = re.compile(r"(grand )?total( result)?|all|sum", re.IGNORECASE)  # as spreadsheets, pandas and R have it


class CountTable(NamedTuple):
    """The arguments of `ri.from_counts`."""

    words: list[str]
    contexts: list[str]
    matrix: csr_array


def _parse_count(cell: str) -> float:
    if cell.isdecimal():
        return float(cell)
    if not NUMBER.fullmatch(cell) or MAY_HAVE_THOUSANDS.fullmatch(cell):
        raise ValueError(cell)
    return parse_decimal(cell)


COUNT_NUMBERS = NumberRules(_parse_count, "write each count in plain digits, and 0 where there is none")


def read_count_table(path: str) -> CountTable:
    """The table in a file, which may be compressed, or on standard input."""
    with Source(path).open() as file:
        head = read_head(file)
        if b"\0" in head:
            raise ValueError(f"{path}, line 1: this is UTF-16, a workbook or another binary file; {SAVE_AS_UTF8}")
        layout = _layout_of(first_lines(head), path)
        contexts = _contexts_in_header(layout, path)

        words = []
        matrices = []
        for block in table_blocks(_utf8_lines(lines_of(head, file), path), layout, COUNT_NUMBERS, path):
            if "" in block.words:
                line_number = block.line_numbers[block.words.index("")]
                raise ValueError(f"{path}, line {line_number}: this row has no word; give it one, or remove it")
            words += block.words
            matrices.append(csr_array(block.numbers))

    if not words:
        raise ValueError(f"{path} has a header but no rows")
    if lacks_words(words) and not WORD_HEADING.fullmatch(layout.word_heading or ""):
        raise ValueError(f"{path} holds numbers but no words; put the words in a first column headed 'word'")
    return _without_totals(CountTable(words, contexts, vstack(matrices, format="csr")), path)


def _layout_of(lines: list[str], name: str) -> Layout:
    """Contexts may be numbers in any order, such as the ids of documents. Then the words' heading marks the header."""
    layout = find_layout(lines)
    if layout is None:
        raise ValueError(f"{name} is no table of counts, with a header that names the contexts; {TABLE_SHAPE}")
    if layout.header is not None:
        return layout
    cells = layout.first_row(lines)
    if len(cells) != layout.width:
        return layout
    heading = cells[layout.word_column]
    return layout.with_header(cells) if heading == "" or WORD_HEADING.fullmatch(heading) else layout


def _utf8_lines(lines: Iterable[bytes], name: str) -> Iterator[str]:
    for line_number, line in enumerate(lines, 1):
        try:
            yield line.decode()
        except UnicodeDecodeError:
            raise not_utf8_error(name, line_number) from None


def _contexts_in_header(layout: Layout, name: str) -> list[str]:
    place = f"{name}, line {max(layout.lines_above_rows, 1)}"
    if layout.header is None:
        raise ValueError(
            f"{place}: found no header with a name for each of the {len(layout.number_columns):,} columns of counts; "
            "start the table with one, in which the column of words is named 'word'"
        )
    for column in layout.number_columns:
        if not layout.header[column]:
            raise ValueError(f"{place}: column {column + 1} has no heading; name its context, or remove it")
    return [layout.header[column] for column in layout.number_columns]


def _without_totals(table: CountTable, name: str) -> CountTable:
    """A pivot table may end in a row and a column of sums, which would be taken for a word and a context."""
    words, contexts, matrix = table
    if _ends_in_total(words, matrix):
        warnings.warn(f"{name}: left out the row {words[-1]!r}, which is the sum of the others", stacklevel=2)
        words = words[:-1]
        matrix = matrix[:-1]
    if _ends_in_total(contexts, matrix.T.tocsr()):
        warnings.warn(f"{name}: left out the column {contexts[-1]!r}, which is the sum of the others", stacklevel=2)
        contexts = contexts[:-1]
        matrix = matrix[:, :-1]
    return CountTable(words, contexts, matrix)


def _ends_in_total(names: list[str], matrix: csr_array) -> bool:
    if len(names) < 3 or not TOTAL_NAME.fullmatch(names[-1]):
        return False
    return np.array_equal(matrix[:-1].sum(axis=0), matrix[-1:].sum(axis=0))
