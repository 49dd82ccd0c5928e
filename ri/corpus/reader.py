"""Choosing how to read each file."""

import codecs
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import IO

from ri._support.checks import check_choice
from ri._support.files import suffixes
from ri.corpus.pieces import Piece
from ri.corpus.plain_text import utf8_chunks
from ri.corpus.rows import pieces_of_rows
from ri.corpus.sources import Source, display_name, sources_in
from ri.corpus.table_options import TableOptions
from ri.corpus.text_pieces import read_chunks, read_small_files
from ri.corpus.tokenizer import Tokenizer
lazy from ri.corpus.conllu import read_conllu
lazy from ri.corpus.tables import RECORD_FORMATS

DOCUMENTS = ("auto", "line", "paragraph", "file")

# These hold a record in each row. Their readers are in `tables.RECORD_FORMATS`.
EXTENSIONS_OF_TABLE_FORMAT = {
    "csv": (".csv",),
    "tsv": (".tsv", ".tab"),
    "jsonl": (".jsonl", ".ndjson"),
    "json": (".json",),
    "parquet": (".parquet",),
    "xlsx": (".xlsx",),
}
EXTENSIONS_OF_FORMAT = {
    "text": (),  # and every extension that is not listed
    **EXTENSIONS_OF_TABLE_FORMAT,
    "conllu": (".conllu", ".conll"),
}
FORMATS = ("auto", *EXTENSIONS_OF_FORMAT)
FORMAT_OF_EXTENSION = {extension: name for name, extensions in EXTENSIONS_OF_FORMAT.items() for extension in extensions}

# Small files of plain text are each read with one call, and cut into pieces many at a time.
PLAIN_EXTENSIONS = (".txt", ".md")
SMALL_FILE_BYTES = 1 << 16
SMALL_FILES_PER_BATCH = 128


@dataclass(frozen=True)
class Reader:
    """The options that turn files into pieces. No tokenizer and no `documents` changes what the records are."""

    table: TableOptions = field(default_factory=TableOptions)
    documents: str = "auto"
    encoding: str = "utf-8"
    format: str = "auto"
    exclude: tuple[str, ...] = ()  # patterns for the files to leave out
    threads: int | None = None  # for unpacking
    pipes: Mapping[str, bytes] = frozendict()  # the content of those that were read beforehand

    def __post_init__(self) -> None:
        check_choice("documents", self.documents, DOCUMENTS)
        check_choice("format", self.format, FORMATS)
        try:
            "a".encode(self.encoding)
        except LookupError, TypeError:
            raise ValueError(f"{self.encoding!r} is not a known encoding; try 'utf-8' or 'cp1252'") from None

    def wanted(self, paths: list[str]) -> list[str]:
        """The files that `exclude` leaves."""
        return paths

    def sources_in(self, path: str) -> Iterable[Source]:
        """The members of an archive, or else the file itself."""
        if path in self.pipes:
            return [Source(path, content=self.pipes[path])]
        return sources_in(path)

    def format_of(self, name: str) -> str:
        if self.format != "auto":
            return self.format
        return FORMAT_OF_EXTENSION.get(suffixes(name).extension, "text")

    @property
    def takes_text_as_is(self) -> bool:
        """Whether the bytes of a plain text file can go to the scanner as they are."""
        is_utf8 = codecs.lookup(self.encoding).name == "utf-8"
        return is_utf8 and self.table.column is None and self.format in ("auto", "text")

    def read_files(self, paths: Iterable[str], tokenizer: Tokenizer) -> Iterator[Piece]:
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
                yield from read_small_files(small_names, small_contents, self.documents)
                small_names = []
                small_contents = []
            if content is None:
                yield from self._stream_file(path, tokenizer)
        if small_names:
            yield from read_small_files(small_names, small_contents, self.documents)

    def _stream_file(self, path: str, tokenizer: Tokenizer) -> Iterator[Piece]:
        """The pieces of a file of any size and format, or of each member of an archive."""
        for source in self.sources_in(path):
            with source.open(self.threads) as file:
                yield from self._read(file, display_name(source.name), tokenizer)

    def _read(self, file: IO[bytes], name: str, tokenizer: Tokenizer) -> Iterator[Piece]:
        file_format = self.format_of(name)
        if file_format in EXTENSIONS_OF_TABLE_FORMAT:
            for rows in RECORD_FORMATS[file_format](file, name, self.table):
                yield from pieces_of_rows(rows, self.documents)
        elif file_format == "conllu":
            yield from read_conllu(utf8_chunks(file, name, self.encoding), name, tokenizer, self.documents)
        elif self.table.column is not None:
            raise ValueError(
                f"{name} is plain text, which has no column {self.table.column!r}; leave it out, or say what "
                f"it is with format= or --format ({', '.join(EXTENSIONS_OF_TABLE_FORMAT)})"
            )
        else:
            yield from read_chunks(utf8_chunks(file, name, self.encoding), name, self.documents)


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
