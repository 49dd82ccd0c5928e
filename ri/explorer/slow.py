"""The API's slow questions. Each kind waits in a lane of its own, and holds up nothing else."""

import os
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse

import ri
from ri._support.machine import thread_count
from ri._support.table import to_jsonable
from ri.explorer.exchange import MAX_K, Format, K, Model, Word, reply
from ri.geometry import Survey
from ri.space.space import Space

LONGEST_QUEUE = 40
SURVEY_WORDS = 60_000

router = APIRouter()


class Busy(OSError):
    pass


class Lanes:
    def __init__(self) -> None:
        self._lanes: dict[str, CapacityLimiter] = defaultdict(lambda: CapacityLimiter(1))
        self._surveys: dict[Space, Survey] = {}
        self._reports: dict[Space, str] = {}

    async def run(self, lane: str, job: Callable[[], Any]) -> Any:
        if self._lanes[lane].statistics().tasks_waiting >= LONGEST_QUEUE:
            raise Busy("too many such requests are waiting; try again in a moment")
        return await to_thread.run_sync(job, abandon_on_cancel=True, limiter=self._lanes[lane])

    def survey(self, space: Space) -> Survey:
        if space not in self._surveys:
            threads = max(thread_count(None) - 1, 1)
            self._surveys[space] = ri.geometry.survey(space, sample=SURVEY_WORDS, threads=threads)
        return self._surveys[space]

    def report(self, space: Space, title: str) -> str:
        if space not in self._reports:
            self._reports[space] = ri.plot.report(self.survey(space), title)
        return self._reports[space]


@router.get("/chance")
async def chance(request: Request, space: Model, word: Word) -> Any:
    """The cosine that a word's nearest neighbour seldom exceeds by chance. The first call builds on shuffled words."""
    level = await request.app.state.slow.run(f"chance {id(space)}", partial(ri.geometry.chance_level, space, word))
    return {"chance": level}


@router.get("/chain")
async def chain(request: Request, space: Model, a: Word, b: Word, format: Format = "json") -> Response:
    """Near neighbours that lead from one word to another."""
    links = await request.app.state.slow.run("chain", partial(ri.geometry.chain, space, a, b, threads=1))
    return reply(links, format, "chain")


@router.get("/lines")
async def lines(request: Request, word: Word, near: str | None = None, k: K = 10, format: Format = "json") -> Response:
    """Lines of the corpus, if the server was given one."""
    if request.app.state.corpus is None:
        raise ValueError("there is no text to quote; start the explorer with --corpus")
    found = await request.app.state.slow.run("lines", partial(request.app.state.corpus.lines, word, near=near, limit=k))
    return reply([line._replace(file=os.path.basename(line.file)) for line in found], format, "lines")


@router.get("/map")
async def word_map(
    request: Request,
    space: Model,
    word: Annotated[list[str], Query(min_length=1, max_length=MAX_K)],
    k: K = 40,
    method: Literal["tsne", "pca"] = "tsne",
    format: Literal["json", "csv", "svg", "png", "pdf"] = "json",
) -> Response:
    """A map of several words, or of one and its k neighbours: coordinates, or a picture."""

    def draw() -> Response:
        from ri.plot import layout, maps, style

        if format == "json" or format == "csv":
            return reply(layout.project(space, word, k, method), format, "map")
        kind = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}[format]
        return Response(style.rendered(maps.map_figure(space, word, k, method), format), media_type=kind)

    return await request.app.state.slow.run("map", draw)


@router.get("/geometry")
async def geometry(request: Request, space: Model, format: Literal["json", "csv", "html"] = "json") -> Response:
    """The geometry of the space, or of a sample of 60,000 words. Its table is the dimension curve."""
    lanes = request.app.state.slow
    if format == "html":
        name = next(name for name, each in request.app.state.spaces.items() if each is space)
        return HTMLResponse(await lanes.run("geometry", partial(lanes.report, space, name)))
    summary = to_jsonable((await lanes.run("geometry", partial(lanes.survey, space))).summary())
    return reply(summary.pop("curve"), format, "dimension", **summary)
