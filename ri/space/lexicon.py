"""Finding a word's row, and saying what might have been meant when there is none."""

from functools import cached_property
from itertools import islice
from typing import Any, NoReturn

import numpy as np

from ri._native.text.token_ids import MAX_WORD_BYTES
from ri._support.string_array import StringArray
from ri.corpus.tokenizer import Tokenizer


class UnknownWord(KeyError):
    """A word that a space does not have. `suggestions` lists close spellings that it has."""

    def __init__(self, word: str, suggestions: list[str]) -> None:
        super().__init__(word, suggestions)
        self.word, self.suggestions = word, suggestions

    def __str__(self) -> str:
        hint = f"; did you mean {' or '.join(map(repr, self.suggestions))}?" if self.suggestions else ""
        return f"{self.word[:80]!r} is not in this space{hint}"


class WordList(list[str]):
    """A list that cannot be changed, since each word's place is the row of its vector."""

    def _refuse(self, *arguments: Any, **options: Any) -> NoReturn:
        raise TypeError("the words of a space cannot be changed; use sorted(space.words) or list(space.words)")

    append = clear = extend = insert = pop = remove = reverse = sort = _refuse
    __delitem__ = __iadd__ = __imul__ = __setitem__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a plain list."""
        return list, (list(self),)


class Lexicon:
    def __init__(self, strings: StringArray, tokenizer: Tokenizer) -> None:
        self.strings, self.tokenizer = strings, tokenizer

    @cached_property
    def words(self) -> list[str]:
        return WordList(self.strings.tolist())

    @cached_property
    def rows(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def loose_words(self) -> list[str]:
        """Each word in upper case, and without its tag if it has one."""
        return [word.upper() for word in self.tokenizer.untagged(self.words)]

    @cached_property
    def loose_rows(self) -> dict[str, int]:
        """The first row of each of those."""
        return {word: row for row, word in reversed(list(enumerate(self.loose_words)))}

    @cached_property
    def has_capitals(self) -> bool:
        return any(word != word.lower() for word in self.words)

    @cached_property
    def word_tags(self) -> np.ndarray:
        return np.array([word.rpartition("_")[2] if self.tokenizer.pos else "" for word in self.words])

    @cached_property
    def tags(self) -> list[str]:
        """The parts of speech of a tagged space."""
        return sorted(set(self.word_tags.tolist())) if self.tokenizer.pos else []

    def completions(self, prefix: str, limit: int) -> list[str]:
        starts = prefix, self.tokenizer.query(prefix)
        return list(islice((word for word in self.words if word.startswith(starts)), limit))

    def find(self, word: str) -> int:
        """The row of a word as it stands or as the tokenizer would spell it, or else -1."""
        row = self.rows.get(word, -1)
        if row < 0 and len(word) <= 4 * MAX_WORD_BYTES:
            row = self.rows.get(self.tokenizer.query(word), -1)
        return row

    def row(self, word: str) -> int:
        if not isinstance(word, str):
            raise ValueError(f"a word must be a string, not {word!r:.60}")
        if (row := self.find(word)) < 0:
            raise UnknownWord(word, self.suggestions(word))
        return row

    def suggestions(self, word: str, limit: int = 3) -> list[str]:
        from difflib import get_close_matches

        word = self.tokenizer.query(word[:80]).lower()
        if not word:
            return []
        head, tail, size = word[0], word[-2:], len(word)
        alike = [w for w in self.words if w[:1].lower() == head or w.endswith(tail)]
        tagged = [w for w in alike if w.lower() == word or w.lower().rpartition("_")[0] == word]
        near = [w for w in alike if abs(len(w) - size) <= 2][:20_000]
        return (tagged or get_close_matches(word, near, limit, cutoff=0.75))[:limit]
