"""The paragraphs of a Word document.

They are taken from its XML, since python-docx's own lists lack tables, text boxes, notes and tracked insertions.
"""

import io
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from lxml import etree

from ri._support.checks import import_optional
from ri.corpus.exclusion import or_leave_out
from ri.corpus.passages import Passage, Passages

WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
PARAGRAPH = f"{WORD}p"
TEXT = f"{WORD}t"
CHARACTER_OF_TAG = {f"{WORD}{tag}": " " for tag in ("tab", "ptab", "br", "cr")} | {f"{WORD}noBreakHyphen": "-"}
# A second copy for older programs, what was deleted or moved away, and readings above Chinese characters.
UNREAD_TAGS = (f"{COMPATIBILITY}Fallback", f"{WORD}del", f"{WORD}moveFrom", f"{WORD}rt")

# The parts beside the body, by the last word of their relationship to it.
PARTS_READ = ("footnotes", "endnotes", "header", "footer")
PARTS_LEFT_OUT = {"comments": "comments", "chart": "charts", "diagramData": "diagrams", "aFChunk": "embedded files"}


def _paragraphs_in(root: Any) -> Iterator[str]:
    """A paragraph in a text box comes after the one that holds the box."""
    etree.strip_elements(root, *UNREAD_TAGS)
    parts_of: dict[Any, list[str]] = {paragraph: [] for paragraph in root.iter(PARAGRAPH)}
    for element in root.iter(TEXT, *CHARACTER_OF_TAG):
        paragraph = next(element.iterancestors(PARAGRAPH), None)
        parts_of.setdefault(paragraph, []).append(CHARACTER_OF_TAG.get(element.tag) or element.text or "")
    for parts in parts_of.values():
        if words := "".join(parts).split():
            yield " ".join(words)


def read_docx(content: bytes, name: str) -> Passages:
    """The paragraphs of the body, and then of notes, headers and footers, each with its number as its line."""
    docx = import_optional("docx", "'ri-wordspace[formats]'")
    try:
        document = docx.Document(io.BytesIO(content))
        links = [(link.reltype.rpartition("/")[2], link) for link in document.part.rels.values()]
        parts = [link.target_part for wanted in PARTS_READ for kind, link in links if kind == wanted]
        roots = [document.element, *(docx.oxml.parse_xml(part.blob) for part in parts)]
    except zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, KeyError, ValueError:
        raise ValueError(
            f"{name} is damaged, has a password, or is no ordinary Word document; "
            f"save it again as .docx{or_leave_out(name)}"
        ) from None
    texts = [text for root in roots for text in _paragraphs_in(root)]
    kinds = {kind for kind, _ in links}
    left_out = tuple(words for kind, words in PARTS_LEFT_OUT.items() if kind in kinds)
    return Passages([Passage(number, text) for number, text in enumerate(texts, 1)], "paragraph", left_out)
