# Finding and counting the set bits of a word, in one instruction each.

from libc.stdint cimport uint32_t, uint64_t


cdef extern from * nogil:
    int lowest_bit "__builtin_ctzll"(uint64_t word)  # undefined for 0
    int count_bits "__builtin_popcount"(uint32_t word)
