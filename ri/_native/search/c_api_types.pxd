# The types of the kernels that `ri._core` takes from whichever build of `cosines` runs.

from libc.stdint cimport int32_t, int64_t

ctypedef int32_t (*CosinesKernel)(
    const float* matrix, int64_t rows, int64_t dim, const float* query, float* out
) noexcept nogil

ctypedef int32_t (*RadiusCountsKernel)(
    const float* matrix, int64_t rows, int64_t dim, const double* radii, int64_t radius_count, int64_t* pairs
) noexcept nogil
