"""Generated corpora, and references that are too plain to be wrong."""

import signal
from collections import Counter
from pathlib import Path

import numpy as np

import ri
from ri.counts.options import window_sides

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
TOPICS = ("sea", "farm", "town", "music", "sky", "law")


def planted_documents(documents=1500, seed=0, topics=TOPICS):
    """Each document mixes function words with words of one topic, such as sea0 to sea11."""
    rng = np.random.default_rng(seed)
    result = []
    for _ in range(documents):
        topic = topics[rng.integers(len(topics))]
        words = [f"{topic}{i}" for i in range(12)] + ["the", "of", "and", "a"] * 2
        result.append([words[i] for i in rng.integers(len(words), size=rng.integers(8, 30))])
    return result


def topic_of(word):
    return word.rstrip("0123456789")


def random_documents(rng, documents=60, vocabulary=80, longest=40):
    words = [f"w{i}" if i % 7 else f"слово{i}" for i in range(vocabulary)]
    odds = 1 / np.arange(1, vocabulary + 1)
    sizes = rng.integers(1, longest, size=documents)
    return [[words[i] for i in rng.choice(vocabulary, size, p=odds / odds.sum())] for size in sizes]


def kept_words(documents, method):
    frequency = Counter(word for document in documents for word in document)
    kept = [w for w, n in frequency.items() if n >= method.min_count and w not in method.stop_words]
    return sorted(kept, key=lambda word: (-frequency[word], word))


def window_pairs(documents, method):
    """(word, context, signed distance, amount) for every token and each of its neighbours."""
    kept = kept_words(documents, method)
    rows, contexts, (left, right) = set(kept), set(kept[method.stop_contexts :]), window_sides(method)
    for document in documents:
        for i, word in enumerate(document):
            for j in range(max(i - left, 0), min(i + right + 1, len(document))):
                if j != i and word in rows and document[j] in contexts:
                    d, width = abs(j - i), left if j < i else right
                    fade = {"flat": 1, "linear": (width - d + 1) / width, "harmonic": round(2**16 / d) / 2**16}
                    yield word, document[j], j - i, fade[method.decay]


def naive_random_indexing(documents, method):
    """Token by token, with raw counts."""
    words = kept_words(documents, method)
    index = {w: ri.index_vector(w, dim=method.dim, nonzeros=method.nonzeros, seed=method.seed) for w in words}
    vectors = {word: np.zeros(method.dim) for word in words}
    for word, context, offset, amount in window_pairs(documents, method):
        turn = {"window": 0, "direction": np.sign(offset), "position": offset}[method.context]
        vectors[word] += amount * np.roll(index[context].astype(float), turn)
    return words, np.array(list(vectors.values()))


def all_cosines(vectors):
    """In float64, with NaN for zero vectors."""
    vectors = np.asarray(vectors, float)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    units = vectors / np.where(lengths > 0, lengths, np.nan)
    return units @ units.T


def assert_same(a, b):
    assert a.words == b.words
    assert np.array_equal(a.frequency, b.frequency)
    assert np.array_equal(a.vectors(), b.vectors())


def treebank(path, documents):
    """Each word hangs from the one before it, by a relation that goes by its length."""
    with open(path, "w") as file:
        for document in documents:
            for i, word in enumerate(document):
                print(i + 1, word, "_", "X", "_", "_", i, f"r{len(word) % 3}", "_", "_", sep="\t", file=file)
            print(file=file)
    return path


def heed_ctrl_c():
    """For a child process: a test run in the background would pass on its deafness to SIGINT."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
