"""Measure time and peak memory. Whatever is compared gets the same threads and the same number of runs."""

import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ri._support.machine import thread_count

THREADS = thread_count(None)  # what ri takes by default, and so what each peer is given

REPEAT_SECONDS = 3  # the slowest of the calls that are compared is repeated for about this long,
FEWEST_RUNS = 3  # but within these limits
MOST_RUNS = 200
SINGLE_RUN_SECONDS = 15  # if it takes longer than this, each call is run once

PROJECT = Path(__file__).resolve().parents[1]
PRINT_PEAK_KILOBYTES = "print([line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line][0])"


def timed(function, *arguments, **options):
    """(seconds, result) of one call."""
    start = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - start, result


def seconds_of(call):
    return timed(call)[0]


def run_count(slowest):
    if slowest > SINGLE_RUN_SECONDS:
        return 1
    runs = max(FEWEST_RUNS, int(REPEAT_SECONDS / slowest))
    return min(runs, MOST_RUNS)


def best_times(*calls):
    """The least time of each call, over a number of runs that is the same for all.

    A call's repeats follow each other, because the threads of one library spin for a while after its work,
    and would take the cores from another.
    """
    times = [[seconds_of(call)] for call in calls]
    runs = run_count(slowest=max(first for (first,) in times))
    for call, its_times in zip(calls, times, strict=True):
        its_times += [seconds_of(call) for _ in range(runs - 1)]
    return [min(its_times) for its_times in times]


def python(*arguments):
    """A call that runs a new interpreter."""
    return partial(subprocess.run, [sys.executable, *map(str, arguments)], check=True, capture_output=True)


def ri_command(*arguments):
    return python("-m", "ri", *arguments)


import_numpy = python("-c", "import numpy")  # the least that a command could cost


class Usage(NamedTuple):
    seconds: float
    megabytes: float  # resident, at the peak


def usage_of(code):
    """What a new process takes to run some code, which may use `ri` and import from `bench`."""
    program = f"import sys; sys.path.append({str(PROJECT)!r}); import ri\n{code}\n{PRINT_PEAK_KILOBYTES}"
    seconds, process = timed(subprocess.run, [sys.executable, "-c", program], check=True, stdout=subprocess.PIPE)
    kilobytes = int(process.stdout.split()[-1])
    return Usage(seconds, kilobytes * 1024 / 1e6)
