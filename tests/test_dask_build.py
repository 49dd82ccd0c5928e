import os
import sys
import textwrap
import warnings

import pytest
from helpers import assert_same, treebank

import ri
from ri.corpus import shards
from ri.methods import dask_build

distributed = pytest.importorskip("distributed", reason="needs the dask extra")


@pytest.fixture(scope="module")
def client():
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**settings) as local, distributed.Client(local) as client:
        yield client


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr(dask_build, "SHARD_BYTES", (1000, 30_000))
    monkeypatch.setattr(shards, "SENT_BYTES", 30_000)


@pytest.mark.parametrize("context", ["mixed", "window", "position", "documents", "ngrams"])
def test_a_cluster_gives_the_same_space(client, text_file, context):
    method = ri.RandomIndexing(context=context)
    there, here = ri.build(text_file, method, client=client), ri.build(text_file, method)
    assert_same(there, here)
    assert there.origin.totals == here.origin.totals


def test_other_kinds_of_corpus(client, planted, tmp_path):
    wrapped = tmp_path / "book.txt"
    wrapped.write_text("\n\n".join(textwrap.fill(" ".join(document * 3), 60) for document in planted), newline="\r\n")
    for corpus in (wrapped, planted, list(map(" ".join, planted))):
        assert_same(ri.build(corpus, client=client), ri.build(corpus))
    corpus = ri.Corpus(treebank(tmp_path / "a.conllu", planted[:700]), treebank(tmp_path / "b.conllu", planted[700:]))
    assert_same(ri.build(corpus, ri.Counts(context="arcs"), client=client), ri.build(corpus, ri.Counts(context="arcs")))


def test_the_command(client, run, text_file, space, tmp_path):
    run("build", text_file, "-o", tmp_path / "a.ri", "--scheduler", client.scheduler.address)
    assert_same(ri.load(tmp_path / "a.ri"), space)
    (tmp_path / "bad.txt").write_bytes(b"caf\xe9")
    error = run(
        "build", tmp_path / "bad.txt", "-o", tmp_path / "a.ri", "--scheduler", client.scheduler.address, status=1
    )
    assert "bad.txt, line 1" in error.stderr


def test_a_worker_dies_while_counting_and_another_while_summing(client, text_file, space, tmp_path, monkeypatch):
    def dying_once(function):
        def task(*arguments):
            try:
                open(tmp_path / function.__name__, "x").close()
            except FileExistsError:
                return function(*arguments)
            os.kill(os.getpid(), 9)

        return task

    original = client.submit
    risky = {function: dying_once(function) for function in (dask_build._count, dask_build._add)}
    monkeypatch.setattr(client, "submit", lambda f, *a, **o: original(risky.get(f, f), *a, **o))
    assert_same(ri.build(text_file, client=client), space)
    assert sorted(os.listdir(tmp_path)) == ["_add", "_count"]


def test_a_task_that_kills_every_worker_is_a_plain_error(client, text_file, monkeypatch):
    original = client.submit
    monkeypatch.setattr(client, "submit", lambda *a, **o: original(lambda: os.kill(os.getpid(), 9), pure=False))
    monkeypatch.setattr(dask_build, "SHARD_BYTES", (10**6, 10**7))
    with pytest.raises(OSError, match="workers kept dying"):
        ri.build(text_file, client=client)


def test_a_scheduler_without_workers_or_without_ri(run, text_file, tmp_path, monkeypatch):
    monkeypatch.setattr(dask_build, "CONNECT_SECONDS", 1)
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as empty:
        arguments = ["build", text_file, "-o", tmp_path / "a.ri", "--scheduler", empty.scheduler_address]
        assert "has no workers" in run(*arguments, status=1).stderr
        with distributed.Client(empty) as idle:
            with (
                warnings.catch_warnings(action="error", category=UserWarning),
                pytest.raises(UserWarning, match="no workers"),
            ):
                ri.build(text_file, client=idle)
            monkeypatch.setitem(sys.modules, "ri", None)  # this scheduler runs in this process
            with pytest.raises(ValueError, match="not installed on the Dask scheduler"):
                dask_build.build_on(idle, ri.Corpus(text_file), ri.Counts(), None)
