"""Homogeneous, lumpy or filamentary: the paper's Figure 3 as a decision, with its evidence."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ri._support.resources import Resources
from ri._support.table import Summary
from ri.geometry.angle_distribution import Angles, angles
from ri.geometry.points import Points, points_of
from ri.geometry.sphere import chance_cosine

EXCESS = 2.0  # times the close pairs of chance, above which there is structure
THIN = 0.7  # of the way from a thread's dimension to a round lump's; generated lumps reach 0.85 or more
PROBES = 320
QUANTILES = (0.15, 0.6)
FEWEST_POINTS = 100


@dataclass(frozen=True, repr=False)
class Structure(Summary):
    kind: str  # "homogeneous", "lumpy" or "filamentary"
    radius: float  # within which uniform points would have two neighbours each
    excess: float  # the pairs within it, over those of uniform points
    small_scale_dimension: float | None  # inside that radius, around a typical word
    lump_dimension: float  # what round lumps would show there
    large_scale_dimension: float
    duplicates: int  # pairs, which count for nothing
    zero_vectors: int

    def _summary_rows(self) -> list[tuple[str, Any]]:
        return [(name.replace("_", " "), value) for name, value in vars(self).items()]


def _small_scale(points: Points, radius: float, resources: Resources) -> float | None:
    """The median dimension between two quantiles of a word's close neighbours.

    Each word is its own yardstick, so lumps of unequal sizes do not pass for filaments.
    """
    probes = np.sort(np.random.default_rng(0).permutation(points.rows)[:PROBES])
    cosines = points.storage.nearest(min(len(points.rows) - 1, 2000), resources, probes)[1]
    found, weights = [], []
    for degrees in np.degrees(np.arccos(cosines)):
        close = degrees[(degrees > 0.1) & (degrees < radius)]
        if len(close) >= 4:
            inner, outer = np.quantile(close, QUANTILES)
            found.append(math.log(QUANTILES[1] / QUANTILES[0]) / max(math.log(outer / inner), 1e-6))
            weights.append(len(close))
    return float(np.median(np.repeat(found, np.minimum(weights, 50)))) if found else None


def structure_from(every: Angles, points: Points, resources: Resources) -> Structure:
    # A direction that all words share moves the peak and narrows it, without being structure.
    shared, ambient = math.cos(math.radians(every.median)), points.storage.shape[1]
    dimension = max(min((every.global_dimension or math.inf) * (1 - shared) ** 2, ambient), 2.0)
    if ambient <= 20 and dimension >= ambient / 2:  # in so few dimensions, any structure tilts the peak
        shared, dimension = 0.0, max(ambient, 2)
    share = min(2 / every.words, 0.05)
    radius = math.degrees(math.acos(max(shared + (1 - shared) * chance_cosine(share, dimension), -1)))
    radius = max(round(radius, 1), 0.2)
    excess = (every.within(radius) - every.duplicates) / (share * every.pairs)
    # In d dimensions, distances within a Gaussian lump spread by about 1 / sqrt(2 d) of their size.
    lump, small = min(1.7 * math.sqrt(dimension), dimension - 1), _small_scale(points, radius, resources)
    if excess < EXCESS:
        kind = "homogeneous"
    else:
        kind = "filamentary" if small is not None and small - 1 < THIN * (lump - 1) else "lumpy"
    return Structure(kind, radius, excess, small, lump, dimension, every.duplicates, points.zeros)


def structure(space: Any, *, threads: int | None = None, progress: bool = False) -> Structure:
    """Homogeneous if close pairs are under twice as common as among uniform points. Otherwise
    filamentary if the small-scale dimension falls well short of that of round lumps, else lumpy.
    """
    resources = Resources.resolve(threads, progress)
    points = points_of(space, resources, FEWEST_POINTS)
    return structure_from(angles(points, threads=threads, progress=progress), points, resources)
