"""Inputs and calls that nothing was tuned to, each beside the least that it could cost."""

import csv
import gzip
import io
import json
import re
from collections import deque
from pathlib import Path

import ri
from bench.inputs import SHARED
from bench.measure import Result, best, command
from ri import _native, geometry
from ri._support.resources import Resources
from ri.cli.demo import docstrings
from ri.plot.maps import map_figure


def _drain(items):
    deque(items, 0)


def _read(corpus, **options):
    """Text to token ids, which is all of a build that depends on the kind of input."""
    return ri.Corpus(corpus, **options)._encode(Resources.resolve())


def reading(inputs):
    text = Path(inputs.school).read_text("utf-8")
    lines, plain = text.split("\n"), best(_read, inputs.school)
    csv.writer(table := io.StringIO()).writerows([("id", "text"), *enumerate(lines)])
    records = "".join(json.dumps({"id": i, "text": line}) + "\n" for i, line in enumerate(lines))
    for name, data, floor in [
        ("a.csv", table.getvalue().encode(), lambda data: _drain(csv.reader(io.StringIO(data.decode(), "")))),
        ("a.jsonl", records.encode(), lambda data: _drain(map(json.loads, data.splitlines()))),
        ("a.gz", gzip.compress(text.encode(), 1), gzip.decompress),
    ]:
        times = best(_read, inputs.write(name, data)), plain + best(floor, data)
        yield Result(f"Reading {name[1:]}, against plain text plus the standard library's reader", *times, "<=", 2)
    seconds = best(lambda: _read(line for line in lines))
    yield Result("Reading a generator of strings, against a file", seconds, plain, "<=", 2)
    tokens = list(ri.Corpus(inputs.school).tokens())
    floor = best(lambda: [_drain(map({}.get, document)) for document in tokens])
    yield Result("Reading token lists, against a dict lookup for each token", best(_read, tokens), floor, "<=", 2)
    for name, sample in [("ru_xquad", "простой текст\n"), ("zh_wikipedia", "我们学习语言。\n")]:
        data = sample.encode() * 99 if inputs.small else (SHARED / f"data/multilingual/{name}.txt").read_bytes()
        data *= 1 if inputs.small else 50_000_000 // len(data)
        times = best(_read, inputs.write("other.txt", data)), best(re.findall, r"\w+", data.decode())
        yield Result(f"Reading {name} repeated to 50 MB, against `re.findall`", *times, "<=", 2)
    note = inputs.write("note.txt", " ".join(text.split()[:5000]).encode())
    times = command("-m", "ri", "build", note, "-o", inputs.folder / "out.ri"), command("-c", "import numpy")
    yield Result("`ri build` of 5,000 words, against importing NumPy", *times, "<=", 2)


def processors(inputs):
    jobs = {
        "A default build": lambda **options: ri.build(inputs.school, **options),
        "The dense neighbour graph": inputs.dense.neighbor_graph,
        "All angles of the paper preset": lambda **options: geometry.angles(inputs.paper, **options),
    }
    for name, job in jobs.items():
        usual, chosen = best(job), _native.variant
        yield Result(f"{name} on one thread, against all", best(job, threads=1), usual, "<=")
        for variant in _native.variants()[:-1]:
            _native.use(variant)
            yield Result(f"The same with {variant}, against {chosen}", best(job), usual, "<=")
        _native.use(chosen)


def calls(inputs):
    space = ri.build(inputs.school)
    a, b, c = (space.words[row] for row in space._storage.nonzero()[[160, 200, 240]])
    floors = {
        "one query": best(space.neighbors, a),
        "all angles": best(geometry.angles, space),
        "a build": best(ri.build, inputs.school),
    }
    for name, job, floor in [
        ("analogy", lambda: space.analogy(a, b, c), "one query"),
        ("explain", lambda: space.explain(a, b), "one query"),
        ("filaments", lambda: geometry.filaments(space, a), "one query"),
        ("infer", lambda: ri.infer(space, "new", f"{a} new {b} {c}"), "one query"),
        ("chain", lambda: geometry.chain(space, a, b), "one query"),
        ("structure", lambda: geometry.structure(space), "all angles"),
        ("mle", lambda: geometry.mle(space), "all angles"),
        ("spectrum", lambda: geometry.spectrum(space), "all angles"),
        ("lines", lambda: ri.Corpus(inputs.school).lines(a, near=b, limit=None), "a build"),
        ("merge", lambda: ri.merge([space, space]), "a build"),
        ("rebuild", lambda: ri.rebuild(space, space.method), "a build"),
        ("compare", lambda: ri.compare(space, space), "a build"),
        ("save", lambda: ri.save(space, inputs.folder / "out.ri"), "a build"),
    ]:
        yield Result(f"`{name}` in the default space, against {floor}", best(job), floors[floor], "<=")


def commands(inputs):
    """Each command beside starting Python with NumPy and then making the same call on an open space."""
    text, out = inputs.school, inputs.folder / "out"
    more = inputs.write("part.txt", b"".join(Path(text).read_bytes().splitlines(True)[::10]))
    corpus, tests, start = ri.Corpus(text), inputs.questions, command("-c", "import numpy")
    space, part, dense = ri.build(text), ri.build(more), ri.build(text, ri.SVD(dim=100))
    model, other, narrow = (inputs.folder / f"{name}.ri" for name in ("school", "part", "narrow"))
    _drain(map(ri.save, (space, part, dense), (model, other, narrow)))
    a, b, c = (space.words[row] for row in space._storage.nonzero()[[160, 200, 240]])

    def saved(function, *arguments):
        return lambda: ri.save(function(*arguments), out)

    for arguments, call in [
        (["demo"], lambda: ri.build(docstrings())),
        (["build", text, "-o", out], saved(ri.build, text)),
        (["tokens", text], lambda: _drain(map(" ".join, corpus.tokens()))),
        (["info", model], lambda: repr(space)),
        (["similarity", model, a, b], lambda: space.similarity(a, b)),
        (["analogy", model, a, b, c], lambda: space.analogy(a, b, c)),
        (["contexts", model, a], lambda: space.contexts(a)),
        (["explain", model, a, b], lambda: space.explain(a, b)),
        (["lines", text, a, "--near", b], lambda: corpus.lines(a, near=b)),
        (["geometry", narrow], lambda: geometry.survey(dense)),
        (["filaments", model, a, "--uses"], lambda: geometry.uses(space, a)),
        (["plot", model, a, "-o", f"{out}.png"], lambda: map_figure(space, [a], 40, "tsne").savefig(f"{out}.png")),
        (["evaluate", model, tests], lambda: ri.evaluate(space, tests)),
        (["update", model, more, "-o", out, "--force"], saved(ri.update, space, more)),
        (["forget", model, more, "-o", out], saved(ri.forget, space, more)),
        (["merge", model, other, "-o", out], saved(ri.merge, [space, part])),
        (["rebuild", model, "--dim", 5000, "-o", out], saved(ri.rebuild, space, ri.RandomIndexing(dim=5000))),
        (["compare", model, other, "--min-count", 5], lambda: ri.compare(space, part, min_count=5)),
        (["stability", more, "-w", part.words[20]], lambda: ri.stability(more, part.words[20])),
        (["export", narrow, f"{out}.vec"], lambda: ri.export(dense, f"{out}.vec")),
    ]:
        times = command("-m", "ri", *arguments), start + best(call)
        yield Result(f"`ri {arguments[0]}`, against importing NumPy plus its call", *times, "<=")


GROUPS = [reading, processors, calls, commands]
