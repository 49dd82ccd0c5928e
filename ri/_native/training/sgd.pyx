"""Stochastic gradient descent for word2vec and GloVe.

Rows are padded with zeros to whole cache lines, so a loop over SIMD vectors has no remainder.
The parts are included and not imported, so that each is compiled for every instruction set:

    alias_table.pxi         drawing noise words
    negative_sampling.pxi   one step of word2vec
    word2vec.pxi            token ids -> windows -> steps
    glove.pxi               counts -> tiles -> AdaGrad
"""

from cython.parallel cimport prange, threadid
from libc.math cimport expf, log, log1p, logf
from libc.stdint cimport UINT32_MAX, int64_t, uint32_t, uint64_t

from ri._native.common.arrays cimport double_data, float_data, int64_data, uint8_data, uint32_data
from ri._native.common.cache cimport CACHE_LINE_FLOATS, prefetch
from ri._native.common.hashing cimport draw, mix
from ri._native.common.simd cimport WIDTH, inverse_root, lane_sum, load, splat, store, vec
from ri._native.counts.cell cimport Cell
from ri._native.text.token_ids cimport BREAK

import numpy as np

from ri._native.common.cache import aligned_zeros


cdef inline void prefetch_row(const float* row, int64_t size) noexcept nogil:
    cdef int64_t line
    for line in range(size // CACHE_LINE_FLOATS):
        prefetch(row + CACHE_LINE_FLOATS * line)


cdef inline uint64_t random_below(uint64_t bits, uint64_t limit) noexcept nogil:
    """A number from 0 to `limit` - 1, made from the high half of 64 random bits without a division."""
    return ((bits >> 32) * limit) >> 32


include "alias_table.pxi"
include "negative_sampling.pxi"
include "word2vec.pxi"
include "glove.pxi"
