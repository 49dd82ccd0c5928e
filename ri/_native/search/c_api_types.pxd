# The types of the kernels that `ri._core` takes from whichever build of `cosines` runs.

from libc.stdint cimport int32_t, int64_t

ctypedef int32_t (*Cosines)(const float*, int64_t, int64_t, const float*, float*) noexcept nogil
ctypedef int32_t (*RadiusCounts)(const float*, int64_t, int64_t, const double*, int64_t, int64_t*) noexcept nogil
