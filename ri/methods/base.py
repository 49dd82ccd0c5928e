"""What all methods share, and what the count-based ones do."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ri._support.resources import Resources
from ri.corpus.corpus import Corpus
from ri.corpus.token_stream import TokenStream
from ri.counts.contexts import contexts_of
from ri.counts.corpus_counts import CorpusCounts
from ri.counts.filtered_counts import FilteredCounts
from ri.counts.matrices import Weights
from ri.counts.options import CountOptions, VocabularyOptions
from ri.counts.vocabulary import select_vocabulary
from ri.space.back_off import final_weights
from ri.space.origin import Origin
from ri.space.space import Space
from ri.space.storage import Storage


class NoVectors(ValueError):
    """No context has any weight."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Method(VocabularyOptions):
    """A frozen set of options, saved with the model."""

    name: ClassVar[str]

    def _record(self) -> dict[str, Any]:
        """As a model file and `ri info` give it."""
        return {"name": self.name, **self.settings()}

    def _prepare_corpus(self, corpus: Corpus) -> Corpus:
        """The corpus as this method reads it. What cannot work is refused here."""
        return corpus

    def _fit(self, stream: TokenStream, kept: int, corpus: Corpus, resources: Resources) -> Space:
        """A space of the words with ids below `kept`."""
        raise NotImplementedError

    def _read(self, corpus: Corpus, resources: Resources) -> tuple[TokenStream, int]:
        """The corpus as ids in which the words to keep come first, and how many those are."""
        return self._kept_words_first(self._prepare_corpus(corpus)._encode(resources), corpus, resources)

    def _kept_words_first(self, stream: TokenStream, corpus: Corpus, resources: Resources) -> tuple[TokenStream, int]:
        kept = select_vocabulary(self, stream.words, stream.frequency, corpus._tokenizer, corpus.name)
        return stream.renumbered(kept, resources), len(kept)

    def _build(self, corpus: Corpus, resources: Resources) -> Space:
        return self._fit(*self._read(corpus, resources), corpus, resources)


@dataclass(frozen=True, kw_only=True, repr=False)
class CountMethod(CountOptions, Method):
    """Count, weigh, back off if that is asked for, and reduce. Subclasses give the reduction."""

    def _reduce(self, weights: Weights, filtered: FilteredCounts, resources: Resources) -> Storage:
        raise NotImplementedError

    def _prepare_corpus(self, corpus: Corpus) -> Corpus:
        if self.context == "arcs" and not corpus._is_treebank:
            raise ValueError(f"context='arcs' needs a parsed corpus in CoNLL-U, which {corpus.name} is not")
        return corpus._read_as(documents="line") if self.context == "sentences" else corpus

    def _count(self, stream: TokenStream, corpus: Corpus, resources: Resources) -> CorpusCounts:
        return contexts_of(self).count(stream, corpus._tokenizer.stored(), resources)

    def _fit(self, stream: TokenStream, kept: int, corpus: Corpus, resources: Resources) -> Space:
        return self._from_counts(self._count(stream, corpus, resources), corpus.name, resources, np.arange(kept))

    def _build(self, corpus: Corpus, resources: Resources) -> Space:
        stream, kept = self._read(corpus, resources)
        corpus_counts = self._count(stream, corpus, resources)
        del stream  # the ids are as large as the counts, and are not needed again
        return self._from_counts(corpus_counts, corpus.name, resources, np.arange(kept))

    def _from_counts(
        self, corpus_counts: CorpusCounts, source: str, resources: Resources, kept: np.ndarray | None = None
    ) -> Space:
        kept = (
            select_vocabulary(self, corpus_counts.words, corpus_counts.frequency, corpus_counts.tokenizer, source)
            if kept is None
            else kept
        )
        filtered = FilteredCounts(corpus_counts, self, kept, resources)
        if not len(filtered.selection.columns):
            raise self._no_vectors_error(filtered, source)
        storage = self._reduce(final_weights(filtered, resources), filtered, resources)
        if not len(storage.nonzero()):
            raise self._no_vectors_error(filtered, source)
        return Space(
            filtered.words,
            storage,
            filtered.frequency,
            Origin(self, corpus_counts.tokenizer, corpus_counts.totals, corpus_counts),
        )

    def _no_vectors_error(self, filtered: FilteredCounts, source: str) -> ValueError:
        advice = "lower stop_contexts" if self.stop_contexts else "use weighting='count'"
        if filtered.corpus_counts.totals.tokens == filtered.corpus_counts.totals.documents:
            advice = "join the words into documents, as each now stands alone"
        return NoVectors(
            f"every vector is zero: {source} ({filtered.corpus_counts.totals.tokens:,} tokens) gives no word a context "
            f"with any weight; add text, or {advice}"
        )
