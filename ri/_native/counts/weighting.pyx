"""From packed counts to weights. `ri.counts.weighting` supplies the terms of each formula.

The columns fall into one or two *parts*, each of which is summed and weighted as if it were alone.
"""

from cython.parallel cimport prange, threadid
from libc.math cimport INFINITY, llrint, log, log2
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

from ri._native.common.arrays cimport float_data, double_data, int32_data, int64_data, uint8_data
from ri._native.counts.cell cimport Cell
from ri._native.counts.row_writer cimport (
    BAD_COUNTS, OUT_OF_MEMORY, Buffer, Cursor, RowWriter, Sums, next_cell, open_row, reserve, sort_cells,
)

cdef enum:
    SMALL = 2048  # counts below this have their logarithms in a table
    MAX_PARTS = 2

# A smaller weight becomes zero, since products that are denormal slow every later pass.
cdef double TINY = 1e-12
cdef float ABOVE_CHANCE = 1 + 1e-5  # a ratio that rounding alone cannot give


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
NO_PART = MAX_PARTS  # of a column that is no context; it is weighed with part 0, and then dropped


cdef int sum_row(
    Cursor cursor, Measure measure, double scale, const uint8_t* part_of, int64_t* row_sums, int64_t* column_sums
) noexcept nogil:
    cdef int64_t amount, first = 0, second = 0
    while next_cell(&cursor):
        if measure == COUNT:
            amount = cursor.count
        elif measure == PRESENCE:
            amount = 1
        else:
            amount = llrint(cursor.count / scale * log2(cursor.count / scale) * FIXED_POINT)
        if column_sums:
            column_sums[cursor.column] += amount
        first += amount * (part_of[cursor.column] == 0)
        second += amount * (part_of[cursor.column] == 1)
    row_sums[0], row_sums[1] = first, second
    return cursor.damaged


