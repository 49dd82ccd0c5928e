from numpy import ndarray

from ri._native.counts.row_writer import RowWriter

class Strongest(RowWriter):
    def __init__(self, starts: ndarray, cells: ndarray, wanted: ndarray, threads: int) -> None: ...

class Borrower(RowWriter):
    def __init__(
        self,
        own: object,
        lent: object,
        loans: ndarray,
        lenders: ndarray,
        amounts: ndarray,
        shares: ndarray,
        strongest: int,
        threads: int,
    ) -> None: ...
