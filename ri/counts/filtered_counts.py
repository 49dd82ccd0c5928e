"""A tally seen through a scheme: the words and contexts that are kept, and their weights."""

from functools import cached_property

import numpy as np

from ri._native.counts.weighting import Form, Measure
from ri._support.resources import Resources
from ri._support.string_array import StringArray
from ri.counts import weighting
from ri.counts.contexts import contexts_of
from ri.counts.corpus_counts import CorpusCounts
from ri.counts.count_slice import CountSlice
from ri.counts.matrices import PackedCounts, Weights
from ri.counts.options import CountOptions, part_weights
from ri.counts.weighting import Terms


class FilteredCounts:
    """Rows are numbered as the words of the Space."""

    def __init__(
        self, corpus_counts: CorpusCounts, options: CountOptions, kept: np.ndarray, resources: Resources
    ) -> None:
        self.corpus_counts, self.options, self.kind = corpus_counts, options, contexts_of(options)
        self.words, self.frequency = corpus_counts.words.take(kept), corpus_counts.frequency[kept]
        self.selection = chosen = self.kind.select(corpus_counts, kept, resources)
        self.count_slice = CountSlice(
            chosen.counts,
            chosen.rows,
            chosen.columns,
            self.kind.scale,
            parts=chosen.parts,
            symmetric=self.kind.symmetric,
        )
        self._own_terms: list[Terms] = []

    @cached_property
    def names(self) -> StringArray:
        return self.selection.names()

    @cached_property
    def context_ids(self) -> dict[str, int]:
        return {label: i for i, label in enumerate(self.labels(np.arange(len(self.selection.columns))))}

    def _part_terms(self, view: CountSlice, frequency: np.ndarray, part: int, resources: Resources) -> Terms:
        """The terms of one part. Its words are those of `view`, and its contexts are this profile's."""

        def sums(measure: Measure) -> tuple[np.ndarray, np.ndarray]:
            return view.sums(measure, part, resources)[0], self.count_slice.sums(measure, part, resources)[1]

        in_part = self.count_slice.parts == part
        shape = len(self.words), int(np.count_nonzero(in_part))
        contexts = None if self.selection.frequency is None else self.selection.frequency[in_part]
        terms = weighting.terms(self.options, sums, shape, frequency, contexts, len(self.corpus_counts.words))
        return terms._replace(factor=part_weights(self.options)[part])

    def _terms(self, view: CountSlice, frequency: np.ndarray, resources: Resources) -> list[Terms]:
        return [self._part_terms(view, frequency, part, resources) for part in range(len(part_weights(self.options)))]

    def weights_of_new(self, counts: PackedCounts, frequency: np.ndarray, resources: Resources) -> Weights:
        """The weights of other words, whose counts have a column for each of these contexts."""
        rows, columns = np.arange(len(counts)), np.arange(counts.columns)
        view = CountSlice(counts, rows, columns, self.kind.scale, parts=self.count_slice.parts)
        return view.weigh(self._terms(view, frequency, resources), resources)

    def weights(self, resources: Resources, rows: np.ndarray | None = None) -> Weights:
        self._own_terms = self._own_terms or self._terms(self.count_slice, self.frequency, resources)
        return self.count_slice.weigh(self._own_terms, resources, rows)

    def counts(self, resources: Resources, rows: np.ndarray | None = None) -> Weights:
        """The counts, decayed but not weighted."""
        return self.count_slice.weigh([Terms(Form.PRODUCT)] * len(part_weights(self.options)), resources, rows)

    def labels(self, contexts: np.ndarray) -> list[str]:
        return self.kind.labels(self.names, contexts.astype(np.int64))
