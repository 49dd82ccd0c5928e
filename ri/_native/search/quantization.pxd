# Upper bounds on the cosines of a dense matrix, from its unit rows rounded to int8.
#
# Four bytes (a *quad*) are multiplied in the time of one float. A search screens all pairs by their
# bounds, and works out only the few cosines that may matter.
#
# If rounding moves two unit vectors by e and f, it moves their product by at most e + f + e f.
# Since e f <= (e^2 + f^2) / 2, each row can carry its own share of that, its *slack*: e + e^2 / 2.

from libc.math cimport fabsf, isnan, llrint, sqrt
from libc.stdint cimport int8_t, int32_t, int64_t, uint32_t
from libc.string cimport memcpy

from ri._native.common.cache cimport prefetch
from ri._native.common.simd cimport WIDTH, add_quads, ints, load, splat, splat_int, store, to_floats, vec
from ri._native.search.layout cimport BLOCK_ROWS, LANES, VECS_PER_LINE, MatrixLayout, dense_row


# The header of a quantised row. The row's levels follow it, a byte each, padded with zeros to whole quads.
cdef struct QuantizedRow:
    float step  # what one level stands for in the unit vector; NaN for a zero row
    float slack
    int32_t offset  # takes QUERY_BIAS back out of a dot product with this row


cdef enum:
    # The header as columns of the int32 array that holds the rows.
    HEADER_COLUMNS = 3
    SLACK_COLUMN = 1

    MAX_LEVEL = 127
    QUERY_BIAS = 128  # added to a query's levels, since `add_quads` needs one side unsigned

    # The lines of a quantised panel.
    STEP_LINE = 0
    SLACK_LINE = 1
    FIRST_QUAD_LINE = 2


cdef inline int64_t quads_per_row(const MatrixLayout* matrix) noexcept nogil:
    return (matrix.dim + 3) // 4


cdef inline int64_t quantized_width(const MatrixLayout* matrix) noexcept nogil:
    """The int32 columns that a quantised row takes."""
    return HEADER_COLUMNS + quads_per_row(matrix)


cdef inline QuantizedRow* quantized_row(const MatrixLayout* matrix, int64_t row) noexcept nogil:
    return <QuantizedRow*>(matrix.quantized + row * quantized_width(matrix))


cdef inline int32_t* quads_of(const QuantizedRow* header) noexcept nogil:
    """The levels that follow a header, four at a time."""
    return <int32_t*>(header + 1)


cdef inline void quantize_row(const MatrixLayout* matrix, int64_t row, QuantizedRow* out) noexcept nogil:
    """Round a row so that its largest magnitude becomes MAX_LEVEL. `out` starts as zeros."""
    cdef const float* values = dense_row(matrix, row)
    cdef int8_t* levels = <int8_t*>quads_of(out)
    cdef double float32_rounding = 2e-5  # room for the rounding of the bound and of the cosine themselves
    cdef double squared_error = 0
    cdef double error
    cdef float largest = 0
    cdef float exact_level, residual
    cdef int64_t j

    out.step = matrix.scales[row]
    if isnan(out.step):
        return

    for j in range(matrix.dim):
        largest = max(largest, fabsf(values[j]))
    for j in range(matrix.dim):
        exact_level = values[j] * (<double>MAX_LEVEL / largest)
        levels[j] = llrint(exact_level)
        residual = exact_level - levels[j]
        squared_error += residual * residual
        out.offset -= QUERY_BIAS * levels[j]

    out.step *= largest / <double>MAX_LEVEL
    error = sqrt(squared_error) * out.step
    out.slack = error + error * error / 2 + float32_rounding


cdef inline void put_quantized_query(const MatrixLayout* matrix, int64_t row, float* lane) noexcept nogil:
    """Copy a quantised row into one lane of a panel. `lane` points into the panel's first line."""
    cdef const QuantizedRow* query = quantized_row(matrix, row)
    cdef uint32_t biased_quad
    cdef int64_t quad

    lane[STEP_LINE * LANES] = query.step
    lane[SLACK_LINE * LANES] = query.slack
    for quad in range(quads_per_row(matrix)):
        biased_quad = <uint32_t>quads_of(query)[quad] ^ 0x80808080U  # flipping a byte's top bit adds QUERY_BIAS
        memcpy(lane + (FIRST_QUAD_LINE + quad) * LANES, &biased_quad, sizeof(biased_quad))


cdef inline void bound_block(
    const MatrixLayout* matrix, int64_t first_row, const float* panel, float* out
) noexcept nogil:
    """Fill BLOCK_ROWS lines of a tile with upper bounds. Past the last row, that row is repeated."""
    cdef const QuantizedRow* rows[BLOCK_ROWS]
    cdef ints sums[BLOCK_ROWS][VECS_PER_LINE]  # these must stay in registers
    cdef const int32_t* block_ahead = <int32_t*>quantized_row(matrix, first_row + 2 * BLOCK_ROWS)
    cdef vec query_steps, query_slacks, rounded_cosines
    cdef int64_t i, quad, part

    for i in range(BLOCK_ROWS):
        rows[i] = quantized_row(matrix, min(first_row + i, matrix.rows - 1))
        for part in range(VECS_PER_LINE):
            sums[i][part] = splat_int(rows[i].offset)

    for quad in range(quads_per_row(matrix)):
        prefetch(block_ahead + quad * BLOCK_ROWS)
        for i in range(BLOCK_ROWS):
            for part in range(VECS_PER_LINE):
                sums[i][part] = add_quads(
                    sums[i][part], panel + (FIRST_QUAD_LINE + quad) * LANES + part * WIDTH, quads_of(rows[i])[quad]
                )

    for i in range(BLOCK_ROWS):
        for part in range(VECS_PER_LINE):
            query_steps = load(panel + STEP_LINE * LANES + part * WIDTH)
            query_slacks = load(panel + SLACK_LINE * LANES + part * WIDTH)
            rounded_cosines = to_floats(sums[i][part]) * query_steps * splat(rows[i].step)
            store(out + i * LANES + part * WIDTH, rounded_cosines + query_slacks + splat(rows[i].slack))
