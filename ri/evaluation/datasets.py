"""Telling the kind of a test set from its content, and reading its items."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ri._support.checks import check_choice
from ri.evaluation.sheet import NUMBER, NotATest, Sheet, lines_of, read_sheet
from ri.evaluation.thesaurus import looks_like_thesaurus, thesaurus_items

KINDS = {  # with what an item of each is
    "similarity": "two words and a rating",
    "analogy": "four words",
    "choice": "a word and two or more options",
    "categories": "a word and its category",
    "relations": "two words and a relation",
    "thesaurus": "a headword and its related words",
}
SCORE = r"score|sim|mean|rating|human|gold|avg|average|relatedness"
RELATION = re.compile(r"syn|anto?(nym)?$|hyper|hypo|mero|holo|co-?hyp|coord|attri$|random|isa$|hasa$|partof", re.I)
VOTES = re.compile(r"([A-Z_]+)_(\d+)/\d+")
OPTION = re.compile(r"(\d+|[a-h])[.)]\s+(\S.*)")


class TestSet(NamedTuple):
    """Each item is (words, key). A key is a rating, a section, the right option, a label or related words."""

    path: str
    kind: str  # one of KINDS
    items: list[tuple[Sequence[str], Any]]


def _cells(sheet: Sheet, columns: Sequence[int], what: str, exact: bool = False) -> list[tuple[int, list[str]]]:
    needed = max(columns) + 1
    widest = max(sheet.width, len(sheet.header)) if exact or sheet.delimiter in (None, ",") else None
    for line, cells in sheet.rows:
        if len(cells) < needed or not all(cells[i] for i in columns) or (widest and len(cells) > widest):
            raise sheet.fault(line, f"expected {what}, not {' '.join(cells)!r:.60}")
    return [(line, [cells[i] for i in columns]) for line, cells in sheet.rows]


def _similarity(sheet: Sheet, words: list[int], score: int) -> list[Any]:
    items = []
    for line, (a, b, rating) in _cells(sheet, [*words, score], KINDS["similarity"]):
        if not NUMBER.fullmatch(rating):
            raise sheet.fault(line, f"the rating {rating!r:.40} is not a number")
        items.append(((a, b), float(rating.replace(",", "."))))
    return items


def _score_column(sheet: Sheet, texts: list[int], numbers: list[int]) -> int | None:
    """The column of ratings: by its name, or the first after the words and their part of speech."""
    aligned = len(sheet.header) >= sheet.width and (sheet.delimiter or len(sheet.header) == sheet.width)
    named = [i for i in numbers if aligned and re.search(SCORE, sheet.header[i])]
    after = [i for i in numbers if i > texts[1]]
    if named or not after:
        first = sheet.column(numbers[0])[:20] if numbers else []
        counts_up = all(a.isdecimal() and b.isdecimal() and int(a) < int(b) for a, b in pairwise(first))
        unnamed = counts_up or len(texts) > 2 or bool(sheet.header)
        return named[0] if named else None if unnamed else numbers[0]
    if sum(i < after[0] for i in texts) > 3:
        return None
    if len(after) > 1 and aligned and not all(sheet.header[i].isdecimal() for i in after[1:]):
        names = ", ".join(sheet.header[i] for i in after)
        raise sheet.fault(sheet.rows[0][0] - 1, f"cannot tell which of {names} is the rating; name it 'score'")
    return after[0]


def _analogies(sheet: Sheet, columns: list[int]) -> list[Any]:
    openings = sorted(sheet.sections, reverse=True)
    return [
        (words, next((sheet.sections[at] for at in openings if at < line), "all"))
        for line, words in _cells(sheet, columns, KINDS["analogy"], exact=True)
    ]


def _choices(sheet: Sheet, texts: list[int], numbers: list[int]) -> list[Any]:
    """The answer is a column that repeats an option or gives its letter or number. Else it comes first."""
    columns = texts + [i for i in numbers if i > texts[0]][:1]
    rows = [(line, cells[0], cells[1:]) for line, cells in _cells(sheet, sorted(columns), KINDS["choice"])]

    def is_key(place: int) -> bool:
        def fits(rest: list[str]) -> bool:
            return rest.count(rest[place]) > 1 or bool(re.fullmatch(r"[\da-hA-H]", rest[place]))

        return sum(fits(rest) for _, _, rest in rows) > len(rows) / 2

    place = next((place for place in (-1, 0) if is_key(place)), None)
    if place is None:
        named = sheet.named("answer|correct|key")
        right = sorted(columns).index(named) - 1 if named in columns else 0
        return [((stem, *options), right) for _, stem, options in rows]
    keys = [rest.pop(place) for _, _, rest in rows]
    if all(map(str.isdecimal, keys)) and not {"0", str(len(columns) - 2)} & set(keys):
        raise sheet.fault(rows[0][0], "cannot tell whether answers count from 0 or from 1; use letters")
    labels = "0123456789" if "0" in keys else "123456789" if keys[0].isdecimal() else "abcdefgh"
    items = []
    for (line, stem, options), key in zip(rows, keys, strict=True):
        right = options.index(key) if key in options else labels.find(key.lower()) if len(key) == 1 else -1
        if not 0 <= right < len(options):
            raise sheet.fault(line, f"the answer {key!r:.40} is not one of the options")
        items.append(((stem, *options), right))
    return items


def _toefl(path: str, lines: list[tuple[int, str]]) -> list[Any]:
    """The original layout: numbered words with lettered options, and the letters in a .ans file beside it."""
    questions: list[list[str]] = []
    for number, line in lines:
        match = OPTION.fullmatch(line.strip())
        if not match or not (questions or match[1].isdecimal()):
            raise ValueError(f"{path}, line {number}: expected a numbered word or a lettered option")
        questions += [[]] if match[1].isdecimal() else []
        questions[-1].append(match[2])
    answers = os.path.splitext(path)[0] + ".ans"
    keys = ["abcdefgh".find(line.split()[-1].lower()) for _, line in lines_of(answers)]
    if len(keys) != len(questions) or not all(0 <= k < len(q) - 1 for k, q in zip(keys, questions, strict=True)):
        raise ValueError(f"{answers} must end a line with a letter for each of the {len(questions)} questions")
    return list(zip(questions, keys, strict=True))


def _categories(sheet: Sheet, texts: list[int]) -> list[Any]:
    label = sheet.named("categ|class|label|group")
    label = label if label in texts else min(texts, key=lambda i: len(set(sheet.column(i))))
    word = next(i for i in texts if i != label)
    sheet.rows = [(line, cells) for line, cells in sheet.rows if word < label or len(cells) != word]  # no word
    return [((cells[0],), cells[1]) for _, cells in _cells(sheet, [word, label], KINDS["categories"])]


def _voted_categories(sheet: Sheet) -> list[Any]:
    """EVALution's words, each in the class that most raters chose."""
    votes = [(cells[0], VOTES.findall(cells[1])) for _, cells in sheet.rows if len(cells) > 1]
    return [((word,), max(tags, key=lambda tag: float(tag[1]))[0]) for word, tags in votes if tags]


