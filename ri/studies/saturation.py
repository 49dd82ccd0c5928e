"""How fast a word's neighbourhood settles as the word is seen more often."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ri._support.checks import check_int
from ri._support.resources import Resources
from ri._support.table import Table
from ri.corpus.corpus import Corpus, CorpusLike
from ri.corpus.tokenizer import Tokenizer
from ri.counts.options import WIDE_WINDOW, WINDOWED, CountOptions, windows_of
from ri.methods.inference import infer_vector, token_windows
from ri.space.space import Space

STAND_IN = " _"  # for the one occurrence that a window is about; no tokenizer gives it, and it passes for tagged


class Stage(NamedTuple):
    """How near a word is to its final place after some of its occurrences.

    Attributes
    ----------
    word : str
        The word.
    occurrences : int
        The number of occurrences from which its vector was inferred.
    cosine : float
        The mean cosine of that vector with the word's vector in the space.
    overlap : float
        The mean share of the word's ``k`` nearest neighbours that are among those of that vector.
    """

    word: str
    occurrences: int
    cosine: float
    overlap: float


class _FinalPlace:
    """A word's vector and neighbours in a space, against which vectors from a few of its occurrences are scored."""

    def __init__(self, space: Space, row: int, k: int, tokenizer: Tokenizer, threads: int | None) -> None:
        self._space = space
        self._row = row
        self._word = space.words[row]
        self._k = k
        self._tokenizer = tokenizer
        self._threads = threads
        self._resources = Resources.resolve(threads)
        self._is_other_word = np.arange(len(space)) != row
        self._neighbors = {neighbor.word for neighbor in space.neighbors(self._word, k, threads=threads)}

    def cosine_and_overlap(self, windows: list[list[str]]) -> tuple[float, float]:
        """The scores of the vector that `STAND_IN` gets from some windows of tokens. Both are 0 if it gets none."""
        corpus = Corpus(windows)._read_as(tokenizer=self._tokenizer)
        vector = infer_vector(self._space, corpus, STAND_IN, self._row, self._resources)
        if not vector.any():
            return 0.0, 0.0
        neighbors = self._space.neighbors(vector, self._k, where=self._is_other_word, threads=self._threads)
        shared = self._neighbors.intersection(neighbor.word for neighbor in neighbors)
        return self._space.similarity(self._word, vector), len(shared) / len(self._neighbors)


def _widest_window(space: Space) -> int:
    """The tokens on either side of an occurrence that inference may look at."""
    widths = [WIDE_WINDOW]
    if isinstance(space.method, CountOptions):
        widths += [max(window.left, window.right) for window in windows_of(space.method)]
    return max(widths)


def _powers_of_two_up_to(limit: int) -> list[int]:
    return [2**exponent for exponent in range(limit.bit_length())]


def saturation(
    space: Space,
    corpus: CorpusLike,
    words: Iterable[str] | str,
    *,
    k: int = 10,
    most: int = 1024,
    repeats: int = 5,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = False,
) -> Table[Stage]:
    """Find how many occurrences a word needs to reach its place in a space.

    Each word is inferred as if it were new, as by `infer`, from 1, 2, 4... of its occurrences, drawn at random.
    A draw that gives no vector scores 0.

    Parameters
    ----------
    space : Space
        Built, loaded or imported. If it was counted, its contexts must be windows: ``"mixed"``, ``"window"``,
        ``"direction"`` or ``"position"``.
    corpus : path, iterable of documents, or Corpus
        The text that the space was built from.
    words : str, or iterable of str
        The words to follow.
    k : int, default 10
        The number of nearest neighbours that are compared.
    most : int, default 1024
        The most occurrences to infer a word from.
    repeats : int, default 5
        The number of draws that each stage is the mean of.
    seed : int, default 0
        The seed of the draws.
    threads : int, optional
        The number of threads. All by default.
    progress : bool, default False
        Whether to show a progress bar while the corpus is read.

    Returns
    -------
    Table of Stage
        For each word, a row for each power of two up to ``most`` or the word's count, whichever is less.
        `ri.plot.saturation` draws them.

    Examples
    --------
    >>> texts = [f"{pet} {habit}" for pet in ("cats", "dogs") for habit in ("eat", "nap", "play", "purr")] * 5
    >>> space = ri.build(texts, ri.Counts(context="window", weighting="count"))
    >>> stages = ri.saturation(space, texts, "cats", k=1)
    >>> [stage.occurrences for stage in stages]
    [1, 2, 4, 8, 16]
    >>> stages[0].cosine < stages[-1].cosine
    True
    """
    if getattr(space.method, "context", "window") not in WINDOWED:
        raise ValueError(f"saturation needs a space of windows, not context={space.method.context!r}")
    if isinstance(words, str):
        words = [words]
    rows = [space._nonzero_row(word) for word in words]
    resources = Resources.resolve(threads, progress)
    rng = np.random.default_rng(seed)
    check_int("most", most, 1)
    check_int("repeats", repeats, 1)

    corpus = space.origin.corpus_like_original(corpus)
    stream = corpus._encode(resources)
    id_of = {word: token_id for token_id, word in enumerate(stream.words.tolist())}
    width = _widest_window(space)

    stages = Table[Stage](columns=Stage._fields)
    for row in rows:
        word = space.words[row]
        if word not in id_of:
            raise ValueError(f"{word!r} does not occur in {corpus.name}; pass the corpus of this space")
        places = np.flatnonzero(stream.ids == id_of[word])
        final_place = _FinalPlace(space, row, k, corpus._tokenizer, threads)
        sizes = _powers_of_two_up_to(min(len(places), most))
        score_sums = np.zeros((len(sizes), 2))
        for _ in range(repeats):
            drawn = rng.permutation(places)[: sizes[-1]]
            windows = token_windows(stream, drawn, width, STAND_IN)
            score_sums += [final_place.cosine_and_overlap(windows[:size]) for size in sizes]
        for size, (cosine, overlap) in zip(sizes, (score_sums / repeats).tolist(), strict=True):
            stages.append(Stage(word, occurrences=size, cosine=cosine, overlap=overlap))
    return stages
