"""Dataclass fields that carry their own limits and help, for Python and the command alike."""

import math
from dataclasses import dataclass, field, fields
from typing import Any

from ri._support.checks import number, one_of, whole


def option(default: Any, help: str, kind: Any = None, low: float = 0, high: float = math.inf) -> Any:
    """`kind` is int, float, a tuple of choices, or a function that checks a value and gives it back."""
    return field(default=default, metadata={"help": help, "kind": kind or type(default), "range": (low, high)})


def redefault(owner: type, name: str, default: Any) -> Any:
    """A base class's option with another default."""
    return field(default=default, metadata=next(f.metadata for f in fields(owner) if f.name == name))


@dataclass(frozen=True, kw_only=True)
class Options:
    def __post_init__(self) -> None:
        for spec in fields(self):
            name, value, kind = spec.name, getattr(self, spec.name), spec.metadata["kind"]
            low, high = spec.metadata["range"]
            if value is None and spec.default is None:
                continue
            if kind is int:
                value = whole(name, value, low, int(min(high, 2**63 - 1)))
            elif kind is float:
                value = number(name, value, low, high)
            else:
                value = one_of(name, value, kind) if isinstance(kind, tuple) else kind(value)
            object.__setattr__(self, name, value)

    def settings(self) -> dict[str, Any]:
        return {spec.name: getattr(self, spec.name) for spec in fields(self)}
