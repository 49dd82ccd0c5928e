"""How a space came to be."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ri._support.work import Work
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

    @cached_property
    def profile(self) -> Profile:
        tally = self.tally
        kept = self.scheme.kept(tally.words, tally.frequency, tally.tokenizer, "the model")
        return Profile(tally, self.scheme, kept, Work.of())

    @cached_property
    def _weights(self) -> Weights:
        return final_weights(self.profile, self.profile.view.work)

    def weights_of(self, storage: Storage) -> Weights:
        """The weights before any reduction. A dense storage has to have them worked out again."""
        return storage.weights if isinstance(storage, Factored) else self._weights

    def __reduce__(self) -> tuple[Any, ...]:
        return Origin, (self.method, self.tokenizer, self.totals, self.counts and self.tally, self.losses)
