"""Changes to a text that keep its length, so that a position in the result is nearly the same in the source."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr, memcpy, memset

from ri._native.text.characters cimport SPACE, is_space, to_lower


cdef class Edits:
    """One pass over a text, from left to right. A text that gets no change is not even copied."""

    def __cinit__(self, bytes source not None):
        self.source = source
        self.text = <const uint8_t*>PyBytes_AS_STRING(source)
        self.size = len(source)

    cdef int64_t find(self, uint8_t byte, int64_t start) noexcept:
        """The first position of a byte from `start` on, or else the size. The C library's search is vectorised."""
        if start >= self.size:
            return self.size
        cdef const uint8_t* found = <const uint8_t*>memchr(self.text + start, byte, self.size - start)
        return found - self.text if found else self.size

    cdef bint has(self, int64_t start, const char* wanted) noexcept:
        """Whether the source has some bytes at `start`, which may be negative. Small letters match capitals too."""
        cdef int64_t i = 0
        if start < 0:
            return False
        while wanted[i] and to_lower(self.text[start + i]) == <uint8_t>wanted[i]:
            i += 1
        return wanted[i] == 0

    cdef int fill(self, int64_t start, int64_t stop, uint8_t byte) except -1:
        """Overwrite some bytes. A pass uses either this or `replace`."""
        self.make_copy()
        memset(self.output + start, byte, stop - start)
        return 0

    cdef int replace(self, int64_t start, int64_t stop, bytes replacement) except -1:
        """Put something no longer in place of some bytes. What follows moves up to it, as far as white space."""
        cdef int64_t length = len(replacement)
        if length > stop - start:
            raise RuntimeError(f"{replacement!r} does not fit in place of {self.source[start:stop]!r}")
        self.make_copy()
        self.close_up(start)
        memcpy(self.output + self.written, PyBytes_AS_STRING(replacement), length)
        self.written += length
        self.read = stop
        return 0

    cdef bytes result(self):
        if self.copy is None:
            return self.source
        self.close_up(self.size)
        memset(self.output + self.written, SPACE, self.size - self.written)
        return self.copy

    cdef int make_copy(self) except -1:
        if self.copy is None:
            self.copy = PyBytes_FromStringAndSize(NULL, self.size)  # from NULL, so that it is shared with no one
            self.output = <uint8_t*>PyBytes_AS_STRING(self.copy)
            memcpy(self.output, self.text, self.size)
        return 0

    cdef void close_up(self, int64_t stop) noexcept:
        """Go on to `stop`. The room that replacements have saved becomes spaces at the first white space."""
        while self.written < self.read < stop and not is_space(self.text[self.read]):
            self.output[self.written] = self.text[self.read]
            self.written += 1
            self.read += 1
        if self.read < stop:
            memset(self.output + self.written, SPACE, self.read - self.written)
            self.written = stop
            self.read = stop
