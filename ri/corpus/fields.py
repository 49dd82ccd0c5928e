"""The values of a field. Whatever their source, they are kept as text, and the text decides their type.

So a year is the same number in a CSV file, in JSON and in a data frame.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import Any

import numpy as np

SEPARATOR = "\0"  # between the texts of a packed block
# How spreadsheets, R and pandas write a missing value. In a field of text only "" is missing, as "NA" is Namibia.
MISSING_TEXTS = frozenset({"", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "<na>"})
NUMBER = re.compile(r"[-+]?(\d{1,40}\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", re.ASCII)
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ].+)?", re.ASCII)
ISO_DATE_LENGTH = len("2020-03-01")
TRUTH_VALUES = {"true": True, "false": False}


def is_missing(value: Any) -> bool:
    """Whether a value is None, NaN, or one of pandas' own missing values."""
    if isinstance(value, Iterable):
        return False
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas.NA is neither equal nor unequal to anything
        return True


def as_text(value: Any) -> str:
    """A value as a table would write it. Dates come out in ISO form."""
    if isinstance(value, str):
        return value
    if type(value) is int:  # the commonest other value, and never missing
        return str(value)
    return "" if is_missing(value) else str(value)


def parse_number(text: str) -> int | float:
    """A whole number is an int, even as "1946.0", which is how pandas writes a column with gaps."""
    if not NUMBER.fullmatch(text):
        raise ValueError(text)
    if text.lstrip("-+").isdigit():
        return int(text)
    number = float(text)
    return int(number) if number.is_integer() else number


def parse_date(text: str) -> date:
    """A date, or a date and time as it is written, without its zone."""
    if not ISO_DATE.fullmatch(text):
        raise ValueError(text)
    if len(text) == ISO_DATE_LENGTH:
        return date.fromisoformat(text)
    return datetime.fromisoformat(text).replace(tzinfo=None)


def parse_truth(text: str) -> bool:
    if text.lower() not in TRUTH_VALUES:
        raise ValueError(text)
    return TRUTH_VALUES[text.lower()]


PARSER_OF_KIND: dict[str, Callable[[str], Any]] = {
    "numbers": parse_number,
    "dates": parse_date,
    "truth values": parse_truth,
}


def as_datetime(day: date) -> datetime:
    return day if isinstance(day, datetime) else datetime(day.year, day.month, day.day)


def _typed(texts: list[str]) -> tuple[str, list[Any]]:
    """The kind that all of some distinct texts have, and their values. A missing one is None."""
    texts = [text.strip() for text in texts]
    is_present = [text.lower() not in MISSING_TEXTS for text in texts]
    for kind, parse in PARSER_OF_KIND.items() if any(is_present) else ():
        try:
            values = [parse(text) if present else None for text, present in zip(texts, is_present, strict=True)]
        except ValueError:
            continue
        if kind == "numbers" and _are_codes(texts, values):
            break
        if kind == "dates" and datetime in set(map(type, values)):  # a date and a time cannot be compared
            values = [value and as_datetime(value) for value in values]
        return kind, values
    return "text", [text or None for text in texts]


def _are_codes(texts: list[str], numbers: list[Any]) -> bool:
    """Whether leading zeros alone tell two values apart, as in "007" and "7"."""
    digit_strings = {text: number for text, number in zip(texts, numbers, strict=True) if text.isdigit()}
    return len(set(digit_strings.values())) < len(digit_strings)


@dataclass(frozen=True, eq=False)
class Field:
    """One field of some records. Record i has the value `values[codes[i]]`."""

    name: str
    kind: str  # "text", or a key of PARSER_OF_KIND
    values: list[Any]  # distinct; None stands for a missing value
    codes: np.ndarray

    @classmethod
    def from_texts(cls, name: str, texts: Sequence[str], text_of_record: np.ndarray) -> Field:
        """The field in which record i has `texts[text_of_record[i]]`. Texts that no record has decide nothing."""
        used = np.flatnonzero(np.bincount(text_of_record, minlength=len(texts)))
        kind, values = _typed([texts[index] for index in used.tolist()])
        code_of_value: dict[Any, int] = {}
        code_of_text = np.zeros(len(texts), np.int32)
        code_of_text[used] = _codes_of(values, code_of_value)
        return cls(name, kind, list(code_of_value), code_of_text[text_of_record])

    def value_of(self, record: int) -> Any:
        return self.values[self.codes[record]]

    def groups(self) -> dict[Any, np.ndarray]:
        """The indices of the records that have each value. The values are in order, and None is the last."""
        stops = np.cumsum(np.bincount(self.codes))
        groups = dict(zip(self.values, np.split(np.argsort(self.codes, kind="stable"), stops[:-1]), strict=True))
        in_order = sorted(groups, key=lambda value: (value is None, value))
        return {value: groups[value] for value in in_order}


def _codes_of(values: Sequence[Any], code_of_value: dict[Any, int]) -> np.ndarray:
    """The code of each value. One that has none yet gets the next."""
    for value in dict.fromkeys(values):
        code_of_value.setdefault(value, len(code_of_value))
    return np.fromiter(map(code_of_value.__getitem__, values), np.int32, len(values))


class PackedTexts(Sequence[str]):
    """Many short texts as one string, which takes no more room than they do in a table."""

    def __init__(self, joined: str, count: int) -> None:
        """`joined` has SEPARATOR between the texts, and nowhere else."""
        self.joined = joined
        self._count = count

    @classmethod
    def of(cls, values: Sequence[Any]) -> PackedTexts:
        """Any values as text. A SEPARATOR in one becomes the sign for an unreadable character."""
        if isinstance(values, PackedTexts):
            return cls(values.joined, len(values))  # without the list that it may have made
        try:
            joined = SEPARATOR.join(values)
        except TypeError:
            joined = SEPARATOR.join(map(as_text, values))
        if joined.count(SEPARATOR) >= len(values):
            joined = SEPARATOR.join(as_text(value).replace(SEPARATOR, "\ufffd") for value in values)
        return cls(joined, len(values))

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[str]:
        return iter(self.joined.split(SEPARATOR))

    def __getitem__(self, index: Any) -> Any:
        return self._texts[index]

    @cached_property
    def _texts(self) -> list[str]:
        return list(self)


class Column:
    """The texts of a field, as they are read."""

    def __init__(self) -> None:
        self._blocks: list[tuple[int, PackedTexts]] = []  # each with the index of its first record

    def add(self, first_record: int, values: Sequence[Any]) -> None:
        self._blocks.append((first_record, PackedTexts.of(values)))

    def distinct(self, record_count: int) -> tuple[list[str], np.ndarray]:
        """The distinct texts, and the index of each record's. A record without this field has ""."""
        code_of_text = {"": 0}
        codes = np.zeros(record_count, np.int32)
        for first_record, block in self._blocks:
            codes[first_record : first_record + len(block)] = _codes_of(list(block), code_of_text)
        return list(code_of_text), codes
