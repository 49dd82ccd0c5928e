"""Formulas for points that are uniform on a sphere."""

import math
from typing import Any

import numpy as np
lazy from scipy.special import betainc, betaincinv, betaln

from ri._support.checks import check_float

SMALLEST_EXACT_SHARE = 1e-280  # safely above where float64 underflows


def density(degrees: Any, dim: float) -> np.ndarray:
    """The probability density of the angle between two random directions.

    It is proportional to ``sin(angle) ** (dim - 2)``.

    Parameters
    ----------
    degrees : float or array_like
        Angles from 0 to 180.
    dim : float
        The dimension of the space that holds the directions, at least 2. It need not be whole.

    Returns
    -------
    numpy.ndarray
        The density per degree, in the shape of `degrees`.

    Examples
    --------
    >>> ri.geometry.density([60, 80, 90], dim=100).round(3)
    array([0.   , 0.015, 0.069])
    """
    dim = check_float("dim", dim, 2)
    gamma_ratio = math.exp(math.lgamma(dim / 2) - math.lgamma((dim - 1) / 2))
    peak = gamma_ratio * math.sqrt(math.pi) / 180
    return peak * np.abs(np.sin(np.radians(degrees))) ** (dim - 2)


def chance_cosine(share: float, dim: float, shared_cosine: float) -> float:
    """The cosine that this share of random pairs exceeds in `dim` dimensions.

    The points also have one direction in common, which alone gives each pair `shared_cosine`.
    """
    shape = (dim - 1) / 2  # (1 - cosine) / 2 has a beta distribution with both parameters equal to this
    uniform_cosine = 1 - 2 * float(betaincinv(shape, shape, share))
    return shared_cosine + (1 - shared_cosine) * uniform_cosine


def log_cap_share(radius: float, dimension: float) -> float:
    """The log of the share of a sphere of this intrinsic dimension that lies within a radius."""
    angle = math.radians(radius)
    shape = dimension / 2
    share = betainc(shape, shape, math.sin(angle / 2) ** 2)
    if share > SMALLEST_EXACT_SHARE:
        return math.log(share)
    # The leading term for a small cap, which can be worked out in logs.
    return dimension * math.log(math.sin(angle)) - math.log(dimension * math.cos(angle)) - betaln(shape, 0.5)
