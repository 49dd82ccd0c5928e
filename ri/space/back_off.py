"""Spelling back-off: a word borrows a few contexts from words that start alike and are used alike.

A shared beginning keeps "kludge" from "judge", and shared contexts keep "planet" from "plan". The
limit on relatives keeps a word's inflections from filling its list of neighbours.
"""

import numpy as np

from ri._native.borrowing import Borrower, Strongest
from ri._native.relatives import alike, among_best
from ri._support.arena import Arena, offsets_of
from ri._support.work import Work
from ri.counts.matrices import Weights, write_weights
from ri.counts.profile import Profile
from ri.space.factored import Factored

REACH = 12  # places in the alphabetical list
RELATIVES = 3
SEEN_ENOUGH = 20  # occurrences at which a pair's own contexts count as much as what is usual for its endings
FEW_PAIRS = 5  # with the same two endings, which then say little


def _sureness(agreement: np.ndarray, endings: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """From 0 to 1. A rare word's contexts say little, so its pairs are also judged by others that end as they do."""
    own, trust = np.minimum(agreement, 1), seen / (seen + SEEN_ENOUGH)
    group = np.unique(endings, return_inverse=True)[1]
    usual = np.bincount(group, trust * own) / (np.bincount(group, trust) + FEW_PAIRS)
    return np.clip(2 * (trust * own + (1 - trust) * usual[group]) - 0.5, 0, 1)


def _need(own: np.ndarray, lenders: np.ndarray) -> np.ndarray:
    """From 0 to 1, by frequency. A word takes little if it is well known, or better known than its lender."""
    return np.sqrt(lenders / (lenders + own)) * (1 + own / 100) ** -0.2


def _spellings(profile: Profile) -> Arena:
    """The words without their part-of-speech tags."""
    if not profile.tally.tokenizer.pos or profile.scheme.back_off_reads_tags:
        return profile.words
    return Arena.of(profile.tally.tokenizer.untagged(profile.words.tolist()))


def _candidates(profile: Profile, usable: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each word's likeliest pairs by spelling and frequency, with their likeness, endings and merit."""
    spellings = _spellings(profile)
    order = spellings.order()
    spelled = spellings.take(order)
    standing = np.log(profile.frequency + 1.0) * usable
    places, likeness, endings = alike(spelled.data, spelled.offsets, REACH)
    pairs = order[places]
    merit = likeness * standing[pairs[:, 0]] * standing[pairs[:, 1]]
    chosen = among_best(pairs, merit, len(order), 2 * RELATIVES)
    return pairs[chosen], likeness[chosen], endings[chosen], merit[chosen]


def _strongest(weights: Weights, rows: np.ndarray, count: int, work: Work) -> Weights:
    """Unit vectors of the strongest contexts of some rows. The other rows are empty."""
    wanted = np.zeros(len(weights), np.int64)
    wanted[rows] = count
    writer = Strongest(weights.starts, weights.cells.view(np.uint8), wanted, work.threads)
    costs = np.diff(weights.starts) * (wanted > 0)
    return write_weights(writer, costs, weights.contexts, "matching", work, weights.cells)


def _loans(profile: Profile, weights: Weights, work: Work) -> tuple[np.ndarray, np.ndarray, Weights]:
    """The pairs of relatives, how sure each pair is, and the contexts that each word would lend."""
    scheme = profile.scheme
    pairs, likeness, endings, merit = _candidates(profile, np.diff(weights.starts) > 0)
    lent = _strongest(weights, pairs.ravel(), scheme.lent_contexts, work)
    units = Factored(weights=lent, index=None, dim=lent.contexts, lengths=np.ones(len(lent)))
    agreement = likeness * units.pair_cosines(pairs[:, 0], pairs[:, 1], work) / scheme.full_agreement
    rarer = np.maximum(*pairs.T)  # rows are in falling order of frequency
    sureness = _sureness(agreement, endings, profile.frequency[rarer])
    chosen = among_best(pairs, merit * sureness, len(weights), RELATIVES)
    return pairs[chosen], sureness[chosen], lent


def backed_off(profile: Profile, weights: Weights, work: Work) -> Weights:
    """Each word's weights with what it borrows. `weights` is used up."""
    pairs, sureness, lent = _loans(profile, weights, work)
    if not len(pairs):
        return weights
    words, frequency, count = len(weights), profile.frequency, profile.scheme.lent_contexts

    # Each pair lends both ways.
    borrowers = pairs.ravel()
    lenders = pairs[:, ::-1].ravel()
    sureness = np.repeat(sureness, 2)
    amounts = sureness * np.log(frequency[lenders] + 1.0)
    need = _need(frequency[borrowers], frequency[lenders])
    shares = np.zeros(words)
    np.maximum.at(shares, borrowers, profile.scheme.back_off * sureness * need)

    order = np.argsort(borrowers * words + lenders)
    starts = offsets_of(np.bincount(borrowers, minlength=words))
    writer = Borrower(weights, lent, starts, lenders[order], amounts[order], shares, count, work.threads)
    offered = np.bincount(borrowers, np.diff(lent.starts)[lenders], words).astype(np.int64)
    costs = np.diff(weights.starts) + offered
    growth = int(np.minimum(offered, count).sum())
    return write_weights(writer, costs, weights.contexts, "borrowing", work, weights.cells, growth)


def final_weights(profile: Profile, work: Work) -> Weights:
    """The weights that a space is made of: each word's own, and then back-off if it was asked for."""
    weights = profile.weights(work)
    return backed_off(profile, weights, work) if profile.scheme.back_off else weights
