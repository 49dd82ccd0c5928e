"""All the measures of one space, with the work that they share done once."""

import html
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from ri._support.checks import check_int
from ri._support.resources import Resources
from ri._support.results import ManyRows, table_of_records
from ri._support.table import Summary, Table, html_table, text_table
from ri.corpus.corpus import CorpusLike
from ri.geometry.angle_distribution import Angles, all_angles
from ri.geometry.baselines import Baseline, build_on_shuffled_corpus
from ri.geometry.intrinsic_dimension import DEFAULT_NEIGHBORS, Estimate, mle_from, twonn_from
from ri.geometry.neighbor_distances import neighbor_distances
from ri.geometry.pca import DEFAULT_COMPONENTS, Spectrum, spectrum_from
from ri.geometry.points import Points, points_of
from ri.geometry.radius_dimension import Step
from ri.geometry.structure_verdict import Structure, structure_from
from ri.methods.base import NoVectors

LARGEST_UNSAMPLED = 200_000  # words; the time grows with the square of their number

RowsAndHeader = tuple[list[tuple[Any, ...]], list[str]]


def _estimate_text(estimate: Estimate | None) -> str | None:
    if estimate is None:
        return None
    low, high = estimate.interval
    return f"{estimate.dimension:.1f} ({low:.1f} to {high:.1f})"


def _field_or_none(result: Spectrum | Structure | None, name: str) -> Any:
    return None if result is None else getattr(result, name)


def _estimate_cells(name: str, estimate: Estimate | None) -> dict[str, float | None]:
    dimension = low = high = None
    if estimate is not None:
        dimension = estimate.dimension
        low, high = estimate.interval
    return {name: dimension, f"{name}_low": low, f"{name}_high": high}


@dataclass(frozen=True, eq=False, repr=False)
class Survey(Summary, ManyRows):
    """Every measure of one space, as `survey` returns them.

    It prints as its `tables` and notes. A measure that the data cannot give is None, and `notes` says why.
    ``pandas.DataFrame(survey)`` has the findings: a row for the real text, and another for any shuffled text.

    Attributes
    ----------
    angles : Angles
        The angles of all pairs.
    curve : Table of Step
        The local dimension by radius.
    twonn, mle : Estimate or None
        The two estimates of the intrinsic dimension.
    spectrum : Spectrum or None
        The PCA spectrum.
    structure : Structure or None
        Whether the space is homogeneous, lumpy or filamentary.
    notes : list of str
        What was sampled, left out, or could not be measured.
    shuffled : Survey or None
        The same for the shuffled corpus, if a corpus was given. Its curve has the same radii.
    """

    angles: Angles
    curve: Table[Step]
    twonn: Estimate | None
    mle: Estimate | None
    spectrum: Spectrum | None
    structure: Structure | None
    notes: list[str]
    shuffled: Survey | None = None

    @property
    def _points(self) -> Points:
        """What was measured, which may be a sample of the space."""
        return self.angles._points

    def _summary_rows(self) -> list[tuple[str, Any]]:
        return [
            *self.angles._summary_rows(),
            ("PCA participation ratio", _field_or_none(self.spectrum, "participation_ratio")),
            ("TwoNN dimension", _estimate_text(self.twonn)),
            ("MLE dimension", _estimate_text(self.mle)),
            ("structure", _field_or_none(self.structure, "kind")),
            ("close pairs, times chance", _field_or_none(self.structure, "excess")),
            ("small-scale dimension", _field_or_none(self.structure, "small_scale_dimension")),
            ("the same for round lumps", _field_or_none(self.structure, "lump_dimension")),
        ]

    def _findings(self) -> dict[str, Any]:
        return {
            **self.angles,
            "participation_ratio": _field_or_none(self.spectrum, "participation_ratio"),
            **_estimate_cells("twonn", self.twonn),
            **_estimate_cells("mle", self.mle),
            "structure": _field_or_none(self.structure, "kind"),
            "excess": _field_or_none(self.structure, "excess"),
            "small_scale_dimension": _field_or_none(self.structure, "small_scale_dimension"),
            "lump_dimension": _field_or_none(self.structure, "lump_dimension"),
            "notes": " ".join(self.notes),
        }

    def _table(self) -> Table[Any]:
        records = [{"text": "real", **self._findings()}]
        if self.shuffled is not None:
            records.append({"text": "shuffled", **self.shuffled._findings()})
        return table_of_records(records)

    def _findings_table(self) -> RowsAndHeader:
        rows: list[tuple[Any, ...]] = list(self._summary_texts())
        if self.shuffled is None:
            return rows, []
        for i, (_, shuffled_text) in enumerate(self.shuffled._summary_texts()):
            rows[i] += (shuffled_text,)
        return rows, ["", "real", "shuffled"]

    def _curve_table(self) -> RowsAndHeader:
        header = ["degrees", "pairs within", "dimension", "low", "high"]
        rows: list[tuple[Any, ...]] = [
            (f"{step.inner:g}-{step.outer:g}", step.outer_pairs, step.dimension, step.low, step.high)
            for step in self.curve
        ]
        if self.shuffled is None:
            return rows, header
        baseline = Baseline(real=self.angles, shuffled=self.shuffled.angles)
        for i, step in enumerate(self.shuffled.curve):
            rows[i] += (step.outer_pairs, step.dimension, baseline.excess(step.outer))
        return rows, [*header, "shuffled pairs", "dimension", "excess"]

    def tables(self) -> list[RowsAndHeader]:
        """The findings and the curve as they are printed, with any shuffled text beside them.

        Returns
        -------
        list of (list of tuple, list of str)
            The rows and the header of each of the two tables. The findings have no header without shuffled text.

        Examples
        --------
        >>> survey = ri.geometry.survey(ri.geometry.lumpy(500, 20))
        >>> (findings, _), (curve, curve_header) = survey.tables()
        >>> findings[:2]
        [('words', '500'), ('pairs', '124,750')]
        >>> curve_header
        ['degrees', 'pairs within', 'dimension', 'low', 'high']
        """
        return [self._findings_table(), self._curve_table()]

    def summary(self) -> dict[str, Any]:
        """The measures by name, under the keys that ``ri geometry --json`` prints.

        Returns
        -------
        dict
            The main figures of `angles`, and the other attributes as they are.
            Under "shuffled" is the summary of the shuffled text, or None.

        Examples
        --------
        >>> summary = ri.geometry.survey(ri.geometry.lumpy(500, 20)).summary()
        >>> summary["words"], summary["structure"].kind, summary["shuffled"]
        (500, 'lumpy', None)
        """
        return {
            **self.angles,
            "curve": self.curve,
            "twonn": self.twonn,
            "mle": self.mle,
            "spectrum": self.spectrum,
            "structure": self.structure,
            "notes": self.notes,
            "shuffled": None if self.shuffled is None else self.shuffled.summary(),
        }

    def __repr__(self) -> str:
        tables = [text_table(rows, header) for rows, header in self.tables()]
        return "\n\n".join(tables + self.notes)

    def _repr_html_(self) -> str:
        tables = [html_table(rows, header) for rows, header in self.tables()]
        paragraphs = [f"<p>{html.escape(note)}</p>" for note in self.notes]
        return "".join(tables + paragraphs)


