# Summing one sparse row in a dense array, and putting its columns in order.

from libc.stdint cimport int64_t, uint32_t, uint64_t

from ri._native.common.bits cimport lowest_bit
from ri._native.counts.cell cimport Cell

cdef enum:
    BLOCK_BITS = 64  # a bitmap is an array of blocks, each a uint64_t
    BLOCK_SHIFT = 6  # log2 of that


# One thread's scratch memory for a row. `values` and `bitmap` are all zero between rows.
cdef struct Accumulator:
    int64_t* values  # the sum so far in each column
    uint32_t* touched  # the columns whose sum is not zero, with `sorting_room` to spare
    uint64_t* bitmap  # `sorting_room` blocks, for `sort_distinct`
    int64_t columns


cdef inline int64_t sorting_room(int64_t columns) noexcept nogil:
    """An upper bound on the blocks in all levels of `sort_distinct`, of which each is 1/64 of the last."""
    return columns // 32 + 64


cdef inline int64_t accumulate(
    int64_t* values, uint32_t* touched, int64_t touched_count, uint32_t column, int64_t amount
) noexcept nogil:
    """Add a positive amount to a column, and give the new number of touched columns."""
    cdef int64_t previous = values[column]
    values[column] = previous + amount
    # To avoid a branch, the column is always listed, and the list grows only if it was new.
    touched[touched_count] = column
    return touched_count + (previous == 0)


cdef inline void sort_distinct(uint32_t* numbers, int64_t count, uint64_t* bitmap, int64_t limit) noexcept nogil:
    """Sort distinct numbers below `limit` in linear time, by setting their bits and reading them back.

    So that empty blocks need not be scanned, the used ones are listed, and that list is sorted in
    the same way, in the room behind `numbers` and `bitmap`. The bitmap is left all zero.
    """
    if count < 2:
        return
    cdef uint32_t* used_blocks = numbers + count
    cdef int64_t used_count = 0
    cdef int64_t block_count = (limit + BLOCK_BITS - 1) >> BLOCK_SHIFT
    cdef int64_t i
    cdef uint32_t block
    cdef uint64_t bits

    for i in range(count):
        block = numbers[i] >> BLOCK_SHIFT
        bits = bitmap[block]
        bitmap[block] = bits | (1ULL << (numbers[i] & (BLOCK_BITS - 1)))
        used_blocks[used_count] = block
        used_count += bits == 0

    sort_distinct(used_blocks, used_count, bitmap + block_count, block_count)

    cdef uint32_t* out = numbers
    for i in range(used_count):
        block = used_blocks[i]
        bits = bitmap[block]
        bitmap[block] = 0
        while bits:
            out[0] = (block << BLOCK_SHIFT) | lowest_bit(bits)
            out += 1
            bits &= bits - 1  # clears the lowest bit


cdef inline void sort_touched(Accumulator* accumulator, int64_t touched_count) noexcept nogil:
    """Put the touched columns in rising order."""
    sort_distinct(accumulator.touched, touched_count, accumulator.bitmap, accumulator.columns)


cdef inline void sort_cells(Cell* cells, int64_t count, Accumulator* accumulator) noexcept nogil:
    """Put cells with distinct contexts in order. The accumulator must be empty, and is left so."""
    cdef float* weight_of = <float*>accumulator.values
    cdef uint32_t* contexts = accumulator.touched
    cdef int64_t i
    for i in range(count):
        contexts[i] = cells[i].context
        weight_of[contexts[i]] = cells[i].weight
    sort_touched(accumulator, count)
    for i in range(count):
        cells[i] = Cell(contexts[i], weight_of[contexts[i]])
        weight_of[contexts[i]] = 0
