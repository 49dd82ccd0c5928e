# ri's kernels for downstream code. `ri.h` is made from the same declarations; docs/c-api.md describes them.
# The caller owns all memory. Call `import_ri()` once when your module is imported.

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

cdef enum:
    RI_API_VERSION = 1

cdef api int32_t ri_check_version(int32_t version) except -1

cdef api int32_t ri_index_vector(
    const char* context, int64_t length, uint64_t seed, uint32_t dim, uint32_t nonzeros, uint32_t* positions
) noexcept nogil

cdef api void ri_add_ternary(float* vector, const uint32_t* positions, uint32_t nonzeros, float weight) noexcept nogil

cdef api int64_t ri_count_windows(
    const uint32_t* ids, int64_t length, const int64_t* places, int64_t count, int64_t left, int64_t right,
    const int64_t* amounts, int64_t* sums, uint32_t* touched
) noexcept nogil

cdef api int32_t ri_cosines(
    const float* matrix, int64_t rows, int64_t dim, const float* query, float* out
) noexcept nogil

cdef api int32_t ri_radius_counts(
    const float* matrix, int64_t rows, int64_t dim, const double* radii, int64_t count, int64_t* pairs
) noexcept nogil


cdef inline int32_t import_ri() except -1:
    return ri_check_version(RI_API_VERSION)
