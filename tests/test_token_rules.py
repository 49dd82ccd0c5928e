"""What version 2 of the token rules added, and that a model with version 1 still reads text as it did."""

import time
from dataclasses import replace

import numpy as np
import pytest
from test_tokenizer import all_tokens, tokenize, unescape

import ri
from ri.corpus import plain_text
from ri.corpus.cuts import safe_cut
from ri.corpus.tokenizer import Tokenizer

FRAGMENTS = [
    *["tide", "Sea", "or", "and", "é", "7", "_", "-", "-\n", "\u00ad\r\n", " ", " ", "\n", "\n\n", "=", '"', "'", ";"],
    *["<", ">", "<a ", "<b>", ' x="y z"', " k=v", "<!--", "-->", "<script>", "</script>", "&lt;", "&gt;", "&amp;"],
    *["&", "&#45;", "&nbsp;", "http://", "www.", ".org", "/", "@", "#", "\x1b[1m", "🌊", "l'"],
]


def random_text(seed, fragment_count):
    return "plain " * 100 + "".join(np.random.default_rng(seed).choice(FRAGMENTS, fragment_count))


def with_rules_1(source, **options):
    corpus = ri.Corpus(source, **options)
    return corpus._read_as(tokenizer=replace(corpus._tokenizer, rules=1))


def space_of(text, **options):
    return ri.build(ri.Corpus([text], **options), ri.Counts(min_count=1, weighting="count"))


def test_reference_scripts_are_cut_as_listed(shared):
    lines = (shared / "cases/scripts.tsv").read_text().splitlines()[2:]
    assert len(lines) > 5
    for line in lines:
        case, text, expected = line.split("\t")
        assert tokenize(unescape(text)) == expected.split(" "), case


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hong_Kong São_Paulo x86_64 __init__ a__b é_ _é", "hong_kong são_paulo x86_64 init a b é é"),
        ("Congreſs bleſſed", "congress blessed"),
        ("PARAL·LEL coŀlecció il\u2027lusió un·deux 中国·北京", "paral·lel col·lecció il·lusió un deux 中国 北京"),
        ('תנ״ך תנ"ך ח"כים ה"שלום" ״ספר״', "תנ״ך תנ״ך ח״כים ה שלום ספר"),
        ("צ׳יפס צ'יפס פרופ׳", "צ׳יפס צ׳יפס פרופ׳"),
        ("Ո՞վ արի՛ ի՜նչ", "ով արի ինչ"),
        ("O‘zbek Oʻzbek O'zbek ‘so‘z’ it´s", "o'zbek o'zbek o'zbek so'z it's"),
        ("\u2f24学 \u2ec4方", "大学 西方"),
        ("5\ufe0f\u20e3", "5"),
    ],
)
def test_letters_and_inner_marks(simd, text, expected):
    assert tokenize(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("one<br>two<BR/>three</p><td nowrap width=5>four", "one two three four"),
        ("<a title='x > y' download\nhref=\"/z\">link</a>", "link"),
        ('<doc id="7" title=""Big" Ben"> bell <img alt="&quot;a&quot;" id="a &lt; b"></doc>', "bell"),
        ("<?xml version='1.0'?><!DOCTYPE html><![CDATA[kept]]>", "kept"),
        ("a<!-- <b>old</b> -->b<script>if (i<n) go()</script>c<STYLE x=1>p {}</STYLE>d", "a b c d"),
        ("the <script> tag", "the tag"),
        ("a<b and c>d, 1<2>0, x <y, <<oui>> <3", "a b and c d 1 2 0 x y oui 3"),
        ("na&iuml;ve &Eacute;t&#xE9; it&rsquo;s a&nbsp;b c&#10;d", "naïve été it's a b c d"),
        ("it&amp;#39;s &amp;amp;quot;so&amp;quot; &lt;i&gt;fine&lt;/i&gt; &gt ok", "it's so fine ok"),
        ("R&D; cut&copy AT&amp;T &#0; &#99999999999; &nGt;", "r d cut copy at t"),
        ("go HTTP://a.example/b?c=1&amp;lt=2#e ftp://x/y,z readhttps://t.example/1", "go read"),
        ("[text](https://a.example/b_(c))next https://a.example/Москва—да", "text next да"),
        ("看https://a.example/b1然后", "看 然后"),
        ("www.example.org/a, (WWW.example.org) bit.ly/3x awww.so", "awww so"),
        ("and/or Node.js/React example.com 3.5/5", "and or node js react example com 3.5 5"),
        ("ask...jo.müller+x@mail.example.org. <mailto:a@b.no> me@home 3@2.50", "ask me home 3 2.50"),
        ("\x1b[1;31mred\x1b[0m \x1b[32m\x1b[Kcat\x1b(B\x1b[ms up\x1b[2Adown", "red cats up down"),
    ],
)
def test_markup_is_no_word(text, expected):
    assert list(ri.Corpus([text]).tokens()) == [expected.split()]