def _relation_column(sheet: Sheet, texts: list[int]) -> int | None:
    for i in texts[:4]:
        labels = set(sheet.column(i))
        few = len(labels) <= min(30, len(sheet.rows) / 2)
        if i == sheet.named("^rel(ation)?s?$") or (
            len(labels) <= 30 and sum(map(bool, map(RELATION.match, labels))) > 1
        ):
            return i
        if len(texts) == 3 and few and i:
            return i
    return None


def _relations(sheet: Sheet, texts: list[int], label: int) -> list[Any]:
    others = [i for i in texts[:4] if i != label and not VOTES.match(sheet.column(i)[0])]
    words = others[:2] if len(others) < 3 or label == others[0] + 1 else [others[0], others[2]]
    return [(cells[:2], cells[2]) for _, cells in _cells(sheet, [*words, label], KINDS["relations"])]


def _four_words(sheet: Sheet, texts: list[int]) -> str:
    """An analogy, or a word with three options? Only analogies use their pairs again and again."""
    headings = " ".join(sheet.header)
    if re.search("answer|correct|key|option|choice|distractor", headings) or sheet.delimiter == "|":
        return "choice"
    rows = [cells for _, cells in sheet.rows if len(cells) > texts[3]]
    pairs = Counter((cells[a], cells[b]) for cells in rows for a, b in (texts[:2], texts[2:]))
    if sum(count for count in pairs.values() if count > 1) >= len(rows):  # half of all pairs
        return "analogy"
    raise NotATest(
        f"{sheet.path} has four words a line, which may be analogies or choices among three options; "
        "say which, with kind='analogy' or kind='choice' (--kind)"
    )


