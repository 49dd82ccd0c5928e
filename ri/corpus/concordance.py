"""The places where a word occurs, with the text around them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ri._native.text.token_ids import BREAK
from ri._support.checks import check_int
from ri._support.string_array import StringArray
from ri._support.table import Table
from ri.corpus.encoder import Encoder
from ri.corpus.pieces import Piece, Text, TokenLists
from ri.corpus.plain_text import CHUNK

if TYPE_CHECKING:
    from ri.corpus.corpus import Corpus

MARGIN = 7  # words shown on each side, beyond what `near` needs


class Line(NamedTuple):
    file: str
    line: int
    text: str


class _Finder:
    def __init__(self, corpus: Corpus, words: list[str], window: int) -> None:
        self.encoder, self.window = Encoder(corpus._tokenizer, 1), window
        self.spellings = [list({word, corpus._tokenizer.query(word)}) for word in words]
        self.wanted = [StringArray.from_strings(group).ids_in(self.encoder.scanner.words) for group in self.spellings]

    def hits(self, ids: np.ndarray) -> list[tuple[int, int]]:
        """The first and last place of each occurrence, with its partner if one is asked for."""
        places = [np.flatnonzero((ids == group[0]) | (ids == group[-1])) for group in self.wanted]
        if len(places) == 1:
            return [(at, at) for at in places[0].tolist()]
        breaks, found = np.flatnonzero(ids == BREAK), []
        lows = np.searchsorted(places[1], places[0] - self.window)
        highs = np.searchsorted(places[1], places[0] + self.window, "right")
        for i in np.flatnonzero(highs > lows):
            at = places[0][i]
            for other in places[1][lows[i] : highs[i]]:
                if other != at and np.searchsorted(breaks, at) == np.searchsorted(breaks, other):
                    found.append((int(min(at, other)), int(max(at, other))))
                    break
        return found

    def in_tokens(self, piece: Piece) -> Iterator[Line]:
        assert not isinstance(piece, Text)
        if isinstance(piece, TokenLists):
            ids = self.encoder.take(piece).ids
            numbers = [piece.line + i for i, tokens in enumerate(piece.documents) if any(tokens)]
            lines = np.array([*numbers, 0])[np.cumsum(ids == BREAK)]
        else:
            ids, parsed = self.encoder.take(piece)
            assert parsed is not None
            lines = parsed.lines
        for first, last in self.hits(ids):
            start, stop = max(first - MARGIN, 0), last + MARGIN + 1
            breaks = start + np.flatnonzero(ids[start:stop] == BREAK)
            shown = ids[breaks[breaks < first].max(initial=start - 1) + 1 : breaks[breaks > last].min(initial=stop)]
            yield Line(piece.name, int(lines[first]), " ".join(self.encoder.words().take(shown).tolist()))

    def in_texts(self, texts: list[Text]) -> Iterator[Line]:
        """Scan everything at once, and then once more, slowly, only around the hits."""
        texts = [text._replace(data=text.data + b"\n") for text in texts]
        ids = self.encoder.scan(texts)
        hits = self.hits(ids)
        if not hits:
            return
        documents = [(t, m) for t in texts for m in re.finditer(rb"[^\n]+", t.data) if not m[0].isspace()]
        breaks = np.flatnonzero(ids == BREAK)
        if len(documents) != len(breaks):  # some hold no word
            documents = [(t, m) for t, m in documents if self._count(m[0])]
        for first, last in hits:
            number = int(np.searchsorted(breaks, first))
            start = int(breaks[number - 1]) + 1 if number else 0
            yield self._line(*documents[number], first - start, last - start)

    def _count(self, data: bytes) -> int:
        return max(len(self.encoder.scan([Text(data + b"\n", "", 0)])) - 1, 0)

    def _line(self, text: Text, document: re.Match[bytes], first: int, last: int) -> Line:
        data = document[0]

        def offset(token: int) -> int:
            """A byte of the run of text that holds a token, found by halving at spaces."""
            low, high, before = 0, len(data), 0
            while gap := _GAP.search(data, (low + high) // 2, high) or _GAP.search(data, low + 1, high):
                if gap.start() <= low:
                    break
                count = self._count(data[low : gap.start()])
                low, high, before = (
                    (low, gap.start(), before) if before + count > token else (gap.start(), high, before + count)
                )
            return high - 1

        begin, end = offset(first), offset(last)
        left = data[max(begin - 2000, 0) : begin + 1].decode(errors="ignore").split()[-MARGIN - 1 :]
        right = data[end + 1 : end + 2000].decode(errors="ignore").split()[:MARGIN]
        middle = data[begin + 1 : end + 1].decode(errors="ignore").split()
        before = text.data[: document.start() + begin]
        line = text.line if text.one_line else text.line + before.count(b"\n") + before.count(b"\r")
        return Line(text.name, line, " ".join(left + middle + right))


_GAP = re.compile(rb"(?<=\S)\s|(?<=\xe3\x80[\x81\x82])(?=\S)|(?<=\xef\xbc\x8c)(?=\S)")  # or after 、。，


def _search(corpus: Corpus, finder: _Finder) -> Iterator[Line]:
    texts: list[Text] = []
    size = 0
    for piece in corpus._pieces(Counter()):
        if not isinstance(piece, Text):
            yield from finder.in_texts(texts)
            yield from finder.in_tokens(piece)
            texts, size = [], 0
            continue
        if texts and not texts[-1].data.endswith(b"\n") and size < 16 * CHUNK:  # keep a document whole
            rest, end, later = piece.data.partition(b"\n")
            texts[-1] = texts[-1]._replace(data=texts[-1].data + rest + end)
            piece = piece._replace(data=later, line=piece.line + (0 if piece.one_line else rest.count(b"\r") + 1))
            size += len(rest)
            if not later:
                continue
        if size >= CHUNK // 2:
            yield from finder.in_texts(texts)
            texts, size = [], 0
        texts.append(piece)
        size += len(piece.data)
    yield from finder.in_texts(texts)


def concordance(corpus: Corpus, word: str, near: str | None, window: int, limit: int | None) -> Table[Line]:
    finder = _Finder(corpus, [word] if near is None else [word, near], check_int("window", window, 1, 1000))
    return Table(islice(_search(corpus, finder), None if limit is None else check_int("limit", limit, 1)))
