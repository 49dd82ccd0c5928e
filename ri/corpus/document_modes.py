"""What a document is in plain text. The *mode* of a file is "line", "paragraph" or "file"."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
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

# Without blank lines it takes more signs, since headlines, verse and tweets may be of near-equal width too.
MIN_RUN_ON_SHARE = 0.3  # of all lines, whose sentence goes on with a small letter in the next
MAX_LINES_PER_SIGN = 20
SIGN_OF_WRAPPING = re.compile(r"[-\u00ad¬\u2010\u2e17](?<=[^\W\d].)\s*\n|[.!?](?<=\w\w.) +(?=(\w))")
MIN_EQUAL_SHARE = 0.9  # of the lines, that have one number of words if it was not their width that ended them
MIN_EQUAL_LINES = 10
POSSIBLE_PARAGRAPH_END = re.compile(rb"\n(?![a-z])")
MAX_LINE_BYTES = 1024  # that are looked at, on each side of a line end


def _is_short(line: str, width: int) -> bool:
    return len(line) < SHORTEST_FULL_LINE * width - SPARE_CHARACTERS


def _is_full(line: str, width: int) -> bool:
    """Whether a line has the width, give or take the word that did or did not fit."""
    return not _is_short(line, width) and len(line) <= LONGEST_FULL_LINE * width


def _ends_sentence(line: str) -> bool:
    return line.rstrip(CLOSING_MARKS).endswith(SENTENCE_ENDS)


def _common_width(lines: list[str]) -> int:
    """The width to which most of some lines are filled, or 0."""
    if len(lines) < MIN_INNER_LINES:
        return 0
    width = sorted(map(len, lines))[len(lines) * 3 // 4]  # the upper quartile
    if not MIN_WIDTH <= width <= MAX_WIDTH:
        return 0
    return width if sum(_is_full(line, width) for line in lines) >= MIN_FULL_SHARE * len(lines) else 0


def _lines_of_sample(head: bytes) -> list[str]:
    return [line.rstrip() for line in head[:SAMPLE_BYTES].decode(errors="replace").split("\n")]


def is_hard_wrapped(head: bytes) -> bool:
    """Whether text is paragraphs of short lines of near-equal width that end in mid-sentence."""
    if not BLANK_LINE.search(head, 0, SAMPLE_BYTES):
        return False
    lines = _lines_of_sample(head)
    inner_lines = [line for line, following in pairwise(lines) if line and following]
    if len(inner_lines) > MAX_INNER_LINES_PER_BLANK * lines.count(""):
        return False
    width = _common_width(inner_lines)
    if not width:
        return False
    full_lines = [line for line in inner_lines if _is_full(line, width)]
    return sum(map(_ends_sentence, full_lines)) < MAX_FINISHED_SHARE * len(full_lines)


def _are_cut_by_word_count(lines: list[str]) -> bool:
    """Whether someone has made samples of equal size, which are meant as documents."""
    [(_, line_count)] = Counter(len(line.split()) for line in lines).most_common(1)
    return line_count >= max(MIN_EQUAL_SHARE * len(lines), MIN_EQUAL_LINES)


def wrapped_width(head: bytes) -> int:
    """The width of hard-wrapped prose that needs no blank lines to be known as such, or 0."""
    line_count = head.count(b"\n", 0, SAMPLE_BYTES)
    if line_count < MIN_INNER_LINES:
        return 0
    lines = _lines_of_sample(head)
    run_on_lines = [
        line
        for line, following in pairwise(lines)
        if following.lstrip()[:1].islower() and line and not _ends_sentence(line)
    ]
    if len(run_on_lines) < MIN_RUN_ON_SHARE * line_count:
        return 0
    width = _common_width(run_on_lines)
    if not width or _are_cut_by_word_count(run_on_lines):
        return 0
    # A sign is a broken word, or a sentence that starts with a capital in the middle of a line.
    initials = SIGN_OF_WRAPPING.findall("\n".join(lines))
    sign_count = sum(not initial or initial.isupper() for initial in initials)
    return width if sign_count * MAX_LINES_PER_SIGN >= line_count else 0


def choose_mode(head: bytes, documents: str, rules: int) -> tuple[str, int]:
    """The mode that the option `documents` gives a file that starts with `head`, and a width.

    The width is 0, unless it is by the shape of the lines that paragraphs are to be told apart.
    """
    if documents != "auto":
        return documents, 0
    if rules >= 2:
        width = wrapped_width(head)
        if width and not is_hard_wrapped(head.strip()):  # blank lines around the text divide no paragraphs
            return "paragraph", width
    return "paragraph" if is_hard_wrapped(head) else "line", 0


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def paragraph_ends(data: bytes, width: int) -> Iterator[int]:
    """Where a line ends that is short, or that finishes a sentence before an indent. No small letter may follow."""
    for line_end in POSSIBLE_PARAGRAPH_END.finditer(data):
        stop = line_end.start()
        before = data[max(stop - MAX_LINE_BYTES, 0) : stop].rpartition(b"\n")[2]
        line = before.removeprefix(codecs.BOM_UTF8).decode(errors="replace").rstrip()
        following = data[stop + 1 : stop + MAX_LINE_BYTES].partition(b"\n")[0].decode(errors="replace")
        if following.lstrip()[:1].islower() or line.endswith("-"):
            continue
        if _is_short(line, width) or (_ends_sentence(line) and _indent(following) > _indent(line)):
            yield stop


def mark_documents(data: bytes, mode: str, width: int = 0) -> bytes:
    """Text whose line ends are "\\n", with those that end no document turned to "\\r"."""
    if mode == "line":
        return data
    if mode == "file":
        return data.replace(b"\n", b"\r")
    if not width:
        return SOFT_BREAK.sub(b"\r", data)
    marked = bytearray(SOFT_BREAK.sub(b"\r", data))
    for position in paragraph_ends(data, width):
        marked[position] = data[position]
    return bytes(marked)
