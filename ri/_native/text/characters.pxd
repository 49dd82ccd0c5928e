# Which bytes of a text lie in runs, worked out for a block of 64 bytes at a time.
#
# The loops here have no branches (`|` and `&` stand for `or` and `and`), so that the compiler vectorises them.

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

cdef enum:
    TAB = 0x09
    NEWLINE = 0x0A
    CARRIAGE_RETURN = 0x0D
    SPACE = 0x20
    QUOTATION_MARK = 0x22
    NUMBER_SIGN = 0x23
    APOSTROPHE = 0x27
    ASTERISK = 0x2A
    COMMA = 0x2C
    HYPHEN = 0x2D
    PERIOD = 0x2E
    DIGIT_ZERO = 0x30
    DIGIT_NINE = 0x39
    AT_SIGN = 0x40
    CAPITAL_A = 0x41
    CAPITAL_Z = 0x5A
    UNDERSCORE = 0x5F
    SMALL_A = 0x61
    SMALL_Z = 0x7A
    FIRST_NON_ASCII = 0x80
    HEBREW_LEAD = 0xD7  # the first byte of each Hebrew letter
    CASE_BIT = 0x20  # set in a small ASCII letter, and clear in its capital

cdef enum:
    BLOCK_BYTES = 64  # one for each bit of a mask

# What a run is made of.
cdef enum RunKind:
    ALL_BUT_WHITESPACE
    WORDS_OF_RULES_1
    WORDS_OF_RULES_2
    WORDS_AND_SIGNS  # for social media

# The bits of the flags that `classify_block` keeps for each byte.
cdef enum:
    IN_RUN_BIT = 0
    NEWLINE_BIT = 1


cdef inline uint8_t is_between(uint8_t byte, uint8_t first, uint8_t last) noexcept nogil:
    """One comparison does it, since a byte below `first` wraps around to a large one."""
    return <uint8_t>(byte - first) <= <uint8_t>(last - first)


cdef inline uint8_t is_space(uint8_t byte) noexcept nogil:
    return (byte == SPACE) | is_between(byte, TAB, CARRIAGE_RETURN)


cdef inline uint8_t is_letter(uint8_t byte) noexcept nogil:
    return is_between(byte | CASE_BIT, SMALL_A, SMALL_Z)


cdef inline uint8_t is_alphanumeric(uint8_t byte) noexcept nogil:
    return is_letter(byte) | is_between(byte, DIGIT_ZERO, DIGIT_NINE)


cdef inline uint8_t to_lower(uint8_t byte) noexcept nogil:
    return byte | (CASE_BIT if is_between(byte, CAPITAL_A, CAPITAL_Z) else 0)


cdef inline uint8_t may_be_digit(uint8_t byte) noexcept nogil:
    """Beyond ASCII, any byte may be part of a digit. Python decides later."""
    return is_between(byte, DIGIT_ZERO, DIGIT_NINE) | (byte >= FIRST_NON_ASCII)


cdef inline uint8_t may_be_alphanumeric(uint8_t byte) noexcept nogil:
    return may_be_digit(byte) | is_letter(byte)


cdef inline uint8_t is_in_run(uint8_t before, uint8_t byte, uint8_t after) noexcept nogil:
    """Whether a byte is part of a letter or digit, or joins two as in "don't", "re-read" and "3.14"."""
    cdef uint8_t between_alphanumerics = may_be_alphanumeric(before) & may_be_alphanumeric(after)
    cdef uint8_t between_digits = may_be_digit(before) & may_be_digit(after)
    cdef uint8_t joins_words = ((byte == APOSTROPHE) | (byte == HYPHEN)) & between_alphanumerics
    cdef uint8_t joins_digits = ((byte == COMMA) | (byte == PERIOD)) & between_digits
    return may_be_alphanumeric(byte) | joins_words | joins_digits


cdef inline uint8_t is_in_run_2(uint8_t before, uint8_t byte, uint8_t after) noexcept nogil:
    """Version 2 of the rules adds the underscore of "new_york", and the quotation mark of a Hebrew acronym."""
    cdef uint8_t joins_phrase = (byte == UNDERSCORE) & may_be_alphanumeric(before) & may_be_alphanumeric(after)
    cdef uint8_t joins_acronym = (byte == QUOTATION_MARK) & (before >= FIRST_NON_ASCII) & (after == HEBREW_LEAD)
    return is_in_run(before, byte, after) | joins_phrase | joins_acronym


cdef inline uint8_t may_be_sign(uint8_t byte, uint8_t after) noexcept nogil:
    """Whether a byte may be part of a hashtag, a user's name or a keycap emoji."""
    cdef uint8_t starts_keycap = (byte == ASTERISK) & (after >= FIRST_NON_ASCII)
    return (byte == NUMBER_SIGN) | (byte == AT_SIGN) | (byte == UNDERSCORE) | starts_keycap


cdef inline uint64_t pack_bits(const uint8_t* flags, int bit) noexcept nogil:
    """A mask whose bit i is the chosen bit of `flags[i]`, for the 64 flags of a block."""
    cdef uint64_t low_bit_of_each_byte = 0x0101010101010101ULL
    cdef uint64_t gather = 0x0102040810204080ULL  # a product with this has those eight bits in its top byte
    cdef uint64_t mask = 0
    cdef uint64_t eight_flags, eight_bits
    cdef int i
    for i in range(8):
        memcpy(&eight_flags, flags + 8 * i, 8)
        eight_bits = (((eight_flags >> bit) & low_bit_of_each_byte) * gather) >> 56
        mask |= eight_bits << (8 * i)
    return mask


cdef inline uint64_t classify_block(const uint8_t* block, RunKind kind, uint64_t* newlines) noexcept nogil:
    """The mask of a block's bytes that lie in runs. The mask of its newlines goes to `newlines`.

    One byte on each side of the block is read too.
    """
    cdef uint8_t flags[BLOCK_BYTES]
    cdef uint8_t newline_flag
    cdef uint8_t any_newline = 0
    cdef int64_t i
    if kind == ALL_BUT_WHITESPACE:
        for i in range(BLOCK_BYTES):
            flags[i] = is_space(block[i]) ^ 1
    elif kind == WORDS_OF_RULES_1:
        for i in range(BLOCK_BYTES):
            flags[i] = is_in_run(block[i - 1], block[i], block[i + 1])
    else:
        for i in range(BLOCK_BYTES):
            flags[i] = is_in_run_2(block[i - 1], block[i], block[i + 1])
    if kind == WORDS_AND_SIGNS:
        for i in range(BLOCK_BYTES):
            flags[i] |= may_be_sign(block[i], block[i + 1])
    for i in range(BLOCK_BYTES):
        newline_flag = (block[i] == NEWLINE) << NEWLINE_BIT
        flags[i] |= newline_flag
        any_newline |= newline_flag
    newlines[0] = pack_bits(flags, NEWLINE_BIT) if any_newline else 0
    return pack_bits(flags, IN_RUN_BIT)


cdef inline void copy_text(const uint8_t* source, uint8_t* target, int64_t length, bint lowercase) noexcept nogil:
    """Copy bytes. With `lowercase`, ASCII capitals become small letters on the way."""
    cdef uint8_t case_bit = CASE_BIT if lowercase else 0
    cdef int64_t i
    for i in range(length):
        target[i] = source[i] | (case_bit if is_between(source[i], CAPITAL_A, CAPITAL_Z) else 0)
