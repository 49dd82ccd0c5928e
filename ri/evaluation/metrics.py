"""How each kind of test is scored. An item is the rows of its words, and its key."""

import math
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from ri import _native
from ri._support.memory import require_memory
from ri._support.resources import Resources
from ri.space.space import Space
from ri.space.storage import Storage

Z = 1.96
TIE = 1e-9
SLAB_CELLS = 1 << 22

Items = list[tuple[list[int], Any]]


class Score(NamedTuple):
    score: float
    interval: tuple[float, float]
    parts: list[Any]


class Section(NamedTuple):
    section: str
    questions: int
    add: float
    mul: float


class Relation(NamedTuple):
    relation: str
    pairs: int
    mean_cosine: float
    auc: float | None  # the chance that a pair of the closest kind has the higher cosine


def wilson(share: float, count: int) -> tuple[float, float]:
    centre, margin = (share + Z**2 / (2 * count), Z * math.sqrt(share * (1 - share) / count + Z**2 / (4 * count**2)))
    return max((centre - margin) / (1 + Z**2 / count), 0.0), min((centre + margin) / (1 + Z**2 / count), 1.0)


def _cosines(storage: Storage, items: Items, resources: Resources) -> np.ndarray:
    pairs = np.array([rows for rows, _ in items])
    return np.where(pairs[:, 0] == pairs[:, 1], 1, storage.pair_cosines(pairs[:, 0], pairs[:, 1], resources))


def _ranks(values: np.ndarray, among: np.ndarray) -> np.ndarray:
    """How many of `among` lie below each value. A tie counts half."""
    among = np.sort(among)
    return (np.searchsorted(among, values) + np.searchsorted(among, values, "right")) / 2


def similarity(space: Space, items: Items, resources: Resources) -> Score:
    """Spearman's correlation, with the interval of Bonett and Wright (2000)."""
    cosines, ratings = _cosines(space._storage, items, resources), np.array([rating for _, rating in items])
    if not np.ptp(ratings) or not np.ptp(cosines):
        raise ValueError(f"the ratings or the cosines of the {len(items)} covered pairs are all the same")
    rho = float(np.corrcoef(_ranks(cosines, cosines), _ranks(ratings, ratings))[0, 1])
    if len(items) < 4:
        return Score(rho, (-1.0, 1.0), [])
    centre, margin = math.atanh(rho * (1 - 1e-12)), Z * math.sqrt((1 + rho**2 / 2) / (len(items) - 3))
    return Score(rho, (min(math.tanh(centre - margin), rho), max(math.tanh(centre + margin), rho)), [])


def analogy(space: Space, items: Items, resources: Resources) -> Score:
    """The share right by 3CosAdd. The parts have 3CosMul too, first over all sections."""
    kernels, storage = _native.cosines, space._storage
    questions = np.array([rows for rows, _ in items])
    barred = np.ascontiguousarray(questions[:, :3])
    words, terms = np.unique(barred.ravel(), return_inverse=True)
    units = np.ascontiguousarray((storage.vectors(words, resources) * storage.scales[words, None]).T)
    best, step = np.zeros((resources.threads, len(items), 2), np.uint64), max(SLAB_CELLS // len(words), 128)
    for start, stop in resources.batches("analogies", np.arange(len(storage) + 1) * resources.threads, step):
        part = storage.subset(np.arange(start, stop))
        kernels.answer_analogies(part.matmul(units, resources), part.scales, start, terms.reshape(-1, 3), barred, best)
    right = kernels.unpack_heaps(best.max(axis=0)[..., None])[0][..., 0] == questions[:, 3:]
    names = np.array([section for _, section in items])
    chosen = {str(name): right[names == name] for name in dict.fromkeys(section for _, section in items)}
    parts = [Section(name, len(hits), *hits.mean(0).tolist()) for name, hits in ({"all": right} | chosen).items()]
    return Score(parts[0].add, wilson(parts[0].add, len(items)), parts)


def choice(space: Space, items: Items, resources: Resources) -> Score:
    """The share right. Options that tie for the top share the point."""
    pairs: Items = [([rows[0], option], None) for rows, _ in items for option in rows[1:]]
    cosines = np.split(_cosines(space._storage, pairs, resources), np.cumsum([len(rows) - 1 for rows, _ in items])[:-1])
    tops = [found >= found.max() - TIE for found in cosines]
    share = float(np.mean([top[right] / top.sum() for top, (_, right) in zip(tops, items, strict=True)]))
    return Score(share, wilson(share, len(items)), [])


def categories(space: Space, items: Items, resources: Resources) -> Score:
    """Purity, after Ward's clustering of the unit vectors into as many groups as there are categories."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    labels = [label for _, label in items]
    if not 2 <= len(set(labels)) < len(labels):
        raise ValueError("the covered words must fall into two or more categories, with some sharing one")
    require_memory(32 * len(items) ** 2, f"clustering {len(items):,} words", "use a smaller test")
    cosines = squareform(
        space._storage.cosine_matrix(np.array([rows[0] for rows, _ in items]), resources), checks=False
    )
    groups = fcluster(linkage(np.sqrt(2 - 2 * cosines), "ward"), len(set(labels)), "maxclust")
    largest = {group: n for (group, _), n in reversed(Counter(zip(groups, labels, strict=True)).most_common())}
    purity = sum(largest.values()) / len(items)
    return Score(purity, wilson(purity, len(items)), [])


def _auc(higher: np.ndarray, lower: np.ndarray) -> float:
    return float(np.mean(_ranks(higher, lower)) / len(lower))


def relations(space: Space, items: Items, resources: Resources) -> Score:
    """The chance that a pair of synonyms (or, without any, of co-hyponyms) beats a pair of another kind."""
    cosines, labels = _cosines(space._storage, items, resources), np.array([label for _, label in items])
    kinds = list(dict.fromkeys(labels.tolist()))
    if len(kinds) < 2:
        raise ValueError("the covered pairs must be of two or more relations")
    closest = next((k for start in ("syn", "co") for k in kinds if k.lower().startswith(start)), kinds[0])
    own, parts = cosines[labels == closest], []
    for kind in sorted(kinds, key=lambda kind: kind != closest):
        theirs = cosines[labels == kind]
        parts.append(Relation(kind, len(theirs), float(theirs.mean()), None if kind == closest else _auc(own, theirs)))
    auc, m, n = _auc(own, cosines[labels != closest]), len(own), len(items) - len(own)
    spread = auc * (1 - auc) + (m - 1) * (auc / (2 - auc) - auc**2) + (n - 1) * (2 * auc**2 / (1 + auc) - auc**2)
    margin = Z * math.sqrt(max(spread, 0) / (m * n))  # Hanley and McNeil 1982
    return Score(auc, (max(auc - margin, 0.0), min(auc + margin, 1.0)), parts)
