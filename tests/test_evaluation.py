import json

import numpy as np
import pytest
from helpers import TOPICS, all_cosines
from scipy.stats import spearmanr

import ri

PAIRS = [("sea1", "sea2", 9.5), ("Sea1", "law1", 1.25), ("sky1", "sky2", 8), ("sky1", "town3", 2), ("no", "sea1", 5)]
LAYOUTS = {  # the top of a file, and the form of each line
    "spaces": ("", "{} {} {}\n"),
    "comments": ("# A test\n# Word 1\tWord 2\tScore\n", "{}\t{}\t{}\t\r\n\r\n"),
    "header": ("\ufeffWord 1,Word 2,Human (mean)\n", '"{}",{},{}\r'),
    "title": ("My ratings;;\n\nword1;word2;sim\n", "{};{};{}\n"),
    "columns": ("word1\tword2\tPOS\tconc\tSimLex999\n", "{}\t{}\tN\t1.5\t{}\n"),
    "verbs": ("", "{}\t{}\tV\t{}\tSYNONYMS\n"),
    "index": (",word1,word2,similarity\n", "7,{},{},{}\n"),
    "padded": ("word1, word2, score\n", "{}, {}, {}\n"),
    "write.table": ('"word1" "word2" "score"\n', '"7" "{}" "{}" {}\n'),
    "write.table, unnamed": ('"V1" "V2" "V3"\n', '"{}" "{}" {}\n'),
    "write.table, unquoted": ("word1 word2 conc score\n", "7 {} {} 1.5 {}\n"),
    "write.csv": ('"","V1","V2","V3"\n', '"7","{}","{}",{}\n'),
    "pandas, unnamed": ("0,1,2\n", "{},{},{}\n"),
    "pandas, unnamed, with index": (",0,1,2\n", "7,{},{},{}\n"),
    "foreign header": ("Wort A;Wort B;Wert\n", "{};{};{}\n"),
    "tags": ("", "{}-n {}-v {}\n"),
}


def write(folder, text, name="test.txt"):
    (folder / name).write_bytes(text.encode())
    return folder / name


@pytest.mark.parametrize("layout", LAYOUTS)
def test_rated_pairs(space, tmp_path, layout):
    head, line = LAYOUTS[layout]
    text = head + "".join(line.format(*pair) for pair in PAIRS)
    if layout == "title":
        text = text.replace(".", ",")  # a spreadsheet that saves with semicolons has decimal commas
    found = ri.evaluate(space, write(tmp_path, text))

    covered = PAIRS[:4]
    cosines = [space.similarity(a, b) for a, b, _ in covered]
    ratings = [rating for _, _, rating in covered]
    assert (found.kind, found.coverage) == ("similarity", 0.8)
    assert found.score == pytest.approx(spearmanr(cosines, ratings).statistic)
    assert found.interval[0] < found.score <= found.interval[1]


def brute_force_answers(cosines, a, b, c):
    """The rows that 3CosAdd and 3CosMul give for "a is to b as c is to what?"."""
    by_addition = cosines[b] - cosines[a] + cosines[c]
    by_multiplication = (1 + cosines[b]) * (1 + cosines[c]) / (1.000002 + cosines[a])
    scores = np.array([by_addition, by_multiplication])
    scores[:, [a, b, c]] = -np.inf
    return np.nanargmax(scores, axis=1)


@pytest.mark.parametrize("dense", [True, False])
def test_analogies_equal_brute_force(simd, space, tmp_path, dense):
    """The key of every third question is the answer of 3CosMul, and that of the others is the answer of 3CosAdd."""
    rng = np.random.default_rng(0)
    if dense:
        space = ri.Space.from_vectors([f"w{i}" for i in range(700)], rng.normal(size=(700, 20)))
    cosines = all_cosines(space.vectors())
    lines = [": all of them"]
    hits = []
    for question in range(200):
        a, b, c = rng.choice(space._storage.nonzero(), 3, replace=False)
        by_addition, by_multiplication = brute_force_answers(cosines, a, b, c)
        key = by_multiplication if question % 3 == 0 else by_addition
        hits.append([by_addition == key, by_multiplication == key])
        lines.append(" ".join(space.words[row] for row in (a, b, c, key)))
    found = ri.evaluate(space, write(tmp_path, "\n".join(lines)))
    assert [found.score, found.parts[0].mul] == np.mean(hits, axis=0).tolist()
    assert 0.6 < found.score < 1


