"""Filaments themselves: the tree of a word's neighbours, and the uses that its branches show."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ri import _native
from ri._native.counts.relatives import prefix_pairs
from ri._support.checks import check_int
from ri._support.resources import Resources
from ri._support.results import ManyRows
from ri._support.table import Table, cell_text
from ri.geometry.points import BELOW_ANY_COSINE, Points, points_of
from ri.space.space import Space

MAX_NEIGHBORS = 5000  # a tree needs the cosines of all their pairs at once
WEAK_LINK = 0.55  # of the median link of a tree; a weaker one starts another use
SMALLEST_USE = 0.005  # of the words of the tree
WORDS_PER_USE = 6  # that are listed


class Node(NamedTuple):
    """One neighbour in a tree of `Filaments`.

    Attributes
    ----------
    word : str or int
        The neighbour.
    parent : str or int
        The word that it hangs from.
    cosine : float
        Its cosine with the root.
    link : float
        Its cosine with the parent.
    """

    word: Any
    parent: Any
    cosine: float
    link: float


class Use(NamedTuple):
    """One large branch of a word's tree, as a row of `uses`.

    Attributes
    ----------
    size : int
        The number of words in the branch.
    cosine : float
        The cosine of its nearest word with the root.
    words : tuple
        Up to six of its words, nearest first.
    """

    size: int
    cosine: float
    words: tuple[Any, ...]


@dataclass(frozen=True, repr=False)
class Filaments(ManyRows):
    """A word's relative neighbourhood tree, as `filaments` returns it.

    It prints as a tree, with each word's cosine with the root. For an array, the words are row numbers.
    ``pandas.DataFrame(tree)`` has its `nodes`.

    Attributes
    ----------
    word : str or int
        The root.
    nodes : Table of Node
        The neighbours, nearest first.
    """

    word: Any
    nodes: Table[Node]

    @property
    def branches(self) -> list[list[Any]]:
        """The words of each branch from the root, nearest first.

        Examples
        --------
        >>> space = ri.Space.from_vectors(["bank", "loan", "debt", "river"], [[1, 0], [2, 1], [1, 1], [3, -2]])
        >>> ri.geometry.filaments(space, "bank").branches
        [['loan', 'debt'], ['river']]
        """
        return self.cut(BELOW_ANY_COSINE)

    def cut(self, weakest: float) -> list[list[Any]]:
        """The branches when weak links are cut too.

        Parameters
        ----------
        weakest : float
            A word whose cosine with its parent is below this starts a branch of its own.

        Returns
        -------
        list of list
            The words of each branch, nearest first.

        Examples
        --------
        >>> space = ri.Space.from_vectors(["bank", "loan", "debt", "river"], [[1, 0], [2, 1], [1, 1], [3, -2]])
        >>> ri.geometry.filaments(space, "bank").cut(0.99)
        [['loan'], ['river'], ['debt']]
        """
        branches = []
        branch_of: dict[Any, list[Any]] = {}
        for node in self.nodes:  # a parent always comes before its children
            if node.parent in branch_of and node.link >= weakest:
                branch = branch_of[node.parent]
            else:
                branch = []
                branches.append(branch)
            branch.append(node.word)
            branch_of[node.word] = branch
        return branches

    def walk(self) -> list[tuple[Node, tuple[bool, ...]]]:
        """List the nodes depth first, in the order in which the tree is printed.

        Returns
        -------
        list of (Node, tuple of bool)
            Each node with its path. That has an entry for each node from a child of the root down to
            this one, which says whether it is the last among its siblings. So its length is the depth.

        Examples
        --------
        >>> space = ri.Space.from_vectors(["bank", "loan", "debt", "river"], [[1, 0], [2, 1], [1, 1], [3, -2]])
        >>> [(node.word, path) for node, path in ri.geometry.filaments(space, "bank").walk()]
        [('loan', (False,)), ('debt', (False, True)), ('river', (True,))]
        """
        children = defaultdict(list)
        for node in self.nodes:
            children[node.parent].append(node)
        stack: list[tuple[Node, tuple[bool, ...]]] = []  # a thread can be too deep for recursion

        def push_children(word: Any, path: tuple[bool, ...]) -> None:
            for child in reversed(children[word]):
                is_last = child is children[word][-1]
                stack.append((child, (*path, is_last)))

        visited = []
        push_children(self.word, ())
        while stack:
            node, path = stack.pop()
            visited.append((node, path))
            push_children(node.word, path)
        return visited

    def _table(self) -> Table[Node]:
        return self.nodes

    def __repr__(self) -> str:
        lines = [cell_text(self.word)]
        for node, path in self.walk():
            stems = "".join("   " if is_last else "│  " for is_last in path[:-1])
            twig = "└─ " if path[-1] else "├─ "
            lines.append(f"{stems}{twig}{cell_text(node.word)} {node.cosine:.2f}")
        return "\n".join(lines)


def neighbors_to_take(k: int, points: Points) -> int:
    """A user's k, checked, and lowered to the number of other points."""
    return min(check_int("k", k, 1, MAX_NEIGHBORS), len(points) - 1)


