"""Figures of the distribution of angles, after Figures 1 and 2 of "Filaments of Meaning in Word Space"."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes

from ri.geometry.angle_distribution import Angles
from ri.geometry.sphere import density
from ri.plot.style import DARK_GREY, REAL_COLOUR, REAL_LABEL, SHUFFLED_COLOUR, SHUFFLED_LABEL, nth_colour, prepare_axes

ANGLE_LABEL = "Angle (degrees)"
DEFAULT_DIMS = (3, 10, 1000)
PEAK_START = 0.005  # the quantiles between which the peak is shown
PEAK_END = 0.9999
PEAK_MARGIN = 2  # degrees
TAIL_MARGIN = 5
NARROW_PEAK = 30  # degrees; a narrower one gets fine bins,
MANY_PAIRS = 10**5  # if it has more pairs than this to fill them


def _degrees(points_per_degree: int) -> np.ndarray:
    return np.linspace(0, 180, 180 * points_per_degree + 1)


def uniform_dimension(angles: Angles) -> float | None:
    """The global dimension, if there is one that `density` takes."""
    dimension = angles.global_dimension
    if dimension is None or dimension < 2:
        return None
    return dimension


def angle_densities(dims: Iterable[float] = DEFAULT_DIMS, *, ax: Axes | None = None) -> Axes:
    """Draw the density of the angle between random directions, scaled to a peak of 1.

    This is Figure 1 of "Filaments of Meaning in Word Space".

    Parameters
    ----------
    dims : iterable of float, default (3, 10, 1000)
        The dimension of each curve, at least 2.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default, those of a new figure of pyplot.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> ax = ri.plot.angle_densities([3, 300])
    >>> [line.get_label() for line in ax.lines]
    ['d = 3', 'd = 300']
    """
    ax = prepare_axes(ax, ANGLE_LABEL, "Density, relative to its peak")
    degrees = _degrees(points_per_degree=20)
    for i, dim in enumerate(dims):
        relative_density = density(degrees, dim) / density(90, dim)
        ax.plot(degrees, relative_density, color=nth_colour(i), label=f"d = {dim:,.0f}")
    ax.set(xlim=(0, 180), ylim=(0, 1.05), xticks=range(0, 181, 30))
    ax.legend(frameon=False)
    return ax


def _draw_distributions(ax: Axes, angles: Angles, shuffled: Angles | None, bin_width: float, as_density: bool) -> None:
    """Histograms, and the curve of uniform points. Heights are pairs, or shares of the pairs per degree."""

    def draw_histogram(distribution: Angles, colour: str, label: str) -> None:
        heights, edges = distribution.histogram(bin_width)
        if as_density:
            heights = heights / (distribution.pairs * bin_width)
        ax.stairs(heights, edges, color=colour, label=label, linewidth=1.4)

    draw_histogram(angles, REAL_COLOUR, REAL_LABEL)
    if shuffled is not None:
        draw_histogram(shuffled, SHUFFLED_COLOUR, SHUFFLED_LABEL)

    dim = uniform_dimension(angles)
    if dim is not None:
        degrees = _degrees(points_per_degree=40)
        heights = density(degrees, dim)
        if not as_density:
            heights *= angles.pairs * bin_width
        centred_on_median = degrees + angles.median - 90
        ax.plot(centred_on_median, heights, "--", color=DARK_GREY, linewidth=1, label=f"uniform, d = {dim:,.0f}")
    ax.legend(frameon=False, loc="upper left")


def angle_distribution(angles: Angles, shuffled: Angles | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw the peak of the observed angles, beside uniform points of the same global dimension.

    This is Figure 2 of "Filaments of Meaning in Word Space". The curve of uniform points is centred on the median.

    Parameters
    ----------
    angles : Angles
        From `ri.geometry.angles`.
    shuffled : Angles, optional
        Those of shuffled text, to draw beside them.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default, those of a new figure of pyplot.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> ax = ri.plot.angle_distribution(ri.geometry.angles(ri.geometry.homogeneous(500, 10)))
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['observed', 'uniform, d = 10']
    """
    ax = prepare_axes(ax, ANGLE_LABEL, "Share of pairs per degree")
    low = angles.quantile(PEAK_START)
    high = angles.quantile(PEAK_END)
    has_fine_bins = high - low < NARROW_PEAK and angles.pairs > MANY_PAIRS
    _draw_distributions(ax, angles, shuffled, bin_width=0.1 if has_fine_bins else 1, as_density=True)
    ax.set(xlim=(max(low - PEAK_MARGIN, 0), min(high + PEAK_MARGIN, 180)), ylim=(0, None))
    return ax


def angle_tail(angles: Angles, shuffled: Angles | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw the angles on a log scale, which shows the left tail, where the neighbours are.

    Parameters
    ----------
    angles : Angles
        From `ri.geometry.angles`.
    shuffled : Angles, optional
        Those of shuffled text, to draw beside them.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default, those of a new figure of pyplot.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> ax = ri.plot.angle_tail(ri.geometry.angles(ri.geometry.lumpy(500, 50)))
    >>> ax.get_ylabel(), ax.get_yscale()
    ('Pairs per degree', 'log')
    """
    ax = prepare_axes(ax, ANGLE_LABEL, "Pairs per degree")
    _draw_distributions(ax, angles, shuffled, bin_width=1, as_density=False)
    widest = min(angles.quantile(PEAK_END) + TAIL_MARGIN, 180)
    ax.set(yscale="log", xlim=(0, widest), ylim=(0.7, 3 * angles.pairs))  # a bin of one pair shows, as does one of all
    return ax
