"""Random indexing of one word, and its cosines, with ri's kernels."""

from libc.stdint cimport int64_t, uint32_t

from ri._core cimport import_ri, ri_add_ternary, ri_cosines, ri_count_windows, ri_index_vector

import numpy as np

import_ri()


def context_vector(list words, const uint32_t[::1] ids, uint32_t word, uint32_t dim):
    """The sum of the index vectors in the 2+2 windows around `words[word]`."""
    cdef int64_t[::1] places = np.flatnonzero(np.equal(ids, word))
    cdef int64_t[::1] amounts = np.ones(4, np.int64)
    cdef int64_t[::1] sums = np.zeros(len(words), np.int64)
    cdef uint32_t[::1] touched = np.empty(len(words) + 1, np.uint32)
    cdef float[::1] vector = np.zeros(dim, np.float32)
    cdef uint32_t positions[10]
    found = ri_count_windows(&ids[0], len(ids), &places[0], len(places), 2, 2, &amounts[0], &sums[0], &touched[0])
    for context in touched[:found]:
        name = words[context].encode()
        if ri_index_vector(name, len(name), 0, dim, 10, positions):
            raise ValueError("dim must be 10 or more")
        ri_add_ternary(&vector[0], positions, 10, sums[context])
    return np.asarray(vector)


def cosines(const float[:, ::1] matrix, int64_t row):
    """The cosine of one row with every row."""
    cdef float[::1] out = np.empty(len(matrix), np.float32)
    with nogil:
        ri_cosines(&matrix[0, 0], matrix.shape[0], matrix.shape[1], &matrix[row, 0], &out[0])
    return np.asarray(out)
