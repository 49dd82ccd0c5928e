"""Spelling back-off: a word borrows a few contexts from words that start alike and are used alike.

A shared beginning keeps "kludge" from "judge", and shared contexts keep "planet" from "plan". The
limit on relatives keeps a word's inflections from filling its list of neighbours.

The steps, which docs/methods.md also describes:

1. Spelling and frequency give each word a few *candidates*.
2. Each of those words *offers* its strongest contexts.
3. How well two offers agree gives a pair its *confidence*, and the best pairs become *relatives*.
4. Each of two relatives is a *donor* to the other, which adds some of that offer to its own weights.
"""

from typing import NamedTuple

import numpy as np

from ri._native.counts.borrowing import Borrower, StrongestContexts
from ri._native.counts.relatives import mutual_best_pairs, prefix_pairs
from ri._support.resources import Resources
from ri._support.string_array import StringArray, offsets_of
from ri.counts.filtered_counts import FilteredCounts
from ri.counts.matrices import Weights, write_weights
from ri.space.factored import FactoredStorage

REACH = 12  # the places in the alphabetical list within which candidates are sought
MAX_RELATIVES = 3  # of a word
MAX_CANDIDATES = 2 * MAX_RELATIVES

HALF_TRUST_FREQUENCY = 20  # occurrences at which a pair's own contexts count as much as what is usual for its endings
PRIOR_PAIRS = 5  # without agreement, imagined for each two endings, since a few real pairs say little
NO_CONFIDENCE = 0.25  # the evidence, from 0 to 1, at which borrowing starts
FULL_CONFIDENCE = 0.75  # and that at which it is whole

WELL_KNOWN_FREQUENCY = 100  # occurrences beyond which a word's need falls as a power of its frequency
NEED_POWER = -0.2


class Candidates(NamedTuple):
    """Pairs of words that start alike. Each array has an entry for each pair."""

    pairs: np.ndarray  # the rows of the two words
    likeness: np.ndarray  # of their spellings, from 0 to 1
    endings: np.ndarray  # a hash of what follows the shared beginning in both
    scores: np.ndarray  # higher for words that are more alike and more frequent


class Relatives(NamedTuple):
    """The pairs of words that borrow from each other."""

    pairs: np.ndarray
    confidence: np.ndarray  # of each pair, from 0 to 1


def final_weights(filtered: FilteredCounts, resources: Resources) -> Weights:
    """The weights that a space is made of: each word's own, and then back-off if it was asked for."""
    weights = filtered.weights(resources)
    if not filtered.options.back_off:
        return weights
    return _backed_off(filtered, weights, resources)


def _backed_off(filtered: FilteredCounts, weights: Weights, resources: Resources) -> Weights:
    """Each word's weights with what it borrows. `weights` is used up."""
    candidates = _find_candidates(filtered, weights)
    offered = _strongest_contexts(weights, candidates.pairs.ravel(), filtered.options._lent_contexts, resources)
    relatives = _choose_relatives(filtered, candidates, offered, resources)
    del candidates  # to make room for the result
    if len(relatives.pairs) == 0:
        return weights
    return _borrow(filtered, weights, offered, relatives, resources)


def _log_frequency(frequency: np.ndarray) -> np.ndarray:
    return np.log(frequency + 1.0)


# ---- 1. Candidates ----


def _spellings(filtered: FilteredCounts) -> StringArray:
    """The words without their part-of-speech tags."""
    tokenizer = filtered.corpus_counts.tokenizer
    if not tokenizer.pos or filtered.options.back_off_reads_tags:
        return filtered.words
    return StringArray.from_strings(tokenizer.untagged(filtered.words.tolist()))


def _find_candidates(filtered: FilteredCounts, weights: Weights) -> Candidates:
    """Each word's likeliest pairs by spelling and frequency. A word without weights is in none."""
    spellings = _spellings(filtered)
    alphabetical_order = spellings.order()
    alphabetical = spellings.take(alphabetical_order)
    places, likeness, endings = prefix_pairs(alphabetical.data, alphabetical.offsets, REACH)
    pairs = alphabetical_order[places]

    has_weights = np.diff(weights.starts) > 0
    word_scores = np.where(has_weights, _log_frequency(filtered.frequency), 0)
    scores = likeness * word_scores[pairs[:, 0]] * word_scores[pairs[:, 1]]
    best = mutual_best_pairs(pairs, scores, word_count=len(weights), per_word=MAX_CANDIDATES)
    return Candidates(pairs[best], likeness[best], endings[best], scores[best])


