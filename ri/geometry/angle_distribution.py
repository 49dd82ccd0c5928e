"""The distribution of the angles between all pairs of words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from ri import _native
from ri._support.checks import check_float, check_int
from ri._support.resources import Resources
from ri._support.results import OneRow
from ri._support.table import Summary, Table
from ri.geometry.angle_slots import GRID_STEP, GRID_STEPS_PER_DEGREE, round_radius, slot_edges, slots_within
from ri.geometry.points import Points, points_of
from ri.geometry.radius_counts import SampledPairs, counts_within, sampled_counts_within
from ri.geometry.radius_dimension import PairsWithin, Step, check_radii, local_dimension, step_between

MAX_RADII = 250  # the number of a ring has to fit in a byte
MAX_SAMPLED_PAIRS = 10**8  # each is kept in memory
DUPLICATE_RADIUS = GRID_STEP
FIRST_NEIGHBORS_SHARE = 1e-6

# The default radii of a curve.
FIRST_RADIUS_PAIRS = 3  # they start where this many pairs lie within,
FIRST_RADIUS_SHARE = 0.01  # or this share of all pairs if that is fewer,
LAST_RADIUS_SHARE = 0.1  # and end where this share does,
WIDEST_RADIUS = 89.9  # but short of the pairs that share nothing
ROUND_SPACINGS = (0.1, 0.2, 0.5, 1, 2, 2.5, 5)  # degrees
MOST_DEFAULT_STEPS = 24


def _round_spacing(span: float) -> float:
    """The finest round spacing that covers a span of degrees in few enough steps."""
    for spacing in ROUND_SPACINGS:
        if span <= MOST_DEFAULT_STEPS * spacing:
            return spacing
    return ROUND_SPACINGS[-1]


@dataclass(frozen=True, eq=False, repr=False)
class Angles(Summary, OneRow):
    """The angles between unordered pairs of distinct words, as `angles` returns them.

    Angles are in degrees, and a radius is rounded to 0.1 degree. ``pandas.DataFrame(angles)`` has one row,
    with the figures that it prints.

    It keeps the vectors for `curve`, so a pickle of it, or of a `Survey` or `Baseline`, holds them too.
    To share the result alone, share its tables.

    Examples
    --------
    >>> angles = ri.geometry.angles(ri.geometry.homogeneous(500, 10))
    >>> angles.words, angles.pairs, round(angles.median)
    (500, 124750, 90)
    """

    _slot_counts: np.ndarray  # the pairs in each of the slots that angle_slots.py describes
    _points: Points  # for the second pass that `curve` makes
    _resources: Resources
    _sample: SampledPairs | None = None  # None if every pair was counted

    @cached_property
    def _edges(self) -> np.ndarray:
        return slot_edges()

    @cached_property
    def _pairs_before_edge(self) -> np.ndarray:
        return np.concatenate([[0], np.cumsum(self._slot_counts)])

    @cached_property
    def _slot_cosines(self) -> np.ndarray:
        middles = (self._edges[:-1] + self._edges[1:]) / 2
        return np.sin(np.radians(90 - middles))  # exactly 0 at 90 degrees, which np.cos is not

    @property
    def pairs(self) -> int:
        """The number of pairs that were measured.

        Examples
        --------
        >>> ri.geometry.angles(np.eye(4)).pairs
        6
        """
        return int(self._pairs_before_edge[-1])

    @property
    def words(self) -> int:
        """The number of words whose vectors are not zero.

        Examples
        --------
        >>> ri.geometry.angles([[1, 0], [0, 1], [0, 0]]).words
        2
        """
        return len(self._points)

    @property
    def zero_vectors(self) -> int:
        """The number of words that were left out because their vectors are zero.

        Examples
        --------
        >>> ri.geometry.angles([[1, 0], [0, 1], [0, 0]]).zero_vectors
        1
        """
        return self._points.zero_vectors

    @property
    def duplicates(self) -> int:
        """The number of pairs within 0.1 degree.

        Examples
        --------
        >>> ri.geometry.angles([[1, 0], [2, 0], [0, 1]]).duplicates
        1
        """
        return self.within(DUPLICATE_RADIUS)

    def within(self, radius: float) -> int:
        """Count the pairs within a radius.

        Parameters
        ----------
        radius : float
            In degrees, from 0 to 180.

        Returns
        -------
        int
            The number of pairs.

        Examples
        --------
        >>> angles = ri.geometry.angles([[1, 0], [1, 1], [0, 1]])
        >>> angles.within(40), angles.within(50), angles.within(90)
        (0, 2, 3)
        """
        return int(self._pairs_before_edge[slots_within(radius)])

    def histogram(self, width: float = 0.1) -> tuple[np.ndarray, np.ndarray]:
        """Count the pairs in bins from 0 to 180 degrees.

        Parameters
        ----------
        width : float, default 0.1
            The width of a bin in degrees, which is rounded to 0.1. The last bin may be narrower.

        Returns
        -------
        counts : numpy.ndarray
            The pairs in each bin.
        edges : numpy.ndarray
            The edges of the bins, of which there is one more.

        Examples
        --------
        >>> ri.geometry.angles([[1, 0], [1, 1], [0, 1]]).histogram(60)
        (array([2, 1, 0]), array([  0.,  60., 120., 180.]))
        """
        steps_per_bin = round(GRID_STEPS_PER_DEGREE * check_float("width", width, GRID_STEP, 180))
        last_step = 180 * GRID_STEPS_PER_DEGREE
        edges = np.append(np.arange(0, last_step, steps_per_bin), last_step) / GRID_STEPS_PER_DEGREE
        counts = np.diff([self.within(edge) for edge in edges])
        return counts, edges

    def quantile(self, share: float) -> float:
        """The angle within which a share of the pairs lies.

        Parameters
        ----------
        share : float
            From 0 to 1.

        Returns
        -------
        float
            The angle in degrees.

        Examples
        --------
        >>> round(ri.geometry.angles(ri.geometry.homogeneous(500, 3)).quantile(0.25))
        60
        """
        rank = check_float("share", share, 0, 1) * self.pairs
        rank = max(rank, 0.5)  # so that a share of 0 falls in the first slot that holds a pair
        slot = int(np.searchsorted(self._pairs_before_edge, rank)) - 1
        both_edges = slice(slot, slot + 2)
        return float(np.interp(rank, self._pairs_before_edge[both_edges], self._edges[both_edges]))

    @property
    def median(self) -> float:
        """The median angle.

        Examples
        --------
        >>> ri.geometry.angles(np.eye(4)).median
        90.0
        """
        return self.quantile(0.5)

    @property
    def first(self) -> float:
        """Where neighbours start: the angle within which one pair in a million lies.

        Examples
        --------
        >>> round(ri.geometry.angles([[1, 0], [1, 1], [0, 1]]).first)
        45
        """
        return self.quantile(FIRST_NEIGHBORS_SHARE)

    @property
    def mean_square(self) -> float:
        """The mean of the squared cosines, which is ``1 / d`` for random directions in d dimensions.

        Examples
        --------
        >>> round(ri.geometry.angles(ri.geometry.homogeneous(500, 10)).mean_square, 2)
        0.1
        """
        return float(np.sum(self._slot_counts * self._slot_cosines**2) / self.pairs)

    @property
    def global_dimension(self) -> float | None:
        """The dimension in which random directions would spread as the unrelated pairs do.

        It is ``1 / mean((c - m) ** 2)`` over the cosines c below their median m: the side of the peak
        that meaning leaves alone. It is None if no cosine lies below the median, as with sparse counts.

        Examples
        --------
        >>> round(ri.geometry.angles(ri.geometry.homogeneous(500, 10)).global_dimension)
        10
        """
        half_of_pairs = self.pairs / 2
        next_slot = int(np.searchsorted(self._pairs_before_edge, half_of_pairs))  # after the one with the median
        median_cosine = math.sin(math.radians(90 - self.median))
        counts = self._slot_counts[next_slot:]
        squares = counts * (self._slot_cosines[next_slot:] - median_cosine) ** 2
        if not squares.any():
            return None
        pairs_below = counts.sum()
        median_slot_has_width = self._edges[next_slot - 1] != self._edges[next_slot]
        if median_slot_has_width:  # the rest of its pairs are below the median too, by too little to add a square
            pairs_below += self._pairs_before_edge[next_slot] - half_of_pairs
        return float(pairs_below / squares.sum())

    def dimension(self, r1: float, r2: float, *, curvature: bool = False) -> float:
        """The local dimension between two radii, as `local_dimension` defines it.

        Parameters
        ----------
        r1, r2 : float
            The inner and the outer radius, in degrees. Some pair must lie within `r1`.
        curvature : bool, default False
            Correct for the curvature of the sphere, without which wide angles read low. `r1` must then be below 90.

        Returns
        -------
        float
            The dimension.

        Examples
        --------
        >>> angles = ri.geometry.angles(ri.geometry.homogeneous(1000, 10))  # a sphere of 9 dimensions
        >>> round(angles.dimension(40, 60)), round(angles.dimension(40, 60, curvature=True))
        (7, 9)
        """
        r1 = round_radius(r1)
        r2 = round_radius(r2)
        check_radii(r1, r2)
        if self.within(r1) == 0:
            raise ValueError(f"no pair lies within {r1:g} degrees; the nearest are at {self.quantile(0):.1f}")
        return local_dimension(self.within(r1), self.within(r2), r1, r2, curvature=curvature)

    def default_radii(self) -> list[float]:
        """Round radii from the first few pairs to where a tenth of all lie within.

        Returns
        -------
        list of float
            From two to about two dozen evenly spaced radii, in degrees and below 90.

        Examples
        --------
        >>> ri.geometry.angles(ri.geometry.homogeneous(500, 3)).default_radii()[:4]
        [2, 4, 6, 8]
        """
        low = self.quantile(min(FIRST_RADIUS_PAIRS / self.pairs, FIRST_RADIUS_SHARE))
        high = min(self.quantile(LAST_RADIUS_SHARE), WIDEST_RADIUS)
        spacing = _round_spacing(high - low)
        # In multiples of the spacing. There are always two radii, and neither is 0.
        last = max(math.floor(high / spacing), 2)
        first = min(max(math.floor(low / spacing), 1), last - 1)
        return [round(multiple * spacing, 1) for multiple in range(first, last + 1)]

    def curve(self, radii: Sequence[float] | None = None, *, curvature: bool = False) -> Table[Step]:
        """The local dimension between each radius and the next, with its 95% interval.

        Pairs share words, so the interval is a jackknife that leaves out one word at a time.
        That takes another pass over the pairs.

        Parameters
        ----------
        radii : sequence of float, optional
            2 to 250 rising radii, in degrees. By default, those of `default_radii`.
        curvature : bool, default False
            Correct for the curvature of the sphere, as in `local_dimension`.

        Returns
        -------
        Table of Step
            A row for each radius but the last. A step with under 30 pairs inside gets no dimension.

        Examples
        --------
        >>> angles = ri.geometry.angles(ri.geometry.homogeneous(1000, 10))
        >>> too_few, enough = angles.curve([10, 40, 60], curvature=True)
        >>> too_few.inner_pairs, too_few.dimension
        (0, None)
        >>> round(enough.dimension), enough.low < 9 < enough.high
        (9, True)
        """
        radii = self.default_radii() if radii is None else [round_radius(radius) for radius in radii]
        if not 2 <= len(radii) <= MAX_RADII:
            raise ValueError(f"a curve takes 2 to {MAX_RADII} radii, not {len(radii)}")
        for span in pairwise(radii):
            check_radii(*span)
        by_word = self._pairs_by_word(radii)
        counts = [PairsWithin(radius, self.within(radius), by_word[:, i]) for i, radius in enumerate(radii)]
        return Table(step_between(inner, outer, curvature) for inner, outer in pairwise(counts))

    def _pairs_by_word(self, radii: Sequence[float]) -> np.ndarray:
        """For each word and each radius, the pairs within it that the word is part of."""
        if self._sample is None:
            by_row = counts_within(self._points, radii, self._resources)
        else:
            by_row = sampled_counts_within(self._points, radii, self._sample)
        return by_row[self._points.rows]

    def _row(self) -> dict[str, Any]:
        return {
            "words": self.words,
            "pairs": self.pairs,
            "median": self.median,
            "first": self.first,
            "global_dimension": self.global_dimension,
            "zero_vectors": self.zero_vectors,
            "duplicates": self.duplicates,
        }

    def _summary_rows(self) -> list[tuple[str, Any]]:
        dimension = self.global_dimension
        return [
            ("words", self.words),
            ("pairs" if self._sample is None else "sampled pairs", self.pairs),
            ("median angle", self.median),
            ("first neighbours", self.first),
            ("global dimension", "undefined: no cosine lies below the median" if dimension is None else dimension),
            ("zero vectors left out", self.zero_vectors),
            ("duplicate pairs", self.duplicates),
        ]


def all_angles(points: Points, resources: Resources) -> Angles:
    histogram = _native.cosines.AngleHistogram(resources.threads)
    points.storage.sweep(histogram, None, "angles", resources)
    return Angles(histogram.total(), points, resources)


def _sample_pairs(points: Points, pairs: int, rng: np.random.Generator, resources: Resources) -> SampledPairs:
    """Pairs of distinct points, drawn with replacement."""
    firsts = np.sort(rng.integers(len(points), size=pairs))  # `pair_cosines` is quickest on sorted rows
    offsets = rng.integers(1, len(points), size=pairs)  # never 0, so no point is paired with itself
    first_rows = points.rows[firsts]
    second_rows = points.rows[(firsts + offsets) % len(points)]
    del firsts, offsets  # they can be large
    cosines = points.storage.pair_cosines(first_rows, second_rows, resources)
    return SampledPairs(first_rows, second_rows, _native.cosines.slots_of(cosines.astype(np.float32)))


def angles(
    space: Any, *, pairs: int | None = None, seed: int = 0, threads: int | None = None, progress: bool = False
) -> Angles:
    """Measure the angle of every pair of words, or of a random sample of pairs.

    Parameters
    ----------
    space : Space or array_like
        A space, or a matrix with a vector in each row.
    pairs : int, optional
        Draw this many pairs with replacement, up to 100 million, as "Filaments of Meaning in Word Space" does.
        By default every pair is measured once.
    seed : int, default 0
        The seed of the sample.
    threads : int, optional
        The most threads to use. By default, all that are available.
    progress : bool, default False
        Whether to show progress bars.

    Returns
    -------
    Angles
        The distribution, which gives counts, quantiles and dimensions.

    Examples
    --------
    >>> points = ri.geometry.homogeneous(1000, 10)
    >>> angles = ri.geometry.angles(points)
    >>> angles.pairs, round(angles.median), round(angles.global_dimension)
    (499500, 90, 10)
    >>> ri.geometry.angles(points, pairs=2000).pairs
    2000
    """
    resources = Resources.resolve(threads, progress)
    points = points_of(space, resources)
    if pairs is None:
        return all_angles(points, resources)
    rng = np.random.default_rng(seed)
    sample = _sample_pairs(points, check_int("pairs", pairs, 1, MAX_SAMPLED_PAIRS), rng, resources)
    slot_counts = np.bincount(sample.slots, minlength=_native.cosines.SLOTS)
    return Angles(slot_counts, points, resources, sample)
