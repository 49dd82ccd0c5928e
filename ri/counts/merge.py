"""Adding the counts of corpora together, and subtracting them.

Each corpus numbers its words, documents and arcs in its own way. `plan_merge` works out the numbering
of the result, and where each corpus's rows and columns go in it. A kernel then adds the matrices.
The first corpus's words keep their order, and new ones follow.

Here a list has an entry for each corpus, and a new id of -1 means that the item is gone from the result.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ri._native.text.strings import StringTable
from ri._support.resources import Resources
from ri._support.string_array import StringArray, offsets_of
from ri.corpus.token_stream import Totals
from ri.counts.contexts import Arcs, Contexts, Documents, Given
from ri.counts.corpus_counts import CorpusCounts, copy_numbers, join_arc_keys, split_arc_keys
from ri.counts.matrices import Addend, add_counts


class NotAdded(ValueError):
    """What is to be subtracted was never added."""


class Placement(NamedTuple):
    """Where one corpus's counts go in the result, as in `Addend`."""

    row_for: np.ndarray
    new_column: np.ndarray


class Plan(NamedTuple):
    """All of a merge but the adding of the matrices."""

    corpus_counts: CorpusCounts  # the result, but for its counts
    columns: int
    places: list[Placement]


class _MergedDocuments(NamedTuple):
    digests: np.ndarray  # of the result
    new_ids: list[np.ndarray]


class _MergedWords(NamedTuple):
    words: StringArray  # of the result
    frequency: np.ndarray
    union_ids: list[np.ndarray]  # each corpus's words among those of all corpora, before any are gone
    new_id: np.ndarray  # for each word of that union


class _MergedArcs(NamedTuple):
    keys: np.ndarray  # of the result
    counts: np.ndarray
    relations: tuple[str, ...]
    new_ids: list[np.ndarray]


def _renumbered(stays: np.ndarray) -> np.ndarray:
    """Each item's place among those that stay, or -1."""
    return np.where(stays, np.cumsum(stays) - 1, -1)


def _net_amounts(ids: list[np.ndarray], amounts: list[np.ndarray], id_count: int, sign: int) -> np.ndarray:
    """For each id, the first corpus's amount plus `sign` times those of the others."""
    net = np.zeros(id_count, np.int64)
    net[ids[0]] = amounts[0]
    for other_ids, other_amounts in zip(ids[1:], amounts[1:], strict=True):
        net[other_ids] += sign * other_amounts
    if np.any(net < 0):
        raise NotAdded("it holds words or arcs that the space does not")
    return net


def _add_documents(all_digests: list[np.ndarray]) -> _MergedDocuments:
    digests = np.concatenate(all_digests)
    order = np.argsort(digests, kind="stable")
    new_id = np.empty(len(digests), np.int64)
    new_id[order] = np.arange(len(digests))
    starts = offsets_of(np.array([len(own) for own in all_digests]))
    return _MergedDocuments(digests[order], new_ids=np.split(new_id, starts[1:-1]))


def _subtract_documents(held: np.ndarray, removed: np.ndarray) -> _MergedDocuments:
    """Of identical documents the last copies go, so that the others keep their numbers."""
    last_copy = np.searchsorted(held, removed, side="right") - 1
    places = last_copy - copy_numbers(removed)
    is_held = (places >= 0) & (held[np.maximum(places, 0)] == removed)
    missing = np.count_nonzero(~is_held)
    if missing:
        raise NotAdded(f"{missing:,} of its {len(removed):,} documents were never added, or not that often")
    stays = np.ones(len(held), bool)
    stays[places] = False
    return _MergedDocuments(held[stays], new_ids=[_renumbered(stays), np.full(len(removed), -1)])


def _merge_documents(corpora: Sequence[CorpusCounts], sign: int) -> _MergedDocuments:
    all_digests = [corpus.digests for corpus in corpora]
    if sign > 0:
        return _add_documents(all_digests)
    held, removed = all_digests
    return _subtract_documents(held, removed)


def _union_of_words(corpora: Sequence[CorpusCounts]) -> tuple[StringArray, list[np.ndarray]]:
    """All the words, and the ids among them of each corpus's.

    The first corpus is often much the largest. So only the others' words go into a table, and its own are looked up.
    """
    first_words = corpora[0].words
    first_ids = np.arange(len(first_words))
    table = StringTable()
    table_ids = [corpus.words.ids_in(table) for corpus in corpora[1:]]

    union_id = np.full(len(table) + 1, -1)  # for each word of the table, and a spare last place for the id -1
    union_id[first_words.ids_in(table, adding=False)] = first_ids
    unseen = np.flatnonzero(union_id[:-1] < 0)
    union_id[unseen] = len(first_words) + np.arange(len(unseen))

    unseen_words = StringArray(*table.to_arrays()).take(unseen)
    other_ids = [union_id[ids] for ids in table_ids]
    return first_words.concatenate(unseen_words), [first_ids, *other_ids]


