"""Corpus: where text comes from and how it is read."""

import copy
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ri._native.text.token_ids import BREAK
from ri._support.checks import check_choice, check_int
from ri._support.files import suffixes
from ri._support.resources import Resources
from ri._support.table import Table
from ri.corpus.collect import collect_tokens
from ri.corpus.concordance import Line, concordance
from ri.corpus.encoder import Encoder
from ri.corpus.pieces import Piece
from ri.corpus.read_ahead import read_ahead
from ri.corpus.reader import ITERABLE_NAME, Reader
from ri.corpus.sources import STANDARD_INPUT, display_name, files_at, is_archive
from ri.corpus.token_stream import TokenStream
from ri.corpus.tokenizer import Tokenizer

PATHS_IN_NAME = 3
SAMPLED_FILES = 16  # at most, by which the size of a corpus is guessed
COMPRESSION_RATIO = 5  # a generous guess for text


class Corpus:
    """Text to build a space from, with the options for reading it.

    The files are listed at once. Nothing is read until it is needed, and then it is streamed.

    Parameters
    ----------
    *sources : str, path-like or iterable
        Files, folders, glob patterns, ``"-"`` for standard input, or iterables of documents. In an
        iterable, a string is a document's text and a list of strings is its tokens as they stand.
        Files may be compressed. A generator or standard input can be read once.
    column : str, optional
        The column or key that holds the text in CSV, TSV and JSON Lines. By default it is the
        only one that holds text.
    documents : {"auto", "line", "paragraph", "file"}, default "auto"
        What a document is. ``"auto"`` reads a file of plain text by line, or by paragraph if it is
        hard-wrapped prose, and takes a string or a record whole.
    encoding : str, default "utf-8"
        The encoding of the files.
    format : {"auto", "text", "csv", "tsv", "jsonl", "conllu"}, default "auto"
        The format of the files. ``"auto"`` goes by each file's extension.
    tokenizer : {"words", "whitespace"} or callable, default "words"
        ``"words"`` takes runs of letters, marks and numbers. One apostrophe or hyphen joins two of them, as does
        one point or comma between digits. ``"whitespace"`` splits at white space only. A function gets each
        document's text, in NFC and lower-cased unless ``lowercase`` is false, and returns its tokens.
    lowercase : bool, default True
        Whether to lower-case the text.
    language : str, optional
        A language code. With ``"tr"`` or ``"az"``, the small letter of I is dotless.
    lemmas : bool, default False
        In CoNLL-U, whether to read lemmas in place of forms.
    pos : bool, default False
        In CoNLL-U, whether to add the part of speech to each word, as in ``bank_NOUN``.

    Attributes
    ----------
    name : str
        What messages call the corpus: its first three paths as they were given, or
        ``"the documents"`` if it has only iterables.
    paths : list of str
        The files that those of the sources that are paths, folders or patterns stand for, in the
        order of reading and each once.

    Raises
    ------
    FileNotFoundError
        If a path matches no file or folder.
    ValueError
        If a source cannot be a corpus, or an option has a wrong value.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("posts.csv").write_text("id,body\\n1,Prices fell.\\n2,The Treasury sold a bond.\\n")
    >>> corpus = ri.Corpus("*.csv", column="body", lowercase=False)
    >>> corpus.name, corpus.paths
    ('*.csv', ['posts.csv'])
    >>> list(corpus.tokens())
    [['Prices', 'fell'], ['The', 'Treasury', 'sold', 'a', 'bond']]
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
        self._reader = Reader(column=column, documents=documents, encoding=encoding, format=format)
        function = tokenizer if callable(tokenizer) else None
        kind = "callable" if function else check_choice("tokenizer", tokenizer, ("words", "whitespace"))
        self._tokenizer = Tokenizer(
            kind=kind,
            lowercase=bool(lowercase),
            language=language,
            lemmas=bool(lemmas),
            pos=bool(pos),
            function=function,
        )
        self._shuffle_seed: int | None = None

        self.paths: list[str] = []
        self._sources: list[Iterable[Any]] = []  # a `Paths` for each path, and the iterables as they came
        self._used_up: set[int] = set()  # the indices of sources that cannot be read again; copies share this set
        seen: set[str] = set()
        for source in sources:
            if isinstance(source, str | os.PathLike):
                files = Paths(files_at(os.fspath(source), seen))
                self.paths.extend(files)
                self._sources.append(files)
            else:
                _check_has_documents(source)
                self._sources.append(source)
        self.name = _name_of(sources)

        if (lemmas or pos) and not self._is_treebank:
            raise ValueError(f"lemmas and pos need CoNLL-U files, which {self.name} is not")

    def __repr__(self) -> str:
        return f"<Corpus of {self.name}>"

    def tokens(self) -> Iterator[list[str]]:
        """Read the corpus, and give the tokens of one document at a time.

        Yields
        ------
        list of str
            The tokens of a document. Documents without any are left out.

        Examples
        --------
        >>> corpus = ri.Corpus(["Don't re-read page 3.14!", "...", ["New York", "A."]])
        >>> list(corpus.tokens())
        [["don't", 're-read', 'page', '3.14'], ['New York', 'A.']]
        """
        document: list[str] = []
        for batch, words in self._batches_with_words():
            ids = batch.tolist()
            word_of = words.__getitem__
            start = 0
            for stop in np.flatnonzero(batch == BREAK).tolist():
                document += map(word_of, ids[start:stop])
                yield document
                document = []
                start = stop + 1
            document += map(word_of, ids[start:])  # it goes on in the next batch

    def shuffled(self, seed: int = 0) -> Corpus:
        """Make a corpus with the same words and document lengths, and with all word order destroyed.

        Tokens move between documents too. The result is held in memory when it is read.

        Parameters
        ----------
        seed : int, default 0
            The seed of the random order.

        Returns
        -------
        Corpus
            The shuffled corpus. This one stays as it is.

        Examples
        --------
        >>> corpus = ri.Corpus(["a b c", "d e"]).shuffled(seed=1)
        >>> first, second = corpus.tokens()
        >>> len(first), len(second)
        (3, 2)
        >>> sorted(first + second)
        ['a', 'b', 'c', 'd', 'e']
        """
        other = copy.copy(self)
        other._shuffle_seed = check_int("seed", seed, 0)
        return other

    def lines(self, word: str, *, near: str | None = None, window: int = 5, limit: int | None = 20) -> Table[Line]:
        """Find the places where a word occurs, and show the text around each.

        This is a concordance. It searches the text as it was written, even if the corpus is shuffled.

        Parameters
        ----------
        word : str
            The word to find, as it stands or as the tokenizer would spell it.
        near : str, optional
            A second word. With it, only the places count that have it nearby in the same document.
        window : int, default 5
            How many tokens away ``near`` may be, from 1 to 1,000.
        limit : int or None, default 20
            The most places to give, or None for all.

        Returns
        -------
        Table of Line
            The ``file``, ``line`` and ``text`` of each place, in the order of the corpus.

        Examples
        --------
        >>> corpus = ri.Corpus(["A bond of trust.", "Prices fell.", "The Treasury sold a bond."])
        >>> corpus.lines("bond")
        file           line  text
        the documents     1  A bond of trust.
        the documents     3  The Treasury sold a bond.
        >>> [place.line for place in corpus.lines("bond", near="treasury")]
        [3]
        """
        pieces = self._pieces(modes=Counter())
        return concordance(pieces, self._tokenizer, word, near=near, window=window, limit=limit)

    @property
    def _has_only_files(self) -> bool:
        return all(isinstance(source, Paths) for source in self._sources)

    @property
    def _is_treebank(self) -> bool:
        """Whether all of it is CoNLL-U. An archive is given the benefit of the doubt."""
        if not self._has_only_files:
            return False
        return all(self._reader.format_of(path) == "conllu" or is_archive(path) for path in self.paths)

    def _read_as(self, *, tokenizer: Tokenizer | None = None, documents: str | None = None) -> Corpus:
        """The same text with another tokenizer, or with another option `documents`."""
        other = copy.copy(self)
        if tokenizer is not None:
            other._tokenizer = tokenizer
        if documents is not None:
            other._reader = replace(self._reader, documents=documents)
        return other

    def _pieces(self, modes: Counter[str], threads: int | None = None) -> Iterator[Piece]:
        """All the text, unshuffled. `modes` counts the files by what a document is in them."""
        for index in range(len(self._sources)):
            yield from self._pieces_of_source(index, modes, threads)

    def _pieces_of_source(self, index: int, modes: Counter[str], threads: int | None = None) -> Iterator[Piece]:
        if index in self._used_up:
            raise ValueError("this corpus is a generator or a pipe, and has been read already; pass a list or a file")
        source = self._sources[index]
        if _can_be_read_only_once(source):
            self._used_up.add(index)
        reader = replace(self._reader, threads=threads)
        if isinstance(source, Paths):
            return reader.read_files(source, self._tokenizer, modes)
        return reader.read_items(source, self._tokenizer, modes)

    def _batches_with_words(self) -> Iterator[tuple[np.ndarray, list[str]]]:
        """The ids a batch at a time, each with a list of the words by id that covers it."""
        if self._shuffle_seed is not None:
            stream = self._encode(Resources.resolve())
            words = stream.words.tolist()
            for ids in stream.batches():
                yield ids, words
            return
        encoder = Encoder(self._tokenizer, threads=1)
        words = []
        for batch in encoder.batches(self._pieces(modes=Counter())):
            words.extend(encoder.words(start=len(words)).tolist())
            yield batch.ids, words

    def _encode(self, resources: Resources) -> TokenStream:
        """Read all of it into token ids."""
        sample = _sample_of(self.paths)
        text_bytes = sum(map(os.path.getsize, sample)) * len(self.paths) // max(len(sample), 1)
        is_compressed = any(suffixes(path).compression for path in sample)

        modes: Counter[str] = Counter()
        pieces = self._pieces(modes, resources.threads)
        if is_compressed and self._has_only_files and resources.threads > 1:
            pieces = read_ahead(pieces)
            resources = replace(resources, threads=resources.threads - 1)  # the other one unpacks
            text_bytes *= COMPRESSION_RATIO

        stream = collect_tokens(
            pieces, self._tokenizer, resources, text_bytes=text_bytes, documents=self._reader.documents, modes=modes
        )
        if self._shuffle_seed is not None:
            return stream.shuffled(self._shuffle_seed)
        return stream


class Paths(list[str]):
    """The files behind one path, as opposed to a user's list of texts."""


