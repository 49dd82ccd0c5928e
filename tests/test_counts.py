"""Contexts, weightings and reductions, each against its formula."""

from collections import Counter

import numpy as np
import pytest
from helpers import all_cosines, kept_words, random_documents, topic_of, treebank, window_pairs

import ri
from ri.counts.options import CONTEXTS, WEIGHTINGS


def cells(space, weighted=False):
    matrix, names = space.to_sparse(weighted=weighted)
    matrix = matrix.tocoo()
    return {(space.words[i], names[j]): v for i, j, v in zip(matrix.row, matrix.col, matrix.data, strict=True)}


def formula(name, n, frequency, distinct):
    rows, columns, total = n.sum(1, keepdims=True), n.sum(0, keepdims=True), n.sum()
    expected, smoothed = rows * columns / total, rows * columns**0.75 / np.sum(columns**0.75)
    if name == "log-likelihood":
        table = [(n, expected), (rows - n, rows - expected), (columns - n, columns - expected)]
        table.append((total - rows - columns + n, total - rows - columns + expected))
        return 2 * sum(np.nan_to_num(o * np.log(o / e)) for o, e in table) * (n > expected)
    shift = 1.5 * 0.0005 / (0.0005 + rows / total)
    soft = np.log2((n + 0.5) / (np.maximum(2**shift * smoothed, expected) + 0.5))
    soft *= soft > np.log2(1.25)
    soft = np.where(soft.any(1, keepdims=True), soft, np.maximum(np.log2((n + 0.5) / (expected + 0.5)), 0))
    entropy = -np.nansum(n / columns * np.log2(n / columns), axis=0)
    return {
        "count": n,
        "log": np.log2(1 + n),
        "dice": 2 * n / (frequency[:, None] + frequency),
        "pmi": np.where(n > 0, np.log2(n / expected), 0),
        "ppmi": np.maximum(np.log2(n / expected), 0),
        "discounted-ppmi": np.maximum(np.log2(n / smoothed) - 1, 0) * n / (n + 1),
        "soft-ppmi": soft * frequency / (frequency + 10),
        "tf-idf": n * np.log2(len(n) / np.count_nonzero(n, axis=0)),
        "log-entropy": np.log2(1 + n) * (1 - entropy / np.log2(len(n))),
        "damped": n * np.exp(-60 * frequency / distinct),
    }[name]


@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_weights_follow_their_formulas(weighting):
    documents = random_documents(np.random.default_rng(0), 400, 1500, 80)
    method = ri.Counts(weighting=weighting, window=(2, 3), min_count=8)
    space, words = ri.build(documents, method), {w: i for i, w in enumerate(kept_words(documents, method))}
    n = np.zeros((len(words), len(words)))
    for word, context, _, amount in window_pairs(documents, method):
        n[words[word], words[context]] += amount
    with np.errstate(all="ignore"):
        expected = formula(weighting, n, space.frequency, len({w for d in documents for w in d}))
    np.testing.assert_allclose(space.vectors(), expected, rtol=1e-5, atol=1e-5)


def test_smoothing_and_shift():
    text = [["a", "b"]] * 6 + [["c", "d"]]
    space = ri.build(text, ri.Counts(weighting="ppmi", smoothing=0.5, shift=1, min_count=1, window=1))
    assert cells(space, True)["c", "d"] == pytest.approx(np.log2(2 * 6**0.5 + 2) - 1)


def test_the_lectures_six_words():
    pairs = {("vector", "meaning"): 10, ("vector", "corpus"): 8, ("meaning", "hamster"): 1, ("meaning", "corpus"): 15}
    pairs |= {("hamster", "weasel"): 20, ("hamster", "animal"): 14, ("corpus", "animal"): 2, ("weasel", "animal"): 21}
    text = [" ".join(pair) for pair, times in pairs.items() for _ in range(times)]
    space = ri.build(text, ri.Counts(weighting="count", window=1))
    assert cells(space) == pairs | {(b, a): n for (a, b), n in pairs.items()}
    assert space.similarity("hamster", "weasel") == pytest.approx(14 * 21 / (597 * 841) ** 0.5)


