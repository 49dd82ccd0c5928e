"""Summing and weighing a part of the packed counts."""

from collections.abc import Sequence

import numpy as np

from ri._native.counts.row_writer import RowWriter
from ri._native.counts.weighting import N_LOG_N_UNIT, NO_PART, Form, FormulaWeigher, Measure, SoftWeigher, add_sums
from ri._support.memory import release_pages
from ri._support.resources import Resources
from ri._support.string_array import offsets_of
from ri.counts import weighting
from ri.counts.matrices import SLAB_CELLS, PackedCounts, Weights, write_weights
from ri.counts.weighting import Terms


class CountSlice:
    """Some rows and columns of packed counts, in a given order.

    `parts` gives each of the columns a part, 0 or 1. A part is summed and weighted as if it were alone.
    """

    def __init__(
        self,
        counts: PackedCounts,
        rows: np.ndarray,
        columns: np.ndarray,
        scale: int,
        *,
        parts: np.ndarray | None = None,
        symmetric: bool = False,
    ) -> None:
        self.counts, self.rows, self.columns, self.scale = counts, rows, columns, scale
        self.parts = np.zeros(len(columns), np.uint8) if parts is None else parts
        self._part_of = np.full(counts.columns, NO_PART, np.uint8)
        self._part_of[columns] = self.parts
        self._symmetric = symmetric and np.array_equal(rows, columns)
        self._sums: dict[Measure, tuple[np.ndarray, np.ndarray]] = {}
        self._in_order = bool(np.all(columns[1:] > columns[:-1]))

    def sums(self, measure: Measure, part: int, resources: Resources) -> tuple[np.ndarray, np.ndarray]:
        """A measure of one part's counts, summed for each row and for each of its columns."""
        if measure not in self._sums:
            self._sums[measure] = self._add_up(measure, resources)
        of_rows, of_columns = self._sums[measure]
        return of_rows[:, part], of_columns[self.parts == part]

    def _add_up(self, measure: Measure, resources: Resources) -> tuple[np.ndarray, np.ndarray]:
        counts = self.counts
        running = offsets_of(counts.sizes(self.rows))
        threads = resources.threads_for(running[-1])
        rows = np.zeros((len(self.rows), NO_PART), np.int64)
        columns = None if self._symmetric else np.zeros((threads, counts.columns + 8), np.int64)
        for start, stop in resources.batches("summing", running, min(8 * SLAB_CELLS, resources.array_budget // 32)):
            some = slice(start, stop)
            add_sums(counts, self.rows[some], self._part_of, measure, self.scale, rows[some], columns, threads)
            release_pages(counts.data, resources.array_budget)
        of_columns = rows[:, 0] if columns is None else columns.sum(axis=0)[self.columns]
        unit = {Measure.COUNT: self.scale, Measure.PRESENCE: 1, Measure.N_LOG_N: N_LOG_N_UNIT}[measure]
        return rows / unit, of_columns / unit

    def _soft_weigher(self, terms: Sequence[Terms], *shared: object) -> RowWriter:
        table = np.zeros((self.counts.columns, 4), np.float32)  # as the kernel's `Column`
        for part, own in enumerate(terms):
            table[self.columns[self.parts == part], :3] = own.of_contexts * np.array([1, 1, own.factor])
        table.view(np.int32)[self.columns, 3] = np.arange(len(self.columns))
        return SoftWeigher(table, weighting.FLOOR, *shared)

    def _formula_weigher(self, terms: Sequence[Terms], *shared: object) -> RowWriter:
        context_of = np.full(self.counts.columns, -1, np.int32)
        context_of[self.columns] = np.arange(len(self.columns))
        of_columns = np.ones(self.counts.columns)
        for part, own in enumerate(terms):
            of_columns[self.columns[self.parts == part]] = own.of_contexts
        factors = np.array([own.factor for own in terms])
        return FormulaWeigher(terms[0].form, context_of, of_columns, factors, *shared)

    def weigh(self, terms: Sequence[Terms], resources: Resources, chosen: np.ndarray | None = None) -> Weights:
        """The weights of all rows, or of the chosen ones, from the terms of each part."""
        some = slice(None) if chosen is None else chosen
        rows = self.rows[some]
        of_words = (np.broadcast_to(own.of_words, np.shape(own.of_words) or len(self.rows)) for own in terms)
        row_terms = np.stack([each[some] for each in of_words], axis=1, dtype=np.float64)
        constants = np.array([own.constant for own in terms])
        shared = self.counts, rows, self._in_order, self.scale, self._part_of, row_terms, constants, resources.threads
        make = self._soft_weigher if terms[0].form == Form.SOFT_PMI else self._formula_weigher
        costs = self.counts.sizes(rows)
        return write_weights(make(terms, *shared), costs, len(self.columns), "weighting", resources, self.counts.data)
