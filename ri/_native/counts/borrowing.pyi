from numpy import ndarray

from ri._native.counts.row_writer import RowWriter
from ri.counts.matrices import Weights

class StrongestContexts(RowWriter):
    def __init__(self, weights: Weights, wanted: ndarray, threads: int) -> None: ...

class Borrower(RowWriter):
    def __init__(
        self,
        weights: Weights,
        *,
        offered: Weights,
        donor_offsets: ndarray,
        donors: ndarray,
        donor_weights: ndarray,
        shares: ndarray,
        max_borrowed: int,
        threads: int,
    ) -> None: ...
