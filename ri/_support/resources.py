"""How long work is run: its threads, its memory, and progress on a terminal."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from ri._support.machine import thread_count
from ri._support.memory import SpillBuffer, memory_budget

SLAB_SECONDS = 0.1
ARRAYS_IN_BUDGET = 4  # ids, counts and weights can be alive at once, and a kernel needs room beside them


@dataclass(frozen=True)
class Resources:
    threads: int
    memory: int
    progress: bool

    @classmethod
    def resolve(cls, threads: int | None = None, progress: bool = False, memory: int | str | None = None) -> Resources:
        return cls(thread_count(threads), memory_budget(memory), progress)

    @property
    def array_budget(self) -> int:
        """The bytes that one array may take."""
        return self.memory // ARRAYS_IN_BUDGET

    def spill_buffer(self, expected: int = 0) -> SpillBuffer:
        return SpillBuffer(self.array_budget, expected)

    def threads_for(self, operations: float) -> int:
        """Waking a thread costs about as much as 50,000 simple operations."""
        return max(1, min(self.threads, int(operations // 50_000)))

    @contextmanager
    def progress_bar(self, title: str, total: float | None, unit: str = "") -> Iterator[Callable[..., None]]:
        """A function to call with each amount of work done and, optionally, a remark."""
        if not self.progress:
            yield lambda amount, remark="": None
            return
        from tqdm.auto import tqdm

        layout = None if unit else "{l_bar}{bar}| {elapsed}<{remaining}"
        with tqdm(desc=title, total=total, unit=unit, unit_scale=True, leave=False, bar_format=layout) as bar:

            def advance(amount: float, remark: str = "") -> None:
                if remark:
                    bar.set_postfix_str(remark, refresh=False)
                bar.update(amount)

            yield advance

    def batches(self, title: str, offsets: np.ndarray, size: int) -> Iterator[tuple[int, int]]:
        """Ranges of items that each cost about `size` a thread. `offsets` is the running cost."""
        start, count = 0, len(offsets) - 1
        with self.progress_bar(title, int(offsets[-1] - offsets[0])) as advance:
            while start < count:
                cost = self.threads * max(size, int(offsets[start + 1] - offsets[start]))
                stop = min(max(int(np.searchsorted(offsets, offsets[start] + cost)), start + 1), count)
                yield start, stop
                advance(int(offsets[stop] - offsets[start]))
                start = stop

    def timed_batches(self, title: str, count: int, step: int, shrinking: bool = False) -> Iterator[tuple[int, int]]:
        """Ranges of multiples of `step` items that each take about 0.1 s, so that Ctrl-C is seen.

        With `shrinking`, an item costs in proportion to the items after it.
        """
        start, steps = 0, 1
        with self.progress_bar(title, count * count if shrinking else count) as advance:
            while start < count:
                stop, began = min(start + steps * step, count), time.perf_counter()
                yield start, stop
                speedup = SLAB_SECONDS / max(time.perf_counter() - began, 1e-6)
                steps = max(1, int(steps * min(speedup, 8)))
                advance((count - start) ** 2 - (count - stop) ** 2 if shrinking else stop - start)
                start = stop
