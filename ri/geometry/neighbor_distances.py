"""Exact distances from words to their nearest neighbours, with duplicates set aside.

A distance is a *chord*: the straight line between two unit vectors, whose square is ``2 - 2 * cosine``.
The search works in float32, which is too coarse for the ratio of two short chords. So it only proposes
candidates, and their chords are worked out again in float64.
"""

from typing import NamedTuple

import numpy as np

from ri._support.resources import Resources
from ri.geometry.points import BELOW_ANY_COSINE, Points
from ri.space.storage import Storage

SPARE_CANDIDATES = 3  # more than are needed, as float32 may put near ones in the wrong order
ROUNDING = 1e-6  # of a float32 cosine, and of a float32 unit vector
DUPLICATE_SHARE = 0.002  # of the typical chord to a neighbour; points that are closer are duplicates
TYPICAL_NEIGHBOR = 5  # the typical chord is the median of those to the fifth neighbour
SHORT_CHORD = 0.02  # from here up, ROUNDING of a chord's square changes the chord by about 0.1% at most
SHORTEST_CHORD = 1e-8  # keeps the log of a ratio of chords finite


class NeighborDistances(NamedTuple):
    """The distances among distinct points. The first of each group of duplicates stands for the group."""

    chords: np.ndarray  # a row for each distinct point: the chords to its k nearest, rising
    chord_rows: np.ndarray  # for each of the points, the row of `chords` that stands for it

    @property
    def duplicates(self) -> int:
        return len(self.chord_rows) - len(self.chords)


def _exact_chords(storage: Storage, rows: np.ndarray, neighbors: np.ndarray, resources: Resources) -> np.ndarray:
    """The chord from `rows[i]` to `neighbors[i, j]`, for every i and j."""
    cosines = storage.pair_cosines(np.repeat(rows, neighbors.shape[1]), neighbors.ravel(), resources)
    return np.sqrt(2 - 2 * cosines).reshape(neighbors.shape)


def chords_from_row(storage: Storage, row: int, k: int, resources: Resources) -> np.ndarray:
    """The chords from one row to every row that could be among its k nearest, rising."""
    cosines = storage.cosines_of(row, resources)  # NaN for the row itself and for zero vectors
    kth_cosine = np.partition(np.nan_to_num(cosines, nan=BELOW_ANY_COSINE), -k)[-k]
    candidates = np.flatnonzero(cosines >= kth_cosine - ROUNDING)
    chords = _exact_chords(storage, np.array([row]), candidates[np.newaxis], resources)
    return np.sort(chords[0])


def duplicate_chord(typical_chord: float) -> float:
    """The chord that parts duplicates from neighbours."""
    return max(ROUNDING, DUPLICATE_SHARE * typical_chord)


def _candidates(storage: Storage, k: int, resources: Resources) -> tuple[np.ndarray, np.ndarray]:
    """Each row's k nearest and a few spare ones, in the order of the search, and the chords to them."""
    if len(storage) <= k:
        raise ValueError(f"this needs over {k} distinct directions, and there are {len(storage)}")
    neighbors, _ = storage.nearest(min(k + SPARE_CANDIDATES, len(storage) - 1), resources)
    return neighbors, _exact_chords(storage, np.arange(len(storage)), neighbors, resources)


def _originals(neighbors: np.ndarray, chords: np.ndarray) -> np.ndarray:
    """For each row, the earliest row that it is seen to duplicate, or else itself."""
    rows = np.arange(len(neighbors))
    typical_column = min(TYPICAL_NEIGHBOR, chords.shape[1]) - 1
    typical_chord = float(np.median(np.sort(chords)[:, typical_column]))
    is_duplicate = chords < duplicate_chord(typical_chord)
    earliest_duplicate = np.where(is_duplicate, neighbors, len(rows)).min(axis=1)
    originals = np.minimum(rows, earliest_duplicate)
    while not np.array_equal(originals, originals[originals]):  # an original may itself duplicate an earlier row
        originals = originals[originals]
    return originals


def _k_shortest(storage: Storage, candidate_chords: np.ndarray, k: int, resources: Resources) -> np.ndarray:
    """The chords to each row's k nearest, rising. This works in place on `candidate_chords`.

    If even the last candidate is within rounding of the k-th, the search may have missed a nearer row.
    That matters only where chords are short, and such a row is compared with all others again.
    """
    candidate_chords.sort()
    chords = candidate_chords[:, :k]
    kth_chord = chords[:, -1]
    may_have_missed = candidate_chords[:, -1] ** 2 - kth_chord**2 < ROUNDING
    for row in np.flatnonzero(may_have_missed & (kth_chord < SHORT_CHORD)).tolist():
        chords[row] = np.maximum(chords_from_row(storage, row, k, resources)[:k], SHORTEST_CHORD)
    return chords


def neighbor_distances(points: Points, k: int, resources: Resources) -> NeighborDistances:
    """The chords from each distinct point to its k nearest distinct points.

    Duplicates take the places of true neighbours, so after some are dropped the search runs again.
    """
    storage = points.storage.subset(points.rows) if points.zero_vectors else points.storage
    chord_rows = np.arange(len(points))
    while True:
        neighbors, chords = _candidates(storage, k, resources)
        originals = _originals(neighbors, chords)
        distinct_rows = np.flatnonzero(originals == np.arange(len(storage)))
        if len(distinct_rows) == len(storage):
            return NeighborDistances(_k_shortest(storage, chords, k, resources), chord_rows)
        storage = storage.subset(distinct_rows)
        new_rows = np.searchsorted(distinct_rows, originals)
        chord_rows = new_rows[chord_rows]
