# The best answers to many analogies at once, from the cosines of their few distinct words.

from cython.parallel cimport prange, threadid
from libc.math cimport NAN
from libc.stdint cimport int64_t, uint64_t

from ri._native.search.analogies cimport CHUNK_ROWS, answer_question

import numpy as np


def answer_analogies(
    const float[:, ::1] dots,
    const float[::1] scales,
    int64_t first,
    const int64_t[:, ::1] terms,
    const int64_t[:, ::1] barred,
    uint64_t[:, :, ::1] best,
):
    """Try some consecutive rows, from row `first` on, as answers by 3CosAdd and 3CosMul.

    dots    rows x words: the rows' dot products with the unit vectors of the distinct question words
    scales  1 / length of each of the rows
    terms   questions x 3: the words a, b and c of each question, as columns of `dots`
    barred  questions x 3: the same words as rows of the space, which may not be answers
    best    threads x questions x 2: the best answers so far as keys (see heaps.pxd); updated in place
    """
    cdef int64_t rows = dots.shape[0]
    cdef int64_t words = dots.shape[1]
    cdef int threads = best.shape[0]
    cdef float[:, ::1] scratch = np.empty((threads, words * CHUNK_ROWS), np.float32)
    cdef float* similarities
    cdef int64_t start, word, i, row, question
    cdef int thread

    for start in prange(0, rows, CHUNK_ROWS, nogil=True, num_threads=threads, schedule="dynamic"):
        thread = threadid()
        similarities = &scratch[thread, 0]
        for word in range(words):
            for i in range(CHUNK_ROWS):
                row = start + i
                similarities[word * CHUNK_ROWS + i] = 1 + dots[row, word] * scales[row] if row < rows else NAN
        for question in range(terms.shape[0]):
            answer_question(
                similarities, first + start, &terms[question, 0], &barred[question, 0], &best[thread, question, 0]
            )
