"""What can be asked of word vectors, whether they are held dense or factored."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ri import _native
from ri._support.memory import release_pages, require_memory
from ri._support.resources import Resources
from ri.counts.matrices import Weights

if TYPE_CHECKING:
    from ri._native.search.cosines import Matrix, Reducer

MAX_DIM = 1 << 20
SLAB_OPERATIONS = 1 << 25
ROUNDING = 1e-6  # of a cosine, between working it out from one of its words and from the other
SHORTEST = 1e-30  # a vector below this length has no direction that float32 can hold


@dataclass(frozen=True, eq=False, kw_only=True)
class Storage:
    lengths: np.ndarray = field(default_factory=lambda: np.empty(0))

    @property
    def shape(self) -> tuple[int, int]:
        raise NotImplementedError

    def _arrays(self) -> dict[str, Any]:
        raise NotImplementedError

    def costs(self) -> np.ndarray:
        """The running cost of visiting the rows."""
        raise NotImplementedError

    def subset(self, rows: np.ndarray) -> Self:
        raise NotImplementedError

    def __len__(self) -> int:
        return self.shape[0]

    @cached_property
    def scales(self) -> np.ndarray:
        """1 / length, or NaN for a zero vector."""
        return (1 / np.where(self.lengths > SHORTEST, self.lengths, np.nan)).astype(np.float32)

    @cached_property
    def size(self) -> int:
        """The multiplications in one pass over all rows."""
        arrays = self._arrays()
        return int(arrays["dense" if "dense" in arrays else "cells"].size)

    def nonzero(self) -> np.ndarray:
        return np.flatnonzero(self.lengths > SHORTEST)

    def matrix(self) -> Matrix:
        return _native.cosines.Matrix(*self.shape, self.scales, **self._arrays())

    def freeze(self) -> None:
        """Make the arrays read-only."""
        for array in (self.lengths, *self._arrays().values()):
            if array is not None:
                array.flags.writeable = False

    def _release(self) -> None:
        for array in self._arrays().values():
            if array is not None:
                release_pages(array)

    def with_norms(self, resources: Resources) -> Self:
        """The same storage with its lengths worked out."""
        matrix, lengths, costs = self.matrix(), np.empty(len(self)), self.costs()
        for start, stop in resources.batches("measuring", costs, SLAB_OPERATIONS):
            lengths[start:stop] = matrix.lengths(start, stop, resources.threads_for(costs[stop] - costs[start]))
            self._release()
        return replace(self, lengths=lengths)

    def vectors(self, rows: np.ndarray, resources: Resources) -> np.ndarray:
        dim = self.shape[1]
        require_memory(4 * len(rows) * dim, f"{len(rows):,} dense vectors", "ask for fewer, or reduce the space")
        matrix, out = self.matrix(), np.zeros((len(rows), dim), np.float32)
        for start, stop in resources.timed_batches("expanding", len(rows), 64):
            matrix.add_rows(rows[start:stop], out[start:stop], resources.threads_for((stop - start) * dim))
        return out

    def cosines(self, vector: np.ndarray, resources: Resources) -> np.ndarray:
        """The cosine of a vector with every row; NaN for a zero row."""
        unit = (vector / np.sqrt(np.square(vector, dtype=np.float64).sum())).astype(np.float32)
        return self.matrix().cosines(unit, resources.threads_for(self.size))

    def cosines_of(self, row: int, resources: Resources) -> np.ndarray:
        """The same for one of the rows, with NaN for itself."""
        cosines = self.cosines(self.vectors(np.array([row]), resources)[0], resources)
        cosines[row] = np.nan
        return cosines

    def pair_cosines(self, first: np.ndarray, second: np.ndarray, resources: Resources) -> np.ndarray:
        """The cosines of pairs of non-zero rows, in float64. It is quickest with `first` sorted."""
        first, second = np.ascontiguousarray(first, np.int64), np.ascontiguousarray(second, np.int64)
        matrix, dots = self.matrix(), np.empty(len(first))
        for start, stop in resources.timed_batches("comparing", len(first), 1024):
            threads = resources.threads_for(100 * (stop - start))
            dots[start:stop] = matrix.dots(first[start:stop], second[start:stop], threads)
        return np.clip(dots / self.lengths[first] / self.lengths[second], -1, 1)

    def cosine_matrix(self, rows: np.ndarray, resources: Resources) -> np.ndarray:
        """All the cosines among a few non-zero rows."""
        part, cosines = self.subset(rows), np.empty((len(rows), len(rows)))
        for start in range(0, len(rows), 128):
            some = np.arange(start, min(start + 128, len(rows)))
            cosines[some] = (
                part.matmul((part.vectors(some, resources) * part.scales[some, None]).T, resources).T * part.scales
            )
        cosines = np.clip((cosines + cosines.T) / 2, -1, 1)
        np.fill_diagonal(cosines, 1)
        return cosines

    def sweep(
        self,
        reducer: Reducer,
        queries: np.ndarray | None,
        title: str,
        resources: Resources,
        matrix: Matrix | None = None,
    ) -> None:
        """Feed a reducer the cosines of some rows with all rows or, without queries, each pair once."""
        kernels, count = _native.cosines, len(self) if queries is None else len(queries)
        threads = resources.threads_for(count * self.size / 16)
        sweep = kernels.CosineSweep(matrix or self.matrix(), reducer, queries, threads)
        for start, stop in resources.timed_batches(title, count, threads * kernels.QUERIES_PER_PANEL, queries is None):
            sweep.run(start, stop)

    def nearest(self, k: int, resources: Resources, queries: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The k nearest other rows of some rows or of all, and their cosines."""
        count = len(self) if queries is None else len(queries)
        require_memory(28 * count * k, f"{k:,} neighbours of {count:,} words", "lower k")
        reducer = _native.cosines.NearestNeighbors(count, k, queries is None)
        if k:
            self.sweep(
                reducer, queries, "neighbours", resources, self._screened(k, resources) if queries is None else None
            )
        return _native.cosines.unpack_heaps(reducer.heap_array)

    def graph(self, k: int, resources: Resources) -> tuple[np.ndarray, np.ndarray]:
        """Every row's k nearest, with ties going to the earlier row.

        `nearest` works out each pair from one end, so twins before and after a row differ by rounding.
        The few rows with such close cosines are searched again, from their own end alone.
        """
        rows, cosines = self.nearest(min(k + 1, len(self) - 1), resources)
        close = (cosines[:, :-1] - cosines[:, 1:] <= ROUNDING) & (cosines[:, :-1] != 0)
        again = np.flatnonzero(close.any(axis=1))
        rows, cosines = rows[:, :k].copy(), cosines[:, :k].copy()
        if len(again):
            rows[again], cosines[again] = self.nearest(k, resources, again)
        return rows, cosines

    def _screened(self, k: int, resources: Resources) -> Matrix | None:
        """A matrix that gives only upper bounds on its cosines, if that finds everyone's k nearest sooner."""
        return None

    def matmul(self, block: np.ndarray, resources: Resources) -> np.ndarray:
        """X @ block"""
        kernels, block, index = (_native.cosines, np.ascontiguousarray(block, np.float32), self._arrays().get("index"))
        matrix, out = self.matrix(), np.empty((len(self), block.shape[1]), np.float32)
        lines = self.shape[1] + (0 if index is None else len(index)) + 1
        scratch = np.zeros(lines * kernels.QUERIES_PER_PANEL, np.float32)
        for first in range(0, block.shape[1], kernels.QUERIES_PER_PANEL):
            kernels.matmul_panel(matrix, block, first, out, scratch, resources.threads_for(self.size))
        return out

    def sums(self, terms: Weights, resources: Resources) -> np.ndarray:
        """terms @ X"""
        out, matrix = np.zeros((len(terms), self.shape[1]), np.float32), self.matrix()
        for start, stop in resources.timed_batches("embedding", len(terms), 4 * resources.threads):
            threads = min(resources.threads, (stop - start + 3) // 4)
            _native.cosines.sum_rows(terms.starts[start : stop + 1], terms.cells, matrix, out[start:stop], threads)
        return out

    def unit_sum(self, rows: np.ndarray, amounts: np.ndarray, resources: Resources) -> np.ndarray:
        """The sum of some rows' unit vectors, each times its amount. A zero row adds nothing."""
        factors = amounts * np.nan_to_num(self.scales[rows])
        return self.sums(Weights.from_csr(np.array([0, len(rows)]), rows, factors, len(self)), resources)[0]

    def transposed(self) -> Callable[[np.ndarray, Resources], np.ndarray]:
        """A function that gives X.T @ block."""
        raise NotImplementedError
