"""Files that are no tables: their documents, the lines that a concordance shows, and what older models read."""

import gzip
import sys
from dataclasses import replace

import pytest
from helpers import assert_same, write
from sample_files import as_bytes, as_docx, as_pdf, as_tar, as_zip, word_paragraph

import ri
from ri.corpus import plain_text

START = "*** START OF THE PROJECT GUTENBERG EBOOK BEES ***"
END = "*** END OF THE PROJECT GUTENBERG EBOOK BEES ***"
COUNTS = ri.Counts(min_count=1, weighting="count", context="window")


def texts_of(*sources, **options):
    return [" ".join(document) for document in ri.Corpus(*sources, **options).tokens()]


def by_first_rules(*sources, **options):
    """A corpus as a model of rules 1 reads it."""
    corpus = ri.Corpus(*sources, **options)
    return corpus._read_as(tokenizer=replace(corpus._tokenizer, rules=1))


# Each has two documents, "bees make honey" and "wasps don't". Then come the line of "wasps", and the summary's words.
FILES = {
    "html": (
        "<!doctype html>\n<script>\nlet a = '<p>';\n</script><p>B<b>ees</b> make\nhoney<p\nid=x>Wasps don&rsquo;t",
        6,
        "HTML paragraph",
    ),
    "xml": ("<?xml version='1.0'?>\n<a>\n<b>Bees make honey</b><b>Wasps don't</b></a>", 3, "XML paragraph"),
    "srt": (
        "1\r\n00:00:01,000 --> 00:00:02,000\r\n{\\an8}<i>Bees</i>\r\nmake honey\r\n\r\n"
        "2\r\n00:00:03,000 --> 00:00:04,000\r\nWasps don't\r\n",
        8,
        "subtitle",
    ),
    "vtt": (
        "\ufeffWEBVTT\nKind: captions\n\nNOTE a remark\n\nfirst cue\n00:01.000 --> 00:02.000 line:0\n"
        "<v Ann>Bees <00:01.500>make&nbsp;honey\n\n00:03.000 --> 00:04.000\nWasps don't",
        11,
        "subtitle",
    ),
    "pdf": (as_pdf(["Bees make hon-", "ey"], [], ["Wasps", "don\\251t"]), 3, "page"),
    "docx": (as_docx(word_paragraph("Bees make honey") + "<w:p/>" + word_paragraph("Wasps don't")), 2, "paragraph"),
    "txt": (
        f"A header\r\n{START}\r\nBees make honey\r\nWasps don't\r\n{END}\r\nA licence",
        4,
        "line without Project Gutenberg's header and licence",
    ),
    "conllup": (
        "# global.columns = FORM NER ID\nBees\tO\t1\nmake\tO\t2\nhoney\tO\t3\n\nWasps\tO\t1\ndon't\tO\t2\n",
        6,
        "treebank markup",
    ),
}
READABLE_AS_TEXT = [extension for extension in FILES if extension != "docx"]
TEXTS = ["bees make honey", "wasps don't"]


@pytest.mark.parametrize("extension", FILES)
def test_every_way_in_gives_the_same_documents(tmp_path, run, extension):
    content = as_bytes(FILES[extension][0])
    name = f"a.{extension}"
    assert texts_of(write(tmp_path / name, content)) == TEXTS
    assert texts_of(write(tmp_path / f"{name}.gz", gzip.compress(content))) == TEXTS
    assert texts_of(write(tmp_path / "a.zip", as_zip([(name, content)]))) == TEXTS
    assert texts_of(write(tmp_path / "a.tgz", as_tar([(name, content)], "gz"))) == TEXTS
    options = ["--format", "docx"] if extension == "docx" else []
    assert run("tokens", "-", *options, input=content).stdout.splitlines() == TEXTS


@pytest.mark.parametrize("extension", READABLE_AS_TEXT)
def test_a_small_file_among_others_is_known_by_its_start(tmp_path, extension):
    write(tmp_path / "1.txt", "before")
    write(tmp_path / "2.txt", FILES[extension][0])
    write(tmp_path / "3.txt", "after")
    assert texts_of(tmp_path) == ["before", *TEXTS, "after"]


