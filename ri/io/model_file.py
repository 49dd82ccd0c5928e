"""The model file: a space as a header and named arrays, and back. docs/file-format.md describes each of them.

The kernels trust their arguments, so whatever is read is checked here before they can see it.
"""

from dataclasses import asdict, replace
from functools import partial
from typing import IO, Any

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
from ri.io.header import FORMAT_VERSION, Header, method_of, migrate_header, unknown_setting
from ri.space.dense import DenseStorage
from ri.space.factored import FactoredStorage
from ri.space.origin import Origin
from ri.space.space import Space
from ri.space.storage import MAX_DIM, Storage

ANY_SIZE = None  # in the shape that an array is required to have
MAX_STORED_DIM = 2**31
MAX_VECTOR_LENGTH = 1e37  # within the range of float32
CELLS_PER_SIMD_ROW = 512

# A byte of the form 10xxxxxx continues a character in UTF-8.
UTF8_CONTINUATION_MASK = 0b1100_0000
UTF8_CONTINUATION = 0b1000_0000


# Writing


def save(space: Space, path: PathLike, *, overwrite: bool = False) -> None:
    """Write a space to one file, which `load` opens.

    An earlier file at that path stays whole until the new one is. Every later version of ri opens the file. A model
    of `RandomIndexing`, `Counts` or `SVD` holds every word of the text with its contexts, however rare, so treat it
    as you would the text itself.

    Parameters
    ----------
    space : Space
        If it comes from a model that others may not read, they may not read this one.
    path : str or path-like
        Where to write. By custom the name ends in ``.ri``.
    overwrite : bool, default False
        Whether to replace a file that holds something other than a model.

    Raises
    ------
    FileExistsError
        If the path holds something other than a model, and `overwrite` is false.
    OSError
        If the file cannot be written.

    Examples
    --------
    A model keeps its counts, so it can still take more text.

    >>> ri.save(ri.build(["to be or not to be"] * 5), "hamlet.ri")
    >>> ri.update(ri.load("hamlet.ri"), ["let it be"]).count("be")
    11
    """
    if not isinstance(space, Space):
        raise ValueError(f"save takes a space and then a path, not {space!r:.60} first")
    check_replaceable(path, "a model", overwrite)
    with atomic_write(path, space.origin.permissions) as file:
        write_model(space, file)


def write_model(space: Space, file: IO[bytes]) -> None:
    """Write a space in the model format to an open binary file, which is left open."""
    write_archive(file, _header_of(space), _arrays_of(space))


def _header_of(space: Space) -> Header:
    origin = space.origin
    header = {
        "format_version": FORMAT_VERSION,
        "dim": space.dim,
        "method": space.method._record() if space.method else None,
        "tokenizer": origin.tokenizer.settings(),
        "corpus": asdict(origin.totals) if origin.totals else None,
        "losses": origin.losses,
    }
    if origin.counts is not None:
        header["relations"] = origin.corpus_counts.relations
    return header


def _arrays_of(space: Space) -> dict[str, np.ndarray]:
    """All the arrays of a space by their names in the file, in the order in which they are written."""
    words = space._lexicon.strings
    arrays = {"words": words.data, "word_offsets": words.offsets}
    if space.frequency is not None:
        arrays["frequency"] = space.frequency
    arrays |= _storage_arrays(space._storage)
    if space.origin.counts is not None:
        arrays |= _corpus_count_arrays(space.origin.corpus_counts)
    return arrays


def _storage_arrays(storage: Storage) -> dict[str, np.ndarray]:
    if isinstance(storage, DenseStorage):
        return {"lengths": storage.lengths, "vectors": storage.values}
    assert isinstance(storage, FactoredStorage)
    arrays = {"lengths": storage.lengths, "weights": storage.weights.cells, "weight_offsets": storage.weights.starts}
    if storage.index is not None:
        arrays["index"] = storage.index
    return arrays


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


