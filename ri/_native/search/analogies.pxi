# The best answers to many analogies at once, from the cosines of their few distinct words.

cdef enum:
    CHUNK = 128  # rows whose cosines with all question words stay in cache


cdef inline void consider(uint64_t* best, float* bar, float score, int64_t row, const int64_t* barred) noexcept nogil:
    if row != barred[0] and row != barred[1] and row != barred[2] and rank_of(score, row) > best[0]:
        best[0], bar[0] = rank_of(score, row), score


cdef void answer_chunk(
    const float* lines, int64_t first, const int64_t* terms, const int64_t* barred, int64_t count, uint64_t* best
) noexcept nogil:
    """`lines` holds 1 + cosine, CHUNK for each word. `best` has two ranks for each question."""
    cdef const float* a
    cdef const float* b
    cdef const float* c
    cdef float add_bar, mul_bar
    cdef vec x, y, z
    cdef uint32_t hits
    cdef int64_t q, v, at
    for q in range(count):
        a, b, c = lines + terms[3 * q] * CHUNK, lines + terms[3 * q + 1] * CHUNK, lines + terms[3 * q + 2] * CHUNK
        add_bar, mul_bar = cosine_of(best[2 * q]), cosine_of(best[2 * q + 1])
        for v in range(CHUNK // WIDTH):
            x, y, z = load(a + v * WIDTH), load(b + v * WIDTH), load(c + v * WIDTH)
            hits = at_least(y + z - x, splat(add_bar)) | at_least(y * z, splat(mul_bar) * (x + splat(2e-6)))
            while hits:
                at = v * WIDTH + lowest_bit(hits)
                consider(best + 2 * q, &add_bar, b[at] + c[at] - a[at], first + at, barred + 3 * q)
                consider(best + 2 * q + 1, &mul_bar, b[at] * c[at] / (a[at] + <float>2e-6), first + at, barred + 3 * q)
                hits &= hits - 1


def answer_analogies(
    const float[:, ::1] dots, const float[::1] scales, int64_t first, const int64_t[:, ::1] terms,
    const int64_t[:, ::1] barred, uint64_t[:, :, ::1] best
):
    """Offer the rows from `first` on as answers by 3CosAdd and 3CosMul.

    `dots` has their products with the unit vectors of the words that `terms` numbers. `barred` has
    the same words' rows, and `best` the two ranks of each question for each thread.
    """
    cdef int64_t start, r, w, rows = dots.shape[0], words = dots.shape[1]
    cdef int threads = best.shape[0]
    cdef float[:, ::1] scratch = np.empty((threads, words * CHUNK), np.float32)
    cdef float* lines
    for start in prange(0, rows, CHUNK, nogil=True, num_threads=threads, schedule="dynamic"):
        lines = &scratch[threadid(), 0]
        for w in range(words):
            for r in range(CHUNK):
                lines[w * CHUNK + r] = 1 + dots[start + r, w] * scales[start + r] if start + r < rows else NAN
        answer_chunk(lines, first + start, &terms[0, 0], &barred[0, 0], terms.shape[0], &best[threadid(), 0, 0])
