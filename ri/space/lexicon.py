"""The words of a space: finding a word's row, and saying what might have been meant when there is none."""

from functools import cached_property
from itertools import islice
from typing import NoReturn
lazy from difflib import get_close_matches

import numpy as np

from ri._native.text.token_ids import MAX_WORD_BYTES
from ri._support.string_array import StringArray
from ri.corpus.tokenizer import PHRASE_JOINER, Tokenizer
lazy from ri.corpus.spellings import spellings_of

LONGEST_RESPELLED = 4 * MAX_WORD_BYTES  # characters; a longer query is only looked up as it stands
LONGEST_QUOTED = 80  # characters of an unknown word that are shown, and that suggestions are based on

MAX_SUGGESTIONS = 3
MAX_LENGTH_DIFFERENCE = 2  # between an unknown word and a suggested spelling, in characters
MAX_COMPARED_WORDS = 20_000  # bounds the time that difflib takes
MIN_SPELLING_SIMILARITY = 0.75  # difflib's ratio, from 0 to 1


class UnknownWord(KeyError):
    """The error for a word that a space does not have.

    It is a `KeyError`. To test for a word without raising it, use ``word in space``.

    Parameters
    ----------
    word : str
        The word, as it was asked for.
    suggestions : list of str
        Close spellings that the space has.

    Attributes
    ----------
    word : str
        The word, as it was asked for.
    suggestions : list of str
        Up to three words of the space that may have been meant. It may be empty.

    Examples
    --------
    >>> space = ri.Space.from_vectors(["king", "queen"], [[1, 0], [1, 1]])
    >>> try:
    ...     space.neighbors("quen")
    ... except ri.UnknownWord as error:
    ...     print(error)
    ...     print(error.suggestions)
    'quen' is not in this space; did you mean 'queen'?
    ['queen']
    """

    def __init__(self, word: str, suggestions: list[str]) -> None:
        super().__init__(word, suggestions)
        self.word = word
        self.suggestions = suggestions

    def __str__(self) -> str:
        message = f"{self.word[:LONGEST_QUOTED]!r} is not in this space"
        if not self.suggestions:
            return message
        alternatives = " or ".join(map(repr, self.suggestions))
        return f"{message}; did you mean {alternatives}?"


class WordList(list[str]):
    """A list that cannot be changed, since each word's place is the row of its vector."""

    def _refuse(self, *arguments: object, **options: object) -> NoReturn:
        raise TypeError("the words of a space cannot be changed; use sorted(space.words) or list(space.words)")

    append = clear = extend = insert = pop = remove = reverse = sort = _refuse
    __delitem__ = __iadd__ = __imul__ = __setitem__ = _refuse

    def __reduce__(self) -> tuple[type[list], tuple[list[str]]]:
        """A copy is a plain list."""
        return list, (list(self),)


class Lexicon:
    """The words of a space in the order of their rows, with the tokenizer that spelled them.

    Every list and table is made when it is first used, so that a large model opens at once.
    """

    def __init__(self, strings: StringArray, tokenizer: Tokenizer) -> None:
        self.strings = strings
        self.tokenizer = tokenizer

    @cached_property
    def words(self) -> list[str]:
        return WordList(self.strings.tolist())

    @cached_property
    def rows(self) -> dict[str, int]:
        """The row of each word, by its exact spelling."""
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def loose_words(self) -> list[str]:
        """Each word in upper case, and without its tag if it has one: the form in which test sets are matched."""
        return [word.upper() for word in self.tokenizer.untagged(self.words)]

    @cached_property
    def loose_rows(self) -> dict[str, int]:
        """The first row that has each of the `loose_words`."""
        last_to_first = reversed(list(enumerate(self.loose_words)))  # so that earlier rows overwrite later ones
        return {word: row for row, word in last_to_first}

    @cached_property
    def has_capitals(self) -> bool:
        return any(word != word.lower() for word in self.words)

    @cached_property
    def word_tags(self) -> np.ndarray:
        """The part of speech of each word of a tagged space, such as "NOUN" for "bank_NOUN"."""
        return np.array([word.rpartition("_")[2] for word in self.words])

    @cached_property
    def tags(self) -> list[str]:
        """The distinct parts of speech, sorted. A space that is not tagged has none."""
        if not self.tokenizer.pos:
            return []
        return sorted(set(self.word_tags.tolist()))

    def completions(self, prefix: str, limit: int) -> list[str]:
        """The first `limit` words that start with a prefix, as it stands or as the tokenizer would spell it."""
        prefixes = (prefix, self.tokenizer.query(prefix))
        matches = (word for word in self.words if word.startswith(prefixes))
        return list(islice(matches, limit))

    def find(self, word: str) -> int:
        """The row of a word or a phrase as it stands or as the tokenizer would read it, or else -1."""
        row = self.find_token(word)
        can_be_read = self.tokenizer.kind != "callable" and len(word) <= LONGEST_RESPELLED
        if row < 0 and self.tokenizer.phrases and can_be_read:  # "St. Louis" is st_louis
            [spellings] = spellings_of([word], self.tokenizer)
            rows = [self.rows.get(PHRASE_JOINER.join(words), -1) for words in spellings if len(words) > 1]
            return max(rows, default=-1)
        return row

    def find_token(self, word: str) -> int:
        """As `find`, but quicker, for a word that needs no cutting."""
        row = self.rows.get(word, -1)
        if row < 0 and " " in word:
            row = self.rows.get(word.replace(" ", PHRASE_JOINER), -1)
        if row < 0 and len(word) <= LONGEST_RESPELLED:
            row = self.rows.get(self.tokenizer.query(word), -1)
        return row

    def row(self, word: str) -> int:
        """The row that `find` gives. A word that has none raises UnknownWord."""
        if not isinstance(word, str):
            raise ValueError(f"a word must be a string, not {word!r:.60}")
        row = self.find(word)
        if row < 0:
            raise UnknownWord(word, self.suggestions(word))
        return row

    def suggestions(self, word: str) -> list[str]:
        """Words that may have been meant: the same one with capitals or a tag, or else close spellings."""
        word = self.tokenizer.query(word[:LONGEST_QUOTED]).lower()
        if not word:
            return []

        # difflib is slow, so it only sees words that start or end as this one does.
        initial = word[0]
        ending = word[-2:]
        candidates = [other for other in self.words if other[:1].lower() == initial or other.endswith(ending)]

        variants = [other for other in candidates if _is_variant(other, word)]
        if variants:
            return variants[:MAX_SUGGESTIONS]

        length = len(word)
        candidates = [other for other in candidates if abs(len(other) - length) <= MAX_LENGTH_DIFFERENCE]
        return get_close_matches(word, candidates[:MAX_COMPARED_WORDS], MAX_SUGGESTIONS, MIN_SPELLING_SIMILARITY)


def _is_variant(candidate: str, word: str) -> bool:
    """Whether a candidate is a lower-case word but for its capitals or its tag, as "Bank" and "bank_NOUN" are."""
    lowered = candidate.lower()
    return lowered == word or lowered.rpartition("_")[0] == word
