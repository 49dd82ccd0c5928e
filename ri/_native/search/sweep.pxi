# Running a sweep on many threads, and the base class of the reducers that it feeds.
#
# `Matrix` comes from matrix.pxi.

from cython.parallel cimport prange, threadid
from libc.stdint cimport int64_t

from ri._native.common.arrays cimport int64_data
from ri._native.search.layout cimport LANES, Tile
from ri._native.search.sweep cimport Sweep, sweep_panel, sweep_scratch_floats

from ri._native.common.cache import aligned_zeros


cdef class Reducer:
    """Keeps what it needs of each tile of a sweep."""

    cdef void reduce_tile(self, const Tile* tile, int thread) noexcept nogil:
        """Take in one tile. Many threads call this at once, each with its own number."""


cdef void call_reducer(void* reducer, const Tile* tile, int thread) noexcept nogil:
    """`Reducer.reduce_tile` as a plain function. Sweeps take one of those, since the C API has no Python objects."""
    (<Reducer>reducer).reduce_tile(tile, thread)


cdef class CosineSweep:
    """Feeds a reducer the cosines of some queries with every other row.

    `queries` lists rows of the matrix. If it is None, every row is a query and meets only the
    rows after it, so that each pair comes once.
    """

    cdef Sweep sweep
    cdef tuple owners  # keeps alive what `sweep` points to
    cdef float[:, ::1] scratch  # a row for each thread

    def __init__(self, Matrix matrix, Reducer reducer, queries, int threads):
        self.owners = (matrix, reducer, queries)
        self.sweep.matrix = &matrix.layout
        self.sweep.query_rows = int64_data(queries)
        self.sweep.query_count = matrix.layout.rows if queries is None else len(queries)
        self.sweep.reduce_tile = call_reducer
        self.sweep.reducer = <void*>reducer

        # A thread without a panel would do nothing, but zeroing its scratch could slow a quick search.
        cdef int64_t panels = (self.sweep.query_count + LANES - 1) // LANES
        cdef int64_t busy_threads = max(min(threads, panels), 1)
        self.scratch = aligned_zeros(busy_threads, sweep_scratch_floats(&matrix.layout))

    def run(self, int64_t start, int64_t stop):
        """Handle the queries from `start`, a multiple of LANES, to `stop`."""
        cdef int threads = self.scratch.shape[0]
        cdef int64_t first_query
        for first_query in prange(start, stop, LANES, nogil=True, num_threads=threads, schedule="dynamic"):
            sweep_panel(&self.sweep, first_query, &self.scratch[threadid(), 0], threadid())
