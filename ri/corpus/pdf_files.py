"""The text of a PDF, page by page. The format does not say where a paragraph ends."""

import re
import threading
import warnings
from typing import Any

from ri._support.checks import import_optional
from ri.corpus.exclusion import or_leave_out
from ri.corpus.passages import Passage, Passages

PDFIUM_LOCK = threading.Lock()  # PDFium must never run in two threads, even on different files
LINE_END_HYPHEN = re.compile("[\x02\ufffe](.?)")  # as PDFium gives it, with the letter after it
PAGES_LISTED = 5  # in a warning


def _joined(hyphen: re.Match[str]) -> str:
    """A hyphen before a small letter only divides a word, unlike that of Anglo-Saxon."""
    following = hyphen[1]
    return f"-{following}" if following.isupper() or following.isdigit() else following


def _text_of(page: Any) -> str:
    text = page.get_textpage().get_text_bounded()
    return " ".join(LINE_END_HYPHEN.sub(_joined, text).split())


def read_pdf(content: bytes, name: str) -> Passages:
    """The pages that have text, each with its number as its line."""
    pdfium = import_optional("pypdfium2", "'ri-wordspace[formats]'")
    pages = []
    pictures = []  # the numbers of the pages that have nothing else
    try:
        with PDFIUM_LOCK, pdfium.PdfDocument(content) as document:
            for number, page in enumerate(document, 1):
                if text := _text_of(page):
                    pages.append(Passage(number, text))
                elif any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                    pictures.append(number)
                page.close()
    except pdfium.PdfiumError as error:
        raise ValueError(
            f"{name} is a PDF from which no text can be had ({str(error).rstrip('.')}); "
            f"get a whole copy that has no password{or_leave_out(name)}"
        ) from None

    if not pages:
        raise ValueError(
            f"{name} is a PDF from which no text can be had; if it is a scan, put it through OCR{or_leave_out(name)}"
        )
    if pictures:
        listed = ", ".join(map(str, pictures[:PAGES_LISTED]))
        others = f" and {len(pictures) - PAGES_LISTED:,} more" if len(pictures) > PAGES_LISTED else ""
        message = f"{name} has pictures but no text on page {listed}{others}; if it is a scan, put it through OCR"
        warnings.warn(message, stacklevel=2)
    return Passages(pages, "page")