def add_sums(counts, const int64_t[::1] rows, part_array, Measure measure, double scale,
             int64_t[:, ::1] row_sums, int64_t[:, ::1] column_sums, int threads):
    """Sum a measure of each of `rows` over the columns of each part, and add to `column_sums`.

    `column_sums` has a line for each thread. It may be None, which is quicker.
    """
    cdef const uint8_t* packed = uint8_data(counts.data)
    cdef const int64_t* starts = int64_data(counts.offsets)
    cdef const uint8_t* part_of = uint8_data(part_array)
    cdef int64_t i, columns = len(part_array)
    cdef int damaged = 0
    cdef bint both = column_sums is not None
    for i in prange(rows.shape[0], nogil=True, num_threads=threads, schedule="dynamic", chunksize=16):
        damaged |= sum_row(
            open_row(packed, starts, rows[i], columns), measure, scale, part_of, &row_sums[i, 0],
            &column_sums[threadid(), 0] if both else NULL,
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


cdef class Weigher(RowWriter):
    """Row i holds the weights of the counts in row `rows[i]`, as cells in context order.

    `row_terms[i, part]` and `constants[part]` are the terms that do not depend on the column.
    """

    cdef const uint8_t* data
    cdef const int64_t* offsets
    cdef const int64_t* rows
    cdef const uint8_t* part_of
    cdef const double* row_terms
    cdef const double* constants
    cdef int64_t columns, parts
    cdef double scale
    cdef bint in_order

    def __init__(self, counts, rows, in_order, scale, part_of, row_terms, constants, threads):
        super().__init__(counts.columns, threads)
        self.data, self.offsets = uint8_data(self.keep(counts.data)), int64_data(self.keep(counts.offsets))
        self.rows, self.row_terms = int64_data(self.keep(rows)), double_data(self.keep(row_terms.reshape(-1)))
        self.part_of, self.constants, self.parts = uint8_data(self.keep(part_of)), double_data(self.keep(constants)), len(constants)
        self.columns, self.in_order, self.scale = counts.columns, in_order, scale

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

    That is then multiplied by the factor of the column's part.
    """

    cdef const int32_t* context_of
    cdef const double* column_terms
    cdef const double* factors
    cdef Form form
    cdef double logs[SMALL]
    cdef double trust[SMALL]

    def __init__(self, form, context_of, column_terms, factors, *shared):
        super().__init__(*shared)
        self.form, self.context_of, self.column_terms = form, int32_data(self.keep(context_of)), double_data(self.keep(column_terms))
        self.factors = double_data(self.keep(factors))
        cdef int count
        for count in range(1, SMALL):  # the constant of PMI is the same in all parts
            self.logs[count] = log2(count / self.scale)
            self.trust[count] = count / (count + self.constants[0] * self.scale)

    cdef inline double weight(self, double n, double a, double b, double k) noexcept nogil:
        if self.form == PRODUCT:
            return n * a * b
        if self.form == LOG_PRODUCT:
            return log2(1 + n) * a * b
        if self.form == DICE:
            return 2 * n / (a + b)
        if self.form == LIKELIHOOD:
            return likelihood(n, a, b, k)
        return (log2(n) + a + b) * (n / (n + k))

    cdef int64_t weigh(self, int64_t row, Cursor* source, Cell* cells, Sums* sums) noexcept nogil:
        cdef Cursor cursor = source[0]
        cdef const int32_t* context_of = self.context_of
        cdef const uint8_t* part_of = self.part_of
        cdef const double* row_terms = self.row_terms + row * self.parts
        cdef const double* column_terms = self.column_terms
        cdef const double* factors = self.factors
        cdef double weight, a, b, scale = self.scale
        cdef double lowest = -TINY if self.form == PMI else -INFINITY
        cdef int64_t part, n = 0, tabled = SMALL if self.form == PMI or self.form == POSITIVE_PMI else 0
        while next_cell(&cursor):
            part = part_of[cursor.column] % MAX_PARTS
            a, b = row_terms[part], column_terms[cursor.column]
            if cursor.count < tabled:
                weight = (self.logs[cursor.count] + a + b) * self.trust[cursor.count]
            else:
                weight = self.weight(cursor.count / scale, a, b, self.constants[part])
            cells[n].context, cells[n].weight = context_of[cursor.column], weight * factors[part]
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


# What a row brings to the soft formula, for each part.
cdef struct Limits:
    float a[MAX_PARTS]
    float b[MAX_PARTS]
    float floor[MAX_PARTS]


cdef class SoftWeigher(Weigher):
    """trust log2((n + k) / (max(a first, b second) + k)), kept only where that ratio is above `floor`.

    Each part of a row has the two terms a and b. One that would be left empty does without a and the floor.
    A column that is no context has a trust of 0.
    """

    cdef const Column* table
    cdef float floor

    def __init__(self, table, floor, *shared):
        super().__init__(*shared)
        self.table, self.floor = <Column*>float_data(self.keep(table.reshape(-1))), floor

    cdef int64_t weigh(self, int64_t row, Cursor* source, Cell* cells, Sums* sums) noexcept nogil:
        cdef Cursor start = source[0]
        cdef float* trusts = <float*>sums.touched
        cdef const double* terms = self.row_terms + 2 * row * self.parts
        cdef Limits limits
        cdef int64_t i, n, part
        cdef int filled = 0
        for part in range(self.parts):
            limits.a[part] = terms[2 * part] * self.scale
            limits.b[part] = terms[2 * part + 1] * self.scale
            limits.floor[part] = self.floor
        n = self.ratios(source, limits, cells, trusts, &filled)
        if filled != (1 << self.parts) - 1:
            for part in range(self.parts):
                if not filled & 1 << part:
                    limits.a[part] = 0
                    limits.floor[part] = ABOVE_CHANCE
            n = self.ratios(&start, limits, cells, trusts, &filled)
        for i in range(n):
            cells[i] = Cell(cells[i].context, trusts[i] * quick_log2(cells[i].weight))
        return n

    cdef int64_t ratios(self, Cursor* source, Limits limits, Cell* cells, float* trusts, int* filled) noexcept nogil:
        """Keep the cells whose ratio is above the floor. `filled` gets a bit for each part that has any."""
        cdef Cursor cursor = source[0]
        cdef const Column* table = self.table
        cdef const uint8_t* part_of = self.part_of
        cdef const Column* column
        cdef float expected, ratio, prior = self.constants[0] * self.scale
        cdef int64_t n = 0
        cdef int part, kept, parts_kept = 0
        while next_cell(&cursor):
            column = table + cursor.column
            part = part_of[cursor.column] % MAX_PARTS
            expected = max(limits.a[part] * column.first, limits.b[part] * column.second)
            ratio = (cursor.count + prior) / (expected + prior)
            cells[n], trusts[n] = Cell(column.context, ratio), column.trust
            kept = (column.trust > 0) & (ratio > limits.floor[part])
            parts_kept |= kept << part
            n += kept
        source[0] = cursor
        filled[0] = parts_kept
        return n
