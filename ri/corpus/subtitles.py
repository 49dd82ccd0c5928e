"""The cues of subtitles in SubRip (.srt) or WebVTT (.vtt)."""

import html
import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from ri.corpus.passages import Passage, Passages

TIMES = re.compile(r"\s*-?\d+:\d[\d:.,]*\s*-->\s*-?\d+:\d")
WEBVTT_BLOCK = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)(\s|$)")
STYLING = re.compile(r"</?[a-zA-Z][^<>]*>|<\d[\d:.]*>|\{\\[^{}]*\}")  # as in <i>, <v Ann>, <00:01.500> and {\an8}
MAX_ROLLED_LINES = 3
MIN_ROLLED_SHARE = 0.4  # of the cues; after a pause, even rolling captions start afresh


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


def _overlap(earlier: list[str], later: list[str]) -> int:
    """The number of lines at the end of one cue with which the next starts."""
    counts = range(min(len(earlier), len(later), MAX_ROLLED_LINES), 0, -1)
    return next((count for count in counts if earlier[-count:] == later[:count]), 0)


def _without_rolled_lines(cues: list[Passage]) -> list[Passage]:
    """Automatic and live captions show each line again above the next. Elsewhere, what is repeated was said twice."""
    lines = [[" ".join(line.split()) for line in cue.text.split("\n")] for cue in cues]
    overlaps = [_overlap(earlier, later) for earlier, later in pairwise([[], *lines])]
    has_rolled = any(0 < overlap < len(shown) for overlap, shown in zip(overlaps, lines, strict=True))
    if not has_rolled or sum(map(bool, overlaps)) < MIN_ROLLED_SHARE * len(cues):
        return cues
    return [
        Passage(cue.line + overlap, "\n".join(shown[overlap:]))
        for cue, shown, overlap in zip(cues, lines, overlaps, strict=True)
        if shown[overlap:]
    ]


def read_subtitles(text: str, rules: int) -> Passages:
    """What is said in each cue. The line ends of `text` are "\\n"."""
    lines = text.split("\n")
    is_webvtt = text.lstrip().startswith("WEBVTT")
    cues = []
    for line, said in _runs_of_lines(_without_names_and_times(lines, is_webvtt)):
        follows_times = line > 1 and TIMES.match(lines[line - 2])
        if follows_times or not (is_webvtt and WEBVTT_BLOCK.match(said.lstrip())):
            cues.append(Passage(line, html.unescape(STYLING.sub("", said))))
    return Passages(_without_rolled_lines(cues) if rules >= 2 else cues, "subtitle")
