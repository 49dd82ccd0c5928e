"""Pairs of words that may be forms of one another."""

from libc.stdint cimport int64_t, uint8_t, uint64_t

from ri._native.common.arrays cimport uint8_data
from ri._native.common.hashing cimport hash_text, mix

import numpy as np

# What two words must share at their start.
cdef enum:
    MIN_PREFIX = 4  # letters
    MIN_SHORT_PREFIX = 3  # letters, if neither word has more than MIN_PREFIX, as in "dog" and "dogs"
    MIN_PERCENT_OF_SHORTER = 70
    MIN_PERCENT_OF_LONGER = 40


# A word in UTF-8.
cdef struct Word:
    const uint8_t* text
    int64_t size  # in bytes


cdef inline Word word_at(const uint8_t* text, const int64_t* offsets, int64_t i) noexcept:
    return Word(text + offsets[i], offsets[i + 1] - offsets[i])


cdef inline bint is_continuation(uint8_t byte) noexcept:
    """Whether a byte of UTF-8 is not the first of its letter."""
    return (byte & 0xC0) == 0x80


cdef inline int64_t count_letters(const uint8_t* text, int64_t size) noexcept:
    cdef int64_t letters = 0
    cdef int64_t i
    for i in range(size):
        letters += not is_continuation(text[i])
    return letters


cdef inline bint has_digit(Word word) noexcept:
    cdef int64_t i
    for i in range(word.size):
        if c'0' <= word.text[i] <= c'9':
            return True
    return False


cdef inline int64_t common_prefix_size(Word a, Word b) noexcept:
    """The bytes of the whole letters with which both words start."""
    cdef int64_t size = 0
    while size < min(a.size, b.size) and a.text[size] == b.text[size]:
        size += 1
    while 0 < size < a.size and is_continuation(a.text[size]):
        size -= 1
    return size


cdef inline bint shares_enough(int64_t shared, int64_t shorter, int64_t longer) noexcept:
    """Whether a prefix is long enough for two words. All three lengths are in letters."""
    cdef int64_t needed = MIN_PREFIX if longer > MIN_PREFIX else MIN_SHORT_PREFIX
    return (
        shared >= needed
        and 100 * shared >= MIN_PERCENT_OF_SHORTER * shorter
        and 100 * shared >= MIN_PERCENT_OF_LONGER * longer
    )


cdef inline uint64_t hash_endings(Word a, Word b, int64_t prefix_size) noexcept:
    """One hash of what follows the prefix in both words, such as "" and "s"."""
    cdef uint64_t a_hash = hash_text(a.text + prefix_size, a.size - prefix_size)
    cdef uint64_t b_hash = hash_text(b.text + prefix_size, b.size - prefix_size)
    return mix(a_hash) ^ b_hash


def prefix_pairs(data, const int64_t[::1] offsets, int64_t reach):
    """The pairs of words that start alike and are at most `reach` places apart in a sorted `StringArray`.

    Gives three arrays with an entry for each pair: the places of its two words; their likeness, which
    is the product of the prefix's shares of both; and a hash of their two endings.
    """
    cdef const uint8_t* text = uint8_data(data)
    cdef int64_t word_count = offsets.shape[0] - 1
    cdef Word a, b
    cdef int64_t i, j

    # A word with a digit gets the length 0, and no pairs: 1990 is no form of 1999.
    cdef int64_t[::1] letters = np.empty(word_count, np.int64)
    for i in range(word_count):
        a = word_at(text, &offsets[0], i)
        letters[i] = 0 if has_digit(a) else count_letters(a.text, a.size)

    cdef int64_t max_pairs = reach * word_count
    places_array = np.empty((max_pairs, 2), np.int64)
    likeness_array = np.empty(max_pairs, np.float64)
    endings_array = np.empty(max_pairs, np.uint64)
    cdef int64_t[:, ::1] places = places_array
    cdef double[::1] likeness = likeness_array
    cdef uint64_t[::1] endings = endings_array

    cdef int64_t prefix_size, shared, shorter, longer
    cdef int64_t pair_count = 0
    for i in range(word_count):
        a = word_at(text, &offsets[0], i)
        for j in range(i + 1, min(i + reach + 1, word_count)):
            b = word_at(text, &offsets[0], j)
            prefix_size = common_prefix_size(a, b)
            shared = count_letters(a.text, prefix_size)
            if shared < MIN_SHORT_PREFIX:
                break  # the words are sorted, so no later one shares more
            shorter = min(letters[i], letters[j])
            longer = max(letters[i], letters[j])
            if shorter > 0 and shares_enough(shared, shorter, longer):
                places[pair_count, 0] = i
                places[pair_count, 1] = j
                likeness[pair_count] = shared * shared / <double>(shorter * longer)
                endings[pair_count] = hash_endings(a, b, prefix_size)
                pair_count += 1
    return places_array[:pair_count], likeness_array[:pair_count], endings_array[:pair_count]


cdef inline void insert_ranked(int64_t* ranking, int64_t size, int64_t pair, const double* scores) noexcept:
    """Insert a pair in a list of falling score, whose empty places are -1. If it is full, the last drops out."""
    cdef int64_t carried = pair
    cdef int64_t rank
    for rank in range(size):
        if ranking[rank] < 0 or scores[pair] > scores[ranking[rank]]:
            ranking[rank], carried = carried, ranking[rank]
            if carried < 0:
                return


def mutual_best_pairs(const int64_t[:, ::1] pairs, const double[::1] scores, int64_t word_count, int64_t per_word):
    """The indices of the pairs that score above 0, and are among the `per_word` best of both their words.

    Ties go to the earlier pair.
    """
    rankings_array = np.full((word_count, per_word), -1, np.int64)
    cdef int64_t[:, ::1] rankings = rankings_array
    cdef int64_t pair
    for pair in range(pairs.shape[0]):
        if scores[pair] > 0:
            insert_ranked(&rankings[pairs[pair, 0], 0], per_word, pair, &scores[0])
            insert_ranked(&rankings[pairs[pair, 1], 0], per_word, pair, &scores[0])
    times_ranked = np.bincount(rankings_array[rankings_array >= 0])
    return np.flatnonzero(times_ranked == 2)
