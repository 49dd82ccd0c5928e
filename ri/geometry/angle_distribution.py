"""The distribution of the angles between all pairs, and dimensions from counting within radii."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ri import _native
from ri._support.checks import check_float, check_int
from ri._support.resources import Resources
from ri._support.table import Summary, Table
from ri.geometry.points import Points, points_of
from ri.geometry.sphere import check_radii, local_dimension

FEWEST_PAIRS = 30
MAX_RADII = 250
MAX_SAMPLED_PAIRS = 10**8


class Step(NamedTuple):
    """The dimension between two radii, with its 95% interval; None where there are too few pairs."""

    inner: float
    outer: float
    inner_pairs: int
    outer_pairs: int
    dimension: float | None
    low: float | None
    high: float | None


def _on_grid(radius: float) -> float:
    return round(check_float("a radius", radius, 0, 180), 1)


def _slots_within(radius: float) -> int:
    return _native.cosines.slots_within(_on_grid(radius))


def _ring_of(radii: Sequence[float]) -> np.ndarray:
    slots = np.arange(_native.cosines.SLOTS + 1)
    return np.searchsorted([*map(_slots_within, radii)], slots, "right").astype(np.uint8)


def _counts_within(points: Points, radii: Sequence[float], resources: Resources) -> np.ndarray:
    """For each row and each radius, the other rows within it."""
    lowest = math.cos(math.radians(_on_grid(radii[-1]))) - 1e-4
    rings = _native.cosines.RadiusCounter(len(points.storage), _ring_of(radii), len(radii), lowest, resources.threads)
    points.storage.sweep(rings, None, "counting neighbours", resources)
    return np.cumsum(rings.total(), axis=1)


@dataclass(frozen=True, eq=False, repr=False)
class Angles(Summary):
    """The angles between unordered pairs of distinct words. Radii lie on a grid of 0.1 degree."""

    _slots: np.ndarray
    _points: Points
    _worker_resources: Resources
    _sample: tuple[np.ndarray, np.ndarray, np.ndarray] | None = None  # both rows and the slot of each pair

    @cached_property
    def _running(self) -> np.ndarray:
        return np.concatenate([[0], np.cumsum(self._slots)])

    @cached_property
    def _edges(self) -> np.ndarray:
        """Of the slots, in degrees. The one for exactly 90 has no width."""
        half = np.arange(len(self._slots) // 2 + 1) / _native.cosines.SLOTS_PER_DEGREE
        return np.concatenate([half, 90 + half])

    @cached_property
    def _cosines(self) -> np.ndarray:
        return np.sin(np.radians(90 - (self._edges[:-1] + self._edges[1:]) / 2))

    @property
    def pairs(self) -> int:
        return int(self._running[-1])

    @property
    def words(self) -> int:
        return len(self._points.rows)

    @property
    def zero_vectors(self) -> int:
        """Words that were left out."""
        return self._points.zeros

    @property
    def duplicates(self) -> int:
        """Pairs within 0.1 degree."""
        return self.within(0.1)

    def within(self, radius: float) -> int:
        return int(self._running[_slots_within(radius)])

    def histogram(self, width: float = 0.1) -> tuple[np.ndarray, np.ndarray]:
        """(counts, edges) in bins of `width` degrees."""
        edges = np.append(np.arange(0, 1800, round(10 * check_float("width", width, 0.1, 180))), 1800) / 10
        return np.diff([self.within(edge) for edge in edges]), edges

    def quantile(self, share: float) -> float:
        """The angle within which this share of the pairs lies."""
        rank = max(check_float("share", share, 0, 1) * self.pairs, 0.5)
        slot = int(np.searchsorted(self._running, rank)) - 1
        return float(np.interp(rank, self._running[slot : slot + 2], self._edges[slot : slot + 2]))

    @property
    def median(self) -> float:
        return self.quantile(0.5)

    @property
    def first(self) -> float:
        """Where neighbours start: the angle within which one pair in a million lies."""
        return self.quantile(1e-6)

    @property
    def mean_square(self) -> float:
        """Of the cosines."""
        return float(np.sum(self._slots * self._cosines**2) / self.pairs)

    @property
    def global_dimension(self) -> float | None:
        """1 / mean((c - m)^2) over the cosines c below their median m; None if there are none."""
        slot = int(np.searchsorted(self._running, self.pairs / 2))
        squares = self._slots[slot:] * (self._cosines[slot:] - math.sin(math.radians(90 - self.median))) ** 2
        if not squares.any():
            return None
        at_median = 0 if self._edges[slot - 1] == self._edges[slot] else self._running[slot] - self.pairs / 2
        return float((self._slots[slot:].sum() + at_median) / squares.sum())

    def dimension(self, r1: float, r2: float, *, curvature: bool = False) -> float:
        """The local dimension between two radii; see `local_dimension`."""
        r1, r2 = _on_grid(r1), _on_grid(r2)
        check_radii(r1, r2)
        if not self.within(r1):
            raise ValueError(f"no pair lies within {r1:g} degrees; the nearest are at {self.quantile(0):.1f}")
        return local_dimension(self.within(r1), self.within(r2), r1, r2, curvature=curvature)

    def default_radii(self) -> list[float]:
        """Up to two dozen round radii, from the first pairs to where a tenth of all lie within."""
        low, high = self.quantile(min(3 / self.pairs, 0.01)), min(self.quantile(0.1), 89.9)
        step = next((s for s in (0.1, 0.2, 0.5, 1, 2, 2.5) if high - low <= 24 * s), 5)
        last = max(math.floor(high / step), 2)
        return [round(i * step, 1) for i in range(min(max(math.floor(low / step), 1), last - 1), last + 1)]

    def _by_word(self, radii: Sequence[float]) -> np.ndarray:
        if self._sample is None:
            return _counts_within(self._points, radii, self._worker_resources)[self._points.rows]
        *ends, slots = self._sample
        width, rows = len(radii) + 1, len(self._points.storage)
        rings = np.bincount((np.stack(ends) * width + _ring_of(radii)[slots]).ravel(), minlength=rows * width)
        return np.cumsum(rings.reshape(rows, width)[self._points.rows, :-1], axis=1)

    def curve(self, radii: Sequence[float] | None = None, *, curvature: bool = False) -> Table[Step]:
        """The local dimension between each radius and the next.

        Pairs share words, so the interval is a jackknife that leaves out one word at a time. That
        takes another pass over the pairs. A step with under 30 pairs inside gets no number.
        """
        radii = self.default_radii() if radii is None else [*map(_on_grid, radii)]
        if not 2 <= len(radii) <= MAX_RADII:
            raise ValueError(f"a curve takes 2 to {MAX_RADII} radii, not {len(radii)}")
        spans = list(pairwise(radii))
        for span in spans:
            check_radii(*span)
        by_word, steps = self._by_word(radii), Table[Step]()
        for i, (r1, r2) in enumerate(spans):
            n1, n2 = self.within(r1), self.within(r2)
            values: list[Any] = [None] * 3
            if n1 >= FEWEST_PAIRS and n1 > by_word[:, i].max() and not (curvature and r1 >= 90):
                growths = np.log((n2 - by_word[:, i + 1]) / (n1 - by_word[:, i]))
                margin = math.exp(1.96 * math.sqrt((len(growths) - 1) * growths.var()))
                counts = n2, max(n2 / margin, n1), n2 * margin
                values = [local_dimension(n1, n, r1, r2, curvature=curvature) for n in counts]
            steps.append(Step(r1, r2, n1, n2, *values))
        return steps

    def _summary_rows(self) -> list[tuple[str, Any]]:
        dimension = self.global_dimension
        return [
            ("words", self.words),
            ("pairs" if self._sample is None else "sampled pairs", self.pairs),
            ("median angle", self.median),
            ("first neighbours", self.first),
            ("global dimension", dimension or "undefined: no cosine lies below the median"),
            ("zero vectors left out", self.zero_vectors),
            ("duplicate pairs", self.duplicates),
        ]


def angles(
    space: Any, *, pairs: int | None = None, seed: int = 0, threads: int | None = None, progress: bool = False
) -> Angles:
    """The angles of every pair, exactly, or of `pairs` random ones as in the paper."""
    resources, kernels = Resources.resolve(threads, progress), _native.cosines
    points = points_of(space, resources)
    if pairs is None:
        histogram = kernels.AngleHistogram(resources.threads)
        points.storage.sweep(histogram, None, "angles", resources)
        return Angles(histogram.total(), points, resources)
    rng, count = np.random.default_rng(seed), len(points.rows)
    first = np.sort(rng.integers(count, size=check_int("pairs", pairs, 1, MAX_SAMPLED_PAIRS)))
    first, second = points.rows[first], points.rows[(first + rng.integers(1, count, size=pairs)) % count]
    slots = kernels.slots_of(points.storage.pair_cosines(first, second, resources).astype(np.float32))
    return Angles(np.bincount(slots, minlength=kernels.SLOTS), points, resources, (first, second, slots))


def neighbor_counts(space: Any, radius: float, *, threads: int | None = None, progress: bool = False) -> np.ndarray:
    """For each word, the others within a radius. Zero vectors are masked."""
    resources = Resources.resolve(threads, progress)
    points = points_of(space, resources)
    return np.ma.array(_counts_within(points, [radius], resources)[:, 0], mask=np.isnan(points.storage.scales))
