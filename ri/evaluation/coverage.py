"""Finding the words of a test set in a space."""

import numpy as np

from ri.evaluation.kinds import Item
from ri.evaluation.metrics import CoveredItem
from ri.space.lexicon import Lexicon
from ri.space.space import Space

# A test set writes a part of speech as in "dog-n", and a space as in "dog_NOUN".
TAG_OF_SUFFIX = {"-n": "NOUN", "-v": "VERB", "-j": "ADJ", "-a": "ADJ", "-r": "ADV"}
MISSING = -1  # in place of a row, as from `Lexicon.find`


def _find_row(lexicon: Lexicon, word: str, has_suffixes: bool) -> int:
    """The row of a word as it stands, or with its tag, or bare, or else in any case and with any tag."""
    spellings = [word]
    stem = word
    suffix = word[-2:]
    if has_suffixes and len(suffix) == 2 and suffix.startswith("-"):
        stem = word.removesuffix(suffix)
        if suffix in TAG_OF_SUFFIX:
            spellings.append(f"{stem}_{TAG_OF_SUFFIX[suffix]}")
        spellings.append(stem)
    for spelling in spellings:
        row = lexicon.find(spelling)
        if row != MISSING:
            return row
    return lexicon.loose_rows.get(stem.upper(), MISSING)


def _rows_with_vectors(space: Space, words: set[str]) -> dict[str, int]:
    """The row of each word that has a non-zero vector, and `MISSING` for the others."""
    has_suffixes = sum(word[-2:] in TAG_OF_SUFFIX for word in words) > len(words) / 2
    has_vector = np.isfinite(space._storage.scales)
    rows = {}
    for word in words:
        row = _find_row(space._lexicon, word, has_suffixes)
        rows[word] = row if row != MISSING and has_vector[row] else MISSING
    return rows


def covered_items(space: Space, items: list[Item]) -> list[CoveredItem]:
    """The items whose words all have non-zero vectors."""
    row_of = _rows_with_vectors(space, {word for words, _ in items for word in words})
    covered = []
    for words, key in items:
        rows = [row_of[word] for word in words]
        if MISSING not in rows:
            covered.append((rows, key))
    return covered
