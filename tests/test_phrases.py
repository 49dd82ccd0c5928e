"""Phrases: joining those of a list, finding them, and every call that meets them."""

import math
import re
from collections import Counter

import numpy as np
import pytest
from helpers import assert_same, random_documents, treebank, write

import ri
from ri.corpus import collocations, phrases

NAMES = ["civil rights", "bank of england", "new york", "new york city"]


def tokens_of(texts, **options):
    return list(ri.Corpus(texts, **options).tokens())


def naively_joined(document, listed):
    result = []
    while document:
        length = max((len(words) for words in listed if tuple(document[: len(words)]) == words), default=1)
        result.append("_".join(document[:length]))
        document = document[length:]
    return result


@pytest.fixture(scope="module")
def texts(planted):
    """The planted documents, with one of NAMES in every fifth, and "of the" in all."""
    rng = np.random.default_rng(0)
    documents = [[*document[:4], "of the", *document[4:]] for document in planted]
    for number, document in enumerate(documents[::5]):
        document.insert(rng.integers(len(document)), NAMES[number % len(NAMES)].title())
    return [" ".join(document) for document in documents]


def test_the_longest_phrase_from_the_left_wins_within_a_document():
    texts = ["New York City hall, in new\nyork", "the new", "york city hall", "new york state"]
    assert tokens_of(texts, phrases=["new york", "New_York_City", ("city", "hall"), "new york state of mind"]) == [
        ["new_york_city", "hall", "in", "new_york"],
        ["the", "new"],
        ["york", "city_hall"],
        ["new_york", "state"],
    ]


@pytest.mark.parametrize("seed", range(5))
def test_joining_equals_a_plain_loop(seed, monkeypatch):
    monkeypatch.setattr(phrases, "IDS_PER_BATCH", 7)
    rng = np.random.default_rng(seed)
    documents = random_documents(rng, vocabulary=6)
    listed = {tuple(words) for words in random_documents(rng, documents=15, vocabulary=6, longest=6)}
    assert tokens_of(documents, phrases=listed) == [naively_joined(document, listed) for document in documents]


def test_given_tokens_and_tags_are_joined_as_they_stand(tmp_path):
    space = ri.build(ri.Corpus([["in", "New", "York"]] * 5, phrases=["New York"]))
    assert space.words == ["New_York", "in"] and "New York" in space

    path = treebank(tmp_path / "a.conllu", [["in", "New", "York"]])
    assert tokens_of(path, pos=True, phrases=["New_x York_X"]) == [["in_X", "new_X_york_X"]]


def test_a_phrase_is_one_word_with_its_joined_spelling():
    space = ri.build(ri.Corpus(["in new york"] * 3 + ["in new_york"] * 4, phrases=["new york"]))
    assert dict(zip(space.words, space.frequency, strict=True)) == {"in": 7, "new_york": 7}


def test_a_phrase_takes_over_the_arcs_of_its_words(tmp_path):
    path = treebank(tmp_path / "a.conllu", [["in", "new", "york", "today"]] * 5)
    space = ri.build(ri.Corpus(path, phrases=["new york"]), ri.Counts(context="arcs", weighting="count"))
    assert sorted(re.sub(r"r\d|\W", "", row.context) for row in space.contexts("new york")) == ["ofin", "today"]


@pytest.mark.parametrize("method", [ri.RandomIndexing(), ri.SVD(dim=8), ri.SkipGram(dim=8), ri.GloVe(dim=8)], ids=repr)
def test_every_method_and_query_has_them(texts, method, tmp_path):
    ri.save(ri.build(ri.Corpus(texts, phrases="auto"), method), tmp_path / "a.ri")
    space = ri.load(tmp_path / "a.ri")
    assert "rights" not in space
    assert space.neighbors("Civil  Rights") == space.neighbors("civil_rights")
    assert space.similarity("bank of england", "bank_of_england") == pytest.approx(1)
    assert np.array_equal(space.embed(["Civil rights!"]), space.embed([["civil_rights"]]))
    assert space.embed(["Civil rights!"]).any()
    assert ri.infer(space, "civil rights", texts[:200]).any()


def test_updates_use_the_list_of_the_first_build(texts):
    first = ri.build(ri.Corpus(texts[:1000], phrases="auto"))
    more = [*texts[1000:], *["sea1 hong kong sea2"] * 30]
    whole = ri.build(ri.Corpus(texts[:1000] + more, phrases=ri.find_phrases(texts[:1000])))
    assert_same(ri.update(first, more), whole)
    assert_same(ri.update(first, ri.Corpus(more, phrases="auto")), whole)
    assert_same(ri.forget(whole, more), first)
    with pytest.raises(ValueError, match=r"tokenizer has phrases=.*leave that option out"):
        ri.update(first, ri.Corpus(more, phrases=["hong kong"]))


def test_the_parts_of_a_split_share_their_phrases(texts, tmp_path):
    write(tmp_path / "a.txt", "\n".join(texts[:100]))
    write(tmp_path / "b.txt", "\n".join(texts[100:]))
    corpus = ri.Corpus(tmp_path, phrases="auto")
    assert_same(ri.merge([ri.build(part) for part in corpus.split("file").values()]), ri.build(corpus))
    assert_same(ri.build(corpus.where(file="a.txt")), ri.build(ri.Corpus(texts[:100], phrases="auto")))


