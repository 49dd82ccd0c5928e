"""The model file. docs/file-format.md describes it."""

from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from ri._support.arena import Arena
from ri._support.checks import whole
from ri._support.files import PathLike
from ri._support.writing import replacing
from ri.corpus.stream import Totals
from ri.corpus.tokenizer import Tokenizer
from ri.counts.contexts import contexts_of
from ri.counts.matrices import CELL, Packed, Weights
from ri.counts.scheme import Scheme
from ri.counts.tally import RELATION_BITS, Tally
from ri.io.archive import Archive, require, write_archive
from ri.io.header import FORMAT_VERSION, method_of, migrated, unknown_setting
from ri.io.kinds import check_replaceable
from ri.space.dense import Dense
from ri.space.factored import Factored
from ri.space.origin import Origin
from ri.space.space import Space
from ri.space.storage import MAX_DIM, Storage


def _storage_arrays(storage: Storage) -> dict[str, np.ndarray | None]:
    if isinstance(storage, Dense):
        return {"vectors": storage.values}
    assert isinstance(storage, Factored)
    return {"weights": storage.weights.cells, "weight_offsets": storage.weights.starts, "index": storage.index}


def _tally_arrays(tally: Tally) -> dict[str, np.ndarray]:
    return {
        "all_words": tally.words.data,
        "all_word_offsets": tally.words.offsets,
        "all_frequency": tally.frequency,
        "counts": tally.counts.data,
        "count_offsets": tally.counts.offsets,
        "digests": tally.digests,
        "arc_keys": tally.arc_keys,
        "arc_counts": tally.arc_counts,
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
    origin, words = space.origin, space.lexicon.arena
    header = {
        "format_version": FORMAT_VERSION,
        "dim": space.dim,
        "method": space.method and space.method.record(),
        "tokenizer": origin.tokenizer.settings(),
        "corpus": origin.totals and asdict(origin.totals),
        "losses": origin.losses,
    }
    arrays = {"words": words.data, "word_offsets": words.offsets, "frequency": space.frequency}
    arrays |= {"lengths": space.storage.lengths, **_storage_arrays(space.storage)}
    if origin.counts is not None:
        header["relations"] = origin.tally.relations
        arrays |= _tally_arrays(origin.tally)
    with replacing(path, origin.permissions) as file:
        write_archive(file, header, {name: array for name, array in arrays.items() if array is not None})


def _words(archive: Archive, name: str) -> Arena:
    data = archive.array(f"{name}s", np.uint8, None)
    offsets = archive.offsets(f"{name}_offsets", None, len(data))
    str(data.data, "utf-8")
    require(np.all(data[offsets[offsets < len(data)]] & 0xC0 != 0x80), "a word starts inside a character")
    return Arena(data, offsets)


def _totals(corpus: dict[str, Any]) -> Totals:
    numbers = (whole(name, corpus[name], 0) for name in ("documents", "tokens", "skipped"))
    files = {mode: whole("files", count, 0) for mode, count in corpus["files"].items()}
    return Totals(next(numbers), next(numbers), next(numbers), files, dict(corpus["versions"].items()), corpus["cut"])


def _storage(archive: Archive, rows: int, dim: int) -> Storage:
    require(type(dim) is int and rows and 0 < dim <= min(MAX_DIM + archive.size, 2**31), "its shape is wrong")
    lengths = archive.array("lengths", np.float64, rows)
    require(np.all((lengths >= 0) & (lengths < 1e37)), "a length is not a number")
    if "vectors" in archive:
        return Dense(values=archive.array("vectors", np.float32, rows, dim), lengths=lengths)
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
    return Factored(weights=weights, index=index, dim=dim, lengths=lengths)


def _tally(archive: Archive, origin: Origin, relations: list[str], kept: np.ndarray) -> Tally:
    with archive.checking():
        assert isinstance(origin.method, Scheme) and origin.totals is not None
        words, data = _words(archive, "all_word"), archive.array("counts", np.uint8, None)
        frequency = archive.array("all_frequency", np.int64, len(words))
        digests = archive.array("digests", np.uint64, origin.totals.documents)
        keys = archive.array("arc_keys", np.int64, None)
        word, relation = np.divmod(keys, 1 << RELATION_BITS)
        require(np.all((word >= 0) & (word < len(words)) & (relation < len(relations))), "an arc is out of range")
        require(np.all(keys[1:] > keys[:-1]) and np.all(digests[1:] >= digests[:-1]), "a list is out of order")
        enough = np.count_nonzero(frequency >= origin.method.min_count)
        require(frequency.min() > 0 and enough >= len(kept), "its counts do not fit its words")
        counts = Packed(archive.offsets("count_offsets", len(words), len(data)), data, 0)
        arcs = keys, archive.array("arc_counts", np.int64, len(keys)), tuple(map(str, relations))
        rest: Any = digests, origin.totals, origin.tokenizer, *arcs
        columns = contexts_of(origin.method).width(Tally(words, frequency, counts, *rest))
        return Tally(words, frequency, Packed(counts.offsets, data, columns), *rest)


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
        if isinstance(method, Scheme):
            require(totals and frequency is not None and "counts" in archive, "its counts are missing")
            origin.counts = partial(_tally, archive, origin, header["relations"], frequency)
        return Space(words, _storage(archive, len(words), header["dim"]), frequency, origin)
