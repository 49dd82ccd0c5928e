"""Summing and weighing some rows and columns of packed counts, without copying them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ri._native.counts.row_writer import RowWriter
from ri._native.counts.weighting import (
    MAX_PARTS,
    N_LOG_N_UNIT,
    NO_PART,
    SOFT_COLUMN,
    Form,
    FormulaWeigher,
    Measure,
    SoftPmiWeigher,
    add_sums,
)
from ri._support.memory import release_pages
from ri._support.resources import Resources
from ri._support.string_array import offsets_of
from ri.counts.matrices import BATCH_CELLS, PackedCounts, Weights, write_weights
from ri.counts.weighting import SOFT_MIN_RATIO, Sums, Terms

# Summing writes no rows, so its batches can be larger than those of `write_rows`.
SUM_BATCH_CELLS = 8 * BATCH_CELLS
SUM_BUDGET_PER_CELL = 32  # bytes of the array budget for each cell in a thread's batch
THREAD_PADDING = 8  # sums that fill a cache line, so that no two threads write to the same one


class WeigherInput(NamedTuple):
    """What the compiled weighers read, whatever their formula."""

    counts: PackedCounts
    scale: int
    rows: np.ndarray  # those of `counts` that are to be weighed
    part_of: np.ndarray  # for each column of `counts`, its part or NO_PART
    columns_in_order: bool  # if not, each row of weights must be sorted
    row_terms: np.ndarray  # for each of `rows` and each part, the word's term or terms
    constants: np.ndarray  # for each part


class CountSlice:
    """Some rows and columns of packed counts, in a given order: word i is `rows[i]`, and context j is `columns[j]`.

    `scale` is the stored count that stands for one occurrence. `parts` gives each context a part,
    0 or 1, and a part is summed and weighted as if it were alone. `symmetric` says that the counts
    equal their transpose, which saves summing the columns.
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
        self.counts = counts
        self.rows = rows
        self.columns = columns
        self.scale = scale
        self.parts = np.zeros(len(columns), np.uint8) if parts is None else parts
        self._part_of = np.full(counts.columns, NO_PART, np.uint8)
        self._part_of[columns] = self.parts
        self._symmetric = symmetric and np.array_equal(rows, columns)
        self._columns_in_order = bool(np.all(columns[1:] > columns[:-1]))
        self._sums: dict[Measure, Sums] = {}

    def sums(self, measure: Measure, part: int, resources: Resources) -> Sums:
        """A measure of one part's counts, summed for each word and for each of the part's contexts."""
        if measure not in self._sums:
            self._sums[measure] = self._sum_all_parts(measure, resources)
        sums = self._sums[measure]
        return Sums(of_words=sums.of_words[:, part], of_contexts=sums.of_contexts[self.parts == part])

    def weigh(self, terms: Sequence[Terms], resources: Resources, chosen: np.ndarray | None = None) -> Weights:
        """The weights of all words, or of the chosen ones, from the terms of each part."""
        source = self._weigher_input(terms, chosen)
        if terms[0].form == Form.SOFT_PMI:
            weigher = self._soft_pmi_weigher(source, terms, resources.threads)
        else:
            weigher = self._formula_weigher(source, terms, resources.threads)
        return write_weights(
            weigher,
            costs=self.counts.sizes(source.rows),
            contexts=len(self.columns),
            title="weighting",
            resources=resources,
            source=self.counts.data,
        )

    def _sum_all_parts(self, measure: Measure, resources: Resources) -> Sums:
        """One pass over the counts. The words' sums have a column for each part."""
        running_cost = offsets_of(self.counts.sizes(self.rows))
        threads = resources.threads_for(running_cost[-1])
        row_sums = np.zeros((len(self.rows), MAX_PARTS), np.int64)
        column_sums = None
        if not self._symmetric:
            column_sums = np.zeros((threads, self.counts.columns + THREAD_PADDING), np.int64)

        cells_per_thread = min(SUM_BATCH_CELLS, resources.array_budget // SUM_BUDGET_PER_CELL)
        for start, stop in resources.batches("summing", running_cost, cells_per_thread):
            add_sums(
                self.counts,
                self.rows[start:stop],
                part_of=self._part_of,
                measure=measure,
                scale=self.scale,
                row_sums=row_sums[start:stop],
                column_sums=column_sums,
                threads=threads,
            )
            release_pages(self.counts.data, resources.array_budget)

        context_sums = row_sums[:, 0] if column_sums is None else column_sums.sum(axis=0)[self.columns]
        units = {Measure.COUNT: self.scale, Measure.PRESENCE: 1, Measure.N_LOG_N: N_LOG_N_UNIT}
        return Sums(of_words=row_sums / units[measure], of_contexts=context_sums / units[measure])

    def _weigher_input(self, terms: Sequence[Terms], chosen: np.ndarray | None) -> WeigherInput:
        words = slice(None) if chosen is None else chosen
        word_terms = [self._word_terms(part_terms)[words] for part_terms in terms]
        return WeigherInput(
            counts=self.counts,
            scale=self.scale,
            rows=self.rows[words],
            part_of=self._part_of,
            columns_in_order=self._columns_in_order,
            row_terms=np.stack(word_terms, axis=1, dtype=np.float64),
            constants=np.array([part_terms.constant for part_terms in terms]),
        )

    def _word_terms(self, terms: Terms) -> np.ndarray:
        """An entry for each word, even if one number stands for all."""
        if isinstance(terms.of_words, np.ndarray):
            return terms.of_words
        return np.broadcast_to(terms.of_words, len(self.rows))

    def _columns_of(self, part: int) -> np.ndarray:
        return self.columns[self.parts == part]

    def _formula_weigher(self, source: WeigherInput, terms: Sequence[Terms], threads: int) -> RowWriter:
        context_of = np.full(self.counts.columns, -1, np.int32)
        context_of[self.columns] = np.arange(len(self.columns))
        column_terms = np.ones(self.counts.columns)
        for part, part_terms in enumerate(terms):
            column_terms[self._columns_of(part)] = part_terms.of_contexts
        return FormulaWeigher(
            source,
            form=terms[0].form,
            context_of=context_of,
            column_terms=column_terms,
            factors=np.array([part_terms.factor for part_terms in terms]),
            threads=threads,
        )

    def _soft_pmi_weigher(self, source: WeigherInput, terms: Sequence[Terms], threads: int) -> RowWriter:
        table = np.zeros(self.counts.columns, SOFT_COLUMN)
        table["context"][self.columns] = np.arange(len(self.columns))
        for part, part_terms in enumerate(terms):
            columns = self._columns_of(part)
            smoothed_share, share, reliability = np.transpose(part_terms.of_contexts)
            table["smoothed_share"][columns] = smoothed_share
            table["share"][columns] = share
            table["reliability"][columns] = reliability * part_terms.factor  # both multiply the finished weight
        return SoftPmiWeigher(source, column_table=table, min_ratio=SOFT_MIN_RATIO, threads=threads)
