from numpy import ndarray

TASKS_PER_THREAD: int

class RowWriter:
    def write_batch(self, edges: ndarray, row_bytes: ndarray) -> int: ...
    def copy_batch(self, target: ndarray) -> None: ...
