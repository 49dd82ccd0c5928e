"""What all methods share, and what the count-based ones do."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ri._support.work import Work
from ri.corpus.corpus import Corpus
from ri.corpus.stream import Stream
from ri.counts.contexts import contexts_of
from ri.counts.matrices import Weights
from ri.counts.profile import Profile
from ri.counts.scheme import Scheme, Vocabulary
from ri.counts.tally import Tally
from ri.space.back_off import final_weights
from ri.space.origin import Origin
from ri.space.space import Space
from ri.space.storage import Storage


class NoVectors(ValueError):
    """No context has any weight."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Method(Vocabulary):
    """A frozen set of options, saved with the model."""

    name: ClassVar[str]

    def record(self) -> dict[str, Any]:
        """As a model file and `ri info` give it."""
        return {"name": self.name, **self.settings()}

    def prepare(self, corpus: Corpus) -> Corpus:
        """The corpus as this method reads it. What cannot work is refused here."""
        return corpus

    def fit(self, stream: Stream, kept: int, corpus: Corpus, work: Work) -> Space:
        """A space of the words with ids below `kept`."""
        raise NotImplementedError

    def read(self, corpus: Corpus, work: Work) -> tuple[Stream, int]:
        """The corpus as ids in which the words to keep come first, and how many those are."""
        return self.arranged(self.prepare(corpus).encode(work), corpus, work)

    def arranged(self, stream: Stream, corpus: Corpus, work: Work) -> tuple[Stream, int]:
        kept = self.kept(stream.words, stream.frequency, corpus.tokenizer, corpus.name)
        return stream.renumbered(kept, work), len(kept)

    def build(self, corpus: Corpus, work: Work) -> Space:
        return self.fit(*self.read(corpus, work), corpus, work)


@dataclass(frozen=True, kw_only=True, repr=False)
class CountMethod(Scheme, Method):
    """Count, weigh, back off if that is asked for, and reduce. Subclasses give the reduction."""

    def reduce(self, weights: Weights, profile: Profile, work: Work) -> Storage:
        raise NotImplementedError

    def prepare(self, corpus: Corpus) -> Corpus:
        if self.context == "arcs" and not corpus.is_parsed:
            raise ValueError(f"context='arcs' needs a parsed corpus in CoNLL-U, which {corpus.name} is not")
        return corpus.read_as(documents="line") if self.context == "sentences" else corpus

    def count(self, stream: Stream, corpus: Corpus, work: Work) -> Tally:
        return contexts_of(self).count(stream, corpus.tokenizer.stored(), work)

    def fit(self, stream: Stream, kept: int, corpus: Corpus, work: Work) -> Space:
        return self.from_tally(self.count(stream, corpus, work), corpus.name, work, np.arange(kept))

    def build(self, corpus: Corpus, work: Work) -> Space:
        stream, kept = self.read(corpus, work)
        tally = self.count(stream, corpus, work)
        del stream  # the ids are as large as the counts, and are not needed again
        return self.from_tally(tally, corpus.name, work, np.arange(kept))

    def from_tally(self, tally: Tally, source: str, work: Work, kept: np.ndarray | None = None) -> Space:
        kept = self.kept(tally.words, tally.frequency, tally.tokenizer, source) if kept is None else kept
        profile = Profile(tally, self, kept, work)
        if not len(profile.selection.columns):
            raise self.too_small(profile, source)
        storage = self.reduce(final_weights(profile, work), profile, work)
        if not len(storage.nonzero()):
            raise self.too_small(profile, source)
        return Space(profile.words, storage, profile.frequency, Origin(self, tally.tokenizer, tally.totals, tally))

    def too_small(self, profile: Profile, source: str) -> ValueError:
        advice = "lower stop_contexts" if self.stop_contexts else "use weighting='count'"
        if profile.tally.totals.tokens == profile.tally.totals.documents:
            advice = "join the words into documents, as each now stands alone"
        return NoVectors(
            f"every vector is zero: {source} ({profile.tally.totals.tokens:,} tokens) gives no word a context "
            f"with any weight; add text, or {advice}"
        )
