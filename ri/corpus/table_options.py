"""The options that say how to read a table."""

import csv
from dataclasses import dataclass
from typing import Any

DELIMITER_OF_NAME = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " "}
# How a writer chose the cells to enclose makes no difference to a reader.
QUOTING_CONSTANTS = frozenset(getattr(csv, name) for name in dir(csv) if name.startswith("QUOTE_"))


@dataclass(frozen=True)
class TableOptions:
    """The options of `Corpus` of the same names. None leaves the choice to the reader."""

    column: str | None = None
    encoding: str = "utf-8"
    header: bool | None = None
    delimiter: str | None = None
    quoting: bool | None = None
    can_be_set: bool = True  # false for a table that these options do not reach, such as that of `metadata`

    def __post_init__(self) -> None:
        object.__setattr__(self, "column", _checked_column(self.column))
        object.__setattr__(self, "delimiter", _checked_delimiter(self.delimiter))
        object.__setattr__(self, "quoting", _checked_quoting(self.quoting))
        # A number is refused, since pandas means by header=0 that there is one.
        if not isinstance(self.header, bool | None):
            raise ValueError(f"header must be True or False, not {self.header!r:.60}")

    def advice(self, by_editing: str, by_option: str) -> str:
        """The ways out of an error that are open to the user."""
        return f"{by_editing}, or {by_option}" if self.can_be_set else by_editing


def _checked_column(column: Any) -> str | None:
    """A number may be a name, as in a table without a header."""
    if type(column) is int:
        return str(column)
    if not isinstance(column, str | None):
        raise ValueError(f"column must be the name of one column, not {column!r:.60}")
    return column


def _checked_delimiter(delimiter: Any) -> str | None:
    if delimiter is None:
        return None
    character = DELIMITER_OF_NAME.get(delimiter.lower(), delimiter) if isinstance(delimiter, str) else ""
    if len(character) != 1 or character in '"\r\n':
        raise ValueError(
            f"delimiter must be 'tab' or one character such as ';', and no quotation mark or line break, "
            f"not {delimiter!r:.60}"
        )
    return character


def _checked_quoting(quoting: Any) -> bool | None:
    if isinstance(quoting, bool | None):
        return quoting
    if not isinstance(quoting, int) or quoting not in QUOTING_CONSTANTS:
        raise ValueError(f"quoting must be True, False or a constant such as csv.QUOTE_NONE, not {quoting!r:.60}")
    return quoting != csv.QUOTE_NONE
