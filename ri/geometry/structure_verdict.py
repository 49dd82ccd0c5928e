"""Homogeneous, lumpy or filamentary: Figure 3 of "Filaments of Meaning in Word Space" as a decision."""

import math
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from ri._support.resources import Resources
from ri._support.results import OneRow
from ri._support.table import Summary
from ri.geometry.angle_distribution import DUPLICATE_RADIUS, Angles, all_angles
from ri.geometry.angle_slots import round_radius
from ri.geometry.points import Points, points_of, random_rows
from ri.geometry.sphere import chance_cosine

FEWEST_POINTS = 100

# Whether there is structure: close pairs are counted, and set against those of uniform points.
CHANCE_NEIGHBORS = 2  # that each uniform point would have within the radius
LARGEST_CHANCE_SHARE = 0.05  # of the pairs of uniform points that the radius may hold
SMALLEST_RADIUS = 0.2  # one step of the grid beyond the duplicates
FEW_DIMENSIONS = 20  # up to here, any structure tilts the peak of the angles
STRUCTURED_EXCESS = 2.0  # times the close pairs of chance, from which there is structure

# Which structure: the dimension inside that radius is set against those of threads and of round lumps.
PROBES = 320  # words around which it is measured
NEIGHBORS_PER_PROBE = 2000
FEWEST_CLOSE_NEIGHBORS = 4  # for a probe to count
LARGEST_PROBE_WEIGHT = 50  # a probe counts once for each close neighbour, up to this
INNER_QUANTILE = 0.15
OUTER_QUANTILE = 0.6
SMALLEST_LOG_RATIO = 1e-6  # keeps the dimension finite where both quantiles are one angle
THREAD_DIMENSION = 1
# In d dimensions, distances within a Gaussian lump spread by about 1 / sqrt(2 d) of their size,
# so that between the two quantiles it shows a dimension of about this many times sqrt(d).
LUMP_FACTOR = 1.7
FILAMENTARY_BELOW = 0.7  # of the way from a thread's dimension to a round lump's; generated lumps reach 0.85 or more


@dataclass(frozen=True, repr=False)
class Structure(Summary, OneRow):
    """The verdict of `structure`, with its evidence.

    ``pandas.DataFrame(structure)`` has one row, with a column for each attribute.

    Attributes
    ----------
    kind : {"homogeneous", "lumpy", "filamentary"}
        The verdict.
    radius : float
        The angle in degrees within which uniform points would have two neighbours each.
    excess : float
        The pairs within that radius, over those of uniform points.
    small_scale_dimension : float or None
        The dimension inside that radius, around a typical word. None if no sampled word has four neighbours there.
    lump_dimension : float
        What round lumps would show there. Threads show 1.
    large_scale_dimension : float
        The dimension of those uniform points: the global one, without any direction that all words share.
    duplicates : int
        The pairs within 0.1 degree, which count for nothing.
    zero_vectors : int
        The words that were left out because their vectors are zero.
    """

    kind: str
    radius: float
    excess: float
    small_scale_dimension: float | None
    lump_dimension: float
    large_scale_dimension: float
    duplicates: int
    zero_vectors: int

    def _row(self) -> dict[str, Any]:
        return asdict(self)

    def _summary_rows(self) -> list[tuple[str, Any]]:
        return [(name.replace("_", " "), value) for name, value in vars(self).items()]


class NullModel(NamedTuple):
    """Points without structure: uniform, but for one direction that they all share."""

    dimension: float
    shared_cosine: float

    def radius_holding(self, share: float) -> float:
        """The radius within which this share of their pairs lies."""
        cosine = chance_cosine(share, self.dimension, self.shared_cosine)
        radius = math.degrees(math.acos(max(cosine, -1)))
        return max(round_radius(radius), SMALLEST_RADIUS)


def _fit_null_model(angles: Angles, ambient_dimension: int) -> NullModel:
    """The model with the same peak of angles. A shared direction moves and narrows it, without being structure."""
    shared_cosine = math.cos(math.radians(angles.median))
    global_dimension = angles.global_dimension
    if global_dimension is None:
        global_dimension = math.inf
    # With a shared cosine s, a cosine is s + (1 - s) c for the cosine c of the rest, so its variance has shrunk by
    # (1 - s)^2. The global dimension is one over that variance.
    dimension = min(global_dimension * (1 - shared_cosine) ** 2, ambient_dimension)
    dimension = max(dimension, 2.0)
    if ambient_dimension <= FEW_DIMENSIONS and dimension >= ambient_dimension / 2:
        # The points fill most of their few dimensions, so the peak is put down to structure.
        return NullModel(dimension=max(ambient_dimension, 2), shared_cosine=0.0)
    return NullModel(dimension, shared_cosine)


