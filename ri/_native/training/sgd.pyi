from numpy import ndarray

class Word2Vec:
    def __init__(
        self,
        input_rows: ndarray,
        output_rows: ndarray,
        *,
        keep_chances: ndarray,
        noise: ndarray,
        window: int,
        negative: int,
        cbow: bool,
        job_size: int,
    ) -> None: ...
    def train(
        self, id_array: ndarray, starts: ndarray, rates: ndarray, seed: int, threads: int
    ) -> tuple[float, float]: ...
    def step(self, tokens: ndarray, centre: int, targets: ndarray, rate: float) -> float: ...

def alias_table(probabilities: ndarray) -> ndarray: ...
def split_into_tiles(
    start_array: ndarray, cell_array: ndarray, groups: int, seed: int, threads: int
) -> tuple[ndarray, ndarray]: ...
def fit_tiles(
    offsets: ndarray,
    entry_array: ndarray,
    tiles: ndarray,
    word_array: ndarray,
    context_array: ndarray,
    *,
    rate: float,
    x_max: float,
    alpha: float,
    threads: int,
) -> float: ...
