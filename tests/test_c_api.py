import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT

import ri

CHECK = """
import numpy as np, ri, in_c, in_cython
words, ids = ["a", "ö", "c"], np.array([0, 1, 2, 0, 2**32 - 1, 1, 1, 0], np.uint32)
space = ri.build([["a", "ö", "c", "a"], ["ö", "ö", "a"]], ri.RandomIndexing.paper(dim=99, min_count=1, stop_contexts=0))
assert np.array_equal(in_cython.context_vector(words, ids, 0, 99), space["a"])
points = ri.geometry.lumpy(333, 21) * 3
np.testing.assert_allclose(in_cython.cosines(points, 5), points @ points[5] / 9, atol=1e-5)
for radius in (0, 14.2, 90, 180):
    assert abs(in_c.pairs_within(points, radius) - ri.geometry.angles(points).within(radius)) <= 1
"""


def python(folder, *arguments):
    return subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)


def compiled(folder):
    shutil.copytree(ROOT / "examples/extensions", folder, dirs_exist_ok=True)
    done = python(folder, "setup.py", "build_ext", "--inplace")
    assert done.returncode == 0, done.stdout + done.stderr
    return folder


@pytest.fixture(autouse=True)
def quick_compiler(monkeypatch):
    monkeypatch.setenv("CFLAGS", os.environ.get("CFLAGS", "") + " -O0 -g0")


def test_both_examples_agree_with_ri(tmp_path):
    done = python(compiled(tmp_path), "-c", CHECK)
    assert done.returncode == 0, done.stderr


def test_another_version_fails_at_import(tmp_path):
    """The examples find these changed copies beside them before the installed ones."""
    (tmp_path / "ri.h").write_text(Path(ri.get_include(), "ri.h").read_text().replace("VERSION 1", "VERSION 99"))
    declarations = Path(ri.__file__).with_name("_core.pxd").read_text()
    (tmp_path / "ri._core.pxd").write_text(declarations.replace("VERSION = 1", "VERSION = 99"))
    compiled(tmp_path)
    for module in ("in_c", "in_cython"):
        assert (
            "ImportError: this module was compiled for version 99" in python(tmp_path, "-c", f"import {module}").stderr
        )
