from enum import IntEnum

from numpy import dtype, ndarray

from ri._native.counts.row_writer import RowWriter
from ri.counts.count_slice import WeigherInput
from ri.counts.matrices import PackedCounts

MAX_PARTS: int
NO_PART: int
N_LOG_N_UNIT: float
SOFT_COLUMN: dtype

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
    counts: PackedCounts,
    rows: ndarray,
    *,
    part_of: ndarray,
    measure: Measure,
    scale: float,
    row_sums: ndarray,
    column_sums: ndarray | None,
    threads: int,
) -> None: ...

class FormulaWeigher(RowWriter):
    def __init__(
        self,
        source: WeigherInput,
        *,
        form: Form,
        context_of: ndarray,
        column_terms: ndarray,
        factors: ndarray,
        threads: int,
    ) -> None: ...

class SoftPmiWeigher(RowWriter):
    def __init__(self, source: WeigherInput, *, column_table: ndarray, min_ratio: float, threads: int) -> None: ...
