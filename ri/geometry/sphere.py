"""Formulas for points that are uniform on a sphere, and the radius-counting dimension."""

import math
from typing import Any

import numpy as np

from ri._support.checks import check_float

LARGEST_DIMENSION = 1e9


def density(degrees: Any, dim: float) -> np.ndarray:
    """The density, per degree, of the angle between two random directions in `dim` dimensions.

    It is proportional to sin(angle) ** (dim - 2).
    """
    dim = check_float("dim", dim, 2)
    scale = math.exp(math.lgamma(dim / 2) - math.lgamma((dim - 1) / 2)) * math.sqrt(math.pi) / 180
    return scale * np.abs(np.sin(np.radians(degrees))) ** (dim - 2)


def chance_cosine(share: float, dim: float) -> float:
    """The cosine that this share of random pairs exceeds in `dim` dimensions."""
    from scipy.special import betaincinv

    return 1 - 2 * float(betaincinv((dim - 1) / 2, (dim - 1) / 2, share))


def _log_cap(radius: float, dimension: float) -> float:
    """The log of the share of a sphere of this intrinsic dimension that lies within a radius."""
    from scipy.special import betainc, betaln

    angle, half = math.radians(radius), dimension / 2
    share = betainc(half, half, math.sin(angle / 2) ** 2)
    if share > 1e-280:
        return math.log(share)
    return dimension * math.log(math.sin(angle)) - math.log(dimension * math.cos(angle)) - betaln(half, 0.5)


def check_radii(r1: float, r2: float) -> None:
    if not 0 < check_float("a radius", r1, 0, 180) < check_float("a radius", r2, 0, 180):
        raise ValueError(f"radii must be above 0 and in rising order, not {r1:g} and then {r2:g}")


def local_dimension(n1: float, n2: float, r1: float, r2: float, *, curvature: bool = False) -> float:
    """log(n2 / n1) / log(r2 / r1), for n1 pairs within r1 degrees and n2 within r2.

    That is exact in flat space, and reads low at wide angles. With `curvature`, the result is the
    dimension of the sphere whose caps of those radii are in the same ratio.
    """
    check_radii(r1, r2)
    if not 0 < n1 <= n2:
        raise ValueError(f"the counts must be above 0 and may not fall, but are {n1:g} and {n2:g}; widen the radii")
    growth = math.log(n2 / n1)
    if not curvature or not growth:
        return growth / math.log(r2 / r1)
    from scipy.optimize import brentq

    def gap(dimension: float) -> float:
        return _log_cap(r2, dimension) - _log_cap(r1, dimension) - growth

    if r1 >= 90:
        raise ValueError(f"the curvature correction needs an inner radius below 90 degrees, not {r1:g}")
    if gap(1e-9) >= 0:
        return 0.0
    return float(brentq(gap, 1e-9, LARGEST_DIMENSION, maxiter=500))
