"""Spelling back-off: a word borrows a few contexts from words that start alike and are used alike.

A shared beginning keeps "kludge" from "judge", and shared contexts keep "planet" from "plan". The
limit on relatives keeps a word's inflections from filling its list of neighbours.
"""

import numpy as np

from ri._native.counts.borrowing import Borrower, Strongest
from ri._native.counts.relatives import among_best, prefix_pairs
from ri._support.resources import Resources
from ri._support.string_array import StringArray, offsets_of
from ri.counts.filtered_counts import FilteredCounts
from ri.counts.matrices import Weights, write_weights
from ri.space.factored import FactoredStorage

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


def _spellings(filtered: FilteredCounts) -> StringArray:
    """The words without their part-of-speech tags."""
    if not filtered.corpus_counts.tokenizer.pos or filtered.options.back_off_reads_tags:
        return filtered.words
    return StringArray.from_strings(filtered.corpus_counts.tokenizer.untagged(filtered.words.tolist()))


def _candidates(filtered: FilteredCounts, usable: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each word's likeliest pairs by spelling and frequency, with their likeness, endings and merit."""
    spellings = _spellings(filtered)
    order = spellings.order()
    spelled = spellings.take(order)
    standing = np.log(filtered.frequency + 1.0) * usable
    places, likeness, endings = prefix_pairs(spelled.data, spelled.offsets, REACH)
    pairs = order[places]
    merit = likeness * standing[pairs[:, 0]] * standing[pairs[:, 1]]
    chosen = among_best(pairs, merit, len(order), 2 * RELATIVES)
    return pairs[chosen], likeness[chosen], endings[chosen], merit[chosen]


def _strongest(weights: Weights, rows: np.ndarray, count: int, resources: Resources) -> Weights:
    """Unit vectors of the strongest contexts of some rows. The other rows are empty."""
    wanted = np.zeros(len(weights), np.int64)
    wanted[rows] = count
    writer = Strongest(weights.starts, weights.cells.view(np.uint8), wanted, resources.threads)
    costs = np.diff(weights.starts) * (wanted > 0)
    return write_weights(writer, costs, weights.contexts, "matching", resources, weights.cells)


def _loans(filtered: FilteredCounts, weights: Weights, resources: Resources) -> tuple[np.ndarray, np.ndarray, Weights]:
    """The pairs of relatives, how sure each pair is, and the contexts that each word would lend."""
    options = filtered.options
    pairs, likeness, endings, merit = _candidates(filtered, np.diff(weights.starts) > 0)
    lent = _strongest(weights, pairs.ravel(), options._lent_contexts, resources)
    units = FactoredStorage(weights=lent, index=None, dim=lent.contexts, lengths=np.ones(len(lent)))
    agreement = likeness * units.pair_cosines(pairs[:, 0], pairs[:, 1], resources) / options._full_agreement
    rarer = np.maximum(*pairs.T)  # rows are in falling order of frequency
    sureness = _sureness(agreement, endings, filtered.frequency[rarer])
    chosen = among_best(pairs, merit * sureness, len(weights), RELATIVES)
    return pairs[chosen], sureness[chosen], lent


def backed_off(filtered: FilteredCounts, weights: Weights, resources: Resources) -> Weights:
    """Each word's weights with what it borrows. `weights` is used up."""
    pairs, sureness, lent = _loans(filtered, weights, resources)
    if not len(pairs):
        return weights
    words, frequency, count = len(weights), filtered.frequency, filtered.options._lent_contexts

    # Each pair lends both ways.
    borrowers = pairs.ravel()
    lenders = pairs[:, ::-1].ravel()
    sureness = np.repeat(sureness, 2)
    amounts = sureness * np.log(frequency[lenders] + 1.0)
    need = _need(frequency[borrowers], frequency[lenders])
    shares = np.zeros(words)
    np.maximum.at(shares, borrowers, filtered.options.back_off * sureness * need)

    order = np.argsort(borrowers * words + lenders)
    starts = offsets_of(np.bincount(borrowers, minlength=words))
    writer = Borrower(weights, lent, starts, lenders[order], amounts[order], shares, count, resources.threads)
    offered = np.bincount(borrowers, np.diff(lent.starts)[lenders], words).astype(np.int64)
    costs = np.diff(weights.starts) + offered
    growth = int(np.minimum(offered, count).sum())
    return write_weights(writer, costs, weights.contexts, "borrowing", resources, weights.cells, growth)


def final_weights(filtered: FilteredCounts, resources: Resources) -> Weights:
    """The weights that a space is made of: each word's own, and then back-off if it was asked for."""
    weights = filtered.weights(resources)
    return backed_off(filtered, weights, resources) if filtered.options.back_off else weights
