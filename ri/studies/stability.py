"""How much of a list of neighbours is the luck of which documents were collected."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ri._support.checks import check_int
from ri._support.resources import Resources
from ri._support.table import Table
from ri.corpus.corpus import CorpusLike, as_corpus
from ri.methods.base import Method
from ri.methods.build import as_method


class Survival(NamedTuple):
    word: str
    neighbor: str
    cosine: float  # in the space of the whole corpus
    survival: float  # the share of resamples in which it is among the k nearest


def stability(
    corpus: CorpusLike,
    words: Iterable[str] | str,
    method: Method | None = None,
    *,
    k: int = 10,
    resamples: int = 20,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = False,
) -> Table[Survival]:
    """Rebuild from documents drawn with replacement, and count how often each neighbour stays."""
    method, text, resources = as_method(method), as_corpus(corpus), Resources.resolve(threads, progress)
    check_int("resamples", resamples, 1)
    stream, kept = method._read(text, resources)
    if stream.totals.documents < 2:
        raise ValueError(f"{text.name} is one document, which cannot be resampled; read it by line or paragraph")
    space, rng = method._fit(stream, kept, text, resources), np.random.default_rng(seed)
    names = [space.words[space.index(word)] for word in ([words] if isinstance(words, str) else words)]
    lists = {word: space.neighbors(word, k, threads=threads) for word in names}
    stays: Counter[tuple[str, str]] = Counter()
    quiet = replace(resources, progress=False)
    with resources.progress_bar("resampling", resamples) as advance:
        for _ in range(resamples):
            space = method._fit(*method._kept_words_first(stream.resampled(rng), text, quiet), text, quiet)
            for word in lists:
                if word in space._lexicon.rows and np.isfinite(space._storage.scales[space.index(word)]):
                    stays.update((word, found.word) for found in space.neighbors(word, k, threads=threads))
            advance(1)
    return Table(Survival(word, *found, stays[word, found.word] / resamples) for word in lists for found in lists[word])
