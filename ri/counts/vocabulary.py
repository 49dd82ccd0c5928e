"""Which words get vectors, and in what order."""

import numpy as np

from ri._support.string_array import StringArray
from ri.corpus.token_stream import ranked
from ri.corpus.tokenizer import Tokenizer
from ri.counts.options import VocabularyOptions


def select_vocabulary(
    options: VocabularyOptions, words: StringArray, frequency: np.ndarray, tokenizer: Tokenizer, source: str
) -> np.ndarray:
    """The ids of the words that get vectors, in the order of a Space."""
    ids, tokens = ranked(words, frequency, options.min_count), int(frequency.sum())
    if not tokens:
        raise ValueError(f"there are no words in {source}; it is empty, or holds only punctuation")
    if not len(ids):
        raise ValueError(
            f"no word occurs {options.min_count} times in {source} ({tokens:,} tokens); lower min_count or add text"
        )
    if options.stop_words:
        stopped = {*options.stop_words, *map(tokenizer.query, options.stop_words)}
        spellings = words.take(ids).tolist()
        stems = tokenizer.untagged(spellings)
        ids = ids[[stopped.isdisjoint(pair) for pair in zip(spellings, stems, strict=True)]]
    if not len(ids):
        raise ValueError(f"every frequent word in {source} is a stop word; shorten stop_words or add text")
    return ids
