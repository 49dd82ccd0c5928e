"""Finding the tags of HTML and XML in text that is not a well-formed document, and may have "<" for other reasons."""

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport strlen

from ri._native.text.characters cimport NEWLINE, is_alphanumeric, is_letter, is_space
from ri._native.text.edits cimport Edits

cdef enum:
    FILLER = 0x3C  # "<", which ends any word or URL, but is no white space for a hyphen to join across
    NO_TAG = -1
    UNFINISHED = -2  # the text ends before it is clear whether this is a tag
    MAX_QUOTED_BRACKETS = 8  # "<" in the values of one tag; each starts a search of its own, so this bounds the time
    MAX_HIDDEN_BYTES = 1 << 16  # of a comment, script or style sheet

# What a reader of a page does not see: how each kind starts, and how it ends.
cdef enum:
    HIDDEN_KINDS = 3
cdef const char* OPENERS[HIDDEN_KINDS]
cdef const char* CLOSERS[HIDDEN_KINDS]
OPENERS[:] = [b"<!--", b"<script", b"<style"]
CLOSERS[:] = [b"-->", b"</script>", b"</style>"]

# Attributes that need no value. Any other word without one suggests a comparison, as in "a<b and c>d".
cdef frozenset FLAGS = frozenset(
    b"allowfullscreen async autofocus autoplay border checked compact controls defer disabled download hidden "
    b"itemscope loop multiple muted noshade novalidate nowrap open readonly required reversed selected".split()
)


def blank_tags(bytes data):
    """Text with FILLER in place of tags, comments, scripts and style sheets. None goes on beyond a "\\n"."""
    cdef Edits edits = Edits(data)
    cdef int64_t[HIDDEN_KINDS] closer_ends = [0, 0, 0]
    cdef int64_t document_end = -1
    cdef int64_t stop
    cdef int64_t start = edits.find(c"<", 0)
    while start < edits.size:
        if document_end < start:
            document_end = edits.find(NEWLINE, start)
        stop = end_of_hidden(edits, start, closer_ends)
        if stop == NO_TAG or stop > min(document_end, start + MAX_HIDDEN_BYTES):
            stop = end_of_tag(edits, start, document_end, strict=True)
        if stop > start:
            edits.fill(start, stop, FILLER)
        start = edits.find(c"<", max(stop, start + 1))
    return edits.result()


def cover_tags(bytes data):
    """Text with no white space in what `blank_tags` may blank, whatever follows and wherever documents end."""
    cdef Edits edits = Edits(data)
    cdef int64_t[HIDDEN_KINDS] closer_ends = [0, 0, 0]
    cdef int64_t covered = 0
    cdef int64_t stop, hidden_stop
    cdef int64_t start = edits.find(c"<", 0)
    while start < edits.size:
        stop = end_of_tag(edits, start, edits.size, strict=False)
        if stop == UNFINISHED:
            stop = edits.size
        hidden_stop = min(end_of_hidden(edits, start, closer_ends), edits.size)
        if hidden_stop <= start + 2 * MAX_HIDDEN_BYTES:  # line ends may still have two bytes
            stop = max(stop, hidden_stop)
        if stop > covered:
            edits.fill(max(start, covered), stop, FILLER)
            covered = stop
        start = edits.find(c"<", start + 1)
    return edits.result()


cdef int64_t end_of_hidden(Edits edits, int64_t start, int64_t* closer_ends) noexcept:
    """The end of the comment, script or style sheet at `start`, or NO_TAG. If it has none, it lies beyond the text.

    `closer_ends` keeps the last answer for each kind, so that no stretch is searched twice.
    """
    cdef int64_t kind, opener_end
    for kind in range(HIDDEN_KINDS):
        if not edits.has(start, OPENERS[kind]):
            continue
        opener_end = start + strlen(OPENERS[kind])
        if is_letter(edits.text[start + 1]) and is_in_name(edits.text[opener_end]):  # such as <styles>
            return NO_TAG
        if closer_ends[kind] - <int64_t>strlen(CLOSERS[kind]) < opener_end:  # in "<!-->" they overlap
            closer_ends[kind] = end_of_next(edits, CLOSERS[kind], opener_end)
        return closer_ends[kind]
    return NO_TAG


cdef int64_t end_of_next(Edits edits, const char* wanted, int64_t start) noexcept:
    start = edits.find(wanted[0], start)
    while start < edits.size and not edits.has(start, wanted):
        start = edits.find(wanted[0], start + 1)
    return start + strlen(wanted)


cdef int64_t end_of_tag(Edits edits, int64_t start, int64_t limit, bint strict) except -3:
    """The end of the tag at `start`, or NO_TAG or UNFINISHED. Unless `strict`, any attribute may lack a value."""
    cdef const uint8_t* text = edits.text
    cdef int64_t position = start + 1
    cdef int64_t name_start, equals_sign
    cdef bint is_doubtful = False
    if edits.has(position, b"![cdata["):
        return position + strlen(b"![cdata[")
    if edits.has(position, b"!doctype") or edits.has(position, b"?xml"):
        return end_of_certain_tag(text, position, limit)
    position += text[position] == c"/"
    if not is_letter(text[position]):
        return NO_TAG
    position = end_of_name(text, position)
    if edits.has(start - 1, b"<") and edits.has(position, b">>"):  # quotation marks, as in <<oui>>
        return NO_TAG

    while True:
        position = skip_spaces(text, position, limit)
        if position >= limit:
            return UNFINISHED
        if text[position] == c">" or edits.has(position, b"/>"):
            return NO_TAG if is_doubtful else position + 1 + (text[position] == c"/")
        if not (is_letter(text[position]) and is_space(text[position - 1])):
            return NO_TAG

        name_start = position
        position = end_of_name(text, position)
        equals_sign = skip_spaces(text, position, limit)
        if text[equals_sign] != c"=":
            is_doubtful = is_doubtful or (strict and text[name_start:position].lower() not in FLAGS)
            continue
        position = skip_spaces(text, equals_sign + 1, limit)
        if text[position] in b"\"'":
            return end_of_certain_tag(text, equals_sign, limit)
        while position < limit and not is_space(text[position]) and text[position] not in b"<>":
            position += 1


cdef int64_t end_of_certain_tag(const uint8_t* text, int64_t position, int64_t limit) noexcept:
    """The first ">" outside a value ends a tag that is surely one. Stray quotation marks are common, and let pass."""
    cdef uint8_t quote = 0  # that opened the value, inside one
    cdef uint8_t last_visible = 0
    cdef int64_t brackets = 0
    cdef uint8_t byte
    for position in range(position, limit):
        byte = text[position]
        if byte == c"<":
            brackets += 1
            if not quote or brackets > MAX_QUOTED_BRACKETS:
                return NO_TAG
        elif quote:
            quote = 0 if byte == quote else quote
        elif byte == c">":
            return position + 1
        elif byte in b"\"'" and last_visible == c"=":
            quote = byte
        if not is_space(byte):
            last_visible = byte
    return UNFINISHED


cdef inline bint is_in_name(uint8_t byte) noexcept:
    return is_alphanumeric(byte) or byte in b"-_:"


cdef inline int64_t end_of_name(const uint8_t* text, int64_t position) noexcept:
    while is_in_name(text[position]):
        position += 1
    return position


cdef inline int64_t skip_spaces(const uint8_t* text, int64_t position, int64_t limit) noexcept:
    while position < limit and is_space(text[position]):
        position += 1
    return position
