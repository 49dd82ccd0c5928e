"""From packed counts to weights. `ri.counts.weighting` supplies the terms of each formula."""

from cython.parallel cimport prange, threadid
from libc.math cimport INFINITY, llrint, log, log2, log2f
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from ri._native.machine cimport Cell, f64, i32, i64, u8
from ri._native.rows cimport (
    BAD_COUNTS, OUT_OF_MEMORY, Buffer, Cursor, RowWriter, Sums, ascending, next_cell, open_row, reserve,
)

cdef enum:
    SMALL = 2048  # counts below this have their logarithms in a table

# A smaller weight becomes zero, since products that are denormal slow every later pass.
cdef double TINY = 1e-12


cpdef enum Measure:
    COUNT
    PRESENCE
    N_LOG_N  # in fixed point, so that sums do not depend on their order

cpdef enum Form:
    PRODUCT
    LOG_PRODUCT
    PMI
    POSITIVE_PMI
    SOFT_PMI
    DICE
    LIKELIHOOD

cdef double FIXED_POINT = 1 << 20
N_LOG_N_UNIT = FIXED_POINT


cdef int sum_row(
    Cursor cursor, Measure measure, double scale, const int32_t* context_of, int64_t* row_sum, int64_t* sums
) noexcept nogil:
    cdef int64_t amount, total = 0
    while next_cell(&cursor):
        if measure == COUNT:
            amount = cursor.count
        elif measure == PRESENCE:
            amount = 1
        else:
            amount = llrint(cursor.count / scale * log2(cursor.count / scale) * FIXED_POINT)
        sums[cursor.column] += amount
        total += amount * (context_of[cursor.column] >= 0)
    row_sum[0] = total
    return cursor.damaged


def add_sums(data, offsets, const int64_t[::1] rows, context_array, Measure measure, double scale,
             int64_t[::1] row_sums, int64_t[:, ::1] column_sums):
    """Sum a measure of each of `rows` over the columns that are contexts, and add to `column_sums`.

    `column_sums` has a line for each thread.
    """
    cdef const uint8_t* packed = u8(data)
    cdef const int64_t* starts = i64(offsets)
    cdef const int32_t* context_of = i32(context_array)
    cdef int64_t i, columns = len(context_array)
    cdef int damaged = 0, threads = column_sums.shape[0]
    for i in prange(rows.shape[0], nogil=True, num_threads=threads, schedule="dynamic", chunksize=16):
        damaged |= sum_row(
            open_row(packed, starts, rows[i], columns), measure, scale, context_of, &row_sums[i],
            &column_sums[threadid(), 0],
        )
    if damaged:
        raise ValueError("the counts are damaged; build the model again")


cdef inline double surprise(double observed, double expected) noexcept nogil:
    return observed * log(observed / expected) if observed > 1e-9 else 0


cdef inline double likelihood(double n, double row, double column, double total) noexcept nogil:
    """Dunning's G2 of a 2 x 2 table, or 0 if n is not above its expectation."""
    cdef double expected = row * column / total
    if n <= expected:
        return 0
    return 2 * (
        surprise(n, expected) + surprise(row - n, row - expected) + surprise(column - n, column - expected)
        + surprise(total - row - column + n, total - row - column + expected)
    )


cdef int64_t soft_pmi(
    Cursor* source, const int32_t* context_of, double a, const double* b, double prior, Cell* cells
) noexcept nogil:
    """The default has a loop of its own, which takes logarithms only of the cells that it keeps."""
    cdef Cursor cursor = source[0]
    cdef int64_t i, n = 0
    cdef float ratio
    while next_cell(&cursor):
        ratio = (cursor.count + prior) / (a * b[cursor.column] + prior)
        cells[n].context, cells[n].weight = context_of[cursor.column], ratio
        n += (context_of[cursor.column] >= 0) & (ratio > <float>(4.0 / 3))
    for i in range(n):
        cells[i].weight = log2f(cells[i].weight)
    source[0] = cursor
    return n


cdef class Weigher(RowWriter):
    """Row i holds the weights of the counts in row `rows[i]`, as cells in context order.

    With n a count over `scale`, a its row's term, b its column's and k the constant, the weight is

        PRODUCT       n a b
        LOG_PRODUCT   log2(1 + n) a b
        PMI           (log2(n) + a + b) n / (n + k), which POSITIVE_PMI keeps only above 0
        SOFT_PMI      log2((n + k) / (a b + k)), kept only where that ratio is above 4/3
        DICE          2 n / (a + b)
        LIKELIHOOD    G2 of n in a table with the margins a and b and the total k
    """

    cdef const uint8_t* data
    cdef const int64_t* offsets
    cdef const int64_t* rows
    cdef const int32_t* context_of
    cdef const double* row_terms
    cdef const double* column_terms
    cdef int64_t columns
    cdef double scale, constant
    cdef bint in_order
    cdef Form form
    cdef double logs[SMALL]
    cdef double trust[SMALL]

    def __init__(self, data, offsets, rows, context_of, in_order, scale, form, row_terms, column_terms,
                 constant, threads):
        super().__init__(0 if in_order else len(context_of), threads)
        self.data, self.offsets = u8(self.keep(data)), i64(self.keep(offsets))
        self.rows, self.context_of = i64(self.keep(rows)), i32(self.keep(context_of))
        self.row_terms, self.column_terms = f64(self.keep(row_terms)), f64(self.keep(column_terms))
        self.columns, self.in_order, self.form = len(context_of), in_order, form
        self.scale, self.constant = scale, constant
        cdef int count
        for count in range(1, SMALL):
            self.logs[count] = log2(count / self.scale)
            self.trust[count] = count / (count + self.constant * self.scale)

    cdef inline double weight(self, double n, double a, double b) noexcept nogil:
        if self.form == PRODUCT:
            return n * a * b
        if self.form == LOG_PRODUCT:
            return log2(1 + n) * a * b
        if self.form == DICE:
            return 2 * n / (a + b)
        if self.form == LIKELIHOOD:
            return likelihood(n, a, b, self.constant)
        return (log2(n) + a + b) * (n / (n + self.constant))

    cdef int write_row(self, int64_t row, Sums* sums, Buffer* out) noexcept nogil:
        cdef Cursor cursor = open_row(self.data, self.offsets, self.rows[row], self.columns)
        cdef Cell* cells = <Cell*>reserve(out, ((cursor.end - cursor.at) // 3 + 1) * sizeof(Cell))
        cdef const int32_t* context_of = self.context_of
        cdef const double* column_terms = self.column_terms
        cdef double weight, a = self.row_terms[row], scale = self.scale
        cdef double lowest = -TINY if self.form == PMI else -INFINITY
        cdef int64_t n = 0, tabled = SMALL if self.form == PMI or self.form == POSITIVE_PMI else 0
        if cells == NULL:
            return OUT_OF_MEMORY
        if self.form == SOFT_PMI:
            n = soft_pmi(&cursor, context_of, a * scale, column_terms, self.constant * scale, cells)
        while next_cell(&cursor):
            if cursor.count < tabled:
                weight = (self.logs[cursor.count] + a + column_terms[cursor.column]) * self.trust[cursor.count]
            else:
                weight = self.weight(cursor.count / scale, a, column_terms[cursor.column])
            cells[n].context, cells[n].weight = context_of[cursor.column], weight
            n += (context_of[cursor.column] >= 0) & ((weight > TINY) | (weight < lowest))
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
