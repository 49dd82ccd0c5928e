"""What a word is beyond ASCII: which characters it may have, their normal form, and where unspaced text breaks.

A change here that changes any token needs a new `tokenizer.RULES`.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, partial
from itertools import compress

lazy from icu4py.breakers import WordBreaker

from ri._native.text.token_ids import MAX_WORD_BYTES

BYTE_ORDER_MARK = "\ufeff"
NON_JOINER = "\u200c"  # invisible, but part of the spelling of Persian words
VARIANTS = {
    "\u2019": "'",  # right single quotation mark
    "\u02bc": "'",  # modifier letter apostrophe
    "\uff07": "'",  # fullwidth apostrophe
    "\u2010": "-",  # hyphen
    "\u2011": "-",  # non-breaking hyphen
    "\uff0d": "-",  # fullwidth hyphen-minus
    "\u200b": " ",  # zero-width space
    "\u0640": "",  # tatweel
    "\u034f": "",  # combining grapheme joiner
}
UNSPACED_SCRIPTS = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Myanmar, Khmer
    "\u3005-\u3007\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Han, kana
)
FIRST_UNSPACED_BYTE = 0xE0  # in UTF-8, a character of those scripts starts with this byte or a higher one
NUMBER_JOINERS = ".,"  # may stand between two digits

LONG_RUN_LENGTH = MAX_WORD_BYTES // 4  # characters; at four bytes each, a shorter run cannot be too long for a word
MAX_RAW_BYTES = 3 * MAX_WORD_BYTES  # of a run that is still normalised, since that may shorten it
OVERLONG = "x" * (MAX_WORD_BYTES + 1)  # stands for a run that the scanner is to skip and count
SEGMENT_LENGTH = 4096  # characters of unspaced text that ICU gets at a time

# Regular expressions. They are compiled on first use, since ASCII text needs none of them.
UNSPACED = f"[{UNSPACED_SCRIPTS}]"
_SPACED = rf"[^\s{UNSPACED_SCRIPTS}]"
SCRIPT_EDGE = rf"(?<={UNSPACED})['\-.,]?(?={_SPACED})|(?<={_SPACED})(?={UNSPACED})"

_MARK = r"[^\w\s]"  # or a symbol, since `re` has no class for marks alone
LONG_RUN = rf"(?<!\S)\S{{{LONG_RUN_LENGTH},}}"
MANY_MARKS = rf"{_MARK}{{{LONG_RUN_LENGTH},}}"
STRETCH_OF_MARKS = rf"({_MARK}{{{MAX_WORD_BYTES}}})"


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


class _LazyTranslation(dict[int, str]):
    """A table for `str.translate` that works out each character when it first turns up."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        self.rule = rule

    def __missing__(self, code: int) -> str:
        self[code] = self.rule(chr(code))
        return self[code]


def _is_invisible(character: str) -> bool:
    is_format_character = unicodedata.category(character) == "Cf"
    return is_format_character or unicodedata.name(character, "").startswith("VARIATION SELECTOR")


def _has_major_category(character: str, categories: str) -> bool:
    """Whether a character is, for instance, a letter (L), a mark (M) or a number (N)."""
    return unicodedata.category(character)[0] in categories


def _without_typography(character: str) -> str:
    """The plain form of one character. Invisible ones give nothing."""
    if character in VARIANTS:
        return VARIANTS[character]
    if _is_invisible(character) and character != NON_JOINER:
        return ""
    is_presentation_form = "\ufb00" <= character <= "\ufefc"  # ligatures and the like
    has_other_width = "\uff00" <= character <= "\uffdc"
    if (is_presentation_form or has_other_width) and _has_major_category(character, "LN"):
        return unicodedata.normalize("NFKC", character)
    return character


_WITHOUT_TYPOGRAPHY = _LazyTranslation(_without_typography)


def remove_typography(text: str) -> str:
    """Text with plain apostrophes, hyphens and letters, and without invisible characters."""
    return text.translate(_WITHOUT_TYPOGRAPHY)


