"""An array that is written from start to end, and moves to a temporary file when it outgrows its budget."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO
lazy import tempfile

import numpy as np
from numpy.typing import DTypeLike

from ri._support.memory import SpillMapping

GROWTH_FACTOR = 4  # memory that is never written costs nothing, and copying does
HEADROOM_STEP = 64  # bytes; the data must stay aligned for any type
DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def _empty_with_headroom(size: int) -> np.ndarray:
    """`size` bytes, with half as many unused ones before them for `reuse_memory_of` to grow into."""
    headroom = size // 2 // HEADROOM_STEP * HEADROOM_STEP
    return np.empty(headroom + size, np.uint8)[headroom:]


def _write(file: IO[bytes], data: np.ndarray) -> None:
    """Append to a temporary file, and say what to do if the disk is full."""
    try:
        file.write(data.data)
        file.flush()
    except OSError as error:
        if error.errno not in DISK_FULL:
            raise
        advice = "free some space, set TMPDIR to a larger disk, or allow more memory"
        raise OSError(error.errno, f"no room for temporary files in {tempfile.gettempdir()}; {advice}") from None


class SpillBuffer:
    """Bytes that are appended in memory up to `budget`, and from then on to a temporary file.

    The file has no name, so it goes when the process lets go of it, however that happens.
    `expected` is a generous guess of the final size.
    """

    def __init__(self, budget: int, expected: int = 0) -> None:
        self.size = 0
        self._budget = budget
        self._memory = _empty_with_headroom(min(expected, budget))  # all the bytes or, with a file, the next ones
        self._file: IO[bytes] | None = None

    def reuse_memory_of(self, source: np.ndarray, growth: int) -> None:
        """Write over the result of an earlier buffer, if that has the headroom, since fresh memory is slow.

        This is for a caller that reads `source` from start to end, and writes a copy that is longer by at
        most `growth` bytes. Writing starts that far before `source`, so it never overtakes the reading::

            | headroom       | source ...........................|
                  |<-growth->|
                  | new contents ................................|
        """
        allocation = source.base
        if not isinstance(allocation, np.ndarray) or not allocation.flags.owndata:
            return  # it was spilled, or is part of a model file
        headroom = source.ctypes.data - allocation.ctypes.data
        if growth <= headroom and source.nbytes + growth <= self._budget:
            self._memory = allocation[headroom - growth :]

    @contextmanager
    def room(self, size: int) -> Iterator[np.ndarray]:
        """An array for the caller to fill with the next `size` bytes."""
        stop = self.size + size
        if self._file is None and stop > self._budget:
            self._spill()
        if self._file is None:
            self._grow_to(stop)
            yield self._memory[self.size : stop]
        else:
            if size > len(self._memory):
                self._memory = np.empty(size, np.uint8)
            yield self._memory[:size]
            _write(self._file, self._memory[:size])
        self.size = stop

    def append(self, array: np.ndarray) -> None:
        """Append the bytes of a one-dimensional array."""
        with self.room(array.nbytes) as target:
            target[:] = array.view(np.uint8)

    def finish(self, dtype: DTypeLike = np.uint8) -> np.ndarray:
        """All that was appended, as an array in memory or mapped from the file."""
        if self._file is None:
            return self._memory[: self.size].view(dtype)
        with self._file:
            return np.frombuffer(SpillMapping(self._file.fileno(), self.size), dtype)

    def _grow_to(self, size: int) -> None:
        if size > len(self._memory):
            larger = np.empty(min(GROWTH_FACTOR * size, self._budget), np.uint8)
            larger[: self.size] = self._memory[: self.size]
            self._memory = larger

    def _spill(self) -> None:
        """Move what there is so far to a temporary file."""
        self._file = tempfile.TemporaryFile(prefix="ri-")  # noqa: SIM115  # `finish` closes it
        _write(self._file, self._memory[: self.size])
        self._memory = np.empty(0, np.uint8)
