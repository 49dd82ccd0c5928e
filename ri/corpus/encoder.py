"""From pieces of text to batches of token ids."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ri._native.text.token_ids import BREAK, MAX_WORD_BYTES
from ri._support.string_array import StringArray
from ri.corpus.pieces import DOCUMENT_END, NO_HEAD, Piece, Sentences, Text, TokenLists
from ri.corpus.plain_text import CHUNK, encoding_error
from ri.corpus.tokenizer import Tokenizer
from ri.corpus.unicode_rules import BYTE_ORDER_MARK

FILLER = "q7zx0w9k4v2j"  # a word that no space has, which keeps a document without words from being dropped

# Small texts are scanned together, until there are so many bytes or so many texts.
BYTES_PER_SCAN = 0.9 * CHUNK  # a piece of a large file is a little less than a chunk, and goes alone
TEXTS_PER_SCAN = 20_000


class Batch(NamedTuple):
    """The next ids of a corpus. If they are a treebank's, the arrays of `sentences` have an entry for each."""

    ids: np.ndarray
    sentences: Sentences | None = None


class Encoder:
    """Gives each word an id when it first appears. Every document ends in BREAK; none is empty.

    With `keep_empty`, every line, record and item ends in FILLER, so that each has a place.
    """

    def __init__(self, tokenizer: Tokenizer, threads: int, keep_empty: bool = False) -> None:
        self._tokenizer = tokenizer
        self._keep_empty = keep_empty
        self._scanner = tokenizer.scanner(threads)
        self._unfinished_text: list[str] = []  # of a document that the tokenizer's function has yet to get
        self._treebank_ids = np.empty(0, np.uint32)  # for the list of words of the treebank that is being read
        self._in_treebank_document = False

    @property
    def word_count(self) -> int:
        """The number of distinct words so far."""
        return len(self._scanner.words)

    @property
    def skipped(self) -> int:
        """The number of runs of letters so far that were too long to be words."""
        return self._scanner.skipped

    def words(self, start: int = 0) -> StringArray:
        """The words so far, from the id `start` on."""
        data, offsets = self._scanner.words.to_arrays(start)
        return StringArray(data, offsets)

    def add_words(self, words: list[str]) -> np.ndarray:
        """The ids of some words as they stand. Those that are new get one."""
        return StringArray.from_strings(words).ids_in(self._scanner.words)

    def batches(self, pieces: Iterable[Piece]) -> Iterator[Batch]:
        """The ids of all the pieces, a batch at a time."""
        texts: list[Text] = []
        size = 0
        for piece in pieces:
            if isinstance(piece, Text):
                texts.append(piece)
                size += len(piece.data)
                if size < BYTES_PER_SCAN and len(texts) < TEXTS_PER_SCAN:
                    continue
            if texts:
                yield Batch(self.encode_texts(texts))
                texts = []
                size = 0
            if isinstance(piece, TokenLists):
                yield Batch(self.encode_token_lists(piece))
            elif isinstance(piece, Sentences):
                ids, sentences = self.encode_sentences(piece)
                yield Batch(ids, sentences)
        if texts:
            yield Batch(self.encode_texts(texts))

    def encode_texts(self, texts: list[Text]) -> np.ndarray:
        """The ids of some pieces of text that follow each other."""
        function = self._tokenizer.function
        needs_treebank = self._tokenizer.pos or self._tokenizer.lemmas
        if needs_treebank and function is None:
            raise self._treebank_error(texts[0].name)

        parts = [_with_fillers(text) if self._keep_empty else text.data for text in texts]
        data = b"".join(parts)
        try:
            if function is None:
                return self._scanner.scan(data)
            return self._encode_with_function(function, data.decode())
        except UnicodeDecodeError:
            for text in texts:
                _check_is_utf8(text)
            raise

    def _encode_with_function(self, function: Callable[[str], Iterable[str]], text: str) -> np.ndarray:
        """The user's function gets each document whole, so the end of the text waits for the next piece."""
        *documents, rest = text.replace(BYTE_ORDER_MARK, "").split("\n")
        if documents:
            documents[0] = "".join([*self._unfinished_text, documents[0]])
            self._unfinished_text.clear()
        self._unfinished_text.append(rest)
        return self._scanner.encode_tokens([self._tokenize(function, document) for document in documents])

    def _tokenize(self, function: Callable[[str], Iterable[str]], document: str) -> list[str]:
        """The tokens that the user's function gives for a document. It sees no filler and no blank document."""
        text = document.removesuffix(f" {FILLER}")
        filler = [FILLER] if len(text) < len(document) else []
        if not text.strip():
            return filler
        text = text.replace("\r", "\n").strip("\n")
        tokens = function(self._tokenizer.fold_document(text))
        if tokens is None or isinstance(tokens, str):
            raise ValueError("a tokenizer must return a list of strings")
        return [*tokens, *filler]

    def encode_token_lists(self, piece: TokenLists) -> np.ndarray:
        documents = piece.documents
        if self._keep_empty:
            documents = [[*tokens, FILLER] for tokens in documents]
        is_first_piece = self.word_count == 0
        ids = self._scanner.encode_tokens(documents)
        if self._tokenizer.pos and is_first_piece:
            self._check_some_word_has_tag(piece.name)
        return ids

    def _check_some_word_has_tag(self, name: str) -> None:
        words = set(self.words().tolist()) - {FILLER}
        if words and not any("_" in word for word in words):
            raise self._treebank_error(name)

    def _treebank_error(self, name: str) -> ValueError:
        """The error to raise for plain words, where lemmas or tags are expected."""
        expected = "have tags, as in bank_NOUN" if self._tokenizer.pos else "are lemmas"
        return ValueError(
            f"this model's words {expected}, unlike those of {name}; pass CoNLL-U, or lists of such words"
        )

    def encode_sentences(self, piece: Sentences) -> tuple[np.ndarray, Sentences]:
        """The ids of a piece of a treebank, and the piece with an entry in its arrays for each of those."""
        new_ids = self.add_words([_as_valid_word(word) for word in piece.new_words]).astype(np.uint32)
        if piece.starts_file:
            self._treebank_ids = new_ids
        else:
            self._treebank_ids = np.concatenate([self._treebank_ids, new_ids])
        piece = self._without_empty_documents(piece)
        id_of_word = np.append(self._treebank_ids, BREAK)  # the last entry is what the index DOCUMENT_END finds
        return id_of_word[piece.words], piece

    def _without_empty_documents(self, piece: Sentences) -> Sentences:
        """The piece with only those ends of documents that follow a word, in it or in the piece before."""
        is_word = piece.words != DOCUMENT_END
        is_word_from_before = np.concatenate([[self._in_treebank_document], is_word])
        follows_word = is_word_from_before[:-1]
        self._in_treebank_document = bool(is_word_from_before[-1])

        is_kept = is_word | follows_word
        new_place = np.cumsum(is_kept) - 1
        heads = np.where(piece.heads == NO_HEAD, NO_HEAD, new_place[piece.heads])
        return piece._replace(
            words=piece.words[is_kept],
            heads=heads[is_kept],
            relations=piece.relations[is_kept],
            lines=piece.lines[is_kept],
        )


def _with_fillers(text: Text) -> bytes:
    if text.paragraphs:
        return text.data
    return text.data.replace(b"\n", f" {FILLER}\n".encode())


def _check_is_utf8(text: Text) -> None:
    """Raise an error that names the first line of a piece that cannot be decoded."""
    try:
        text.data.decode()
    except UnicodeDecodeError as error:
        up_to_error = text.data[: error.start + 1]
        line = text.line + len(up_to_error.splitlines()) - 1
        raise encoding_error(text.name, line, error, "UTF-8") from None


def _as_valid_word(word: str) -> str:
    """A treebank's word, neither too long nor empty. It cannot be skipped, since it may be the head of another."""
    shortened = word.encode()[:MAX_WORD_BYTES].decode(errors="ignore")
    return shortened if shortened else "_"
