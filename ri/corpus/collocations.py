"""Finding phrases: the sequences of words that occur together far more often than chance would have it.

Frequent n-grams are counted one length at a time, and only those that are frequent are extended (Apriori). The score
is normalised PMI, at the place where an n-gram holds together least.
"""

import math
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np

from ri._native.text.token_ids import BREAK
from ri._support.resources import Resources
from ri._support.string_array import StringArray
from ri.corpus.function_words import function_words_of
from ri.corpus.token_stream import TokenStream

MIN_COUNT = 10
THRESHOLD = 0.5
MAX_WORDS = 4
BYTES_PER_OCCURRENCE = 64  # while the n-grams that start there are counted

Ids = tuple[int, ...]  # of the words of an n-gram


class Phrase(NamedTuple):
    """A phrase that was found.

    Attributes
    ----------
    phrase : str
        Its words, with spaces between them.
    count : int
        How often they occur in a row, even as a part of a longer phrase.
    score : float
        The normalised PMI, which is 0 for chance and 1 for words that occur only together.

    Examples
    --------
    >>> ri.find_phrases(["we saw New York", "New York is far", "we saw it"] * 10, threshold=0.9)[0]
    Phrase(phrase='new york', count=20, score=1.0)
    """

    phrase: str
    count: int  # type: ignore[assignment]  # hides the method of tuples
    score: float


class NGrams(NamedTuple):
    """N-grams of one length."""

    words: np.ndarray  # a row of ids for each
    counts: np.ndarray

    def take(self, chosen: np.ndarray) -> NGrams:
        return NGrams(self.words[chosen], self.counts[chosen])

    def as_tuples(self) -> Iterable[Ids]:
        return map(tuple, self.words.tolist())


def collocations(
    stream: TokenStream,
    resources: Resources,
    min_count: int = MIN_COUNT,
    threshold: float = THRESHOLD,
    max_words: int = MAX_WORDS,
    connectors: Iterable[str] | None = None,
) -> list[Phrase]:
    """The phrases of a stream, the most frequent first."""
    is_content, is_connector = _roles_of_words(stream, min_count, connectors)
    longest = max_words + 1  # to see what comes before and after a phrase
    by_length = _frequent_ngrams(stream, is_content, is_content | is_connector, min_count, longest, resources)
    whole = {length: ngrams.take(is_content[ngrams.words[:, -1]]) for length, ngrams in by_length.items()}

    counts: dict[Ids, int] = {}
    for ngrams in whole.values():
        counts.update(zip(ngrams.as_tuples(), ngrams.counts.tolist(), strict=True))
    scores: dict[Ids, float] = {}
    for length in range(2, max_words + 1):
        npmi = _weakest_npmi(whole[length], by_length, is_content, stream)
        passes = npmi >= threshold
        scores.update(zip(whole[length].take(passes).as_tuples(), npmi[passes].tolist(), strict=True))

    kept = scores.keys() - _tearing(scores, counts)
    kept -= _fragments(kept, counts, min_count)
    word_of = stream.words.tolist().__getitem__
    phrases = [Phrase(" ".join(map(word_of, ids)), counts[ids], scores[ids]) for ids in kept]
    return sorted(phrases, key=lambda phrase: (-phrase.count, phrase.phrase))


def _roles_of_words(
    stream: TokenStream, min_count: int, connectors: Iterable[str] | None
) -> tuple[np.ndarray, np.ndarray]:
    """For each id, whether the word may be anywhere in a phrase, and whether it may be only inside one."""
    inner_words, barred_words = function_words_of(stream.tokenizer.language_without_region)
    if connectors is not None:
        barred_words |= inner_words
        inner_words = {word.lower() for word in connectors}
    barred_words |= inner_words

    frequent = np.flatnonzero(stream.frequency >= min_count)
    words = [word.lower() for word in stream.tokenizer.untagged(stream.words.take(frequent).tolist())]
    is_content = np.zeros(len(stream.words), bool)
    is_content[frequent] = [word not in barred_words and _is_spelled_in_letters(word) for word in words]
    is_connector = np.zeros(len(stream.words), bool)
    is_connector[frequent] = [word in inner_words for word in words]
    return is_content, is_connector


def _is_spelled_in_letters(word: str) -> bool:
    """Numbers and punctuation are in no phrase. Nor is a given token with a space, which a list could not name."""
    return word.isalpha() or (any(map(str.isalpha, word)) and len(word.split()) == 1)


