"""A tally seen through a scheme: the words and contexts that are kept, and their weights."""

from functools import cached_property

import numpy as np

from ri._native.weights import Form, Measure
from ri._support.arena import Arena
from ri._support.work import Work
from ri.counts import weighting
from ri.counts.contexts import contexts_of
from ri.counts.matrices import Packed, Weights
from ri.counts.scheme import Scheme
from ri.counts.tally import Tally
from ri.counts.view import View
from ri.counts.weighting import Terms


class Profile:
    """Rows are numbered as the words of the Space."""

    def __init__(self, tally: Tally, scheme: Scheme, kept: np.ndarray, work: Work) -> None:
        self.tally, self.scheme, self.kind = tally, scheme, contexts_of(scheme)
        self.words, self.frequency = tally.words.take(kept), tally.frequency[kept]
        self.selection = chosen = self.kind.select(tally, kept, work)
        self.view = View(
            chosen.counts,
            chosen.rows,
            chosen.columns,
            self.kind.scale,
            parts=chosen.parts,
            symmetric=self.kind.symmetric,
        )
        self._own_terms: list[Terms] = []

    @cached_property
    def names(self) -> Arena:
        return self.selection.names()

    @cached_property
    def context_ids(self) -> dict[str, int]:
        return {label: i for i, label in enumerate(self.labels(np.arange(len(self.selection.columns))))}

    def _part_terms(self, view: View, frequency: np.ndarray, part: int, work: Work) -> Terms:
        """The terms of one part. Its words are those of `view`, and its contexts are this profile's."""

        def sums(measure: Measure) -> tuple[np.ndarray, np.ndarray]:
            return view.sums(measure, part, work)[0], self.view.sums(measure, part, work)[1]

        in_part = self.view.parts == part
        shape = len(self.words), int(np.count_nonzero(in_part))
        contexts = None if self.selection.frequency is None else self.selection.frequency[in_part]
        terms = weighting.terms(self.scheme, sums, shape, frequency, contexts, len(self.tally.words))
        return terms._replace(factor=self.scheme.part_weights[part])

    def _terms(self, view: View, frequency: np.ndarray, work: Work) -> list[Terms]:
        return [self._part_terms(view, frequency, part, work) for part in range(len(self.scheme.part_weights))]

    def weights_of_new(self, counts: Packed, frequency: np.ndarray, work: Work) -> Weights:
        """The weights of other words, whose counts have a column for each of these contexts."""
        rows, columns = np.arange(len(counts)), np.arange(counts.columns)
        view = View(counts, rows, columns, self.kind.scale, parts=self.view.parts)
        return view.weigh(self._terms(view, frequency, work), work)

    def weights(self, work: Work, rows: np.ndarray | None = None) -> Weights:
        self._own_terms = self._own_terms or self._terms(self.view, self.frequency, work)
        return self.view.weigh(self._own_terms, work, rows)

    def counts(self, work: Work, rows: np.ndarray | None = None) -> Weights:
        """The counts, decayed but not weighted."""
        return self.view.weigh([Terms(Form.PRODUCT)] * len(self.scheme.part_weights), work, rows)

    def labels(self, contexts: np.ndarray) -> list[str]:
        return self.kind.labels(self.names, contexts.astype(np.int64))
