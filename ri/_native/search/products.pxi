# A matrix times a dense block, a panel at a time.

cdef void multiply_rows(
    const Layout* m, int64_t row, int64_t rows, const float* panel, float* out, int64_t stride, int64_t lanes
) noexcept nogil:
    cdef float tile[TILE_ROWS * LANES]
    cdef int64_t r
    fill_tile(m, row, rows, panel, tile)
    for r in range(rows):
        memcpy(out + r * stride, tile + r * LANES, lanes * sizeof(float))


def matmul_panel(
    Matrix matrix, const float[:, ::1] block, int64_t first, float[:, ::1] out, scratch, int threads
):
    """out[:, first:first + LANES] = matrix @ block[:, first:first + LANES]"""
    cdef const Layout* m = &matrix.m
    cdef int64_t j, row, lanes = min(LANES, block.shape[1] - first)
    cdef float* panel = <float*>((<uintptr_t>float_data(scratch) + 63) // 64 * 64)
    for j in prange(m.dim, nogil=True, num_threads=threads, schedule="static"):
        memcpy(panel + j * LANES, &block[j, first], lanes * sizeof(float))
    if m.index:
        with nogil:
            by_context(m, panel, panel + m.dim * LANES)
        panel += m.dim * LANES
    for row in prange(0, m.rows, TILE_ROWS, nogil=True, num_threads=threads, schedule="dynamic"):
        multiply_rows(m, row, min(TILE_ROWS, m.rows - row), panel, &out[row, first], out.shape[1], lanes)