def _frequent_ngrams(
    stream: TokenStream,
    may_start: np.ndarray,
    may_follow: np.ndarray,
    min_count: int,
    longest: int,
    resources: Resources,
) -> dict[int, NGrams]:
    """The n-grams that occur `min_count` times, by length.

    The first words are dealt out into shares, which have no n-gram in common. Each fits a thread's part of the memory.
    """
    first_words = np.flatnonzero(may_start)
    occurrences = np.cumsum(stream.frequency[first_words])
    total = int(occurrences[-1]) if len(first_words) else 0
    threads = resources.threads_for(total)
    rounds = math.ceil(BYTES_PER_OCCURRENCE * total / resources.array_budget)
    share_count = threads * max(rounds, 1)
    shares = np.split(first_words, np.searchsorted(occurrences, np.arange(1, share_count) * total // share_count))

    def count(share: np.ndarray) -> list[NGrams]:
        return _count_share(stream, share, may_follow, min_count, longest)

    results = []
    with ThreadPoolExecutor(threads) as pool, resources.progress_bar("finding phrases", share_count) as advance:
        for result in pool.map(count, shares):
            results.append(result)
            advance(1)
    by_length = {}
    for length, parts in enumerate(zip(*results, strict=True), start=2):
        words, counts = zip(*parts, strict=True)
        by_length[length] = NGrams(np.concatenate(words), np.concatenate(counts))
    return by_length


def _count_share(
    stream: TokenStream, first_words: np.ndarray, may_follow: np.ndarray, min_count: int, longest: int
) -> list[NGrams]:
    """The frequent n-grams that start with certain words, of each length from 2 on."""
    is_first = np.zeros(len(stream.words) + 1, bool)  # BREAK is beyond every id, so clipping takes it to the last
    is_first[first_words] = True
    places = stream.places_where(partial(is_first.take, mode="clip"))  # of the last word of each occurrence so far
    prefixes = stream.ids[places].astype(np.int64)  # of each occurrence, as a row of `words`
    words = np.arange(len(stream.words), dtype=np.uint32)[:, None]
    may_follow = np.append(may_follow, False)  # for BREAK

    by_length = []
    for _ in range(longest - 1):
        places += 1
        next_words = stream.ids[places]
        goes_on = np.flatnonzero(may_follow.take(next_words, mode="clip"))
        keys = prefixes[goes_on] << 32 | next_words[goes_on]
        frequent_keys, counts = _frequent_values(keys, min_count)
        last_words = (frequent_keys & int(BREAK)).astype(np.uint32)
        words = np.column_stack([words[frequent_keys >> 32], last_words])
        by_length.append(NGrams(words, counts))

        prefixes = _indices_in(frequent_keys, keys)
        is_frequent = np.flatnonzero(prefixes >= 0)
        prefixes = prefixes[is_frequent]
        places = places[goes_on[is_frequent]]
    return by_length


def _frequent_values(values: np.ndarray, min_count: int) -> tuple[np.ndarray, np.ndarray]:
    """The values that occur `min_count` times, in order, and their counts."""
    distinct, counts = np.unique(values, return_counts=True)
    is_frequent = counts >= min_count
    return distinct[is_frequent], counts[is_frequent]


def _indices_in(distinct: np.ndarray, items: np.ndarray) -> np.ndarray:
    """The index of each item or row among some distinct ones, or -1."""
    return StringArray.from_rows(items).ids_in(StringArray.from_rows(distinct).as_table(), adding=False)


def _weakest_npmi(
    ngrams: NGrams, by_length: dict[int, NGrams], is_content: np.ndarray, stream: TokenStream
) -> np.ndarray:
    """The lowest normalised PMI of the two parts of each n-gram, wherever it is cut before a word of content."""

    def log_share(words: np.ndarray) -> np.ndarray:
        """A part of a frequent n-gram is frequent too, and so has been counted."""
        if words.shape[1] == 1:
            return np.log(stream.frequency[words[:, 0]] / stream.totals.tokens)
        counted = by_length[words.shape[1]]
        return np.log(counted.counts[_indices_in(counted.words, words)] / stream.totals.tokens)

    log_joint = np.log(ngrams.counts / stream.totals.tokens)
    scores = np.ones(len(log_joint))
    for cut in range(1, ngrams.words.shape[1]):
        rows = np.flatnonzero(is_content[ngrams.words[:, cut]])
        pmi = log_joint[rows] - log_share(ngrams.words[rows, :cut]) - log_share(ngrams.words[rows, cut:])
        scores[rows] = np.minimum(scores[rows], pmi / -log_joint[rows])
    return scores


def _tearing(scores: dict[Ids, float], counts: dict[Ids, int]) -> set[Ids]:
    """The phrases that would mostly tear a stronger pair apart, as "people of the united" would "united states"."""
    tearing = set()
    for longer, count in counts.items():
        for phrase, pair in ((longer[:-1], longer[-2:]), (longer[1:], longer[:2])):
            if phrase in scores and scores.get(pair, -1) > scores[phrase] and 2 * count > counts[phrase]:
                tearing.add(phrase)
    return tearing


def _fragments(phrases: set[Ids], counts: dict[Ids, int], min_count: int) -> set[Ids]:
    """The phrases that seldom occur outside one longer phrase, such as "ku klux"."""
    fragments = set()
    for phrase in phrases:
        for length in range(2, len(phrase)):
            for start in range(len(phrase) - length + 1):
                part = phrase[start : start + length]
                if part in phrases and counts[part] - counts[phrase] < min_count:
                    fragments.add(part)
    return fragments
