"""Whatever fails, and wherever, the process stays sound and the message is plain."""

import gc
import itertools
import os
import signal
import subprocess
import sys
import textwrap
import threading
from contextlib import contextmanager, nullcontext

import numpy as np
import pytest
from helpers import random_documents

import ri
from ri import _native
from ri._native.common import cpu
from ri._support.resources import Resources

TEXT = random_documents(np.random.default_rng(0), documents=60, vocabulary=400, longest=600)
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


def interrupt_at(batch, monkeypatch):
    """Press Ctrl-C when the work reports the batch of this number."""
    reported = itertools.count()

    def advance(*report):
        if next(reported) == batch:
            raise KeyboardInterrupt

    monkeypatch.setattr(Resources, "progress_bar", lambda *arguments, **keywords: nullcontext(advance))


def is_interrupted(operation, space, folder):
    """Run an operation. If it is interrupted, its frames and all that they hold are left in a reference cycle."""
    try:
        operation(space, folder)
    except KeyboardInterrupt as error:
        kept = error  # noqa: F841  # this frame now holds the error, whose traceback holds this frame
        return True
    return False


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_failure_at_any_batch_leaves_a_sound_heap(name, space, tmp_path, monkeypatch):
    """The collector clears a cycle in any order, and no order may use freed memory. Run it under .ci/sanitize too."""
    before = space.neighbors("sea1")
    gc.freeze()  # or each collection would walk all of pytest
    try:
        for batch in itertools.count():
            interrupt_at(batch, monkeypatch)
            interrupted = is_interrupted(OPERATIONS[name], space, tmp_path)
            gc.collect()
            if not interrupted:
                break
            assert not os.listdir(tmp_path)
    finally:
        gc.unfreeze()
        monkeypatch.undo()
    assert batch > 0
    assert space.neighbors("sea1") == before


def run_in_shell(command_line, *arguments):
    """Run `ri` with a command line that may redirect its streams, and has the arguments as $1, $2 and so on."""
    command = ["sh", "-c", f'"$0" -m ri {command_line}', sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def run_script(script, *arguments, environment=None):
    """Run some indented lines of Python in a fresh process."""
    command = [sys.executable, "-c", textwrap.dedent(script), *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=environment)


@pytest.mark.parametrize("redirection", ["<&-", ">&-", "2>&-", "<&- >&- 2>&-"])
def test_a_build_needs_no_standard_streams(redirection, text_file, space, tmp_path):
    model = tmp_path / "a.ri"
    finished = run_in_shell(f'build "$1" -o "$2" --json {redirection}', text_file, model)
    assert finished.returncode == 0
    assert finished.stderr == ""
    assert ri.load(model).words == space.words


def test_a_closed_input_is_an_empty_corpus(tmp_path):
    finished = run_in_shell('build - -o "$1" <&-', tmp_path / "a.ri")
    assert finished.stderr.startswith("Error: there are no words")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("command_line", ['neighbors "$1" sea1', "--help"])
def test_a_full_output_is_one_line(model, command_line):
    finished = run_in_shell(f"{command_line} > /dev/full", model)
    assert finished.returncode == 1
    assert finished.stderr == "Error: No space left on device\n"


@pytest.mark.parametrize("has_unnamed_files", [True, False])
def test_sigterm_leaves_no_temporary_file(text_file, tmp_path, has_unnamed_files):
    script = f"""
        import os, signal
        import ri.cli

        os.fsync = lambda descriptor: os.kill(os.getpid(), signal.SIGTERM)
        if not {has_unnamed_files}:
            vars(os).pop("O_TMPFILE", None)
        ri.cli.main()
    """
    finished = run_script(script, "build", text_file, "-o", tmp_path / "a.ri")
    assert finished.returncode == 128 + signal.SIGTERM, finished.stderr
    assert not os.listdir(tmp_path)


def test_a_sound_model_is_not_called_damaged_when_descriptors_run_out(model):
    script = """
        import resource, sys
        from ri import load

        resource.setrlimit(resource.RLIMIT_NOFILE, (30, 30))
        spaces = [load(sys.argv[1]) for _ in range(40)]
    """
    last_line = run_script(script, model).stderr.splitlines()[-1]
    assert "Too many open files" in last_line
    assert "damaged" not in last_line


def test_a_missing_simd_module_falls_back():
    script = """
        import sys

        sys.modules["ri._native.training.sgd_avx2"] = None
        sys.modules["ri._native.training.sgd_avx512"] = None
        import ri

        space = ri.build(["a b c"] * 9, ri.CBOW(sample=0))
        print(len(space), ri._native.variant)
    """
    environment = {name: value for name, value in os.environ.items() if name != "RI_SIMD"}
    finished = run_script(script, environment=environment)
    assert finished.returncode == 0, finished.stderr
    assert finished.stdout == "3 baseline\n"
    assert _native.variants() == cpu.variants()  # in this process, none is missing


def test_the_explorer_is_there_after_a_plain_import():
    pytest.importorskip("fastapi", reason="needs the explorer extra")
    finished = run_script("import ri; ri.explorer.serve")
    assert finished.returncode == 0, finished.stderr


def test_overlapping_svds_give_the_blas_its_threads_back(space, monkeypatch):
    """The first SVD to start is also the first to end, so the two limits on the BLAS are not nested."""
    from threadpoolctl import threadpool_info, threadpool_limits

    first_inside = threading.Event()
    both_inside = threading.Barrier(2, timeout=30)
    first_done = threading.Event()

    @contextmanager
    def progress_bar(self, title, *arguments):
        if title == "factorising":
            first_inside.set()
            both_inside.wait()
            if threading.current_thread() is threading.main_thread():
                first_done.wait(30)
        yield lambda *report: None

    def first_svd():
        space.reduced(5)
        first_done.set()

    monkeypatch.setattr(Resources, "progress_bar", progress_bar)
    with threadpool_limits(2, "blas"):
        first = threading.Thread(target=first_svd)
        first.start()
        first_inside.wait(30)
        space.reduced(5)
        first.join()
        blas_pools = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
        assert {pool["num_threads"] for pool in blas_pools} == {2}
