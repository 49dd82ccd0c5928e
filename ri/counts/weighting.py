"""The weightings: one function for each, which `TERMS_BY_WEIGHTING` finds by name.

Python never visits a cell. A weighting's function works out one term for each word and one for each
context, and names the `Form` in which a kernel combines those with each count. The forms are
listed in `ri/_native/counts/weighting.pyx`.

To add a weighting, write its function, enter it in the table at the end of this file, and add its
name to `ri.counts.options.WEIGHTINGS`. tests/test_weightings.py then wants its formula in plain NumPy.

In the formulas below n is a count, R and C are the sums of its row and column, N is the total, and
f is a frequency in the corpus. They are those of docs/methods.md.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ri._native.counts.weighting import Form, Measure
from ri.counts.options import BY_DOCUMENT, GIVEN_DOCUMENTS, CountOptions

DAMPING = 60  # from Sahlgren's own random indexing
MIN_ENTROPY_WEIGHT = 1e-6  # a smaller one is that of an even spread, but for rounding

SOFT_PRIOR = 0.5  # occurrences added to a count and to its expectation
SOFT_MIN_RATIO = 1.25  # of those two; below it is mostly noise
HALF_WEIGHT_FREQUENCY = 10  # occurrences of a context that has half weight
HALF_SHIFT_SHARE = 0.0005  # the share of the text at which a word's shift is halved; "the" would keep too few contexts


class Sums(NamedTuple):
    """A `Measure` of the counts, summed along each row and each column."""

    of_words: np.ndarray
    of_contexts: np.ndarray


class Statistics(NamedTuple):
    """What a weighting may know of the counts or, with the mixed context, of one part of them."""

    sums: Callable[[Measure], Sums]  # a function, since each measure costs a pass over the counts
    word_count: int
    context_count: int
    distinct_words: int  # in the corpus, with those that got no vector
    word_frequency: np.ndarray
    context_word_frequency: np.ndarray | None  # None if the contexts are not words

    def context_frequency(self) -> np.ndarray:
        """f of each context: that of its word, or else C."""
        if self.context_word_frequency is None:
            return self.sums(Measure.COUNT).of_contexts
        return self.context_word_frequency


class Terms(NamedTuple):
    """All that a kernel needs to turn counts into weights. A single number stands for every word or context."""

    form: Form
    of_words: np.ndarray | float = 1.0  # the form's a; two columns for SOFT_PMI
    of_contexts: np.ndarray | float = 1.0  # its b; three columns for SOFT_PMI
    constant: float = 0.0  # its k
    factor: float = 1.0  # of the finished weight


def _ones_for_zeros(sums: np.ndarray) -> np.ndarray:
    """An empty row or column has no cell to weigh, so its term may be anything finite."""
    return np.where(sums > 0, sums, 1)


def _log2(values: np.ndarray) -> np.ndarray:
    return np.log2(_ones_for_zeros(values))


# ---- Counts and frequencies ----


def count(statistics: Statistics, options: CountOptions) -> Terms:
    """n"""
    return Terms(Form.PRODUCT)


def log(statistics: Statistics, options: CountOptions) -> Terms:
    """log2(1 + n)"""
    return Terms(Form.LOG_PRODUCT)


def dice(statistics: Statistics, options: CountOptions) -> Terms:
    """2 n / (f(word) + f(context))"""
    return Terms(Form.DICE, of_words=statistics.word_frequency, of_contexts=statistics.context_frequency())


def damped(statistics: Statistics, options: CountOptions) -> Terms:
    """n exp(-60 f(context) / V), for V distinct words."""
    damping = np.exp(-DAMPING * statistics.context_frequency() / statistics.distinct_words)
    return Terms(Form.PRODUCT, of_contexts=damping)


# ---- Counts against chance ----


def _smoothed_shares(context_sums: np.ndarray, options: CountOptions) -> np.ndarray:
    """The smoothed distribution of the contexts: C^smoothing / sum(C^smoothing)."""
    assert options.smoothing is not None
    powers = np.where(context_sums > 0, context_sums**options.smoothing, 0)
    return powers / _ones_for_zeros(powers.sum())


def pmi(statistics: Statistics, options: CountOptions) -> Terms:
    """log2(n / E) - shift, where the expected count E is R times the context's smoothed share."""
    assert options.shift is not None
    sums = statistics.sums(Measure.COUNT)
    return Terms(
        Form.PMI,
        of_words=-_log2(sums.of_words) - options.shift,
        of_contexts=-_log2(_smoothed_shares(sums.of_contexts, options)),
    )


