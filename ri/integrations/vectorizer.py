"""A scikit-learn transformer from texts to vectors."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_is_fitted

from ri._support.files import PathLike
from ri.io.load import load
from ri.methods.base import Method
from ri.methods.build import build
from ri.methods.random_indexing import RandomIndexing
from ri.space.space import Space

DEFAULT_DIM = 10_000


def _listed(texts: Iterable[Any]) -> Any:
    if isinstance(texts, str):
        raise ValueError("expected a list of texts, not one string")
    return list(texts) if isinstance(texts, Iterator) else texts  # a Series keeps its index


class Vectorizer(TransformerMixin, BaseEstimator):
    """Builds a space from the training texts, and gives each text its `space.embed` at length 1.

    Parameters
    ----------
    method
        How to build the space; `ri.RandomIndexing(dim=10_000)` by default, as every text gets a dense vector.
    space
        A space or a model's path, to use in place of building one.
    weighting
        "frequency" or "none", as in `Space.embed`.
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

    def fit(self, X: Iterable[Any], y: Any = None) -> Vectorizer:
        if self.space is None:
            method = RandomIndexing(dim=DEFAULT_DIM) if self.method is None else self.method
            self.space_ = build(_listed(X), method, threads=self.threads)
        elif self.method is not None:
            raise ValueError("pass a method to build a space, or a space that is built already, but not both")
        else:
            self.space_ = self.space if isinstance(self.space, Space) else load(self.space)
        return self

    def transform(self, X: Iterable[Any]) -> np.ndarray:
        check_is_fitted(self)
        return normalize(self.space_.embed(_listed(X), weighting=self.weighting, threads=self.threads), copy=False)

    def fit_transform(self, X: Iterable[Any], y: Any = None) -> np.ndarray:
        texts = _listed(X)  # a generator has to be read twice
        return self.fit(texts).transform(texts)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array([f"ri{i}" for i in range(self.space_.dim)], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
