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


def _own_groups(controller: str) -> list[str]:
    """The folders of this process's cgroup and of all above it: in version 2, and for a controller of version 1."""
    try:
        lines = _read(OWN_CGROUPS).splitlines()
    except OSError:
        return []
    folders = []
    for line in lines:
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            root = os.path.join(CGROUPS, controller) if controllers else CGROUPS
            steps = path.strip("/").split("/")
            folders += [os.path.join(root, *steps[:depth]) for depth in range(len(steps) + 1)]
    return folders


def _limits(controller: str, *alternatives: list[str]) -> list[list[int]]:
    """The numbers in each set of control files that one of those folders has."""
    found = []
    for folder in _own_groups(controller):
        for files in alternatives:
            with suppress(OSError, ValueError):  # absent, or "max"
                found.append([int(number) for file in files for number in _read(folder, file).split()])
    return found


@cache
def _cpu_quota() -> int:
    quotas = _limits("cpu", ["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"])
    return min((math.ceil(quota / period) for quota, period in quotas if quota > 0), default=MAX_THREADS)


def thread_count(threads: int | None) -> int:
    """The threads to use: as asked, or what affinity, cgroup quota and OMP_NUM_THREADS allow."""
    if threads is None:
        stated = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        threads = min(cores, _cpu_quota(), int(stated) if stated.isdecimal() and int(stated) else cores)
    threads = check_int("threads", threads, 1, MAX_THREADS)
    return threads if cpu.HAS_OPENMP else 1


@cache
def memory_size() -> int:
    """Bytes of memory in the machine or its container."""
    physical = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return min([physical, *(limit for (limit,) in _limits("memory", ["memory.max"], ["memory.limit_in_bytes"]))])