@pytest.mark.parametrize("extension", FILES)
def test_a_file_is_one_record_with_its_lines_and_its_mode(tmp_path, extension):
    content, line, mode = FILES[extension]
    path = write(tmp_path / f"a.{extension}", content)
    assert ri.build(path, COUNTS).origin.totals.files == {mode: 1}
    assert texts_of(path, documents="file") == [" ".join(TEXTS)]
    for documents in ("auto", "file"):
        corpus = ri.Corpus(path, write(tmp_path / "b.txt", "other"), documents=documents)
        assert [place.line for place in corpus.lines("wasps")] == [line]
        assert list(corpus.where(file="b.txt").tokens()) == [["other"]]


@pytest.mark.parametrize("extension", READABLE_AS_TEXT)
def test_the_first_rules_read_plain_text_as_they_did(tmp_path, extension):
    path = write(tmp_path / f"a.{extension}", FILES[extension][0])
    as_it_stands = list(by_first_rules(as_bytes(FILES[extension][0]).decode().splitlines()).tokens())
    assert list(by_first_rules(path, documents="line").tokens()) == as_it_stands


def test_a_model_of_the_first_rules_forgets_a_page_and_learns_a_word_document(tmp_path):
    page = write(tmp_path / "a.html", FILES["html"][0])
    others = write(tmp_path / "b.txt", "ants dig tunnels")
    space = ri.forget(ri.build(by_first_rules(page, others), COUNTS), page)
    assert_same(space, ri.build(by_first_rules(others), COUNTS))
    assert "honey" in ri.update(space, write(tmp_path / "a.docx", FILES["docx"][0]))


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<title>Hive</title><ul><li>one<li>two</ul><table><tr><td>three<td>four</table>", "hive|one|two|three|four"),
        ("<div>before<p>inside</p>after</div>", "before|inside|after"),
        ("<p><span>Q</span>ueen<!-- no -->s lay<br>eggs<br>\n<br>daily", "queens lay eggs|daily"),
        ("<p>wax<sup><a href=#n>2</a></sup> on the 4<sup>th</sup>", "wax 2 on the 4th"),
        ("<a href=a>Home</a><a href=b>About</a><button>Go</button>", "home about go"),
        ("<pre>one\ntwo\n\nthree</pre>", "one two|three"),
        ("<html><body>in</body></html><p>out", "in|out"),
        ("<?xml version='1.0' encoding='utf-8'?><html><script src='a'/><title/><p>naïve</p></html>", "naïve"),
        ("<meta charset=iso-8859-1><style>p {}</style><p>naïve", "naïve"),
        ("<font>" * 500 + "deep", "deep"),
        ("<!-- nothing -->", ""),
        ("<span>Bo Ek</span><time>today</time>", "bo ek today"),
        ("<b><i>Bo Ek</i></b><!-- --><span>Likes</span><span>12</span><span>Share</span>", "bo ek likes 12 share"),
        ("<span>hon</span><span>ey</span> <b>B</b><b>EE</b> <i>x</i><sub>2</sub>", "honey bee x2"),
        (f"<p>header<div>{START}</div><p>book<div>{END}</div><p>licence", "book"),
    ],
    ids=range(15),
)
def test_html(tmp_path, markup, expected):
    assert "|".join(texts_of(write(tmp_path / "a.html", markup))) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<TEI><teiHeader>about</teiHeader><p><hi>dr</hi><hi>one</hi> cells</p><p>wax</p></TEI>", "drone cells|wax"),
        ("<p>hon-\n  <lb break='no'/>\n  ey<lb/>comb</p>", "honey comb"),
        ("<p>the queen<note>not <hi>a</hi> king</note> lays</p>", "the queen lays|not a king"),
        ("<p>a <choice><sic>be</sic><corr>bee</corr></choice> <del>ran</del> flew</p>", "a bee flew"),
        ("<p><app><lem>hive</lem><rdg>hyve</rdg></app></p>", "hive"),
        ("<s><w>bees</w><w>fly</w><pc>.</pc></s>", "bees fly"),
        ("<p>by <who><first>Ann</first><last>Lee</last></who>, un<x>told</x></p>", "by ann lee untold"),
        ("<story><title>Bees</title>They fly<?pi no?>.</story>", "bees they fly"),
        ("<!DOCTYPE a SYSTEM 'a.dtd' [<!ENTITY b 'bee'>]><a>&b; caf&eacute; <![CDATA[wax]]></a>", "bee café wax"),
        ("\n<?xml version='1.0' encoding='iso-8859-1'?><a>café</a>".encode("latin-1"), "café"),
        ("<a>café</a>".encode("utf-16"), "café"),
    ],
    ids=range(11),
)
def test_xml(tmp_path, markup, expected):
    assert "|".join(texts_of(write(tmp_path / "a.xml", markup))) == expected


