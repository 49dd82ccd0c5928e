"""Writing to a file in another thread, while the caller prepares what comes next."""

from typing import IO
lazy from concurrent.futures import Future, ThreadPoolExecutor

SMALLEST_HANDED_OVER = 1 << 20  # bytes; less is written at once, so that a small file needs no thread


class BackgroundWriter:
    """Stands in for a new binary file or a pipe.

    A large write to a file returns before it is done, so its data must not change. The next call raises its error.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._position = 0  # counted here, as a pipe cannot tell it
        self._thread: ThreadPoolExecutor | None = None
        self._pending: Future[int] | None = None

    def _wait(self) -> None:
        if self._pending:
            self._pending.result()

    def write(self, data: bytes) -> int:
        self._wait()
        can_stall = not self._file.seekable()  # as a pipe does, and Ctrl-C reaches only this thread
        if len(data) < SMALLEST_HANDED_OVER or can_stall:
            self._file.write(data)
        else:
            self._thread = self._thread or ThreadPoolExecutor(max_workers=1)
            self._pending = self._thread.submit(self._file.write, data)
        self._position += len(data)
        return len(data)

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> int:
        self._wait()
        self._file.seek(position)
        self._position = position
        return position

    def flush(self) -> None:
        self._wait()
        self._file.flush()

    def close(self) -> None:
        """Finish writing. The file itself stays open."""
        if self._thread:
            self._thread.shutdown()
        self._wait()
