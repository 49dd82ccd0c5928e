"""From pieces of text to batches of token ids."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ri._native.text.token_ids import BREAK, MAX_WORD_BYTES
from ri._support.string_array import StringArray
from ri.corpus.pieces import DOCUMENT_END, NO_HEAD, Piece, Sentences, Text, TokenLists
from ri.corpus.plain_text import CHUNK, encoding_error
from ri.corpus.tokenizer import Tokenizer
from ri.corpus.unicode_rules import BYTE_ORDER_MARK

# Small pieces of text are scanned together, until there are so many bytes or so many pieces.
BYTES_PER_SCAN = 0.9 * CHUNK  # a piece of a large file is a little less than a chunk, and goes alone
PIECES_PER_SCAN = 20_000


class Batch(NamedTuple):
    """The next ids of a corpus, and the pieces that they come from: some of text, or one of another kind."""

    pieces: Sequence[Piece]  # the arrays of a treebank's piece have an entry for each id
    ids: np.ndarray
    has_words: np.ndarray  # for each document that ends in the pieces; only those that have any get a BREAK
    run_starts: np.ndarray | None = None  # if the scanner locates words: where each is in the joined pieces


class Encoder:
    """Gives each word an id when it first appears. With `locates`, batches of text have `run_starts`."""

    def __init__(self, tokenizer: Tokenizer, threads: int, locates: bool = False) -> None:
        self.tokenizer = tokenizer
        self._scanner = tokenizer.scanner(threads, locates)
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

    def add_words(self, words: Iterable[str]) -> np.ndarray:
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
                if size < BYTES_PER_SCAN and len(texts) < PIECES_PER_SCAN:
                    continue
            if texts:
                yield self._encode_texts(texts)
                texts = []
                size = 0
            if isinstance(piece, TokenLists):
                yield self._encode_token_lists(piece)
            elif isinstance(piece, Sentences):
                yield self._encode_sentences(piece)
        if texts:
            yield self._encode_texts(texts)

    def _encode_texts(self, texts: list[Text]) -> Batch:
        function = self.tokenizer.function
        data = b"".join([text.data for text in texts])
        needs_treebank = self.tokenizer.pos or self.tokenizer.lemmas
        if needs_treebank and function is None and data.strip():
            raise self._treebank_error(texts[0])

        try:
            if function is None:
                return Batch(texts, *self._scanner.scan(self.tokenizer.prepare(data)))
            return Batch(texts, *self._scanner.encode_tokens(self._apply_function(function, data.decode())))
        except UnicodeDecodeError:
            for text in texts:
                _check_is_utf8(text)
            raise

    def _apply_function(self, function: Callable[[str], Iterable[str]], text: str) -> list[list[str]]:
        """The user's function gets each document whole, so the end of the text waits for the next piece."""
        *documents, rest = text.replace(BYTE_ORDER_MARK, "").split("\n")
        if documents:
            documents[0] = "".join([*self._unfinished_text, documents[0]])
            self._unfinished_text.clear()
        self._unfinished_text.append(rest)
        return [self._tokenize(function, document) for document in documents]

    def _tokenize(self, function: Callable[[str], Iterable[str]], document: str) -> list[str]:
        """The tokens that the user's function gives for a document. It sees no blank one."""
        if not document.strip():
            return []
        text = document.replace("\r", "\n").strip("\n")
        tokens = function(self.tokenizer.fold_document(text))
        if tokens is None or isinstance(tokens, str):
            raise ValueError("a tokenizer must return a list of strings")
        return list(tokens)

    def _encode_token_lists(self, piece: TokenLists) -> Batch:
        is_first_piece = self.word_count == 0
        batch = Batch([piece], *self._scanner.encode_tokens(piece.documents))
        if self.tokenizer.pos and is_first_piece:
            words = self.words().tolist()
            if words and not any("_" in word for word in words):
                raise self._treebank_error(piece)
        return batch

    def _treebank_error(self, piece: Piece) -> ValueError:
        """The error to raise for plain words, where lemmas or tags are expected."""
        expected = "have tags, as in bank_NOUN" if self.tokenizer.pos else "are lemmas"
        name = piece.records.source_of(0)
        return ValueError(
            f"this model's words {expected}, unlike those of {name}; pass CoNLL-U, or lists of such words"
        )

    def _encode_sentences(self, piece: Sentences) -> Batch:
        new_ids = self.add_words([_as_valid_word(word) for word in piece.new_words]).astype(np.uint32)
        if piece.records.continued:
            self._treebank_ids = np.concatenate([self._treebank_ids, new_ids])
        else:
            self._treebank_ids = new_ids
        piece = self._without_empty_documents(piece)
        id_of_word = np.append(self._treebank_ids, BREAK)  # the last entry is what the index DOCUMENT_END finds
        document_count = np.count_nonzero(piece.words == DOCUMENT_END)
        return Batch([piece], id_of_word[piece.words], has_words=np.ones(document_count, bool))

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


def _check_is_utf8(text: Text) -> None:
    """Raise an error that names the first line of a piece that cannot be decoded."""
    try:
        text.data.decode()
    except UnicodeDecodeError as error:
        name = text.records.source_of(text.record_at(error.start))
        raise encoding_error(name, text.line_at(error.start), error, "UTF-8") from None


def _as_valid_word(word: str) -> str:
    """A treebank's word, neither too long nor empty. It cannot be skipped, since it may be the head of another."""
    shortened = word.encode()[:MAX_WORD_BYTES].decode(errors="ignore")
    return shortened if shortened else "_"


def split_into_documents(batches: Iterable[tuple[np.ndarray, list[str]]]) -> Iterator[list[str]]:
    """The tokens of each document, from batches of ids that each come with the words by id."""
    document: list[str] = []
    for batch, words in batches:
        ids = batch.tolist()
        word_of = words.__getitem__
        start = 0
        for stop in np.flatnonzero(batch == BREAK).tolist():
            document += map(word_of, ids[start:stop])
            yield document
            document = []
            start = stop + 1
        document += map(word_of, ids[start:])  # it goes on in the next batch