def test_direction_says_what_comes_before_and_after():
    space = ri.build(["fresh bread rolls"] * 5, ri.RandomIndexing(context="direction", weighting="count"))
    assert space.contexts("bread", relation="before") == [("before:fresh", 5, 5)]
    assert space.contexts("bread", relation="after") == [("after:rolls", 5, 5)]
    with pytest.raises(ValueError, match="its relations are before, after"):
        space.contexts("bread", relation="under")


def test_documents_and_sentences():
    text = ["a a b\nc", "a a b\nc", "b d"]
    space = ri.build(text, ri.Counts(context="documents", weighting="tf-idf", min_count=1))
    assert space.dim == 3 and sorted(space["a"]) == pytest.approx([0, 2 * np.log2(1.5), 2 * np.log2(1.5)])
    assert ri.build(text, ri.Counts(context="sentences", weighting="count", min_count=1)).dim == 5
    alone = ri.build([["a"]] * 2, ri.RandomIndexing(context="documents", weighting="count", min_count=1))
    assert np.count_nonzero(alone["a"]) == 20  # identical documents are two contexts


def test_character_ngrams_have_their_own_namespace():
    method = ri.Counts(context="ngrams", ngrams=(3, 4), weighting="count", min_count=1)
    assert cells(ri.build(["åå åå"], method)) == {("åå", gram): 2 for gram in ("<åå", "åå>", "<åå>")}
    space = ri.build(["the"], ri.RandomIndexing(context="ngrams", ngrams=3, weighting="count", min_count=1))
    assert np.count_nonzero(space["the"]) == 30 and space["the"] @ ri.index_vector("the", dim=space.dim) == 0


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
    assert cells(space) == {
        ("bark_VERB", "nsubj:dog_NOUN"): 1,
        ("bark_VERB", "aux:do_AUX"): 1,
        ("dog_NOUN", "nsubj-of:bark_VERB"): 1,
        ("do_AUX", "aux-of:bark_VERB"): 1,
    }
    assert "Dog_noun" in space and ri.Corpus(path).lines("bark")[0].line == 7
    with pytest.raises(KeyError, match="did you mean 'dog_NOUN'"):
        space["dog"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("dog\t", "", "line 2: .*10 fields"), ("4\taux", "5\taux", "line 4: .*head"), ("4\tbark", "x\tbark", "line 7")],
)
def test_broken_treebanks(tmp_path, old, new, message):
    (tmp_path / "a.conllu").write_text(TREEBANK.replace(old, new))
    with pytest.raises(ValueError, match=message):
        ri.build(tmp_path / "a.conllu")


def test_real_treebanks(shared):
    paths = list((shared / "data/conllu").glob("*.conllu"))
    assert len(paths) >= 3
    for path in paths:
        expected = Counter()
        for sentence in path.read_text().split("\n\n"):
            rows = {f[0]: f for line in sentence.split("\n") if (f := line.split("\t"))[0].isdecimal()}
            expected.update(f[7] for f in rows.values() if f[6] != "0" and "PUNCT" not in (f[3], rows[f[6]][3]))
        found = Counter()
        for (_, name), n in cells(ri.build(path, ri.Counts(context="arcs", min_count=1))).items():
            found[name.partition("-of:")[0]] += n * ("-of:" in name)
        assert len(expected) > 20 and {name: found[name] for name in expected} == expected


@pytest.mark.parametrize("context", [context for context in CONTEXTS if context != "arcs"])
def test_every_combination_builds_and_explains(planted, context):
    text = [*planted[:200], [f"rare{i}" for i in range(3000)]]
    for weighting in WEIGHTINGS:
        shared = {"context": context, "weighting": weighting}
        for method in (ri.RandomIndexing(dim=500, **shared), ri.Counts(**shared), ri.SVD(dim=8, **shared)):
            space = ri.build(text, method)
            found = space.explain("sea1", space.neighbors("sea1", 1)[0].word, 3)
            matrix, names = space.to_sparse()
            a, b = matrix[[space.index(found.a), space.index(found.b)]].toarray().astype(float)
            shares = dict(zip(names, a * b / np.linalg.norm(a) / np.linalg.norm(b), strict=True))
            assert [row.share for row in found.contexts] == pytest.approx([shares[row[0]] for row in found.contexts])
            listed = sum(row.share for row in found.contexts)
            assert listed + found.other_contexts == pytest.approx(sum(shares.values())) and abs(found.back_off) < 1e-9
            assert method.name != "counts" or abs(found.noise) < 1e-5


