"""A build on a Dask cluster equals a local one, even if workers die."""

import os
import signal
import sys
import tarfile
import textwrap
import warnings
from unittest import mock

import pytest
from helpers import assert_same, treebank, write

import ri
from ri.corpus import shards
from ri.methods import dask_build

distributed = pytest.importorskip("distributed", reason="needs the dask extra")


@pytest.fixture(scope="module")
def client():
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**settings) as local, distributed.Client(local) as client:
        yield client


@pytest.fixture(scope="module", autouse=True)
def own_environment():
    """Starting a worker sets OMP_NUM_THREADS=1 in this process too, which would leave later tests one thread."""
    with mock.patch.dict(os.environ):
        yield


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr(dask_build, "SMALLEST_SHARD", 1000)
    monkeypatch.setattr(dask_build, "LARGEST_SHARD", 30_000)
    monkeypatch.setattr(shards, "SENT_BYTES", 30_000)


@pytest.mark.parametrize("context", ["mixed", "window", "position", "documents", "ngrams"])
def test_a_cluster_gives_the_same_space(client, text_file, context):
    method = ri.RandomIndexing(context=context)
    there = ri.build(text_file, method, client=client)
    here = ri.build(text_file, method)
    assert_same(there, here)
    assert there.origin.totals == here.origin.totals


def test_paragraphs_and_iterables_give_the_same_space(client, planted, tmp_path):
    wrapped = tmp_path / "book.txt"
    paragraphs = [textwrap.fill(" ".join(document * 3), 60) for document in planted]
    wrapped.write_text("\n\n".join(paragraphs), newline="\r\n")
    strings = [" ".join(document) for document in planted]
    for corpus in (wrapped, planted, strings):
        assert_same(ri.build(corpus, client=client), ri.build(corpus))


def test_files_that_are_more_than_plain_text_are_not_cut_into_spans(client, text_file, space, tmp_path):
    text = text_file.read_text()
    marker = "*** {} OF THE PROJECT GUTENBERG EBOOK TOPICS ***"
    book = "\n".join(["the header", marker.format("START"), text, marker.format("END"), "the licence"])
    page = "<html><script>the script</script><p>" + text.replace("\n", "<p>")
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.add(text_file, "a.txt")
        archive.add(text_file, "notes/b.txt")
    for path in (write(tmp_path / "book.txt", book), write(tmp_path / "page.txt", page), tmp_path / "a.tar"):
        corpus = ri.Corpus(path, exclude="notes")
        there = ri.build(corpus, client=client)
        assert_same(there, space)
        assert there.origin.totals == ri.build(corpus).origin.totals


def test_treebanks_give_the_same_space(client, planted, tmp_path):
    corpus = ri.Corpus(treebank(tmp_path / "a.conllu", planted[:700]), treebank(tmp_path / "b.conllu", planted[700:]))
    method = ri.Counts(context="arcs")
    assert_same(ri.build(corpus, method, client=client), ri.build(corpus, method))


def test_the_command_builds_on_a_scheduler_and_reports_its_errors(client, run, text_file, space, tmp_path):
    options = ["-o", tmp_path / "a.ri", "--scheduler", client.scheduler.address]
    run("build", text_file, *options)
    assert_same(ri.load(tmp_path / "a.ri"), space)
    (tmp_path / "bad.txt").write_bytes(b"caf\xe9")
    error = run("build", tmp_path / "bad.txt", *options, status=1)
    assert "bad.txt, line 1" in error.stderr


def test_a_worker_dies_while_counting_and_another_while_summing(client, text_file, space, tmp_path, monkeypatch):
    def dying_once(function):
        """The first worker to run it leaves a file as a mark, and dies."""

        def task(*arguments):
            try:
                open(tmp_path / function.__name__, "x").close()
            except FileExistsError:
                return function(*arguments)
            os.kill(os.getpid(), signal.SIGKILL)

        return task

    submit = client.submit

    def risky_submit(function, *arguments, **options):
        if function in (dask_build._count_shard, dask_build._sum_block):
            function = dying_once(function)
        return submit(function, *arguments, **options)

    monkeypatch.setattr(client, "submit", risky_submit)
    assert_same(ri.build(text_file, client=client), space)
    assert sorted(os.listdir(tmp_path)) == ["_count_shard", "_sum_block"]


def test_a_task_that_kills_every_worker_is_a_plain_error(client, text_file, monkeypatch):
    submit = client.submit

    def deadly_submit(*arguments, **options):
        return submit(lambda: os.kill(os.getpid(), signal.SIGKILL), pure=False)

    monkeypatch.setattr(client, "submit", deadly_submit)
    monkeypatch.setattr(dask_build, "SMALLEST_SHARD", 10**6)  # so that there is only one task
    monkeypatch.setattr(dask_build, "LARGEST_SHARD", 10**7)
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
                dask_build.build_on_cluster(idle, ri.Corpus(text_file), ri.Counts(), None)


def test_selections_and_phrases_give_the_same_space(client, planted, tmp_path):
    rows = [
        f'{number % 3},"{" ".join(document)} {"civil rights" if number % 5 else ""}"'
        for number, document in enumerate(planted)
    ]
    path = tmp_path / "a.csv"
    path.write_text("\n".join(["group,text", *rows, "1,"]))
    for phrases in (["civil rights", "of the"], "auto"):
        whole = ri.Corpus(path, phrases=phrases)
        for corpus in (whole, whole.where(group=1)):
            there = ri.build(corpus, client=client)
            here = ri.build(corpus)
            assert_same(there, here)
            assert there.origin.totals == here.origin.totals
            assert there.origin.tokenizer == here.origin.tokenizer
            assert "civil_rights" in there
