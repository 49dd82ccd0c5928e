"""Queues for slow requests, so that one kind of work holds up no other."""

from collections import defaultdict
from collections.abc import Callable

from anyio import CapacityLimiter, to_thread

MAX_WAITING_JOBS = 40  # in one queue


class QueueFull(OSError):
    """Too many jobs are waiting for another to join them."""


class JobQueues:
    """Named queues, each of which runs one job at a time, on a worker thread."""

    def __init__(self) -> None:
        self._limiters: dict[str, CapacityLimiter] = defaultdict(lambda: CapacityLimiter(1))

    async def run[Result](self, queue: str, job: Callable[[], Result]) -> Result:
        """Wait for the job's turn and for its result."""
        limiter = self._limiters[queue]
        if limiter.statistics().tasks_waiting >= MAX_WAITING_JOBS:
            raise QueueFull("too many such requests are waiting; try again in a moment")
        return await to_thread.run_sync(job, abandon_on_cancel=True, limiter=limiter)
