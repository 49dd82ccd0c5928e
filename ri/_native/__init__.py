"""The compiled loops. `tokens`, `cosines` and `sgd` exist once for each instruction set.

Reach those three as attributes, `_native.cosines.X`, so that `use` can swap them.
"""

import os
import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

try:
    from ri._native import cpu
except ImportError as error:
    folder = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    raise ImportError(f"ri is not compiled in {folder}; run `pip install -e .` there") from error

if TYPE_CHECKING:
    from ri._native import cosines as cosines
    from ri._native import sgd as sgd
    from ri._native import tokens as tokens

VECTORISED = ("tokens", "cosines", "sgd")
variant = ""


def _module_name(name: str, variant: str) -> str:
    return f"{__name__}.{name}" if variant == "baseline" else f"{__name__}.{name}_{variant}"


@cache
def variants() -> list[str]:
    """The instruction sets that this processor runs and this installation has, the best last."""
    return [each for each in cpu.variants() if all(find_spec(_module_name(name, each)) for name in VECTORISED)]


def use(name: str) -> None:
    """Run the kernels compiled for one instruction set from now on."""
    global variant
    if name not in variants():
        raise ValueError(f"RI_SIMD is {name!r}, but this processor and installation run only: {', '.join(variants())}")
    variant = name
    for module in VECTORISED:
        vars(sys.modules[__name__]).pop(module, None)


def __getattr__(name: str) -> ModuleType:
    if name not in VECTORISED:
        raise AttributeError(name)
    module = import_module(_module_name(name, variant))
    globals()[name] = module
    return module


if not variants():
    raise ImportError("some of ri's compiled modules are missing; install it again")
use(os.environ.get("RI_SIMD") or variants()[-1])

# GNU OpenMP's workers do not survive a fork, and a child would wait for them for ever.
os.register_at_fork(before=cpu.stop_threads)
