"""A corpus cut between documents into parts that other processes can read."""

import codecs
import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ri._support.files import suffixes
from ri._support.resources import Resources
from ri.corpus import plain_text
from ri.corpus.corpus import Corpus, Paths
from ri.corpus.encoder import Encoder
from ri.corpus.pieces import Piece, Text, TokenLists
from ri.corpus.reader import Reader
from ri.corpus.sources import STANDARD_INPUT
from ri.corpus.token_stream import TokenStream, collect
from ri.corpus.tokenizer import Tokenizer

SENT_BYTES = 1 << 23  # of text in a shard that has to travel
BOUNDARIES = {"line": re.compile(rb"\n"), "paragraph": re.compile(rb"\n[ \t\f]*\r?\n")}


class Span(NamedTuple):
    """A range of bytes of a plain UTF-8 file."""

    path: str
    start: int
    stop: int
    documents: str

    def pieces(self, modes: Counter[str]) -> Iterator[Piece]:
        name = self.path + f" (from byte {self.start:,})" * bool(self.start)
        with open(self.path, "rb") as file:
            file.seek(self.start)
            chunks = iter(lambda: file.read(min(plain_text.CHUNK, self.stop - file.tell())), b"")
            yield from plain_text.read_plain(chunks, name, self.documents, Counter() if self.start else modes)


@dataclass
class Shard:
    reader: Reader
    tokenizer: Tokenizer
    parts: list[str | Span | Piece] = field(default_factory=list)
    size: int = 0

    def _pieces(self, modes: Counter[str]) -> Iterator[Piece]:
        for part in self.parts:
            if isinstance(part, str):
                yield from replace(self.reader, threads=1).files([part], self.tokenizer, modes)
            elif isinstance(part, Span):
                yield from part.pieces(modes)
            else:
                yield part

    def encode(self, resources: Resources) -> TokenStream:
        modes: Counter[str] = Counter()
        encoder = Encoder(self.tokenizer, resources.threads)
        return collect(encoder.runs(self._pieces(modes)), encoder, modes, self.reader.documents, self.size, resources)


def _spans(path: str, reader: Reader, size: int) -> Iterator[tuple[str | Span, int]]:
    """A large plain file in ranges, and any other whole."""
    total, (extension, compression) = os.path.getsize(path), suffixes(path)
    as_is = codecs.lookup(reader.encoding).name == "utf-8" and reader.column is None and not compression
    if total <= size or not as_is or extension == ".zip" or reader.format_of(path) != "text":
        yield path, total
        return
    with open(path, "rb") as file:
        head, start = file.read(1 << 17), 0
        plain_text.check_is_text(head, path)
        mode = plain_text.mode_of(plain_text.unix_lines(head), reader.documents, Counter())
        for guess in range(size, total, size) if mode in BOUNDARIES else ():
            file.seek(guess)
            if guess > start and (boundary := BOUNDARIES[mode].search(file.read(plain_text.CHUNK))):
                yield Span(path, start, guess + boundary.end(), mode), size
                start = guess + boundary.end()
    yield Span(path, start, total, mode), total - start


def _parts(corpus: Corpus, size: int, modes: Counter[str]) -> Iterator[tuple[str | Span | Piece, int, bool]]:
    """Each part, its size, and whether a shard may end after it."""
    for number, source in enumerate(corpus._sources):
        if isinstance(source, Paths) and all(path != STANDARD_INPUT and os.path.isfile(path) for path in source):
            for path in map(os.path.abspath, source):
                yield from ((part, amount, True) for part, amount in _spans(path, corpus._reader, size))
            continue
        for piece in corpus._pieces_of(number, modes):
            weight = max(size // SENT_BYTES, 1)
            if isinstance(piece, Text):
                cut = piece.data.rfind(b"\n") + 1
                yield piece._replace(data=piece.data[:cut]), weight * cut, cut > 0
                if cut < len(piece.data):
                    line = piece.line + len(piece.data[:cut].splitlines())
                    yield piece._replace(data=piece.data[cut:], line=line), weight * (len(piece.data) - cut), False
            elif isinstance(piece, TokenLists):
                yield piece, weight * 6 * sum(map(len, piece.documents)), True
            else:
                yield piece, 0, False


def shards_of(corpus: Corpus, size: int, modes: Counter[str]) -> Iterator[Shard]:
    """Shards of about `size` bytes. Files are named in them; text from anywhere else is inside."""
    shard = Shard(corpus._reader, corpus._tokenizer)
    for part, amount, may_end in _parts(corpus, size, modes):
        shard.parts.append(part)
        shard.size += amount
        if may_end and shard.size >= size:
            yield shard
            shard = Shard(corpus._reader, corpus._tokenizer)
    yield shard
