# Dot products of rows with a single query, in float32.

from libc.stdint cimport int64_t

from ri._native.common.cache cimport prefetch
from ri._native.common.simd cimport WIDTH, lane_sum, load, splat, vec
from ri._native.counts.cell cimport Cell
from ri._native.search.layout cimport TERMS_PER_SUM, MatrixLayout, dense_row

cdef enum:
    DIMS_PER_SUM = 4 * TERMS_PER_SUM  # a vector has at least 4 lanes, which share the terms
    CELLS_PER_CACHE_LINE = 8
    DOT_PREFETCH_CELLS = 256  # how far ahead the cells are fetched


cdef inline float dense_dot(const float* values, const float* query, int64_t dim) noexcept nogil:
    """The dot product of two dense vectors."""
    cdef int64_t tail_start = dim // WIDTH * WIDTH
    cdef int64_t start, j
    cdef float total = 0
    cdef vec sums

    for start from 0 <= start < tail_start by DIMS_PER_SUM:
        sums = splat(0)
        for j from start <= j < min(start + DIMS_PER_SUM, tail_start) by WIDTH:
            sums = sums + load(values + j) * load(query + j)
        total += lane_sum(sums)
    for j in range(tail_start, dim):
        total += values[j] * query[j]
    return total


cdef inline float sparse_dot(const Cell* cells, int64_t cell_count, const float* query) noexcept nogil:
    """The dot product of a row of W with a query that has a number for each context."""
    cdef int64_t tail_start = cell_count // CELLS_PER_CACHE_LINE * CELLS_PER_CACHE_LINE
    cdef int64_t start, i, j
    cdef float sums[4]  # independent, so that one addition need not wait for the one before
    cdef float tail_sum = 0
    cdef double total = 0

    for start from 0 <= start < tail_start by TERMS_PER_SUM:
        sums[0] = sums[1] = sums[2] = sums[3] = 0
        for i from start <= i < min(start + TERMS_PER_SUM, tail_start) by CELLS_PER_CACHE_LINE:
            prefetch(cells + i + DOT_PREFETCH_CELLS)
            for j in range(CELLS_PER_CACHE_LINE):
                sums[j % 4] += cells[i + j].weight * query[cells[i + j].context]
        total += (sums[0] + sums[1]) + (sums[2] + sums[3])

    prefetch(cells + tail_start + DOT_PREFETCH_CELLS)
    for i in range(tail_start, cell_count):
        tail_sum += cells[i].weight * query[cells[i].context]
    return total + tail_sum


cdef inline void query_cosines(
    const MatrixLayout* matrix, const float* query, int64_t start, int64_t stop, float* out
) noexcept nogil:
    """Fill out[start:stop] with the cosines of those rows with a unit query q, or with R q if there is an index."""
    cdef int64_t row, cell_count
    if matrix.dense:
        for row in range(start, stop):
            out[row] = matrix.scales[row] * dense_dot(dense_row(matrix, row), query, matrix.dim)
    else:
        for row in range(start, stop):
            cell_count = matrix.starts[row + 1] - matrix.starts[row]
            out[row] = matrix.scales[row] * sparse_dot(matrix.cells + matrix.starts[row], cell_count, query)
