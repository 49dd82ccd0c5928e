"""The settings that turn text into words. The compiled scanner finds the runs, and each spelling comes here once."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ri import _native
from ri._native.text import strings
from ri.corpus import elision, markup, orthography, social, unicode_rules
from ri.corpus.unicode_rules import NON_JOINER, Alphabet
lazy from ri._native.text.scanner import Scanner

NAMED_KINDS = ("words", "social", "whitespace")
KINDS = (*NAMED_KINDS, "callable")
# The version of the rules here, in the modules that this one uses, and in the scanner.
# Raise it with any change to a token: models follow their own.
#   1: `unicode_rules`
#   2: also `markup`, `hyphenation`, `orthography`, `elision`, `social`, and an underscore inside a word
RULES = 2
ALPHABET_1 = Alphabet(joiners="'-" + NON_JOINER)
ALPHABET_2 = Alphabet(joiners="'-_" + NON_JOINER, extra_letters=orthography.INNER_MARKS)
PHRASE_JOINER = "_"  # between the words of a phrase
TURKIC_LANGUAGES = ("tr", "az", "tur", "aze", "turkish")  # in which the small letter of I is dotless


@dataclass(frozen=True)
class Tokenizer:
    """The settings that turn text into words. A model keeps them, to read queries the same way."""

    kind: str = "words"
    lowercase: bool = True
    language: str | None = None
    lemmas: bool = False
    pos: bool = False
    function: Callable[[str], Iterable[str]] | None = None
    rules: int = RULES
    phrases: tuple[str, ...] = ()  # as they were given or found, in sorted order

    def __post_init__(self) -> None:
        if not isinstance(self.language, str | None):
            raise ValueError(f"language must be a code such as 'tr', not {self.language!r}")

    def stored(self) -> Tokenizer:
        """As a model keeps it: a function cannot be saved."""
        return replace(self, function=None)

    def settings(self) -> dict[str, Any]:
        """The fields that a model keeps, by name."""
        return {name: value for name, value in vars(self).items() if name != "function"}

    def agreed_with(self, asked: Tokenizer) -> Tokenizer:
        """This model's tokenizer, for a corpus whose options are `asked`. Defaults give way, and others must agree."""
        function = asked.function or self.function
        if self.kind == "callable" and function is None:
            raise ValueError(
                "this model was built with a tokenizer function; pass it again, as ri.Corpus(text, tokenizer=...)"
            )
        defaults = Tokenizer().settings()
        own = self.settings()
        for name, value in asked.settings().items():
            if value not in (defaults[name], own[name]):
                raise ValueError(
                    f"the model's tokenizer has {name}={own[name]!r:.60}, but the corpus has {value!r:.60}; "
                    "leave that option out"
                )
        return replace(self, function=function)

    def scanner(self, threads: int, locates: bool = False) -> Scanner:
        """A new scanner that follows these settings. With `locates`, it tells where it found each word."""
        has_dotless_i = self.lowercase and self._is_turkic  # the scanner would turn I into i
        return _native.scanner.Scanner(
            normalize=self._normalize_spellings,
            kind=self.kind,
            rules=self.rules,
            lowercase=self.lowercase,
            all_spellings=has_dotless_i or self._has_elision or self.kind == "social",
            locates=locates,
            threads=threads,
        )

    def prepare(self, data: bytes) -> bytes:
        """A piece of text as the scanner is to see it. It keeps its length, and every "\\n" its place."""
        return markup.plain_words(data) if self._follows_rules_2 else data

    def spell(self, word: str) -> str:
        """A word that someone else cut out, as this tokenizer would spell it."""
        if self.kind == "social":
            return social.spell_token(word, self._spell_letters)
        return self._spell_letters(word) if self.kind == "words" else self._fold_words(word)

    def _spell_letters(self, text: str) -> str:
        if self._follows_rules_2:
            text = orthography.unify(text)
        return self._fold_words(unicode_rules.remove_typography(text))

    def query(self, word: str) -> str:
        """The spelling to look for when a word is not in a space as it stands. In French, "l'eau" finds eau."""
        joined = self.as_one_word(word)
        if not self._has_elision or self.pos or PHRASE_JOINER in word or len(word.split()) != 1:
            return joined
        return elision.host(joined.split(PHRASE_JOINER))

    def as_one_word(self, word: str) -> str:
        """The token that a typed word would be, or a typed phrase if its words were joined."""
        if word.isascii() and word.isalnum() and word == word.lower():
            return word
        # Without a locale, a command's argument arrives with its bytes beyond ASCII escaped.
        word = word.encode(errors="surrogateescape").decode(errors="replace")
        spellings = list(map(self._spell_with_tag, word.split()))
        if self._has_elision and not self.pos:
            spellings = [part for spelling in spellings for part in self._separate_elisions(spelling).split()]
        return PHRASE_JOINER.join(spellings)

    def _spell_with_tag(self, word: str) -> str:
        stem, _, tag = word.rpartition("_")
        if self.pos and stem:
            return f"{self.spell(stem)}_{tag.upper()}"
        return self.spell(word)

    def untagged(self, words: list[str]) -> list[str]:
        """Words without their part-of-speech tags, if this tokenizer adds any."""
        if not self.pos:
            return words
        return [word.rpartition("_")[0] for word in words]

    def fold_document(self, text: str) -> str:
        """NFC, and lower case if that is asked for. This is for `function`, which gets even the longest run whole."""
        return self._fold(text, unicode_rules.nfc_in_stretches)

    def _fold_words(self, text: str) -> str:
        """NFC, and lower case if that is asked for, once the long runs are cut or replaced."""
        return self._fold(unicode_rules.limit_long_runs(text), unicode_rules.nfc)

    def _fold(self, text: str, nfc: Callable[[str], str]) -> str:
        text = nfc(text)
        if not self.lowercase:
            return text
        if self._is_turkic:
            text = text.replace("I", "ı")
        text = text.replace("İ", "i")  # `lower` would add a combining dot
        return nfc(text.lower())

    @property
    def _follows_rules_2(self) -> bool:
        """Whether what version 2 added applies. It changed nothing for white space or a function."""
        return self.rules >= 2 and self.kind in ("words", "social")

    @property
    def language_without_region(self) -> str:
        return re.split("[-_]", self.language.lower())[0] if self.language else ""

    @property
    def _is_turkic(self) -> bool:
        return self.language_without_region in TURKIC_LANGUAGES

    @property
    def _has_elision(self) -> bool:
        return self._follows_rules_2 and self.language_without_region in elision.ELISION_OF_LANGUAGE

    def _separate_elisions(self, text: str) -> str:
        return elision.separate(text, self.language_without_region)

    def _normalize_spellings(self, data: np.ndarray, offsets: np.ndarray) -> bytes:
        """For the scanner: a line for each spelling, which holds its words with spaces between them."""
        text = "\n".join(strings.decode(data, offsets)) + "\n"
        text = text.replace(unicode_rules.BYTE_ORDER_MARK, "")
        if self.kind == "whitespace":
            with_plain_spaces = re.sub(r"[^\S\n]", " ", text)
            return self._fold_words(with_plain_spaces).encode()
        if self.kind == "social":
            return social.with_signs(text, self._words_of, self._spell_letters).encode()
        return self._words_of(text).encode()

    def _words_of(self, text: str) -> str:
        """The words of each line of a text, with spaces between them."""
        alphabet = ALPHABET_1
        if self._follows_rules_2:
            alphabet = ALPHABET_2
            text = orthography.blank_outer_marks(orthography.unify(text))
        text = self._fold_words(alphabet.keep_only_words(text))
        if unicode_rules.has_unspaced_script(text):
            text = unicode_rules.segment(text, alphabet)
        return self._separate_elisions(text) if self._has_elision else text
