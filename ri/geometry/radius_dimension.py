"""Dimension from how fast the number of pairs grows with the radius."""

import math
from typing import NamedTuple

import numpy as np
lazy from scipy.optimize import brentq

from ri._support.checks import check_float
from ri.geometry.intervals import jackknife_margin
from ri.geometry.sphere import log_cap_share

FEWEST_PAIRS = 30  # within the inner radius, for a step to get a dimension
SMALLEST_DIMENSION = 1e-9  # the root finder searches between these two
LARGEST_DIMENSION = 1e9
ROOT_FINDER_ITERATIONS = 500


class Step(NamedTuple):
    """The local dimension between two radii, as one row of `Angles.curve`.

    Attributes
    ----------
    inner, outer : float
        The radii, in degrees.
    inner_pairs, outer_pairs : int
        The pairs within each radius.
    dimension : float or None
        None if under 30 pairs lie within `inner`, or if one word is in all of them.
        With the curvature correction, also None if `inner` is 90 or more.
    low, high : float or None
        The 95% interval of the dimension.
    """

    inner: float
    outer: float
    inner_pairs: int
    outer_pairs: int
    dimension: float | None
    low: float | None
    high: float | None


class PairsWithin(NamedTuple):
    """The pairs within one radius."""

    radius: float
    pairs: int
    pairs_by_word: np.ndarray  # those that each word is part of


def check_radii(inner: float, outer: float) -> None:
    if not 0 < check_float("a radius", inner, 0, 180) < check_float("a radius", outer, 0, 180):
        raise ValueError(f"radii must be above 0 and in rising order, not {inner:g} and then {outer:g}")


def _sphere_dimension(log_growth: float, inner: float, outer: float) -> float:
    """The dimension of the sphere whose caps grow by this much from the inner radius to the outer."""

    def surplus_growth(dimension: float) -> float:
        return log_cap_share(outer, dimension) - log_cap_share(inner, dimension) - log_growth

    if inner >= 90:
        raise ValueError(f"the curvature correction needs an inner radius below 90 degrees, not {inner:g}")
    if surplus_growth(SMALLEST_DIMENSION) >= 0:
        return 0.0
    return float(brentq(surplus_growth, SMALLEST_DIMENSION, LARGEST_DIMENSION, maxiter=ROOT_FINDER_ITERATIONS))


def local_dimension(n1: float, n2: float, r1: float, r2: float, *, curvature: bool = False) -> float:
    """The dimension that the counts of pairs within two radii imply.

    It is ``log(n2 / n1) / log(r2 / r1)``, which is exact in flat space, and reads low at wide angles.

    Parameters
    ----------
    n1, n2 : float
        The pairs within `r1` and within `r2`, with ``0 < n1 <= n2``.
    r1, r2 : float
        The radii in degrees, with ``0 < r1 < r2 <= 180``.
    curvature : bool, default False
        Give instead the dimension of the sphere whose caps of these radii are in the ratio of the counts.
        `r1` must then be below 90.

    Returns
    -------
    float
        The dimension, which is 0 if the counts are equal.

    Examples
    --------
    >>> round(ri.geometry.local_dimension(100, 800, 30, 60), 2)
    3.0
    >>> round(ri.geometry.local_dimension(100, 800, 30, 60, curvature=True), 2)
    3.28
    """
    check_radii(r1, r2)
    if not 0 < n1 <= n2:
        raise ValueError(f"the counts must be above 0 and may not fall, but are {n1:g} and {n2:g}; widen the radii")
    log_growth = math.log(n2 / n1)
    if curvature and log_growth != 0:
        return _sphere_dimension(log_growth, r1, r2)
    return log_growth / math.log(r2 / r1)


def _has_dimension(inner: PairsWithin, curvature: bool) -> bool:
    if inner.pairs < FEWEST_PAIRS:
        return False
    if curvature and inner.radius >= 90:
        return False
    return inner.pairs > inner.pairs_by_word.max()  # the jackknife needs a pair to remain without any one word


def step_between(inner: PairsWithin, outer: PairsWithin, curvature: bool) -> Step:
    """The dimension between two radii. Pairs share words, so its interval is a jackknife over words."""
    step = Step(inner.radius, outer.radius, inner.pairs, outer.pairs, dimension=None, low=None, high=None)
    if not _has_dimension(inner, curvature):
        return step

    def dimension_at(outer_pairs: float) -> float:
        return local_dimension(inner.pairs, outer_pairs, inner.radius, outer.radius, curvature=curvature)

    growth_without_word = (outer.pairs - outer.pairs_by_word) / (inner.pairs - inner.pairs_by_word)
    error_factor = math.exp(jackknife_margin(np.log(growth_without_word)))
    return step._replace(
        dimension=dimension_at(outer.pairs),
        low=dimension_at(max(outer.pairs / error_factor, inner.pairs)),
        high=dimension_at(outer.pairs * error_factor),
    )
