"""The kinds of test set, and telling from a sheet's content which it is and what its columns hold."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from ri.evaluation.sheet import RATING_HEADING, NotATest, Sheet

KINDS = {  # with what an item of each is
    "similarity": "two words and a rating",
    "analogy": "four words",
    "choice": "a word and two or more options",
    "categories": "a word and its category",
    "relations": "two words and a relation",
    "thesaurus": "a headword and its related words",
}

# An item is its words and its key. By kind, the key is a rating, the name of a section, the index of the right
# option, a category, a relation, or a set of related words.
Item = tuple[Sequence[str], Any]

RELATION_HEADING = "^rel(ation)?s?$"
CHOICE_HEADING = "answer|correct|key|option|choice|distractor"
RELATION_NAME = re.compile(
    r"syn|anto?(nym)?$|hyper|hypo|mero|holo|co-?hyp|coord|attri$|random|isa$|hasa$|partof", re.IGNORECASE
)
VOTES = re.compile(r"([A-Z_]+)_(\d+)/\d+")  # EVALution's tags: "ANIMAL_3/5" was chosen by three raters of five
LIST_SEPARATOR = re.compile(r"[;|]|,(?!\d)")  # between the related words of a thesaurus, but not the comma of 1,000

ROW_NUMBER_SAMPLE = 20  # values that must count up for a column to be taken for row numbers
MOST_WORDS_BEFORE_RATING = 3  # the pair and its part of speech
RELATION_COLUMNS = 4  # the pair and its relation are among this many columns of words
MOST_RELATIONS = 30
MOST_CHOICE_COLUMNS = 10  # a word, the options a to h, and the answer
LEAST_REGULAR_SHARE = 0.6  # of the rows have the usual width, or else the file is taken for prose
LEAST_DISTINCT_SHARE = 0.75  # of a thesaurus's entries differ, whereas names of categories repeat


def guess_kind(sheet: Sheet) -> str | None:
    """The kind of test that a sheet holds, or None if it fits none."""
    word_columns = len(sheet.word_columns)
    if word_columns < 2 or not _is_table(sheet):
        return None
    if sheet.sections and word_columns == 4:
        return "analogy"
    if holds_votes(sheet, sheet.word_columns[1]):
        return "categories"
    if rating_column(sheet) is not None:
        return "similarity"
    if word_columns == 2:
        return "thesaurus" if _looks_like_thesaurus(sheet) else "categories"
    if relation_column(sheet) is not None:
        return "relations"
    if word_columns == 4 and not numbers_after(sheet, sheet.word_columns[0]):
        return _analogy_or_choice(sheet)
    fewest_choice_columns = 3 if sheet.delimiter == "|" else 4  # bars are the custom of multiple choice
    if fewest_choice_columns <= word_columns <= MOST_CHOICE_COLUMNS:
        return "choice"
    return None


def _is_table(sheet: Sheet) -> bool:
    """Whether the rows are regular enough not to be lines of prose. Tabs show that by themselves."""
    if sheet.delimiter == "\t":
        return True
    tolerance = 0 if sheet.delimiter is None else 1  # a last cell may be empty
    regular_rows = sum(abs(len(cells) - sheet.width) <= tolerance for _, cells in sheet.rows)
    return regular_rows >= LEAST_REGULAR_SHARE * len(sheet.rows)


def _looks_like_thesaurus(sheet: Sheet) -> bool:
    """Whether two columns are headwords and lists of words."""
    if sheet.word_columns != [0, 1]:
        return False
    entries = sheet.column(1)
    has_lists = any(" " in entry or LIST_SEPARATOR.search(entry) for entry in entries)
    return has_lists and len(set(entries)) > LEAST_DISTINCT_SHARE * len(entries)


def _analogy_or_choice(sheet: Sheet) -> str:
    """Four words are an analogy, or a word with three options. Only analogies use their pairs again and again."""
    if sheet.column_named(CHOICE_HEADING) is not None or sheet.delimiter == "|":
        return "choice"
    first, second, third, fourth = sheet.word_columns
    pairs: Counter[tuple[str, str]] = Counter()
    for _, cells in sheet.rows:
        if fourth < len(cells):
            pairs[cells[first], cells[second]] += 1
            pairs[cells[third], cells[fourth]] += 1
    repeated_pairs = sum(count for count in pairs.values() if count > 1)
    if repeated_pairs >= pairs.total() / 2:
        return "analogy"
    raise NotATest(
        f"{sheet.path} has four words a line, which may be analogies or choices among three options; "
        "say which, with kind='analogy' or kind='choice' (--kind)"
    )


def holds_votes(sheet: Sheet, column: int) -> bool:
    """Whether a column of words holds EVALution's tags."""
    return VOTES.match(sheet.first_value(column)) is not None


def numbers_after(sheet: Sheet, column: int) -> list[int]:
    """The columns of numbers to the right of a column."""
    return [index for index in sheet.number_columns if index > column]


def rating_column(sheet: Sheet) -> int | None:
    """The column of ratings: by its name, or else the first one after the pair and its part of speech."""
    has_headings = _has_a_heading_for_each_column(sheet)
    if has_headings:
        for index in sheet.number_columns:
            if re.search(RATING_HEADING, sheet.header[index]):
                return index

    candidates = numbers_after(sheet, sheet.word_columns[1])
    if not candidates:
        return _rating_before_the_pair(sheet)
    first, *later = candidates
    words_before = [index for index in sheet.word_columns if index < first]
    if len(words_before) > MOST_WORDS_BEFORE_RATING:
        return None
    # WordSim-353 follows its mean with a column for each rater, headed 1, 2, 3 and so on.
    if has_headings and not all(sheet.header[index].isdecimal() for index in later):
        headings = ", ".join(sheet.header[index] for index in candidates)
        raise sheet.error_at(sheet.first_line - 1, f"cannot tell which of {headings} is the rating; name it 'score'")
    return first


def _has_a_heading_for_each_column(sheet: Sheet) -> bool:
    if sheet.delimiter is None:  # a heading such as "Word 1" is split in two, and shifts the later ones
        return len(sheet.header) == sheet.width
    return len(sheet.header) >= sheet.width


def _rating_before_the_pair(sheet: Sheet) -> int | None:
    """The first column of numbers, if there is only a bare pair beside it and it does not number the rows."""
    if not sheet.number_columns or sheet.header or len(sheet.word_columns) > 2:
        return None
    column = sheet.number_columns[0]
    values = sheet.column(column)[:ROW_NUMBER_SAMPLE]
    counts_up = all(
        value.isdecimal() and following.isdecimal() and int(value) < int(following)
        for value, following in pairwise(values)
    )
    return None if counts_up else column


def relation_column(sheet: Sheet) -> int | None:
    """The column that names each pair's relation: by its heading, by its values, or by how few those are."""
    named = sheet.column_named(RELATION_HEADING)
    for index in sheet.word_columns[:RELATION_COLUMNS]:
        if index == named:
            return index
        labels = set(sheet.column(index))
        if len(labels) > MOST_RELATIONS:
            continue
        known_relations = [label for label in labels if RELATION_NAME.match(label)]
        if len(known_relations) > 1:
            return index
        labels_repeat = len(labels) <= len(sheet.rows) / 2
        if labels_repeat and len(sheet.word_columns) == 3 and index > 0:  # the words of a first column repeat too
            return index
    return None
