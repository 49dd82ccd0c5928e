"""`Space`, the public face of a set of word vectors.

The work is done elsewhere: `lexicon` finds words, `storage` holds and searches the vectors, `origin` keeps the
counts, and `queries`, `explanation` and `embedding` have the steps behind the methods here.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
lazy from numpy.typing import ArrayLike, DTypeLike
lazy from scipy.sparse import csr_array

from ri._support.checks import check_choice, check_int
from ri._support.options import settings_text
from ri._support.resources import Resources
from ri._support.string_array import StringArray
from ri._support.table import Summary, Table
from ri.corpus.corpus import CorpusLike
from ri.counts.filtered_counts import FilteredCounts
from ri.space.dense import DenseStorage, dense_storage
from ri.space.embedding import TokenizerFunction, corpus_to_embed, embed_corpus
from ri.space.explanation import Context, Explanation, explain_cosine, heaviest_contexts
from ri.space.factored import FactoredStorage
from ri.space.lexicon import Lexicon
from ri.space.origin import Origin
from ri.space.queries import Query, as_query_list, best_rows, cos_mul, nonzero_row, signed_sum, unit_vector, word_cosine
from ri.space.storage import SHORTEST, Storage
lazy from ri.io.pickling import reduce_space
lazy from ri.space.randomized_svd import truncated_svd

SIF_SMOOTHING = 1e-3  # the a of the smooth inverse frequency, a / (a + p) (Arora, Liang and Ma 2017)


class Neighbor(NamedTuple):
    """A word that a search found: a row of what `Space.neighbors`, `Space.combine` and `Space.analogy` give.

    Attributes
    ----------
    word : str
        The word, as the space spells it.
    cosine : float
        Its cosine with the query.
    """

    word: str
    cosine: float


class Space(Summary):
    """Words and their vectors, and the questions that can be put to them.

    Get one from `build`, `load` or `Space.from_vectors`. ``Space(...)`` itself is not for users to call: its
    arguments are internal types.

    A space never changes, and any number of threads may query it at once. ``len(space)``, ``word in space`` and
    iteration are about its words. ``space[word]`` is one word's vector, and ``np.asarray(space)`` is all of them.

    A word is looked up as it stands, and then as the space's tokenizer would spell it, so ``"Cat"`` finds ``"cat"``.
    Every method raises `UnknownWord` for one that is not there. A word can have a zero vector, if none of its contexts
    has any weight. Such a word is nobody's neighbour, and raises `ValueError` as a query.

    Parameters
    ----------
    words : StringArray
        Internal: the words, in the order of their rows.
    storage : Storage
        Internal: the vectors, dense or factored.
    frequency : numpy.ndarray or None
        Internal: it becomes the attribute of that name.
    origin : Origin
        Internal: it becomes the attribute of that name.

    Attributes
    ----------
    frequency : numpy.ndarray or None
        How often each of `words` occurs in the corpus, as read-only int64. Vectors that came without counts have None.
    origin : Origin
        How the space came to be. It is internal, but for ``space.origin.losses``: a tuple with the loss in each
        epoch of `SkipGram`, `CBOW` or `GloVe`, which is empty for other spaces.

    Examples
    --------
    >>> texts = ["the cat drinks milk", "the dog drinks milk", "a bus needs fuel"] * 5
    >>> space = ri.build(texts, ri.Counts(weighting="ppmi"))
    >>> len(space), "Cat" in space, "horse" in space
    (9, True, False)
    >>> space.neighbors("cat", 1)
    word  cosine
    dog    1.000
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
    def from_vectors(cls, words: Iterable[str], matrix: ArrayLike, *, counts: ArrayLike | None = None) -> Space:
        """Make a space from words and a matrix with a row for each.

        Parameters
        ----------
        words : iterable of str
            Distinct words. They keep this order.
        matrix : array_like or scipy.sparse matrix of shape (words, dim)
            Their vectors, which are copied as float32.
        counts : array_like of int, optional
            How often each word occurs, for `count`, `select` and `word_weights`.

        Returns
        -------
        Space
            A dense space. It knows no contexts, so it cannot be explained or updated.

        Raises
        ------
        ValueError
            If a word is repeated, a vector holds NaN or infinity, or the numbers of words, rows and counts differ.

        Examples
        --------
        >>> ri.Space.from_vectors(["north", "east", "void"], [[0, 1], [1, 0], [0, 0]])
        words         3
        dimensions    2
        storage       dense
        zero vectors  1
        """
        words = list(words)
        storage = dense_storage(matrix, Resources.resolve())
        if len(words) != len(storage):
            raise ValueError(f"there are {len(words):,} words but {len(storage):,} vectors")
        if not all(isinstance(word, str) for word in words):
            raise ValueError("every word must be a string")

        frequency = None
        if counts is not None:
            frequency = np.array(counts, np.int64)
            if frequency.shape != (len(words),) or frequency.min() < 0:
                raise ValueError("counts must hold a number of 0 or more for each word")

        space = cls(StringArray.from_strings(words), storage, frequency, Origin())
        last_rows = space._lexicon.rows
        if len(last_rows) != len(words):
            repeated = next(word for row, word in enumerate(words) if last_rows[word] != row)
            raise ValueError(f"{repeated!r} is listed more than once; keep one of its vectors")
        return space

    # Words and vectors

    @property
    def words(self) -> list[str]:
        """The words, as a list that cannot be changed.

        They are in order of falling count, with ties by code point. Imported vectors keep their own order.

        Examples
        --------
        >>> ri.build(["to be or not to be"] * 5).words
        ['be', 'to', 'not', 'or']
        """
        return self._lexicon.words

    @property
    def dim(self) -> int:
        """The number of dimensions of each vector.

        Examples
        --------
        >>> ri.build(["to be or not to be"] * 5, ri.RandomIndexing(dim=500)).dim
        500
        """
        return self._storage.shape[1]

    @property
    def method(self) -> Any:  # the classes of the methods are in a later layer
        """The method that built the space, with its options, or None for imported or reduced vectors.

        Examples
        --------
        >>> space = ri.build(["to be or not to be"] * 5, ri.Counts(window=3))
        >>> type(space.method).__name__, space.method.window
        ('Counts', 3)
        """
        return self.origin.method

    def __len__(self) -> int:
        return len(self._storage)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self._lexicon.find(word) >= 0

    def __getitem__(self, word: str) -> np.ndarray:
        return self.vectors([word], threads=1)[0]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray:
        if copy is False:
            raise ValueError("the vectors of a space can only be had as a copy")
        return np.asarray(self.vectors(), dtype)

    def __copy__(self) -> Space:
        """A space never changes, so it is its own copy."""
        return self

    def __deepcopy__(self, memo: dict[int, object]) -> Space:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as a model file. That is a later layer's work, but pickle asks here."""
        return reduce_space(self)

    def index(self, word: str) -> int:
        """Find a word's place in `words`.

        Parameters
        ----------
        word : str
            The word to look up.

        Returns
        -------
        int
            Its place, which is also its row in `vectors`, `cosines` and `neighbor_graph`.

        Raises
        ------
        UnknownWord
            If the space does not have the word.

        Examples
        --------
        >>> space = ri.Space.from_vectors(["north", "east"], [[0, 1], [1, 0]])
        >>> space.index("East")
        1
        """
        return self._lexicon.row(word)

    def count(self, word: str) -> int:
        """Tell how often a word occurs in the corpus.

        Parameters
        ----------
        word : str
            A word of the space.

        Returns
        -------
        int
            The number of its occurrences. `frequency` has those of all words.

        Raises
        ------
        ValueError
            If the space holds vectors that came without counts.

        Examples
        --------
        >>> ri.build(["to be or not to be"] * 5).count("be")
        10
        """
        return int(self._require_frequency()[self.index(word)])

    def vectors(self, words: Iterable[str] | None = None, *, threads: int | None = None) -> np.ndarray:
        """Copy the vectors of some words, or of all, into a dense matrix.

        A space of `RandomIndexing` or `Counts` is stored sparsely, and may be far larger in this form.
        `reduced` makes it narrower.

        Parameters
        ----------
        words : iterable of str, optional
            The words whose vectors are wanted. By default, all.
        threads : int, optional
            The number of threads to use. By default, all that are available.

        Returns
        -------
        numpy.ndarray of shape (words, dim)
            A float32 row for each word, not normalised.

        Examples
        --------
        >>> space = ri.Space.from_vectors(["north", "east", "south"], [[0, 2], [1, 0], [0, -1]])
        >>> space.vectors(["south", "north"])
        array([[ 0., -1.],
               [ 0.,  2.]], dtype=float32)
        """
        if isinstance(words, str):
            raise ValueError(f"vectors takes a list of words; for one word, use space[{words!r}]")
        rows = np.arange(len(self)) if words is None else np.fromiter(map(self.index, words), np.int64)
        return self._storage.vectors(rows, Resources.resolve(threads))

    # Similarity and search

    def similarity(self, a: Query, b: Query) -> float:
        """Measure the cosine between two words or vectors.

        Parameters
        ----------
        a, b : str or array_like
            Each is a word, or a vector of `dim` numbers that is not zero.

        Returns
        -------
        float
            The cosine, from -1 to 1.

        Examples
        --------
        >>> space = ri.Space.from_vectors(["north", "northeast"], [[0, 1], [1, 1]])
        >>> round(space.similarity("north", "northeast"), 3)
        0.707
        >>> space.similarity("north", [0, -5])
        -1.0
        """
        if isinstance(a, str) and isinstance(b, str):
            return word_cosine(self._storage, self._nonzero_row(a), self._nonzero_row(b))
        cosine = np.sum(self._unit_vector(a) * self._unit_vector(b), dtype=np.float64)
        return float(np.clip(cosine, -1, 1))

    def angle(self, a: Query, b: Query) -> float:
        """Measure the angle between two words or vectors.

        Parameters
        ----------
        a, b : str or array_like
            Each is a word, or a vector of `dim` numbers that is not zero.

        Returns
        -------
        float
            The angle in degrees, from 0 to 180.

        Examples
        --------
        >>> space = ri.Space.from_vectors(["north", "northeast"], [[0, 1], [1, 1]])
        >>> round(space.angle("north", "northeast"))
        45
        """
        return math.degrees(math.acos(self.similarity(a, b)))

    def cosines(self, query: Query, *, threads: int | None = None) -> np.ndarray:
        """Measure the cosine of a word or vector with every word.

        Parameters
        ----------
        query : str or array_like
            A word, or a vector of `dim` numbers that is not zero.
        threads : int, optional
            The number of threads to use. By default, all that are available.

        Returns
        -------
        numpy.ndarray of shape (words,)
            A float32 cosine for each of `words`, the query among them. A word with a zero vector has NaN.
            Rounding can take a cosine just past 1 or -1, so clip them before taking angles.

        Examples
        --------
        >>> space = ri.Space.from_vectors(["north", "east", "south", "void"], [[0, 1], [1, 0], [0, -1], [0, 0]])
        >>> space.cosines("north")
        array([ 1.,  0., -1., nan], dtype=float32)
        """
        return self._storage.cosines(self._unit_vector(query), Resources.resolve(threads))

    def neighbors(
        self, query: Query, k: int = 10, *, where: ArrayLike | None = None, threads: int | None = None
    ) -> Table[Neighbor]:
        """Find the words nearest to a word or vector.

        The search is exact: cosines are those of the real vectors to 1e-5, and ties go to the earlier word.

        Parameters
        ----------
        query : str or array_like
            A word, which is not its own neighbour, or a vector of `dim` numbers.
        k : int, default 10
            The most words to give.
        where : array_like of bool, optional
            A boolean for each of `words`, such as `select` gives. Only words that are true are searched.
        threads : int, optional
            The number of threads to use. By default, all that are available.

        Returns
        -------
        Table of Neighbor
            The columns ``word`` and ``cosine``, nearest first.

        Raises
        ------
        UnknownWord
            If the space does not have the word.
        ValueError
            If the query's vector is zero.

        Examples
        --------
        >>> space = ri.Space.from_vectors(["north", "northeast", "east", "south"], [[0, 1], [1, 1], [1, 0], [0, -1]])
        >>> space.neighbors("north", 2)
        word       cosine
        northeast   0.707
        east        0.000
        >>> space.neighbors([1, -3], 1)[0].word
        'south'
        """
        cosines = self.cosines(query, threads=threads)
        if where is not None:
            if np.shape(where) != cosines.shape:
                raise ValueError(f"where must hold a boolean for each of the {len(self):,} words")
            cosines[~np.asarray(where, bool)] = np.nan
        rows, best_cosines = best_rows(self._lexicon, cosines, k, excluded=[query])
        return self._neighbor_table(rows, best_cosines)

    def select(
        self, *, min_count: int | None = None, max_count: int | None = None, pos: str | None = None
    ) -> np.ndarray:
        """Mark the words that meet some conditions, to limit a search by `neighbors`.

        Parameters
        ----------
        min_count, max_count : int, optional
            The fewest and the most times that a word may occur. Both ends are included.
        pos : str, optional
            A part of speech, such as "NOUN", for a space that was built from CoNLL-U with ``pos=True``.

        Returns
        -------
        numpy.ndarray of shape (words,)
            A boolean for each of `words`, which is true if it meets every condition. Pass it as ``where``.

        Raises
        ------
        ValueError
            If the space lacks the counts or the parts of speech that a condition needs.

        Examples
        --------
        >>> space = ri.Space.from_vectors(["cat", "dog", "moggy"], [[1, 0], [1, 1], [9, 1]], counts=[80, 90, 2])
        >>> space.neighbors("cat", where=space.select(min_count=50))
        word  cosine
        dog    0.707
        """
        selected = np.ones(len(self), bool)
        if min_count is not None:
            selected &= self._require_frequency() >= min_count
        if max_count is not None:
            selected &= self._require_frequency() <= max_count
        if pos:
            if not self._lexicon.tags:
                raise ValueError("this space has no parts of speech; build it from CoNLL-U with pos=True")
            selected &= self._lexicon.word_tags == pos.upper()
        return selected

    def neighbor_graph(
        self, k: int = 10, *, threads: int | None = None, progress: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """Find the nearest neighbours of every word at once.

        The search is exact, as in `neighbors`, and never holds a matrix of all the cosines.

        Parameters
        ----------
        k : int, default 10
            The number of neighbours of each word. It is lowered to the number of other words, if there are fewer.
        threads : int, optional
            The number of threads to use. By default, all that are available.
        progress : bool, default False
            Whether to show a progress bar.

        Returns
        -------
        indices : numpy.ndarray of shape (words, k)
            The places in `words` of each word's neighbours, nearest first. A missing neighbour is -1.
        cosines : numpy.ndarray of shape (words, k)
            Their cosines. That of a missing neighbour is NaN.

        Examples
        --------
        >>> space = ri.Space.from_vectors(["cat", "dog", "bus", "void"], [[1, 0], [4, 3], [0, 1], [0, 0]])
        >>> indices, cosines = space.neighbor_graph(1)
        >>> indices[:, 0].tolist()
        [1, 0, 1, -1]
        >>> cosines[:, 0].round(2)
        array([0.8, 0.8, 0.6, nan], dtype=float32)
        """
        k = min(check_int("k", k, 1), len(self) - 1)
        return self._storage.graph(k, Resources.resolve(threads, progress))

    def combine(
        self, plus: Iterable[Query], minus: Iterable[Query] = (), k: int = 10, *, threads: int | None = None
    ) -> Table[Neighbor]:
        """Find the words nearest to a sum of unit vectors, other than the words in it.

        Parameters
        ----------
        plus : str or iterable of str or array_like
            One word, or several words and vectors, to add.
        minus : str or iterable of str or array_like, optional
            Those to subtract.
        k : int, default 10
            The most words to give.
        threads : int, optional
            The number of threads to use. By default, all that are available.

        Returns
        -------
        Table of Neighbor
            The columns ``word`` and ``cosine``, nearest to the sum first.

        Raises
        ------
        ValueError
            If the sum is zero.

        Examples
        --------
        >>> vectors = [[0, 1], [1, 0], [1, 1], [-1, 1]]
        >>> space = ri.Space.from_vectors(["north", "east", "northeast", "northwest"], vectors)
        >>> space.combine(["north", "east"], k=1)
        word       cosine
        northeast   1.000
        >>> space.combine("north", minus="east", k=1)
        word       cosine
        northwest   1.000
        """
        plus = as_query_list(plus)
        minus = as_query_list(minus)
        target = signed_sum(self._lexicon, self._storage, plus, minus)
        cosines = self.cosines(target, threads=threads)
        rows, best_cosines = best_rows(self._lexicon, cosines, k, excluded=plus + minus)
        return self._neighbor_table(rows, best_cosines)

    def analogy(
        self, a: str, b: str, c: str, k: int = 5, *, rule: str = "add", threads: int | None = None
    ) -> Table[Neighbor]:
        """Find the words that are to `c` as `b` is to `a`.

        Parameters
        ----------
        a, b, c : str
            The words of "a is to b as c is to what?". None of them is given as an answer.
        k : int, default 5
            The most answers to give.
        rule : {"add", "mul"}, default "add"
            How answers are ranked: by 3CosAdd, or by 3CosMul (Levy and Goldberg 2014).
        threads : int, optional
            The number of threads to use. By default, all that are available.

        Returns
        -------
        Table of Neighbor
            The columns ``word`` and ``cosine``, best first. Under either rule the cosine is that with
            ``b - a + c`` of unit vectors, so under "mul" the cosines may be out of order.

        Examples
        --------
        >>> vectors = [[1, 0, 0], [1, 1, 0], [0, 0, 1], [0, 1, 1]]
        >>> space = ri.Space.from_vectors(["man", "king", "woman", "queen"], vectors)
        >>> space.analogy("man", "king", "woman")
        word   cosine
        queen   0.959
        """
        if check_choice("rule", rule, ("add", "mul")) == "add":
            return self.combine([b, c], [a], k, threads=threads)

        scores = cos_mul(
            with_a=self.cosines(a, threads=threads),
            with_b=self.cosines(b, threads=threads),
            with_c=self.cosines(c, threads=threads),
        )
        rows, _ = best_rows(self._lexicon, scores, k, excluded=[a, b, c])
        target = self._unit_vector(b) - self._unit_vector(a) + self._unit_vector(c)
        return self._neighbor_table(rows, self.cosines(target, threads=threads)[rows])

    # The counts behind the vectors

    def contexts(
        self, word: str, k: int = 10, *, relation: str | None = None, threads: int | None = None
    ) -> Table[Context]:
        """List what a word typically occurs with.

        Parameters
        ----------
        word : str
            A word of the space.
        k : int, default 10
            The most contexts to give.
        relation : str, optional
            Keep only one kind of context, such as "before", "after", "wide", "-1" or "obj-of". Which kinds there are
            depends on the ``context`` that the space was built with.
        threads : int, optional
            The number of threads to use. By default, all that are available.

        Returns
        -------
        Table of Context
            The columns ``context``, ``weight`` and ``count``, heaviest first.

        Raises
        ------
        ValueError
            If the space has no such relation, or no counts. `RandomIndexing`, `Counts` and `SVD` keep them.

        Examples
        --------
        >>> texts = ["cats drink milk", "cats drink milk", "dogs drink water"] * 5
        >>> space = ri.build(texts, ri.Counts(context="direction", weighting="count"))
        >>> space.contexts("drink", relation="after")
        context      weight  count
        after:milk     10.0   10.0
        after:water     5.0    5.0
        """
        resources = Resources.resolve(threads)
        filtered = self._filtered_counts(resources)
        return heaviest_contexts(filtered, self.index(word), check_int("k", k, 1), relation, resources)

    def explain(self, a: str, b: str, k: int = 10, *, threads: int | None = None) -> Explanation:
        """Split the cosine of two words into the shares of the contexts that they have in common.

        Parameters
        ----------
        a, b : str
            Two words of the space.
        k : int, default 10
            The most contexts to list. The rest are summed in one line.
        threads : int, optional
            The number of threads to use. By default, all that are available.

        Returns
        -------
        Explanation
            The parts, which add up to the cosine. It prints as a table of each context, its share, and its
            count with each of the words.

        Raises
        ------
        ValueError
            If a word's vector is zero, or the space has no counts. `RandomIndexing`, `Counts` and `SVD` keep them.

        Examples
        --------
        >>> texts = ["cats drink", "cats drink", "cats sleep", "cats purr", "dogs drink", "dogs sleep"] * 5
        >>> space = ri.build(texts, ri.Counts(context="window", weighting="count"))
        >>> space.explain("cats", "dogs")
        context   share  with cats  with dogs
        drink     0.577       10.0      5.000
        sleep     0.289        5.0      5.000
        (cosine)  0.866          -          -
        """
        k = check_int("k", k, 1)
        resources = Resources.resolve(threads)
        filtered = self._filtered_counts(resources)
        row_a = self._nonzero_row(a)
        row_b = self._nonzero_row(b)
        return explain_cosine(
            filtered,
            self.origin.weights_of(self._storage, resources),
            words=(self.words[row_a], self.words[row_b]),
            rows=(row_a, row_b),
            cosine=self.similarity(a, b),
            k=k,
            resources=resources,
        )

    def to_sparse(self, *, weighted: bool = True, threads: int | None = None) -> tuple[csr_array, list[str]]:
        """Copy the word-by-context matrix, as it is before any projection or SVD.

        Parameters
        ----------
        weighted : bool, default True
            Whether to give the weights that the vectors are made from, with any back-off. If not, it gives the
            counts, decayed by distance as the method says.
        threads : int, optional
            The number of threads to use. By default, all that are available.

        Returns
        -------
        matrix : scipy.sparse.csr_array of shape (words, contexts)
            A float32 row for each of `words`.
        contexts : list of str
            The name of each column.

        Raises
        ------
        ValueError
            If the space has no counts. `RandomIndexing`, `Counts` and `SVD` keep them.

        Examples
        --------
        >>> space = ri.build(["cats drink", "dogs drink"] * 5, ri.Counts(context="window"))
        >>> matrix, contexts = space.to_sparse(weighted=False)
        >>> contexts
        ['drink', 'cats', 'dogs']
        >>> matrix.toarray()[space.index("drink")].tolist()
        [0.0, 5.0, 5.0]
        """
        resources = Resources.resolve(threads)
        filtered = self._filtered_counts(resources)
        matrix = self.origin.weights_of(self._storage, resources) if weighted else filtered.counts(resources)
        return matrix.to_scipy(), filtered.labels(np.arange(matrix.contexts))

    # Vectors for texts, and smaller vectors

    def embed(
        self,
        texts: CorpusLike,
        *,
        weighting: str = "frequency",
        tokenizer: TokenizerFunction | None = None,
        threads: int | None = None,
        progress: bool = False,
    ) -> np.ndarray:
        """Give each text a vector: the weighted mean of the unit vectors of its known words.

        There is a row for each item, record, line or file, so that rows meet their labels. Only paragraphs and
        CoNLL-U documents without words are left out. With imported vectors, a word is looked up as it stands and
        then in lower case.

        Parameters
        ----------
        texts : iterable of str, iterable of lists of str, pathlib.Path or Corpus
            The texts: as strings, as lists of tokens, or in files. A space of lemmas or tagged words refuses plain
            text, and takes CoNLL-U, lists of its own words, or a `tokenizer`.
        weighting : {"frequency", "none"}, default "frequency"
            Whether each unit vector is multiplied by its entry in `word_weights`, or all words count alike.
        tokenizer : callable, optional
            A function from a string to its tokens. A space that was built with one needs it again. A `Corpus`
            takes its own instead.
        threads : int, optional
            The number of threads to use. By default, all that are available.
        progress : bool, default False
            Whether to show a progress bar.

        Returns
        -------
        numpy.ndarray of shape (texts, dim)
            A float32 row for each text, not normalised. A text with no known word has zeros.

        Examples
        --------
        >>> space = ri.Space.from_vectors(["north", "east"], [[0, 3], [1, 0]])
        >>> space.embed(["North, then east.", "north", "nowhere"], weighting="none")
        array([[0.5, 0.5],
               [0. , 1. ],
               [0. , 0. ]], dtype=float32)
        """
        resources = Resources.resolve(threads, progress)
        if isinstance(texts, str):
            raise ValueError("embed takes a list of texts; for one, use embed([text])[0]")
        check_choice("weighting", weighting, ("frequency", "none"))
        weights = self.word_weights() if weighting == "frequency" else np.ones(len(self))
        corpus = corpus_to_embed(texts, tokenizer, self._lexicon, self.origin)
        return embed_corpus(corpus, self._lexicon, self._storage, weights, resources)

    def word_weights(self) -> np.ndarray:
        """Tell how much each word says about a text, by its smooth inverse frequency.

        A word's weight is ``0.001 / (0.001 + p)``, where ``p`` is its share of the tokens of the whole corpus
        (Arora, Liang and Ma 2017). Without counts, ``p`` is taken from Zipf's law and the order of the words.

        Returns
        -------
        numpy.ndarray of shape (words,)
            A weight for each of `words`: near 0 for the commonest, and near 1 for rare ones.

        Examples
        --------
        >>> space = ri.Space.from_vectors(["the", "cat", "ocelot"], np.eye(3), counts=[9989, 10, 1])
        >>> space.word_weights().round(3).tolist()
        [0.001, 0.5, 0.909]
        """
        return SIF_SMOOTHING / (SIF_SMOOTHING + self._relative_frequencies())

    def reduced(self, dim: int, *, threads: int | None = None, progress: bool = False) -> Space:
        """Make a narrower space, of the vectors in their leading singular directions.

        Parameters
        ----------
        dim : int
            The most dimensions that the result may have.
        threads : int, optional
            The number of threads to use. By default, all that are available.
        progress : bool, default False
            Whether to show a progress bar.

        Returns
        -------
        Space
            A dense space with the same words and `frequency`, but with no `method` and no contexts. If this space
            has no more than `dim` dimensions, the result is this space itself.

        Examples
        --------
        These three vectors lie in a plane, so two dimensions keep their cosines.

        >>> space = ri.Space.from_vectors(["a", "b", "c"], [[1, 1, 0, 0], [0, 0, 1, 1], [1, 1, 1, 1]])
        >>> smaller = space.reduced(2)
        >>> smaller.dim, round(space.similarity("a", "c"), 3), round(smaller.similarity("a", "c"), 3)
        (2, 0.707, 0.707)
        """
        resources = Resources.resolve(threads, progress)
        if check_int("dim", dim, 1) >= self.dim:
            return self
        vectors, _ = truncated_svd(self._storage, rank=min(dim, len(self)), seed=0, resources=resources)
        storage = dense_storage(vectors, resources, copy=False)
        origin = Origin(tokenizer=self.origin.tokenizer, totals=self.origin.totals, permissions=self.origin.permissions)
        return Space(self._lexicon.strings, storage, self.frequency, origin)

    # For the methods above, and for the rest of ri

    def _nonzero_row(self, word: str) -> int:
        return nonzero_row(self._lexicon, self._storage, word)

    def _unit_vector(self, query: Query) -> np.ndarray:
        return unit_vector(self._lexicon, self._storage, query)

    def _neighbor_table(self, rows: np.ndarray, cosines: np.ndarray) -> Table[Neighbor]:
        words = self.words
        neighbors = map(Neighbor, [words[row] for row in rows.tolist()], cosines.tolist(), strict=True)
        return Table(neighbors, Neighbor._fields)

    def _require_frequency(self) -> np.ndarray:
        if self.frequency is None:
            raise ValueError("this space holds only vectors, and no counts")
        return self.frequency

    def _relative_frequencies(self) -> np.ndarray:
        """Each word's share of all the tokens of the corpus, those of stop words and rare words included."""
        counts = self.frequency
        if counts is None:
            ranks = np.arange(1, len(self) + 1)
            counts = 1 / ranks  # Zipf's law
        tokens = self.origin.totals.tokens if self.origin.totals else counts.sum()
        return counts / max(tokens, 1)

    def _filtered_counts(self, resources: Resources) -> FilteredCounts:
        """The counts behind the vectors. They are checked against the vectors, since both may come from a file."""
        filtered = self.origin.filtered_counts(resources)
        fits = len(filtered.words) == len(self)
        if fits and isinstance(self._storage, FactoredStorage):
            fits = len(filtered.selection.columns) == self._storage.weights.contexts
        if not fits:
            raise ValueError("the model is damaged: its counts do not fit its vectors; build it again")
        return filtered

    def _unreduced(self, resources: Resources) -> Space:
        """The space of the weights themselves, before any projection or SVD."""
        if self._cached_unreduced is None:
            weights = self.origin.weights_of(self._storage, resources)
            storage = FactoredStorage.unprojected(weights).with_norms(resources)
            self._cached_unreduced = Space(self._lexicon.strings, storage, self.frequency, self.origin)
        return self._cached_unreduced

    def _common_direction(self, resources: Resources) -> np.ndarray:
        """The mean unit vector of running text, with each token counted by its entry in `word_weights`."""
        if self._cached_common_direction is None:
            amounts = self._relative_frequencies() * self.word_weights()
            amounts /= max(amounts.sum(), SHORTEST)
            self._cached_common_direction = self._storage.unit_sum(np.arange(len(self)), amounts, resources)
        return self._cached_common_direction

    def _summary_rows(self) -> list[tuple[str, Any]]:
        """The names and values that a space prints as."""
        storage = self._storage
        rows: list[tuple[str, Any]] = [("words", len(self)), ("dimensions", self.dim)]
        if isinstance(storage, FactoredStorage):
            rows.append(("storage", f"factored, {storage.size:,} weights"))
        elif isinstance(storage, DenseStorage):
            rows.append(("storage", "dense"))
        zero_vectors = len(self) - len(storage.nonzero())
        if zero_vectors:
            rows.append(("zero vectors", zero_vectors))

        origin = self.origin
        if origin.totals:
            if origin.totals.documents:  # a ready-made matrix has none
                rows.append(("documents", origin.totals.documents))
            rows.append(("tokens", origin.totals.tokens))
            if origin.totals.columns:
                rows.append(("column", origin.totals.columns))
            if origin.totals.empty_records:
                rows.append(("empty records", origin.totals.empty_records))
        if origin.method:
            rows.append(("method", repr(origin.method)))
            rows.append(("tokenizer", settings_text(origin.tokenizer.settings())))
        if origin.losses:
            rows.append(("loss by epoch", origin.losses))
        return rows
