"""The options that say how to read a table."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class TableOptions:
    """The options of `Corpus` of the same names. None leaves the choice to the reader."""

    column: str | None = None
    encoding: str = "utf-8"
    header: Any = None
    delimiter: str | None = None
    quoting: Any = None

    def __post_init__(self) -> None:
        if not isinstance(self.column, str | None):
            raise ValueError(f"column must be the name of one column, not {self.column!r}")
