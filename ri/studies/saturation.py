"""How fast a word's neighbourhood settles as the word is seen more often."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ri._support.checks import check_int
from ri._support.resources import Resources
from ri._support.table import Table
from ri.corpus.corpus import Corpus, CorpusLike
from ri.counts.options import WIDE_WINDOW, WINDOWED, CountOptions, windows_of
from ri.methods.inference import infer_vector, token_windows
from ri.space.space import Space

STAND_IN = " _"  # for the one occurrence that a window is about; no tokenizer gives it, and it passes for tagged


class Stage(NamedTuple):
    word: str
    occurrences: int
    cosine: float  # with the word's final vector
    overlap: float  # the share of its final k neighbours that it has already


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
    """Infer each word from 1, 2, 4... `most` of its occurrences, as if it were new.

    Each stage is the mean of `repeats` random draws. A draw that gives no vector counts as 0.
    """
    if getattr(space.method, "context", "window") not in WINDOWED:
        raise ValueError(f"saturation needs a space of windows, not context={space.method.context!r}")
    rows = [space._nonzero_row(word) for word in ([words] if isinstance(words, str) else words)]
    resources, rng = Resources.resolve(threads, progress), np.random.default_rng(seed)
    check_int("most", most, 1), check_int("repeats", repeats, 1)
    text = space.origin.corpus_like_original(corpus)
    stream, quiet = text._encode(resources), Resources.resolve(threads)
    windows = windows_of(space.method) if isinstance(space.method, CountOptions) else []
    width = max([WIDE_WINDOW, *(max(window.left, window.right) for window in windows)])
    ids, stages = {word: i for i, word in enumerate(stream.words.tolist())}, Table[Stage]()
    for row in rows:
        word, others = space.words[row], np.arange(len(space)) != row
        if word not in ids:
            raise ValueError(f"{word!r} does not occur in {text.name}; pass the corpus of this space")
        places, final = (
            np.flatnonzero(stream.ids == ids[word]),
            {found.word for found in space.neighbors(word, k, threads=threads)},
        )
        sizes = [1 << power for power in range(min(len(places), most).bit_length())]
        scores = np.zeros((len(sizes), 2))
        for _ in range(repeats):
            uses = token_windows(stream, rng.permutation(places)[: sizes[-1]], width, STAND_IN)
            for score, size in zip(scores, sizes, strict=True):
                vector = infer_vector(
                    space, Corpus(uses[:size])._read_as(tokenizer=text._tokenizer), STAND_IN, row, quiet
                )
                if not vector.any():
                    continue
                found = {found.word for found in space.neighbors(vector, k, where=others, threads=threads)}
                score += space.similarity(word, vector), len(found & final) / len(final)
        stages += (Stage(word, size, *score) for size, score in zip(sizes, (scores / repeats).tolist(), strict=True))
    return stages
