"""How each kind of test is scored."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
lazy from scipy.cluster.hierarchy import fcluster, linkage
lazy from scipy.spatial.distance import squareform
lazy from scipy.stats import rankdata

from ri import _native
from ri._support.memory import require_memory
from ri._support.resources import Resources
from ri.evaluation.intervals import Interval, auc_interval, normal_interval, spearman_interval, wilson_interval
from ri.evaluation.results import Band, Relation, Section
from ri.space.space import Space
from ri.space.storage import Storage

TIE_TOLERANCE = 1e-9  # options whose cosines differ by no more than this are tied
PRODUCTS_PER_BATCH = 1 << 22  # of possible answers with the words of the analogies, which are held at once
FEWEST_ROWS_PER_BATCH = 128  # the analogy kernel takes rows in chunks of this many
CLUSTERING_BYTES_PER_PAIR = 32  # room for four square matrices of float64
CLOSEST_RELATIONS = ("syn", "co")  # how the names of synonymy and co-hyponymy begin, in order of preference
LIST_LENGTH = 10  # the nearest neighbours that are looked up in a thesaurus
LOOK_ALIKE_LETTERS = 4  # at its start, which a look-alike shares with its headword
FREQUENCY_BANDS = {"under 100": (0, 100), "100 to 999": (100, 1000), "1,000 or more": (1000, np.inf)}

CoveredItem = tuple[list[int], Any]  # an item, with the rows of its words in place of the words


class Score(NamedTuple):
    value: float
    interval: Interval
    parts: Sequence[Any] = ()


def _rows_of(items: list[CoveredItem]) -> np.ndarray:
    """A matrix with the rows of each item's words."""
    return np.array([rows for rows, _ in items])


def _keys_of(items: list[CoveredItem]) -> list[Any]:
    return [key for _, key in items]


def _pair_cosines(storage: Storage, pairs: np.ndarray, resources: Resources) -> np.ndarray:
    """The cosine of each pair of rows. That of a row with itself is exactly 1, so that all such pairs tie."""
    first = pairs[:, 0]
    second = pairs[:, 1]
    return np.where(first == second, 1, storage.pair_cosines(first, second, resources))


def spearman(space: Space, items: list[CoveredItem], resources: Resources) -> Score:
    """Spearman's correlation of the cosines of some pairs with their ratings."""
    cosines = _pair_cosines(space._storage, _rows_of(items), resources)
    ratings = np.array(_keys_of(items))
    if np.ptp(ratings) == 0 or np.ptp(cosines) == 0:
        raise ValueError(f"the ratings or the cosines of the {len(items)} covered pairs are all the same")
    rho = float(np.corrcoef(rankdata(cosines), rankdata(ratings))[0, 1])
    return Score(rho, spearman_interval(rho, len(items)))