CorpusLike = Corpus | str | os.PathLike[str] | Iterable[Any]


def _check_has_documents(source: Any) -> None:
    """Refuse what is not iterable, and what would give bytes, keys or the names of columns."""
    is_table = hasattr(source, "columns")
    if isinstance(source, bytes | dict) or is_table or not hasattr(source, "__iter__"):
        raise ValueError(
            f"cannot read a {type(source).__name__} as a corpus; pass a path, or an iterable of "
            "strings such as one column of a table"
        )


def _name_of(sources: Iterable[Any]) -> str:
    names = []
    for source in sources:
        if isinstance(source, str):
            names.append(display_name(source))
        elif isinstance(source, os.PathLike):
            names.append(os.fspath(source))
    if not names:
        return ITERABLE_NAME
    if len(names) > PATHS_IN_NAME:
        names = [*names[:PATHS_IN_NAME], "..."]
    return ", ".join(names)


def _can_be_read_only_once(source: Iterable[Any]) -> bool:
    if isinstance(source, Paths):
        return STANDARD_INPUT in source
    return isinstance(source, Iterator)


def _sample_of(paths: list[str]) -> list[str]:
    """A few files from all over a corpus."""
    step = len(paths) // SAMPLED_FILES + 1
    return [path for path in paths[::step] if path != STANDARD_INPUT]


def as_corpus(corpus: CorpusLike, tokenizer: Tokenizer | None = None) -> Corpus:
    """A Corpus, which reads words as a model did if that model's `tokenizer` is given."""
    if not isinstance(corpus, Corpus):
        corpus = Corpus(corpus)
    if tokenizer is None:
        return corpus
    corpus_settings = corpus._tokenizer.settings()
    model_settings = tokenizer.settings()
    if corpus_settings == model_settings:
        return corpus

    has_function = tokenizer.function is not None or corpus._tokenizer.function is not None
    if tokenizer.kind == "callable" and not has_function:
        raise ValueError(
            "this model was built with a tokenizer function; pass it again, as ri.Corpus(text, tokenizer=...)"
        )
    # Default settings give way to the model's. Others were asked for, and so are a conflict.
    if corpus._tokenizer != Tokenizer():
        name = next(name for name in corpus_settings if corpus_settings[name] != model_settings[name])
        raise ValueError(
            f"the model's tokenizer has {name}={model_settings[name]!r}, but the corpus has {corpus_settings[name]!r}"
        )
    return corpus._read_as(tokenizer=tokenizer)
