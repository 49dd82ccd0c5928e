"""The table of a corpus's records: where each is, its fields, and the texts that it yields.

A *text* is what gets one result, such as a row in `embed`: a whole record, or one of its lines or paragraphs. A text
that has a word is a *document*, and only documents are in the token stream.
"""

import os
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
lazy from difflib import get_close_matches

import numpy as np

from ri._support.string_array import offsets_of
from ri.corpus.encoder import Batch
from ri.corpus.pieces import DOCUMENT_END, NEWLINE, Piece, RecordBlock, Sentences, TokenLists, count_newlines
from ri.corpus.rows import IN_MEMORY
lazy from ri.corpus.fields import Field, FieldTexts, tidied

MOST_FIELDS_LISTED = 30  # in a message


def _file_name(source: str) -> str:
    return "" if source == IN_MEMORY else os.path.basename(source)


def _folder_name(source: str) -> str:
    return "" if source == IN_MEMORY else os.path.basename(os.path.dirname(os.path.abspath(source)))


FIELDS_OF_A_SOURCE: dict[str, Callable[[str], str]] = {"source": str, "file": _file_name, "folder": _folder_name}


@dataclass(frozen=True, eq=False)
class Records:
    """All the records of a corpus or of a selection, in order, and empty ones too."""

    # An entry for each source, which is a file, or documents in memory.
    sources: list[str]
    modes: list[str]  # see `RecordBlock`
    text_columns: list[str | None]

    # An entry for each record.
    source_ids: np.ndarray
    lines: np.ndarray
    text_counts: np.ndarray

    has_words: np.ndarray  # an entry for each text

    # A selection shares these with the whole corpus, and has the indices of its records there.
    fields: Mapping[str, Callable[[], FieldTexts]] = frozendict()  # each is worked out when it is first used
    rows: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def _text_offsets(self) -> np.ndarray:
        return offsets_of(self.text_counts)

    @cached_property
    def document_counts(self) -> np.ndarray:
        """The number of documents of each record."""
        documents_before_text = offsets_of(self.has_words)
        return np.diff(documents_before_text[self._text_offsets])

    def files_by_mode(self) -> dict[str, int]:
        return dict(Counter(self.modes[source] for source in self._used_sources if self.modes[source]))

    def columns_read(self) -> tuple[str, ...]:
        """The names of the columns that hold the texts."""
        names = {self.text_columns[source] for source in self._used_sources}
        return tuple(sorted(name for name in names if name is not None))

    @cached_property
    def _used_sources(self) -> list[int]:
        return np.flatnonzero(np.bincount(self.source_ids)).tolist()

    def take(self, indices: np.ndarray) -> Records:
        """The table of some records of a whole corpus."""
        text_counts = self.text_counts[indices]
        offsets = offsets_of(text_counts)
        texts = np.arange(offsets[-1]) + np.repeat(self._text_offsets[indices] - offsets[:-1], text_counts)
        return replace(
            self,
            source_ids=self.source_ids[indices],
            lines=self.lines[indices],
            text_counts=text_counts,
            has_words=self.has_words[texts],
            rows=indices,
        )

    def with_fields(
        self, columns: Mapping[str, Callable[[], FieldTexts]], metadata: Mapping[str, list[str]]
    ) -> Records:
        """The table of a whole corpus with its fields. `metadata` has their texts for each source."""

        def of_source(text_of: Callable[[str], str]) -> FieldTexts:
            return FieldTexts(list(map(text_of, self.sources)), self.source_ids)

        def lines() -> FieldTexts:
            distinct, codes = np.unique(self.lines, return_inverse=True)
            return FieldTexts(list(map(str, distinct.tolist())), codes)

        # Of two fields with one name, the first hides the other.
        fields = dict(columns)
        for name, texts in metadata.items():
            fields.setdefault(name, partial(FieldTexts, texts, self.source_ids))
        for name, text_of in FIELDS_OF_A_SOURCE.items():
            fields.setdefault(name, partial(of_source, text_of))
        fields.setdefault("line", lines)
        return replace(self, fields={name: cache(unpack) for name, unpack in fields.items()})

    def field(self, name: str) -> Field:
        """A field by its name, or by the only name that differs from it just in case and padding."""
        name = self._resolve(name)
        return self.fields[name]().field(name, self.rows)

    def _resolve(self, name: str) -> str:
        if not isinstance(name, str):
            raise ValueError(f"a field is named by a string, not {name!r:.60}")
        names = list(self.fields)
        if name in names:
            return name
        alike = [other for other in names if tidied(other).lower() == tidied(name).lower()]
        if len(alike) == 1:
            return alike[0]

        listed = ", ".join(map(repr, names[:MOST_FIELDS_LISTED]))
        if name in self.text_columns:
            raise ValueError(f"{name!r} is the text, and not a field; the fields are {listed}")
        guess = "".join(f" did you mean {other!r}?" for other in get_close_matches(name, names, n=1))
        raise ValueError(f"there is no field {name!r:.60};{guess} {'The' if guess else 'the'} fields are {listed}")


