# Walker's alias method: drawing from a discrete distribution in constant time.
#
# Each outcome has a bucket. A draw picks a bucket uniformly, and then either its outcome or its alias.

cdef struct AliasBucket:
    uint32_t threshold  # the chance, out of 2^32, that a draw stays with the bucket's own outcome
    uint32_t alias


def alias_table(const double[::1] probabilities):
    """The buckets of a distribution, as pairs of uint32 in a flat array, by Vose's method."""
    cdef int64_t count = probabilities.shape[0]
    cdef double[::1] mass = np.asarray(probabilities) * count  # still to be placed; a bucket holds 1
    cdef list underfull = np.flatnonzero(np.less(mass, 1)).tolist()
    cdef list overfull = np.flatnonzero(np.greater_equal(mass, 1)).tolist()
    cdef int64_t small, large

    # A bucket that is never topped up is its own alias, and so its threshold does not matter.
    table = np.repeat(np.arange(count, dtype=np.uint32), 2)
    cdef AliasBucket* buckets = <AliasBucket*>uint32_data(table)

    while underfull and overfull:
        small = underfull.pop()
        large = overfull.pop()
        buckets[small].threshold = <uint32_t>(max(mass[small], 0) * <double>UINT32_MAX)
        buckets[small].alias = large
        mass[large] -= 1 - mass[small]
        if mass[large] < 1:
            underfull.append(large)
        else:
            overfull.append(large)
    return table


cdef inline uint32_t alias_draw(const AliasBucket* buckets, int64_t count, uint64_t* random_state) noexcept nogil:
    cdef uint64_t bits = draw(random_state)
    cdef uint64_t own = random_below(bits, count)
    cdef bint takes_alias = <uint32_t>bits >= buckets[own].threshold
    # The alias if `takes_alias`, or else `own`. No processor could predict a branch on a random number.
    return own ^ ((own ^ buckets[own].alias) * takes_alias)
