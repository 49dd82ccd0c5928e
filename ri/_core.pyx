"""The C API that _core.pxd declares and docs/c-api.md describes.

Index vectors are made here, for ri itself too. The other functions check their arguments and call
the kernels in `ri._native`.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t, uintptr_t

from ri._native.common.arrays cimport uint8_data
from ri._native.common.hashing cimport draw, hash_text, mix
from ri._native.counts.window cimport add_window_side
from ri._native.search.c_api_types cimport CosinesKernel, RadiusCountsKernel
from ri._native.search.ternary cimport add_ternary

import numpy as np

from ri import _native

# These belong to the instruction set that is in use when this module is imported.
cdef CosinesKernel cosines_kernel = <CosinesKernel><uintptr_t>_native.cosines.COSINES_ADDRESS
cdef RadiusCountsKernel radius_counts_kernel = <RadiusCountsKernel><uintptr_t>_native.cosines.RADIUS_COUNTS_ADDRESS


cdef api int32_t ri_check_version(int32_t version) except -1:
    """Raise ImportError unless the caller was compiled for this version of the API."""
    if version != RI_API_VERSION:
        raise ImportError(
            f"this module was compiled for version {version} of ri's C API, and the installed ri has "
            f"version {<int>RI_API_VERSION}; compile the module again"
        )
    return 0


cdef api int32_t ri_index_vector(
    const char* context, int64_t length, uint64_t seed, uint32_t dim, uint32_t nonzeros, uint32_t* positions
) noexcept nogil:
    """Write the distinct positions of a context's index vector: the +1 half, and then the -1 half.

    They depend only on the arguments, and are part of the file format.
    """
    if nonzeros < 2 or nonzeros % 2 or nonzeros > dim:
        return -1

    cdef uint64_t state = hash_text(<const uint8_t*>context, length) ^ mix(seed)
    cdef uint64_t random_bits
    cdef uint32_t filled = 0
    cdef uint32_t position, i
    cdef bint repeated

    while filled < nonzeros:
        random_bits = draw(&state) >> 32
        position = (random_bits * dim) >> 32  # scales 32 bits to the range from 0 to dim - 1
        repeated = False
        for i in range(filled):
            repeated |= positions[i] == position
        if not repeated:
            positions[filled] = position
            filled += 1
    return 0


cdef api void ri_add_ternary(float* vector, const uint32_t* positions, uint32_t nonzeros, float weight) noexcept nogil:
    """Add `weight` times the index vector that has these positions."""
    add_ternary(vector, 1, positions, nonzeros // 2, weight)


cdef api int64_t ri_count_windows(
    const uint32_t* ids, int64_t length, const int64_t* places, int64_t count, int64_t left, int64_t right,
    const int64_t* amounts, int64_t* sums, uint32_t* touched
) noexcept nogil:
    """Add the windows around `count` places to `sums`, and give the number of distinct contexts in `touched`."""
    cdef const int64_t* left_amounts = amounts
    cdef const int64_t* right_amounts = amounts + left
    cdef int64_t distinct = 0
    cdef int64_t i, place, left_width, right_width

    for i in range(count):
        place = places[i]
        if not 0 <= place < length:
            return -1
        left_width = min(left, place)
        right_width = min(right, length - place - 1)
        # NULL and 1 say that a word is the same context wherever it stands in the window.
        distinct = add_window_side(ids + place, -1, left_width, left_amounts, NULL, 1, sums, touched, distinct)
        distinct = add_window_side(ids + place, 1, right_width, right_amounts, NULL, 1, sums, touched, distinct)
    return distinct


cdef api int32_t ri_cosines(
    const float* matrix, int64_t rows, int64_t dim, const float* query, float* out
) noexcept nogil:
    """Write the cosine of a query with each row; NaN for a zero vector."""
    if rows <= 0 or dim <= 0:
        return -1
    return cosines_kernel(matrix, rows, dim, query, out)


cdef api int32_t ri_radius_counts(
    const float* matrix, int64_t rows, int64_t dim, const double* radii, int64_t count, int64_t* pairs
) noexcept nogil:
    """Write the number of pairs of rows within each of `count` radii, which are in degrees."""
    cdef int64_t i
    if rows <= 0 or dim <= 0:
        return -1
    for i in range(count):
        if not 0 <= radii[i] <= 180:
            return -1
    return radius_counts_kernel(matrix, rows, dim, radii, count, pairs)


def index_positions(data, const int64_t[::1] offsets, uint64_t seed, uint32_t dim, uint32_t nonzeros):
    """A row of positions for each string's index vector. `data` and `offsets` are those of a `StringArray`."""
    positions = np.empty((offsets.shape[0] - 1, nonzeros), np.uint32)
    cdef uint32_t[:, ::1] out = positions
    cdef const char* text = <char*>uint8_data(data)
    cdef int64_t i, length

    for i in range(out.shape[0]):
        length = offsets[i + 1] - offsets[i]
        if ri_index_vector(text + offsets[i], length, seed, dim, nonzeros, &out[i, 0]) < 0:
            raise ValueError(f"nonzeros must be even and from 2 to dim ({dim}), not {nonzeros}")
    return positions
