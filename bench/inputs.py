"""What the benchmarks run on: the reference corpora and test sets, or tiny generated stand-ins."""

import lzma
import shutil
from functools import cached_property
from pathlib import Path

import numpy as np

import ri
from bench.generated_text import generate_text

DATA = Path(__file__).resolve().parents[2] / "shared/data"
SIMILARITY_TESTS = [
    DATA / "eval/men/MEN_dataset_natural_form_full",
    DATA / "eval/simlex999/SimLex-999.txt",
    DATA / "eval/wordsim353/combined.tab",
    DATA / "eval/rarewords",
]
SMALL_TOKENS = {"school": 20_000, "general": 60_000}
SMALL_SAMPLES = {"ru_xquad": "простой текст\n", "zh_wikipedia": "我们学习语言。\n"}


def words_with_vectors(space):
    """The words that can be queries, commonest first."""
    return [space.words[row] for row in space._storage.nonzero()]


class Inputs:
    """Each is made when it is first needed, in `folder`. Corpora and test sets are given as paths."""

    def __init__(self, folder, small):
        self.folder = Path(folder)
        self.small = small

    def write(self, name, data):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)
        return str(path)

    def saved(self, name, space):
        path = self.folder / f"{name}.ri"
        ri.save(space, path)
        return str(path)

    # Corpora

    def compressed(self, name):
        if not self.small:
            return DATA / f"corpora/{name}.txt.xz"
        text = generate_text(self.folder / "generated.txt", SMALL_TOKENS[name])
        return Path(self.write(f"{name}.txt.xz", lzma.compress(text.read_bytes())))

    def _decompressed(self, name):
        path = self.folder / f"{name}.txt"
        if not path.exists():
            with lzma.open(self.compressed(name)) as source, open(path, "wb") as target:
                shutil.copyfileobj(source, target)
        return str(path)

    @cached_property
    def school(self):
        return self._decompressed("school")

    @cached_property
    def general(self):
        return self._decompressed("general")

    @cached_property
    def sotu(self):
        if self.small:
            return self.school
        speeches = ri.Corpus(DATA / "corpora/sotu.csv.xz", column="text").tokens()
        return self.write("sotu.txt", "\n".join(map(" ".join, speeches)).encode())

    def multilingual(self, name):
        """At its own size. A repeated text would time the tokenizer's memory of what it has seen."""
        if self.small:
            return self.write(f"{name}.txt", SMALL_SAMPLES[name].encode())
        return str(DATA / f"multilingual/{name}.txt")

    def tokenized(self, path):
        """The same tokens that ri sees, for peers that have no tokenizer."""
        target = self.folder / f"{Path(path).name}.tokens"
        if not target.exists():
            with open(target, "w", encoding="utf-8") as file:
                file.writelines(" ".join(tokens) + "\n" for tokens in ri.Corpus(path).tokens())
        return str(target)

    # Spaces

    @cached_property
    def paper_space(self):
        return ri.build(self.school, ri.RandomIndexing.paper())

    @cached_property
    def dense_matrix(self):
        """Unit rows in 100 dimensions, in 500 loose clusters."""
        rows = 400 if self.small else 50_000
        rng = np.random.default_rng(0)
        centres = rng.normal(size=(500, 100))
        matrix = centres[rng.integers(len(centres), size=rows)] + rng.normal(size=(rows, 100))
        return (matrix / np.linalg.norm(matrix, axis=1, keepdims=True)).astype(np.float32)

    @cached_property
    def dense_space(self):
        words = [f"w{row}" for row in range(len(self.dense_matrix))]
        return ri.Space.from_vectors(words, self.dense_matrix)

    # Test sets

    def _random_lines(self, words_in_line):
        rows = np.random.default_rng(0).choice(self.paper_space.words[100:], (200, words_in_line))
        return [" ".join(row) for row in rows]

    def _write_lines(self, name, lines):
        return self.write(name, "\n".join(lines).encode())

    @cached_property
    def analogy_test(self):
        if self.small:
            return self._write_lines("analogies", [": all", *self._random_lines(4)])
        return str(DATA / "eval/google/questions-words.txt")

    @cached_property
    def similarity_tests(self):
        if self.small:
            rated = [f"{pair} {rating}" for rating, pair in enumerate(self._random_lines(2))]
            return [self._write_lines("pairs", rated)]
        return SIMILARITY_TESTS

    @cached_property
    def thesaurus(self):
        if self.small:
            return self._write_lines("thesaurus", self._random_lines(30))
        return DATA / "thesaurus/wordnet.txt"

    def similarity_score(self, space):
        """The mean Spearman correlation on MEN, SimLex-999, WordSim-353 and Rare Words."""
        return np.mean([evaluation.score for evaluation in ri.evaluate(space, self.similarity_tests)])

    def analogy_score(self, space):
        return ri.evaluate(space, self.analogy_test).score

    def list_scores(self, space):
        """The list score and the look-alikes over all headwords of WordNet."""
        return ri.evaluate(space, self.thesaurus, kind="thesaurus").parts[0]
