"""Adding and subtracting tallies. The first one's words keep their order, and new ones follow."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from ri._native.text.strings import StringTable
from ri._support.resources import Resources
from ri._support.string_array import StringArray
from ri.corpus.token_stream import Totals
from ri.counts.contexts import Arcs, Contexts, Documents, copy_numbers
from ri.counts.corpus_counts import RELATION_BITS, CorpusCounts
from ri.counts.matrices import Addend, add_counts


class NotAdded(ValueError):
    """What is to be subtracted was never added."""


class Plan(NamedTuple):
    corpus_counts: CorpusCounts  # the result, but for its counts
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


def _words(all_counts: Sequence[CorpusCounts]) -> tuple[StringArray, list[np.ndarray]]:
    """All the words, and where each tally's go. The first is often much the largest, and so is only looked up."""
    table, first = StringTable(), all_counts[0].words
    others = [corpus_counts.words.ids_in(table) for corpus_counts in all_counts[1:]]
    place = np.full(len(table) + 1, -1)
    place[first.ids_in(table, adding=False)] = np.arange(len(first))
    new = np.flatnonzero(place[:-1] < 0)
    place[new] = len(first) + np.arange(len(new))
    return first.concatenate(StringArray(*table.to_arrays()).take(new)), [
        np.arange(len(first)),
        *(place[ids] for ids in others),
    ]


def _documents(all_counts: Sequence[CorpusCounts], sign: int) -> tuple[np.ndarray, list[np.ndarray]]:
    """The digests that result, and where each tally's go."""
    if sign > 0:
        digests = np.concatenate([corpus_counts.digests for corpus_counts in all_counts])
        order, places = np.argsort(digests, kind="stable"), np.empty(len(digests), np.int64)
        places[order] = np.arange(len(digests))
        return digests[order], np.split(
            places, np.cumsum([len(corpus_counts.digests) for corpus_counts in all_counts])[:-1]
        )
    held, gone = (corpus_counts.digests for corpus_counts in all_counts)
    at = np.searchsorted(held, gone, "right") - 1 - copy_numbers(gone)  # the last copies go first
    if missing := np.count_nonzero((at < 0) | (held[np.maximum(at, 0)] != gone)):
        raise NotAdded(f"{missing:,} of its {len(gone):,} documents were never added, or not that often")
    stays = np.ones(len(held), bool)
    stays[at] = False
    return held[stays], [np.where(stays, np.cumsum(stays) - 1, -1), np.full(len(gone), -1)]


def _arcs(
    result: CorpusCounts, all_counts: Sequence[CorpusCounts], words: list[np.ndarray], new_id: np.ndarray, sign: int
) -> tuple[CorpusCounts, list[np.ndarray]]:
    relations = tuple(dict.fromkeys(name for corpus_counts in all_counts for name in corpus_counts.relations))
    keys = []
    for corpus_counts, ids in zip(all_counts, words, strict=True):
        word, relation = np.divmod(corpus_counts.arc_keys, 1 << RELATION_BITS)
        keys.append(
            ids[word] << RELATION_BITS | np.array([*map(relations.index, corpus_counts.relations)], int)[relation]
        )
    distinct = np.unique(np.concatenate(keys))
    columns = [np.searchsorted(distinct, own) for own in keys]
    counts, new_column = _net(columns, [corpus_counts.arc_counts for corpus_counts in all_counts], len(distinct), sign)
    word, relation = np.divmod(distinct[new_column >= 0], 1 << RELATION_BITS)
    if new_id[word].min(initial=0) < 0:
        raise NotAdded("its sentences were parsed differently when they were added")
    result = replace(result, arc_keys=new_id[word] << RELATION_BITS | relation, arc_counts=counts, relations=relations)
    return result, [new_column[own] for own in columns]


def plan_merge(all_counts: Sequence[CorpusCounts], kind: Contexts, sign: int = 1) -> Plan:
    """Work out a sum's words, documents and columns. Only the counts are left to add."""
    digests, documents = _documents(all_counts, sign)
    spellings, words = _words(all_counts)
    frequency, new_id = _net(words, [corpus_counts.frequency for corpus_counts in all_counts], len(spellings), sign)
    result = replace(
        all_counts[0],
        words=spellings if sign > 0 else spellings.take(np.flatnonzero(new_id >= 0)),
        frequency=frequency,
        digests=digests,
        totals=reduce(
            lambda total, other: Totals.plus(total, other, sign), [corpus_counts.totals for corpus_counts in all_counts]
        ),
    )
    if isinstance(kind, Arcs):
        result, columns = _arcs(result, all_counts, words, new_id, sign)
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


def merge_counts(
    all_counts: Sequence[CorpusCounts], kind: Contexts, resources: Resources, sign: int = 1
) -> CorpusCounts:
    """The first plus `sign` times the others. Only one can be subtracted at a time."""
    result, columns, places = plan_merge(all_counts, kind, sign)
    if not len(result.words):
        raise ValueError("that is all the text of this space, and nothing would be left")
    addends = [Addend(corpus_counts.counts, *place) for corpus_counts, place in zip(all_counts, places, strict=True)]
    return replace(result, counts=add_counts(addends, columns, resources, sign))
