from numpy import ndarray

from ri._native.text.strings import StringTable

def join(
    id_array: ndarray,
    start: int,
    stop: int,
    word_array: ndarray,
    edge_table: StringTable,
    branch_array: ndarray,
    phrase_array: ndarray,
    out_array: ndarray,
    place_array: ndarray | None,
) -> tuple[int, int]: ...
