"""Line charts: dimension by radius, the PCA spectrum, and saturation."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter, ScalarFormatter

from ri.plot.style import REAL_COLOUR, REAL_LABEL, SHUFFLED_COLOUR, SHUFFLED_LABEL, nth_colour, prepare_axes, word_style
lazy from ri.geometry.pca import Spectrum
lazy from ri.geometry.radius_dimension import Step
lazy from ri.studies.saturation import Stage

ROUND_TICKS = [digit * 10.0**exponent for exponent in range(-1, 7) for digit in (1, 2, 5)]
LOWEST_BAND_EDGE = 0.5  # an interval can reach down to 0, which a log scale cannot
SMALLEST_SHARE = 1e-9  # of the variance; a component with less is rounding


def _use_plain_log_scale(ax: Axes) -> None:
    """Give the y axis a log scale with ticks such as 20 and 50, in place of powers of ten."""
    ax.set_yscale("log")
    low, high = ax.get_ylim()
    ticks = [tick for tick in ROUND_TICKS if low <= tick <= high]
    if len(ticks) > 1:
        ax.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
        ax.yaxis.set_minor_formatter(NullFormatter())


def _draw_steps(ax: Axes, steps: Sequence[Step], colour: str, label: str) -> None:
    steps = [step for step in steps if step.dimension]  # neither None nor 0 has a place on a log scale
    if not steps:
        return
    radii = [(step.inner + step.outer) / 2 for step in steps]
    dimensions, lows, highs = np.array([(step.dimension, step.low, step.high) for step in steps]).T
    ax.plot(radii, dimensions, "o-", color=colour, markersize=3, label=label)
    ax.fill_between(radii, np.maximum(lows, LOWEST_BAND_EDGE), highs, color=colour, alpha=0.2, linewidth=0)


def dimension_curve(curve: Sequence[Step], shuffled: Sequence[Step] | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw the local dimension against the radius, with its 95% band.

    Parameters
    ----------
    curve : sequence of Step
        From `ri.geometry.Angles.curve`. Steps without a dimension above 0 are left out.
    shuffled : sequence of Step, optional
        The curve of shuffled text, to draw beside it.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default, those of a new figure of pyplot.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> angles = ri.geometry.angles(ri.geometry.homogeneous(500, 5))
    >>> ax = ri.plot.dimension_curve(angles.curve([20, 30, 40]))
    >>> ax.lines[0].get_xdata().tolist()
    [25.0, 35.0]
    """
    ax = prepare_axes(ax, "Radius (degrees)", "Local dimension")
    _draw_steps(ax, curve, REAL_COLOUR, REAL_LABEL)
    if shuffled is not None:
        _draw_steps(ax, shuffled, SHUFFLED_COLOUR, SHUFFLED_LABEL)
    if ax.lines:
        _use_plain_log_scale(ax)
        ax.legend(frameon=False, loc="upper left")
    else:
        ax.text(0.5, 0.5, "too few close pairs", ha="center", transform=ax.transAxes)
    return ax


def spectrum(spectrum: Spectrum, *, ax: Axes | None = None) -> Axes:
    """Draw the share of the variance in each principal component.

    Parameters
    ----------
    spectrum : Spectrum
        From `ri.geometry.spectrum`.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default, those of a new figure of pyplot.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> ax = ri.plot.spectrum(ri.geometry.spectrum([[1, 0], [-1, 0]] * 3 + [[0, 1], [0, -1]]))
    >>> ax.lines[0].get_ydata().round().tolist()
    [75.0, 25.0]
    """
    ax = prepare_axes(ax, "Principal component", "Variance (%)")
    shares = spectrum.shares[spectrum.shares > SMALLEST_SHARE]
    ax.plot(np.arange(1, len(shares) + 1), 100 * shares, ".-", color=REAL_COLOUR, markersize=3)
    ax.set_ylim(bottom=0)
    return ax


def saturation(stages: Sequence[Stage], *, ax: Axes | None = None) -> Axes:
    """Draw how much of its final neighbourhood each word has, by the times that it was seen.

    Parameters
    ----------
    stages : sequence of Stage
        From `ri.saturation`. Each word gets a line.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default, those of a new figure of pyplot.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> texts = ["the cat drinks milk", "the dog drinks milk", "a bus needs fuel"] * 20
    >>> space = ri.build(texts, ri.Counts(context="window", weighting="count"))
    >>> ax = ri.plot.saturation(ri.saturation(space, texts, ["cat", "bus"], k=2, most=4))
    >>> ax.lines[0].get_xdata().tolist()
    [1.0, 2.0, 4.0]
    """
    ax = prepare_axes(ax, "Occurrences", "Share of final neighbours")
    words = list(dict.fromkeys(stage.word for stage in stages))
    for i, word in enumerate(words):
        points = np.array([(stage.occurrences, stage.overlap) for stage in stages if stage.word == word])
        ax.plot(points[:, 0], points[:, 1], "o-", color=nth_colour(i), markersize=3)
    ax.set_xscale("log", base=2)
    ax.xaxis.set_major_formatter(ScalarFormatter())
    ax.set_ylim(0, 1.02)
    own_lines = ax.lines[-len(words) :]  # the axes may have come with others
    legend = ax.legend(own_lines, words, frameon=False)
    for text in legend.get_texts():
        text.set(**word_style())
    return ax
