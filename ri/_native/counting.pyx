"""Kernels that write packed rows of integer counts."""

from libc.stdint cimport int64_t, uint8_t, uint32_t

from ri._native.machine cimport BREAK, i64, prefetch, u32
from ri._native.rows cimport (
    MAX_CELL_BYTES, OUT_OF_MEMORY, Buffer, RowWriter, Sums, add, ascending, put_cell, reserve,
)

cdef enum:
    AHEAD = 12  # occurrences between asking for a window's text and reading it


cdef int pack(Sums* sums, int64_t n, Buffer* out) noexcept nogil:
    """Append a summed row and clear it."""
    cdef uint8_t* at = reserve(out, n * MAX_CELL_BYTES)
    cdef int64_t* values = sums.values
    cdef uint32_t* touched = sums.touched
    cdef int64_t i, column, previous = -1
    if at == NULL:
        return OUT_OF_MEMORY
    ascending(touched, n, sums.bits, sums.columns)
    for i in range(n):
        column = touched[i]
        at = put_cell(at, column - previous - 1, values[column])
        values[column], previous = 0, column
    out.size = at - out.data
    return 0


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


cdef class WindowCounter(RowWriter):
    """Row w sums the windows around the occurrences of word w.

    `positions[starts[w]:starts[w + 1]]` are those occurrences, counted from `ids[first]`.
    `amounts` and `slots` list the left side outwards and then the right side. A word in slot s
    has the column `word * slot_count + s`.
    """

    cdef const uint32_t* ids
    cdef const int64_t* starts
    cdef const uint32_t* positions
    cdef const int64_t* amounts
    cdef const uint32_t* slots
    cdef int64_t left, right, occurrences
    cdef uint32_t slot_count

    def __init__(self, ids, int64_t first, starts, positions, left, amounts, slots, slot_count, threads):
        super().__init__((len(starts) - 1) * slot_count, threads)
        self.ids = u32(self.keep(ids)) + first
        self.starts, self.positions = i64(self.keep(starts)), u32(self.keep(positions))
        self.amounts, self.slots = i64(self.keep(amounts)), u32(self.keep(slots))
        self.left, self.right, self.slot_count = left, len(amounts) - left, slot_count
        self.occurrences = len(positions)

    cdef int write_row(self, int64_t row, Sums* sums, Buffer* out) noexcept nogil:
        cdef const uint32_t* ids = self.ids
        cdef const uint32_t* positions = self.positions
        cdef const int64_t* amounts = self.amounts
        cdef const uint32_t* slots = self.slots
        cdef const uint32_t* centre
        cdef int64_t* values = sums.values
        cdef uint32_t* touched = sums.touched
        cdef int64_t i, n = 0, left = self.left, right = self.right, last = self.occurrences - 1
        cdef uint32_t slot_count = self.slot_count
        for i in range(self.starts[row], self.starts[row + 1]):
            centre = ids + positions[min(i + AHEAD, last)]
            prefetch(centre - left)
            prefetch(centre + right)
            centre = ids + positions[i]
            n = add_side(centre, -1, left, amounts, slots, slot_count, values, touched, n)
            n = add_side(centre, 1, right, amounts + left, slots + left, slot_count, values, touched, n)
        return pack(sums, n, out)
