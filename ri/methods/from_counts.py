"""`ri.from_counts`: a space from a ready-made matrix, which joins the path of a build after the counting."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ri._support.resources import Resources
from ri.counts.given_counts import given_counts, warn_of_lost_words
from ri.counts.options import BY_DOCUMENT, GIVEN, GIVEN_DOCUMENTS
from ri.methods.base import CountMethod, NoVectors
from ri.methods.build import as_method
from ri.space.space import Space


def from_counts(
    words: Iterable[str],
    contexts: Iterable[str],
    matrix: Any,
    method: CountMethod | None = None,
    *,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: bool = False,
) -> Space:
    """Make a word space from a matrix of counts.

    The space keeps the counts, so it can be saved, explained and rebuilt. What needs text, such as `update`,
    `infer` and the chance level, raises ValueError.

    Parameters
    ----------
    words : iterable of str
        A distinct name for each row. They are kept as they are written.
    contexts : iterable of str
        A distinct name for each column.
    matrix : array_like or scipy.sparse matrix of shape (words, contexts)
        How often each word occurs with each context, as whole numbers of 0 or more.
    method : RandomIndexing, Counts or SVD, optional
        The weighting and the reduction. By default, ``RandomIndexing()``. Its windows are not used, and its context
        becomes "given". If the columns are documents, say ``context="documents"``, so that tf-idf and log-entropy
        weigh the words; it becomes "given-documents". ``min_count`` applies only if you set it.
    threads : int, optional
        As in `build`.
    memory : int or str, optional
        As in `build`.
    progress : bool, default False
        As in `build`.

    Returns
    -------
    Space
        Its words are in order of falling count, which is the sum of a word's row. A row of zeros is left out,
        with a warning. The contexts keep their order.

    Raises
    ------
    ValueError
        If the shape does not fit the names, a name is repeated, or a count is negative, fractional or not finite.

    See Also
    --------
    Space.from_vectors : For numbers that are already weights or coordinates.

    Examples
    --------
    >>> words = ["tea", "coffee", "bus"]
    >>> contexts = ["drink", "hot", "ride"]
    >>> counts = [[4, 3, 0], [3, 4, 0], [0, 1, 2]]
    >>> space = ri.from_counts(words, contexts, counts, ri.Counts(weighting="count"))
    >>> space.neighbors("tea")
    word    cosine
    coffee   0.960
    bus      0.268
    >>> ri.rebuild(space, ri.SVD(context="given", dim=2)).vectors().shape
    (3, 2)
    """
    method = _for_given_counts(method)
    resources = Resources.resolve(threads, progress, memory)
    counts = given_counts(words, contexts, matrix, resources)
    vocabulary = method._vocabulary_of(counts, "the matrix")
    is_rare = counts.frequency < method.min_count
    warn_of_lost_words(counts.words.tolist(), is_rare, f"occur fewer than min_count={method.min_count} times")
    try:
        return method._from_counts(counts, vocabulary, "the matrix", resources)
    except NoVectors:
        if method.weighting == "count":
            raise NoVectors("every vector is zero, as only stop words have counts as contexts; use fewer") from None
        raise NoVectors(
            f"every vector is zero, as weighting={method.weighting!r} gives none of these counts any weight; "
            "use weighting='count' (--weighting count)"
        ) from None


def _for_given_counts(method: CountMethod | None) -> CountMethod:
    """The method without what it says about counting text."""
    checked = as_method(method)
    if not isinstance(checked, CountMethod):
        raise ValueError(
            f"{type(checked).__name__} is trained on text; use ri.RandomIndexing(), ri.Counts() or ri.SVD()"
        )
    changes: dict[str, Any] = {"context": GIVEN, "window": None, "narrow_window": None, "narrow_weight": None}
    if checked.context in (*BY_DOCUMENT, GIVEN_DOCUMENTS):
        changes["context"] = GIVEN_DOCUMENTS
    if checked._has_default_min_count:
        changes["min_count"] = None
    return replace(checked, **changes)
