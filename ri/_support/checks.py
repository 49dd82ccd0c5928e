"""Checks of option values, with messages that say what is accepted and what arrived."""

import math
from collections.abc import Collection
from importlib import import_module
from numbers import Integral, Real
from types import ModuleType
from typing import Any


def check_int(name: str, value: Any, low: int, high: int = 2**63 - 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        limits = f"of at least {low:,}" if high == 2**63 - 1 else f"from {low:,} to {high:,}"
        raise ValueError(f"{name} must be a whole number {limits}, not {value!r}")
    return int(value)


def check_float(name: str, value: Any, low: float, high: float = math.inf) -> float:
    real = isinstance(value, Real) and not isinstance(value, bool)
    if not real or not math.isfinite(value) or not low <= value <= high:
        limits = f"of at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise ValueError(f"{name} must be a number {limits}, not {value!r}")
    return float(value)


def check_choice(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def import_optional(module: str, package: str) -> ModuleType:
    """Import a module that ri does not always install."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f"this needs {package}; run: pip install {package}", name=module) from error
