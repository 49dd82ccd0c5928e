"""Cosines between the rows of a matrix, dense or factored as W R, without a similarity matrix.

The design
----------
A *panel* holds LANES unit queries, one in each SIMD lane. Multiplying up to TILE_ROWS rows by a
panel gives a *tile* of cosines. A *sweep* makes every tile in turn and hands it to a *reducer*,
which keeps what it needs (nearest neighbours, or counts of angles) while the tile is in cache.
Each thread works on a panel of its own.

For a factored matrix the queries are first multiplied by R. That gives a panel with a line for
each context, so a row costs one multiply-add for each of its weights in W.

NaN marks a pair that does not count: a zero vector, an unused lane, a row with itself, or a pair
that another tile has.

NumPy arrays own the memory. Structs and kernels only borrow pointers, and each class here keeps a
reference to the arrays that it points into. The one exception is in c_api.pxi.

The files
---------
A .pxd file has structs and inline kernels, which run without the GIL and are cimported by name.
A .pxi file has the classes and functions that Python calls, and starts the threads.

    layout        .pxd       how matrices, panels and tiles lie in memory; read this first
    ternary       .pxd       adding an index vector, and its dot product
    rows          .pxd       expanding rows, and their lengths and dot products in float64
    dots          .pxd       dot products with one query in float32
    matrix             .pxi  `Matrix`, which every other function takes
    products      .pxd .pxi  rows times a panel, and the matrix products made of that
    quantization  .pxd       upper bounds on cosines, from rows rounded to int8
    sweep         .pxd .pxi  the loop over tiles, and the base class of reducers
    heaps         .pxd       keeping the k largest cosines
    nearest       .pxd .pxi  the reducer for nearest neighbours
    angles        .pxd .pxi  the reducers that count pairs by angle
    analogies     .pxd .pxi  3CosAdd and 3CosMul
    c_api              .pxi  serial kernels for `ri._core`, with their types in c_api_types.pxd

setup.py compiles all of this once for each instruction set, so the kernels cannot be a module of
their own. A loop whose step is a named constant is written `for i from a <= i < b by STEP`, since
Cython makes a C loop of `range` only if it knows the sign of the step.
"""

from ri._native.common.simd cimport HAS_QUADS
from ri._native.search.angles cimport NO_PAIR, SLOTS_IN_DEGREE
from ri._native.search.layout cimport LANES

QUERIES_PER_PANEL = LANES
SLOTS_PER_DEGREE = SLOTS_IN_DEGREE
SLOTS = NO_PAIR  # which is the first number after the slots of angles
CAN_SCREEN = bool(HAS_QUADS)  # whether this build can sweep a quantised matrix

include "matrix.pxi"
include "products.pxi"
include "sweep.pxi"
include "nearest.pxi"
include "angles.pxi"
include "analogies.pxi"
include "c_api.pxi"
