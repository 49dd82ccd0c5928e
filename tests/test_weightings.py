"""Each weighting against its formula in docs/methods.md, written out for a dense matrix."""

from typing import NamedTuple

import numpy as np
import pytest
from helpers import kept_words, random_documents, window_pairs

import ri
from ri.counts.options import WEIGHTINGS
from ri.counts.weighting import TERMS_BY_WEIGHTING


class DenseCounts(NamedTuple):
    """The words are also the contexts, in the same order."""

    n: np.ndarray
    frequency: np.ndarray
    distinct_words: int

    @property
    def row_sums(self):
        return self.n.sum(axis=1, keepdims=True)

    @property
    def column_sums(self):
        return self.n.sum(axis=0, keepdims=True)

    def expected(self, smoothing=1):
        return self.row_sums * self.column_sums**smoothing / np.sum(self.column_sums**smoothing)


def dice(counts):
    return 2 * counts.n / (counts.frequency[:, None] + counts.frequency)


def damped(counts):
    return counts.n * np.exp(-60 * counts.frequency / counts.distinct_words)


def pmi(counts):
    return np.where(counts.n > 0, np.log2(counts.n / counts.expected()), 0)


def discounted_ppmi(counts):
    shifted_pmi = np.log2(counts.n / counts.expected(smoothing=0.75)) - 1
    return np.maximum(shifted_pmi, 0) * counts.n / (counts.n + 1)


def soft_ppmi(counts):
    shift = 1.5 * 0.0005 / (0.0005 + counts.row_sums / counts.n.sum())
    expected = np.maximum(2**shift * counts.expected(smoothing=0.75), counts.expected())
    ratio = (counts.n + 0.5) / (expected + 0.5)
    weights = np.where(ratio > 1.25, np.log2(ratio), 0)

    plain_ratio = (counts.n + 0.5) / (counts.expected() + 0.5)
    above_chance = np.maximum(np.log2(plain_ratio), 0)
    weights = np.where(weights.any(axis=1, keepdims=True), weights, above_chance)
    return weights * counts.frequency / (counts.frequency + 10)


def log_likelihood(counts):
    def contingency_table(n):
        neither = counts.n.sum() - counts.row_sums - counts.column_sums + n
        return np.array([n, counts.row_sums - n, counts.column_sums - n, neither])

    observed = contingency_table(counts.n)
    expected = contingency_table(counts.expected())
    g2 = 2 * np.nan_to_num(observed * np.log(observed / expected)).sum(axis=0)
    return np.where(counts.n > counts.expected(), g2, 0)


def tf_idf(counts):
    document_frequency = np.count_nonzero(counts.n, axis=0)
    return counts.n * np.log2(len(counts.n) / document_frequency)


def log_entropy(counts):
    shares = counts.n / counts.column_sums
    entropy = -np.nansum(shares * np.log2(shares), axis=0)
    return np.log2(1 + counts.n) * (1 - entropy / np.log2(len(counts.n)))


FORMULAS = {
    "count": lambda counts: counts.n,
    "log": lambda counts: np.log2(1 + counts.n),
    "dice": dice,
    "damped": damped,
    "pmi": pmi,
    "ppmi": lambda counts: np.maximum(pmi(counts), 0),
    "discounted-ppmi": discounted_ppmi,
    "soft-ppmi": soft_ppmi,
    "log-likelihood": log_likelihood,
    "tf-idf": tf_idf,
    "log-entropy": log_entropy,
}


def count_naively(documents, method):
    row_of = {word: row for row, word in enumerate(kept_words(documents, method))}
    counts = np.zeros((len(row_of), len(row_of)))
    for word, context, _, amount in window_pairs(documents, method):
        counts[row_of[word], row_of[context]] += amount
    return counts


def test_the_options_offer_exactly_the_weightings_that_exist():
    assert set(WEIGHTINGS) == set(TERMS_BY_WEIGHTING)


@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_weights_follow_their_formulas(weighting):
    documents = random_documents(np.random.default_rng(0), 400, 1500, 80)
    method = ri.Counts(weighting=weighting, window=(2, 3), min_count=8)
    space = ri.build(documents, method)

    distinct_words = len(set().union(*documents))
    counts = DenseCounts(count_naively(documents, method), space.frequency, distinct_words)
    with np.errstate(all="ignore"):
        expected = FORMULAS[weighting](counts)
    np.testing.assert_allclose(space.vectors(), expected, rtol=1e-5, atol=1e-5)


def test_pmi_takes_a_smoothing_and_a_shift():
    text = [["a", "b"]] * 6 + [["c", "d"]]
    space = ri.build(text, ri.Counts(weighting="ppmi", smoothing=0.5, shift=1, min_count=1, window=1))
    weights, labels = space.to_sparse()
    assert weights[space.index("c"), labels.index("d")] == pytest.approx(np.log2(2 * 6**0.5 + 2) - 1)
