# Lookup in a StringTable, inlined into the scanner.
#
# The table is a hash table with open addressing and linear probing. A key, and a slot, has 128 bits:
#
#     head   bits 0-63    the first 8 bytes of a short string, or the hash of a long one
#     tail   bits 0-31    the next 4 bytes of a short string
#            bits 32-35   the length of a short string, or LONG_LENGTH
#            bits 36-63   in a slot, the string's id plus one, so that the tail of an empty slot is 0
#
# Most words are short, and so are found without a look at the strings themselves.

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from ri._native.common.hashing cimport mix

cdef enum:
    INLINE_BYTES = 12  # a string up to this long is short: its key holds all of it
    LONG_LENGTH = 15  # stands for the length of any longer one
    LENGTH_SHIFT = 32
    ID_SHIFT = 36
    PADDING = 16  # bytes that must be readable from the start of a string that is looked up


cdef struct Key:
    uint64_t head
    uint64_t tail


# What a lookup needs, without the GIL. The pointers are good until the StringTable next adds a string.
cdef struct Table:
    Key* slots
    int slot_bits  # there are 2^slot_bits slots
    uint64_t salt  # random, so that no text can be made to collide
    uint8_t* data  # string i is data[offsets[i]:offsets[i + 1]]
    int64_t* offsets
    int64_t size  # the number of strings


cdef class StringTable:
    cdef Table table
    cdef object slot_array
    cdef object data_array
    cdef object offset_array
    cdef int64_t data_capacity

    cdef int64_t byte_count(self) noexcept
    cdef int64_t add(self, const uint8_t* text, int64_t length) except -1
    cdef int grow_data(self, int64_t needed) except -1
    cdef int grow_slots(self) except -1


cdef inline Key short_key(const uint8_t* text, int64_t length) noexcept nogil:
    """The key that holds a string's bytes. All INLINE_BYTES are read, and those beyond the string are cleared."""
    cdef int64_t head_length = 8 if length > 8 else length
    cdef uint64_t head_mask = ((1ULL << (4 * head_length)) << (4 * head_length)) - 1  # one shift by 64 is undefined
    cdef uint64_t tail_mask = (1ULL << (8 * (length - head_length))) - 1
    cdef uint64_t head_bytes
    cdef uint32_t tail_bytes
    cdef Key key
    memcpy(&head_bytes, text, 8)
    memcpy(&tail_bytes, text + 8, 4)
    key.head = head_bytes & head_mask
    key.tail = (tail_bytes & tail_mask) | (<uint64_t>length << LENGTH_SHIFT)
    return key


cdef inline Key long_key(uint64_t salt, const uint8_t* text, int64_t length) noexcept nogil:
    """The key that holds a string's hash, taken eight bytes at a time. The last eight may overlap those before."""
    cdef uint64_t eight_bytes
    cdef int64_t i
    cdef Key key
    key.head = salt + length
    for i in range(0, length - 8, 8):
        memcpy(&eight_bytes, text + i, 8)
        key.head = mix(key.head ^ eight_bytes)
    memcpy(&eight_bytes, text + length - 8, 8)
    key.head ^= eight_bytes
    key.tail = <uint64_t>LONG_LENGTH << LENGTH_SHIFT
    return key


cdef inline Key key_of(const Table* table, const uint8_t* text, int64_t length) noexcept nogil:
    if length <= INLINE_BYTES:
        return short_key(text, length)
    return long_key(table.salt, text, length)


cdef inline uint64_t home_index(const Table* table, Key key) noexcept nogil:
    """The slot where the search for a key starts. The two multipliers are constants of SplitMix64."""
    cdef uint64_t hashed = (key.head ^ table.salt) * 0x9E3779B97F4A7C15ULL
    hashed = (hashed ^ (hashed >> 32) ^ key.tail) * 0xBF58476D1CE4E5B9ULL
    return hashed >> (64 - table.slot_bits)


cdef inline uint64_t next_index(const Table* table, uint64_t index) noexcept nogil:
    """The slot after this one. After the last comes the first."""
    return (index + 1) & ((1ULL << table.slot_bits) - 1)


cdef inline int64_t id_in_slot(const Key* slot) noexcept nogil:
    """The id of the string in a slot, or -1 if it is empty."""
    return <int64_t>(slot.tail >> ID_SHIFT) - 1


cdef inline bint has_key(const Key* slot, Key key) noexcept nogil:
    """Whether a slot equals a key, apart from the id, which the shift drops."""
    cdef uint64_t head_difference = slot.head ^ key.head
    cdef uint64_t tail_difference = (slot.tail ^ key.tail) << (64 - ID_SHIFT)
    return (head_difference | tail_difference) == 0


cdef inline Key* find_slot(
    const Table* table, Key key, uint64_t home, const uint8_t* text, int64_t length
) noexcept nogil:
    """The slot that holds a string, or the empty one where it belongs. `home` is the key's `home_index`."""
    cdef uint64_t index = home
    cdef Key* slot
    cdef const int64_t* span
    while True:
        slot = table.slots + index
        if has_key(slot, key):
            if length <= INLINE_BYTES:
                return slot
            span = table.offsets + id_in_slot(slot)
            if span[1] - span[0] == length and memcmp(table.data + span[0], text, length) == 0:
                return slot
        if slot.tail == 0:
            return slot
        index = next_index(table, index)
