"""Checking a ready-made matrix of counts, and packing it as a model keeps its counts."""

import numbers
import warnings
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
lazy from scipy.sparse import csr_array, issparse

from ri._native.counts.counting import PairCounter
from ri._support.resources import Resources
from ri._support.string_array import StringArray, offsets_of
from ri.corpus.token_stream import Totals
from ri.corpus.tokenizer import Tokenizer
from ri.counts.corpus_counts import CorpusCounts
from ri.counts.matrices import PACKED_CELL_BYTES, Addend, PackedCounts, add_counts, write_rows

MAX_SUM = 200 * 10**9  # of a row or a column; beyond it, the fixed-point sum of n log2(n) overflows
NAMES_SHOWN = 3

AS_VECTORS = (
    "if these are weights, use them as vectors, by ri.Space.from_vectors(words, matrix) "
    "or by giving a command the table in place of a model"
)


def given_counts(words: Iterable[Any], contexts: Iterable[Any], matrix: Any, resources: Resources) -> CorpusCounts:
    """The counts of a user's matrix. A word's frequency is the sum of its row."""
    word_list = _checked_names(words, "words", "rows")
    context_list = _checked_names(contexts, "contexts", "columns")
    values = _as_sparse(matrix, (len(word_list), len(context_list)))
    _check_values(values, word_list, context_list)

    counts = values.astype(np.int64)
    frequency = counts.sum(axis=1)
    warn_of_lost_words(word_list, frequency == 0, "have no counts")
    rows = np.flatnonzero(frequency)
    return CorpusCounts(
        words=StringArray.from_strings(word_list).take(rows),
        frequency=frequency[rows],
        counts=_packed(counts[rows], resources),
        digests=np.empty(0, np.uint64),
        totals=Totals(tokens=int(frequency.sum())),
        tokenizer=Tokenizer(),
        relations=tuple(context_list),
    )


def warn_of_lost_words(words: list[str], is_lost: np.ndarray, reason: str) -> None:
    """Name the first few of the rows that get no vectors."""
    lost = np.flatnonzero(is_lost)
    if len(lost) == 0:
        return
    shown = ", ".join(f"{words[row]!r:.40}" for row in lost[:NAMES_SHOWN])
    if len(lost) > NAMES_SHOWN:
        shown += ", ..."
    warnings.warn(f"left out {len(lost):,} of {len(words):,} words, which {reason}: {shown}", stacklevel=3)


def _checked_names(names: Iterable[Any], argument: str, lines: str) -> list[str]:
    """Distinct strings. An integer, such as a year or the number of a document, stands for its digits."""
    if isinstance(names, str | bytes) or not isinstance(names, Iterable) or type(names) in (set, frozenset):
        raise ValueError(f"{argument} must be a list of names in the order of the {lines}, not {names!r:.60}")
    checked = []
    for index, name in enumerate(names):
        if not isinstance(name, str | numbers.Integral) or not str(name).strip():
            raise ValueError(
                f"{argument}[{index}] is {name!r:.40}, which is no name; give it one, "
                "or if pandas took a word such as 'null' for a missing value, read with keep_default_na=False"
            )
        checked.append(str(name))
    if not checked:
        raise ValueError(f"{argument} is empty; give a name for each of the {lines}")
    name, times = Counter(checked).most_common(1)[0]
    if times > 1:
        raise ValueError(f"{name!r:.60} is among the {argument} {times} times; add its {lines} up, or rename them")
    return checked


def _as_sparse(matrix: Any, shape: tuple[int, int]) -> csr_array:
    """A float64 copy, which holds every count up to MAX_SUM exactly."""
    if not issparse(matrix):
        try:
            matrix = np.asarray(matrix)
            if matrix.dtype.kind not in "biufc":
                matrix = matrix.astype(np.float64)
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"matrix must hold only numbers, in rows of one length, with no words or missing values ({error})"
            ) from None
    if matrix.dtype.kind == "c":
        raise ValueError("matrix must hold counts, not complex numbers")
    if matrix.shape != shape:
        is_transposed = matrix.shape == shape[::-1]
        advice = "transpose it" if is_transposed else "give it a row for each word and a column for each context"
        raise ValueError(
            f"matrix has the shape {matrix.shape}, but there are {shape[0]:,} words and {shape[1]:,} contexts; {advice}"
        )
    values = csr_array(matrix.astype(np.float64))
    values.sum_duplicates()
    return values


def _check_values(values: csr_array, words: list[str], contexts: list[str]) -> None:
    """Refuse the first number that is no count, by its word and context."""

    def refuse_any(is_bad: np.ndarray, problem: str) -> None:
        if is_bad.any():
            cell = is_bad.argmax()
            word = words[np.searchsorted(values.indptr, cell, side="right") - 1]
            context = contexts[values.indices[cell]]
            raise ValueError(f"the count of {word!r:.40} with {context!r:.40} is {values.data[cell]}, {problem}")

    refuse_any(~np.isfinite(values.data), "which is not finite; write 0 where a word never meets a context")
    refuse_any(values.data < 0, f"which is negative; correct it or, {AS_VECTORS}")
    refuse_any(values.data % 1 != 0, f"which is not a whole number; round the counts or, {AS_VECTORS}")
    too_large = f"more than the limit of {MAX_SUM:,} for a row or a column; divide all the counts, and round them"
    refuse_any(values.data > MAX_SUM, too_large)
    for names, sums in ((words, values.sum(axis=1)), (contexts, values.sum(axis=0))):
        if sums.max() > MAX_SUM:
            raise ValueError(f"the counts of {names[sums.argmax()]!r:.40} add up to {too_large}")
    if not values.data.any():
        raise ValueError("every count is 0, so no word can get a vector")


def _packed(counts: csr_array, resources: Resources) -> PackedCounts:
    """A kernel adds one amount to all the cells that a row lists. So each binary digit is counted by itself."""
    row_count, column_count = counts.shape
    columns = counts.indices.astype(np.uint32)
    addends = []
    for digit in range(int(counts.data.max()).bit_length()):
        has_digit = (counts.data >> digit) & 1
        starts = offsets_of(has_digit)[counts.indptr]
        amounts = np.full(row_count, 1 << digit, np.int64)
        counter = PairCounter(starts, columns[has_digit == 1], amounts, column_count, resources.threads)
        offsets, data = write_rows(counter, np.diff(starts), PACKED_CELL_BYTES, "counting", resources)
        addends.append(Addend(PackedCounts(offsets, data, column_count), np.arange(row_count)))
    return add_counts(addends, column_count, resources)
