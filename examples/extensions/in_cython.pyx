"""Random indexing of one word, and its cosines, with ri's kernels."""

from libc.stdint cimport int64_t, uint32_t

from ri._core cimport import_ri, ri_add_ternary, ri_cosines, ri_count_windows, ri_index_vector

import numpy as np

import_ri()

cdef enum:
    WINDOW = 2  # words on each side
    NONZEROS = 10
    SEED = 0


def context_vector(list words, const uint32_t[::1] ids, uint32_t word, uint32_t dim):
    """The sum of the index vectors in the windows around `words[word]`. `ids` is the text, as places in `words`."""
    cdef int64_t[::1] places = np.flatnonzero(np.equal(ids, word))
    cdef int64_t[::1] amounts = np.ones(2 * WINDOW, np.int64)  # a word counts once at any distance
    cdef int64_t[::1] counts = np.zeros(len(words), np.int64)
    cdef uint32_t[::1] contexts = np.empty(len(words) + 1, np.uint32)  # the kernel needs one to spare
    context_count = ri_count_windows(
        &ids[0], len(ids), &places[0], len(places), WINDOW, WINDOW, &amounts[0], &counts[0], &contexts[0]
    )

    cdef float[::1] vector = np.zeros(dim, np.float32)
    cdef uint32_t positions[NONZEROS]
    for context in contexts[:context_count]:
        name = words[context].encode()
        if ri_index_vector(name, len(name), SEED, dim, NONZEROS, positions) < 0:
            raise ValueError("dim must be 10 or more")
        ri_add_ternary(&vector[0], positions, NONZEROS, counts[context])
    return np.asarray(vector)


def cosines(const float[:, ::1] matrix, int64_t row):
    """The cosine of one row with every row."""
    cdef float[::1] out = np.empty(len(matrix), np.float32)
    with nogil:
        ri_cosines(&matrix[0, 0], matrix.shape[0], matrix.shape[1], &matrix[row, 0], &out[0])
    return np.asarray(out)
