# Counting the pairs of a tile by their angle.
#
# Angles are binned into *slots* of 1/160 degree. Exactly 90 degrees has a slot of its own, since
# sparse vectors pile up there; the slots above it are moved up by one.

from libc.math cimport fabsf, isnan, llrint, sqrtf
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from ri._native.common.bits cimport lowest_bit
from ri._native.common.simd cimport WIDTH, at_least, load, splat
from ri._native.search.layout cimport LANES, TILE_ROWS, VECS_PER_LINE, Tile

cdef enum:
    SLOTS_IN_DEGREE = 160
    RIGHT_ANGLE_SLOT = 90 * SLOTS_IN_DEGREE
    LAST_SLOT = 180 * SLOTS_IN_DEGREE
    NO_PAIR = LAST_SLOT + 1  # the slot for NaN
    HISTOGRAM_WIDTH = NO_PAIR + 15  # all of those, and padding so that two threads share no cache line
    RADII_IN_DEGREE = 10  # radii lie on a grid of 0.1 degree


cdef inline float arc_cosine(float x) noexcept nogil:
    """In radians, for x from 0 to 1. This is formula 4.4.46 of Abramowitz and Stegun, which vectorises.

    The casts keep the arithmetic in float32.
    """
    cdef float polynomial = <float>-0.0012624911
    polynomial = polynomial * x + <float>0.0066700901
    polynomial = polynomial * x - <float>0.0170881256
    polynomial = polynomial * x + <float>0.0308918810
    polynomial = polynomial * x - <float>0.0501743046
    polynomial = polynomial * x + <float>0.0889789874
    polynomial = polynomial * x - <float>0.2145988016
    polynomial = polynomial * x + <float>1.5707963050
    return polynomial * sqrtf(<float>1 - x)


cdef inline void find_slots(const float* cosines, int32_t* slots, int64_t count) noexcept nogil:
    """Write the slot of each cosine. The loop only selects and never branches, so that the compiler vectorises it."""
    cdef double degrees_in_radian = 57.29577951308232
    cdef float slots_in_radian = SLOTS_IN_DEGREE * degrees_in_radian
    cdef float cosine, magnitude
    cdef int32_t acute_slot, slot
    cdef int64_t i

    for i in range(count):
        cosine = cosines[i]
        magnitude = fabsf(cosine)
        magnitude = magnitude if magnitude < <float>1 else <float>1  # NaN too becomes 1
        acute_slot = <int32_t>(arc_cosine(magnitude) * slots_in_radian)
        acute_slot = acute_slot if acute_slot < RIGHT_ANGLE_SLOT - 1 else RIGHT_ANGLE_SLOT - 1
        slot = acute_slot if cosine > 0 else LAST_SLOT - acute_slot
        slot = RIGHT_ANGLE_SLOT if cosine == 0 else slot
        slots[i] = NO_PAIR if isnan(cosine) else slot


cdef inline int64_t count_slots_within(double radius) noexcept nogil:
    """The number of slots inside a radius in degrees, which is first put on its grid."""
    cdef int64_t slots = llrint(RADII_IN_DEGREE * radius) * (SLOTS_IN_DEGREE // RADII_IN_DEGREE)
    if slots >= RIGHT_ANGLE_SLOT:
        return slots + 1
    return slots


cdef inline void count_by_slot(void* histograms, const Tile* tile, int thread) noexcept nogil:
    """Add a tile's pairs to this thread's row of `histograms`, an int64 matrix that is HISTOGRAM_WIDTH wide.

    The signature is that of `ReduceTile`.
    """
    cdef int64_t* histogram = <int64_t*>histograms + thread * HISTOGRAM_WIDTH
    cdef int64_t pairs = tile.rows * LANES
    cdef int32_t slots[TILE_ROWS * LANES]
    cdef int64_t i

    find_slots(tile.cosines, slots, pairs)
    for i in range(pairs):
        histogram[slots[i]] += 1


cdef inline void count_by_ring(
    const Tile* tile, const uint8_t* ring_of, float lowest, uint32_t* counts, int64_t counts_width
) noexcept nogil:
    """Add each pair whose cosine reaches `lowest` to counts[row, ring_of[slot]], for the rows at both its ends."""
    cdef int32_t slots[LANES]
    cdef const float* line
    cdef uint32_t near_lanes
    cdef int64_t i, part, lane, ring

    for i in range(tile.rows):
        line = tile.cosines + i * LANES
        near_lanes = 0
        for part in range(VECS_PER_LINE):
            near_lanes |= at_least(load(line + part * WIDTH), splat(lowest)) << (part * WIDTH)
        if not near_lanes:
            continue

        find_slots(line, slots, LANES)
        while near_lanes:
            lane = lowest_bit(near_lanes)
            near_lanes &= near_lanes - 1
            ring = ring_of[slots[lane]]
            counts[(tile.first_row + i) * counts_width + ring] += 1
            counts[(tile.first_query + lane) * counts_width + ring] += 1
