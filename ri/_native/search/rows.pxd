# Expanding single rows of a matrix, and their lengths and dot products in float64.

from libc.stdint cimport int64_t
from libc.string cimport memset

from ri._native.common.cache cimport CACHE_LINE_FLOATS, prefetch
from ri._native.search.layout cimport MatrixLayout, dense_row, positions_of
from ri._native.search.ternary cimport add_ternary, real, ternary_dot

cdef enum:
    USUAL_NONZEROS = 10  # the default of `RandomIndexing`
    SCATTERED_COST = 8  # of visiting one scattered entry of a vector, in consecutive entries

    # Independent sums, which the compiler can keep in SIMD lanes without reordering any additions.
    LENGTH_SUMS = 16
    DOT_SUMS = 8

    INDEX_PREFETCH_CELLS = 16  # how far ahead an index vector is fetched
    DOT_PREFETCH_PAIRS = 2  # how far ahead a dense row is fetched
    DOT_PREFETCH_CACHE_LINES = 32  # and how much of it at most


cdef inline void add_row(
    const MatrixLayout* matrix, int64_t row, real scale, real* out, int64_t stride
) noexcept nogil:
    """out[stride * j] += scale * X[row, j], for every dimension j."""
    cdef int64_t half = matrix.nonzeros // 2
    cdef int64_t i, j, ahead, context
    cdef real weight

    if matrix.dense:
        for j in range(matrix.dim):
            out[stride * j] += scale * dense_row(matrix, row)[j]
        return

    for i in range(matrix.starts[row], matrix.starts[row + 1]):
        context = matrix.cells[i].context
        weight = scale * matrix.cells[i].weight
        if matrix.index == NULL:
            out[stride * context] += weight
            continue
        ahead = min(i + INDEX_PREFETCH_CELLS, matrix.starts[matrix.rows] - 1)
        prefetch(positions_of(matrix, matrix.cells[ahead].context))
        if half == USUAL_NONZEROS // 2:  # with a constant, the compiler unrolls the loop
            add_ternary(out, stride, matrix.index + context * USUAL_NONZEROS, USUAL_NONZEROS // 2, weight)
        else:
            add_ternary(out, stride, positions_of(matrix, context), half, weight)


cdef inline bint has_few_nonzeros(const MatrixLayout* matrix, int64_t row) noexcept nogil:
    """Whether visiting a row's non-zeros beats a pass over all dimensions."""
    if matrix.dense:
        return False
    cdef int64_t cell_count = matrix.starts[row + 1] - matrix.starts[row]
    return cell_count * max(matrix.nonzeros, 1) * SCATTERED_COST < matrix.dim


cdef inline double pop_square(double* entry) noexcept nogil:
    """Give the square of a number, and set the number to zero."""
    cdef double value = entry[0]
    entry[0] = 0
    return value * value


cdef inline double pop_squared_length(const MatrixLayout* matrix, int64_t row, double* vector) noexcept nogil:
    """Give the squared length of `vector`, which holds the expanded row, and set it back to zeros."""
    cdef double sums[LENGTH_SUMS]
    cdef double total = 0
    cdef int64_t tail_start = matrix.dim // LENGTH_SUMS * LENGTH_SUMS
    cdef int64_t i, j, context

    if has_few_nonzeros(matrix, row):
        # A position that comes up again has been cleared, so it counts only once.
        for i in range(matrix.starts[row], matrix.starts[row + 1]):
            context = matrix.cells[i].context
            if matrix.index:
                for j in range(matrix.nonzeros):
                    total += pop_square(vector + positions_of(matrix, context)[j])
            else:
                total += pop_square(vector + context)
        return total

    memset(sums, 0, sizeof(sums))
    for i from 0 <= i < tail_start by LENGTH_SUMS:
        for j in range(LENGTH_SUMS):
            sums[j] += pop_square(vector + i + j)
    for i in range(tail_start, matrix.dim):
        total += pop_square(vector + i)
    for j in range(LENGTH_SUMS):
        total += sums[j]
    return total


cdef inline double dense_dot64(const float* values, const double* vector, int64_t dim) noexcept nogil:
    """The dot product of a dense row with a vector."""
    cdef double sums[DOT_SUMS]
    cdef double total = 0
    cdef int64_t groups = dim // DOT_SUMS
    cdef int64_t group, j

    memset(sums, 0, sizeof(sums))
    for group in range(groups):
        for j in range(DOT_SUMS):
            sums[j] += values[group * DOT_SUMS + j] * vector[group * DOT_SUMS + j]
    for j in range(groups * DOT_SUMS, dim):
        total += values[j] * vector[j]
    for j in range(DOT_SUMS):
        total += sums[j]
    return total


cdef inline double factored_dot64(const MatrixLayout* matrix, int64_t row, const double* vector) noexcept nogil:
    """The dot product of a factored row with a vector."""
    cdef double total = 0
    cdef double context_dot
    cdef int64_t half = matrix.nonzeros // 2
    cdef int64_t i, context

    for i in range(matrix.starts[row], matrix.starts[row + 1]):
        context = matrix.cells[i].context
        if matrix.index:
            context_dot = ternary_dot[double](vector, positions_of(matrix, context), half)
        else:
            context_dot = vector[context]
        total += matrix.cells[i].weight * context_dot
    return total


cdef inline void pair_dots(
    const MatrixLayout* matrix, const int64_t* first, const int64_t* second, int64_t pairs, double* vector, double* out
) noexcept nogil:
    """out[i] = X[first[i]] . X[second[i]]

    A row that repeats in `first` is expanded only once, into `vector`, which is zeros before and after.
    """
    cdef int64_t cache_lines = min(matrix.dim // CACHE_LINE_FLOATS + 1, DOT_PREFETCH_CACHE_LINES)
    cdef int64_t i, line, row_ahead

    for i in range(pairs):
        if i == 0 or first[i] != first[i - 1]:
            add_row[double](matrix, first[i], 1, vector, 1)

        if matrix.dense:
            row_ahead = second[min(i + DOT_PREFETCH_PAIRS, pairs - 1)]
            for line in range(cache_lines):
                prefetch(dense_row(matrix, row_ahead) + line * CACHE_LINE_FLOATS)
            out[i] = dense_dot64(dense_row(matrix, second[i]), vector, matrix.dim)
        else:
            out[i] = factored_dot64(matrix, second[i], vector)

        if i == pairs - 1 or first[i] != first[i + 1]:
            pop_squared_length(matrix, first[i], vector)  # only to clear it