def _merge_words(corpora: Sequence[CorpusCounts], sign: int) -> _MergedWords:
    words, union_ids = _union_of_words(corpora)
    frequency = _net_amounts(union_ids, [corpus.frequency for corpus in corpora], len(words), sign)
    stays = frequency > 0
    if sign < 0:
        words = words.take(np.flatnonzero(stays))
    return _MergedWords(words, frequency[stays], union_ids, new_id=_renumbered(stays))


def _union_of_relations(corpora: Sequence[CorpusCounts]) -> dict[str, int]:
    """An id for each relation's name, in the order in which they are met."""
    relation_id: dict[str, int] = {}
    for corpus in corpora:
        for name in corpus.relations:
            relation_id.setdefault(name, len(relation_id))
    return relation_id


def _merge_arcs(corpora: Sequence[CorpusCounts], words: _MergedWords, sign: int) -> _MergedArcs:
    # Keys can be compared once they are all in terms of the union's words and relations.
    relation_id = _union_of_relations(corpora)
    all_keys = []
    for corpus, word_ids in zip(corpora, words.union_ids, strict=True):
        relation_ids = np.array([relation_id[name] for name in corpus.relations], np.int64)
        word, relation = split_arc_keys(corpus.arc_keys)
        all_keys.append(join_arc_keys(word_ids[word], relation_ids[relation]))
    union = np.unique(np.concatenate(all_keys))
    union_ids = [np.searchsorted(union, keys) for keys in all_keys]

    counts = _net_amounts(union_ids, [corpus.arc_counts for corpus in corpora], len(union), sign)
    stays = counts > 0
    word, relation = split_arc_keys(union[stays])
    new_word = words.new_id[word]
    if np.any(new_word < 0):  # an arc stays, but its word is gone
        raise NotAdded("its sentences were parsed differently when they were added")

    new_id = _renumbered(stays)
    return _MergedArcs(
        keys=join_arc_keys(new_word, relation),
        counts=counts[stays],
        relations=tuple(relation_id),
        new_ids=[new_id[ids] for ids in union_ids],
    )


def _merge_totals(corpora: Sequence[CorpusCounts], sign: int) -> Totals:
    totals = corpora[0].totals
    for corpus in corpora[1:]:
        totals = totals.plus(corpus.totals, sign)
    return totals


def _window_columns(new_word_ids: np.ndarray, slots: int) -> np.ndarray:
    """The new column for each slot of each of a corpus's words."""
    columns = new_word_ids[:, None] * slots + np.arange(slots)
    return np.maximum(columns, -1).ravel()  # every slot of a word that is gone is negative


def _rows_for(new_word_ids: np.ndarray, row_count: int) -> np.ndarray:
    """A corpus's row for each row of the result, or -1."""
    row_for = np.full(row_count + 1, -1, np.int32)  # with a spare last place for the id -1
    row_for[new_word_ids] = np.arange(len(new_word_ids))
    return row_for[:-1]


def plan_merge(all_counts: Sequence[CorpusCounts], kind: Contexts, sign: int = 1) -> Plan:
    """Work out the words, documents and columns of `merge_counts`. The matrices are not read."""
    if isinstance(kind, Given):
        raise ValueError("only spaces that were counted from text can be merged; make one from the sum of the matrices")
    documents = _merge_documents(all_counts, sign)
    words = _merge_words(all_counts, sign)
    new_word_ids = [words.new_id[ids] for ids in words.union_ids]
    result = replace(
        all_counts[0],
        words=words.words,
        frequency=words.frequency,
        digests=documents.digests,
        totals=_merge_totals(all_counts, sign),
    )

    if isinstance(kind, Arcs):
        arcs = _merge_arcs(all_counts, words, sign)
        result = replace(result, arc_keys=arcs.keys, arc_counts=arcs.counts, relations=arcs.relations)
        new_columns = arcs.new_ids
    elif isinstance(kind, Documents):
        new_columns = documents.new_ids
    else:
        new_columns = [_window_columns(ids, kind.slots) for ids in new_word_ids]

    places = []
    for word_ids, new_column in zip(new_word_ids, new_columns, strict=True):
        row_for = _rows_for(word_ids, len(words.frequency))
        places.append(Placement(row_for, new_column.astype(np.int32)))
    return Plan(result, kind.width(result), places)


def merge_counts(
    all_counts: Sequence[CorpusCounts], kind: Contexts, resources: Resources, sign: int = 1
) -> CorpusCounts:
    """The first plus `sign` times the others. Only one can be subtracted at a time."""
    plan = plan_merge(all_counts, kind, sign)
    if len(plan.corpus_counts.words) == 0:
        raise ValueError("that is all the text of this space, and nothing would be left")
    addends = [
        Addend(corpus.counts, place.row_for, place.new_column)
        for corpus, place in zip(all_counts, plan.places, strict=True)
    ]
    return replace(plan.corpus_counts, counts=add_counts(addends, plan.columns, resources, sign))
