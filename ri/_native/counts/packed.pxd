# Writing and reading packed rows of counts. The packing is part of the file format.
#
# A packed row is a run of cells in rising column order. A cell is two bytes for the gap, which is
# the number of columns skipped since the last cell, and one byte for its count less one. A field
# that is all ones is an escape: its true value follows the cell as a varint (LEB128).

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

cdef enum:
    MIN_CELL_BYTES = 3
    MAX_CELL_BYTES = 18  # with a varint of 5 bytes for the gap, and one of 10 for the count
    GAP_BITS = 16
    GAP_ESCAPE = 0xFFFF
    COUNT_ESCAPE = 0xFF

cdef enum:
    VARINT_BITS = 7  # the bits of a number that each byte holds, lowest first
    VARINT_MASK = 0x7F
    VARINT_CONTINUES = 0x80  # set in every byte but the last
    MAX_VARINT_BITS = 56  # a longer number is taken for damage


# A place in a packed row. Each call of `next_cell` sets `column` and `count`.
cdef struct Cursor:
    const uint8_t* position
    const uint8_t* end
    int64_t column
    int64_t count
    int64_t columns  # of the matrix
    bint damaged


cdef inline uint8_t* write_varint(uint8_t* out, uint64_t number) noexcept nogil:
    """Write a number at `out`, and give the place after it."""
    while number >= VARINT_CONTINUES:
        out[0] = number | VARINT_CONTINUES
        out += 1
        number >>= VARINT_BITS
    out[0] = number
    return out + 1


cdef inline uint8_t* write_cell(uint8_t* out, uint64_t gap, uint64_t count) noexcept nogil:
    """Write a cell with a count above 0 at `out`, and give the place after it.

    There must be room for MAX_CELL_BYTES, since even a cell of three bytes is stored as four.
    """
    cdef uint64_t stored_count = count - 1
    cdef uint32_t fields
    if gap < GAP_ESCAPE and stored_count < COUNT_ESCAPE:
        fields = gap | (stored_count << GAP_BITS)
        memcpy(out, &fields, sizeof(fields))
        return out + MIN_CELL_BYTES

    fields = min(gap, <uint64_t>GAP_ESCAPE) | (min(stored_count, <uint64_t>COUNT_ESCAPE) << GAP_BITS)
    memcpy(out, &fields, sizeof(fields))
    out += MIN_CELL_BYTES
    if gap >= GAP_ESCAPE:
        out = write_varint(out, gap)
    if stored_count >= COUNT_ESCAPE:
        out = write_varint(out, stored_count)
    return out


cdef inline Cursor open_bytes(const uint8_t* start, const uint8_t* end, int64_t columns) noexcept nogil:
    """A cursor before the first cell of the row that lies from `start` to `end`."""
    return Cursor(position=start, end=end, column=-1, count=0, columns=columns, damaged=False)


cdef inline Cursor open_row(const uint8_t* data, const int64_t* offsets, int64_t row, int64_t columns) noexcept nogil:
    """A cursor before the first cell of one row of a matrix."""
    return open_bytes(data + offsets[row], data + offsets[row + 1], columns)


cdef inline int64_t max_cells_left(const Cursor* cursor) noexcept nogil:
    """An upper bound on the cells that a cursor has yet to give."""
    return (cursor.end - cursor.position) // <int64_t>MIN_CELL_BYTES


cdef inline int64_t read_varint(Cursor* cursor) noexcept nogil:
    """Read a number. One that is cut off or too long gives 0, and marks the cursor as damaged."""
    cdef uint64_t number = 0
    cdef int shift = 0
    cdef uint8_t byte
    while cursor.position < cursor.end and shift < MAX_VARINT_BITS:
        byte = cursor.position[0]
        cursor.position += 1
        number |= <uint64_t>(byte & VARINT_MASK) << shift
        if byte < VARINT_CONTINUES:
            return number
        shift += VARINT_BITS
    cursor.damaged = True
    return 0


cdef inline bint next_cell(Cursor* cursor) noexcept nogil:
    """Step to the next cell, and say whether there is one. Whatever the bytes are, its column is in range."""
    cdef uint16_t gap_field
    cdef int64_t gap, stored_count
    if cursor.end - cursor.position < MIN_CELL_BYTES:
        cursor.damaged |= cursor.position != cursor.end
        return False

    memcpy(&gap_field, cursor.position, sizeof(gap_field))
    gap = gap_field
    stored_count = cursor.position[sizeof(gap_field)]
    cursor.position += MIN_CELL_BYTES
    if gap == GAP_ESCAPE:
        gap = read_varint(cursor)
    if stored_count == COUNT_ESCAPE:
        stored_count = read_varint(cursor)

    cursor.column += gap + 1
    cursor.count = stored_count + 1
    if cursor.column >= cursor.columns:
        cursor.position = cursor.end
        cursor.damaged = True
        return False
    return True
