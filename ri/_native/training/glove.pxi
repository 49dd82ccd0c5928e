# GloVe by AdaGrad.
#
# Words are dealt into groups, and the counts of one group of words with one group of contexts make a tile, whose
# rows fit in the cache. Tiles that share no group run at once, so the result does not depend on the threads.

cdef enum:
    PREFETCH_DISTANCE = 3  # entries


cdef struct Entry:
    uint32_t word, context
    float log_count


def split_into_tiles(start_array, cell_array, uint32_t groups, uint64_t seed, int threads):
    """Sort the cells of a sparse matrix of counts into tiles, shuffle each, and give (offsets, entries).

    Word w is in group `w % groups`. Tile `t = word_group * groups + context_group` has the entries from
    `offsets[t]` to `offsets[t + 1]`. The entries come as bytes.
    """
    cdef const int64_t* starts = int64_data(start_array)
    cdef const Cell* cells = <Cell*>uint8_data(cell_array)
    cdef int64_t word_count = len(start_array) - 1
    offset_array = np.zeros(groups * groups + 1, np.int64)
    entry_array = np.empty(starts[word_count] * sizeof(Entry), np.uint8)
    cdef int64_t* offsets = int64_data(offset_array)
    cdef Entry* entries = <Entry*>uint8_data(entry_array)
    cdef int64_t group, tile

    # A counting sort. Tile t's cursor is offsets[t + 1]: first its size, then its start, and at last its end.
    cdef int64_t* cursors = offsets + 1
    for group in prange(groups, nogil=True, num_threads=threads, schedule="dynamic"):
        scatter_group(starts, cells, word_count, group, groups, cursors + group * groups, NULL)
    sizes = offset_array[1:]
    offset_array[1:] = np.cumsum(sizes) - sizes
    for group in prange(groups, nogil=True, num_threads=threads, schedule="dynamic"):
        scatter_group(starts, cells, word_count, group, groups, cursors + group * groups, entries)

    for tile in prange(groups * groups, nogil=True, num_threads=threads, schedule="dynamic"):
        shuffle(entries + offsets[tile], offsets[tile + 1] - offsets[tile], mix(seed + tile))
    return offset_array, entry_array


cdef void scatter_group(
    const int64_t* starts,
    const Cell* cells,
    int64_t word_count,
    int64_t group,
    uint32_t groups,
    int64_t* cursors,
    Entry* entries,
) noexcept nogil:
    """Write the cells of a group's words at the cursors of their tiles. With no `entries`, only count them."""
    cdef int64_t word = group
    cdef int64_t i
    cdef uint32_t context_group
    while word < word_count:
        for i in range(starts[word], starts[word + 1]):
            context_group = cells[i].context % groups
            if entries != NULL:
                entries[cursors[context_group]] = Entry(word, cells[i].context, logf(cells[i].weight))
            cursors[context_group] += 1
        word += groups


cdef void shuffle(Entry* entries, int64_t count, uint64_t random_state) noexcept nogil:
    """Fisher and Yates's shuffle."""
    cdef int64_t i, j
    for i in range(1, count):
        j = random_below(draw(&random_state), i + 1)
        entries[i], entries[j] = entries[j], entries[i]


cdef inline float dot(const float* left, const float* right, int64_t size) noexcept nogil:
    cdef vec sums = splat(0)
    cdef int64_t part
    for part in range(size // WIDTH):
        sums += load(left + part * WIDTH) * load(right + part * WIDTH)
    return lane_sum(sums)


cdef inline void adagrad_step(float* word, float* context, int64_t size, float scaled_error) noexcept nogil:
    """Update two vectors of `size` floats. Each is followed by the sums of its squared gradients."""
    cdef vec word_part, context_part, word_gradient, context_gradient, word_squares, context_squares
    cdef int64_t part, at
    for part in range(size // WIDTH):
        at = part * WIDTH
        word_part = load(word + at)
        context_part = load(context + at)
        word_gradient = splat(scaled_error) * context_part
        context_gradient = splat(scaled_error) * word_part
        word_squares = load(word + size + at) + word_gradient * word_gradient
        context_squares = load(context + size + at) + context_gradient * context_gradient
        store(word + at, word_part - word_gradient * inverse_root(word_squares))
        store(context + at, context_part - context_gradient * inverse_root(context_squares))
        store(word + size + at, word_squares)
        store(context + size + at, context_squares)


cdef double fit_tile(
    const Entry* entries,
    int64_t count,
    float* word_rows,
    float* context_rows,
    int64_t vector_size,
    float rate,
    float log_x_max,
    float alpha,
) noexcept nogil:
    """Take a step for each entry, and give the sum of the weighted squared errors."""
    cdef int64_t stride = 2 * vector_size
    cdef const Entry* upcoming
    cdef float* word
    cdef float* context
    cdef float prediction, error, weight
    cdef double loss = 0
    cdef int64_t i
    for i in range(count):
        upcoming = entries + min(i + PREFETCH_DISTANCE, count - 1)
        prefetch_row(word_rows + stride * upcoming.word, stride)
        prefetch_row(context_rows + stride * upcoming.context, stride)

        word = word_rows + stride * entries[i].word
        context = context_rows + stride * entries[i].context
        prediction = dot(word, context, vector_size)  # the biases are part of the vectors
        weight = expf(alpha * min(entries[i].log_count - log_x_max, 0))  # min(count / x_max, 1) ** alpha
        error = prediction - entries[i].log_count
        loss += weight * error * error
        adagrad_step(word, context, vector_size, rate * weight * error)
    return loss


def fit_tiles(
    const int64_t[::1] offsets,
    entry_array,
    const int64_t[::1] tiles,
    word_array,
    context_array,
    *,
    float rate,
    float x_max,
    float alpha,
    int threads,
):
    """Make one pass over tiles that share no group, and give the sum of the weighted squared errors.

    A row of `word_array` or `context_array` is a vector, and then AdaGrad's sums for it.
    """
    cdef const Entry* entries = <Entry*>uint8_data(entry_array)
    cdef float* word_rows = float_data(word_array.reshape(-1))
    cdef float* context_rows = float_data(context_array.reshape(-1))
    cdef int64_t vector_size = word_array.shape[1] // 2
    cdef float log_x_max = log(x_max)
    loss_array = np.zeros(tiles.shape[0])  # summed afterwards, in an order that the threads cannot change
    cdef double* losses = double_data(loss_array)
    cdef int64_t i, start, count
    for i in prange(tiles.shape[0], nogil=True, num_threads=threads, schedule="dynamic"):
        start = offsets[tiles[i]]
        count = offsets[tiles[i] + 1] - start
        losses[i] = fit_tile(entries + start, count, word_rows, context_rows, vector_size, rate, log_x_max, alpha)
    return loss_array.sum()
