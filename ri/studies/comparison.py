"""Which words two corpora use differently.

Even in two samples of one text, a word's contexts differ by chance, and the more so the rarer it is. So a word's
cosine between the corpora is set against the cosine that chance would leave it. That shortfall is then set against
those of its peers, the words of like frequency.
"""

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

SAME_WORDS = ("tokenizer lowercase", "tokenizer phrases")
SAME_SETTINGS = (*COUNTING, "narrow_weight", "ngrams", "weighting", "smoothing", "shift", *SAME_WORDS)

# A word that makes up more than both of these, in both corpora, is a function word, and has no peers.
FUNCTION_WORD_SHARE = 0.004  # of the tokens
FUNCTION_WORD_TIMES_MEDIAN = 5  # since in a small corpus every word has a large share

FEWEST_WORDS = 5  # that can be compared, for a median and a spread to be taken
PEERS_ON_EACH_SIDE = 100
PEER_WINDOW_STEP = 10  # quantiles are taken at every tenth word, and interpolated between those
MEDIAN_AND_ONE_SIGMA = (0.1587, 0.5, 0.8413)  # the quantiles of a normal distribution at -1, 0 and 1
SMALLEST_SPREAD = 0.01  # or else peers that agree closely would make any shortfall a large effect
SMALLEST_LOSS = 0.025  # of shortfall^2 / repeatable cosine; random halves of a corpus rarely reach it
SMALLEST_SQUARED_LENGTH = 1e-30  # so that an empty row is not divided by zero
MIN_EFFECT = 2.0  # the default of `min_effect`
LOWEST_MIN_EFFECT = -100
CONTEXTS_LISTED = 5  # for each side of a change

SparseRows = Any  # a scipy.sparse.csr_array, with a row for each word and a column for each context


class Change(NamedTuple):
    """A word that two corpora use differently.

    Attributes
    ----------
    word : str
        The word.
    effect : float
        How far ``cosine`` falls short of ``expected``, in standard deviations among words of like frequency.
    cosine : float
        The cosine between the word's context weights in the two spaces.
    expected : float
        The cosine that a word with such counts typically has.
    count_a, count_b : int
        How often the word occurs in each corpus.
    more_in_a, more_in_b : tuple of str
        Up to five contexts that weigh more in that space than in the other, with the largest difference first.
    """

    word: str
    effect: float
    cosine: float
    expected: float
    count_a: int
    count_b: int
    more_in_a: tuple[str, ...]
    more_in_b: tuple[str, ...]


class _Usage(NamedTuple):
    """How one corpus uses the words that are compared. Each field has an entry for each word."""

    rows: np.ndarray  # in the space
    counts: np.ndarray
    unit_weights: SparseRows  # in the columns that both corpora share
    repeatable_share: np.ndarray  # of the squared weights, which a second sample of the text would have too

    def has_weights(self) -> np.ndarray:
        return np.diff(self.unit_weights.indptr) > 0

    def take(self, words: np.ndarray) -> _Usage:
        return _Usage(self.rows[words], self.counts[words], self.unit_weights[words], self.repeatable_share[words])


def _frequency_of(space: Space) -> np.ndarray:
    assert space.frequency is not None  # as in every space that keeps counts
    return space.frequency


