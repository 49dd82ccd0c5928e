"""Running the explorer: the socket, the server and the browser."""

import socket
import sys
import webbrowser
from collections.abc import Mapping

from ri._support.checks import import_optional
from ri.corpus.corpus import Corpus
from ri.explorer.app import LOOPBACK, create_app, is_loopback
from ri.space.space import Space

DEFAULT_PORT = 8765
ANY_FREE_PORT = 0
SHUTDOWN_SECONDS = 1  # that unfinished requests get after Ctrl-C


def _listen(host: str, port: int | None) -> socket.socket:
    if port is None:
        try:
            return _listen(host, DEFAULT_PORT)
        except OSError:
            return _listen(host, ANY_FREE_PORT)
    try:
        return socket.create_server((host, port))
    except OSError as error:
        raise OSError(f"cannot listen on {host}:{port} ({error.strerror}); choose another --host or --port") from None


def _announce(url: str, host: str) -> None:
    message = f"Exploring at {url} (Ctrl-C to stop)."
    if not is_loopback(host):
        message += " Anyone who can reach that address can read these models."
    print(message, file=sys.stderr, flush=True)


def serve(
    spaces: Mapping[str, Space],
    corpus: Corpus | None = None,
    *,
    host: str = LOOPBACK,
    port: int | None = None,
    browser: bool = True,
) -> None:
    """Show some spaces in the browser, until Ctrl-C.

    This is what ``ri explore`` does. The address is printed on standard error.

    Parameters
    ----------
    spaces : mapping of str to Space
        The spaces to show, by name. The pages open with the first.
    corpus : Corpus, optional
        Text to quote example lines from, on the page of a pair of words.
    host : str, default "127.0.0.1"
        The address to listen on. There is no login, so with one that is not a loopback address,
        anyone who can reach it can read the spaces and the corpus.
    port : int, optional
        The port to listen on, or 0 for any free one. By default 8765, or any free one if that is taken.
    browser : bool, default True
        Open the first page in a web browser.

    Raises
    ------
    OSError
        If it cannot listen on `host` and `port`.

    See Also
    --------
    create_app : The same explorer, for a server of your own.

    Examples
    --------
    >>> texts = ["the cat drinks milk", "the dog drinks milk", "a bus needs fuel"] * 5
    >>> space = ri.build(texts)
    >>> ri.explorer.serve({"pets": space}, ri.Corpus(texts))  # doctest: +SKIP
    Exploring at http://127.0.0.1:8765/ (Ctrl-C to stop).
    """
    uvicorn = import_optional("uvicorn", "uvicorn")
    # The socket is opened first: that tells the port, and the browser's request waits there until the server runs.
    with _listen(host, port) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # send a small response without waiting
        app = create_app(spaces, corpus, host)
        actual_port = listener.getsockname()[1]
        url = f"http://{host}:{actual_port}/"
        _announce(url, host)
        if browser:
            webbrowser.open(url)
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=SHUTDOWN_SECONDS)
        uvicorn.Server(config).run([listener])
