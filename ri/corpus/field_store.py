"""Keeping the fields of tables while a corpus is read. They are UTF-8, and spill to disk beyond the budget."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ri._support.memory import release_pages
from ri._support.resources import Resources
from ri.corpus.pieces import Piece
lazy from ri.corpus.fields import SEPARATOR, FieldTexts, PackedTexts, codes_of


class _Block(NamedTuple):
    """The texts of one field for some records that follow each other."""

    first_record: int
    start: int  # among the bytes of the store
    stop: int


def without_fields(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Pieces wait until they have enough text for a scan, and their fields may be far larger than that."""
    return map(_without_fields, pieces)


def _without_fields(piece: Piece) -> Piece:
    return piece._replace(records=piece.records._replace(fields={})) if piece.records.fields else piece


class FieldStore:
    """The fields of all the records of a corpus."""

    def __init__(self, resources: Resources) -> None:
        self._buffer = resources.spill_buffer()
        self._blocks: defaultdict[str, list[_Block]] = defaultdict(list)
        self._record_count = 0

    def take_from(self, pieces: Iterable[Piece]) -> Iterator[Piece]:
        """As `without_fields`, but they are kept here."""
        for piece in pieces:
            for name, values in piece.records.fields.items():
                start = self._buffer.size
                data = PackedTexts.of(values).joined.encode(errors="replace")
                self._buffer.append(np.frombuffer(data, np.uint8))
                self._blocks[name].append(_Block(self._record_count, start, self._buffer.size))
            if not piece.records.continued:
                self._record_count += len(piece.records.lines)
            yield _without_fields(piece)

    def finish(self) -> dict[str, Callable[[], FieldTexts]]:
        """For each field, a function that unpacks it."""
        data = self._buffer.finish()
        return {name: partial(_unpack, data, blocks, self._record_count) for name, blocks in self._blocks.items()}


def _unpack(data: np.ndarray, blocks: list[_Block], record_count: int) -> FieldTexts:
    code_of_text = {"": 0}  # which is that of a record without this field
    codes = np.zeros(record_count, np.int32)
    for first_record, start, stop in blocks:
        texts = str(data[start:stop].data, "utf-8").split(SEPARATOR)
        codes[first_record : first_record + len(texts)] = codes_of(texts, code_of_text)
    release_pages(data)
    return FieldTexts(list(code_of_text), codes)
