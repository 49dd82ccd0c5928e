"""The strongest contexts of rows of weights, and rows with those of other rows added."""

from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memcpy, memset

from ri._native.common.arrays cimport double_data, int64_data, uint8_data
from ri._native.common.cache cimport prefetch
from ri._native.counts.cell cimport Cell
from ri._native.counts.row_writer cimport OUT_OF_MEMORY, Buffer, RowWriter, Sums, reserve, sort_cells

cdef enum:
    LEVELS = 256


cdef int64_t keep_strongest(const Cell* cells, int64_t n, int64_t wanted, Cell* out) noexcept nogil:
    """Copy the `wanted` largest positive cells. They are ranked in levels, and then by their order."""
    cdef uint32_t counts[LEVELS]
    cdef int64_t i, level, lowest = 0, kept = 0, places = wanted
    cdef float scale = 1e-12
    cdef Cell cell
    if n > wanted:
        for i in range(n):
            scale = max(scale, cells[i].weight)
        scale, lowest = (LEVELS - 1) / scale, LEVELS - 1
        memset(counts, 0, sizeof(counts))
        for i in range(n):
            counts[<int>(max(cells[i].weight, <float>0) * scale)] += 1
        while counts[lowest] < places:
            lowest, places = lowest - 1, places - counts[lowest]
    else:
        scale = 0
    for i in range(n):
        cell = out[kept] = cells[i]
        level = <int>(cell.weight * scale) if cell.weight > <float>1e-12 else -1
        kept += (level > lowest) | ((level == lowest) & (places > 0))
        places -= level == lowest
    return kept


cdef double length_of(const Cell* cells, int64_t n) noexcept nogil:
    cdef double sums[4]
    cdef int64_t i, j
    memset(sums, 0, sizeof(sums))
    for i in range(n // 4):
        for j in range(4):
            sums[j] += <double>cells[4 * i + j].weight * cells[4 * i + j].weight
    for i in range(n // 4 * 4, n):
        sums[0] += <double>cells[i].weight * cells[i].weight
    return sqrt(sums[0] + sums[1] + sums[2] + sums[3])


cdef void resize(Cell* cells, int64_t n, double length) noexcept nogil:
    cdef float scale = length / length_of(cells, n) if n else 0
    cdef int64_t i
    for i in range(n):
        cells[i].weight *= scale


cdef class Strongest(RowWriter):
    """Row w is the unit vector of the strongest `wanted[w]` contexts of word w."""

    cdef const int64_t* starts
    cdef const Cell* cells
    cdef const int64_t* wanted

    def __init__(self, starts, cells, wanted, threads):
        super().__init__(0, threads)
        self.starts, self.cells = int64_data(self.keep(starts)), <Cell*>uint8_data(self.keep(cells))
        self.wanted = int64_data(self.keep(wanted))

    cdef int write_row(self, int64_t row, Sums* sums, Buffer* out) noexcept nogil:
        cdef int64_t n = self.starts[row + 1] - self.starts[row] if self.wanted[row] else 0
        cdef Cell* at = <Cell*>reserve(out, n * sizeof(Cell))
        if at == NULL:
            return OUT_OF_MEMORY
        n = keep_strongest(self.cells + self.starts[row], n, self.wanted[row], at)
        resize(at, n, 1)
        out.size += n * sizeof(Cell)
        return 0


cdef class Borrower(RowWriter):
    """Row w gains the strongest part of a sum of rows of `lent`, at `shares[w]` times its own length.

    Its lenders, and what each one's row is multiplied by, are at `loans[w]:loans[w + 1]`.
    """

    cdef const int64_t* starts
    cdef const Cell* cells
    cdef const int64_t* lent_starts
    cdef const Cell* lent
    cdef const int64_t* loans
    cdef const int64_t* lenders
    cdef const double* amounts
    cdef const double* shares
    cdef int64_t strongest, last_loan

    def __init__(self, own, lent, loans, lenders, amounts, shares, strongest, threads):
        super().__init__(own.contexts, threads)
        self.starts, self.cells = int64_data(self.keep(own.starts)), <Cell*>uint8_data(self.keep(own.cells.view("u1")))
        self.lent_starts, self.lent = int64_data(self.keep(lent.starts)), <Cell*>uint8_data(self.keep(lent.cells.view("u1")))
        self.loans, self.lenders = int64_data(self.keep(loans)), int64_data(self.keep(lenders))
        self.amounts, self.shares = double_data(self.keep(amounts)), double_data(self.keep(shares))
        self.strongest, self.last_loan = strongest, len(lenders) - 1

    cdef int64_t gather(self, int64_t row, uint32_t* places, Cell* out) noexcept nogil:
        """Sum a word's loans. `places` says where each context is in `out`, counted from 1."""
        cdef const Cell* lent = self.lent
        cdef int64_t loan, i, n = 0
        cdef uint32_t place
        cdef float amount
        for loan in range(self.loans[row], self.loans[row + 1]):
            for i in range(4):
                prefetch(lent + self.lent_starts[self.lenders[min(loan + 2, self.last_loan)]] + 8 * i)
            amount = self.amounts[loan]
            for i in range(self.lent_starts[self.lenders[loan]], self.lent_starts[self.lenders[loan] + 1]):
                out[n], place = Cell(lent[i].context, 0), places[lent[i].context]
                n += place == 0
                place = place if place else n
                places[lent[i].context] = place
                out[place - 1].weight += amount * lent[i].weight
        for i in range(n):
            places[out[i].context] = 0
        return n

    cdef int write_row(self, int64_t row, Sums* sums, Buffer* out) noexcept nogil:
        cdef const Cell* own = self.cells + self.starts[row]
        cdef int64_t i, n = 0, size = self.starts[row + 1] - self.starts[row]
        for i in range(self.loans[row], self.loans[row + 1]):
            n += self.lent_starts[self.lenders[i] + 1] - self.lent_starts[self.lenders[i]]
        cdef Cell* at = <Cell*>reserve(out, (size + 2 * n + 1) * sizeof(Cell))
        if at == NULL:
            return OUT_OF_MEMORY
        cdef Cell* loan = at + size + n
        if n:
            n = self.gather(row, <uint32_t*>sums.values, loan)
            n = keep_strongest(loan, n, self.strongest, loan)
            if self.loans[row + 1] - self.loans[row] > 1:
                sort_cells(loan, n, sums)
            resize(loan, n, self.shares[row] * length_of(own, size))
        out.size += add_cells(own, size, loan, n, at) * sizeof(Cell)
        return 0


cdef int64_t add_cells(const Cell* a, int64_t size_a, const Cell* b, int64_t size_b, Cell* out) noexcept nogil:
    """The sum of two rows."""
    cdef int64_t i = 0, j, n = 0
    for j in range(size_b):
        while i < size_a and a[i].context < b[j].context:
            out[n] = a[i]
            i, n = i + 1, n + 1
        out[n] = b[j]
        if i < size_a and a[i].context == b[j].context:
            out[n].weight += a[i].weight
            i += 1
        n += 1
    memcpy(out + n, a + i, (size_a - i) * sizeof(Cell))
    return n + size_a - i
