"""Summing and weighing a part of the packed counts."""

import numpy as np

from ri._native.rows import RowWriter
from ri._native.weights import N_LOG_N_UNIT, Form, FormulaWeigher, Measure, SoftWeigher, add_sums
from ri._support.arena import offsets_of
from ri._support.memory import release
from ri._support.work import Work
from ri.counts import weighting
from ri.counts.matrices import SLAB_CELLS, Packed, Weights, write_weights
from ri.counts.weighting import Terms


class View:
    """Some rows and columns of packed counts, in a given order."""

    def __init__(
        self, counts: Packed, rows: np.ndarray, columns: np.ndarray, scale: int, work: Work, symmetric: bool = False
    ) -> None:
        self.counts, self.rows, self.columns, self.scale, self.work = counts, rows, columns, scale, work
        self.context_of = np.full(counts.columns, -1, np.int32)
        self.context_of[columns] = np.arange(len(columns))
        self._symmetric = symmetric and np.array_equal(rows, columns)
        self._sums: dict[Measure, tuple[np.ndarray, np.ndarray]] = {}
        self._in_order = bool(np.all(columns[1:] > columns[:-1]))

    def sums(self, measure: Measure) -> tuple[np.ndarray, np.ndarray]:
        """A measure of the counts, summed for each row and for each column."""
        if measure not in self._sums:
            self._sums[measure] = self._add_up(measure)
        return self._sums[measure]

    def _add_up(self, measure: Measure) -> tuple[np.ndarray, np.ndarray]:
        counts, work = self.counts, self.work
        running = offsets_of(counts.sizes(self.rows))
        rows = np.zeros(len(self.rows), np.int64)
        threads, is_context = work.threads_for(running[-1]), (self.context_of >= 0).view(np.uint8)
        mirrored = self._symmetric and measure == Measure.COUNT
        columns = None if mirrored else np.zeros((threads, counts.columns + 8), np.int64)
        for start, stop in work.slabs("summing", running, min(8 * SLAB_CELLS, work.allowance // 32)):
            add_sums(counts, self.rows[start:stop], is_context, measure, self.scale, rows[start:stop], columns, threads)
            release(counts.data, work.allowance)
        unit = {Measure.COUNT: self.scale, Measure.PRESENCE: 1, Measure.N_LOG_N: N_LOG_N_UNIT}[measure]
        return rows / unit, (rows if columns is None else columns.sum(axis=0)[self.columns]) / unit

    def _weigher(self, terms: Terms, *shared: object) -> RowWriter:
        if terms.form == Form.SOFT_PMI:
            table = np.zeros((self.counts.columns, 4), np.float32)
            table[self.columns, :3] = terms.of_contexts
            table.view(np.int32)[self.columns, 3] = np.arange(len(self.columns))
            return SoftWeigher(table, weighting.FLOOR, *shared)
        by_column = np.ones(self.counts.columns)
        by_column[self.columns] = terms.of_contexts
        return FormulaWeigher(terms.form, self.context_of, by_column, *shared)

    def weigh(self, terms: Terms, chosen: np.ndarray | None = None) -> Weights:
        """The weights of all rows, or of the chosen ones."""
        counts, part = self.counts, slice(None) if chosen is None else chosen
        rows, costs = self.rows[part], counts.sizes(self.rows[part])
        of_rows = np.broadcast_to(terms.of_words, np.shape(terms.of_words) or len(self.rows))[part].astype(np.float64)
        shared = counts, rows, self._in_order, self.scale, of_rows, terms.constant, self.work.threads
        weigher = self._weigher(terms, *shared)
        return write_weights(weigher, costs, len(self.columns), "weighting", self.work, counts.data)
