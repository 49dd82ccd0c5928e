"""Space: words, their vectors, and the questions that can be put to them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ri import _native
from ri._support.checks import check_choice, check_int
from ri._support.options import settings_text
from ri._support.resources import Resources
from ri._support.string_array import StringArray
from ri._support.table import Summary, Table
from ri.counts.filtered_counts import FilteredCounts
from ri.space.dense import DenseStorage, dense_storage
from ri.space.factored import FactoredStorage
from ri.space.lexicon import Lexicon
from ri.space.origin import Origin
from ri.space.storage import SHORTEST, Storage

if TYPE_CHECKING:
    from ri.space.explanation import Context, Explanation

Query = str | np.ndarray | Sequence[float]


class Neighbor(NamedTuple):
    word: str
    cosine: float


def cos_mul(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    """3CosMul (Levy and Goldberg 2014) from the cosines with a, b and c, each moved into [0, 1]."""
    return (1 + b) * (1 + c) / (2 * (1 + a) + 4e-6)


class Space(Summary):
    """Words and their vectors. Make one with `ri.build`, `ri.load` or `Space.from_vectors`.

    A space never changes, and any number of threads may query it at once.
    """

    def __init__(self, words: StringArray, storage: Storage, frequency: np.ndarray | None, origin: Origin) -> None:
        self._lexicon = Lexicon(words, origin.tokenizer)
        self._storage = storage
        self.frequency = frequency
        self.origin = origin
        self._cached_unreduced: Space | None = None
        self._cached_common_direction: np.ndarray | None = None
        storage.freeze()
        if frequency is not None:
            frequency.flags.writeable = False

    @classmethod
    def from_vectors(cls, words: Iterable[str], matrix: Any, *, counts: Any = None) -> Space:
        """A space from distinct words and a matrix with a row for each, in the order given."""
        words, storage = list(words), dense_storage(matrix, Resources.resolve())
        if len(words) != len(storage):
            raise ValueError(f"there are {len(words):,} words but {len(storage):,} vectors")
        if not all(isinstance(word, str) for word in words):
            raise ValueError("every word must be a string")
        frequency = None if counts is None else np.array(counts, np.int64)
        if frequency is not None and (frequency.shape != (len(words),) or frequency.min() < 0):
            raise ValueError("counts must hold a number of 0 or more for each word")
        space = cls(StringArray.from_strings(words), storage, frequency, Origin())
        if len(space._lexicon.rows) != len(words):
            repeated = next(word for i, word in enumerate(words) if space._lexicon.rows[word] != i)
            raise ValueError(f"{repeated!r} is listed more than once; keep one of its vectors")
        return space

    @property
    def words(self) -> list[str]:
        """By falling count, ties by code point. Imported vectors keep their own order. It cannot be changed."""
        return self._lexicon.words

    @property
    def dim(self) -> int:
        return self._storage.shape[1]

    @property
    def method(self) -> Any:
        """The settings that built the space, or None for imported vectors."""
        return self.origin.method

    def _filtered_counts(self, resources: Resources) -> FilteredCounts:
        """The counts and weights behind the vectors."""
        filtered, storage = self.origin.filtered_counts(resources), self._storage
        columns = len(filtered.selection.columns)
        if len(filtered.words) != len(self) or (
            isinstance(storage, FactoredStorage) and storage.weights.contexts != columns
        ):
            raise ValueError("the model is damaged: its counts do not fit its vectors; build it again")
        return filtered

    def _unreduced(self, resources: Resources) -> Space:
        """The space of the weights themselves, before any projection or SVD."""
        if self._cached_unreduced is None:
            storage = FactoredStorage.unprojected(self.origin.weights_of(self._storage, resources)).with_norms(
                resources
            )
            self._cached_unreduced = Space(self._lexicon.strings, storage, self.frequency, self.origin)
        return self._cached_unreduced

    def _common_direction(self, resources: Resources) -> np.ndarray:
        """The mean unit vector of running text, with each word counted by its `word_weights`."""
        if self._cached_common_direction is None:
            amounts = self._shares() * self.word_weights()
            amounts /= max(amounts.sum(), SHORTEST)
            self._cached_common_direction = self._storage.unit_sum(np.arange(len(self)), amounts, resources)
        return self._cached_common_direction

    def __len__(self) -> int:
        return len(self._storage)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self._lexicon.find(word) >= 0

    def __getitem__(self, word: str) -> np.ndarray:
        return self.vectors([word], threads=1)[0]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        if copy is False:
            raise ValueError("the vectors of a space can only be had as a copy")
        return np.asarray(self.vectors(), dtype)

    def __deepcopy__(self, memo: Any) -> Space:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Space, (self._lexicon.strings, self._storage, self.frequency, self.origin)

    def index(self, word: str) -> int:
        """A word's place in `words`."""
        return self._lexicon.row(word)

    def _counts(self) -> np.ndarray:
        if self.frequency is None:
            raise ValueError("this space holds only vectors, and no counts")
        return self.frequency

    def count(self, word: str) -> int:
        """How often a word occurs in the corpus."""
        return int(self._counts()[self.index(word)])

    def vectors(self, words: Iterable[str] | None = None, *, threads: int | None = None) -> np.ndarray:
        """Dense float32 rows, not normalised; all of them by default."""
        if isinstance(words, str):
            raise ValueError(f"vectors takes a list of words; for one word, use space[{words!r}]")
        rows = np.arange(len(self)) if words is None else np.array([*map(self.index, words)], np.int64)
        return self._storage.vectors(rows, Resources.resolve(threads))

    def _nonzero_row(self, word: str) -> int:
        """The row of a word whose vector is not zero."""
        row = self.index(word)
        if not self._storage.lengths[row] > SHORTEST:
            raise ValueError(f"{word!r} has a zero vector, and so no direction; it needs more text around it")
        return row

    def _unit(self, query: Query) -> np.ndarray:
        if isinstance(query, str):
            row = self._nonzero_row(query)
            return self._storage.vectors(np.array([row]), Resources.resolve(1))[0] / self._storage.lengths[row]
        vector = np.asarray(query)
        if vector.shape != (self.dim,) or vector.dtype.kind not in "fiu":
            raise ValueError(f"a query must be a word or a vector of {self.dim:,} numbers, not {query!r:.60}")
        length = math.sqrt(np.square(vector, dtype=np.float64).sum())
        if not 0 < length < math.inf:
            raise ValueError("the query vector is zero, or holds NaN or infinity, and so has no direction")
        return vector / length

    def similarity(self, a: Query, b: Query) -> float:
        """The cosine between two words or vectors."""
        if isinstance(a, str) and isinstance(b, str):
            first, second = np.sort([[self._nonzero_row(a)], [self._nonzero_row(b)]], axis=0)
            return 1.0 if first == second else float(self._storage.pair_cosines(first, second, Resources.resolve(1))[0])
        return float(np.clip(np.sum(self._unit(a) * self._unit(b), dtype=np.float64), -1, 1))

    def angle(self, a: Query, b: Query) -> float:
        """The angle between two words or vectors, in degrees."""
        return math.degrees(math.acos(self.similarity(a, b)))

    def cosines(self, query: Query, *, threads: int | None = None) -> np.ndarray:
        """The cosine of a word or vector with each of `words`; NaN where a vector is zero."""
        return self._storage.cosines(self._unit(query), Resources.resolve(threads))

    def _best(self, scores: np.ndarray, k: int, given: Iterable[Query]) -> tuple[np.ndarray, np.ndarray]:
        scores[[self.index(query) for query in given if isinstance(query, str)]] = np.nan
        rows, values = _native.cosines.top_k(scores, min(check_int("k", k, 1), len(self)))
        return rows[rows >= 0], values[rows >= 0]

    def _table(self, rows: np.ndarray, cosines: np.ndarray) -> Table[Neighbor]:
        return Table(map(Neighbor, map(self.words.__getitem__, rows.tolist()), cosines.tolist()))

    def neighbors(self, query: Query, k: int = 10, *, where: Any = None, threads: int | None = None) -> Table[Neighbor]:
        """The k words nearest to a word or vector, as (word, cosine), nearest first.

        `where` is a boolean for each of `words`, and limits the search to those that are true.
        """
        cosines = self.cosines(query, threads=threads)
        if where is not None:
            if np.shape(where) != cosines.shape:
                raise ValueError(f"where must hold a boolean for each of the {len(self):,} words")
            cosines[~np.asarray(where, bool)] = np.nan
        return self._table(*self._best(cosines, k, [query]))

    def select(
        self, *, min_count: int | None = None, max_count: int | None = None, pos: str | None = None
    ) -> np.ndarray:
        """A boolean for each word, to pass as `where`."""
        chosen = np.ones(len(self), bool)
        if min_count is not None or max_count is not None:
            chosen &= (self._counts() >= (min_count or 0)) & (
                self._counts() <= (np.inf if max_count is None else max_count)
            )
        if pos and not self._lexicon.tags:
            raise ValueError("this space has no parts of speech; build it from CoNLL-U with pos=True")
        return chosen & (self._lexicon.word_tags == pos.upper()) if pos else chosen

    def neighbor_graph(
        self, k: int = 10, *, threads: int | None = None, progress: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """(indices, cosines) of every word's k nearest others. A missing neighbour is -1 and NaN."""
        return self._storage.graph(min(check_int("k", k, 1), len(self) - 1), Resources.resolve(threads, progress))

    def combine(
        self, plus: Iterable[Query], minus: Iterable[Query] = (), k: int = 10, *, threads: int | None = None
    ) -> Table[Neighbor]:
        """The words nearest to a sum of unit vectors, other than the words in it."""
        plus, minus = ([side] if isinstance(side, str) else list(side) for side in (plus, minus))
        total = sum(map(self._unit, plus), np.zeros(self.dim)) - sum(map(self._unit, minus))
        if np.abs(total).max() < 1e-9:
            raise ValueError("these words cancel out; add one on either side")
        return self._table(*self._best(self.cosines(total, threads=threads), k, plus + minus))

    def analogy(
        self, a: str, b: str, c: str, k: int = 5, *, rule: str = "add", threads: int | None = None
    ) -> Table[Neighbor]:
        """a is to b as c is to what? `rule` "add" (3CosAdd) or "mul" (3CosMul) ranks the answers.

        Either way, the cosine given is that with b - a + c.
        """
        if check_choice("rule", rule, ("add", "mul")) == "add":
            return self.combine([b, c], [a], k, threads=threads)
        rows, _ = self._best(cos_mul(*(self.cosines(word, threads=threads) for word in (a, b, c))), k, [a, b, c])
        target = self._unit(b) - self._unit(a) + self._unit(c)
        return self._table(rows, self.cosines(target, threads=threads)[rows])

    def contexts(
        self, word: str, k: int = 10, *, relation: str | None = None, threads: int | None = None
    ) -> Table[Context]:
        """What a word typically occurs with, heaviest first.

        `relation` keeps one kind, such as "before", "after", "-1" or "obj-of".
        """
        from ri.space.explanation import contexts

        resources = Resources.resolve(threads)
        return contexts(self._filtered_counts(resources), self.index(word), check_int("k", k, 1), relation, resources)

    def explain(self, a: str, b: str, k: int = 10, *, threads: int | None = None) -> Explanation:
        """The shared contexts that make the cosine of two words. The shares add up to it."""
        from ri.space.explanation import explain

        return explain(self, a, b, check_int("k", k, 1), Resources.resolve(threads))

    def embed(
        self,
        texts: Any,
        *,
        weighting: str = "frequency",
        tokenizer: Any = None,
        threads: int | None = None,
        progress: bool = False,
    ) -> np.ndarray:
        """A row for each text: the mean of its known words' unit vectors, or zeros if it has none.

        With `weighting="frequency"` each is multiplied by its `word_weights`. `texts` are strings,
        token lists or a Corpus. A model that was built with a tokenizer function needs it again.
        """
        from ri.space.embedding import embed

        return embed(self, texts, weighting, tokenizer, Resources.resolve(threads, progress))

    def reduced(self, dim: int, *, threads: int | None = None, progress: bool = False) -> Space:
        """A dense space of at most `dim` dimensions: the vectors in their leading singular directions."""
        from ri.space.randomized_svd import truncated_svd

        resources = Resources.resolve(threads, progress)
        if check_int("dim", dim, 1) >= self.dim:
            return self
        storage = dense_storage(
            truncated_svd(self._storage, min(dim, len(self)), 0, resources)[0], resources, copy=False
        )
        origin = Origin(None, self.origin.tokenizer, self.origin.totals, permissions=self.origin.permissions)
        return Space(self._lexicon.strings, storage, self.frequency, origin)

    def word_weights(self) -> np.ndarray:
        """How much each word says about a text: a / (a + p), with a = 0.001 (Arora, Liang and Ma 2017).

        Without counts, p is taken from Zipf's law and the order of the words.
        """
        return 1e-3 / (1e-3 + self._shares())

    def _shares(self) -> np.ndarray:
        """Each word's share of the whole corpus, stop words and rare ones included."""
        counts = 1 / np.arange(1, len(self) + 1) if self.frequency is None else self.frequency
        tokens = self.origin.totals.tokens if self.origin.totals else counts.sum()
        return counts / max(tokens, 1)

    def to_sparse(self, *, weighted: bool = True, threads: int | None = None) -> tuple[Any, list[str]]:
        """The word-by-context matrix before any reduction, as scipy.sparse, and its columns' names."""
        resources = Resources.resolve(threads)
        filtered = self._filtered_counts(resources)
        matrix = self.origin.weights_of(self._storage, resources) if weighted else filtered.counts(resources)
        return matrix.to_scipy(), filtered.labels(np.arange(matrix.contexts))

    def _summary_rows(self) -> list[tuple[str, Any]]:
        origin, storage = self.origin, self._storage
        facts: list[tuple[str, Any]] = [("words", len(self)), ("dimensions", self.dim)]
        if isinstance(storage, FactoredStorage):
            facts.append(("storage", f"factored, {storage.size:,} weights"))
        elif isinstance(storage, DenseStorage):
            facts.append(("storage", "dense"))
        if zeros := len(self) - len(storage.nonzero()):
            facts.append(("zero vectors", zeros))
        if origin.totals:
            facts += [("documents", origin.totals.documents), ("tokens", origin.totals.tokens)]
        if origin.method:
            facts.append(("method", repr(origin.method)))
            facts.append(("tokenizer", settings_text(origin.tokenizer.settings())))
        return facts + [("loss by epoch", origin.losses)] * bool(origin.losses)
