"""The kernels of spelling back-off: a row's strongest contexts, and rows with those of their donors added."""

from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memcpy, memset

from ri._native.common.arrays cimport double_data, int64_data, uint8_data
from ri._native.common.cache cimport CACHE_LINE_BYTES, prefetch
from ri._native.counts.accumulator cimport Accumulator, sort_cells
from ri._native.counts.cell cimport Cell
from ri._native.counts.row_writer cimport OK, OUT_OF_MEMORY, Buffer, RowWriter, reserve

cdef enum:
    LEVELS = 256  # to which weights are rounded down, so that a histogram can rank them
    PARTIAL_SUMS = 4  # in a norm, so that one addition need not wait for the last
    PREFETCH_DISTANCE = 2  # donors between asking for a row and reading it
    PREFETCH_LINES = 4  # the cache lines that are asked for, from the start of that row

cdef float LEAST_LENT_WEIGHT = 1e-12  # a context that weighs no more is never among the strongest


# Pointers into the arrays of a `ri.counts.matrices.Weights`.
cdef struct Matrix:
    const int64_t* starts
    const Cell* cells


cdef Matrix matrix_of(weights) except *:
    """The caller keeps `weights` alive."""
    return Matrix(starts=int64_data(weights.starts), cells=<Cell*>uint8_data(weights.cells.view("u1")))


cdef inline const Cell* row_cells(Matrix matrix, int64_t row) noexcept nogil:
    return matrix.cells + matrix.starts[row]


cdef inline int64_t row_size(Matrix matrix, int64_t row) noexcept nogil:
    return matrix.starts[row + 1] - matrix.starts[row]


cdef int64_t keep_strongest(const Cell* cells, int64_t count, int64_t wanted, Cell* out) noexcept nogil:
    """Copy the `wanted` largest positive cells to `out` in their order, and give their number.

    Weights are compared by level, and within a level the earlier cell wins. `out` may be `cells`.
    """
    # Every cell above the threshold level is kept, and the first few at it. If all the cells fit,
    # they all stay at level 0.
    cdef float levels_per_unit = 0
    cdef int64_t threshold = 0
    cdef int64_t wanted_at_threshold = wanted

    cdef uint32_t histogram[LEVELS]
    cdef float largest = LEAST_LENT_WEIGHT
    cdef int64_t i
    if count > wanted:
        for i in range(count):
            largest = max(largest, cells[i].weight)
        levels_per_unit = (LEVELS - 1) / largest
        memset(histogram, 0, sizeof(histogram))
        for i in range(count):
            histogram[<int>(max(cells[i].weight, <float>0) * levels_per_unit)] += 1
        threshold = LEVELS - 1
        while histogram[threshold] < wanted_at_threshold:
            wanted_at_threshold -= histogram[threshold]
            threshold -= 1

    cdef Cell cell
    cdef int64_t level
    cdef int64_t kept = 0
    for i in range(count):
        # To avoid a branch, every cell is written, and the next overwrites one that is not kept.
        cell = cells[i]
        out[kept] = cell
        level = <int>(cell.weight * levels_per_unit) if cell.weight > LEAST_LENT_WEIGHT else -1
        kept += (level > threshold) | ((level == threshold) & (wanted_at_threshold > 0))
        wanted_at_threshold -= level == threshold
    return kept


cdef double norm_of(const Cell* cells, int64_t count) noexcept nogil:
    """The Euclidean length of a row."""
    cdef int64_t groups = count // <int64_t>PARTIAL_SUMS
    cdef double sums[PARTIAL_SUMS]
    cdef double weight
    cdef int64_t group, i
    memset(sums, 0, sizeof(sums))
    for group in range(groups):
        for i in range(PARTIAL_SUMS):
            weight = cells[PARTIAL_SUMS * group + i].weight
            sums[i] += weight * weight
    for i in range(PARTIAL_SUMS * groups, count):
        weight = cells[i].weight
        sums[0] += weight * weight
    return sqrt(sums[0] + sums[1] + sums[2] + sums[3])


cdef void scale_to_norm(Cell* cells, int64_t count, double norm) noexcept nogil:
    """Scale a row in place, so that it has this length."""
    if count == 0:
        return
    cdef float factor = norm / norm_of(cells, count)
    cdef int64_t i
    for i in range(count):
        cells[i].weight *= factor


cdef int64_t add_rows(const Cell* a, int64_t a_size, const Cell* b, int64_t b_size, Cell* out) noexcept nogil:
    """Write the sum of two rows that are in context order to `out`, and give its number of cells."""
    cdef int64_t size = 0
    cdef int64_t i = 0
    cdef int64_t j
    for j in range(b_size):
        while i < a_size and a[i].context < b[j].context:
            out[size] = a[i]
            size += 1
            i += 1
        out[size] = b[j]
        if i < a_size and a[i].context == b[j].context:
            out[size].weight += a[i].weight
            i += 1
        size += 1
    memcpy(out + size, a + i, (a_size - i) * sizeof(Cell))
    return size + a_size - i


