# The k largest cosines. A cosine and its row make one integer that orders by cosine and then by
# falling row, so the outcome does not depend on the order of the offers.

cdef inline uint64_t rank_of(float cosine, int64_t row) noexcept nogil:
    cdef uint32_t bits
    cosine += 0  # -0 becomes 0
    memcpy(&bits, &cosine, 4)
    return <uint64_t>(~bits if bits >> 31 else bits | 0x80000000U) << 32 | <uint32_t>~row


cdef inline float cosine_of(uint64_t rank) noexcept nogil:
    cdef uint32_t bits = rank >> 32
    cdef float cosine
    bits = bits & 0x7FFFFFFFU if bits >> 31 else ~bits
    memcpy(&cosine, &bits, 4)
    return cosine if rank else -2


cdef inline float offer(uint64_t* heap, int64_t k, uint64_t rank) noexcept nogil:
    """Keep the k highest ranks in a heap that starts as zeros. Gives the cosine to beat."""
    cdef int64_t at = 0, child = 1
    if rank > heap[0]:
        while child < k:
            child += (child + 1 < k) & (heap[min(child + 1, k - 1)] < heap[child])
            if heap[child] >= rank:
                break
            heap[at] = heap[child]
            at, child = child, 2 * child + 1
        heap[at] = rank
    return cosine_of(heap[0])


def unpack(heaps):
    """(rows, cosines) of heaps, best first. An unfilled place has row -1 and cosine NaN."""
    ranks = np.ascontiguousarray(np.sort(heaps)[..., ::-1]).reshape(-1)
    rows, cosines = np.empty(heaps.shape, np.int64), np.empty(heaps.shape, np.float32)
    cdef const uint64_t[::1] source = ranks
    cdef int64_t[::1] row_of = rows.reshape(-1)
    cdef float[::1] values = cosines.reshape(-1)
    cdef int64_t i
    for i in range(source.shape[0]):
        row_of[i] = <int64_t><uint32_t>~source[i] if source[i] else -1
        values[i] = max(min(cosine_of(source[i]), 1), -1) if source[i] else NAN
    return rows, cosines


def largest(const float[::1] cosines, int64_t k):
    """(rows, cosines) of the k largest that are not NaN."""
    heap_array = np.zeros(k, np.uint64)
    cdef uint64_t* heap = u64(heap_array)
    cdef float bar = -2
    cdef int64_t row
    with nogil:
        for row in range(cosines.shape[0]):
            if cosines[row] > bar:
                bar = offer(heap, k, rank_of(cosines[row], row))
    return unpack(heap_array)


cdef class Nearest(Reducer):
    """Each query's k nearest rows. If each pair comes once, it is `mutual`, and serves both ends."""

    cdef readonly object heap_array
    cdef object bar_array, lock_array
    cdef uint64_t* heaps
    cdef float* bars
    cdef uint8_t* locks
    cdef int64_t k
    cdef bint mutual

    def __init__(self, int64_t rows, int64_t k, bint mutual):
        self.heap_array, self.k, self.mutual = np.zeros((rows, k), np.uint64), k, mutual
        self.bar_array, self.lock_array = np.full(rows + LANES, -2, np.float32), np.zeros(rows, np.uint8)
        self.heaps, self.bars = u64(self.heap_array.reshape(-1)), f32(self.bar_array)
        self.locks = u8(self.lock_array)

    cdef inline float put(self, int64_t owner, float cosine, int64_t other) noexcept nogil:
        lock(self.locks + owner)
        cdef float bar = offer(self.heaps + owner * self.k, self.k, rank_of(cosine, other))
        poke(self.bars + owner, bar)
        unlock(self.locks + owner)
        return bar

    cdef void take(self, const Tile* tile, int thread) noexcept nogil:
        cdef float bars[LANES]
        cdef const float* line
        cdef uint32_t for_query, for_row
        cdef int64_t r, v, lane
        cdef vec row_bar
        for lane in range(LANES):
            bars[lane] = peek(self.bars + tile.query + lane)
        for r in range(tile.rows):
            line, row_bar = tile.cosines + r * LANES, splat(peek(self.bars + tile.row + r) if self.mutual else 2)
            for_query = for_row = 0
            for v in range(VECS):
                for_query |= at_least(load(line + v * WIDTH), load(bars + v * WIDTH)) << v * WIDTH
                for_row |= at_least(load(line + v * WIDTH), row_bar) << v * WIDTH
            while for_query:
                lane = lowest_bit(for_query)
                bars[lane] = self.put(tile.query + lane, line[lane], tile.row + r)
                for_query &= for_query - 1
            while for_row:
                lane = lowest_bit(for_row)
                self.put(tile.row + r, line[lane], tile.query + lane)
                for_row &= for_row - 1
