"""The remaining calls and commands, which nothing was tuned to, each beside the least that it could cost."""

from functools import partial
from pathlib import Path

import ri
from bench.inputs import words_with_vectors
from bench.reading import exhaust
from bench.targets import cost
from bench.timing import best_times, import_numpy, ri_command
from ri import geometry
from ri.cli.demo import docstrings
from ri.plot.maps import map_figure


def three_common_words(space):
    words = words_with_vectors(space)
    return words[160], words[200], words[240]


def beside_floor(floor_name, floor, calls):
    floor_seconds, *times = best_times(floor, *calls.values())
    for name, seconds in zip(calls, times, strict=True):
        yield cost(f"`{name}` in the default space, against {floor_name}", seconds, floor_seconds)


def calls(inputs):
    space = ri.build(inputs.school)
    a, b, c = three_common_words(space)
    like_a_query = {
        "analogy": lambda: space.analogy(a, b, c),
        "explain": lambda: space.explain(a, b),
        "filaments": lambda: geometry.filaments(space, a),
        "infer": lambda: ri.infer(space, "new", f"{a} new {b} {c}"),
        "chain": lambda: geometry.chain(space, a, b),
    }
    yield from beside_floor("one query", partial(space.neighbors, a), like_a_query)

    over_all_pairs = {
        "structure": lambda: geometry.structure(space),
        "mle": lambda: geometry.mle(space),
        "spectrum": lambda: geometry.spectrum(space),
    }
    yield from beside_floor("all angles", partial(geometry.angles, space), over_all_pairs)

    like_a_build = {
        "lines": lambda: ri.Corpus(inputs.school).lines(a, near=b, limit=None),
        "merge": lambda: ri.merge([space, space]),
        "rebuild": lambda: ri.rebuild(space, space.method),
        "compare": lambda: ri.compare(space, space),
        "save": lambda: ri.save(space, inputs.folder / "out.ri"),
    }
    yield from beside_floor("a build", partial(ri.build, inputs.school), like_a_build)


def commands(inputs):
    """Each command beside starting Python with NumPy and then making the same call on an open space."""
    text = inputs.school
    every_tenth_line = Path(text).read_bytes().splitlines(keepends=True)[::10]
    part_text = inputs.write("part.txt", b"".join(every_tenth_line))
    corpus = ri.Corpus(text)
    test = inputs.analogy_test
    out = inputs.folder / "out"

    space = ri.build(text)
    part = ri.build(part_text)
    dense = ri.build(text, ri.SVD(dim=100))
    model = inputs.saved("school", space)
    part_model = inputs.saved("part", part)
    dense_model = inputs.saved("dense", dense)
    a, b, c = three_common_words(space)

    def and_save(function, *arguments):
        return lambda: ri.save(function(*arguments), out)

    for arguments, call in [
        (["demo"], lambda: ri.build(docstrings())),
        (["build", text, "-o", out], and_save(ri.build, text)),
        (["tokens", text], lambda: exhaust(map(" ".join, corpus.tokens()))),
        (["info", model], lambda: repr(space)),
        (["similarity", model, a, b], lambda: space.similarity(a, b)),
        (["analogy", model, a, b, c], lambda: space.analogy(a, b, c)),
        (["contexts", model, a], lambda: space.contexts(a)),
        (["explain", model, a, b], lambda: space.explain(a, b)),
        (["lines", text, a, "--near", b], lambda: corpus.lines(a, near=b)),
        (["geometry", dense_model], lambda: geometry.survey(dense)),
        (["filaments", model, a, "--uses"], lambda: geometry.uses(space, a)),
        (["plot", model, a, "-o", f"{out}.png"], lambda: map_figure(space, [a], 40, "tsne").savefig(f"{out}.png")),
        (["evaluate", model, test], lambda: ri.evaluate(space, test)),
        (["update", model, part_text, "-o", out, "--force"], and_save(ri.update, space, part_text)),
        (["forget", model, part_text, "-o", out], and_save(ri.forget, space, part_text)),
        (["merge", model, part_model, "-o", out], and_save(ri.merge, [space, part])),
        (["rebuild", model, "--dim", 5000, "-o", out], and_save(ri.rebuild, space, ri.RandomIndexing(dim=5000))),
        (["compare", model, part_model, "--min-count", 5], lambda: ri.compare(space, part, min_count=5)),
        (["stability", part_text, "-w", part.words[20]], lambda: ri.stability(part_text, part.words[20])),
        (["export", dense_model, f"{out}.vec"], lambda: ri.export(dense, f"{out}.vec")),
    ]:
        command, start, call_alone = best_times(ri_command(*arguments), import_numpy, call)
        yield cost(f"`ri {arguments[0]}`, against importing NumPy plus its call", command, start + call_alone)


GROUPS = [calls, commands]
