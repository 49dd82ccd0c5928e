# Skip-gram and CBOW with negative sampling. The words of a window share their negatives (Ji and
# others 2016), which turns many dot products into one small matrix product that stays in registers.

cdef enum:
    OUTPUTS = 6  # of a step: with their changes they fill twelve registers
    INPUTS = 16
    LOSS_EVERY = 16  # words between two whose loss is taken


cdef struct Model:
    float* inputs
    float* outputs
    int64_t words, stride, window, negative
    bint cbow
    const int64_t* keep  # the chance out of 2^32 to survive, of each word, of rarer words, and of BREAK
    const uint32_t* aliases  # for each word, the chance that a draw stays with it, and where else it goes


cdef struct Worker:
    uint64_t random
    uint32_t* kept
    uint32_t* drawn
    float* scratch  # three rows: a mean, its change, and a stand-in for an absent output
    double loss, pairs


cdef inline void learn(
    float** inputs, float** changes, int64_t count, float** outputs, const float* rates, float label,
    int64_t stride, double* loss
) noexcept nogil:
    """One step for some inputs and six outputs, of which only the first can be the true one."""
    cdef float scores[INPUTS * 8]
    cdef float labels[8]
    cdef vec sums[OUTPUTS]
    cdef vec rows[OUTPUTS]
    cdef vec x, change, g
    cdef float e
    cdef int64_t i, j, v
    for i in range(count):
        for j in range(OUTPUTS):
            sums[j] = splat(0)
        for v in range(stride // WIDTH):
            x = load(inputs[i] + v * WIDTH)
            for j in range(OUTPUTS):
                sums[j] = sums[j] + x * load(outputs[j] + v * WIDTH)
        for j in range(OUTPUTS):
            scores[8 * i + j] = lane_sum(sums[j])
        scores[8 * i + 6] = scores[8 * i + 7] = 0
    if loss:
        for i in range(count):
            for j in range(OUTPUTS):
                e = -scores[8 * i + j] if label and j == 0 else scores[8 * i + j]
                loss[0] += (e if e > 30 else log1p(expf(e))) * (rates[j] != 0)
    for j in range(8):
        labels[j] = label if j == 0 else 0
    for i in range(count):
        for j in range(8):
            scores[8 * i + j] = (labels[j] - sigmoid(scores[8 * i + j])) * rates[j]
    for v in range(stride // WIDTH):
        for j in range(OUTPUTS):
            rows[j], sums[j] = load(outputs[j] + v * WIDTH), splat(0)
        for i in range(count):
            x, change = load(inputs[i] + v * WIDTH), load(changes[i] + v * WIDTH)
            for j in range(OUTPUTS):
                g = splat(scores[8 * i + j])
                change = change + g * rows[j]
                sums[j] = sums[j] + g * x
            store(changes[i] + v * WIDTH, change)
        for j in range(OUTPUTS):
            store(outputs[j] + v * WIDTH, load(outputs[j] + v * WIDTH) + sums[j])


cdef inline float sigmoid(float x) noexcept nogil:
    """exp(-x) is the 32nd power of a short series, which the compiler can vectorise."""
    x = x if x < <float>16 else <float>16
    x = (x if x > <float>-16 else <float>-16) * <float>(-1.0 / 32)
    x = <float>1 + x * (<float>1 + x * (<float>0.5 + x * (<float>(1.0 / 6) + x * <float>(1.0 / 24))))
    x = x * x
    x = x * x
    x = x * x
    x = x * x
    return <float>1 / (<float>1 + x * x)


cdef inline void contrast(
    const Model* m, Worker* w, float** inputs, float** changes, int64_t count, const uint32_t* words, float rate,
    bint measured
) noexcept nogil:
    """Move the inputs towards `words[0]` and away from the negatives after it."""
    cdef float* outputs[OUTPUTS]
    cdef float rates[8]
    cdef int64_t first, j
    cdef bint used
    rates[6] = rates[7] = 0
    for first in range(m.negative // OUTPUTS + 1):
        for j in range(OUTPUTS):
            used = first * OUTPUTS + j <= m.negative and (first + j == 0 or words[first * OUTPUTS + j] != words[0])
            rates[j] = rate if used else 0
            outputs[j] = m.outputs + words[first * OUTPUTS + j] * m.stride if used else w.scratch + 2 * m.stride
        learn(inputs, changes, count, outputs, rates, first == 0, m.stride, &w.loss if measured else NULL)
    w.pairs += count * measured


cdef inline void train_word(
    const Model* m, Worker* w, const uint32_t* around, int64_t size, int64_t centre, const uint32_t* words,
    float rate, bint measured
) noexcept nogil:
    """Predict `words[0]`, which is at `centre`, from the others of the `size` words around it."""
    cdef float* rows[INPUTS]
    cdef float* mean = w.scratch
    cdef float* change = w.scratch + m.stride
    cdef float* row
    cdef int64_t i, v, count = 0, stride = m.stride
    cdef vec share = splat(<float>1 / (size - 1))
    if not m.cbow:
        for i in range(size - 1):
            rows[count] = m.inputs + around[i + (i >= centre)] * stride
            count += 1
            if count == INPUTS or i == size - 2:
                contrast(m, w, rows, rows, count, words, rate, measured)
                count = 0
        return
    for v in range(stride // WIDTH):
        store(mean + v * WIDTH, splat(0))
        store(change + v * WIDTH, splat(0))
    for i in range(size - 1):
        row = m.inputs + around[i + (i >= centre)] * stride
        for v in range(stride // WIDTH):
            store(mean + v * WIDTH, load(mean + v * WIDTH) + share * load(row + v * WIDTH))
    contrast(m, w, &mean, &change, 1, words, rate, measured)
    for i in range(size - 1):
        row = m.inputs + around[i + (i >= centre)] * stride
        for v in range(stride // WIDTH):
            store(row + v * WIDTH, load(row + v * WIDTH) + load(change + v * WIDTH))


cdef inline void draw_words(const Model* m, Worker* w, uint32_t target, uint32_t* words) noexcept nogil:
    cdef int64_t j
    cdef uint64_t bits, word
    words[0] = 0 if target == BREAK else target
    for j in range(1, m.negative + 1):
        bits = draw(&w.random)
        word = (bits >> 32) * m.words >> 32
        words[j] = word ^ ((word ^ m.aliases[2 * word + 1]) * (<uint32_t>bits >= m.aliases[2 * word]))
    for j in range(m.negative + 1):
        fetch(m.outputs + words[j] * m.stride, m.stride)


cdef inline bint survives(const Model* m, const uint32_t* ids, int64_t at, uint64_t salt) noexcept nogil:
    """A function of the place, so that two jobs agree about the words at their common edge."""
    return <uint32_t>mix(salt + at) < m.keep[min(<int64_t>ids[at], m.words) + (ids[at] == BREAK)]


cdef void train_job(
    const Model* m, Worker* w, const uint32_t* ids, int64_t start, int64_t stop, uint64_t salt, float rate, float fall
) noexcept nogil:
    """Train on the tokens from `start` to `stop`. Their windows reach beyond both."""
    cdef uint32_t* kept = w.kept + m.window + 1
    cdef int64_t i, left, right, reach, at = start - 1, n = 0, count
    while n < m.window and ids[at] != BREAK:
        if survives(m, ids, at, salt):
            n += 1
            (kept - n)[0] = ids[at]
        at -= 1
    cdef int64_t opening = -n, closing = 0  # where the document in hand starts, and its BREAK
    n = 0
    for at in range(start, stop):
        kept[n] = ids[at]
        n += survives(m, ids, at, salt)
    count, at = n, stop
    while n < count + m.window and ids[at - 1] != BREAK:
        kept[n] = ids[at]
        n += survives(m, ids, at, salt)
        at += 1
    kept[n] = BREAK

    cdef uint32_t* words = w.drawn
    cdef uint32_t* coming = w.drawn + m.negative + 1
    w.random = mix(salt ^ mix(start))
    draw_words(m, w, kept[0], coming)
    for i in range(count):
        words, coming = coming, words
        draw_words(m, w, kept[i + 1], coming)
        if kept[min(i + m.window + 2, n)] != BREAK:
            fetch(m.inputs + kept[min(i + m.window + 2, n)] * m.stride, m.stride)
        if kept[i] == BREAK:
            opening = i + 1
            continue
        while closing < i or kept[closing] != BREAK:
            closing += 1
        reach = 1 + ((draw(&w.random) >> 32) * m.window >> 32)
        left, right = min(reach, i - opening), min(reach, closing - i - 1)
        if left + right:
            train_word(
                m, w, kept + i - left, left + right + 1, left, words, rate - fall * i / count,
                w.pairs == 0 or i % LOSS_EVERY == 0,
            )


def alias_table(const double[::1] shares):
    """Walker's table for drawing in constant time, by Vose's method."""
    cdef int64_t small, large, n = shares.shape[0]
    cdef double[::1] left = np.asarray(shares) * n
    table = np.repeat(np.arange(n, dtype=np.uint32), 2)
    cdef uint32_t[::1] out = table
    cdef list under = np.flatnonzero(np.less(left, 1)).tolist()
    cdef list over = np.flatnonzero(np.greater_equal(left, 1)).tolist()
    while under and over:
        small, large = under.pop(), over.pop()
        out[2 * small], out[2 * small + 1] = <uint32_t>(max(left[small], 0) * 4294967295.0), large
        left[large] -= 1 - left[small]
        (under if left[large] < 1 else over).append(large)
    return table


cdef class Word2Vec:
    """Threads update the shared rows without locks."""

    cdef Model m
    cdef tuple arrays
    cdef int64_t job_size

    def __init__(self, inputs, outputs, keep, aliases, window, negative, cbow, job_size):
        self.arrays, self.job_size = (inputs, outputs, keep, aliases), job_size
        self.m = Model(
            float_data(inputs.reshape(-1)), float_data(outputs.reshape(-1)), len(inputs), inputs.shape[1], window, negative, cbow,
            int64_data(keep), uint32_data(aliases),
        )

    def run(self, id_array, const int64_t[::1] starts, const double[::1] rates, uint64_t salt, int threads):
        """Train on the jobs at `starts`, at rates that fall from each to the next: (loss, pairs measured)."""
        cdef const Model* m = &self.m
        cdef const uint32_t* ids = uint32_data(id_array)
        cdef int64_t job, size = len(id_array), room = self.job_size + 2 * m.window + 32
        cdef uint32_t[:, ::1] numbers = np.empty((threads, room + 2 * m.negative + 32), np.uint32)
        cdef float[:, ::1] scratch = np.zeros((threads, 3 * m.stride + 32), np.float32)
        cdef int64_t skip = -<uintptr_t>&scratch[0, 0] % 64 // 4  # to the start of a cache line
        cdef double loss = 0, pairs = 0
        cdef Worker w
        for job in prange(starts.shape[0], nogil=True, num_threads=threads, schedule="dynamic"):
            w = Worker(0, &numbers[threadid(), 0], &numbers[threadid(), room], &scratch[threadid(), skip], 0, 0)
            train_job(
                m, &w, ids, starts[job], min(starts[job] + self.job_size, size), salt, rates[job],
                rates[job] - rates[job + 1],
            )
            loss += w.loss
            pairs += w.pairs
        return loss, pairs

    def step(self, const uint32_t[::1] around, int64_t centre, const uint32_t[::1] words, float rate):
        """One update with given negatives, which gives its loss."""
        cdef float[::1] scratch = np.zeros(3 * self.m.stride, np.float32)
        cdef Worker w = Worker(0, NULL, NULL, &scratch[0], 0, 0)
        train_word(&self.m, &w, &around[0], around.shape[0], centre, &words[0], rate, True)
        return w.loss
