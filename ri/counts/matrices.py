"""The two sparse matrices, of counts and of weights, and the loop in which a kernel writes either."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
lazy from scipy.sparse import csr_array

from ri._native.counts.counting import Merger
from ri._native.counts.row_writer import TASKS_PER_THREAD, RowWriter
from ri._support.memory import release_pages
from ri._support.resources import Resources
from ri._support.string_array import offsets_of

CELL = np.dtype([("context", "<u4"), ("weight", "<f4")])  # as `Cell` in ri/_native/counts/cell.pxd
MIN_PACKED_CELL_BYTES = 3
PACKED_CELL_BYTES = 4  # a generous mean, as only a cell with a large gap or count takes more than the least

ROW_COST = 8  # of starting a row, in cells
BATCH_CELLS = 1 << 21  # for each thread, if memory allows
BUDGET_PER_CELL = 128  # bytes of the array budget for each cell in a batch


@dataclass(frozen=True, eq=False)
class PackedCounts:
    """Integer counts. Row i is `data[offsets[i]:offsets[i + 1]]`, packed as ri/_native/counts/packed.pxd describes."""

    offsets: np.ndarray  # int64
    data: np.ndarray  # uint8
    columns: int

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def sizes(self, rows: np.ndarray) -> np.ndarray:
        """About how many cells each of these rows has. Row -1 has none."""
        row_bytes = self.offsets[rows + 1] - self.offsets[rows]
        return np.where(rows < 0, 0, row_bytes) // MIN_PACKED_CELL_BYTES


@dataclass(frozen=True, eq=False)
class Weights:
    """Row i is `cells[starts[i]:starts[i + 1]]`, in rising order of context."""

    starts: np.ndarray  # int64
    cells: np.ndarray  # CELL
    contexts: int  # the number of columns

    @classmethod
    def from_csr(cls, starts: np.ndarray, contexts: np.ndarray, weights: np.ndarray, width: int) -> Weights:
        """From the arrays that SciPy calls `indptr`, `indices` and `data`, and the number of columns."""
        cells = np.empty(len(contexts), CELL)
        cells["context"] = contexts
        cells["weight"] = weights
        return cls(starts.astype(np.int64), cells, width)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def row(self, row: int) -> np.ndarray:
        return self.cells[self.starts[row] : self.starts[row + 1]]

    def transposed(self) -> Weights:
        by_column = self.to_scipy().tocsc()
        return Weights.from_csr(by_column.indptr, by_column.indices, by_column.data, len(self))

    def to_scipy(self) -> Any:
        """A copy, as a `scipy.sparse.csr_array`."""
        index_type = np.int32 if len(self.cells) < 2**31 else np.int64
        data = self.cells["weight"].copy()
        indices = self.cells["context"].astype(index_type)
        indptr = self.starts.astype(index_type)
        return csr_array((data, indices, indptr), shape=(len(self), self.contexts))


def _task_edges(running_cost: np.ndarray, start: int, stop: int, resources: Resources) -> np.ndarray:
    """The rows at which to cut a batch into tasks of about equal cost, from `start` to `stop`."""
    threads = resources.threads_for(running_cost[stop] - running_cost[start])
    task_count = 1 if threads == 1 else threads * TASKS_PER_THREAD
    cost_at_edges = np.linspace(running_cost[start], running_cost[stop], task_count + 1)
    return np.searchsorted(running_cost, cost_at_edges.round().astype(np.int64))


def write_rows(
    writer: RowWriter,
    costs: np.ndarray,
    cell_bytes: int,
    title: str,
    resources: Resources,
    inputs: Sequence[np.ndarray] = (),
    growth: int | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Run a writer over all its rows, and give their offsets and their bytes.

    `costs` has the number of cells that each row reads, and `cell_bytes` is a generous guess of the
    bytes written for each of those. `title` is that of the progress bar. `inputs` are the large
    arrays that the writer reads, whose pages are released after each batch.

    With `growth`, the first input is used up: the rows are its own, longer by at most that many
    cells in all, and may be written over it.
    """
    running_cost = offsets_of(costs + ROW_COST)
    row_bytes = np.zeros(len(costs), np.int64)
    buffer = resources.spill_buffer(expected=int(running_cost[-1]) * cell_bytes)
    if growth is not None:
        buffer.reuse_memory_of(inputs[0], growth * cell_bytes)

    cells_per_thread = min(BATCH_CELLS, resources.array_budget // (BUDGET_PER_CELL * resources.threads))
    for start, stop in resources.batches(title, running_cost, cells_per_thread):
        batch_bytes = writer.write_batch(_task_edges(running_cost, start, stop, resources), row_bytes)
        with buffer.room(batch_bytes) as target:
            writer.copy_batch(target)
        for array in inputs:
            release_pages(array, resources.array_budget)
    return offsets_of(row_bytes), buffer.finish()


def write_weights(
    writer: RowWriter,
    costs: np.ndarray,
    contexts: int,
    title: str,
    resources: Resources,
    source: np.ndarray,
    growth: int | None = None,
) -> Weights:
    """`write_rows` for a writer of weights, whose one input is `source`."""
    offsets, data = write_rows(writer, costs, CELL.itemsize, title, resources, inputs=[source], growth=growth)
    return Weights(offsets // CELL.itemsize, data.view(CELL), contexts)


class Addend(NamedTuple):
    """Counts, and where they go in a sum."""

    counts: PackedCounts
    row_for: np.ndarray  # its row for each row of the sum, or -1
    new_column: np.ndarray | None = None  # for each of its columns, or -1 to drop it; None if they keep their numbers


def _for_merger(addend: Addend) -> Addend:
    """The same with aligned offsets and int32 arrays.

    A renumbering that changes nothing is left out, as rows can then be copied.
    """
    aligned_offsets = np.require(addend.counts.offsets, requirements=["ALIGNED"])  # Dask's can start at any byte
    counts = replace(addend.counts, offsets=aligned_offsets)
    row_for = addend.row_for.astype(np.int32)
    if addend.new_column is None or np.array_equal(addend.new_column, np.arange(counts.columns)):
        return Addend(counts, row_for)
    return Addend(counts, row_for, addend.new_column.astype(np.int32))


def add_counts(addends: Sequence[Addend], columns: int, resources: Resources, sign: int = 1) -> PackedCounts:
    """The first plus `sign` times the others. The first one's columns must keep their order."""
    merger = Merger([_for_merger(addend) for addend in addends], sign, columns, resources.threads)
    costs = np.sum([addend.counts.sizes(addend.row_for) for addend in addends], axis=0)
    inputs = [addend.counts.data for addend in addends]
    offsets, data = write_rows(merger, costs, PACKED_CELL_BYTES, "adding", resources, inputs)
    return PackedCounts(offsets, data, columns)
