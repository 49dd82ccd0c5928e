# Weighted sums of rows, one for each document: T X, where T has a cell for each word of each document.

def sum_rows(const int64_t[::1] starts, term_array, Matrix words, float[:, ::1] out, int threads):
    """Add up the rows of each document one by one. `out` starts as zeros."""
    cdef const Cell* terms = <Cell*>uint8_data(term_array.view(np.uint8))
    cdef const Layout* m = &words.m
    cdef int64_t row, i
    for row in prange(out.shape[0], nogil=True, num_threads=threads, schedule="dynamic", chunksize=4):
        for i in range(starts[row], starts[row + 1]):
            if m.dense:
                prefetch(m.dense + terms[min(i + 4, starts[row + 1] - 1)].context * m.dim)
            add_row[float](m, terms[i].context, terms[i].weight, &out[row, 0], 1)


cdef void sum_panel(
    const Layout* terms, const Layout* by_context, const Layout* by_dim, int64_t first, float* panel, float* out
) noexcept nogil:
    cdef int64_t i, lane, row, tile, lanes = min(LANES, by_dim.rows - first)
    memset(panel, 0, terms.dim * LANES * sizeof(float))
    for lane in range(lanes):
        for i in range(by_dim.starts[first + lane], by_dim.starts[first + lane + 1]):
            add_row[float](by_context, by_dim.cells[i].context, by_dim.cells[i].weight, panel + lane, LANES)
    for tile in range((terms.rows + TILE_ROWS - 1) // TILE_ROWS):
        row = tile * TILE_ROWS
        multiply_rows(
            terms, row, min(TILE_ROWS, terms.rows - row), panel, out + row * by_dim.rows + first, by_dim.rows, lanes
        )


def sum_columns(
    Matrix terms, Matrix by_context, Matrix by_dim, int64_t start, int64_t stop, float[:, ::1] out,
    float[:, ::1] scratch
):
    """Fill some columns for all documents, from W and R transposed. Only LANES columns of W R exist at a time."""
    cdef int64_t first, skip = -<uintptr_t>&scratch[0, 0] % 64 // 4
    cdef int threads = scratch.shape[0]
    for first in prange(start, stop, LANES, nogil=True, num_threads=threads, schedule="dynamic"):
        sum_panel(&terms.m, &by_context.m, &by_dim.m, first, &scratch[threadid(), skip], &out[0, 0])
