"""Mutate small inputs for each parser. Each must give a result or a ValueError, quickly and in little memory.

python tests/fuzzing.py SECONDS [PARSER...]
"""

import io
import itertools
import json
import random
import sys
import tempfile
import time
import traceback
import tracemalloc
import warnings
from pathlib import Path

import numpy as np

import ri
from ri.io.archive import write_archive

MODELS = Path(__file__).with_name("models")

WARM_UP_INPUTS = 100  # these are not timed, as they also do the imports
MAX_SECONDS = 10  # for one input
MAX_BYTES = 1e9  # for one input
MEMORY_CHECK_INTERVAL = 10  # inputs; tracing memory is slow

# What a mutation may insert: separators, broken UTF-8, letters and digits that need care, and extreme values.
FRAGMENTS = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"',-.:;#|_09e\x80\xc3\xff"),
    b"\n\n",
    b"9" * 12,
    b"9" * 400,
    b"nan",
    *(character.encode() for character in "\u0301\u200c\u2028\u0085\ufeff語กİ²٣"),
    b"x" * 1100,  # longer than a word may be
    b"1e99",
    b"-1",
]
DELETION_LENGTHS = [0, 0, 1, 1, 3, 20]
ODD_HEADER_VALUES = [0, 1, -1, 2, 1000, 2**31, 2**62, 1.5, "a", "arcs", None, [], {}]
EDGE_BYTES = [0, 1, 127, 128, 255]


def conllu_line(number, form, head):
    return f"{number}\t{form}\t_\tNOUN\t_\t_\t{head}\tobj\t_\t_\n"


TREEBANK_LINES = [
    "# newdoc\n",
    conllu_line(1, "a", head=2),
    conllu_line("2-3", "bc", head="_"),
    conllu_line(2, "b", head=0),
    "\n",
    conllu_line(1, "c", head=0),
]

# A parser goes by the extension of its files. "test" is for test sets, and "ri" starts from the files in MODELS.
VALID_INPUTS = {
    "txt": ["Don't re-read 3.14, café!\n\n我们学习 ภาษาไทย İ हिन्दी\r\nthe end the end"],
    "csv": ['title\n\nid,body\n1,"a b, c"\n2,d e f\n', "a;b\n1;x y\n2;z w\n"],
    "tsv": ['id\tbody\n1\t"a b\n2\tc d"\n3\te f\n', '"n"\t"body"\n"1"\t7\t"a \\"b\\"\nc"\n"2"\t8\t"d e"\n'],
    "jsonl": [
        '{"id": 1, "text": "a b \\u00e9"}\n{"text": "c d"}\n',
        '{"data": {"text": "a b"}, "tags": ["a", "b"]}\n{"data": null}\n',
    ],
    "json": [
        '[\n{"id": 1, "text": "a b"},\n{"id": 2, "text": "c d"}\n]',
        '{"n": 2, "sets": {"one": [{"text": "a b"}], "two": ["c d"]}}',
        '{"id": {"0": 1, "1": 2}, "text": {"0": "a b", "1": "c d"}}',
        '{"x": {"text": "a b"}, "y": {"text": "c d"}}',
    ],
    "conllu": ["".join(TREEBANK_LINES)],
    "vec": ["2 3\na 1 2 3\nb c 0.5 -1e3 2\n", "a 1.0 2.0\nb 3.0 4.0\n", "2 2\na \0\0\0?\0\0\0@\nb \0\0\0A\0\0\0?"],
    "test": [
        "w1,w2,score\na,b,1\nb,c,2.5\nc,d,3\na,d,0\n",
        ": s\na b c d\nb c d e\n",
        "a b c d e 1\nb c d e a 4\n",
        ",category,word\n0,x,a\n1,x,b\n2,y,c\n",
        "a\tSynonym\tb\nc\tAntonym\td\n",
    ],
}
PARSERS = [*VALID_INPUTS, "ri"]
SPACE_OF_LETTERS = ri.Space.from_vectors("abcde", np.random.default_rng(0).normal(size=(5, 3)))


def mutated_bytes(original, rng):
    """A copy in which a few stretches are replaced: by a fragment, another stretch, a random byte or nothing."""
    data = bytearray(original)
    for _ in range(rng.randint(1, 4)):
        position = rng.randint(0, len(data))
        source = rng.randint(0, len(data))
        fragment = rng.choice(FRAGMENTS)
        other_stretch = data[source : source + rng.randint(1, 30)]
        replacement = rng.choice([fragment, other_stretch, rng.randbytes(1), b""])
        deleted = rng.choice(DELETION_LENGTHS)
        data[position : position + deleted] = replacement
    return bytes(data)


