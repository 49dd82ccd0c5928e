"""From pieces of text to token ids."""

from __future__ import annotations

import queue
import threading
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ri._support.arena import Arena
from ri.corpus.pieces import Parsed, Piece, Text, TokenLists
from ri.corpus.plain import CHUNK, not_in_encoding
from ri.corpus.tokenizer import MAX_WORD_BYTES, Tokenizer

BREAK = np.uint32(2**32 - 1)  # between documents in a stream of ids


class Run(NamedTuple):
    """The next ids of a corpus, and the piece that they came from if it is a treebank's."""

    ids: np.ndarray
    parsed: Parsed | None = None


class Encoder:
    """Gives each word an id in order of first appearance. Every document ends in BREAK; none is empty."""

    def __init__(self, tokenizer: Tokenizer, threads: int) -> None:
        self.tokenizer = tokenizer
        self.scanner = tokenizer.scanner(threads)
        self._file_words = np.empty(0, np.uint32)
        self._open = False
        self._unfinished: list[str] = []

    def words(self, start: int = 0) -> Arena:
        return Arena(*self.scanner.words.arena(start))

    def runs(self, pieces: Iterator[Piece]) -> Iterator[Run]:
        texts: list[Text] = []
        size = 0
        for piece in pieces:
            if type(piece) is Text:
                texts.append(piece)
                size += len(piece.data)
                if size < CHUNK * 0.9 and len(texts) < 20_000:
                    continue
            if texts:
                yield Run(self.scan(texts))
                texts, size = [], 0
            if not isinstance(piece, Text):
                yield self.take(piece)
        if texts:
            yield Run(self.scan(texts))

    def scan(self, texts: list[Text]) -> np.ndarray:
        data = b"".join([text.data for text in texts])
        try:
            if self.tokenizer.function is None:
                return self.scanner.scan(data)
            return self._call(data.decode())
        except UnicodeDecodeError:
            for text in texts:
                try:
                    text.data.decode()
                except UnicodeDecodeError as error:
                    line = text.line + len((text.data[: error.start] + b".").splitlines()) - 1
                    raise not_in_encoding(text.name, line, error, "UTF-8") from None
            raise

    def _call(self, text: str) -> np.ndarray:
        """The user's function gets each document whole."""
        *documents, rest = text.replace("\ufeff", "").split("\n")
        if documents:
            documents[0] = "".join([*self._unfinished, documents[0]])
            self._unfinished.clear()
        self._unfinished.append(rest)
        function, fold = self.tokenizer.function, self.tokenizer.fold
        assert function is not None
        lists = [function(fold(text.replace("\r", "\n").strip("\n"))) for text in documents if text.strip()]
        if any(tokens is None or isinstance(tokens, str) for tokens in lists):
            raise ValueError("a tokenizer must return a list of strings")
        return self.scanner.take_tokens([list(tokens) for tokens in lists])

    def take(self, piece: TokenLists | Parsed) -> Run:
        if isinstance(piece, TokenLists):
            return Run(self.scanner.take_tokens(piece.documents))
        words = [word.encode()[:MAX_WORD_BYTES].decode(errors="ignore") or "_" for word in piece.new_words]
        new = Arena.of(words).ids_in(self.scanner.words).astype(np.uint32)
        self._file_words = new if piece.first else np.concatenate([self._file_words, new])
        is_word = piece.words >= 0
        kept = is_word | np.concatenate([[self._open], is_word[:-1]])[: len(is_word)]
        self._open = bool(is_word[-1]) if len(is_word) else self._open
        heads = np.where(piece.heads >= 0, np.cumsum(kept)[piece.heads] - 1, -1)
        parsed = piece._replace(heads=heads[kept], relations=piece.relations[kept], lines=piece.lines[kept])
        return Run(np.append(self._file_words, BREAK)[piece.words[kept]], parsed)


def read_ahead(pieces: Iterator[Piece]) -> Iterator[Piece]:
    """The same pieces from another thread, so that decompression runs beside scanning."""
    ready: queue.Queue[list[Piece] | BaseException] = queue.Queue(4)
    stopped = threading.Event()

    def produce() -> None:
        try:
            while not stopped.is_set():
                batch, size = [], 0
                for piece in pieces:
                    batch.append(piece)
                    size += len(piece.data) + 100 if isinstance(piece, Text) else CHUNK
                    if size > CHUNK // 2:
                        break
                ready.put(batch)
                if not batch:
                    return
        except BaseException as error:
            ready.put(error)

    threading.Thread(target=produce, daemon=True).start()
    try:
        while batch := ready.get():
            if isinstance(batch, BaseException):
                raise batch
            yield from batch
    finally:
        stopped.set()
        while not ready.empty():
            ready.get()
