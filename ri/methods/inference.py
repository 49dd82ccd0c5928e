"""A vector for a word that a space has never met."""

from dataclasses import replace

import numpy as np

from ri._support.work import Work
from ri.corpus.corpus import CorpusLike, as_corpus
from ri.corpus.encoder import BREAK
from ri.corpus.stream import Stream
from ri.counts.contexts import Windows, contexts_of
from ri.counts.matrices import Addend, Packed, Weights, add_counts
from ri.counts.profile import Profile
from ri.counts.scheme import BY_DOCUMENT, Scheme
from ri.counts.tally import Tally
from ri.methods.counts import Counts
from ri.methods.random_indexing import RandomIndexing
from ri.space.factored import Factored
from ri.space.space import Space


def _weights(model: Profile, tally: Tally, word: int, work: Work) -> Weights:
    """One word's counts in a new text, weighted by what the model knows of their contexts."""
    unfiltered = replace(model.scheme, min_count=1, stop_words=(), stop_contexts=0)
    order = np.roll(np.arange(len(tally.words)), -word)
    new = Profile(tally, unfiltered, order, work)
    contexts = new.counts(np.zeros(1, np.int64)).cells["context"]
    known = np.array([model.context_ids.get(label, -1) for label in new.labels(contexts)], np.int64)
    new_column = np.full(new.selection.counts.columns, -1)
    new_column[new.selection.columns[contexts]] = known
    nothing = Addend(Packed(np.zeros(1, np.int64), np.empty(0, np.uint8), 0), np.full(1, -1))
    moved = Addend(new.selection.counts, new.selection.rows[:1], new_column)
    counts = add_counts([nothing, moved], len(model.selection.columns), work)
    return model.weights_of_new(counts, tally.frequency[[word]], work)


def _indexed(space: Space, stream: Stream, word: int, work: Work) -> np.ndarray:
    method, model = space.method, space.profile
    weights = _weights(model, contexts_of(method).count(stream, space.origin.tokenizer, work), word, work)
    index = None
    if isinstance(method, RandomIndexing):
        index = space.storage.index if isinstance(space.storage, Factored) else method.index(model)
    return Factored(weights=weights, index=index, dim=space.dim).vectors(np.zeros(1, np.int64), work)[0]


def _added(space: Space, stream: Stream, word: int, work: Work) -> np.ndarray:
    """The sum of the unit vectors of the words nearby, with frequent ones counting less."""
    scheme = Scheme(window=getattr(space.method, "window", 5), decay="flat", weighting="count", min_count=1)
    tally = Windows(scheme).count(stream, space.origin.tokenizer, work)
    cells = Profile(tally, scheme, np.arange(len(tally.words)), work).counts(np.array([word])).cells
    cells = cells[cells["context"] != word]
    rows = np.array([*map(space.lexicon.find, tally.words.take(cells["context"]).tolist())], np.int64)
    amounts = (cells["weight"] * space.word_weights()[rows] * np.nan_to_num(space.storage.scales[rows]))[rows >= 0]
    return amounts.astype(np.float32) @ space.storage.vectors(rows[rows >= 0], work)


def infer(space: Space, word: str, sentences: CorpusLike, *, threads: int | None = None) -> np.ndarray:
    """A vector for a word from a few sentences that use it. Pass it to `space.neighbors`.

    Random indexing and `Counts` weigh and add its contexts as a build would. Other spaces, and
    those whose contexts are documents, add up the vectors of the words around it.
    """
    work, tokenizer = Work.of(threads), space.origin.tokenizer
    corpus = as_corpus([sentences] if isinstance(sentences, str) else sentences, tokenizer)
    exact = isinstance(space.method, RandomIndexing | Counts) and space.method.context not in BY_DOCUMENT
    stream = (space.method.prepare(corpus) if exact else corpus).encode(work)
    words = stream.words.tolist()
    spelling = word if word in words else tokenizer.query(word)
    if spelling not in words:
        raise ValueError(f"{word!r} is not a word in these sentences; give some that use it")
    vector = (_indexed if exact else _added)(space, stream, words.index(spelling), work)
    if not vector.any():
        raise ValueError(f"the space knows no telling context of {word!r} in these sentences; give more of them")
    return vector


def surroundings(stream: Stream, places: np.ndarray, width: int, stand_in: str) -> list[list[str]]:
    """The tokens around some places in a stream, with `stand_in` at each of those."""
    found = []
    for at in places.tolist():
        sides = stream.ids[max(at - width, 0) : at][::-1], stream.ids[at + 1 : at + width + 1]
        left, right = (stream.words.take(ids[np.cumsum(ids == BREAK) == 0]).tolist() for ids in sides)
        found.append([*left[::-1], stand_in, *right])
    return found
