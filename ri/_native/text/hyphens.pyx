"""Finding hyphens at the ends of lines."""

from libc.stdint cimport int64_t, uint8_t

from ri._native.text.characters cimport CARRIAGE_RETURN, NEWLINE, is_space
from ri._native.text.edits cimport Edits

cdef enum:
    CONTEXT_BYTES = 80  # on each side of a line break


def join_lines(bytes data, choose_joiner):
    """Text in which each hyphen before "\\r", with the white space after it, has become `choose_joiner(before, after)`.

    That gets the word before the hyphen with the hyphen, and the two words after it. None changes nothing.
    """
    cdef Edits edits = Edits(data)
    cdef const uint8_t* text = edits.text
    cdef int64_t gap_start, gap_stop, hyphen_bytes
    cdef int64_t line_break = edits.find(CARRIAGE_RETURN, 0)
    while line_break < edits.size:
        gap_start = start_of_gap(text, line_break)
        gap_stop = end_of_gap(text, line_break)
        hyphen_bytes = hyphen_before(edits, gap_start)
        if hyphen_bytes and text[gap_stop] != NEWLINE:
            before = text[start_of_word(text, gap_start, max(gap_start - CONTEXT_BYTES, 0)):gap_start]
            after = text[gap_stop:end_of_two_words(text, gap_stop, min(gap_stop + CONTEXT_BYTES, edits.size))]
            joiner = choose_joiner(before.decode("utf-8", "replace"), after.decode("utf-8", "replace"))
            if joiner is not None:
                edits.replace(gap_start - hyphen_bytes, gap_stop, joiner)
        line_break = edits.find(CARRIAGE_RETURN, gap_stop)
    return edits.result()


def last_free_space(bytes data, bytes edited):
    """Where the last white space starts that `edited` has too, and that `join_lines` would not look across; or 0.

    `edited` is `data` or its beginning, with changes that keep positions.
    """
    cdef Edits edits = Edits(edited)
    cdef const uint8_t* text = edits.text
    cdef const uint8_t* original = data
    cdef int64_t cut = min(edits.size, len(data)) - 1
    cdef int64_t word_stop, earlier_word_stop
    while cut > 0:
        if is_space(text[cut]) and is_space(original[cut]) and not is_space(original[cut - 1]):
            word_stop = start_of_white_space(text, cut)
            earlier_word_stop = start_of_white_space(text, start_of_word(text, word_stop, 0))
            if not hyphen_before(edits, word_stop) and not hyphen_before(edits, earlier_word_stop):
                return cut
            cut = word_stop
        cut -= 1
    return 0


cdef int64_t hyphen_before(Edits edits, int64_t stop) noexcept:
    """The length of the hyphen that ends at `stop`, or 0."""
    if edits.has(stop - 1, b"-"):
        return 1
    if edits.has(stop - 2, b"\xc2\xad") or edits.has(stop - 2, b"\xc2\xac"):  # soft hyphen, not sign
        return 2
    if edits.has(stop - 3, b"\xe2\x80\x90") or edits.has(stop - 3, b"\xe2\xb8\x97"):  # U+2010, U+2E17
        return 3
    return 0


cdef inline bint is_in_gap(uint8_t byte) noexcept:
    """A *gap* is white space inside a document."""
    return is_space(byte) and byte != NEWLINE


cdef int64_t start_of_gap(const uint8_t* text, int64_t position) noexcept:
    while position > 0 and is_in_gap(text[position - 1]):
        position -= 1
    return position


cdef int64_t end_of_gap(const uint8_t* text, int64_t position) noexcept:
    while is_in_gap(text[position]):
        position += 1
    return position


cdef int64_t start_of_white_space(const uint8_t* text, int64_t position) noexcept:
    while position > 0 and is_space(text[position - 1]):
        position -= 1
    return position


cdef int64_t start_of_word(const uint8_t* text, int64_t position, int64_t limit) noexcept:
    while position > limit and not is_space(text[position - 1]):
        position -= 1
    return position


cdef int64_t end_of_word(const uint8_t* text, int64_t position, int64_t limit) noexcept:
    while position < limit and not is_space(text[position]):
        position += 1
    return position


cdef int64_t end_of_two_words(const uint8_t* text, int64_t start, int64_t limit) noexcept:
    return end_of_word(text, end_of_gap(text, end_of_word(text, start, limit)), limit)
