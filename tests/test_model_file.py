import json
import os
import subprocess
import sys

import numpy as np
import pytest
from helpers import assert_same

import ri
from ri._support.resources import Resources
from ri.io.archive import write_archive


def rewritten(model, path, change):
    """A model with right checksums and wrong content."""
    with np.load(model) as file:
        header = json.loads(file["model.json"])
        arrays = {name: file[name] for name in file.files if name != "model.json"}
    change(header, arrays)
    with open(path, "wb") as out:
        write_archive(out, header, arrays)
    return path


def test_members_are_mapped_and_aligned(model):
    cells = ri.load(model)._storage.weights.cells
    assert cells.ctypes.data % 64 == 0 and not cells.flags.owndata and not cells.flags.writeable


def test_any_flipped_byte_or_cut_is_caught_or_harmless(model, space, tmp_path):
    data, rng, caught = model.read_bytes(), np.random.default_rng(0), 0
    for trial, at in enumerate(rng.integers(4, len(data), 120)):
        path = tmp_path / f"{trial}.ri"
        path.write_bytes(data[:at] if trial % 4 == 0 else data[:at] + bytes([data[at] ^ 16]) + data[at + 1 :])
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
    with pytest.raises(ValueError, match="damaged"):
        ri.load(rewritten(model, tmp_path / "a.ri", change)).contexts("sea1")


@pytest.mark.parametrize(
    ("change", "named"),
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
def test_what_a_later_ri_wrote_asks_for_an_upgrade(model, tmp_path, change, named):
    with pytest.raises(ValueError, match=f"uses {named}.*upgrade ri"):
        ri.load(rewritten(model, tmp_path / "a.ri", lambda header, _: change(header)))


def test_the_file_and_info_give_every_value_in_force(run, planted, tmp_path):
    ri.save(ri.build(planted, ri.RandomIndexing(stop_words=[f"stop{i}" for i in range(200)])), tmp_path / "a.ri")
    with np.load(tmp_path / "a.ri") as file:
        header = json.loads(file["model.json"])
    resolved = {"context": "mixed", "window": 15, "narrow_window": 2, "smoothing": 0.75, "shift": 1.5, "back_off": 0.0}
    assert resolved.items() <= header["method"].items() and None not in header["method"].values()
    assert (header["format_version"], header["tokenizer"]["rules"]) == (2, 1)
    info = run("info", tmp_path / "a.ri").stdout
    assert all(f"{name}={value!r}" in info for name, value in resolved.items())


def test_wrong_lengths_cannot_lead_a_search_out_of_its_arrays(model, tmp_path):
    space = ri.load(rewritten(model, tmp_path / "a.ri", lambda _, arrays: arrays["lengths"].fill(1e-3)))
    rows = space._storage.nearest(3, Resources.resolve(), np.array([5]))[0]
    assert rows.tolist() == [[space.index(word) for word, _ in space.neighbors(space.words[5], 3)]]


def test_a_killed_save_leaves_the_earlier_model(model, tmp_path):
    target = tmp_path / "a.ri"
    target.write_bytes(model.read_bytes())
    script = "import os, ri, sys; os.fsync = lambda _: os.kill(os.getpid(), 9);"
    script += "ri.save(ri.Space.from_vectors('a', [[1]]), sys.argv[1])"
    assert subprocess.run([sys.executable, "-c", script, target]).returncode == -9
    assert target.read_bytes() == model.read_bytes()


def test_saving_over_an_open_private_model(space, tmp_path):
    path = tmp_path / "a.ri"
    ri.save(space, path)
    path.chmod(0o600)
    loaded = ri.load(path)
    ri.save(ri.Space.from_vectors("a", [[1]]), path)
    assert_same(loaded, space)
    assert path.stat().st_mode & 0o777 == 0o600 and os.listdir(tmp_path) == ["a.ri"]
