"""Reading pieces in a thread of their own, so that decompression runs beside scanning."""

import queue
import threading
from collections.abc import Iterator

from ri.corpus.pieces import Piece, Text
from ri.corpus.plain_text import CHUNK

# Pieces change threads in batches, since a table gives a tiny one for each record.
BATCH_BYTES = CHUNK // 2
BATCHES_AHEAD = 4
PIECE_OVERHEAD_BYTES = 100  # so that empty pieces fill a batch too


def _next_batch(pieces: Iterator[Piece]) -> list[Piece]:
    """The next few pieces, or none at the end."""
    batch = []
    size = 0
    for piece in pieces:
        batch.append(piece)
        if not isinstance(piece, Text):  # the other kinds are large
            break
        size += len(piece.data) + PIECE_OVERHEAD_BYTES
        if size > BATCH_BYTES:
            break
    return batch


def read_ahead(pieces: Iterator[Piece]) -> Iterator[Piece]:
    """The same pieces from another thread. An error in that thread is raised in this one."""
    ready: queue.Queue[list[Piece] | BaseException] = queue.Queue(BATCHES_AHEAD)
    stopped = threading.Event()

    def produce() -> None:
        try:
            while not stopped.is_set():
                batch = _next_batch(pieces)
                ready.put(batch)
                if not batch:
                    return
        except BaseException as error:
            ready.put(error)

    threading.Thread(target=produce, daemon=True).start()
    try:
        while batch := ready.get():
            if isinstance(batch, BaseException):
                raise batch
            yield from batch
    finally:
        stopped.set()
        while not ready.empty():  # the other thread may be waiting for room
            ready.get()