def _dimension_between_quantiles(degrees: np.ndarray) -> float:
    """The local dimension around one word, from the angles of its close neighbours."""
    inner, outer = np.quantile(degrees, (INNER_QUANTILE, OUTER_QUANTILE))
    return math.log(OUTER_QUANTILE / INNER_QUANTILE) / max(math.log(outer / inner), SMALLEST_LOG_RATIO)


def _small_scale_dimension(points: Points, radius: float, resources: Resources) -> float | None:
    """The weighted median of the dimensions inside a radius around some random words.

    Each word is its own yardstick, so lumps of unequal sizes do not pass for filaments.
    """
    probes = random_rows(points.rows, PROBES, np.random.default_rng(0))
    _, cosines = points.storage.nearest(min(len(points) - 1, NEIGHBORS_PER_PROBE), resources, probes)
    dimensions = []
    weights = []
    for degrees in np.degrees(np.arccos(cosines)):
        close = degrees[(degrees > DUPLICATE_RADIUS) & (degrees < radius)]
        if len(close) >= FEWEST_CLOSE_NEIGHBORS:
            dimensions.append(_dimension_between_quantiles(close))
            weights.append(min(len(close), LARGEST_PROBE_WEIGHT))
    if not dimensions:
        return None
    return float(np.median(np.repeat(dimensions, weights)))


def _verdict(excess: float, small_scale_dimension: float | None, lump_dimension: float) -> str:
    if excess < STRUCTURED_EXCESS:
        return "homogeneous"
    if small_scale_dimension is None:
        return "lumpy"
    if small_scale_dimension - THREAD_DIMENSION < FILAMENTARY_BELOW * (lump_dimension - THREAD_DIMENSION):
        return "filamentary"
    return "lumpy"


def structure_from(points: Points, angles: Angles, resources: Resources) -> Structure:
    points.require_at_least(FEWEST_POINTS)
    null_model = _fit_null_model(angles, points.dim)
    chance_share = min(CHANCE_NEIGHBORS / len(points), LARGEST_CHANCE_SHARE)
    radius = null_model.radius_holding(chance_share)
    close_pairs = angles.within(radius) - angles.duplicates
    excess = close_pairs / (chance_share * angles.pairs)

    sphere_dimension = null_model.dimension - 1  # which no lump on the sphere can exceed
    lump_dimension = min(LUMP_FACTOR * math.sqrt(null_model.dimension), sphere_dimension)
    small_scale_dimension = _small_scale_dimension(points, radius, resources)
    return Structure(
        kind=_verdict(excess, small_scale_dimension, lump_dimension),
        radius=radius,
        excess=excess,
        small_scale_dimension=small_scale_dimension,
        lump_dimension=lump_dimension,
        large_scale_dimension=null_model.dimension,
        duplicates=angles.duplicates,
        zero_vectors=points.zero_vectors,
    )


def structure(space: Any, *, threads: int | None = None, progress: bool = False) -> Structure:
    """Decide whether a space is homogeneous, lumpy or filamentary.

    It is homogeneous if close pairs are under twice as common as among uniform points. Otherwise it is
    filamentary if the dimension among close neighbours is under 70% of the way from that of a thread to
    that of round lumps, and else lumpy. The 70% is a convention, so read the two dimensions as well.

    Parameters
    ----------
    space : Space or array_like
        A space, or a matrix with a vector in each row. At least 100 must not be zero.
    threads : int, optional
        The most threads to use. By default, all that are available.
    progress : bool, default False
        Whether to show progress bars.

    Returns
    -------
    Structure
        The verdict and its evidence.

    Examples
    --------
    >>> found = ri.geometry.structure(ri.geometry.filamentary(1000, 50))
    >>> found.kind, round(found.small_scale_dimension)
    ('filamentary', 1)
    """
    resources = Resources.resolve(threads, progress)
    points = points_of(space, resources, at_least=FEWEST_POINTS)
    return structure_from(points, all_angles(points, resources), resources)
