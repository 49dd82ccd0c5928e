"""Index vectors and ternary addition, and the door to the other kernels for downstream Cython and C."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t, uintptr_t

from ri._native.common.hashing cimport draw, hash_text, mix
from ri._native.common.arrays cimport uint8_data
from ri._native.search.c_api_types cimport Cosines, RadiusCounts
from ri._native.counts.row_writer cimport add_side
from ri._native.search.ternary cimport add_signs

import numpy as np

from ri import _native

cdef Cosines cosines = <Cosines><uintptr_t>_native.cosines.ENTRY_POINTS[0]
cdef RadiusCounts radius_counts = <RadiusCounts><uintptr_t>_native.cosines.ENTRY_POINTS[1]


cdef api int32_t ri_check_version(int32_t version) except -1:
    if version != RI_API_VERSION:
        raise ImportError(
            f"this module was compiled for version {version} of ri's C API, and the installed ri has "
            f"version {<int>RI_API_VERSION}; compile the module again"
        )
    return 0


cdef api int32_t ri_index_vector(
    const char* context, int64_t length, uint64_t seed, uint32_t dim, uint32_t nonzeros, uint32_t* positions
) noexcept nogil:
    """The positions are part of the file format."""
    if nonzeros < 2 or nonzeros % 2 or nonzeros > dim:
        return -1
    cdef uint64_t state = hash_text(<const uint8_t*>context, length) ^ mix(seed)
    cdef uint32_t i, found = 0
    cdef bint repeated
    while found < nonzeros:
        positions[found] = (draw(&state) >> 32) * dim >> 32
        repeated = False
        for i in range(found):
            repeated |= positions[i] == positions[found]
        found += not repeated
    return 0


cdef api void ri_add_ternary(float* vector, const uint32_t* positions, uint32_t nonzeros, float weight) noexcept nogil:
    add_signs(vector, 1, positions, nonzeros // 2, weight)


cdef api int64_t ri_count_windows(
    const uint32_t* ids, int64_t length, const int64_t* places, int64_t count, int64_t left, int64_t right,
    const int64_t* amounts, int64_t* sums, uint32_t* touched
) noexcept nogil:
    cdef int64_t i, at, n = 0
    for i in range(count):
        at = places[i]
        if not 0 <= at < length:
            return -1
        n = add_side(ids + at, -1, min(left, at), amounts, NULL, 1, sums, touched, n)
        n = add_side(ids + at, 1, min(right, length - at - 1), amounts + left, NULL, 1, sums, touched, n)
    return n


cdef api int32_t ri_cosines(
    const float* matrix, int64_t rows, int64_t dim, const float* query, float* out
) noexcept nogil:
    return cosines(matrix, rows, dim, query, out) if rows > 0 and dim > 0 else -1


cdef api int32_t ri_radius_counts(
    const float* matrix, int64_t rows, int64_t dim, const double* radii, int64_t count, int64_t* pairs
) noexcept nogil:
    cdef int64_t i
    for i in range(count):
        if not 0 <= radii[i] <= 180:
            return -1
    return radius_counts(matrix, rows, dim, radii, count, pairs) if rows > 0 and dim > 0 else -1


def index_positions(data, const int64_t[::1] offsets, uint64_t seed, uint32_t dim, uint32_t nonzeros):
    """The positions of the index vector of each string in an arena."""
    result = np.empty((offsets.shape[0] - 1, nonzeros), np.uint32)
    cdef uint32_t[:, ::1] out = result
    cdef const char* text = <char*>uint8_data(data)
    cdef int64_t i
    for i in range(out.shape[0]):
        if ri_index_vector(text + offsets[i], offsets[i + 1] - offsets[i], seed, dim, nonzeros, &out[i, 0]):
            raise ValueError(f"nonzeros must be even and from 2 to dim ({dim}), not {nonzeros}")
    return result
