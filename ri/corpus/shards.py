"""A corpus cut between documents into shards that other processes can read."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ri._support.files import suffixes
from ri._support.resources import Resources
from ri.corpus.collect import collect_tokens
from ri.corpus.corpus import Corpus
from ri.corpus.document_modes import RAW_SAMPLE_BYTES, choose_mode, paragraph_ends
from ri.corpus.encoder import Encoder
from ri.corpus.field_store import without_fields
from ri.corpus.inputs import Paths
from ri.corpus.phrases import join_phrases
from ri.corpus.pieces import Piece, RecordBlock, Text, TokenLists, with_whole_documents
from ri.corpus.plain_text import CHUNK, check_is_text, unix_lines
from ri.corpus.reader import EXTENSIONS_OF_TABLE_FORMAT, Reader
from ri.corpus.sources import is_archive, is_pipe
from ri.corpus.text_pieces import cut_record
from ri.corpus.token_stream import TokenStream
from ri.corpus.tokenizer import Tokenizer

SENT_BYTES = 1 << 23  # of text in a shard that has to travel
BYTES_PER_TOKEN = 6  # a guess, for text that comes as lists of tokens
DOCUMENT_ENDS = {"line": re.compile(rb"\n"), "paragraph": re.compile(rb"\n[ \t\f]*\r?\n")}  # in a file, by its mode


class Span(NamedTuple):
    """A range of bytes of a plain UTF-8 file, which holds whole documents."""

    path: str
    start: int
    stop: int
    mode: str
    width: int  # see `choose_mode`

    def pieces(self) -> Iterator[Piece]:
        record = RecordBlock([self.path], [1], self.mode)
        if self.start > 0:  # lines are counted from the start of the span, and the file only in its first span
            record = RecordBlock([f"{self.path} (from byte {self.start:,})"], [1], continued=True)
        return cut_record(self._chunks(), record, self.mode, width=self.width)

    def _chunks(self) -> Iterator[bytes]:
        with open(self.path, "rb") as file:
            file.seek(self.start)
            while chunk := file.read(min(CHUNK, self.stop - file.tell())):
                yield chunk


Part = str | Span | Piece  # the path of a whole file, a range of a file, or the text itself


def _continues_record(part: Part) -> bool:
    if isinstance(part, Span):
        return part.start > 0
    return not isinstance(part, str) and part.records.continued


class _SizedPart(NamedTuple):
    part: Part
    size: int  # what it counts for in its shard
    ends_document: bool = True  # so that a shard may end after it


@dataclass
class Shard:
    """Some whole documents of a corpus, with all that another process needs to read them."""

    reader: Reader
    tokenizer: Tokenizer
    parts: list[Part] = field(default_factory=list)
    size: int = 0

    def _pieces(self) -> Iterator[Piece]:
        reader = replace(self.reader, threads=1)
        for part in self.parts:
            if isinstance(part, str):
                yield from without_fields(reader.read_files([part], self.tokenizer))
            elif isinstance(part, Span):
                yield from part.pieces()
            else:
                yield part

    def encode(self, resources: Resources) -> TokenStream:
        """Read all of it into token ids."""
        documents = self.reader.documents
        stream = collect_tokens(self._pieces(), self.tokenizer, resources, text_bytes=self.size, documents=documents)
        assert stream.records is not None
        if self.parts and _continues_record(self.parts[0]) and stream.records.document_counts[0] == 0:
            # That record has a word in an earlier shard.
            stream = replace(stream, totals=replace(stream.totals, empty_records=stream.totals.empty_records - 1))
        return join_phrases(stream, self.tokenizer.phrases, resources) if self.tokenizer.phrases else stream

    def last_part_has_word(self) -> bool:
        """This reads no further than the first batch that has one."""
        pieces = replace(self, parts=self.parts[-1:])._pieces()
        return any(len(batch.ids) for batch in Encoder(self.tokenizer, threads=1).batches(pieces))


def _can_be_read_in_spans(path: str, reader: Reader, tokenizer: Tokenizer) -> bool:
    if suffixes(path).compression or is_archive(path) or reader.format_of(path) in EXTENSIONS_OF_TABLE_FORMAT:
        return False
    with open(path, "rb") as file:
        return reader.takes_text_as_is and reader.kind_of(path, file.read(CHUNK), tokenizer) == "text"


def _first_document_end(block: bytes, mode: str, width: int) -> int | None:
    """The position after it, in a block that may start and stop in the middle of a line."""
    if document_end := DOCUMENT_ENDS[mode].search(block):
        return document_end.end()
    if not width:
        return None
    start = block.find(b"\n") + 1
    lines = block[start:].rpartition(b"\n")[0]
    return next((start + position + 1 for position in paragraph_ends(lines, width)), None)


def _parts_of_file(path: str, reader: Reader, tokenizer: Tokenizer, shard_size: int) -> Iterator[_SizedPart]:
    """A large plain file in spans, and any other whole."""
    file_size = os.path.getsize(path)
    if file_size <= shard_size or not _can_be_read_in_spans(path, reader, tokenizer):
        yield _SizedPart(path, file_size)
        return
    start = 0
    with open(path, "rb") as file:
        head = file.read(RAW_SAMPLE_BYTES)
        check_is_text(head, path)
        mode, width = choose_mode(unix_lines(head), reader.documents, tokenizer.rules)
        ideal_cuts = range(shard_size, file_size, shard_size) if mode in DOCUMENT_ENDS else ()
        for ideal_cut in ideal_cuts:
            if ideal_cut <= start:
                continue
            file.seek(ideal_cut)
            document_end = _first_document_end(file.read(CHUNK), mode, width)
            if document_end:
                stop = ideal_cut + document_end
                yield _SizedPart(Span(path, start, stop, mode, width), shard_size)
                start = stop
    yield _SizedPart(Span(path, start, file_size, mode, width), file_size - start)


def _part_that_travels(piece: Piece, shard_size: int) -> _SizedPart:
    """The bytes of such a piece count several times, so that about SENT_BYTES fill a large shard."""
    weight = max(shard_size // SENT_BYTES, 1)
    if isinstance(piece, Text):
        return _SizedPart(piece, weight * len(piece.data), ends_document=piece.data.endswith(b"\n"))
    if isinstance(piece, TokenLists):
        token_count = sum(map(len, piece.documents))
        return _SizedPart(piece, weight * BYTES_PER_TOKEN * token_count)
    # The pieces of a treebank share a list of words, and so stay in one shard.
    return _SizedPart(piece, size=0, ends_document=False)


def _parts_that_travel(pieces: Iterable[Piece], shard_size: int) -> Iterator[_SizedPart]:
    """Text that is read here. Its fields stay behind, and a table counts as a file only in its first piece."""
    last_sources: Sequence[str] = ()
    for piece in with_whole_documents(pieces):
        records = piece.records
        mode = "" if records.sources == last_sources else records.mode
        last_sources = records.sources
        yield _part_that_travels(piece._replace(records=records._replace(mode=mode, fields={})), shard_size)


def _are_regular_files(source: Iterable[object]) -> bool:
    """Whether another process can read a source by its paths."""
    return isinstance(source, Paths) and all(not is_pipe(path) for path in source)


def _parts_of_corpus(corpus: Corpus, shard_size: int) -> Iterator[_SizedPart]:
    if corpus._selection is not None:
        yield from _parts_that_travel(corpus._pieces(), shard_size)
        return
    for index, source in enumerate(corpus._inputs.sources):
        if _are_regular_files(source):
            for path in source:
                yield from _parts_of_file(os.path.abspath(path), corpus._reader, corpus._tokenizer, shard_size)
        else:
            pieces = corpus._inputs.pieces_of(index, corpus._reader, corpus._tokenizer)
            yield from _parts_that_travel(pieces, shard_size)


def shards_of(corpus: Corpus, size: int) -> Iterator[Shard]:
    """Shards of about `size` bytes. Whole files are named in them; text from anywhere else is inside.

    A record is divided only after it has had a word, so that one shard can tell whether it is empty.
    """
    shard = Shard(corpus._reader, corpus._tokenizer)
    is_full = False
    is_divided = False  # the current record
    for part, part_size, ends_document in _parts_of_corpus(corpus, size):
        continues = _continues_record(part)
        is_divided = continues and (is_divided or (is_full and shard.last_part_has_word()))
        if is_full and (is_divided or not continues):
            yield shard
            shard = Shard(corpus._reader, corpus._tokenizer)
        shard.parts.append(part)
        shard.size += part_size
        is_full = ends_document and shard.size >= size
    yield shard
