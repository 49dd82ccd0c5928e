# Matrix products with the word vectors X: X times a dense block, and sparse T times X.
#
# T has a row for each document and a cell for each of its words, so T X sums the documents' words.
# `Matrix` comes from matrix.pxi.

from cython.parallel cimport prange, threadid
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from ri._native.common.arrays cimport float_data, uint8_data
from ri._native.common.cache cimport prefetch
from ri._native.counts.cell cimport Cell
from ri._native.search.layout cimport LANES, TILE_ROWS, MatrixLayout, dense_row
from ri._native.search.products cimport multiply_into_columns, project_panel, sum_column_panel
from ri._native.search.rows cimport add_row

import numpy as np

cdef enum:
    SUM_PREFETCH_TERMS = 4  # how far ahead a word's dense row is fetched


def matmul_panel(
    Matrix matrix, const float[:, ::1] block, int64_t first_column, float[:, ::1] out, scratch, int threads
):
    """Fill up to LANES columns of out = matrix @ block.

    `scratch` has `matrix.panel_floats()` floats and starts on a cache line. All threads share it.
    """
    cdef const MatrixLayout* layout = &matrix.layout
    cdef int64_t lanes = min(LANES, block.shape[1] - first_column)
    cdef float* panel = float_data(scratch)
    cdef const float* projected
    cdef int64_t j, first_row

    for j in prange(layout.dim, nogil=True, num_threads=threads, schedule="static"):
        memcpy(panel + j * LANES, &block[j, first_column], lanes * sizeof(float))
    with nogil:
        projected = project_panel(layout, panel)
    for first_row in prange(0, layout.rows, TILE_ROWS, nogil=True, num_threads=threads, schedule="dynamic"):
        multiply_into_columns(layout, first_row, projected, lanes, &out[0, first_column], out.shape[1])


def sum_rows(const int64_t[::1] starts, cells, Matrix words, float[:, ::1] out, int threads):
    """Add T X to `out`, one word of one document at a time. `starts` and `cells` are those of T."""
    cdef const Cell* terms = <Cell*>uint8_data(cells.view(np.uint8))
    cdef const MatrixLayout* layout = &words.layout
    cdef int64_t document, i, ahead

    for document in prange(out.shape[0], nogil=True, num_threads=threads, schedule="dynamic", chunksize=4):
        for i in range(starts[document], starts[document + 1]):
            if layout.dense:
                ahead = min(i + SUM_PREFETCH_TERMS, starts[document + 1] - 1)
                prefetch(dense_row(layout, terms[ahead].context))
            add_row[float](layout, terms[i].context, terms[i].weight, &out[document, 0], 1)


def sum_columns(
    Matrix terms,
    Matrix by_context,
    Matrix by_dim,
    int64_t start,
    int64_t stop,
    float[:, ::1] out,
    float[:, ::1] scratch,
):
    """Fill the columns from `start` to `stop` of out = T W R, given T, W transposed and R transposed.

    Only LANES columns of W R exist at a time in each thread. `scratch` has a row for each thread,
    which starts on a cache line and has LANES floats for each word.
    """
    cdef int threads = scratch.shape[0]
    cdef float* panel
    cdef int64_t first_column

    for first_column in prange(start, stop, LANES, nogil=True, num_threads=threads, schedule="dynamic"):
        panel = &scratch[threadid(), 0]
        sum_column_panel(&terms.layout, &by_context.layout, &by_dim.layout, first_column, panel, &out[0, 0])
