"""Rows of weights with the strongest contexts of some other rows added."""

from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memcpy, memset

from ri._native.machine cimport Cell, f64, i64, u8
from ri._native.rows cimport OUT_OF_MEMORY, Buffer, RowWriter, Sums, ascending, reserve

cdef enum:
    LEVELS = 256


cdef int64_t keep_strongest(float* values, uint32_t* touched, int64_t n, int64_t wanted) noexcept nogil:
    """Clear all but about `wanted` columns, cutting between levels so that ties are treated alike."""
    cdef int64_t counts[LEVELS]
    cdef int64_t i, level = LEVELS, kept = 0
    cdef float scale = 0
    cdef bint strong
    for i in range(n):
        scale = max(scale, values[touched[i]])
    scale = (LEVELS - 1) / scale
    memset(counts, 0, sizeof(counts))
    for i in range(n):
        counts[<int>(values[touched[i]] * scale)] += 1
    while level and kept < wanted:
        level -= 1
        kept += counts[level]
    kept = 0
    for i in range(n):
        strong = <int>(values[touched[i]] * scale) >= level
        values[touched[i]] *= strong
        touched[kept] = touched[i]
        kept += strong
    return kept


cdef class Borrower(RowWriter):
    """Row w gains a vector of length `sizes[w]`: the strongest part of the sum of its lenders' rows.

    Its lenders, and what each row is multiplied by, are at `loans[w]:loans[w + 1]`.
    """

    cdef const int64_t* starts
    cdef const Cell* cells
    cdef const int64_t* loans
    cdef const int64_t* lenders
    cdef const double* amounts
    cdef const double* sizes
    cdef int64_t strongest

    def __init__(self, starts, cells, contexts, loans, lenders, amounts, sizes, strongest, threads):
        super().__init__(contexts, threads)
        self.starts, self.cells = i64(self.keep(starts)), <Cell*>u8(self.keep(cells))
        self.loans, self.lenders = i64(self.keep(loans)), i64(self.keep(lenders))
        self.amounts, self.sizes = f64(self.keep(amounts)), f64(self.keep(sizes))
        self.strongest = strongest

    cdef int64_t gather(self, int64_t row, float* values, uint32_t* touched) noexcept nogil:
        cdef const Cell* cells = self.cells
        cdef int64_t loan, i, n = 0
        cdef float amount, part
        for loan in range(self.loans[row], self.loans[row + 1]):
            amount = self.amounts[loan]
            for i in range(self.starts[self.lenders[loan]], self.starts[self.lenders[loan] + 1]):
                part = amount * cells[i].weight
                if part > 1e-12:
                    touched[n] = cells[i].context
                    n += values[cells[i].context] == 0
                    values[cells[i].context] += part
        return n

    cdef int write_row(self, int64_t row, Sums* sums, Buffer* out) noexcept nogil:
        cdef float* values = <float*>sums.values
        cdef uint32_t* touched = sums.touched
        cdef const Cell* own = self.cells + self.starts[row]
        cdef const Cell* end = self.cells + self.starts[row + 1]
        cdef int64_t i, n = self.gather(row, values, touched)
        cdef double square = 0
        cdef float scale
        if n > self.strongest:
            n = keep_strongest(values, touched, n, self.strongest)
        cdef Cell* at = <Cell*>reserve(out, (end - own + n) * sizeof(Cell))
        if at == NULL:
            return OUT_OF_MEMORY
        ascending(touched, n, sums.bits, sums.columns)
        for i in range(n):
            square += values[touched[i]] * values[touched[i]]
        scale = self.sizes[row] / sqrt(square) if n else 0
        for i in range(n):
            while own < end and own.context < touched[i]:
                at[0] = own[0]
                at, own = at + 1, own + 1
            at[0] = Cell(touched[i], scale * values[touched[i]])
            values[touched[i]] = 0
            if own < end and own.context == touched[i]:
                at.weight += own.weight
                own += 1
            at += 1
        memcpy(at, own, (end - own) * sizeof(Cell))
        out.size = <uint8_t*>(at + (end - own)) - out.data
        return 0
