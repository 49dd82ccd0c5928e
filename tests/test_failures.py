"""Whatever fails, and wherever, the process stays sound and the message is plain."""

import gc
import itertools
import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager, nullcontext

import numpy as np
import pytest
from helpers import random_documents

import ri
from ri import _native
from ri._native.common import cpu
from ri._support.resources import Resources

TEXT = random_documents(np.random.default_rng(0), 60, 400, 600)
OPERATIONS = {
    "build": lambda space, folder: ri.build(TEXT, ri.RandomIndexing(back_off=0.5), memory="1MB"),
    "documents": lambda space, folder: ri.build(TEXT, ri.SVD(context="documents", dim=5)),
    "ngrams": lambda space, folder: ri.build(TEXT, ri.Counts(context="ngrams")),
    "glove": lambda space, folder: ri.build(TEXT, ri.GloVe(dim=8, epochs=1)),
    "skipgram": lambda space, folder: ri.build(TEXT, ri.SkipGram(dim=8, epochs=1)),
    "update": lambda space, folder: ri.update(space, TEXT),
    "merge": lambda space, folder: ri.merge([space, space], memory="1MB"),
    "embed": lambda space, folder: space.embed([["sea1", "law2"]] * 50),
    "graph": lambda space, folder: space.neighbor_graph(),
    "angles": lambda space, folder: ri.geometry.angles(space),
    "export": lambda space, folder: ri.export(space, folder / "a.vec", dim=5),
}


def fail_at(step, monkeypatch):
    """Interrupt the work as it reports its slab of this number."""
    steps = itertools.count()

    def advance(*report):
        if next(steps) == step:
            raise KeyboardInterrupt

    monkeypatch.setattr(Resources, "progress_bar", lambda *arguments: nullcontext(advance))


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_failure_at_any_slab_leaves_a_sound_heap(name, space, tmp_path, monkeypatch):
    """A kept exception makes a cycle, which the collector clears in any order. Run it under .ci/sanitize too."""
    before = space.neighbors("sea1")

    def attempt():
        try:
            OPERATIONS[name](space, tmp_path)
        except KeyboardInterrupt as error:
            kept = error
            return kept is not None
        return False

    gc.freeze()  # or each collection would walk all of pytest
    try:
        for step in itertools.count():
            fail_at(step, monkeypatch)
            failed = attempt()
            gc.collect()
            if not failed:
                break
            assert not os.listdir(tmp_path)
    finally:
        gc.unfreeze()
        monkeypatch.undo()
    assert step > 0 and space.neighbors("sea1") == before


def shell(script, *arguments):
    command = ["sh", "-c", f'"$0" -m ri {script}', sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("closing", ["<&-", ">&-", "2>&-", "<&- >&- 2>&-"])
def test_closed_standard_streams(closing, text_file, space, tmp_path):
    done = shell(f'build "$1" -o "$2" --json {closing}', text_file, tmp_path / "a.ri")
    assert (done.returncode, done.stderr) == (0, "") and ri.load(tmp_path / "a.ri").words == space.words


def test_a_closed_input_and_a_full_output_are_one_line(model, tmp_path):
    assert shell('build - -o "$1" <&-', tmp_path / "a.ri").stderr.startswith("Error: there are no words")
    if os.path.exists("/dev/full"):
        for command in ('neighbors "$1" sea1', "--help"):
            done = shell(f"{command} > /dev/full", model)
            assert (done.returncode, done.stderr) == (1, "Error: No space left on device\n")


@pytest.mark.parametrize("unnamed_files", [True, False])
def test_sigterm_leaves_no_temporary_file(text_file, tmp_path, unnamed_files):
    script = "import os, ri.cli; os.fsync = lambda _: os.kill(os.getpid(), 15);"
    script += "" if unnamed_files else "vars(os).pop('O_TMPFILE', None);"
    command = [sys.executable, "-c", f"{script} ri.cli.main()", "build", text_file, "-o", tmp_path / "a.ri"]
    assert subprocess.run(command).returncode == 128 + signal.SIGTERM and not os.listdir(tmp_path)


def test_a_sound_model_is_not_called_damaged_when_descriptors_run_out(model):
    script = "import resource, ri, sys; ri.load; resource.setrlimit(resource.RLIMIT_NOFILE, (30, 30));"
    script += "spaces = [ri.load(sys.argv[1]) for _ in range(40)]"
    last = subprocess.run([sys.executable, "-c", script, model], capture_output=True, text=True).stderr.splitlines()[-1]
    assert "Too many open files" in last and "damaged" not in last


def test_a_missing_simd_module_falls_back():
    script = (
        "import sys; sys.modules.update({f'ri._native.training.sgd_{v}': None for v in ('avx2', 'avx512')}); import ri;"
    )
    script += "print(len(ri.build(['a b c'] * 9, ri.CBOW(sample=0))), ri._native.variant)"
    environment = {name: value for name, value in os.environ.items() if name != "RI_SIMD"}
    assert subprocess.check_output([sys.executable, "-c", script], text=True, env=environment) == "3 baseline\n"
    assert _native.variants() == cpu.variants()


def test_the_explorer_is_there_after_a_plain_import():
    pytest.importorskip("fastapi", reason="needs the explorer extra")
    subprocess.run([sys.executable, "-c", "import ri; ri.explorer.serve"], check=True)


def test_overlapping_svds_give_the_blas_its_threads_back(space, monkeypatch):
    from threadpoolctl import threadpool_info, threadpool_limits

    both_inside, first_done = threading.Barrier(2, timeout=30), threading.Event()
    first_inside = threading.Event()

    def progress_bar(self, title, *arguments):
        if title == "factorising":
            first_inside.set()
            both_inside.wait()
            if threading.current_thread() is threading.main_thread():
                first_done.wait(30)
        yield lambda *report: None

    monkeypatch.setattr(Resources, "progress_bar", contextmanager(progress_bar))
    with threadpool_limits(2, "blas"):
        first = threading.Thread(target=lambda: (space.reduced(5), first_done.set()))
        first.start()
        first_inside.wait(30)
        space.reduced(5)
        first.join()
        assert {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"} == {2}
