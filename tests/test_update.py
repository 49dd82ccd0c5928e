import errno
import lzma
import os
import resource
import subprocess
import sys
import tempfile

import numpy as np
import pytest
from helpers import assert_same, planted_documents, random_documents, topic_of, treebank

import ri
from ri._support import machine, memory, resources
from ri._support.memory import mapping_of
from ri.corpus import sources
from ri.counts.options import CONTEXTS, WEIGHTINGS


@pytest.mark.parametrize("seed", range(4 * len(CONTEXTS)))
def test_update_merge_and_forget_equal_a_rebuild(seed, tmp_path):
    rng = np.random.default_rng(seed)
    turn, context = seed // len(CONTEXTS), CONTEXTS[seed % len(CONTEXTS)]
    method = (ri.RandomIndexing, ri.Counts, ri.RandomIndexing, ri.SVD)[turn]
    options = {"context": context, "min_count": 3, "window": (2, 3), "decay": ("linear", "harmonic")[(seed + turn) % 2]}
    options |= {"weighting": WEIGHTINGS[seed % 9], "back_off": 0.3} if turn else {}
    method = method(**options, **({"dim": 6} if method is ri.SVD else {}))
    documents = [
        [f"stem{w}".translate(str.maketrans("0123456789", "abcdefghij")) for w in d]
        for d in random_documents(rng, 150, 300)
    ]
    documents = [documents[i] for i in rng.integers(150, size=200)]  # with repeats
    cuts = np.sort(rng.choice(np.arange(40, 160, 40), 2, replace=False))

    def corpus(part):
        return treebank(tmp_path / f"{rng.integers(1e9)}.conllu", part) if context == "arcs" else part

    a, b, c = documents[: cuts[0]], documents[cuts[0] : cuts[1]], documents[cuts[1] :]
    whole = ri.build(corpus(documents), method)
    ri.save(ri.update(ri.build(corpus(c), method), corpus(a)), tmp_path / "a.ri")
    updated = ri.update(ri.load(tmp_path / "a.ri"), corpus(b), threads=3)
    assert_same(updated, whole)
    assert_same(ri.merge(ri.build(corpus(part), method) for part in (b, c, a)), whole)
    assert_same(ri.forget(updated, corpus(a[::-1])), ri.build(corpus(b + c), method))
    assert_same(ri.update(ri.forget(whole, corpus(c)), corpus(c)), whole)
    assert updated.origin.totals.tokens == whole.origin.totals.tokens


def test_a_rare_word_enters_once_it_has_enough(planted):
    batch = [["sea1", "kraken", "sea2"]] * 4
    space = ri.update(ri.build(planted + batch, ri.RandomIndexing(min_count=10)), batch)
    assert "kraken" not in space and ri.update(space, batch).count("kraken") == 12


def test_forgetting_leaves_no_trace(space, tmp_path):
    secret = [["sea1", "xyzzyplugh", "law2"]] * 6
    ri.save(ri.forget(ri.update(space, secret), secret), tmp_path / "a.ri")
    ri.save(space, tmp_path / "b.ri")
    assert (tmp_path / "a.ri").read_bytes() == (tmp_path / "b.ri").read_bytes()


