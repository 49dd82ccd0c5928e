# The one loop over tiles of cosines.

from libc.math cimport NAN, isnan
from libc.stdint cimport int64_t
from libc.string cimport memset

from ri._native.common.simd cimport WIDTH, load, splat, store, vec
from ri._native.search.layout cimport BLOCK_ROWS, LANES, TILE_ROWS, MatrixLayout, Tile, panel_floats
from ri._native.search.products cimport multiply_tile, project_panel
from ri._native.search.quantization cimport STEP_LINE, bound_block, put_quantized_query
from ri._native.search.rows cimport add_row

ctypedef void (*ReduceTile)(void* reducer, const Tile* tile, int thread) noexcept nogil


# What all the panels of a sweep have in common. Every pointer is borrowed.
cdef struct Sweep:
    const MatrixLayout* matrix
    const int64_t* query_rows  # NULL if every row is a query, and meets only the rows after it
    int64_t query_count
    ReduceTile reduce_tile
    void* reducer  # the first argument of `reduce_tile`


cdef inline int64_t sweep_scratch_floats(const MatrixLayout* matrix) noexcept nogil:
    """The scratch that one thread needs: room for a tile, and then for a panel."""
    return TILE_ROWS * LANES + panel_floats(matrix)


cdef inline void fill_panel(const Sweep* sweep, int64_t first_query, float* panel, float* lane_mask) noexcept nogil:
    """Put the unit vectors of up to LANES queries into a panel.

    `lane_mask` becomes 1 for each lane that holds a query with a direction, and NaN for the others.
    """
    cdef const MatrixLayout* matrix = sweep.matrix
    cdef int64_t lane, query, row

    memset(panel, 0, matrix.dim * LANES * sizeof(float))
    for lane in range(LANES):
        lane_mask[lane] = NAN

    for lane in range(min(LANES, sweep.query_count - first_query)):
        query = first_query + lane
        row = sweep.query_rows[query] if sweep.query_rows else query
        if isnan(matrix.scales[row]):
            continue
        lane_mask[lane] = 1
        if matrix.quantized:
            put_quantized_query(matrix, row, panel + lane)
        else:
            add_row[float](matrix, row, matrix.scales[row], panel + lane, LANES)

    if matrix.quantized:  # every bound is multiplied by its query's step, so that can carry the mask
        for lane in range(LANES):
            panel[STEP_LINE * LANES + lane] *= lane_mask[lane]


cdef inline void fill_tile(
    const MatrixLayout* matrix, int64_t first_row, int64_t rows, const float* panel, const float* lane_mask, float* out
) noexcept nogil:
    """Fill a tile with cosines or, if the matrix is quantised, with upper bounds on them."""
    cdef int64_t i, lane
    cdef float* line
    cdef vec scale

    if matrix.quantized:
        for i from 0 <= i < rows by BLOCK_ROWS:
            bound_block(matrix, first_row + i, panel, out + i * LANES)
        return

    multiply_tile(matrix, first_row, rows, panel, out)
    for i in range(rows):
        line = out + i * LANES
        scale = splat(matrix.scales[first_row + i])
        for lane from 0 <= lane < LANES by WIDTH:
            store(line + lane, load(line + lane) * scale * load(lane_mask + lane))


cdef inline void mask_self_pairs(const Sweep* sweep, const Tile* tile, float* cosines) noexcept nogil:
    """Set to NaN the cosine of each listed query with its own row."""
    cdef int64_t lane, i
    for lane in range(min(LANES, sweep.query_count - tile.first_query)):
        i = sweep.query_rows[tile.first_query + lane] - tile.first_row
        if 0 <= i < tile.rows:
            cosines[i * LANES + lane] = NAN


cdef inline void mask_earlier_rows(const Tile* tile, float* cosines) noexcept nogil:
    """In the tile that starts at its own queries, set to NaN each query's cosines with itself and the rows before."""
    cdef int64_t i, lane
    for i in range(min(LANES, tile.rows)):
        for lane in range(i, LANES):
            cosines[i * LANES + lane] = NAN


cdef inline void sweep_panel(const Sweep* sweep, int64_t first_query, float* scratch, int thread) noexcept nogil:
    """Hand the reducer all the tiles of one panel. `scratch` is this thread's, of `sweep_scratch_floats` floats."""
    cdef const MatrixLayout* matrix = sweep.matrix
    cdef float* cosines = scratch
    cdef float* panel = scratch + TILE_ROWS * LANES
    cdef float lane_mask[LANES]

    fill_panel(sweep, first_query, panel, lane_mask)
    cdef const float* projected = project_panel(matrix, panel)

    cdef Tile tile
    tile.cosines = cosines
    tile.first_query = first_query
    tile.first_row = 0 if sweep.query_rows else first_query
    tile.quantized_matrix = matrix if matrix.quantized else NULL

    while tile.first_row < matrix.rows:
        tile.rows = min(TILE_ROWS, matrix.rows - tile.first_row)
        fill_tile(matrix, tile.first_row, tile.rows, projected, lane_mask, cosines)
        if sweep.query_rows:
            mask_self_pairs(sweep, &tile, cosines)
        elif tile.first_row == first_query:
            mask_earlier_rows(&tile, cosines)
        sweep.reduce_tile(sweep.reducer, &tile, thread)
        tile.first_row += tile.rows
