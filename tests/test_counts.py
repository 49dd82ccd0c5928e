"""Each kind of context on a text that can be counted by hand, and with every weighting and reduction."""

from collections import Counter

import numpy as np
import pytest
from helpers import all_cosines, topic_of

import ri
from ri._support.resources import Resources
from ri.counts.matrices import Addend, PackedCounts, add_counts
from ri.counts.options import CONTEXTS, WEIGHTINGS


def counts_of(space):
    """The counts that are not zero, by word and context."""
    matrix, labels = space.to_sparse(weighted=False)
    matrix = matrix.tocoo()
    cells = zip(matrix.row, matrix.col, matrix.data, strict=True)
    return {(space.words[row], labels[column]): count for row, column, count in cells}


def test_a_window_counts_each_pair_both_ways():
    pairs = {
        ("vector", "meaning"): 10,
        ("vector", "corpus"): 8,
        ("meaning", "hamster"): 1,
        ("meaning", "corpus"): 15,
        ("hamster", "weasel"): 20,
        ("hamster", "animal"): 14,
        ("corpus", "animal"): 2,
        ("weasel", "animal"): 21,
    }
    text = []
    for pair, count in pairs.items():
        text += [" ".join(pair)] * count
    space = ri.build(text, ri.Counts(weighting="count", window=1))
    mirrored = {(second, first): count for (first, second), count in pairs.items()}
    assert counts_of(space) == pairs | mirrored
    assert space.similarity("hamster", "weasel") == pytest.approx(14 * 21 / (597 * 841) ** 0.5)


def test_direction_says_what_comes_before_and_after():
    space = ri.build(["fresh bread rolls"] * 5, ri.RandomIndexing(context="direction", weighting="count"))
    assert space.contexts("bread", relation="before") == [("before:fresh", 5, 5)]
    assert space.contexts("bread", relation="after") == [("after:rolls", 5, 5)]
    with pytest.raises(ValueError, match="its relations are before, after"):
        space.contexts("bread", relation="under")


def test_documents_and_sentences_as_contexts():
    text = ["a a b\nc", "a a b\nc", "b d"]
    by_document = ri.build(text, ri.Counts(context="documents", weighting="tf-idf", min_count=1))
    assert by_document.dim == 3
    assert sorted(by_document["a"]) == pytest.approx([0, 2 * np.log2(1.5), 2 * np.log2(1.5)])
    by_sentence = ri.build(text, ri.Counts(context="sentences", weighting="count", min_count=1))
    assert by_sentence.dim == 5


def test_identical_documents_are_two_contexts():
    space = ri.build([["a"]] * 2, ri.RandomIndexing(context="documents", weighting="count", min_count=1))
    assert np.count_nonzero(space["a"]) == 20


def test_character_ngrams_are_counted_in_letters():
    space = ri.build(["åå åå"], ri.Counts(context="ngrams", ngrams=(3, 4), weighting="count", min_count=1))
    assert counts_of(space) == {("åå", ngram): 2 for ngram in ("<åå", "åå>", "<åå>")}


def test_character_ngrams_have_their_own_namespace():
    space = ri.build(["the"], ri.RandomIndexing(context="ngrams", ngrams=3, weighting="count", min_count=1))
    assert np.count_nonzero(space["the"]) == 30
    assert space["the"] @ ri.index_vector("the", dim=space.dim) == 0


TREEBANK = """# newdoc
1	Dogs	dog	NOUN	_	_	4	nsubj	_	_
2-3	don't	_	_	_	_	_	_	_	_
2	do	_	AUX	_	_	4	aux	_	_
3	,	,	PUNCT	_	_	4	punct	_	_
3.1	gone	go	VERB	_	_	_	_	_	_
4	bark	bark	VERB	_	_	0	root	_	_

# text = Bark
1	Bark	bark	NOUN	_	_	0	root	_	_
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_arcs_from_conllu(tmp_path, ending):
    path = tmp_path / "a.conllu"
    path.write_text(TREEBANK, newline=ending)
    assert list(ri.Corpus(path).tokens()) == [["dogs", "do", "bark", "bark"]]
    assert list(ri.Corpus(path, documents="line").tokens()) == [["dogs", "do", "bark"], ["bark"]]
    space = ri.build(ri.Corpus(path, lemmas=True, pos=True), ri.Counts(context="arcs", weighting="count", min_count=1))
    assert counts_of(space) == {
        ("bark_VERB", "nsubj:dog_NOUN"): 1,
        ("bark_VERB", "aux:do_AUX"): 1,
        ("dog_NOUN", "nsubj-of:bark_VERB"): 1,
        ("do_AUX", "aux-of:bark_VERB"): 1,
    }
    assert "Dog_noun" in space
    assert ri.Corpus(path).lines("bark")[0].line == 7
    with pytest.raises(KeyError, match="did you mean 'dog_NOUN'"):
        space["dog"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("dog\t", "", "line 2: .*10 fields"), ("4\taux", "5\taux", "line 4: .*head"), ("4\tbark", "x\tbark", "line 7")],
)
def test_a_broken_treebank_is_refused_with_its_line(tmp_path, old, new, message):
    (tmp_path / "a.conllu").write_text(TREEBANK.replace(old, new))
    with pytest.raises(ValueError, match=message):
        ri.build(tmp_path / "a.conllu")


def relations_in_treebank(path):
    """How often each relation links two words that are not punctuation."""
    relations = Counter()
    for sentence in path.read_text().split("\n\n"):
        lines = [line.split("\t") for line in sentence.split("\n")]
        words = [fields for fields in lines if fields[0].isdecimal()]
        tag_of = {fields[0]: fields[3] for fields in words}
        for _, _, _, tag, _, _, head, relation, *_ in words:
            if head != "0" and "PUNCT" not in (tag, tag_of[head]):
                relations[relation] += 1
    return relations


def relations_in_space(space):
    """How often each relation was counted, as its dependents see it."""
    relations = Counter()
    for (_, label), count in counts_of(space).items():
        relation, separator, _ = label.partition("-of:")
        if separator:
            relations[relation] += count
    return relations


def test_every_arc_of_real_treebanks_is_counted(shared):
    paths = list((shared / "data/conllu").glob("*.conllu"))
    assert len(paths) >= 3
    for path in paths:
        expected = relations_in_treebank(path)
        found = relations_in_space(ri.build(path, ri.Counts(context="arcs", min_count=1)))
        assert len(expected) > 20
        assert {relation: found[relation] for relation in expected} == expected


def shares_of_cosine(space, first_word, second_word):
    """What each context adds to the cosine of two rows of weights."""
    matrix, labels = space.to_sparse()
    first, second = matrix[[space.index(first_word), space.index(second_word)]].toarray().astype(float)
    shares = first * second / np.linalg.norm(first) / np.linalg.norm(second)
    return dict(zip(labels, shares, strict=True))


def check_explanation(space, word):
    """The explanation of a word's nearest neighbour must agree with the weights."""
    nearest = space.neighbors(word, 1)[0].word
    explanation = space.explain(word, nearest, 3)
    expected = shares_of_cosine(space, explanation.a, explanation.b)
    listed = [row.share for row in explanation.contexts]
    assert listed == pytest.approx([expected[row.context] for row in explanation.contexts])
    assert sum(listed) + explanation.other_contexts == pytest.approx(sum(expected.values()))
    assert abs(explanation.back_off) < 1e-9
    if space.method.name == "counts":
        assert abs(explanation.noise) < 1e-5


