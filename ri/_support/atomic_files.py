"""Writing files that are never seen half written, and locking one that is being rewritten."""

import errno
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO

lazy import portalocker

from ri._support.files import PathLike

ANYONE = 0o666  # the permissions of a new file, before the umask
OPEN_FILES = "/proc/self/fd"
NAME_CHARACTERS = 50  # kept in a temporary name, which then fits in 255 bytes whatever its script


def permissions_from(source: PathLike) -> int:
    """The most that a file made from another may allow. A pipe says nothing about that."""
    mode = os.stat(source).st_mode
    if not stat.S_ISREG(mode):
        return ANYONE
    return (mode | stat.S_IRWXU) & ANYONE


def _real_target(path: PathLike) -> str:
    """The file that a path leads to, through any links."""
    target = os.path.realpath(path)
    if os.path.isdir(target) or os.fspath(path).endswith(os.sep):
        raise IsADirectoryError(errno.EISDIR, f"cannot write {path}: it is a folder; give a file name")
    return target


def _temporary_name(target: str) -> str:
    """A hidden name in the target's folder, since a rename is atomic only within one file system."""
    folder, name = os.path.split(target)
    return os.path.join(folder, f".{name[:NAME_CHARACTERS]}.{os.urandom(4).hex()}.tmp")


def _cannot_write(path: PathLike, error: OSError) -> OSError:
    reason = error.strerror or str(error)
    if error.errno == errno.ENOENT:
        reason = "its folder does not exist"
    return OSError(error.errno, f"cannot write {path}: {reason.lower()}; choose another place")


def _is_stream(path: PathLike) -> bool:
    """Whether a path is a pipe or a device, which must be written to and not replaced."""
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def _create(temporary: str, permissions: int) -> int:
    """A new file. On Linux it has no name yet, so that it goes with the process, however that ends."""
    if hasattr(os, "O_TMPFILE") and os.path.isdir(OPEN_FILES):
        with suppress(OSError):  # not on every file system
            return os.open(os.path.dirname(temporary), os.O_TMPFILE | os.O_WRONLY, permissions)
    return os.open(temporary, os.O_CREAT | os.O_EXCL | os.O_WRONLY, permissions)


def _copy_ownership(descriptor: int, target: str, permissions: int) -> None:
    """Give a new file the owner, group and mode of the one that it replaces, as far as this user may."""
    try:
        old = os.stat(target)
    except FileNotFoundError:
        return
    with suppress(OSError):
        os.fchown(descriptor, -1, old.st_gid)  # first, as only root may change the owner
        os.fchown(descriptor, old.st_uid, -1)
    mode = stat.S_IMODE(old.st_mode) & (permissions | stat.S_IRWXU)
    if os.fstat(descriptor).st_gid != old.st_gid:
        mode &= ~stat.S_IRWXG  # or another group would gain what was meant for the old one
    os.fchmod(descriptor, mode)


def _rename(descriptor: int, temporary: str, target: str) -> None:
    """Put a finished file in its place, and see that the folder's new entry is on disk too."""
    if not os.path.exists(temporary):  # src_dir_fd is not used, but makes Python follow the link
        os.link(f"{OPEN_FILES}/{descriptor}", temporary, src_dir_fd=descriptor)
    os.replace(temporary, target)
    with suppress(OSError):  # a folder that cannot be read or synced; the file is whole all the same
        folder = os.open(os.path.dirname(target), os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def check_writable(path: PathLike) -> None:
    """Fail now if `atomic_write(path)` would fail to start."""
    if _is_stream(path):
        return
    temporary = _temporary_name(_real_target(path))
    try:
        os.close(_create(temporary, ANYONE))
    except OSError as error:
        raise _cannot_write(path, error) from None
    with suppress(FileNotFoundError):
        os.unlink(temporary)


@contextmanager
def atomic_write(path: PathLike, permissions: int = ANYONE) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is complete and on disk. Others get at most `permissions`."""
    if _is_stream(path):
        try:
            with open(path, "wb") as file:
                yield file
        except OSError as error:
            raise _cannot_write(path, error) from None
        return
    target = _real_target(path)
    temporary = _temporary_name(target)
    try:
        with open(temporary, "wb", opener=lambda name, _: _create(name, permissions)) as file:
            _copy_ownership(file.fileno(), target, permissions)
            yield file
            file.flush()
            os.fsync(file.fileno())
            _rename(file.fileno(), temporary, target)
    except OSError as error:
        raise _cannot_write(path, error) from None
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def _lock(file: IO[bytes], on_wait: Callable[[], None]) -> None:
    """Lock an open file until it is closed. Call `on_wait` if someone else has it."""
    try:
        try:
            portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
        except portalocker.AlreadyLocked:
            on_wait()
            portalocker.lock(file, portalocker.LOCK_EX)
    except portalocker.LockException as error:
        raise OSError(
            f"cannot lock {file.name} ({error.__cause__ or error}), so another command's change could be lost; "
            "write to a new file, with -o"
        ) from None


@contextmanager
def file_lock(path: PathLike, on_wait: Callable[[], None]) -> Iterator[None]:
    """Wait for others who are rewriting a file, so that no one's change is lost."""
    while os.path.isfile(path):
        mode = "r+b" if os.access(path, os.W_OK) else "rb"  # NFS locks only what is open for writing
        with open(path, mode) as file:
            _lock(file, on_wait)
            was_replaced = not os.path.samestat(os.fstat(file.fileno()), os.stat(path))
            if not was_replaced:
                yield
                return
    yield  # there is no file yet, and so nothing to lose
