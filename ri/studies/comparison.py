"""Which words two corpora use differently."""

from typing import Any, NamedTuple

import numpy as np

from ri._support.checks import check_float, check_int
from ri._support.resources import Resources
from ri._support.table import Table
from ri.counts.filtered_counts import FilteredCounts
from ri.counts.matrices import Weights
from ri.counts.options import BY_DOCUMENT, COUNTING, PMI_WEIGHTINGS
from ri.methods.update import check_same_settings
from ri.space.space import Space

SAME_SETTINGS = (*COUNTING, "narrow_weight", "ngrams", "weighting", "smoothing", "shift", "tokenizer lowercase")
PEERS = 100  # words of like frequency on each side
FUNCTION_WORD = 0.004  # of the tokens, in both corpora; such a word has no peers
MIN_EFFECT = 2.0
SMALLEST_SPREAD = 0.01
SMALLEST_LOSS = 0.025  # of (repeatable - cosine)^2 / repeatable; random halves of a corpus rarely reach it


class Change(NamedTuple):
    word: str
    effect: float  # how far the cosine falls short, in standard deviations of words of like frequency
    cosine: float
    expected: float  # the cosine that such a word typically has
    count_a: int
    count_b: int
    more_in_a: tuple[str, ...]
    more_in_b: tuple[str, ...]


def _unit_rows(
    filtered: FilteredCounts, rows: np.ndarray, labels: dict[str, int], resources: Resources
) -> tuple[Any, np.ndarray]:
    """Some words' own weights in the columns that `labels` gives, and the share of each that would repeat.

    A context seen once may never come again, and the log of a count n has a variance of about 2 / n bits.
    A word recurs near itself whatever it means, so that context is left out.
    """
    matrix, counts = filtered.weights(resources, rows).to_scipy(), filtered.counts(resources, rows).to_scipy()
    itself = np.array([filtered.context_ids.get(word, -1) for word in filtered.words.take(rows).tolist()], np.int64)
    matrix.data[matrix.indices == np.repeat(itself, np.diff(matrix.indptr))] = 0
    matrix.eliminate_zeros()
    squares, n = matrix * matrix, (matrix != 0) * counts
    totals = np.maximum(squares.sum(axis=1), 1e-30)
    noise = 2 / n.data * (filtered.options.weighting in PMI_WEIGHTINGS)
    squares.data = np.maximum(1 - 1 / n.data, 0) * np.maximum(squares.data - noise, 0)
    columns = np.array([labels[label] for label in filtered.context_ids], np.int64)[matrix.indices]
    values = matrix.data / np.repeat(np.sqrt(totals), np.diff(matrix.indptr))
    return Weights.from_csr(matrix.indptr, columns, values, len(labels)).to_scipy(), squares.sum(axis=1) / totals


def _among_peers(values: np.ndarray, size: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The median of the values of the words nearest in size, and their spread as a standard deviation."""
    order, width = np.argsort(size, kind="stable"), min(2 * PEERS + 1, len(values))
    windows = np.lib.stride_tricks.sliding_window_view(values[order], width)[::10]
    low, middle, high = np.quantile(windows, [0.1587, 0.5, 0.8413], axis=1)
    at, centres = np.argsort(order), np.arange(len(windows)) * 10 + width // 2
    return np.interp(at, centres, middle), np.maximum(np.interp(at, centres, (high - low) / 2), SMALLEST_SPREAD)


def compare(
    a: Space, b: Space, k: int = 20, *, min_count: int = 20, min_effect: float = MIN_EFFECT, threads: int | None = None
) -> Table[Change]:
    """The k words whose contexts differ most between two spaces, against words of like frequency.

    Contexts are matched by name, so nothing has to be aligned.
    """
    check_same_settings(a, b, "compare", SAME_SETTINGS)
    if a.method.context in BY_DOCUMENT:
        raise ValueError("two corpora share no documents; compare spaces whose contexts are words")
    assert a.frequency is not None and b.frequency is not None
    pairs = np.array([(row, b._lexicon.rows.get(word, -1)) for row, word in enumerate(a.words)])
    counts = np.column_stack([a.frequency[pairs[:, 0]], np.append(b.frequency, 0)[pairs[:, 1]]])
    enough = counts.min(axis=1) >= check_int("min_count", min_count, 1)
    shares = (counts / [a.frequency.sum(), b.frequency.sum()]).min(axis=1)
    enough &= shares < max(FUNCTION_WORD, 5 * np.median(shares[enough]) if enough.any() else 0)
    resources = Resources.resolve(threads)
    filtered_a, filtered_b = a._filtered_counts(resources), b._filtered_counts(resources)
    labels = {label: i for i, label in enumerate(filtered_a.context_ids | filtered_b.context_ids)}
    first, firm_a = _unit_rows(filtered_a, pairs[enough, 0], labels, resources)
    second, firm_b = _unit_rows(filtered_b, pairs[enough, 1], labels, resources)
    usable = np.flatnonzero(np.diff(first.indptr) * np.diff(second.indptr) != 0)
    if len(usable) < 5:
        raise ValueError(f"only {len(usable)} words have vectors and {min_count} occurrences in both; lower min_count")
    pairs, counts, first, second = (pairs[enough][usable], counts[enough][usable], first[usable], second[usable])

    cosines, repeatable = (first * second).sum(axis=1), np.sqrt(firm_a * firm_b)[usable]
    shortfall = repeatable - cosines
    usual, spread = _among_peers(shortfall, 1 / (1 / counts).sum(axis=1))
    effects, names, changes = (shortfall - usual) / spread, list(labels), Table[Change]()
    real = (shortfall > np.sqrt(SMALLEST_LOSS * repeatable)) & (effects >= check_float("min_effect", min_effect, -100))
    for i in np.flatnonzero(real)[np.argsort(-effects[real], kind="stable")][: check_int("k", k, 1)].tolist():
        gap = first[[i]] - second[[i]]
        sides = (
            tuple(names[gap.indices[j]] for j in np.argsort(-side, kind="stable")[:5] if side[j] > 0)
            for side in (gap.data, -gap.data)
        )
        numbers = float(effects[i]), float(cosines[i]), float(repeatable[i] - usual[i])
        changes.append(Change(a.words[pairs[i, 0]], *numbers, int(counts[i, 0]), int(counts[i, 1]), *sides))
    return changes
