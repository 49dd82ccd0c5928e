"""Generated corpora, and references that are too plain to be wrong."""

import resource
import signal
from collections import Counter
from contextlib import contextmanager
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
    """Words whose frequencies follow Zipf's law. Every seventh is not ASCII."""
    words = [f"w{i}" if i % 7 else f"слово{i}" for i in range(vocabulary)]
    odds = 1 / np.arange(1, vocabulary + 1)
    sizes = rng.integers(1, longest, size=documents)
    return [[words[i] for i in rng.choice(vocabulary, size, p=odds / odds.sum())] for size in sizes]


def kept_words(documents, method):
    """The words that get vectors, in the order of a space."""
    frequency = Counter(word for document in documents for word in document)
    kept = [word for word, count in frequency.items() if count >= method.min_count and word not in method.stop_words]
    return sorted(kept, key=lambda word: (-frequency[word], word))


def decayed_amount(decay, distance, side):
    """What a neighbour at some distance adds to a count, in a window that reaches `side` words on that side."""
    if decay == "linear":
        return (side - distance + 1) / side
    if decay == "harmonic":
        return round(2**16 / distance) / 2**16  # counts are integers, in steps of 2^-16
    return 1


def window_pairs(documents, method):
    """(word, context, signed distance, amount) for every token and each of its neighbours."""
    kept = kept_words(documents, method)
    words = set(kept)
    contexts = set(kept[method.stop_contexts :])
    left, right = window_sides(method)
    for document in documents:
        for i, word in enumerate(document):
            for j in range(max(i - left, 0), min(i + right + 1, len(document))):
                if j != i and word in words and document[j] in contexts:
                    side = left if j < i else right
                    yield word, document[j], j - i, decayed_amount(method.decay, abs(j - i), side)


def naive_random_indexing(documents, method):
    """The words and their vectors, summed token by token from raw counts."""
    words = kept_words(documents, method)
    options = {"dim": method.dim, "nonzeros": method.nonzeros, "seed": method.seed}
    index_vectors = {word: ri.index_vector(word, **options).astype(float) for word in words}
    vectors = {word: np.zeros(method.dim) for word in words}
    for word, context, offset, amount in window_pairs(documents, method):
        rotation = {"window": 0, "direction": np.sign(offset), "position": offset}[method.context]
        vectors[word] += amount * np.roll(index_vectors[context], rotation)
    return words, np.array(list(vectors.values()))


def all_cosines(vectors):
    """In float64, with NaN for zero vectors."""
    vectors = np.asarray(vectors, float)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    units = vectors / np.where(lengths > 0, lengths, np.nan)
    return units @ units.T


def assert_same(a, b):
    """Two spaces have the same words, counts and vectors, bit for bit."""
    assert a.words == b.words
    assert np.array_equal(a.frequency, b.frequency)
    assert np.array_equal(a.vectors(), b.vectors())


def treebank(path, documents):
    """Write CoNLL-U in which each word hangs from the one before it, by a relation that goes by its length."""
    with open(path, "w") as file:
        for document in documents:
            for head, word in enumerate(document):
                relation = f"r{len(word) % 3}"
                print(head + 1, word, "_", "X", "_", "_", head, relation, "_", "_", sep="\t", file=file)
            print(file=file)
    return path


@contextmanager
def file_size_limit(size):
    """Make writes fail, as on a full disk, once a file has `size` bytes."""
    soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, (soft, hard))


def heed_ctrl_c():
    """For a child process: a test run in the background would pass on its deafness to SIGINT."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def write(path, content):
    """Write text as UTF-8 with its line ends as they are, or bytes."""
    if isinstance(content, str):
        content = content.encode()
    path.write_bytes(content)
    return path
