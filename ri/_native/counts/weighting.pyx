"""From packed counts to weights: first the sums of rows and columns, and then the weight of each cell.

Between those two passes, `ri.counts.weighting` turns the sums into the terms of a formula.
The columns fall into one or two *parts*, each of which is summed and weighted as if it were alone.
"""

from cython.parallel cimport prange, threadid
from libc.math cimport INFINITY, NAN, isnan, llrint, log, log2
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

from ri._native.common.arrays cimport double_data, int32_data, int64_data, uint8_data
from ri._native.counts.accumulator cimport Accumulator, sort_cells
from ri._native.counts.cell cimport Cell
from ri._native.counts.packed cimport Cursor, max_cells_left, next_cell, open_row
from ri._native.counts.row_writer cimport BAD_COUNTS, OK, OUT_OF_MEMORY, Buffer, RowWriter, reserve

import numpy as np

cpdef enum:
    MAX_PARTS = 2
    # The part of a column that is no context. Modulo MAX_PARTS it is 0, so that a weigher can treat
    # the column as one of part 0 without a branch, and then drop it.
    NO_PART = MAX_PARTS


# ---- The sums of rows and columns ----

# What a cell adds to the sums of its row and its column. n is its count over the scale.
cpdef enum Measure:
    COUNT  # the count as it is stored
    PRESENCE  # 1
    N_LOG_N  # n log2(n), in fixed point so that sums do not depend on their order

cdef double FIXED_POINT_ONE = 1 << 20
N_LOG_N_UNIT = FIXED_POINT_ONE


cdef int sum_row(
    Cursor cursor, Measure measure, double scale, const uint8_t* part_of, int64_t* row_sums, int64_t* column_sums
) noexcept nogil:
    """Set one row's sum for each part, and add to `column_sums` unless it is NULL. Says whether the row is damaged."""
    cdef int64_t part_0_sum = 0
    cdef int64_t part_1_sum = 0
    cdef int64_t amount
    cdef double n
    while next_cell(&cursor):
        if measure == COUNT:
            amount = cursor.count
        elif measure == PRESENCE:
            amount = 1
        else:
            n = cursor.count / scale
            amount = llrint(n * log2(n) * FIXED_POINT_ONE)
        if column_sums:
            column_sums[cursor.column] += amount
        # Multiplying avoids a branch on the part.
        part_0_sum += amount * (part_of[cursor.column] == 0)
        part_1_sum += amount * (part_of[cursor.column] == 1)
    row_sums[0] = part_0_sum
    row_sums[1] = part_1_sum
    return cursor.damaged


def add_sums(
    counts,
    const int64_t[::1] rows,
    *,
    part_of,
    Measure measure,
    double scale,
    int64_t[:, ::1] row_sums,
    int64_t[:, ::1] column_sums,
    int threads,
):
    """Sum a measure over some rows of `PackedCounts`.

    `row_sums[i, part]` is set to the sum of `rows[i]` over the columns of that part.
    `column_sums[thread, column]` is added to. It may be None, which is quicker.
    """
    cdef const uint8_t* data = uint8_data(counts.data)
    cdef const int64_t* offsets = int64_data(counts.offsets)
    cdef const uint8_t* parts = uint8_data(part_of)
    cdef int64_t columns = len(part_of)
    cdef bint wants_columns = column_sums is not None
    cdef int64_t* thread_sums
    cdef int damaged = 0
    cdef int64_t i
    for i in prange(rows.shape[0], nogil=True, num_threads=threads, schedule="dynamic", chunksize=16):
        thread_sums = &column_sums[threadid(), 0] if wants_columns else NULL
        damaged |= sum_row(
            open_row(data, offsets, rows[i], columns), measure, scale, parts, &row_sums[i, 0], thread_sums
        )
    if damaged:
        raise ValueError("the counts are damaged; build the model again")


# ---- What all weighers share ----

# The shapes that a weighting's formula can have. n is a count over the scale, a is the term of its
# row, b is the term of its column, and k is a constant. A new form needs a branch in `apply_form`,
# and a line in weighting.pyi.
cpdef enum Form:
    PRODUCT  # n a b
    LOG_PRODUCT  # log2(1 + n) a b
    PMI  # (log2(n) + a + b) n / (n + k); the only form that keeps negative weights
    POSITIVE_PMI  # the same, where it is above 0
    SOFT_PMI  # has more terms, and a kernel of its own: see `SoftPmiWeigher`
    DICE  # 2 n / (a + b)
    LIKELIHOOD  # Dunning's G2 of n, in a 2 x 2 table with the margins a and b and the total k


