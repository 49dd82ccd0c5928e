"""The cues of subtitles in SubRip (.srt) or WebVTT (.vtt)."""

import html
import re
from collections.abc import Iterator
from itertools import groupby

from ri.corpus.passages import Passage, Passages

TIMES = re.compile(r"\s*-?\d+:\d[\d:.,]*\s*-->\s*-?\d+:\d")
WEBVTT_BLOCK = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)(\s|$)")
STYLING = re.compile(r"</?[a-zA-Z][^<>]*>|<\d[\d:.]*>|\{\\[^{}]*\}")  # as in <i>, <v Ann>, <00:01.500> and {\an8}


def _without_names_and_times(lines: list[str], is_webvtt: bool) -> list[str]:
    """The same lines, with all blank but what is said."""
    said = list(lines)
    for index, line in enumerate(lines):
        if not TIMES.match(line):
            continue
        said[index] = ""
        # WebVTT lets any text name a cue, on a line of its own after a blank one.
        has_name = is_webvtt and index > 1 and not lines[index - 2].strip()
        if index > 0 and (has_name or lines[index - 1].strip().isdecimal()):
            said[index - 1] = ""
    return said


def _runs_of_lines(lines: list[str]) -> Iterator[Passage]:
    for is_filled, run in groupby(enumerate(lines, 1), key=lambda numbered: bool(numbered[1].strip())):
        if is_filled:
            numbers, texts = zip(*run, strict=True)
            yield Passage(numbers[0], "\n".join(texts))


def read_subtitles(text: str) -> Passages:
    """What is said in each cue. The line ends of `text` are "\\n"."""
    lines = text.split("\n")
    is_webvtt = text.lstrip().startswith("WEBVTT")
    cues = []
    for line, said in _runs_of_lines(_without_names_and_times(lines, is_webvtt)):
        follows_times = line > 1 and TIMES.match(lines[line - 2])
        if follows_times or not (is_webvtt and WEBVTT_BLOCK.match(said.lstrip())):
            cues.append(Passage(line, html.unescape(STYLING.sub("", said))))
    return Passages(cues, "subtitle")
