"""What a document is in plain text. The *mode* of a file is "line", "paragraph" or "file"."""

import re
from itertools import pairwise

BLANK_LINE = re.compile(rb"\n[ \t]*\n")
SOFT_BREAK = re.compile(rb"\n(?![ \t\f]*\n)")  # a line end that no blank line follows

SAMPLE_BYTES = 1 << 16  # at the start of a file, by which its mode is chosen
RAW_SAMPLE_BYTES = 2 * SAMPLE_BYTES  # enough for that even if every line end has two bytes

# The signs of hard-wrapped prose. An *inner* line is one that its paragraph goes on after.
MIN_INNER_LINES = 4
MAX_INNER_LINES_PER_BLANK = 30
MIN_WIDTH = 30  # characters
MAX_WIDTH = 132
SHORTEST_FULL_LINE = 0.8  # times the width
LONGEST_FULL_LINE = 1.1
SPARE_CHARACTERS = 2  # since in a narrow text one word is a large share of a line
MIN_FULL_SHARE = 0.6  # of the inner lines, that are about as long as the width
MAX_FINISHED_SHARE = 0.5  # of the full lines, that end a sentence
SENTENCE_ENDS = (".", "!", "?", "。")
CLOSING_MARKS = "\"'”’)"


def _is_full(line: str, width: int) -> bool:
    """Whether a line has the width, give or take the word that did or did not fit."""
    shortest = SHORTEST_FULL_LINE * width - SPARE_CHARACTERS
    return shortest <= len(line) <= LONGEST_FULL_LINE * width


def _ends_sentence(line: str) -> bool:
    return line.rstrip(CLOSING_MARKS).endswith(SENTENCE_ENDS)


def is_hard_wrapped(head: bytes) -> bool:
    """Whether text is paragraphs of short lines of near-equal width that end in mid-sentence."""
    if not BLANK_LINE.search(head, 0, SAMPLE_BYTES):
        return False
    sample = head[:SAMPLE_BYTES].decode(errors="replace")
    lines = [line.rstrip() for line in sample.split("\n")]
    inner_lines = [line for line, following in pairwise(lines) if line and following]
    if not MIN_INNER_LINES <= len(inner_lines) <= MAX_INNER_LINES_PER_BLANK * lines.count(""):
        return False

    lengths = sorted(map(len, inner_lines))
    width = lengths[len(lengths) * 3 // 4]  # the upper quartile
    if not MIN_WIDTH <= width <= MAX_WIDTH:
        return False

    full_lines = [line for line in inner_lines if _is_full(line, width)]
    if len(full_lines) < MIN_FULL_SHARE * len(inner_lines):
        return False

    finished_count = sum(map(_ends_sentence, full_lines))
    return finished_count < MAX_FINISHED_SHARE * len(full_lines)


def choose_mode(head: bytes, documents: str) -> str:
    """The mode that the option `documents` gives a file that starts with `head`."""
    if documents != "auto":
        return documents
    return "paragraph" if is_hard_wrapped(head) else "line"


def mark_documents(data: bytes, mode: str) -> bytes:
    """Text whose line ends are "\\n", with those that end no document turned to "\\r"."""
    if mode == "line":
        return data
    if mode == "paragraph":
        return SOFT_BREAK.sub(b"\r", data)
    return data.replace(b"\n", b"\r")
