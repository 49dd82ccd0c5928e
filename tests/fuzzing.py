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
import tracemalloc
import warnings
from pathlib import Path

import numpy as np

import ri
from ri.io.archive import write_archive

MODELS = Path(__file__).with_name("models")
SPLINTERS = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"',-.:;#|_09e\x80\xc3\xff"),
    b"\n\n",
    b"9" * 12,
    b"9" * 400,
    b"nan",
]
SPLINTERS += [c.encode() for c in "\u0301\u200c\u2028\u0085\ufeff語กİ²٣"] + [b"x" * 1100, b"1e99", b"-1"]
ROW = "{}\t{}\t_\tNOUN\t_\t_\t{}\tobj\t_\t_\n".format
SEEDS = {
    "txt": ["Don't re-read 3.14, café!\n\n我们学习 ภาษาไทย İ हिन्दी\r\nthe end the end"],
    "csv": ['title\n\nid,body\n1,"a b, c"\n2,d e f\n', "a;b\n1;x y\n2;z w\n"],
    "jsonl": ['{"id": 1, "text": "a b \\u00e9"}\n{"text": "c d"}\n'],
    "conllu": ["# newdoc\n" + ROW(1, "a", 2) + ROW("2-3", "bc", "_") + ROW(2, "b", 0) + "\n" + ROW(1, "c", 0)],
    "vec": ["2 3\na 1 2 3\nb c 0.5 -1e3 2\n", "a 1.0 2.0\nb 3.0 4.0\n", "2 2\na \0\0\0?\0\0\0@\nb \0\0\0A\0\0\0?"],
    "test": [
        "w1,w2,score\na,b,1\nb,c,2.5\nc,d,3\na,d,0\n",
        ": s\na b c d\nb c d e\n",
        "a b c d e 1\nb c d e a 4\n",
        ",category,word\n0,x,a\n1,x,b\n2,y,c\n",
        "a\tSynonym\tb\nc\tAntonym\td\n",
    ],
}
LETTERS = ri.Space.from_vectors("abcde", np.random.default_rng(0).normal(size=(5, 3)))


def mutated(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randint(0, len(data)), rng.randint(0, len(data))
        piece = rng.choice([rng.choice(SPLINTERS), data[other : other + rng.randint(1, 30)], rng.randbytes(1), b""])
        data[at : at + rng.choice([0, 0, 1, 1, 3, 20])] = piece
    return bytes(data)


def mutated_model(rng):
    """Checksums would catch any change of bytes, so change the content and write it out properly."""
    with np.load(rng.choice(sorted(MODELS.glob("*.ri")))) as file:
        header, arrays = json.loads(file["model.json"]), {name: file[name] for name in file.files[1:]}
    name, odd = rng.choice(list(arrays)), rng.choice([0, 1, -1, 2, 1000, 2**31, 2**62, 1.5, "a", "arcs", None, [], {}])
    if rng.random() < 0.3:
        part = rng.choice([header, *(value for value in header.values() if isinstance(value, dict))])
        part[rng.choice(list(part))] = odd
    elif rng.random() < 0.1:
        arrays[name] = arrays[name][: rng.randrange(len(arrays[name]) + 1)]
    elif data := arrays[name].reshape(-1).view(np.uint8).data:
        data[rng.randrange(len(data))] = rng.choice([0, 1, 127, 128, 255, rng.randrange(256)])
    write_archive(out := io.BytesIO(), header, arrays)
    return out.getvalue()


def use_model(path):
    space = ri.load(path)
    repr(space), space.neighbor_graph(3), ri.geometry.angles(space)
    first, second = (space.words[row] for row in space._storage.nonzero()[[0, -1]])
    space.neighbors(first), space.embed([first]), space.explain(first, second), space.contexts(second)
    ri.merge([space, space])


def use(kind, path):
    if kind == "ri":
        use_model(path)
    elif kind == "vec":
        ri.load(path).neighbor_graph(1)
    elif kind == "test":
        ri.evaluate(LETTERS, path)
    else:
        ri.build(path, ri.Counts(min_count=1, weighting="count", context="arcs" if kind == "conllu" else "window"))
        assert kind == "conllu" or all(w.split() == [w] for words in ri.Corpus(path).tokens() for w in words)


def attempt(kind, seed, folder):
    """Whether one input gave a result. Its seed is enough to make it again."""
    rng, path = random.Random(seed), Path(folder, f"{seed}.{kind}")
    path.write_bytes(mutated_model(rng) if kind == "ri" else mutated(rng.choice(SEEDS[kind]).encode(), rng))
    try:
        with warnings.catch_warnings(action="ignore"):
            use(kind, path)
    except (ValueError, ri.UnknownWord) as error:
        if isinstance(error, UnicodeError) or "ri/" not in str(error.__traceback__ and last_file(error)):
            raise AssertionError(f"{kind} {seed}: a library's error reached the user: {error}") from error
        return False
    finally:
        path.unlink()
    return True


def last_file(error):
    trace = error.__traceback__
    while trace.tb_next:
        trace = trace.tb_next
    return trace.tb_frame.f_code.co_filename


def main(seconds, *kinds):
    with tempfile.TemporaryDirectory() as folder:
        for kind in kinds or [*SEEDS, "ri"]:
            accepted = sum(attempt(kind, seed, folder) for seed in range(100))  # and do the imports
            stop = time.monotonic() + float(seconds)
            for seed in itertools.count(100):
                if seed % 10 == 0:
                    tracemalloc.start()
                began = time.monotonic()
                try:
                    accepted += attempt(kind, seed, folder)
                except Exception as error:
                    error.add_note(f"with the input of {kind} {seed}")
                    raise
                assert time.monotonic() - began < 10 and tracemalloc.get_traced_memory()[1] < 1e9, (kind, seed)
                tracemalloc.stop()
                if began > stop:
                    break
            print(f"{kind}: {seed:,} inputs, of which {accepted:,} gave a result", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
