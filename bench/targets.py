"""One measurement of ri beside another, and the target for their ratio or difference."""

from typing import NamedTuple

TABLE_HEAD = "| Work | ri | Other | Ratio | Target |\n|---|---|---|---|---|"
SCORE = "score"


class Result(NamedTuple):
    """Made by `speedup`, `cost` or `lead`. It prints as a row of a Markdown table."""

    name: str
    ours: float
    other: float
    unit: str
    figure: float  # what the target is set on
    at_least: float | None = None
    at_most: float | None = None

    @property
    def missed(self):
        # Written so that a figure of NaN misses.
        if self.at_least is not None:
            return not self.figure >= self.at_least
        if self.at_most is not None:
            return not self.figure <= self.at_most
        return False

    def __str__(self):
        if self.unit == SCORE:
            cells = [f"{self.ours:.3f}", f"{self.other:.3f}", f"{self.figure:+.3f}"]
        else:
            cells = [f"{rounded(self.ours)} {self.unit}", f"{rounded(self.other)} {self.unit}", f"{self.figure:.3g}x"]
        target = ""
        if self.at_least is not None:
            target = f">= {self.at_least:.3g}"
        if self.at_most is not None:
            target = f"<= {self.at_most:.3g}"
        if self.missed:
            target += ", missed"
        return "| " + " | ".join([self.name, *cells, target]) + " |"


def rounded(number):
    """Three significant digits, without an exponent for thousands."""
    return f"{float(f'{number:.3g}'):,g}"


def speedup(name, ours, other, *, at_least=None):
    """How many times as fast ri is."""
    return Result(name, ours, other, "s", other / ours, at_least=at_least)


def cost(name, ours, other, *, at_most=None, unit="s"):
    """How many times as much time or memory ri takes."""
    return Result(name, ours, other, unit, ours / other, at_most=at_most)


def lead(name, ours, other, *, at_least=None, at_most=None):
    """By how much ri's score is the higher."""
    return Result(name, ours, other, SCORE, ours - other, at_least, at_most)
