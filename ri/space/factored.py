"""Word vectors as sparse weights times index vectors: X = W R."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ri import _native
from ri._native.common.cache import aligned_zeros
from ri._support.resources import Resources
from ri._support.string_array import offsets_of
from ri.counts.matrices import Weights
from ri.space.storage import Storage

# Rough costs, in additions to a scattered entry of a vector.
UNPROJECTED_CELL_COST = 8  # of expanding a weight without an index; with one, it is the index vector's non-zeros
TRANSPOSING_COST = 1e7  # of starting to sum by columns
COLUMN_EXPANSION_COST = 3  # of expanding a word by columns, where expanding its row counts as 1
PANEL_SPEEDUP = 12  # the entries of a panel that are cleared or added for the cost of one addition


@dataclass(frozen=True, eq=False, kw_only=True)
class FactoredStorage(Storage):
    """X = W R, of which only the two sparse factors are held. Without an `index`, X is W itself."""

    weights: Weights  # W: a row for each word, and a column for each context
    index: np.ndarray | None  # R: for each context, its +1 positions and then its -1 positions
    dim: int

    @classmethod
    def unprojected(cls, weights: Weights) -> FactoredStorage:
        """X = W, with a dimension for each context."""
        return cls(weights=weights, index=None, dim=weights.contexts)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.weights), self.dim

    @property
    def size(self) -> int:
        return self.weights.cells.size

    def _arrays(self) -> dict[str, Any]:
        return {"starts": self.weights.starts, "cells": self.weights.cells, "index": self.index}

    def costs(self) -> np.ndarray:
        cell_cost = UNPROJECTED_CELL_COST if self.index is None else self.index.shape[1]
        return self.weights.starts * cell_cost

    def subset(self, rows: np.ndarray) -> Self:
        sizes = np.diff(self.weights.starts)[rows]
        starts = offsets_of(sizes)
        shifts = self.weights.starts[rows] - starts[:-1]  # from each row's new place to its old one
        cells = self.weights.cells[np.repeat(shifts, sizes) + np.arange(starts[-1])]
        weights = Weights(starts, cells, self.weights.contexts)
        return replace(self, weights=weights, lengths=self.lengths[rows])

    def _transposed_index(self) -> Weights:
        """R transposed, with a row for each dimension. Without an index, R is the identity."""
        if self.index is None:
            positions = np.arange(self.dim)[:, None]
            signs = np.ones(1, np.float32)
        else:
            positions = self.index
            signs = np.repeat(np.array([1, -1], np.float32), positions.shape[1] // 2)
        contexts, nonzeros = positions.shape
        starts = np.arange(contexts + 1) * nonzeros
        return Weights.from_csr(starts, positions.ravel(), np.tile(signs, contexts), self.dim).transposed()

    def transposed(self) -> Callable[[np.ndarray, Resources], np.ndarray]:
        by_context = FactoredStorage.unprojected(self.weights.transposed())
        if self.index is None:
            return by_context.matmul
        by_dim = FactoredStorage.unprojected(self._transposed_index())

        def transposed_matmul(block: np.ndarray, resources: Resources) -> np.ndarray:
            return by_dim.matmul(by_context.matmul(block, resources), resources)

        return transposed_matmul

    def sums(self, terms: Weights, resources: Resources) -> np.ndarray:
        """terms @ X, by rows or by columns, whichever should be quicker.

        By rows, a word is expanded for each text that uses it. By columns it is expanded only once, a
        few dimensions at a time, but W and R must first be transposed.
        """
        word_costs = np.diff(self.costs())
        uses = np.bincount(terms.cells["context"], minlength=len(self))
        is_used = uses > 0

        cost_by_rows = np.sum(uses * word_costs)
        expansion_cost = COLUMN_EXPANSION_COST * word_costs[is_used].sum()
        panel_entries = (np.count_nonzero(is_used) + len(terms.cells)) * self.dim
        cost_by_columns = expansion_cost + panel_entries / PANEL_SPEEDUP + TRANSPOSING_COST

        if cost_by_rows < cost_by_columns:
            return super().sums(terms, resources)
        return self._sums_by_columns(terms, is_used, resources)

    def _sums_by_columns(self, terms: Weights, is_used: np.ndarray, resources: Resources) -> np.ndarray:
        """terms @ X, a panel of columns at a time. `is_used` marks the words that occur in `terms`."""
        # A panel has a line for each word, so the others are dropped.
        used_words = np.flatnonzero(is_used)
        new_numbers = np.cumsum(is_used) - 1
        terms = Weights.from_csr(
            terms.starts, new_numbers[terms.cells["context"]], terms.cells["weight"], len(used_words)
        )

        by_text = FactoredStorage.unprojected(terms).matrix()
        by_context = FactoredStorage.unprojected(self.subset(used_words).weights.transposed()).matrix()
        by_dim = FactoredStorage.unprojected(self._transposed_index()).matrix()

        sums = np.empty((len(terms), self.dim), np.float32)
        scratch = aligned_zeros(resources.threads, by_text.panel_floats())
        step = resources.threads * _native.cosines.QUERIES_PER_PANEL
        for start, stop in resources.timed_batches("embedding", self.dim, step=step):
            _native.cosines.sum_columns(by_text, by_context, by_dim, start, stop, sums, scratch)
        return sums
