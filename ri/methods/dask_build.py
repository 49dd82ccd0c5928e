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
from ri._support.checks import import_optional
from ri._support.resources import Resources
from ri._support.string_array import offsets_of
from ri.corpus.corpus import Corpus
from ri.corpus.shards import Shard, shards_of
from ri.corpus.token_stream import Totals
from ri.counts.contexts import contexts_of
from ri.counts.corpus_counts import CorpusCounts
from ri.counts.matrices import Addend, PackedCounts, add_counts
from ri.counts.merge import Plan, plan_merge
from ri.counts.vocabulary import select_vocabulary
from ri.methods.base import CountMethod, Method
from ri.space.space import Space

SHARD_BYTES = (1 << 16, 1 << 28)  # least and most text
BLOCK_BYTES = 1 << 25  # of counts, before they are summed
CONNECT_SECONDS = 10  # to find a scheduler, and then a worker


def _worker_resources() -> Resources:
    """Dask runs a task on each of a worker's threads."""
    worker = import_optional("distributed", "'dask[distributed]'").get_worker()
    limit = worker.memory_manager.memory_limit
    return Resources.resolve(1, False, max(limit // (2 * worker.state.nthreads), 10**7) if limit else None)


def _count(shard: Shard, method: CountMethod) -> CorpusCounts:
    resources = _worker_resources()
    return contexts_of(method).count(shard.encode(resources), shard.tokenizer.stored(), resources)


def _outline(corpus_counts: CorpusCounts) -> CorpusCounts:
    """All but the counts themselves."""
    return replace(corpus_counts, counts=replace(corpus_counts.counts, data=np.empty(0, np.uint8)))


def _cut(corpus_counts: CorpusCounts, row_for: np.ndarray) -> PackedCounts:
    return add_counts([Addend(corpus_counts.counts, row_for)], corpus_counts.counts.columns, _worker_resources())


def _add(parts: list[PackedCounts], new_columns: list[np.ndarray], columns: int) -> PackedCounts:
    pairs = zip(parts, new_columns, strict=True)
    return add_counts([Addend(part, np.arange(len(part)), new) for part, new in pairs], columns, _worker_resources())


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
    distributed = import_optional("distributed", "'dask[distributed]'")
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


def _summed(
    client: Any, all_counts: list[Any], outlines: list[CorpusCounts], layout: Plan, slots: int, resources: Resources
) -> PackedCounts:
    """Blocks of rows are summed on the workers, and arrive in order, a few at a time."""
    rows = [row_for for row_for, _ in layout.places]
    running = offsets_of(
        3 * np.sum([t.counts.sizes(row_for) for t, row_for in zip(outlines, rows, strict=True)], axis=0) + 8
    )
    block = min(BLOCK_BYTES, int(running[-1]) // (2 * slots) + 1)
    edges = np.unique(np.append(np.searchsorted(running, np.arange(0, running[-1], block)), len(running) - 1)).tolist()
    new_columns = [client.submit(np.copy, new_column, pure=False) for _, new_column in layout.places]
    spans, pending = deque(pairwise(edges)), deque[Any]()
    buffer, sizes = resources.spill_buffer(int(running[-1]) * 2), [np.empty(0, np.int64)]
    with resources.progress_bar("summing", len(spans)) as advance:
        while spans or pending:
            while spans and len(pending) < 2 * slots:
                start, stop = spans.popleft()
                parts = [
                    client.submit(_cut, t, r[start:stop], pure=False) for t, r in zip(all_counts, rows, strict=True)
                ]
                pending.append(client.submit(_add, parts, new_columns, layout.columns, pure=False))
            counts = _result(client, pending.popleft())
            buffer.append(counts.data)
            sizes.append(np.diff(counts.offsets))
            advance(1)
    return PackedCounts(offsets_of(np.concatenate(sizes)), buffer.finish(), layout.columns)


def build_on_cluster(client: Any, corpus: Corpus, method: Method, resources: Resources) -> Space:
    if not isinstance(method, CountMethod) or corpus._shuffle_seed is not None:
        raise ValueError("a cluster builds RandomIndexing, Counts and SVD from unshuffled text; leave out the client")
    _check_installed("scheduler", lambda *call: {"": client.run_on_scheduler(*call)})
    _check_installed("workers", client.run)
    corpus, slots, modes = method._prepare_corpus(corpus), max(sum(client.nthreads().values()), 1), Counter[str]()
    size = sum(os.path.getsize(path) for path in corpus.paths if os.path.isfile(path)) or SHARD_BYTES[1] * slots
    shards = shards_of(corpus, int(np.clip(size // slots + 1, *SHARD_BYTES)), modes)
    all_counts = [client.submit(_count, shard, method, pure=False) for shard in shards]
    outlines = []
    with resources.progress_bar("counting", len(all_counts)) as advance:
        for future in client.map(_outline, all_counts, pure=False):
            outlines.append(_result(client, future))
            advance(1)
    layout = plan_merge(outlines, contexts_of(method))
    corpus_counts = replace(layout.corpus_counts, totals=layout.corpus_counts.totals.plus(Totals(files=dict(modes))))
    kept = select_vocabulary(method, corpus_counts.words, corpus_counts.frequency, corpus_counts.tokenizer, corpus.name)
    corpus_counts = replace(corpus_counts, counts=_summed(client, all_counts, outlines, layout, slots, resources))
    del all_counts, outlines, layout
    return method._from_counts(corpus_counts, corpus.name, resources, kept)


def connect(address: str) -> Any:
    """A client of a scheduler that has a worker."""
    try:
        client = import_optional("distributed", "'dask[distributed]'").Client(address, timeout=CONNECT_SECONDS)
    except OSError:
        raise OSError(f"no Dask scheduler answers at {address}; check the address, and that it runs") from None
    try:
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except TimeoutError:
        client.close()
        raise OSError(f"the Dask scheduler at {address} has no workers; start some with `dask worker`") from None
    return client
