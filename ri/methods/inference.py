"""A vector for a word that a space has never met."""

from dataclasses import replace

import numpy as np

from ri import _native
from ri._native.text.token_ids import BREAK
from ri._support.resources import Resources
from ri.corpus.corpus import Corpus, CorpusLike, as_corpus
from ri.corpus.token_stream import TokenStream
from ri.counts.contexts import Windows, contexts_of
from ri.counts.corpus_counts import CorpusCounts
from ri.counts.filtered_counts import FilteredCounts
from ri.counts.matrices import Addend, PackedCounts, Weights, add_counts
from ri.counts.options import BY_DOCUMENT, WIDE_WINDOW, WINDOWED, CountOptions
from ri.methods.random_indexing import RandomIndexing
from ri.methods.svd import SVD
from ri.space.factored import FactoredStorage
from ri.space.space import Space

SURROUNDINGS = CountOptions(window=WIDE_WINDOW, weighting="count", min_count=1)
ANCHORS = 10  # the known words that give a new one its place in an SVD


def _has_contexts(space: Space) -> bool:
    """Whether a new text can have any of the space's contexts. It cannot have its documents."""
    return isinstance(space.method, CountOptions) and space.method.context not in BY_DOCUMENT


def _weights(model: FilteredCounts, corpus_counts: CorpusCounts, word: int, resources: Resources) -> Weights:
    """One word's counts in a new text, weighted by what the model knows of their contexts."""
    unfiltered = replace(model.options, min_count=1, stop_words=(), stop_contexts=0)
    order = np.roll(np.arange(len(corpus_counts.words)), -word)
    new = FilteredCounts(corpus_counts, unfiltered, order, resources)
    contexts = new.counts(resources, np.zeros(1, np.int64)).cells["context"]
    known = np.array([model.context_ids.get(label, -1) for label in new.labels(contexts)], np.int64)
    new_column = np.full(new.selection.counts.columns, -1)
    new_column[new.selection.columns[contexts]] = known
    nothing = Addend(PackedCounts(np.zeros(1, np.int64), np.empty(0, np.uint8), 0), np.full(1, -1))
    moved = Addend(new.selection.counts, new.selection.rows[:1], new_column)
    counts = add_counts([nothing, moved], len(model.selection.columns), resources)
    return model.weights_of_new(counts, corpus_counts.frequency[[word]], resources)


def _from_contexts(space: Space, stream: TokenStream, word: int, resources: Resources) -> np.ndarray:
    """The vector that a build would give the word, before any SVD or back-off."""
    method, model = space.method, space._filtered_counts(resources)
    weights = _weights(model, contexts_of(method).count(stream, space.origin.tokenizer, resources), word, resources)
    row = FactoredStorage.unprojected(weights)
    if isinstance(method, RandomIndexing):
        index = space._storage.index if isinstance(space._storage, FactoredStorage) else method._index_positions(model)
        row = FactoredStorage(weights=weights, index=index, dim=space.dim)
    return row.vectors(np.zeros(1, np.int64), resources)[0]


def _from_surroundings(space: Space, stream: TokenStream, word: int, resources: Resources) -> np.ndarray:
    """The sum of the unit vectors of the words nearby, less the direction that any text has."""
    corpus_counts = Windows(SURROUNDINGS).count(stream, space.origin.tokenizer, resources)
    cells = (
        FilteredCounts(corpus_counts, SURROUNDINGS, np.arange(len(corpus_counts.words)), resources)
        .counts(resources, np.array([word]))
        .cells
    )
    cells = cells[cells["context"] != word]
    rows = np.array([*map(space._lexicon.find, corpus_counts.words.take(cells["context"]).tolist())], np.int64)
    known = rows >= 0
    amounts = cells["weight"][known] * space.word_weights()[rows[known]]
    common = np.float32(amounts.sum()) * space._common_direction(resources)
    return space._storage.unit_sum(rows[known], amounts, resources) - common


def _blended(space: Space, stream: TokenStream, word: int, resources: Resources) -> np.ndarray:
    """A few occurrences share hardly a context with any word, so the surroundings fill in.

    The word's own contexts gain on their noise as the root of its occurrences, and so the surroundings fade as that.
    """
    own = _from_contexts(space, stream, word, resources)
    if space.method.context not in WINDOWED:
        return own if own.any() else _from_surroundings(space, stream, word, resources)
    around = _from_surroundings(space, stream, word, resources)
    if not own.any() or not around.any():
        return own + around
    share = np.linalg.norm(own) / np.linalg.norm(around) / np.sqrt(stream.frequency[word])
    return own + np.float32(share) * around


def _among_anchors(space: Space, stream: TokenStream, word: int, itself: int, resources: Resources) -> np.ndarray:
    """For an SVD: find the nearest words before the reduction, and take their mean after it."""
    unreduced = space._unreduced(resources)
    vector = _blended(unreduced, stream, word, resources)
    if not vector.any():
        return np.zeros(space.dim, np.float32)
    cosines = unreduced._storage.cosines(vector, resources)
    if itself >= 0:
        cosines[itself] = np.nan
    rows, cosines = _native.cosines.top_k(cosines, min(ANCHORS, len(space)))
    return space._storage.unit_sum(rows[cosines > 0], cosines[cosines > 0], resources)


def infer_vector(space: Space, corpus: Corpus, word: str, itself: int, resources: Resources) -> np.ndarray:
    """A word's vector from a text, or zeros. `itself` is the row that the word has in the space already, or -1."""
    stream = (space.method._prepare_corpus(corpus) if _has_contexts(space) else corpus)._encode(resources)
    words = stream.words.tolist()
    spelling = word if word in words else space.origin.tokenizer.query(word)
    if spelling not in words:
        raise ValueError(f"{word!r} is not a word in these sentences; give some that use it")
    number = words.index(spelling)
    if not _has_contexts(space):
        return _from_surroundings(space, stream, number, resources)
    if isinstance(space.method, SVD):
        return _among_anchors(space, stream, number, itself, resources)
    return _blended(space, stream, number, resources)


def infer(space: Space, word: str, sentences: CorpusLike, *, threads: int | None = None) -> np.ndarray:
    """A vector for a new word from a few sentences that use it.

    It comes from the words around it and, in a space that keeps counts, more and more from its own
    contexts as it occurs more often. docs/queries.md has the details.

    Parameters
    ----------
    space : Space
        Built, loaded or imported.
    word : str
        The word. If the space has it, its vector there is not used.
    sentences : str, list of str, or Corpus
        Text in which it occurs.
    threads : int, optional
        All by default.

    Returns
    -------
    numpy.ndarray
        A vector to pass to `space.neighbors`.
    """
    corpus = as_corpus([sentences] if isinstance(sentences, str) else sentences, space.origin.tokenizer)
    vector = infer_vector(space, corpus, word, space._lexicon.find(word), Resources.resolve(threads))
    if not vector.any():
        raise ValueError(f"the space knows no telling context of {word!r} in these sentences; give more of them")
    return vector


def token_windows(stream: TokenStream, places: np.ndarray, width: int, stand_in: str) -> list[list[str]]:
    """The tokens around some places in a stream, with `stand_in` at each of those."""
    found = []
    for at in places.tolist():
        sides = stream.ids[max(at - width, 0) : at][::-1], stream.ids[at + 1 : at + width + 1]
        left, right = (stream.words.take(ids[np.cumsum(ids == BREAK) == 0]).tolist() for ids in sides)
        found.append([*left[::-1], stand_in, *right])
    return found
