# The reducers that count pairs by angle. angles.pxd says what a slot is.
#
# `Reducer` comes from sweep.pxi.

from libc.stdint cimport int64_t, uint8_t, uint32_t

from ri._native.common.arrays cimport float_data, int32_data, int64_data, uint8_data, uint32_data
from ri._native.search.angles cimport (
    HISTOGRAM_WIDTH, NO_PAIR, count_by_ring, count_by_slot, count_slots_within, find_slots,
)
from ri._native.search.layout cimport Tile

import numpy as np


def slots_of(cosines):
    """The slot of each float32 cosine; SLOTS for NaN."""
    slots = np.empty(len(cosines), np.int32)
    find_slots(float_data(cosines), int32_data(slots), len(cosines))
    return slots


def slots_within(double radius):
    """The number of slots inside a radius in degrees, which is first put on the grid of 0.1 degree."""
    return count_slots_within(radius)


cdef class AngleHistogram(Reducer):
    """Counts the pairs in each slot."""

    cdef object histogram_array  # a row for each thread
    cdef int64_t* histograms  # points into it

    def __init__(self, int threads):
        self.histogram_array = np.zeros((threads, HISTOGRAM_WIDTH), np.int64)
        self.histograms = int64_data(self.histogram_array.reshape(-1))

    cdef void reduce_tile(self, const Tile* tile, int thread) noexcept nogil:
        count_by_slot(self.histograms, tile, thread)

    def total(self):
        """The pairs in each slot, over all threads."""
        return self.histogram_array.sum(axis=0)[:NO_PAIR]


cdef class RadiusCounter(Reducer):
    """Counts each row's neighbours in the rings between successive radii, in a sweep where each pair comes once.

    `ring_of` has each slot's ring, or `rings` for a slot beyond the last radius. No cosine below
    `lowest` is in a ring.
    """

    cdef object count_array  # threads x rows x (rings + 1)
    cdef uint32_t* counts  # points into it
    cdef object ring_array
    cdef const uint8_t* ring_of  # points into it
    cdef int64_t rows
    cdef int64_t rings
    cdef float lowest

    def __init__(self, rows, ring_of, rings, lowest, threads):
        self.count_array = np.zeros((threads, rows, rings + 1), np.uint32)
        self.counts = uint32_data(self.count_array.reshape(-1))
        self.ring_array = ring_of
        self.ring_of = uint8_data(ring_of)
        self.rows = rows
        self.rings = rings
        self.lowest = lowest

    cdef void reduce_tile(self, const Tile* tile, int thread) noexcept nogil:
        cdef int64_t width = self.rings + 1
        cdef uint32_t* thread_counts = self.counts + thread * self.rows * width
        count_by_ring(tile, self.ring_of, self.lowest, thread_counts, width)

    def total(self):
        """The neighbours of each row in each ring, over all threads."""
        return self.count_array.sum(axis=0, dtype=np.int64)[:, :self.rings]
