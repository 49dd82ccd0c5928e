from numpy import ndarray

class Word2Vec:
    def __init__(
        self,
        inputs: ndarray,
        outputs: ndarray,
        keep: ndarray,
        aliases: ndarray,
        window: int,
        negative: int,
        cbow: bool,
        job_size: int,
    ) -> None: ...
    def run(
        self, id_array: ndarray, starts: ndarray, rates: ndarray, salt: int, threads: int
    ) -> tuple[float, float]: ...
    def step(self, around: ndarray, centre: int, words: ndarray, rate: float) -> float: ...

def alias_table(shares: ndarray) -> ndarray: ...
def split_into_tiles(
    start_array: ndarray, cell_array: ndarray, groups: int, seed: int, threads: int
) -> tuple[ndarray, ndarray]: ...
def fit_tiles(
    offsets: ndarray,
    entry_array: ndarray,
    tiles: ndarray,
    words: ndarray,
    contexts: ndarray,
    rate: float,
    cap: float,
    power: float,
    threads: int,
) -> float: ...
