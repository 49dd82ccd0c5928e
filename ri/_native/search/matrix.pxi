# A matrix of word vectors as the kernels see it, and what is done with it one row or one query at a time.

from cython.parallel cimport prange, threadid
from libc.math cimport sqrt
from libc.stdint cimport int64_t

from ri._native.common.arrays cimport double_data, float_data, int32_data, int64_data, uint8_data, uint32_data
from ri._native.counts.cell cimport Cell
from ri._native.search.dots cimport query_cosines
from ri._native.search.layout cimport MatrixLayout, empty_layout, panel_floats, positions_of
from ri._native.search.quantization cimport SLACK_COLUMN, quantize_row, quantized_row, quantized_width
from ri._native.search.rows cimport add_row, pair_dots, pop_squared_length
from ri._native.search.ternary cimport ternary_dot

import numpy as np

cdef enum:
    DOTS_PER_TASK = 256  # what a thread takes at a time
    SCRATCH_PADDING = 16  # doubles between the vectors of two threads, so that they share no cache line


cdef class Matrix:
    """Pointers into a storage's arrays, which the storage has checked.

    Give either `dense`, or `starts` and `cells` with an optional `index`. `MatrixLayout` describes them.
    """

    cdef MatrixLayout layout
    cdef list arrays  # keeps alive what `layout` points into

    def __init__(self, rows, dim, scales, *, dense=None, starts=None, cells=None, index=None):
        self.arrays = [scales, dense, starts, cells, index]
        self.layout = empty_layout(rows, dim, float_data(scales))
        if dense is not None:
            self.layout.dense = float_data(dense.reshape(-1))
        else:
            self.layout.starts = int64_data(starts)
            self.layout.cells = <Cell*>uint8_data(cells.view(np.uint8))
        if index is not None:
            self.layout.contexts, self.layout.nonzeros = index.shape
            self.layout.index = uint32_data(index.reshape(-1))

    cdef object new_scratch(self, int threads):
        """A float64 vector of zeros for each thread to expand rows into."""
        return np.zeros((threads, self.layout.dim + SCRATCH_PADDING))

    def panel_floats(self):
        """The floats of scratch that `matmul_panel` needs for this matrix."""
        return panel_floats(&self.layout)

    def lengths(self, int64_t start, int64_t stop, int threads):
        """The lengths of the rows from `start` to `stop`, in float64."""
        lengths = np.empty(stop - start)
        cdef double[::1] out = lengths
        cdef const MatrixLayout* matrix = &self.layout
        cdef double[:, ::1] scratch = self.new_scratch(threads)
        cdef double* vector
        cdef int64_t row

        for row in prange(start, stop, nogil=True, num_threads=threads, schedule="dynamic", chunksize=16):
            vector = &scratch[threadid(), 0]
            add_row[double](matrix, row, 1, vector, 1)
            out[row - start] = sqrt(pop_squared_length(matrix, row, vector))
        return lengths

    def add_rows(self, const int64_t[::1] rows, float[:, ::1] out, int threads):
        """out[i] += X[rows[i]], with each row expanded in float64."""
        cdef const MatrixLayout* matrix = &self.layout
        cdef double[:, ::1] scratch = self.new_scratch(threads)
        cdef double* vector
        cdef int64_t i, j

        for i in prange(rows.shape[0], nogil=True, num_threads=threads, schedule="dynamic", chunksize=4):
            vector = &scratch[threadid(), 0]
            add_row[double](matrix, rows[i], 1, vector, 1)
            for j in range(matrix.dim):
                out[i, j] = out[i, j] + <float>vector[j]
                vector[j] = 0

    def dots(self, first, second, int threads):
        """The dot product of row `first[i]` with row `second[i]`, in float64. Repeats in `first` share work."""
        cdef int64_t pairs = len(first)
        dots = np.empty(pairs)
        cdef double* out = double_data(dots)
        cdef const MatrixLayout* matrix = &self.layout
        cdef const int64_t* first_rows = int64_data(first)
        cdef const int64_t* second_rows = int64_data(second)
        cdef double[:, ::1] scratch = self.new_scratch(threads)
        cdef int64_t start, count

        for start in prange(0, pairs, DOTS_PER_TASK, nogil=True, num_threads=threads, schedule="dynamic"):
            count = min(DOTS_PER_TASK, pairs - start)
            pair_dots(matrix, first_rows + start, second_rows + start, count, &scratch[threadid(), 0], out + start)
        return dots

    def cosines(self, unit, int threads):
        """The cosine of one float32 unit vector with every row; NaN for a zero row."""
        cdef const MatrixLayout* matrix = &self.layout
        cosines = np.empty(matrix.rows, np.float32)
        cdef float* out = float_data(cosines)
        cdef const float* query = float_data(unit)
        cdef float* projected
        cdef int64_t context, start

        if matrix.index:  # X q = W (R q)
            projected_array = np.empty(matrix.contexts, np.float32)
            projected = float_data(projected_array)
            for context in prange(matrix.contexts, nogil=True, num_threads=threads, schedule="static"):
                projected[context] = ternary_dot[float](query, positions_of(matrix, context), matrix.nonzeros // 2)
            query = projected

        for start in prange(0, matrix.rows, DOTS_PER_TASK, nogil=True, num_threads=threads, schedule="dynamic"):
            query_cosines(matrix, query, start, min(start + DOTS_PER_TASK, matrix.rows), out)
        return cosines

    def quantize(self, int threads):
        """Round a dense matrix to int8, so that from now on its tiles hold upper bounds. Needs CAN_SCREEN.

        Gives each row's slack: the bound for a pair is its rounded cosine plus the slack of both rows.
        """
        cdef MatrixLayout* matrix = &self.layout
        cdef int64_t row

        quantized = np.zeros((matrix.rows, quantized_width(matrix)), np.int32)
        self.arrays.append(quantized)
        matrix.quantized = int32_data(quantized.reshape(-1))
        for row in prange(matrix.rows, nogil=True, num_threads=threads, schedule="static"):
            quantize_row(matrix, row, quantized_row(matrix, row))
        return quantized[:, SLACK_COLUMN].view(np.float32)
