# Rows of a matrix times a panel. Every sweep and matrix product spends most of its time here.

from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memcpy, memset

from ri._native.common.cache cimport CACHE_LINE_FLOATS, prefetch
from ri._native.common.simd cimport WIDTH, load, splat, store, vec
from ri._native.counts.cell cimport Cell
from ri._native.search.layout cimport (
    BLOCK_ROWS, LANES, TERMS_PER_SUM, TILE_ROWS, VECS_PER_LINE, MatrixLayout, dense_row, positions_of,
)
from ri._native.search.rows cimport add_row

cdef enum:
    PANEL_PREFETCH_CELLS = 24  # how far ahead a context's line of the panel is fetched


cdef inline void multiply_dense_block(
    const MatrixLayout* matrix, int64_t first_row, const float* panel, float* out
) noexcept nogil:
    """Fill BLOCK_ROWS lines of a tile with dot products. Past the last row, that row is repeated.

    The lanes are taken two vectors at a time, a low one and a high one.
    """
    cdef const float* rows[BLOCK_ROWS]
    cdef vec low_sums[BLOCK_ROWS]  # these and `high_sums` must stay in registers
    cdef vec high_sums[BLOCK_ROWS]
    cdef vec low_queries, high_queries, value
    cdef float* destination
    cdef int64_t i, j, lane, start
    # The processor's own prefetcher does not follow so many short streams.
    cdef const float* block_ahead = dense_row(matrix, first_row + 2 * BLOCK_ROWS)

    for i in range(BLOCK_ROWS):
        rows[i] = dense_row(matrix, min(first_row + i, matrix.rows - 1))

    for lane from 0 <= lane < LANES by 2 * WIDTH:
        for start from 0 <= start < matrix.dim by TERMS_PER_SUM:
            for i in range(BLOCK_ROWS):
                low_sums[i] = splat(0)
                high_sums[i] = splat(0)

            for j in range(start, min(start + TERMS_PER_SUM, matrix.dim)):
                prefetch(block_ahead + j * BLOCK_ROWS)
                low_queries = load(panel + j * LANES + lane)
                high_queries = load(panel + j * LANES + lane + WIDTH)
                for i in range(BLOCK_ROWS):
                    value = splat(rows[i][j])
                    low_sums[i] = low_sums[i] + value * low_queries
                    high_sums[i] = high_sums[i] + value * high_queries

            for i in range(BLOCK_ROWS):
                destination = out + i * LANES + lane
                if start:  # `out` holds the sums of the earlier dimensions
                    low_sums[i] = low_sums[i] + load(destination)
                    high_sums[i] = high_sums[i] + load(destination + WIDTH)
                store(destination, low_sums[i])
                store(destination + WIDTH, high_sums[i])


cdef inline void multiply_sparse_row(
    const MatrixLayout* matrix, int64_t row, const float* panel, float* out
) noexcept nogil:
    """Fill one line of a tile with the dot products of a row of W. The panel has a line for each context."""
    cdef const Cell* cells = matrix.cells
    cdef int64_t stop = matrix.starts[row + 1]
    cdef int64_t last_cell = matrix.starts[matrix.rows] - 1
    cdef vec sums[VECS_PER_LINE]  # these must stay in registers
    cdef vec weight
    cdef const float* line
    cdef const float* line_ahead
    cdef int64_t i, part, start

    for part in range(VECS_PER_LINE):
        store(out + part * WIDTH, splat(0))

    for start from matrix.starts[row] <= start < stop by TERMS_PER_SUM:
        for part in range(VECS_PER_LINE):
            sums[part] = splat(0)

        for i in range(start, min(start + TERMS_PER_SUM, stop)):
            line_ahead = panel + <int64_t>cells[min(i + PANEL_PREFETCH_CELLS, last_cell)].context * LANES
            prefetch(line_ahead)
            prefetch(line_ahead + CACHE_LINE_FLOATS)  # a line of a panel is two cache lines
            weight = splat(cells[i].weight)
            line = panel + <int64_t>cells[i].context * LANES
            for part in range(VECS_PER_LINE):
                sums[part] = sums[part] + weight * load(line + part * WIDTH)

        for part in range(VECS_PER_LINE):
            store(out + part * WIDTH, load(out + part * WIDTH) + sums[part])


