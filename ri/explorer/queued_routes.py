"""The API's slow routes, whose work waits in a job queue. Their docstrings appear in /api/openapi.json."""

import os
from functools import partial
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

import ri
from ri._support.table import Table
from ri.corpus.corpus import Corpus
from ri.explorer.job_queues import JobQueues
from ri.explorer.parameters import ChosenSpace, RowLimit, TableFormat, Word, Words
from ri.explorer.responses import table_response
from ri.explorer.survey_cache import SurveyCache
from ri.space.space import Space
lazy from ri.plot import layout, maps, style

MapFormat = Literal["json", "csv", "svg", "png", "pdf"]
DEFAULT_MAPPED_NEIGHBORS = 40  # static/views.js shows it in an empty field
PICTURE_MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}

router = APIRouter()


def _queues(request: Request) -> JobQueues:
    return request.app.state.queues


def _model_name(request: Request, space: Space) -> str:
    return next(name for name, served in request.app.state.spaces.items() if served is space)


def _map_response(space: Space, words: list[str], k: int, method: str, format: MapFormat) -> Response:
    if format == "json" or format == "csv":
        return table_response(layout.project(space, words, k, method), format, file_stem="map")
    figure = maps.map_figure(space, words, k, method)
    return Response(style.rendered(figure, format), media_type=PICTURE_MEDIA_TYPES[format])


@router.get("/chance")
async def chance(request: Request, space: ChosenSpace, word: Word) -> Any:
    """The cosine that a word's nearest neighbour seldom exceeds by chance. The first call builds on shuffled words."""
    queue = f"chance {id(space)}"  # one for each space, so that its first call holds up no other space
    level = await _queues(request).run(queue, partial(ri.geometry.chance_level, space, word))
    return {"chance": level}


@router.get("/chain")
async def chain(request: Request, space: ChosenSpace, a: Word, b: Word, format: TableFormat = "json") -> Response:
    """Near neighbours that lead from one word to another."""
    links = await _queues(request).run("chain", partial(ri.geometry.chain, space, a, b, threads=1))
    return table_response(links, format, file_stem="chain")


@router.get("/lines")
async def lines(
    request: Request, word: Word, near: str | None = None, k: RowLimit = 10, format: TableFormat = "json"
) -> Response:
    """Lines of the corpus, if the server was given one."""
    corpus: Corpus | None = request.app.state.corpus
    if corpus is None:
        raise ValueError("there is no text to quote; start the explorer with --corpus")
    found = await _queues(request).run("lines", partial(corpus.lines, word, near=near, limit=k))
    without_folders = [line._replace(file=os.path.basename(line.file)) for line in found]
    return table_response(Table(without_folders, found.columns), format, file_stem="lines")


@router.get("/map")
async def word_map(
    request: Request,
    space: ChosenSpace,
    word: Words,
    k: RowLimit = DEFAULT_MAPPED_NEIGHBORS,
    method: Literal["tsne", "pca"] = "tsne",
    format: MapFormat = "json",
) -> Response:
    """A map of several words, or of one and its k neighbours: coordinates, or a picture."""
    return await _queues(request).run("map", partial(_map_response, space, word, k, method, format))


@router.get("/geometry")
async def geometry(request: Request, space: ChosenSpace, format: Literal["json", "csv", "html"] = "json") -> Response:
    """The geometry of the space, or of a sample of 60,000 words. Its table is the dimension curve."""
    cache: SurveyCache = request.app.state.surveys
    if format == "html":
        title = _model_name(request, space)
        page = await _queues(request).run("geometry", partial(cache.report, space, title))
        return HTMLResponse(page)
    survey = await _queues(request).run("geometry", partial(cache.survey, space))
    summary = survey.summary()
    curve = summary.pop("curve")
    return table_response(curve, format, file_stem="dimension", **summary)
