"""Finding character references, such as &amp;, and the control codes in a terminal's log."""

from libc.stdint cimport int64_t, uint8_t

from ri._native.text.characters cimport is_alphanumeric, is_between
from ri._native.text.edits cimport Edits

cdef enum:
    ESCAPE = 0x1B
    MAX_NAME_BYTES = 32  # no name in HTML is longer


def replace_references(bytes data, resolve):
    """Text in which each reference has become `resolve(name)`, unless that is None. A name is like b"#39;"."""
    cdef Edits edits = Edits(data)
    cdef int64_t name_start, stop
    cdef int64_t start = edits.find(c"&", 0)
    while start < edits.size:
        name_start = start + 1
        while edits.has(name_start, b"amp;"):  # text is often escaped twice, as in &amp;quot;
            name_start += 4
        stop = end_of_name(edits.text, name_start)
        character = resolve(data[name_start:stop]) if stop > name_start else None
        if character is not None:
            edits.replace(start, stop, character)
        elif name_start > start + 1:
            edits.replace(start, name_start, b"&")
        start = edits.find(c"&", stop)
    return edits.result()


cdef int64_t end_of_name(const uint8_t* text, int64_t start) noexcept:
    """A name includes its semicolon. It also includes an equals sign, so that &lt=5 in a URL is no reference."""
    cdef int64_t stop = start + (text[start] == c"#")
    while is_alphanumeric(text[stop]) and stop - start < MAX_NAME_BYTES:
        stop += 1
    return stop + (text[stop] in b";=")


def remove_terminal_codes(bytes data):
    """Text without the control sequences of ECMA-48. A colour may change inside a word, so it leaves no gap."""
    cdef Edits edits = Edits(data)
    cdef const uint8_t* text = edits.text
    cdef int64_t last
    cdef int64_t start = edits.find(ESCAPE, 0)
    while start < edits.size:
        if text[start + 1] in b"[(":
            last = start + 2
            while is_between(text[last], c"0", c"?"):
                last += 1
            if is_between(text[last], c"@", c"~"):
                moves_cursor = text[start + 1] == c"[" and text[last] not in b"mK"
                edits.replace(start, last + 1, b" " if moves_cursor else b"")
        start = edits.find(ESCAPE, start + 1)
    return edits.result()
