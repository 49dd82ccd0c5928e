"""`ri.build`: check the arguments, and hand the work to the method, here or on a Dask cluster."""

from typing import Any

from ri._support.resources import Resources
from ri.corpus.corpus import CorpusLike, as_corpus
from ri.methods.base import Method
from ri.methods.random_indexing import RandomIndexing
from ri.space.space import Space
lazy from ri.methods.dask_build import build_on_cluster


def build(
    corpus: CorpusLike,
    method: Method | None = None,
    *,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: bool = False,
    client: Any = None,
) -> Space:
    """Turn text into a word space.

    Parameters
    ----------
    corpus : str, path, iterable or Corpus
        A file, folder or pattern, or documents that are each a string or a list of tokens.
        Use a `Corpus` to say how they are to be read.
    method : RandomIndexing, Counts, SVD, SkipGram, CBOW or GloVe, optional
        How the vectors are made. By default, ``RandomIndexing()``.
    threads : int, optional
        By default, as many as the process may use.
    memory : int or str, optional
        A budget in bytes, or such as ``"4GB"``. Token ids, counts and weights move to temporary files
        to keep within it. By default, half of the machine or container.
    progress : bool, default False
        Show progress bars on standard error.
    client : distributed.Client, optional
        A Dask cluster whose workers do the counting, for `RandomIndexing`, `Counts` and `SVD`.

    Returns
    -------
    Space
        A vector for each word that occurs ``method.min_count`` times and is not a stop word.

    Raises
    ------
    ValueError
        If the text is too small for the method, or if training diverges.

    See Also
    --------
    update : Add text to a space.
    rebuild : Weigh or reduce a space's counts in another way.

    Examples
    --------
    >>> texts = ["the cat drinks milk", "the dog drinks milk", "a bus needs fuel"] * 5
    >>> space = ri.build(texts)
    >>> len(space), space.dim
    (9, 32768)
    >>> space.neighbors("cat", 1)
    word  cosine
    dog    1.000
    >>> ri.build(texts, ri.SVD(dim=4)).dim
    4
    """
    method = as_method(method)
    corpus = as_corpus(corpus)
    resources = Resources.resolve(threads, progress, memory)
    if client is None:
        return method._build(corpus, resources)

    return build_on_cluster(client, corpus, method, resources)


def as_method(method: Method | None) -> Method:
    """Check a user's `method` argument, and fill in the default."""
    if method is None:
        return RandomIndexing()
    if not isinstance(method, Method):
        raise ValueError(f"method must be an object such as ri.RandomIndexing() or ri.SVD(), not {method!r:.60}")
    return method
