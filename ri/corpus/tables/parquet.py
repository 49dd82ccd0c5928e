"""Parquet files, through pyarrow."""

from collections.abc import Iterator
from typing import IO, Any

from ri.corpus.table_options import TableOptions
from ri.corpus.tables.blocks import ROWS_PER_BLOCK, Block, Parts, distinct_names, flat_block
from ri.corpus.tables.libraries import import_from_extra, seekable


def read_parquet(file: IO[bytes], name: str, options: TableOptions) -> Parts:
    return {"": _blocks(file, name)}


def _blocks(file: IO[bytes], name: str) -> Iterator[Block]:
    arrow = import_from_extra("pyarrow")
    parquet = import_from_extra("pyarrow.parquet")
    file = seekable(file)
    first_row = 1
    try:
        for batch in parquet.ParquetFile(file).iter_batches(ROWS_PER_BLOCK, use_threads=False):
            columns = dict(zip(distinct_names(batch.column_names), map(_values, batch.columns), strict=True))
            yield flat_block(name, range(first_row, first_row + len(batch)), columns)
            first_row += len(batch)
    except (arrow.ArrowException, OSError, UnicodeError, OverflowError) as error:
        problem = " ".join(str(error).split())
        raise ValueError(f"{name} is not Parquet, or is damaged ({problem:.200}); get a whole copy") from None


def _values(column: Any) -> list[Any]:
    """Times are taken as text, since Python's have no nanoseconds."""
    is_time = str(column.type).startswith(("timestamp", "time64", "duration"))
    return (column.cast("string") if is_time else column).to_pylist()
