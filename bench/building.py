"""Targets for building a space."""

import lzma
import os
from pathlib import Path

import ri
from bench import peers
from bench.measure import Result, best, peak


def paper(inputs):
    ours, theirs = (f"ri.build({inputs.school!r}, ri.RandomIndexing.paper())", f"peers.plain_script({inputs.school!r})")
    seconds = best(ri.build, inputs.school, ri.RandomIndexing.paper())
    yield Result(
        "Paper preset, against a NumPy/SciPy script", seconds, best(peers.plain_script, inputs.school), ">=", 10
    )
    yield Result("The same, peak memory", peak(ours)[1], peak(theirs)[1], "<=", 0.25, "MB")


def default(inputs):
    gensim = peers.word2vec(inputs.tokenized(inputs.school), True, 100)[0]
    yield Result("Default build, against gensim's skip-gram", best(ri.build, inputs.school), gensim, ">=", 100)


def shapes(inputs):
    text, whole = Path(inputs.school).read_bytes(), best(ri.build, inputs.school)
    yield Result(
        "Default build, peak memory against 600 MB", peak(f"ri.build({inputs.school!r})")[1], 600, "<=", 1, "MB"
    )
    space, model = ri.build(inputs.school), inputs.folder / "school.ri"
    ri.save(space, model)
    sizes = os.path.getsize(model) / 1e6, len(space) * space.dim * 4 / 1e6
    yield Result("Default model file, against its dense matrix", *sizes, "<=", 1 / 12, "MB")
    tenth = inputs.write("tenth.txt", text[: text.index(b"\n", len(text) // 10)])
    yield Result("A tenth of the text, against all", best(ri.build, tenth), whole, "<=", 0.2)
    packed = inputs.packed("school")
    decoding = best(lzma.decompress, packed.read_bytes())
    yield Result("From .xz, against decoding plus building", best(ri.build, packed), whole + decoding, "<=", 1)
    line = inputs.write("line.txt", text.replace(b"\n", b" "))
    yield Result("As one line, against by lines", best(ri.build, line), whole, "<=", 1.2)
    lines = text.splitlines(keepends=True)
    files = min(40_000, len(lines))
    for i in range(files):
        inputs.write(f"files/{i:05}.txt", b"".join(lines[i * len(lines) // files : (i + 1) * len(lines) // files]))
    yield Result("As 40,000 files, against one", best(ri.build, inputs.folder / "files"), whole, "<=", 1.5)
    yield Result("general.txt, against school.txt", best(ri.build, inputs.general), whole, "<=", 7.5)


GROUPS = [paper, default, shapes]
