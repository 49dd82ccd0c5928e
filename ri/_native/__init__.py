"""The compiled loops, in one folder for each step on the path of the data.

    text      UTF-8 text -> token ids
    counts    token ids -> counts -> weights
    training  token ids or counts -> the vectors of word2vec and GloVe
    search    vectors -> cosines, neighbours, angles and matrix products
    formats   vectors -> decimal text
    common    what they all share

Kernels run without the GIL, and trust their arguments: Python checks those.

`scanner`, `cosines` and `sgd` are compiled once for each instruction set. Reach them as attributes
of this package, as in `_native.cosines.top_k`, so that `use` can swap them.
"""

import os
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

try:
    from ri._native.common import cpu
except ImportError as error:
    checkout = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    raise ImportError(f"ri is not compiled in {checkout}; run `pip install -e .` there") from error

if TYPE_CHECKING:
    from ri._native.search import cosines as cosines
    from ri._native.text import scanner as scanner
    from ri._native.training import sgd as sgd

VECTORISED = {"scanner": "text", "cosines": "search", "sgd": "training"}  # each module, and its folder
variant = ""  # the instruction set in use


def _compiled_name(module: str, instruction_set: str) -> str:
    name = f"{__name__}.{VECTORISED[module]}.{module}"
    return name if instruction_set == "baseline" else f"{name}_{instruction_set}"


def _is_installed(instruction_set: str) -> bool:
    return all(find_spec(_compiled_name(module, instruction_set)) for module in VECTORISED)


@cache
def variants() -> list[str]:
    """The instruction sets that this processor runs and this installation has, the best last."""
    return [instruction_set for instruction_set in cpu.variants() if _is_installed(instruction_set)]


def use(instruction_set: str) -> None:
    """Run the kernels compiled for one instruction set from now on."""
    global variant
    if instruction_set not in variants():
        raise ValueError(
            f"RI_SIMD is {instruction_set!r}, but this processor and installation run only: {', '.join(variants())}"
        )
    variant = instruction_set
    for module in VECTORISED:
        globals().pop(module, None)  # so that `__getattr__` is asked again


def __getattr__(name: str) -> ModuleType:
    if name not in VECTORISED:
        raise AttributeError(name)
    module = import_module(_compiled_name(name, variant))
    globals()[name] = module
    return module


if not variants():
    raise ImportError("some of ri's compiled modules are missing; install it again")
use(os.environ.get("RI_SIMD") or variants()[-1])

# GNU OpenMP's workers do not survive a fork, and a child would wait for them for ever.
os.register_at_fork(before=cpu.stop_threads)
