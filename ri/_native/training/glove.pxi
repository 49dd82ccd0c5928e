# GloVe by AdaGrad. Words are dealt into groups, and the cells of two groups make a tile whose rows fit
# in cache. Tiles that share no group run at once, so the result does not depend on the threads.

cdef struct Entry:
    uint32_t word, context
    float log_count


def split_into_tiles(start_array, cell_array, uint32_t groups, uint64_t seed, int threads):
    """(offsets, entries) of the tiles, each shuffled. Word w is in group w % groups."""
    cdef const int64_t* starts = int64_data(start_array)
    cdef const Cell* cells = <Cell*>uint8_data(cell_array)
    cdef int64_t words = len(start_array) - 1, group, tile
    offset_array = np.zeros(groups * groups + 1, np.int64)
    entry_array = np.empty(starts[words] * sizeof(Entry), np.uint8)
    cdef int64_t* cursors = int64_data(offset_array) + 1
    cdef Entry* entries = <Entry*>uint8_data(entry_array)
    for group in prange(groups, nogil=True, num_threads=threads, schedule="dynamic"):
        deal_group(starts, cells, words, group, groups, cursors + group * groups, NULL)
    offset_array[1:] = np.cumsum(offset_array[1:]) - offset_array[1:]
    for group in prange(groups, nogil=True, num_threads=threads, schedule="dynamic"):
        deal_group(starts, cells, words, group, groups, cursors + group * groups, entries)
    cursors -= 1
    for tile in prange(groups * groups, nogil=True, num_threads=threads, schedule="dynamic"):
        shuffle(entries + cursors[tile], cursors[tile + 1] - cursors[tile], mix(seed + tile))
    return offset_array, entry_array


cdef void deal_group(
    const int64_t* starts, const Cell* cells, int64_t words, int64_t word, uint32_t groups, int64_t* cursors,
    Entry* entries
) noexcept nogil:
    cdef int64_t i
    while word < words:
        for i in range(starts[word], starts[word + 1]):
            if entries:
                entries[cursors[cells[i].context % groups]] = Entry(word, cells[i].context, logf(cells[i].weight))
            cursors[cells[i].context % groups] += 1
        word += groups


cdef void shuffle(Entry* entries, int64_t n, uint64_t random) noexcept nogil:
    cdef int64_t i, j
    for i in range(1, n):
        j = (draw(&random) >> 32) * (i + 1) >> 32
        entries[i], entries[j] = entries[j], entries[i]


cdef double fit_tile(
    const Entry* entries, int64_t n, float* words, float* contexts, int64_t stride, float rate,
    float log_cap, float power
) noexcept nogil:
    """A row is a vector and then its sums of squared steps. The biases are part of the vectors."""
    cdef int64_t i, v
    cdef float* a
    cdef float* b
    cdef float error, weight, slope
    cdef double loss = 0
    cdef vec total, x, y, dx, dy, sum_a, sum_b
    for i in range(n):
        fetch(words + 2 * stride * entries[min(i + 3, n - 1)].word, 2 * stride)
        fetch(contexts + 2 * stride * entries[min(i + 3, n - 1)].context, 2 * stride)
        a, b = words + 2 * stride * entries[i].word, contexts + 2 * stride * entries[i].context
        total = splat(0)
        for v in range(stride // WIDTH):
            total = total + load(a + v * WIDTH) * load(b + v * WIDTH)
        weight = expf(power * min(entries[i].log_count - log_cap, 0))
        error = lane_sum(total) - entries[i].log_count
        loss += weight * error * error
        slope = rate * weight * error
        for v in range(stride // WIDTH):
            x, y = load(a + v * WIDTH), load(b + v * WIDTH)
            dx, dy = splat(slope) * y, splat(slope) * x
            sum_a, sum_b = load(a + stride + v * WIDTH) + dx * dx, load(b + stride + v * WIDTH) + dy * dy
            store(a + v * WIDTH, x - dx * inverse_root(sum_a))
            store(b + v * WIDTH, y - dy * inverse_root(sum_b))
            store(a + stride + v * WIDTH, sum_a)
            store(b + stride + v * WIDTH, sum_b)
    return loss


def fit_tiles(
    const int64_t[::1] offsets, entry_array, const int64_t[::1] tiles, words, contexts, float rate, float cap,
    float power, int threads
):
    """One pass over tiles that share no group. Gives the sum of the weighted squared errors."""
    cdef const Entry* entries = <Entry*>uint8_data(entry_array)
    cdef float* a = float_data(words.reshape(-1))
    cdef float* b = float_data(contexts.reshape(-1))
    cdef int64_t i, stride = words.shape[1] // 2
    loss_array = np.zeros(tiles.shape[0])
    cdef double* losses = double_data(loss_array)
    for i in prange(tiles.shape[0], nogil=True, num_threads=threads, schedule="dynamic"):
        losses[i] = fit_tile(
            entries + offsets[tiles[i]], offsets[tiles[i] + 1] - offsets[tiles[i]], a, b, stride, rate, log(cap), power
        )
    return loss_array.sum()