def test_clear_errors(space, planted):
    by_function = ri.build(ri.Corpus(map(" ".join, planted), tokenizer=str.split))
    for call, message in [
        (lambda: ri.forget(space, [planted[0], planted[1][::-1]]), "1 of its 2 documents were never added"),
        (lambda: ri.forget(space, planted[:1] * 2), "not that often"),
        (lambda: ri.forget(space, planted), "nothing would be left"),
        (lambda: ri.merge([space, ri.build(planted, ri.RandomIndexing(seed=4))]), "seed is 0 in one and 4 in another"),
        (lambda: ri.update(ri.build(planted, ri.CBOW()), planted), "trained by CBOW"),
        (lambda: ri.update(space, ri.Corpus(["A"], lowercase=False)), "lowercase=True"),
        (lambda: ri.update(by_function, ["a b"]), "pass it again"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


def test_an_update_reads_text_as_the_model_did(planted):
    space = ri.build(ri.Corpus([" ".join(d).title() for d in planted], lowercase=False))
    assert ri.update(space, ["Sea1 Sea1"]).count("Sea1") == space.count("Sea1") + 2


def test_commands(run, model, text_file, tmp_path):
    path, more = tmp_path / "a.ri", tmp_path / "more.txt"
    more.write_text("sea1 kraken sea2\n" * 6)
    run("merge", model, model, "-o", path)
    run("update", path, more)
    assert ri.load(path).count("kraken") == 6
    run("forget", path, text_file, more)
    assert_same(ri.load(path), ri.load(model))
    before = path.read_bytes()
    assert "never added" in run("forget", path, more, status=1).stderr and path.read_bytes() == before
    assert run("compare", model, path).stdout == "(none)\n"
    assert "survival" in run("stability", text_file, "-w", "sea1", "--resamples", 2).stdout


def test_two_updates_at_once_both_count(model, text_file, tmp_path):
    path = tmp_path / "a.ri"
    path.write_bytes(model.read_bytes())
    command = [sys.executable, "-m", "ri", "update", path, text_file, "--force"]
    assert [p.wait() for p in [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(3)]] == [0] * 3
    assert ri.load(path).count("the") == 4 * ri.load(model).count("the")


def test_compare_finds_a_planted_change_and_nothing_else(planted):
    other = planted_documents(seed=1)
    assert ri.compare(ri.build(planted), ri.build(other)) == []
    swapped = [[{"law3": "sea3", "sea3": "law3"}.get(word, word) for word in document] for document in other]
    found = ri.compare(ri.build(planted), ri.build(swapped))
    assert {change.word for change in found} == {"law3", "sea3"}
    in_a, in_b = ({topic_of(context.rpartition(":")[2]) for context in side} for side in found[0][-2:])
    assert in_a == {topic_of(found[0].word)} != in_b


def test_compare_on_real_text(shared):
    lines = list(ri.Corpus(shared / "data/corpora/school.txt.xz").tokens())
    assert "bonds" in [change.word for change in ri.compare(ri.build(lines[:2154]), ri.build(lines[15424:16698]))]
    assert len(ri.compare(ri.build(lines[::2]), ri.build(lines[1::2]), 1000)) < 100


def test_stability_tells_firm_neighbours_from_chance_ones(planted, tmp_path):
    firm = ri.stability(planted, "sea1", k=11, resamples=5)
    assert [row.survival for row in firm] == [1] * 11
    assert np.mean([row.survival for row in ri.stability(planted, ["sea1"], k=3, resamples=5)]) < 0.8
    parsed = ri.stability(
        treebank(tmp_path / "a.conllu", planted), "sea1", ri.Counts(context="arcs"), k=11, resamples=3
    )
    assert np.mean([row.survival for row in parsed]) > 0.8


@pytest.fixture(scope="module")
def large_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("large") / "large.txt"
    path.write_text("\n".join(map(" ".join, random_documents(np.random.default_rng(0), 300, 5000, 3000))))
    return path


@pytest.mark.parametrize("context", ["mixed", "window", "position", "documents"])
def test_spilling_changes_nothing(large_file, context, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    method = ri.RandomIndexing(context=context, dim=3000)
    spilled = ri.build(large_file, method, memory="1MB")
    assert mapping_of(spilled.origin.corpus_counts.counts.data) is not None and os.listdir(tmp_path) == []
    assert_same(spilled, ri.build(large_file, method))
    assert_same(ri.update(spilled, large_file, memory="1MB"), ri.build(large_file.read_text().split("\n") * 2, method))


def test_a_full_disk_is_a_clear_error(large_file):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, limits[1]))
    try:
        with pytest.raises(OSError, match=r"no room for temporary files.*TMPDIR") as caught:
            ri.build(large_file, memory="1MB")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert caught.value.errno == errno.EFBIG


def test_work_that_cannot_fit_is_refused(space, monkeypatch):
    monkeypatch.setattr(memory, "memory_size", lambda: 2_000_000)
    with pytest.raises(ValueError, match=r"would take 10\.0 MB"):
        space.vectors()
    with pytest.raises(ValueError, match="memory must be a size"):
        ri.build(["a"], memory="lots")


@pytest.mark.parametrize(
    ("groups", "files"),
    [
        ("0::/job/step\n", {"job/cpu.max": "50000 100000", "job/step/memory.max": "300000000", "memory.max": "max"}),
        (
            "5:memory:/job/step\n3:cpu,cpuacct:/job\n0::/\n",
            {
                "cpu/job/cpu.cfs_quota_us": "50000",
                "cpu/job/cpu.cfs_period_us": "100000",
                "memory/job/memory.limit_in_bytes": "300000000",
                "memory/job/step/memory.limit_in_bytes": "9223372036854771712",
            },
        ),
    ],
)
def test_container_limits_are_respected(tmp_path, monkeypatch, groups, files):
    for name, content in (files | {"own": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    monkeypatch.setattr(machine, "CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "OWN_CGROUPS", tmp_path / "own")
    assert (machine._cpu_quota.__wrapped__(), machine.memory_size.__wrapped__()) == (1, 300_000_000)


def test_later_text_is_cut_as_the_first_was(run, planted, tmp_path):
    for name, part in [("a.txt", planted[:700]), ("b.txt", planted[700:])]:
        (tmp_path / name).write_text("\n".join(map(" ".join, part)))
    first, second, path = tmp_path / "a.txt", tmp_path / "b.txt", tmp_path / "a.ri"
    run("build", first, "--documents", "file", "-o", path)
    run("update", path, second)
    assert_same(ri.load(path), ri.build(ri.Corpus(first, second, documents="file")))
    assert_same(ri.forget(ri.load(path), first), ri.build(ri.Corpus(second, documents="file")))


def test_a_retried_update_needs_force(run, model, text_file, tmp_path):
    path = tmp_path / "a.ri"
    path.write_bytes(model.read_bytes())
    assert "already" in run("update", path, text_file, status=1).stderr and path.read_bytes() == model.read_bytes()
    run("update", path, text_file, "--force")
    assert ri.load(path).count("the") == 2 * ri.load(model).count("the")


def test_one_thread_means_one(model, planted, tmp_path, monkeypatch):
    ri.save(ri.build(planted, ri.SVD(dim=5)), tmp_path / "a.ri")
    first, second, dense = ri.load(model), ri.load(model), ri.load(tmp_path / "a.ri")
    (tmp_path / "a.txt.xz").write_bytes(lzma.compress(b"sea1 sea2 law1\n" * 9))
    monkeypatch.setattr(sources, "LARGE_FILE", 0)
    asked = []
    for module in (resources, sources):
        monkeypatch.setattr(module, "thread_count", lambda threads: asked.append(threads) or 1)
    ri.compare(first, second, threads=1)
    ri.infer(dense, "new", "sea1 new sea2", threads=1)
    dense.explain("sea1", "sea2", threads=1)
    ri.update(first, tmp_path / "a.txt.xz", threads=1)
    assert set(asked) == {1}
