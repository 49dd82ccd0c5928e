"""A vector for a word that a space has never met, from a few sentences that use it.

There are two sources. Any space has the word's surroundings: the vectors of the known words near it.
A space that keeps counts can also weigh the word's own contexts, as a build would.
"""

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
FIRST_ROW = np.zeros(1, np.int64)


def infer(space: Space, word: str, sentences: CorpusLike, *, threads: int | None = None) -> np.ndarray:
    """Make a vector for a new word from a few sentences that use it.

    It comes from the vectors of the words around it. In a space that keeps counts, it comes more and
    more from the word's own contexts as the word occurs more often.

    Parameters
    ----------
    space : Space
        Built, loaded or imported. It is not changed.
    word : str
        The word. If the space has it, its vector there is not used.
    sentences : str, path, iterable or Corpus
        Text in which it occurs. A string is the text itself, and not the name of a file.
    threads : int, optional
        As in `build`.

    Returns
    -------
    numpy.ndarray
        A vector of ``space.dim`` floats, to pass to `Space.neighbors`.

    Raises
    ------
    ValueError
        If the sentences do not have the word, or the space knows none of its contexts in them.

    Examples
    --------
    >>> space = ri.build(["the cat drinks milk", "a bus needs fuel"] * 5)
    >>> vector = ri.infer(space, "lorry", "a lorry needs fuel")
    >>> space.neighbors(vector, 1)[0].word
    'bus'
    """
    if isinstance(sentences, str):
        sentences = [sentences]
    corpus = as_corpus(sentences, space.origin.tokenizer)
    vector = infer_vector(space, corpus, word, space._lexicon.find(word), Resources.resolve(threads))
    if not vector.any():
        raise ValueError(f"the space knows no telling context of {word!r} in these sentences; give more of them")
    return vector


def infer_vector(space: Space, corpus: Corpus, word: str, own_row: int, resources: Resources) -> np.ndarray:
    """A word's vector from a text, or zeros. `own_row` is the row that the word has in the space already, or -1."""
    if _can_share_contexts(space):
        corpus = space.method._prepare_corpus(corpus)
    stream = corpus._encode(resources)
    word_id = _id_in_stream(word, stream, space)
    if not _can_share_contexts(space):
        return _from_surroundings(space, stream, word_id, resources)
    if isinstance(space.method, SVD):
        return _from_anchors(space, stream, word_id, own_row, resources)
    return _from_both(space, stream, word_id, resources)


def _can_share_contexts(space: Space) -> bool:
    """Whether a new text can have any of the space's contexts. It cannot have its documents."""
    return isinstance(space.method, CountOptions) and space.method.context not in BY_DOCUMENT


def _id_in_stream(word: str, stream: TokenStream, space: Space) -> int:
    """The id of a word as it stands, or else as the space's tokenizer would spell it."""
    words = stream.words.tolist()
    row = space._lexicon.find(word)
    spelling = word
    if spelling not in words:
        spelling = space.origin.tokenizer.query(word)
    if spelling not in words and row >= 0:  # a phrase such as "St. Louis"
        spelling = space.words[row]
    if spelling not in words:
        raise ValueError(f"{word!r} is not a word in these sentences; give some that use it")
    return words.index(spelling)


def _from_surroundings(space: Space, stream: TokenStream, word_id: int, resources: Resources) -> np.ndarray:
    """The sum of the unit vectors of the words nearby, less the direction that any text has."""
    text_counts = Windows(SURROUNDINGS).count(stream, space.origin.tokenizer, resources)
    all_words = np.arange(len(text_counts.words))
    unfiltered = FilteredCounts(text_counts, SURROUNDINGS, all_words, resources)
    cells = unfiltered.counts(resources, np.array([word_id])).cells
    cells = cells[cells["context"] != word_id]

    nearby_words = text_counts.words.take(cells["context"]).tolist()
    rows = np.array([space._lexicon.find_token(word) for word in nearby_words], np.int64)
    is_known = rows >= 0
    rows = rows[is_known]
    amounts = cells["weight"][is_known] * space.word_weights()[rows]
    common = np.float32(amounts.sum()) * space._common_direction(resources)
    return space._storage.unit_sum(rows, amounts, resources) - common


