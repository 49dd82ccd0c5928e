"""The *signs* that the tokenizer "social" keeps beside words: hashtags, users' names and emoji."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from ri.corpus.unicode_rules import NON_JOINER, UNSPACED, UNSPACED_SCRIPTS

AS_EMOJI = "\ufe0f"  # the variation selectors that say how to draw the character before them
AS_TEXT = "\ufe0e"
JOINER = "\u200d"
KEYCAP = "\u20e3"
SKIN_TONE = "[\U0001f3fb-\U0001f3ff]"
FLAG_LETTER = "[\U0001f1e6-\U0001f1ff]"
REGION_LETTER = "[\U000e0020-\U000e007f]"  # as in the flag of Wales
LEGAL_SIGNS = "©®™"  # are emoji only where the text says so
SEARCHED_CODES = 0x20000  # no pictograph lies beyond these, and no mark but variation selectors


def _ranges(is_wanted: Callable[[str], bool]) -> str:
    """The inside of a character class. `re` knows no Unicode properties, and is faster with ranges than with lists."""
    flags = bytes(map(is_wanted, map(chr, range(SEARCHED_CODES))))
    return "".join(f"{chr(run.start())}-{chr(run.end() - 1)}" for run in re.finditer(b"\x01+", flags))


def _is_mark(character: str) -> bool:
    return unicodedata.category(character) in ("Mn", "Mc") and character not in (AS_EMOJI, AS_TEXT)


@cache
def _sign_pattern() -> re.Pattern[str]:
    pictographs = _ranges(unicodedata.extended_pictographic)
    picture = f"[{pictographs}][{AS_EMOJI}{AS_TEXT}]?{SKIN_TONE}?{REGION_LETTER}*"
    emoji = f"(?![{LEGAL_SIGNS}](?!{AS_EMOJI})){picture}(?:{JOINER}{picture})*"
    keycap = f"[0-9#*]{AS_EMOJI}?{KEYCAP}"

    letter = rf"[\w{_ranges(_is_mark)}{NON_JOINER}]"
    hashtag = rf"[#＃](?![\d_]*+(?!{letter})){letter}+"  # "#1" is a number
    name = f"[@＠](?:(?:(?!{UNSPACED}){letter})+|{letter}+)"
    after_no_word = rf"(?<![^\W_{UNSPACED_SCRIPTS}])"  # as "C#m" and "me@home" are
    tags = f"{after_no_word}(?:{hashtag}|{name})+"

    may_start_sign = "(?=[\n0-9#*@\u00a9\u00ae\u203c-\u3299＃＠\U0001f000-\U0001ffff])"  # saves most of the time
    return re.compile(f"{may_start_sign}(\n|{keycap}|{tags}|{FLAG_LETTER}{{2}}|{emoji})")


def _qualified(emoji: str) -> str:
    """The form that Unicode recommends: a character that is drawn as text by default says that it is an emoji."""
    pictures = emoji.replace(AS_EMOJI, "").replace(AS_TEXT, "").split(JOINER)
    for index, picture in enumerate(pictures):
        is_text_by_default = unicodedata.east_asian_width(picture[0]) != "W"
        if picture.endswith(KEYCAP) or (len(picture) == 1 and is_text_by_default):
            pictures[index] = picture[0] + AS_EMOJI + picture[1:]
    return JOINER.join(pictures)


def _is_tags(sign: str) -> bool:
    return sign[0] in "#@＃＠" and not sign.endswith(KEYCAP)


def with_signs(text: str, words_of: Callable[[str], str], spell: Callable[[str], str]) -> str:
    """Lines of tokens: the signs, and what `words_of` gives for the lines of text between them."""
    parts = _sign_pattern().split(text)  # a line end counts as a sign here, so that no other part has one
    signs = parts[1::2]
    spellings = {"\n": "\n"} | {sign: _qualified(sign) for sign in set(signs) if sign != "\n" and not _is_tags(sign)}
    tags = [sign for sign in signs if sign not in spellings]
    one_by_one = re.sub("[#＃]", " #", re.sub("[@＠]", " @", "\n".join(tags)))
    spellings.update(zip(tags, spell(one_by_one).split("\n"), strict=False))

    parts[::2] = words_of("\n".join(parts[::2])).split("\n")
    parts[1::2] = map(spellings.__getitem__, signs)
    return " ".join(parts)


def spell_token(token: str, spell: Callable[[str], str]) -> str:
    """One token as `with_signs` would give it, if it is a sign, and else as `spell` does."""
    if _sign_pattern().fullmatch(token):
        return with_signs(token, spell, spell).strip()
    return spell(token)
