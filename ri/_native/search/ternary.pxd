# Arithmetic with index vectors, whose entries are +1, -1 or 0.
#
# `positions` lists the `half` places that hold +1, and then the `half` places that hold -1.

from libc.stdint cimport int64_t, uint32_t

ctypedef fused real:
    float
    double


cdef inline void add_ternary(
    real* vector, int64_t stride, const uint32_t* positions, int64_t half, real weight
) noexcept nogil:
    """Add `weight` times an index vector to a vector whose entries lie `stride` apart."""
    cdef int64_t i
    for i in range(half):
        vector[stride * positions[i]] += weight
        vector[stride * positions[half + i]] -= weight


cdef inline real ternary_dot(const real* vector, const uint32_t* positions, int64_t half) noexcept nogil:
    """The dot product of a vector with an index vector."""
    cdef real total = 0
    cdef int64_t i
    for i in range(half):
        total += vector[positions[i]] - vector[positions[half + i]]
    return total
