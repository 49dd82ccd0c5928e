"""Data frames of pandas, Polars and Arrow, through narwhals."""

from collections.abc import Iterator
from typing import Any

import narwhals as nw
import numpy as np

from ri.corpus.fields import as_text
from ri.corpus.rows import IN_MEMORY
from ri.corpus.tables.blocks import Block, distinct_names, flat_block

ROWS_PER_SLICE = 8192  # taking a slice costs pandas as much as reading a thousand values does


def blocks_of_frame(native: Any) -> Iterator[Block]:
    """The rows are numbered from 1."""
    frame = _eager_frame(native)
    columns = {heading: frame.get_column(heading) for heading in frame.columns}
    for start in range(0, len(frame), ROWS_PER_SLICE):
        stop = min(start + ROWS_PER_SLICE, len(frame))
        values = {heading: _values(column[start:stop]) for heading, column in columns.items()}
        yield flat_block(IN_MEMORY, range(start + 1, stop + 1), values)


def _eager_frame(native: Any) -> nw.DataFrame:
    """The frame in memory, with distinct strings for names."""
    arrow = nw.dependencies.get_pyarrow()
    if nw.dependencies.is_pandas_like_dataframe(native):
        native = _with_index_as_columns(native)
        native = native.set_axis(distinct_names(list(map(_heading, native.columns))), axis="columns")
    elif arrow is not None and isinstance(native, arrow.Table | arrow.RecordBatch):
        native = arrow.table(native).rename_columns(distinct_names(native.column_names))

    frame = nw.from_native(native, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        return frame.collect()
    if not isinstance(frame, nw.DataFrame):
        raise ValueError(f"cannot read a {type(native).__name__} as a table; pass one of pandas, Polars or Arrow")
    return frame


def _with_index_as_columns(frame: Any) -> Any:
    """An index holds data, unless it is just the numbers of the rows or a copy of a column."""
    index = frame.index
    if index.names == [None] and index.dtype.kind in "iu":
        return frame
    headings = list(frame.columns)
    levels = [level for level, name in enumerate(index.names) if name is None or name not in headings]
    return frame.reset_index(levels, allow_duplicates=True) if levels else frame


def _heading(label: Any) -> str:
    """pandas takes anything for a name, and a tuple for one of several levels."""
    if isinstance(label, tuple):
        return ".".join(str(level) for level in label if level != "")
    return as_text(label)


def _values(column: nw.Series) -> list[Any]:
    """Plain values, with None for every kind of missing one, and a list for each array."""
    values = column.to_list()
    if column.null_count() > 0:
        for index in np.flatnonzero(column.is_null().to_numpy()).tolist():
            values[index] = None
    if not set(map(type, values)).isdisjoint([np.ndarray, tuple]):
        return [
            np.asarray(value, object).tolist() if isinstance(value, np.ndarray | tuple) else value for value in values
        ]
    return values
