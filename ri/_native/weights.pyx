"""From packed counts to weights. `ri.counts.weighting` supplies the terms of each formula."""

from cython.parallel cimport prange, threadid
from libc.math cimport INFINITY, llrint, log, log2
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

from ri._native.machine cimport Cell, f32, f64, i32, i64, u8
from ri._native.rows cimport (
    BAD_COUNTS, OUT_OF_MEMORY, Buffer, Cursor, RowWriter, Sums, next_cell, open_row, reserve, sort_cells,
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
    Cursor cursor, Measure measure, double scale, const uint8_t* is_context, int64_t* row_sum, int64_t* sums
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
        total += amount * is_context[cursor.column]
    row_sum[0] = total
    return cursor.damaged


cdef int count_row(Cursor cursor, const uint8_t* is_context, int64_t* row_sum) noexcept nogil:
    cdef int64_t total = 0
    while next_cell(&cursor):
        total += cursor.count * is_context[cursor.column]
    row_sum[0] = total
    return cursor.damaged


def add_sums(counts, const int64_t[::1] rows, context_array, Measure measure, double scale,
             int64_t[::1] row_sums, int64_t[:, ::1] column_sums, int threads):
    """Sum a measure of each of `rows` over the columns that are contexts, and add to `column_sums`.

    `column_sums` has a line for each thread. For COUNT it may be None, which is quicker.
    """
    cdef const uint8_t* packed = u8(counts.data)
    cdef const int64_t* starts = i64(counts.offsets)
    cdef const uint8_t* is_context = u8(context_array)
    cdef int64_t i, columns = len(context_array)
    cdef int damaged = 0
    cdef bint both = column_sums is not None
    for i in prange(rows.shape[0], nogil=True, num_threads=threads, schedule="dynamic", chunksize=16):
        if both:
            damaged |= sum_row(
                open_row(packed, starts, rows[i], columns), measure, scale, is_context, &row_sums[i],
                &column_sums[threadid(), 0],
            )
        else:
            damaged |= count_row(open_row(packed, starts, rows[i], columns), is_context, &row_sums[i])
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


cdef class Weigher(RowWriter):
    """Row i holds the weights of the counts in row `rows[i]`, as cells in context order."""

    cdef const uint8_t* data
    cdef const int64_t* offsets
    cdef const int64_t* rows
    cdef const double* row_terms
    cdef int64_t columns
    cdef double scale, constant
    cdef bint in_order

    def __init__(self, counts, rows, in_order, scale, row_terms, constant, threads):
        super().__init__(counts.columns, threads)
        self.data, self.offsets = u8(self.keep(counts.data)), i64(self.keep(counts.offsets))
        self.rows, self.row_terms = i64(self.keep(rows)), f64(self.keep(row_terms.reshape(-1)))
        self.columns, self.in_order, self.scale, self.constant = counts.columns, in_order, scale, constant

    cdef int64_t weigh(self, int64_t row, Cursor* source, Cell* cells, Sums* sums) noexcept nogil:
        """Read a row to its end, and give the number of cells that are kept."""
        return 0

    cdef int write_row(self, int64_t row, Sums* sums, Buffer* out) noexcept nogil:
        cdef Cursor cursor = open_row(self.data, self.offsets, self.rows[row], self.columns)
        cdef Cell* cells = <Cell*>reserve(out, ((cursor.end - cursor.at) // 3 + 1) * sizeof(Cell))
        if cells == NULL:
            return OUT_OF_MEMORY
        cdef int64_t n = self.weigh(row, &cursor, cells, sums)
        if not self.in_order:
            sort_cells(cells, n, sums)
        out.size += n * sizeof(Cell)
        return BAD_COUNTS if cursor.damaged else 0


cdef class FormulaWeigher(Weigher):
    """With n a count over `scale`, a its row's term, b its column's and k the constant, the weight is

        PRODUCT       n a b
        LOG_PRODUCT   log2(1 + n) a b
        PMI           (log2(n) + a + b) n / (n + k), which POSITIVE_PMI keeps only above 0
        DICE          2 n / (a + b)
        LIKELIHOOD    G2 of n in a table with the margins a and b and the total k
    """

    cdef const int32_t* context_of
    cdef const double* column_terms
    cdef Form form
    cdef double logs[SMALL]
    cdef double trust[SMALL]

    def __init__(self, form, context_of, column_terms, *shared):
        super().__init__(*shared)
        self.form, self.context_of, self.column_terms = form, i32(self.keep(context_of)), f64(self.keep(column_terms))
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

    cdef int64_t weigh(self, int64_t row, Cursor* source, Cell* cells, Sums* sums) noexcept nogil:
        cdef Cursor cursor = source[0]
        cdef const int32_t* context_of = self.context_of
        cdef const double* column_terms = self.column_terms
        cdef double weight, a = self.row_terms[row], scale = self.scale
        cdef double lowest = -TINY if self.form == PMI else -INFINITY
        cdef int64_t n = 0, tabled = SMALL if self.form == PMI or self.form == POSITIVE_PMI else 0
        while next_cell(&cursor):
            if cursor.count < tabled:
                weight = (self.logs[cursor.count] + a + column_terms[cursor.column]) * self.trust[cursor.count]
            else:
                weight = self.weight(cursor.count / scale, a, column_terms[cursor.column])
            cells[n].context, cells[n].weight = context_of[cursor.column], weight
            n += (context_of[cursor.column] >= 0) & ((weight > TINY) | (weight < lowest))
        source[0] = cursor
        return n


cdef inline float quick_log2(float x) noexcept nogil:
    """By the series of the inverse hyperbolic tangent, which the compiler can vectorise."""
    cdef int32_t bits, exponent
    memcpy(&bits, &x, 4)
    exponent = (bits - 0x3F3504F3) >> 23  # which leaves between the roots of 1/2 and 2
    bits -= exponent * (1 << 23)
    memcpy(&x, &bits, 4)
    cdef float z = (x - <float>1) / (x + <float>1), q = z * z
    q = ((q * <float>(1.0 / 7) + <float>(1.0 / 5)) * q + <float>(1.0 / 3)) * q + <float>1
    return exponent + <float>2.885390081777927 * z * q


cdef struct Column:
    float first, second, trust
    uint32_t context


cdef class SoftWeigher(Weigher):
    """trust log2((n + k) / (max(a first, b second) + k)), kept only where that ratio is above `floor`.

    A row has the two terms a and b. One that would be left empty does without a and the floor. A column
    that is no context has a trust of 0.
    """

    cdef const Column* table
    cdef float floor

    def __init__(self, table, floor, *shared):
        super().__init__(*shared)
        self.table, self.floor = <Column*>f32(self.keep(table.reshape(-1))), floor

    cdef int64_t weigh(self, int64_t row, Cursor* source, Cell* cells, Sums* sums) noexcept nogil:
        cdef Cursor start = source[0]
        cdef float* trusts = <float*>sums.touched
        cdef float a = self.row_terms[2 * row] * self.scale, b = self.row_terms[2 * row + 1] * self.scale
        cdef int64_t i, n = self.ratios(source, a, b, self.floor, cells, trusts)
        if n == 0:
            n = self.ratios(&start, 0, b, 1 + 1e-5, cells, trusts)
        for i in range(n):
            cells[i] = Cell(cells[i].context, trusts[i] * quick_log2(cells[i].weight))
        return n

    cdef int64_t ratios(self, Cursor* source, float a, float b, float floor, Cell* cells, float* trusts) noexcept nogil:
        cdef Cursor cursor = source[0]
        cdef const Column* table = self.table
        cdef const Column* column
        cdef float ratio, prior = self.constant * self.scale
        cdef int64_t n = 0
        while next_cell(&cursor):
            column = table + cursor.column
            ratio = (cursor.count + prior) / (max(a * column.first, b * column.second) + prior)
            cells[n], trusts[n] = Cell(column.context, ratio), column.trust
            n += (column.trust > 0) & (ratio > floor)
        source[0] = cursor
        return n
