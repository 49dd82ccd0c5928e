# Upper bounds on the cosines of a dense matrix, from its unit rows rounded to bytes. Four bytes are
# multiplied in the time of one float, and a search need only work out the few cosines that may matter.
#
# If rounding moves two unit vectors by e and f, it moves their product by at most e + f + e f.

# The start of a rounded row. Its bytes follow, in groups of four.
cdef struct Rounded:
    float step  # what 1 stands for; NaN for a zero row
    float slack  # this row's part of the bound
    int32_t offset  # undoes the 128 that makes the bytes of a query unsigned


cdef inline int64_t quads_in(const Layout* m) noexcept nogil:
    return (m.dim + 3) // 4


cdef inline Rounded* rounded_row(const Layout* m, int64_t row) noexcept nogil:
    return <Rounded*>(m.rounded + row * (3 + quads_in(m)))


cdef void round_row(const Layout* m, int64_t row, Rounded* out) noexcept nogil:
    cdef const float* values = m.dense + row * m.dim
    cdef int8_t* levels = <int8_t*>(out + 1)
    cdef float top = 0, level
    cdef double error = 0
    cdef int64_t j
    out.step = m.scales[row]
    if out.step != out.step:
        return
    for j in range(m.dim):
        top = max(top, fabsf(values[j]))
    for j in range(m.dim):
        level = values[j] * (127 / top)
        levels[j] = llrint(level)
        error += (level - levels[j]) * (level - levels[j])
        out.offset -= 128 * levels[j]
    out.step *= top / 127
    error = sqrt(error) * out.step
    out.slack = error + error * error / 2 + 2e-5  # and the rounding of float32


cdef void round_query(const Layout* m, int64_t query, float* lane) noexcept nogil:
    """A lane of a panel: the step, the slack, and then the bytes."""
    cdef const Rounded* source = rounded_row(m, query)
    cdef uint32_t quad
    cdef int64_t j
    lane[0], lane[LANES] = source.step, source.slack
    for j in range(quads_in(m)):
        quad = (<uint32_t*>(source + 1))[j] ^ 0x80808080U
        memcpy(lane + (j + 2) * LANES, &quad, 4)


cdef inline void bound_rows(const Layout* m, int64_t row, const float* panel, float* out) noexcept nogil:
    """ROWS lines of a tile. Past the last row, that row is repeated."""
    cdef const Rounded* lines[ROWS]
    cdef ints sums[ROWS][VECS]
    cdef int64_t r, j, v
    for r in range(ROWS):
        lines[r] = rounded_row(m, min(row + r, m.rows - 1))
        for v in range(VECS):
            sums[r][v] = splat_int(lines[r].offset)
    for j in range(quads_in(m)):
        prefetch(m.rounded + (row + 2 * ROWS) * (3 + quads_in(m)) + j * ROWS)
        for r in range(ROWS):
            for v in range(VECS):
                sums[r][v] = add_quads(sums[r][v], panel + (j + 2) * LANES + v * WIDTH, (<int32_t*>(lines[r] + 1))[j])
    for r in range(ROWS):
        for v in range(VECS):
            store(
                out + r * LANES + v * WIDTH,
                to_floats(sums[r][v]) * load(panel + v * WIDTH) * splat(lines[r].step)
                + load(panel + LANES + v * WIDTH) + splat(lines[r].slack),
            )


def quantize(Matrix matrix, int threads):
    """Make the tiles of a dense matrix hold upper bounds. Gives each row's slack."""
    cdef Layout* m = &matrix.m
    cdef int64_t row
    rounded = np.zeros((m.rows, 3 + quads_in(m)), np.int32)
    matrix.arrays += (rounded,)
    m.rounded = int32_data(rounded.reshape(-1))
    for row in prange(m.rows, nogil=True, num_threads=threads, schedule="static"):
        round_row(m, row, rounded_row(m, row))
    return rounded[:, 1].view(np.float32)
