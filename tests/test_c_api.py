"""The C API, through the two extensions in examples/extensions, compiled as a user would."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT

import ri

COMPARE_WITH_RI = """
import in_c
import in_cython
import numpy as np

import ri

BREAK = 2**32 - 1
words = ["a", "ö", "c"]
documents = [["a", "ö", "c", "a"], ["ö", "ö", "a"]]
ids = np.array([0, 1, 2, 0, BREAK, 1, 1, 0], np.uint32)
space = ri.build(documents, ri.RandomIndexing.paper(dim=99, min_count=1, stop_contexts=0))
assert np.array_equal(in_cython.context_vector(words, ids, word=0, dim=99), space["a"])

length = 3
points = ri.geometry.lumpy(333, 21) * length
np.testing.assert_allclose(in_cython.cosines(points, row=5), points @ points[5] / length**2, atol=1e-5)

angles = ri.geometry.angles(points)
for radius in (0, 14.2, 90, 180):
    assert abs(in_c.pairs_within(points, radius) - angles.within(radius)) <= 1
"""


def run_python(folder, *arguments):
    return subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)


def compile_examples(folder):
    shutil.copytree(ROOT / "examples/extensions", folder, dirs_exist_ok=True)
    process = run_python(folder, "setup.py", "build_ext", "--inplace")
    assert process.returncode == 0, process.stdout + process.stderr


@pytest.fixture(autouse=True)
def quick_compiler(monkeypatch):
    monkeypatch.setenv("CFLAGS", os.environ.get("CFLAGS", "") + " -O0 -g0")


def test_both_examples_agree_with_ri(tmp_path):
    compile_examples(tmp_path)
    process = run_python(tmp_path, "-c", COMPARE_WITH_RI)
    assert process.returncode == 0, process.stderr


def test_another_version_fails_at_import(tmp_path):
    # The examples find these changed copies beside them before the installed ones.
    header = Path(ri.get_include(), "ri.h").read_text()
    (tmp_path / "ri.h").write_text(header.replace("VERSION 1", "VERSION 99"))
    declarations = Path(ri.__file__).with_name("_core.pxd").read_text()
    (tmp_path / "ri._core.pxd").write_text(declarations.replace("VERSION = 1", "VERSION = 99"))
    compile_examples(tmp_path)

    for module in ("in_c", "in_cython"):
        process = run_python(tmp_path, "-c", f"import {module}")
        assert "ImportError: this module was compiled for version 99" in process.stderr
