"""The places where a word occurs, with the text around them."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from ri._native.text.token_ids import BREAK
from ri._support.checks import check_int
from ri._support.table import Table
from ri.corpus.encoder import Encoder
from ri.corpus.pieces import Piece, Sentences, Text, TokenLists
from ri.corpus.plain_text import CHUNK
from ri.corpus.tokenizer import Tokenizer

MAX_WINDOW = 1000
MARGIN_WORDS = 7  # shown on each side, beyond what `near` needs
MARGIN_BYTES = 2000  # in which those are looked for
BYTES_PER_SEARCH = CHUNK // 2
MAX_JOINED_BYTES = 16 * CHUNK  # beyond this, a document is searched in parts

DOCUMENT = rb"[^\n]+"
# Where a document can be cut without changing its tokens: at white space, or after one of 、。， in UTF-8.
GAP = rb"(?<=\S)\s|(?<=\xe3\x80[\x81\x82])(?=\S)|(?<=\xef\xbc\x8c)(?=\S)"


class Line(NamedTuple):
    """One place where a word occurs.

    Attributes
    ----------
    file : str
        The path of the file, or ``"the documents"`` for a text in memory.
    line : int
        The line of the file, counted from 1. For a text in memory, it is the number of the text.
    text : str
        The word with up to seven words of its document on each side. With ``near``, it has both words
        and all between them. Text is shown as it was written, with single spaces; a treebank or a list
        of tokens shows its tokens.

    Examples
    --------
    >>> ri.Corpus(["Prices fell.", "The Treasury sold a bond."]).lines("bond")[0]
    Line(file='the documents', line=2, text='The Treasury sold a bond.')
    """

    file: str
    line: int
    text: str


class _Hit(NamedTuple):
    """The places among some ids of the word and its partner, in order. Without a partner, they are the same."""

    first: int
    last: int


class _Document(NamedTuple):
    """A document, and where it starts in its piece of text."""

    data: bytes
    piece: Text
    start: int

    def line_at(self, position: int) -> int:
        """The line of the file that has the document's byte at `position`."""
        if self.piece.one_line:
            return self.piece.line
        before = self.piece.data[: self.start + position]
        return self.piece.line + before.count(b"\n") + before.count(b"\r")


