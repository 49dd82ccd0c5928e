"""Dataclass fields that carry their own limits and description, for Python and the command alike.

An option is declared once, with `option`. `Options` checks its value, `document_options` puts its
description in the docstring of each class that has it, and the command makes a flag of it.
"""

import inspect
import math
import reprlib
from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from typing import Any

from ri._support.checks import LARGEST_INT, check_choice, check_float, check_int

PARAMETERS_PLACEHOLDER = "{options}"
LONGEST_SHOWN_VALUE = 80  # characters


def option(
    default: Any,
    help: str,
    *,
    kind: Any = None,
    low: float = 0,
    high: float = math.inf,
    type_text: str | None = None,
    on_command_line: bool = True,
) -> Any:
    """A field of an `Options` class.

    `help` is plain text, since it is shown both in docstrings and on a terminal.

    `kind` is int or float (from `low` to `high`), a tuple of choices, or a function that checks a value and gives
    it back. It is the type of `default` if it is left out. With a function, `type_text` says what that accepts.
    """
    metadata = {
        "help": inspect.cleandoc(help),
        "kind": kind or type(default),
        "range": (low, high),
        "type_text": type_text,
        "on_command_line": on_command_line,
    }
    return field(default=default, metadata=metadata)


def override_default(owner: type, name: str, default: Any) -> Any:
    """A base class's option with another default."""
    inherited = next(spec for spec in fields(owner) if spec.name == name)
    return field(default=default, metadata=inherited.metadata)


def settings_text(settings: Mapping[str, Any]) -> str:
    """Settings as keyword arguments. A long list, such as that of stop words, is cut short."""
    brief = reprlib.Repr()
    brief.maxstring = LONGEST_SHOWN_VALUE
    brief.maxother = LONGEST_SHOWN_VALUE
    return ", ".join(f"{name}={brief.repr(value)}" for name, value in settings.items())


def _checked(spec: Field, value: Any) -> Any:
    """The value in its standard form, if the option accepts it."""
    kind = spec.metadata["kind"]
    low, high = spec.metadata["range"]
    if kind is int:
        return check_int(spec.name, value, low, int(min(high, LARGEST_INT)))
    if kind is float:
        return check_float(spec.name, value, low, high)
    if isinstance(kind, tuple):
        return check_choice(spec.name, value, kind)
    return kind(value)


@dataclass(frozen=True, kw_only=True, repr=False)
class Options:
    """A frozen set of options, each checked when the set is made.

    An option whose default depends on others is declared with None. Its class fills it in with `_fill_default`,
    and says how in `_filled_defaults`.
    """

    def __post_init__(self) -> None:
        for spec in fields(self):
            value = getattr(self, spec.name)
            is_left_out = value is None and spec.default is None
            if not is_left_out:
                object.__setattr__(self, spec.name, _checked(spec, value))

    def _fill_default(self, name: str, value: Any) -> None:
        """Set an option, if the user left it out."""
        if getattr(self, name) is None:
            object.__setattr__(self, name, value)

    @classmethod
    def _filled_defaults(cls) -> dict[str, str]:
        """In words, the defaults that `_fill_default` gives to this class's options."""
        return {}

    def settings(self) -> dict[str, Any]:
        """Give the values in force.

        Returns
        -------
        dict
            Each option's value by its name, with the defaults filled in. An option that does not apply is left out.

        Examples
        --------
        >>> ri.SVD(dim=50).settings()["weighting"]
        'ppmi'
        >>> ri.GloVe(dim=50).settings()
        {'min_count': 5, 'stop_words': (), 'dim': 50, 'window': 10, 'epochs': 15, 'learning_rate': 0.08,
         'seed': 0, 'x_max': 10.0}
        """
        values = {spec.name: getattr(self, spec.name) for spec in fields(self)}
        return {name: value for name, value in values.items() if value is not None}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({settings_text(self.settings())})"


def _type_text(spec: Field) -> str:
    kind = spec.metadata["kind"]
    if isinstance(kind, tuple):
        return "{" + ", ".join(map(repr, kind)) + "}"
    return spec.metadata["type_text"] or kind.__name__


def _numpydoc_entry(spec: Field, filled_default: str | None) -> str:
    default = "optional" if spec.default is None else f"default {spec.default!r}"
    lines = [f"{spec.name} : {_type_text(spec)}, {default}", *spec.metadata["help"].splitlines()]
    if filled_default:
        lines.append(f"Default: {filled_default}.")
    return "\n    ".join(lines)


def document_options[OptionsClass: type[Options]](cls: OptionsClass) -> OptionsClass:
    """A decorator, above `dataclass`, that replaces "{options}" in a class's docstring by numpydoc entries."""
    docstring = inspect.cleandoc(cls.__doc__ or "")
    if PARAMETERS_PLACEHOLDER in docstring:  # python -OO strips docstrings
        filled_defaults = cls._filled_defaults()
        entries = [_numpydoc_entry(spec, filled_defaults.get(spec.name)) for spec in fields(cls)]
        cls.__doc__ = docstring.replace(PARAMETERS_PLACEHOLDER, "\n".join(entries))
    return cls
