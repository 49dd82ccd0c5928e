"""From packed counts to weights. `ri.counts.weighting` supplies the terms of each formula."""

from cython.parallel cimport prange, threadid
from libc.math cimport log2
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from ri._native.machine cimport Cell, f64, i32, i64, u8
from ri._native.rows cimport (
    BAD_COUNTS, OUT_OF_MEMORY, Buffer, Cursor, RowWriter, Sums, ascending, next_cell, open_row, reserve,
)

import numpy as np

cdef enum:
    SMALL = 2048  # counts below this have their logarithms in a table

# A smaller weight becomes zero, since products that are denormal slow every later pass.
cdef double TINY = 1e-15


cdef int sum_row(Cursor cursor, const int32_t* context_of, int64_t* row_sum, int64_t* sums) noexcept nogil:
    cdef int64_t total = 0
    while next_cell(&cursor):
        sums[cursor.column] += cursor.count
        total += cursor.count * (context_of[cursor.column] >= 0)
    row_sum[0] = total
    return cursor.damaged


def add_sums(data, offsets, const int64_t[::1] rows, context_array, int64_t[::1] row_sums,
             int64_t[:, ::1] column_sums):
    """Sum the counts of `rows` over the columns that are contexts, and add them to `column_sums`.

    `column_sums` has a line for each thread.
    """
    cdef const uint8_t* packed = u8(data)
    cdef const int64_t* starts = i64(offsets)
    cdef const int32_t* context_of = i32(context_array)
    cdef int64_t i, columns = column_sums.shape[1]
    cdef int damaged = 0, threads = column_sums.shape[0]
    for i in prange(rows.shape[0], nogil=True, num_threads=threads, schedule="dynamic", chunksize=16):
        damaged |= sum_row(
            open_row(packed, starts, rows[i], columns), context_of, &row_sums[i], &column_sums[threadid(), 0]
        )
    if damaged:
        raise ValueError("the counts are damaged; build the model again")


cdef class Weigher(RowWriter):
    """Row i holds the weights of the counts in row `rows[i]`, as cells in context order.

    With n a count over `scale`, a its row's term and b its column's, the weight is

        max(log2(n) + a + b, 0) * n / (n + discount)   if `logarithmic`
        n * a * b                                      otherwise
    """

    cdef const uint8_t* data
    cdef const int64_t* offsets
    cdef const int64_t* rows
    cdef const int32_t* context_of
    cdef const double* row_terms
    cdef const double* column_terms
    cdef int64_t columns
    cdef double scale, discount
    cdef bint in_order, logarithmic
    cdef double logs[SMALL]
    cdef double trust[SMALL]

    def __init__(self, data, offsets, rows, context_of, in_order, scale, logarithmic, row_terms, column_terms,
                 discount, threads):
        super().__init__(0 if in_order else len(context_of), threads)
        self.data, self.offsets = u8(self.keep(data)), i64(self.keep(offsets))
        self.rows, self.context_of = i64(self.keep(rows)), i32(self.keep(context_of))
        self.row_terms, self.column_terms = f64(self.keep(row_terms)), f64(self.keep(column_terms))
        self.columns, self.in_order, self.logarithmic = len(context_of), in_order, logarithmic
        self.scale, self.discount = scale, discount
        cdef int count
        for count in range(1, SMALL):
            self.logs[count] = log2(count / self.scale)
            self.trust[count] = count / (count + self.discount * self.scale)

    cdef int write_row(self, int64_t row, Sums* sums, Buffer* out) noexcept nogil:
        cdef Cursor cursor = open_row(self.data, self.offsets, self.rows[row], self.columns)
        cdef Cell* cells = <Cell*>reserve(out, ((cursor.end - cursor.at) // 3 + 1) * sizeof(Cell))
        cdef const int32_t* context_of = self.context_of
        cdef const double* column_terms = self.column_terms
        cdef double weight, count, a = self.row_terms[row]
        cdef int64_t n = 0
        if cells == NULL:
            return OUT_OF_MEMORY
        while next_cell(&cursor):
            if not self.logarithmic:
                weight = cursor.count / self.scale * a * column_terms[cursor.column]
            elif cursor.count < SMALL:
                weight = (self.logs[cursor.count] + a + column_terms[cursor.column]) * self.trust[cursor.count]
            else:
                count = cursor.count / self.scale
                weight = (log2(count) + a + column_terms[cursor.column]) * (count / (count + self.discount))
            cells[n].context, cells[n].weight = context_of[cursor.column], weight
            n += (context_of[cursor.column] >= 0) & (weight > TINY)
        if not self.in_order:
            sort_cells(cells, n, sums)
        out.size += n * sizeof(Cell)
        return BAD_COUNTS if cursor.damaged else 0


cdef void sort_cells(Cell* cells, int64_t n, Sums* sums) noexcept nogil:
    cdef float* weights = <float*>sums.values
    cdef uint32_t* touched = sums.touched
    cdef int64_t i
    for i in range(n):
        touched[i] = cells[i].context
        weights[touched[i]] = cells[i].weight
    ascending(touched, n, sums.bits, sums.columns)
    for i in range(n):
        cells[i].context, cells[i].weight = touched[i], weights[touched[i]]
