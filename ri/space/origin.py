"""How a space came to be."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ri._support.work import Work
from ri._support.writing import ANYONE
from ri.corpus.corpus import Corpus, CorpusLike, as_corpus
from ri.corpus.stream import Totals
from ri.corpus.tokenizer import Tokenizer
from ri.counts.matrices import Weights
from ri.counts.profile import Profile
from ri.counts.scheme import Scheme, Vocabulary
from ri.counts.tally import Tally
from ri.space.back_off import final_weights
from ri.space.factored import Factored
from ri.space.storage import Storage


@dataclass(eq=False)
class Origin:
    method: Vocabulary | None = None
    tokenizer: Tokenizer = field(default_factory=Tokenizer)
    totals: Totals | None = None
    counts: Tally | Callable[[], Tally] | None = None  # a saved model's are read when first needed
    losses: tuple[float, ...] = ()
    permissions: int = ANYONE  # the most that a file made from this space may allow: no more than its sources did
    _profile: Profile | None = field(default=None, init=False, repr=False)
    _weights: Weights | None = field(default=None, init=False, repr=False)

    def read_alike(self, corpus: CorpusLike) -> Corpus:
        """A corpus with this space's tokenizer, and cut into documents as its text was unless it says otherwise."""
        text = as_corpus(corpus, self.tokenizer)
        if self.totals is None or text.reader.documents != "auto":
            return text
        return text.read_as(documents=self.totals.cut)

    def _no_counts(self) -> ValueError:
        kind = f"was trained by {type(self.method).__name__}" if self.method else "holds only vectors"
        return ValueError(f"this needs counts, and this space {kind}; use RandomIndexing, Counts or SVD")

    @property
    def scheme(self) -> Scheme:
        if not isinstance(self.method, Scheme):
            raise self._no_counts()
        return self.method

    @property
    def tally(self) -> Tally:
        counts = self.counts
        if counts is None:
            raise self._no_counts()
        self.counts = tally = counts() if callable(counts) else counts
        return tally

    def profile(self, work: Work) -> Profile:
        if self._profile is None:
            tally = self.tally
            kept = self.scheme.kept(tally.words, tally.frequency, tally.tokenizer, "the model")
            self._profile = Profile(tally, self.scheme, kept, work)
        return self._profile

    def weights_of(self, storage: Storage, work: Work) -> Weights:
        """The weights before any reduction. A dense storage has to have them worked out again."""
        if isinstance(storage, Factored):
            return storage.weights
        if self._weights is None:
            self._weights = final_weights(self.profile(work), work)
        return self._weights

    def __reduce__(self) -> tuple[Any, ...]:
        return Origin, (
            self.method,
            self.tokenizer,
            self.totals,
            self.counts and self.tally,
            self.losses,
            self.permissions,
        )
