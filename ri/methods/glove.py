"""GloVe (Pennington, Socher and Manning 2014).

The counts are cut into a grid of tiles, `groups` on a side. An epoch visits the grid in as many rounds.
A round has one tile from each row and each column, so its threads never touch the same vector.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ri import _native
from ri._native.common.cache import padded_width
from ri._native.counts.weighting import Form
from ri._support.memory import require_memory
from ri._support.options import document_options, option, override_default
from ri._support.resources import Resources
from ri.corpus.corpus import Corpus
from ri.corpus.token_stream import TokenStream
from ri.counts.contexts import Windows
from ri.counts.count_slice import CountSlice
from ri.counts.matrices import Weights
from ri.counts.options import CountOptions
from ri.counts.weighting import Terms
from ri.methods.training import Batch, TrainedMethod, parameter_matrix
from ri.space.space import Space

ALPHA = 0.75  # the power in the paper's weighting function
WARM_UP_EPOCHS = 4  # over which the rate rises; the first errors are large, and would scatter the vectors
FROZEN = 1e36  # a sum of squared gradients so large that AdaGrad's steps vanish
SAMPLED_CELLS = 10**5  # at most, to estimate the mean weight and the loss of untrained vectors

BYTES_PER_CELL = 20  # 8 as a count, and 12 as an entry of a tile
OPERATIONS_PER_CELL = 10  # roughly, to choose the number of threads
GROUP_BYTES = 1 << 20  # of the rows on one side of a tile, which are to stay in the cache
FEWEST_GROUPS = 8  # no more threads than groups can work at once
MOST_GROUPS = 1024


def _starting_rows(words: int, dim: int, constant_at: int, rng: np.random.Generator) -> np.ndarray:
    size = padded_width(dim + 2)
    rows = parameter_matrix(words, 2 * size)
    vectors = rows[:, :size]
    vectors[:, :dim] = (rng.random((words, dim), np.float32) - 0.5) / dim
    vectors[:, constant_at] = 1
    squared_gradients = rows[:, size:]
    squared_gradients[:] = 1
    squared_gradients[:, constant_at] = FROZEN
    return rows


def starting_parameters(words: int, dim: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the words and of the contexts. Each is a vector, and then AdaGrad's sums for it.

    A vector ends in its own bias and in a constant that meets the other side's, so one dot product covers both::

        word     | dim weights | bias |  1   | padding |
        context  | dim weights |  1   | bias | padding |
    """
    word_rows = _starting_rows(words, dim, constant_at=dim + 1, rng=rng)
    context_rows = _starting_rows(words, dim, constant_at=dim, rng=rng)
    return word_rows, context_rows


def _rounds(groups: int, tile_sizes: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """The tiles of each round of one epoch. The largest come first, so that the threads finish together."""
    word_groups = rng.permutation(groups)
    context_groups = rng.permutation(groups)
    for rotation in rng.permutation(groups):
        tiles = word_groups * groups + np.roll(context_groups, rotation)
        yield tiles[np.argsort(-tile_sizes[tiles])]


@document_options
@dataclass(frozen=True, kw_only=True, repr=False)
class GloVe(TrainedMethod):
    """GloVe: vectors whose dot products fit the logarithms of the counts.

    It minimises the sum of ``min(n / x_max, 1)^0.75 (w . c + b_w + b_c - log n)^2`` over the counts ``n``
    of each word with each context, and gives ``w + c``. A context at distance ``d`` counts ``1 / d``.

    Parameters
    ----------
    {options}

    Notes
    -----
    The learning rate is divided by the root of the mean weight of the counts, and rises over the first four
    epochs. So it is not the number that Stanford's program calls eta.

    The result does not depend on the number of threads. Each count takes about 20 bytes of memory,
    whatever the budget.

    Examples
    --------
    >>> texts = ["the cat drinks milk", "the dog drinks milk", "a bus needs fuel"] * 20
    >>> space = ri.build(texts, ri.GloVe(dim=20, epochs=50))
    >>> space.vectors().shape
    (9, 20)
    >>> bool(space.origin.losses[-1] < space.origin.losses[0])
    True
    """

    name = "glove"

    window: int = override_default(TrainedMethod, "window", 10)
    epochs: int = override_default(TrainedMethod, "epochs", 15)
    learning_rate: float = override_default(TrainedMethod, "learning_rate", 0.08)
    x_max: float = option(10.0, "The count from which a pair of words has full weight.", low=1e-6, high=1e12)

    def _fit(self, stream: TokenStream, vocabulary_size: int, corpus: Corpus, resources: Resources) -> Space:
        counts = self._counts(stream, vocabulary_size, resources)
        cell_count = len(counts.cells)
        require_memory(
            BYTES_PER_CELL * cell_count, f"GloVe's {cell_count:,} counts", "narrow the window or raise min_count"
        )
        mean_weight, untrained_loss = self._mean_weight_and_loss(counts)
        # Most cells of real text weigh little, and take a larger rate than a table of full cells can bear.
        full_rate = self.learning_rate / mean_weight**0.5

        rng = np.random.default_rng(self.seed)
        word_rows, context_rows = starting_parameters(vocabulary_size, self.dim, rng)

        groups = int(np.clip(word_rows.nbytes // GROUP_BYTES, FEWEST_GROUPS, MOST_GROUPS))
        offsets, entries = _native.sgd.split_into_tiles(
            counts.starts, counts.cells.view(np.uint8), groups, self.seed, resources.threads
        )
        del counts  # the tiles hold them now
        tile_sizes = np.diff(offsets)
        threads = resources.threads_for(OPERATIONS_PER_CELL * cell_count / groups)

        def train_epoch(epoch: int) -> Iterator[Batch]:
            rate = full_rate * min((epoch + 1) / WARM_UP_EPOCHS, 1)
            for tiles in _rounds(groups, tile_sizes, rng):
                loss = _native.sgd.fit_tiles(
                    offsets,
                    entries,
                    tiles,
                    word_rows,
                    context_rows,
                    rate=rate,
                    x_max=self.x_max,
                    alpha=ALPHA,
                    threads=threads,
                )
                cells = int(tile_sizes[tiles].sum())
                yield Batch(share=cells / max(cell_count, 1), loss=loss, terms=cells)

        word_vectors = word_rows[:, : self.dim]
        context_vectors = context_rows[:, : self.dim]
        losses = self._run_epochs(
            train_epoch,
            vectors=word_vectors,
            untrained_loss=untrained_loss,
            tokens=stream.totals.tokens,
            resources=resources,
        )
        return self._trained_space(word_vectors + context_vectors, losses, stream, corpus, resources)

    def _counts(self, stream: TokenStream, vocabulary_size: int, resources: Resources) -> Weights:
        """How often each word of the vocabulary is near each other, decayed by distance but not weighted."""
        windows = Windows(CountOptions(window=self.window, decay="harmonic"))
        vocabulary = np.arange(vocabulary_size)
        count_slice = CountSlice(windows.counts(stream, resources), vocabulary, vocabulary, windows.scale)
        return count_slice.weigh([Terms(Form.PRODUCT)], resources)

    def _mean_weight_and_loss(self, counts: Weights) -> tuple[float, float]:
        """The mean weight of a count in the loss, and the mean loss of zero vectors, from a sample of the counts."""
        step = len(counts.cells) // SAMPLED_CELLS + 1
        sample = counts.cells["weight"][::step]
        if len(sample) == 0:
            sample = np.ones(1)
        weights = np.minimum(sample / self.x_max, 1) ** ALPHA
        return float(weights.mean()), float(np.mean(weights * np.log(sample) ** 2))
