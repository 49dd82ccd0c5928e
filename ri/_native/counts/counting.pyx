"""Kernels that write packed rows of integer counts."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

from ri._native.common.arrays cimport int32_data, int64_data, uint8_data, uint32_data
from ri._native.common.cache cimport prefetch
from ri._native.text.token_ids cimport BREAK
from ri._native.counts.row_writer cimport (
    BAD_COUNTS, MAX_CELL_BYTES, OUT_OF_MEMORY, Buffer, Cursor, RowWriter, Sums, add, add_side, ascending,
    next_cell, open_row, put_cell, reserve,
)

import numpy as np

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


cdef class WindowCounter(RowWriter):
    """Row w sums the windows around the occurrences of word w.

    `positions[starts[w]:starts[w + 1]]` are those occurrences, counted from `ids[first]`.
    `widths` has the left and the right width of each window, the widest first. `amounts` and `slots`
    list those sides in turn, each outwards. A word in slot s has the column `word * slot_count + s`.
    """

    cdef const uint32_t* ids
    cdef const int64_t* starts
    cdef const uint32_t* positions
    cdef const int64_t* widths
    cdef const int64_t* amounts
    cdef const uint32_t* slots
    cdef int64_t windows, occurrences
    cdef uint32_t slot_count

    def __init__(self, ids, int64_t first, starts, positions, widths, amounts, slots, slot_count, threads):
        super().__init__((len(starts) - 1) * slot_count, threads)
        self.ids = uint32_data(self.keep(ids)) + first
        self.starts, self.positions = int64_data(self.keep(starts)), uint32_data(self.keep(positions))
        self.widths, self.windows = int64_data(self.keep(widths)), len(widths) // 2
        self.amounts, self.slots = int64_data(self.keep(amounts)), uint32_data(self.keep(slots))
        self.slot_count, self.occurrences = slot_count, len(positions)

    cdef int write_row(self, int64_t row, Sums* sums, Buffer* out) noexcept nogil:
        cdef const uint32_t* ids = self.ids
        cdef const uint32_t* positions = self.positions
        cdef const int64_t* widths = self.widths
        cdef const int64_t* amounts
        cdef const uint32_t* slots
        cdef const uint32_t* centre
        cdef int64_t* values = sums.values
        cdef uint32_t* touched = sums.touched
        cdef int64_t i, window, left, right, n = 0, windows = self.windows, last = self.occurrences - 1
        cdef uint32_t slot_count = self.slot_count
        for i in range(self.starts[row], self.starts[row + 1]):
            centre = ids + positions[min(i + AHEAD, last)]
            prefetch(centre - widths[0])
            prefetch(centre)
            prefetch(centre + widths[1])
            centre = ids + positions[i]
            amounts, slots = self.amounts, self.slots
            for window in range(windows):
                left, right = widths[2 * window], widths[2 * window + 1]
                n = add_side(centre, -1, left, amounts, slots, slot_count, values, touched, n)
                n = add_side(centre, 1, right, amounts + left, slots + left, slot_count, values, touched, n)
                amounts += left + right
                slots += left + right
        return pack(sums, n, out)


cdef class PairCounter(RowWriter):
    """Row w counts the columns listed in `listed[starts[w]:starts[w + 1]]`, each `amounts[w]` times."""

    cdef const int64_t* starts
    cdef const uint32_t* listed
    cdef const int64_t* amounts

    def __init__(self, starts, listed, amounts, columns, threads):
        super().__init__(columns, threads)
        self.starts, self.listed = int64_data(self.keep(starts)), uint32_data(self.keep(listed))
        self.amounts = int64_data(self.keep(amounts))

    cdef int write_row(self, int64_t row, Sums* sums, Buffer* out) noexcept nogil:
        cdef int64_t i, n = 0, amount = self.amounts[row] if self.amounts else 1
        for i in range(self.starts[row], self.starts[row + 1]):
            n = add(sums.values, sums.touched, n, self.listed[i], amount)
        return pack(sums, n, out)


cdef struct Addend:
    const uint8_t* data
    const int64_t* offsets
    const int32_t* row_for  # its row for each row of the result, or -1
    const int32_t* new_column  # for each of its columns, -1 to drop it; NULL if they keep their numbers
    int64_t columns


cdef inline Cursor row_in(const Addend* addend, int64_t row) noexcept nogil:
    if addend.row_for[row] < 0:
        return Cursor(addend.data, addend.data, -1, 0, 0, False)
    return open_row(addend.data, addend.offsets, addend.row_for[row], addend.columns)


cdef class Merger(RowWriter):
    """The first matrix plus `sign` times the others. The first one's columns must keep their order."""

    cdef Addend* addends
    cdef int64_t count, sign

    def __init__(self, addends, sign, columns, threads):
        super().__init__(columns, threads)
        self.count, self.sign = len(addends), sign
        self.addends = <Addend*>uint8_data(self.keep(np.zeros(self.count * sizeof(Addend), np.uint8)))
        for i, (data, offsets, row_for, new_column, width) in enumerate(self.keep(addends)):
            self.addends[i] = Addend(uint8_data(data), int64_data(offsets), int32_data(row_for), int32_data(new_column), width)

    cdef int write_row(self, int64_t row, Sums* sums, Buffer* out) noexcept nogil:
        cdef const Addend* addend
        cdef Cursor cursor
        cdef int64_t i, column, n = 0
        for i in range(1, self.count):
            addend = self.addends + i
            cursor = row_in(addend, row)
            while next_cell(&cursor):
                column = addend.new_column[cursor.column] if addend.new_column else cursor.column
                if column >= 0:
                    n = add(sums.values, sums.touched, n, column, cursor.count)
            if cursor.damaged:
                return BAD_COUNTS
        ascending(sums.touched, n, sums.bits, sums.columns)
        return interleave(row_in(self.addends, row), self.addends.new_column, sums, n, self.sign, out)


cdef int interleave(
    Cursor base, const int32_t* new_column, Sums* sums, int64_t n, int64_t sign, Buffer* out
) noexcept nogil:
    """Append a packed row plus `sign` times a summed one, whose n columns are in order."""
    cdef uint8_t* at = reserve(out, ((base.end - base.at) // 3 + n) * MAX_CELL_BYTES)
    cdef int64_t* values = sums.values
    cdef uint32_t* touched = sums.touched
    cdef int64_t column, count, other, i = 0, previous = -1
    cdef bint negative = False
    if at == NULL:
        return OUT_OF_MEMORY
    touched[n] = BREAK
    while next_cell(&base):
        column, count = new_column[base.column] if new_column else base.column, base.count
        if column < 0:
            continue
        while touched[i] <= column:
            other = touched[i]
            if other == column:
                count += sign * values[other]
            else:
                at, previous = put_cell(at, other - previous - 1, values[other]), other
                negative |= sign < 0
            values[other] = 0
            i += 1
        if count > 0:
            at, previous = put_cell(at, column - previous - 1, count), column
        negative |= count < 0
        if i == n and new_column == NULL and previous == column:  # the rest is packed as it should be
            memcpy(at, base.at, base.end - base.at)
            at += base.end - base.at
            break
    while i < n:
        other = touched[i]
        at, previous = put_cell(at, other - previous - 1, values[other]), other
        negative |= sign < 0
        values[other] = 0
        i += 1
    out.size = at - out.data
    return BAD_COUNTS if negative or base.damaged else 0
