"""Finding URLs and e-mail addresses."""

from libc.stdint cimport int64_t, uint8_t, uint32_t

from ri._native.text.characters cimport FIRST_NON_ASCII, SPACE, is_alphanumeric, is_between, is_letter
from ri._native.text.edits cimport Edits

cdef enum:
    NO_ADDRESS = -1

# Without a scheme or "www.", a URL needs a path and one of these, since "Node.js/React" is none.
cdef frozenset DOMAINS = frozenset(b"au be ca co com de edu eu fr gl gov info io ly me net org ru tv uk".split())


def blank_addresses(bytes data):
    """Text with spaces in place of URLs and e-mail addresses."""
    return blank_emails(blank_www_urls(blank_urls_with_slash(data)))


cdef bytes blank_urls_with_slash(bytes data):
    cdef Edits edits = Edits(data)
    cdef int64_t start, stop
    cdef int64_t slash = edits.find(c"/", 0)
    while slash < edits.size:
        if edits.has(slash - 1, b"://"):
            start = start_of_scheme(edits, slash - 1)
        elif edits.has(slash - 10, b"data:image"):
            start = slash - 10
        else:
            start = start_of_known_host(edits.text, slash)
        stop = slash + 1
        if start != NO_ADDRESS:
            stop = end_of_url(edits.text, stop)
            edits.fill(start, stop, SPACE)
        slash = edits.find(c"/", stop)
    return edits.result()


cdef bytes blank_www_urls(bytes data):
    cdef Edits edits = Edits(data)
    cdef const uint8_t* text = edits.text
    cdef int64_t start, stop
    cdef int64_t dot = edits.find(c".", 0)
    while dot < edits.size:
        start = dot - 3
        stop = dot + 1
        if start >= 0 and text[dot - 1] in b"wW" and edits.has(start, b"www"):
            if start == 0 or not is_alphanumeric(text[start - 1]):
                stop = end_of_host(text, stop)
                if is_host(text, dot + 1, stop):
                    stop = end_of_url(text, stop) if text[stop] in b"/:?#" else stop
                    edits.fill(start, stop, SPACE)
        dot = edits.find(c".", stop)
    return edits.result()


cdef bytes blank_emails(bytes data):
    cdef Edits edits = Edits(data)
    cdef int64_t start, stop
    cdef int64_t at_sign = edits.find(c"@", 0)
    while at_sign < edits.size:
        start = start_of_mailbox(edits.text, at_sign)
        stop = end_of_host(edits.text, at_sign + 1)
        if start < at_sign and is_host(edits.text, at_sign + 1, stop):
            if edits.has(start - 1, b"@"):  # a name and its server, as in @ann@example.social
                start = at_sign
            elif edits.has(start - 7, b"mailto:"):
                start -= 7
            edits.fill(start, stop, SPACE)
        at_sign = edits.find(c"@", stop)
    return edits.result()


cdef int64_t start_of_scheme(Edits edits, int64_t colon) noexcept:
    """The usual schemes are looked for first, since posts often lack the space before a link."""
    cdef int64_t start = colon
    if edits.has(colon - 5, b"https"):
        return colon - 5
    if edits.has(colon - 4, b"http"):
        return colon - 4
    while start > 0 and is_alphanumeric(edits.text[start - 1]):
        start -= 1
    return start if start < colon else NO_ADDRESS


cdef int64_t start_of_known_host(const uint8_t* text, int64_t stop) except -2:
    """The start of a host that ends at `stop` with one of DOMAINS, or NO_ADDRESS."""
    cdef int64_t start = stop
    while start > 0 and is_letter(text[start - 1]):
        start -= 1
    if start < 2 or text[start - 1] != c"." or not is_alphanumeric(text[start - 2]) or text[start:stop] not in DOMAINS:
        return NO_ADDRESS
    while start > 0 and is_in_host(text, start - 1):
        start -= 1
    return start


cdef int64_t start_of_mailbox(const uint8_t* text, int64_t at_sign) noexcept:
    cdef int64_t start = at_sign
    while start > 0:
        if is_in_host(text, start - 1) or text[start - 1] in b"_+%":
            start -= 1
        elif start > 1 and is_between(text[start - 2], 0xC3, 0xC9) and text[start - 1] >= FIRST_NON_ASCII:
            start -= 2  # a Latin letter with an accent
        else:
            break
    return start


cdef inline bint is_in_host(const uint8_t* text, int64_t position) noexcept:
    """A dot or hyphen counts only before a letter or digit, so an ellipsis or a dash ends a host."""
    return is_alphanumeric(text[position]) or (text[position] in b".-" and is_alphanumeric(text[position + 1]))


cdef int64_t end_of_host(const uint8_t* text, int64_t position) noexcept:
    while is_in_host(text, position):
        position += 1
    return position


cdef bint is_host(const uint8_t* text, int64_t start, int64_t stop) noexcept:
    """Whether some bytes end with a dot and two letters or more, and have something before that."""
    cdef int64_t domain = stop
    while domain > start and is_letter(text[domain - 1]):
        domain -= 1
    return stop - domain >= 2 and domain - start >= 2 and text[domain - 1] == c"."


cdef int64_t end_of_url(const uint8_t* text, int64_t position) noexcept:
    """A URL ends at white space, at a bracket that it did not open, or at what no URL has."""
    cdef int64_t open_brackets = 0
    cdef uint8_t byte
    while True:
        byte = text[position]
        open_brackets += (byte in b"([") - (byte in b")]")
        if byte <= SPACE or byte in b'<>"' or open_brackets < 0 or ends_url(text, position):
            return position
        position += 1


cdef bint ends_url(const uint8_t* text, int64_t position) noexcept:
    """Whether a character beyond ASCII starts here that is punctuation or a symbol, or starts unspaced text."""
    cdef uint32_t code
    if text[position] == 0xC2 or text[position] >= 0xF0:  # U+0080 to U+00BF, and the planes of the emoji
        return True
    if text[position] < 0xE0 or not text[position + 1]:
        return False
    code = (text[position] & 0x0F) << 12 | (text[position + 1] & 0x3F) << 6  # but for its last six bits
    if 0x2000 <= code < 0x3040 or code >= 0xFE00:
        return True
    is_unspaced = 0x0E00 <= code < 0x1800 or code >= 0x3040  # from Thai to Khmer, and East Asian scripts
    return is_unspaced and is_alphanumeric(text[position - 1])
