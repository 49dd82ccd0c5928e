from libc.stdint cimport int64_t, uint8_t


cdef class Edits:
    cdef bytes source
    cdef const uint8_t* text  # of `source`; like any bytes object, it has a zero at `text[size]`
    cdef int64_t size

    cdef bytes copy  # made at the first change
    cdef uint8_t* output
    cdef int64_t read  # the end of the last replacement in the source
    cdef int64_t written  # and in the copy

    cdef int64_t find(self, uint8_t byte, int64_t start) noexcept
    cdef bint has(self, int64_t start, const char* wanted) noexcept
    cdef int fill(self, int64_t start, int64_t stop, uint8_t byte) except -1
    cdef int replace(self, int64_t start, int64_t stop, bytes replacement) except -1
    cdef bytes result(self)

    cdef int make_copy(self) except -1
    cdef void close_up(self, int64_t stop) noexcept
