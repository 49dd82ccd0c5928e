"""Many byte strings in two arrays: `data[offsets[i]:offsets[i + 1]]` is string i.

`StringTable` collects distinct strings in that form. The functions are the loops of `StringArray`.
"""

from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from ri._native.common.arrays cimport int64_data, uint8_data, uint64_data
from ri._native.common.hashing cimport hash_text

import os

import numpy as np

cdef enum:
    MAX_STRINGS = (1 << (64 - ID_SHIFT)) - 2  # so that an id plus one fits in a slot
    FIRST_SLOT_BITS = 10
    MIN_DATA_GROWTH = 4096  # bytes
    WORD_START = 0x3C  # "<"
    WORD_END = 0x3E  # ">"


cdef inline Key* find_unpadded(const Table* table, const uint8_t* text, int64_t length, Key* key) noexcept nogil:
    """`find_slot` for a string with no padding after it. Its key goes to `key`."""
    cdef uint8_t padded[PADDING]
    if length <= INLINE_BYTES:
        memcpy(padded, text, length)
        text = padded
    key[0] = key_of(table, text, length)
    return find_slot(table, key[0], home_index(table, key[0]), text, length)


cdef inline int64_t find_characters(const uint8_t* text, int64_t length, int64_t* offsets) noexcept nogil:
    """Write where each character of UTF-8 text starts, and then where the last one stops. Return their number."""
    cdef int64_t count = 0
    cdef int64_t i
    for i in range(length):
        offsets[count] = i
        count += (text[i] & 0b11000000) != 0b10000000  # a byte 10xxxxxx continues a character
    offsets[count] = length
    return count


