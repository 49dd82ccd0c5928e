"""Conditions on fields: what `Corpus.where` and `--where` mean. Nothing that a user types is run as code."""

import operator
import re
import shlex
import warnings
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from ri.corpus.fields import MISSING_TEXTS, NUMBER, PARSER_OF_KIND, Field, as_datetime, as_text, parse_date, tidied

ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
TYPED_CONDITION = re.compile(
    r"(?P<field>[^<>=!]+?)\s*(?P<operator><=|>=|!=|==|=|<|>)\s*(?P<value>(?![<>=]).*)", re.DOTALL
)
SECOND_CONDITION = re.compile(r"(\sand\s|\sor\s|[&,;|])[^<>=!]+[<>=!]|^[-+.\d\s]+[<>]", re.IGNORECASE)
ALTERNATIVES = "|"  # between the values of a typed condition
DIGITS = re.compile(r"\d{1,40}", re.ASCII)
YEAR_OR_MONTH = re.compile(r"\d{4}(-(0[1-9]|1[0-2]))?", re.ASCII)
MOST_VALUES_LISTED = 8  # in a message

Test = Callable[[Any], Any]


class Condition(NamedTuple):
    """A field, and what its value must be."""

    field: str
    operator: str  # "=", "!=", or one of ORDERINGS
    operand: Any  # a value; with "=" and "!=" it may be a collection of values, or a function

    def __str__(self) -> str:
        if callable(self.operand):
            return f"{self.field} passing {getattr(self.operand, '__name__', 'a function')}"
        if isinstance(self.operand, range):
            return f"{self.field} in {self.operand}"
        return f"{self.field}{self.operator}{ALTERNATIVES.join(map(as_text, _operands(self.operand))):.60}"


class _TypedValues(str):
    """A value from the command line, which may be several with ALTERNATIVES between them."""


def parse_condition(text: str) -> Condition:
    """A condition as it is typed after --where, such as "year>=1946"."""
    match = TYPED_CONDITION.fullmatch(text.strip())
    if match is None:
        raise ValueError(
            f"{text!r:.80} is no condition; write a field, one of = != < <= > >=, and a value, as in 'year>=1946'"
        )
    value = match["value"]
    is_quoted = len(value) > 1 and value[0] in "'\"" and value.find(value[0], 1) == len(value) - 1
    if not is_quoted and SECOND_CONDITION.search(value):
        raise ValueError(
            f"{text!r:.80} is more than one condition; give each its own --where, "
            f"or write values to choose from as in 'party=Whig{ALTERNATIVES}Federalist'"
        )
    symbol = "=" if match["operator"] == "==" else match["operator"]
    return Condition(match["field"], symbol, value[1:-1] if is_quoted else _TypedValues(value))


def records_that_meet(condition: Condition, field: Field, source: str) -> np.ndarray:
    """Whether each record meets a condition. `source` names the records. It is an error if none does."""
    operand = condition.operand
    if isinstance(operand, _TypedValues) and condition.operator not in ORDERINGS and operand not in field.values:
        operand = operand.split(ALTERNATIVES)

    unknown: list[str] = []
    if condition.operator in ORDERINGS:
        test = _ordering_test(field, ORDERINGS[condition.operator], as_text(operand))
    elif callable(operand):
        test = _function_test(field, operand)
    elif isinstance(operand, range):
        test = _range_test(field, operand)
    else:
        texts = [tidied(as_text(value)) for value in _operands(operand)]
        test = _equality_test(field, texts)
        if field.kind == "text":
            unknown = sorted(set(texts) - set(field.values) - {""})

    value_passes = np.array([bool(test(value)) for value in field.values], bool)
    if condition.operator == "!=":
        value_passes = ~value_passes
    if not value_passes.any():
        raise ValueError(f"no record of {source} has {condition}; {_description(field)}")
    if unknown:  # a misspelling would change the selection unseen
        message = f"no record of {source} has {field.name}={unknown[0]:.60}; {_description(field)}"
        warnings.warn(message, stacklevel=4)
    return value_passes[field.codes]


def _operands(operand: Any) -> list[Any]:
    is_collection = isinstance(operand, Iterable) and not isinstance(operand, str)
    return list(operand) if is_collection else [operand]


