"""The control that the paper lacks: the same method on the same words in random order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ri._support.table import Table
from ri.corpus.corpus import CorpusLike
from ri.geometry.angle_distribution import Angles, angles
from ri.methods.base import NoVectors
from ri.methods.build import build
from ri.space.space import Space


class Excess(NamedTuple):
    radius: float
    pairs: int
    shuffled_pairs: int
    excess: float | None  # None if shuffled text has no pair


@dataclass(frozen=True, repr=False)
class Baseline:
    real: Angles
    shuffled: Angles

    def excess(self, radius: float) -> float | None:
        """How many times as common pairs within a radius are in real text as in shuffled text."""
        if not self.shuffled.within(radius):
            return None
        return self.real.within(radius) / self.real.pairs / (self.shuffled.within(radius) / self.shuffled.pairs)

    def table(self, radii: Sequence[float] | None = None) -> Table[Excess]:
        radii = self.real.default_radii() if radii is None else radii
        return Table(Excess(float(r), self.real.within(r), self.shuffled.within(r), self.excess(r)) for r in radii)

    def __repr__(self) -> str:
        return repr(self.table())


def shuffled_space(space: Space, corpus: CorpusLike, seed: int, threads: int | None, progress: bool) -> Space:
    if not isinstance(space, Space) or space.method is None or space.origin.totals is None:
        raise ValueError("a shuffled baseline needs a space that ri built, so that it can be built again")
    text = space.origin.corpus_like_original(corpus)
    try:
        other = build(text.shuffled(seed), space.method, threads=threads, progress=progress)
    except NoVectors:
        raise NoVectors("in shuffled text no context has any weight, so it has no close pairs at all") from None
    if other.words != space.words:
        raise ValueError(f"{text.name} is not the corpus of this space, as it gives other words; pass that one")
    return other


def baseline(
    space: Space, corpus: CorpusLike, *, seed: int = 0, threads: int | None = None, progress: bool = False
) -> Baseline:
    """The angles of a space beside those of the same method on its corpus, shuffled."""
    other = shuffled_space(space, corpus, seed, threads, progress)
    return Baseline(*(angles(each, threads=threads, progress=progress) for each in (space, other)))
