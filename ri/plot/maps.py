"""A map of words: points in the plane, each with a label that can be read."""

import warnings
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from ri._support.table import cell_text
from ri.plot.labels import label_centres
from ri.plot.layout import SMALLEST_SPREAD, Place, project
from ri.plot.style import HIGHLIGHT_COLOUR, LIGHT_GREY, REAL_COLOUR, blank_figure, prepare_axes, word_style
from ri.space.space import Space

SMALLEST_WIDTH = 7.0  # inches
WIDTH_PER_ROOT_OF_WORDS = 0.75  # so the area grows in step with the words
HEIGHT_PER_WIDTH = 0.72
FILLED_SHARE = 0.86  # of the axes by the points, which leaves room for the outermost labels
MANY_LABELS = 80  # from which their font is smaller
LONGEST_LABEL = 40  # characters
LABEL_PADDING = (1.06, 1.1)  # factors for a label's width and height, to which one pixel is added


def _map_size(word_count: int) -> tuple[float, float]:
    """Inches in which this many labels can be read."""
    width = max(SMALLEST_WIDTH, WIDTH_PER_ROOT_OF_WORDS * word_count**0.5)
    return width, HEIGHT_PER_WIDTH * width


def _fitted_to_canvas(places: Sequence[Place], canvas_size: np.ndarray) -> np.ndarray:
    """The places in pixels: centred, and scaled alike in both directions."""
    plane = np.array([(place.x, place.y) for place in places])
    plane -= (plane.max(axis=0) + plane.min(axis=0)) / 2
    extent = np.maximum(np.ptp(plane, axis=0), SMALLEST_SPREAD)
    scale = np.min(FILLED_SHARE * canvas_size / extent)
    return canvas_size / 2 + plane * scale


def _add_labels(ax: Axes, places: Sequence[Place]) -> list[Text]:
    """A label for each place, not yet in position."""
    font_size = 10 if len(places) < MANY_LABELS else 8
    texts = [cell_text(place.word)[:LONGEST_LABEL] for place in places]
    return [
        ax.text(0, 0, text, ha="center", va="center", size=font_size, in_layout=False, **word_style()) for text in texts
    ]


def _position_labels(ax: Axes, labels: list[Text], points: np.ndarray, canvas_size: np.ndarray) -> None:
    """Move each label to a free place, and join it to its point by a line if that is some way off."""
    with warnings.catch_warnings(action="ignore"):  # a missing glyph is reported when it is drawn
        text_sizes = np.array([label.get_window_extent().size for label in labels])
    sizes = text_sizes * LABEL_PADDING + 1
    centres = label_centres(points, sizes, canvas_size)
    for label, point, centre, size in zip(labels, points, centres, sizes, strict=True):
        label.set_position(centre)
        nearest_on_label = np.clip(point, centre - size / 2, centre + size / 2)
        height = size[1]
        if np.hypot(*(nearest_on_label - point)) > height / 2:
            xs, ys = np.column_stack([point, nearest_on_label])
            ax.plot(xs, ys, color=LIGHT_GREY, linewidth=0.5, zorder=0)


def _draw_map(ax: Axes, places: Sequence[Place], highlight_first: bool) -> None:
    """Draw with one unit of the axes for each pixel, since text is measured in pixels."""
    ax.set_axis_off()
    ax.figure.draw_without_rendering()  # type: ignore[union-attr]  # which settles the size of the axes
    canvas_size = np.array(ax.get_window_extent().size)
    ax.set(xlim=(0, canvas_size[0]), ylim=(0, canvas_size[1]))
    points = _fitted_to_canvas(places, canvas_size)
    ax.scatter(points[:, 0], points[:, 1], s=9, color=REAL_COLOUR, linewidths=0)
    labels = _add_labels(ax, places)
    if highlight_first:
        labels[0].set(weight="bold", color=HIGHLIGHT_COLOUR)
    _position_labels(ax, labels, points, canvas_size)


def word_map(
    space: Space,
    words: Sequence[str] | str,
    *,
    k: int = 40,
    method: str = "tsne",
    seed: int = 0,
    ax: Axes | None = None,
) -> Axes:
    """Draw a map of some words, or of one word and its neighbours.

    Parameters
    ----------
    space : Space
        The space that holds the words.
    words : str or sequence of str
        2 to 1,000 words, or a single one, which is highlighted among its neighbours.
    k : int, default 40
        The neighbours of a single word, up to 999.
    method : {"tsne", "pca"}, default "tsne"
        The projection onto the plane. With under 8 words t-SNE has nothing to go on, and PCA is used.
    seed : int, default 0
        The seed of t-SNE.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default, those of a new figure of pyplot that is large enough for the labels.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> space = ri.Space.from_vectors(["bank", "loan", "debt", "river"], [[1, 0], [2, 1], [1, 1], [3, -2]])
    >>> ax = ri.plot.word_map(space, "bank", k=2, method="pca")
    >>> [text.get_text() for text in ax.texts]
    ['bank', 'loan', 'river']
    """
    places = project(space, words, k=k, method=method, seed=seed)
    ax = prepare_axes(ax, size=_map_size(len(places)))
    _draw_map(ax, places, highlight_first=isinstance(words, str) or len(words) == 1)
    return ax


def map_figure(space: Space, words: Sequence[str], k: int, method: str) -> Figure:
    """The map of `word_map` on a figure of its own, without pyplot."""
    places = project(space, words, k=k, method=method)
    figure = blank_figure(*_map_size(len(places)))
    _draw_map(figure.subplots(), places, highlight_first=len(words) == 1)
    return figure
