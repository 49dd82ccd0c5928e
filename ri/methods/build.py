"""ri.build."""

from typing import Any

from ri._support.resources import Resources
from ri.corpus.corpus import CorpusLike, as_corpus
from ri.methods.base import Method
from ri.methods.random_indexing import RandomIndexing
from ri.space.space import Space


def as_method(method: Method | None) -> Method:
    if not isinstance(method, Method | None):
        raise ValueError(f"method must be an object such as ri.RandomIndexing() or ri.SVD(), not {method!r:.60}")
    return method or RandomIndexing()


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
    corpus
        A path, a `Corpus`, or an iterable of documents.
    method
        `RandomIndexing()` by default.
    memory
        A budget such as "4GB", beyond which ids and counts go to temporary files. By default half
        of the machine or container.
    client
        A `dask.distributed.Client`, whose workers then do the counting.
    """
    method, text, resources = as_method(method), as_corpus(corpus), Resources.resolve(threads, progress, memory)
    if client is None:
        return method._build(text, resources)
    from ri.methods.dask_build import build_on_cluster

    return build_on_cluster(client, text, method, resources)
