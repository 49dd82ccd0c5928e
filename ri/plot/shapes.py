"""Pictures of structure: a cloud of points, and a word's tree of neighbours."""

from typing import Any

from matplotlib.axes import Axes

from ri._support.resources import Resources
from ri._support.table import cell_text
from ri.geometry.neighbor_trees import Filaments
from ri.geometry.points import Points, points_of
from ri.plot.layout import principal_plane
from ri.plot.style import GREY, LIGHT_GREY, REAL_COLOUR, nth_colour, prepare_axes, word_style

FEWEST_CLOUD_POINTS = 3
TYPICAL_RANK_DIVISOR = 20  # a word a twentieth of the way down a vocabulary is frequent, but not among the first few

# A tree is drawn with one unit of x for each level of depth, and one of y for each line.
TREE_WIDTH = 6  # inches, as are the next two
TREE_MARGIN = 0.8
LINE_HEIGHT = 0.2
STEM_INDENT = 0.3  # from the start of a word to the stem of its children
TWIG_GAP = 0.15  # from the end of a twig to its word
ROOM_FOR_WORD = 6  # to the right of the deepest level


def draw_cloud(ax: Axes | None, points: Points, title: str, most_words: int) -> Axes:
    resources = Resources.resolve()
    rows = points.rows
    if len(rows) > most_words:
        typical_row = rows[[len(rows) // TYPICAL_RANK_DIVISOR]]
        neighbors, _ = points.storage.nearest(most_words, resources, typical_row)
        rows = neighbors[0]
    plane = principal_plane(points.storage.cosine_matrix(rows, resources))
    ax = prepare_axes(ax, size=(4, 4))
    ax.scatter(plane[:, 0], plane[:, 1], s=3, color=REAL_COLOUR, linewidths=0)
    ax.set(xticks=[], yticks=[], title=title, box_aspect=1)
    ax.spines[:].set(visible=True, color=LIGHT_GREY)
    return ax


def structure(space: Any, *, title: str = "", words: int = 1200, ax: Axes | None = None) -> Axes:
    """Draw words as points in the plane of their first two principal components.

    This is Figure 3 of "Filaments of Meaning in Word Space".

    Parameters
    ----------
    space : Space or array_like
        A space, or a matrix with a vector in each row. At least 3 must not be zero.
    title : str, default ""
        The title of the axes.
    words : int, default 1200
        The most points to draw. Of a larger space, they are the neighbours of the word
        that lies a twentieth of the way down its rows.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default, those of a new figure of pyplot.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> ax = ri.plot.structure(ri.geometry.filamentary(500, 10), title="Threads", words=200)
    >>> ax.get_title(), len(ax.collections[0].get_offsets())
    ('Threads', 200)
    """
    points = points_of(space, Resources.resolve(), at_least=FEWEST_CLOUD_POINTS)
    return draw_cloud(ax, points, title, most_words=words)


def filaments(tree: Filaments, *, ax: Axes | None = None) -> Axes:
    """Draw a word's tree of neighbours, with a colour for each branch.

    Parameters
    ----------
    tree : Filaments
        From `ri.geometry.filaments`.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default, those of a new figure of pyplot.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> space = ri.Space.from_vectors(["bank", "loan", "debt", "river"], [[1, 0], [2, 1], [1, 1], [3, -2]])
    >>> ax = ri.plot.filaments(ri.geometry.filaments(space, "bank"))
    >>> [text.get_text() for text in ax.texts]
    ['bank', 'loan', 'debt', 'river']
    """
    walk = tree.walk()
    ax = prepare_axes(ax, size=(TREE_WIDTH, TREE_MARGIN + LINE_HEIGHT * len(walk)))
    ax.text(0, 0, cell_text(tree.word), weight="bold", va="center", **word_style())
    positions = {tree.word: (0, 0)}
    branch = -1
    for line, (node, path) in enumerate(walk, start=1):
        depth = len(path)
        if depth == 1:
            branch += 1
        y = -line
        positions[node.word] = (depth, y)
        parent_depth, parent_y = positions[node.parent]
        stem_x = parent_depth + STEM_INDENT
        ax.plot([stem_x, stem_x, depth - TWIG_GAP], [parent_y - 0.5, y, y], color=GREY, linewidth=0.8)
        ax.text(depth, y, cell_text(node.word), color=nth_colour(branch), va="center", size=9, **word_style())
    deepest = max(depth for depth, _ in positions.values())
    ax.set(xlim=(-0.2, deepest + ROOM_FOR_WORD), ylim=(-len(walk) - 0.6, 0.6))
    ax.set_axis_off()
    return ax
