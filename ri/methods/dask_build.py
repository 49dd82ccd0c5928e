"""Counting on Dask workers.

1. Each worker counts some shards of the corpus, and keeps the counts.
2. The caller fetches their outlines (words, documents and row sizes), and plans the sum.
3. The workers add the counts up by blocks of rows, which stream to the caller.
4. The caller weighs and reduces them, as in any build.

Every task can be run again, so a worker may die at any time.
"""

import os
import pkgutil
import warnings
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from copy import deepcopy
from dataclasses import replace
from itertools import pairwise
from types import ModuleType
from typing import Any

import numpy as np

import ri
from ri._support.checks import import_optional
from ri._support.resources import Resources
from ri._support.string_array import offsets_of
from ri.corpus.corpus import Corpus
from ri.corpus.shards import Shard, shards_of
from ri.counts.contexts import contexts_of
from ri.counts.corpus_counts import CorpusCounts
from ri.counts.matrices import Addend, PackedCounts, add_counts
from ri.counts.merge import Plan, plan_merge
from ri.methods.base import CountMethod, Method
from ri.space.space import Space

SMALLEST_SHARD = 1 << 16  # bytes of text
LARGEST_SHARD = 1 << 28
LARGEST_BLOCK = 1 << 25  # bytes of counts, before they are summed
BYTES_PER_CELL = 3  # of packed counts, roughly
BYTES_PER_ROW = 8  # for its offset
BLOCKS_PER_THREAD = 2  # under way at once, so that a worker has the next one to start on
SMALLEST_TASK_MEMORY = 10**7  # bytes
CONNECT_SECONDS = 10  # to find a scheduler, and then a worker


def connect(address: str) -> Any:
    """A client of a scheduler that has a worker."""
    try:
        client = _distributed().Client(address, timeout=CONNECT_SECONDS)
    except OSError:
        raise OSError(f"no Dask scheduler answers at {address}; check the address, and that it runs") from None
    try:
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except TimeoutError:
        client.close()
        raise OSError(f"the Dask scheduler at {address} has no workers; start some with `dask worker`") from None
    return client


def build_on_cluster(client: Any, corpus: Corpus, method: Method, resources: Resources) -> Space:
    """The space that `method._build` would give."""
    if not isinstance(method, CountMethod) or corpus._shuffle_seed is not None:
        raise ValueError("a cluster builds RandomIndexing, Counts and SVD from unshuffled text; leave out the client")
    _check_installed("scheduler", lambda *call: [client.run_on_scheduler(*call)])
    _check_installed("workers", lambda *call: client.run(*call).values())
    corpus = method._prepare_corpus(corpus)._with_phrases_found(resources)
    cluster_threads = max(sum(client.nthreads().values()), 1)

    shards = shards_of(corpus, _shard_size(corpus, cluster_threads))
    shard_counts = [client.submit(_count_shard, shard, method, pure=False) for shard in shards]

    outlines = _fetch_outlines(client, shard_counts, resources)
    plan = plan_merge(outlines, contexts_of(method))
    corpus_counts = plan.corpus_counts
    method._check_has_running_text(corpus_counts.totals, corpus.name)
    vocabulary = method._vocabulary_of(corpus_counts, corpus.name)  # now, so that an empty one wastes no summing

    counts = _sum_on_workers(client, shard_counts, outlines, plan, cluster_threads, resources)
    del shard_counts, outlines, plan  # this also frees the workers' memory
    return method._from_counts(replace(corpus_counts, counts=counts), vocabulary, corpus.name, resources)


def _distributed() -> ModuleType:
    return import_optional("distributed", "'dask[distributed]'")


def _check_installed(place: str, run_there: Callable[..., Iterable[str]]) -> None:
    """The scheduler reads the tasks and the workers run them, so all need this same ri."""
    try:
        versions = run_there(pkgutil.resolve_name, "ri:__version__")
        is_same = all(version == ri.__version__ for version in versions)
    except ImportError, AttributeError:
        is_same = False
    if not is_same:
        raise ValueError(f"ri {ri.__version__} is not installed on the Dask {place}; install it there")


