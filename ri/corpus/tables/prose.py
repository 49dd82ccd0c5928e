"""Telling prose from names, numbers and dates, in the cells and the headings of a table."""

import re
from collections.abc import Sequence
from typing import Any

SAMPLE_CHARACTERS = 500  # of a value, which are enough to tell whether it is prose
SHORTEST_UNSPACED_PROSE = 10  # characters
VALUES_PER_PROSE_VALUE = 5  # a column holds text if more than one in this many of its values is prose

# As in "Mon Mar 02 10:00:00 UTC 2020" and "2. März 2020", in any language.
YEAR_AND_NUMBER = re.compile(r"(?=.*\b(1[5-9]|20)\d\d\b).*\d\D+\d.*")
MOST_WORDS_IN_DATE = 4

TEXT_NAMES = frozenset(
    """abstract answer article body comment content description document lyrics message paragraph passage post response
    review sentence speech text token transcript tweet utterance word""".split()  # noqa: SIM905
)
MOST_WORDS_IN_NAME = 2
DELIMITER = re.compile(r"[,;|\t]")  # in a heading, it shows that the line was not split
WORD_OF_A_NAME = re.compile(r"[A-Z]?[a-z]+|[^\W\d_]+")  # as in full_text, fullText and "Full text"


def words_in(value: str) -> list[str]:
    """The first stretches between spaces that have a letter."""
    return [word for word in value[:SAMPLE_CHARACTERS].split() if any(map(str.isalpha, word))]


def is_prose(value: Any) -> bool:
    """Several words, or one long run of a script that has no spaces."""
    if not isinstance(value, str):
        return False
    words = words_in(value)
    if len(words) == 1:
        return not value.isascii() and len(value) >= SHORTEST_UNSPACED_PROSE
    return len(words) > 1


def _is_date(value: str) -> bool:
    is_short = len(value) < SAMPLE_CHARACTERS and len(words_in(value)) <= MOST_WORDS_IN_DATE
    return is_short and YEAR_AND_NUMBER.fullmatch(value) is not None


def holds_prose(values: Sequence[Any]) -> bool:
    """Whether enough of some values are prose. Dates that are written out are not."""
    prose = list(filter(is_prose, values))
    filled_count = sum(value is not None and value != "" for value in values)
    return VALUES_PER_PROSE_VALUE * len(prose) > filled_count and not all(map(_is_date, prose))


def is_list_of_strings(value: Any) -> bool:
    return isinstance(value, list) and set(map(type, value)) <= {str}


def _is_text_word(word: str) -> bool:
    return word.lower().removesuffix("s") in TEXT_NAMES or word.lower() in TEXT_NAMES


def is_text_name(heading: str) -> bool:
    """Whether a heading is a usual one for texts, such as "body", "Review text" or "data.full_text"."""
    words = WORD_OF_A_NAME.findall(heading.rpartition(".")[2])
    return 0 < len(words) <= MOST_WORDS_IN_NAME and _is_text_word(words[-1]) and not DELIMITER.search(heading)