# Reading. Inside `archive.checking()`, any error is reported as damage to the file.


def read_model(archive: Archive) -> Space:
    """The space in a model file. Its counts are read and checked only when they are first needed."""
    header = _read_header(archive)
    with archive.checking():
        origin = _origin_from(header)
        words = _read_words(archive, "words", "word_offsets")
        frequency = None
        if "frequency" in archive:
            frequency = archive.array("frequency", np.int64, len(words))
        if isinstance(origin.method, CountOptions):
            has_counts = origin.totals is not None and frequency is not None and "counts" in archive
            require(has_counts, "its counts are missing")
            origin.counts = partial(_read_corpus_counts, archive, origin, header["relations"], len(words))
        storage = _read_storage(archive, len(words), header["dim"])
        return Space(words, storage, frequency, origin)


def _read_header(archive: Archive) -> Header:
    """The header, in the current format. One from a later ri is refused, but is not called damaged."""
    with archive.checking():
        header = migrate_header(archive.header())
        unknown = unknown_setting(header)
    if unknown:
        raise ValueError(f"{archive.path} uses {unknown}, which this ri does not know; upgrade ri")
    return header


def _origin_from(header: Header) -> Origin:
    """What a header says about how its space was built. The counts are not yet part of it."""
    return Origin(
        method=method_of(header),
        totals=_totals_from(header["corpus"]) if header["corpus"] else None,
        tokenizer=_tokenizer_from(header["tokenizer"]),
        losses=tuple(float(loss) for loss in header["losses"]),
    )


def _tokenizer_from(settings: dict[str, Any]) -> Tokenizer:
    """The tokenizer in the `tokenizer` entry of a header."""
    return replace(Tokenizer(**settings), phrases=tuple(map(str, settings.get("phrases", ()))))


def _totals_from(corpus: dict[str, Any]) -> Totals:
    """The totals in the `corpus` entry of a header."""
    files = {mode: check_int("files", count, 0) for mode, count in corpus["files"].items()}
    return Totals(
        documents=check_int("documents", corpus["documents"], 0),
        tokens=check_int("tokens", corpus["tokens"], 0),
        skipped=check_int("skipped", corpus["skipped"], 0),
        files=files,
        versions=dict(corpus["versions"].items()),  # which fails for anything but a mapping
        cut=corpus["cut"],
        empty_records=check_int("empty_records", corpus.get("empty_records", 0), 0),
        columns=tuple(map(str, corpus.get("columns", ()))),
    )


def _read_words(archive: Archive, data_name: str, offsets_name: str) -> StringArray:
    """The words in two members. Each is valid UTF-8, since the whole is and none starts inside a character."""
    data = archive.array(data_name, np.uint8, ANY_SIZE)
    offsets = archive.offsets(offsets_name, ANY_SIZE, len(data))
    str(data.data, "utf-8")  # only to raise if it cannot be decoded
    first_bytes = data[offsets[offsets < len(data)]]
    continues_character = (first_bytes & UTF8_CONTINUATION_MASK) == UTF8_CONTINUATION
    require(not continues_character.any(), "a word starts inside a character")
    return StringArray(data, offsets)


def _read_storage(archive: Archive, word_count: int, dim: int) -> Storage:
    """The vectors, dense or factored. `dim` is what the header says, and may be anything."""
    # A space of `Counts` has a dimension for each context, and so may exceed MAX_DIM if its file is large too.
    max_dim = min(MAX_DIM + archive.size, MAX_STORED_DIM)
    require(type(dim) is int and word_count > 0 and 0 < dim <= max_dim, "its shape is wrong")
    lengths = archive.array("lengths", np.float64, word_count)
    require(np.all((lengths >= 0) & (lengths < MAX_VECTOR_LENGTH)), "a length is not a number")
    if "vectors" in archive:
        return DenseStorage(values=archive.array("vectors", np.float32, word_count, dim), lengths=lengths)

    cells = archive.array("weights", CELL, ANY_SIZE)
    index = _read_index_vectors(archive, dim) if "index" in archive else None
    context_count = dim if index is None else len(index)
    require(_highest_context(cells) < context_count, "a context is out of range")
    starts = archive.offsets("weight_offsets", word_count, len(cells))
    return FactoredStorage(weights=Weights(starts, cells, context_count), index=index, dim=dim, lengths=lengths)