# ---- 2. Offers ----


def _strongest_contexts(weights: Weights, rows: np.ndarray, count: int, resources: Resources) -> Weights:
    """Unit vectors of the `count` strongest contexts of some rows. The other rows are empty."""
    wanted = np.zeros(len(weights), np.int64)
    wanted[rows] = count
    writer = StrongestContexts(weights, wanted, resources.threads)
    costs = np.where(wanted > 0, np.diff(weights.starts), 0)
    return write_weights(writer, costs, weights.contexts, "matching", resources, source=weights.cells)


# ---- 3. Relatives ----


def _confidence(agreement: np.ndarray, endings: np.ndarray, rarer_frequency: np.ndarray) -> np.ndarray:
    """From 0 to 1. A rare word's contexts say little, so its pairs are also judged by others that end as they do."""
    trust = rarer_frequency / (rarer_frequency + HALF_TRUST_FREQUENCY)
    own_evidence = trust * agreement

    _, group = np.unique(endings, return_inverse=True)
    usual_agreement = np.bincount(group, weights=own_evidence) / (np.bincount(group, weights=trust) + PRIOR_PAIRS)

    evidence = own_evidence + (1 - trust) * usual_agreement[group]
    return np.clip((evidence - NO_CONFIDENCE) / (FULL_CONFIDENCE - NO_CONFIDENCE), 0, 1)


def _choose_relatives(
    filtered: FilteredCounts, candidates: Candidates, offered: Weights, resources: Resources
) -> Relatives:
    """The best of the candidates, now that their contexts have a say."""
    first, second = candidates.pairs.T
    unit_vectors = FactoredStorage(weights=offered, index=None, dim=offered.contexts, lengths=np.ones(len(offered)))
    cosines = unit_vectors.pair_cosines(first, second, resources)
    agreement = np.minimum(candidates.likeness * cosines / filtered.options._full_agreement, 1)

    rarer = np.maximum(first, second)  # rows are in falling order of frequency
    confidence = _confidence(agreement, candidates.endings, filtered.frequency[rarer])
    scores = candidates.scores * confidence
    best = mutual_best_pairs(candidates.pairs, scores, word_count=len(offered), per_word=MAX_RELATIVES)
    return Relatives(candidates.pairs[best], confidence[best])


# ---- 4. Borrowing ----


def _need(frequency: np.ndarray, donor_frequency: np.ndarray) -> np.ndarray:
    """From 0 to 1. A word takes little if it is well known, or better known than its donor."""
    relative_need = np.sqrt(donor_frequency / (donor_frequency + frequency))
    absolute_need = (1 + frequency / WELL_KNOWN_FREQUENCY) ** NEED_POWER
    return relative_need * absolute_need


def _borrow(
    filtered: FilteredCounts, weights: Weights, offered: Weights, relatives: Relatives, resources: Resources
) -> Weights:
    """Add to each word's weights the strongest contexts that its donors offer. `weights` is used up."""
    word_count = len(weights)
    frequency = filtered.frequency
    max_borrowed = filtered.options._lent_contexts

    # Each pair gives two entries, one for each direction.
    borrowers = relatives.pairs.ravel()
    donors = relatives.pairs[:, ::-1].ravel()
    confidence = np.repeat(relatives.confidence, 2)
    donor_weights = confidence * _log_frequency(frequency[donors])

    # The length of what a word borrows, as a share of its own, is the most that any one donor would give it.
    need = _need(frequency[borrowers], frequency[donors])
    shares = np.zeros(word_count)
    np.maximum.at(shares, borrowers, filtered.options.back_off * confidence * need)

    order = np.argsort(borrowers * word_count + donors)  # by borrower, and then by donor
    writer = Borrower(
        weights,
        offered=offered,
        donor_offsets=offsets_of(np.bincount(borrowers, minlength=word_count)),
        donors=donors[order],
        donor_weights=donor_weights[order],
        shares=shares,
        max_borrowed=max_borrowed,
        threads=resources.threads,
    )
    offer_sizes = np.diff(offered.starts)[donors]
    cells_offered = np.bincount(borrowers, weights=offer_sizes, minlength=word_count).astype(np.int64)
    costs = np.diff(weights.starts) + cells_offered
    growth = int(np.minimum(cells_offered, max_borrowed).sum())
    return write_weights(writer, costs, weights.contexts, "borrowing", resources, source=weights.cells, growth=growth)
