# The kernels behind `ri_cosines` and `ri_radius_counts`: serial functions on plain pointers.
#
# The build of this module is chosen at import, so `ri._core` cannot cimport them. It reads their addresses.

from libc.math cimport NAN, sqrtf
from libc.stdint cimport int32_t, int64_t, uintptr_t
from libc.stdlib cimport calloc, free

from ri._native.search.angles cimport HISTOGRAM_WIDTH, NO_PAIR, count_by_slot, count_slots_within
from ri._native.search.c_api_types cimport CosinesKernel, RadiusCountsKernel
from ri._native.search.dots cimport dense_dot
from ri._native.search.layout cimport LANES, MatrixLayout, empty_layout
from ri._native.search.sweep cimport Sweep, sweep_panel, sweep_scratch_floats


cdef inline float inverse_length(const float* vector, int64_t dim) noexcept nogil:
    """1 / length, or NaN for a zero vector."""
    cdef float squared_length = dense_dot(vector, vector, dim)
    return 1 / sqrtf(squared_length) if squared_length > 0 else NAN


cdef int32_t serial_cosines(
    const float* matrix, int64_t rows, int64_t dim, const float* query, float* out
) noexcept nogil:
    """Write the cosine of a query with each row, and give 0."""
    cdef float query_scale = inverse_length(query, dim)
    cdef const float* values
    cdef int64_t row
    for row in range(rows):
        values = matrix + row * dim
        out[row] = dense_dot(values, query, dim) * query_scale * inverse_length(values, dim)
    return 0


cdef int32_t fill_histogram(const float* matrix, int64_t rows, int64_t dim, int64_t* histogram) noexcept nogil:
    """Add each pair of rows to its slot of the histogram. Gives 0, or -1 for lack of memory."""
    cdef MatrixLayout layout = empty_layout(rows, dim, NULL)
    cdef float* scales = <float*>calloc(rows, sizeof(float))
    cdef float* scratch = <float*>calloc(sweep_scratch_floats(&layout), sizeof(float))
    cdef Sweep sweep
    cdef int64_t row, first_query
    cdef int32_t status = -1

    if scales and scratch:
        for row in range(rows):
            scales[row] = inverse_length(matrix + row * dim, dim)
        layout.dense = matrix
        layout.scales = scales
        sweep = Sweep(matrix=&layout, query_rows=NULL, query_count=rows, reduce_tile=count_by_slot, reducer=histogram)
        for first_query from 0 <= first_query < rows by LANES:
            sweep_panel(&sweep, first_query, scratch, 0)
        status = 0

    free(scales)
    free(scratch)
    return status


cdef int32_t serial_radius_counts(
    const float* matrix, int64_t rows, int64_t dim, const double* radii, int64_t radius_count, int64_t* pairs
) noexcept nogil:
    """Write the number of pairs of rows within each radius. Gives 0, or -1 for lack of memory."""
    cdef int64_t* histogram = <int64_t*>calloc(HISTOGRAM_WIDTH, sizeof(int64_t))
    cdef int64_t slot, slots_inside, i

    if histogram == NULL or fill_histogram(matrix, rows, dim, histogram) < 0:
        free(histogram)
        return -1

    for slot in range(1, NO_PAIR):  # make it cumulative
        histogram[slot] += histogram[slot - 1]
    for i in range(radius_count):
        slots_inside = count_slots_within(radii[i])
        pairs[i] = histogram[slots_inside - 1] if slots_inside else 0
    free(histogram)
    return 0


COSINES_ADDRESS = <uintptr_t><CosinesKernel>serial_cosines
RADIUS_COUNTS_ADDRESS = <uintptr_t><RadiusCountsKernel>serial_radius_counts