def _from_contexts(space: Space, stream: TokenStream, word_id: int, resources: Resources) -> np.ndarray:
    """The vector that a build would give the word, before any SVD or back-off."""
    method = space.method
    model = space._filtered_counts(resources)
    text_counts = contexts_of(method).count(stream, space.origin.tokenizer, resources)
    weights = _weights_in_model(model, text_counts, word_id, resources)
    if not isinstance(method, RandomIndexing):
        return FactoredStorage.unprojected(weights).vectors(FIRST_ROW, resources)[0]
    index = space._storage.index if isinstance(space._storage, FactoredStorage) else method._index_positions(model)
    return FactoredStorage(weights=weights, index=index, dim=space.dim).vectors(FIRST_ROW, resources)[0]


def _weights_in_model(model: FilteredCounts, text_counts: CorpusCounts, word_id: int, resources: Resources) -> Weights:
    """One word's counts in a new text, as a row of the model's contexts, weighted by what the model knows of those."""
    keep_all = replace(model.options, min_count=1, stop_words=(), stop_contexts=0)
    word_first = np.roll(np.arange(len(text_counts.words)), -word_id)
    text = FilteredCounts(text_counts, keep_all, word_first, resources)

    # The text and the model number their contexts differently, so they are matched by name.
    contexts = text.counts(resources, FIRST_ROW).cells["context"]
    model_contexts = np.array([model.context_ids.get(label, -1) for label in text.labels(contexts)], np.int64)
    new_column = np.full(text.selection.counts.columns, -1)
    new_column[text.selection.columns[contexts]] = model_contexts

    # The first addend of a sum must keep the order of its columns, so that one is an empty row.
    no_counts = PackedCounts(np.zeros(1, np.int64), np.empty(0, np.uint8), 0)
    empty_row = Addend(no_counts, np.full(1, -1))
    word_row = Addend(text.selection.counts, text.selection.rows[:1], new_column)
    counts = add_counts([empty_row, word_row], len(model.selection.columns), resources)
    return model.weights_of_new(counts, text_counts.frequency[[word_id]], resources)


def _from_both(space: Space, stream: TokenStream, word_id: int, resources: Resources) -> np.ndarray:
    """The word's own contexts, and its surroundings: a few occurrences share hardly a context with any word.

    The own contexts gain on their noise as the root of the occurrences, and so the surroundings fade as that.
    """
    own = _from_contexts(space, stream, word_id, resources)
    if space.method.context not in WINDOWED:
        return own if own.any() else _from_surroundings(space, stream, word_id, resources)
    surroundings = _from_surroundings(space, stream, word_id, resources)
    if not own.any() or not surroundings.any():
        return own + surroundings
    to_same_length = np.linalg.norm(own) / np.linalg.norm(surroundings)
    share = to_same_length / np.sqrt(stream.frequency[word_id])
    return own + np.float32(share) * surroundings


def _from_anchors(space: Space, stream: TokenStream, word_id: int, own_row: int, resources: Resources) -> np.ndarray:
    """For an SVD: find the nearest words before the reduction, and sum their vectors after it, weighted by cosine."""
    unreduced = space._unreduced(resources)
    vector = _from_both(unreduced, stream, word_id, resources)
    if not vector.any():
        return np.zeros(space.dim, np.float32)
    cosines = unreduced._storage.cosines(vector, resources)
    if own_row >= 0:
        cosines[own_row] = np.nan  # a word is not its own anchor
    anchors, anchor_cosines = _native.cosines.top_k(cosines, min(ANCHORS, len(space)))
    is_alike = anchor_cosines > 0
    return space._storage.unit_sum(anchors[is_alike], anchor_cosines[is_alike], resources)


def token_windows(stream: TokenStream, places: np.ndarray, width: int, stand_in: str) -> list[list[str]]:
    """Sentences to infer from: the tokens around some places in a stream, with `stand_in` at each of those."""
    windows = []
    for place in places.tolist():
        leftwards = stream.ids[max(place - width, 0) : place][::-1]
        rightwards = stream.ids[place + 1 : place + 1 + width]
        left = _words_until_break(stream, leftwards)[::-1]
        right = _words_until_break(stream, rightwards)
        windows.append([*left, stand_in, *right])
    return windows


def _words_until_break(stream: TokenStream, ids: np.ndarray) -> list[str]:
    breaks_so_far = np.cumsum(ids == BREAK)
    return stream.words.take(ids[breaks_so_far == 0]).tolist()
