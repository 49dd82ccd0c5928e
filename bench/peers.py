"""What people use now, each in its fastest mode and with as many threads as ri.

The libraries are imported here, so that no import is timed.
"""

from functools import cache
from typing import NamedTuple

import faiss
import numpy as np
import skdim
from gensim.models import KeyedVectors, Word2Vec
from sklearn.neighbors import NearestNeighbors
from sklearn.utils.extmath import randomized_svd

import ri
from bench.timing import THREADS, timed

BLOCK_ROWS = 2048  # of a similarity matrix that NumPy holds at a time
ANGLE_BLOCK_ROWS = 1024
ANGLE_BINS = 1801  # of 0.1 degree, as in ri


class Training(NamedTuple):
    seconds: float
    space: ri.Space


@cache
def gensim_word2vec(tokenized, *, skipgram, dim):
    """One run with gensim's defaults. It takes minutes, so rows share it, and set it against one run of ri."""
    seconds, model = timed(Word2Vec, corpus_file=tokenized, sg=int(skipgram), vector_size=dim, workers=THREADS)
    return Training(seconds, ri.Space.from_vectors(model.wv.index_to_key, model.wv.vectors))


def gensim_skipgram(inputs, corpus):
    return gensim_word2vec(inputs.tokenized(corpus), skipgram=True, dim=100)


def gensim_vectors(space):
    vectors = KeyedVectors(space.dim)
    vectors.add_vectors(list(space.words), space.vectors())
    vectors.fill_norms()
    return vectors


def unit_vectors(space):
    matrix = space.vectors()
    matrix /= np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-30)
    return matrix


def numpy_neighbors(units, k=10):
    """Each row's k nearest, and the row itself."""
    blocks = []
    for start in range(0, len(units), BLOCK_ROWS):
        cosines = units[start : start + BLOCK_ROWS] @ units.T
        blocks.append(np.argpartition(cosines, -k - 1)[:, -k - 1 :].copy())
    return np.concatenate(blocks)


def faiss_neighbors(units, k=10):
    return faiss.knn(units, units, k + 1, faiss.METRIC_INNER_PRODUCT)


def sklearn_neighbors(units, k=10):
    return NearestNeighbors(n_neighbors=k, algorithm="brute").fit(units).kneighbors()


def sklearn_svd(matrix, dim):
    """The word vectors that `ri.SVD` would make of these factors."""
    left, singular_values, _ = randomized_svd(matrix, dim, n_iter=4, random_state=0)
    return left * singular_values ** ri.SVD().power


def numpy_angles(units):
    """The histogram of the angles between all unordered pairs."""
    counts = np.zeros(ANGLE_BINS, np.int64)
    bins_per_radian = np.float32((ANGLE_BINS - 1) / np.pi)
    for start in range(0, len(units), ANGLE_BLOCK_ROWS):
        cosines = units[start : start + ANGLE_BLOCK_ROWS] @ units[start:].T
        rows = len(cosines)
        within_block = cosines[:, :rows][np.triu_indices(rows, 1)]
        with_later_rows = cosines[:, rows:]
        for part in (within_block, with_later_rows):
            bins = (np.arccos(np.clip(part, -1, 1)) * bins_per_radian).astype(np.intp)
            counts += np.bincount(bins.ravel(), minlength=ANGLE_BINS)
    return counts


def skdim_twonn(matrix):
    return skdim.id.TwoNN().fit(matrix)


def skdim_mle(matrix):
    """Its search already runs on OpenMP's threads, which the runner sets."""
    return skdim.id.MLE().fit(matrix)
