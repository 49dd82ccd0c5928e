"""The cosine that a word's nearest neighbour reaches by chance."""

import threading
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ri._support.resources import Resources
from ri.geometry.points import Points, points_of, random_rows
from ri.geometry.shuffled_words import build_on_shuffled_words
from ri.geometry.sphere import chance_cosine
from ri.methods.base import NoVectors
from ri.space.space import Space

FALSE_ALARMS = 0.04  # the share of words aimed at; sampling error must leave it under the 10% that is promised
BAND_RATIO = 2  # a band of words spans at least this factor in frequency,
SMALLEST_BAND = 50  # and holds at least this many
PROBES_PER_BAND = 160
LARGEST_SHARED_COSINE = 1 - 1e-9  # leaves something to divide by


class Calibration(NamedTuple):
    """The chance level at some frequencies, in rising order."""

    log_frequencies: list[float]
    levels: list[float]

    def level_at(self, frequency: int) -> float:
        return float(np.interp(np.log(frequency), self.log_frequencies, self.levels))


_calibrations: WeakKeyDictionary[Space, Calibration] = WeakKeyDictionary()
_calibration_lock = threading.Lock()  # threads that ask at once must not each build a space


def _frequency_bands(frequency: np.ndarray) -> list[np.ndarray]:
    """The indices of `frequency` in bands, from rare to frequent."""
    order = np.argsort(frequency, kind="stable")
    rising = frequency[order]
    bands = []
    start = 0
    while start < len(order):
        stop = int(np.searchsorted(rising, BAND_RATIO * rising[start]))
        stop = max(stop, start + SMALLEST_BAND)
        if len(order) - stop < SMALLEST_BAND:  # too few are left for a band of their own
            stop = len(order)
        bands.append(order[start:stop])
        start = stop
    return bands


def _calibrate(space: Space, resources: Resources) -> Calibration:
    """Build on shuffled words, and see how near the nearest neighbours come in each band of frequency."""
    try:
        shuffled = build_on_shuffled_words(space, resources)
    except NoVectors:  # by chance no word has any context, and so none has a neighbour
        return Calibration(log_frequencies=[0.0], levels=[0.0])
    assert shuffled.frequency is not None
    rows = shuffled._storage.nonzero()
    rng = np.random.default_rng(0)
    log_frequencies = []
    levels = []
    for band in _frequency_bands(shuffled.frequency[rows]):
        probes = random_rows(rows[band], PROBES_PER_BAND, rng)
        _, nearest_cosines = shuffled._storage.nearest(1, resources, probes)
        level = np.quantile(np.nan_to_num(nearest_cosines), 1 - FALSE_ALARMS, method="higher")
        log_frequencies.append(float(np.log(shuffled.frequency[probes]).mean()))
        levels.append(float(level))
    return Calibration(log_frequencies, levels)


def _cached_calibration(space: Space, resources: Resources) -> Calibration:
    if space not in _calibrations:  # a space that has one need not wait while another is calibrated
        with _calibration_lock:
            if space not in _calibrations:
                _calibrations[space] = _calibrate(space, resources)
    return _calibrations[space]


def _level_of_random_directions(points: Points, row: int, resources: Resources) -> float:
    """The level if all words were unrelated to this one.

    Its cosines below their median, which meaning leaves alone, give the spread of the unrelated.
    """
    cosines = points.storage.cosines_of(row, resources)[points.rows]
    shared_cosine = min(float(np.nanmedian(cosines)), LARGEST_SHARED_COSINE)
    below_median = cosines[cosines < shared_cosine]
    if len(below_median) == 0:
        return shared_cosine
    deviations = (below_median - shared_cosine) / (1 - shared_cosine)
    variance = float(np.mean(np.square(deviations, dtype=np.float64)))
    dimension = max(1 / variance, 2)
    share_of_pairs = FALSE_ALARMS / len(cosines)  # any of the other words could be the nearest
    return chance_cosine(share_of_pairs, dimension, shared_cosine)


def chance_level(space: Any, word: str | int, *, threads: int | None = None) -> float:
    """The cosine that a word's nearest neighbour seldom exceeds when no word is related to it.

    For a space that ri built, the first call builds the same method on the same words in random
    order, and the level is read from words of like frequency there. In shuffled text under 10% of
    words have a neighbour above it. Imported vectors get the level of random directions with the same spread.

    Parameters
    ----------
    space : Space or array_like
        A space, or a matrix with a vector in each row.
    word : str or int
        A word, or the number of a row.
    threads : int, optional
        The most threads to use. By default, all that are available.

    Returns
    -------
    float
        A cosine.

    Examples
    --------
    >>> round(ri.geometry.chance_level(ri.geometry.homogeneous(1000, 100), 0), 1)
    0.4
    """
    resources = Resources.resolve(threads)
    points = points_of(space, resources)
    row = points.row_of(word)
    if points.space is None or points.space.method is None:
        return _level_of_random_directions(points, row, resources)
    frequency = points.space.count(points.word_at(row))
    return _cached_calibration(points.space, resources).level_at(frequency)
