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

from ri._native.machine cimport (
    HAS_QUADS, WIDTH, Cell, Cosines, RadiusCounts, add_quads, at_least, f32, f64, i32, i64, ints, lane_sum, load, lock,
    lowest_bit, peek, poke, prefetch, splat, splat_int, store, to_floats, u8, u32, u64, unlock, vec,
)
from ri._native.ternary cimport add_signs, real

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
include "entries.pxi"
