"""The bins in which the kernels count angles.

A *slot* is a narrow bin. Slots of equal width run from 0 to 180 degrees, and one more in the middle holds the
pairs at exactly 90, which sparse vectors have in great numbers. A radius is rounded to 0.1 degree, so that it falls
on the edge of a slot. A *ring* is all the slots between one radius and the next.
"""

from collections.abc import Sequence

import numpy as np

from ri import _native
from ri._support.checks import check_float

GRID_DECIMALS = 1
GRID_STEPS_PER_DEGREE = 10**GRID_DECIMALS
GRID_STEP = 1 / GRID_STEPS_PER_DEGREE


def round_radius(radius: float) -> float:
    """A user's radius, checked and put on the grid."""
    return round(check_float("a radius", radius, 0, 180), GRID_DECIMALS)


def slots_within(radius: float) -> int:
    """How many slots lie inside a radius."""
    return _native.cosines.slots_within(round_radius(radius))


def slot_edges() -> np.ndarray:
    """The edges of the slots in degrees. 90 comes twice, as its slot has no width."""
    acute_slots = _native.cosines.SLOTS // 2
    up_to_90 = np.arange(acute_slots + 1) / _native.cosines.SLOTS_PER_DEGREE
    return np.concatenate([up_to_90, 90 + up_to_90])


def rings_of_slots(radii: Sequence[float]) -> np.ndarray:
    """The ring of each slot, which is `len(radii)` beyond the last radius."""
    slots = np.arange(_native.cosines.SLOTS + 1)  # the kernels put what is no pair in one more slot
    ring_ends = [slots_within(radius) for radius in radii]
    return np.searchsorted(ring_ends, slots, side="right").astype(np.uint8)
