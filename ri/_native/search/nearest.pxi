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
    if rank > heap[0] and k <= 4 * WIDTH:  # a short heap stays sorted, which takes no branches
        for at in range(k - 1):
            heap[at] = min(max(heap[at], rank), heap[at + 1])
        heap[k - 1] = max(heap[k - 1], rank)
    elif rank > heap[0]:
        while child < k:
            child += (child + 1 < k) & (heap[min(child + 1, k - 1)] < heap[child])
            if heap[child] >= rank:
                break
            heap[at] = heap[child]
            at, child = child, 2 * child + 1
        heap[at] = rank
    return cosine_of(heap[0])


def unpack_heaps(heaps):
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


def top_k(const float[::1] cosines, int64_t k):
    """(rows, cosines) of the k largest that are not NaN."""
    heap_array = np.zeros(k, np.uint64)
    cdef uint64_t* heap = uint64_data(heap_array)
    cdef float bar = -2
    cdef int64_t row
    with nogil:
        for row in range(cosines.shape[0]):
            if cosines[row] > bar:
                bar = offer(heap, k, rank_of(cosines[row], row))
    return unpack_heaps(heap_array)


cdef class NearestNeighbors(Reducer):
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
        self.heaps, self.bars = uint64_data(self.heap_array.reshape(-1)), float_data(self.bar_array)
        self.locks = uint8_data(self.lock_array)

    cdef inline float put(self, int64_t owner, float cosine, int64_t other) noexcept nogil:
        lock(self.locks + owner)
        cdef float bar = offer(self.heaps + owner * self.k, self.k, rank_of(cosine, other))
        store_relaxed(self.bars + owner, bar)
        unlock(self.locks + owner)
        return bar

    cdef inline float bar_of_row(self, int64_t row) noexcept nogil:
        """NaN if rows have no heaps: wrong lengths can give a cosine above any number."""
        return load_relaxed(self.bars + row) if self.mutual else NAN

    cdef inline void settle(self, const Tile* tile, int64_t r, uint32_t lanes, float* bars) noexcept nogil:
        """Offer the given lanes of one line to both their ends."""
        cdef const Layout* m = tile.screened
        cdef int64_t lane, query, row = tile.row + r
        cdef float cosine, row_bar = self.bar_of_row(row)
        while lanes:
            lane = lowest_bit(lanes)
            lanes &= lanes - 1
            query, cosine = tile.query + lane, tile.cosines[r * LANES + lane]
            if m:
                cosine = dense_dot(m.dense + row * m.dim, m.dense + query * m.dim, m.dim)
                cosine *= m.scales[row] * m.scales[query]
            if cosine >= bars[lane]:
                bars[lane] = self.put(query, cosine, row)
            if cosine >= row_bar:
                row_bar = self.put(row, cosine, query)

    cdef void take(self, const Tile* tile, int thread) noexcept nogil:
        """Finds the lines that matter first, so that their memory is on its way when they are settled."""
        cdef float bars[LANES]
        cdef uint32_t lanes[TILE_ROWS]
        cdef int64_t found[TILE_ROWS]
        cdef int64_t i, r, v, n = 0
        cdef const Layout* m = tile.screened
        cdef vec line, row_bar
        cdef uint32_t hits
        for i in range(LANES):
            bars[i] = load_relaxed(self.bars + tile.query + i)
        for r in range(tile.rows):
            hits, row_bar = 0, splat(self.bar_of_row(tile.row + r))
            for v in range(VECS):
                line = load(tile.cosines + r * LANES + v * WIDTH)
                hits |= (at_least(line, load(bars + v * WIDTH)) | at_least(line, row_bar)) << v * WIDTH
            found[n], lanes[n] = r, hits
            n += hits != 0
        for i in range(n + 4):
            if i < n:
                r = tile.row + found[i]
                for v in range(min(self.k // 8 + 1, 4) if self.mutual else 0):
                    prefetch(self.heaps + r * self.k + 8 * v)
                for v in range(min(m.dim // 16 + 1, 8) if m else 0):
                    prefetch(m.dense + r * m.dim + 16 * v)
            if i >= 4:
                self.settle(tile, found[i - 4], lanes[i - 4], bars)
