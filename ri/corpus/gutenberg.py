"""Books from Project Gutenberg, of which only what lies between the START and END lines is read."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from ri.corpus.document_modes import SAMPLE_BYTES, choose_mode
from ri.corpus.exclusion import or_leave_out
from ri.corpus.passages import Passages, mode_without
from ri.corpus.pieces import RecordBlock, Text
from ri.corpus.plain_text import unix_lines, whole_lines
from ri.corpus.text_pieces import cut_record

LICENCE = "Project Gutenberg's header and licence"
MAX_LICENCE_BYTES = SAMPLE_BYTES  # with the header of a book that follows; they have about 20 kB
STARS = b"***"
MARKER = re.compile(
    rb"""
    \*\*\* (?: (?<![^\n]...) | (?<=\n[ ]...) )  # at the start of a line; the stars come first to be found quickly
    [ \xc2\xa0]*  # a space may be a no-break one
    (?i: (?: (?P<start>START) | END ) [ \xc2\xa0]+ OF .{1,24}? PROJECT [ \xc2\xa0]+ GUTENBERG )
    .{0,300} (?: (?<!\*) \n [^\n*]{1,200} \*\*\* )? [ ]* $  # a long title goes on in the next line
    """,
    re.MULTILINE | re.VERBOSE,
)


def has_start_line(head: bytes) -> bool:
    return STARS in head and any(marker["start"] for marker in MARKER.finditer(unix_lines(head)))


def _stretches(block: bytes) -> Iterator[tuple[bytes, re.Match[bytes] | None]]:
    """The text up to each marker with that marker, and then the rest."""
    position = 0
    for marker in MARKER.finditer(block):
        yield block[position : marker.start()], marker
        position = marker.end()
    yield block[position:], None


def _line_ends(data: bytes) -> bytes:
    return b"\n" * data.count(b"\n")


def _books(chunks: Iterable[bytes], name: str) -> Iterator[bytes]:
    """The text of one or more books. All else is blank, so that the lines keep their numbers."""
    in_book = False
    skipped_bytes = 0
    for block in map(unix_lines, whole_lines(chunks)):
        kept = []
        for text, marker in _stretches(block):
            kept.append(text if in_book else _line_ends(text))
            skipped_bytes = 0 if in_book else skipped_bytes + len(text)
            if skipped_bytes > MAX_LICENCE_BYTES:
                raise ValueError(
                    f"{name} has more than a licence after the END line of a Project Gutenberg book; "
                    f"move that text to a file of its own{or_leave_out(name)}"
                )
            if marker:
                kept.append(_line_ends(marker[0]))
                in_book = bool(marker["start"])
        yield b"".join(kept)


def read_gutenberg(chunks: Iterable[bytes], name: str, documents: str, rules: int) -> Iterator[Text]:
    """The pieces of a file of plain text that has a START line."""
    books = _books(chunks, name)
    first = next(books)
    mode, width = choose_mode(first.strip(), documents, rules)
    record = RecordBlock([name], [1], mode_without(mode, (LICENCE,)))
    return cut_record(chain([first], books), record, mode, width=width)


def without_licence(found: Passages) -> Passages:
    """The passages of a web page between its START and END lines, or all if it has none."""
    markers = {
        index: marker
        for index, passage in enumerate(found.passages)
        if "***" in passage.text and (marker := MARKER.search(passage.text.encode()))
    }
    starts = [index for index, marker in markers.items() if marker["start"]]
    if not starts:
        return found
    stop_of = dict(zip(markers, [*list(markers)[1:], None], strict=True))
    kept = [passage for start in starts for passage in found.passages[start + 1 : stop_of[start]]]
    return Passages(kept, found.unit, (*found.left_out, LICENCE))
