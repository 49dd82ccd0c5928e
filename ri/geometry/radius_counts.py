"""How many neighbours each word has within given radii."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ri import _native
from ri._support.resources import Resources
from ri.geometry.angle_slots import rings_of_slots, round_radius
from ri.geometry.points import Points, points_of

COSINE_SLACK = 1e-4  # so that rounding never makes the kernel skip a pair whose slot is inside the last radius


class SampledPairs(NamedTuple):
    """Random pairs of rows, and the slot of each pair's angle."""

    first_rows: np.ndarray
    second_rows: np.ndarray
    slots: np.ndarray


def counts_within(points: Points, radii: Sequence[float], resources: Resources) -> np.ndarray:
    """For each row and each of some rising radii, the other rows within it. This takes a pass over all pairs."""
    lowest_cosine = math.cos(math.radians(round_radius(radii[-1]))) - COSINE_SLACK
    counter = _native.cosines.RadiusCounter(
        len(points.storage), rings_of_slots(radii), len(radii), lowest_cosine, resources.threads
    )
    points.storage.sweep(counter, None, "counting neighbours", resources)
    return np.cumsum(counter.total(), axis=1)


def sampled_counts_within(points: Points, radii: Sequence[float], sample: SampledPairs) -> np.ndarray:
    """For each row and each of some rising radii, the sampled pairs within it that the row is part of."""
    row_count = len(points.storage)
    ring_count = len(radii) + 1  # the last is for what lies beyond every radius
    rings = rings_of_slots(radii)[sample.slots]
    cells = np.stack([sample.first_rows, sample.second_rows]) * ring_count + rings
    by_ring = np.bincount(cells.ravel(), minlength=row_count * ring_count).reshape(row_count, ring_count)
    return np.cumsum(by_ring[:, :-1], axis=1)


def neighbor_counts(space: Any, radius: float, *, threads: int | None = None, progress: bool = False) -> np.ndarray:
    """Count each word's neighbours within a radius.

    Parameters
    ----------
    space : Space or array_like
        A space, or a matrix with a vector in each row.
    radius : float
        In degrees, from 0 to 180. It is rounded to 0.1.
    threads : int, optional
        The most threads to use. By default, all that are available.
    progress : bool, default False
        Whether to show progress bars.

    Returns
    -------
    numpy.ma.MaskedArray
        A count for each row, which leaves out the word itself. Zero vectors are masked.

    Examples
    --------
    >>> ri.geometry.neighbor_counts([[1, 0], [1, 1], [0, 1], [0, 0]], radius=50).tolist()
    [1, 2, 1, None]
    """
    resources = Resources.resolve(threads, progress)
    points = points_of(space, resources)
    counts = counts_within(points, [radius], resources)[:, 0]
    return np.ma.array(counts, mask=np.isnan(points.storage.scales))
