"""Whether a hyphen at the end of a line belongs to its word. Only the words next to it decide, never the corpus."""

import re
import unicodedata

DROP = b""
KEEP = b"-"
BREAK_MARKS = "\u00ad¬"  # the soft hyphen, and what OCR programs write for it; neither is ever part of a word

# A suspended hyphen, as in "pre- and post-war", stands before one of these.
CONJUNCTIONS = frozenset({"and", "und", "oder", "sowie", "bzw.", "og", "och", "eller"})
# These may also be a last syllable, as in "col-or". So they count only before another compound.
SHORT_CONJUNCTIONS = frozenset({"or", "nor", "to", "en", "of", "et", "ou"})

# English words that start many compounds, and what makes one word of them all the same, as in "self-ish".
COMPOUND_START = "well|self|half|ill|cross|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
SUFFIX = "ed|es|ings?|ington|ish(?:ly|ness)?|less(?:ly|ness)?|ness(?:es)?|ly|way|roads?|words?"
INNER_WORDS = frozenset({"a", "and", "by", "de", "in", "of", "on", "the", "to"})  # as in "mother-in-law"

WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")


def choose_joiner(before: str, after: str) -> bytes | None:
    """What replaces a hyphen and its line break, or None if they stay. `before` ends with that hyphen."""
    backwards = unicodedata.normalize("NFC", before[:-1])[::-1]
    left = WORD.match(backwards)
    right = WORD.match(unicodedata.normalize("NFC", after))
    if not left or not right:
        return None
    if before[-1] in BREAK_MARKS:
        return DROP
    if _is_suspended(*after.split()):
        return None
    return KEEP if _is_compound(left[0][::-1].split("-"), right[0].split("-")) else DROP


def _is_suspended(next_word: str, *later_words: str) -> bool:
    if next_word in SHORT_CONJUNCTIONS:
        return any("-" in word for word in later_words)
    return next_word in CONJUNCTIONS and bool(later_words)


def _is_compound(left_parts: list[str], right_parts: list[str]) -> bool:
    """Whether the hyphen between two lists of a word's parts would be there without the line end."""
    left = left_parts[-1]
    right = right_parts[0]
    goes_on_in_small_letters = left[-1].islower() and right[0].islower()
    goes_on_in_capitals = left.isupper() and right.isupper() and (left + right).isalpha()
    if len(left) == 1 or not (goes_on_in_small_letters or goes_on_in_capitals):
        return True  # x-ray, Anglo-Saxon, NATO-led, 1914-18
    if len(left_parts) > 1 and left.lower() in INNER_WORDS:
        return True
    if len(right_parts) > 1 and right.lower() in INNER_WORDS:
        return True
    return bool(re.fullmatch(COMPOUND_START, left.lower())) and not re.fullmatch(SUFFIX, right.lower())
