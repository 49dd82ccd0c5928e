"""Test the claims of "Filaments of Meaning in Word Space" on a corpus, beside the same corpus shuffled.

python examples/reproduce_paper.py CORPUS
"""

import sys

import numpy as np

import ri
from ri import geometry

METHODS = {
    "literal": ri.RandomIndexing.paper(stop_contexts=0),
    "preset": ri.RandomIndexing.paper(),
    "default": ri.RandomIndexing(),
}
SATURATION_RANKS = slice(1000, 1020)  # of the words to follow, by frequency
OCCURRENCES = (1, 4, 16, 64, 256)


def measure(space):
    """One column of the table: the text of each measure, by its name."""
    angles = geometry.angles(space)
    global_dimension = angles.global_dimension
    (step,) = angles.curve([30, 60])
    return {
        "Median angle": f"{angles.median:.1f}",
        "First neighbours": f"{angles.first:.0f}",
        "Global dimension": "nan" if global_dimension is None else f"{global_dimension:,.0f}",
        "Dimension, 30 to 60": "too few pairs" if step.dimension is None else f"{step.dimension:.1f}",
        "TwoNN": f"{geometry.twonn(space).dimension:.0f}",
        "Pairs within 80": f"{angles.within(80):,}",
        "Structure": geometry.structure(space).kind,
    }


def describe_saturation(space, corpus):
    """How much of their final neighbourhoods some words have after a few occurrences."""
    stages = ri.saturation(space, corpus, space.words[SATURATION_RANKS], most=max(OCCURRENCES), repeats=2)
    phrases = []
    for occurrences in OCCURRENCES:
        overlap = np.mean([stage.overlap for stage in stages if stage.occurrences == occurrences])
        phrases.append(f"{overlap:.0%} after {occurrences}")
    return ", ".join(phrases)


def print_markdown_table(columns):
    print("| | " + " | ".join(columns) + " |")
    print("|---" * (1 + len(columns)) + "|")
    for name in columns["preset"]:
        cells = [column[name] for column in columns.values()]
        print(f"| {name} | " + " | ".join(cells) + " |")


def main(path):
    corpus = ri.Corpus(path)
    columns = {}
    for name, method in METHODS.items():
        space = ri.build(corpus, method)
        columns[name] = measure(space)
        columns[f"{name}, shuffled"] = measure(ri.build(corpus.shuffled(), method))
        print(f"Saturation, {name}: {describe_saturation(space, corpus)}")
    print()
    print_markdown_table(columns)


if __name__ == "__main__":
    main(*sys.argv[1:])
