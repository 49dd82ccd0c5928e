"""The patterns of `exclude=`, and the advice to use one."""

import glob
import os
import re
import shlex
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from ri.corpus.sources import STANDARD_INPUT, display_name


def checked_patterns(patterns: Iterable[object]) -> tuple[str, ...]:
    """The patterns as strings that mean the same in any working folder, such as that of a Dask worker."""
    return tuple(map(_checked_pattern, patterns))


def _checked_pattern(pattern: object) -> str:
    if not isinstance(pattern, str | os.PathLike) or not pattern:
        raise ValueError(f"exclude must be a pattern such as '*.pdf', or a list of them, not {pattern!r:.60}")
    text = os.path.expanduser(pattern)
    if text.startswith(("./", "../")):
        text = os.path.join(glob.escape(os.getcwd()), text)
    return os.path.normpath(text)


@lru_cache
def _as_regex(patterns: tuple[str, ...]) -> re.Pattern[str]:
    """For an absolute path that ends as any of the patterns does."""
    anchored = [pattern if os.path.isabs(pattern) else f"/**/{pattern}" for pattern in patterns]
    choices = [glob.translate(pattern, recursive=True, include_hidden=True) for pattern in anchored]
    return re.compile(unicodedata.normalize("NFC", "|".join(choices)), re.IGNORECASE)


def exclusion_test(patterns: tuple[str, ...], inside: str) -> Callable[[str], bool]:
    """Tells whether a pattern fits a file, or a folder that it is in. `inside` and those above it do not count."""
    regex = _as_regex(patterns)
    above = os.path.join(os.path.abspath(inside), "")

    def fits(path: str) -> bool:
        if above.startswith(path.removesuffix(os.sep) + os.sep):
            return False
        composed = unicodedata.normalize("NFC", path)  # macOS decomposes accents
        return bool(regex.match(composed)) or folder_fits(os.path.dirname(path))

    folder_fits = cache(fits)
    return lambda path: fits(os.path.abspath(path))


def or_leave_out(name: str, pattern: str | None = None) -> str:
    """The end of a message: how to do without a file, or without all that fit `pattern`."""
    if name == display_name(STANDARD_INPUT):
        return ""
    what = "such files" if pattern else "it"
    pattern = pattern or glob.escape(name)
    return f", or leave {what} out with exclude={pattern!r} or --exclude {shlex.quote(pattern)}"
