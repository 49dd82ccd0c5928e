"""Short words that lose their vowel and lean on the next one, as in "l'eau". Each becomes a word of its own."""

import re

_WORD_START = r"(?<![^\s'])"  # so "chef-d'œuvre" and "aujourd'hui" stay whole
ENCLITICS = ("l", "ls", "m", "n", "ns", "s", "t", "hi", "ho", "en")  # lean on the word before, as in Catalan "porta'l"

# Each matches an elided word, and then its apostrophe.
FRENCH = rf"{_WORD_START}(?!c'est-à-dire)([cçdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu)'"
ITALIAN = rf"{_WORD_START}([^\W\d_]*l(?='(?!s\b))|[^\W\d_]*[cdghmnrstvz](?='(?:[aeiouhàèéìòù\d]|$)))'"
CATALAN = rf"{_WORD_START}([dlmnst]|[^\s']+(?='(?:{'|'.join(ENCLITICS)})(?![^\s'])))'"
ELISION_OF_LANGUAGE = {
    name: pattern
    for names, pattern in {
        "fr fra fre french": FRENCH,
        "it ita italian": ITALIAN,
        "ca cat catalan": CATALAN,
    }.items()
    for name in names.split()
}


def separate(text: str, language: str) -> str:
    """Words with a space in place of the apostrophe of each elision."""
    return re.sub(ELISION_OF_LANGUAGE[language], r"\1 ", text, flags=re.IGNORECASE)


def host(words: list[str]) -> str:
    """Of the words that `separate` made of one, the one that the others lean on."""
    is_enclitic = len(words[0]) > 2 and words[-1] in ENCLITICS
    return words[0] if is_enclitic else words[-1]
