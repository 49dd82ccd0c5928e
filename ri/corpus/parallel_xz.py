"""Unpacking a large xz file with the `xz` program, which uses several threads where the standard library uses one.

xopen can run it too, but prints a traceback from its own thread whenever reading stops early.
"""

import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from ri._support.streams import XZ_SIGNATURE


def can_unpack(path: str) -> bool:
    """Whether the program is installed, and the file is what its name says."""
    with open(path, "rb") as file:
        is_xz = file.read(len(XZ_SIGNATURE)) == XZ_SIGNATURE
    return is_xz and shutil.which("xz") is not None


@contextmanager
def unpacked(path: str, threads: int) -> Iterator[IO[bytes]]:
    """The content of a file. A damaged one raises EOFError at the end of the block, as `lzma` would in reading."""
    command = ["xz", "--decompress", "--stdout", f"--threads={threads}", "--", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as xz:
        assert xz.stdout is not None and xz.stderr is not None
        yield xz.stdout
        xz.stdout.close()  # which ends the program by SIGPIPE, if it has more to give
        message = xz.stderr.read().decode(errors="replace").strip()
    if xz.returncode not in (0, -signal.SIGPIPE):
        raise EOFError(message or f"xz ended with status {xz.returncode}")
