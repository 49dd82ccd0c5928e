"""Dimension from the distances to nearest neighbours: TwoNN and the Levina-Bickel estimate."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ri._support.checks import check_int
from ri._support.resources import Resources
from ri._support.table import Summary
from ri.geometry.points import Points, points_of
from ri.space.storage import Storage

SPARE = 3  # more neighbours than needed, as float32 may put near ones in the wrong order
ROUNDING = 1e-6  # of a float32 cosine, and of a float32 unit vector
DUPLICATE = 0.002  # of the typical distance to a neighbour
RESAMPLES = 50


@dataclass(frozen=True, repr=False)
class Estimate(Summary):
    method: str
    dimension: float
    interval: tuple[float, float]  # 95%
    words: int
    duplicates: int  # left out, as one of each group stands for it
    zero_vectors: int

    def _summary_rows(self) -> list[tuple[str, Any]]:
        return [(name.replace("_", " "), value) for name, value in vars(self).items()]


class Distances(NamedTuple):
    chords: np.ndarray  # from each distinct point to its nearest distinct points, rising
    place: np.ndarray  # of each row, or of the row that it duplicates, in `chords`; -1 if it is zero


def _chords(storage: Storage, rows: np.ndarray, others: np.ndarray, resources: Resources) -> np.ndarray:
    cosines = storage.pair_cosines(np.repeat(rows, others.shape[1]), others.ravel(), resources)
    return np.sqrt(2 - 2 * cosines).reshape(others.shape)


def _chords_of(storage: Storage, row: int, k: int, resources: Resources) -> np.ndarray:
    """Exact distances to every row that could be among one row's k nearest, rising."""
    cosines = np.nan_to_num(storage.cosines_of(row, resources), nan=-2)
    others = np.flatnonzero(cosines >= max(np.partition(cosines, -k)[-k] - ROUNDING, -1.5))
    return np.sort(_chords(storage, np.array([row]), others[None], resources)[0])


def distances(points: Points, k: int, resources: Resources) -> Distances:
    storage, place = points.storage, np.full(len(points.storage), -1)
    place[points.rows] = np.arange(len(points.rows))
    storage = storage.subset(points.rows) if points.zeros else storage
    while True:
        if len(storage) <= k:
            raise ValueError(f"this needs over {k} distinct directions, and there are {len(storage)}")
        own, others = np.arange(len(storage)), storage.nearest(min(k + SPARE, len(storage) - 1), resources)[0]
        chords = _chords(storage, own, others, resources)
        same = chords < max(ROUNDING, DUPLICATE * float(np.median(np.sort(chords)[:, :5][:, -1])))
        original = np.minimum(own, np.where(same, others, len(own)).min(axis=1))
        if np.array_equal(original, own):
            break
        while not np.array_equal(original, original[original]):
            original = original[original]
        distinct = np.flatnonzero(original == own)
        storage, place = storage.subset(distinct), np.append(np.searchsorted(distinct, original), -1)[place]
    chords.sort()
    unsure = (chords[:, -1] ** 2 - chords[:, k - 1] ** 2 < ROUNDING) & (chords[:, k - 1] < 0.02)
    for row in np.flatnonzero(unsure).tolist():
        chords[row, :k] = np.maximum(_chords_of(storage, row, k, resources)[:k], 1e-8)
    return Distances(chords[:, :k], place)


def _estimate(method: str, values: np.ndarray, fit: Any, points: Points) -> Estimate:
    """`fit` gives a dimension from sorted values, one for each point. The interval resamples them."""
    values = np.sort(values)
    if not values[len(values) // 2] > 1e-9:
        raise ValueError(f"most points have their nearest neighbours equally far, so {method} is undefined")
    rng, count, dimension = np.random.default_rng(0), len(values), float(fit(values))
    with np.errstate(all="ignore"):
        again = np.array([fit(values[np.sort(rng.integers(count, size=count))]) for _ in range(RESAMPLES)])
    margin = 1.96 * float(np.std(again[np.isfinite(again)]))
    interval = max(dimension - margin, 0.0), dimension + margin
    return Estimate(method, dimension, interval, count, len(points.rows) - count, points.zeros)


def twonn_from(near: Distances, points: Points) -> Estimate:
    kept = max(int(0.9 * len(near.chords)), 2)
    survival = -np.log1p(-np.arange(kept) / len(near.chords))

    def slope(logs: np.ndarray) -> float:
        return np.sum(logs[:kept] * survival) / np.sum(logs[:kept] ** 2)

    return _estimate("TwoNN", np.log(near.chords[:, 1] / near.chords[:, 0]), slope, points)


def _inverse_dimensions(chords: np.ndarray) -> np.ndarray:
    return np.log(chords[..., -1:] / chords[..., :-1]).mean(axis=-1)


def mle_from(near: Distances, points: Points) -> Estimate:
    return _estimate("MLE", _inverse_dimensions(near.chords), lambda values: 1 / values.mean(), points)


def twonn(space: Any, *, threads: int | None = None, progress: bool = False) -> Estimate:
    """The slope of -log(1 - F) on log(r2 / r1), without the top tenth (Facco and others 2017)."""
    resources = Resources.resolve(threads, progress)
    points = points_of(space, resources, 10)
    return twonn_from(distances(points, 2, resources), points)


def mle(space: Any, k: int = 20, *, threads: int | None = None, progress: bool = False) -> Estimate:
    """1 / mean(log(r_k / r_j)) over all words and j < k (Levina and Bickel 2004)."""
    resources = Resources.resolve(threads, progress)
    points = points_of(space, resources, check_int("k", k, 2, 1000) + 1)
    return mle_from(distances(points, k, resources), points)


def word_dimensions(space: Any, k: int = 20, *, threads: int | None = None, progress: bool = False) -> np.ndarray:
    """The Levina-Bickel dimension around each word. Where it is undefined, it is masked."""
    resources = Resources.resolve(threads, progress)
    near = distances(points_of(space, resources, check_int("k", k, 2, 1000) + 1), k, resources)
    inverse = np.append(_inverse_dimensions(near.chords), 0)[near.place]
    return np.ma.array(1 / np.maximum(inverse, 1e-9), mask=inverse <= 1e-9)


def word_dimension(space: Any, word: str | int, k: int = 20, *, threads: int | None = None) -> float | None:
    """The same for one word, at the cost of one query. Its own duplicates are passed over."""
    resources = Resources.resolve(threads)
    points = points_of(space, resources, check_int("k", k, 2, 1000) + 1)
    chords = _chords_of(points.storage, points.row(word), min(2 * k, len(points.rows) - 1), resources)
    chords = chords[chords > max(ROUNDING, DUPLICATE * chords[:k][-1])][:k]
    inverse = _inverse_dimensions(chords) if len(chords) == k else 0
    return float(1 / inverse) if inverse > 1e-9 else None
