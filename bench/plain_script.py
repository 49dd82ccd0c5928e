"""The paper's space as a researcher would script it. It has its own file so that its memory is measured alone."""

import re

import numpy as np
from scipy import sparse


def count_pairs(ids, distance, words):
    ones = np.ones(len(ids) - distance, np.float32)
    return sparse.csr_array((ones, (ids[:-distance], ids[distance:])), shape=(words, words))


def index_vectors(contexts, dim, nonzeros):
    positions = np.random.default_rng(0).integers(dim, size=contexts * nonzeros)
    signs = np.tile(np.float32([1, -1]), contexts * nonzeros // 2)
    offsets = np.arange(contexts + 1) * nonzeros
    return sparse.csr_array((signs, positions, offsets), shape=(contexts, dim))


def paper_space(path, dim=10_000, nonzeros=10, min_count=10, stop_contexts=100):
    with open(path, encoding="utf-8") as file:
        tokens = re.findall(r"\w+", file.read().lower())
    id_of = {}
    ids = np.array([id_of.setdefault(token, len(id_of)) for token in tokens], np.int32)
    del tokens

    following = count_pairs(ids, 1, len(id_of)) + count_pairs(ids, 2, len(id_of))
    frequency = np.bincount(ids)
    words = np.argsort(-frequency)[: np.count_nonzero(frequency >= min_count)]
    contexts = words[stop_contexts:]
    counts = (following + following.T)[words][:, contexts]
    del following
    return counts @ index_vectors(len(contexts), dim, nonzeros)  # left sparse, as ri makes no dense matrix either
