"""From paths, folders, patterns and archives to the files in them."""

import errno
import glob
import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from operator import attrgetter
from typing import IO, NamedTuple

from ri._support.files import suffixes, unpacked, unpacking
from ri._support.machine import thread_count

STANDARD_INPUT = "-"
LARGE_FILE = 1 << 22  # worth starting a process for
CLUTTER = {"__MACOSX", "Thumbs.db", "desktop.ini", "__pycache__"}


class Source(NamedTuple):
    """One file, or one member of a zip archive."""

    name: str
    archive: object = None
    member: str = ""

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with unpacking(self.name), ExitStack() as stack:
            if self.name == STANDARD_INPUT:
                yield unpacked(sys.stdin.buffer)
                return
            if self.archive is None:
                file: IO[bytes] = stack.enter_context(open(self.name, "rb"))
            else:
                try:
                    file = stack.enter_context(self.archive.open(self.member))  # type: ignore[attr-defined]
                except RuntimeError as error:  # a password, or a compression that Python lacks
                    raise ValueError(f"cannot read {self.name}: {error}; unpack it first") from None
            if suffixes(self.name)[1]:
                large = self.archive is None and os.path.getsize(self.name) > LARGE_FILE
                threads = thread_count(None) if large and self.name.lower().endswith(".xz") else 0
                file = io.BufferedReader(stack.enter_context(unpacked(file, threads=threads)))  # type: ignore[type-var]
            yield file


def _is_clutter(name: str) -> bool:
    """Hidden files, what systems and editors leave behind, and ri's own models."""
    return name.startswith((".", "~$")) or name.endswith((".ri", "~")) or name in CLUTTER


def _walk(folder: str, seen: set[str]) -> Iterator[str]:
    if (real := os.path.realpath(folder)) in seen:  # a link to a folder that was read already
        return
    seen.add(real)
    with os.scandir(folder) as scan:
        entries = sorted([entry for entry in scan if not _is_clutter(entry.name)], key=attrgetter("name"))
    for entry in entries:
        if entry.is_dir():
            yield from _walk(entry.path, seen)
        else:
            yield entry.path


def files_at(path: str) -> list[str]:
    """The files that a path names, in a fixed order."""
    path = os.path.expanduser(path)
    if path == STANDARD_INPUT or (os.path.exists(path) and not os.path.isdir(path)):
        return [path]
    matches = [path] if os.path.isdir(path) else sorted(glob.glob(path[:4096], recursive=True))
    if not matches:
        hint = "to pass text itself, put it in a list" if " " in path else "check the path"
        raise FileNotFoundError(errno.ENOENT, f"no file or folder matches {path[:200]!r}; {hint}")
    seen: set[str] = set()
    found = [file for match in matches for file in (_walk(match, seen) if os.path.isdir(match) else [match])]
    if not found:
        raise ValueError(f"{path} holds no files; name a folder with text in it")
    return found if len(matches) == 1 else list(dict.fromkeys(found))


def members_of(path: str) -> Iterator[Source]:
    import zipfile

    with unpacking(path):
        archive = zipfile.ZipFile(path)
    with archive:
        for name in sorted(archive.namelist()):
            if not name.endswith("/") and not any(_is_clutter(p) for p in name.split("/") if p != "."):
                yield Source(f"{path}/{name}", archive, name)
