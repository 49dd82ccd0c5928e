"""Choosing how to read each file."""

import codecs
import io
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, filterfalse, groupby
from typing import IO

from ri._support.checks import check_choice
from ri._support.files import suffixes
from ri._support.streams import file_of
from ri.corpus import refusals
from ri.corpus.exclusion import checked_patterns, exclusion_test
from ri.corpus.pieces import Piece
from ri.corpus.plain_text import as_utf8, chunks_of, decoded_text, is_utf8, starts_as_text, unless_garbled
from ri.corpus.rows import pieces_of_rows
from ri.corpus.signatures import are_surely_text, kind_of
from ri.corpus.sources import Source, display_name, is_pipe, sources_in
from ri.corpus.table_options import TableOptions
from ri.corpus.text_pieces import read_chunks, read_small_files
from ri.corpus.tokenizer import Tokenizer
lazy from ri.corpus.conllu import read_conllu
lazy from ri.corpus.docx_files import read_docx
lazy from ri.corpus.gutenberg import read_gutenberg
lazy from ri.corpus.markup_files import read_html, read_xml
lazy from ri.corpus.passages import Passages, pieces_of_passages
lazy from ri.corpus.pdf_files import read_pdf
lazy from ri.corpus.subtitles import read_subtitles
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
    "conllu": (".conllu", ".conll", ".conllup", ".cupt"),
    "html": (".html", ".htm", ".xhtml"),
    "xml": (".xml", ".tei", ".nxml"),
    "docx": (".docx",),
    "pdf": (".pdf",),
    "subtitles": (".srt", ".vtt"),
}
FORMATS = ("auto", *EXTENSIONS_OF_FORMAT)
FORMAT_OF_EXTENSION = {extension: name for name, extensions in EXTENSIONS_OF_FORMAT.items() for extension in extensions}
OWN_ENCODING = ("parquet", "xlsx", "xml", "docx", "pdf")  # the formats whose files say how their text is stored
FIRST_TREEBANK_EXTENSIONS = (".conllu", ".conll")  # that rules 1 knew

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
        object.__setattr__(self, "exclude", checked_patterns(self.exclude))
        try:
            "a".encode(self.encoding)
        except LookupError, TypeError:
            raise ValueError(f"{self.encoding!r} is not a known encoding; try 'utf-8' or 'cp1252'") from None

    def wanted(self, paths: list[str], source: str = "") -> list[str]:
        """The files that `exclude` leaves, of those at `source`. If that is a folder, none above it is left out."""
        if not self.exclude:
            return paths
        source = os.path.expanduser(source)
        inside = os.path.join(source, os.pardir) if os.path.isdir(source) else os.curdir
        return list(filterfalse(exclusion_test(self.exclude, inside), paths))

    def check_leaves_a_file(self, paths: list[str], corpus_name: str) -> None:
        """Refuse an `exclude` after which nothing is left. `paths` are all the wanted files of a corpus."""
        if self.exclude and not any(is_pipe(path) or any(self.sources_in(path)) for path in paths):
            patterns = ", ".join(map(repr, self.exclude))
            raise ValueError(f"excluding {patterns} leaves no file of {corpus_name}; give a narrower pattern")

    def sources_in(self, path: str, first_rules: bool = False) -> Iterable[Source]:
        """The members of an archive that `exclude` leaves, or else the file itself."""
        sources = sources_in(Source(path, content=self.pipes.get(path), first_rules=first_rules), self.threads)
        if not self.exclude:
            return sources
        is_excluded = exclusion_test(self.exclude, inside=path)
        return (source for source in sources if not is_excluded(source.name))

    def format_of(self, name: str) -> str:
        """The format that the option or the extension gives a file."""
        if self.format != "auto":
            return self.format
        return FORMAT_OF_EXTENSION.get(suffixes(name).extension, "text")

    def kind_of(self, name: str, head: bytes, tokenizer: Tokenizer) -> str:
        """What a file that starts with `head` is read as: its format, "gutenberg", or a kind that is refused."""
        if self.format != "auto":
            return self.format
        extension = suffixes(name).extension
        kind = FORMAT_OF_EXTENSION.get(extension) or refusals.OTHER_FORMAT_OF_EXTENSION.get(extension)
        kind = kind or kind_of(head, self.encoding)
        if tokenizer.rules >= 2 or extension in FIRST_TREEBANK_EXTENSIONS:
            return kind
        # Rules 1 took every other file for plain text. Only one that they could not read may be anything else now.
        needs_treebank = tokenizer.lemmas or tokenizer.pos
        is_treebank = kind == "conllu" and needs_treebank
        is_text = kind == "text" or starts_as_text(head, self.encoding)
        return "text" if is_text and not is_treebank and self.table.column is None else kind

    @property
    def takes_text_as_is(self) -> bool:
        """Whether the bytes of a plain text file can go to the scanner as they are."""
        is_plain_utf8 = codecs.lookup(self.encoding).name == "utf-8"
        return is_plain_utf8 and self.table.column is None and self.format in ("auto", "text")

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
                yield from self._read_small_files(small_names, small_contents, tokenizer)
                small_names = []
                small_contents = []
            if content is None:
                yield from self._stream_file(path, tokenizer)
        if small_names:
            yield from self._read_small_files(small_names, small_contents, tokenizer)

    def _read_small_files(self, names: list[str], contents: list[bytes], tokenizer: Tokenizer) -> Iterator[Piece]:
        """The pieces of whole files that are plain text by their names, and nearly always by their content."""
        if are_surely_text(contents):
            yield from read_small_files(names, contents, self.documents, tokenizer.rules)
            return
        for is_text, alike in groupby(range(len(names)), key=lambda index: kind_of(contents[index]) == "text"):
            indices = list(alike)
            if is_text:
                run = slice(indices[0], indices[-1] + 1)
                yield from read_small_files(names[run], contents[run], self.documents, tokenizer.rules)
                continue
            for index in indices:
                yield from self._read(io.BytesIO(contents[index]), names[index], tokenizer)

    def _stream_file(self, path: str, tokenizer: Tokenizer) -> Iterator[Piece]:
        """The pieces of a file of any size and format, or of each member of an archive."""
        for source in self.sources_in(path, first_rules=tokenizer.rules < 2):
            with source.open(self.threads) as file:
                yield from self._read(file, display_name(source.name), tokenizer)

    def _read(self, file: IO[bytes], name: str, tokenizer: Tokenizer) -> Iterator[Piece]:
        file_format = self.format_of(name)
        if file_format in EXTENSIONS_OF_TABLE_FORMAT:
            if self._could_garble(file_format, tokenizer):
                file = file_of(unless_garbled(chunks_of(file), name, self.encoding))
            for rows in RECORD_FORMATS[file_format](file, name, self.table):
                yield from pieces_of_rows(rows, self.documents)
            return

        rest = chunks_of(file)
        head = next(rest, b"")
        kind = self.kind_of(name, head, tokenizer)
        self._check_can_be_read(name, kind, head)
        chunks: Iterator[bytes] = chain([head], rest)
        if self._could_garble(kind, tokenizer):
            chunks = unless_garbled(chunks, name, self.encoding)

        if kind == "text":
            yield from read_chunks(as_utf8(chunks, name, self.encoding), name, self.documents, tokenizer.rules)
        elif kind == "gutenberg":
            yield from read_gutenberg(as_utf8(chunks, name, self.encoding), name, self.documents, tokenizer.rules)
        elif kind == "conllu":
            yield from read_conllu(as_utf8(chunks, name, self.encoding), name, tokenizer, self.documents)
        else:
            yield from pieces_of_passages(self._parse(chunks, name, kind, tokenizer.rules), name, self.documents)

    def _could_garble(self, kind: str, tokenizer: Tokenizer) -> bool:
        """Whether to check that `encoding`, which holds for all the files, is not wrong for this one."""
        return tokenizer.rules >= 2 and kind not in OWN_ENCODING and not is_utf8(self.encoding)

    def _check_can_be_read(self, name: str, kind: str, head: bytes) -> None:
        if kind in refusals.OTHER_FORMATS:
            raise refusals.other_format_error(name, kind)
        if kind in EXTENSIONS_OF_TABLE_FORMAT or kind == "spaced":
            raise refusals.unnamed_table_error(name, kind, head, self.table.column)
        if self.table.column is not None and kind != "conllu":
            raise refusals.no_column_error(name, kind, self.table.column)

    def _parse(self, chunks: Iterator[bytes], name: str, file_format: str, rules: int) -> Passages:
        """The text of a file that has to be in memory whole."""
        match file_format:
            case "html":
                return read_html(decoded_text(chunks, name, self.encoding), name, rules)
            case "subtitles":
                return read_subtitles(decoded_text(chunks, name, self.encoding), rules)
            case "xml":
                return read_xml(b"".join(chunks), name, self.encoding, rules)
            case "docx":
                return read_docx(b"".join(chunks), name)
            case _:
                return read_pdf(b"".join(chunks), name, rules)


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
