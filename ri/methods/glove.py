"""GloVe (Pennington, Socher and Manning 2014)."""

from dataclasses import dataclass

import numpy as np

from ri import _native
from ri._native.counts.weighting import Form
from ri._support.memory import require_memory
from ri._support.options import option, override_default
from ri._support.resources import Resources
from ri.corpus.corpus import Corpus
from ri.corpus.token_stream import TokenStream
from ri.counts.contexts import Windows
from ri.counts.count_slice import CountSlice
from ri.counts.matrices import Weights
from ri.counts.options import CountOptions
from ri.counts.weighting import Terms
from ri.methods.training import Epoch, TrainedMethod, aligned_rows, padded
from ri.space.space import Space

POWER = 0.75
GROUP_BYTES = 1 << 20  # of the rows on one side of a tile
MOST_GROUPS = 1024
WARM_UP = 4  # epochs over which the rate rises; the first errors are large, and would scatter the vectors


def starting_rows(words: int, dim: int, bias: int, rng: np.random.Generator) -> np.ndarray:
    """Each row is a vector and then AdaGrad's sums for it.

    Places `dim` and `dim + 1` hold this side's bias and a 1 that meets the other side's, so one dot
    product covers both. A huge sum keeps the 1 from moving.
    """
    stride = padded(dim + 2)
    rows = aligned_rows(words, 2 * stride)
    rows[:, :dim], rows[:, stride:] = (rng.random((words, dim), np.float32) - 0.5) / dim, 1
    rows[:, dim + 1 - bias], rows[:, stride + dim + 1 - bias] = 1, 1e36
    return rows


@dataclass(frozen=True, kw_only=True, repr=False)
class GloVe(TrainedMethod):
    """Minimises the sum of min(n / x_max, 1)^0.75 (w . c + b_w + b_c - log n)^2, and gives w + c."""

    name = "glove"

    window: int = override_default(TrainedMethod, "window", 10)
    epochs: int = override_default(TrainedMethod, "epochs", 15)
    learning_rate: float = override_default(TrainedMethod, "learning_rate", 0.08)
    x_max: float = option(10.0, "The count from which a pair has full weight.", low=1e-6, high=1e12)

    def _counts(self, stream: TokenStream, kept: int, resources: Resources) -> Weights:
        windows, rows = Windows(CountOptions(window=self.window, decay="harmonic")), np.arange(kept)
        return CountSlice(windows.counts(stream, resources), rows, rows, windows.scale).weigh(
            [Terms(Form.PRODUCT)], resources
        )

    def _fit(self, stream: TokenStream, kept: int, corpus: Corpus, resources: Resources) -> Space:
        rng, counts = np.random.default_rng(self.seed), self._counts(stream, kept, resources)
        cells = len(counts.cells)
        require_memory(20 * cells, f"GloVe's {cells:,} counts", "narrow the window or raise min_count")
        words, contexts = starting_rows(kept, self.dim, 0, rng), starting_rows(kept, self.dim, 1, rng)
        groups = int(np.clip(words.nbytes // GROUP_BYTES, 8, MOST_GROUPS))
        offsets, entries = _native.sgd.split_into_tiles(
            counts.starts, counts.cells.view(np.uint8), groups, self.seed, resources.threads
        )
        sizes, threads = np.diff(offsets), resources.threads_for(10 * cells / groups)
        # Most cells of real text weigh little, and take a larger rate than a table of full cells can bear.
        sample = counts.cells["weight"][:: cells // 10**5 + 1] if cells else np.ones(1)
        weights = np.minimum(sample / self.x_max, 1) ** POWER
        rate = self.learning_rate / float(weights.mean()) ** 0.5
        untrained = float(np.mean(weights * np.log(sample) ** 2))
        del counts

        def epoch_of(epoch: int) -> Epoch:
            rows, columns = rng.permutation(groups), rng.permutation(groups)
            for turn in rng.permutation(groups):
                tiles = rows * groups + np.roll(columns, turn)
                tiles, size = tiles[np.argsort(-sizes[tiles])], int(sizes[tiles].sum())
                settings = rate * min((epoch + 1) / WARM_UP, 1), self.x_max, POWER, threads
                yield (
                    size / max(cells, 1),
                    _native.sgd.fit_tiles(offsets, entries, tiles, words, contexts, *settings),
                    size,
                )

        losses = self._run_epochs(epoch_of, words[:, : self.dim], untrained, stream.totals.tokens, resources)
        return self._trained_space(words[:, : self.dim] + contexts[:, : self.dim], losses, stream, corpus, resources)
