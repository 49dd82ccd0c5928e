"""Timing, peak memory, and a result beside its target."""

import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

PATIENCE = 3.0  # seconds spent on repeating one measurement


class Result(NamedTuple):
    """`ours` against `other`. The target is a speed-up (>=) or a cost (<=), or absent."""

    name: str
    ours: float
    other: float
    relation: str = ">="
    target: float | None = None
    unit: str = "s"

    @property
    def ratio(self):
        if self.unit == "score":
            return self.ours - self.other
        return self.other / self.ours if self.relation == ">=" else self.ours / self.other

    def __str__(self):
        goal = ""
        if self.target is not None:
            met = self.ratio >= self.target if self.relation == ">=" else self.ratio <= self.target
            goal = f"{self.relation} {self.target:.3g}" + " MISSED" * (not met)
        ratio = f"{self.ratio:+.3f}" if self.unit == "score" else f"{self.ratio:.3g}x"
        unit = "" if self.unit == "score" else f" {self.unit}"
        return f"| {self.name} | {self.ours:.3g}{unit} | {self.other:.3g}{unit} | {ratio} | {goal} |"


def timed(function, *arguments, **options):
    """(seconds, result) of one call."""
    began = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - began, result


def best(function, *arguments, **options):
    """The least time of up to 200 calls, repeated while patience lasts, and longer for the first three."""
    times = []
    while not times or (len(times) < 200 and sum(times) < PATIENCE * (5 if len(times) < 3 else 1)):
        times.append(timed(function, *arguments, **options)[0])
    return min(times)


def command(*arguments):
    return best(subprocess.run, [sys.executable, *map(str, arguments)], check=True, capture_output=True)


def peak(code):
    """(seconds, peak resident megabytes) of a new process that runs some code."""
    report = "print([line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line][0])"
    arguments = [sys.executable, "-c", f"import ri\nfrom bench import peers\n{code}\n{report}"]
    root = Path(__file__).resolve().parents[1]
    arguments[2] = f"import sys; sys.path.append({str(root)!r})\n{arguments[2]}"
    seconds, done = timed(subprocess.run, arguments, check=True, stdout=subprocess.PIPE)
    return seconds, int(done.stdout.split()[-1]) * 1024 / 1e6
