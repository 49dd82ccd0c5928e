# Lookup in a StringTable, inlined into the scanner.

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from ri._native.common.hashing cimport mix

cdef enum:
    INLINE_BYTES = 12  # strings up to this long are compared in their slot
    LONG = 15  # stands for the length of any longer one
    ID_SHIFT = 36
    PADDING = 16  # bytes that must be readable after a string that is looked up


# A short string's bytes, or a long one's hash, in `head` and the low half of `tail`. Above those
# lie four bits of length and then, in a slot, the string's id plus one.
cdef struct Key:
    uint64_t head
    uint64_t tail


cdef struct Table:
    Key* slots
    int bits
    uint64_t salt  # random, so that no text can be made to collide
    uint8_t* arena
    int64_t* offsets
    int64_t size


cdef class StringTable:
    cdef Table table
    cdef object slot_array, arena_array, offset_array
    cdef int64_t arena_capacity

    cdef int64_t add(self, const uint8_t* text, int64_t length) except -1
    cdef int grow(self) except -1


cdef inline Key key_of(const Table* table, const uint8_t* text, int64_t length) noexcept nogil:
    cdef Key key
    cdef uint64_t word
    cdef uint32_t rest
    cdef int64_t i
    cdef int64_t in_head = 8 if length > 8 else length
    if length <= INLINE_BYTES:
        memcpy(&word, text, 8)
        memcpy(&rest, text + 8, 4)
        key.head = word & (((1ULL << (4 * in_head)) << (4 * in_head)) - 1)
        key.tail = (rest & ((1ULL << (8 * (length - in_head))) - 1)) | (<uint64_t>length << 32)
    else:
        key.head = table.salt + length
        for i in range(0, length - 8, 8):
            memcpy(&word, text + i, 8)
            key.head = mix(key.head ^ word)
        memcpy(&word, text + length - 8, 8)
        key.head ^= word
        key.tail = <uint64_t>LONG << 32
    return key


cdef inline uint64_t home_of(const Table* table, Key key) noexcept nogil:
    cdef uint64_t h = (key.head ^ table.salt) * 0x9E3779B97F4A7C15ULL
    return ((h ^ (h >> 32) ^ key.tail) * 0xBF58476D1CE4E5B9ULL) >> (64 - table.bits)


cdef inline Key* slot_of(
    const Table* table, Key key, uint64_t at, const uint8_t* text, int64_t length
) noexcept nogil:
    """The slot that holds the string, or the empty one where it belongs. `at` is its home."""
    cdef Key* slot
    cdef const int64_t* span
    while True:
        slot = table.slots + at
        if (slot.head ^ key.head) | ((slot.tail ^ key.tail) << (64 - ID_SHIFT)) == 0:
            if length <= INLINE_BYTES:
                return slot
            span = table.offsets + id_in(slot)
            if span[1] - span[0] == length and memcmp(table.arena + span[0], text, length) == 0:
                return slot
        if slot.tail == 0:
            return slot
        at = (at + 1) & ((1ULL << table.bits) - 1)


cdef inline int64_t id_in(const Key* slot) noexcept nogil:
    """-1 for an empty slot."""
    return <int64_t>(slot.tail >> ID_SHIFT) - 1