cdef class Weigher(RowWriter):
    """Row i holds the weights of the counts in row `source.rows[i]`, as cells in context order.

    `source` is a `ri.counts.count_slice.WeigherInput`. Subclasses give `weigh_row`.
    """

    cdef const uint8_t* data
    cdef const int64_t* offsets
    cdef int64_t columns
    cdef double scale
    cdef const int64_t* rows
    cdef const uint8_t* part_of
    cdef int64_t part_count
    cdef const double* row_terms
    cdef const double* constants
    cdef bint columns_in_order

    def __init__(self, source, threads):
        super().__init__(source.counts.columns, threads)
        self.data = uint8_data(self.keep_alive(source.counts.data))
        self.offsets = int64_data(self.keep_alive(source.counts.offsets))
        self.columns = source.counts.columns
        self.scale = source.scale
        self.rows = int64_data(self.keep_alive(source.rows))
        self.part_of = uint8_data(self.keep_alive(source.part_of))
        self.part_count = len(source.constants)
        self.row_terms = double_data(self.keep_alive(source.row_terms.reshape(-1)))
        self.constants = double_data(self.keep_alive(source.constants))
        self.columns_in_order = source.columns_in_order

    cdef int64_t weigh_row(self, int64_t row, Cursor* counts, Cell* cells, Accumulator* accumulator) noexcept nogil:
        """Read `counts` to its end, put the weights that are kept in `cells`, and give their number."""
        return 0

    cdef int write_row(self, int64_t row, Accumulator* accumulator, Buffer* out) noexcept nogil:
        cdef Cursor counts = open_row(self.data, self.offsets, self.rows[row], self.columns)
        cdef Cell* cells = <Cell*>reserve(out, (max_cells_left(&counts) + 1) * sizeof(Cell))
        if cells == NULL:
            return OUT_OF_MEMORY
        cdef int64_t kept = self.weigh_row(row, &counts, cells, accumulator)
        if not self.columns_in_order:
            sort_cells(cells, kept, accumulator)
        out.size += kept * sizeof(Cell)
        return BAD_COUNTS if counts.damaged else OK


# ---- Every form but SOFT_PMI ----

cdef enum:
    PMI_TABLE_SIZE = 2048  # stored counts below this have their logarithms in a table

# A smaller weight becomes zero, since products that are denormal slow every later pass.
cdef double MIN_WEIGHT = 1e-12

cdef double MIN_OBSERVED = 1e-9  # a smaller cell of a 2 x 2 table counts as empty


cdef inline double g2_term(double observed, double expected) noexcept nogil:
    """What one cell of a table adds to half of G2."""
    return observed * log(observed / expected) if observed > MIN_OBSERVED else 0


cdef inline double log_likelihood(double n, double row_sum, double column_sum, double total) noexcept nogil:
    """Dunning's G2 of a 2 x 2 table, or 0 if n is not above its expectation."""
    cdef double expected = row_sum * column_sum / total
    if n <= expected:
        return 0
    cdef double rest = total - row_sum - column_sum
    return 2 * (
        g2_term(n, expected)
        + g2_term(row_sum - n, row_sum - expected)
        + g2_term(column_sum - n, column_sum - expected)
        + g2_term(rest + n, rest + expected)
    )


cdef inline double apply_form(Form form, double n, double a, double b, double k) noexcept nogil:
    """The weight of one cell. The letters are those of `Form`."""
    if form == PRODUCT:
        return n * a * b
    if form == LOG_PRODUCT:
        return log2(1 + n) * a * b
    if form == DICE:
        return 2 * n / (a + b)
    if form == LIKELIHOOD:
        return log_likelihood(n, a, b, k)
    if form == PMI or form == POSITIVE_PMI:
        return (log2(n) + a + b) * (n / (n + k))
    return NAN