@contextmanager
def _noting_failure(measure: str, notes: list[str]) -> Iterator[None]:
    """If the data cannot give a measure, add a note that says why, and go on."""
    try:
        yield
    except ValueError as error:
        notes.append(f"No {measure}: {error}.")


def _survey_points(
    points: Points, sample: int | None, seed: int, resources: Resources, radii: Sequence[float] | None = None
) -> Survey:
    notes = []
    if sample is not None and len(points) > check_int("sample", sample, 2):
        notes.append(f"These figures are for a random sample of {sample:,} of the {len(points):,} words.")
        if points.zero_vectors:
            notes.append(f"{points.zero_vectors:,} zero vectors were left out before sampling.")
        points = points.sample(sample, seed)

    angles = all_angles(points, resources)
    distances = twonn = mle = spectrum = structure = None
    with _noting_failure("TwoNN or MLE", notes):
        distances = neighbor_distances(points, DEFAULT_NEIGHBORS, resources)
    curve = angles.curve(radii)
    if distances is not None:
        with _noting_failure("TwoNN", notes):
            twonn = twonn_from(distances, points)
        with _noting_failure("MLE", notes):
            mle = mle_from(distances, points)
    with _noting_failure("spectrum", notes):
        spectrum = spectrum_from(points, DEFAULT_COMPONENTS, resources, angles)
    with _noting_failure("structure", notes):
        structure = structure_from(points, angles, resources)

    if distances is not None and distances.duplicates:
        notes.append(f"TwoNN and MLE leave out {distances.duplicates:,} duplicates and near-duplicates.")
    if any(step.dimension is None for step in curve):
        notes.append("A dash marks radii with too few pairs for a dimension.")
    return Survey(angles, curve, twonn, mle, spectrum, structure, notes)


def survey(
    space: Any,
    corpus: CorpusLike | None = None,
    *,
    sample: int | None = LARGEST_UNSAMPLED,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = False,
) -> Survey:
    """Measure the angles, dimensions, spectrum and structure of a space at once.

    Parameters
    ----------
    space : Space or array_like
        A space, or a matrix with a vector in each row.
    corpus : Corpus, path or iterable, optional
        The text that ri built the space from. With it, the same method on shuffled text is measured too.
    sample : int or None, default 200000
        A space of more words than this is measured on so many random ones. None measures them all.
    seed : int, default 0
        The seed of the sample and of the shuffle.
    threads : int, optional
        The most threads to use. By default, all that are available.
    progress : bool, default False
        Whether to show progress bars.

    Returns
    -------
    Survey
        The measures. It prints as tables, and `ri.plot.report` makes a page of it.

    Examples
    --------
    >>> survey = ri.geometry.survey(ri.geometry.filamentary(2000, 50), sample=500)
    >>> survey.angles.words, survey.structure.kind
    (500, 'filamentary')
    >>> survey.notes[0]
    'These figures are for a random sample of 500 of the 2,000 words.'
    """
    resources = Resources.resolve(threads, progress)
    points = points_of(space, resources)
    shuffled_space = None
    baseline_notes = []
    if corpus is not None:  # first, so that a wrong corpus fails before the long work
        try:
            shuffled_space = build_on_shuffled_corpus(space, corpus, seed, threads, progress)
        except NoVectors as error:
            baseline_notes.append(f"No baseline: {error}.")

    real = _survey_points(points, sample, seed, resources)
    if shuffled_space is None:
        return replace(real, notes=real.notes + baseline_notes)
    shuffled_points = points_of(shuffled_space, resources)
    shuffled = _survey_points(shuffled_points, sample, seed, resources, radii=real.angles.default_radii())
    return replace(real, shuffled=shuffled)
