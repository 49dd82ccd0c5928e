"""The cosine that a word's nearest neighbour reaches by chance, found by building on shuffled words."""

import threading
from dataclasses import replace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ri._native.counts.weighting import Measure
from ri._native.text.token_ids import BREAK
from ri._support.memory import require_memory
from ri._support.resources import Resources
from ri.corpus.corpus import Corpus
from ri.corpus.token_stream import ARC, TokenStream, Totals
from ri.counts.corpus_counts import RELATION_BITS, CorpusCounts
from ri.counts.options import BY_DOCUMENT, CountOptions
from ri.geometry.points import Points, points_of
from ri.geometry.sphere import chance_cosine
from ri.methods.base import NoVectors
from ri.space.space import Space

FALSE_ALARMS = 0.04  # the share of words aimed at; sampling error must leave it under the 10% that is promised
SMALLEST_BAND = 50  # words
PROBES = 160  # of each band
BYTES_PER_TOKEN = 12  # while the shuffled text is put together


class Calibration(NamedTuple):
    """The chance level at some frequencies, in rising order."""

    log_frequencies: list[float]
    levels: list[float]


_calibrations: WeakKeyDictionary[Space, Calibration] = WeakKeyDictionary()
_calibrating = threading.Lock()  # threads that ask at once must not each build a space


def _document_ends(space: Space, totals: Totals, resources: Resources) -> np.ndarray:
    """Where to cut the shuffled words. Only a space whose contexts are documents knows their lengths.

    For the others, equal lengths leave the fewest words in a window, so the level errs on the high side.
    """
    if isinstance(space.method, CountOptions) and space.method.context in BY_DOCUMENT:
        lengths = space._filtered_counts(resources).count_slice.sums(Measure.COUNT, 0, resources)[1]
    else:
        lengths = np.ones(totals.documents)
    ends = np.rint(np.cumsum(lengths) / lengths.sum() * totals.tokens).astype(np.int64)
    return np.unique(ends[ends > 0])


def _shuffled_arcs(corpus_counts: CorpusCounts, rng: np.random.Generator) -> np.ndarray:
    """The same dependents, heads and relations, joined at random. An odd relation is seen from the dependent."""
    word, relation = np.divmod(np.repeat(corpus_counts.arc_keys, corpus_counts.arc_counts), 1 << RELATION_BITS)
    names_head = relation % 2 == 1
    arcs = np.zeros(np.count_nonzero(names_head), ARC)
    arcs["head"] = rng.permutation(word[names_head])
    arcs["dependent"] = rng.permutation(word[~names_head])
    arcs["relation"] = relation[names_head] // 2
    return arcs


def _shuffled_stream(space: Space, rng: np.random.Generator, resources: Resources) -> TokenStream:
    """The words of a space's corpus in random order. A trained space knows only those that it kept."""
    assert space.frequency is not None and space.origin.totals is not None
    if space.origin.counts is None:
        words, frequency = space._lexicon.strings, space.frequency
        arcs, relations = np.empty(0, ARC), tuple[str, ...]()
    else:
        corpus_counts = space.origin.corpus_counts
        words, frequency = corpus_counts.words, corpus_counts.frequency
        arcs, relations = _shuffled_arcs(corpus_counts, rng), corpus_counts.relations[::2]
    totals = replace(space.origin.totals, tokens=int(frequency.sum()))
    require_memory(BYTES_PER_TOKEN * totals.tokens, "shuffling this corpus", "take the level from a part of it")
    ids = np.repeat(np.arange(len(words), dtype=np.uint32), frequency)
    rng.shuffle(ids)
    ids = np.insert(ids, np.append(0, _document_ends(space, totals, resources)), BREAK)
    return TokenStream(ids, words, frequency, totals, arcs, relations)


def _shuffled_twin(space: Space, resources: Resources) -> Space:
    """What the space's method makes of those words. It needs their counts, and not the text."""
    stream = _shuffled_stream(space, np.random.default_rng(0), resources)
    corpus = Corpus([])._read_as(tokenizer=space.origin.tokenizer)
    return space.method._fit(*space.method._kept_words_first(stream, corpus, resources), corpus, resources)


def _bands(frequency: np.ndarray) -> list[np.ndarray]:
    """The places of words, from rare to frequent, in bands that span a factor of two or more."""
    order = np.argsort(frequency, kind="stable")
    rising, bands, start = frequency[order], [], 0
    while start < len(order):
        stop = max(int(np.searchsorted(rising, 2 * rising[start])), start + SMALLEST_BAND)
        if len(order) - stop < SMALLEST_BAND:
            stop = len(order)
        bands.append(order[start:stop])
        start = stop
    return bands


def _calibrate(space: Space, resources: Resources) -> Calibration:
    try:
        twin = _shuffled_twin(space, resources)
    except NoVectors:  # by chance no word has any context, and so none has a neighbour
        return Calibration([0.0], [0.0])
    assert twin.frequency is not None
    rows, rng = twin._storage.nonzero(), np.random.default_rng(0)
    calibration = Calibration([], [])
    for band in _bands(twin.frequency[rows]):
        probes = np.sort(rng.permutation(rows[band])[:PROBES])
        nearest = np.nan_to_num(twin._storage.nearest(1, resources, probes)[1])
        calibration.log_frequencies.append(float(np.log(twin.frequency[probes]).mean()))
        calibration.levels.append(float(np.quantile(nearest, 1 - FALSE_ALARMS, method="higher")))
    return calibration


def _calibration_of(space: Space, resources: Resources) -> Calibration:
    if space not in _calibrations:
        with _calibrating:
            if space not in _calibrations:
                _calibrations[space] = _calibrate(space, resources)
    return _calibrations[space]


def _among_random_directions(points: Points, row: int, resources: Resources) -> float:
    """A word's cosines below their median, which meaning leaves alone, give the spread of the unrelated."""
    cosines = points.storage.cosines_of(row, resources)[points.rows]
    shared = min(float(np.nanmedian(cosines)), 1 - 1e-9)
    below = (cosines[cosines < shared] - shared) / (1 - shared)
    if not len(below):
        return shared
    dimension = max(1 / float(np.mean(np.square(below, dtype=np.float64))), 2)
    return shared + (1 - shared) * chance_cosine(FALSE_ALARMS / len(cosines), dimension)


def chance_level(space: Any, word: str | int, *, threads: int | None = None) -> float:
    """The cosine that a word's nearest neighbour seldom exceeds when no word is related to it.

    For a space that ri built, the first call builds the same method on the same words in random
    order, and the level is read from words of like frequency there. In shuffled text under 10% of
    words have a neighbour above it. Imported vectors get the level of random directions with the same spread.

    Parameters
    ----------
    space : Space or array
        The vectors.
    word : str or int
        A word, or the number of a row.
    threads : int, optional
        All by default.

    Returns
    -------
    float
        A cosine.
    """
    resources = Resources.resolve(threads)
    points = points_of(space, resources)
    row = points.row(word)
    if points.space is None or points.space.method is None:
        return _among_random_directions(points, row, resources)
    frequency = points.space.count(points.name(row))
    return float(np.interp(np.log(frequency), *_calibration_of(points.space, resources)))