def ppmi(statistics: Statistics, options: CountOptions) -> Terms:
    """PMI, where it is positive."""
    return pmi(statistics, options)._replace(form=Form.POSITIVE_PMI)


def discounted_ppmi(statistics: Statistics, options: CountOptions) -> Terms:
    """Positive PMI, times n / (n + 1)."""
    return ppmi(statistics, options)._replace(constant=1.0)


def soft_ppmi(statistics: Statistics, options: CountOptions) -> Terms:
    """log2((n + 0.5) / (max(2^s E, R C / N) + 0.5)) f / (f + 10), where the shift s fades for frequent words.

    The terms have the names that `SoftPmiWeigher` gives them.
    """
    assert options.shift is not None
    sums = statistics.sums(Measure.COUNT)
    total = _ones_for_zeros(sums.of_contexts.sum())

    plain_sum = sums.of_words
    faded_shift = options.shift * HALF_SHIFT_SHARE / (HALF_SHIFT_SHARE + plain_sum / total)
    shifted_sum = plain_sum * 2**faded_shift

    smoothed_share = _smoothed_shares(sums.of_contexts, options)
    share = sums.of_contexts / total
    frequency = statistics.context_frequency()
    reliability = frequency / (frequency + HALF_WEIGHT_FREQUENCY)
    return Terms(
        Form.SOFT_PMI,
        of_words=np.column_stack([shifted_sum, plain_sum]),
        of_contexts=np.column_stack([smoothed_share, share, reliability]),
        constant=SOFT_PRIOR,
    )


def log_likelihood(statistics: Statistics, options: CountOptions) -> Terms:
    """Dunning's G2, where n is above R C / N."""
    sums = statistics.sums(Measure.COUNT)
    total = float(sums.of_contexts.sum())
    return Terms(Form.LIKELIHOOD, of_words=sums.of_words, of_contexts=sums.of_contexts, constant=total)


# ---- From document retrieval ----
#
# These weigh an item by how it is spread over D documents. Where the contexts are documents or
# sentences, the items are the words. Otherwise they are the contexts, and the words are their documents.


def _contexts_are_documents(options: CountOptions) -> bool:
    return options.context in (*BY_DOCUMENT, GIVEN_DOCUMENTS)


def _document_count(statistics: Statistics, options: CountOptions) -> int:
    return statistics.context_count if _contexts_are_documents(options) else statistics.word_count


def _item_sums(measure: Measure, statistics: Statistics, options: CountOptions) -> np.ndarray:
    sums = statistics.sums(measure)
    return sums.of_words if _contexts_are_documents(options) else sums.of_contexts


def _item_terms(form: Form, item_weights: np.ndarray, options: CountOptions) -> Terms:
    if _contexts_are_documents(options):
        return Terms(form, of_words=item_weights)
    return Terms(form, of_contexts=item_weights)


def tf_idf(statistics: Statistics, options: CountOptions) -> Terms:
    """n log2(D / df), for an item that is in df documents."""
    document_frequency = _item_sums(Measure.PRESENCE, statistics, options)
    idf = _log2(_document_count(statistics, options) / _ones_for_zeros(document_frequency))
    return _item_terms(Form.PRODUCT, idf, options)


def log_entropy(statistics: Statistics, options: CountOptions) -> Terms:
    """log2(1 + n) (1 - H / log2(D)), for an item whose spread has the entropy H."""
    totals = _item_sums(Measure.COUNT, statistics, options)
    n_log_n = _item_sums(Measure.N_LOG_N, statistics, options)
    entropy = _log2(totals) - n_log_n / _ones_for_zeros(totals)
    max_entropy = np.log2(max(_document_count(statistics, options), 2))  # a single document would give 0
    item_weights = 1 - entropy / max_entropy
    item_weights[item_weights < MIN_ENTROPY_WEIGHT] = 0
    return _item_terms(Form.LOG_PRODUCT, item_weights, options)


TERMS_BY_WEIGHTING: dict[str, Callable[[Statistics, CountOptions], Terms]] = {
    "count": count,
    "log": log,
    "dice": dice,
    "damped": damped,
    "pmi": pmi,
    "ppmi": ppmi,
    "discounted-ppmi": discounted_ppmi,
    "soft-ppmi": soft_ppmi,
    "log-likelihood": log_likelihood,
    "tf-idf": tf_idf,
    "log-entropy": log_entropy,
}