@pytest.mark.parametrize("context", [context for context in CONTEXTS if context != "arcs"])
def test_every_combination_builds_and_explains(planted, context):
    rare_words = [f"rare{i}" for i in range(3000)]
    text = [*planted[:200], rare_words]
    for weighting in WEIGHTINGS:
        options = {"context": context, "weighting": weighting}
        for method in (ri.RandomIndexing(dim=500, **options), ri.Counts(**options), ri.SVD(dim=8, **options)):
            check_explanation(ri.build(text, method), "sea1")


def test_counts_may_start_at_any_byte(space):
    """Dask cuts arrays out of a message. A misaligned load shows only under .ci/sanitize."""
    counts = space.origin.corpus_counts.counts
    misaligned = np.frombuffer(b"\0" + counts.offsets.tobytes(), np.int64, offset=1)
    assert not misaligned.flags.aligned
    addend = Addend(PackedCounts(misaligned, counts.data, counts.columns), np.arange(len(counts)))
    total = add_counts([addend], counts.columns, Resources.resolve())
    assert np.array_equal(total.data, counts.data)


def test_senseless_combinations_are_refused(planted):
    never_read = iter(lambda: pytest.fail("the corpus was read"), None)
    with pytest.raises(ValueError, match="needs a parsed corpus"):
        ri.build(never_read, ri.Counts(context="arcs"))
    with pytest.raises(ValueError, match="rank 300 needs as many words, and there are 76"):
        ri.build(planted, ri.SVD())


@pytest.mark.parametrize(("power", "drop"), [(1, 0), (0.25, 2)])
def test_svd_equals_lapack(simd, planted, power, drop):
    space = ri.build(planted, ri.SVD(dim=4, power=power, drop=drop), threads=1)
    weights, _ = space.to_sparse()
    left_vectors, singular_values, _ = np.linalg.svd(weights.toarray().astype(float))
    expected = (left_vectors * singular_values**power)[:, drop : drop + 4]
    largest_entries = expected[np.abs(expected).argmax(axis=0), range(4)]
    expected *= np.sign(largest_entries)
    np.testing.assert_allclose(space.vectors(), expected, atol=2e-3 * np.abs(expected).max())
    assert np.array_equal(ri.build(planted, space.method, threads=3).vectors(), space.vectors())


def test_lsa_finds_the_topics(planted):
    space = ri.build(planted, ri.SVD(context="documents", weighting="log-entropy", dim=6))
    assert {topic_of(word) for word, _ in space.neighbors("sea1", 11)} == {"sea"}


def test_svd_takes_a_rank_above_that_of_the_data():
    space = ri.build(["a b c d"] * 9, ri.SVD(context="documents", weighting="count", dim=3, power=0))
    np.testing.assert_allclose(all_cosines(space.vectors()), 1, atol=1e-6)


def test_a_word_used_at_random_still_has_a_vector(space):
    assert len(space._storage.nonzero()) == len(space)


def test_the_commands_that_show_contexts(run, model, text_file):
    contexts = run("contexts", model, "sea1", "-k", 2, "--relation", "after").stdout
    assert contexts.count("\nafter:sea") == 2
    assert "(cosine)" in run("explain", model, "sea1", "sea2").stdout
    lines = run("lines", text_file, "sea1", "--near", "sea2").stdout.splitlines()[1:]
    assert len(lines) == 20
    assert all("sea2" in line.split() for line in lines)
