"""Stochastic gradient descent for word2vec and GloVe. Rows are padded with zeros to whole cache lines."""

from cython.parallel cimport prange, threadid
from libc.math cimport expf, log, log1p, logf
from libc.stdint cimport int64_t, uint32_t, uint64_t, uintptr_t

from ri._native.hashing cimport draw, mix
from ri._native.machine cimport (
    BREAK, WIDTH, Cell, f32, f64, i64, inverse_root, lane_sum, load, prefetch, splat, store, u8, u32, vec,
)

import numpy as np


cdef inline void fetch(const float* row, int64_t size) noexcept nogil:
    cdef int64_t line
    for line in range(size // 16):
        prefetch(row + 16 * line)


include "word2vec.pxi"
include "glove.pxi"
