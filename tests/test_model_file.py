"""A model file is mapped, checked before it is used, and replaced whole or not at all."""

import io
import json
import os
import signal
import stat
import subprocess
import sys

import numpy as np
import pytest
from helpers import assert_same, file_size_limit

import ri
from ri._support.resources import Resources
from ri.io.archive import write_archive
from ri.io.model_file import write_model

KILLED_WHILE_SAVING = """
import os, signal, sys
import ri

os.fsync = lambda descriptor: os.kill(os.getpid(), signal.SIGKILL)
ri.save(ri.Space.from_vectors(["a"], [[1]]), sys.argv[1])
"""


def read_members(path):
    """The header and the arrays of a model, as NumPy reads them."""
    with np.load(path) as members:
        header = json.loads(members["model.json"])
        arrays = {name: members[name] for name in members.files if name != "model.json"}
    return header, arrays


def changed_copy(model, folder, change):
    """A model with right checksums and wrong content. `change` alters the header and the arrays in place."""
    header, arrays = read_members(model)
    change(header, arrays)
    path = folder / "changed.ri"
    with open(path, "wb") as file:
        write_archive(file, header, arrays)
    return path


def with_flipped_bit(content, position):
    damaged = bytearray(content)
    damaged[position] ^= 0b1_0000
    return damaged


def test_members_are_mapped_and_aligned(model):
    cells = ri.load(model)._storage.weights.cells
    assert cells.ctypes.data % 64 == 0
    assert not cells.flags.owndata
    assert not cells.flags.writeable


def test_an_open_file_gets_the_bytes_that_save_writes(space, model):
    file = io.BytesIO()
    write_model(space, file)
    assert file.getvalue() == model.read_bytes()


@pytest.fixture(scope="module")
def large_space():
    """Its vectors fill several chunks, which are written in the background."""
    vectors = np.random.default_rng(0).normal(size=(3000, 1000))
    return ri.Space.from_vectors(map(str, range(len(vectors))), vectors)


def test_a_model_that_went_through_a_pipe_is_whole_and_aligned(large_space, tmp_path):
    with open(tmp_path / "a.ri", "wb") as file, subprocess.Popen("cat", stdin=subprocess.PIPE, stdout=file) as cat:
        write_model(large_space, cat.stdin)
    loaded = ri.load(tmp_path / "a.ri")
    assert_same(loaded, large_space)
    assert loaded._storage.values.ctypes.data % 64 == 0


def test_a_model_in_a_pipe_is_not_called_damaged(model):
    with subprocess.Popen(["cat", model], stdout=subprocess.PIPE) as cat, pytest.raises(ValueError, match="is a pipe"):
        ri.load(f"/dev/fd/{cat.stdout.fileno()}")


def test_a_write_that_fails_in_the_background_is_reported(large_space, tmp_path):
    with file_size_limit(5_000_000), pytest.raises(OSError, match=r"cannot write .*a\.ri: file too large"):
        ri.save(large_space, tmp_path / "a.ri")
    assert os.listdir(tmp_path) == []


def test_any_flipped_byte_or_cut_is_caught_or_harmless(model, space, tmp_path):
    content = model.read_bytes()
    signature_bytes = 4  # without them the file is not taken for a model
    positions = np.random.default_rng(0).integers(signature_bytes, len(content), size=120)
    caught = 0
    for trial, position in enumerate(positions):
        path = tmp_path / f"{trial}.ri"
        if trial % 4 == 0:
            path.write_bytes(content[:position])
        else:
            path.write_bytes(with_flipped_bit(content, position))
        try:
            loaded = ri.load(path)
            assert loaded.contexts("sea1") == space.contexts("sea1")
            assert_same(loaded, space)
        except ValueError as error:
            assert f"{trial}.ri is cut short or damaged" in str(error)
            caught += 1
    assert caught > 100


