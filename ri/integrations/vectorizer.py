"""A scikit-learn transformer from texts to vectors."""

from collections.abc import Iterable, Iterator

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import normalize
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from ri._support.files import PathLike
from ri.io.load import load
from ri.methods.base import Method
from ri.methods.build import build
from ri.methods.random_indexing import RandomIndexing
from ri.space.space import Space

DEFAULT_DIM = 10_000  # less than that of `RandomIndexing`, since every text gets a dense vector

Texts = Iterable[str | Iterable[str]]  # each is a string or a list of tokens


def _rereadable(texts: Texts) -> Texts:
    """The texts in a form that can be read more than once."""
    if isinstance(texts, str):
        raise ValueError("expected a list of texts, not one string")
    if isinstance(texts, Iterator):
        return list(texts)
    return texts  # as they are, so that a pandas Series keeps its index


class Vectorizer(TransformerMixin, BaseEstimator):
    """A scikit-learn transformer that gives each text its `Space.embed` vector, at length 1.

    It builds a space from the training texts, or uses one that you have. It works in ``Pipeline``, ``clone`` and
    ``GridSearchCV``, and needs scikit-learn.

    Parameters
    ----------
    method : RandomIndexing, Counts, SVD, SkipGram, CBOW or GloVe, optional
        How to build the space. By default ``ri.RandomIndexing(dim=10_000)``, as every text gets a dense vector.
    space : Space, str or path-like, optional
        A space, or a file that `load` opens, to use in place of building one. It cannot be given with `method`.
    weighting : {"frequency", "none"}, default "frequency"
        Whether common words count for less, as in `Space.embed`.
    threads : int, optional
        The number of threads to use. By default, all that are available.

    Attributes
    ----------
    space_ : Space
        The space that `fit` built or opened.

    Examples
    --------
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> from sklearn.pipeline import make_pipeline
    >>> texts = ["the cat drinks milk", "a bus needs fuel"] * 5
    >>> labels = ["animals", "traffic"] * 5
    >>> classifier = make_pipeline(ri.Vectorizer(), KNeighborsClassifier()).fit(texts, labels)
    >>> classifier.predict(["more fuel", "my cat"]).tolist()
    ['traffic', 'animals']
    """

    def __init__(
        self,
        method: Method | None = None,
        *,
        space: Space | PathLike | None = None,
        weighting: str = "frequency",
        threads: int | None = None,
    ) -> None:
        self.method = method
        self.space = space
        self.weighting = weighting
        self.threads = threads

    def fit(self, X: Texts, y: object = None) -> Vectorizer:
        """Build a space from the texts, or take the one that was given.

        Parameters
        ----------
        X : iterable of str, or of lists of str
            The training texts. They are not read if a ``space`` was given.
        y : object, optional
            It is ignored, and is there for scikit-learn's pipelines.

        Returns
        -------
        Vectorizer
            This vectorizer, now with its ``space_``.

        Raises
        ------
        ValueError
            If both a ``method`` and a ``space`` were given.

        Examples
        --------
        >>> ri.Vectorizer().fit(["to be or not to be"] * 5).space_.words
        ['be', 'to', 'not', 'or']
        """
        if self.space is not None and self.method is not None:
            raise ValueError("pass a method to build a space, or a space that is built already, but not both")
        if self.space is None:
            method = RandomIndexing(dim=DEFAULT_DIM) if self.method is None else self.method
            self.space_ = build(_rereadable(X), method, threads=self.threads)
        elif isinstance(self.space, Space):
            self.space_ = self.space
        else:
            self.space_ = load(self.space)
        return self

    def transform(self, X: Texts) -> np.ndarray:
        """Give each text its vector.

        Parameters
        ----------
        X : iterable of str, or of lists of str
            The texts.

        Returns
        -------
        numpy.ndarray of shape (texts, dim)
            A float32 row of length 1 for each text. A text with no known word has zeros.

        Examples
        --------
        >>> space = ri.Space.from_vectors(["north", "east"], [[0, 1], [1, 0]])
        >>> vectorizer = ri.Vectorizer(space=space, weighting="none").fit([])
        >>> vectorizer.transform(["north by east", "nowhere"]).round(2)
        array([[0.71, 0.71],
               [0.  , 0.  ]], dtype=float32)
        """
        check_is_fitted(self)
        vectors = self.space_.embed(_rereadable(X), weighting=self.weighting, threads=self.threads)
        return normalize(vectors, copy=False)

    def fit_transform(self, X: Texts, y: object = None) -> np.ndarray:
        """Fit to the texts, and give each its vector.

        Parameters
        ----------
        X : iterable of str, or of lists of str
            The training texts. They are read twice, so a generator is first made into a list.
        y : object, optional
            It is ignored, and is there for scikit-learn's pipelines.

        Returns
        -------
        numpy.ndarray of shape (texts, dim)
            The rows that `transform` gives.

        Examples
        --------
        >>> texts = ["the cat drinks milk", "a bus needs fuel"] * 5
        >>> ri.Vectorizer(ri.SVD(dim=3)).fit_transform(texts).shape
        (10, 3)
        """
        texts = _rereadable(X)
        return self.fit(texts).transform(texts)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Name the columns that `transform` gives.

        Parameters
        ----------
        input_features : object, optional
            It is ignored, and is there for scikit-learn's pipelines.

        Returns
        -------
        numpy.ndarray of shape (dim,)
            The strings "ri0", "ri1" and so on.

        Examples
        --------
        >>> space = ri.Space.from_vectors(["north", "east"], [[0, 1], [1, 0]])
        >>> ri.Vectorizer(space=space).fit([]).get_feature_names_out().tolist()
        ['ri0', 'ri1']
        """
        check_is_fitted(self)
        return np.array([f"ri{column}" for column in range(self.space_.dim)], object)

    def __sklearn_tags__(self) -> Tags:
        """Tell scikit-learn that the input is strings, and not a matrix."""
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags
