"""Counting a text in shards that fit in memory, and adding the shards up."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ri._native.counts.counting import PairCounter
from ri._native.counts.row_writer import RowWriter
from ri._native.text import token_ids
from ri._support.memory import release_pages
from ri._support.resources import Resources
from ri.corpus.token_stream import TokenStream
from ri.counts.matrices import PACKED_CELL_BYTES, Addend, PackedCounts, add_counts, write_rows

ITEM_BYTES = 4  # a shard's items are sorted by word, as one uint32 each
MAX_SHARD_ITEMS = 1 << 30  # their positions must fit in 32 bits


class ShardCounter(NamedTuple):
    """A kernel that is ready to count one shard."""

    writer: RowWriter
    costs: np.ndarray  # of each row, as `write_rows` takes them


def pair_counter(
    rows: np.ndarray, columns: np.ndarray, row_count: int, column_count: int, resources: Resources
) -> ShardCounter:
    """A counter that adds 1 to the cell `(rows[i], columns[i])` for each i."""
    starts, columns_by_row = token_ids.group_by_key(rows, columns, row_count, resources.threads)
    writer = PairCounter(starts, columns_by_row, amounts=None, columns=column_count, threads=resources.threads)
    return ShardCounter(writer, costs=np.diff(starts))


def count_in_shards(
    stream: TokenStream,
    counter_for: Callable[[int, int], ShardCounter],
    *,
    item_count: int,
    column_count: int,
    resources: Resources,
) -> PackedCounts:
    """Counts with a row for each word of the stream.

    The items are tokens or ends of arcs. `counter_for(start, stop)` gives the counter for a range of them.
    """
    items_per_shard = min(resources.array_budget // ITEM_BYTES, MAX_SHARD_ITEMS)
    shard_count = max((item_count + items_per_shard - 1) // items_per_shard, 1)
    shard_resources = replace(resources, memory=resources.memory // shard_count)  # all are kept until they are added

    shards = []
    for shard in range(shard_count):
        start = item_count * shard // shard_count
        stop = item_count * (shard + 1) // shard_count
        writer, costs = counter_for(start, stop)
        offsets, data = write_rows(writer, costs, PACKED_CELL_BYTES, "counting", shard_resources)
        shards.append(PackedCounts(offsets, data, column_count))
        del writer  # so that its arrays are freed before those of the next are made
        release_pages(stream.ids)

    if shard_count == 1:
        return shards[0]
    every_row = np.arange(len(stream.words))
    return add_counts([Addend(counts, every_row) for counts in shards], column_count, resources)
