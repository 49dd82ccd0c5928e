"""What the methods that learn by gradient descent share: rows, epochs, and a watch for divergence."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ri._support.memory import require_memory
from ri._support.options import option
from ri._support.resources import Resources
from ri.corpus.corpus import Corpus
from ri.corpus.token_stream import TokenStream
from ri.counts.options import MAX_WINDOW
from ri.methods.base import Method, NoVectors
from ri.space.dense import DenseStorage
from ri.space.origin import Origin
from ri.space.space import Space

LINE = 16  # floats in a cache line
LARGEST_WEIGHT = 1e4
LARGEST_GROWTH = 2  # of the loss, from where it began

Epoch = Iterator[tuple[float, float, float]]  # the share done, and a loss with the number of its terms


def aligned_rows(rows: int, width: int) -> np.ndarray:
    """Zeros, with each row starting on a cache line."""
    require_memory(8 * rows * width, f"training {rows:,} words", "lower dim or raise min_count")
    buffer = np.zeros(rows * width + LINE, np.float32)
    return buffer[-buffer.ctypes.data % (4 * LINE) // 4 :][: rows * width].reshape(rows, width)


def padded(dim: int) -> int:
    return -(-dim // LINE) * LINE


@dataclass(frozen=True, kw_only=True, repr=False)
class TrainedMethod(Method):
    dim: int = option(100, "Dimensions of the space.", low=1, high=10_000)
    window: int = option(5, "Words on each side.", low=1, high=MAX_WINDOW)
    epochs: int = option(5, "Passes over the corpus.", low=1, high=100_000)
    learning_rate: float = option(0.025, "The size of the first steps.", low=1e-9, high=1e6)
    seed: int = option(0, "Seed of everything random.")

    def _diverged(self, epoch: int) -> ValueError:
        return ValueError(
            f"training diverged in epoch {epoch + 1}; lower the learning rate (learning_rate={self.learning_rate:g})"
        )

    def _run_epochs(
        self, epoch_of: Callable[[int], Epoch], rows: np.ndarray, untrained: float, tokens: int, resources: Resources
    ) -> list[float]:
        """The mean loss of each epoch. `untrained` is that of zero vectors."""
        losses: list[float] = []
        with resources.progress_bar("training", tokens * self.epochs, " words") as advance:
            for epoch in range(self.epochs):
                total = terms = 0.0
                for share, loss, count in epoch_of(epoch):
                    if not np.isfinite(loss):
                        raise self._diverged(epoch)
                    total, terms = total + loss, terms + count
                    past = ", ".join(f"{value:.3f}" for value in [*losses[-2:], total / max(terms, 1)])
                    advance(share * tokens, f"epoch {epoch + 1}/{self.epochs}, loss {past}")
                losses.append(total / max(terms, 1))
                if not max(rows.max(), -rows.min()) < LARGEST_WEIGHT or losses[-1] > LARGEST_GROWTH * max(untrained, 1):
                    raise self._diverged(epoch)
        return losses

    def _trained_space(
        self, vectors: np.ndarray, losses: list[float], stream: TokenStream, corpus: Corpus, resources: Resources
    ) -> Space:
        if not any(losses):
            raise NoVectors(
                f"there was nothing to train on: in {corpus.name} ({stream.totals.tokens:,} tokens) no two kept "
                "words share a window; add text, or lower min_count" + " or sample" * hasattr(self, "sample")
            )
        origin = Origin(self, corpus._tokenizer.stored(), stream.totals, None, tuple(losses))
        storage, kept = DenseStorage(values=np.ascontiguousarray(vectors)).with_norms(resources), len(vectors)
        return Space(stream.words.take(np.arange(kept)), storage, stream.frequency[:kept], origin)
