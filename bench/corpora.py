"""What fields, selections, token rules and phrases cost."""

import csv
from dataclasses import replace
from functools import partial
from itertools import batched, chain, cycle, islice
from pathlib import Path

import pandas
from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases

import ri
from bench.targets import cost, speedup
from bench.timing import best_times, timed, usage_of
from ri._support.resources import Resources

SHORT_RECORD_WORDS = 10
PARTIES = ("Democratic", "Republican", "Whig", "Federalist")


def write_table(path, texts):
    """A CSV file with five fields, of which one is different in every row."""
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "year", "date", "author", "party", "text"])
        for number, (text, party) in enumerate(zip(texts, cycle(PARTIES))):
            year = 1900 + number % 120
            writer.writerow([number, year, f"{year}-03-{1 + number % 28:02}", f"user{number % 5003}", party, text])
    return str(path)


def build_with_fields(path):
    """A Corpus keeps its fields and tokens, which a bare path would not."""
    return ri.build(ri.Corpus(path, column="text"))


def encode_by_rules(path, rules):
    corpus = ri.Corpus(path)
    return corpus._read_as(tokenizer=replace(corpus._tokenizer, rules=rules))._encode(Resources.resolve())


def fields(inputs):
    lines = Path(inputs.school).read_text("utf-8").splitlines()
    # The rules change only the reading, and two whole builds differ by more than a tenth from noise alone.
    new, old = best_times(partial(encode_by_rules, inputs.school, 2), partial(encode_by_rules, inputs.school, 1))
    [build] = best_times(partial(ri.build, inputs.school))
    yield cost(
        "A build, against the same less what token rules 2 add to reading", build, build - new + old, at_most=1.1
    )

    table = write_table(inputs.folder / "lines.csv", lines)
    times = best_times(partial(build_with_fields, table), partial(ri.build, table))
    yield cost("Keeping five fields for each line, against dropping them", *times, at_most=1.1)

    words = chain.from_iterable(map(str.split, lines))
    texts = [" ".join(batch) for batch in islice(batched(words, SHORT_RECORD_WORDS, strict=False), 1_000_000)]
    table = write_table(inputs.folder / "short.csv", texts)
    plain = inputs.write("short.txt", "\n".join(texts).encode())
    ours, reading, building = best_times(
        partial(build_with_fields, table), partial(pandas.read_csv, table), partial(ri.build, plain)
    )
    yield cost(f"{len(texts):,} short records, against pandas plus a plain build", ours, reading + building, at_most=2)

    with_fields = usage_of(f"ri.Corpus({table!r}, column='text').fields").megabytes
    in_pandas = usage_of(f"import pandas; pandas.read_csv({table!r})").megabytes
    yield cost("Peak memory of reading them, against pandas", with_fields, in_pandas, unit="MB", at_most=1)

    corpus = ri.Corpus(table, column="text")
    reading, _ = timed(lambda: corpus.fields)
    selecting, _ = timed(corpus.where, year=range(1946, 2000))  # once, since a field is unpacked only once
    yield cost("The first `where` on a corpus that has been read, against reading it", selecting, reading)


def phrases(inputs):
    documents = list(ri.Corpus(inputs.school).tokens())
    peer = partial(Phrases, documents, min_count=10, threshold=0.5, scoring="npmi")
    times = best_times(partial(ri.find_phrases, inputs.school), partial(peer, connector_words=ENGLISH_CONNECTOR_WORDS))
    yield speedup("Finding phrases, against gensim's counting of pairs in token lists", *times, at_least=10)

    found = ri.find_phrases(inputs.school)
    times = best_times(lambda: ri.build(ri.Corpus(inputs.school, phrases=found)), partial(ri.build, inputs.school))
    yield cost(f"A build with those {len(found):,} phrases, against one without", *times, at_most=4 / 3)


GROUPS = [fields, phrases]
