# Weighted sums of rows, one for each document. For W R, a panel of documents shares each pass over a row.

cdef inline void add_line(float* line, vec factor, const float* source) noexcept nogil:
    cdef int64_t v
    for v in range(VECS):
        store(line + v * WIDTH, load(line + v * WIDTH) + factor * load(source + v * WIDTH))


cdef void sum_dense(const Layout* m, const Cell* terms, int64_t n, float* out) noexcept nogil:
    cdef int64_t i
    for i in range(n):
        prefetch(m.dense + terms[min(i + 4, n - 1)].context * m.dim)
        add_row[float](m, terms[i].context, terms[i].weight, out, 1)


cdef void sum_factored(
    const Layout* m, const int64_t* starts, const Cell* terms, int64_t lanes, float* scratch, uint8_t* seen, float* out
) noexcept nogil:
    """`scratch` has a line for each row, context and dimension. It and `seen` are zero before and after."""
    cdef float* by_row = scratch
    cdef float* by_context = by_row + m.rows * LANES
    cdef float* by_dim = by_context + m.contexts * LANES if m.index else by_context
    cdef uint8_t* reached = seen + m.rows
    cdef const Cell* cells = m.cells
    cdef float line[LANES]
    cdef int64_t lane, i, j, row, block, half = m.nonzeros // 2, last = m.starts[m.rows] - 1
    for lane in range(lanes):
        for i in range(starts[lane], starts[lane + 1]):
            by_row[<int64_t>terms[i].context * LANES + lane] += terms[i].weight
            seen[terms[i].context] = 1
    for row in range(m.rows):
        if seen[row]:
            take_line(by_row + row * LANES, line, seen + row)
            for i in range(m.starts[row], m.starts[row + 1]):
                prefetch(by_context + <int64_t>cells[min(i + 16, last)].context * LANES)
                prefetch(by_context + <int64_t>cells[min(i + 16, last)].context * LANES + 16)
                add_line(by_context + <int64_t>cells[i].context * LANES, splat(cells[i].weight), line)
                reached[cells[i].context] = 1
    for i in range(m.contexts if m.index else 0):
        if reached[i]:
            take_line(by_context + i * LANES, line, reached + i)
            for j in range(half):
                add_line(by_dim + <int64_t>m.index[i * m.nonzeros + j] * LANES, splat(1), line)
                add_line(by_dim + <int64_t>m.index[i * m.nonzeros + half + j] * LANES, splat(-1), line)
    for block in range((m.dim + 127) // 128):
        for lane in range(lanes):
            for j in range(128 * block, min(128 * block + 128, m.dim)):
                out[lane * m.dim + j] = by_dim[j * LANES + lane]
    memset(by_dim, 0, m.dim * LANES * sizeof(float))


cdef inline void take_line(float* source, float* line, uint8_t* flag) noexcept nogil:
    memcpy(line, source, LANES * sizeof(float))
    memset(source, 0, LANES * sizeof(float))
    flag[0] = 0


cdef class Summer:
    """Line d of `out`, which starts as zeros, becomes the sum of the rows named by `terms[starts[d]:starts[d + 1]]`."""

    cdef Matrix matrix
    cdef float[:, ::1] scratch
    cdef uint8_t[:, ::1] seen

    def __init__(self, Matrix matrix, int threads):
        cdef int64_t lines = 0 if matrix.m.dense else matrix.m.rows + matrix.m.contexts + matrix.m.dim
        self.matrix = matrix
        self.scratch = np.zeros((threads, (lines + 1) * LANES), np.float32)
        self.seen = np.zeros((threads, lines + 64), np.uint8)

    def run(self, const int64_t[::1] starts, term_array, float[:, ::1] out):
        cdef const Layout* m = &self.matrix.m
        cdef const Cell* terms = <Cell*>u8(term_array)
        cdef int64_t first, i, count = out.shape[0], skip = -<uintptr_t>&self.scratch[0, 0] % 64 // 4
        cdef int threads = self.seen.shape[0]
        for first in prange(0, count, LANES, nogil=True, num_threads=threads, schedule="dynamic"):
            if m.dense:
                for i in range(first, min(first + LANES, count)):
                    sum_dense(m, terms + starts[i], starts[i + 1] - starts[i], &out[i, 0])
            else:
                sum_factored(
                    m, &starts[first], terms, min(LANES, count - first), &self.scratch[threadid(), skip],
                    &self.seen[threadid(), 0], &out[first, 0],
                )
