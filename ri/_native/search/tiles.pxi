# The one loop over tiles of cosines.

cdef struct Tile:
    const float* cosines  # rows x LANES
    int64_t row, rows, query
    const Layout* screened  # the matrix, if these are only upper bounds


cdef class Reducer:
    cdef void take(self, const Tile* tile, int thread) noexcept nogil:
        pass


ctypedef void (*Take)(void* reducer, const Tile* tile, int thread) noexcept nogil


cdef void to_reducer(void* reducer, const Tile* tile, int thread) noexcept nogil:
    (<Reducer>reducer).take(tile, thread)


cdef inline void dense_rows(const Layout* m, int64_t row, const float* panel, float* out) noexcept nogil:
    """ROWS lines of a tile, unscaled. Past the last row, that row is repeated."""
    cdef const float* lines[ROWS]
    cdef vec low[ROWS]
    cdef vec high[ROWS]
    cdef vec a, b, x
    cdef int64_t r, j, lane, start
    cdef const float* ahead = m.dense + (row + 2 * ROWS) * m.dim  # hardware does not follow so many short streams
    for r in range(ROWS):
        lines[r] = m.dense + min(row + r, m.rows - 1) * m.dim
    for lane from 0 <= lane < LANES by 2 * WIDTH:
        for start from 0 <= start < m.dim by RUN:
            for r in range(ROWS):
                low[r] = high[r] = splat(0)
            for j in range(start, min(start + RUN, m.dim)):
                prefetch(ahead + j * ROWS)
                a, b = load(panel + j * LANES + lane), load(panel + j * LANES + lane + WIDTH)
                for r in range(ROWS):
                    x = splat(lines[r][j])
                    low[r] = low[r] + x * a
                    high[r] = high[r] + x * b
            for r in range(ROWS):
                if start:
                    low[r] = low[r] + load(out + r * LANES + lane)
                    high[r] = high[r] + load(out + r * LANES + lane + WIDTH)
                store(out + r * LANES + lane, low[r])
                store(out + r * LANES + lane + WIDTH, high[r])


cdef inline void sparse_row(const Layout* m, int64_t row, const float* panel, float* out) noexcept nogil:
    """One line of a tile, unscaled."""
    cdef vec sums[VECS]
    cdef vec x
    cdef const float* line
    cdef const Cell* cells = m.cells
    cdef int64_t i, v, start, stop = m.starts[row + 1], last = m.starts[m.rows] - 1
    for v in range(VECS):
        store(out + v * WIDTH, splat(0))
    for start from m.starts[row] <= start < stop by RUN:
        for v in range(VECS):
            sums[v] = splat(0)
        for i in range(start, min(start + RUN, stop)):
            line = panel + <int64_t>cells[min(i + 24, last)].context * LANES
            prefetch(line)
            prefetch(line + 16)
            x, line = splat(cells[i].weight), panel + <int64_t>cells[i].context * LANES
            for v in range(VECS):
                sums[v] = sums[v] + x * load(line + v * WIDTH)
        for v in range(VECS):
            store(out + v * WIDTH, load(out + v * WIDTH) + sums[v])


cdef void fill_tile(const Layout* m, int64_t row, int64_t rows, const float* panel, float* out) noexcept nogil:
    cdef int64_t r
    if m.dense:
        for r from 0 <= r < rows by ROWS:
            dense_rows(m, row + r, panel, out + r * LANES)
    else:
        for r in range(rows):
            sparse_row(m, row + r, panel, out + r * LANES)


cdef void by_context(const Layout* m, const float* queries, float* panel) noexcept nogil:
    """panel = R queries"""
    cdef vec sums[VECS]
    cdef const float* plus
    cdef const float* minus
    cdef int64_t c, j, v, half = m.nonzeros // 2
    for c in range(m.contexts):
        for v in range(VECS):
            sums[v] = splat(0)
        for j in range(half):
            plus = queries + <int64_t>m.index[c * m.nonzeros + j] * LANES
            minus = queries + <int64_t>m.index[c * m.nonzeros + half + j] * LANES
            for v in range(VECS):
                sums[v] = sums[v] + (load(plus + v * WIDTH) - load(minus + v * WIDTH))
        for v in range(VECS):
            store(panel + c * LANES + v * WIDTH, sums[v])


