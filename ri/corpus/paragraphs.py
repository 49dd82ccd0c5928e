"""From a tree of HTML or XML to its paragraphs, each with the line on which it starts."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from lxml import etree

from ri.corpus.element_roles import Role, holds_running_text, name_of
from ri.corpus.passages import Passage

LAST_NUMBERED_LINE = 65_535  # libxml2 gives this for every later line of HTML
BLANK_LINES = re.compile(r"(?<=\n)(?=[ \t]*\n)")
WHITESPACE = re.compile(r"[ \t\n]")
CLINGS_TO_WORD = re.compile(r"[.,;:!?)](?!\w)|['’]s\b")
HYPHENS = "-\N{HYPHEN}\N{SOFT HYPHEN}\N{NOT SIGN}"  # that editions put at the end of a line


@dataclass
class _Paragraph:
    """The text of a paragraph so far."""

    parts: list[str] = field(default_factory=list)
    first_line: int = 0
    last_line: int = 0  # by the line ends in `parts`
    boundary: Role | None = None  # that the next text comes after
    notes: list[Passage] = field(default_factory=list)

    def add(self, text: str, line: int) -> None:
        if not self.parts or self.boundary is Role.INSIDE_WORD:
            stripped = text.lstrip()
            line += text.count("\n", 0, len(text) - len(stripped))
            text = stripped
        if not text:
            return
        if self.parts:
            text = self._separator(text) + text
        else:
            self.first_line = self.last_line = line
        if line > self.last_line:  # there were line ends in tags, comments or notes
            text = WHITESPACE.sub(r"\g<0>" + "\n" * (line - self.last_line), text, count=1)
        self.parts.append(text)
        self.last_line += text.count("\n")
        if not text.isspace() or self.boundary is not Role.LINE_BREAK:
            self.boundary = None

    def _separator(self, text: str) -> str:
        before = self.parts[-1][-1]
        if self.boundary in (None, Role.INSIDE_WORD) or before.isspace() or text[0].isspace():
            return ""
        if self.boundary is Role.LINE_BREAK and before in HYPHENS:
            return "\n"  # by which the tokenizer knows a divided word
        return "" if CLINGS_TO_WORD.match(text) else " "

    def continue_word(self) -> None:
        """Take back the white space and the hyphen at the end."""
        self.boundary = Role.INSIDE_WORD
        while self.parts:
            last = self.parts.pop()
            kept = last.rstrip().rstrip(HYPHENS)
            self.last_line -= last.count("\n", len(kept))
            if kept:
                self.parts.append(kept)
                return

    def passages(self) -> list[Passage]:
        text = "".join(self.parts).rstrip()
        return [Passage(self.first_line, text), *self.notes] if text else self.notes


class _Collector:
    """Takes the starts and ends of elements, and the texts between them, in order."""

    def __init__(self) -> None:
        self.line = 1
        self.finished: list[Passage] = []
        self._current = _Paragraph()
        self._interrupted: list[tuple[_Paragraph, list[Passage]]] = []  # by a note, each with what was finished
        self._preformatted_depth = 0

    def add(self, text: str | None) -> None:
        if not text:
            return
        text = text.replace("\r", " ")  # which only a character reference leaves
        for index, stretch in enumerate(BLANK_LINES.split(text) if self._preformatted_depth else [text]):
            if index > 0:
                self.end_paragraph()
            self._current.add(stretch, self.line)
            self.line += stretch.count("\n")

    def end_paragraph(self) -> None:
        self.finished += self._current.passages()
        self._current = _Paragraph()

    def start(self, role: Role, name: str) -> None:
        if role is Role.NOTE:
            self._interrupted.append((self._current, self.finished))
            self._current = _Paragraph()
            self.finished = []
        elif role is Role.INSIDE_WORD:
            self._current.continue_word()
        elif role is Role.LINE_BREAK and name == "br" and self._current.boundary is Role.LINE_BREAK:
            self.end_paragraph()  # as older pages do, with <br><br>
        else:
            self._preformatted_depth += role is Role.PREFORMATTED
            self._mark_edge(role)

    def end(self, role: Role) -> None:
        if role is Role.NOTE:
            self.end_paragraph()
            notes = self.finished
            self._current, self.finished = self._interrupted.pop()
            (self._current.notes if self._current.parts else self.finished).extend(notes)
        self._preformatted_depth -= role is Role.PREFORMATTED
        self._mark_edge(role)

    def _mark_edge(self, role: Role) -> None:
        if role in (Role.BLOCK, Role.PREFORMATTED):
            self.end_paragraph()
        elif role in (Role.WORDS, Role.NOTE, Role.LINE_BREAK) and self._current.boundary is not Role.INSIDE_WORD:
            self._current.boundary = role


def paragraphs_in(roots: Iterable[Any], role_of: Callable[[Any, bool], Role]) -> list[Passage]:
    """`role_of` gets an element, and whether it stands in running text."""
    collector = _Collector()
    open_elements = [(Role.BLOCK, False)]  # the role of each, and whether it holds running text
    for root in roots:
        walk = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
        for event, element in walk:
            if event == "start":
                if element.sourceline and element.sourceline != LAST_NUMBERED_LINE:
                    collector.line = element.sourceline
                role = role_of(element, open_elements[-1][1])
                open_elements.append((role, len(element) > 0 and holds_running_text(element, role)))
                collector.start(role, name_of(element))
                if role is Role.UNREAD:
                    walk.skip_subtree()
                    collector.line += sum(text.count("\n") for text in element.itertext())
                else:
                    collector.add(element.text)
                continue
            if event == "end":
                collector.end(open_elements.pop()[0])
            else:
                collector.line += (element.text or "").count("\n")
            collector.add(element.tail)
    collector.end_paragraph()
    return collector.finished
