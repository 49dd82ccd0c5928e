"""Building a space again on its words in random order, from their frequencies and without the text."""

from dataclasses import replace

import numpy as np

from ri._native.counts.weighting import Measure
from ri._native.text.token_ids import BREAK
from ri._support.memory import require_memory
from ri._support.resources import Resources
from ri.corpus.corpus import Corpus
from ri.corpus.token_stream import ARC, TokenStream, Totals
from ri.counts.contexts.given import needs_text_error
from ri.counts.corpus_counts import RELATION_BITS, CorpusCounts
from ri.counts.options import BY_DOCUMENT, READY_MADE, CountOptions
from ri.space.space import Space

BYTES_PER_TOKEN = 12  # while the shuffled text is put together


def _document_ends(space: Space, totals: Totals, resources: Resources) -> np.ndarray:
    """Where to cut the shuffled words. Only a space whose contexts are documents knows their lengths.

    For the others, equal lengths leave the fewest words in a window, so the chance level errs on the high side.
    """
    if isinstance(space.method, CountOptions) and space.method.context in BY_DOCUMENT:
        count_slice = space._filtered_counts(resources).count_slice
        _, lengths = count_slice.sums(Measure.COUNT, 0, resources)  # each column is a document
    else:
        lengths = np.ones(totals.documents)
    share_at_end = np.cumsum(lengths) / lengths.sum()
    ends = np.rint(share_at_end * totals.tokens).astype(np.int64)
    return np.unique(ends[ends > 0])


def _shuffled_arcs(corpus_counts: CorpusCounts, rng: np.random.Generator) -> np.ndarray:
    """The same dependents, heads and relations, joined at random.

    The counts hold each arc twice. Seen from the dependent, it has an odd relation and names the head.
    Seen from the head, it has the even relation before that one and names the dependent.
    """
    keys = np.repeat(corpus_counts.arc_keys, corpus_counts.arc_counts)
    words, relations = np.divmod(keys, 1 << RELATION_BITS)
    names_head = relations % 2 == 1
    arcs = np.zeros(np.count_nonzero(names_head), ARC)
    arcs["head"] = rng.permutation(words[names_head])
    arcs["dependent"] = rng.permutation(words[~names_head])
    arcs["relation"] = relations[names_head] // 2
    return arcs


def _shuffled_stream(space: Space, rng: np.random.Generator, resources: Resources) -> TokenStream:
    """The words of a space's corpus in random order."""
    assert space.frequency is not None and space.origin.totals is not None
    if space.origin.counts is None:  # a trained space knows only the words that it kept
        words = space._lexicon.strings
        frequency = space.frequency
        arcs = np.empty(0, ARC)
        relations: tuple[str, ...] = ()
    else:
        corpus_counts = space.origin.corpus_counts
        words = corpus_counts.words
        frequency = corpus_counts.frequency
        arcs = _shuffled_arcs(corpus_counts, rng)
        relations = corpus_counts.relations[::2]  # the counts name each relation from both its ends
    totals = replace(space.origin.totals, tokens=int(frequency.sum()))
    require_memory(BYTES_PER_TOKEN * totals.tokens, "shuffling this corpus", "take the level from a part of it")
    ids = np.repeat(np.arange(len(words), dtype=np.uint32), frequency)
    rng.shuffle(ids)
    breaks = np.append(0, _document_ends(space, totals, resources))
    ids = np.insert(ids, breaks, BREAK)
    return TokenStream(ids, words, frequency, totals, arcs, relations, space.origin.tokenizer)


def build_on_shuffled_words(space: Space, resources: Resources) -> Space:
    """What a space's method makes of the space's words in random order."""
    if isinstance(space.method, CountOptions) and space.method.context in READY_MADE:
        raise needs_text_error(space.method.context)
    stream = _shuffled_stream(space, np.random.default_rng(0), resources)
    empty_corpus = Corpus([])
    stream, kept = space.method._kept_words_first(stream, empty_corpus, resources)
    return space.method._fit(stream, kept, empty_corpus, resources)
