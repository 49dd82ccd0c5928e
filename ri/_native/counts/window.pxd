# The inner loop of counting a window, which the counting kernel and the C API share.

from libc.stdint cimport int64_t, uint32_t

from ri._native.counts.accumulator cimport accumulate
from ri._native.text.token_ids cimport BREAK


cdef inline int64_t add_window_side(
    const uint32_t* centre,
    int64_t step,
    int64_t width,
    const int64_t* amounts,
    const uint32_t* slots,
    uint32_t slot_count,
    int64_t* values,
    uint32_t* touched,
    int64_t touched_count,
) noexcept nogil:
    """Add up to `width` words on one side of a token to a row, and give the new number of touched columns.

    `step` is -1 for the left side and 1 for the right. The side stops at the end of the document.
    Going outwards, word i adds `amounts[i]` to the column `word * slot_count + slots[i]`. With only
    one slot, `slots` may be NULL. The last three arguments are those of `accumulate`.
    """
    cdef int64_t i
    cdef uint32_t word, column
    for i in range(width):
        word = centre[step * (i + 1)]
        if word == BREAK:
            break
        column = word if slot_count == 1 else word * slot_count + slots[i]
        touched_count = accumulate(values, touched, touched_count, column, amounts[i])
    return touched_count
