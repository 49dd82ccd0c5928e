"""`ri.find_phrases`."""

from collections.abc import Iterable

from ri._support.checks import check_float, check_int
from ri._support.resources import Resources
from ri._support.table import Table
from ri.corpus.collocations import MAX_WORDS, MIN_COUNT, THRESHOLD, Phrase, collocations
from ri.corpus.corpus import CorpusLike, as_corpus


def find_phrases(
    corpus: CorpusLike,
    *,
    min_count: int = MIN_COUNT,
    threshold: float = THRESHOLD,
    max_words: int = MAX_WORDS,
    connectors: Iterable[str] | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: bool = False,
) -> Table[Phrase]:
    """Find the sequences of words that belong together, such as "civil rights" or "bank of england".

    The score of two parts is their normalised PMI, ``log(p(ab) / (p(a) p(b))) / -log(p(ab))``. A longer phrase
    gets the lowest score of any cut that is not before a connector. A phrase has no number, and no function word
    but for connectors inside it. One that seldom occurs outside a longer phrase is left out, and
    so is one that would mostly tear a stronger pair apart, as "people of the united" would.

    Parameters
    ----------
    corpus : str, path, iterable or Corpus
        The text. Its ``language`` chooses the function words, which by default are English. Its own
        ``phrases`` are ignored.
    min_count : int, default 10
        How often a phrase must occur.
    threshold : float, default 0.5
        The lowest score, from -1 to 1.
    max_words : int, default 4
        The most words in a phrase, connectors included, from 2 to 4.
    connectors : list of str, optional
        The words that may stand inside a phrase, but not at its ends, in place of those of the language.
    threads : int, optional
        By default, as many as the process may use.
    memory : int or str, optional
        A budget, as for `build`.
    progress : bool, default False
        Show progress bars on standard error.

    Returns
    -------
    Table of Phrase
        The ``phrase``, ``count`` and ``score`` of each, the most frequent first. Pass it, or some of its rows,
        as ``Corpus(..., phrases=found)``.

    Examples
    --------
    >>> texts = ["The Bank of England lends", "Call the Bank of England", "One of the rest lends", "Call one"] * 10
    >>> found = ri.find_phrases(texts, min_count=20, threshold=0.9)
    >>> found
    phrase           count  score
    bank of england     20  1.000
    >>> next(ri.Corpus(texts, phrases=found).tokens())
    ['the', 'bank_of_england', 'lends']
    """
    min_count = check_int("min_count", min_count, 2)
    threshold = check_float("threshold", threshold, -1, 1)
    max_words = check_int("max_words", max_words, 2, MAX_WORDS)
    if isinstance(connectors, str):
        raise ValueError(f"connectors must be a list of words, such as ['of', 'the'], not {connectors!r:.60}")
    resources = Resources.resolve(threads, progress, memory)
    stream = as_corpus(corpus)._without_phrases()._encode(resources)
    return Table(collocations(stream, resources, min_count, threshold, max_words, connectors), Phrase._fields)
