"""Cosines between the rows of a matrix, dense or factored as W R, and reducers over them.

A *panel* holds LANES unit queries, one in each SIMD lane. Multiplying some rows by a panel gives
a *tile* of cosines, which a reducer takes while it is in cache. For a factored matrix the panel
is R q, with a line for each context, so a row costs one multiply-add for each of its weights.

NaN marks a pair that does not count: a zero vector, an unused lane, or the lower triangle.
"""

from cython.parallel cimport prange, threadid
from libc.math cimport NAN, fabsf, llrint, sqrt, sqrtf
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t, uintptr_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from ri._native.common.arrays cimport float_data, double_data, int32_data, int64_data, uint8_data, uint32_data, uint64_data
from ri._native.common.atomics cimport lock, load_relaxed, store_relaxed, unlock
from ri._native.common.bits cimport lowest_bit
from ri._native.common.cache cimport prefetch
from ri._native.common.simd cimport (
    HAS_QUADS, WIDTH, add_quads, at_least, ints, lane_sum, load, splat, splat_int, store, to_floats, vec,
)
from ri._native.counts.cell cimport Cell
from ri._native.search.c_api_types cimport Cosines, RadiusCounts
from ri._native.search.ternary cimport add_signs, real

import numpy as np

cdef enum:
    LANES = 32
    VECS = 32 // WIDTH
    ROWS = 6 + 6 * (WIDTH // 16)  # of a dense matrix at a time, to fill the registers
    TILE_ROWS = 96
    RUN = 256  # terms summed before the sum is set aside, which keeps float32 within 1e-5

QUERIES_PER_PANEL = LANES
CAN_SCREEN = bool(HAS_QUADS)

include "matrix.pxi"
include "screen.pxi"
include "tiles.pxi"
include "nearest.pxi"
include "angles.pxi"
include "products.pxi"
include "analogies.pxi"
include "sums.pxi"
include "c_api.pxi"
