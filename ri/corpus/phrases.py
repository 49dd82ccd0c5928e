"""Joining the words of listed phrases, so that "civil rights" becomes the one word civil_rights."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ri._native.text import phrases as kernel
from ri._native.text.strings import StringTable
from ri._native.text.token_ids import BREAK
from ri._support.memory import release_pages
from ri._support.resources import Resources
from ri._support.string_array import StringArray
from ri.corpus.spellings import spellings_of
from ri.corpus.token_stream import IDS_PER_BATCH, TokenStream
from ri.corpus.tokenizer import PHRASE_JOINER, Tokenizer

CACHED_TRIES = 4  # `embed` may be called for one short text after another


class _Trie:
    """A tokenizer's phrases, in the form that `_native/text/phrases.pyx` describes."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        spellings = set().union(*spellings_of(tokenizer.phrases, tokenizer))
        phrases = sorted(words for words in spellings if len(words) > 1)
        number_of_word = {word: number for number, word in enumerate({word: 0 for words in phrases for word in words})}

        node_of_edge: dict[int, int] = {}
        last_nodes = []
        for first_word, *later_words in phrases:
            node = number_of_word[first_word]
            for word in later_words:
                new_node = len(number_of_word) + len(node_of_edge)
                node = node_of_edge.setdefault(node << 32 | number_of_word[word], new_node)
            last_nodes.append(node)
        edges = np.array(list(node_of_edge), np.uint64)

        self.words = StringArray.from_strings(number_of_word).as_table()
        self.edges = StringArray.from_rows(edges).as_table()
        self.branches = np.zeros(len(number_of_word) + len(edges), np.uint8)
        self.branches[edges >> 32] = True
        self.joined_words = StringArray.from_strings(map(PHRASE_JOINER.join, phrases))
        self.last_nodes = np.array(last_nodes, np.int64)


_trie_of = lru_cache(CACHED_TRIES)(_Trie)


def join_phrases(stream: TokenStream, phrases: tuple[str, ...], resources: Resources) -> TokenStream:
    """A new stream with one token for each phrase: the longest from the left, and never across two documents."""
    tokenizer = replace(stream.tokenizer, phrases=phrases)
    trie = _trie_of(tokenizer) if tokenizer.function is None else _Trie(tokenizer)

    all_words: StringTable = stream.words.as_table()  # a text may have civil_rights as a word already
    phrase_at_node = np.full(len(trie.branches), BREAK)
    phrase_at_node[trie.last_nodes] = trie.joined_words.ids_in(all_words)
    word_of_id = stream.words.ids_in(trie.words, adding=False).astype(np.int32)

    joined = resources.spill_buffer(expected=stream.ids.nbytes)
    batch = np.empty(min(IDS_PER_BATCH, len(stream.ids)), np.uint32)
    new_places = np.empty(len(stream.ids), np.int64) if len(stream.arcs) else None
    start = 0
    while start < len(stream.ids):
        stop = min(start + IDS_PER_BATCH, len(stream.ids))
        count, stop = kernel.join(
            stream.ids, start, stop, word_of_id, trie.edges, trie.branches, phrase_at_node, batch, new_places
        )
        if new_places is not None:
            new_places[start:stop] += joined.size // batch.itemsize
        joined.append(batch[:count])
        release_pages(stream.ids)
        start = stop

    ids = joined.finish(np.uint32)
    arcs = stream.arcs if new_places is None else _arcs_between_tokens(stream.arcs, new_places, ids)
    words = StringArray(*all_words.to_arrays())
    return replace(stream, tokenizer=tokenizer).with_ids(ids, words, arcs, resources)


def _arcs_between_tokens(arcs: np.ndarray, new_places: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """A phrase takes over the arcs of its words, except those that stay inside it."""
    arcs = arcs.copy()
    heads = new_places[arcs["place"] + arcs["to_head"]]
    arcs["place"] = new_places[arcs["place"]]
    arcs["to_head"] = heads - arcs["place"]
    arcs["dependent"] = ids[arcs["place"]]
    arcs["head"] = ids[heads]
    return arcs[arcs["to_head"] != 0]
