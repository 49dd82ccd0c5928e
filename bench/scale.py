"""Large work: updates, memory budgets, growth with the corpus, and clusters."""

import os
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from unittest import mock

from distributed import Client, LocalCluster

import ri
from bench.generated_text import generate_text
from bench.targets import cost
from bench.timing import THREADS, best_times, ri_command, usage_of


def update(inputs):
    text = Path(inputs.school).read_bytes()
    hundredth = os.path.getsize(inputs.general) // 100
    more = inputs.write("more.txt", text[: text.index(b"\n", hundredth)])
    space = ri.build(inputs.general)
    times = best_times(partial(ri.update, space, more), partial(ri.build, ri.Corpus(inputs.general, more)))
    yield cost("Adding 1% to general.txt, against a rebuild", *times, at_most=1 / 3)

    model = inputs.saved("general", space)
    del space
    output = inputs.folder / "out.ri"
    times = best_times(
        ri_command("update", "--force", model, more, "-o", output),
        ri_command("build", inputs.general, more, "-o", output),
    )
    yield cost("The same from file to file", *times, at_most=0.5)


def budget(inputs):
    output = str(inputs.folder / "out.ri")
    free = usage_of(f"ri.save(ri.build({inputs.general!r}), {output!r})")
    tight = usage_of(f"ri.save(ri.build({inputs.general!r}, memory='500MB'), {output!r})")
    yield cost("general.txt under 500 MB, peak memory against 700 MB", tight.megabytes, 700, at_most=1, unit="MB")
    yield cost("The same, time against no budget", tight.seconds, free.seconds, at_most=2)


def growth(inputs):
    general_tokens = ri.build(inputs.general).origin.totals.tokens
    seconds_per_token = usage_of(f"ri.build({inputs.general!r})").seconds / general_tokens
    for millions, at_most in [(1, None), (10, None), (64, None), (640, 2)]:
        tokens = 20_000 + millions * 1000 if inputs.small else millions * 1_000_000
        path = generate_text(inputs.folder / "growth.txt", tokens)
        usage = usage_of(f"ri.build({str(path)!r}, memory='4GB')")
        path.unlink()
        name = f"{millions}M generated tokens under 4 GB (peak {usage.megabytes:,.0f} MB), against general.txt's pace"
        yield cost(name, usage.seconds, seconds_per_token * tokens, at_most=at_most)


@contextmanager
def local_cluster():
    """A worker for each thread. Starting them sets OMP_NUM_THREADS=1 in this process too, so that is undone."""
    with mock.patch.dict(os.environ):
        workers = LocalCluster(n_workers=THREADS, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with workers, Client(workers) as client:
        yield client


def cluster(inputs):
    with local_cluster() as client:
        times = best_times(partial(ri.build, inputs.general, client=client), partial(ri.build, inputs.general))
    yield cost(f"{THREADS} Dask workers, against {THREADS} threads", *times, at_most=2)


GROUPS = [update, budget, growth, cluster]
