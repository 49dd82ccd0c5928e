"""The chain of near neighbours that leads from one word to another."""

import heapq
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from ri._support.resources import Resources
from ri._support.table import Table
from ri.geometry.neighbor_trees import neighbors_to_take
from ri.geometry.points import Points, points_of

SMALLEST_FRONTIER = 64  # words whose neighbours are found at a time, half from each end
FRONTIER_DIVISOR = 4  # later a quarter of those searched so far, so that a long search takes few rounds
SMALLEST_COSINE = 1e-3  # a step with a lower one costs no more
SMALLEST_COST = 1e-9  # so that a step between duplicates is not free

Graph = dict[int, dict[int, float]]  # graph[row][other] is the cosine of an edge, which is entered both ways


class Link(NamedTuple):
    """One word of a `chain`.

    Attributes
    ----------
    word : str or int
        The word or, for an array, the number of its row.
    cosine : float or None
        Its cosine with the word before it. None for the first word.
    """

    word: Any
    cosine: float | None


def _step_cost(cosine: float) -> float:
    """Steep enough that two short steps beat one long one, even where all cosines are small."""
    return (1 / max(cosine, SMALLEST_COSINE) - 1) ** 2 + SMALLEST_COST


def _shortest_path_tree(graph: Graph, root: int) -> dict[int, int]:
    """By Dijkstra's algorithm, the next row on the way to `root` from each row that reaches it, cheapest first."""
    parents = {}
    queue = [(0.0, root, root)]
    while queue:
        cost, row, parent = heapq.heappop(queue)
        if row in parents:
            continue
        parents[row] = parent
        for other, cosine in graph[row].items():
            if other not in parents:
                heapq.heappush(queue, (cost + _step_cost(cosine), other, row))
    return parents


def _add_neighbors(graph: Graph, rows: list[int], points: Points, k: int, resources: Resources) -> None:
    all_neighbors, all_cosines = points.storage.nearest(k, resources, np.array(rows))
    for row, neighbors, cosines in zip(rows, all_neighbors.tolist(), all_cosines.tolist(), strict=True):
        for neighbor, cosine in zip(neighbors, cosines, strict=True):
            graph[row][neighbor] = cosine
            graph[neighbor][row] = cosine


def _find_chain(points: Points, start: int, end: int, k: int, resources: Resources) -> Table[Link] | None:
    """Grow the graph of neighbours from both ends, cheapest words first, until the two parts meet."""
    graph: Graph = defaultdict(dict)
    searched: set[int] = set()
    towards_end = _shortest_path_tree(graph, end)
    while start not in towards_end:
        rows_per_end = max(SMALLEST_FRONTIER, len(searched) // FRONTIER_DIVISOR) // 2
        frontier = []
        for reached in (towards_end, _shortest_path_tree(graph, start)):
            unsearched = [row for row in reached if row not in searched]
            frontier += unsearched[:rows_per_end]
        if not frontier:
            return None
        _add_neighbors(graph, frontier, points, k, resources)
        searched.update(frontier)
        towards_end = _shortest_path_tree(graph, end)

    links = Table([Link(points.word_at(start), cosine=None)])
    row = start
    while row != end:
        next_row = towards_end[row]
        links.append(Link(points.word_at(next_row), cosine=graph[row][next_row]))
        row = next_row
    return links


def chain(space: Any, a: str | int, b: str | int, k: int = 10, *, threads: int | None = None) -> Table[Link]:
    """Find words that lead from one word to another in short steps.

    In each step, one word is among the k nearest of the other.

    Parameters
    ----------
    space : Space or array_like
        A space, or a matrix with a vector in each row.
    a, b : str or int
        The first and the last word, or the numbers of their rows.
    k : int, default 10
        The neighbours of each word that a step may go to, up to 5,000.
    threads : int, optional
        The most threads to use. By default, all that are available.

    Returns
    -------
    Table of Link
        The words from `a` to `b`.

    Raises
    ------
    ValueError
        If no such chain is found. A larger `k` may find one.

    Examples
    --------
    >>> space = ri.Space.from_vectors(["bank", "loan", "debt", "river"], [[1, 0], [2, 1], [1, 1], [3, -2]])
    >>> ri.geometry.chain(space, "river", "debt", k=1)
    word   cosine
    river       -
    bank    0.832
    loan    0.894
    debt    0.949
    """
    resources = Resources.resolve(threads)
    points = points_of(space, resources)
    k = neighbors_to_take(k, points)
    links = _find_chain(points, points.row_of(a), points.row_of(b), k, resources)
    if links is None:
        raise ValueError(f"no chain of {k} nearest neighbours links {a!r} and {b!r}; raise k")
    return links
