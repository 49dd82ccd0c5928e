"""What stands in a text but is no word: tags, addresses, character references and terminal codes.

The kernels find them, and keep the length of the text and the place of every "\\n".
"""

import re
from functools import lru_cache
lazy import html
lazy from html.entities import html5

from ri._native.text import addresses, escapes, hyphens, tags
from ri.corpus.hyphenation import choose_joiner

CACHED_REFERENCES = 4096
# Others need their semicolon, since "cut&copy" is two words.
NAMES_WITHOUT_SEMICOLON = ("amp", "gt", "lt", "nbsp", "quot")
NUMERIC_NAME = r"#(?:\d+|[xX][0-9a-fA-F]+);?"


@lru_cache(CACHED_REFERENCES)
def _character_of(raw_name: bytes) -> bytes | None:
    """What a reference stands for, if its name is known. A line end is a space, so that it ends no document."""
    name = raw_name.decode()
    is_named = name in html5 if name.endswith(";") else name in NAMES_WITHOUT_SEMICOLON
    if not is_named and not re.fullmatch(NUMERIC_NAME, name):
        return None
    reference = f"&{name}"
    character = html.unescape(reference).strip().encode()
    return character if 0 < len(character) <= len(reference) else b" "  # the two longer ones are symbols


def _unescaped(data: bytes) -> bytes:
    return escapes.replace_references(escapes.remove_terminal_codes(data), _character_of)


def plain_words(data: bytes) -> bytes:
    """Text without markup, in which the words that a line end has broken are whole again."""
    data = _unescaped(data)  # first, since tags are often escaped too
    data = tags.blank_tags(data)
    data = hyphens.join_lines(data, choose_joiner)  # before addresses, which a line end may break too
    return addresses.blank_addresses(data)


def last_free_space(data: bytes, stop: int) -> int:
    """Where the last white space before `stop` starts that `plain_words` never looks across, or 0.

    The byte before `stop` must be white space, so that no reference is cut short.
    """
    return hyphens.last_free_space(data, tags.cover_tags(_unescaped(data[:stop])))
