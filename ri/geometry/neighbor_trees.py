"""Filaments themselves: the tree of a word's neighbours, and the chain between two words."""

import heapq
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ri import _native
from ri._native.counts.relatives import prefix_pairs
from ri._support.checks import check_int
from ri._support.resources import Resources
from ri._support.table import Table, cell_text
from ri.geometry.points import Points, points_of
from ri.space.space import Space

MAX_NEIGHBORS = 5000
WEAK_LINK = 0.55  # of the median link of a tree
SMALLEST_USE = 0.005  # of the tree
FRONTIER = 64  # words whose neighbours are found at a time


class Node(NamedTuple):
    word: Any
    parent: Any
    cosine: float  # with the root
    link: float  # the cosine with the parent


class Use(NamedTuple):
    size: int  # of its branch
    cosine: float  # of its nearest word
    words: tuple[Any, ...]


class Link(NamedTuple):
    word: Any
    cosine: float | None  # with the word before


@dataclass(frozen=True, repr=False)
class Filaments:
    """A relative neighbourhood tree. For an array, the words are row numbers."""

    word: Any
    nodes: Table[Node]  # nearest first

    @property
    def branches(self) -> list[list[Any]]:
        """The words of each branch from the root, nearest first."""
        return self.cut(-2)

    def cut(self, weakest: float) -> list[list[Any]]:
        """The same, but a word whose link to its parent is below `weakest` starts a branch of its own."""
        branch_of: dict[Any, list[Any]] = {}
        for node in self.nodes:
            branch_of[node.word] = branch_of.get(node.parent, []) if node.link >= weakest else []
            branch_of[node.word].append(node.word)
        return [branch for word, branch in branch_of.items() if branch[0] == word]

    def walk(self) -> list[tuple[Node, tuple[bool, ...]]]:
        """The nodes depth first, each with whether it and those above it are last among their siblings."""
        children = defaultdict(list)
        for node in self.nodes:
            children[node.parent].append(node)
        order: list[tuple[Node, tuple[bool, ...]]] = []
        stack: list[tuple[Node, tuple[bool, ...]]] = [(Node(self.word, None, 1, 1), ())]
        while stack:
            order.append(stack.pop())
            node, path = order[-1]
            stack += [(child, (*path, i == 0)) for i, child in enumerate(reversed(children[node.word]))]
        return order[1:]

    def __repr__(self) -> str:
        lines = [cell_text(self.word)]
        for node, (*above, last) in self.walk():
            stems = "".join("   " if done else "│  " for done in above) + ("└─ " if last else "├─ ")
            lines.append(f"{stems}{cell_text(node.word)} {node.cosine:.2f}")
        return "\n".join(lines)


def _without_forms(space: Space, root: int, near: np.ndarray) -> np.ndarray:
    spelled = space._lexicon.strings.take(np.column_stack([near, np.full(len(near), root)]).ravel())
    places = prefix_pairs(spelled.data, spelled.offsets, 1)[0][:, 0]
    return np.delete(near, places[places % 2 == 0] // 2)


def filaments(space: Any, word: str | int, k: int = 50, *, forms: bool = True, threads: int | None = None) -> Filaments:
    """The relative neighbourhood tree of Gyllensten and Sahlgren (2015).

    Each of a word's k nearest neighbours hangs from the most similar among the word itself and the
    neighbours ahead of it. `forms=False` leaves out those that start like the word. See also `uses`.
    """
    resources = Resources.resolve(threads)
    points = points_of(space, resources)
    storage, root = points.storage, points.row(word)
    cosines = storage.cosines_of(root, resources)
    near = _native.cosines.top_k(cosines, min(check_int("k", k, 1, MAX_NEIGHBORS), len(points.rows) - 1))[0]
    rows = np.concatenate([[root], near if forms or points.space is None else _without_forms(points.space, root, near)])
    links = np.where(np.tri(len(rows), k=-1, dtype=bool), storage.cosine_matrix(rows, resources), -2)
    names, parents = [*map(points.name, rows)], links.argmax(axis=1)
    nodes = (Node(names[i], names[parents[i]], *links[i, [0, parents[i]]].tolist()) for i in range(1, len(rows)))
    return Filaments(names[0], Table(nodes))


def uses(space: Any, word: str | int, k: int = 2000, *, threads: int | None = None) -> Table[Use]:
    """The large filaments of a deep tree, each with its first few words.

    A lesser use lies far down the list of neighbours, and starts at a word that is far from all those
    ahead of it. The word's own forms are left out: "bonds" is as ambiguous as "bond", and would take
    every use under itself.
    """
    tree = filaments(space, word, k, forms=False, threads=threads)
    branches = tree.cut(WEAK_LINK * float(np.median([node.link for node in tree.nodes] or 0)))
    cosines, least = {node.word: node.cosine for node in tree.nodes}, SMALLEST_USE * len(tree.nodes)
    return Table(Use(len(words), cosines[words[0]], (*words[:6],)) for words in branches if len(words) >= least)


def _cost(cosine: float) -> float:
    """Steep enough that two short steps beat one long one, even where all cosines are small."""
    return (1 / max(cosine, 1e-3) - 1) ** 2 + 1e-9


def _cheapest(edges: dict[int, dict[int, float]], start: int) -> dict[int, int]:
    """Dijkstra's tree: each reachable row's predecessor, in order of cost."""
    before, queue = {}, [(0.0, start, start)]
    while queue:
        cost, row, previous = heapq.heappop(queue)
        if row not in before:
            before[row] = previous
            for other, cosine in edges[row].items():
                if other not in before:
                    heapq.heappush(queue, (cost + _cost(cosine), other, row))
    return before


def _route(points: Points, a: int, b: int, k: int, resources: Resources) -> list[tuple[int, float | None]] | None:
    """Grow the neighbour graph from both ends, cheapest words first, until the two parts meet."""
    edges: dict[int, dict[int, float]] = defaultdict(dict)
    done: set[int] = set()
    while a not in (before := _cheapest(edges, b)):
        size = max(FRONTIER, len(done) // 4) // 2
        sides = [[row for row in side if row not in done][:size] for side in (before, _cheapest(edges, a))]
        if not (frontier := sides[0] + sides[1]):
            return None
        done.update(frontier)
        found = (array.tolist() for array in points.storage.nearest(k, resources, np.array(frontier)))
        for row, others, cosines in zip(frontier, *found, strict=True):
            for other, cosine in zip(others, cosines, strict=True):
                edges[row][other] = edges[other][row] = cosine
    route: list[tuple[int, float | None]] = [(a, None)]
    while (row := route[-1][0]) != b:
        route.append((before[row], edges[row][before[row]]))
    return route


def chain(space: Any, a: str | int, b: str | int, k: int = 10, *, threads: int | None = None) -> Table[Link]:
    """Words that lead from a to b. In each step, one word is among the k nearest of the other."""
    resources = Resources.resolve(threads)
    points = points_of(space, resources)
    k = min(check_int("k", k, 1, MAX_NEIGHBORS), len(points.rows) - 1)
    route = _route(points, points.row(a), points.row(b), k, resources)
    if route is None:
        raise ValueError(f"no chain of {k} nearest neighbours links {a!r} and {b!r}; raise k")
    return Table(Link(points.name(row), cosine) for row, cosine in route)
