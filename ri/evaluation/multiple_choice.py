"""Reading multiple-choice tests, whose items are a word with its options, and the index of the right option."""

import os
import re
from typing import NamedTuple

from ri.corpus.delimited import Line
from ri.evaluation.kinds import KINDS, Item, numbers_after
from ri.evaluation.sheet import Sheet, read_lines

LETTERS = "abcdefgh"
DIGITS_FROM_ZERO = "0123456789"
DIGITS_FROM_ONE = "123456789"
OPTION_LABEL = re.compile(r"[\da-hA-H]")
ANSWER_HEADING = "answer|correct|key"
LABELLED_LINE = re.compile(r"(?P<label>\d+|[a-h])[.)]\s+(?P<word>\S.*)")  # as in "12. big" and "a. large"


class _Question(NamedTuple):
    line: int
    word: str
    cells: list[str]  # the options, perhaps with the answer before or after them


def choice_items(sheet: Sheet) -> list[Item] | None:
    """The items of a sheet with a question on each row, or None if it has too few columns."""
    if len(sheet.word_columns) < 3:
        return None
    numbered_answers = numbers_after(sheet, sheet.word_columns[0])[:1]
    columns = sorted(sheet.word_columns + numbered_answers)
    questions = [_Question(line, cells[0], cells[1:]) for line, cells in sheet.select(columns, KINDS["choice"])]
    for place in (-1, 0):
        if _holds_answers(questions, place):
            return _items_with_answers(sheet, questions, place)

    # Then the right option is always in one column: the one whose heading says so, or else the first.
    named = sheet.column_named(ANSWER_HEADING)
    right = 0
    if named is not None and named in columns:
        right = columns.index(named) - 1  # the word comes before the options
    return [((question.word, *question.cells), right) for question in questions]


def _holds_answers(questions: list[_Question], place: int) -> bool:
    """Whether the cell at `place` mostly repeats an option, or is an option's letter or number."""
    answers = 0
    for question in questions:
        cell = question.cells[place]
        if question.cells.count(cell) > 1 or OPTION_LABEL.fullmatch(cell):
            answers += 1
    return answers > len(questions) / 2


def _option_labels(sheet: Sheet, answers: list[str], option_count: int) -> str:
    """The characters by which the answers name the options, in order."""
    if "0" in answers:
        return DIGITS_FROM_ZERO
    if all(answer.isdecimal() for answer in answers) and str(option_count) not in answers:
        raise sheet.error_at(sheet.first_line, "cannot tell whether answers count from 0 or from 1; use letters")
    return DIGITS_FROM_ONE if answers[0].isdecimal() else LETTERS


def _items_with_answers(sheet: Sheet, questions: list[_Question], place: int) -> list[Item]:
    answers = [question.cells[place] for question in questions]
    labels = _option_labels(sheet, answers, option_count=len(questions[0].cells) - 1)
    items: list[Item] = []
    for line, word, cells in questions:
        options = cells.copy()
        answer = options.pop(place)
        if answer in options:
            right = options.index(answer)
        elif len(answer) == 1 and answer.lower() in labels[: len(options)]:
            right = labels.index(answer.lower())
        else:
            raise sheet.error_at(line, f"the answer {answer!r:.40} is not one of the options")
        items.append(((word, *options), right))
    return items


def has_toefl_layout(lines: list[Line]) -> bool:
    """Whether a file starts with a numbered word, and lettered options on lines of their own."""
    top = [line.strip() for _, line in lines[:3]]
    return len(top) == 3 and all(map(LABELLED_LINE.fullmatch, top)) and top[1].startswith("a")


def toefl_items(path: str, lines: list[Line]) -> list[Item]:
    """The items of a file in TOEFL's original layout, whose answers are in a .ans file beside it."""
    questions: list[list[str]] = []  # each is a word and its options
    for number, line in lines:
        match = LABELLED_LINE.fullmatch(line.strip())
        if match and match["label"].isdecimal():
            questions.append([match["word"]])
        elif match and questions:
            questions[-1].append(match["word"])
        else:
            raise ValueError(f"{path}, line {number}: expected a numbered word or a lettered option")

    answers_path = os.path.splitext(path)[0] + ".ans"
    letters = [line.split()[-1].lower() for _, line in read_lines(answers_path)]
    answers = [LETTERS.find(letter) for letter in letters]
    option_counts = [len(question) - 1 for question in questions]
    are_options = all(0 <= answer < count for answer, count in zip(answers, option_counts, strict=False))
    if len(answers) != len(questions) or not are_options:
        raise ValueError(f"{answers_path} must end a line with a letter for each of the {len(questions)} questions")
    return list(zip(questions, answers, strict=True))
