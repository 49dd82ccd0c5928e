# The base class of the kernels that write a sparse matrix row by row, and the buffer that they write to.

from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport realloc

from ri._native.common.cache cimport CACHE_LINE_BYTES
from ri._native.counts.accumulator cimport Accumulator

# What `write_row` gives. The failures are bits, so that those of several threads can be combined.
cdef enum:
    OK = 0
    OUT_OF_MEMORY = 1
    BAD_COUNTS = 2

cdef enum:
    MIN_BUFFER_BYTES = 4096


# The bytes that one task has written.
cdef struct Buffer:
    uint8_t* data
    int64_t size
    int64_t capacity
    uint8_t padding[CACHE_LINE_BYTES - 3 * 8]  # a cache line for each, as threads write to neighbouring buffers


cdef class Workspace:
    cdef Buffer* buffers
    cdef int buffer_count
    cdef Accumulator* accumulators
    cdef list arrays


cdef class RowWriter:
    cdef Workspace workspace
    cdef int threads
    cdef list inputs

    cdef object keep_alive(self, array)
    cdef int write_row(self, int64_t row, Accumulator* accumulator, Buffer* out) noexcept nogil
    cdef int write_range(
        self, int64_t start, int64_t stop, Accumulator* accumulator, Buffer* out, int64_t* row_bytes
    ) noexcept nogil


cdef inline uint8_t* reserve(Buffer* buffer, int64_t extra_bytes) noexcept nogil:
    """Make room at the end of a buffer, and give that place, or NULL if memory has run out.

    The caller then adds what it has written to `buffer.size`.
    """
    cdef int64_t needed = buffer.size + extra_bytes
    cdef int64_t capacity
    cdef void* data
    if needed >= buffer.capacity:
        capacity = 2 * needed + MIN_BUFFER_BYTES
        data = realloc(buffer.data, capacity)
        if data == NULL:
            return NULL
        buffer.data = <uint8_t*>data
        buffer.capacity = capacity
    return buffer.data + buffer.size
