"""Choosing how to read each file, and each item of an iterable."""

import codecs
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from ri._support.checks import check_choice
from ri._support.files import suffixes
from ri.corpus.pieces import Piece, Text, TokenLists
from ri.corpus.plain_text import decoded_lines, utf8_chunks
from ri.corpus.sources import display_name, files_at, sources_in
from ri.corpus.text_pieces import read_chunks, read_small_files, read_string
from ri.corpus.tokenizer import Tokenizer
lazy from ri.corpus.conllu import read_conllu
lazy from ri.corpus.tables import RECORD_FORMATS

DOCUMENTS = ("auto", "line", "paragraph", "file")

# Text and CoNLL-U have readers of their own. Any other format holds records, and is in `tables.RECORD_FORMATS` too.
EXTENSIONS_OF_FORMAT = {
    "text": (),  # and every extension that is not listed
    "csv": (".csv",),
    "tsv": (".tsv", ".tab"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "conllu": (".conllu", ".conll"),
}
FORMATS = ("auto", *EXTENSIONS_OF_FORMAT)
FORMAT_OF_EXTENSION = {extension: name for name, extensions in EXTENSIONS_OF_FORMAT.items() for extension in extensions}

# Small files of plain text are each read with one call, and cut into pieces many at a time.
PLAIN_EXTENSIONS = (".txt", ".md")
SMALL_FILE_BYTES = 1 << 16
SMALL_FILES_PER_BATCH = 128

ITERABLE_NAME = "the documents"  # stands in messages where a file's name would
TOKENS_PER_PIECE = 1 << 17
ITEMS_CHECKED_FOR_NAMES = 5
MAX_NAME_LENGTH = 1024  # a longer string is not looked for on the disk


@dataclass(frozen=True)
class Reader:
    """The options that turn files and iterables into pieces.

    The argument `modes` of its methods counts the files by what a document is in them.
    """

    column: str | None = None
    documents: str = "auto"
    encoding: str = "utf-8"
    format: str = "auto"
    threads: int | None = None  # for unpacking
    refuses_names: bool = True  # whether strings that name files are taken for a mistake

    def __post_init__(self) -> None:
        check_choice("documents", self.documents, DOCUMENTS)
        check_choice("format", self.format, FORMATS)
        if not isinstance(self.column, str | None):
            raise ValueError(f"column must be the name of one column, not {self.column!r}")
        try:
            "a".encode(self.encoding)
        except LookupError, TypeError:
            raise ValueError(f"{self.encoding!r} is not a known encoding; try 'utf-8' or 'cp1252'") from None

    def format_of(self, name: str) -> str:
        if self.format != "auto":
            return self.format
        return FORMAT_OF_EXTENSION.get(suffixes(name).extension, "text")

    @property
    def takes_text_as_is(self) -> bool:
        """Whether the bytes of a plain text file can go to the scanner as they are."""
        is_utf8 = codecs.lookup(self.encoding).name == "utf-8"
        return is_utf8 and self.column is None and self.format in ("auto", "text")

    def read_files(self, paths: Iterable[str], tokenizer: Tokenizer, modes: Counter[str]) -> Iterator[Piece]:
        """The pieces of some files."""
        takes_text_as_is = self.takes_text_as_is
        small_names: list[str] = []
        small_contents: list[bytes] = []
        for path in paths:
            content = None
            if takes_text_as_is and path.endswith(PLAIN_EXTENSIONS):
                content = _content_if_small(path)
            if content is not None:
                small_names.append(path)
                small_contents.append(content)
                if len(small_names) < SMALL_FILES_PER_BATCH:
                    continue
            if small_names:
                yield from read_small_files(small_names, small_contents, self.documents, modes)
                small_names = []
                small_contents = []
            if content is None:
                yield from self._stream_file(path, tokenizer, modes)
        if small_names:
            yield from read_small_files(small_names, small_contents, self.documents, modes)

    def _stream_file(self, path: str, tokenizer: Tokenizer, modes: Counter[str]) -> Iterator[Piece]:
        """The pieces of a file of any size and format, or of each member of an archive."""
        for source in sources_in(path):
            name = display_name(source.name)
            file_format = self.format_of(name)
            with source.open(self.threads) as file:
                chunks = utf8_chunks(file, name, self.encoding)
                if file_format == "text":
                    yield from self._read_text(chunks, name, modes)
                elif file_format == "conllu":
                    yield from self._read_treebank(chunks, name, tokenizer, modes)
                else:
                    yield from self._read_records(chunks, name, file_format, modes)

    def _read_text(self, chunks: Iterator[bytes], name: str, modes: Counter[str]) -> Iterator[Text]:
        if self.column is not None:
            raise ValueError(
                f"{name} is plain text, which has no column {self.column!r}; leave it out, or say what "
                f"it is with format= or --format ({', '.join(RECORD_FORMATS)})"
            )
        return read_chunks(chunks, name, self.documents, modes)

    def _read_treebank(
        self, chunks: Iterator[bytes], name: str, tokenizer: Tokenizer, modes: Counter[str]
    ) -> Iterator[Piece]:
        modes["treebank markup"] += 1
        return read_conllu(chunks, name, tokenizer, self.documents)

    def _read_records(
        self, chunks: Iterator[bytes], name: str, file_format: str, modes: Counter[str]
    ) -> Iterator[Text]:
        modes["record"] += 1
        record_format = RECORD_FORMATS[file_format]
        for line, text in record_format.read(decoded_lines(chunks, name), name, self.column):
            yield from read_string(text, name, self.documents, line, one_line=record_format.one_line)

    def read_items(self, items: Iterable[Any], tokenizer: Tokenizer, modes: Counter[str]) -> Iterator[Piece]:
        """The pieces of an iterable of strings, token lists or Path objects. Item 1 counts as line 1."""
        items = iter(items)
        first_items = list(islice(items, ITEMS_CHECKED_FOR_NAMES))
        if self.refuses_names:
            _check_are_not_file_names(first_items)

        token_lists: list[list[str]] = []
        token_count = 0
        number = 0
        for number, item in enumerate(chain(first_items, items), start=1):
            tokens = _as_token_list(item, number)
            if token_lists and (tokens is None or token_count > TOKENS_PER_PIECE):
                yield TokenLists(token_lists, ITERABLE_NAME, line=number - len(token_lists))
                token_lists = []
                token_count = 0
            if tokens is not None:
                token_lists.append(tokens)
                token_count += len(tokens) + 1  # with the end of the document
            elif isinstance(item, str):
                yield from read_string(item, ITERABLE_NAME, self.documents, line=number, one_line=True)
            else:
                yield from self.read_files(files_at(os.fspath(item)), tokenizer, modes)
        if token_lists:
            yield TokenLists(token_lists, ITERABLE_NAME, line=number + 1 - len(token_lists))


def _is_file_name(item: Any) -> bool:
    return isinstance(item, str) and len(item) < MAX_NAME_LENGTH and os.path.isfile(item)


def _check_are_not_file_names(items: list[Any]) -> None:
    if items and all(map(_is_file_name, items)):
        raise ValueError(f"{items[0]!r} is a file name, but strings in a list are read as text; use ri.Corpus(*names)")


def _as_token_list(item: Any, number: int) -> list[str] | None:
    """The tokens of an item, or None if it is a string or a path."""
    if type(item) is list:
        return item.copy()  # since a generator may reuse its list
    if isinstance(item, str | os.PathLike):
        return None
    if isinstance(item, bytes | dict) or not isinstance(item, Iterable):
        raise ValueError(f"document {number} is {item!r:.40}; a document is a string or a list of strings")
    return list(item)


def _content_if_small(path: str) -> bytes | None:
    """The bytes of a small file, or None for a large file or a pipe, of which nothing is used up."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        content = os.pread(descriptor, SMALL_FILE_BYTES, 0)
    except OSError:  # a pipe
        return None
    finally:
        os.close(descriptor)
    return content if len(content) < SMALL_FILE_BYTES else None
