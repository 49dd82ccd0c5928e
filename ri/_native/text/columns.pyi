from numpy import ndarray

def split_rows(
    source: memoryview, delimiter: int, quoted: bool, trusts_quotes: bool, width: int, fewest_cells: int
) -> tuple[list[str], ndarray, int]: ...