cdef inline void multiply_tile(
    const MatrixLayout* matrix, int64_t first_row, int64_t rows, const float* panel, float* out
) noexcept nogil:
    """Fill a tile with the dot products of up to TILE_ROWS rows with a panel that `project_panel` gave."""
    cdef int64_t i
    if matrix.dense:
        for i from 0 <= i < rows by BLOCK_ROWS:
            multiply_dense_block(matrix, first_row + i, panel, out + i * LANES)
    else:
        for i in range(rows):
            multiply_sparse_row(matrix, first_row + i, panel, out + i * LANES)


cdef inline const float* project_panel(const MatrixLayout* matrix, float* panel) noexcept nogil:
    """Give what the stored rows are to be multiplied by: R times the panel or, without an index, the panel itself.

    The product is written after the panel's lines, where `panel_floats` leaves room for it.
    """
    if matrix.index == NULL:
        return panel

    cdef float* projected = panel + matrix.dim * LANES
    cdef int64_t half = matrix.nonzeros // 2
    cdef vec sums[VECS_PER_LINE]
    cdef const uint32_t* positions
    cdef const float* plus_line
    cdef const float* minus_line
    cdef int64_t context, i, part

    for context in range(matrix.contexts):
        positions = positions_of(matrix, context)
        for part in range(VECS_PER_LINE):
            sums[part] = splat(0)
        for i in range(half):
            plus_line = panel + <int64_t>positions[i] * LANES
            minus_line = panel + <int64_t>positions[half + i] * LANES
            for part in range(VECS_PER_LINE):
                sums[part] = sums[part] + (load(plus_line + part * WIDTH) - load(minus_line + part * WIDTH))
        for part in range(VECS_PER_LINE):
            store(projected + context * LANES + part * WIDTH, sums[part])
    return projected


cdef inline void multiply_into_columns(
    const MatrixLayout* matrix, int64_t first_row, const float* panel, int64_t lanes, float* out, int64_t out_width
) noexcept nogil:
    """Multiply the tile of rows from `first_row` on by a panel, and copy its first `lanes` lanes to a wider matrix.

    `out` points into row 0 of that matrix, at the column for lane 0.
    """
    cdef float tile[TILE_ROWS * LANES]
    cdef int64_t rows = min(TILE_ROWS, matrix.rows - first_row)
    cdef int64_t i

    multiply_tile(matrix, first_row, rows, panel, tile)
    for i in range(rows):
        memcpy(out + (first_row + i) * out_width, tile + i * LANES, lanes * sizeof(float))


cdef inline void sum_column_panel(
    const MatrixLayout* terms,
    const MatrixLayout* by_context,
    const MatrixLayout* by_dim,
    int64_t first_column,
    float* panel,
    float* out,
) noexcept nogil:
    """Fill up to LANES columns of out = T W R, given T, W transposed (`by_context`) and R transposed (`by_dim`).

    `panel` is scratch with a line for each word, into which those columns of W R are expanded.
    """
    cdef int64_t words = terms.dim
    cdef int64_t dim = by_dim.rows
    cdef int64_t lanes = min(LANES, dim - first_column)
    cdef int64_t lane, column, i, first_row

    memset(panel, 0, words * LANES * sizeof(float))
    for lane in range(lanes):
        column = first_column + lane
        for i in range(by_dim.starts[column], by_dim.starts[column + 1]):
            add_row[float](by_context, by_dim.cells[i].context, by_dim.cells[i].weight, panel + lane, LANES)

    for first_row from 0 <= first_row < terms.rows by TILE_ROWS:
        multiply_into_columns(terms, first_row, panel, lanes, out + first_column, dim)
