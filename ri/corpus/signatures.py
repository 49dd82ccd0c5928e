"""What a file is by its first bytes, where its name says nothing, as .txt and standard input do not."""

import re

from ri.corpus.document_modes import SAMPLE_BYTES
from ri.corpus.plain_text import WHITESPACE, is_table
lazy from ri.corpus.gutenberg import has_start_line

# Each group is named for a format. None of them starts as prose could.
OPENING = re.compile(
    rb"""
    (?:\xef\xbb\xbf)?+ \s*+ (?:
        (?P<html> (?:<\?xml[^>]*>\s*)? (?:<!--(?s:.){0,999}?-->\s*){0,3}+ <(?i:!doctype\s+html|html)[\s>] )
      | (?P<xml> <\?xml\s | <TEI[\s>] )
      | (?P<pdf> %PDF-\d )
      | (?P<subtitles> WEBVTT(?:\s|$) | \d++\s*[\r\n] \d+:\d\d:\d\d[,.]\d+[ ]*--> )
      | (?P<conllu> \#[ ](?:global\.columns[ ]*=|sent_id[ ]*=|newdoc\b) )
      | (?P<json> (?:\[\s*)? \{\s*"[^"\n]*"\s*: )
      | (?P<script> window\.[\w.]+ [ ]*=[ ]* [\[{] )  # as in the archive of a Twitter account
      | (?P<rtf> \{\\rtf )
      | (?P<postscript> %!PS )
      | (?P<warc> WARC/\d )
    )
    """,
    re.VERBOSE,
)
FIRST_BYTES = frozenset(b"<%{[#Ww0123456789\xef" + WHITESPACE)  # that an opening can have
NO_SENTENCE_END = "(?<![.!?])(?<!。|！|？)".encode()
HEADING = rb'(?:"[^"\r\n]{1,80}"|[A-Za-z_\x80-\xff][\w\x80-\xff .()/#-]{0,39}+%s)' % NO_SENTENCE_END
HEADINGS = re.compile(
    rb"""
    (?:\xef\xbb\xbf)?+ (?:
        (?:%(heading)s|"")? (?P<delimiter>[\t,;]) %(heading)s (?: (?P=delimiter) %(heading)s )*+
      | (?P<comma>,)0 (?:,\d+)*+  # what pandas calls columns that have no names
      | "[\w.]+" (?: [ ]"[^"\r\n]+" )*+ (?=\s+["\d])  # from R's write.table
    ) [\r\n]
    """
    % {b"heading": HEADING},
    re.VERBOSE,
)
KIND_OF_DELIMITER = {"\t": "tsv", ",": "csv", ";": "csv", " ": "spaced"}

# The formats that are binary, by the bytes that they start with.
BINARY_SIGNATURES = {
    "zip": (b"PK\3\4",),
    "compressed": (b"\x1f\x8b", b"\xfd7zXZ\0", b"\x28\xb5\x2f\xfd", *(b"BZh%d1AY&SY" % level for level in range(10))),
    "archive": (b"7z\xbc\xaf\x27\x1c", b"Rar!\x1a\x07"),
    "office": (b"\xd0\xcf\x11\xe0",),
    "image": (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*"),
    "database": (b"SQLite format 3\0",),
    "parquet": (b"PAR1\x15",),
}
ALL_BINARY_SIGNATURES = tuple(signature for signatures in BINARY_SIGNATURES.values() for signature in signatures)
TAR_SIGNATURES = (b"ustar\0", b"ustar  \0")
TAR_SIGNATURE_OFFSET = 257


def kind_of(head: bytes, encoding: str = "utf-8") -> str:
    """A format, a kind that `refusals` knows, "gutenberg", or else "text"."""
    if head.startswith(ALL_BINARY_SIGNATURES):
        return next(kind for kind, signatures in BINARY_SIGNATURES.items() if head.startswith(signatures))
    if head.startswith(TAR_SIGNATURES, TAR_SIGNATURE_OFFSET):
        return "tar"
    head = head[:SAMPLE_BYTES]
    if encoding != "utf-8":
        head = head.decode(encoding, errors="replace").encode(errors="replace")
    if opening := OPENING.match(head):
        return str(opening.lastgroup)
    if headings := HEADINGS.match(head):
        delimiter = (headings["delimiter"] or headings["comma"] or b" ").decode()
        if is_table(head.decode("utf-8-sig", errors="replace"), delimiter):
            return KIND_OF_DELIMITER[delimiter]
    return "gutenberg" if b"***" in head and has_start_line(head) else "text"


def are_surely_text(contents: list[bytes]) -> bool:
    """Whether `kind_of` need not be asked about any of some small files. This is several times as fast."""
    joined = b"".join(contents)
    doubtful = [content for content in contents if content and content[0] in FIRST_BYTES]
    if b"\0" in joined or any(map(OPENING.match, doubtful)):
        return False
    if any(map(HEADINGS.match, contents)):
        return False
    return not (b"*" in joined and b"***" in joined)  # one byte is found much faster than three
