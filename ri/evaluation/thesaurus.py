"""The list score: how many of a word's nearest neighbours a thesaurus lists for it."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from ri._support.resources import Resources
from ri.evaluation.metrics import Items, Score, Z
from ri.evaluation.sheet import Sheet
from ri.space.space import Space

LIST_LENGTH = 10
PREFIX = 4  # letters that a look-alike shares with its headword
BANDS = {"under 100": (0, 100), "100 to 999": (100, 1000), "1,000 or more": (1000, np.inf)}
SEPARATOR = re.compile(r"[;|]|,(?!\d)")  # but not that of 1,000


class Band(NamedTuple):
    occurrences: str  # of the headwords in the corpus
    headwords: int
    score: float
    look_alikes: float  # in each list


def looks_like_thesaurus(sheet: Sheet, texts: list[int]) -> bool:
    """Whether two columns are headwords and lists of words. Names of categories would repeat."""
    if texts != [0, 1]:
        return False
    entries = sheet.column(1)
    has_lists = any(" " in entry or SEPARATOR.search(entry) for entry in entries)
    return has_lists and len(set(entries)) > 0.75 * len(entries)


def _split_entries(entries: list[str]) -> list[list[str]]:
    """Where commas are the usual separator, a space is part of a phrase."""
    with_commas = sum(bool(SEPARATOR.search(entry)) for entry in entries)
    with_spaces = sum(" " in entry and not SEPARATOR.search(entry) for entry in entries)
    commas_are_usual = with_commas >= with_spaces
    return [
        SEPARATOR.split(entry) if commas_are_usual or SEPARATOR.search(entry) else entry.split() for entry in entries
    ]


def thesaurus_items(sheet: Sheet) -> list[Any]:
    """Each headword with its related words, which fill either one cell or a cell each. Empty entries are no items."""
    rows = []
    for _line, (first, *rest) in sheet.rows:
        headword, _, word = first.partition(":")  # as in "big: large, huge"
        if words := [cell for cell in (word, *rest) if cell]:
            rows.append((headword.strip(), words))
    if not rows:
        raise sheet.fault(sheet.rows[0][0], "expected a headword and its related words")
    entries = [words for _, words in rows]
    if all(len(words) == 1 for words in entries):
        entries = _split_entries([words[0] for words in entries])
    related: dict[str, set[str]] = defaultdict(set)  # a headword may have a line for each sense
    for (headword, _), words in zip(rows, entries, strict=True):
        related[headword].update(word.strip(" ,;") for word in words)
    return [((headword,), words) for headword, words in related.items()]


def list_score(space: Space, items: Items, resources: Resources) -> Score:
    """The mean share of a list that the entry has. Case and part-of-speech tags are ignored."""
    headwords = np.array([rows[0] for rows, _ in items])
    nearest = space._storage.nearest(min(LIST_LENGTH, len(space) - 1), resources, headwords)[0]
    if not np.any(nearest >= 0):
        raise ValueError("the space has only one word with a vector")
    loose, spell = space._lexicon.loose_words, space.origin.tokenizer.spell
    shares, look_alikes = np.empty(len(items)), np.empty(len(items))
    for i, ((headword,), entry) in enumerate(items):
        listed = {(word if word.isascii() else spell(word)).upper() for word in entry}
        neighbors = [loose[row] for row in nearest[i].tolist() if row >= 0]
        shares[i] = sum(word in listed for word in neighbors) / len(neighbors)
        look_alikes[i] = sum(word[:PREFIX] == loose[headword][:PREFIX] for word in neighbors)

    bands = {"all": np.ones(len(items), bool)}
    if space.frequency is not None:
        counts = space.frequency[headwords]
        bands |= {name: (low <= counts) & (counts < high) for name, (low, high) in BANDS.items()}
    parts = [
        Band(name, int(inside.sum()), float(shares[inside].mean()), float(look_alikes[inside].mean()))
        for name, inside in bands.items()
        if inside.any()
    ]
    score = parts[0].score
    margin = Z * float(shares.std(ddof=1)) / len(items) ** 0.5 if len(items) > 1 else 1.0
    return Score(score, (max(score - margin, 0.0), min(score + margin, 1.0)), parts)