cdef class FormulaWeigher(Weigher):
    """Each weight is the value of a `Form`, times `factors[part]`.

    For each column of the counts, `column_terms` has its term, and `context_of` has the context that
    it becomes, or -1 to drop it.
    """

    cdef Form form
    cdef const int32_t* context_of
    cdef const double* column_terms
    cdef const double* factors
    cdef double log_table[PMI_TABLE_SIZE]  # log2(n), by stored count
    cdef double discount_table[PMI_TABLE_SIZE]  # n / (n + k), by stored count

    def __init__(self, source, *, form, context_of, column_terms, factors, threads):
        super().__init__(source, threads)
        if isnan(apply_form(form, 1, 1, 1, 1)):
            raise NotImplementedError(f"apply_form has no formula for {form!r}")
        self.form = form
        self.context_of = int32_data(self.keep_alive(context_of))
        self.column_terms = double_data(self.keep_alive(column_terms))
        self.factors = double_data(self.keep_alive(factors))

        cdef double k = self.constants[0]  # the constant of PMI is the same in all parts
        cdef int count
        for count in range(1, PMI_TABLE_SIZE):
            self.log_table[count] = log2(count / self.scale)
            self.discount_table[count] = count / (count + k * self.scale)

    cdef int64_t weigh_row(self, int64_t row, Cursor* counts, Cell* cells, Accumulator* accumulator) noexcept nogil:
        # Copied to locals, so that the compiler need not read them again after each store.
        cdef Cursor cursor = counts[0]
        cdef const int32_t* context_of = self.context_of
        cdef const uint8_t* part_of = self.part_of
        cdef const double* row_terms = self.row_terms + row * self.part_count
        cdef const double* column_terms = self.column_terms
        cdef const double* factors = self.factors
        cdef double scale = self.scale

        cdef bint is_pmi = self.form == PMI or self.form == POSITIVE_PMI
        cdef int64_t table_size = PMI_TABLE_SIZE if is_pmi else 0
        cdef double keep_below = -MIN_WEIGHT if self.form == PMI else -INFINITY
        cdef double row_term, column_term, weight
        cdef int64_t part
        cdef int32_t context
        cdef int64_t kept = 0
        while next_cell(&cursor):
            part = part_of[cursor.column] % MAX_PARTS
            row_term = row_terms[part]
            column_term = column_terms[cursor.column]
            if cursor.count < table_size:
                weight = (self.log_table[cursor.count] + row_term + column_term) * self.discount_table[cursor.count]
            else:
                weight = apply_form(self.form, cursor.count / scale, row_term, column_term, self.constants[part])

            # To avoid a branch, every cell is written, and the next overwrites one that is not kept.
            context = context_of[cursor.column]
            cells[kept].context = context
            cells[kept].weight = weight * factors[part]
            kept += (context >= 0) & ((weight > MIN_WEIGHT) | (weight < keep_below))
        counts[0] = cursor
        return kept


# ---- SOFT_PMI ----

cdef enum:
    MANTISSA_BITS = 23  # of a float
    SQRT_HALF_BITS = 0x3F3504F3  # the float nearest to sqrt(1/2), read as an integer

cdef float TWO_OVER_LN_2 = 2.885390081777927
cdef float ABOVE_CHANCE = 1 + 1e-5  # a ratio that rounding alone cannot give


cdef inline float fast_log2(float x) noexcept nogil:
    """log2(x), by the series of the inverse hyperbolic tangent, which the compiler can vectorise."""
    # Split x into mantissa * 2^exponent, with the mantissa between sqrt(1/2) and sqrt(2).
    cdef int32_t bits
    cdef float mantissa
    memcpy(&bits, &x, sizeof(bits))
    cdef int32_t exponent = (bits - <int32_t>SQRT_HALF_BITS) >> MANTISSA_BITS
    bits -= exponent * (1 << MANTISSA_BITS)
    memcpy(&mantissa, &bits, sizeof(bits))

    # ln(mantissa) = 2 atanh(z) = 2 z (1 + z^2 / 3 + z^4 / 5 + z^6 / 7 + ...)
    cdef float z = (mantissa - <float>1) / (mantissa + <float>1)
    cdef float square = z * z
    cdef float series = square * <float>(1.0 / 7) + <float>(1.0 / 5)
    series = series * square + <float>(1.0 / 3)
    series = series * square + <float>1
    return exponent + TWO_OVER_LN_2 * z * series


