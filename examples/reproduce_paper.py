"""Test the claims of "Filaments of Meaning in Word Space" on a corpus, beside the same corpus shuffled.

python examples/reproduce_paper.py CORPUS
"""

import sys

import numpy as np

import ri
from ri import geometry

SETTINGS = {
    "literal": ri.RandomIndexing.paper(stop_contexts=0),
    "preset": ri.RandomIndexing.paper(),
    "default": ri.RandomIndexing(),
}


def measures(space):
    angles = geometry.angles(space)
    step, shape = angles.curve([30, 60])[0], geometry.structure(space)
    return {
        "Median angle": f"{angles.median:.1f}",
        "First neighbours": f"{angles.first:.0f}",
        "Global dimension": f"{angles.global_dimension or np.nan:,.0f}",
        "Dimension, 30 to 60": "too few pairs" if step.dimension is None else f"{step.dimension:.1f}",
        "TwoNN": f"{geometry.twonn(space).dimension:.0f}",
        "Pairs within 80": f"{angles.within(80):,}",
        "Structure": shape.kind,
    }


def main(path):
    corpus, columns = ri.Corpus(path), {}
    for name, method in SETTINGS.items():
        columns[name] = measures(space := ri.build(corpus, method))
        columns[f"{name}, shuffled"] = measures(ri.build(corpus.shuffled(), method))
        words = space.words[1000:1020]
        stages = ri.saturation(space, corpus, words, most=256, repeats=2)
        overlaps = {n: np.mean([s.overlap for s in stages if s.occurrences == n]) for n in (1, 4, 16, 64, 256)}
        print(f"Saturation, {name}:", ", ".join(f"{share:.0%} after {n}" for n, share in overlaps.items()))
    print("\n| | " + " | ".join(columns) + " |\n|---" + "|---" * len(columns) + "|")
    for measure in columns["preset"]:
        print(f"| {measure} | " + " | ".join(column[measure] for column in columns.values()) + " |")


if __name__ == "__main__":
    main(*sys.argv[1:])
