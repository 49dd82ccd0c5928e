"""The processors and memory that this process may use."""

import math
import os
from functools import cache

from ri._native import cpu
from ri._support.checks import whole

CGROUPS = "/sys/fs/cgroup"
MAX_THREADS = 1024


def _read(*path: str) -> str:
    with open(os.path.join(*path)) as file:
        return file.read()


def _limits(*names: str) -> list[list[int]]:
    """The numbers in each set of control files, for this process's cgroup and those above it."""
    try:
        own = _read("/proc/self/cgroup").rpartition("::/")[2].strip().split("/")
    except OSError:
        return []
    found = []
    for depth in range(len(own) + 1):
        for files in names:
            try:
                found.append([int(x) for file in files.split() for x in _read(CGROUPS, *own[:depth], file).split()])
            except (OSError, ValueError):  # absent, or "max"
                continue
    return found


@cache
def _cpu_quota() -> int:
    quotas = _limits("cpu.max", "cpu/cpu.cfs_quota_us cpu/cpu.cfs_period_us")
    return min((math.ceil(quota / period) for quota, period in quotas if quota > 0), default=MAX_THREADS)


def thread_count(threads: int | None) -> int:
    """The threads to use: as asked, or what affinity, cgroup quota and OMP_NUM_THREADS allow."""
    if threads is None:
        stated = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        threads = min(cores, _cpu_quota(), int(stated) if stated.isdecimal() and int(stated) else cores)
    threads = whole("threads", threads, 1, MAX_THREADS)
    return threads if cpu.HAS_OPENMP else 1


@cache
def memory_size() -> int:
    """Bytes of memory in the machine or its container."""
    physical = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return min([physical, *(limit for (limit,) in _limits("memory.max", "memory/memory.limit_in_bytes"))])
