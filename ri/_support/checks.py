"""Checks of option values, with messages that say what is accepted and what arrived."""

import math
from collections.abc import Collection
from importlib import import_module
from numbers import Integral, Real
from types import ModuleType
from typing import Any

LARGEST_INT = 2**63 - 1  # that a kernel can take


def check_int(name: str, value: Any, low: int, high: int = LARGEST_INT) -> int:
    """The value as an int, if it is a whole number from `low` to `high`."""
    is_whole = isinstance(value, Integral) and not isinstance(value, bool)
    if is_whole and low <= int(value) <= high:
        return int(value)
    limits = f"of at least {low:,}" if high == LARGEST_INT else f"from {low:,} to {high:,}"
    raise ValueError(f"{name} must be a whole number {limits}, not {value!r}")


def check_float(name: str, value: Any, low: float, high: float = math.inf) -> float:
    """The value as a float, if it is a finite number from `low` to `high`."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if is_number and math.isfinite(value) and low <= value <= high:
        return float(value)
    limits = f"of at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
    raise ValueError(f"{name} must be a number {limits}, not {value!r}")


def check_choice(name: str, value: Any, choices: Collection[str]) -> str:
    """The value, if it is one of the choices."""
    if isinstance(value, str) and value in choices:
        return value
    raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def import_optional(module: str, package: str, installer: str | None = None) -> ModuleType:
    """Import a module that ri does not always install. `installer` is the command for it, if that is not plain pip."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        command = installer or f"pip install {package}"
        raise ModuleNotFoundError(f"this needs {package}; run: {command}", name=module) from error
