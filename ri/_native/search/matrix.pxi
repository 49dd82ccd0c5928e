# A matrix of word vectors, and what is done with it one row or one query at a time.

cdef struct Layout:
    int64_t rows, dim
    const float* dense  # NULL for a factored matrix
    const int64_t* starts
    const Cell* cells
    int64_t contexts
    const uint32_t* index  # for each context, its +1 positions and then its -1 positions; NULL if R = I
    int64_t nonzeros
    const float* scales  # 1 / length of each row; NaN for a zero row
    const int32_t* rounded  # see screen.pxi; usually NULL


cdef inline void add_row(const Layout* m, int64_t row, real scale, real* out, int64_t stride) noexcept nogil:
    """out[stride * j] += scale * (row of the matrix)[j]"""
    cdef int64_t i, j, half = m.nonzeros // 2
    cdef real weight
    if m.dense:
        for j in range(m.dim):
            out[stride * j] += scale * m.dense[row * m.dim + j]
        return
    for i in range(m.starts[row], m.starts[row + 1]):
        weight = scale * m.cells[i].weight
        if m.index == NULL:
            out[stride * m.cells[i].context] += weight
            continue
        prefetch(m.index + m.nonzeros * m.cells[min(i + 16, m.starts[m.rows] - 1)].context)
        if half == 5:  # the usual number, for which the compiler then unrolls the loop
            add_signs(out, stride, m.index + 10 * <int64_t>m.cells[i].context, 5, weight)
        else:
            add_signs(out, stride, m.index + m.nonzeros * m.cells[i].context, half, weight)


cdef inline bint is_short(const Layout* m, int64_t row) noexcept nogil:
    """Whether visiting a row's non-zeros beats a pass over all dimensions."""
    return m.dense == NULL and (m.starts[row + 1] - m.starts[row]) * max(m.nonzeros, 1) * 8 < m.dim


cdef double take_square(const Layout* m, int64_t row, double* vector) noexcept nogil:
    """The squared length of a vector that holds one row, which is then cleared."""
    cdef double sums[16]
    cdef double total = 0
    cdef int64_t i, j, at, whole = m.dim // 16 * 16
    if is_short(m, row):
        for i in range(m.starts[row], m.starts[row + 1]):
            for j in range(max(m.nonzeros, 1)):
                at = m.index[m.nonzeros * m.cells[i].context + j] if m.index else m.cells[i].context
                total += vector[at] * vector[at]
                vector[at] = 0
        return total
    memset(sums, 0, sizeof(sums))
    for i in range(0, whole, 16):
        for j in range(16):
            sums[j] += vector[i + j] * vector[i + j]
            vector[i + j] = 0
    for i in range(whole, m.dim):
        total += vector[i] * vector[i]
        vector[i] = 0
    for j in range(16):
        total += sums[j]
    return total


