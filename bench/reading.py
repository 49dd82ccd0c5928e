"""Each kind of input as far as its token ids, beside the least that reading it could cost."""

import csv
import gzip
import io
import json
import re
from collections import deque
from functools import partial
from pathlib import Path

from icu4py.breakers import WordBreaker

import ri
from bench.targets import cost
from bench.timing import best_times, import_numpy, ri_command
from ri._support.resources import Resources


def exhaust(iterable):
    deque(iterable, maxlen=0)


def encode(source):
    """Text to token ids, which is all of a build that depends on the kind of input."""
    return ri.Corpus(source)._encode(Resources.resolve())


def as_csv(lines):
    table = io.StringIO()
    csv.writer(table).writerows([("id", "text"), *enumerate(lines)])
    return table.getvalue().encode()


def as_jsonl(lines):
    return "".join(json.dumps({"id": number, "text": line}) + "\n" for number, line in enumerate(lines)).encode()


def parse_csv(data):
    exhaust(csv.reader(io.StringIO(data.decode(), newline="")))


def parse_jsonl(data):
    exhaust(map(json.loads, data.splitlines()))


def look_up_tokens(documents):
    for document in documents:
        exhaust(map({}.get, document))


def segment_with_icu(text):
    exhaust(WordBreaker(text, "und"))


def file_formats(inputs):
    text = Path(inputs.school).read_text("utf-8")
    lines = text.split("\n")
    for suffix, data, parse in [
        (".csv", as_csv(lines), parse_csv),
        (".jsonl", as_jsonl(lines), parse_jsonl),
        (".gz", gzip.compress(text.encode(), compresslevel=1), gzip.decompress),
    ]:
        path = inputs.write(f"text{suffix}", data)
        ours, plain, parsing = best_times(partial(encode, path), partial(encode, inputs.school), partial(parse, data))
        name = f"Reading {suffix}, against plain text plus the standard library's reader"
        yield cost(name, ours, plain + parsing, at_most=2)


def iterables(inputs):
    lines = Path(inputs.school).read_text("utf-8").split("\n")
    times = best_times(lambda: encode(line for line in lines), partial(encode, inputs.school))
    yield cost("Reading a generator of strings, against a file", *times, at_most=2)

    documents = list(ri.Corpus(inputs.school).tokens())
    times = best_times(partial(encode, documents), partial(look_up_tokens, documents))
    yield cost("Reading token lists, against a dict lookup for each token", *times, at_most=2)


def scripts(inputs):
    for language, name in [("Russian", "ru_xquad"), ("Chinese", "zh_wikipedia")]:
        path = inputs.multilingual(name)
        text = Path(path).read_text("utf-8")
        title = f"Reading {len(text.encode()) / 1e6:.1f} MB of {language}"
        times = best_times(partial(encode, path), partial(re.findall, r"\w+", text))
        yield cost(f"{title}, against `re.findall`", *times, at_most=2)
        if language == "Chinese":
            times = best_times(partial(encode, path), partial(segment_with_icu, text))
            yield cost("The same, against ICU's segmentation alone", *times)


def short_text(inputs):
    words = Path(inputs.school).read_text("utf-8").split()[:5000]
    note = inputs.write("note.txt", " ".join(words).encode())
    times = best_times(ri_command("build", note, "-o", inputs.folder / "out.ri"), import_numpy)
    yield cost("`ri build` of 5,000 words, against importing NumPy", *times, at_most=2)


GROUPS = [file_formats, iterables, scripts, short_text]