def _shard_size(corpus: Corpus, cluster_threads: int) -> int:
    """The bytes of text in a shard: an equal share for each thread, within limits."""
    corpus_bytes = sum(os.path.getsize(path) for path in corpus.paths if os.path.isfile(path))
    if corpus_bytes == 0:  # an iterable or a pipe has no known size
        return LARGEST_SHARD
    return int(np.clip(corpus_bytes // cluster_threads + 1, SMALLEST_SHARD, LARGEST_SHARD))


def _wait_for(client: Any, future: Any) -> Any:
    """The result of a task. The wait is not silent if there is no worker to run it."""
    distributed = _distributed()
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


def _fetch_outlines(client: Any, shard_counts: list[Any], resources: Resources) -> list[CorpusCounts]:
    outlines = []
    with resources.progress_bar("counting", len(shard_counts)) as advance:
        for future in client.map(_outline, shard_counts, pure=False):
            outline = _wait_for(client, future)
            outlines.append(deepcopy(outline))  # whose arrays are aligned, as those cut out of a message need not be
            advance(1)
    return outlines


def _blocks(running_bytes: np.ndarray, cluster_threads: int) -> list[tuple[int, int]]:
    """Ranges (start, stop) of rows of about equal size. `running_bytes[i]` is the size of all rows before row i."""
    row_count = len(running_bytes) - 1
    total_bytes = int(running_bytes[-1])
    block_bytes = min(LARGEST_BLOCK, total_bytes // (BLOCKS_PER_THREAD * cluster_threads) + 1)
    starts = np.searchsorted(running_bytes, np.arange(0, total_bytes, block_bytes))
    edges = np.unique(np.append(starts, row_count))
    return list(pairwise(edges.tolist()))


def _sum_on_workers(
    client: Any,
    shard_counts: list[Any],
    outlines: list[CorpusCounts],
    plan: Plan,
    cluster_threads: int,
    resources: Resources,
) -> PackedCounts:
    """The sum of the shards' counts. Its blocks of rows arrive in order, a few at a time."""
    shard_rows = [row_for for row_for, _ in plan.places]
    shard_cells = [outline.counts.sizes(rows) for outline, rows in zip(outlines, shard_rows, strict=True)]
    running_bytes = offsets_of(BYTES_PER_CELL * np.sum(shard_cells, axis=0) + BYTES_PER_ROW)
    del shard_cells
    # As the results of tasks, these are sent only once, and are made again if their worker dies.
    new_columns = [client.submit(np.copy, new_column, pure=False) for _, new_column in plan.places]

    def submit_block(start: int, stop: int) -> Any:
        parts = [
            client.submit(_take_rows, counts, rows[start:stop], pure=False)
            for counts, rows in zip(shard_counts, shard_rows, strict=True)
        ]
        return client.submit(_sum_block, parts, new_columns, plan.columns, pure=False)

    waiting = deque(_blocks(running_bytes, cluster_threads))
    under_way = deque[Any]()
    buffer = resources.spill_buffer(expected=2 * int(running_bytes[-1]))
    row_sizes = [np.empty(0, np.int64)]
    with resources.progress_bar("summing", len(waiting)) as advance:
        while waiting or under_way:
            while waiting and len(under_way) < BLOCKS_PER_THREAD * cluster_threads:
                under_way.append(submit_block(*waiting.popleft()))
            block = _wait_for(client, under_way.popleft())
            buffer.append(block.data)
            row_sizes.append(np.diff(block.offsets))
            advance(1)
    return PackedCounts(offsets_of(np.concatenate(row_sizes)), buffer.finish(), plan.columns)


# The rest runs on the workers.


def _task_resources() -> Resources:
    """Dask runs a task on each of a worker's threads, so a task gets one thread, and a share of half the memory."""
    worker = _distributed().get_worker()
    limit = worker.memory_manager.memory_limit
    if not limit:
        return Resources.resolve(threads=1)
    share = limit // (2 * worker.state.nthreads)
    return Resources.resolve(threads=1, memory=max(share, SMALLEST_TASK_MEMORY))


def _count_shard(shard: Shard, method: CountMethod) -> CorpusCounts:
    resources = _task_resources()
    return contexts_of(method).count(shard.encode(resources), shard.tokenizer.stored(), resources)


def _outline(corpus_counts: CorpusCounts) -> CorpusCounts:
    """All but the counts themselves."""
    only_offsets = replace(corpus_counts.counts, data=np.empty(0, np.uint8))
    return replace(corpus_counts, counts=only_offsets)


def _take_rows(corpus_counts: CorpusCounts, rows: np.ndarray) -> PackedCounts:
    """Some rows of a shard's counts, so that only those travel. Row -1 is empty."""
    return add_counts([Addend(corpus_counts.counts, rows)], corpus_counts.counts.columns, _task_resources())


def _sum_block(parts: list[PackedCounts], new_columns: list[np.ndarray], columns: int) -> PackedCounts:
    """Add up each shard's part of a block, with its columns renumbered."""
    addends = [
        Addend(part, np.arange(len(part)), new_column) for part, new_column in zip(parts, new_columns, strict=True)
    ]
    return add_counts(addends, columns, _task_resources())
