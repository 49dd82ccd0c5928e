"""All the measures of one space, with the work that they share done once."""

from __future__ import annotations

import html
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from ri._support.checks import check_int
from ri._support.resources import Resources
from ri._support.table import Summary, Table, cell_text, html_table, text_table
from ri.corpus.corpus import CorpusLike
from ri.geometry.angle_distribution import Angles, Step, angles
from ri.geometry.baselines import Baseline, shuffled_space
from ri.geometry.intrinsic_dimension import Estimate, distances, mle_from, twonn_from
from ri.geometry.pca import Spectrum, spectrum_from
from ri.geometry.points import Points, points_of
from ri.geometry.structure_verdict import FEWEST_POINTS, Structure, structure_from
from ri.methods.base import NoVectors

LARGEST_UNSAMPLED = 200_000
T = TypeVar("T")


@dataclass(frozen=True, eq=False, repr=False)
class Survey(Summary):
    """A measure that the data cannot give is None, and `notes` says why."""

    points: Points
    angles: Angles
    curve: Table[Step]
    twonn: Estimate | None
    mle: Estimate | None
    spectrum: Spectrum | None
    structure: Structure | None
    notes: list[str]
    shuffled: Survey | None

    def _summary_rows(self) -> list[tuple[str, Any]]:
        def estimate(found: Estimate | None) -> str | None:
            return None if found is None else "{:.1f} ({:.1f} to {:.1f})".format(found.dimension, *found.interval)

        shape = self.structure
        return [
            *self.angles._summary_rows(),
            ("PCA participation ratio", self.spectrum and self.spectrum.participation_ratio),
            ("TwoNN dimension", estimate(self.twonn)),
            ("MLE dimension", estimate(self.mle)),
            ("structure", shape and shape.kind),
            ("close pairs, times chance", shape and shape.excess),
            ("small-scale dimension", shape and shape.small_scale_dimension),
            ("the same for round lumps", shape and shape.lump_dimension),
        ]

    def tables(self) -> list[tuple[list[tuple[Any, ...]], list[str]]]:
        """The findings and the curve as (rows, header), with shuffled text beside them."""
        sides = [self] if self.shuffled is None else [self, self.shuffled]
        columns = [[cell_text(value) for _, value in side._summary_rows()] for side in sides]
        findings = list(zip([name for name, _ in self._summary_rows()], *columns, strict=True))
        curve: list[tuple[Any, ...]] = [(f"{s.inner:g}-{s.outer:g}", *s[3:]) for s in self.curve]
        header = ["degrees", "pairs within", "dimension", "low", "high"]
        if self.shuffled is None:
            return [(findings, []), (curve, header)]
        excess, steps = Baseline(self.angles, self.shuffled.angles).excess, self.shuffled.curve
        curve = [(*row, s.outer_pairs, s.dimension, excess(s.outer)) for row, s in zip(curve, steps, strict=True)]
        return [(findings, ["", "real", "shuffled"]), (curve, [*header, "shuffled pairs", "dimension", "excess"])]

    def summary(self) -> dict[str, Any]:
        """The same, for JSON."""
        names = "words", "pairs", "median", "first", "global_dimension", "zero_vectors", "duplicates"
        parts = {name: getattr(self, name) for name in ("curve", "twonn", "mle", "spectrum", "structure", "notes")}
        shuffled = {"shuffled": self.shuffled and self.shuffled.summary()}
        return {name: getattr(self.angles, name) for name in names} | parts | shuffled

    def __repr__(self) -> str:
        return "\n\n".join([*(text_table(*table) for table in self.tables()), *self.notes])

    def _repr_html_(self) -> str:
        tables = [html_table(*table) for table in self.tables()]
        return "".join([*tables, *(f"<p>{html.escape(note)}</p>" for note in self.notes)])


def _survey(points: Points, sample: int | None, radii: Any, seed: int, resources: Resources) -> dict[str, Any]:
    notes = []
    if sample is not None and len(points.rows) > check_int("sample", sample, 2):
        notes.append(f"These figures are for a random sample of {sample:,} of the {len(points.rows):,} words.")
        notes += [f"{points.zeros:,} zero vectors were left out before sampling."] * bool(points.zeros)
        points = points.sample(sample, seed)

    def attempt(title: str, measure: Callable[[], T]) -> T | None:
        try:
            return measure()
        except ValueError as error:
            notes.append(f"No {title}: {error}.")
            return None

    every = angles(points, threads=resources.threads, progress=resources.progress)
    near = attempt("TwoNN or MLE", lambda: distances(points, 20, resources))
    curve = every.curve(radii)
    found = {
        "twonn": near and attempt("TwoNN", lambda: twonn_from(near, points)),
        "mle": near and attempt("MLE", lambda: mle_from(near, points)),
        "spectrum": attempt("spectrum", lambda: spectrum_from(points, 50, every, resources)),
        "structure": attempt(
            "structure", lambda: structure_from(every, points_of(points, resources, FEWEST_POINTS), resources)
        ),
    }
    if near and (repeats := len(points.rows) - len(near.chords)):
        notes.append(f"TwoNN and MLE leave out {repeats:,} duplicates and near-duplicates.")
    if any(step.dimension is None for step in curve):
        notes.append("A dash marks radii with too few pairs for a dimension.")
    return {"points": points, "angles": every, "curve": curve, "notes": notes, **found}


def survey(
    space: Any,
    corpus: CorpusLike | None = None,
    *,
    sample: int | None = LARGEST_UNSAMPLED,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = False,
) -> Survey:
    """Every measure at once. With the space's corpus, also those of its shuffled baseline.

    A space of over `sample` words is measured on that many random ones; None measures them all.
    """
    resources = Resources.resolve(threads, progress)
    points, other, notes = points_of(space, resources), None, []
    try:
        other = None if corpus is None else shuffled_space(space, corpus, seed, threads, progress)
    except NoVectors as error:
        notes.append(f"No baseline: {error}.")
    real, shuffled = _survey(points, sample, None, seed, resources), None
    real["notes"] += notes
    if other is not None:
        radii = real["angles"].default_radii()
        shuffled = Survey(**_survey(points_of(other, resources), sample, radii, seed, resources), shuffled=None)
    return Survey(**real, shuffled=shuffled)