def _description(field: Field) -> str:
    """What a field holds, for a message."""
    present = sorted(value for value in field.values if value is not None)
    if not present:
        return f"{field.name} is always empty"
    if field.kind in ("numbers", "dates") and len(present) > MOST_VALUES_LISTED:
        return f"{field.name} runs from {present[0]} to {present[-1]}"
    listed = ", ".join(f"{as_text(value)!r:.40}" for value in present[:MOST_VALUES_LISTED])
    more = f" and {len(present) - MOST_VALUES_LISTED:,} more" if len(present) > MOST_VALUES_LISTED else ""
    return f"{field.name} has {listed}{more}"


def _comparable(field: Field, text: str) -> Any:
    """An operand as the field's values are. For dates it is the start of an ISO text: a year, a month or more."""
    try:
        if field.kind == "text":
            return text
        if field.kind != "dates":
            return PARSER_OF_KIND[field.kind](text)
        return text if YEAR_OR_MONTH.fullmatch(text) else parse_date(text).isoformat()
    except ValueError:
        raise ValueError(f"{field.name} holds {field.kind}, and {text!r:.60} is none; {_description(field)}") from None


def _iso_start(day: Any, length: int) -> str:
    """A date or time, only as exact as an operand of this length. So all of 1 March is at most "2020-03-01"."""
    return as_datetime(day).isoformat(timespec="microseconds")[:length]


def _equality_test(field: Field, texts: list[str]) -> Test:
    missing = {""} if field.kind == "text" else MISSING_TEXTS
    wanted = {None if text.lower() in missing else _comparable(field, text) for text in texts}
    if field.kind != "dates":
        return wanted.__contains__
    lengths = {len(text) for text in wanted if text is not None}
    return lambda day: None in wanted if day is None else any(_iso_start(day, size) in wanted for size in lengths)


def _all_match(field: Field, pattern: re.Pattern[str]) -> bool:
    return all(pattern.fullmatch(text) for text in field.values if text is not None)


def _ordering_test(field: Field, compare: Callable[[Any, Any], bool], text: str) -> Test:
    if field.kind == "text":
        if _all_match(field, DIGITS) and DIGITS.fullmatch(text):  # such as 007
            return lambda label: label is not None and compare(int(label), int(text))
        if _all_match(field, YEAR_OR_MONTH) and YEAR_OR_MONTH.fullmatch(text):
            return lambda month: month is not None and compare(month[: len(text)], text)
        raise _not_ordered_error(field)  # by the alphabet, 2/1/1900 would come after 1/1/2000
    bound = _comparable(field, text)
    if field.kind == "dates":
        return lambda day: day is not None and compare(_iso_start(day, len(bound)), bound)
    return lambda value: value is not None and compare(value, bound)


def _range_test(field: Field, numbers: range) -> Test:
    if field.kind == "text":
        if _all_match(field, DIGITS):
            return lambda label: label is not None and int(label) in numbers
        raise _not_ordered_error(field)
    if field.kind == "dates":
        return lambda day: day is not None and day.year in numbers
    return lambda value: isinstance(value, int) and value in numbers


def _function_test(field: Field, function: Test) -> Test:
    def test(value: Any) -> Any:
        try:
            return value is not None and function(value)
        except TypeError as error:
            if field.kind == "text" and any(map(_is_quantity, filter(None, field.values))):
                raise _not_ordered_error(field) from error
            raise

    return test


def _is_quantity(text: str) -> bool:
    """Whether a text is a number or a date, whose order is not that of the alphabet."""
    try:
        return bool(NUMBER.fullmatch(text) or parse_date(text))
    except ValueError:
        return False


def _not_ordered_error(field: Field) -> ValueError:
    """The error for comparing a field of text with a number or a date."""
    texts = [text for text in field.values if text is not None and text.lower() not in MISSING_TEXTS]
    others = [text for text in texts if not _is_quantity(text)]
    if not others or len(others) > len(texts) / 2:
        return ValueError(
            f"{field.name} has no order: it is not all numbers, nor all ISO dates such as 2020-03-01; write its values "
            f"so, or select them with =; {_description(field)}"
        )
    odd = others[0]
    on_command_line = f"--where {shlex.quote(f'{field.name}!={odd}')}"
    in_python = f".where(**{{{field.name!r}: lambda text: text != {odd!r}}})"
    return ValueError(
        f"{field.name} cannot be compared as numbers or dates, since it also has {odd!r:.60}; "
        f"correct that, or leave it out first, with {on_command_line} or {in_python}"
    )