def _answer_analogies(storage: Storage, given: np.ndarray, resources: Resources) -> np.ndarray:
    """For each question's three given rows, the best other row by 3CosAdd and by 3CosMul.

    Questions share their words, so each possible answer is multiplied with each distinct word just once.
    """
    kernels = _native.cosines
    distinct_rows, terms = np.unique(given.ravel(), return_inverse=True)
    terms = terms.reshape(given.shape)
    unit_vectors = storage.vectors(distinct_rows, resources) * storage.scales[distinct_rows, None]
    unit_columns = np.ascontiguousarray(unit_vectors.T)

    # Each thread keeps its best answer by each rule, with score and row packed so that the greater is the better.
    best_of_threads = np.zeros((resources.threads, len(given), 2), np.uint64)
    batch_rows = max(PRODUCTS_PER_BATCH // len(distinct_rows), FEWEST_ROWS_PER_BATCH)
    running_cost = np.arange(len(storage) + 1) * resources.threads  # so that a batch does not grow with the threads
    for start, stop in resources.batches("analogies", running_cost, batch_rows):
        batch = storage.subset(np.arange(start, stop))
        products = batch.matmul(unit_columns, resources)
        kernels.answer_analogies(products, batch.scales, start, terms, given, best_of_threads)

    heaps_of_one = best_of_threads.max(axis=0)[..., None]
    answers, _ = kernels.unpack_heaps(heaps_of_one)
    return answers[..., 0]


def analogy_accuracy(space: Space, items: list[CoveredItem], resources: Resources) -> Score:
    """The share right by 3CosAdd. The parts have 3CosMul too, first over all sections."""
    questions = _rows_of(items)
    given = np.ascontiguousarray(questions[:, :3])
    expected = questions[:, 3:]
    is_right = _answer_analogies(space._storage, given, resources) == expected

    sections = _keys_of(items)
    section_of_item = np.array(sections)
    by_section = {"all": is_right}
    for section in dict.fromkeys(sections):
        by_section[section] = is_right[section_of_item == section]
    parts = []
    for section, hits in by_section.items():
        by_addition, by_multiplication = hits.mean(axis=0).tolist()
        parts.append(Section(section, questions=len(hits), add=by_addition, mul=by_multiplication))
    accuracy = parts[0].add
    return Score(accuracy, wilson_interval(accuracy, len(items)), parts)


def choice_accuracy(space: Space, items: list[CoveredItem], resources: Resources) -> Score:
    """The share of questions whose right option is the nearest. Options that tie for that share the point."""
    pairs = []
    for (word, *options), _ in items:
        pairs += [(word, option) for option in options]
    all_cosines = _pair_cosines(space._storage, np.array(pairs), resources)

    points = []
    start = 0
    for (_, *options), right in items:
        cosines = all_cosines[start : start + len(options)]
        is_nearest = cosines >= cosines.max() - TIE_TOLERANCE
        points.append(1 / is_nearest.sum() if is_nearest[right] else 0.0)
        start += len(options)
    accuracy = float(np.mean(points))
    return Score(accuracy, wilson_interval(accuracy, len(items)))


def _ward_clusters(storage: Storage, rows: np.ndarray, count: int, resources: Resources) -> np.ndarray:
    """The cluster of each row, when Ward's method has joined their unit vectors into `count` clusters."""
    require_memory(CLUSTERING_BYTES_PER_PAIR * len(rows) ** 2, f"clustering {len(rows):,} words", "use a smaller test")
    cosines = squareform(storage.cosine_matrix(rows, resources), checks=False)
    distances = np.sqrt(2 - 2 * cosines)
    return fcluster(linkage(distances, method="ward"), count, criterion="maxclust")


def purity(space: Space, items: list[CoveredItem], resources: Resources) -> Score:
    """The share of words that are of the commonest category in their cluster, with a cluster for each category."""
    categories = _keys_of(items)
    category_count = len(set(categories))
    if not 2 <= category_count < len(items):
        raise ValueError("the covered words must fall into two or more categories, with some sharing one")
    clusters = _ward_clusters(space._storage, _rows_of(items).ravel(), category_count, resources)

    majorities: Counter[int] = Counter()
    for (cluster, _), words in Counter(zip(clusters, categories, strict=True)).items():
        majorities[cluster] = max(majorities[cluster], words)
    share = majorities.total() / len(items)
    return Score(share, wilson_interval(share, len(items)))


def _auc(positives: np.ndarray, negatives: np.ndarray) -> float:
    """The chance that a positive is greater than a negative, from the U of Mann and Whitney. A tie counts half."""
    count = len(positives)
    rank_sum = rankdata(np.concatenate([positives, negatives]))[:count].sum()
    wins = rank_sum - count * (count + 1) / 2
    return float(wins / count / len(negatives))


def _closest_relation(relations: list[str]) -> str:
    for beginning in CLOSEST_RELATIONS:
        for relation in relations:
            if relation.lower().startswith(beginning):
                return relation
    return relations[0]


def relation_auc(space: Space, items: list[CoveredItem], resources: Resources) -> Score:
    """The chance that a pair of synonyms (or, without any, of co-hyponyms) beats a pair of another relation."""
    cosines = _pair_cosines(space._storage, _rows_of(items), resources)
    relation_of_item = np.array(_keys_of(items))
    relations = list(dict.fromkeys(relation_of_item.tolist()))
    if len(relations) < 2:
        raise ValueError("the covered pairs must be of two or more relations")
    closest = _closest_relation(relations)
    positives = cosines[relation_of_item == closest]
    negatives = cosines[relation_of_item != closest]

    parts = [Relation(closest, pairs=len(positives), mean_cosine=float(positives.mean()), auc=None)]
    for relation in relations:
        if relation != closest:
            own = cosines[relation_of_item == relation]
            parts.append(Relation(relation, pairs=len(own), mean_cosine=float(own.mean()), auc=_auc(positives, own)))
    auc = _auc(positives, negatives)
    return Score(auc, auc_interval(auc, len(positives), len(negatives)), parts)


def _frequency_bands(space: Space, rows: np.ndarray) -> dict[str, np.ndarray]:
    """For each band that has any of the rows, a mask of those."""
    bands = {"all": np.ones(len(rows), bool)}
    if space.frequency is None:
        return bands
    counts = space.frequency[rows]
    for name, (low, high) in FREQUENCY_BANDS.items():
        is_inside = (low <= counts) & (counts < high)
        if is_inside.any():
            bands[name] = is_inside
    return bands


def list_score(space: Space, items: list[CoveredItem], resources: Resources) -> Score:
    """The mean share of a headword's nearest neighbours that its entry lists, in any case and without tags."""
    headwords = _rows_of(items).ravel()
    nearest, _ = space._storage.nearest(min(LIST_LENGTH, len(space) - 1), resources, headwords)
    if not np.any(nearest >= 0):
        raise ValueError("the space has only one word with a vector")

    loose_words = space._lexicon.loose_words
    spell = space.origin.tokenizer.spell
    shares = np.empty(len(items))
    look_alikes = np.empty(len(items))
    for index, ((headword,), entry) in enumerate(items):
        listed = {word.upper() if word.isascii() else spell(word).upper() for word in entry}
        neighbors = [loose_words[row] for row in nearest[index].tolist() if row >= 0]
        beginning = loose_words[headword][:LOOK_ALIKE_LETTERS]
        shares[index] = sum(word in listed for word in neighbors) / len(neighbors)
        look_alikes[index] = sum(word[:LOOK_ALIKE_LETTERS] == beginning for word in neighbors)

    parts = []
    for name, is_inside in _frequency_bands(space, headwords).items():
        score = float(shares[is_inside].mean())
        mean_look_alikes = float(look_alikes[is_inside].mean())
        parts.append(Band(name, headwords=int(is_inside.sum()), score=score, look_alikes=mean_look_alikes))
    return Score(parts[0].score, normal_interval(shares), parts)


class Metric(NamedTuple):
    name: str
    compute: Callable[[Space, list[CoveredItem], Resources], Score]


METRICS = {  # by kind of test
    "similarity": Metric("Spearman", spearman),
    "analogy": Metric("3CosAdd", analogy_accuracy),
    "choice": Metric("accuracy", choice_accuracy),
    "categories": Metric("purity", purity),
    "relations": Metric("AUC", relation_auc),
    "thesaurus": Metric("list score", list_score),
}
