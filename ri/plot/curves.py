"""Figures with axes: angles, dimensions, spectra and saturation."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter, ScalarFormatter

from ri.geometry import Angles, Spectrum, density
from ri.geometry.angle_distribution import Step
from ri.plot.style import COLOURS, REAL, SHUFFLED, THEORY, axes, word_style

if TYPE_CHECKING:
    from ri.studies.saturation import Stage

ANGLE = "Angle (degrees)"


def _plain_log(ax: Axes) -> None:
    ax.set_yscale("log")
    low, high = ax.get_ylim()
    ticks = [m * 10.0**e for e in range(-1, 7) for m in (1, 2, 5) if low <= m * 10.0**e <= high]
    if len(ticks) > 1:
        ax.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
        ax.yaxis.set_minor_formatter(NullFormatter())


def angle_densities(dims: Iterable[float] = (3, 10, 1000), *, ax: Axes | None = None) -> Axes:
    """Figure 1: the angle between random directions, each density scaled to a peak of 1."""
    ax, degrees = axes(ax, ANGLE, "Density, relative to its peak"), np.linspace(0, 180, 3601)
    for i, dim in enumerate(dims):
        ax.plot(degrees, density(degrees, dim) / density(90, dim), color=COLOURS[i % 7], label=f"d = {dim:,.0f}")
    ax.set(xlim=(0, 180), ylim=(0, 1.05), xticks=range(0, 181, 30))
    ax.legend(frameon=False)
    return ax


def _distributions(ax: Axes, angles: Angles, shuffled: Angles | None, width: float, per_degree: bool) -> None:
    for each, colour, label in ((angles, REAL, "observed"), (shuffled, SHUFFLED, "shuffled text")):
        if each is not None:
            counts, edges = each.histogram(width)
            values = counts / (each.pairs * width if per_degree else 1)
            ax.stairs(values, edges, color=colour, label=label, linewidth=1.4)
    if (dim := angles.global_dimension) is not None and dim >= 2:
        degrees = np.linspace(0, 180, 7201)
        values = density(degrees, dim) * (1 if per_degree else angles.pairs * width)
        ax.plot(degrees + angles.median - 90, values, "--", color=THEORY, linewidth=1, label=f"uniform, d = {dim:,.0f}")
    ax.legend(frameon=False, loc="upper left")


def angle_distribution(angles: Angles, shuffled: Angles | None = None, *, ax: Axes | None = None) -> Axes:
    """Figure 2: the peak of the observed angles, beside uniform points of the same global dimension."""
    ax = axes(ax, ANGLE, "Share of pairs per degree")
    low, high = angles.quantile(0.005), angles.quantile(0.9999)
    _distributions(ax, angles, shuffled, 0.1 if high - low < 30 and angles.pairs > 10**5 else 1, True)
    ax.set(xlim=(max(low - 2, 0), min(high + 2, 180)), ylim=(0, None))
    return ax


def angle_tail(angles: Angles, shuffled: Angles | None = None, *, ax: Axes | None = None) -> Axes:
    """Figure 2, enlarged: the left tail, where the neighbours are, on a log scale."""
    ax = axes(ax, ANGLE, "Pairs per degree")
    _distributions(ax, angles, shuffled, 1, False)
    ax.set(yscale="log", xlim=(0, min(angles.quantile(0.9999) + 5, 180)), ylim=(0.7, 3 * angles.pairs))
    return ax


def dimension_curve(curve: Sequence[Step], shuffled: Sequence[Step] | None = None, *, ax: Axes | None = None) -> Axes:
    """Local dimension against radius, with its 95% band. `curve` comes from `Angles.curve`."""
    ax = axes(ax, "Radius (degrees)", "Local dimension")
    for steps, colour, label in ((curve, REAL, "observed"), (shuffled or [], SHUFFLED, "shuffled text")):
        known = np.array([((s.inner + s.outer) / 2, s.dimension, s.low, s.high) for s in steps if s.dimension])
        if len(known):
            ax.plot(known[:, 0], known[:, 1], "o-", color=colour, markersize=3, label=label)
            ax.fill_between(known[:, 0], np.maximum(known[:, 2], 0.5), known[:, 3], color=colour, alpha=0.2, lw=0)
    if ax.lines:
        _plain_log(ax)
        ax.legend(frameon=False, loc="upper left")
    else:
        ax.text(0.5, 0.5, "too few close pairs", ha="center", transform=ax.transAxes)
    return ax


def spectrum(spectrum: Spectrum, *, ax: Axes | None = None) -> Axes:
    """The share of the variance in each principal component."""
    ax, shares = axes(ax, "Principal component", "Variance (%)"), spectrum.shares[spectrum.shares > 1e-9]
    ax.plot(np.arange(1, len(shares) + 1), 100 * shares, ".-", color=REAL, markersize=3)
    ax.set_ylim(0)
    return ax


def saturation(stages: Sequence[Stage], *, ax: Axes | None = None) -> Axes:
    """How much of its final neighbourhood each word has, by the times it was seen."""
    ax = axes(ax, "Occurrences", "Share of final neighbours")
    words = list(dict.fromkeys(stage.word for stage in stages))
    for i, word in enumerate(words):
        points = np.array([(stage.occurrences, stage.overlap) for stage in stages if stage.word == word])
        ax.plot(points[:, 0], points[:, 1], "o-", color=COLOURS[i % 7], markersize=3)
    ax.set_xscale("log", base=2)
    ax.xaxis.set_major_formatter(ScalarFormatter())
    ax.set_ylim(0, 1.02)
    for text in ax.legend(ax.lines[-len(words) :], words, frameon=False).get_texts():
        text.set(**word_style())
    return ax
