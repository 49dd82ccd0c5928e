"""The values of a field. Whatever their source, they are kept as text, and the text decides their type.

So a year is the same number in a CSV file, in JSON and in a data frame.
"""

import re
import unicodedata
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
PADDED_LABEL = re.compile(r"0\d{2,}", re.ASCII)  # with two digits, it is rather a month or a day
LARGEST_EXACT_FLOAT = 2**53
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


def tidied(text: str) -> str:
    """A text without padding, and with its accents composed, so that what looks the same is the same."""
    return unicodedata.normalize("NFC", text.strip())


def parse_number(text: str) -> int | float:
    """A whole number is an int, even as "1946.0", which is how pandas writes a column with gaps."""
    if not NUMBER.fullmatch(text):
        raise ValueError(text)
    if text.lstrip("-+").isdigit():
        return int(text)
    number = float(text)
    return int(number) if number.is_integer() and abs(number) <= LARGEST_EXACT_FLOAT else number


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


def _typed(texts: list[str], may_be_numbers: bool) -> tuple[str, list[Any]]:
    """The kind that all of some distinct texts have, and their values. A missing one is None."""
    texts = list(map(tidied, texts))
    is_present = [text.lower() not in MISSING_TEXTS for text in texts]
    kinds = [kind for kind in PARSER_OF_KIND if may_be_numbers or kind != "numbers"] if any(is_present) else []
    for kind in kinds:
        parse = PARSER_OF_KIND[kind]
        try:
            values = [parse(text) if present else None for text, present in zip(texts, is_present, strict=True)]
        except ValueError:
            continue
        if kind == "dates" and datetime in set(map(type, values)):  # a date and a time cannot be compared
            values = [value and as_datetime(value) for value in values]
        return kind, values
    return "text", [text or None for text in texts]


@dataclass(frozen=True, eq=False)
class Field:
    """One field of some records. Record i has the value `values[codes[i]]`."""

    name: str
    kind: str  # "text", or a key of PARSER_OF_KIND
    values: list[Any]  # distinct; None stands for a missing value
    codes: np.ndarray

    def value_of(self, record: int) -> Any:
        return self.values[self.codes[record]]

    def groups(self) -> dict[Any, np.ndarray]:
        """The indices of the records that have each value. The values are in order, and None is the last."""
        stops = np.cumsum(np.bincount(self.codes))
        groups = dict(zip(self.values, np.split(np.argsort(self.codes, kind="stable"), stops[:-1]), strict=True))
        in_order = sorted(groups, key=lambda value: (value is None, value))
        return {value: groups[value] for value in in_order}


@dataclass(frozen=True, eq=False)
class FieldTexts:
    """One field of all the records of a corpus, as it is written. Record i has `texts[codes[i]]`."""

    texts: list[str]
    codes: np.ndarray

    def field(self, name: str, rows: np.ndarray | None) -> Field:
        """The field of some of the records, or of all. Its kind is that of their own values."""
        codes = self.codes if rows is None else self.codes[rows]
        used = np.flatnonzero(np.bincount(codes))
        kind, values = _typed([self.texts[index] for index in used.tolist()], may_be_numbers=not self._are_labels)
        code_of_value: dict[Any, int] = {}
        new_codes = np.zeros(len(self.texts), np.int32)
        new_codes[used] = codes_of(values, code_of_value)
        return Field(name, kind, list(code_of_value), new_codes[codes])

    @cached_property
    def _are_labels(self) -> bool:
        """Whether reading these as numbers would lose something, as with postcode 02134 or sections 1.1 and 1.10."""
        if any(map(PADDED_LABEL.fullmatch, self.texts)):
            return True
        if all(text.isdigit() and not text.startswith("0") for text in self.texts if text not in ("", "0")):
            return False  # which is quick to see in a million ids
        spellings = {text.strip().removesuffix(".0") for text in self.texts if NUMBER.fullmatch(text.strip())}
        return len(set(map(parse_number, spellings - {"", "-", "+"}))) < len(spellings)


def codes_of(values: Sequence[Any], code_of_value: dict[Any, int]) -> np.ndarray:
    """The code of each value. One that has none yet gets the next."""
    for value in dict.fromkeys(values):
        code_of_value.setdefault(value, len(code_of_value))
    return np.fromiter(map(code_of_value.__getitem__, values), np.int32, len(values))


class PackedTexts(Sequence[str]):
    """Many short texts as one string, which spares Python an object for each."""

    def __init__(self, joined: str, count: int) -> None:
        """`joined` has SEPARATOR between the texts, and nowhere else."""
        self.joined = joined
        self._count = count

    @classmethod
    def of(cls, values: Sequence[Any]) -> PackedTexts:
        """Any values as text. A SEPARATOR in one becomes the sign for an unreadable character."""
        if isinstance(values, PackedTexts):
            return values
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