def _without_forms(space: Space, root: int, neighbors: np.ndarray) -> np.ndarray:
    """The neighbours that do not start like the root.

    `prefix_pairs` compares each word of a list with the next. So the list has the root after every neighbour,
    and a pair that starts at place 2i is neighbour i and the root.
    """
    interleaved = np.column_stack([neighbors, np.full(len(neighbors), root)]).ravel()
    spellings = space._lexicon.strings.take(interleaved)
    pairs = prefix_pairs(spellings.data, spellings.offsets, 1)[0]
    starts = pairs[:, 0]
    forms = starts[starts % 2 == 0] // 2
    return np.delete(neighbors, forms)


def _tree(points: Points, root: int, neighbors: np.ndarray, resources: Resources) -> Filaments:
    """Hang each of some rows, which come nearest first, from the most similar of the root and those ahead of it."""
    rows = np.concatenate([[root], neighbors])
    words = [points.word_at(row) for row in rows]
    cosines = points.storage.cosine_matrix(rows, resources)
    is_ahead = np.tri(len(rows), k=-1, dtype=bool)
    parents = np.where(is_ahead, cosines, BELOW_ANY_COSINE).argmax(axis=1).tolist()
    nodes = Table[Node](columns=Node._fields)
    for i in range(1, len(rows)):
        parent = parents[i]
        nodes.append(Node(words[i], words[parent], cosine=float(cosines[i, 0]), link=float(cosines[i, parent])))
    return Filaments(words[0], nodes)


def filaments(space: Any, word: str | int, k: int = 50, *, forms: bool = True, threads: int | None = None) -> Filaments:
    """Arrange a word's nearest neighbours as a tree, whose branches are its filaments.

    This is the relative neighbourhood tree of Gyllensten and Sahlgren (2015). Each neighbour hangs from
    the most similar among the word itself and the neighbours ahead of it.

    Parameters
    ----------
    space : Space or array_like
        A space, or a matrix with a vector in each row.
    word : str or int
        A word, or the number of a row.
    k : int, default 50
        The neighbours to take, up to 5,000.
    forms : bool, default True
        If False, those of the k that start like the word are left out, such as "bonds" for "bond".
    threads : int, optional
        The most threads to use. By default, all that are available.

    Returns
    -------
    Filaments
        The tree.

    See Also
    --------
    uses : The large branches of a deep tree.

    Examples
    --------
    >>> space = ri.Space.from_vectors(["bank", "loan", "debt", "river"], [[1, 0], [2, 1], [1, 1], [3, -2]])
    >>> ri.geometry.filaments(space, "bank")
    bank
    ├─ loan 0.89
    │  └─ debt 0.71
    └─ river 0.83
    """
    resources = Resources.resolve(threads)
    points = points_of(space, resources)
    root = points.row_of(word)
    cosines = points.storage.cosines_of(root, resources)
    neighbors, _ = _native.cosines.top_k(cosines, neighbors_to_take(k, points))
    if not forms and points.space is not None:
        neighbors = _without_forms(points.space, root, neighbors)
    return _tree(points, root, neighbors, resources)


def uses(space: Any, word: str | int, k: int = 2000, *, threads: int | None = None) -> Table[Use]:
    """List a word's uses, as the large filaments of a deep tree.

    A lesser use lies far down the list of neighbours, and starts at a word that is far from all those
    ahead of it. So the tree of `filaments` is cut wherever a link is under 0.55 of the median one.
    The word's own forms are left out: "bonds" is as ambiguous as "bond", and would take every use under itself.

    Parameters
    ----------
    space : Space or array_like
        A space, or a matrix with a vector in each row.
    word : str or int
        A word, or the number of a row.
    k : int, default 2000
        The neighbours to take, up to 5,000.
    threads : int, optional
        The most threads to use. By default, all that are available.

    Returns
    -------
    Table of Use
        The branches that hold at least 0.5% of the tree, nearest first.
        A use can fill several rows, and a small row can be chance.

    Examples
    --------
    >>> space = ri.Space.from_vectors(["bank", "loan", "debt", "river"], [[1, 0], [2, 1], [1, 1], [3, -2]])
    >>> ri.geometry.uses(space, "bank")
    size  cosine  words
       2   0.894  loan, debt
       1   0.832  river
    """
    tree = filaments(space, word, k, forms=False, threads=threads)
    found = Table[Use](columns=Use._fields)
    if not tree.nodes:
        return found
    median_link = float(np.median([node.link for node in tree.nodes]))
    cosine_of = {node.word: node.cosine for node in tree.nodes}
    for branch in tree.cut(WEAK_LINK * median_link):
        if len(branch) >= SMALLEST_USE * len(tree.nodes):
            found.append(Use(size=len(branch), cosine=cosine_of[branch[0]], words=tuple(branch[:WORDS_PER_USE])))
    return found
