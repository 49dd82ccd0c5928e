# The hash functions behind index vectors and document digests. Both are part of the file format.

from libc.stdint cimport int64_t, uint8_t, uint64_t


cdef inline uint64_t mix(uint64_t x) noexcept nogil:
    """The output function of SplitMix64 (Steele, Lea and Flood 2014), with its published shifts and multipliers."""
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ULL
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBULL
    return x ^ (x >> 31)


cdef inline uint64_t draw(uint64_t* state) noexcept nogil:
    """The next number of the SplitMix64 generator."""
    state[0] += 0x9E3779B97F4A7C15ULL  # 2^64 divided by the golden ratio
    return mix(state[0])


cdef inline uint64_t hash_text(const uint8_t* text, int64_t length) noexcept nogil:
    """64-bit FNV-1a, mixed."""
    cdef uint64_t fnv_offset_basis = 0xCBF29CE484222325ULL
    cdef uint64_t fnv_prime = 0x100000001B3ULL
    cdef uint64_t state = fnv_offset_basis
    cdef int64_t i
    for i in range(length):
        state = (state ^ text[i]) * fnv_prime
    return mix(state)
