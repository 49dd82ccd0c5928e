import numpy as np

def index_positions(
    data: np.ndarray, offsets: np.ndarray, seed: int, dim: int, nonzeros: int
) -> np.ndarray: ...
