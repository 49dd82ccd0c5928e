"""ALTO, the XML in which libraries keep the results of OCR. Its words are in attributes."""

from collections.abc import Iterator
from typing import Any

from ri.corpus.element_roles import name_of
from ri.corpus.passages import Passage, Passages


def _words_of(line: Any) -> Iterator[str]:
    """Each with a space before it. The halves of a broken word may both give the whole, as SUBS_CONTENT."""
    for element in line.iterchildren("{*}String", "{*}HYP"):
        whole_word = element.get("SUBS_CONTENT")
        half = element.get("SUBS_TYPE") if whole_word else None
        if half == "HypPart1":
            yield f" {whole_word}"
            return
        if name_of(element) == "hyp":
            yield "-"
        elif half != "HypPart2":
            yield " " + element.get("CONTENT", "")


def _text_of(line: Any) -> str:
    text = " ".join("".join(_words_of(line)).split())
    return text[:-1] if text.endswith("--") else text  # some files have the hyphen in the word too


def read_alto(root: Any) -> Passages:
    """The blocks of text. Lines are counted as they were printed."""
    blocks = []
    line_number = 1
    for block in root.iter("{*}TextBlock"):
        lines = [_text_of(line) for line in block.iter("{*}TextLine")]
        if any(lines):
            blocks.append(Passage(line_number, "\n".join(lines)))
        line_number += len(lines)
    return Passages(blocks, "ALTO block")
