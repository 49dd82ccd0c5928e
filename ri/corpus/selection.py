"""Some of the records of a corpus: taken from its token ids if it has been read, and else from its text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ri._native.text.token_ids import BREAK
from ri._support.memory import release_pages
from ri._support.resources import Resources
from ri._support.string_array import offsets_of
from ri.corpus.pieces import Piece, Sentences, TokenLists
from ri.corpus.records import Records
from ri.corpus.token_stream import IDS_PER_BATCH, TokenStream


@dataclass(frozen=True, eq=False)
class KeptTokens:
    """The tokens and fields of a whole corpus, without phrases, for its selections. The ids are read-only."""

    stream: TokenStream
    state: list[Any]  # of the inputs, when they were read

    @property
    def records(self) -> Records:
        assert self.stream.records is not None
        return self.stream.records

    @cached_property
    def record_offsets(self) -> np.ndarray:
        """The ids of record i are `stream.ids[record_offsets[i]:record_offsets[i + 1]]`."""
        breaks = np.append(0, self.stream.places_where(lambda ids: ids == BREAK))
        return breaks[offsets_of(self.records.document_counts)] + 1


class Selection(NamedTuple):
    """The chosen records of a corpus."""

    indices: np.ndarray  # among all the records, in order
    state: list[Any]  # of the inputs, when the records were chosen

    def narrowed(self, chosen: np.ndarray) -> Selection:
        """Some of these records, by a mask or by their places among them."""
        return Selection(self.indices[chosen], self.state)

    def tokens(self, kept: KeptTokens, resources: Resources) -> TokenStream:
        """A new stream of the chosen records alone. It knows no word or relation that only the others have."""
        whole = kept.stream
        starts = kept.record_offsets[self.indices]
        stops = kept.record_offsets[self.indices + 1]
        offsets = offsets_of(stops - starts)

        ids = resources.spill_buffer(expected=whole.ids.itemsize * (int(offsets[-1]) + 1))
        ids.append(whole.ids[:1])
        for start in range(1, len(whole.ids), IDS_PER_BATCH):
            stop = min(start + IDS_PER_BATCH, len(whole.ids))
            ids.append(whole.ids[start:stop][_is_in_ranges(starts, stops, start, stop)])
            release_pages(whole.ids)

        record_of_arc = np.searchsorted(stops, whole.arcs["place"], side="right")
        is_chosen_arc = whole.arcs["place"] >= np.append(starts, len(whole.ids))[record_of_arc]
        arcs = whole.arcs[is_chosen_arc]
        arcs["place"] += (1 + offsets[:-1] - starts)[record_of_arc[is_chosen_arc]]

        used_relations, arcs["relation"] = np.unique(arcs["relation"], return_inverse=True)
        relations = tuple(whole.relations[index] for index in used_relations.tolist())

        records = kept.records.take(self.indices)
        stream = replace(whole, records=records, relations=relations, totals=whole.totals.with_records(records))
        return stream.with_ids(ids.finish(np.uint32), whole.words, arcs, resources)

    def pieces(self, pieces: Iterable[Piece]) -> Iterator[Piece]:
        """What is left of the pieces of the whole corpus."""
        record_count = 0  # that have begun so far
        for piece in pieces:
            first = record_count - 1 if piece.records.continued else record_count
            record_count = first + len(piece.records.lines)
            start, stop = np.searchsorted(self.indices, [first, record_count])
            if stop - start == record_count - first:
                yield piece
            elif stop > start:
                yield _some_records_of(piece, (self.indices[start:stop] - first).tolist())


def _is_in_ranges(starts: np.ndarray, stops: np.ndarray, low: int, high: int) -> np.ndarray:
    """For each number from `low` up to `high`, whether it is in one of some ranges, which are in order."""
    near = slice(np.searchsorted(stops, low), np.searchsorted(starts, high))
    edges = np.column_stack([starts[near], stops[near]]).ravel().clip(low, high)
    lengths = np.diff(edges, prepend=low, append=high)  # of a gap, a range, a gap, and so on
    return np.repeat(np.arange(len(lengths)) % 2 == 1, lengths)


def _some_records_of(piece: Piece, indices: list[int]) -> Piece:
    assert not isinstance(piece, Sentences)  # which has only one record
    records = piece.records.take(indices)
    if isinstance(piece, TokenLists):
        return TokenLists([piece.documents[index] for index in indices], records)
    offsets = np.append(piece.starts, len(piece.data)).tolist()
    texts = [piece.data[offsets[index] : offsets[index + 1]] for index in indices]
    return piece._replace(data=b"".join(texts), records=records, starts=offsets_of(np.diff(offsets)[indices])[:-1])
