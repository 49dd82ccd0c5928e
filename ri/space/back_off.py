"""Spelling back-off: a word borrows a few contexts from words that start alike and are used alike.

A shared beginning keeps "kludge" from "judge", and shared contexts keep "planet" from "plan". The
limit on relatives keeps a word's inflections from filling its list of neighbours.
"""

import numpy as np

from ri._native.borrowing import Borrower
from ri._support.arena import offsets_of
from ri._support.work import Work
from ri.counts.matrices import Weights, write_weights
from ri.counts.profile import Profile
from ri.space.storage import Factored

LETTERS = 24  # of each word that are compared
REACH = 12  # places in the alphabetical list
CONFIRMED = 0.02  # of the cosine beyond chance, times the likeness of the spellings
RELATIVES = 3
STRONGEST = 60  # contexts that a word borrows


def _alike(words: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pairs that start alike, and how alike: 4 letters (3 in "dogs"), 70% of the shorter word, 40% of the longer."""
    spelled = np.array(words, f"U{LETTERS}")
    order = np.array(sorted(range(len(words)), key=words.__getitem__))
    letters = spelled.view(np.uint32).reshape(-1, LETTERS)
    order = order[~(letters[order] - np.uint32(ord("0")) < 10).any(axis=1)]  # 1990 is no form of 1999
    letters, sizes = letters[order], np.char.str_len(spelled)[order]
    with_next = shared = (letters[1:] != letters[:-1]).argmax(axis=1)
    found = []
    for step in range(1, REACH + 1):
        a, b = sizes[:-step], sizes[step:]
        at = np.flatnonzero(
            (shared >= np.where(np.maximum(a, b) <= 4, 3, 4))
            & (shared >= 0.7 * np.minimum(a, b))
            & (shared >= 0.4 * np.maximum(a, b))
        )
        found.append((order[at], order[at + step], shared[at] ** 2 / (a[at] * b[at])))
        shared = np.minimum(shared[:-1], with_next[step:])
    first, second, likeness = (np.concatenate(parts) for parts in zip(*found, strict=True))
    return first, second, likeness


def _among_best(first: np.ndarray, second: np.ndarray, merit: np.ndarray, count: int) -> np.ndarray:
    """Which pairs are among the `count` best of both their words."""
    by_merit = np.argsort(-merit, kind="stable")
    ends = np.column_stack([first, second])[by_merit].ravel()
    order = np.sort(ends << 32 | np.arange(len(ends))) & 0xFFFFFFFF  # a stable argsort, with SIMD
    rank = np.empty(len(ends), np.int64)
    rank[order] = np.arange(len(ends)) - offsets_of(np.bincount(ends))[ends[order]]
    return by_merit[rank.reshape(-1, 2).max(axis=1, initial=0) < count]


def _commonness(own: Factored, work: Work) -> np.ndarray:
    """Each word's cosine with the mean direction. By chance, two words have the product of theirs."""
    sample = own.subset(own.nonzero()[:: len(own) // 2000 + 1])
    cells, scales = sample.weights.cells, np.repeat(sample.scales, np.diff(sample.weights.starts))
    return own.cosines(np.bincount(cells["context"], cells["weight"] * scales, own.dim), work)


def full_weights(profile: Profile, work: Work) -> Weights:
    """The weights that a space is made of: each word's own, and what it borrows."""
    weights, share = profile.weights(), profile.scheme.borrowed_share
    if not share:
        return weights
    first, second, likeness = _alike(profile.words.tolist())
    first, second = np.minimum(first, second), np.maximum(first, second)
    own = Factored(weights=weights, index=None, dim=weights.contexts).measured(work)
    trust = np.log(profile.frequency + 1.0)
    merit = likeness * trust[first] * trust[second] * (own.lengths[first] * own.lengths[second] > 0)
    pairs = _among_best(first, second, merit, 2 * RELATIVES)
    pairs = pairs[merit[pairs] > 0]
    if not len(pairs):
        return weights
    pairs = pairs[np.argsort(first[pairs], kind="stable")]
    common = _commonness(own, work)
    cosines = own.pair_cosines(first[pairs], second[pairs], work) - common[first[pairs]] * common[second[pairs]]
    pairs = pairs[cosines * likeness[pairs] > CONFIRMED]
    pairs = pairs[_among_best(first[pairs], second[pairs], merit[pairs], RELATIVES)]
    if not len(pairs):
        return weights

    borrowers, lenders = (
        np.concatenate([first[pairs], second[pairs]]),
        np.concatenate([second[pairs], first[pairs]]),
    )
    amounts = np.tile(likeness[pairs], 2) * trust[lenders] / own.lengths[lenders]
    order, sizes = np.argsort(borrowers, kind="stable"), np.diff(weights.starts)
    loans = offsets_of(np.bincount(borrowers, minlength=len(weights))), lenders[order], amounts[order]
    arrays = weights.starts, weights.cells.view(np.uint8), weights.contexts
    writer = Borrower(*arrays, *loans, share * own.lengths, STRONGEST, work.threads)
    costs = sizes + np.bincount(borrowers, sizes[lenders], len(weights)).astype(np.int64)
    return write_weights(writer, costs, weights.contexts, "borrowing", work, weights.cells)
