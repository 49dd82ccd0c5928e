"""Kernels that write packed rows of integer counts: from windows, from lists of columns, and from other counts."""

from libc.stdint cimport UINT32_MAX, int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from ri._native.common.arrays cimport int32_data, int64_data, uint8_data, uint32_data
from ri._native.common.cache cimport prefetch
from ri._native.counts.accumulator cimport Accumulator, accumulate, sort_touched
from ri._native.counts.packed cimport (
    MAX_CELL_BYTES, Cursor, max_cells_left, next_cell, open_bytes, open_row, write_cell,
)
from ri._native.counts.row_writer cimport BAD_COUNTS, OK, OUT_OF_MEMORY, Buffer, RowWriter, reserve
from ri._native.counts.window cimport add_window_side

cdef enum:
    PREFETCH_DISTANCE = 12  # occurrences between asking for a window's text and reading it


cdef int pack_row(Accumulator* accumulator, int64_t touched_count, Buffer* out) noexcept nogil:
    """Append the accumulator's row to `out`, and empty the accumulator."""
    cdef uint8_t* position = reserve(out, touched_count * MAX_CELL_BYTES)
    cdef int64_t* values = accumulator.values
    cdef uint32_t* touched = accumulator.touched
    cdef int64_t last_written = -1
    cdef int64_t i, column
    if position == NULL:
        return OUT_OF_MEMORY

    sort_touched(accumulator, touched_count)
    for i in range(touched_count):
        column = touched[i]
        position = write_cell(position, column - last_written - 1, values[column])
        last_written = column
        values[column] = 0
    out.size = position - out.data
    return OK


cdef class WindowCounter(RowWriter):
    """Row w sums the windows around the occurrences of word w.

    `positions[starts[w]:starts[w + 1]]` are those occurrences, counted from `ids[first]`.
    `widths` has the left and the right width of each window, the widest first. `amounts` and `slots`
    list those sides in turn, each outwards. A word in slot s has the column `word * slot_count + s`.
    """

    cdef const uint32_t* ids
    cdef const int64_t* starts
    cdef const uint32_t* positions
    cdef int64_t position_count
    cdef const int64_t* widths
    cdef int64_t window_count
    cdef const int64_t* amounts
    cdef const uint32_t* slots
    cdef uint32_t slot_count

    def __init__(self, *, ids, int64_t first, starts, positions, widths, amounts, slots, slot_count, threads):
        word_count = len(starts) - 1
        super().__init__(word_count * slot_count, threads)
        self.ids = uint32_data(self.keep_alive(ids)) + first
        self.starts = int64_data(self.keep_alive(starts))
        self.positions = uint32_data(self.keep_alive(positions))
        self.position_count = len(positions)
        self.widths = int64_data(self.keep_alive(widths))
        self.window_count = len(widths) // 2
        self.amounts = int64_data(self.keep_alive(amounts))
        self.slots = uint32_data(self.keep_alive(slots))
        self.slot_count = slot_count

    cdef int write_row(self, int64_t row, Accumulator* accumulator, Buffer* out) noexcept nogil:
        # Copied to locals, so that the compiler need not read them again after each store.
        cdef const uint32_t* ids = self.ids
        cdef const uint32_t* positions = self.positions
        cdef const int64_t* widths = self.widths
        cdef int64_t window_count = self.window_count
        cdef int64_t last_occurrence = self.position_count - 1
        cdef uint32_t slot_count = self.slot_count
        cdef int64_t* values = accumulator.values
        cdef uint32_t* touched = accumulator.touched

        cdef const uint32_t* upcoming
        cdef const uint32_t* centre
        cdef const int64_t* amounts
        cdef const uint32_t* slots
        cdef int64_t occurrence, window, left, right
        cdef int64_t touched_count = 0
        for occurrence in range(self.starts[row], self.starts[row + 1]):
            upcoming = ids + positions[min(occurrence + PREFETCH_DISTANCE, last_occurrence)]
            prefetch(upcoming - widths[0])
            prefetch(upcoming)
            prefetch(upcoming + widths[1])

            centre = ids + positions[occurrence]
            amounts = self.amounts
            slots = self.slots
            for window in range(window_count):
                left = widths[2 * window]
                right = widths[2 * window + 1]
                touched_count = add_window_side(
                    centre, -1, left, amounts, slots, slot_count, values, touched, touched_count
                )
                touched_count = add_window_side(
                    centre, 1, right, amounts + left, slots + left, slot_count, values, touched, touched_count
                )
                amounts += left + right
                slots += left + right
        return pack_row(accumulator, touched_count, out)


cdef class PairCounter(RowWriter):
    """Row w counts the columns in `listed[starts[w]:starts[w + 1]]`.

    Each time that a column is listed adds `amounts[w]`, or 1 if `amounts` is None.
    """

    cdef const int64_t* starts
    cdef const uint32_t* listed
    cdef const int64_t* amounts

    def __init__(self, starts, listed, amounts, columns, threads):
        super().__init__(columns, threads)
        self.starts = int64_data(self.keep_alive(starts))
        self.listed = uint32_data(self.keep_alive(listed))
        self.amounts = int64_data(self.keep_alive(amounts))

    cdef int write_row(self, int64_t row, Accumulator* accumulator, Buffer* out) noexcept nogil:
        cdef int64_t amount = self.amounts[row] if self.amounts else 1
        cdef int64_t touched_count = 0
        cdef int64_t i
        for i in range(self.starts[row], self.starts[row + 1]):
            touched_count = accumulate(accumulator.values, accumulator.touched, touched_count, self.listed[i], amount)
        return pack_row(accumulator, touched_count, out)


