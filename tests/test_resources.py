"""Work stays within the memory, disk and threads that it is given."""

import errno
import lzma
import os
import tempfile

import numpy as np
import pytest
from helpers import assert_same, file_size_limit, random_documents

import ri
from ri._support import machine, memory, resources
from ri.corpus import sources

# Half a processor and 300 MB, in each version of Linux's control groups. "own" stands for /proc/self/cgroup.
CGROUPS_V1 = {
    "own": "5:memory:/job/step\n3:cpu,cpuacct:/job\n0::/\n",
    "cpu/job/cpu.cfs_quota_us": "50000",
    "cpu/job/cpu.cfs_period_us": "100000",
    "memory/job/memory.limit_in_bytes": "300000000",
    "memory/job/step/memory.limit_in_bytes": "9223372036854771712",
}
CGROUPS_V2 = {
    "own": "0::/job/step\n",
    "job/cpu.max": "50000 100000",
    "job/step/memory.max": "300000000",
    "memory.max": "max",
}


@pytest.fixture(scope="module")
def large_file(tmp_path_factory):
    documents = random_documents(np.random.default_rng(0), documents=300, vocabulary=5000, longest=3000)
    path = tmp_path_factory.mktemp("large") / "large.txt"
    path.write_text("\n".join(map(" ".join, documents)))
    return path


@pytest.mark.parametrize("context", ["mixed", "window", "position", "documents"])
def test_spilling_changes_nothing(large_file, context, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    method = ri.RandomIndexing(context=context, dim=3000)
    spilled = ri.build(large_file, method, memory="1MB")
    assert memory.mapping_of(spilled.origin.corpus_counts.counts.data) is not None
    assert os.listdir(tmp_path) == []
    assert_same(spilled, ri.build(large_file, method))

    text_twice = large_file.read_text().split("\n") * 2
    assert_same(ri.update(spilled, large_file, memory="1MB"), ri.build(text_twice, method))


def test_a_full_disk_is_a_clear_error(large_file):
    with file_size_limit(1_000_000), pytest.raises(OSError, match=r"no room for temporary files.*TMPDIR") as caught:
        ri.build(large_file, memory="1MB")
    assert caught.value.errno == errno.EFBIG


def test_work_that_cannot_fit_is_refused(space, monkeypatch):
    monkeypatch.setattr(memory, "memory_size", lambda: 2_000_000)
    with pytest.raises(ValueError, match=r"would take 10\.0 MB"):
        space.vectors()


def test_a_budget_must_be_a_size():
    with pytest.raises(ValueError, match="memory must be a size"):
        ri.build(["a"], memory="lots")


@pytest.mark.parametrize("files", [CGROUPS_V1, CGROUPS_V2], ids=["v1", "v2"])
def test_container_limits_are_respected(tmp_path, monkeypatch, files):
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    monkeypatch.setattr(machine, "CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "OWN_CGROUPS", tmp_path / "own")
    assert machine._cpu_quota.__wrapped__() == 1  # past the cache
    assert machine.memory_size.__wrapped__() == 300_000_000


def test_one_thread_means_one(model, planted, tmp_path, monkeypatch):
    ri.save(ri.build(planted, ri.SVD(dim=5)), tmp_path / "dense.ri")
    dense = ri.load(tmp_path / "dense.ri")  # loaded spaces have nothing worked out yet
    first = ri.load(model)
    second = ri.load(model)
    compressed = tmp_path / "a.txt.xz"
    compressed.write_bytes(lzma.compress(b"sea1 sea2 law1\n" * 9))
    monkeypatch.setattr(sources, "LARGE_FILE", 0)
    asked = set()

    def thread_count(threads):
        asked.add(threads)
        return 1

    monkeypatch.setattr(resources, "thread_count", thread_count)
    monkeypatch.setattr(sources, "thread_count", thread_count)
    ri.compare(first, second, threads=1)
    ri.infer(dense, "new", "sea1 new sea2", threads=1)
    dense.explain("sea1", "sea2", threads=1)
    ri.update(first, compressed, threads=1)
    assert asked == {1}