def test_nothing_reaches_into_the_next_document():
    texts = ["har-", "bour <a b='c", "d'> <!-- e", "f -->"]
    assert list(ri.Corpus(texts).tokens()) == [["har"], ["bour", "a", "b", "c"], ["d", "e"], ["f"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("har-\nbour har- \r\n  bour har\u2010\nbour Ha⸗\nfen", "harbour harbour harbour hafen"),
        ("na-\nviga-\ntion, HAR-\nBOUR при-\nчал cafe\u0301-\nteria", "navigation harbour причал caféteria"),
        ("Mac¬\nLeod har\u00ad\nbour har&shy;\nbour", "macleod harbour harbour"),
        ("Franco-\nGerman 1939-\n45 EU-\nwide x-\nray", "franco-german 1939-45 eu-wide x-ray"),
        ("well-\nread self-\nish son-in-\nlaw out-\nof-date", "well-read selfish son-in-law out-of-date"),
        ("well-estab-\nlished", "well-established"),
        ("in-\nand outflow two-\nor three-year col-\nor film", "in and outflow two or three-year color film"),
        ("pre- and post-war a--\nb c -\nd ee-\n(f)", "pre and post-war a b c d ee f"),
    ],
)
def test_hyphens_at_line_ends(text, expected):
    assert tokenize(text) == expected.split()


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fr", "L’île qu'il n'a jusqu'ici d'aujourd'hui", "l île qu il n a jusqu ici d aujourd'hui"),
        ("fr-CA", "quelqu'un chef-d'œuvre c'est-à-dire O'Neill", "quelqu'un chef-d'œuvre c'est-à-dire o'neill"),
        ("it", "dell'isola un'ora l'8 c'è Macy's don't", "dell isola un ora l 8 c è macy's don't"),
        ("ca", "l'illa d'hivern mira'm", "l illa d hivern mira m"),
        ("en", "l'île", "l'île"),
    ],
)
def test_elision_follows_the_language(language, text, expected):
    assert tokenize(text, language=language) == expected.split()
    assert [word.lower() for word in tokenize(text, language=language, lowercase=False)] == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("@Ann_'s #Low__Tide#Ebb! @_bo ＃Café #हिन्दी #東京の夜", "@ann_ s #low__tide #ebb @_bo #café #हिन्दी #東京の夜"),
        ("C# #1 # @ me@home a@b.org @ann@sea.example _so_ it's", "c 1 me home @ann so it's"),
        ("go🌊🌊now 👋🏿 👩‍👩‍👧 🇳🇴🇸🇪 &#x1F30A;", "go 🌊 🌊 now 👋🏿 👩‍👩‍👧 🇳🇴 🇸🇪 🌊"),
        ("\u2602 \u2602\ufe0f \u2614\ufe0f *\u20e3 Acme™", "\u2602\ufe0f \u2602\ufe0f \u2614 *\ufe0f\u20e3 acme"),
        ("<b>#a</b> https://a.example/#b🌊", "#a 🌊"),
    ],
)
def test_social_keeps_tags_names_and_emoji(simd, text, expected):
    assert tokenize(text, tokenizer="social") == expected.split()


def test_the_command_has_the_social_tokenizer(run):
    assert run("tokens", "-", "--tokenizer", "social", input="Hi @Bo 🌊\n").stdout == "hi @bo 🌊\n"


def test_other_tokenizers_get_the_text_as_it_stands():
    text = "<b>ſo</b> &amp; l'île har-\nbour http://a.example"
    assert tokenize(text, tokenizer="whitespace", language="fr") == text.split()
    assert tokenize(text, tokenizer=str.split, language="fr") == text.split()
    assert all_tokens(ri.Corpus([text.split()], language="fr")) == text.split()


