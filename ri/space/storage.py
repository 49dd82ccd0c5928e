"""What can be asked of word vectors, whether they are held dense or factored.

The matrix of vectors is called X. This file hands it to the kernels of `ri._native.search` in batches.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ri import _native
from ri._native.common.cache import aligned_zeros
from ri._support.memory import FLOAT32_BYTES, release_pages, require_memory
from ri._support.resources import Resources
from ri.counts.matrices import Weights
lazy from ri._native.search.cosines import Matrix, Reducer

MAX_DIM = 1 << 20
SHORTEST = 1e-30  # a vector below this length has no direction that float32 can hold
COSINE_ROUNDING = 1e-6  # between working a cosine out from one of its words and from the other

BYTES_PER_NEIGHBOR = 28  # its key (8), a sorted copy of that (8), its row (8) and its cosine (4)

# Rough costs, for deciding how many threads to wake.
OPERATIONS_PER_PAIR = 100  # in `pair_cosines`
SWEEP_SPEEDUP = 16  # of a multiplication in a sweep over a simple operation, as a sweep fills the SIMD lanes

# The sizes of batches, or of the steps in which timed batches grow.
LENGTH_BATCH_OPERATIONS = 1 << 25  # for each thread
EXPANSION_BATCH_ROWS = 64
PAIR_BATCH = 1024
COSINE_MATRIX_BATCH_ROWS = 128
TEXTS_PER_TASK = 4  # what `sum_rows` gives a thread at a time


@dataclass(frozen=True, eq=False, kw_only=True)
class Storage:
    """An immutable matrix X with a row for each word. `DenseStorage` and `FactoredStorage` hold the numbers."""

    lengths: np.ndarray = field(default_factory=lambda: np.empty(0))  # of the rows; empty before `with_norms`

    # What each kind of storage supplies

    @property
    def shape(self) -> tuple[int, int]:
        raise NotImplementedError

    @property
    def size(self) -> int:
        """The stored values, and so the multiplications in one pass over all rows."""
        raise NotImplementedError

    def _arrays(self) -> dict[str, Any]:
        """The arrays that hold X, as keyword arguments of `Matrix`. One that is absent is None."""
        raise NotImplementedError

    def costs(self) -> np.ndarray:
        """The running cost of expanding the rows: entry i is for all rows before row i."""
        raise NotImplementedError

    def subset(self, rows: np.ndarray) -> Self:
        """A storage of these rows, in this order."""
        raise NotImplementedError

    def transposed(self) -> Callable[[np.ndarray, Resources], np.ndarray]:
        """A function that gives X.T @ block."""
        raise NotImplementedError

    def _screened(self, k: int, resources: Resources) -> Matrix | None:
        """A matrix that gives only upper bounds on its cosines, if that finds every row's k nearest sooner."""
        return None

    # Rows and their lengths

    def __len__(self) -> int:
        return self.shape[0]

    @cached_property
    def scales(self) -> np.ndarray:
        """1 / length, or NaN for a zero vector."""
        lengths = np.where(self.lengths > SHORTEST, self.lengths, np.nan)
        return (1 / lengths).astype(np.float32)

    def nonzero(self) -> np.ndarray:
        """The rows that have a direction."""
        return np.flatnonzero(self.lengths > SHORTEST)

    def matrix(self) -> Matrix:
        """X as the kernels take it. No array is copied."""
        rows, dim = self.shape
        return _native.cosines.Matrix(rows, dim, self.scales, **self._arrays())

    def _present_arrays(self) -> list[np.ndarray]:
        return [array for array in self._arrays().values() if array is not None]

    def freeze(self) -> None:
        """Make the arrays read-only."""
        for array in (self.lengths, *self._present_arrays()):
            array.flags.writeable = False

    def with_norms(self, resources: Resources) -> Self:
        """The same storage with its lengths worked out."""
        matrix = self.matrix()
        costs = self.costs()
        lengths = np.empty(len(self))
        for start, stop in resources.batches("measuring", costs, LENGTH_BATCH_OPERATIONS):
            threads = resources.threads_for(costs[stop] - costs[start])
            lengths[start:stop] = matrix.lengths(start, stop, threads)
            for array in self._present_arrays():
                release_pages(array)
        return replace(self, lengths=lengths)

    def vectors(self, rows: np.ndarray, resources: Resources) -> np.ndarray:
        """X[rows], as a dense float32 matrix."""
        dim = self.shape[1]
        require_memory(
            FLOAT32_BYTES * len(rows) * dim, f"{len(rows):,} dense vectors", "ask for fewer, or reduce the space"
        )
        matrix = self.matrix()
        vectors = np.zeros((len(rows), dim), np.float32)
        for start, stop in resources.timed_batches("expanding", len(rows), step=EXPANSION_BATCH_ROWS):
            threads = resources.threads_for((stop - start) * dim)
            matrix.add_rows(rows[start:stop], vectors[start:stop], threads)
        return vectors

    # Cosines

    def cosines(self, vector: np.ndarray, resources: Resources) -> np.ndarray:
        """The cosine of a vector of any length, such as a sum of unit vectors, with every row; NaN for a zero row."""
        length = np.sqrt(np.square(vector, dtype=np.float64).sum())
        unit = (vector / length).astype(np.float32)
        return self.matrix().cosines(unit, resources.threads_for(self.size))

    def cosines_of(self, row: int, resources: Resources) -> np.ndarray:
        """The cosine of one row with every row; NaN for itself and for a zero row."""
        vector = self.vectors(np.array([row]), resources)[0]
        cosines = self.cosines(vector, resources)
        cosines[row] = np.nan
        return cosines

    def pair_cosines(self, first: np.ndarray, second: np.ndarray, resources: Resources) -> np.ndarray:
        """The cosines of pairs of non-zero rows, in float64. It is quickest with `first` sorted."""
        first = np.ascontiguousarray(first, np.int64)
        second = np.ascontiguousarray(second, np.int64)
        matrix = self.matrix()
        dots = np.empty(len(first))
        for start, stop in resources.timed_batches("comparing", len(first), step=PAIR_BATCH):
            threads = resources.threads_for(OPERATIONS_PER_PAIR * (stop - start))
            dots[start:stop] = matrix.dots(first[start:stop], second[start:stop], threads)
        return np.clip(dots / self.lengths[first] / self.lengths[second], -1, 1)

    def cosine_matrix(self, rows: np.ndarray, resources: Resources) -> np.ndarray:
        """All the cosines among a few non-zero rows, as a symmetric matrix."""
        chosen = self.subset(rows)
        count = len(rows)
        cosines = np.empty((count, count))
        for start in range(0, count, COSINE_MATRIX_BATCH_ROWS):
            batch = np.arange(start, min(start + COSINE_MATRIX_BATCH_ROWS, count))
            units = chosen.vectors(batch, resources) * chosen.scales[batch, None]
            cosines[batch] = chosen.matmul(units.T, resources).T * chosen.scales

        # Each pair was worked out from both its ends, which differ by rounding.
        cosines = np.clip((cosines + cosines.T) / 2, -1, 1)
        np.fill_diagonal(cosines, 1)
        return cosines

    # Sweeps and nearest neighbours

    def sweep(
        self,
        reducer: Reducer,
        queries: np.ndarray | None,
        title: str,
        resources: Resources,
        matrix: Matrix | None = None,
    ) -> None:
        """Feed a reducer the cosines of some rows with all rows or, without queries, of each pair once.

        `title` is for the progress bar. `matrix` is what `_screened` gave, if anything.
        """
        if matrix is None:
            matrix = self.matrix()
        all_pairs = queries is None
        query_count = len(self) if queries is None else len(queries)
        threads = resources.threads_for(query_count * self.size / SWEEP_SPEEDUP)

        sweep = _native.cosines.CosineSweep(matrix, reducer, queries, threads)
        step = threads * _native.cosines.QUERIES_PER_PANEL
        for start, stop in resources.timed_batches(title, query_count, step=step, shrinking=all_pairs):
            sweep.run(start, stop)

    def nearest(self, k: int, resources: Resources, queries: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The k nearest other rows of some rows or of all, and their cosines. A missing one is -1 and NaN."""
        all_pairs = queries is None
        query_count = len(self) if queries is None else len(queries)
        require_memory(BYTES_PER_NEIGHBOR * query_count * k, f"{k:,} neighbours of {query_count:,} words", "lower k")

        reducer = _native.cosines.NearestNeighbors(query_count, k, symmetric=all_pairs)
        if k:
            screened = self._screened(k, resources) if all_pairs else None
            self.sweep(reducer, queries, "neighbours", resources, matrix=screened)
            del screened  # its rounded rows need not be in memory beside the results
        return _native.cosines.unpack_heaps(reducer.keys)

    def graph(self, k: int, resources: Resources) -> tuple[np.ndarray, np.ndarray]:
        """Every row's k nearest, and their cosines, with ties going to the earlier row.

        `nearest` works out each pair from one end, so twins before and after a row differ by rounding.
        The few rows with such close cosines are searched again, from their own end alone.
        """
        # One more neighbour shows whether there is a tie for the last place.
        rows, cosines = self.nearest(min(k + 1, len(self) - 1), resources)
        is_near_tie = cosines[:, :-1] - cosines[:, 1:] <= COSINE_ROUNDING
        is_near_tie &= cosines[:, :-1] != 0  # rows that share no dimension give exactly 0 from either end
        tied_rows = np.flatnonzero(is_near_tie.any(axis=1))

        rows = rows[:, :k].copy()
        cosines = cosines[:, :k].copy()
        if len(tied_rows):
            rows[tied_rows], cosines[tied_rows] = self.nearest(k, resources, queries=tied_rows)
        return rows, cosines

    # Matrix products

    def matmul(self, block: np.ndarray, resources: Resources) -> np.ndarray:
        """X @ block, in float32."""
        block = np.ascontiguousarray(block, np.float32)
        columns = block.shape[1]
        matrix = self.matrix()
        threads = resources.threads_for(self.size)

        product = np.empty((len(self), columns), np.float32)
        scratch = aligned_zeros(1, matrix.panel_floats())[0]
        for first_column in range(0, columns, _native.cosines.QUERIES_PER_PANEL):
            _native.cosines.matmul_panel(matrix, block, first_column, product, scratch, threads)
        return product

    def sums(self, terms: Weights, resources: Resources) -> np.ndarray:
        """terms @ X, where `terms` has a row for each text and a cell for each of its words."""
        matrix = self.matrix()
        sums = np.zeros((len(terms), self.shape[1]), np.float32)
        for start, stop in resources.timed_batches("embedding", len(terms), step=TEXTS_PER_TASK * resources.threads):
            tasks = math.ceil((stop - start) / TEXTS_PER_TASK)
            threads = min(resources.threads, tasks)
            _native.cosines.sum_rows(terms.starts[start : stop + 1], terms.cells, matrix, sums[start:stop], threads)
        return sums

    def unit_sum(self, rows: np.ndarray, amounts: np.ndarray, resources: Resources) -> np.ndarray:
        """The sum of some rows' unit vectors, each times its amount. A zero row adds nothing."""
        factors = amounts * np.nan_to_num(self.scales[rows])
        one_text = Weights.from_csr(np.array([0, len(rows)]), rows, factors, len(self))
        return self.sums(one_text, resources)[0]
