"""Figures without axes: structures, trees and maps."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ri._support.resources import Resources
from ri._support.table import cell_text
from ri.geometry import Filaments
from ri.geometry.points import points_of
from ri.plot.layout import Place, label_centres, principal_plane, project
from ri.plot.style import COLOURS, REAL, axes, blank, word_style
from ri.space.space import Space


def structure(space: Any, *, title: str = "", words: int = 1200, ax: Axes | None = None) -> Axes:
    """Figure 3: points in their principal plane. Of more than `words`, those around a typical one."""
    ax, resources = axes(ax, size=(4, 4)), Resources.resolve()
    points = points_of(space, resources, 3)
    rows = points.rows
    if len(rows) > words:
        rows = points.storage.nearest(words, resources, rows[[len(rows) // 20]])[0][0]
    plane = principal_plane(points.storage.cosine_matrix(rows, resources))
    ax.scatter(plane[:, 0], plane[:, 1], s=3, color=REAL, linewidths=0)
    ax.set(xticks=[], yticks=[], title=title, box_aspect=1)
    ax.spines[:].set(visible=True, color="#bbbbbb")
    return ax


def filaments(tree: Filaments, *, ax: Axes | None = None) -> Axes:
    """A word's tree of neighbours, with a colour for each branch."""
    walk = tree.walk()
    ax = axes(ax, size=(6, 0.8 + 0.2 * len(walk)))
    places, branch = {tree.word: (0, 0)}, -1
    ax.text(0, 0, cell_text(tree.word), weight="bold", va="center", **word_style())
    for line, (node, path) in enumerate(walk, 1):
        branch += len(path) == 1
        (x, y), colour = places[node.parent], COLOURS[branch % len(COLOURS)]
        places[node.word] = len(path), -line
        ax.plot([x + 0.3, x + 0.3, len(path) - 0.15], [y - 0.5, -line, -line], color="#999999", linewidth=0.8)
        ax.text(len(path), -line, cell_text(node.word), color=colour, va="center", size=9, **word_style())
    ax.set(xlim=(-0.2, max(x for x, _ in places.values()) + 6), ylim=(-len(walk) - 0.6, 0.6))
    ax.set_axis_off()
    return ax


def map_size(words: int) -> tuple[float, float]:
    """Inches in which this many labels can be read."""
    width = max(7.0, 0.75 * words**0.5)
    return width, 0.72 * width


def draw_map(places: Sequence[Place], ax: Axes, first_bold: bool) -> Axes:
    ax.set_axis_off()
    ax.figure.draw_without_rendering()  # type: ignore[union-attr]
    bounds, plane = np.array(ax.get_window_extent().size), np.array([place[1:] for place in places])
    plane -= (plane.max(axis=0) + plane.min(axis=0)) / 2
    points = bounds / 2 + plane * np.min(0.86 * bounds / np.maximum(np.ptp(plane, axis=0), 1e-6))
    ax.set(xlim=(0, bounds[0]), ylim=(0, bounds[1]))
    ax.scatter(points[:, 0], points[:, 1], s=9, color=REAL, linewidths=0)
    style: dict[str, Any] = {"ha": "center", "va": "center", "size": 10 if len(places) < 80 else 8, "in_layout": False}
    labels = [ax.text(0, 0, cell_text(place.word)[:40], **style, **word_style()) for place in places]
    if first_bold:
        labels[0].set(weight="bold", color=COLOURS[1])
    with warnings.catch_warnings(action="ignore"):  # a missing glyph is reported when it is drawn
        sizes = np.array([label.get_window_extent().size for label in labels]) * (1.06, 1.1) + 1
    for label, point, centre, size in zip(labels, points, label_centres(points, sizes, bounds), sizes, strict=True):
        label.set_position(centre)
        edge = np.clip(point, centre - size / 2, centre + size / 2)
        if np.hypot(*(edge - point)) > size[1] / 2:
            ax.plot(*np.column_stack([point, edge]), color="#bbbbbb", linewidth=0.5, zorder=0)
    return ax


def word_map(
    space: Space,
    words: Sequence[str] | str,
    *,
    k: int = 40,
    method: str = "tsne",
    seed: int = 0,
    ax: Axes | None = None,
) -> Axes:
    """A map by "tsne" or "pca" of a list of words, or of one word and its k neighbours."""
    places = project(space, words, k, method, seed)
    return draw_map(places, axes(ax, size=map_size(len(places))), isinstance(words, str) or len(words) == 1)


def map_figure(space: Space, words: Sequence[str], k: int, method: str) -> Figure:
    """The same map on a figure of its own, without pyplot."""
    places = project(space, words, k, method)
    figure = blank(*map_size(len(places)))
    draw_map(places, figure.subplots(), len(words) == 1)
    return figure