def _read_index_vectors(archive: Archive, dim: int) -> np.ndarray:
    """A row for each context: the positions of its +1s, and then those of as many -1s."""
    index = archive.array("index", np.uint32, ANY_SIZE, ANY_SIZE)
    nonzeros = index.shape[1]
    require(index.size > 0 and nonzeros % 2 == 0 and index.max() < dim, "an index vector is out of range")
    return index


def _highest_context(cells: np.ndarray) -> int:
    """The same as `cells["context"].max()`, but quicker.

    NumPy compares with SIMD only along contiguous memory. So the cells, weights and all, are cut into long rows of
    integers, and those are first reduced to one row.
    """
    pairs = cells.view(np.uint32).reshape(-1, 2)  # a context, and the bits of its weight
    in_whole_rows = len(pairs) // CELLS_PER_SIMD_ROW * CELLS_PER_SIMD_ROW
    long_rows = pairs[:in_whole_rows].reshape(-1, CELLS_PER_SIMD_ROW, 2)
    left_over = pairs[in_whole_rows:]
    candidates = np.vstack([long_rows.max(axis=0, initial=0), left_over])
    return int(candidates[:, 0].max())


def _read_corpus_counts(archive: Archive, origin: Origin, relations: list[str], vector_count: int) -> CorpusCounts:
    """The counts of every word that was seen. `vector_count` is how many of those words have a vector."""
    method = origin.method
    totals = origin.totals
    assert isinstance(method, CountOptions) and totals is not None  # `read_model` has seen to both

    with archive.checking():
        words = _read_words(archive, "all_words", "all_word_offsets")
        count_data = archive.array("counts", np.uint8, ANY_SIZE)
        frequency = archive.array("all_frequency", np.int64, len(words))
        digests = archive.array("digests", np.uint64, totals.documents)
        arc_keys = archive.array("arc_keys", np.int64, ANY_SIZE)

        _check_arc_keys(arc_keys, len(words), len(relations))
        require(np.all(digests[1:] >= digests[:-1]), "a list is out of order")  # equal documents have equal digests
        frequent_words = np.count_nonzero(frequency >= method.min_count)
        require(frequency.min() > 0 and frequent_words >= vector_count, "its counts do not fit its words")

        count_offsets = archive.offsets("count_offsets", len(words), len(count_data))
        without_columns = CorpusCounts(
            words=words,
            frequency=frequency,
            counts=PackedCounts(count_offsets, count_data, columns=0),
            digests=digests,
            totals=totals,
            tokenizer=origin.tokenizer,
            arc_keys=arc_keys,
            arc_counts=archive.array("arc_counts", np.int64, len(arc_keys)),
            relations=tuple(str(relation) for relation in relations),
        )
        # The number of columns is not stored. It follows from the kind of context and from everything else.
        columns = contexts_of(method).width(without_columns)
        return replace(without_columns, counts=PackedCounts(count_offsets, count_data, columns))


def _check_arc_keys(arc_keys: np.ndarray, word_count: int, relation_count: int) -> None:
    """Require that each key names a word and a relation that exist, and that the keys rise."""
    word_ids, relation_ids = np.divmod(arc_keys, 1 << RELATION_BITS)
    in_range = (word_ids >= 0) & (word_ids < word_count) & (relation_ids < relation_count)
    require(np.all(in_range), "an arc is out of range")
    require(np.all(arc_keys[1:] > arc_keys[:-1]), "a list is out of order")
