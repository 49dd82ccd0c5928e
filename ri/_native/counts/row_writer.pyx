"""The parallel loop behind every kernel that writes a sparse matrix row by row.

A row's size is not known until it is written. So a batch of rows is cut into tasks, each task appends
its rows to a buffer of its own, and the buffers are then copied out in order.
`ri.counts.matrices.write_rows` drives this.
"""

from cython.parallel cimport prange, threadid
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from ri._native.common.arrays cimport int64_data, uint8_data, uint32_data, uint64_data
from ri._native.counts.accumulator cimport Accumulator, sorting_room

import numpy as np

TASKS_PER_THREAD = 8
MAX_COLUMNS = (1 << 31) - 1  # column numbers are kept as int32
PARALLEL_COPY_BYTES = 1 << 18  # up to this much is copied by one thread


cdef class Workspace:
    """The owner of a writer's memory: a buffer for each task, and an accumulator for each thread."""

    def __cinit__(self, int64_t columns, int threads):
        cdef int buffer_count = threads * TASKS_PER_THREAD
        self.buffers = <Buffer*>calloc(buffer_count, sizeof(Buffer))
        self.accumulators = <Accumulator*>calloc(threads, sizeof(Accumulator))
        if self.buffers == NULL or self.accumulators == NULL:
            raise MemoryError
        self.buffer_count = buffer_count  # only now, since __dealloc__ also runs after a failure

        # The garbage collector may clear this list before __dealloc__, which must not read its arrays.
        self.arrays = []
        cdef int thread
        for thread in range(threads):
            values = np.zeros(columns, np.int64)
            touched = np.empty(columns + sorting_room(columns), np.uint32)
            bitmap = np.zeros(sorting_room(columns), np.uint64)
            self.arrays += [values, touched, bitmap]
            self.accumulators[thread] = Accumulator(
                values=int64_data(values), touched=uint32_data(touched), bitmap=uint64_data(bitmap), columns=columns
            )

    def __dealloc__(self):
        cdef int task
        for task in range(self.buffer_count):
            free(self.buffers[task].data)
        free(self.buffers)
        free(self.accumulators)


cdef class RowWriter:
    """Subclasses give `write_row`. Python calls `write_batch` and then `copy_batch` for each batch of rows.

    `columns` is the width of the accumulator that `write_row` is given.
    """

    def __init__(self, int64_t columns, int threads):
        if columns > MAX_COLUMNS:
            raise ValueError(f"{columns:,} contexts are more than the limit of 2^31; use a narrower window")
        self.workspace = Workspace(columns, threads)
        self.threads = threads
        self.inputs = []

    cdef object keep_alive(self, array):
        """Hold on to an array for as long as the writer has pointers into it, and give it back."""
        self.inputs.append(array)
        return array

    cdef int write_row(self, int64_t row, Accumulator* accumulator, Buffer* out) noexcept nogil:
        """Append one row to `out`, and leave the accumulator empty. Gives OK, OUT_OF_MEMORY or BAD_COUNTS."""
        return OK

    cdef int write_range(
        self, int64_t start, int64_t stop, Accumulator* accumulator, Buffer* out, int64_t* row_bytes
    ) noexcept nogil:
        """Write the rows of one task, up to the first that fails."""
        cdef int64_t row, size_before
        cdef int status
        for row in range(start, stop):
            size_before = out.size
            status = self.write_row(row, accumulator, out)
            if status != OK:
                return status
            row_bytes[row] = out.size - size_before
        return OK

    def write_batch(self, const int64_t[::1] edges, row_bytes):
        """Write the rows from `edges[0]` up to `edges[-1]` to the buffers, and give their total size in bytes.

        The rows between two edges are one task. Each row's size is put in `row_bytes[row]`.
        """
        cdef Buffer* buffers = self.workspace.buffers
        cdef Accumulator* accumulators = self.workspace.accumulators
        cdef int64_t* sizes = int64_data(row_bytes)
        cdef int task_count = edges.shape[0] - 1
        cdef int status = OK
        cdef int task
        if task_count > self.workspace.buffer_count:
            raise ValueError("too many tasks in a batch")

        for task in range(self.workspace.buffer_count):
            buffers[task].size = 0
        for task in prange(task_count, nogil=True, num_threads=min(self.threads, task_count), schedule="dynamic"):
            status |= self.write_range(edges[task], edges[task + 1], &accumulators[threadid()], &buffers[task], sizes)

        if status & OUT_OF_MEMORY:
            raise MemoryError
        if status & BAD_COUNTS:
            raise ValueError("the counts are damaged; build the model again")
        return sum([buffers[task].size for task in range(task_count)])

    def copy_batch(self, target):
        """Copy the last batch into an array of bytes of its size."""
        cdef const Buffer* buffers = self.workspace.buffers
        cdef int buffer_count = self.workspace.buffer_count
        cdef uint8_t* out = uint8_data(target)
        cdef int threads = self.threads if len(target) > PARALLEL_COPY_BYTES else 1
        cdef int64_t[::1] starts = np.zeros(buffer_count + 1, np.int64)
        cdef int task
        for task in range(buffer_count):
            starts[task + 1] = starts[task] + buffers[task].size
        for task in prange(buffer_count, nogil=True, num_threads=threads, schedule="static"):
            if buffers[task].size:
                memcpy(out + starts[task], buffers[task].data, buffers[task].size)
