# Keeping the k largest cosines and their rows.
#
# A cosine and its row are packed into one integer, a *key*. Keys order by cosine and then by falling
# row, so ties go to the earlier row in whatever order the keys arrive. A heap is an array of k keys
# with the smallest first. It starts as zeros, which are below every real key.

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy

from ri._native.common.simd cimport WIDTH

cdef enum:
    NO_THRESHOLD = -2  # below every cosine: the threshold of a heap that is not yet full
    MAX_SORTED_HEAP = 4 * WIDTH  # a heap of up to this many keys stays sorted, which takes no branches


cdef inline uint64_t make_key(float cosine, int64_t row) noexcept nogil:
    """The cosine in the high half, changed so that it orders as an integer, and the inverted row in the low half."""
    cdef uint32_t sign_bit = 0x80000000U
    cdef uint32_t bits
    cosine += 0  # -0 becomes 0
    memcpy(&bits, &cosine, sizeof(bits))
    bits = ~bits if bits & sign_bit else bits | sign_bit
    return (<uint64_t>bits << 32) | <uint32_t>~row


cdef inline float key_cosine(uint64_t key) noexcept nogil:
    """The cosine in a key, or NO_THRESHOLD for an empty place."""
    cdef uint32_t sign_bit = 0x80000000U
    cdef uint32_t bits = key >> 32
    cdef float cosine
    bits = bits & ~sign_bit if bits & sign_bit else ~bits
    memcpy(&cosine, &bits, sizeof(cosine))
    return cosine if key else <float>NO_THRESHOLD


cdef inline int64_t key_row(uint64_t key) noexcept nogil:
    return <uint32_t>~key


cdef inline void insert_sorted(uint64_t* heap, int64_t k, uint64_t key) noexcept nogil:
    """Drop the smallest key of a sorted heap, and put a larger one in its place in the order."""
    cdef int64_t i
    for i in range(k - 1):
        heap[i] = min(max(heap[i], key), heap[i + 1])
    heap[k - 1] = max(heap[k - 1], key)


cdef inline void sift_down(uint64_t* heap, int64_t k, uint64_t key) noexcept nogil:
    """Drop the root of a binary min-heap, and let a larger key sink from there to its place."""
    cdef int64_t parent = 0
    cdef int64_t child = 1
    cdef int64_t sibling
    while child < k:
        # Go to the smaller child, without a branch.
        sibling = min(child + 1, k - 1)
        child += (child + 1 < k) & (heap[sibling] < heap[child])
        if heap[child] >= key:
            break
        heap[parent] = heap[child]
        parent = child
        child = 2 * parent + 1
    heap[parent] = key


cdef inline float heap_push(uint64_t* heap, int64_t k, uint64_t key) noexcept nogil:
    """Keep a key if it is among the k largest so far. Gives the threshold: the cosine that a new key must reach."""
    if key > heap[0]:
        if k <= MAX_SORTED_HEAP:
            insert_sorted(heap, k, key)
        else:
            sift_down(heap, k, key)
    return key_cosine(heap[0])
