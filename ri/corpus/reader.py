"""Choosing the reader for each file or iterable."""

import codecs
import io
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from ri._support.checks import check_choice
from ri._support.files import suffixes
from ri.corpus import plain_text
from ri.corpus.pieces import Piece, Text, TokenLists
from ri.corpus.sources import STANDARD_INPUT, Source, files_at, members_of
from ri.corpus.tokenizer import Tokenizer

DOCUMENTS = ("auto", "line", "paragraph", "file")
FORMATS = ("auto", "text", "csv", "tsv", "jsonl", "conllu")
EXTENSIONS = {".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl"}
EXTENSIONS |= {".json": "jsonl", ".conllu": "conllu", ".conll": "conllu"}
ITERABLE = "the documents"
SMALL_FILE = 1 << 16
SMALL_BATCH = 128
PLAIN = (".txt", ".md")
BATCH_TOKENS = 1 << 17


@dataclass(frozen=True)
class Reader:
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
        except (LookupError, TypeError):
            raise ValueError(f"{self.encoding!r} is not a known encoding; try 'utf-8' or 'cp1252'") from None

    def format_of(self, name: str) -> str:
        return EXTENSIONS.get(suffixes(name)[0], "text") if self.format == "auto" else self.format

    def files(self, paths: Iterable[str], tokenizer: Tokenizer, modes: Counter[str]) -> Iterator[Piece]:
        """The pieces of some files. `modes` counts the files by what a document is in them."""
        as_is = codecs.lookup(self.encoding).name == "utf-8" and self.column is None
        as_is &= self.format in ("auto", "text")
        names: list[str] = []
        contents: list[bytes] = []
        for path in paths:
            data = _whole_if_small(path) if as_is and path.endswith(PLAIN) else None
            if data is not None:
                names.append(path)
                contents.append(data)
            if names and (data is None or len(names) == SMALL_BATCH):
                yield from plain_text.read_small(names, contents, self.documents, modes)
                names, contents = [], []
            if data is not None:
                continue
            for source in members_of(path) if path.lower().endswith(".zip") else [Source(path)]:
                with source.open(self.threads) as file:
                    name = "standard input" if path == STANDARD_INPUT else source.name
                    yield from self.content(plain_text.utf8_chunks(file, name, self.encoding), name, tokenizer, modes)
        if names:
            yield from plain_text.read_small(names, contents, self.documents, modes)

    def content(self, chunks: Iterator[bytes], name: str, tokenizer: Tokenizer, modes: Counter[str]) -> Iterator[Piece]:
        kind = self.format_of(name)
        if kind == "text":
            if self.column is not None:
                raise ValueError(
                    f"{name} is plain text, which has no column {self.column!r}; leave it out, or say what "
                    "it is with format= or --format (csv, tsv, jsonl)"
                )
            yield from plain_text.read_plain(chunks, name, self.documents, modes)
        elif kind == "conllu":
            from ri.corpus.conllu import read_conllu

            modes["treebank markup"] += 1
            yield from read_conllu(chunks, name, tokenizer, self.documents)
        else:
            from ri.corpus.tables import read_json_lines, read_table

            modes["record"] += 1
            lines = plain_text.decoded_lines(chunks, name)
            if kind == "jsonl":
                records = read_json_lines(lines, name, self.column)
            else:
                records = read_table(lines, name, self.column, kind == "tsv")
            for line, text in records:
                yield from self._string(text, name, line, one_line=kind == "jsonl")

    def _string(self, text: str, name: str, line: int, one_line: bool) -> Iterable[Text]:
        """A string is one document, unless `documents` asks for its lines or paragraphs."""
        data = text.encode(errors="replace")  # half of a surrogate pair is no part of a word
        mode = "file" if self.documents == "auto" else self.documents
        if len(data) <= plain_text.CHUNK:
            return (plain_text.text_of(plain_text.unix_lines(data), mode, name, line, one_line),)
        file = io.BytesIO(data)
        pieces = plain_text.read_plain(iter(lambda: file.read(plain_text.CHUNK), b""), name, mode, Counter())
        return (piece._replace(line=line if one_line else piece.line + line - 1, one_line=one_line) for piece in pieces)

    def items(self, items: Iterable[Any], tokenizer: Tokenizer, modes: Counter[str]) -> Iterator[Piece]:
        """The pieces of an iterable of strings, token lists or Path objects."""
        items = iter(items)
        head = list(islice(items, 5))
        if self.refuses_names and head and all(map(_names_a_file, head)):
            raise ValueError(
                f"{head[0]!r} is a file name, but strings in a list are read as text; use ri.Corpus(*names)"
            )
        batch: list[list[str]] = []
        number = size = 0
        for number, item in enumerate(chain(head, items), 1):
            tokens = _token_list(item, number)
            if batch and (tokens is None or size > BATCH_TOKENS):
                yield TokenLists(batch, ITERABLE, number - len(batch))
                batch, size = [], 0
            if tokens is not None:
                batch.append(tokens)
                size += len(tokens) + 1
            elif isinstance(item, str):
                yield from self._string(item, ITERABLE, number, one_line=True)
            else:
                yield from self.files(files_at(os.fspath(item)), tokenizer, modes)
        if batch:
            yield TokenLists(batch, ITERABLE, number + 1 - len(batch))


def _names_a_file(item: Any) -> bool:
    return isinstance(item, str) and len(item) < 1024 and os.path.isfile(item)


def _token_list(item: Any, number: int) -> list[str] | None:
    if type(item) is list:
        return item.copy()  # since a generator may reuse its list
    if isinstance(item, str | os.PathLike):
        return None
    if isinstance(item, bytes | dict) or not isinstance(item, Iterable):
        raise ValueError(f"document {number} is {item!r:.40}; a document is a string or a list of strings")
    return list(item)


def _whole_if_small(path: str) -> bytes | None:
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        data = os.pread(descriptor, SMALL_FILE, 0)
    except OSError:  # a pipe
        return None
    finally:
        os.close(descriptor)
    return data if len(data) < SMALL_FILE else None
