"""Memory budgets: reading one, refusing work that cannot fit, and giving mapped pages back."""

import mmap
import re
from typing import Any

import numpy as np

from ri._support.machine import memory_size

FLOAT32_BYTES = np.dtype(np.float32).itemsize

DECIMAL_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "t": 10**12}
BINARY_UNITS = {"ki": 2**10, "mi": 2**20, "gi": 2**30, "ti": 2**40}
UNITS = DECIMAL_UNITS | BINARY_UNITS
SIZE = re.compile(r"(?P<number>\d+\.?\d*) *(?P<unit>[kmgt]i?|)b?")
SMALLEST_BUDGET = 10**6
USABLE_SHARE = 0.8  # of the machine's memory, for any one piece of work


class SpillMapping(mmap.mmap):
    """The mapping of a temporary file to which an array was spilled."""


def _parse_size(text: str) -> int:
    """The bytes of a size such as "4GB", or 0 if the text is not a size."""
    match = SIZE.fullmatch(text.strip().lower())
    if not match:
        return 0
    return int(float(match["number"]) * UNITS[match["unit"]])


def memory_budget(memory: int | str | None) -> int:
    """The bytes meant by `memory=`. The default is half of the machine or container."""
    if memory is None:
        return memory_size() // 2
    size = _parse_size(str(memory))
    if size < SMALLEST_BUDGET:
        raise ValueError(f"memory must be a size of 1MB or more, such as '500MB' or '4GB', not {memory!r}")
    return size


def size_text(size: float) -> str:
    """A number of bytes as in "1.5 GB"."""
    for name in ("TB", "GB", "MB", "kB"):
        unit = DECIMAL_UNITS[name[0].lower()]
        if size >= unit:
            return f"{size / unit:,.1f} {name}"
    return f"{size:.0f} bytes"


def require_memory(size: float, what: str, advice: str) -> None:
    """Refuse work of `size` bytes if the machine cannot hold it. The message says `what` it is, and gives `advice`."""
    if size > USABLE_SHARE * memory_size():
        raise ValueError(
            f"{what} would take {size_text(size)}, and this machine has {size_text(memory_size())}; {advice}"
        )


def mapping_of(array: np.ndarray) -> mmap.mmap | None:
    """The mapped file that holds an array's data, if one does."""
    owner: Any = array
    while isinstance(owner, np.ndarray | memoryview):
        owner = owner.base if isinstance(owner, np.ndarray) else owner.obj
    return owner if isinstance(owner, mmap.mmap) else None


def release_pages(array: np.ndarray, budget: float = np.inf) -> None:
    """Drop the resident pages of a spilled array, or of a model file's array that is larger than `budget`.

    Touched pages of a mapped file count toward the process's memory. They are read again when next needed.
    """
    mapping = mapping_of(array)
    if mapping is None:
        return
    if isinstance(mapping, SpillMapping) or array.nbytes > budget:
        mapping.madvise(mmap.MADV_DONTNEED)
