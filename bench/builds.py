"""The time and memory of a build, and how they depend on the shape of the input."""

import lzma
import os
from functools import partial
from pathlib import Path

import ri
from bench import peers, plain_script
from bench.targets import cost, lead, speedup
from bench.timing import best_times, seconds_of, timed, usage_of
from ri.counts.options import CONTEXTS, WEIGHTINGS

SENTENCE_TOKENS = 20  # in the generated treebank
RELATIONS = 7


def build(corpus, method=None):
    return partial(ri.build, corpus, method)


def paper(inputs):
    school = inputs.school
    times = best_times(build(school, ri.RandomIndexing.paper()), lambda: plain_script.paper_space(school))
    yield speedup("Paper preset, against a NumPy/SciPy script", *times, at_least=10)

    ours = usage_of(f"ri.build({school!r}, ri.RandomIndexing.paper())")
    theirs = usage_of(f"from bench.plain_script import paper_space; paper_space({school!r})")
    yield cost("The same, peak memory", ours.megabytes, theirs.megabytes, at_most=0.25, unit="MB")


def default(inputs):
    gensim = peers.gensim_skipgram(inputs, inputs.school)
    ours = seconds_of(build(inputs.school))
    yield speedup("Default build, against gensim's skip-gram", ours, gensim.seconds, at_least=100)


def sizes(inputs):
    peak = usage_of(f"ri.build({inputs.school!r})").megabytes
    yield cost("Default build, peak memory against 600 MB", peak, 600, at_most=1, unit="MB")

    space = ri.build(inputs.school)
    file_size = os.path.getsize(inputs.saved("school", space)) / 1e6
    matrix_size = len(space) * space.dim * 4 / 1e6
    yield cost("Default model file, against its dense matrix", file_size, matrix_size, at_most=1 / 12, unit="MB")


def split_into_files(inputs, text, files):
    lines = text.splitlines(keepends=True)
    files = min(files, len(lines))
    for number in range(files):
        start = number * len(lines) // files
        stop = (number + 1) * len(lines) // files
        inputs.write(f"files/{number:05}.txt", b"".join(lines[start:stop]))
    return inputs.folder / "files"


def shapes(inputs):
    text = Path(inputs.school).read_bytes()
    tenth = inputs.write("tenth.txt", text[: text.index(b"\n", len(text) // 10)])
    one_line = inputs.write("line.txt", text.replace(b"\n", b" "))
    for name, corpus, at_most in [
        ("A tenth of the text, against all", tenth, 0.2),
        ("As one line, against by lines", one_line, 1.2),
        ("As 40,000 files, against one", split_into_files(inputs, text, 40_000), 1.5),
        ("general.txt, against school.txt", inputs.general, 7.5),
    ]:
        yield cost(name, *best_times(build(corpus), build(inputs.school)), at_most=at_most)

    xz = inputs.compressed("school")
    ours, decoding, building = best_times(build(xz), partial(lzma.decompress, xz.read_bytes()), build(inputs.school))
    yield cost("From .xz, against decoding plus building", ours, decoding + building, at_most=1)


def write_treebank(inputs, tokens):
    """The start of school.txt as CoNLL-U, with each word hanging from the one before it."""
    words = [word for document in ri.Corpus(inputs.school).tokens() for word in document][:tokens]
    lines = []
    for number, word in enumerate(words):
        place = number % SENTENCE_TOKENS + 1
        lines.append(f"{place}\t{word}\t_\tX\t_\t_\t{place - 1}\tr{number % RELATIONS}\t_\t_\n")
        if place == SENTENCE_TOKENS:
            lines.append("\n")
    return inputs.write("parsed.conllu", "".join(lines).encode())


def options(inputs):
    methods = {name: ri.RandomIndexing(context=name) for name in CONTEXTS if name not in ("mixed", "arcs")}
    methods |= {name: ri.RandomIndexing(weighting=name) for name in WEIGHTINGS}
    usual, *times = best_times(build(inputs.school), *(build(inputs.school, method) for method in methods.values()))
    seconds, slowest = max(zip(times, methods, strict=True))
    yield cost(f"The slowest context or weighting ({slowest}), against the default", seconds, usual, at_most=3)

    treebank = write_treebank(inputs, 3_000_000)
    times = best_times(build(treebank, ri.RandomIndexing(context="arcs")), build(treebank))
    yield cost("Arcs, against the default on the same treebank", *times, at_most=3)


def svd(inputs):
    space = ri.build(inputs.school, ri.SVD())
    weights, _ = space.to_sparse()
    theirs, vectors = timed(peers.sklearn_svd, weights, 300)
    ours = seconds_of(lambda: ri.rebuild(space, space.method))
    yield speedup("Weighting and rank-300 SVD, against scikit-learn's SVD alone", ours, theirs, at_least=5)

    their_space = ri.Space.from_vectors(space.words, vectors)
    scores = inputs.similarity_score(space), inputs.similarity_score(their_space)
    yield lead("The same, similarity score", *scores, at_least=-0.003)


GROUPS = [paper, default, sizes, shapes, options, svd]
