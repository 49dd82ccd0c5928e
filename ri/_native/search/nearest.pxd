# Reducing tiles to each query's k nearest rows.
#
# Nearly every cosine is below the threshold of its heap, and a few SIMD comparisons dismiss a whole
# line. The cosines that are left are the *candidates*.

from libc.math cimport NAN
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from ri._native.common.atomics cimport load_relaxed, lock, store_relaxed, unlock
from ri._native.common.bits cimport lowest_bit
from ri._native.common.cache cimport CACHE_LINE_BYTES, CACHE_LINE_FLOATS, prefetch
from ri._native.common.simd cimport WIDTH, at_least, load, splat, vec
from ri._native.search.dots cimport dense_dot
from ri._native.search.heaps cimport heap_push, make_key
from ri._native.search.layout cimport LANES, TILE_ROWS, VECS_PER_LINE, MatrixLayout, Tile, dense_row

cdef enum:
    KEYS_PER_CACHE_LINE = CACHE_LINE_BYTES // 8

    # How many lines with candidates ahead a row's memory is fetched, and how much of it at most.
    CANDIDATE_PREFETCH_LINES = 4
    HEAP_PREFETCH_CACHE_LINES = 4
    ROW_PREFETCH_CACHE_LINES = 8


# A heap for each query, shared by all threads. `NearestNeighbors` owns the arrays.
cdef struct NeighborHeaps:
    uint64_t* keys  # queries x k
    float* thresholds  # of each heap; read without the lock, since an old value only lets more candidates through
    uint8_t* locks  # one for each heap
    int64_t k
    bint symmetric  # every row is a query and each pair comes once, so a cosine goes to the heaps of both its ends


cdef inline float push_neighbor(
    const NeighborHeaps* heaps, int64_t query, float cosine, int64_t neighbor
) noexcept nogil:
    """Push a neighbour onto a query's heap under its lock, and give the heap's new threshold."""
    lock(heaps.locks + query)
    cdef float threshold = heap_push(heaps.keys + query * heaps.k, heaps.k, make_key(cosine, neighbor))
    store_relaxed(heaps.thresholds + query, threshold)
    unlock(heaps.locks + query)
    return threshold


cdef inline float threshold_of_row(const NeighborHeaps* heaps, int64_t row) noexcept nogil:
    """The threshold of a row's own heap, or NaN if rows have no heaps.

    No number would do in place of NaN, since wrong lengths can give a cosine above any number.
    """
    return load_relaxed(heaps.thresholds + row) if heaps.symmetric else NAN


cdef inline uint32_t candidate_lanes(
    const float* line, const float* query_thresholds, float row_threshold
) noexcept nogil:
    """A bit for each lane of a tile's line whose cosine reaches the threshold of its query or of the row."""
    cdef uint32_t lanes = 0
    cdef uint32_t for_query, for_row
    cdef vec cosines
    cdef int64_t part

    for part in range(VECS_PER_LINE):
        cosines = load(line + part * WIDTH)
        for_query = at_least(cosines, load(query_thresholds + part * WIDTH))
        for_row = at_least(cosines, splat(row_threshold))
        lanes |= (for_query | for_row) << (part * WIDTH)
    return lanes


cdef inline void push_candidates(
    const NeighborHeaps* heaps, const Tile* tile, int64_t line, uint32_t lanes, float* query_thresholds
) noexcept nogil:
    """Push the given lanes of one line onto the heaps of both their ends, and update `query_thresholds`."""
    cdef const MatrixLayout* matrix = tile.quantized_matrix
    cdef int64_t row = tile.first_row + line
    cdef float row_threshold = threshold_of_row(heaps, row)
    cdef int64_t lane, query
    cdef float cosine

    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        query = tile.first_query + lane
        cosine = tile.cosines[line * LANES + lane]
        if matrix:  # that was only an upper bound
            cosine = dense_dot(dense_row(matrix, row), dense_row(matrix, query), matrix.dim)
            cosine *= matrix.scales[row] * matrix.scales[query]
        if cosine >= query_thresholds[lane]:
            query_thresholds[lane] = push_neighbor(heaps, query, cosine, row)
        if cosine >= row_threshold:
            row_threshold = push_neighbor(heaps, row, cosine, query)


cdef inline void push_tile(const NeighborHeaps* heaps, const Tile* tile) noexcept nogil:
    """Push all the candidates of a tile.

    The lines that have any are listed first, so that their memory is on its way when they are pushed.
    """
    cdef const MatrixLayout* matrix = tile.quantized_matrix
    cdef float query_thresholds[LANES]
    cdef int64_t listed_lines[TILE_ROWS]
    cdef uint32_t listed_lanes[TILE_ROWS]
    cdef int64_t listed = 0
    cdef int64_t lane, line, row, i, ahead, cache_line
    cdef float row_threshold
    cdef uint32_t lanes

    for lane in range(LANES):
        query_thresholds[lane] = load_relaxed(heaps.thresholds + tile.first_query + lane)

    for line in range(tile.rows):
        row_threshold = threshold_of_row(heaps, tile.first_row + line)
        lanes = candidate_lanes(tile.cosines + line * LANES, query_thresholds, row_threshold)
        # Without a branch: a line that has no candidates is overwritten by the next.
        listed_lines[listed] = line
        listed_lanes[listed] = lanes
        listed += lanes != 0

    for ahead in range(listed + CANDIDATE_PREFETCH_LINES):
        if ahead < listed:
            row = tile.first_row + listed_lines[ahead]
            if heaps.symmetric:
                for cache_line in range(min(heaps.k // KEYS_PER_CACHE_LINE + 1, HEAP_PREFETCH_CACHE_LINES)):
                    prefetch(heaps.keys + row * heaps.k + cache_line * KEYS_PER_CACHE_LINE)
            if matrix:
                for cache_line in range(min(matrix.dim // CACHE_LINE_FLOATS + 1, ROW_PREFETCH_CACHE_LINES)):
                    prefetch(dense_row(matrix, row) + cache_line * CACHE_LINE_FLOATS)
        i = ahead - CANDIDATE_PREFETCH_LINES
        if i >= 0:
            push_candidates(heaps, tile, listed_lines[i], listed_lanes[i], query_thresholds)
