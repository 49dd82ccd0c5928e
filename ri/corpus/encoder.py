"""From pieces of text to token ids."""

from __future__ import annotations

import queue
import threading
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ri._native.text.token_ids import BREAK, MAX_WORD_BYTES
from ri._support.string_array import StringArray
from ri.corpus.pieces import Parsed, Piece, Text, TokenLists
from ri.corpus.plain_text import CHUNK, not_in_encoding
from ri.corpus.tokenizer import Tokenizer

FILLER = "q7zx0w9k4v2j"  # a word that no space has, which keeps a document without words from being dropped


class Run(NamedTuple):
    """The next ids of a corpus, and the piece that they came from if it is a treebank's."""

    ids: np.ndarray
    parsed: Parsed | None = None


class Encoder:
    """Gives each word an id in order of first appearance. Every document ends in BREAK; none is empty.

    With `keep_empty`, every line, record and item ends in FILLER, so that each has a place.
    """

    def __init__(self, tokenizer: Tokenizer, threads: int, keep_empty: bool = False) -> None:
        self.tokenizer, self.keep_empty = tokenizer, keep_empty
        self.scanner = tokenizer.scanner(threads)
        self._file_words = np.empty(0, np.uint32)
        self._open = False
        self._unfinished: list[str] = []

    def words(self, start: int = 0) -> StringArray:
        return StringArray(*self.scanner.words.to_arrays(start))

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

    def _not_parsed(self, name: str) -> ValueError:
        words = "have tags, as in bank_NOUN" if self.tokenizer.pos else "are lemmas"
        return ValueError(f"this model's words {words}, unlike those of {name}; pass CoNLL-U, or lists of such words")

    @staticmethod
    def _filled(text: Text) -> bytes:
        return text.data if text.paragraphs else text.data.replace(b"\n", f" {FILLER}\n".encode())

    def scan(self, texts: list[Text]) -> np.ndarray:
        if (self.tokenizer.pos or self.tokenizer.lemmas) and self.tokenizer.function is None:
            raise self._not_parsed(texts[0].name)
        data = b"".join([self._filled(text) if self.keep_empty else text.data for text in texts])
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
        return self.scanner.encode_tokens([self._tokens_of(document) for document in documents])

    def _tokens_of(self, document: str) -> list[str]:
        text = document.removesuffix(f" {FILLER}")
        filler = [FILLER] if len(text) < len(document) else []
        if not text.strip():
            return filler
        assert self.tokenizer.function is not None
        tokens = self.tokenizer.function(self.tokenizer.fold_whole(text.replace("\r", "\n").strip("\n")))
        if tokens is None or isinstance(tokens, str):
            raise ValueError("a tokenizer must return a list of strings")
        return [*tokens, *filler]

    def _take_lists(self, piece: TokenLists) -> np.ndarray:
        documents = [[*tokens, FILLER] for tokens in piece.documents] if self.keep_empty else piece.documents
        is_first = not len(self.scanner.words)
        ids = self.scanner.encode_tokens(documents)
        if self.tokenizer.pos and is_first:
            words = set(self.words().tolist()) - {FILLER}
            if words and not any("_" in word for word in words):
                raise self._not_parsed(piece.name)
        return ids

    def take(self, piece: TokenLists | Parsed) -> Run:
        if isinstance(piece, TokenLists):
            return Run(self._take_lists(piece))
        words = [word.encode()[:MAX_WORD_BYTES].decode(errors="ignore") or "_" for word in piece.new_words]
        new = StringArray.from_strings(words).ids_in(self.scanner.words).astype(np.uint32)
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