@pytest.mark.parametrize(
    ("options", "typed", "word"),
    [
        ({}, "Congreſs", "congress"),
        ({}, "O‘zbek", "o'zbek"),
        ({}, 'תנ"ך', "תנ״ך"),
        ({"language": "fr"}, "L’île", "île"),
        ({"language": "fr"}, "lorsqu'il", "il"),
        ({"language": "ca"}, "mira'm", "mira"),
        ({"tokenizer": "social"}, "#Tide", "#tide"),
        ({"tokenizer": "social"}, "\u2602", "\u2602\ufe0f"),
        ({"tokenizer": "social"}, "👩‍👩‍👧", "👩‍👩‍👧"),
    ],
)
def test_a_query_is_spelled_as_text_is(options, typed, word):
    space = space_of(f"one two {typed} three", **options)
    assert space.words[space._lexicon.row(typed)] == word


def test_a_phrase_with_an_elision_is_found_as_typed():
    space = space_of("une huile d'olive verte", language="fr", phrases=["huile d'olive"])
    assert space.words[space._lexicon.row("Huile d’olive")] == "huile_d_olive"


def test_a_hashtag_is_not_taken_for_its_word_but_suggests_it():
    with pytest.raises(ri.UnknownWord, match="did you mean 'tide'"):
        space_of("the #Tide turns")["#Tide"]


def test_lines_show_the_text_as_written(run, tmp_path):
    (tmp_path / "a.txt").write_text("far away\n<i>caf&eacute;</i> by the har-\nbour wall\n")
    for word, line in [("café", 2), ("harbour", 2), ("wall", 3)]:
        [found] = ri.Corpus(tmp_path / "a.txt", documents="file").lines(word)
        assert (found.line, found.text) == (line, "far away <i>caf&eacute;</i> by the har- bour wall")


def test_joining_lines_makes_no_tag():
    assert tokenize('<har\u00ad\nbour x="y z">') == ["harbour", "x", "y", "z"]


def test_preparing_keeps_the_length_and_the_ends_of_documents():
    data = random_text(0, 50_000).encode()
    prepared = Tokenizer().prepare(data)
    assert prepared != data
    assert list(map(len, prepared.split(b"\n"))) == list(map(len, data.split(b"\n")))


@pytest.mark.parametrize("documents", ["line", "paragraph", "file"])
@pytest.mark.parametrize("tokenizer", ["words", "social"])
def test_tokens_do_not_depend_on_the_pieces(tokenizer, documents, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text(random_text(1, 20_000))
    options = {"tokenizer": tokenizer, "documents": documents}
    whole = list(ri.Corpus(tmp_path / "a.txt", **options).tokens())
    monkeypatch.setattr(plain_text, "CHUNK", 53)
    monkeypatch.setattr("ri.corpus.encoder.PIECES_PER_SCAN", 1)
    assert list(ri.Corpus(tmp_path / "a.txt", **options).tokens()) == whole


@pytest.mark.parametrize(
    "unit", ["<", "<a ", "\" c=\"<a b='' ", "<script> ", "&amp;", "a- ", "a@", "www.1-", "\x1b[m "]
)
def test_time_is_linear_on_hostile_text(unit):
    data = b"a- " + unit.encode() * (500_000 // len(unit)) + b" "
    start = time.process_time()
    Tokenizer().prepare(data)
    safe_cut(data)
    assert time.process_time() - start < 2  # a quadratic search would take minutes


OLD_TEXT = "<b>Hong_Kong</b> &amp; ſo l'île har-\nbour o‘z col·la http://a.example"


def test_rules_1_have_none_of_this(simd):
    expected = "b hong kong b amp ſo l'île har bour o z col la http a example"
    assert all_tokens(with_rules_1([OLD_TEXT], language="fr")) == expected.split()
    old = Tokenizer(language="fr", rules=1)
    assert [old.query(word) for word in ("L’île", "ſO", "O‘z")] == ["l'île", "ſo", "o‘z"]


def test_a_stored_model_updates_and_forgets_by_its_own_rules(tmp_path):
    method = ri.Counts(min_count=1, weighting="count")
    other_text = "the <i>old_town</i> quay"
    ri.save(ri.build(with_rules_1([OLD_TEXT]), method), tmp_path / "old.ri")

    updated = ri.update(ri.load(tmp_path / "old.ri"), [other_text])
    assert updated.words == ri.build(with_rules_1([OLD_TEXT, other_text]), method).words
    assert set(ri.forget(updated, [OLD_TEXT]).words) == {"the", "i", "old", "town", "quay"}


def test_imported_vectors_embed_a_joined_phrase(tmp_path):
    (tmp_path / "a.vec").write_text("3 2\nOslo 1 0\nsea_level 0 1\nsea 1 1\n")
    vectors = ri.load(tmp_path / "a.vec").embed(["Oslo", "sea_level"])
    assert np.sign(vectors).tolist() == [[1, 0], [0, 1]]
