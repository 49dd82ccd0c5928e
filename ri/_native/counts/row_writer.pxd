# Sparse rows: how they are packed, summed and written in parallel.
#
# A packed row of counts is a run of cells in rising column order. A cell is two bytes for the
# columns skipped since the last cell and one for its count less one. A field that is all ones
# is followed by its true value in LEB128.

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport realloc
from libc.string cimport memcpy

from ri._native.common.bits cimport lowest_bit
from ri._native.counts.cell cimport Cell
from ri._native.text.token_ids cimport BREAK

cdef enum:
    MAX_CELL_BYTES = 18
    OUT_OF_MEMORY = 1
    BAD_COUNTS = 2


cdef struct Buffer:
    uint8_t* data
    int64_t size, capacity
    int64_t padding[5]  # a cache line for each, as threads write to neighbouring buffers


# A row being summed. `values` and `bits` are all zero between rows.
cdef struct Sums:
    int64_t* values
    uint32_t* touched
    uint64_t* bits
    int64_t columns


cdef struct Cursor:
    const uint8_t* at
    const uint8_t* end
    int64_t column, count, columns
    bint damaged


cdef class RowWriter:
    cdef Buffer* buffers
    cdef Sums* sums
    cdef int threads, tasks
    cdef list arrays

    cdef int write_row(self, int64_t row, Sums* sums, Buffer* out) noexcept nogil
    cdef int write_rows(self, int64_t start, int64_t stop, Sums* sums, Buffer* out, int64_t* sizes) noexcept nogil
    cdef object keep(self, array)


cdef inline uint8_t* reserve(Buffer* buffer, int64_t more) noexcept nogil:
    """Where `more` bytes can be appended, or NULL."""
    cdef void* data
    if buffer.size + more >= buffer.capacity:
        data = realloc(buffer.data, 2 * (buffer.size + more) + 4096)
        if data == NULL:
            return NULL
        buffer.data, buffer.capacity = <uint8_t*>data, 2 * (buffer.size + more) + 4096
    return buffer.data + buffer.size


cdef inline uint8_t* put_number(uint8_t* out, uint64_t number) noexcept nogil:
    while number >= 128:
        out[0] = number | 128
        out, number = out + 1, number >> 7
    out[0] = number
    return out + 1


cdef inline uint8_t* put_cell(uint8_t* out, uint64_t gap, uint64_t count) noexcept nogil:
    cdef uint32_t cell
    count -= 1
    if gap < 0xFFFF and count < 0xFF:
        cell = gap | count << 16
        memcpy(out, &cell, 4)
        return out + 3
    cell = min(gap, 0xFFFFU) | min(count, 0xFFU) << 16
    memcpy(out, &cell, 4)
    out += 3
    if gap >= 0xFFFF:
        out = put_number(out, gap)
    return put_number(out, count) if count >= 0xFF else out


cdef inline Cursor open_row(const uint8_t* data, const int64_t* offsets, int64_t row, int64_t columns) noexcept nogil:
    return Cursor(data + offsets[row], data + offsets[row + 1], -1, 0, columns, False)


cdef inline int64_t get_number(Cursor* cursor) noexcept nogil:
    cdef uint64_t number = 0
    cdef int shift = 0
    while cursor.at < cursor.end and shift < 56:
        number |= <uint64_t>(cursor.at[0] & 127) << shift
        cursor.at += 1
        if (cursor.at - 1)[0] < 128:
            return number
        shift += 7
    cursor.damaged = True
    return 0


cdef inline bint next_cell(Cursor* cursor) noexcept nogil:
    """Step to the next cell. Whatever the bytes are, a cell given has a column in range."""
    cdef uint16_t short_gap
    cdef int64_t gap, count
    if cursor.end - cursor.at < 3:
        cursor.damaged |= cursor.at != cursor.end
        return False
    memcpy(&short_gap, cursor.at, 2)
    gap, count = short_gap, cursor.at[2]
    cursor.at += 3
    if gap == 0xFFFF:
        gap = get_number(cursor)
    if count == 0xFF:
        count = get_number(cursor)
    cursor.column += gap + 1
    cursor.count = count + 1
    if cursor.column >= cursor.columns:
        cursor.at, cursor.damaged = cursor.end, True
        return False
    return True


cdef inline int64_t add(int64_t* values, uint32_t* touched, int64_t n, uint32_t column, int64_t amount) noexcept nogil:
    """Add a positive amount to a row of which n columns are touched, and give the new n."""
    cdef int64_t old = values[column]
    values[column] = old + amount
    touched[n] = column
    return n + (old == 0)


cdef inline int64_t add_side(
    const uint32_t* centre, int64_t step, int64_t width, const int64_t* amounts, const uint32_t* slots,
    uint32_t slot_count, int64_t* values, uint32_t* touched, int64_t n
) noexcept nogil:
    cdef int64_t d
    cdef uint32_t word
    for d in range(width):
        word = centre[step * (d + 1)]
        if word == BREAK:
            break
        n = add(values, touched, n, word if slot_count == 1 else word * slot_count + slots[d], amounts[d])
    return n


cdef inline void ascending(uint32_t* items, int64_t n, uint64_t* bits, int64_t universe) noexcept nogil:
    """Sort distinct numbers below `universe` in linear time, by setting their bits.

    The bitmap's non-empty words are sorted in the same way, in the room behind `items` and `bits`.
    """
    if n < 2:
        return
    cdef uint32_t* words = items + n
    cdef int64_t i, used = 0, size = (universe + 63) >> 6
    cdef uint64_t word
    for i in range(n):
        word = bits[items[i] >> 6]
        bits[items[i] >> 6] = word | 1ULL << (items[i] & 63)
        words[used] = items[i] >> 6
        used += word == 0
    ascending(words, used, bits + size, size)
    for i in range(used):
        word = bits[words[i]]
        bits[words[i]] = 0
        while word:
            items[0] = words[i] << 6 | lowest_bit(word)
            items, word = items + 1, word & (word - 1)


cdef inline void sort_cells(Cell* cells, int64_t n, Sums* sums) noexcept nogil:
    """Put cells with distinct contexts in order."""
    cdef float* weights = <float*>sums.values
    cdef uint32_t* touched = sums.touched
    cdef int64_t i
    for i in range(n):
        touched[i] = cells[i].context
        weights[touched[i]] = cells[i].weight
    ascending(touched, n, sums.bits, sums.columns)
    for i in range(n):
        cells[i] = Cell(touched[i], weights[touched[i]])
        weights[touched[i]] = 0
