"""Update, forget and merge give exactly what a build from the same documents gives."""

import subprocess
import sys

import numpy as np
import pytest
from helpers import assert_same, random_documents, treebank

import ri
from ri.counts.options import CONTEXTS, WEIGHTINGS

DIGITS_TO_LETTERS = str.maketrans("0123456789", "abcdefghij")


def method_for(seed):
    """Each run of seeds goes through every context: first with the default weighting, then with others and back-off."""
    run, place = divmod(seed, len(CONTEXTS))
    decay = ("linear", "harmonic")[(seed + run) % 2]
    options = {"context": CONTEXTS[place], "min_count": 3, "window": (2, 3), "decay": decay}
    if run == 0:
        return ri.RandomIndexing(**options)
    options |= {"weighting": WEIGHTINGS[seed % len(WEIGHTINGS)], "back_off": 0.3}
    if run == 1:
        return ri.Counts(**options)
    if run == 2:
        return ri.RandomIndexing(**options)
    return ri.SVD(**options, dim=6)


def documents_with_repeats(rng):
    """200 documents, some of them equal. Their words share a stem, which gives back-off something to do."""
    distinct = random_documents(rng, documents=150, vocabulary=300)
    distinct = [[f"stem{word}".translate(DIGITS_TO_LETTERS) for word in document] for document in distinct]
    return [distinct[index] for index in rng.integers(len(distinct), size=200)]


@pytest.fixture
def own_model(model, tmp_path):
    """A copy of the model, for a test to change."""
    path = tmp_path / "own.ri"
    path.write_bytes(model.read_bytes())
    return path


@pytest.mark.parametrize("seed", range(4 * len(CONTEXTS)))
def test_update_merge_and_forget_equal_a_rebuild(seed, tmp_path):
    rng = np.random.default_rng(seed)
    method = method_for(seed)
    documents = documents_with_repeats(rng)
    first_cut, second_cut = np.sort(rng.choice([40, 80, 120], 2, replace=False))
    a = documents[:first_cut]
    b = documents[first_cut:second_cut]
    c = documents[second_cut:]

    def corpus(part):
        return treebank(tmp_path / f"{rng.integers(1e9)}.conllu", part) if method.context == "arcs" else part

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
    assert "kraken" not in space
    assert ri.update(space, batch).count("kraken") == 12


def test_forgetting_leaves_no_trace(space, tmp_path):
    secret = [["sea1", "xyzzyplugh", "law2"]] * 6
    ri.save(ri.forget(ri.update(space, secret), secret), tmp_path / "a.ri")
    ri.save(space, tmp_path / "b.ri")
    assert (tmp_path / "a.ri").read_bytes() == (tmp_path / "b.ri").read_bytes()


def test_only_what_was_added_can_be_forgotten(space, planted):
    with pytest.raises(ValueError, match="1 of its 2 documents were never added"):
        ri.forget(space, [planted[0], planted[1][::-1]])
    with pytest.raises(ValueError, match="not that often"):
        ri.forget(space, planted[:1] * 2)
    with pytest.raises(ValueError, match="nothing would be left"):
        ri.forget(space, planted)


def test_only_spaces_of_one_method_merge(space, planted):
    with pytest.raises(ValueError, match="seed is 0 in one and 4 in another"):
        ri.merge([space, ri.build(planted, ri.RandomIndexing(seed=4))])


def test_a_trained_space_cannot_be_updated(planted):
    with pytest.raises(ValueError, match="trained by CBOW"):
        ri.update(ri.build(planted, ri.CBOW()), planted)


def test_an_update_refuses_another_tokenizer(space, planted):
    with pytest.raises(ValueError, match="lowercase=True"):
        ri.update(space, ri.Corpus(["A"], lowercase=False))
    by_function = ri.build(ri.Corpus(map(" ".join, planted), tokenizer=str.split))
    with pytest.raises(ValueError, match="pass it again"):
        ri.update(by_function, ["a b"])


def test_an_update_reads_text_as_the_model_did(planted):
    texts = [" ".join(document).title() for document in planted]
    space = ri.build(ri.Corpus(texts, lowercase=False))
    assert ri.update(space, ["Sea1 Sea1"]).count("Sea1") == space.count("Sea1") + 2


def test_later_text_is_cut_as_the_first_was(run, planted, tmp_path):
    first = tmp_path / "first.txt"
    second = tmp_path / "second.txt"
    first.write_text("\n".join(map(" ".join, planted[:700])))
    second.write_text("\n".join(map(" ".join, planted[700:])))
    path = tmp_path / "a.ri"
    run("build", first, "--documents", "file", "-o", path)
    run("update", path, second)
    assert_same(ri.load(path), ri.build(ri.Corpus(first, second, documents="file")))
    assert_same(ri.forget(ri.load(path), first), ri.build(ri.Corpus(second, documents="file")))


def test_the_commands_undo_each_other(run, model, text_file, tmp_path):
    path = tmp_path / "a.ri"
    more = tmp_path / "more.txt"
    more.write_text("sea1 kraken sea2\n" * 6)
    run("merge", model, model, "-o", path)
    run("update", path, more)
    assert ri.load(path).count("kraken") == 6
    run("forget", path, text_file, more)
    assert_same(ri.load(path), ri.load(model))


def test_a_refused_forget_leaves_the_model(run, model, own_model):
    assert "never added" in run("forget", own_model, "-", input="sea1 kraken sea2", status=1).stderr
    assert own_model.read_bytes() == model.read_bytes()


def test_a_retried_update_needs_force(run, model, own_model, text_file):
    assert "already" in run("update", own_model, text_file, status=1).stderr
    assert own_model.read_bytes() == model.read_bytes()
    run("update", own_model, text_file, "--force")
    assert ri.load(own_model).count("the") == 2 * ri.load(model).count("the")


def test_updates_at_once_all_count(model, own_model, text_file):
    command = [sys.executable, "-m", "ri", "update", own_model, text_file, "--force"]
    processes = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert ri.load(own_model).count("the") == 4 * ri.load(model).count("the")
