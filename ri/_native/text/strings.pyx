"""Byte strings in an arena: `data[offsets[i]:offsets[i + 1]]` is string i."""

from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from ri._native.common.hashing cimport hash_text
from ri._native.common.arrays cimport int64_data, uint8_data, uint64_data

import os

import numpy as np

MAX_STRINGS = (1 << (64 - ID_SHIFT)) - 2


cdef inline Key* slot_for(const Table* table, const uint8_t* text, int64_t length, Key* key) noexcept nogil:
    """`slot_of` for a string with no padding after it."""
    cdef uint8_t padded[PADDING]
    if length <= INLINE_BYTES:
        text = <uint8_t*>memcpy(padded, text, length)
    key[0] = key_of(table, text, length)
    return slot_of(table, key[0], home_of(table, key[0]), text, length)


cdef class StringTable:
    """Gives each distinct string the next free id."""

    def __cinit__(self):
        self.table.salt = int.from_bytes(os.urandom(8), "little")
        self.table.bits = 9
        self.slot_array = np.zeros(0, np.uint64)
        self.offset_array = np.zeros(1, np.int64)
        self.arena_array = np.zeros(0, np.uint8)
        self.grow()

    def __len__(self):
        return self.table.size

    cdef int grow(self) except -1:
        """Double the slots, which stay at most half full."""
        cdef Table* table = &self.table
        cdef int64_t i, old_slots = len(self.slot_array) // 2
        cdef uint64_t at
        cdef Key key
        slots = np.zeros(4 << table.bits, np.uint64)
        offsets = np.empty((1 << table.bits) + 1, np.int64)
        offsets[:table.size + 1] = self.offset_array[:table.size + 1]
        cdef Key* old = table.slots
        table.slots, table.offsets = <Key*>uint64_data(slots), int64_data(offsets)
        table.bits += 1
        for i in range(old_slots):
            if old[i].tail:
                key.head, key.tail = old[i].head, old[i].tail & ((1ULL << ID_SHIFT) - 1)
                at = home_of(table, key)
                while table.slots[at].tail:
                    at = (at + 1) & ((1ULL << table.bits) - 1)
                table.slots[at] = old[i]
        self.slot_array, self.offset_array = slots, offsets
        return 0

    cdef int64_t add(self, const uint8_t* text, int64_t length) except -1:
        cdef Table* table = &self.table
        cdef Key key
        cdef Key* slot = slot_for(table, text, length, &key)
        if slot.tail:
            return id_in(slot)

        cdef int64_t used = table.offsets[table.size]
        if used + length >= self.arena_capacity:
            self.arena_capacity = 2 * (used + length) + 4096
            arena = np.empty(self.arena_capacity, np.uint8)
            arena[:used] = self.arena_array[:used]
            self.arena_array, table.arena = arena, uint8_data(arena)
        if table.size == (1 << (64 - ID_SHIFT)) - 2:
            raise ValueError(f"the text has more than {MAX_STRINGS:,} distinct words, which is the limit")
        memcpy(table.arena + used, text, length)
        table.size += 1
        table.offsets[table.size] = used + length
        slot.head, slot.tail = key.head, key.tail | (<uint64_t>table.size << ID_SHIFT)
        if table.size == 1LL << (table.bits - 1):
            self.grow()
        return table.size - 1

    def ids_of(self, data, const int64_t[:] starts, const int64_t[:] stops, bint adding=True):
        """The ids of the strings `data[starts[i]:stops[i]]`. One that is new is added, or else gives -1."""
        ids = np.empty(starts.shape[0], np.int64)
        cdef int64_t[::1] out = ids
        cdef const uint8_t* text = uint8_data(data)
        cdef int64_t i
        cdef Key key
        for i in range(out.shape[0]):
            if adding:
                out[i] = self.add(text + starts[i], stops[i] - starts[i])
            else:
                out[i] = id_in(slot_for(&self.table, text + starts[i], stops[i] - starts[i], &key))
        return ids

    def add_ngrams(self, data, const int64_t[::1] offsets, int shortest, int longest):
        """(starts, ids) of the character n-grams of each string, with "<" and ">" around it."""
        cdef const uint8_t* text = uint8_data(data)
        cdef int64_t i, j, size, length, letters, n = 0, count = offsets.shape[0] - 1
        cdef int64_t widest = np.diff(offsets).max(initial=0) + 3
        cdef uint8_t[::1] word = np.empty(widest, np.uint8)
        cdef int64_t[::1] edges = np.empty(widest, np.int64)
        start_array = np.zeros(count + 1, np.int64)
        id_array = np.empty((offsets[count] + 2 * count) * (longest - shortest + 1), np.uint32)
        cdef int64_t[::1] starts = start_array
        cdef uint32_t[::1] ids = id_array
        for i in range(count):
            length = offsets[i + 1] - offsets[i] + 2
            memcpy(&word[1], text + offsets[i], length - 2)
            word[0], word[length - 1], letters = 60, 62, 0
            for j in range(length):
                edges[letters] = j
                letters += word[j] & 0xC0 != 0x80
            edges[letters] = length
            for size in range(shortest, longest + 1):
                for j in range(letters - size + 1):
                    ids[n] = self.add(&word[edges[j]], edges[j + size] - edges[j])
                    n += 1
            starts[i + 1] = n
        return start_array, id_array[:n]

    def to_arrays(self, int64_t start=0):
        """(data, offsets) of the strings from id `start` on."""
        offsets = self.offset_array[start:self.table.size + 1]
        return self.arena_array[offsets[0]:self.table.offsets[self.table.size]], offsets - offsets[0]


