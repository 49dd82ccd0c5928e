"""What a piece of work may use (threads, memory, a progress bar), and cutting it into batches.

Python hands a kernel one batch at a time. Between batches it shows progress, and sees Ctrl-C.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
lazy from tqdm.auto import tqdm

from ri._support.machine import thread_count
from ri._support.memory import memory_budget
from ri._support.spill_buffer import SpillBuffer

ARRAYS_IN_BUDGET = 4  # ids, counts and weights can be alive at once, and a kernel needs room beside them
OPERATIONS_PER_THREAD = 50_000  # waking a thread costs about as much as this many simple operations
BATCH_SECONDS = 0.1
LARGEST_BATCH_GROWTH = 8  # from one timed batch to the next, as a very short time says little
BAR_WITHOUT_COUNTS = "{l_bar}{bar}| {elapsed}<{remaining}"


def _ignore_progress(amount: float, remark: str = "") -> None:
    pass


@dataclass(frozen=True)
class Resources:
    """The `threads=`, `memory=` and `progress=` of a public call, resolved once and passed down."""

    threads: int
    memory: int  # bytes
    progress: bool

    @classmethod
    def resolve(cls, threads: int | None = None, progress: bool = False, memory: int | str | None = None) -> Resources:
        """Check a user's arguments, and fill in the defaults of this machine."""
        return cls(threads=thread_count(threads), memory=memory_budget(memory), progress=progress)

    @property
    def array_budget(self) -> int:
        """The bytes that one array may take."""
        return self.memory // ARRAYS_IN_BUDGET

    def spill_buffer(self, expected: int = 0) -> SpillBuffer:
        """A buffer for one array of about `expected` bytes."""
        return SpillBuffer(self.array_budget, expected)

    def threads_for(self, operations: float) -> int:
        """The threads that are worth waking for this many simple operations."""
        worthwhile = int(operations // OPERATIONS_PER_THREAD)
        return max(1, min(self.threads, worthwhile))

    @contextmanager
    def progress_bar(self, title: str, total: float | None, unit: str = "") -> Iterator[Callable[..., None]]:
        """A function to call with each amount of work done and, optionally, a remark."""
        if not self.progress:
            yield _ignore_progress
            return
        layout = None if unit else BAR_WITHOUT_COUNTS
        with tqdm(desc=title, total=total, unit=unit, unit_scale=True, leave=False, bar_format=layout) as bar:

            def advance(amount: float, remark: str = "") -> None:
                if remark:
                    bar.set_postfix_str(remark, refresh=False)
                bar.update(amount)

            yield advance

    def batches(self, title: str, running_cost: np.ndarray, cost_per_thread: int) -> Iterator[tuple[int, int]]:
        """Ranges (start, stop) of items whose costs are known.

        `running_cost[i]` is the cost of all items before item i, and its last entry is the total.
        """
        count = len(running_cost) - 1
        start = 0
        with self.progress_bar(title, int(running_cost[-1] - running_cost[0])) as advance:
            while start < count:
                first_item_cost = int(running_cost[start + 1] - running_cost[start])
                batch_cost = self.threads * max(cost_per_thread, first_item_cost)  # keep all threads busy
                stop = int(np.searchsorted(running_cost, running_cost[start] + batch_cost))
                stop = min(max(stop, start + 1), count)
                yield start, stop
                advance(int(running_cost[stop] - running_cost[start]))
                start = stop

    def timed_batches(self, title: str, count: int, step: int, shrinking: bool = False) -> Iterator[tuple[int, int]]:
        """Ranges (start, stop) of a multiple of `step` items, each sized by the time that the last one took.

        With `shrinking`, the bar takes an item to cost in proportion to the items after it, as in a triangle of pairs.
        """

        def work_left(done: int) -> int:
            return (count - done) ** 2 if shrinking else count - done

        start = 0
        steps = 1
        with self.progress_bar(title, work_left(0)) as advance:
            while start < count:
                stop = min(start + steps * step, count)
                began = time.perf_counter()
                yield start, stop
                seconds = time.perf_counter() - began
                growth = BATCH_SECONDS / max(seconds, BATCH_SECONDS / LARGEST_BATCH_GROWTH)
                steps = max(1, int(steps * growth))
                advance(work_left(start) - work_left(stop))
                start = stop
