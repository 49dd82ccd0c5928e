# ri's kernels for downstream Cython: `from ri._core cimport index_vector, add_ternary`.
# The caller owns all memory. See docs/c-api.md.

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t


# Write the index vector of a UTF-8 context to `positions`: nonzeros / 2 places that hold +1, then as
# many that hold -1. Gives 0, or -1 unless nonzeros is even and from 2 to dim.
cdef int32_t index_vector(
    const char* context, int64_t length, uint64_t seed, uint32_t dim, uint32_t nonzeros, uint32_t* positions
) noexcept nogil

# vector += weight * (the index vector with these positions)
cdef void add_ternary(float* vector, const uint32_t* positions, uint32_t nonzeros, float weight) noexcept nogil
