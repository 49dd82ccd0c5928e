from collections.abc import Sequence

from numpy import ndarray

from ri._native.counts.row_writer import RowWriter
from ri.counts.matrices import Addend

class WindowCounter(RowWriter):
    def __init__(
        self,
        *,
        ids: ndarray,
        first: int,
        starts: ndarray,
        positions: ndarray,
        widths: ndarray,
        amounts: ndarray,
        slots: ndarray,
        slot_count: int,
        threads: int,
    ) -> None: ...

class PairCounter(RowWriter):
    def __init__(
        self, starts: ndarray, listed: ndarray, amounts: ndarray | None, columns: int, threads: int
    ) -> None: ...

class Merger(RowWriter):
    def __init__(self, addends: Sequence[Addend], sign: int, columns: int, threads: int) -> None: ...
