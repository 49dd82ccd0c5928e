"""The processors and memory that this process may use."""

import math
import os
from contextlib import suppress
from functools import cache

from ri._native.common import cpu
from ri._support.checks import check_int

CGROUPS = "/sys/fs/cgroup"
OWN_CGROUPS = "/proc/self/cgroup"
MAX_THREADS = 1024


def _read(*path: str) -> str:
    with open(os.path.join(*path)) as file:
        return file.read()


def _cgroup_folders(controller: str) -> list[str]:
    """The folders of this process's cgroup and of all above it: in version 2, and for a controller of version 1."""
    try:
        lines = _read(OWN_CGROUPS).splitlines()
    except OSError:
        return []
    folders = []
    for line in lines:
        _, controllers, path = line.split(":", 2)
        if not controllers:  # version 2 has one tree for all
            root = CGROUPS
        elif controller in controllers.split(","):
            root = os.path.join(CGROUPS, controller)
        else:
            continue
        steps = path.strip("/").split("/")
        folders += [os.path.join(root, *steps[:depth]) for depth in range(len(steps) + 1)]
    return folders


def _cgroup_limits(controller: str, version_2_files: list[str], version_1_files: list[str]) -> list[list[int]]:
    """The numbers in the control files, for each of this process's cgroups that sets a limit."""
    limits = []
    for folder in _cgroup_folders(controller):
        for files in (version_2_files, version_1_files):
            with suppress(OSError, ValueError):  # absent, or "max"
                text = " ".join(_read(folder, file) for file in files)
                limits.append([int(number) for number in text.split()])
    return limits


@cache
def _cpu_quota() -> int:
    """The processors' worth of time that the container gets."""
    limits = _cgroup_limits("cpu", ["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"])
    processors = [math.ceil(quota / period) for quota, period in limits if quota > 0]
    return min(processors, default=MAX_THREADS)


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _omp_num_threads() -> int:
    """The limit that OMP_NUM_THREADS sets. It may be a list, whose first number is for the outermost loops."""
    first = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if first.isdecimal() and int(first) > 0:
        return int(first)
    return MAX_THREADS


def thread_count(threads: int | None) -> int:
    """The threads to use: as asked, or what affinity, cgroup quota and OMP_NUM_THREADS allow."""
    if threads is None:
        threads = min(_usable_cores(), _cpu_quota(), _omp_num_threads())
    threads = check_int("threads", threads, 1, MAX_THREADS)
    return threads if cpu.HAS_OPENMP else 1


@cache
def memory_size() -> int:
    """Bytes of memory in the machine or its container."""
    physical = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    limits = [limit for (limit,) in _cgroup_limits("memory", ["memory.max"], ["memory.limit_in_bytes"])]
    return min([physical, *limits])
