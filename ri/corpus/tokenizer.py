"""What a word is. The compiled scanner finds the runs; this module normalises each spelling once."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from ri import _native
from ri._native.text import strings
from ri._native.text.token_ids import MAX_WORD_BYTES

if TYPE_CHECKING:
    from ri._native.text.scanner import Scanner

KINDS = ("words", "whitespace", "callable")
RULES = 1  # the version of the rules in this module. Raise it with any change to a token: models follow their own
OVERLONG = "x" * (MAX_WORD_BYTES + 1)  # stands for a run that the scanner is to skip and count
SEGMENT_LENGTH = 4096  # characters of unspaced text that ICU gets at a time
NON_JOINER = "\u200c"
VARIANTS = dict.fromkeys("\u2019\u02bc\uff07", "'") | dict.fromkeys("\u2010\u2011\uff0d", "-")
VARIANTS |= {"\u200b": " ", "\u0640": "", "\u034f": ""}  # zero-width space, tatweel, grapheme joiner
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Myanmar, Khmer
    "\u3005-\u3007\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Han, kana
)


def _unified(character: str) -> str:
    """One character without its typography. Invisible ones give nothing."""
    if character in VARIANTS:
        return VARIANTS[character]
    category = unicodedata.category(character)
    invisible = category == "Cf" or unicodedata.name(character, "").startswith("VARIATION SELECTOR")
    if invisible and character != NON_JOINER:
        return ""
    ligature, other_width = "\ufb00" <= character <= "\ufefc", "\uff00" <= character <= "\uffdc"
    if category[0] in "LN" and (ligature or other_width):
        return unicodedata.normalize("NFKC", character)
    return character


def _kept(character: str) -> str:
    """What the word tokenizer makes of one character: a space, unless it may be part of a word."""
    joiners = "\n'-.," + NON_JOINER
    return "".join(c if c in joiners or unicodedata.category(c)[0] in "LMN" else " " for c in _unified(character))


class _Translation(dict[int, str]):
    """A table for `str.translate` that works out each character when it first turns up."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        self.rule = rule

    def __missing__(self, code: int) -> str:
        self[code] = self.rule(chr(code))
        return self[code]


_UNIFIED, _KEPT = _Translation(_unified), _Translation(_kept)


@cache
def _pattern(name: str) -> re.Pattern[str]:
    """Compiled on first use, since ASCII text needs none of them."""
    edge = rf"\s'\-.,{NON_JOINER}"
    return re.compile(
        {
            "loose": rf"['\-{NON_JOINER}](?:(?<![^{edge}].)|(?![^{edge}]))|[.,](?:(?<!\d.)|(?!\d))",
            "unspaced": f"[{UNSPACED}]",
            "long": rf"(?<!\S)\S{{{MAX_WORD_BYTES // 4},}}",
            "marks": rf"[^\w\s]{{{MAX_WORD_BYTES // 4},}}",
            "stretch": rf"([^\w\s]{{{MAX_WORD_BYTES}}})",
            "script_edges": rf"(?<=[{UNSPACED}])['\-.,]?(?=[^\s{UNSPACED}])|(?<=[^\s{UNSPACED}])(?=[{UNSPACED}])",
        }[name]
    )


def _bounded(match: re.Match[str]) -> str:
    """A long run, made safe for NFC and ICU, whose time grows faster than their input."""
    run = match[0]
    if not _pattern("unspaced").search(run) or _pattern("marks").search(run):
        return run if len(run.encode()) <= 3 * MAX_WORD_BYTES else OVERLONG
    return " ".join(run[at : at + SEGMENT_LENGTH] for at in range(0, len(run), SEGMENT_LENGTH))


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _nfc_in_stretches(text: str) -> str:
    """The time of NFC is the square of a run of marks, so an absurdly long run is taken in stretches."""
    if text.isascii():
        return text
    return "".join(map(_nfc, _pattern("stretch").split(text)))


def _segmented(text: str) -> str:
    """Text with spaces between the words of Chinese, Japanese, Thai and the like."""
    from icu4py.breakers import WordBreaker

    words = _pattern("loose").sub(" ", _pattern("script_edges").sub(" ", text)).replace("\n", " \n ").split(" ")
    unspaced = [i for i, word in enumerate(words) if _pattern("unspaced").match(word)]
    pieces = " ".join(WordBreaker("\n".join([words[i] for i in unspaced]), "und")).split("\n")
    for i, piece in zip(unspaced, pieces, strict=False):
        words[i] = piece
    return " ".join(words)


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

    def __post_init__(self) -> None:
        if not isinstance(self.language, str | None):
            raise ValueError(f"language must be a code such as 'tr', not {self.language!r}")

    @property
    def turkic(self) -> bool:
        return re.split("[-_]", (self.language or "").lower())[0] in ("tr", "az", "tur", "aze", "turkish")

    def _fold(self, text: str, nfc: Callable[[str], str]) -> str:
        text = nfc(text)
        if not self.lowercase:
            return text
        if self.turkic:
            text = text.replace("I", "ı")
        return nfc(text.replace("İ", "i").lower())

    def fold(self, text: str) -> str:
        """NFC, and lower case if that is asked for."""
        return self._fold(_pattern("long").sub(_bounded, text), _nfc)

    def fold_whole(self, text: str) -> str:
        """The same for a tokenizer function, which must get even the longest run as it is."""
        return self._fold(text, _nfc_in_stretches)

    def untagged(self, words: list[str]) -> list[str]:
        """Words without their part-of-speech tags, if this tokenizer adds any."""
        return [word.rpartition("_")[0] for word in words] if self.pos else words

    def spell(self, word: str) -> str:
        """A word that someone else cut out, as this tokenizer would spell it."""
        return self.fold(word.translate(_UNIFIED) if self.kind == "words" else word)

    def query(self, word: str) -> str:
        """The spelling to look for when a word is not in a space as it stands."""
        if word.isascii() and word.isalnum() and word == word.lower():
            return word
        word = word.encode(errors="surrogateescape").decode(errors="replace")  # an argument, without a locale
        stem, _, tag = word.strip().rpartition("_")
        return f"{self.spell(stem)}_{tag.upper()}" if self.pos and stem else self.spell(word.strip())

    def _normalize(self, data: np.ndarray, offsets: np.ndarray) -> bytes:
        text = "\n".join(strings.decode(data, offsets)).replace("\ufeff", "") + "\n"
        if self.kind == "whitespace":
            return self.fold(re.sub(r"[^\S\n]", " ", text)).encode()
        text = self.fold(_pattern("loose").sub(" ", text.translate(_KEPT)))
        return (_segmented(text) if _pattern("unspaced").search(text) else text).encode()

    def scanner(self, threads: int) -> Scanner:
        whitespace, all_spellings = self.kind == "whitespace", self.lowercase and self.turkic
        return _native.scanner.Scanner(self._normalize, whitespace, self.lowercase, all_spellings, threads)

    def stored(self) -> Tokenizer:
        """As a model keeps it: a function cannot be saved."""
        return replace(self, function=None)

    def settings(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "function"}
