# The processor's cache: the size of its lines, and asking for memory ahead of its use.

cdef enum:
    CACHE_LINE_BYTES = 64
    CACHE_LINE_FLOATS = CACHE_LINE_BYTES // 4


cdef extern from * nogil:
    void prefetch "__builtin_prefetch"(const void* address)
