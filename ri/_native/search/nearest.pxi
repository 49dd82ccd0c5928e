# The k largest cosines: of one query, or of every query in a sweep.
#
# `Reducer` comes from sweep.pxi.

from libc.math cimport NAN
from libc.stdint cimport int64_t, uint64_t

from ri._native.common.arrays cimport float_data, uint8_data, uint64_data
from ri._native.search.heaps cimport NO_THRESHOLD, heap_push, key_cosine, key_row, make_key
from ri._native.search.layout cimport LANES, Tile
from ri._native.search.nearest cimport NeighborHeaps, push_tile

import numpy as np


def unpack_heaps(heaps):
    """The rows and cosines in heaps that lie along the last axis, best first. An empty place gives -1 and NaN."""
    best_first = np.sort(heaps)[..., ::-1]
    cdef const uint64_t[::1] keys = np.ascontiguousarray(best_first).reshape(-1)
    del best_first  # so that it is freed before the results are made

    rows = np.empty(heaps.shape, np.int64)
    cosines = np.empty(heaps.shape, np.float32)
    cdef int64_t[::1] flat_rows = rows.reshape(-1)
    cdef float[::1] flat_cosines = cosines.reshape(-1)
    cdef int64_t i

    for i in range(keys.shape[0]):
        if keys[i]:
            flat_rows[i] = key_row(keys[i])
            flat_cosines[i] = max(min(key_cosine(keys[i]), 1), -1)
        else:
            flat_rows[i] = -1
            flat_cosines[i] = NAN
    return rows, cosines


def top_k(const float[::1] cosines, int64_t k):
    """The rows and values of the k largest cosines that are not NaN, as `unpack_heaps` gives them."""
    heap_array = np.zeros(k, np.uint64)
    cdef uint64_t* heap = uint64_data(heap_array)
    cdef float threshold = NO_THRESHOLD
    cdef int64_t row

    with nogil:
        for row in range(cosines.shape[0]):
            if cosines[row] > threshold:
                threshold = heap_push(heap, k, make_key(cosines[row], row))
    return unpack_heaps(heap_array)


cdef class NearestNeighbors(Reducer):
    """Keeps each query's k nearest rows in `keys`, for `unpack_heaps`.

    `symmetric` is for a sweep in which each pair comes once, and so must serve both its ends.
    """

    cdef NeighborHeaps heaps  # points into the three arrays below
    cdef readonly object keys
    cdef object thresholds
    cdef object locks

    def __init__(self, int64_t query_count, int64_t k, bint symmetric):
        self.keys = np.zeros((query_count, k), np.uint64)
        # The last panel reads a threshold for its unused lanes too.
        self.thresholds = np.full(query_count + LANES, NO_THRESHOLD, np.float32)
        self.locks = np.zeros(query_count, np.uint8)

        self.heaps.keys = uint64_data(self.keys.reshape(-1))
        self.heaps.thresholds = float_data(self.thresholds)
        self.heaps.locks = uint8_data(self.locks)
        self.heaps.k = k
        self.heaps.symmetric = symmetric

    cdef void reduce_tile(self, const Tile* tile, int thread) noexcept nogil:
        push_tile(&self.heaps, tile)
