# Counting pairs by angle, in slots of 1/160 degree. Exactly 90 degrees has a slot of its own, since
# sparse vectors pile up there; the slots above it are moved up by one.

cdef enum:
    PER_DEGREE = 160
    RIGHT_ANGLE = 90 * 160
    NO_PAIR = 180 * 160 + 1

SLOTS_PER_DEGREE, SLOTS = PER_DEGREE, NO_PAIR


cdef inline void find_slots(const float* cosines, int32_t* slots, int64_t n) noexcept nogil:
    """The arc cosine is formula 4.4.46 of Abramowitz and Stegun, which the compiler can vectorise."""
    cdef float c, x, p
    cdef int32_t slot
    cdef int64_t i
    for i in range(n):
        c = cosines[i]
        x = fabsf(c)
        x = x if x < <float>1 else <float>1
        p = <float>-0.0012624911 * x + <float>0.0066700901
        p = (p * x - <float>0.0170881256) * x + <float>0.0308918810
        p = (p * x - <float>0.0501743046) * x + <float>0.0889789874
        p = (p * x - <float>0.2145988016) * x + <float>1.5707963050
        slot = <int32_t>(p * sqrtf(<float>1 - x) * <float>(PER_DEGREE * 57.29577951308232))
        slot = slot if slot < RIGHT_ANGLE - 1 else RIGHT_ANGLE - 1
        slot = slot if c > 0 else NO_PAIR - 1 - slot
        slot = RIGHT_ANGLE if c == 0 else slot
        slots[i] = slot if c == c else NO_PAIR


def slots_of(cosines):
    slots = np.empty(len(cosines), np.int32)
    find_slots(float_data(cosines), int32_data(slots), len(cosines))
    return slots


cpdef int64_t slots_within(double radius) noexcept nogil:
    """The slots inside a radius, which is put on the grid of 0.1 degree."""
    cdef int64_t slots = llrint(10 * radius) * (PER_DEGREE // 10)
    return slots + (slots >= RIGHT_ANGLE)


cdef void count_slots(void* lines, const Tile* tile, int thread) noexcept nogil:
    cdef int32_t slots[TILE_ROWS * LANES]
    cdef int64_t* counts = <int64_t*>lines + thread * (NO_PAIR + 15)
    cdef int64_t i, n = tile.rows * LANES
    find_slots(tile.cosines, slots, n)
    for i in range(n):
        counts[slots[i]] += 1


cdef class AngleHistogram(Reducer):
    """The pairs in each slot."""

    cdef object array
    cdef int64_t* counts

    def __init__(self, int threads):
        self.array = np.zeros((threads, NO_PAIR + 15), np.int64)
        self.counts = int64_data(self.array.reshape(-1))

    cdef void take(self, const Tile* tile, int thread) noexcept nogil:
        count_slots(self.counts, tile, thread)

    def total(self):
        return self.array.sum(axis=0)[:NO_PAIR]


cdef void count_rings(
    const Tile* tile, const uint8_t* ring_of, int64_t rings, float lowest, uint32_t* counts
) noexcept nogil:
    cdef int32_t slots[LANES]
    cdef const float* line
    cdef uint32_t near
    cdef int64_t r, v, lane, ring
    for r in range(tile.rows):
        line, near = tile.cosines + r * LANES, 0
        for v in range(VECS):
            near |= at_least(load(line + v * WIDTH), splat(lowest)) << v * WIDTH
        if near:
            find_slots(line, slots, LANES)
        while near:
            lane = lowest_bit(near)
            ring = ring_of[slots[lane]]
            counts[(tile.row + r) * (rings + 1) + ring] += 1
            counts[(tile.query + lane) * (rings + 1) + ring] += 1
            near &= near - 1


cdef class RadiusCounter(Reducer):
    """Each row's neighbours between successive radii, from a sweep in which each pair comes once.

    `ring_of` has each slot's ring, or `rings` beyond the last. No cosine below `lowest` is in one.
    """

    cdef object array, ring_array
    cdef uint32_t* counts
    cdef const uint8_t* ring_of
    cdef int64_t rows, rings
    cdef float lowest

    def __init__(self, rows, ring_of, rings, lowest, threads):
        self.array, self.ring_array = np.zeros((threads, rows, rings + 1), np.uint32), ring_of
        self.counts, self.ring_of = uint32_data(self.array.reshape(-1)), uint8_data(ring_of)
        self.rows, self.rings, self.lowest = rows, rings, lowest

    cdef void take(self, const Tile* tile, int thread) noexcept nogil:
        count_rings(
            tile, self.ring_of, self.rings, self.lowest, self.counts + thread * self.rows * (self.rings + 1)
        )

    def total(self):
        return self.array.sum(axis=0, dtype=np.int64)[:, :self.rings]
