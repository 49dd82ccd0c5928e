"""The API's quick questions. Each runs on one thread, so that many can run at once."""

import math
from contextlib import suppress
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Query, Request, Response

from ri import geometry
from ri._support.table import to_jsonable
from ri.explorer.exchange import Format, K, Model, Word, reply
from ri.space.space import Neighbor, Space

STRIP_CELLS = 1000
MAX_TERMS = 20

router = APIRouter()
Count = Annotated[int | None, Query(ge=0, le=2**62)]
Terms = Annotated[list[str], Query(max_length=MAX_TERMS, default_factory=list)]


def _count(space: Space, word: str) -> int | None:
    return None if space.frequency is None else space.count(word)


def _described(space: Space, found: list[Neighbor]) -> list[dict[str, Any]]:
    return [
        {"word": word, "cosine": cosine, "angle": math.degrees(math.acos(cosine)), "count": _count(space, word)}
        for word, cosine in found
    ]


def warm_up(space: Space) -> None:
    """Read and sum what the first page would otherwise wait for."""
    first = space.words[space._storage.nonzero()[:1].sum()]
    with suppress(ValueError):
        space.contexts(first)


@router.get("/models")
def models(request: Request) -> Any:
    """The models, with some words to start from."""
    rows = []
    for name, space in request.app.state.spaces.items():
        places = np.geomspace(min(150, len(space) / 10 + 1), min(len(space), 3000), 12).astype(int) - 1
        facts = {"name": name, "words": len(space), "dim": space.dim, "method": space.method and space.method.name}
        has = {"has_contexts": space.origin.counts is not None, "has_counts": space.frequency is not None}
        examples = list(dict.fromkeys(space.words[i] for i in places))
        rows.append(facts | has | {"tags": space._lexicon.tags, "examples": examples})
    return {"rows": rows, "has_corpus": request.app.state.corpus is not None}


@router.get("/complete")
def complete(space: Model, prefix: Word, k: K = 10) -> Any:
    """The most frequent words that start in a given way."""
    return {"words": space._lexicon.completions(prefix, k)}


@router.get("/word")
def word(space: Model, word: Word) -> Any:
    """A word's count, local dimension, and vector (the largest entry of each of up to 1,000 stretches)."""
    row, vector, dimension = space.index(word), space[word], None
    step = -(-len(vector) // STRIP_CELLS)
    stretches = np.pad(vector, (0, -len(vector) % step)).reshape(-1, step)
    strip = stretches[np.arange(len(stretches)), np.abs(stretches).argmax(axis=1)]
    with suppress(ValueError):  # too few words, or a zero vector
        dimension = geometry.word_dimension(space, word, threads=1)
    facts = {"word": space.words[row], "rank": row + 1, "count": _count(space, word), "dimension": dimension}
    return facts | {"strip": to_jsonable(strip)}


@router.get("/neighbors")
def neighbors(
    space: Model,
    word: Word,
    k: K = 15,
    min_count: Count = None,
    max_count: Count = None,
    pos: str | None = None,
    chance: bool = True,
    format: Format = "json",
) -> Response:
    """The nearest words and, unless `chance` is false, the word's chance level, which is slow the first time."""
    found = space.neighbors(word, k, where=space.select(min_count=min_count, max_count=max_count, pos=pos), threads=1)
    level = None
    if chance and format == "json":
        with suppress(ValueError):  # a corpus too large to shuffle
            level = geometry.chance_level(space, word)
    return reply(_described(space, found), format, "neighbors", chance=level)


@router.get("/filaments")
def filaments(space: Model, word: Word, k: K = 30, format: Format = "json") -> Response:
    """The tree of neighbours, depth first."""
    walk = geometry.filaments(space, word, k, threads=1).walk()
    return reply([node._asdict() | {"depth": len(path)} for node, path in walk], format, "filaments")


@router.get("/contexts")
def contexts(space: Model, word: Word, k: K = 15, relation: str | None = None, format: Format = "json") -> Response:
    """What a word typically occurs with."""
    return reply(space.contexts(word, k, relation=relation, threads=1), format, "contexts")


@router.get("/similarity")
def similarity(space: Model, a: Word, b: Word) -> Any:
    """The cosine and the angle between two words."""
    return {"cosine": space.similarity(a, b), "angle": space.angle(a, b)}


@router.get("/explain")
def explain(space: Model, a: Word, b: Word, k: K = 15, format: Format = "json") -> Response:
    """The shares of the cosine. The last row is their sum."""
    names = "context", "share", "count_a", "count_b"
    return reply(
        [dict(zip(names, row, strict=True)) for row in space.explain(a, b, k, threads=1).rows()], format, "explain"
    )


@router.get("/calculate")
def calculate(space: Model, plus: Terms, minus: Terms, k: K = 15, format: Format = "json") -> Response:
    """The words nearest to a sum and difference of words."""
    return reply(_described(space, space.combine(plus, minus, k, threads=1)), format, "calculation")