cdef void fill_panel(
    const Layout* m, const int64_t* queries, int64_t count, int64_t first, float* panel, float* valid
) noexcept nogil:
    """`valid` becomes 1 for each lane that holds a query with a direction, and NaN for the others."""
    cdef int64_t lane, query
    memset(panel, 0, m.dim * LANES * sizeof(float))
    for lane in range(LANES):
        valid[lane] = NAN
        if first + lane < count:
            query = queries[first + lane] if queries else first + lane
            if m.scales[query] == m.scales[query]:
                valid[lane] = 1
                if m.rounded:
                    round_query(m, query, panel + lane)
                else:
                    add_row[float](m, query, m.scales[query], panel + lane, LANES)
        if m.rounded:
            panel[lane] *= valid[lane]


cdef void cosine_tile(
    const Layout* m, int64_t row, int64_t rows, const float* panel, const float* valid, float* out
) noexcept nogil:
    cdef int64_t r, v
    cdef vec scale
    if m.rounded:
        for r from 0 <= r < rows by ROWS:
            bound_rows(m, row + r, panel, out + r * LANES)
        return
    fill_tile(m, row, rows, panel, out)
    for r in range(rows):
        scale = splat(m.scales[row + r])
        for v from 0 <= v < LANES by WIDTH:
            store(out + r * LANES + v, load(out + r * LANES + v) * scale * load(valid + v))


cdef void sweep_panel(
    const Layout* m, const int64_t* queries, int64_t count, int64_t first, float* cosines, Take take, void* reducer,
    int thread
) noexcept nogil:
    """All the tiles of one panel. `cosines` has room for a tile and then for the panel."""
    cdef float* panel = cosines + TILE_ROWS * LANES
    cdef float valid[LANES]
    cdef int64_t lane, r
    cdef Tile tile = Tile(cosines, 0 if queries else first, 0, first, NULL)

    tile.screened = m if m.rounded else NULL
    fill_panel(m, queries, count, first, panel, valid)
    if m.index:
        by_context(m, panel, panel + m.dim * LANES)
        panel += m.dim * LANES

    while tile.row < m.rows:
        tile.rows = min(TILE_ROWS, m.rows - tile.row)
        cosine_tile(m, tile.row, tile.rows, panel, valid, cosines)
        if queries == NULL and tile.row == first:
            for r in range(min(LANES, tile.rows)):
                for lane in range(r, LANES):
                    cosines[r * LANES + lane] = NAN
        elif queries:
            for lane in range(min(LANES, count - first)):
                r = queries[first + lane] - tile.row
                if 0 <= r < tile.rows:
                    cosines[r * LANES + lane] = NAN
        take(reducer, &tile, thread)
        tile.row += tile.rows


cdef class CosineSweep:
    """Feeds a reducer the cosines of some queries with every other row.

    `queries` lists rows of the matrix. If it is None, every row is a query and meets only the
    rows after it, so that each pair comes once.
    """

    cdef Matrix matrix
    cdef Reducer reducer
    cdef object query_array, scratch_array
    cdef const int64_t* queries
    cdef float* scratch
    cdef int64_t count, stride
    cdef int threads

    def __init__(self, Matrix matrix, Reducer reducer, queries, int threads):
        self.matrix, self.reducer, self.threads = matrix, reducer, threads
        self.query_array, self.queries = queries, int64_data(queries)
        self.count = matrix.m.rows if queries is None else len(queries)
        self.stride = LANES * (TILE_ROWS + matrix.m.dim + (matrix.m.contexts if matrix.m.index else 0))
        self.scratch_array = np.empty(threads * self.stride + 16, np.float32)
        self.scratch = <float*>((<uintptr_t>float_data(self.scratch_array) + 63) // 64 * 64)

    def run(self, int64_t start, int64_t stop):
        """Handle the queries from `start`, a multiple of LANES, to `stop`."""
        cdef int64_t first
        for first in prange(start, stop, LANES, nogil=True, num_threads=self.threads, schedule="dynamic"):
            sweep_panel(
                &self.matrix.m, self.queries, self.count, first, self.scratch + threadid() * self.stride, to_reducer,
                <void*>self.reducer, threadid(),
            )