class Alphabet:
    """What words are made of: letters, marks, numbers and `extra_letters`. One of `joiners` may stand between two."""

    def __init__(self, joiners: str, extra_letters: str = "") -> None:
        self._kept = "\n" + joiners + NUMBER_JOINERS + extra_letters
        self._spaces_for_others = _LazyTranslation(self._space_unless_in_words)

        any_joiner = re.escape(joiners + NUMBER_JOINERS)
        letter = rf"[^\s{any_joiner}]"  # in text that has only those, joiners and white space
        loose_in_word = f"(?<![{NUMBER_JOINERS}])(?:(?<!{letter}.)|(?!{letter}))"
        loose_in_number = rf"(?<=[{NUMBER_JOINERS}])(?:(?<!\d.)|(?!\d))"
        self._loose_joiner = f"[{any_joiner}](?:{loose_in_word}|{loose_in_number})"

    def keep_only_words(self, text: str) -> str:
        """Text without typography, in which all but words and line ends has become spaces."""
        return self.blank_loose_joiners(text.translate(self._spaces_for_others))

    def blank_loose_joiners(self, text: str) -> str:
        """Text with a space for each joiner that lacks something to join on either side."""
        return _compiled(self._loose_joiner).sub(" ", text)

    def _space_unless_in_words(self, character: str) -> str:
        """The plain form of one character, with a space for whatever cannot be part of a word. Line ends stay."""
        result = ""
        for plain in _without_typography(character):
            is_kept = plain in self._kept or _has_major_category(plain, "LMN")
            result += plain if is_kept else " "
        return result


def has_unspaced_script(text: str) -> bool:
    return _compiled(UNSPACED).search(text) is not None


def _limit_run(match: re.Match[str]) -> str:
    run = match[0]
    if has_unspaced_script(run) and not _compiled(MANY_MARKS).search(run):
        segments = [run[start : start + SEGMENT_LENGTH] for start in range(0, len(run), SEGMENT_LENGTH)]
        return " ".join(segments)
    return run if len(run.encode()) <= MAX_RAW_BYTES else OVERLONG


def limit_long_runs(text: str) -> str:
    """Text that is safe for NFC and ICU, whose time grows faster than the length of a run.

    A long run of an unspaced script is cut into segments. Any other that is far too long becomes OVERLONG.
    """
    return _compiled(LONG_RUN).sub(_limit_run, text)


def nfc(text: str) -> str:
    """A line at a time, since one combining mark makes Python take its slow path for all that it is given."""
    return "\n".join(map(partial(unicodedata.normalize, "NFC"), text.split("\n")))


def nfc_in_stretches(text: str) -> str:
    """The time of NFC is the square of a run of marks, so an absurdly long run is taken in stretches."""
    if text.isascii():
        return text
    return "".join(map(nfc, _compiled(STRETCH_OF_MARKS).split(text)))


def segment(text: str, alphabet: Alphabet) -> str:
    """Text with spaces between the words of Chinese, Japanese, Thai and the like."""
    lines = text.split("\n")
    indices = list(compress(range(len(lines)), map(_compiled(UNSPACED).search, lines)))
    segmented = _segment_lines("\n".join([lines[index] for index in indices]), alphabet)
    for index, line in zip(indices, segmented.split("\n"), strict=False):
        lines[index] = line
    return "\n".join(lines)


def _segment_lines(text: str, alphabet: Alphabet) -> str:
    text = _compiled(SCRIPT_EDGE).sub(" ", text)
    text = alphabet.blank_loose_joiners(text)
    runs = text.replace("\n", " \n ").split(" ")
    starts_unspaced = _compiled(UNSPACED).match
    unspaced_indices = [index for index, run in enumerate(runs) if starts_unspaced(run)]

    # ICU gets all those runs in one call, a line for each.
    lines = "\n".join([runs[index] for index in unspaced_indices])
    words = WordBreaker(lines, "und")  # the locale "undetermined"
    segmented_runs = " ".join(words).split("\n")
    for index, segmented_run in zip(unspaced_indices, segmented_runs, strict=False):
        runs[index] = segmented_run
    return " ".join(runs)
