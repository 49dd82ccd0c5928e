"""Dataclass fields that carry their own limits and help, for Python and the command alike."""

import math
import reprlib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from ri._support.checks import check_choice, check_float, check_int


def option(default: Any, help: str, kind: Any = None, low: float = 0, high: float = math.inf) -> Any:
    """`kind` is int, float, a tuple of choices, or a function that checks a value and gives it back."""
    return field(default=default, metadata={"help": help, "kind": kind or type(default), "range": (low, high)})


def override_default(owner: type, name: str, default: Any) -> Any:
    """A base class's option with another default."""
    return field(default=default, metadata=next(f.metadata for f in fields(owner) if f.name == name))


def settings_text(settings: Mapping[str, Any]) -> str:
    """Settings as keyword arguments. A long list, such as that of stop words, is cut short."""
    brief = reprlib.Repr()
    brief.maxstring = brief.maxother = 80
    return ", ".join(f"{name}={brief.repr(value)}" for name, value in settings.items())


@dataclass(frozen=True, kw_only=True, repr=False)
class Options:
    def __post_init__(self) -> None:
        for spec in fields(self):
            name, value, kind = spec.name, getattr(self, spec.name), spec.metadata["kind"]
            low, high = spec.metadata["range"]
            if value is None and spec.default is None:
                continue
            if kind is int:
                value = check_int(name, value, low, int(min(high, 2**63 - 1)))
            elif kind is float:
                value = check_float(name, value, low, high)
            else:
                value = check_choice(name, value, kind) if isinstance(kind, tuple) else kind(value)
            object.__setattr__(self, name, value)

    def _default(self, name: str, value: Any) -> None:
        """Resolve an option whose default depends on another, if the user left it out."""
        if getattr(self, name) is None:
            object.__setattr__(self, name, value)

    def settings(self) -> dict[str, Any]:
        """The values in force. An option that has none is left out."""
        values = {spec.name: getattr(self, spec.name) for spec in fields(self)}
        return {name: value for name, value in values.items() if value is not None}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({settings_text(self.settings())})"
