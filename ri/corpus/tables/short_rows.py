"""Telling a row that just lacks its last cells from one whose cells have slid to the left.

They slide where a cell in the middle was left out, or where a line break cut a text that was not enclosed.
"""

import re
from collections.abc import Sequence

from ri.corpus.delimited import Row
from ri.corpus.fields import MISSING_TEXTS
from ri.corpus.tables.header import NUMBER
from ri.corpus.tables.prose import is_prose

NUMBER_OR_DATE = re.compile(r"[-+]?\d[-+\d.,:/ TZ]*")
MOST_WORDS_IN_NAME = 2
NAME = "name"  # or a label, or a very short text
TEXT = "text"


def _kind_of(cell: str) -> str | None:
    """NAME, TEXT, or the shape of a number or date. None for a missing value."""
    cell = cell.strip()
    if cell.lower() in MISSING_TEXTS:
        return None
    if NUMBER_OR_DATE.fullmatch(cell):
        return NUMBER.sub("0", cell)
    word_count = len(cell.split(maxsplit=MOST_WORDS_IN_NAME))
    is_unspaced_text = word_count == 1 and not cell.isascii() and is_prose(cell)
    return TEXT if word_count > MOST_WORDS_IN_NAME or is_unspaced_text else NAME


class ColumnKinds:
    """The kinds of value that each column has in the first rows of a table."""

    def __init__(self, sample: Sequence[Row], width: int) -> None:
        rows = [cells for _, cells in sample if len(cells) == width]
        if not rows:  # each may have been cut, but the first starts as a row does
            rows = [cells for _, cells in sample if _kind_of(cells[0]) == _kind_of(sample[0][1][0])]
        self._kinds: list[set[str]] = [set() for _ in range(width)]
        for cells in rows:
            for kinds, cell in zip(self._kinds, cells, strict=False):
                if kind := _kind_of(cell):
                    kinds.add(kind)
        self._known: dict[tuple[object, ...], int] = {}

    def count_displaced(self, cells: list[str], columns: tuple[int, ...]) -> int:
        """How many more cells of a short row would suit their columns if its gap were further left.

        `columns` has the column for each place in a whole row.
        """
        kinds = tuple(map(_kind_of, cells))
        if (kinds, columns) not in self._known:
            gap = len(columns) - len(cells)
            readings = [columns[:start] + columns[start + gap :] for start in range(len(cells) + 1)]
            misfits = [sum(map(self._is_misfit, kinds, reading, strict=True)) for reading in readings]
            self._known[kinds, columns] = misfits[-1] - min(misfits)
        return self._known[kinds, columns]

    def _is_misfit(self, kind: str | None, column: int) -> bool:
        seen = self._kinds[column]
        if kind is None or not seen:
            return False
        return kind not in seen and not (kind == NAME and TEXT in seen)