def decode(data, const int64_t[::1] offsets):
    cdef const char* text = <char*>uint8_data(data)
    cdef int64_t i
    return [
        PyUnicode_DecodeUTF8(text + offsets[i], offsets[i + 1] - offsets[i], NULL)
        for i in range(offsets.shape[0] - 1)
    ]


def hashes(data, const int64_t[::1] offsets):
    result = np.empty(offsets.shape[0] - 1, np.uint64)
    cdef uint64_t[::1] out = result
    cdef const uint8_t* text = uint8_data(data)
    cdef int64_t i
    with nogil:
        for i in range(out.shape[0]):
            out[i] = hash_text(text + offsets[i], offsets[i + 1] - offsets[i])
    return result


def take(data, const int64_t[::1] offsets, const int64_t[::1] ids):
    """(data, offsets) of the chosen strings."""
    cdef int64_t i
    new_offsets = np.zeros(ids.shape[0] + 1, np.int64)
    cdef int64_t[::1] ends = new_offsets
    for i in range(ids.shape[0]):
        ends[i + 1] = ends[i] + offsets[ids[i] + 1] - offsets[ids[i]]
    new_data = np.empty(ends[ids.shape[0]], np.uint8)
    cdef const uint8_t* source = uint8_data(data)
    cdef uint8_t* target = uint8_data(new_data)
    for i in range(ids.shape[0]):
        memcpy(target + ends[i], source + offsets[ids[i]], ends[i + 1] - ends[i])
    return new_data, new_offsets


def order(data, const int64_t[::1] offsets):
    """The ids of the strings by rising bytes, which in UTF-8 is by rising code points."""
    cdef const uint8_t* text = uint8_data(data)
    cdef int64_t i, j, count = offsets.shape[0] - 1
    head_array = np.zeros(count, np.uint64)
    cdef uint64_t[::1] heads = head_array
    for i in range(count):
        for j in range(min(offsets[i + 1] - offsets[i], 8)):
            heads[i] |= <uint64_t>text[offsets[i] + j] << (56 - 8 * j)
    id_array = np.argsort(head_array)
    cdef int64_t[::1] ids = id_array
    cdef int64_t start = 0
    for i in range(1, count + 1):
        if i == count or heads[ids[i]] != heads[ids[start]]:
            if i - start > 1:
                tied = [(text[offsets[ids[j]]:offsets[ids[j] + 1]], ids[j]) for j in range(start, i)]
                tied.sort()
                for j in range(start, i):
                    ids[j] = tied[j - start][1]
            start = i
    return id_array
