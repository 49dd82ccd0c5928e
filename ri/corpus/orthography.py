"""One spelling for the letters and inner marks that texts write in several ways."""

import re
import unicodedata

MIDDLE_DOT = "\u00b7"  # of Catalan
GERESH = "\u05f3"  # of Hebrew, after a letter
GERSHAYIM = "\u05f4"  # and before the last letter of an acronym
INNER_MARKS = MIDDLE_DOT + GERESH + GERSHAYIM

# PDF files often have a radical in place of the Chinese character that looks the same.
KANGXI_RADICALS = {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)}
OTHER_RADICALS = dict(  # for which Unicode has no normal form
    zip(
        "⺟⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻫⻬⻭⻮⻯⻰⻲⻳",
        "母民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄斉齐歯齿竜龙亀龟",
        strict=True,
    )
)
VARIANTS = {
    "ſ": "s",
    "ŀ": "l" + MIDDLE_DOT,
    "Ŀ": "L" + MIDDLE_DOT,
    "\u055a": "'",  # Armenian apostrophe
    "\u055b": "",  # Armenian emphasis, exclamation and question marks, which follow the stressed vowel
    "\u055c": "",
    "\u055e": "",
    "\u058a": "-",  # Armenian hyphen
    "\u20e3": " ",  # the keycap around a digit, which makes an emoji of it
    "\uff3f": "_",  # fullwidth low line
    **KANGXI_RADICALS,
    **OTHER_RADICALS,
}
VARIANT = f"[{''.join(VARIANTS)}]"

_HEBREW = "[\u05b0-\u05bd\u05c1\u05c2\u05d0-\u05ea]"  # a letter or its point
_ACRONYM_END = f"{_HEBREW}(?:ים|ות|ית|י)?(?!{_HEBREW})"  # anything longer is a quotation after a prefix

# Each rule has some marks, what must follow them in a regular expression, and what they become there.
type Rule = tuple[str, str, str]
LOOK_ALIKES: list[Rule] = [
    ("‘´ʻ", r"(?<=\w.)(?=\w)", "'"),  # as in Uzbek
    ("\u2027", "(?<=[lL].)(?=[lL])", MIDDLE_DOT),
    ("'’", f"(?<={_HEBREW}.)(?={_HEBREW})", GERESH),
    ('"”', f"(?<={_HEBREW}.)(?={_ACRONYM_END})", GERSHAYIM),
]
PUNCTUATION: list[Rule] = [
    (MIDDLE_DOT, "(?:(?<![lL].)|(?![lL]))", " "),
    (GERESH, f"(?<!{_HEBREW}.)", " "),
    (GERSHAYIM, f"(?:(?<!{_HEBREW}.)|(?!{_HEBREW}))", " "),
]


def _apply(rules: list[Rule], text: str) -> str:
    for marks, context, replacement in rules:
        if any(mark in text for mark in marks):  # far faster than a search with the expression
            text = re.sub(f"[{marks}]{context}", replacement, text)
    return text


def unify(text: str) -> str:
    """Text with the usual form of each letter and inner mark."""
    if text.isascii():
        return text
    return _apply(LOOK_ALIKES, re.sub(VARIANT, lambda match: VARIANTS[match[0]], text))


def blank_outer_marks(text: str) -> str:
    """Text with a space for each of INNER_MARKS that is punctuation where it stands."""
    return _apply(PUNCTUATION, text)
