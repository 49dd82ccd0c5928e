# Ternary addition.

from libc.stdint cimport int64_t, uint32_t

ctypedef fused real:
    float
    double


cdef inline void add_signs(
    real* vector, int64_t stride, const uint32_t* positions, int64_t half, real weight
) noexcept nogil:
    """Add a multiple of a ternary vector, whose +1 positions are listed before its -1 positions."""
    cdef int64_t j
    for j in range(half):
        vector[stride * positions[j]] += weight
        vector[stride * positions[half + j]] -= weight