def test_planted_phrases_are_found_and_nothing_else(texts, planted):
    assert sorted(row.phrase for row in ri.find_phrases(texts, threshold=0.6)) == sorted(NAMES)
    assert ri.find_phrases(ri.Corpus(texts).shuffled()) == []
    assert [row.phrase for row in ri.find_phrases(texts, threshold=0.6, connectors=[], max_words=2)] == [
        "new york",
        "civil rights",
    ]


def test_counts_and_scores_are_those_of_the_formula(texts):
    documents = tokens_of(texts)
    total = sum(map(len, documents))
    counts = Counter(" ".join(d[i : i + n]) for d in documents for n in (1, 2, 3) for i in range(len(d) - n + 1))

    def npmi(left, right):
        joint = counts[f"{left} {right}"] / total
        return math.log(joint / (counts[left] / total) / (counts[right] / total)) / -math.log(joint)

    found = {row.phrase: row for row in ri.find_phrases(texts, threshold=0, max_words=3)}
    assert len(found) > 20
    assert all(row.count == counts[phrase] >= 10 for phrase, row in found.items())
    assert found["bank of england"].score == pytest.approx(npmi("bank of", "england"))
    assert found["new york city"].score == pytest.approx(min(npmi("new", "york city"), npmi("new york", "city")))


def test_the_result_is_the_same_for_any_threads_and_memory(texts, monkeypatch):
    expected = ri.find_phrases(texts * 4, threshold=0, threads=1)
    monkeypatch.setattr(collocations, "BYTES_PER_OCCURRENCE", 1000)
    assert ri.find_phrases(texts * 4, threshold=0, threads=2, memory="20MB") == expected


def test_a_phrase_does_not_tear_a_stronger_one(planted):
    texts = [" ".join(document) for document in planted]
    texts += ["citizens of the United States"] * 30 + ["sea1 United States sea2"] * 60 + ["citizens"] * 20
    assert ["citizens", "of", "the", "united_states"] in tokens_of(texts, phrases="auto")


def test_function_words_go_by_the_language(planted):
    texts = [" ".join(document) for document in planted] + ["in der", "Bank von England", "es ist"] * 20
    assert [row.phrase for row in ri.find_phrases(ri.Corpus(texts, language="de-AT"))] == ["bank von england"]


def test_sotu_has_its_phrases(shared):
    found = {row.phrase for row in ri.find_phrases(ri.Corpus(shared / "data/corpora/sotu.csv.xz", column="text"))}
    assert {"united states", "civil rights", "social security", "house of representatives"} <= found
    assert not {"of the", "has been", "people of the united"} & found


@pytest.mark.parametrize(("name", "flags"), [("found.txt", []), ("found.csv", ["--csv"]), ("found.json", ["--json"])])
def test_what_the_command_prints_can_be_given_back(run, texts, tmp_path, name, flags):
    corpus = write(tmp_path / "a.txt", "\n".join(texts))
    listed = write(tmp_path / name, run("phrases", corpus, *flags).stdout)
    given = run("tokens", corpus, "--phrases", listed).stdout
    assert given == run("tokens", corpus, "--phrases", "auto").stdout
    assert "bank_of_england" in given


def test_a_file_has_a_phrase_on_each_line(tmp_path):
    listed = write(tmp_path / "list.txt", "\ufeffcivil rights\r\n\r\n# new york\r\n São Paulo ")
    assert tokens_of(["Civil rights in New York, São Paulo"], phrases=listed) == [
        ["civil_rights", "in", "new", "york", "são_paulo"]
    ]


@pytest.mark.parametrize(
    ("given", "message"), [("civil rights", "a list such as"), ([7], "must be a string"), (["a " * 21], "at most 20")]
)
def test_a_mistaken_list_is_an_error(given, message):
    with pytest.raises(ValueError, match=message):
        ri.Corpus(["a b"], phrases=given)


@pytest.mark.parametrize("phrase", ["St. Louis", "U.S. Army", "rock & roll", "北京大学"])
def test_a_phrase_can_be_asked_for_as_it_was_listed(phrase):
    space = ri.build(ri.Corpus([f"near {phrase} c"] * 5, phrases=[phrase]), ri.Counts(weighting="count"))
    assert len(space) == 3 and space.count(phrase) == 5
    assert ri.infer(space, phrase, f"near {phrase}").any()
    assert "c++" not in space


def test_imported_vectors_take_the_phrases_of_the_texts():
    space = ri.Space.from_vectors(["New_York", "york"], [[1, 0], [0, 1]])
    assert space.embed(ri.Corpus(["in New York"], phrases=["New York"]), weighting="none").tolist() == [[1, 0]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("r.csv", '"","x"\n"1","new york"\n"2","hong kong"\n'),
        ("pandas.csv", ",0\n0,new york\n1,hong kong\n"),
        ("list.json", '["new york", "hong kong"]'),
        ("typed.txt", "new york, hong kong\n"),
    ],
)
def test_lists_as_programs_write_them(tmp_path, name, content):
    assert tokens_of(["new york hong kong"], phrases=write(tmp_path / name, content)) == [["new_york", "hong_kong"]]
