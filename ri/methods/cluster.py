"""Counting on Dask workers. Every task can be run again, so a worker may die at any time."""

import os
import pkgutil
import warnings
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

import ri
from ri._support.arena import offsets_of
from ri._support.checks import optional
from ri._support.work import Work
from ri.corpus.corpus import Corpus
from ri.corpus.shards import Shard, shards_of
from ri.corpus.stream import Totals
from ri.counts.contexts import contexts_of
from ri.counts.matrices import Addend, Packed, add_counts
from ri.counts.merging import Plan, plan
from ri.counts.tally import Tally
from ri.methods.base import CountMethod, Method
from ri.space.space import Space

SHARD_BYTES = (1 << 16, 1 << 28)  # least and most text
BLOCK_BYTES = 1 << 25  # of counts, before they are summed
CONNECT_SECONDS = 10  # to find a scheduler, and then a worker


def _work() -> Work:
    """Dask runs a task on each of a worker's threads."""
    worker = optional("distributed", "'dask[distributed]'").get_worker()
    limit = worker.memory_manager.memory_limit
    return Work.of(1, False, max(limit // (2 * worker.state.nthreads), 10**7) if limit else None)


def _count(shard: Shard, method: CountMethod) -> Tally:
    work = _work()
    return contexts_of(method).count(shard.encode(work), shard.tokenizer.stored(), work)


def _outline(tally: Tally) -> Tally:
    """All but the counts themselves."""
    return replace(tally, counts=replace(tally.counts, data=np.empty(0, np.uint8)))


def _cut(tally: Tally, row_for: np.ndarray) -> Packed:
    return add_counts([Addend(tally.counts, row_for)], tally.counts.columns, _work())


def _add(parts: list[Packed], new_columns: list[np.ndarray], columns: int) -> Packed:
    pairs = zip(parts, new_columns, strict=True)
    return add_counts([Addend(part, np.arange(len(part)), new) for part, new in pairs], columns, _work())


def _check_installed(place: str, run: Callable[..., dict[str, str]]) -> None:
    """The scheduler reads the tasks and the workers run them, so all need this same ri."""
    try:
        is_same = set(run(pkgutil.resolve_name, "ri:__version__").values()) <= {ri.__version__}
    except (ImportError, AttributeError):
        is_same = False
    if not is_same:
        raise ValueError(f"ri {ri.__version__} is not installed on the Dask {place}; install it there")


def _result(client: Any, future: Any) -> Any:
    """Wait for a task, but not in silence if there is no worker to run it."""
    distributed = optional("distributed", "'dask[distributed]'")
    try:
        while not future.done():
            try:
                distributed.wait(future, timeout=CONNECT_SECONDS)
            except TimeoutError:
                if not client.nthreads():
                    warnings.warn("the Dask cluster has no workers; waiting for one", stacklevel=1)
        return future.result()
    except distributed.KilledWorker:
        raise OSError("Dask workers kept dying on one task; give them more memory, or see their logs") from None
    except CancelledError:
        raise OSError("the Dask scheduler stopped or cancelled the work; start it, and build again") from None


def _summed(client: Any, tallies: list[Any], outlines: list[Tally], layout: Plan, slots: int, work: Work) -> Packed:
    """Blocks of rows are summed on the workers, and arrive in order, a few at a time."""
    rows = [row_for for row_for, _ in layout.places]
    running = offsets_of(
        3 * np.sum([t.counts.sizes(row_for) for t, row_for in zip(outlines, rows, strict=True)], axis=0) + 8
    )
    block = min(BLOCK_BYTES, int(running[-1]) // (2 * slots) + 1)
    edges = np.unique(np.append(np.searchsorted(running, np.arange(0, running[-1], block)), len(running) - 1)).tolist()
    new_columns = [client.submit(np.copy, new_column, pure=False) for _, new_column in layout.places]
    spans, pending = deque(pairwise(edges)), deque[Any]()
    spool, sizes = work.spool(int(running[-1]) * 2), [np.empty(0, np.int64)]
    with work.bar("summing", len(spans)) as advance:
        while spans or pending:
            while spans and len(pending) < 2 * slots:
                start, stop = spans.popleft()
                parts = [client.submit(_cut, t, r[start:stop], pure=False) for t, r in zip(tallies, rows, strict=True)]
                pending.append(client.submit(_add, parts, new_columns, layout.columns, pure=False))
            counts = _result(client, pending.popleft())
            spool.append(counts.data)
            sizes.append(np.diff(counts.offsets))
            advance(1)
    return Packed(offsets_of(np.concatenate(sizes)), spool.finish(), layout.columns)


def build_on(client: Any, corpus: Corpus, method: Method, work: Work) -> Space:
    if not isinstance(method, CountMethod) or corpus.shuffle_seed is not None:
        raise ValueError("a cluster builds RandomIndexing, Counts and SVD from unshuffled text; leave out the client")
    _check_installed("scheduler", lambda *call: {"": client.run_on_scheduler(*call)})
    _check_installed("workers", client.run)
    corpus, slots, modes = method.prepare(corpus), max(sum(client.nthreads().values()), 1), Counter[str]()
    size = sum(os.path.getsize(path) for path in corpus.paths if os.path.isfile(path)) or SHARD_BYTES[1] * slots
    shards = shards_of(corpus, int(np.clip(size // slots + 1, *SHARD_BYTES)), modes)
    tallies = [client.submit(_count, shard, method, pure=False) for shard in shards]
    outlines = []
    with work.bar("counting", len(tallies)) as advance:
        for future in client.map(_outline, tallies, pure=False):
            outlines.append(_result(client, future))
            advance(1)
    layout = plan(outlines, contexts_of(method))
    tally = replace(layout.tally, totals=layout.tally.totals.plus(Totals(files=dict(modes))))
    kept = method.kept(tally.words, tally.frequency, tally.tokenizer, corpus.name)
    tally = replace(tally, counts=_summed(client, tallies, outlines, layout, slots, work))
    del tallies, outlines, layout
    return method.from_tally(tally, corpus.name, work, kept)


def connect(address: str) -> Any:
    """A client of a scheduler that has a worker."""
    try:
        client = optional("distributed", "'dask[distributed]'").Client(address, timeout=CONNECT_SECONDS)
    except OSError:
        raise OSError(f"no Dask scheduler answers at {address}; check the address, and that it runs") from None
    try:
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except TimeoutError:
        client.close()
        raise OSError(f"the Dask scheduler at {address} has no workers; start some with `dask worker`") from None
    return client
