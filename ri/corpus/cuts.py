"""Where a long text can be cut into pieces without changing any of its words."""

from ri.corpus.markup import last_free_space
from ri.corpus.plain_text import CHUNK, WHITESPACE

TAIL_BYTES = 4096  # at the end of a chunk, where a place to cut is looked for
MAX_UNSPACED_BYTES = 4 * CHUNK  # that are held back in the hope of a safe place
PUNCTUATION = '。，、！？;!?()"'  # that is never part of a word


def _last_whitespace(data: bytes) -> int:
    """The position of the last white space, or -1."""
    # The tail comes first, since a kind of white space that the text lacks costs a search through all of it.
    tail_start = max(len(data) - TAIL_BYTES, 0)
    last = max(data.rfind(byte, tail_start) for byte in WHITESPACE)
    if last < 0:
        last = max(data.rfind(byte) for byte in WHITESPACE)
    return last


def _is_continuation(byte: int) -> bool:
    """Whether a byte of UTF-8 is not the first of its character."""
    return byte & 0b1100_0000 == 0b1000_0000


def _cut_without_whitespace(data: bytes) -> int:
    """The position of a late punctuation mark or, failing that, of a character near the end."""
    cut = max(data.rfind(mark.encode()) for mark in PUNCTUATION)
    if cut > 0:
        return cut
    cut = len(data) - 2 * TAIL_BYTES
    earliest = cut - TAIL_BYTES
    while _is_continuation(data[cut]) and cut > earliest:
        cut -= 1
    return cut


def safe_cut(data: bytes) -> int:
    """A position near the end that splits no word, tag or stretch of white space, or 0 to wait for more text."""
    stop = _last_whitespace(data) + 1
    cut = last_free_space(data, stop)
    if cut > 0 or len(data) < MAX_UNSPACED_BYTES:
        return cut
    return len(data[:stop].rstrip(WHITESPACE)) or _cut_without_whitespace(data)
