"""Dimension from the distances to nearest neighbours: TwoNN and the Levina-Bickel estimate."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ri._support.checks import check_int
from ri._support.resources import Resources
from ri._support.results import OneRow
from ri._support.table import Summary
from ri.geometry.intervals import bootstrap_margin
from ri.geometry.neighbor_distances import NeighborDistances, chords_from_row, duplicate_chord, neighbor_distances
from ri.geometry.points import Points, points_of

DEFAULT_NEIGHBORS = 20
MAX_NEIGHBORS = 1000
TWONN_FEWEST_POINTS = 10
TWONN_FITTED_SHARE = 0.9  # the largest ratios are few and wild, and would sway the fit
SMALLEST_LOG_RATIO = 1e-9  # of two distances; up to here they count as equal


@dataclass(frozen=True, repr=False)
class Estimate(Summary, OneRow):
    """An intrinsic dimension with its interval, as `twonn` and `mle` return it.

    ``pandas.DataFrame(estimate)`` has one row, with the interval as ``low`` and ``high``.

    Attributes
    ----------
    method : {"TwoNN", "MLE"}
        The estimator.
    dimension : float
        The estimate.
    interval : tuple of float
        Its 95% interval, by a bootstrap over words.
    words : int
        The number of distinct directions that it rests on.
    duplicates : int
        The words that were left out because another has the same direction, or very nearly.
    zero_vectors : int
        The words that were left out because their vectors are zero.
    """

    method: str
    dimension: float
    interval: tuple[float, float]
    words: int
    duplicates: int
    zero_vectors: int

    def _row(self) -> dict[str, Any]:
        low, high = self.interval
        return {
            "method": self.method,
            "dimension": self.dimension,
            "low": low,
            "high": high,
            "words": self.words,
            "duplicates": self.duplicates,
            "zero_vectors": self.zero_vectors,
        }

    def _summary_rows(self) -> list[tuple[str, Any]]:
        return [(name.replace("_", " "), value) for name, value in vars(self).items()]


def _estimate(method: str, log_ratios: np.ndarray, fit: Callable[[np.ndarray], float], points: Points) -> Estimate:
    """An estimate from one log ratio of distances for each distinct point. `fit` gets them sorted."""
    log_ratios = np.sort(log_ratios)
    words = len(log_ratios)
    median = log_ratios[words // 2]
    if not median > SMALLEST_LOG_RATIO:
        raise ValueError(f"most points have their nearest neighbours equally far, so {method} is undefined")
    dimension = float(fit(log_ratios))
    margin = bootstrap_margin(log_ratios, fit)
    return Estimate(
        method=method,
        dimension=dimension,
        interval=(max(dimension - margin, 0.0), dimension + margin),
        words=words,
        duplicates=len(points) - words,
        zero_vectors=points.zero_vectors,
    )


def twonn_from(distances: NeighborDistances, points: Points) -> Estimate:
    chords = distances.chords
    fitted = max(int(TWONN_FITTED_SHARE * len(chords)), 2)
    cumulative_share = np.arange(fitted) / len(chords)
    minus_log_survival = -np.log1p(-cumulative_share)

    def slope_through_origin(log_ratios: np.ndarray) -> float:
        return np.sum(log_ratios[:fitted] * minus_log_survival) / np.sum(log_ratios[:fitted] ** 2)

    return _estimate("TwoNN", np.log(chords[:, 1] / chords[:, 0]), slope_through_origin, points)


def _mean_log_ratios(chords: np.ndarray) -> np.ndarray:
    """mean(log(r_k / r_j)) over j < k along the last axis, which is 1 / dimension by Levina and Bickel."""
    return np.log(chords[..., -1:] / chords[..., :-1]).mean(axis=-1)


def mle_from(distances: NeighborDistances, points: Points) -> Estimate:
    return _estimate("MLE", _mean_log_ratios(distances.chords), lambda log_ratios: 1 / log_ratios.mean(), points)


def _points_with_k_neighbors(space: Any, k: int, resources: Resources) -> Points:
    k = check_int("k", k, 2, MAX_NEIGHBORS)
    return points_of(space, resources, at_least=k + 1)


def twonn(space: Any, *, threads: int | None = None, progress: bool = False) -> Estimate:
    """Estimate the intrinsic dimension from each word's two nearest neighbours.

    This is TwoNN (Facco and others 2017), on unit vectors and without duplicates. With r1 and r2 the
    distances to those neighbours and F the distribution of ``r2 / r1``, it is the slope of
    ``-log(1 - F)`` on ``log(r2 / r1)``, without the top tenth of the ratios.

    Parameters
    ----------
    space : Space or array_like
        A space, or a matrix with a vector in each row. At least 10 must not be zero.
    threads : int, optional
        The most threads to use. By default, all that are available.
    progress : bool, default False
        Whether to show progress bars.

    Returns
    -------
    Estimate
        The dimension and its 95% interval.

    Examples
    --------
    >>> estimate = ri.geometry.twonn(ri.geometry.homogeneous(2000, 4))  # a sphere of 3 dimensions
    >>> round(estimate.dimension), estimate.words
    (3, 2000)
    """
    resources = Resources.resolve(threads, progress)
    points = points_of(space, resources, at_least=TWONN_FEWEST_POINTS)
    return twonn_from(neighbor_distances(points, k=2, resources=resources), points)


def mle(space: Any, k: int = DEFAULT_NEIGHBORS, *, threads: int | None = None, progress: bool = False) -> Estimate:
    """Estimate the intrinsic dimension by maximum likelihood from each word's k nearest neighbours.

    This is the estimate of Levina and Bickel (2004), on unit vectors and without duplicates. With r_j the
    distance to the j-th neighbour, it is ``1 / mean(log(r_k / r_j))`` over all words and all ``j < k``.

    Parameters
    ----------
    space : Space or array_like
        A space, or a matrix with a vector in each row.
    k : int, default 20
        The neighbours of each word, from 2 to 1,000.
    threads : int, optional
        The most threads to use. By default, all that are available.
    progress : bool, default False
        Whether to show progress bars.

    Returns
    -------
    Estimate
        The dimension and its 95% interval.

    Examples
    --------
    >>> estimate = ri.geometry.mle(ri.geometry.homogeneous(2000, 4))  # a sphere of 3 dimensions
    >>> round(estimate.dimension), estimate.words
    (3, 2000)
    """
    resources = Resources.resolve(threads, progress)
    points = _points_with_k_neighbors(space, k, resources)
    return mle_from(neighbor_distances(points, k, resources), points)


def word_dimensions(
    space: Any, k: int = DEFAULT_NEIGHBORS, *, threads: int | None = None, progress: bool = False
) -> np.ndarray:
    """Estimate the dimension around each word, as `mle` does for all words together.

    Parameters
    ----------
    space : Space or array_like
        A space, or a matrix with a vector in each row.
    k : int, default 20
        The neighbours of each word, from 2 to 1,000.
    threads : int, optional
        The most threads to use. By default, all that are available.
    progress : bool, default False
        Whether to show progress bars.

    Returns
    -------
    numpy.ma.MaskedArray
        A dimension for each row. Duplicates share one. It is masked for a zero vector,
        and for a word whose k neighbours are equally far.

    Examples
    --------
    >>> dimensions = ri.geometry.word_dimensions(ri.geometry.homogeneous(2000, 4))
    >>> dimensions.shape, round(float(np.ma.median(dimensions)))
    ((2000,), 3)
    """
    resources = Resources.resolve(threads, progress)
    points = _points_with_k_neighbors(space, k, resources)
    distances = neighbor_distances(points, k, resources)
    log_ratios = np.zeros(len(points.storage))
    log_ratios[points.rows] = _mean_log_ratios(distances.chords)[distances.chord_rows]
    dimensions = 1 / np.maximum(log_ratios, SMALLEST_LOG_RATIO)
    return np.ma.array(dimensions, mask=log_ratios <= SMALLEST_LOG_RATIO)


def word_dimension(
    space: Any, word: str | int, k: int = DEFAULT_NEIGHBORS, *, threads: int | None = None
) -> float | None:
    """Estimate the dimension around one word, at the cost of one query.

    The formula is that of `word_dimensions`. The word's own duplicates are passed over,
    but neighbours that duplicate each other all count.

    Parameters
    ----------
    space : Space or array_like
        A space, or a matrix with a vector in each row.
    word : str or int
        A word, or the number of a row.
    k : int, default 20
        The neighbours to take, from 2 to 1,000.
    threads : int, optional
        The most threads to use. By default, all that are available.

    Returns
    -------
    float or None
        None if the neighbours are equally far, or if the word's duplicates leave under k of the nearest 2k.

    Examples
    --------
    >>> round(ri.geometry.word_dimension(ri.geometry.homogeneous(2000, 4), 0, k=200))
    3
    """
    resources = Resources.resolve(threads)
    points = _points_with_k_neighbors(space, k, resources)
    candidates = min(2 * k, len(points) - 1)  # so that k may be duplicates
    chords = chords_from_row(points.storage, points.row_of(word), candidates, resources)
    chords = chords[chords > duplicate_chord(typical_chord=chords[k - 1])]
    if len(chords) < k:
        return None
    log_ratio = _mean_log_ratios(chords[:k])
    return float(1 / log_ratio) if log_ratio > SMALLEST_LOG_RATIO else None
