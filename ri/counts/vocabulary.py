"""Which words get vectors, and in what order."""

import numpy as np

from ri._support.string_array import StringArray
from ri.corpus.token_stream import ranked
from ri.corpus.tokenizer import Tokenizer
from ri.counts.options import VocabularyOptions


def is_stop_word(words: list[str], options: VocabularyOptions, tokenizer: Tokenizer) -> np.ndarray:
    """A stop word matches as it is written or as the tokenizer would spell it, and with any part-of-speech tag."""
    stop_words = options.stop_words
    assert isinstance(stop_words, tuple)  # a file was read when the options were made
    stopped = set(stop_words)
    stopped.update(tokenizer.query(word) for word in stop_words)
    pairs = zip(words, tokenizer.untagged(words), strict=True)
    return np.array([word in stopped or untagged in stopped for word, untagged in pairs], bool)


def select_vocabulary(
    options: VocabularyOptions, words: StringArray, frequency: np.ndarray, tokenizer: Tokenizer, source: str
) -> np.ndarray:
    """The ids of the words that get vectors, in the order of a Space. `source` names the text in messages."""
    tokens = int(frequency.sum())
    if tokens == 0:
        raise ValueError(f"there are no words in {source}; it is empty, or holds only punctuation")

    ids = ranked(words, frequency, options.min_count)
    if len(ids) == 0:
        raise ValueError(
            f"no word occurs {options.min_count} times in {source} ({tokens:,} tokens); lower min_count or add text"
        )

    if options.stop_words:
        ids = ids[~is_stop_word(words.take(ids).tolist(), options, tokenizer)]
    if len(ids) == 0:
        raise ValueError(f"every frequent word in {source} is a stop word; shorten stop_words or add text")
    return ids
