"""Memory budgets, and arrays that move to disk when they outgrow one."""

import errno
import mmap
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import numpy as np

from ri._support.machine import memory_size

UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "t": 10**12}
UNITS |= {"ki": 2**10, "mi": 2**20, "gi": 2**30, "ti": 2**40}
SMALLEST_BUDGET = 10**6


def memory_budget(memory: int | str | None) -> int:
    """The bytes meant by `memory=`. The default is half of the machine or container."""
    if memory is None:
        return memory_size() // 2
    match = re.fullmatch(r"(\d+\.?\d*) *([kmgt]i?|)b?", str(memory).strip().lower())
    if not match or float(match[1]) * UNITS[match[2]] < SMALLEST_BUDGET:
        raise ValueError(f"memory must be a size of 1MB or more, such as '500MB' or '4GB', not {memory!r}")
    return int(float(match[1]) * UNITS[match[2]])


def size_text(size: float) -> str:
    for unit in ("TB", "GB", "MB", "kB"):
        if size >= UNITS[unit[0].lower()]:
            return f"{size / UNITS[unit[0].lower()]:,.1f} {unit}"
    return f"{size:.0f} bytes"


def require_memory(size: float, what: str, advice: str) -> None:
    """Refuse work that the machine cannot hold."""
    if size > 0.8 * memory_size():
        raise ValueError(
            f"{what} would take {size_text(size)}, and this machine has {size_text(memory_size())}; {advice}"
        )


class _Spill(mmap.mmap):
    """The mapping of a Spool's file."""


def mapping_of(array: np.ndarray) -> mmap.mmap | None:
    base: Any = array
    while isinstance(base, np.ndarray | memoryview):
        base = base.base if isinstance(base, np.ndarray) else base.obj
    return base if isinstance(base, mmap.mmap) else None


def release_pages(array: np.ndarray, allowance: float = np.inf) -> None:
    """Drop the resident pages of a spilled array, or of a mapped one larger than `allowance`."""
    mapping = mapping_of(array)
    if mapping is not None and (isinstance(mapping, _Spill) or array.nbytes > allowance):
        mapping.madvise(mmap.MADV_DONTNEED)


@contextmanager
def _disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        import tempfile

        advice = "free some space, set TMPDIR to a larger disk, or allow more memory"
        raise OSError(error.errno, f"no room for temporary files in {tempfile.gettempdir()}; {advice}") from None


class SpillBuffer:
    """Bytes appended in memory up to `allowance`, and from then on in a temporary file.

    The file has no name, so it goes when the process lets go of it, however that happens.
    `expected` is a generous guess of the final size: memory that is never written costs nothing.
    """

    def __init__(self, allowance: int, expected: int = 0) -> None:
        self.size = 0
        self._allowance = allowance
        size = min(expected, allowance)
        self._buffer = np.empty(size + size // 128 * 64, np.uint8)[size // 128 * 64 :]  # see `overwrite`
        self._file: IO[bytes] | None = None

    def overwrite(self, array: np.ndarray, growth: int) -> None:
        """Use the memory of another spool's array, if it has room, since fresh memory is slow.

        The caller must never write more than `growth` bytes beyond what it has read of that array for good.
        """
        whole = array.base
        if isinstance(whole, np.ndarray) and whole.flags.owndata and array.nbytes + growth <= self._allowance:
            start = array.ctypes.data - growth - whole.ctypes.data
            self._buffer = whole[start:] if start >= 0 else self._buffer

    @contextmanager
    def room(self, size: int) -> Iterator[np.ndarray]:
        """An array for the caller to fill with the next `size` bytes."""
        stop = self.size + size
        if self._file is None and stop > self._allowance:
            import tempfile

            self._file = tempfile.TemporaryFile(prefix="ri-")  # noqa: SIM115
            self._write(self._buffer[: self.size])
            self._buffer = np.empty(0, np.uint8)
        if self._file is not None:
            if size > len(self._buffer):
                self._buffer = np.empty(size, np.uint8)
            yield self._buffer[:size]
            self._write(self._buffer[:size])
        else:
            if stop > len(self._buffer):
                larger = np.empty(min(4 * stop, self._allowance), np.uint8)
                larger[: self.size] = self._buffer[: self.size]
                self._buffer = larger
            yield self._buffer[self.size : stop]
        self.size = stop

    def _write(self, data: np.ndarray) -> None:
        assert self._file is not None
        with _disk():
            self._file.write(data.data)
            self._file.flush()

    def append(self, array: np.ndarray) -> None:
        with self.room(array.nbytes) as target:
            target[:] = array.view(np.uint8)

    def finish(self, dtype: Any = np.uint8) -> np.ndarray:
        if self._file is None:
            return self._buffer[: self.size].view(dtype)
        with self._file:
            return np.frombuffer(_Spill(self._file.fileno(), self.size), dtype)
