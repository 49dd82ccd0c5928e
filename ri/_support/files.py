"""Reading files that may be compressed, and writing files that are never seen half written."""

import errno
import fcntl
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, cast

PathLike = str | os.PathLike[str]
COMPRESSIONS = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst"}


def suffixes(name: str) -> tuple[str, str | None]:
    """A file name's lower-cased extension, and the compression that follows it."""
    stem, dot, extension = name.lower().rpartition(".")
    if dot + extension in COMPRESSIONS:
        return "." + stem.rpartition(".")[2], COMPRESSIONS[dot + extension]
    return dot + extension, None


def unpacked(file: IO[bytes], compression: str | None = None, mode: str = "rb", threads: int = 0) -> IO[bytes]:
    """The content of a file. In reading, the compression is told from the first bytes.

    With threads, xopen runs a parallel program for it where the machine has one.
    """
    from xopen import xopen

    return cast(IO[bytes], cast(Any, xopen)(file, mode, threads=threads, format=compression))


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    """Name the file in the errors of decompressors, which share no base class."""
    try:
        yield
    except Exception as error:
        origin = type(error).__module__.lower()
        packers = ("zlib", "lzma", "zstd", "zipfile", "gzip", "isal")
        if (
            isinstance(error, EOFError)
            or any(p in origin for p in packers)
            or (isinstance(error, OSError) and error.errno is None)
        ):
            raise ValueError(f"{name} is cut short or damaged ({error}); get a whole copy") from None
        raise


def _sibling(path: PathLike) -> tuple[str, str]:
    target = os.path.realpath(path)
    if os.path.isdir(target) or os.fspath(path).endswith(os.sep):
        raise IsADirectoryError(errno.EISDIR, f"cannot write {path}: it is a folder; give a file name")
    folder, name = os.path.split(target)
    return target, os.path.join(folder, f".{name[:50]}.{os.urandom(4).hex()}.tmp")


def _cannot_write(path: PathLike, error: OSError) -> OSError:
    reason = "its folder does not exist" if error.errno == errno.ENOENT else (error.strerror or str(error))
    return OSError(error.errno, f"cannot write {path}: {reason.lower()}; choose another place")


def _is_stream(path: PathLike) -> bool:
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def check_writable(path: PathLike) -> None:
    """Fail now if `replacing(path)` would fail to start."""
    if _is_stream(path):
        return
    temporary = _sibling(path)[1]
    try:
        os.close(os.open(temporary, os.O_CREAT | os.O_EXCL | os.O_WRONLY))
    except OSError as error:
        raise _cannot_write(path, error) from None
    os.unlink(temporary)


@contextmanager
def replacing(path: PathLike) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path`, and its permissions, once it is complete and on disk."""
    if _is_stream(path):  # a pipe or a device must be written to, not replaced
        with open(path, "wb") as file:
            yield file
        return
    target, temporary = _sibling(path)
    try:
        with open(temporary, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(temporary, stat.S_IMODE(os.stat(target).st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, target)
    except OSError as error:
        raise _cannot_write(path, error) from None
    finally:
        with suppress(OSError):
            os.unlink(temporary)


@contextmanager
def exclusive(path: PathLike) -> Iterator[None]:
    """Wait for others who are rewriting a file, so that no one's change is lost."""
    while os.path.isfile(path):
        with open(path, "rb") as file:
            with suppress(OSError):  # some network file systems have no locks
                fcntl.flock(file, fcntl.LOCK_EX)
            if os.path.samestat(os.fstat(file.fileno()), os.stat(path)):  # and not replaced meanwhile
                yield
                return
    yield
