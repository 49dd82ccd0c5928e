"""The text of a PDF, page by page. The format does not say where a paragraph ends."""

import re
import threading
import warnings
from typing import Any

from ri._native.text.hyphens import join_lines
from ri._support.checks import import_optional
from ri.corpus.exclusion import or_leave_out
from ri.corpus.hyphenation import choose_joiner
from ri.corpus.passages import Passage, Passages

PDFIUM_LOCK = threading.Lock()  # PDFium must never run in two threads, even on different files
LINE_END_HYPHEN = re.compile("[\x02\ufffe](.?)")  # as PDFium gives it, with the letter after it
PAGES_LISTED = 5  # in a warning


def _joined_by_first_rules(hyphen: re.Match[str]) -> str:
    following = hyphen[1]
    return f"-{following}" if following.isupper() or following.isdigit() else following


def _text_of(page: Any, rules: int) -> str:
    """A page counts as one line, so its broken words cannot be left to the tokenizer."""
    text = page.get_textpage().get_text_bounded()
    if rules >= 2:
        lines = LINE_END_HYPHEN.sub(r"-\r\1", text).replace("\n", "\r")
        text = join_lines(f"{lines}\n".encode(errors="replace"), choose_joiner).decode()
    else:
        text = LINE_END_HYPHEN.sub(_joined_by_first_rules, text)
    return " ".join(text.split())


def read_pdf(content: bytes, name: str, rules: int) -> Passages:
    """The pages that have text, each with its number as its line."""
    pdfium = import_optional("pypdfium2", "'ri-wordspace[formats]'")
    pages = []
    pictures = []  # the numbers of the pages that have nothing else
    try:
        with PDFIUM_LOCK, pdfium.PdfDocument(content) as document:
            for number, page in enumerate(document, 1):
                if text := _text_of(page, rules):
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
