"""The counts of a corpus as a method's options see them: the words and contexts that are kept, and their weights."""

from functools import cached_property

import numpy as np

from ri._native.counts.weighting import Form, Measure
from ri._support.resources import Resources
from ri._support.string_array import StringArray
from ri.counts.contexts import contexts_of
from ri.counts.corpus_counts import CorpusCounts
from ri.counts.count_slice import CountSlice
from ri.counts.matrices import PackedCounts, Weights
from ri.counts.options import CountOptions, part_weights
from ri.counts.weighting import TERMS_BY_WEIGHTING, Statistics, Sums, Terms


class FilteredCounts:
    """The counts of the words `kept`, which are ids in `corpus_counts`. Rows are numbered as the words of the Space."""

    def __init__(
        self, corpus_counts: CorpusCounts, options: CountOptions, kept: np.ndarray, resources: Resources
    ) -> None:
        self.corpus_counts = corpus_counts
        self.options = options
        self.kind = contexts_of(options)
        self.words = corpus_counts.words.take(kept)
        self.frequency = corpus_counts.frequency[kept]
        self.selection = self.kind.select(corpus_counts, kept, resources)
        self.count_slice = CountSlice(
            self.selection.counts,
            self.selection.rows,
            self.selection.columns,
            self.kind.scale,
            parts=self.selection.parts,
            symmetric=self.kind.symmetric,
        )
        self._own_terms: list[Terms] | None = None  # worked out when first needed

    @cached_property
    def names(self) -> StringArray:
        """What the labels and the index vectors of the contexts are made from."""
        return self.selection.names()

    @cached_property
    def context_ids(self) -> dict[str, int]:
        """Each context's number, by its label."""
        labels = self.labels(np.arange(len(self.selection.columns)))
        return {label: context for context, label in enumerate(labels)}

    def labels(self, contexts: np.ndarray) -> list[str]:
        """What a user sees of some contexts, such as "before:wheat"."""
        return self.kind.labels(self.names, contexts.astype(np.int64))

    def counts(self, resources: Resources, rows: np.ndarray | None = None) -> Weights:
        """The counts of all words or of some, decayed but not weighted."""
        part_count = len(part_weights(self.options))
        return self.count_slice.weigh([Terms(Form.PRODUCT)] * part_count, resources, rows)

    def weights(self, resources: Resources, rows: np.ndarray | None = None) -> Weights:
        """The weights of all words or of some, before any back-off."""
        if self._own_terms is None:
            self._own_terms = self._terms(self.count_slice, self.frequency, resources)
        return self.count_slice.weigh(self._own_terms, resources, rows)

    def weights_of_new(self, counts: PackedCounts, frequency: np.ndarray, resources: Resources) -> Weights:
        """The weights of other words, whose counts have a column for each of these contexts."""
        new_words = CountSlice(
            counts,
            rows=np.arange(len(counts)),
            columns=np.arange(counts.columns),
            scale=self.kind.scale,
            parts=self.count_slice.parts,
        )
        return new_words.weigh(self._terms(new_words, frequency, resources), resources)

    def _terms(self, words: CountSlice, frequency: np.ndarray, resources: Resources) -> list[Terms]:
        """The weighting's terms in each part, for the rows of `words`."""
        weighting = TERMS_BY_WEIGHTING[self.options.weighting]
        terms = []
        for part, factor in enumerate(part_weights(self.options)):
            statistics = self._statistics(words, frequency, part, resources)
            terms.append(weighting(statistics, self.options)._replace(factor=factor))
        return terms

    def _statistics(self, words: CountSlice, frequency: np.ndarray, part: int, resources: Resources) -> Statistics:
        """Those of one part. Only the words' own sums and frequencies are from `words`; the rest is this corpus's."""

        def sums(measure: Measure) -> Sums:
            return Sums(
                of_words=words.sums(measure, part, resources).of_words,
                of_contexts=self.count_slice.sums(measure, part, resources).of_contexts,
            )

        in_part = self.count_slice.parts == part
        context_word_frequency = None
        if self.selection.frequency is not None:
            context_word_frequency = self.selection.frequency[in_part]
        return Statistics(
            sums=sums,
            word_count=len(self.words),
            context_count=int(np.count_nonzero(in_part)),
            distinct_words=len(self.corpus_counts.words),
            word_frequency=frequency,
            context_word_frequency=context_word_frequency,
        )
