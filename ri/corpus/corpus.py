"""Corpus: where text comes from and how it is read."""

import copy
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, TypeGuard

import numpy as np

from ri._support.checks import check_choice, check_int
from ri._support.resources import Resources
from ri._support.table import Table
from ri.corpus.encoder import split_into_documents
from ri.corpus.inputs import Inputs
from ri.corpus.loader import Loader
from ri.corpus.pieces import Piece
from ri.corpus.reader import Reader
from ri.corpus.records import Records
from ri.corpus.sources import is_archive
from ri.corpus.table_options import TableOptions
from ri.corpus.token_stream import TokenStream
from ri.corpus.tokenizer import NAMED_KINDS, Tokenizer
lazy from ri.corpus.collocations import collocations
lazy from ri.corpus.concordance import MAX_WINDOW, occurrences
lazy from ri.corpus.conditions import Condition, records_that_meet
lazy from ri.corpus.lines import Line, line_type
lazy from ri.corpus.metadata import Metadata
lazy from ri.corpus.phrase_lists import checked_phrases
lazy from ri.corpus.phrases import join_phrases
lazy from ri.corpus.selection import Selection


class Corpus:
    """Text to build a space from, with the options for reading it.

    The files are listed at once. Nothing is read until it is needed, and then it is streamed.

    Parameters
    ----------
    *sources : str, path-like, data frame or iterable
        Files, folders, glob patterns, ``"-"`` for standard input, tables of pandas, Polars or Arrow, or
        iterables of documents. In an iterable, a string is a document's text, a list of strings is its
        tokens as they stand, and None or NaN is an empty text. Files may be compressed. A generator or
        standard input can be read once.
    column : str, optional
        The column or key that holds the text in a table, such as ``"body"`` or ``"data.text"``. By default it is
        the one that clearly holds text. The other columns become fields.
    header : bool, optional
        Whether a CSV file or workbook has a row that names its columns. If false, they are named ``"1"``, ``"2"``
        and so on. By default a first row that looks like a record is an error.
    delimiter : str, optional
        The character between the cells of a CSV file, or ``"tab"``. By default it is the one of comma, semicolon,
        tab and bar that fits.
    quoting : bool, optional
        Whether quotation marks enclose cells. If false or ``csv.QUOTE_NONE``, they are letters like any other. By
        default they do, except in a TSV file that evidently uses none.
    metadata : str, path-like or data frame, optional
        A table with a row for each file, in which one column names the files. Its columns become fields.
    documents : {"auto", "line", "paragraph", "file"}, default "auto"
        What a document is. ``"auto"`` reads a file of plain text by line, or by paragraph if it is
        hard-wrapped prose, and takes a string or a record whole.
    encoding : str, default "utf-8"
        The encoding of the files.
    format : str, default "auto"
        The format of all the files: "text", "html", "xml", "docx", "pdf", "subtitles", "conllu", "csv", "tsv",
        "jsonl", "json", "parquet" or "xlsx". ``"auto"`` goes by each file's extension or, where that
        says nothing, by how the file starts. ``"text"`` reads files as they stand.
    exclude : str or list of str, optional
        Glob patterns for the files, folders and members of archives to leave out, such as ``"*.pdf"`` or
        ``"drafts"``. A pattern fits the end of a path, in upper or lower case.
    tokenizer : {"words", "social", "whitespace"} or callable, default "words"
        ``"words"`` takes runs of letters, marks and numbers. One apostrophe, hyphen or underscore joins two of them,
        as does one point or comma between digits. It drops tags, URLs and e-mail addresses, decodes character
        references, and joins words broken at a line end. ``"social"`` also keeps #hashtags, @names and emoji.
        ``"whitespace"`` splits at white space only. A function gets each document's text, in NFC and lower-cased
        unless ``lowercase`` is false, and returns its tokens.
    lowercase : bool, default True
        Whether to lower-case the text.
    language : str, optional
        A language code. With ``"fr"``, ``"it"`` or ``"ca"``, an elided word stands alone, so l'eau counts for eau.
        With ``"tr"`` or ``"az"``, the small letter of I is dotless. It also chooses the function words of
        `find_phrases`.
    lemmas : bool, default False
        In CoNLL-U, whether to read lemmas in place of forms.
    pos : bool, default False
        In CoNLL-U, whether to add the part of speech to each word, as in ``bank_NOUN``.
    phrases : list of str, pathlib.Path or "auto", optional
        Sequences of words that each become one word, as ``"civil rights"`` becomes ``civil_rights``: a
        list, a file with one on each line, or the result of `find_phrases`. ``"auto"`` stands for
        what `find_phrases` finds at the first build. A model keeps the list.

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
        header: bool | None = None,
        delimiter: str | None = None,
        quoting: bool | None = None,
        metadata: Any = None,
        documents: str = "auto",
        encoding: str = "utf-8",
        format: str = "auto",
        exclude: str | Iterable[str] = (),
        tokenizer: str | Callable[[str], Iterable[str]] = "words",
        lowercase: bool = True,
        language: str | None = None,
        lemmas: bool = False,
        pos: bool = False,
        phrases: str | os.PathLike[str] | Iterable[Any] | None = None,
    ) -> None:
        if not sources:
            raise ValueError("a corpus needs at least one file, folder or iterable of documents")
        self._reader = Reader(
            table=TableOptions(column=column, encoding=encoding, header=header, delimiter=delimiter, quoting=quoting),
            documents=documents,
            encoding=encoding,
            format=format,
            exclude=(exclude,) if isinstance(exclude, str) else tuple(exclude),
        )
        self._finds_phrases = isinstance(phrases, str) and phrases == "auto"
        function = tokenizer if callable(tokenizer) else None
        self._tokenizer = Tokenizer(
            kind="callable" if function else check_choice("tokenizer", tokenizer, NAMED_KINDS),
            lowercase=bool(lowercase),
            language=language,
            lemmas=bool(lemmas),
            pos=bool(pos),
            function=function,
            phrases=() if phrases is None or self._finds_phrases else checked_phrases(phrases),
        )
        self._shuffle_seed: int | None = None
        self._selection: Selection | None = None

        lists = [os.fspath(path) for path in (metadata, phrases) if _is_path(path)]
        self._inputs = Inputs(sources, self._reader, not_text=lists)
        self.name = self._inputs.name
        self.paths = self._inputs.paths
        file_table = None if metadata is None else Metadata(metadata, self._inputs.file_names(self._reader))
        self._loader = Loader(self._inputs, self._reader, self._tokenizer, file_table)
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
        return split_into_documents(self._batches_with_words())

    @property
    def fields(self) -> list[str]:
        """The names of the fields that records can be selected by. The corpus is read if it has not been.

        Examples
        --------
        >>> from pathlib import Path
        >>> _ = Path("talks.csv").write_text("year,text\\n1941,We saw war.\\n1946,We seek peace.\\n")
        >>> ri.Corpus("talks.csv").fields
        ['year', 'source', 'file', 'folder', 'line']
        """
        _, records = self._selected()
        return list(records.fields)

    def where(self, /, **conditions: Any) -> Corpus:
        """Select the records whose fields meet all of some conditions.

        The corpus is read now, unless it has been. Its tokens are kept, and no selection reads them again.

        Parameters
        ----------
        **conditions : value, collection or callable
            For each field a value, a collection of values such as a list or a ``range``, or a function that
            tells whether a value passes. ``None`` stands for a missing value, which no function gets. A field
            of dates can be selected by a year, or by a month such as ``"2020-03"``.

        Returns
        -------
        Corpus
            A corpus of those records alone. This one stays as it is.

        Raises
        ------
        ValueError
            If there is no such field, or no record is left.

        Examples
        --------
        >>> from pathlib import Path
        >>> _ = Path("talks.csv").write_text("year,text\\n1941,We saw war.\\n1946,We seek peace.\\n")
        >>> corpus = ri.Corpus("talks.csv")
        >>> list(corpus.where(year=range(1946, 2000)).tokens())
        [['we', 'seek', 'peace']]
        >>> corpus.where(year=lambda year: year < 1946).lines("we")
        file       line  text
        talks.csv     2  We saw war.
        """
        if not conditions:
            raise ValueError("where needs a condition, as in where(year=1946)")
        return self._where([Condition(name, "=", operand) for name, operand in conditions.items()])

    def split(self, field: str) -> dict[Any, Corpus]:
        """Divide the records by the value of a field.

        With ``phrases="auto"``, all the parts get the phrases of this corpus, so that they can be compared.

        Parameters
        ----------
        field : str
            The name of the field.

        Returns
        -------
        dict
            A Corpus for each value, in order. The records that have none come last, under ``None``.

        Examples
        --------
        >>> from pathlib import Path
        >>> _ = Path("talks.csv").write_text("year,text\\n1941,We saw war.\\n1946,We seek peace.\\n")
        >>> ri.Corpus("talks.csv").split("year")
        {1941: <Corpus of talks.csv where year=1941>, 1946: <Corpus of talks.csv where year=1946>}
        """
        selection, records = self._selected()
        column = records.field(field)
        whole = self._of_records(selection)._with_phrases_found(Resources.resolve())
        return {
            value: whole._of_records(selection.narrowed(places), Condition(column.name, "=", value))
            for value, places in column.groups().items()
        }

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

    def lines(
        self,
        word: str,
        *,
        near: str | None = None,
        window: int = 5,
        show: str | Iterable[str] = (),
        limit: int | None = 20,
    ) -> Table[Line]:
        """Find the places where a word or a sequence of words occurs, and show the text around each.

        This is a concordance. It searches the text as it was written: the corpus need not have the sequence
        among its phrases, and may be shuffled.

        Parameters
        ----------
        word : str
            The word or words to find, as they stand or as the tokenizer would spell them. Spaces or
            underscores may stand between them.
        near : str, optional
            A second word or sequence. With it, only the places count that have it nearby in the same document.
        window : int, default 5
            How many tokens away ``near`` may be, from 1 to 1,000.
        show : str or list of str, optional
            The fields to give with each place.
        limit : int or None, default 20
            The most places to give, or None for all.

        Returns
        -------
        Table of Line
            The ``file``, ``line``, chosen fields and ``text`` of each place, in the order of the corpus.

        Examples
        --------
        >>> corpus = ri.Corpus(["A bond of trust.", "Prices fell.", "The Treasury sold a bond."])
        >>> corpus.lines("a bond")
        file           line  text
        the documents     1  A bond of trust.
        the documents     3  The Treasury sold a bond.
        >>> [place.line for place in corpus.lines("bond", near="treasury")]
        [3]
        """
        window = check_int("window", window, 1, MAX_WINDOW)
        if limit is not None:
            limit = check_int("limit", limit, 1)
        names = [show] if isinstance(show, str) else list(dict.fromkeys(show))
        fields = []
        if names:
            _, records = self._selected()
            fields = [records.field(name) for name in names]

        found = islice(occurrences(self._pieces(), self._tokenizer, word, near, window), limit)
        if not fields:
            return Table((Line(place.file, place.line, place.text) for place in found), Line._fields)
        row = line_type([field.name for field in fields])
        rows: Iterable[Any] = (
            row((place.file, place.line, *(field.value_of(place.record) for field in fields), place.text))
            for place in found
        )
        return Table(rows, row._fields)

    @property
    def _files(self) -> list[str]:
        """Those that an output must not replace: the texts, the metadata and the list of phrases."""
        return [*self.paths, *self._inputs.not_text]

    @property
    def _is_treebank(self) -> bool:
        """Whether all of it is CoNLL-U. An archive is given the benefit of the doubt."""
        if not self._inputs.are_all_files:
            return False
        return all(self._reader.format_of(path) == "conllu" or is_archive(path) for path in self.paths)

    def _read_as(self, *, tokenizer: Tokenizer | None = None, documents: str | None = None) -> Corpus:
        """The same text with another tokenizer and its phrases, or with another option `documents`."""
        other = copy.copy(self)
        if tokenizer is not None:
            other._tokenizer = tokenizer
            other._finds_phrases = False
        if documents is not None:
            other._reader = replace(self._reader, documents=documents)
        return other

    def _without_phrases(self) -> Corpus:
        return self._read_as(tokenizer=replace(self._tokenizer, phrases=()))

    def _with_phrases_found(self, resources: Resources) -> Corpus:
        """The same corpus, with a list in place of `phrases="auto"`."""
        if not self._finds_phrases:
            return self
        self._inputs.hold()
        phrases = _phrases_in(self._tokens_without_phrases(resources), resources)
        return self._read_as(tokenizer=replace(self._tokenizer, phrases=phrases))

    def _selected(self, resources: Resources | None = None) -> tuple[Selection, Records]:
        """The records of this corpus, and their table. It is read if it has not been."""
        kept = self._loader.kept(self._selection, resources or Resources.resolve())
        if self._selection is None:
            return Selection(np.arange(len(kept.records)), kept.state), kept.records
        return self._selection, kept.records.take(self._selection.indices)

    def _where(self, conditions: list[Condition], resources: Resources | None = None) -> Corpus:
        """Each condition sees only the records that those before it left."""
        corpus = self
        for condition in conditions:
            selection, records = corpus._selected(resources)
            is_chosen = records_that_meet(condition, records.field(condition.field), corpus.name)
            corpus = corpus._of_records(selection.narrowed(is_chosen), condition)
        return corpus

    def _of_records(self, selection: Selection, condition: Condition | None = None) -> Corpus:
        """The same corpus with only some records. The condition that chose them goes into its name."""
        other = copy.copy(self)
        other._selection = selection
        if condition is not None:
            other.name += f" where {condition}" if self.name == self._inputs.name else f" and {condition}"
        return other

    def _pieces(self) -> Iterator[Piece]:
        """All the text, unshuffled."""
        return self._loader.pieces(self._reader, self._tokenizer, self._selection)

    def _batches_with_words(self) -> Iterator[tuple[np.ndarray, list[str]]]:
        """The ids a batch at a time, each with a list of the words by id that covers it."""
        has_phrases = self._finds_phrases or self._tokenizer.phrases
        if self._shuffle_seed is None and self._selection is None and not has_phrases:
            yield from self._loader.batches_with_words(self._reader, self._tokenizer)
            return
        stream = self._encode(Resources.resolve())
        words = stream.words.tolist()
        for ids in stream.batches():
            yield ids, words

    def _tokens_without_phrases(self, resources: Resources) -> TokenStream:
        return self._loader.tokens(self._reader, self._tokenizer, self._selection, resources)

    def _encode(self, resources: Resources) -> TokenStream:
        """All of it as token ids, which the caller may write to."""
        stream = self._tokens_without_phrases(resources)
        phrases = _phrases_in(stream, resources) if self._finds_phrases else self._tokenizer.phrases
        if phrases:
            stream = join_phrases(stream, phrases, resources)
        if self._shuffle_seed is not None:
            return stream.shuffled(self._shuffle_seed)
        return stream if stream.ids.flags.writeable else stream.copy(resources)


CorpusLike = Corpus | str | os.PathLike[str] | Iterable[Any]


def _is_path(value: Any) -> TypeGuard[str | os.PathLike[str]]:
    return isinstance(value, os.PathLike) or (isinstance(value, str) and value != "auto")


def _phrases_in(stream: TokenStream, resources: Resources) -> tuple[str, ...]:
    """What `phrases="auto"` stands for."""
    return tuple(sorted(found.phrase for found in collocations(stream, resources)))


def as_corpus(corpus: CorpusLike, tokenizer: Tokenizer | None = None) -> Corpus:
    """A Corpus, which reads words as a model did if that model's `tokenizer` is given."""
    if not isinstance(corpus, Corpus):
        corpus = Corpus(corpus)
        corpus._loader.expect_no_selection()  # nobody has it, to select from it later
    if tokenizer is None:
        return corpus
    return corpus._read_as(tokenizer=tokenizer.agreed_with(corpus._tokenizer))
