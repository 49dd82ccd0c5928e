"""The API's routes that answer at once. Their docstrings appear in /api/openapi.json.

Each asks the library for one thread, so that many requests can run side by side.
"""

import math
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from fastapi import APIRouter, Request, Response

from ri import geometry
from ri._support.json_output import to_jsonable
from ri._support.results import table_of
from ri._support.table import Table
from ri.explorer.parameters import ChosenSpace, CountLimit, RowLimit, TableFormat, Terms, Word
from ri.explorer.responses import table_response
from ri.space.space import Neighbor, Space

DEFAULT_ROWS = 15  # static/views.js shows it in an empty field
STRIP_CELLS = 1000  # the most that a page draws of a vector

# The words that the first page offers lie between function words and rare ones.
EXAMPLE_WORDS = 12
FIRST_EXAMPLE_RANK = 150
LAST_EXAMPLE_RANK = 3000

router = APIRouter()


class _NeighborRow(NamedTuple):
    word: str
    cosine: float
    angle: float
    count: int | None  # type: ignore[assignment]  # it hides tuple.count


class _TreeRow(NamedTuple):
    word: str
    parent: str
    cosine: float
    link: float
    depth: int


def _count_if_known(space: Space, word: str) -> int | None:
    if space.frequency is None:
        return None
    return space.count(word)


def _neighbor_table(space: Space, nearest: list[Neighbor]) -> Table[_NeighborRow]:
    table = Table[_NeighborRow](columns=_NeighborRow._fields)
    for word, cosine in nearest:
        angle = math.degrees(math.acos(cosine))
        table.append(_NeighborRow(word, cosine, angle, _count_if_known(space, word)))
    return table


def _example_words(space: Space) -> list[str]:
    """Distinct words whose ranks are evenly spaced on a log scale. A small space starts at its first tenth."""
    first_rank = min(FIRST_EXAMPLE_RANK, len(space) / 10 + 1)
    last_rank = min(LAST_EXAMPLE_RANK, len(space))
    ranks = np.geomspace(first_rank, last_rank, EXAMPLE_WORDS).astype(int)
    words = [space.words[rank - 1] for rank in ranks]
    return list(dict.fromkeys(words))


def _model_record(name: str, space: Space) -> dict[str, Any]:
    return {
        "name": name,
        "words": len(space),
        "dim": space.dim,
        "method": None if space.method is None else space.method.name,
        "has_contexts": space.origin.counts is not None,
        "has_counts": space.frequency is not None,
        "tags": space._lexicon.tags,
        "examples": _example_words(space),
    }


def _max_pooled(vector: np.ndarray, max_cells: int) -> np.ndarray:
    """The entry of largest magnitude, with its sign, in each of at most `max_cells` equal stretches."""
    stretch_length = math.ceil(len(vector) / max_cells)
    padding = -len(vector) % stretch_length
    stretches = np.pad(vector, (0, padding)).reshape(-1, stretch_length)
    largest = np.abs(stretches).argmax(axis=1)
    return stretches[np.arange(len(stretches)), largest]


@router.get("/models")
def models(request: Request) -> Any:
    """The models, with some words to start from."""
    state = request.app.state
    records = [_model_record(name, space) for name, space in state.spaces.items()]
    return {"rows": records, "has_corpus": state.corpus is not None}


@router.get("/complete")
def complete(space: ChosenSpace, prefix: Word, k: RowLimit = 10) -> Any:
    """The most frequent words that start in a given way."""
    return {"words": space._lexicon.completions(prefix, k)}


@router.get("/word")
def word(space: ChosenSpace, word: Word) -> Any:
    """A word's count, local dimension, and vector (the largest entry of each of up to 1,000 stretches)."""
    row = space.index(word)
    strip = _max_pooled(space[word], STRIP_CELLS)
    dimension = None
    with suppress(ValueError):  # too few words, or a zero vector
        dimension = geometry.word_dimension(space, word, threads=1)
    return {
        "word": space.words[row],
        "rank": row + 1,
        "count": _count_if_known(space, word),
        "dimension": dimension,
        "strip": to_jsonable(strip),
    }


@router.get("/neighbors")
def neighbors(
    space: ChosenSpace,
    word: Word,
    k: RowLimit = DEFAULT_ROWS,
    min_count: CountLimit = None,
    max_count: CountLimit = None,
    pos: str | None = None,
    chance: bool = True,
    format: TableFormat = "json",
) -> Response:
    """The nearest words and, unless `chance` is false, the word's chance level, which is slow the first time."""
    candidates = space.select(min_count=min_count, max_count=max_count, pos=pos)
    nearest = space.neighbors(word, k, where=candidates, threads=1)
    chance_level = None
    if chance and format == "json":
        with suppress(ValueError):  # a corpus too large to shuffle
            chance_level = geometry.chance_level(space, word)
    return table_response(_neighbor_table(space, nearest), format, file_stem="neighbors", chance=chance_level)


@router.get("/filaments")
def filaments(space: ChosenSpace, word: Word, k: RowLimit = 30, format: TableFormat = "json") -> Response:
    """The tree of neighbours, depth first."""
    tree = geometry.filaments(space, word, k, threads=1)
    rows = [_TreeRow(*node, depth=len(path)) for node, path in tree.walk()]
    return table_response(Table(rows, _TreeRow._fields), format, file_stem="filaments")


@router.get("/contexts")
def contexts(
    space: ChosenSpace,
    word: Word,
    k: RowLimit = DEFAULT_ROWS,
    relation: str | None = None,
    format: TableFormat = "json",
) -> Response:
    """What a word typically occurs with."""
    typical = space.contexts(word, k, relation=relation, threads=1)
    return table_response(typical, format, file_stem="contexts")


@router.get("/similarity")
def similarity(space: ChosenSpace, a: Word, b: Word) -> Any:
    """The cosine and the angle between two words."""
    return {"cosine": space.similarity(a, b), "angle": space.angle(a, b)}


@router.get("/explain")
def explain(space: ChosenSpace, a: Word, b: Word, k: RowLimit = DEFAULT_ROWS, format: TableFormat = "json") -> Response:
    """The shares of the cosine. The last row is their sum."""
    explanation = space.explain(a, b, k, threads=1)
    return table_response(table_of(explanation), format, file_stem="explain")


@router.get("/calculate")
def calculate(
    space: ChosenSpace, plus: Terms, minus: Terms, k: RowLimit = DEFAULT_ROWS, format: TableFormat = "json"
) -> Response:
    """The words nearest to a sum and difference of words."""
    nearest = space.combine(plus, minus, k, threads=1)
    return table_response(_neighbor_table(space, nearest), format, file_stem="calculation")
