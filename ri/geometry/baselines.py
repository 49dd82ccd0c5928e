"""The control for word frequency: the same method on the same corpus in random order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ri._support.results import ManyRows
from ri._support.table import Table
from ri.corpus.corpus import CorpusLike
from ri.geometry.angle_distribution import Angles, angles
from ri.methods.base import NoVectors
from ri.methods.build import build
from ri.space.space import Space


class Excess(NamedTuple):
    """Real and shuffled text at one radius, as a row of `Baseline.table`.

    Attributes
    ----------
    radius : float
        In degrees.
    pairs, shuffled_pairs : int
        The pairs within it, in real and in shuffled text.
    excess : float or None
        How many times as common they are in real text. None if shuffled text has none.
    """

    radius: float
    pairs: int
    shuffled_pairs: int
    excess: float | None


@dataclass(frozen=True, repr=False)
class Baseline(ManyRows):
    """The angles of a space beside those of shuffled text, as `baseline` returns them.

    It prints as its `table`, which is also what ``pandas.DataFrame(baseline)`` has.

    Attributes
    ----------
    real : Angles
        The angles of the space.
    shuffled : Angles
        Those of the same method on its corpus, shuffled.
    """

    real: Angles
    shuffled: Angles

    def excess(self, radius: float) -> float | None:
        """How many times as common pairs within a radius are in real text as in shuffled text.

        Parameters
        ----------
        radius : float
            In degrees, from 0 to 180.

        Returns
        -------
        float or None
            The ratio of the two shares of pairs. None if shuffled text has no pair within the radius.

        Examples
        --------
        >>> texts = ["the cat drinks milk", "the dog drinks milk", "a bus needs fuel"] * 20
        >>> space = ri.build(texts, ri.Counts(context="window", weighting="count"))
        >>> baseline = ri.geometry.baseline(space, texts)
        >>> baseline.excess(1), baseline.excess(180)
        (None, 1.0)
        """
        shuffled_share = self.shuffled.within(radius) / self.shuffled.pairs
        if shuffled_share == 0:
            return None
        real_share = self.real.within(radius) / self.real.pairs
        return real_share / shuffled_share

    def table(self, radii: Sequence[float] | None = None) -> Table[Excess]:
        """Set the pairs of real and of shuffled text side by side at several radii.

        Parameters
        ----------
        radii : sequence of float, optional
            In degrees. By default, the `Angles.default_radii` of the real text.

        Returns
        -------
        Table of Excess
            A row for each radius.

        Examples
        --------
        >>> texts = ["the cat drinks milk", "the dog drinks milk", "a bus needs fuel"] * 20
        >>> space = ri.build(texts, ri.Counts(context="window", weighting="count"))
        >>> ri.geometry.baseline(space, texts).table([1, 180])
        radius  pairs  shuffled pairs  excess
           1.0      1               0       -
         180.0     36              36   1.000
        """
        if radii is None:
            radii = self.real.default_radii()
        rows = [
            Excess(float(radius), self.real.within(radius), self.shuffled.within(radius), self.excess(radius))
            for radius in radii
        ]
        return Table(rows, Excess._fields)

    def _table(self) -> Table[Excess]:
        return self.table()

    def __repr__(self) -> str:
        return repr(self.table())


def build_on_shuffled_corpus(space: Space, corpus: CorpusLike, seed: int, threads: int | None, progress: bool) -> Space:
    """What a space's method makes of the space's corpus, shuffled."""
    if not isinstance(space, Space) or space.method is None or space.origin.totals is None:
        raise ValueError("a shuffled baseline needs a space that ri built, so that it can be built again")
    text = space.origin.corpus_like_original(corpus)
    try:
        shuffled = build(text.shuffled(seed), space.method, threads=threads, progress=progress)
    except NoVectors:
        raise NoVectors("in shuffled text no context has any weight, so it has no close pairs at all") from None
    if shuffled.words != space.words:
        raise ValueError(f"{text.name} is not the corpus of this space, as it gives other words; pass that one")
    return shuffled


def baseline(
    space: Space, corpus: CorpusLike, *, seed: int = 0, threads: int | None = None, progress: bool = False
) -> Baseline:
    """Measure the angles of a space, and those of the same method on its corpus in random order.

    Word frequency alone gives close pairs and a low local dimension. This shows how much is owed to it.

    Parameters
    ----------
    space : Space
        A space that ri built.
    corpus : Corpus, path or iterable
        The text that it was built from, in any form that `ri.build` takes.
    seed : int, default 0
        The seed of the shuffle.
    threads : int, optional
        The most threads to use. By default, all that are available.
    progress : bool, default False
        Whether to show progress bars.

    Returns
    -------
    Baseline
        Both distributions of angles.

    Examples
    --------
    >>> texts = ["the cat drinks milk", "the dog drinks milk", "a bus needs fuel"] * 20
    >>> space = ri.build(texts, ri.Counts(context="window", weighting="count"))
    >>> baseline = ri.geometry.baseline(space, texts)
    >>> baseline.real.within(1), baseline.shuffled.within(1)  # cat and dog
    (1, 0)
    """
    shuffled = build_on_shuffled_corpus(space, corpus, seed, threads, progress)
    return Baseline(
        real=angles(space, threads=threads, progress=progress),
        shuffled=angles(shuffled, threads=threads, progress=progress),
    )
