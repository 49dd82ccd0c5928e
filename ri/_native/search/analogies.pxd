# Scoring rows as answers to "a is to b as c is to what?".
#
# With a, b and c standing for a row's *similarities* to those words, which are 1 + cosine so that
# none is negative, 3CosAdd is b + c - a and 3CosMul is b c / (a + epsilon).

from libc.stdint cimport int64_t, uint32_t, uint64_t

from ri._native.common.bits cimport lowest_bit
from ri._native.common.simd cimport WIDTH, at_least, load, splat, vec
from ri._native.search.heaps cimport key_cosine, make_key

cdef enum:
    CHUNK_ROWS = 128  # the rows whose similarities to all question words stay in cache


cdef inline void keep_if_best(
    uint64_t* best_key, float* threshold, float score, int64_t row, const int64_t* barred
) noexcept nogil:
    """Make a row the best answer if it beats the best so far and is none of the three `barred` rows."""
    if row == barred[0] or row == barred[1] or row == barred[2]:
        return
    cdef uint64_t key = make_key(score, row)
    if key > best_key[0]:
        best_key[0] = key
        threshold[0] = score


cdef inline void answer_question(
    const float* similarities, int64_t first_row, const int64_t* words, const int64_t* barred, uint64_t* best_keys
) noexcept nogil:
    """Try the CHUNK_ROWS rows from `first_row` on as answers to one question.

    `similarities` has CHUNK_ROWS numbers for each question word, and `words` says which are a, b and c.
    `best_keys` holds the best answer so far by 3CosAdd, and then by 3CosMul.
    """
    cdef float epsilon = 2e-6  # which is 1e-6 for similarities from 0 to 1
    cdef const float* to_a = similarities + words[0] * CHUNK_ROWS
    cdef const float* to_b = similarities + words[1] * CHUNK_ROWS
    cdef const float* to_c = similarities + words[2] * CHUNK_ROWS
    cdef float add_threshold = key_cosine(best_keys[0])
    cdef float mul_threshold = key_cosine(best_keys[1])
    cdef float add_score, mul_score
    cdef vec a, b, c
    cdef uint32_t candidates
    cdef int64_t part, i

    for part in range(CHUNK_ROWS // WIDTH):
        a = load(to_a + part * WIDTH)
        b = load(to_b + part * WIDTH)
        c = load(to_c + part * WIDTH)
        candidates = at_least(b + c - a, splat(add_threshold))
        candidates |= at_least(b * c, splat(mul_threshold) * (a + splat(epsilon)))  # multiplied out, to save dividing

        while candidates:
            i = part * WIDTH + lowest_bit(candidates)
            candidates &= candidates - 1
            add_score = to_b[i] + to_c[i] - to_a[i]
            mul_score = to_b[i] * to_c[i] / (to_a[i] + epsilon)
            keep_if_best(&best_keys[0], &add_threshold, add_score, first_row + i, barred)
            keep_if_best(&best_keys[1], &mul_threshold, mul_score, first_row + i, barred)
