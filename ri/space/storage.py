"""The two ways to hold word vectors, behind one interface."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ri import _native
from ri._support.arena import offsets_of
from ri._support.memory import release, require_room
from ri._support.work import Work
from ri.counts.matrices import Weights

if TYPE_CHECKING:
    from ri._native.cosines import Matrix, Reducer

MAX_DIM = 1 << 20
SLAB_OPERATIONS = 1 << 25
SCREENED_SHARE = 100  # a screen pays if it leaves under one in this many cosines to be worked out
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

    def _release(self) -> None:
        for array in self._arrays().values():
            if array is not None:
                release(array)

    def measured(self, work: Work) -> Self:
        """The same storage with its lengths worked out."""
        matrix, lengths, costs = self.matrix(), np.empty(len(self)), self.costs()
        for start, stop in work.slabs("measuring", costs, SLAB_OPERATIONS):
            lengths[start:stop] = matrix.lengths(start, stop, work.threads_for(costs[stop] - costs[start]))
            self._release()
        return replace(self, lengths=lengths)

    def vectors(self, rows: np.ndarray, work: Work) -> np.ndarray:
        dim = self.shape[1]
        require_room(4 * len(rows) * dim, f"{len(rows):,} dense vectors", "ask for fewer, or reduce the space")
        matrix, out = self.matrix(), np.zeros((len(rows), dim), np.float32)
        for start, stop in work.paced("expanding", len(rows), 64):
            matrix.add_rows(rows[start:stop], out[start:stop], work.threads_for((stop - start) * dim))
        return out

    def cosines(self, vector: np.ndarray, work: Work) -> np.ndarray:
        """The cosine of a vector with every row; NaN for a zero row."""
        unit = (vector / np.sqrt(np.square(vector, dtype=np.float64).sum())).astype(np.float32)
        return self.matrix().cosines(unit, work.threads_for(self.size))

    def cosines_of(self, row: int, work: Work) -> np.ndarray:
        """The same for one of the rows, with NaN for itself."""
        cosines = self.cosines(self.vectors(np.array([row]), work)[0], work)
        cosines[row] = np.nan
        return cosines

    def pair_cosines(self, first: np.ndarray, second: np.ndarray, work: Work) -> np.ndarray:
        """The cosines of pairs of non-zero rows, in float64. It is quickest with `first` sorted."""
        first, second = np.ascontiguousarray(first, np.int64), np.ascontiguousarray(second, np.int64)
        matrix, dots = self.matrix(), np.empty(len(first))
        for start, stop in work.paced("comparing", len(first), 1024):
            threads = work.threads_for(100 * (stop - start))
            dots[start:stop] = matrix.dots(first[start:stop], second[start:stop], threads)
        return np.clip(dots / self.lengths[first] / self.lengths[second], -1, 1)

    def cosine_matrix(self, rows: np.ndarray, work: Work) -> np.ndarray:
        """All the cosines among a few non-zero rows."""
        part, cosines = self.subset(rows), np.empty((len(rows), len(rows)))
        for start in range(0, len(rows), 128):
            some = np.arange(start, min(start + 128, len(rows)))
            cosines[some] = part.times((part.vectors(some, work) * part.scales[some, None]).T, work).T * part.scales
        cosines = np.clip((cosines + cosines.T) / 2, -1, 1)
        np.fill_diagonal(cosines, 1)
        return cosines

    def sweep(
        self, reducer: Reducer, queries: np.ndarray | None, title: str, work: Work, matrix: Matrix | None = None
    ) -> None:
        """Feed a reducer the cosines of some rows with all rows or, without queries, each pair once."""
        kernels, count = _native.cosines, len(self) if queries is None else len(queries)
        threads = work.threads_for(count * self.size / 16)
        sweep = kernels.Sweep(matrix or self.matrix(), reducer, queries, threads)
        for start, stop in work.paced(title, count, threads * kernels.QUERIES_PER_PANEL, queries is None):
            sweep.run(start, stop)

    def nearest(self, k: int, work: Work, queries: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The k nearest other rows of some rows or of all, and their cosines."""
        count = len(self) if queries is None else len(queries)
        require_room(28 * count * k, f"{k:,} neighbours of {count:,} words", "lower k")
        reducer = _native.cosines.Nearest(count, k, queries is None)
        if k:
            self.sweep(reducer, queries, "neighbours", work, self._screened(k, work) if queries is None else None)
        return _native.cosines.unpack(reducer.heap_array)

    def _screened(self, k: int, work: Work) -> Matrix | None:
        """A matrix that gives only upper bounds on its cosines, if that finds everyone's k nearest sooner."""
        return None

    def times(self, block: np.ndarray, work: Work) -> np.ndarray:
        """X @ block"""
        kernels, block, index = (
            _native.cosines,
            np.ascontiguousarray(block, np.float32),
            self._arrays().get("index"),
        )
        matrix, out = self.matrix(), np.empty((len(self), block.shape[1]), np.float32)
        lines = self.shape[1] + (0 if index is None else len(index)) + 1
        scratch = np.zeros(lines * kernels.QUERIES_PER_PANEL, np.float32)
        for first in range(0, block.shape[1], kernels.QUERIES_PER_PANEL):
            kernels.multiply(matrix, block, first, out, scratch, work.threads_for(self.size))
        return out

    def sums(self, terms: Weights, work: Work) -> np.ndarray:
        """terms @ X"""
        out, matrices = np.zeros((len(terms), self.shape[1]), np.float32), (Factored.of(terms).matrix(), self.matrix())
        for start, stop in work.paced("embedding", len(terms), 4 * work.threads):
            _native.cosines.sum_rows(*matrices, start, stop, out, min(work.threads, (stop - start + 3) // 4))
        return out

    def transposed(self) -> Callable[[np.ndarray, Work], np.ndarray]:
        """A function that gives X.T @ block."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False, kw_only=True)
class Dense(Storage):
    values: np.ndarray  # float32, a row for each word

    @property
    def shape(self) -> tuple[int, int]:
        return self.values.shape

    def _arrays(self) -> dict[str, Any]:
        return {"dense": self.values}

    def costs(self) -> np.ndarray:
        return np.arange(len(self) + 1) * self.shape[1]

    def subset(self, rows: np.ndarray) -> Self:
        return replace(self, values=self.values[rows], lengths=self.lengths[rows])

    def vectors(self, rows: np.ndarray, work: Work) -> np.ndarray:
        return self.values[rows]

    def _screened(self, k: int, work: Work) -> Matrix | None:
        kernels, rows, (count, dim) = _native.cosines, self.nonzero(), self.shape
        most = len(rows) // SCREENED_SHARE
        if not kernels.CAN_SCREEN or not 16 <= dim <= 1 << 14 or most < max(k, 32):
            return None
        lengths = self.lengths[rows]
        if lengths.min() < 1e-15 or lengths.max() > 1e15:  # the product of two must fit in float32
            return None
        slack = kernels.screen(matrix := self.matrix(), work.threads_for(count * dim))
        probes = rows[:: len(rows) // 15].copy()
        cosines = self.nearest(most, work, probes)[1]
        spared = cosines[:, -1] < cosines[:, k - 1] - slack[probes] - slack[rows].mean()
        return matrix if spared.mean() > 0.8 else None

    def transposed(self) -> Callable[[np.ndarray, Work], np.ndarray]:
        return lambda block, work: self.values.T @ block


@dataclass(frozen=True, eq=False, kw_only=True)
class Factored(Storage):
    """X = W R. `index` holds the positions of R's non-zeros; without it X is W itself."""

    weights: Weights
    index: np.ndarray | None
    dim: int

    @classmethod
    def of(cls, weights: Weights) -> Factored:
        return cls(weights=weights, index=None, dim=weights.contexts)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.weights), self.dim

    def _arrays(self) -> dict[str, Any]:
        return {"starts": self.weights.starts, "cells": self.weights.cells, "index": self.index}

    def costs(self) -> np.ndarray:
        return self.weights.starts * (8 if self.index is None else self.index.shape[1])

    def subset(self, rows: np.ndarray) -> Self:
        old, sizes = self.weights, np.diff(self.weights.starts)[rows]
        starts = offsets_of(sizes)
        cells = old.cells[np.repeat(old.starts[rows] - starts[:-1], sizes) + np.arange(starts[-1])]
        return replace(self, weights=Weights(starts, cells, old.contexts), lengths=self.lengths[rows])

    def _by_dim(self) -> Weights:
        """R transposed."""
        index = np.arange(self.dim)[:, None] if self.index is None else self.index
        contexts, nonzeros = index.shape
        signs = np.tile(np.where(2 * np.arange(nonzeros) < nonzeros, np.float32(1), np.float32(-1)), contexts)
        return Weights.of(np.arange(contexts + 1) * nonzeros, index.ravel(), signs, self.dim).transposed()

    def sums(self, terms: Weights, work: Work) -> np.ndarray:
        kernels, costs = _native.cosines, np.diff(self.costs())
        uses = np.bincount(terms.cells["context"], minlength=len(self))
        used, lanes = np.flatnonzero(uses), kernels.QUERIES_PER_PANEL
        if np.sum(uses * costs) < 3 * costs[used].sum() + (len(used) + len(terms.cells)) * self.dim / 12 + 1e7:
            return super().sums(terms, work)
        terms = Weights.of(
            terms.starts, (np.cumsum(uses > 0) - 1)[terms.cells["context"]], terms.cells["weight"], len(used)
        )
        factors = terms, self.subset(used).weights.transposed(), self._by_dim()
        matrices, out = [Factored.of(each).matrix() for each in factors], np.empty((len(terms), self.dim), np.float32)
        scratch = np.empty((work.threads, (len(used) + 1) * lanes), np.float32)
        for start, stop in work.paced("embedding", self.dim, work.threads * lanes):
            kernels.sum_columns(matrices[0], matrices[1], matrices[2], start, stop, out, scratch)
        return out

    def transposed(self) -> Callable[[np.ndarray, Work], np.ndarray]:
        flipped = Factored.of(self.weights.transposed())
        if self.index is None:
            return flipped.times
        by_dim = Factored.of(self._by_dim())
        return lambda block, work: by_dim.times(flipped.times(block, work), work)


def dense_storage(matrix: Any, work: Work, copy: bool = True) -> Dense:
    """A checked storage from anything that NumPy takes as a matrix."""
    matrix = matrix.toarray() if hasattr(matrix, "toarray") else matrix
    try:
        with np.errstate(over="ignore"):
            source = np.asarray(matrix)
            values = source.astype(np.float32, order="C", copy=copy, casting="same_kind")
    except (TypeError, ValueError):
        raise ValueError("vectors must be a matrix of real numbers, with rows of one length") from None
    if values.ndim != 2 or not values.size or values.shape[1] > MAX_DIM:
        raise ValueError(f"vectors must be a matrix with 1 to {MAX_DIM:,} columns, not of shape {values.shape}")
    storage = Dense(values=values).measured(work)
    wrong = np.flatnonzero(~(storage.lengths < 1e37))
    if len(wrong):
        raise ValueError(f"row {wrong[0]} holds NaN, infinity or a number too large for float32; remove it")
    return storage
