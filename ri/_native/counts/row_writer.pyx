"""The parallel loop behind every kernel that writes a sparse matrix row by row."""

from cython.parallel cimport prange, threadid
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from ri._native.common.arrays cimport int64_data, uint8_data, uint32_data, uint64_data

import numpy as np

TASKS_PER_THREAD = 8


cdef class RowWriter:
    """Subclasses give `write_row`. Python calls `run` and then `drain` for each slab of rows."""

    def __init__(self, int64_t columns, int threads):
        cdef int t
        if columns >= 1LL << 31:
            raise ValueError(f"{columns:,} contexts are more than the limit of 2^31; use a narrower window")
        self.arrays = []
        self.threads = threads
        # Not in an array: the garbage collector may clear `arrays` before __dealloc__ reads these.
        self.buffers = <Buffer*>calloc(threads * TASKS_PER_THREAD, sizeof(Buffer))
        if self.buffers == NULL:
            raise MemoryError
        self.sums = <Sums*>uint8_data(self.keep(np.zeros(threads * sizeof(Sums), np.uint8)))
        self.tasks = threads * TASKS_PER_THREAD
        for t in range(threads):
            self.sums[t] = Sums(
                int64_data(self.keep(np.zeros(columns, np.int64))),
                uint32_data(self.keep(np.empty(columns + columns // 32 + 64, np.uint32))),
                uint64_data(self.keep(np.zeros(columns // 32 + 64, np.uint64))),
                columns,
            )

    def __dealloc__(self):
        for task in range(self.tasks):
            free(self.buffers[task].data)
        free(self.buffers)

    cdef object keep(self, array):
        """Hold on to an array for as long as pointers into it are in use."""
        self.arrays.append(array)
        return array

    cdef int write_row(self, int64_t row, Sums* sums, Buffer* out) noexcept nogil:
        """Append one row to `out`. Gives 0, OUT_OF_MEMORY or BAD_COUNTS."""
        return 0

    cdef int write_rows(self, int64_t start, int64_t stop, Sums* sums, Buffer* out, int64_t* sizes) noexcept nogil:
        cdef int64_t row, before
        cdef int status
        for row in range(start, stop):
            before = out.size
            status = self.write_row(row, sums, out)
            if status:
                return status
            sizes[row] = out.size - before
        return 0

    def run(self, const int64_t[::1] edges, size_array):
        """Write the rows from edges[0] to edges[-1], one task between two edges, and note their sizes."""
        cdef int64_t* sizes = int64_data(size_array)
        cdef int task, status = 0, tasks = edges.shape[0] - 1
        if tasks > self.tasks:
            raise ValueError("too many tasks in a slab")
        for task in range(self.tasks):
            self.buffers[task].size = 0
        for task in prange(tasks, nogil=True, num_threads=min(self.threads, tasks), schedule="dynamic"):
            status |= self.write_rows(
                edges[task], edges[task + 1], self.sums + threadid(), self.buffers + task, sizes
            )
        if status & OUT_OF_MEMORY:
            raise MemoryError
        if status:
            raise ValueError("the counts are damaged; build the model again")
        return sum([self.buffers[task].size for task in range(tasks)])

    def drain(self, target):
        """Copy what the last run wrote into an array of bytes."""
        cdef uint8_t* out = uint8_data(target)
        cdef int64_t[::1] starts = np.zeros(self.tasks + 1, np.int64)
        cdef int task, threads = self.threads if len(target) > 1 << 18 else 1
        for task in range(self.tasks):
            starts[task + 1] = starts[task] + self.buffers[task].size
        for task in prange(self.tasks, nogil=True, num_threads=threads, schedule="static"):
            if self.buffers[task].size:
                memcpy(out + starts[task], self.buffers[task].data, self.buffers[task].size)
