"""The model file. docs/file-format.md describes it."""

from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from ri._support.atomic_files import atomic_write
from ri._support.checks import check_int
from ri._support.files import PathLike
from ri._support.string_array import StringArray
from ri.corpus.token_stream import Totals
from ri.corpus.tokenizer import Tokenizer
from ri.counts.contexts import contexts_of
from ri.counts.corpus_counts import RELATION_BITS, CorpusCounts
from ri.counts.matrices import CELL, PackedCounts, Weights
from ri.counts.options import CountOptions
from ri.io.archive import Archive, require, write_archive
from ri.io.file_types import check_replaceable
from ri.io.header import FORMAT_VERSION, method_of, migrated, unknown_setting
from ri.space.dense import DenseStorage
from ri.space.factored import FactoredStorage
from ri.space.origin import Origin
from ri.space.space import Space
from ri.space.storage import MAX_DIM, Storage


def _storage_arrays(storage: Storage) -> dict[str, np.ndarray | None]:
    if isinstance(storage, DenseStorage):
        return {"vectors": storage.values}
    assert isinstance(storage, FactoredStorage)
    return {"weights": storage.weights.cells, "weight_offsets": storage.weights.starts, "index": storage.index}


def _corpus_count_arrays(corpus_counts: CorpusCounts) -> dict[str, np.ndarray]:
    return {
        "all_words": corpus_counts.words.data,
        "all_word_offsets": corpus_counts.words.offsets,
        "all_frequency": corpus_counts.frequency,
        "counts": corpus_counts.counts.data,
        "count_offsets": corpus_counts.counts.offsets,
        "digests": corpus_counts.digests,
        "arc_keys": corpus_counts.arc_keys,
        "arc_counts": corpus_counts.arc_counts,
    }


def save(space: Space, path: PathLike, *, overwrite: bool = False) -> None:
    """Write a space to one file. An earlier file at that path stays whole until the new one is.

    Parameters
    ----------
    space : Space
        If it comes from a model that others may not read, they may not read this one.
    path : path
        Where to write.
    overwrite : bool
        Replace a file that holds something other than a model.
    """
    if not isinstance(space, Space):
        raise ValueError(f"save takes a space and then a path, not {space!r:.60} first")
    check_replaceable(path, "a model", overwrite)
    origin, words = space.origin, space._lexicon.strings
    header = {
        "format_version": FORMAT_VERSION,
        "dim": space.dim,
        "method": space.method and space.method._record(),
        "tokenizer": origin.tokenizer.settings(),
        "corpus": origin.totals and asdict(origin.totals),
        "losses": origin.losses,
    }
    arrays = {"words": words.data, "word_offsets": words.offsets, "frequency": space.frequency}
    arrays |= {"lengths": space._storage.lengths, **_storage_arrays(space._storage)}
    if origin.counts is not None:
        header["relations"] = origin.corpus_counts.relations
        arrays |= _corpus_count_arrays(origin.corpus_counts)
    with atomic_write(path, origin.permissions) as file:
        write_archive(file, header, {name: array for name, array in arrays.items() if array is not None})


def _words(archive: Archive, name: str) -> StringArray:
    data = archive.array(f"{name}s", np.uint8, None)
    offsets = archive.offsets(f"{name}_offsets", None, len(data))
    str(data.data, "utf-8")
    require(np.all(data[offsets[offsets < len(data)]] & 0xC0 != 0x80), "a word starts inside a character")
    return StringArray(data, offsets)


def _totals(corpus: dict[str, Any]) -> Totals:
    numbers = (check_int(name, corpus[name], 0) for name in ("documents", "tokens", "skipped"))
    files = {mode: check_int("files", count, 0) for mode, count in corpus["files"].items()}
    return Totals(next(numbers), next(numbers), next(numbers), files, dict(corpus["versions"].items()), corpus["cut"])


def _storage(archive: Archive, rows: int, dim: int) -> Storage:
    require(type(dim) is int and rows and 0 < dim <= min(MAX_DIM + archive.size, 2**31), "its shape is wrong")
    lengths = archive.array("lengths", np.float64, rows)
    require(np.all((lengths >= 0) & (lengths < 1e37)), "a length is not a number")
    if "vectors" in archive:
        return DenseStorage(values=archive.array("vectors", np.float32, rows, dim), lengths=lengths)
    cells, index, contexts = archive.array("weights", CELL, None), None, dim
    if "index" in archive:
        index = archive.array("index", np.uint32, None, None)
        contexts = len(index)
        require(index.size and index.shape[1] % 2 == 0 and index.max() < dim, "an index vector is out of range")
    highest = cells.view(np.uint32).reshape(-1, 2)
    even = len(highest) // 512 * 512  # in long rows, which NumPy compares with SIMD
    highest = np.vstack([highest[:even].reshape(-1, 512, 2).max(axis=0, initial=0), highest[even:]])
    require(highest[:, 0].max() < contexts, "a context is out of range")
    weights = Weights(archive.offsets("weight_offsets", rows, len(cells)), cells, contexts)
    return FactoredStorage(weights=weights, index=index, dim=dim, lengths=lengths)


def _corpus_counts(archive: Archive, origin: Origin, relations: list[str], kept: np.ndarray) -> CorpusCounts:
    with archive.checking():
        assert isinstance(origin.method, CountOptions) and origin.totals is not None
        words, data = _words(archive, "all_word"), archive.array("counts", np.uint8, None)
        frequency = archive.array("all_frequency", np.int64, len(words))
        digests = archive.array("digests", np.uint64, origin.totals.documents)
        keys = archive.array("arc_keys", np.int64, None)
        word, relation = np.divmod(keys, 1 << RELATION_BITS)
        require(np.all((word >= 0) & (word < len(words)) & (relation < len(relations))), "an arc is out of range")
        require(np.all(keys[1:] > keys[:-1]) and np.all(digests[1:] >= digests[:-1]), "a list is out of order")
        enough = np.count_nonzero(frequency >= origin.method.min_count)
        require(frequency.min() > 0 and enough >= len(kept), "its counts do not fit its words")
        counts = PackedCounts(archive.offsets("count_offsets", len(words), len(data)), data, 0)
        arcs = keys, archive.array("arc_counts", np.int64, len(keys)), tuple(map(str, relations))
        rest: Any = digests, origin.totals, origin.tokenizer, *arcs
        columns = contexts_of(origin.method).width(CorpusCounts(words, frequency, counts, *rest))
        return CorpusCounts(words, frequency, PackedCounts(counts.offsets, data, columns), *rest)


def read_model(archive: Archive) -> Space:
    with archive.checking():
        header = migrated(archive.header())
        unknown = unknown_setting(header)
    if unknown:
        raise ValueError(f"{archive.path} uses {unknown}, which this ri does not know; upgrade ri")
    with archive.checking():
        method = method_of(header)
        totals = _totals(header["corpus"]) if header["corpus"] else None
        origin = Origin(method, Tokenizer(**header["tokenizer"]), totals, None, (*map(float, header["losses"]),))
        words = _words(archive, "word")
        frequency = archive.array("frequency", np.int64, len(words)) if "frequency" in archive else None
        if isinstance(method, CountOptions):
            require(totals and frequency is not None and "counts" in archive, "its counts are missing")
            origin.counts = partial(_corpus_counts, archive, origin, header["relations"], frequency)
        return Space(words, _storage(archive, len(words), header["dim"]), frequency, origin)