@pytest.mark.parametrize(
    "text",
    [
        "sea1 | sea2 | law1 | sky1\nsky1 | law2 | sky2 | sea1\n",
        "sea1 law1 sea2 sky1 town1 b\nsky1 law2 sky2 sea1 town1 A\n",
        "sea1,law1,sea2,sky1,town1,2\nsky1,law2,sky2,sea1,town1,4\n",
        "sea1\tsea2\tlaw1\tsea2\tsky1\nsky1\tlaw2\tlaw2\tsky2\tsea1\n",
        "word,option1,option2,answer\nsea1,law1,sea2,sea2\nsky1,law2,sky2,law2\n",
        "1.\tsea1\na.\tlaw1\nb.\tsea2\n\n2.\tsky1\na.\tlaw2\nb.\tsky2\n",
    ],
)
def test_multiple_choice(space, tmp_path, text):
    write(tmp_path, "1 b\n2 a\n", "test.ans")
    found = ri.evaluate(space, write(tmp_path, text))
    assert (found.kind, found.score, found.items) == ("choice", 0.5, 2)


def test_four_bare_words_are_not_guessed_at(run, space, model, tmp_path):
    path = write(tmp_path, "sea1 sea2 law1 sky1\nsky1 law2 sky2 sea1\n")
    with pytest.raises(ValueError, match="analogies or choices among three options"):
        ri.evaluate(space, path)
    assert ri.evaluate(space, path, kind="choice").score == 0.5
    assert ri.evaluate(space, [path], kind="analogy")[0].kind == "analogy"
    assert json.loads(run("evaluate", model, path, "--kind", "choice", "--json").stdout)[0]["score"] == 0.5
    with pytest.raises(ValueError, match="line 1: expected two words and a rating for kind='similarity'"):
        ri.evaluate(space, path, kind="similarity")
    with pytest.raises(ValueError, match="kind must be one of"):
        ri.evaluate(space, path, kind="riddles")


def test_analogies_without_sections_are_known_by_their_repeated_pairs(space, tmp_path):
    pairs = ["sea1 sea2", "law1 law2", "sky1 sky2"]
    lines = [f"{first} {second}\n" for first in pairs for second in pairs if first != second]
    assert ri.evaluate(space, write(tmp_path, "".join(lines))).kind == "analogy"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("music1\tmusic2 Music3 law1 x\nsea1\tsea2 sky1\nnone\ta b\n", None),
        ("headword,synonyms\nmusic1,music2 music3 law1\nsea1,sea2 sky1\nnone,a b\n", None),
        ("music1\tmusic2, music3, a law2\nsea1\tsea2, sky1\nnone\ta, b\n", None),
        ("music1\tmusic2 law1\nmusic1\tmusic3 law2\nsea1\tsea2 sky1\nnone\ta b\n", None),
        ("music1\tmusic2, music3\nsea1\tsea2\nnone\ta\nlaw1\t\n", None),
        ("music1: music2, music3, law1\nsea1: sea2\nnone: a, b\n", "thesaurus"),
        ("music1,music2,music3,law1\nsea1,sea2\nnone,a,b\n", "thesaurus"),
        ("music1 music2 music3 law1\nsea1 sea2\nnone a b\n", "thesaurus"),
    ],
)
def test_list_score(tmp_path, text, kind):
    words = [f"{topic}{i}" for topic in ("music", "sea", "law") for i in range(11)]
    vectors = np.repeat(np.eye(3), 11, axis=0)
    space = ri.Space.from_vectors(words, vectors, counts=np.repeat([1000, 99, 5], 11))
    found = ri.evaluate(space, write(tmp_path, text), kind=kind)
    assert (found.kind, found.covered, found.items, found.score) == ("thesaurus", 2, 3, pytest.approx(0.15))
    assert found.parts[0].look_alikes == 5.5  # all of music1's list, and sea10 in that of sea1
    assert found.parts[1:] == [("under 100", 1, 0.1, 1), ("1,000 or more", 1, 0.2, 10)]


def test_categories_with_long_names_are_no_thesaurus(space, tmp_path):
    rows = "".join(f"{topic}{i}\ta kind of {topic}\n" for topic in TOPICS for i in range(5))
    assert ri.evaluate(space, write(tmp_path, rows)).kind == "categories"


def test_ties_do_not_favour_the_first_option(tmp_path):
    orthogonal = ri.Space.from_vectors("vwxyz", np.eye(5))
    assert ri.evaluate(orthogonal, write(tmp_path, "v|w|x|y|z")).score == 0.25