# What a column brings to soft PMI. SOFT_COLUMN is the same as a NumPy type.
cdef struct SoftColumn:
    float smoothed_share
    float share
    float reliability  # 0 for a column that is no context
    uint32_t context

SOFT_COLUMN = np.dtype([("smoothed_share", "f4"), ("share", "f4"), ("reliability", "f4"), ("context", "u4")])


# What a row brings to soft PMI, for each part. The sums are in stored counts.
cdef struct SoftRow:
    float shifted_sum[MAX_PARTS]
    float plain_sum[MAX_PARTS]
    float min_ratio[MAX_PARTS]


cdef class SoftPmiWeigher(Weigher):
    """With n a count over the scale and k the constant, a cell's weight is

        expected = max(shifted_sum * smoothed_share, plain_sum * share)
        ratio = (n + k) / (expected + k)
        weight = reliability * log2(ratio), kept only where the ratio is above `min_ratio`

    The two sums are the terms of each part of a row. `column_table` has a SOFT_COLUMN for each column
    of the counts. A part of a row that would be left empty keeps whatever is above plain chance.
    """

    cdef const SoftColumn* column_table
    cdef float min_ratio

    def __init__(self, source, *, column_table, min_ratio, threads):
        super().__init__(source, threads)
        self.column_table = <SoftColumn*>uint8_data(self.keep_alive(column_table.view(np.uint8)))
        self.min_ratio = min_ratio

    cdef int64_t weigh_row(self, int64_t row, Cursor* counts, Cell* cells, Accumulator* accumulator) noexcept nogil:
        cdef Cursor row_start = counts[0]
        cdef float* reliabilities = <float*>accumulator.touched  # used only as scratch memory
        cdef const double* row_terms = self.row_terms + 2 * row * self.part_count
        cdef SoftRow soft_row
        cdef int64_t i, part
        for part in range(self.part_count):
            soft_row.shifted_sum[part] = row_terms[2 * part] * self.scale
            soft_row.plain_sum[part] = row_terms[2 * part + 1] * self.scale
            soft_row.min_ratio[part] = self.min_ratio

        cdef int all_parts = (1 << self.part_count) - 1
        cdef int filled_parts = 0
        cdef int64_t kept = self.keep_ratios(counts, soft_row, cells, reliabilities, &filled_parts)
        if filled_parts != all_parts:
            for part in range(self.part_count):
                if not filled_parts & (1 << part):
                    soft_row.shifted_sum[part] = 0
                    soft_row.min_ratio[part] = ABOVE_CHANCE
            kept = self.keep_ratios(&row_start, soft_row, cells, reliabilities, &filled_parts)

        # The logarithms have a loop of their own, which the compiler can vectorise.
        for i in range(kept):
            cells[i] = Cell(cells[i].context, reliabilities[i] * fast_log2(cells[i].weight))
        return kept

    cdef int64_t keep_ratios(
        self, Cursor* counts, SoftRow soft_row, Cell* cells, float* reliabilities, int* filled_parts
    ) noexcept nogil:
        """Put the ratios that are high enough in `cells`, with their `reliabilities`, and give their number.

        `filled_parts` gets a bit for each part that has any.
        """
        cdef Cursor cursor = counts[0]
        cdef const SoftColumn* column_table = self.column_table
        cdef const uint8_t* part_of = self.part_of
        cdef float prior = self.constants[0] * self.scale

        cdef const SoftColumn* column
        cdef float expected, ratio
        cdef int part, is_kept
        cdef int filled = 0
        cdef int64_t kept = 0
        while next_cell(&cursor):
            column = &column_table[cursor.column]
            part = part_of[cursor.column] % MAX_PARTS
            expected = max(soft_row.shifted_sum[part] * column.smoothed_share, soft_row.plain_sum[part] * column.share)
            ratio = (cursor.count + prior) / (expected + prior)

            # To avoid a branch, every cell is written, and the next overwrites one that is not kept.
            cells[kept] = Cell(column.context, ratio)
            reliabilities[kept] = column.reliability
            is_kept = (column.reliability > 0) & (ratio > soft_row.min_ratio[part])
            filled |= is_kept << part
            kept += is_kept
        counts[0] = cursor
        filled_parts[0] = filled
        return kept
