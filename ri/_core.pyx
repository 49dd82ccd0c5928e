"""Index vectors and ternary addition. The positions are part of the file format."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

from ri._native.hashing cimport draw, hash_text, mix
from ri._native.machine cimport u8

import numpy as np


cdef int32_t index_vector(
    const char* context, int64_t length, uint64_t seed, uint32_t dim, uint32_t nonzeros, uint32_t* positions
) noexcept nogil:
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


cdef void add_ternary(float* vector, const uint32_t* positions, uint32_t nonzeros, float weight) noexcept nogil:
    cdef uint32_t i, half = nonzeros // 2
    for i in range(half):
        vector[positions[i]] += weight
        vector[positions[half + i]] -= weight


def index_positions(data, const int64_t[::1] offsets, uint64_t seed, uint32_t dim, uint32_t nonzeros):
    """The positions of the index vector of each string in an arena."""
    result = np.empty((offsets.shape[0] - 1, nonzeros), np.uint32)
    cdef uint32_t[:, ::1] out = result
    cdef const char* text = <char*>u8(data)
    cdef int64_t i
    for i in range(out.shape[0]):
        if index_vector(text + offsets[i], offsets[i + 1] - offsets[i], seed, dim, nonzeros, &out[i, 0]):
            raise ValueError(f"nonzeros must be even and from 2 to dim ({dim}), not {nonzeros}")
    return result
