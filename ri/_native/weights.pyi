from enum import IntEnum

from numpy import ndarray

from ri._native.rows import RowWriter

N_LOG_N_UNIT: float

class Measure(IntEnum):
    COUNT = ...
    PRESENCE = ...
    N_LOG_N = ...

class Form(IntEnum):
    PRODUCT = ...
    LOG_PRODUCT = ...
    PMI = ...
    POSITIVE_PMI = ...
    SOFT_PMI = ...
    DICE = ...
    LIKELIHOOD = ...

def add_sums(
    data: ndarray,
    offsets: ndarray,
    rows: ndarray,
    context_array: ndarray,
    measure: Measure,
    scale: float,
    row_sums: ndarray,
    column_sums: ndarray,
) -> None: ...

class Weigher(RowWriter):
    def __init__(
        self,
        data: ndarray,
        offsets: ndarray,
        rows: ndarray,
        context_of: ndarray,
        in_order: bool,
        scale: float,
        form: Form,
        row_terms: ndarray,
        column_terms: ndarray,
        constant: float,
        threads: int,
    ) -> None: ...
