"""Passes over a stream of token ids, in which BREAK stands before, between and after documents."""

from cpython.exc cimport PyErr_CheckSignals
from cython.parallel cimport prange
from libc.stdint cimport int64_t, uint32_t, uint64_t

from ri._native.common.arrays cimport int64_data, uint32_data, uint64_data
from ri._native.common.cache cimport prefetch
from ri._native.common.hashing cimport mix

import numpy as np

# Within this module the names mean the C constants of token_ids.pxd, so Python's are set by name.
globals().update(BREAK=np.uint32(BREAK), MAX_WORD_BYTES=MAX_WORD_BYTES)

cdef enum:
    BATCH_KEYS = 1 << 23  # that a thread handles between two checks for Ctrl-C
    MIN_PART_KEYS = 1 << 16  # that a thread must get, beyond one for each distinct key
    PREFETCH_DISTANCE = 24  # in keys


def add_frequencies(const uint32_t[::1] ids, int64_t[::1] counts):
    """Add each id's occurrences to `counts`."""
    cdef int64_t i
    with nogil:
        for i in range(ids.shape[0]):
            if ids[i] != BREAK:
                counts[ids[i]] += 1


def renumber(uint32_t[::1] ids, const uint32_t[::1] new_id, int threads):
    """Replace each id with `new_id[id]`, in place."""
    cdef int64_t i
    for i in prange(ids.shape[0], nogil=True, num_threads=threads, schedule="static"):
        if ids[i] != BREAK:
            ids[i] = new_id[ids[i]]


cdef inline uint64_t hash_words(
    uint64_t state, const uint32_t* ids, int64_t count, const uint64_t* word_hashes
) noexcept nogil:
    """The state of a document's hash after `count` more words. Models store the digests, so this cannot change."""
    cdef uint64_t rotated
    cdef int64_t i
    for i in range(count):
        rotated = state << 27 | state >> 37
        state = (rotated ^ word_hashes[ids[i]]) * 0x9E3779B97F4A7C15ULL
    return state


def document_digests(ids, const int64_t[::1] breaks, word_hashes, uint64_t state, int threads):
    """The digests of the documents that end at `breaks`, and the state of the unfinished last one.

    `state` is that of the document which `ids` continues, or 0.
    """
    cdef const uint32_t* stream = uint32_data(ids)
    cdef const uint64_t* hashes = uint64_data(word_hashes)
    cdef int64_t document_count = breaks.shape[0]
    result = np.empty(document_count, np.uint64)
    if document_count == 0:
        return result, hash_words(state, stream, len(ids), hashes)

    cdef uint64_t[::1] digests = result
    cdef int64_t i, start
    for i in prange(document_count, nogil=True, num_threads=threads, schedule="guided"):
        if i == 0:
            digests[i] = mix(hash_words(state, stream, breaks[i], hashes))
        else:
            start = breaks[i - 1] + 1
            digests[i] = mix(hash_words(0, stream + start, breaks[i] - start, hashes))

    start = breaks[document_count - 1] + 1
    return result, hash_words(0, stream + start, len(ids) - start, hashes)


cdef void count_keys(const uint32_t* keys, int64_t start, int64_t stop, uint32_t* counts) noexcept nogil:
    cdef int64_t i
    for i in range(start, stop):
        if keys[i] != BREAK:
            counts[keys[i]] += 1


cdef void counts_to_cursors(uint32_t* cursors, int64_t part_count, int64_t distinct, int64_t* starts) noexcept nogil:
    """Replace each part's count of each key with the place of its first value, and fill `starts`."""
    cdef int64_t total = 0
    cdef int64_t key, part, count
    for key in range(distinct):
        starts[key] = total
        for part in range(part_count):
            count = cursors[part * distinct + key]
            cursors[part * distinct + key] = total
            total += count
    starts[distinct] = total


cdef void scatter_values(
    const uint32_t* keys, const uint32_t* values, int64_t start, int64_t stop, uint32_t* cursors, uint32_t* grouped
) noexcept nogil:
    """Write the values [start, stop) each at its key's cursor, which moves on. If `values` is NULL, value i is i."""
    cdef int64_t i, ahead
    cdef uint32_t place
    for i in range(start, stop):
        ahead = i + PREFETCH_DISTANCE
        if ahead < stop and keys[ahead] != BREAK:
            prefetch(grouped + cursors[keys[ahead]])
        if keys[i] != BREAK:
            place = cursors[keys[i]]
            cursors[keys[i]] = place + 1
            grouped[place] = values[i] if values else i


def group_by_key(key_array, value_array, int64_t distinct, int threads):
    """Group values by their keys, which are below `distinct`. A value whose key is BREAK is left out.

    Returns (starts, values), in which `values[starts[key]:starts[key + 1]]` are one key's values in their
    first order. If `value_array` is None, the values are the keys' positions.

    This is a counting sort, in which each thread takes one part of the keys and has its own row of cursors.
    """
    cdef int64_t key_count = len(key_array)
    if key_count >= BREAK:
        raise ValueError("a shard must have fewer than 2^32 tokens")
    cdef const uint32_t* keys = uint32_data(key_array)
    cdef const uint32_t* values = uint32_data(value_array)

    cdef int64_t part_count = max(1, min(threads, key_count // (distinct + MIN_PART_KEYS)))
    cdef int64_t part_size = (key_count + part_count - 1) // part_count
    cdef int64_t batch_count = (part_size + BATCH_KEYS - 1) // BATCH_KEYS
    cursor_array = np.zeros(part_count * distinct, np.uint32)
    start_array = np.empty(distinct + 1, np.int64)
    cdef uint32_t* cursors = uint32_data(cursor_array)
    cdef int64_t* starts = int64_data(start_array)
    cdef int64_t batch, part, start, stop

    for batch in range(batch_count):
        for part in prange(part_count, nogil=True, num_threads=part_count):
            start = part * part_size + batch * BATCH_KEYS
            stop = min(start + BATCH_KEYS, (part + 1) * part_size, key_count)
            count_keys(keys, start, stop, cursors + part * distinct)
        PyErr_CheckSignals()

    counts_to_cursors(cursors, part_count, distinct, starts)

    result = np.empty(starts[distinct], np.uint32)
    cdef uint32_t* grouped = uint32_data(result)
    for batch in range(batch_count):
        for part in prange(part_count, nogil=True, num_threads=part_count):
            start = part * part_size + batch * BATCH_KEYS
            stop = min(start + BATCH_KEYS, (part + 1) * part_size, key_count)
            scatter_values(keys, values, start, stop, cursors + part * distinct, grouped)
        PyErr_CheckSignals()
    return start_array, result