@pytest.mark.parametrize(
    "change",
    [
        lambda header, arrays: arrays["weights"]["context"].put(3, 10**6),
        lambda header, arrays: arrays["index"].put(3, 10**6),
        lambda header, arrays: arrays["weight_offsets"].put(3, 10**6),
        lambda header, arrays: arrays["counts"].fill(255),
        lambda header, arrays: arrays.update(lengths=arrays["lengths"][1:]),
        lambda header, arrays: header.update(dim=2**40),
        lambda header, arrays: header["corpus"].update(files="a"),
        lambda header, arrays: header["tokenizer"].update(language=1.5),
        lambda header, arrays: header["method"].update(min_count=250),
        lambda header, arrays: header["method"].update(stop_contexts=3),
        lambda header, arrays: arrays["all_words"].put(3, 128),
        lambda header, arrays: header["method"].update(window=-1),
    ],
)
def test_content_is_checked_before_a_kernel_reads_it(model, tmp_path, change):
    path = changed_copy(model, tmp_path, change)
    with pytest.raises(ValueError, match="damaged"):
        ri.load(path).contexts("sea1")


@pytest.mark.parametrize(
    ("change", "unknown"),
    [
        (lambda header: header.update(format_version=99, method="anything"), "format version 99"),
        (lambda header: header["method"].update(name="other"), "the method 'other'"),
        (lambda header: header["method"].update(colour=3), "the option 'colour'"),
        (lambda header: header["method"].update(weighting="bm25"), "weighting='bm25'"),
        (lambda header: header["tokenizer"].update(stems=True), "the tokenizer option 'stems'"),
        (lambda header: header["tokenizer"].update(kind="bytes"), "the tokenizer 'bytes'"),
        (lambda header: header["tokenizer"].update(rules=99), "version 99 of the token rules"),
    ],
)
def test_what_a_later_ri_wrote_asks_for_an_upgrade(model, tmp_path, change, unknown):
    path = changed_copy(model, tmp_path, lambda header, arrays: change(header))
    with pytest.raises(ValueError, match=f"uses {unknown}.*upgrade ri"):
        ri.load(path)


def test_the_file_and_info_give_every_value_in_force(run, planted, tmp_path):
    path = tmp_path / "a.ri"
    stop_words = [f"stop{number}" for number in range(200)]
    ri.save(ri.build(planted, ri.RandomIndexing(stop_words=stop_words)), path)

    header, _ = read_members(path)
    assert header["format_version"] == 2
    assert header["tokenizer"]["rules"] == 2
    assert None not in header["method"].values()

    info = run("info", path).stdout
    defaults = {"context": "mixed", "window": 15, "narrow_window": 2, "smoothing": 0.75, "shift": 1.5, "back_off": 0.0}
    for name, value in defaults.items():
        assert header["method"][name] == value
        assert f"{name}={value!r}" in info


def test_wrong_lengths_cannot_lead_a_search_out_of_its_arrays(model, tmp_path):
    path = changed_copy(model, tmp_path, lambda header, arrays: arrays["lengths"].fill(1e-3))
    space = ri.load(path)
    query_row = 5
    rows, _ = space._storage.nearest(3, Resources.resolve(), np.array([query_row]))
    expected = [space.index(word) for word, _ in space.neighbors(space.words[query_row], 3)]
    assert rows.tolist() == [expected]


def test_a_killed_save_leaves_the_earlier_model(model, tmp_path):
    path = tmp_path / "a.ri"
    path.write_bytes(model.read_bytes())
    process = subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING, path])
    assert process.returncode == -signal.SIGKILL
    assert path.read_bytes() == model.read_bytes()


def test_saving_over_an_open_private_model(space, tmp_path):
    path = tmp_path / "a.ri"
    ri.save(space, path)
    path.chmod(0o600)
    loaded = ri.load(path)
    ri.save(ri.Space.from_vectors(["a"], [[1]]), path)
    assert_same(loaded, space)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert os.listdir(tmp_path) == ["a.ri"]