def test_categories(space, tmp_path):
    rows = "".join(f"{i},{topic},{topic}{i}\n" for topic in TOPICS for i in range(5))
    misplaced_word = "9,sea,law9\n"
    no_word = "9,sea,\n"
    found = ri.evaluate(space, write(tmp_path, ",category,word\n" + rows + misplaced_word + no_word))
    assert (found.kind, found.score) == ("categories", 30 / 31)


def test_relations(space, tmp_path):
    rows = "".join(f"sea{i}\tSynonym\tsea{i + 1}\nsea{i}\tAntonym\tlaw{i}\n" for i in range(5))
    found = ri.evaluate(space, write(tmp_path, rows))
    assert (found.kind, found.score, found.parts[1].relation) == ("relations", 1, "Antonym")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a b 1\nc d 2\ne f high\ng h 3\n", "line 3: the rating 'high'"),
        ("a\tb\t1\nc\td\t2\ne\t3\ng\th\t3\n", "line 3: expected two words"),
        (": one\na b c d\na b c\na b c d\n", "line 3: expected four words"),
        ("Dear reader\nthis is only a letter to you and to all of your friends\nwith no test\n", "line .*known kind"),
        ("a b 1\nc d 2\n", "none of the 2 items"),
        ("", "no test items"),
    ],
)
def test_clear_errors(space, tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        ri.evaluate(space, write(tmp_path, text))


@pytest.mark.parametrize("delimiter", ["\t", ",", " "])
@pytest.mark.parametrize("row", ["sea1 law2 n/a", "sea1 law2 high", "key word NA", "sea1 law2 7..5", "sea1 law2"])
def test_a_bad_first_row_is_no_header(space, tmp_path, row, delimiter):
    good = ["{} {} {}".format(*pair) for pair in PAIRS]
    messages = []
    for lines in ([row, *good], [good[0], row, *good[1:]]):
        with pytest.raises(ValueError) as error:
            ri.evaluate(space, write(tmp_path, "\n".join(lines).replace(" ", delimiter)))
        messages.append(str(error.value))
    assert "line 1: " in messages[0]
    assert messages[0].replace("line 1", "line 2") == messages[1]


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 6), ("utf-16", 1)])
def test_another_encoding_is_named_with_its_line(space, tmp_path, encoding, line):
    text = "".join("{};{};{}\n".format(*pair) for pair in [*PAIRS, ("côte", "sea1", 3)])
    path = tmp_path / "pairs.csv"
    path.write_text(text, encoding)
    with pytest.raises(ValueError, match=f"pairs.csv, line {line}: this is not UTF-8; save it as UTF-8"):
        ri.evaluate(space, path)
    path.write_text(text, "utf-8-sig")
    assert ri.evaluate(space, path).items == 6


def test_models_side_by_side(run, model, space, tmp_path):
    (tmp_path / "tests").mkdir()
    write(tmp_path / "tests", "".join("{} {} {}\n".format(*pair) for pair in PAIRS))
    write(tmp_path / "tests", "All rights reserved.", "LICENSE")
    ri.save(space, tmp_path / "other.ri")
    assert run("evaluate", model, tmp_path / "other.ri", tmp_path / "tests").stdout.count("80%") == 2
    ri.export(space, tmp_path / "vectors.txt", "glove", dim=20)
    assert run("evaluate", model, tmp_path / "vectors.txt", tmp_path / "tests").stdout.count("80%") == 2
    assert json.loads(run("evaluate", model, tmp_path / "tests", "--json").stdout)[0]["covered"] == 4


def test_published_sets_score_as_in_gensim(shared):
    gensim = pytest.importorskip("gensim", reason="needs gensim, from bench/install_gensim.sh")
    space = ri.build(shared / "data/corpora/school.txt.xz", ri.SVD(dim=50, min_count=30))
    folder = shared / "data/eval"
    found = {each.test: each for each in ri.evaluate(space, folder)}
    assert len(found) == 20
    wordsim = found["wordsim353.tsv"]
    assert found["combined.csv"].score == found["combined.tab"].score == wordsim.score

    vectors = gensim.models.KeyedVectors(50)
    vectors.add_vectors(space.words, space.vectors())
    _, (rho, _), percent_missing = vectors.evaluate_word_pairs(folder / "wordsim353/wordsim353.tsv")
    assert wordsim.score == pytest.approx(rho, abs=1e-4)
    assert wordsim.coverage == pytest.approx(1 - percent_missing / 100, abs=1e-4)
    accuracy, _ = vectors.evaluate_word_analogies(folder / "google/questions-words.txt")
    assert found["questions-words.txt"].score == pytest.approx(accuracy, abs=3e-4)
