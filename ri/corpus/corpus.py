"""Corpus: where text comes from and how it is read."""

from __future__ import annotations

import copy
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ri._native.text.token_ids import BREAK
from ri._support.checks import check_choice, check_int
from ri._support.files import suffixes
from ri._support.resources import Resources
from ri.corpus.encoder import Encoder, read_ahead
from ri.corpus.pieces import Piece
from ri.corpus.reader import ITERABLE, Reader
from ri.corpus.sources import STANDARD_INPUT, files_at
from ri.corpus.token_stream import TokenStream, collect
from ri.corpus.tokenizer import Tokenizer

if TYPE_CHECKING:
    from ri._support.table import Table
    from ri.corpus.concordance import Line


class Corpus:
    """Text to build a space from. Nothing is read until it is needed, and then it is streamed.

    Parameters
    ----------
    *sources
        Files, folders, glob patterns, "-" for standard input, or iterables of documents. In an
        iterable, a string is a document's text and a list of strings is its tokens.
    column
        The column or key that holds the text in CSV, TSV and JSON Lines.
    documents
        "line", "paragraph" or "file". "auto" reads by line, and hard-wrapped prose by paragraph.
    encoding
        Of the files.
    format
        "text", "csv", "tsv", "jsonl" or "conllu". "auto" goes by each file's extension.
    tokenizer
        "words", "whitespace", or a function from a document's text to its tokens.
    lowercase, language
        Whether to lower-case. With language "tr" or "az", I becomes dotless.
    lemmas, pos
        In CoNLL-U, read lemmas in place of forms, and add the tag as in "bank_NOUN".
    """

    def __init__(
        self,
        *sources: str | os.PathLike[str] | Iterable[Any],
        column: str | None = None,
        documents: str = "auto",
        encoding: str = "utf-8",
        format: str = "auto",
        tokenizer: str | Callable[[str], Iterable[str]] = "words",
        lowercase: bool = True,
        language: str | None = None,
        lemmas: bool = False,
        pos: bool = False,
    ) -> None:
        if not sources:
            raise ValueError("a corpus needs at least one file, folder or iterable of documents")
        self._reader = Reader(column, documents, encoding, format)
        function = tokenizer if callable(tokenizer) else None
        kind = "callable" if function else check_choice("tokenizer", tokenizer, ("words", "whitespace"))
        self._tokenizer = Tokenizer(kind, bool(lowercase), language, bool(lemmas), bool(pos), function)
        self._shuffle_seed: int | None = None
        self.paths: list[str] = []
        self._sources: list[Any] = []  # Paths, and the iterables as they came
        self._spent: set[int] = set()
        names = []
        seen: set[str] = set()
        for source in sources:
            if isinstance(source, str | os.PathLike):
                names.append(os.fspath(source).replace(STANDARD_INPUT, "standard input", source == "-"))
                source = Paths(files_at(os.fspath(source), seen))
                self.paths += source
            elif isinstance(source, bytes | dict) or hasattr(source, "columns") or not hasattr(source, "__iter__"):
                raise ValueError(
                    f"cannot read a {type(source).__name__} as a corpus; pass a path, or an iterable of "
                    "strings such as one column of a table"
                )
            self._sources.append(source)
        self.name = (", ".join(names[:3]) + ", ..." * (len(names) > 3)) or ITERABLE
        if (lemmas or pos) and not self._is_treebank:
            raise ValueError(f"lemmas and pos need CoNLL-U files, which {self.name} is not")

    def __repr__(self) -> str:
        return f"<Corpus of {self.name}>"

    @property
    def _only_files(self) -> bool:
        return all(isinstance(source, Paths) for source in self._sources)

    @property
    def _is_treebank(self) -> bool:
        """Whether all of it is CoNLL-U. An archive is given the benefit of the doubt."""
        return self._only_files and all(
            self._reader.format_of(path) == "conllu" or path.lower().endswith(".zip") for path in self.paths
        )

    def tokens(self) -> Iterator[list[str]]:
        """Each document's tokens. Documents without any are left out."""
        words: list[str] = []
        if self._shuffle_seed is None:
            encoder = Encoder(self._tokenizer, 1)
            runs: Iterable[np.ndarray] = (run.ids for run in encoder.runs(self._pieces(Counter())))
        else:
            stream = self._encode(Resources.resolve())
            words, runs = stream.words.tolist(), stream.batches()
        document: list[str] = []
        for ids in runs:
            if self._shuffle_seed is None:
                words += encoder.words(len(words)).tolist()
            start, numbers = 0, ids.tolist()
            for stop in np.flatnonzero(ids == BREAK).tolist():
                document += map(words.__getitem__, numbers[start:stop])
                yield document
                document, start = [], stop + 1
            document += map(words.__getitem__, numbers[start:])

    def shuffled(self, seed: int = 0) -> Corpus:
        """The same words and document lengths, with all word order destroyed."""
        other = copy.copy(self)
        other._shuffle_seed = check_int("seed", seed, 0)
        return other

    def lines(self, word: str, *, near: str | None = None, window: int = 5, limit: int | None = 20) -> Table[Line]:
        """A concordance: where `word` occurs, with `near` at most `window` tokens away if given."""
        from ri.corpus.concordance import concordance

        return concordance(self, word, near, window, limit)

    def _read_as(self, *, tokenizer: Tokenizer | None = None, documents: str | None = None) -> Corpus:
        other = copy.copy(self)
        other._tokenizer = tokenizer or self._tokenizer
        other._reader = replace(self._reader, documents=documents or self._reader.documents)
        return other

    def _pieces(self, modes: Counter[str], threads: int | None = None) -> Iterator[Piece]:
        for number in range(len(self._sources)):
            yield from self._pieces_of(number, modes, threads)

    def _pieces_of(self, number: int, modes: Counter[str], threads: int | None = None) -> Iterator[Piece]:
        source = self._sources[number]
        is_files = isinstance(source, Paths)
        if number in self._spent:
            raise ValueError("this corpus is a generator or a pipe, and has been read already; pass a list or a file")
        if STANDARD_INPUT in source if is_files else isinstance(source, Iterator):
            self._spent.add(number)
        reader = replace(self._reader, threads=threads)
        return (reader.files if is_files else reader.items)(source, self._tokenizer, modes)

    def _encode(self, resources: Resources) -> TokenStream:
        """Read all of it into token ids."""
        modes: Counter[str] = Counter()
        sample = [path for path in self.paths[:: len(self.paths) // 16 + 1] if path != STANDARD_INPUT]
        size = sum(map(os.path.getsize, sample)) * len(self.paths) // max(len(sample), 1)
        pieces, threads = self._pieces(modes, resources.threads), resources.threads
        if threads > 1 and self._only_files and any(suffixes(path)[1] for path in sample):
            pieces, threads, size = read_ahead(pieces), threads - 1, 5 * size
        encoder = Encoder(self._tokenizer, threads)
        stream = collect(encoder.runs(pieces), encoder, modes, self._reader.documents, size, resources)
        return stream if self._shuffle_seed is None else stream.shuffled(self._shuffle_seed)


class Paths(list[str]):
    """The files behind one path, as opposed to a user's list of texts."""


CorpusLike = Corpus | str | os.PathLike[str] | Iterable[Any]


def as_corpus(corpus: CorpusLike, tokenizer: Tokenizer | None = None) -> Corpus:
    """A Corpus, which reads words as a model did if that model's `tokenizer` is given."""
    corpus = corpus if isinstance(corpus, Corpus) else Corpus(corpus)
    if tokenizer is None or corpus._tokenizer.settings() == tokenizer.settings():
        return corpus
    if tokenizer.kind == "callable" and tokenizer.function is None and corpus._tokenizer.function is None:
        raise ValueError(
            "this model was built with a tokenizer function; pass it again, as ri.Corpus(text, tokenizer=...)"
        )
    if corpus._tokenizer != Tokenizer():
        ours, theirs = corpus._tokenizer.settings(), tokenizer.settings()
        name = next(name for name in ours if ours[name] != theirs[name])
        raise ValueError(f"the model's tokenizer has {name}={theirs[name]!r}, but the corpus has {ours[name]!r}")
    return corpus._read_as(tokenizer=tokenizer)
