"""The application around the API: static files, errors, safety headers, and the socket."""

import ipaddress
import socket
import sys
import webbrowser
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.middleware.trustedhost import TrustedHostMiddleware

import ri
from ri._support.checks import import_optional
from ri.corpus.corpus import Corpus
from ri.explorer import quick, slow
from ri.space.lexicon import UnknownWord
from ri.space.space import Space

STATIC = Path(__file__).with_name("static")
VIEWS = ("", "word", "pair", "calculator", "map", "geometry", "compare")
DEFAULT_PORT = 8765
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; frame-ancestors 'self'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def _is_loopback(host: str) -> bool:
    return ipaddress.ip_address(socket.gethostbyname(host)).is_loopback


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, UnknownWord):
        return JSONResponse({"error": str(error), "word": error.word, "suggestions": error.suggestions}, 404)
    if isinstance(error, RequestValidationError):
        return JSONResponse({"error": "; ".join(f"{e['loc'][1]}: {e['msg']}" for e in error.errors()[:3])}, 400)
    return JSONResponse({"error": str(error)}, 503 if isinstance(error, slow.Busy) else 400)


def create_app(spaces: Mapping[str, Space], corpus: Corpus | None = None, host: str = "127.0.0.1") -> FastAPI:
    """The explorer as an ASGI application. On loopback it answers only to loopback names."""
    app = FastAPI(title="ri", version=ri.__version__, docs_url=None, redoc_url=None, openapi_url="/api/openapi.json")
    app.state.spaces, app.state.corpus, app.state.slow = dict(spaces), corpus, slow.Lanes()
    for space in spaces.values():
        quick.warm_up(space)
    for kind in (ValueError, UnknownWord, OSError, RequestValidationError):
        app.add_exception_handler(kind, _refusal)
    app.include_router(quick.router, prefix="/api")
    app.include_router(slow.router, prefix="/api")
    app.mount("/static", StaticFiles(directory=STATIC))
    for view in VIEWS:
        app.get(f"/{view}", include_in_schema=False)(lambda: FileResponse(STATIC / "index.html"))

    @app.middleware("http")
    async def add_headers(request: Request, respond: Any) -> Response:
        response = await respond(request)
        response.headers.update(HEADERS)
        return response

    if _is_loopback(host):  # or any web page could read the models, by pointing its own name here
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=[host, "127.0.0.1", "localhost"])
    return app


def _listen(host: str, port: int | None) -> socket.socket:
    try:
        return socket.create_server((host, DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        raise OSError(f"cannot listen on {host}:{port} ({error.strerror}); choose another --host or --port") from None


def serve(
    spaces: Mapping[str, Space],
    corpus: Corpus | None = None,
    *,
    host: str = "127.0.0.1",
    port: int | None = None,
    browser: bool = True,
) -> None:
    """Serve until Ctrl-C, on port 8765 or any free one."""
    uvicorn = import_optional("uvicorn", "uvicorn")
    with _listen(host, port) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        app, address = create_app(spaces, corpus, host), f"http://{host}:{listener.getsockname()[1]}/"
        reach = "" if _is_loopback(host) else " Anyone who can reach that address can read these models."
        print(f"Exploring at {address} (Ctrl-C to stop).{reach}", file=sys.stderr, flush=True)
        if browser:
            webbrowser.open(address)
        uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)).run([listener])