class _Finder:
    """Finds a word in pieces, with the partner `near` at most `window` tokens away if there is one."""

    def __init__(self, tokenizer: Tokenizer, word: str, near: str | None, window: int) -> None:
        self._encoder = Encoder(tokenizer, threads=1)
        self._window = window
        self._word_ids = self._encoder.add_words([word, tokenizer.query(word)])
        self._partner_ids = None
        if near is not None:
            self._partner_ids = self._encoder.add_words([near, tokenizer.query(near)])
        self._gap = re.compile(GAP)

    def in_token_lists(self, piece: TokenLists) -> Iterator[Line]:
        ids = self._encoder.encode_token_lists(piece)
        document_lines = [line for line, tokens in enumerate(piece.documents, piece.line) if any(tokens)]
        document_lines.append(0)  # for the last BREAK
        lines = np.array(document_lines)[np.cumsum(ids == BREAK)]
        return self._in_tokens(ids, lines, piece.name)

    def in_sentences(self, piece: Sentences) -> Iterator[Line]:
        ids, piece = self._encoder.encode_sentences(piece)
        return self._in_tokens(ids, piece.lines, piece.name)

    def in_texts(self, texts: list[Text]) -> Iterator[Line]:
        """Scan everything at once, and then once more, slowly, only around the hits."""
        if not texts:
            return
        texts = [text._replace(data=text.data + b"\n") for text in texts]
        ids = self._encoder.encode_texts(texts)
        hits = self._find_hits(ids)
        if not hits:
            return
        breaks = np.flatnonzero(ids == BREAK)
        documents = _documents_in(texts)
        if len(documents) != len(breaks):  # some hold no word, and so have no BREAK
            documents = [(text, match) for text, match in documents if self._count_tokens(match[0]) > 0]
        for hit in hits:
            index = int(np.searchsorted(breaks, hit.first))
            first_token = int(breaks[index - 1]) + 1 if index > 0 else 0
            text, match = documents[index]
            document = _Document(data=match[0], piece=text, start=match.start())
            yield self._line_in_document(document, hit.first - first_token, hit.last - first_token)

    def _find_hits(self, ids: np.ndarray) -> list[_Hit]:
        places = _places_of(self._word_ids, ids)
        if self._partner_ids is None:
            return [_Hit(place, place) for place in places.tolist()]

        partners = _places_of(self._partner_ids, ids)
        breaks = np.flatnonzero(ids == BREAK)
        starts = np.searchsorted(partners, places - self._window)
        stops = np.searchsorted(partners, places + self._window, side="right")
        hits = []
        for index in np.flatnonzero(stops > starts):
            place = int(places[index])
            document = np.searchsorted(breaks, place)
            for partner in partners[starts[index] : stops[index]].tolist():
                if partner != place and np.searchsorted(breaks, partner) == document:
                    hits.append(_Hit(min(place, partner), max(place, partner)))
                    break
        return hits

    def _in_tokens(self, ids: np.ndarray, lines: np.ndarray, name: str) -> Iterator[Line]:
        """The hits among ids that have no text but their words. `lines` has the line of each id."""
        for hit in self._find_hits(ids):
            shown = self._encoder.words().take(_ids_around(hit, ids))
            yield Line(name, int(lines[hit.first]), " ".join(shown.tolist()))

    def _count_tokens(self, data: bytes) -> int:
        """The number of tokens in part of one document."""
        ids = self._encoder.encode_texts([Text(data + b"\n", name="", line=0)])
        return max(len(ids) - 1, 0)  # without the BREAK, which comes only after a token

    def _locate_token(self, data: bytes, token: int) -> int:
        """The last byte of the stretch between two gaps that holds a document's token, found by bisection."""
        start = 0
        stop = len(data)
        tokens_before_start = 0
        while True:
            gap = self._gap.search(data, (start + stop) // 2, stop)
            if gap is None:
                gap = self._gap.search(data, start + 1, stop)
            if gap is None or gap.start() <= start:
                return stop - 1
            tokens_before_gap = tokens_before_start + self._count_tokens(data[start : gap.start()])
            if token < tokens_before_gap:
                stop = gap.start()
            else:
                start = gap.start()
                tokens_before_start = tokens_before_gap

    def _line_in_document(self, document: _Document, first_token: int, last_token: int) -> Line:
        data = document.data
        first_byte = self._locate_token(data, first_token)
        last_byte = self._locate_token(data, last_token)
        up_to_first = _split(data[max(first_byte - MARGIN_BYTES, 0) : first_byte + 1])
        up_to_last = _split(data[first_byte + 1 : last_byte + 1])
        after_last = _split(data[last_byte + 1 : last_byte + MARGIN_BYTES])
        shown = up_to_first[-(MARGIN_WORDS + 1) :] + up_to_last + after_last[:MARGIN_WORDS]
        return Line(document.piece.name, document.line_at(first_byte), " ".join(shown))


def _places_of(spelling_ids: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """Where either of a word's two spellings is among some ids."""
    as_given, as_tokenized = spelling_ids
    return np.flatnonzero((ids == as_given) | (ids == as_tokenized))


def _ids_around(hit: _Hit, ids: np.ndarray) -> np.ndarray:
    """The ids of a hit and of its margins, as far as its document goes."""
    start = max(hit.first - MARGIN_WORDS, 0)
    stop = hit.last + MARGIN_WORDS + 1
    breaks = start + np.flatnonzero(ids[start:stop] == BREAK)
    break_before = breaks[breaks < hit.first].max(initial=start - 1)
    break_after = breaks[breaks > hit.last].min(initial=stop)
    return ids[break_before + 1 : break_after]


def _documents_in(texts: list[Text]) -> list[tuple[Text, re.Match[bytes]]]:
    """Each document that is not blank, as a match in its piece."""
    pattern = re.compile(DOCUMENT)
    documents = []
    for text in texts:
        for match in pattern.finditer(text.data):
            if not match[0].isspace():
                documents.append((text, match))
    return documents


def _split(data: bytes) -> list[str]:
    """The words between white space, in UTF-8 that may be cut in the middle of a character."""
    return data.decode(errors="ignore").split()


def _split_off_first_document(text: Text) -> tuple[bytes, Text]:
    """The bytes of a piece up to the first end of a document, or all if it has none, and the piece after them."""
    first, document_end, later = text.data.partition(b"\n")
    line = text.line
    if not text.one_line:
        line += first.count(b"\r") + 1
    return first + document_end, text._replace(data=later, line=line)


def _search(pieces: Iterable[Piece], finder: _Finder) -> Iterator[Line]:
    """All the hits in order. Texts are gathered, so that each search is large and has whole documents."""
    texts: list[Text] = []
    size = 0
    for piece in pieces:
        if not isinstance(piece, Text):
            yield from finder.in_texts(texts)
            texts = []
            size = 0
            if isinstance(piece, TokenLists):
                yield from finder.in_token_lists(piece)
            else:
                yield from finder.in_sentences(piece)
            continue

        if texts and not texts[-1].data.endswith(b"\n") and size < MAX_JOINED_BYTES:
            rest_of_document, piece = _split_off_first_document(piece)
            texts[-1] = texts[-1]._replace(data=texts[-1].data + rest_of_document)
            size += len(rest_of_document.removesuffix(b"\n"))
            if not piece.data:
                continue
        if size >= BYTES_PER_SEARCH:
            yield from finder.in_texts(texts)
            texts = []
            size = 0
        texts.append(piece)
        size += len(piece.data)
    yield from finder.in_texts(texts)


def concordance(
    pieces: Iterable[Piece], tokenizer: Tokenizer, word: str, *, near: str | None, window: int, limit: int | None
) -> Table[Line]:
    """The work of `Corpus.lines`. Pieces are read only until there are `limit` hits."""
    window = check_int("window", window, 1, MAX_WINDOW)
    if limit is not None:
        limit = check_int("limit", limit, 1)
    finder = _Finder(tokenizer, word, near, window)
    return Table(islice(_search(pieces, finder), limit))
