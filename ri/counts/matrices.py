"""The two sparse matrices, of counts and of weights, and the loop that writes either."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ri._native.counts.counting import Merger
from ri._native.counts.row_writer import TASKS_PER_THREAD, RowWriter
from ri._support.memory import release_pages
from ri._support.resources import Resources
from ri._support.string_array import offsets_of

CELL = np.dtype([("context", "<u4"), ("weight", "<f4")])
SLAB_CELLS = 1 << 21


@dataclass(frozen=True, eq=False)
class PackedCounts:
    """Integer counts. Row i is `data[offsets[i]:offsets[i + 1]]`, packed as `rows.pxd` describes."""

    offsets: np.ndarray
    data: np.ndarray
    columns: int

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def sizes(self, rows: np.ndarray) -> np.ndarray:
        """About how many cells each of these rows has. Row -1 has none."""
        return np.where(rows < 0, 0, self.offsets[rows + 1] - self.offsets[rows]) // 3


@dataclass(frozen=True, eq=False)
class Weights:
    """Row i is `cells[starts[i]:starts[i + 1]]`, in rising order of context."""

    starts: np.ndarray
    cells: np.ndarray
    contexts: int

    def __len__(self) -> int:
        return len(self.starts) - 1

    def row(self, row: int) -> np.ndarray:
        return self.cells[self.starts[row] : self.starts[row + 1]]

    @classmethod
    def from_csr(cls, starts: np.ndarray, contexts: np.ndarray, weights: np.ndarray, width: int) -> Weights:
        cells = np.empty(len(contexts), CELL)
        cells["context"], cells["weight"] = contexts, weights
        return cls(starts.astype(np.int64), cells, width)

    def transposed(self) -> Weights:
        flipped = self.to_scipy().tocsc()
        return Weights.from_csr(flipped.indptr, flipped.indices, flipped.data, len(self))

    def to_scipy(self) -> Any:
        from scipy.sparse import csr_array

        index = np.int32 if len(self.cells) < 2**31 else np.int64
        arrays = self.cells["weight"].copy(), self.cells["context"].astype(index), self.starts.astype(index)
        return csr_array(arrays, shape=(len(self), self.contexts))


def write_rows(
    writer: RowWriter,
    costs: np.ndarray,
    cell_bytes: int,
    title: str,
    resources: Resources,
    inputs: Sequence[np.ndarray] = (),
    growth: int | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Run a writer over all its rows: (offsets, bytes). A row's cost is the cells that it reads.

    With `growth`, the first input is used up: the rows are its own, longer by at most that many cells in all.
    """
    running, sizes = offsets_of(costs + 8), np.zeros(len(costs), np.int64)
    buffer = resources.spill_buffer(int(running[-1]) * cell_bytes)
    if growth is not None:
        buffer.overwrite(inputs[0], growth * cell_bytes)
    for start, stop in resources.batches(
        title, running, min(SLAB_CELLS, resources.array_budget // (128 * resources.threads))
    ):
        threads = resources.threads_for(running[stop] - running[start])
        shares = np.linspace(running[start], running[stop], 2 if threads == 1 else threads * TASKS_PER_THREAD + 1)
        with buffer.room(writer.run(np.searchsorted(running, shares.round().astype(np.int64)), sizes)) as target:
            writer.drain(target)
        for array in inputs:
            release_pages(array, resources.array_budget)
    return offsets_of(sizes), buffer.finish()


def write_weights(
    writer: RowWriter,
    costs: np.ndarray,
    contexts: int,
    title: str,
    resources: Resources,
    source: np.ndarray,
    growth: int | None = None,
) -> Weights:
    """The same for a writer of weights, which reads `source`."""
    offsets, data = write_rows(writer, costs, CELL.itemsize, title, resources, [source], growth)
    return Weights(offsets // CELL.itemsize, data.view(CELL), contexts)


class Addend(NamedTuple):
    """Counts, and where they go in a sum."""

    counts: PackedCounts
    row_for: np.ndarray  # its row for each row of the sum, or -1
    new_column: np.ndarray | None = None  # for each of its columns, or -1 to drop it


def add_counts(addends: Sequence[Addend], columns: int, resources: Resources, sign: int = 1) -> PackedCounts:
    """The first plus `sign` times the others. The first one's columns must keep their order."""
    parts = []
    for counts, row_for, new_column in addends:
        same = new_column is None or np.array_equal(new_column, np.arange(counts.columns))
        mapping = None if new_column is None or same else new_column.astype(np.int32)
        parts.append((counts.data, counts.offsets, row_for.astype(np.int32), mapping, counts.columns))
    costs = np.sum([addend.counts.sizes(addend.row_for) for addend in addends], axis=0)
    merger = Merger(parts, sign, columns, resources.threads)
    return PackedCounts(*write_rows(merger, costs, 4, "adding", resources, [a.counts.data for a in addends]), columns)
