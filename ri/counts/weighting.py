"""The formulas of the weightings, as the terms that the compiled weighers combine with each count."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ri._native.counts.weighting import Form, Measure
from ri.counts.options import BY_DOCUMENT, PMI_WEIGHTINGS, CountOptions

DAMPING = 60  # from Sahlgren's own random indexing
PRIOR = 0.5  # occurrences added to a count and to its expectation
FLOOR = 1.25  # of their ratio; below it is mostly noise
RARE = 10  # occurrences of a context that has half weight
FADE = 0.0005  # the share of the text at which a word's shift is halved; "the" would keep too few contexts

Sums = Callable[[Measure], tuple[np.ndarray, np.ndarray]]  # of each word, and of each context


class Terms(NamedTuple):
    """For SOFT_PMI, a word has two terms and a context three."""

    form: Form
    of_words: np.ndarray | float = 1.0
    of_contexts: np.ndarray | float = 1.0
    constant: float = 0.0
    factor: float = 1.0  # of the finished weight


def _log2(values: np.ndarray) -> np.ndarray:
    """An empty row or column has no cell to weigh, so its term may be anything finite."""
    return np.log2(np.where(values > 0, values, 1))


def _pmi(options: CountOptions, sums: Sums, contexts: np.ndarray | None) -> Terms:
    """log2(p(w, c) / (p(w) p'(c))) - shift, where p' is the smoothed context distribution."""
    smoothing, shift = options.smoothing, options.shift
    assert smoothing is not None and shift is not None
    rows, columns = sums(Measure.COUNT)
    smoothed = np.where(columns > 0, columns**smoothing, 0)
    smoothed /= smoothed.sum() or 1
    if options.weighting == "soft-ppmi":
        total, seen = columns.sum() or 1, columns if contexts is None else contexts
        of_words = np.column_stack([rows * 2 ** (shift * FADE / (FADE + rows / total)), rows])
        return Terms(Form.SOFT_PMI, of_words, np.column_stack([smoothed, columns / total, seen / (seen + RARE)]), PRIOR)
    form = Form.PMI if options.weighting == "pmi" else Form.POSITIVE_PMI
    return Terms(form, -_log2(rows) - shift, -_log2(smoothed), float(options.weighting == "discounted-ppmi"))


def _spread(options: CountOptions, sums: Sums, shape: tuple[int, int]) -> Terms:
    """tf-idf and log-entropy. The "term" is the word among documents, and otherwise the context."""
    axis = 0 if options.context in BY_DOCUMENT else 1
    if options.weighting == "tf-idf":
        present = sums(Measure.PRESENCE)
        form, weights = Form.PRODUCT, _log2(shape[1 - axis] / np.maximum(present[axis], 1))
    else:
        totals = sums(Measure.COUNT)
        entropy = _log2(totals[axis]) - sums(Measure.N_LOG_N)[axis] / np.where(totals[axis] > 0, totals[axis], 1)
        form, weights = Form.LOG_PRODUCT, 1 - entropy / np.log2(max(shape[1 - axis], 2))
        weights[weights < 1e-6] = 0  # an even spread, but for rounding
    return Terms(form, 1.0, weights) if axis else Terms(form, weights, 1.0)


def terms(
    options: CountOptions,
    sums: Sums,
    shape: tuple[int, int],
    words: np.ndarray,
    contexts: np.ndarray | None,
    distinct: int,
) -> Terms:
    """`words` and `contexts` are corpus frequencies; `distinct` is the number of words seen."""
    if options.weighting in PMI_WEIGHTINGS:
        return _pmi(options, sums, contexts)
    if options.weighting in ("tf-idf", "log-entropy"):
        return _spread(options, sums, shape)
    if options.weighting == "log-likelihood":
        rows, columns = sums(Measure.COUNT)
        return Terms(Form.LIKELIHOOD, rows, columns, float(columns.sum()))
    if options.weighting in ("count", "log"):
        return Terms(Form.PRODUCT if options.weighting == "count" else Form.LOG_PRODUCT)
    contexts = sums(Measure.COUNT)[1] if contexts is None else contexts
    if options.weighting == "dice":
        return Terms(Form.DICE, words, contexts)
    return Terms(Form.PRODUCT, 1.0, np.exp(-DAMPING * contexts / distinct))
