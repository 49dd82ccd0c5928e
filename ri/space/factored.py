"""Word vectors as sparse weights times index vectors."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ri import _native
from ri._support.resources import Resources
from ri._support.string_array import offsets_of
from ri.counts.matrices import Weights
from ri.space.storage import Storage

TRANSPOSING = 1e7  # what it costs to start, in additions


@dataclass(frozen=True, eq=False, kw_only=True)
class FactoredStorage(Storage):
    """X = W R. `index` holds the positions of R's non-zeros; without it X is W itself."""

    weights: Weights
    index: np.ndarray | None
    dim: int

    @classmethod
    def unprojected(cls, weights: Weights) -> FactoredStorage:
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
        return Weights.from_csr(np.arange(contexts + 1) * nonzeros, index.ravel(), signs, self.dim).transposed()

    def sums(self, terms: Weights, resources: Resources) -> np.ndarray:
        """A word that many texts use is expanded only once, a few dimensions at a time."""
        costs, words = np.diff(self.costs()), terms.cells["context"]
        uses = np.bincount(words, minlength=len(self))
        used, lanes = np.flatnonzero(uses), _native.cosines.QUERIES_PER_PANEL
        by_columns = 3 * costs[used].sum() + (len(used) + len(words)) * self.dim / 12 + TRANSPOSING
        if np.sum(uses * costs) < by_columns:
            return super().sums(terms, resources)
        terms = Weights.from_csr(terms.starts, (np.cumsum(uses > 0) - 1)[words], terms.cells["weight"], len(used))
        texts, by_context, by_dim = (
            FactoredStorage.unprojected(each).matrix()
            for each in (terms, self.subset(used).weights.transposed(), self._by_dim())
        )
        out = np.empty((len(terms), self.dim), np.float32)
        scratch = np.empty((resources.threads, (len(used) + 1) * lanes), np.float32)
        for start, stop in resources.timed_batches("embedding", self.dim, resources.threads * lanes):
            _native.cosines.sum_columns(texts, by_context, by_dim, start, stop, out, scratch)
        return out

    def transposed(self) -> Callable[[np.ndarray, Resources], np.ndarray]:
        flipped = FactoredStorage.unprojected(self.weights.transposed())
        if self.index is None:
            return flipped.matmul
        by_dim = FactoredStorage.unprojected(self._by_dim())
        return lambda block, resources: by_dim.matmul(flipped.matmul(block, resources), resources)