def test_senseless_combinations_are_refused(planted):
    with pytest.raises(ValueError, match="needs a parsed corpus"):
        ri.build(iter(lambda: pytest.fail("the corpus was read"), None), ri.Counts(context="arcs"))
    with pytest.raises(ValueError, match="rank 300 needs as many words, and there are 76"):
        ri.build(planted, ri.SVD())


@pytest.mark.parametrize(("power", "drop"), [(1, 0), (0.25, 2)])
def test_svd_equals_lapack(simd, planted, power, drop):
    space = ri.build(planted, ri.SVD(dim=4, power=power, drop=drop), threads=1)
    u, s, _ = np.linalg.svd(space.to_sparse()[0].toarray().astype(float))
    expected = (u * s**power)[:, drop : drop + 4]
    expected *= np.sign(expected[np.abs(expected).argmax(0), range(4)])
    np.testing.assert_allclose(space.vectors(), expected, atol=2e-3 * np.abs(expected).max())
    assert np.array_equal(ri.build(planted, space.method, threads=3).vectors(), space.vectors())


def test_lsa_and_a_rank_above_the_data(planted):
    space = ri.build(planted, ri.SVD(context="documents", weighting="log-entropy", dim=6))
    assert {topic_of(word) for word, _ in space.neighbors("sea1", 11)} == {"sea"}
    flat = ri.build(["a b c d"] * 9, ri.SVD(context="documents", weighting="count", dim=3, power=0))
    np.testing.assert_allclose(all_cosines(flat.vectors()), 1, atol=1e-6)


def test_back_off_needs_both_spelling_and_use(planted):
    names = {"law0": "judge", "law1": "judges", "law2": "court", "sea0": "judgement", "law3": "kludge"}
    text = [[names.get(word, word) for word in document] for document in planted]
    plain, backed = (ri.build(text, ri.RandomIndexing(window=5, back_off=share)) for share in (0, 0.8))
    assert {word for word in plain if not np.array_equal(plain[word], backed[word])} == {"judge", "judges"}
    own, lent = plain["judge"], plain["judges"]
    share = 0.8 * (1 + plain.count("judge") / plain.count("judges")) ** -0.5 * (1 + plain.count("judge") / 100) ** -0.2
    expected = own + share * lent * np.linalg.norm(own) / np.linalg.norm(lent)
    np.testing.assert_allclose(backed["judge"], expected, atol=0.02 * abs(lent).max())
    assert backed.explain("judge", "judges").back_off > 0.1 > abs(plain.explain("judge", "judges").back_off)
    assert "(back-off)" in repr(backed.explain("judge", "court"))


def test_a_rare_form_is_judged_by_pairs_that_end_alike():
    """Two words with no telling context in common. Only "-s" is an ending that relatives here have."""
    stems = [f"{letter}ound" for letter in "bfhmprswlgz"]
    text = [[word, f"{stem}a1", f"{stem}b2"] for stem in stems for word in (stem, f"{stem}s")] * 40
    text += [["mole", "p1"], ["moles", "q1"], ["tape", "r1"], ["taper", "s1"]] * 5
    space = ri.build(text, ri.Counts(back_off=0.5))
    assert space.similarity("mole", "moles") > 0.2 and space.similarity("tape", "taper") == 0


def test_back_off_ignores_tags(planted, tmp_path):
    names = {"law0": "dog", "law1": "dogs"}
    path = treebank(tmp_path / "a.conllu", [[names.get(word, word) for word in document] for document in planted])
    plain, tagged = (ri.build(ri.Corpus(path, pos=pos), ri.Counts(back_off=0.8)) for pos in (False, True))
    assert tagged.explain("dog_X", "dogs_X").back_off > 0.05
    assert tagged.similarity("dog_X", "dogs_X") == pytest.approx(plain.similarity("dog", "dogs"))


def test_a_word_used_at_random_still_has_a_vector(space):
    assert len(space._storage.nonzero()) == len(space)


def test_commands(run, model, text_file):
    assert run("contexts", model, "sea1", "-k", 2, "--relation", "after").stdout.count("\nafter:sea") == 2
    assert "(cosine)" in run("explain", model, "sea1", "sea2").stdout
    lines = run("lines", text_file, "sea1", "--near", "sea2").stdout.splitlines()[1:]
    assert len(lines) == 20 and all("sea2" in line.split() for line in lines)