cdef double exact_dot(const Layout* m, int64_t row, const double* vector) noexcept nogil:
    cdef double sums[8]
    cdef double part, total = 0
    cdef int64_t i, j, half = m.nonzeros // 2
    cdef const uint32_t* positions
    if m.dense:
        memset(sums, 0, sizeof(sums))
        for i in range(m.dim // 8):
            for j in range(8):
                sums[j] += m.dense[row * m.dim + 8 * i + j] * vector[8 * i + j]
        for j in range(m.dim // 8 * 8, m.dim):
            total += m.dense[row * m.dim + j] * vector[j]
        for j in range(8):
            total += sums[j]
        return total
    for i in range(m.starts[row], m.starts[row + 1]):
        if m.index:
            positions, part = m.index + m.nonzeros * m.cells[i].context, 0
            for j in range(half):
                part += vector[positions[j]] - vector[positions[half + j]]
        else:
            part = vector[m.cells[i].context]
        total += m.cells[i].weight * part
    return total


cdef void exact_dots(
    const Layout* m, const int64_t* a, const int64_t* b, int64_t n, double* vector, double* out
) noexcept nogil:
    cdef int64_t i, j
    for i in range(n):
        if i == 0 or a[i] != a[i - 1]:
            add_row[double](m, a[i], 1, vector, 1)
        for j in range(min(m.dim // 16 + 1, 32) if m.dense else 0):
            prefetch(m.dense + b[min(i + 2, n - 1)] * m.dim + 16 * j)
        out[i] = exact_dot(m, b[i], vector)
        if i == n - 1 or a[i] != a[i + 1]:
            take_square(m, a[i], vector)


cdef inline float dense_dot(const float* row, const float* query, int64_t dim) noexcept nogil:
    cdef int64_t j, start, whole = dim // WIDTH * WIDTH
    cdef float total = 0
    cdef vec sums
    for start from 0 <= start < whole by RUN * 4:
        sums = splat(0)
        for j from start <= j < min(start + RUN * 4, whole) by WIDTH:
            sums = sums + load(row + j) * load(query + j)
        total += lane_sum(sums)
    for j in range(whole, dim):
        total += row[j] * query[j]
    return total


cdef inline float sparse_dot(const Cell* cells, int64_t n, const float* query) noexcept nogil:
    cdef int64_t i, j, start, whole = n // 8 * 8
    cdef double total = 0
    cdef float sums[4]
    cdef float rest = 0
    for start from 0 <= start < whole by RUN:
        sums[0] = sums[1] = sums[2] = sums[3] = 0
        for i in range(start, min(start + RUN, whole), 8):
            prefetch(cells + i + 256)
            for j in range(8):
                sums[j & 3] += cells[i + j].weight * query[cells[i + j].context]
        total += (sums[0] + sums[1]) + (sums[2] + sums[3])
    prefetch(cells + whole + 256)
    for i in range(whole, n):
        rest += cells[i].weight * query[cells[i].context]
    return total + rest


cdef void score_rows(const Layout* m, const float* query, int64_t start, int64_t stop, float* out) noexcept nogil:
    cdef int64_t row
    if m.dense:
        for row in range(start, stop):
            out[row] = m.scales[row] * dense_dot(m.dense + row * m.dim, query, m.dim)
    else:
        for row in range(start, stop):
            out[row] = m.scales[row] * sparse_dot(
                m.cells + m.starts[row], m.starts[row + 1] - m.starts[row], query
            )


cdef inline float index_dot(const uint32_t* positions, int64_t half, const float* query) noexcept nogil:
    cdef float total = 0
    cdef int64_t j
    for j in range(half):
        total += query[positions[j]] - query[positions[half + j]]
    return total


cdef class Matrix:
    """Pointers into a storage's arrays, which the storage has checked."""

    cdef Layout m
    cdef tuple arrays

    def __init__(self, rows, dim, scales, *, dense=None, starts=None, cells=None, index=None):
        self.arrays = (scales, dense, starts, cells, index)
        self.m = Layout(rows, dim, NULL, int64_data(starts), NULL, dim, NULL, 0, float_data(scales), NULL)
        if dense is not None:
            self.m.dense = float_data(dense.reshape(-1))
        else:
            self.m.cells = <Cell*>uint8_data(cells.view(np.uint8))
        if index is not None:
            self.m.contexts, self.m.nonzeros = index.shape
            self.m.index = uint32_data(index.reshape(-1))

    def lengths(self, int64_t start, int64_t stop, int threads):
        """The lengths of some rows, in float64."""
        cdef const Layout* m = &self.m
        cdef double[:, ::1] scratch = np.zeros((threads, m.dim + 16))
        result = np.empty(stop - start)
        cdef double[::1] out = result
        cdef int64_t row
        for row in prange(start, stop, nogil=True, num_threads=threads, schedule="dynamic", chunksize=16):
            add_row[double](m, row, 1, &scratch[threadid(), 0], 1)
            out[row - start] = sqrt(take_square(m, row, &scratch[threadid(), 0]))
        return result

    def add_rows(self, const int64_t[::1] rows, float[:, ::1] out, int threads):
        """Add each of the rows to its line of `out`, summing in float64."""
        cdef const Layout* m = &self.m
        cdef double[:, ::1] scratch = np.zeros((threads, m.dim + 16))
        cdef double* vector
        cdef int64_t i, j
        for i in prange(rows.shape[0], nogil=True, num_threads=threads, schedule="dynamic", chunksize=4):
            vector = &scratch[threadid(), 0]
            add_row[double](m, rows[i], 1, vector, 1)
            for j in range(m.dim):
                out[i, j] = out[i, j] + <float>vector[j]
                vector[j] = 0

    def dots(self, first, second, int threads):
        """Dot products of pairs of rows in float64. Equal neighbours in `first` share work."""
        cdef const Layout* m = &self.m
        cdef const int64_t* a = int64_data(first)
        cdef const int64_t* b = int64_data(second)
        cdef double[:, ::1] scratch = np.zeros((threads, m.dim + 16))
        result = np.empty(len(first))
        cdef double* out = double_data(result)
        cdef int64_t at, n = len(first)
        for at in prange(0, n, 256, nogil=True, num_threads=threads, schedule="dynamic"):
            exact_dots(m, a + at, b + at, min(256, n - at), &scratch[threadid(), 0], out + at)
        return result

    def cosines(self, unit, int threads):
        """The cosine of one unit vector with every row."""
        cdef const Layout* m = &self.m
        cdef const float* query = float_data(unit)
        cdef float* by_context
        cdef int64_t at
        result = np.empty(m.rows, np.float32)
        cdef float* out = float_data(result)
        if m.index:
            projected = np.empty(m.contexts, np.float32)
            by_context = float_data(projected)
            for at in prange(m.contexts, nogil=True, num_threads=threads, schedule="static"):
                by_context[at] = index_dot(m.index + at * m.nonzeros, m.nonzeros // 2, query)
            query = by_context
        for at in prange(0, m.rows, 256, nogil=True, num_threads=threads, schedule="dynamic"):
            score_rows(m, query, at, min(at + 256, m.rows), out)
        return result
