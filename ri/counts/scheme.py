"""The choices that decide what is counted and how it is weighted."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ri._support.arena import Arena
from ri._support.checks import whole
from ri._support.options import Options, option
from ri.corpus.stream import ranked
from ri.corpus.tokenizer import Tokenizer

MAX_WINDOW = 1000
WINDOWED = ("window", "direction", "position")
BY_DOCUMENT = ("documents", "sentences")
CONTEXTS = (*WINDOWED, *BY_DOCUMENT, "ngrams", "arcs")
PMI_WEIGHTINGS = ("pmi", "ppmi", "discounted-ppmi", "soft-ppmi")
WEIGHTINGS = ("count", "log", "dice", *PMI_WEIGHTINGS, "log-likelihood", "tf-idf", "log-entropy", "damped")


def window_size(value: Any) -> int | tuple[int, int]:
    if not isinstance(value, tuple | list):
        return whole("window", value, 1, MAX_WINDOW)
    if len(value) != 2 or not any(value):
        raise ValueError(f"window must be a width or (left, right) with a side above 0, not {value!r}")
    left, right = (whole("a side of the window", side, 0, MAX_WINDOW) for side in value)
    return left if left == right else (left, right)


def ngram_sizes(value: Any) -> tuple[int, int]:
    sizes = value if isinstance(value, tuple | list) and len(value) == 2 else (value, value)
    shortest = whole("ngrams", sizes[0], 1, 20)
    return shortest, whole("the longest of ngrams", sizes[1], shortest, 20)


def word_list(value: Any) -> tuple[str, ...]:
    words: list[Any] = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [None]
    if not all(isinstance(word, str) for word in words):
        raise ValueError(f"stop_words must be a list of words, not {value!r:.60}")
    return tuple(sorted(set(words)))


@dataclass(frozen=True, kw_only=True)
class Vocabulary(Options):
    """Which words get vectors."""

    min_count: int = option(5, "Leave out words seen fewer times than this.", low=1)
    stop_words: Iterable[str] = option((), "Words to leave out, as rows and as contexts.", word_list)

    def kept(self, words: Arena, frequency: np.ndarray, tokenizer: Tokenizer, source: str) -> np.ndarray:
        """The ids of the words that get vectors, in the order of a Space."""
        ids, tokens = ranked(words, frequency, self.min_count), int(frequency.sum())
        if not tokens:
            raise ValueError(f"there are no words in {source}; it is empty, or holds only punctuation")
        if not len(ids):
            raise ValueError(
                f"no word occurs {self.min_count} times in {source} ({tokens:,} tokens); lower min_count or add text"
            )
        if self.stop_words:
            stopped = {*self.stop_words, *map(tokenizer.query, self.stop_words)}
            spellings = words.take(ids).tolist()
            stems = [word.rpartition("_")[0] for word in spellings] if tokenizer.pos else spellings
            ids = ids[[stopped.isdisjoint(pair) for pair in zip(spellings, stems, strict=True)]]
        if not len(ids):
            raise ValueError(f"every frequent word in {source} is a stop word; shorten stop_words or add text")
        return ids


@dataclass(frozen=True, kw_only=True)
class Scheme(Vocabulary):
    """Contexts and their weights."""

    usual_back_off: ClassVar[float] = 0.8
    lent_contexts: ClassVar[int] = 100  # that a word lends in back-off, and that it borrows
    full_agreement: ClassVar[float] = 0.04  # of those, as cosine times likeness of spelling, between sure relatives

    context: str = option("window", "What counts as a word's context.", CONTEXTS)
    window: int | tuple[int, int] = option(5, "Words on each side, or LEFT,RIGHT.", window_size)
    decay: str = option("linear", "How a context fades with distance.", ("flat", "linear", "harmonic"))
    ngrams: tuple[int, int] = option((3, 6), "SHORTEST,LONGEST character n-gram, as contexts.", ngram_sizes)
    stop_contexts: int = option(0, "Do not use the N most frequent words as contexts.")
    weighting: str = option("soft-ppmi", "How counts become weights.", WEIGHTINGS)
    smoothing: float | None = option(None, "Power of the context distribution in PMI.", float, 0, 1)
    shift: float | None = option(None, "Bits taken from PMI.", float, -64, 64)
    back_off: float | None = option(None, "How much a word borrows from words spelled like it.", float, 0, 1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.weighting not in PMI_WEIGHTINGS and (self.smoothing, self.shift) != (None, None):
            raise ValueError(f"smoothing and shift belong to PMI, not to weighting={self.weighting!r}")
        if self.stop_contexts and self.context not in (*WINDOWED, "arcs"):
            raise ValueError(f"stop_contexts needs words as contexts, not context={self.context!r}")

    @property
    def borrowed_share(self) -> float:
        """By default there is back-off only with a method's own weighting, over a plain window."""
        tuned = self.weighting == type(self).weighting and self.context == "window"
        return self.usual_back_off * tuned if self.back_off is None else self.back_off

    @property
    def sides(self) -> tuple[int, int]:
        return self.window if isinstance(self.window, tuple) else (self.window, self.window)