def _comparable_rows(a: Space, b: Space, min_count: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows, in each space, of the words that both have often enough and that are not function words."""
    frequency_a = _frequency_of(a)
    frequency_b = _frequency_of(b)
    row_in_b = np.array([b._lexicon.rows.get(word, -1) for word in a.words])
    counts_in_b = np.where(row_in_b >= 0, frequency_b[row_in_b], 0)
    is_comparable = np.minimum(frequency_a, counts_in_b) >= min_count
    if is_comparable.any():
        shares = np.minimum(frequency_a / frequency_a.sum(), counts_in_b / frequency_b.sum())
        median_share = np.median(shares[is_comparable])
        is_comparable &= shares < max(FUNCTION_WORD_SHARE, FUNCTION_WORD_TIMES_MEDIAN * median_share)
    return np.flatnonzero(is_comparable), row_in_b[is_comparable]


def _for_each_cell(row_values: np.ndarray, matrix: SparseRows) -> np.ndarray:
    """Each row's value, once for each cell that the matrix stores in that row."""
    return np.repeat(row_values, np.diff(matrix.indptr))


def _weights_without_itself(filtered: FilteredCounts, rows: np.ndarray, resources: Resources) -> SparseRows:
    """Some words' weights. A word recurs near itself whatever it means, so that context is left out."""
    weights = filtered.weights(resources, rows).to_scipy()
    words = filtered.words.take(rows).tolist()
    own_columns = np.array([filtered.context_ids.get(word, -1) for word in words], np.int64)
    weights.data[weights.indices == _for_each_cell(own_columns, weights)] = 0
    weights.eliminate_zeros()
    return weights


def _repeatable_sums(squares: SparseRows, counts: np.ndarray, is_logarithmic: bool) -> np.ndarray:
    """Each row's sum of squared weights, less what is owed to chance. `counts` has the count of each stored cell.

    A context that was seen once may never come again, and the log of a count n has a variance of about 2 / n bits.
    """
    chance_to_recur = np.maximum(1 - 1 / counts, 0)
    noise = 2 / counts if is_logarithmic else 0
    repeatable = squares.copy()
    repeatable.data = chance_to_recur * np.maximum(squares.data - noise, 0)
    return repeatable.sum(axis=1)


def _usage_in(
    space: Space, filtered: FilteredCounts, rows: np.ndarray, shared_columns: dict[str, int], resources: Resources
) -> _Usage:
    """The usage of some rows of a space. `shared_columns` numbers the contexts of both spaces by their names."""
    weights = _weights_without_itself(filtered, rows, resources)
    squares = weights * weights
    squared_lengths = np.maximum(squares.sum(axis=1), SMALLEST_SQUARED_LENGTH)

    counts_of_weights = (weights != 0) * filtered.counts(resources, rows).to_scipy()
    is_logarithmic = filtered.options.weighting in PMI_WEIGHTINGS
    repeatable_share = _repeatable_sums(squares, counts_of_weights.data, is_logarithmic) / squared_lengths

    shared_column_of = np.array([shared_columns[context] for context in filtered.context_ids], np.int64)
    unit_values = weights.data / _for_each_cell(np.sqrt(squared_lengths), weights)
    unit_weights = Weights.from_csr(weights.indptr, shared_column_of[weights.indices], unit_values, len(shared_columns))
    return _Usage(rows, _frequency_of(space)[rows], unit_weights.to_scipy(), repeatable_share)


def _usages(a: Space, b: Space, min_count: int, threads: int | None) -> tuple[_Usage, _Usage, list[str]]:
    """How each space uses the words that can be compared, and the name of the context in each column."""
    rows_a, rows_b = _comparable_rows(a, b, check_int("min_count", min_count, 1))
    resources = Resources.resolve(threads)
    filtered_a = a._filtered_counts(resources)
    filtered_b = b._filtered_counts(resources)
    contexts = list(filtered_a.context_ids | filtered_b.context_ids)
    shared_columns = {context: column for column, context in enumerate(contexts)}
    usage_a = _usage_in(a, filtered_a, rows_a, shared_columns, resources)
    usage_b = _usage_in(b, filtered_b, rows_b, shared_columns, resources)

    usable = np.flatnonzero(usage_a.has_weights() & usage_b.has_weights())
    if len(usable) < FEWEST_WORDS:
        raise ValueError(f"only {len(usable)} words have vectors and {min_count} occurrences in both; lower min_count")
    return usage_a.take(usable), usage_b.take(usable), contexts


def _median_and_spread_of_peers(values: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each word, the median of the values of the words nearest in size, and their robust standard deviation."""
    by_size = np.argsort(sizes, kind="stable")
    width = min(2 * PEERS_ON_EACH_SIDE + 1, len(values))
    windows = np.lib.stride_tricks.sliding_window_view(values[by_size], width)[::PEER_WINDOW_STEP]
    low, median, high = np.quantile(windows, MEDIAN_AND_ONE_SIGMA, axis=1)

    window_centers = np.arange(len(windows)) * PEER_WINDOW_STEP + width // 2
    rank_by_size = np.argsort(by_size)
    medians = np.interp(rank_by_size, window_centers, median)
    spreads = np.interp(rank_by_size, window_centers, (high - low) / 2)
    return medians, np.maximum(spreads, SMALLEST_SPREAD)


def _largest_gains(gains: np.ndarray, columns: np.ndarray, contexts: list[str]) -> tuple[str, ...]:
    """The contexts of the cells with the largest positive gains."""
    largest = np.argsort(-gains, kind="stable")[:CONTEXTS_LISTED]
    return tuple(contexts[columns[cell]] for cell in largest if gains[cell] > 0)


def compare(
    a: Space, b: Space, k: int = 20, *, min_count: int = 20, min_effect: float = MIN_EFFECT, threads: int | None = None
) -> Table[Change]:
    """List the words whose contexts differ most between two spaces.

    Contexts are matched by name, and their weights are compared before any projection, SVD or back-off, so nothing
    has to be aligned. A word is judged against the 200 words of most similar frequency, and must also have lost
    enough in absolute terms. Function words are left out: those that make up over 0.4% of both corpora, and are
    far above the median. A change of topic counts as a change of use.

    Parameters
    ----------
    a, b : Space
        Spaces that keep counts, from `RandomIndexing`, `Counts` or `SVD`. They must count and weigh alike, and their
        contexts cannot be documents or sentences.
    k : int, default 20
        The most words to list.
    min_count : int, default 20
        How often a word must occur in each corpus.
    min_effect : float, default 2.0
        The smallest effect to list, in standard deviations.
    threads : int, optional
        The number of threads. All by default.

    Returns
    -------
    Table of Change
        The words that changed, with the largest effect first. It is empty if none did.

    Raises
    ------
    ValueError
        If the spaces' settings differ, or if fewer than five words can be compared.

    Examples
    --------
    >>> both = ["cats drink milk", "dogs chase sticks", "birds build nests"] * 30
    >>> a = ri.build(both + ["mouse eats cheese", "rat eats cheese"] * 30, ri.Counts(context="window"))
    >>> b = ri.build(both + ["mouse clicks icons", "pen clicks icons"] * 30, ri.Counts(context="window"))
    >>> (change,) = ri.compare(a, b)
    >>> change.word, change.more_in_a, change.more_in_b
    ('mouse', ('eats', 'cheese'), ('clicks', 'icons'))
    """
    check_same_settings(a, b, "compare", SAME_SETTINGS)
    if a.method.context in BY_DOCUMENT:
        raise ValueError("two corpora share no documents; compare spaces whose contexts are words")
    usage_a, usage_b, contexts = _usages(a, b, min_count, threads)
    min_effect = check_float("min_effect", min_effect, LOWEST_MIN_EFFECT)
    k = check_int("k", k, 1)

    cosines = (usage_a.unit_weights * usage_b.unit_weights).sum(axis=1)
    repeatable_cosines = np.sqrt(usage_a.repeatable_share * usage_b.repeatable_share)
    shortfalls = repeatable_cosines - cosines
    sample_sizes = 1 / (1 / usage_a.counts + 1 / usage_b.counts)  # the two samples' variances add up
    usual_shortfalls, spreads = _median_and_spread_of_peers(shortfalls, sample_sizes)
    effects = (shortfalls - usual_shortfalls) / spreads

    has_lost_enough = shortfalls > np.sqrt(SMALLEST_LOSS * repeatable_cosines)
    changed = np.flatnonzero(has_lost_enough & (effects >= min_effect))
    most_changed = changed[np.argsort(-effects[changed], kind="stable")][:k]

    changes = Table[Change](columns=Change._fields)
    for index in most_changed.tolist():
        difference = usage_a.unit_weights[[index]] - usage_b.unit_weights[[index]]
        change = Change(
            word=a.words[usage_a.rows[index]],
            effect=float(effects[index]),
            cosine=float(cosines[index]),
            expected=float(repeatable_cosines[index] - usual_shortfalls[index]),
            count_a=int(usage_a.counts[index]),
            count_b=int(usage_b.counts[index]),
            more_in_a=_largest_gains(difference.data, difference.indices, contexts),
            more_in_b=_largest_gains(-difference.data, difference.indices, contexts),
        )
        changes.append(change)
    return changes
