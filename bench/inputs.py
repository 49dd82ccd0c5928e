"""What the benchmarks run on: the reference corpora, or generated text."""

import lzma
import shutil
from functools import cached_property
from pathlib import Path

import numpy as np

import ri

SHARED = Path(__file__).resolve().parents[2] / "shared"


def _spelled(ranks):
    """Words as rows of eight bytes: letters, then spaces. Lower ranks give shorter words."""
    letters, rest = np.full((len(ranks), 8), 32, np.uint8), ranks + 26
    for place in range(7):
        letters[:, place] = np.where(rest > 0, 97 + rest % 26, 32)
        rest = rest // 26
    return letters


def generate(path, tokens, seed=0):
    """Zipfian text whose vocabulary grows as tokens^0.57, in lines of 250 words that lean to a topic."""
    rng = np.random.default_rng(seed)
    with open(path, "wb") as file:
        for start in range(0, tokens, 2_000_000):
            size = min(2_000_000, tokens - start) // 250 * 250
            head = np.exp(rng.random(size) * np.log(8000)) - 1
            tail = 8000 * (1 - rng.random(size)) ** (-1 / 0.75)
            ranks = np.minimum(np.where(rng.random(size) < 0.92, head, tail), 8e9 - 100).astype(np.int64)
            topic = np.repeat(rng.integers(64, size=size // 250), 250)
            ranks = np.where((ranks >= 128) & (rng.random(size) < 0.8), ranks // 64 * 64 + topic, ranks)
            letters = _spelled(ranks)
            letters[249::250, 7] = 10
            kept = letters != 32
            kept[:, 7] = True
            file.write(letters[kept].tobytes())
    return path


class Inputs:
    """Made when first needed, in `folder`. With `small`, everything is tiny and generated."""

    def __init__(self, folder, small):
        self.folder, self.small = Path(folder), small
        self.rows = 400 if small else 50_000

    def packed(self, name):
        if not self.small:
            return SHARED / f"data/corpora/{name}.txt.xz"
        text = generate(self.folder / "generated.txt", {"school": 20_000, "general": 60_000}[name])
        (self.folder / f"{name}.txt.xz").write_bytes(lzma.compress(text.read_bytes()))
        return self.folder / f"{name}.txt.xz"

    def _unpacked(self, name):
        path = self.folder / f"{name}.txt"
        if not path.exists():
            with lzma.open(self.packed(name)) as source, open(path, "wb") as target:
                shutil.copyfileobj(source, target)
        return str(path)

    @cached_property
    def school(self):
        return self._unpacked("school")

    @cached_property
    def general(self):
        return self._unpacked("general")

    @cached_property
    def sotu(self):
        if self.small:
            return self.school
        speeches = ri.Corpus(SHARED / "data/corpora/sotu.csv.xz", column="text").tokens()
        return self.write("sotu.txt", "\n".join(map(" ".join, speeches)).encode())

    def write(self, name, data):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(data)
        return str(self.folder / name)

    def tokenized(self, path):
        """The same tokens that ri sees, for peers that have no tokenizer."""
        target = self.folder / f"{Path(path).name}.tokens"
        if not target.exists():
            with open(target, "w") as file:
                file.writelines(" ".join(tokens) + "\n" for tokens in ri.Corpus(path).tokens())
        return str(target)

    @cached_property
    def paper(self):
        return ri.build(self.school, ri.RandomIndexing.paper())

    @cached_property
    def matrix(self):
        """Unit rows in 100 dimensions, in loose clusters."""
        rng = np.random.default_rng(0)
        matrix = rng.normal(size=(500, 100))[rng.integers(500, size=self.rows)] + rng.normal(size=(self.rows, 100))
        return (matrix / np.linalg.norm(matrix, axis=1, keepdims=True)).astype(np.float32)

    @cached_property
    def dense(self):
        return ri.Space.from_vectors([f"w{i}" for i in range(self.rows)], self.matrix)

    def _invented_test(self, name, columns):
        words = np.random.default_rng(0).choice(self.paper.words[100:], (200, columns))
        lines = [" ".join(row) + f" {i}" * (columns == 2) for i, row in enumerate(words)]
        return self.write(name, "\n".join([": all"] * (columns == 4) + lines).encode())

    @cached_property
    def questions(self):
        return (
            self._invented_test("questions", 4) if self.small else str(SHARED / "data/eval/google/questions-words.txt")
        )

    def lists(self, space):
        """The list score and the look-alikes, against WordNet."""
        path = self._invented_test("thesaurus", 30) if self.small else SHARED / "data/thesaurus/wordnet.txt"
        return ri.evaluate(space, path, kind="thesaurus").parts[0]

    def score(self, space):
        """The mean Spearman correlation on MEN, SimLex-999, WordSim-353 and Rare Words."""
        names = (
            "men/MEN_dataset_natural_form_full",
            "simlex999/SimLex-999.txt",
            "wordsim353/combined.tab",
            "rarewords",
        )
        tests = [self._invented_test("pairs", 2)] if self.small else [SHARED / "data/eval" / name for name in names]
        return np.mean([found.score for found in ri.evaluate(space, tests)])