# Pointers into the arrays of a `ri.counts.matrices.Addend`.
cdef struct Addend:
    const uint8_t* data
    const int64_t* offsets
    int64_t columns
    const int32_t* row_for  # its row for each row of the sum, or -1
    const int32_t* new_column  # for each of its columns, or -1 to drop it; NULL if they keep their numbers


cdef inline Cursor open_addend(const Addend* addend, int64_t row) noexcept nogil:
    """A cursor over what an addend brings to one row of the sum, which may be nothing."""
    if addend.row_for[row] < 0:
        return open_bytes(addend.data, addend.data, 0)
    return open_row(addend.data, addend.offsets, addend.row_for[row], addend.columns)


cdef class Merger(RowWriter):
    """The first matrix plus `sign` times the others. The first one's columns must keep their order.

    `addends` are `ri.counts.matrices.Addend`s, with int32 arrays. The others are summed in the
    accumulator. The first is often much the largest, and is only read through.
    """

    cdef Addend* addends
    cdef int64_t addend_count
    cdef int64_t sign

    def __cinit__(self, addends, sign, columns, threads):
        self.addend_count = len(addends)
        self.addends = <Addend*>calloc(self.addend_count, sizeof(Addend))
        if self.addends == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.addends)

    def __init__(self, addends, sign, columns, threads):
        super().__init__(columns, threads)
        self.sign = sign
        for i, addend in enumerate(addends):
            self.addends[i] = Addend(
                data=uint8_data(self.keep_alive(addend.counts.data)),
                offsets=int64_data(self.keep_alive(addend.counts.offsets)),
                columns=addend.counts.columns,
                row_for=int32_data(self.keep_alive(addend.row_for)),
                new_column=int32_data(self.keep_alive(addend.new_column)),
            )

    cdef int write_row(self, int64_t row, Accumulator* accumulator, Buffer* out) noexcept nogil:
        cdef const Addend* addend
        cdef Cursor cursor
        cdef int64_t i, column
        cdef int64_t touched_count = 0
        for i in range(1, self.addend_count):
            addend = &self.addends[i]
            cursor = open_addend(addend, row)
            while next_cell(&cursor):
                column = addend.new_column[cursor.column] if addend.new_column else cursor.column
                if column < 0:
                    continue
                touched_count = accumulate(accumulator.values, accumulator.touched, touched_count, column, cursor.count)
            if cursor.damaged:
                return BAD_COUNTS
        sort_touched(accumulator, touched_count)

        cdef const Addend* first = &self.addends[0]
        return merge_row(open_addend(first, row), first.new_column, accumulator, touched_count, self.sign, out)


cdef int merge_row(
    Cursor base, const int32_t* new_column, Accumulator* accumulator, int64_t touched_count, int64_t sign, Buffer* out
) noexcept nogil:
    """Append the packed row `base` plus `sign` times the accumulator's row, whose columns must be sorted.

    `new_column` renumbers the columns of `base`, as in `Addend`. A negative result gives BAD_COUNTS.
    """
    cdef uint8_t* position = reserve(out, (max_cells_left(&base) + touched_count) * MAX_CELL_BYTES)
    cdef int64_t* values = accumulator.values
    cdef uint32_t* touched = accumulator.touched
    cdef int64_t merged = 0  # how many of the touched columns are done
    cdef int64_t last_written = -1
    cdef bint went_negative = False
    cdef int64_t column, count, touched_column
    if position == NULL:
        return OUT_OF_MEMORY

    touched[touched_count] = UINT32_MAX  # above every column, so it stops the inner loop
    while next_cell(&base):
        column = new_column[base.column] if new_column else base.column
        count = base.count
        if column < 0:
            continue

        while touched[merged] <= column:
            touched_column = touched[merged]
            if touched_column == column:
                count += sign * values[touched_column]
            else:
                position = write_cell(position, touched_column - last_written - 1, values[touched_column])
                last_written = touched_column
                went_negative |= sign < 0
            values[touched_column] = 0
            merged += 1

        if count > 0:
            position = write_cell(position, column - last_written - 1, count)
            last_written = column
        went_negative |= count < 0

        if merged == touched_count and new_column == NULL and last_written == column:
            # No count and no gap changes from here on, so the rest is already packed as it should be.
            memcpy(position, base.position, base.end - base.position)
            position += base.end - base.position
            break

    while merged < touched_count:
        touched_column = touched[merged]
        position = write_cell(position, touched_column - last_written - 1, values[touched_column])
        last_written = touched_column
        went_negative |= sign < 0
        values[touched_column] = 0
        merged += 1

    out.size = position - out.data
    return BAD_COUNTS if went_negative or base.damaged else OK