cdef class StringTable:
    """Gives each distinct string the next free id.

    It owns the three arrays that `table` points into, and replaces an array and its pointer together. They are
    NumPy's because `to_arrays` hands out views that outlive the table, and because NumPy asks for huge pages
    for a large array, which suits the random access to the slots.
    """

    def __cinit__(self):
        self.table.salt = int.from_bytes(os.urandom(8), "little")
        self.table.slot_bits = FIRST_SLOT_BITS - 1  # until they are doubled below
        self.slot_array = np.zeros(0, np.uint64)
        self.offset_array = np.zeros(1, np.int64)
        self.data_array = np.zeros(0, np.uint8)
        self.grow_slots()

    def __len__(self):
        return self.table.size

    cdef int64_t byte_count(self) noexcept:
        """The length of all the strings together."""
        return self.table.offsets[self.table.size]

    cdef int grow_slots(self) except -1:
        """Double the slots, which stay at most half full, and make room for as many offsets."""
        cdef Table* table = &self.table
        cdef int64_t slot_count = 2LL << table.slot_bits
        slot_array = np.zeros(2 * slot_count, np.uint64)  # a head and a tail for each
        offset_array = np.empty(slot_count // 2 + 1, np.int64)
        offset_array[:table.size + 1] = self.offset_array[:table.size + 1]

        cdef const Key* old_slots = table.slots
        cdef int64_t old_slot_count = len(self.slot_array) // 2
        table.slots = <Key*>uint64_data(slot_array)
        table.offsets = int64_data(offset_array)
        table.slot_bits += 1

        cdef int64_t i
        cdef uint64_t index
        cdef Key key
        for i in range(old_slot_count):
            if old_slots[i].tail == 0:
                continue
            key = old_slots[i]
            key.tail &= (1ULL << ID_SHIFT) - 1  # without the id
            index = home_index(table, key)
            while table.slots[index].tail != 0:
                index = next_index(table, index)
            table.slots[index] = old_slots[i]

        # Only now, since this frees the old slots.
        self.slot_array = slot_array
        self.offset_array = offset_array
        return 0

    cdef int grow_data(self, int64_t needed) except -1:
        """Move the strings to an array with room for more than twice `needed` bytes."""
        cdef int64_t used = self.byte_count()
        cdef int64_t capacity = 2 * needed + MIN_DATA_GROWTH
        data_array = np.empty(capacity, np.uint8)
        data_array[:used] = self.data_array[:used]
        self.table.data = uint8_data(data_array)
        self.data_array = data_array
        self.data_capacity = capacity
        return 0

    cdef int64_t add(self, const uint8_t* text, int64_t length) except -1:
        """The id of a string, which is added if it is new."""
        cdef Table* table = &self.table
        cdef Key key
        cdef Key* slot = find_unpadded(table, text, length, &key)
        if slot.tail != 0:
            return id_in_slot(slot)

        cdef int64_t new_id = table.size
        cdef int64_t start = table.offsets[new_id]
        cdef int64_t stop = start + length
        if stop >= self.data_capacity:
            self.grow_data(stop)
        if table.size == MAX_STRINGS:
            raise ValueError(f"the text has more than {table.size:,} distinct words, which is the limit")
        memcpy(table.data + start, text, length)
        table.offsets[new_id + 1] = stop
        table.size += 1
        slot.head = key.head
        slot.tail = key.tail | (<uint64_t>(new_id + 1) << ID_SHIFT)

        cdef int64_t half_the_slots = 1LL << (table.slot_bits - 1)
        if table.size == half_the_slots:
            self.grow_slots()
        return new_id

    def ids_of(self, data, const int64_t[:] starts, const int64_t[:] stops, bint adding=True):
        """The ids of the strings `data[starts[i]:stops[i]]`. A new one is added, or without `adding` gives -1."""
        result = np.empty(starts.shape[0], np.int64)
        cdef int64_t[::1] ids = result
        cdef const uint8_t* text = uint8_data(data)
        cdef int64_t i
        cdef Key key
        if adding:
            for i in range(ids.shape[0]):
                ids[i] = self.add(text + starts[i], stops[i] - starts[i])
            return result
        with nogil:
            for i in range(ids.shape[0]):
                ids[i] = id_in_slot(find_unpadded(&self.table, text + starts[i], stops[i] - starts[i], &key))
        return result

    def add_ngrams(self, data, const int64_t[::1] offsets, int shortest, int longest):
        """Add the character n-grams of each word, with "<" and ">" around the word.

        Returns (starts, ids), in which `ids[starts[i]:starts[i + 1]]` are the n-grams of word i.
        """
        cdef const uint8_t* text = uint8_data(data)
        cdef int64_t word_count = offsets.shape[0] - 1
        cdef int64_t longest_marked = np.diff(offsets).max(initial=0) + 2
        cdef uint8_t[::1] marked = np.empty(longest_marked, np.uint8)  # a word with its two marks
        cdef int64_t[::1] character_offsets = np.empty(longest_marked + 1, np.int64)

        cdef int64_t marked_bytes = offsets[word_count] + 2 * word_count  # no length has more n-grams than this
        start_array = np.zeros(word_count + 1, np.int64)
        id_array = np.empty(marked_bytes * (longest - shortest + 1), np.uint32)
        cdef int64_t[::1] starts = start_array
        cdef uint32_t[::1] ids = id_array

        cdef int64_t id_count = 0
        cdef int64_t word, length, character_count, ngram_length, first, start, stop
        for word in range(word_count):
            length = offsets[word + 1] - offsets[word]
            marked[0] = WORD_START
            memcpy(&marked[1], text + offsets[word], length)
            marked[length + 1] = WORD_END
            character_count = find_characters(&marked[0], length + 2, &character_offsets[0])
            for ngram_length in range(shortest, longest + 1):
                for first in range(character_count - ngram_length + 1):
                    start = character_offsets[first]
                    stop = character_offsets[first + ngram_length]
                    ids[id_count] = self.add(&marked[start], stop - start)
                    id_count += 1
            starts[word + 1] = id_count
        return start_array, id_array[:id_count]

    def to_arrays(self, int64_t start=0):
        """(data, offsets) of the strings from id `start` on."""
        offsets = self.offset_array[start:self.table.size + 1]
        data = self.data_array[offsets[0]:self.byte_count()]
        return data, offsets - offsets[0]


def decode(data, const int64_t[::1] offsets):
    """The strings as a list of `str`. They must be UTF-8."""
    cdef const char* text = <char*>uint8_data(data)
    cdef int64_t i
    return [
        PyUnicode_DecodeUTF8(text + offsets[i], offsets[i + 1] - offsets[i], NULL)
        for i in range(offsets.shape[0] - 1)
    ]


def hashes(data, const int64_t[::1] offsets):
    """The 64-bit hash of each string, which is the same in every process."""
    result = np.empty(offsets.shape[0] - 1, np.uint64)
    cdef uint64_t[::1] out = result
    cdef const uint8_t* text = uint8_data(data)
    cdef int64_t i
    with nogil:
        for i in range(out.shape[0]):
            out[i] = hash_text(text + offsets[i], offsets[i + 1] - offsets[i])
    return result


def take(data, const int64_t[::1] offsets, const int64_t[::1] ids):
    """(data, offsets) of the strings with these ids."""
    cdef int64_t count = ids.shape[0]
    cdef int64_t i, length
    new_offset_array = np.zeros(count + 1, np.int64)
    cdef int64_t[::1] new_offsets = new_offset_array
    for i in range(count):
        length = offsets[ids[i] + 1] - offsets[ids[i]]
        new_offsets[i + 1] = new_offsets[i] + length

    new_data = np.empty(new_offsets[count], np.uint8)
    cdef const uint8_t* source = uint8_data(data)
    cdef uint8_t* target = uint8_data(new_data)
    for i in range(count):
        length = new_offsets[i + 1] - new_offsets[i]
        memcpy(target + new_offsets[i], source + offsets[ids[i]], length)
    return new_data, new_offset_array


cdef inline uint64_t prefix_of(const uint8_t* text, int64_t length) noexcept nogil:
    """The first eight bytes of a string as a big-endian number, which sorts as they do."""
    cdef uint64_t prefix = 0
    cdef int64_t i
    for i in range(min(length, 8)):
        prefix |= <uint64_t>text[i] << (56 - 8 * i)
    return prefix


cdef sort_by_bytes(const uint8_t* text, const int64_t* offsets, int64_t* ids, int64_t count):
    """Sort some ids in place by the whole of their strings."""
    cdef int64_t i
    pairs = [(text[offsets[ids[i]]:offsets[ids[i] + 1]], ids[i]) for i in range(count)]
    pairs.sort()
    for i in range(count):
        ids[i] = pairs[i][1]


def order(data, const int64_t[::1] offsets):
    """The ids of the strings by rising bytes, which in UTF-8 is by rising code points.

    NumPy sorts them by their first eight bytes, which leaves only the ties to Python.
    """
    cdef const uint8_t* text = uint8_data(data)
    cdef int64_t count = offsets.shape[0] - 1
    cdef int64_t i
    prefix_array = np.empty(count, np.uint64)
    cdef uint64_t[::1] prefixes = prefix_array
    for i in range(count):
        prefixes[i] = prefix_of(text + offsets[i], offsets[i + 1] - offsets[i])

    id_array = np.argsort(prefix_array)
    cdef int64_t[::1] ids = id_array
    cdef int64_t tie_start = 0
    for i in range(1, count + 1):
        if i < count and prefixes[ids[i]] == prefixes[ids[tie_start]]:
            continue
        if i - tie_start > 1:
            sort_by_bytes(text, &offsets[0], &ids[tie_start], i - tie_start)
        tie_start = i
    return id_array