def replace_a_setting(header, value, rng):
    nested = [section for section in header.values() if isinstance(section, dict)]
    section = rng.choice([header, *nested])
    key = rng.choice(list(section))
    section[key] = value


def replace_a_byte(array, rng):
    data = array.reshape(-1).view(np.uint8)
    if len(data) > 0:
        value = rng.choice([*EDGE_BYTES, rng.randrange(256)])
        data[rng.randrange(len(data))] = value


def mutated_model(rng):
    """Checksums would catch any change of bytes, so change the content and write it out properly."""
    with np.load(rng.choice(sorted(MODELS.glob("*.ri")))) as file:
        header = json.loads(file["model.json"])
        arrays = {name: file[name] for name in file.files if name != "model.json"}
    name = rng.choice(list(arrays))
    odd_value = rng.choice(ODD_HEADER_VALUES)
    if rng.random() < 0.3:
        replace_a_setting(header, odd_value, rng)
    elif rng.random() < 0.1:
        length = rng.randrange(len(arrays[name]) + 1)
        arrays[name] = arrays[name][:length]
    else:
        replace_a_byte(arrays[name], rng)
    buffer = io.BytesIO()
    write_archive(buffer, header, arrays)
    return buffer.getvalue()


def mutated_input(parser, seed):
    rng = random.Random(seed)
    if parser == "ri":
        return mutated_model(rng)
    original = rng.choice(VALID_INPUTS[parser])
    return mutated_bytes(original.encode(), rng)


def use_model(path):
    """Loading may pass over a fault that a kernel then meets, so run the kernels too."""
    space = ri.load(path)
    repr(space)
    space.neighbor_graph(3)
    ri.geometry.angles(space)
    rows = space._storage.nonzero()
    first = space.words[rows[0]]
    last = space.words[rows[-1]]
    space.neighbors(first)
    space.embed([first])
    space.explain(first, last)
    space.contexts(last)
    ri.merge([space, space])


def use_text(path):
    ri.build(path, ri.Counts(min_count=1, weighting="count", context="window"))
    for document in ri.Corpus(path).tokens():
        for token in document:
            assert token.split() == [token], "a token is empty or has white space"


def use_input(parser, path):
    if parser == "ri":
        use_model(path)
    elif parser == "vec":
        ri.load(path).neighbor_graph(1)
    elif parser == "test":
        ri.evaluate(SPACE_OF_LETTERS, path)
    elif parser == "conllu":
        ri.build(path, ri.Counts(min_count=1, weighting="count", context="arcs"))
    else:
        use_text(path)


def is_raised_by_ri(error):
    """Whether the message is one that ri wrote, and not one of Python's or a library's."""
    if isinstance(error, UnicodeError):
        return False
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return "ri/" in frames[-1].f_code.co_filename


def is_accepted(parser, seed, folder):
    """Whether one input gives a result, rather than a clear error. Its seed is enough to make it again."""
    path = Path(folder, f"{seed}.{parser}")
    path.write_bytes(mutated_input(parser, seed))
    try:
        with warnings.catch_warnings(action="ignore"):
            use_input(parser, path)
    except (ValueError, ri.UnknownWord) as error:
        if not is_raised_by_ri(error):
            raise AssertionError(f"{parser} {seed}: a library's error reached the user: {error}") from error
        return False
    finally:
        path.unlink()
    return True


def is_accepted_within_limits(parser, seed, folder):
    """As `is_accepted`, but an input that takes too much time or memory is a failure."""
    if seed % MEMORY_CHECK_INTERVAL == 0:
        tracemalloc.start()
    start_time = time.monotonic()
    try:
        accepted = is_accepted(parser, seed, folder)
    except Exception as error:
        error.add_note(f"with the input of {parser} {seed}")
        raise
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert time.monotonic() - start_time < MAX_SECONDS, (parser, seed)
    assert peak_bytes < MAX_BYTES, (parser, seed)
    return accepted


def fuzz(parser, seconds, folder):
    accepted = sum(is_accepted(parser, seed, folder) for seed in range(WARM_UP_INPUTS))
    deadline = time.monotonic() + seconds
    for seed in itertools.count(WARM_UP_INPUTS):
        is_last = time.monotonic() > deadline
        if is_accepted_within_limits(parser, seed, folder):
            accepted += 1
        if is_last:
            break
    print(f"{parser}: {seed:,} inputs, of which {accepted:,} gave a result", flush=True)


def main(seconds, *parsers):
    with tempfile.TemporaryDirectory() as folder:
        for parser in parsers or PARSERS:
            fuzz(parser, float(seconds), folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
