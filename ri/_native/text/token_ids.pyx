"""Passes over a stream of token ids, in which BREAK stands before, between and after documents."""

from cpython.exc cimport PyErr_CheckSignals
from cython.parallel cimport prange
from libc.stdint cimport int64_t, uint32_t, uint64_t

from ri._native.common.hashing cimport mix
from ri._native.common.arrays cimport int64_data, uint32_data, uint64_data
from ri._native.common.cache cimport prefetch

import numpy as np

# Within this module the names mean the C constants of token_ids.pxd, so Python's are set by name.
globals().update(BREAK=np.uint32(BREAK), MAX_WORD_BYTES=MAX_WORD_BYTES)

cdef enum:
    SLAB = 1 << 23  # ids that a thread handles between two checks for Ctrl-C


def add_frequencies(const uint32_t[::1] ids, int64_t[::1] counts):
    """Add each id's occurrences to `counts`."""
    cdef int64_t i
    with nogil:
        for i in range(ids.shape[0]):
            if ids[i] != BREAK:
                counts[ids[i]] += 1


def renumber(uint32_t[::1] ids, const uint32_t[::1] new_id, int threads):
    cdef int64_t i
    for i in prange(ids.shape[0], nogil=True, num_threads=threads, schedule="static"):
        if ids[i] != BREAK:
            ids[i] = new_id[ids[i]]


cdef inline uint64_t absorb(uint64_t state, const uint32_t* ids, int64_t n, const uint64_t* hashes) noexcept nogil:
    cdef int64_t i
    for i in range(n):
        state = ((state << 27 | state >> 37) ^ hashes[ids[i]]) * 0x9E3779B97F4A7C15ULL
    return state


def document_digests(ids, const int64_t[::1] breaks, word_hashes, uint64_t state, int threads):
    """The digests of the documents that end at `breaks`, and the state of the unfinished last one.

    `state` is that of the document which `ids` continues, or 0.
    """
    cdef const uint32_t* stream = uint32_data(ids)
    cdef const uint64_t* hashes = uint64_data(word_hashes)
    cdef int64_t i, start, n = breaks.shape[0]
    result = np.empty(n, np.uint64)
    cdef uint64_t[::1] out = result
    for i in prange(n, nogil=True, num_threads=threads, schedule="guided"):
        start = breaks[i - 1] + 1 if i else 0
        out[i] = mix(absorb(0 if i else state, stream + start, breaks[i] - start, hashes))
    start = breaks[n - 1] + 1 if n else 0
    return result, absorb(0 if n else state, stream + start, len(ids) - start, hashes)


cdef void count_keys(const uint32_t* keys, int64_t start, int64_t stop, uint32_t* counts) noexcept nogil:
    cdef int64_t i
    for i in range(start, stop):
        if keys[i] != BREAK:
            counts[keys[i]] += 1


cdef void place(
    const uint32_t* keys, const uint32_t* values, int64_t start, int64_t stop, uint32_t* cursors, uint32_t* out
) noexcept nogil:
    cdef int64_t i
    cdef uint32_t at
    for i in range(start, stop):
        if i + 24 < stop and keys[i + 24] != BREAK:
            prefetch(out + cursors[keys[i + 24]])
        if keys[i] != BREAK:
            at = cursors[keys[i]]
            cursors[keys[i]] = at + 1
            out[at] = values[i] if values else i


def group_by_key(key_array, value_array, int64_t distinct, int threads):
    """Sort values by key, stably: (starts, values). Without values, sort the keys' positions."""
    cdef int64_t n = len(key_array)
    if n >= BREAK:
        raise ValueError("a shard must have fewer than 2^32 tokens")
    cdef const uint32_t* keys = uint32_data(key_array)
    cdef const uint32_t* values = uint32_data(value_array)
    cdef int64_t parts = max(1, min(threads, n // (distinct + 65536))), share = (n + parts - 1) // parts
    cursor_array, start_array = np.zeros(parts * distinct, np.uint32), np.empty(distinct + 1, np.int64)
    cdef uint32_t* cursors = uint32_data(cursor_array)
    cdef int64_t* starts = int64_data(start_array)
    cdef int64_t p, key, at, total = 0

    for at from 0 <= at < share by SLAB:
        for p in prange(parts, nogil=True, num_threads=parts):
            count_keys(keys, p * share + at, min(p * share + min(at + SLAB, share), n), cursors + p * distinct)
        PyErr_CheckSignals()
    for key in range(distinct):
        starts[key] = total
        for p in range(parts):
            cursors[p * distinct + key], total = total, total + cursors[p * distinct + key]
    starts[distinct] = total

    result = np.empty(total, np.uint32)
    cdef uint32_t* out = uint32_data(result)
    for at from 0 <= at < share by SLAB:
        for p in prange(parts, nogil=True, num_threads=parts):
            place(keys, values, p * share + at, min(p * share + min(at + SLAB, share), n),
                  cursors + p * distinct, out)
        PyErr_CheckSignals()
    return start_array, result
