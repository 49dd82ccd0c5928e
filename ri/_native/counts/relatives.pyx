"""Pairs of words that may be forms of one another."""

from libc.stdint cimport int64_t, uint8_t, uint64_t

from ri._native.common.hashing cimport hash_text, mix
from ri._native.common.arrays cimport uint8_data

import numpy as np


cdef inline int64_t letters_in(const uint8_t* text, int64_t size) noexcept:
    cdef int64_t i, letters = 0
    for i in range(size):
        letters += text[i] & 0xC0 != 0x80
    return letters


cdef inline bint has_digit(const uint8_t* text, int64_t size) noexcept:
    cdef int64_t i
    for i in range(size):
        if 48 <= text[i] <= 57:
            return True
    return False


def prefix_pairs(data, const int64_t[::1] offsets, int64_t reach):
    """Words that start alike, up to `reach` places apart in order: (places, likeness, a hash of both endings).

    They share 4 letters (3 in "dogs"), 70% of the shorter word and 40% of the longer. 1990 is no form of 1999.
    """
    cdef const uint8_t* text = uint8_data(data)
    cdef const uint8_t* a
    cdef const uint8_t* b
    cdef int64_t i, j, size_a, size_b, same, shared, short, long, n = 0, count = offsets.shape[0] - 1
    arrays = np.empty((reach * count, 2), np.int64), np.empty(reach * count), np.empty(reach * count, np.uint64)
    cdef int64_t[:, ::1] places = arrays[0]
    cdef double[::1] likeness = arrays[1]
    cdef uint64_t[::1] endings = arrays[2]
    cdef int64_t[::1] letters = np.empty(count, np.int64)
    for i in range(count):
        a, size_a = text + offsets[i], offsets[i + 1] - offsets[i]
        letters[i] = 0 if has_digit(a, size_a) else letters_in(a, size_a)
    for i in range(count):
        a, size_a = text + offsets[i], offsets[i + 1] - offsets[i]
        for j in range(i + 1, min(i + reach + 1, count)):
            b, size_b, same = text + offsets[j], offsets[j + 1] - offsets[j], 0
            while same < min(size_a, size_b) and a[same] == b[same]:
                same += 1
            while 0 < same < size_a and a[same] & 0xC0 == 0x80:
                same -= 1
            shared, short, long = letters_in(a, same), min(letters[i], letters[j]), max(letters[i], letters[j])
            if shared < 3:
                break
            if short and shared >= min(max(long - 1, 3), 4) and 10 * shared >= max(7 * short, 4 * long):
                places[n, 0], places[n, 1], likeness[n] = i, j, shared * shared / <double>(short * long)
                endings[n] = mix(hash_text(a + same, size_a - same)) ^ hash_text(b + same, size_b - same)
                n += 1
    return tuple([array[:n] for array in arrays])


def among_best(const int64_t[:, ::1] pairs, const double[::1] merit, int64_t words, int64_t count):
    """The pairs of positive merit that are among the `count` best of both their words. Ties go to the earlier."""
    best_array = np.full((words, count), -1)
    cdef int64_t[:, ::1] best = best_array
    cdef int64_t i, side, at, word, held
    for i in range(pairs.shape[0]):
        for side in range(2 if merit[i] > 0 else 0):
            word, held = pairs[i, side], i
            for at in range(count):
                if best[word, at] < 0 or merit[i] > merit[best[word, at]]:
                    best[word, at], held = held, best[word, at]
                    if held < 0:
                        break
    return np.flatnonzero(np.bincount(best_array[best_array >= 0]) == 2)