cdef class StrongestContexts(RowWriter):
    """Row w is the unit vector of the strongest `wanted[w]` contexts in row w of `weights`."""

    cdef Matrix weights
    cdef const int64_t* wanted

    def __init__(self, weights, wanted, threads):
        super().__init__(columns=0, threads=threads)  # it needs no accumulator
        self.weights = matrix_of(self.keep_alive(weights))
        self.wanted = int64_data(self.keep_alive(wanted))

    cdef int write_row(self, int64_t row, Accumulator* accumulator, Buffer* out) noexcept nogil:
        cdef int64_t size = row_size(self.weights, row) if self.wanted[row] else 0
        cdef Cell* cells = <Cell*>reserve(out, size * sizeof(Cell))
        if cells == NULL:
            return OUT_OF_MEMORY
        cdef int64_t kept = keep_strongest(row_cells(self.weights, row), size, self.wanted[row], cells)
        scale_to_norm(cells, kept, 1)
        out.size += kept * sizeof(Cell)
        return OK


cdef class Borrower(RowWriter):
    """Row w is that of `weights`, plus what word w borrows from its donors.

    Its donors are `donors[donor_offsets[w]:donor_offsets[w + 1]]`. Their rows of `offered` are summed,
    each times its entry in `donor_weights`. The strongest `max_borrowed` contexts of that sum are
    scaled to `shares[w]` times the length of the word's own row, and added to it.
    """

    cdef Matrix weights
    cdef Matrix offered
    cdef const int64_t* donor_offsets
    cdef const int64_t* donors
    cdef int64_t last_entry  # of `donors`
    cdef const double* donor_weights
    cdef const double* shares
    cdef int64_t max_borrowed

    def __init__(self, weights, *, offered, donor_offsets, donors, donor_weights, shares, max_borrowed, threads):
        super().__init__(weights.contexts, threads)
        self.weights = matrix_of(self.keep_alive(weights))
        self.offered = matrix_of(self.keep_alive(offered))
        self.donor_offsets = int64_data(self.keep_alive(donor_offsets))
        self.donors = int64_data(self.keep_alive(donors))
        self.last_entry = len(donors) - 1
        self.donor_weights = double_data(self.keep_alive(donor_weights))
        self.shares = double_data(self.keep_alive(shares))
        self.max_borrowed = max_borrowed

    cdef int64_t sum_donors(self, int64_t row, Accumulator* accumulator, Cell* out) noexcept nogil:
        """Write the weighted sum of what a word's donors offer to `out`, and give its number of cells.

        The contexts are in the order in which they were met.
        """
        # Where each context is in `out`, counted from 1, or 0 if it has not been met.
        cdef uint32_t* place_of = <uint32_t*>accumulator.values
        cdef const Cell* offered = self.offered.cells
        cdef const char* upcoming
        cdef int64_t entry, donor, line, i
        cdef uint32_t context, place
        cdef float donor_weight
        cdef int64_t size = 0
        for entry in range(self.donor_offsets[row], self.donor_offsets[row + 1]):
            donor = self.donors[min(entry + PREFETCH_DISTANCE, self.last_entry)]
            upcoming = <const char*>row_cells(self.offered, donor)
            for line in range(PREFETCH_LINES):
                prefetch(upcoming + line * CACHE_LINE_BYTES)

            donor = self.donors[entry]
            donor_weight = self.donor_weights[entry]
            for i in range(self.offered.starts[donor], self.offered.starts[donor + 1]):
                # To avoid a branch, an empty cell is always appended, and kept only if its context is new.
                context = offered[i].context
                place = place_of[context]
                out[size] = Cell(context, 0)
                size += place == 0
                place = place if place else size
                place_of[context] = place
                out[place - 1].weight += donor_weight * offered[i].weight

        for i in range(size):
            place_of[out[i].context] = 0
        return size

    cdef int write_row(self, int64_t row, Accumulator* accumulator, Buffer* out) noexcept nogil:
        cdef const Cell* original = row_cells(self.weights, row)
        cdef int64_t original_size = row_size(self.weights, row)
        cdef int64_t donor_count = self.donor_offsets[row + 1] - self.donor_offsets[row]
        cdef int64_t offered_size = 0
        cdef int64_t entry
        for entry in range(self.donor_offsets[row], self.donor_offsets[row + 1]):
            offered_size += row_size(self.offered, self.donors[entry])

        # The borrowed cells are worked out in the buffer, behind the room for the result.
        cdef int64_t max_result_size = original_size + offered_size
        cdef Cell* result = <Cell*>reserve(out, (max_result_size + offered_size + 1) * sizeof(Cell))
        if result == NULL:
            return OUT_OF_MEMORY
        cdef Cell* borrowed = result + max_result_size
        cdef int64_t borrowed_size = 0
        if offered_size:
            borrowed_size = self.sum_donors(row, accumulator, borrowed)
            borrowed_size = keep_strongest(borrowed, borrowed_size, self.max_borrowed, borrowed)
            if donor_count > 1:  # a single donor's contexts are in order already
                sort_cells(borrowed, borrowed_size, accumulator)
            scale_to_norm(borrowed, borrowed_size, self.shares[row] * norm_of(original, original_size))
        out.size += add_rows(original, original_size, borrowed, borrowed_size, result) * sizeof(Cell)
        return OK
