from numpy import ndarray

TASKS_PER_THREAD: int

class RowWriter:
    def run(self, edges: ndarray, size_array: ndarray) -> int: ...
    def drain(self, target: ndarray) -> None: ...