def _guessed_kind(sheet: Sheet, texts: list[int], numbers: list[int]) -> str | None:
    regular = sum(abs(len(cells) - sheet.width) <= (sheet.delimiter is not None) for _, cells in sheet.rows)
    if len(texts) < 2 or (regular < 0.6 * len(sheet.rows) and sheet.delimiter != "\t"):
        return None
    if sheet.sections and len(texts) == 4:
        return "analogy"
    if VOTES.match(sheet.column(texts[1])[0]):
        return "categories"
    if _score_column(sheet, texts, numbers) is not None:
        return "similarity"
    if len(texts) == 2:
        return "thesaurus" if looks_like_thesaurus(sheet, texts) else "categories"
    if _relation_column(sheet, texts) is not None:
        return "relations"
    if len(texts) == 4 and not any(i > texts[0] for i in numbers):
        return _four_words(sheet, texts)
    if len(texts) <= 10 and (len(texts) > 3 or sheet.delimiter == "|"):
        return "choice"
    return None


def _items(sheet: Sheet, kind: str, texts: list[int], numbers: list[int]) -> list[Any] | None:
    """The items of a sheet, or None if its columns cannot hold that kind."""
    if kind == "thesaurus":
        return thesaurus_items(sheet)
    if len(texts) < 2:
        return None
    if kind == "similarity":
        score = _score_column(sheet, texts, numbers)
        return None if score is None else _similarity(sheet, texts[:2], score)
    if kind == "categories":
        if VOTES.match(sheet.column(texts[1])[0]):
            return _voted_categories(sheet)
        return _categories(sheet, texts) if len(texts) == 2 else None
    if len(texts) < 3:
        return None
    if kind == "relations":
        label = _relation_column(sheet, texts)
        return None if label is None else _relations(sheet, texts, label)
    if kind == "analogy":
        return _analogies(sheet, texts) if len(texts) == 4 else None
    return _choices(sheet, texts, numbers)


def _is_toefl(lines: list[tuple[int, str]]) -> bool:
    first = [line.strip() for _, line in lines[:3]]
    return len(first) == 3 and all(map(OPTION.fullmatch, first)) and first[1][0] == "a"


def read_test(path: str, kind: str | None = None) -> TestSet:
    """A test file's items. Without a kind, it is told from the content."""
    if kind is not None:
        check_choice("kind", kind, KINDS)
    lines = lines_of(path)
    if kind in (None, "choice") and _is_toefl(lines):
        return TestSet(path, "choice", _toefl(path, lines))
    sheet = read_sheet(path, lines)
    filled = [i for i in range(min(sheet.width, 64)) if sheet.column(i)]
    numbers = [i for i in filled if sheet.is_numeric(i)]
    texts = [i for i in filled if i not in numbers]
    kind = kind or _guessed_kind(sheet, texts, numbers)
    line = next((line for line, cells in sheet.rows if len(cells) != sheet.width), sheet.rows[0][0])
    text = dict(lines)[line]
    if kind is None:
        raise NotATest(
            f"{path}, line {line}: {text!r:.60} is not an item of a known kind of test; "
            f"if it is one of {', '.join(KINDS)}, say so with kind= (--kind)"
        )
    items = _items(sheet, kind, texts, numbers)
    if items is None:
        raise sheet.fault(line, f"expected {KINDS[kind]} for kind={kind!r}, not {text!r:.60}")
    return TestSet(path, kind, items)
