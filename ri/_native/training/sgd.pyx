"""Stochastic gradient descent for word2vec and GloVe. Rows are padded with zeros to whole cache lines."""

from cython.parallel cimport prange, threadid
from libc.math cimport expf, log, log1p, logf
from libc.stdint cimport int64_t, uint32_t, uint64_t, uintptr_t

from ri._native.common.hashing cimport draw, mix
from ri._native.common.arrays cimport float_data, double_data, int64_data, uint8_data, uint32_data
from ri._native.common.cache cimport prefetch
from ri._native.common.simd cimport WIDTH, inverse_root, lane_sum, load, splat, store, vec
from ri._native.counts.cell cimport Cell
from ri._native.text.token_ids cimport BREAK

import numpy as np


cdef inline void fetch(const float* row, int64_t size) noexcept nogil:
    cdef int64_t line
    for line in range(size // 16):
        prefetch(row + 16 * line)


include "word2vec.pxi"
include "glove.pxi"