def test_lines_are_counted_through_tags_notes_and_long_pages(tmp_path):
    xml = write(tmp_path / "a.xml", "<p>one <hi\nrend='x'>two</hi><note>a\nb</note> three<!--\n--> four</p>")
    assert [ri.Corpus(xml).lines(word)[0].line for word in ("one", "b", "three", "four")] == [1, 3, 3, 4]
    page = write(tmp_path / "a.html", "<p>one" + "\n" * 70_000 + "<p>two\n<p>three")
    assert ri.Corpus(page).lines("three")[0].line == 70_002


@pytest.mark.parametrize(
    "declarations", ["[<!ENTITY e SYSTEM '{folder}/other.txt'>]", "SYSTEM '{folder}/other.dtd'"], ids=["entity", "DTD"]
)
def test_xml_reads_no_other_file(tmp_path, declarations):
    write(tmp_path / "other.txt", "outside")
    write(tmp_path / "other.dtd", "<!ENTITY e 'outside'>")
    path = write(tmp_path / "a.xml", f"<!DOCTYPE a {declarations.format(folder=tmp_path)}>\n<a>&e;</a>")
    with pytest.raises(ValueError, match=r"a\.xml, line 2: .*Entity 'e' not defined"):
        texts_of(path)


def test_a_word_document_gives_its_tables_boxes_and_notes(tmp_path):
    box = f"<w:txbxContent>{word_paragraph('boxed')}</w:txbxContent>"
    body = f"""
        <w:p><w:r><w:t>Hon</w:t></w:r><w:ins><w:r><w:t>ey</w:t><w:tab/><w:t>bees</w:t></w:r></w:ins>
        <w:del><w:r><w:delText>gone</w:delText></w:r></w:del>
        <w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>
        </w:r></w:p>
        <w:tbl><w:tr><w:tc>{word_paragraph("left")}</w:tc><w:tc>{word_paragraph("right")}</w:tc></w:tr></w:tbl>"""
    content = as_docx(body, footnotes=word_paragraph("a note"), comments=word_paragraph("a remark"))
    path = write(tmp_path / "a.docx", content)
    assert texts_of(path) == ["honey bees", "boxed", "left", "right", "a note"]
    assert ri.build(path, COUNTS).origin.totals.files == {"paragraph without comments": 1}


def test_scanned_pages_in_a_pdf_are_mentioned(tmp_path):
    path = write(tmp_path / "a.pdf", as_pdf(["Anglo-", "Saxon bees"], None))
    with pytest.warns(UserWarning, match="no text on page 2"):
        assert texts_of(path) == ["anglo-saxon bees"]


@pytest.mark.parametrize(("extension", "module"), [("pdf", "pypdfium2"), ("docx", "docx")])
def test_a_missing_library_is_named_by_its_extra(tmp_path, monkeypatch, extension, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ModuleNotFoundError, match=r"pip install 'ri-wordspace\[formats\]'"):
        texts_of(write(tmp_path / f"a.{extension}", FILES[extension][0]))


def test_a_pdf_joins_broken_words_as_a_string_does(tmp_path):
    lines = ["a well-", "fed queen in pre-", "and post-swarm hi-", "ves of 1990-", "95 by x-", "ray"]
    expected = ["a well-fed queen in pre and post-swarm hives of 1990-95 by x-ray"]
    assert texts_of(write(tmp_path / "a.pdf", as_pdf(lines))) == texts_of(["\n".join(lines)]) == expected


