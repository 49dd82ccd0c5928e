"""The two ends of a search: from a word or vector to a direction, and from scores to the best words."""

import math
from collections.abc import Iterable, Sequence
from typing import cast

import numpy as np

from ri import _native
from ri._support.checks import check_int
from ri._support.resources import Resources
from ri.space.lexicon import Lexicon
from ri.space.storage import SHORTEST, Storage

Query = str | np.ndarray | Sequence[float]

COS_MUL_EPSILON = 1e-6  # keeps 3CosMul from dividing by zero
CANCELLED = 1e-9  # a sum of unit vectors with no element as large as this is taken for zero


def as_query_list(queries: Iterable[Query]) -> list[Query]:
    """Several queries as a list. A single word or vector stands for a list of one, and not for its elements."""
    is_vector = isinstance(queries, np.ndarray) and queries.ndim == 1 and queries.dtype.kind in "fiu"
    if isinstance(queries, str) or is_vector:
        return [cast(Query, queries)]
    return list(queries)


def nonzero_row(lexicon: Lexicon, storage: Storage, word: str) -> int:
    """The row of a word, whose vector must not be zero."""
    row = lexicon.row(word)
    if not storage.lengths[row] > SHORTEST:
        raise ValueError(f"{word!r} has a zero vector, and so no direction; it needs more text around it")
    return row


def unit_vector(lexicon: Lexicon, storage: Storage, query: Query) -> np.ndarray:
    """A word's vector, or the given vector, at length 1."""
    if isinstance(query, str):
        row = nonzero_row(lexicon, storage, query)
        vector = storage.vectors(np.array([row]), Resources.resolve(threads=1))[0]
        return vector / storage.lengths[row]

    dim = storage.shape[1]
    vector = np.asarray(query)
    holds_real_numbers = vector.dtype.kind in "fiu"
    if vector.shape != (dim,) or not holds_real_numbers:
        raise ValueError(f"a query must be a word or a vector of {dim:,} numbers, not {query!r:.60}")
    length = math.sqrt(np.square(vector, dtype=np.float64).sum())
    if not 0 < length < math.inf:
        raise ValueError("the query vector is zero, or holds NaN or infinity, and so has no direction")
    return vector / length


def signed_sum(lexicon: Lexicon, storage: Storage, plus: list[Query], minus: list[Query]) -> np.ndarray:
    """The sum of the unit vectors of `plus`, less those of `minus`. It must not be zero."""
    zeros = np.zeros(storage.shape[1])
    added = sum((unit_vector(lexicon, storage, query) for query in plus), start=zeros)
    subtracted = sum(unit_vector(lexicon, storage, query) for query in minus)
    total = added - subtracted
    if np.abs(total).max() < CANCELLED:
        raise ValueError("these words cancel out; add one on either side")
    return total


def word_cosine(storage: Storage, row_a: int, row_b: int) -> float:
    """The cosine of two non-zero rows. The earlier row goes first, so that their order cannot change the rounding."""
    if row_a == row_b:
        return 1.0
    earlier, later = sorted([row_a, row_b])
    cosines = storage.pair_cosines(np.array([earlier]), np.array([later]), Resources.resolve(threads=1))
    return float(cosines[0])


def cos_mul(with_a: np.ndarray, with_b: np.ndarray, with_c: np.ndarray) -> np.ndarray:
    """The 3CosMul scores (Levy and Goldberg 2014) of words, from their cosines with a, b and c.

    A score is b * c / (a + epsilon), with each cosine first moved into [0, 1] as (1 + cosine) / 2.
    Here both sides of the fraction are multiplied by 4.
    """
    return (1 + with_b) * (1 + with_c) / (2 * (1 + with_a) + 4 * COS_MUL_EPSILON)


def best_rows(lexicon: Lexicon, scores: np.ndarray, k: int, excluded: Iterable[Query]) -> tuple[np.ndarray, np.ndarray]:
    """The rows with the k highest scores, best first, and those scores.

    Rows that score NaN are left out. So are the words among `excluded`, whose scores are overwritten with NaN.
    """
    excluded_rows = [lexicon.row(query) for query in excluded if isinstance(query, str)]
    scores[excluded_rows] = np.nan
    k = min(check_int("k", k, 1), len(scores))
    rows, best_scores = _native.cosines.top_k(scores, k)
    is_filled = rows >= 0
    return rows[is_filled], best_scores[is_filled]
