"""Adding and subtracting tallies. The first one's words keep their order, and new ones follow."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from ri._native.strings import StringTable
from ri._support.arena import Arena
from ri._support.work import Work
from ri.corpus.stream import Totals
from ri.counts.contexts import Arcs, Contexts, Documents, copy_numbers
from ri.counts.matrices import Addend, add_counts
from ri.counts.tally import RELATION_BITS, Tally


class NotAdded(ValueError):
    """What is to be subtracted was never added."""


class Plan(NamedTuple):
    tally: Tally  # the result, but for its counts
    columns: int
    places: list[tuple[np.ndarray, np.ndarray | None]]  # each tally's `row_for` and `new_column`


def _net(ids: list[np.ndarray], amounts: list[np.ndarray], size: int, sign: int) -> tuple[np.ndarray, np.ndarray]:
    """The net amounts that are above 0, and each id's place among them or -1."""
    total = np.zeros(size, np.int64)
    for i, (own, amount) in enumerate(zip(ids, amounts, strict=True)):
        total[own] += amount * (sign if i else 1)
    if total.min(initial=0) < 0:
        raise NotAdded("it holds words or arcs that the space does not")
    return total[total > 0], np.where(total > 0, np.cumsum(total > 0) - 1, -1)


def _words(tallies: Sequence[Tally]) -> tuple[Arena, list[np.ndarray]]:
    """All the words, and where each tally's go. The first is often much the largest, and so is only looked up."""
    table, first = StringTable(), tallies[0].words
    others = [tally.words.ids_in(table) for tally in tallies[1:]]
    place = np.full(len(table) + 1, -1)
    place[first.ids_in(table, adding=False)] = np.arange(len(first))
    new = np.flatnonzero(place[:-1] < 0)
    place[new] = len(first) + np.arange(len(new))
    return first.plus(Arena(*table.arena()).take(new)), [np.arange(len(first)), *(place[ids] for ids in others)]


def _documents(tallies: Sequence[Tally], sign: int) -> tuple[np.ndarray, list[np.ndarray]]:
    """The digests that result, and where each tally's go."""
    if sign > 0:
        digests = np.concatenate([tally.digests for tally in tallies])
        order, places = np.argsort(digests, kind="stable"), np.empty(len(digests), np.int64)
        places[order] = np.arange(len(digests))
        return digests[order], np.split(places, np.cumsum([len(tally.digests) for tally in tallies])[:-1])
    held, gone = (tally.digests for tally in tallies)
    at = np.searchsorted(held, gone, "right") - 1 - copy_numbers(gone)  # the last copies go first
    if missing := np.count_nonzero((at < 0) | (held[np.maximum(at, 0)] != gone)):
        raise NotAdded(f"{missing:,} of its {len(gone):,} documents were never added, or not that often")
    stays = np.ones(len(held), bool)
    stays[at] = False
    return held[stays], [np.where(stays, np.cumsum(stays) - 1, -1), np.full(len(gone), -1)]


def _arcs(
    result: Tally, tallies: Sequence[Tally], words: list[np.ndarray], new_id: np.ndarray, sign: int
) -> tuple[Tally, list[np.ndarray]]:
    relations = tuple(dict.fromkeys(name for tally in tallies for name in tally.relations))
    keys = []
    for tally, ids in zip(tallies, words, strict=True):
        word, relation = np.divmod(tally.arc_keys, 1 << RELATION_BITS)
        keys.append(ids[word] << RELATION_BITS | np.array([*map(relations.index, tally.relations)], int)[relation])
    distinct = np.unique(np.concatenate(keys))
    columns = [np.searchsorted(distinct, own) for own in keys]
    counts, new_column = _net(columns, [tally.arc_counts for tally in tallies], len(distinct), sign)
    word, relation = np.divmod(distinct[new_column >= 0], 1 << RELATION_BITS)
    if new_id[word].min(initial=0) < 0:
        raise NotAdded("its sentences were parsed differently when they were added")
    result = replace(result, arc_keys=new_id[word] << RELATION_BITS | relation, arc_counts=counts, relations=relations)
    return result, [new_column[own] for own in columns]


def plan(tallies: Sequence[Tally], kind: Contexts, sign: int = 1) -> Plan:
    """Work out a sum's words, documents and columns. Only the counts are left to add."""
    digests, documents = _documents(tallies, sign)
    spellings, words = _words(tallies)
    frequency, new_id = _net(words, [tally.frequency for tally in tallies], len(spellings), sign)
    result = replace(
        tallies[0],
        words=spellings if sign > 0 else spellings.take(np.flatnonzero(new_id >= 0)),
        frequency=frequency,
        digests=digests,
        totals=reduce(lambda total, other: Totals.plus(total, other, sign), [tally.totals for tally in tallies]),
    )
    if isinstance(kind, Arcs):
        result, columns = _arcs(result, tallies, words, new_id, sign)
    elif isinstance(kind, Documents):
        columns = documents
    else:
        columns = [np.maximum(new_id[ids, None] * kind.slots + np.arange(kind.slots), -1).ravel() for ids in words]
    places: list[tuple[np.ndarray, np.ndarray | None]] = []
    for ids, new_column in zip(words, columns, strict=True):
        row_for = np.full(len(frequency) + 1, -1, np.int32)
        row_for[new_id[ids]] = np.arange(len(ids))  # a word that goes lands in the spare last place
        places.append((row_for[:-1], new_column.astype(np.int32)))
    return Plan(result, kind.width(result), places)


def combine(tallies: Sequence[Tally], kind: Contexts, work: Work, sign: int = 1) -> Tally:
    """The first plus `sign` times the others. Only one can be subtracted at a time."""
    result, columns, places = plan(tallies, kind, sign)
    if not len(result.words):
        raise ValueError("that is all the text of this space, and nothing would be left")
    addends = [Addend(tally.counts, *place) for tally, place in zip(tallies, places, strict=True)]
    return replace(result, counts=add_counts(addends, columns, work, sign))