def test_alto_gives_the_words_of_its_blocks(tmp_path):
    path = write(
        tmp_path / "a.xml",
        """<alto xmlns="urn:alto"><Description><fileName>scan.tif</fileName></Description><TextBlock>
        <TextLine><String CONTENT="Bees"/><SP/><String CONTENT="gat"/> <HYP CONTENT="-"/></TextLine>
        <TextLine><String CONTENT="her"/><String CONTENT="nec" SUBS_TYPE="HypPart1" SUBS_CONTENT="nectar"/>
        <HYP CONTENT="-"/></TextLine></TextBlock><TextBlock>
        <TextLine><String CONTENT="tar" SUBS_TYPE="HypPart2" SUBS_CONTENT="nectar"/><String CONTENT="daily"/></TextLine>
        </TextBlock></alto>""",
    )
    assert texts_of(path) == ["bees gather nectar", "daily"]
    assert ri.Corpus(path).lines("daily")[0].line == 3


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        ([" \nbees<00:00:01.000><c> fly</c>", "bees fly\n ", "bees fly\nno", "no\n ", "no\nno"], "bees fly|no|no"),
        (["one", "one\ntwo", "one\ntwo\nthree", "two\nthree\nfour"], "one|two|three|four"),
        (["Run!", "Run!", "Run!"], "run|run|run"),
    ],
)
def test_a_line_that_rolls_over_counts_once(tmp_path, cues, expected):
    text = "WEBVTT\n\n" + "".join(f"00:01.000 --> 00:02.000\n{cue}\n\n" for cue in cues)
    assert "|".join(texts_of(write(tmp_path / "a.vtt", text))) == expected


def test_subtitles_keep_numbers_and_notes_that_are_said(tmp_path):
    cues = "WEBVTT\n\n00:01.000 --> 00:02.000\n1984\n\n00:03.000 --> 00:04.000\nNOTE this\n"
    assert texts_of(write(tmp_path / "a.vtt", cues)) == ["1984", "note this"]


@pytest.mark.parametrize("chunk", [200, 1 << 20])
def test_joined_gutenberg_books_lose_each_licence(tmp_path, monkeypatch, chunk):
    monkeypatch.setattr(plain_text, "CHUNK", chunk)
    first = f"header\n***START OF THIS PROJECT GUTENBERG EBOOK A LONG\nTITLE***\none\n* * *\n{END}\n" + "licence\n" * 50
    path = write(tmp_path / "books.txt", f"{first}{START.replace(' ', '\xa0')}\ntwo\n{END}\nlicence")
    assert texts_of(path) == ["one", "two"]
    assert ri.Corpus(path).lines("two")[0].line == 58
    assert texts_of(path, format="text")[0] == "header"


def test_text_that_only_mentions_or_follows_a_gutenberg_book_is_not_lost(tmp_path):
    assert texts_of(write(tmp_path / "a.txt", f"one\nit says {START}\ntwo"))[::2] == ["one", "two"]
    with pytest.raises(ValueError, match="more than a licence after the END line"):
        texts_of(write(tmp_path / "b.txt", f"{START}\nbook\n{END}\n" + "other text\n" * 9000))


def test_conllu_plus_gives_the_same_arcs_as_conllu(tmp_path):
    words = [(1, "Bees", "bee", "NOUN", 2, "nsubj"), (2, "flew", "fly", "VERB", 0, "root")]
    standard = "".join("{}\t{}\t{}\t{}\t_\t_\t{}\t{}\t_\t_\n".format(*word) for word in words)
    plus = "# global.columns = ID UPOS HEAD DEPREL LEMMA FORM PARSEME:MWE\n" + "".join(
        "{0}\t{3}\t{4}\t{5}\t{2}\t{1}\t*\n".format(*word) for word in words
    )
    method = ri.Counts(min_count=1, weighting="count", context="arcs")
    paths = write(tmp_path / "a.conllu", standard), write(tmp_path / "a.cupt", plus)
    spaces = [ri.build(ri.Corpus(path, lemmas=True, pos=True), method) for path in paths]
    assert_same(*spaces)
    assert sorted(spaces[1].words) == ["bee_NOUN", "fly_VERB"]


def test_conllu_plus_numbers_its_words_and_names_what_it_lacks(tmp_path):
    path = write(tmp_path / "a.conllup", "# global.columns = FORM NER\n# text = a\n#bees\tO\nfly\tO\n")
    assert texts_of(path) == ["#bees fly"]
    with pytest.raises(ValueError, match="no column LEMMA"):
        texts_of(path, lemmas=True)
    with pytest.raises(ValueError, match=r"line 2: global\.columns names 2 fields, but this line has 1"):
        texts_of(write(path, "# global.columns = FORM NER\nbees\n"))
