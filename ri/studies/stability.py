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
from ri.space.space import Space


class Survival(NamedTuple):
    """How firmly one word is a neighbour of another.

    Attributes
    ----------
    word : str
        The word that was asked about.
    neighbor : str
        One of its ``k`` nearest neighbours in the space of the whole corpus.
    cosine : float
        Their cosine in that space.
    survival : float
        The share of the resamples in which the neighbour is still among the ``k`` nearest.
    """

    word: str
    neighbor: str
    cosine: float
    survival: float


def _has_vector(space: Space, word: str) -> bool:
    row = space._lexicon.rows.get(word)
    return row is not None and bool(np.isfinite(space._storage.scales[row]))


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
    """Find how often each neighbour of a word stays one when the documents are resampled.

    Each resample has as many documents as the corpus, drawn with replacement, and a space is built from it.
    Where a word has no vector in that space, none of its neighbours stays.

    Parameters
    ----------
    corpus : path, iterable of documents, or Corpus
        The text, as for `build`. It needs two or more documents, and is read once.
    words : str, or iterable of str
        The words whose neighbours to test.
    method : RandomIndexing, Counts, SVD, SkipGram, CBOW or GloVe, optional
        How to build each space. ``RandomIndexing()`` by default.
    k : int, default 10
        The number of nearest neighbours.
    resamples : int, default 20
        The number of resamples.
    seed : int, default 0
        The seed of the resampling. The method has its own.
    threads : int, optional
        The number of threads. All by default.
    progress : bool, default False
        Whether to show progress bars.

    Returns
    -------
    Table of Survival
        For each word, its neighbours in the space of the whole corpus, nearest first.

    Examples
    --------
    >>> texts = ["the cat drinks milk", "the dog drinks milk", "a bus needs fuel"] * 20
    >>> ri.stability(texts, "cat", ri.Counts(weighting="ppmi"), k=1, resamples=5)
    word  neighbor  cosine  survival
    cat   dog        1.000     1.000
    """
    method = as_method(method)
    corpus = as_corpus(corpus)
    resources = Resources.resolve(threads, progress)
    check_int("resamples", resamples, 1)
    stream, kept_words = method._read(corpus, resources)
    if stream.totals.documents < 2:
        raise ValueError(f"{corpus.name} is one document, which cannot be resampled; read it by line or paragraph")

    space = method._fit(stream, kept_words, corpus, resources)
    if isinstance(words, str):
        words = [words]
    spellings = [space.words[space.index(word)] for word in words]
    neighbors_of = {word: space.neighbors(word, k, threads=threads) for word in spellings}

    rng = np.random.default_rng(seed)
    without_progress = replace(resources, progress=False)
    times_near: Counter[tuple[str, str]] = Counter()
    with resources.progress_bar("resampling", resamples) as advance:
        for _ in range(resamples):
            resample, kept_words = method._kept_words_first(stream.resampled(rng), corpus, without_progress)
            space = method._fit(resample, kept_words, corpus, without_progress)
            del resample  # or else it would be held while the next one is made
            for word in neighbors_of:
                if _has_vector(space, word):
                    times_near.update((word, neighbor.word) for neighbor in space.neighbors(word, k, threads=threads))
            advance(1)

    survivals = Table[Survival](columns=Survival._fields)
    for word, neighbors in neighbors_of.items():
        for neighbor in neighbors:
            share = times_near[word, neighbor.word] / resamples
            survivals.append(Survival(word, neighbor.word, neighbor.cosine, survival=share))
    return survivals
