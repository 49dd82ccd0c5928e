"""What people use now."""

import re
from functools import cache

import numpy as np

import ri
from bench.measure import timed

THREADS = 2


def plain_script(path, dim=10_000, nonzeros=10):
    """The paper's space with re, a dict and scipy.sparse."""
    from scipy import sparse

    with open(path, encoding="utf-8") as file:
        tokens = re.findall(r"\w+", file.read().lower())
    numbers = {}
    ids = np.array([numbers.setdefault(token, len(numbers)) for token in tokens], np.int32)
    del tokens
    frequency, size = np.bincount(ids), len(numbers)
    counts = sum(
        sparse.csr_array((np.ones(len(ids) - d, np.float32), (ids[:-d], ids[d:])), shape=(size, size)) for d in (1, 2)
    )
    kept = np.argsort(-frequency)[: np.count_nonzero(frequency >= 10)]
    counts, contexts = (counts + counts.T)[kept][:, kept[100:]], len(kept[100:])
    positions = np.random.default_rng(0).integers(dim, size=contexts * nonzeros)
    signs = np.tile(np.float32([1, -1]), contexts * nonzeros // 2)
    index = sparse.csr_array((signs, positions, np.arange(contexts + 1) * nonzeros), shape=(contexts, dim))
    return (counts @ index).toarray()


@cache
def word2vec(tokenized, skipgram, dim):
    """(seconds, vectors) from gensim's fastest mode, with its defaults."""
    from gensim.models import Word2Vec

    seconds, model = timed(Word2Vec, corpus_file=tokenized, sg=int(skipgram), vector_size=dim, workers=THREADS)
    return seconds, model.wv


def keyed_vectors(words, matrix):
    from gensim.models import KeyedVectors

    vectors = KeyedVectors(matrix.shape[1])
    vectors.add_vectors(list(words), matrix)
    vectors.fill_norms()
    return vectors


def as_space(vectors):
    return ri.Space.from_vectors(vectors.index_to_key, vectors.vectors)


def unit_rows(matrix):
    matrix /= np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-30)
    return matrix


def numpy_neighbors(units, k=10):
    found = []
    for start in range(0, len(units), 2048):
        cosines = units[start : start + 2048] @ units.T
        found.append(np.argpartition(cosines, -k - 1)[:, -k - 1 :].copy())
    return np.concatenate(found)


def faiss_neighbors(units, k=10):
    import faiss

    return faiss.knn(units, units, k + 1, faiss.METRIC_INNER_PRODUCT)


def sklearn_neighbors(units, k=10):
    from sklearn.neighbors import NearestNeighbors

    return NearestNeighbors(n_neighbors=k, algorithm="brute").fit(units).kneighbors()
