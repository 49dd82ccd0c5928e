from numpy import ndarray

from ri._native.rows import RowWriter

class Borrower(RowWriter):
    def __init__(
        self,
        starts: ndarray,
        cells: ndarray,
        contexts: int,
        loans: ndarray,
        lenders: ndarray,
        amounts: ndarray,
        sizes: ndarray,
        strongest: int,
        threads: int,
    ) -> None: ...
