"""How a space came to be."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ri._support.atomic_files import ANYONE
from ri._support.resources import Resources
from ri.corpus.corpus import Corpus, CorpusLike, as_corpus
from ri.corpus.token_stream import Totals
from ri.corpus.tokenizer import Tokenizer
from ri.counts.corpus_counts import CorpusCounts
from ri.counts.filtered_counts import FilteredCounts
from ri.counts.matrices import Weights
from ri.counts.options import CountOptions, VocabularyOptions
from ri.counts.vocabulary import select_vocabulary
from ri.space.back_off import final_weights
from ri.space.factored import FactoredStorage
from ri.space.storage import Storage


@dataclass(eq=False)
class Origin:
    method: VocabularyOptions | None = None
    tokenizer: Tokenizer = field(default_factory=Tokenizer)
    totals: Totals | None = None
    counts: CorpusCounts | Callable[[], CorpusCounts] | None = None  # a saved model's are read when first needed
    losses: tuple[float, ...] = ()
    permissions: int = ANYONE  # the most that a file made from this space may allow: no more than its sources did
    _filtered: FilteredCounts | None = field(default=None, init=False, repr=False)
    _weights: Weights | None = field(default=None, init=False, repr=False)

    def corpus_like_original(self, corpus: CorpusLike) -> Corpus:
        """A corpus with this space's tokenizer, and cut into documents as its text was unless it says otherwise."""
        text = as_corpus(corpus, self.tokenizer)
        if self.totals is None or text._reader.documents != "auto":
            return text
        return text._read_as(documents=self.totals.cut)

    def _no_counts(self) -> ValueError:
        kind = f"was trained by {type(self.method).__name__}" if self.method else "holds only vectors"
        return ValueError(f"this needs counts, and this space {kind}; use RandomIndexing, Counts or SVD")

    @property
    def count_options(self) -> CountOptions:
        if not isinstance(self.method, CountOptions):
            raise self._no_counts()
        return self.method

    @property
    def corpus_counts(self) -> CorpusCounts:
        counts = self.counts
        if counts is None:
            raise self._no_counts()
        self.counts = corpus_counts = counts() if callable(counts) else counts
        return corpus_counts

    def filtered_counts(self, resources: Resources) -> FilteredCounts:
        if self._filtered is None:
            corpus_counts = self.corpus_counts
            kept = select_vocabulary(
                self.count_options, corpus_counts.words, corpus_counts.frequency, corpus_counts.tokenizer, "the model"
            )
            self._filtered = FilteredCounts(corpus_counts, self.count_options, kept, resources)
        return self._filtered

    def weights_of(self, storage: Storage, resources: Resources) -> Weights:
        """The weights before any reduction. A dense storage has to have them worked out again."""
        if isinstance(storage, FactoredStorage):
            return storage.weights
        if self._weights is None:
            self._weights = final_weights(self.filtered_counts(resources), resources)
        return self._weights

    def __reduce__(self) -> tuple[Any, ...]:
        return Origin, (
            self.method,
            self.tokenizer,
            self.totals,
            self.counts and self.corpus_counts,
            self.losses,
            self.permissions,
        )
