"""The ASGI application: the API's routes, the pages, the error handlers and the safety headers."""

import ipaddress
import socket
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.middleware.trustedhost import TrustedHostMiddleware

import ri
from ri.corpus.corpus import Corpus
from ri.explorer import query_routes, queued_routes
from ri.explorer.job_queues import JobQueues
from ri.explorer.responses import error_response
from ri.explorer.survey_cache import SurveyCache
from ri.space.lexicon import UnknownWord
from ri.space.space import Space

LOOPBACK = "127.0.0.1"
STATIC_FOLDER = Path(__file__).with_name("static")
VIEW_PATHS = ("/", "/word", "/pair", "/calculator", "/map", "/geometry", "/compare")  # see VIEWS in static/views.js
REQUEST_ERRORS = (ValueError, UnknownWord, OSError, RequestValidationError)
RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; frame-ancestors 'self'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def is_loopback(host: str) -> bool:
    return ipaddress.ip_address(socket.gethostbyname(host)).is_loopback


def _warm_up(space: Space) -> None:
    """Read and sum what the first page would otherwise wait for."""
    rows_with_vectors = space._storage.nonzero()
    row = rows_with_vectors[0] if len(rows_with_vectors) > 0 else 0
    word = space.words[row]
    with suppress(ValueError):  # a space without counts has no contexts
        space.contexts(word)


def _index_page() -> Response:
    """Every view is the same page, whose script reads the URL."""
    return FileResponse(STATIC_FOLDER / "index.html")


async def _add_headers(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
    response = await call_next(request)
    response.headers.update(RESPONSE_HEADERS)
    return response


def create_app(spaces: Mapping[str, Space], corpus: Corpus | None = None, host: str = LOOPBACK) -> FastAPI:
    """Make the explorer as an ASGI application, for a server of your own or for a test.

    It is read-only, and has no login. ``/api/openapi.json`` describes its JSON API.

    Parameters
    ----------
    spaces : mapping of str to Space
        The spaces to show, by name. A request that names none gets the first.
    corpus : Corpus, optional
        Text to quote example lines from, on the page of a pair of words.
    host : str, default "127.0.0.1"
        The address that the server will listen on. If that is a loopback address, the application
        answers only requests for `host`, ``127.0.0.1`` or ``localhost``. Otherwise it answers all.

    Returns
    -------
    fastapi.FastAPI
        The application. It listens on nothing until a server runs it.

    See Also
    --------
    serve : Run this application until Ctrl-C.

    Examples
    --------
    >>> from fastapi.testclient import TestClient
    >>> space = ri.Space.from_vectors(["cat", "dog", "car"], [[4, 3], [3, 4], [1, 0]])
    >>> app = ri.explorer.create_app({"tiny": space})
    >>> client = TestClient(app, base_url="http://localhost")
    >>> client.get("/api/complete?prefix=ca").json()
    {'words': ['cat', 'car']}
    >>> round(client.get("/api/similarity?a=cat&b=dog").json()["cosine"], 2)
    0.96
    """
    # FastAPI's own pages of documentation are off, as they load scripts from the network.
    app = FastAPI(title="ri", version=ri.__version__, docs_url=None, redoc_url=None, openapi_url="/api/openapi.json")
    app.state.spaces = dict(spaces)
    app.state.corpus = corpus
    app.state.queues = JobQueues()
    app.state.surveys = SurveyCache()
    for space in spaces.values():
        _warm_up(space)

    app.include_router(query_routes.router, prefix="/api")
    app.include_router(queued_routes.router, prefix="/api")
    app.mount("/static", StaticFiles(directory=STATIC_FOLDER))
    for path in VIEW_PATHS:
        app.add_api_route(path, _index_page, methods=["GET"], include_in_schema=False)

    for error_type in REQUEST_ERRORS:
        app.add_exception_handler(error_type, error_response)
    app.middleware("http")(_add_headers)
    if is_loopback(host):  # or any web page could read the models, by pointing its own name here (DNS rebinding)
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=[host, LOOPBACK, "localhost"])
    return app
