"""The rules that keep the benchmarks fair."""

import math
from collections import Counter

import pytest
from click.testing import CliRunner
from threadpoolctl import threadpool_info, threadpool_limits

from bench import timing
from bench.runner import command_for
from bench.targets import cost, lead, speedup


@pytest.fixture(autouse=True)
def usual_conditions(monkeypatch):
    monkeypatch.delenv("OPENBLAS_CORETYPE", raising=False)


def run_group(group):
    return CliRunner().invoke(command_for([group]), catch_exceptions=False)


@pytest.mark.parametrize(
    ("result", "status"),
    [
        (speedup("fast", 1, 10, at_least=10), 0),
        (speedup("slow", 1, 9, at_least=10), 1),
        (cost("cheap", 2, 1, at_most=2), 0),
        (cost("dear", 3, 1, at_most=2), 1),
        (cost("no target", 100, 1), 0),
        (lead("near enough", 0.495, 0.5, at_least=-0.01), 0),
        (lead("worse", 0.48, 0.5, at_least=-0.01), 1),
        (lead("no score", math.nan, 0.5, at_least=0), 1),
    ],
)
def test_a_missed_target_shows_in_the_exit_status(result, status):
    outcome = run_group(lambda inputs: [result, speedup("a later row", 1, 2)])
    assert outcome.exit_code == status
    assert "a later row" in outcome.stdout
    assert (result.name in outcome.stderr) == bool(status)


def test_a_forced_blas_kernel_is_refused(monkeypatch):
    monkeypatch.setenv("OPENBLAS_CORETYPE", "Haswell")
    outcome = run_group(lambda inputs: [])
    assert outcome.exit_code == 2
    assert "OPENBLAS_CORETYPE" in outcome.stderr


def test_a_run_stops_if_the_threads_change(monkeypatch):
    monkeypatch.setattr(timing, "THREADS", 2)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    outcome = run_group(lambda inputs: [speedup("a row", 1, 2)])
    assert outcome.exit_code == 1
    assert "no longer had 2 threads for: a row" in outcome.stderr


def test_peers_get_as_many_threads_as_ri():
    seen = set()

    def group(inputs):
        seen.update(pool["num_threads"] for pool in threadpool_info())
        return []

    with threadpool_limits(timing.THREADS + 1):
        run_group(group)
    assert seen == {timing.THREADS}


@pytest.mark.parametrize(("peer_seconds", "runs"), [(0.001, 200), (0.25, 12), (10, 3), (130, 1)])
def test_both_sides_are_run_equally_often(peer_seconds, runs, monkeypatch):
    seconds = {"ours": 0.0001, "peer": peer_seconds}
    counted = Counter()

    def seconds_of(side):
        counted[side] += 1
        return seconds[side]

    monkeypatch.setattr(timing, "seconds_of", seconds_of)
    assert timing.best_times("ours", "peer") == [0.0001, peer_seconds]
    assert counted == {"ours": runs, "peer": runs}
