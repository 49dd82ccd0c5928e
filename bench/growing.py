"""Targets for updates, memory budgets and clusters."""

from pathlib import Path

import ri
from bench.inputs import generate
from bench.measure import Result, best, command, peak


def update(inputs):
    text = Path(inputs.school).read_bytes()
    more = inputs.write("more.txt", text[: text.index(b"\n", Path(inputs.general).stat().st_size // 100)])
    space, model, output = ri.build(inputs.general), inputs.folder / "general.ri", inputs.folder / "out.ri"
    times = best(ri.update, space, more), best(ri.build, ri.Corpus(inputs.general, more))
    yield Result("Adding 1% to general.txt, against a rebuild", *times, "<=", 1 / 3)
    ri.save(space, model)
    del space
    times = (
        command("-m", "ri", *job, more, "-o", output)
        for job in (["update", "--force", model], ["build", inputs.general])
    )
    yield Result("The same from file to file", *times, "<=", 0.5)


def budget(inputs):
    job = f"ri.save(ri.build({inputs.general!r}, memory=%r), {str(inputs.folder / 'out.ri')!r})"
    free, tight = peak(job % None), peak(job % "500MB")
    yield Result("general.txt under 500 MB, peak memory against 700 MB", tight[1], 700, "<=", 1, "MB")
    yield Result("The same, time against no budget", tight[0], free[0], "<=", 2)


def scale(inputs):
    rate = peak(f"ri.build({inputs.general!r})")[0] / ri.build(inputs.general).origin.totals.tokens
    for millions in (1, 10, 64, 640):
        tokens = millions * (1000 if inputs.small else 1_000_000) + 20_000 * inputs.small
        path = generate(inputs.folder / "scale.txt", tokens)
        seconds, size = peak(f"ri.build({str(path)!r}, memory='4GB')")
        path.unlink()
        name = f"{millions}M generated tokens under 4 GB (peak {size:,.0f} MB), against general.txt's pace"
        yield Result(name, seconds, rate * tokens, "<=", 2 if millions == 640 else None)


def cluster(inputs):
    from distributed import Client, LocalCluster

    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**settings) as local, Client(local) as client:
        ours = best(ri.build, inputs.general, client=client)
    yield Result("Two Dask workers, against two threads", ours, best(ri.build, inputs.general), "<=", 2)


GROUPS = [update, budget, scale, cluster]