class RecordCollector:
    """Makes the table from the batches of an encoder."""

    def __init__(self) -> None:
        self._sources: list[str] = []
        self._modes: list[str] = []
        self._text_columns: list[str | None] = []
        self._source_ids = [np.empty(0, np.int32)]
        self._lines = [np.empty(0, np.int64)]
        self._text_counts = [np.empty(0, np.int64)]
        self._has_words = [np.empty(0, bool)]

    def add(self, batch: Batch) -> None:
        start = 0
        for piece in batch.pieces:
            text_counts = _document_ends_by_record(piece)
            stop = start + int(text_counts.sum())
            has_words = batch.has_words[start:stop]
            start = stop
            if getattr(piece, "paragraphs", False):  # a blank stretch between paragraphs is no text
                text_counts = np.diff(offsets_of(has_words)[offsets_of(text_counts)])
                has_words = has_words[has_words]

            self._has_words.append(has_words)
            if piece.records.continued and self._sources:  # a shard may start inside a record
                self._text_counts[-1][-1] += text_counts[0]
            else:
                self._add_records(piece.records)
                self._text_counts.append(text_counts)

    def _add_records(self, block: RecordBlock) -> None:
        is_more_of_a_table = self._sources[-1:] == list(block.sources)
        if not is_more_of_a_table:
            self._sources += block.sources
            self._modes += [block.mode] * len(block.sources)
            self._text_columns += [block.column] * len(block.sources)
        source_ids = np.arange(len(self._sources) - len(block.sources), len(self._sources), dtype=np.int32)
        self._source_ids.append(np.broadcast_to(source_ids, len(block.lines)))
        lines = block.lines
        self._lines.append(
            np.arange(lines.start, lines.stop) if isinstance(lines, range) else np.array(lines, np.int64)
        )

    def finish(self) -> Records:
        # An empty record keeps a place, even where blank stretches are no texts.
        text_counts = np.concatenate(self._text_counts)
        has_words = np.concatenate(self._has_words)
        if not text_counts.all():
            has_words = np.insert(has_words, np.cumsum(text_counts)[text_counts == 0], False)
        return Records(
            sources=self._sources,
            modes=self._modes,
            text_columns=self._text_columns,
            source_ids=np.concatenate(self._source_ids),
            lines=np.concatenate(self._lines),
            text_counts=np.maximum(text_counts, 1),
            has_words=has_words,
        )


def _document_ends_by_record(piece: Piece) -> np.ndarray:
    """For each record of a piece, the number of its entries in `Batch.has_words`."""
    if isinstance(piece, TokenLists):
        return np.ones(len(piece.documents), np.int64)
    if isinstance(piece, Sentences):
        return np.array([np.count_nonzero(piece.words == DOCUMENT_END)])
    if len(piece.starts) == 1:
        return np.array([count_newlines(piece.data)])
    ends = np.flatnonzero(np.frombuffer(piece.data, np.uint8) == NEWLINE)
    return np.diff(np.searchsorted(ends, piece.starts), append=len(ends))
