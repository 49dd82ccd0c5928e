"""Update, forget, merge and rebuild. Each gives the space that a build from the same documents would."""

from collections.abc import Iterable
from dataclasses import replace

from ri._support.options import settings_text
from ri._support.resources import Resources
from ri.corpus.corpus import CorpusLike
from ri.counts.contexts import contexts_of
from ri.counts.corpus_counts import CorpusCounts
from ri.counts.merge import NotAdded, merge_counts
from ri.counts.options import counting_settings
from ri.methods.base import CountMethod
from ri.space.space import Space

MOST_DIFFERENCES = 4  # in a message; the first ones cause many of the rest


def count_method_of(space: Space) -> CountMethod:
    """The method of a space, which must be one that keeps counts."""
    if not isinstance(space, Space):
        raise ValueError(f"expected a Space, as from ri.load, not {space!r:.60}")
    method = space.origin.count_options
    assert isinstance(method, CountMethod)
    return method


def _derived(
    sources: list[Space], method: CountMethod, corpus_counts: CorpusCounts, name: str, resources: Resources
) -> Space:
    """The space of some counts, as private as the most private of the spaces that they came from."""
    space = method._from_counts(corpus_counts, name, resources)
    for source in sources:
        space.origin.permissions &= source.origin.permissions
    return space


def _counted(space: Space, corpus: CorpusLike, resources: Resources) -> tuple[CorpusCounts, str]:
    method = count_method_of(space)
    text = method._prepare_corpus(space.origin.corpus_like_original(corpus))
    stream = text._encode(resources)
    if not stream.totals.tokens:
        raise ValueError(f"there are no words in {text.name}; it is empty, or holds only punctuation")
    if text._tokenizer.pos and (untagged := [word for word in stream.words.tolist() if "_" not in word]):
        raise ValueError(f"this model's words have tags, as in bank_NOUN, but {untagged[0]!r:.60} has none; tag it")
    return method._count(stream, text, resources), text.name


def update(
    space: Space,
    corpus: CorpusLike,
    *,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: bool = False,
) -> Space:
    """A new space with more text in it. Rare words keep their counts, and enter once they have enough."""
    method, resources = count_method_of(space), Resources.resolve(threads, progress, memory)
    corpus_counts = merge_counts(
        [space.origin.corpus_counts, _counted(space, corpus, resources)[0]], contexts_of(method), resources
    )
    return _derived([space], method, corpus_counts, "the updated text", resources)


def forget(
    space: Space,
    corpus: CorpusLike,
    *,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: bool = False,
) -> Space:
    """A new space without some documents, which must be exactly ones that were added."""
    method, resources = count_method_of(space), Resources.resolve(threads, progress, memory)
    other, name = _counted(space, corpus, resources)
    other = replace(other, totals=replace(other.totals, files={}))  # a part of a file may be all that goes
    try:
        corpus_counts = merge_counts([space.origin.corpus_counts, other], contexts_of(method), resources, -1)
    except NotAdded as error:
        raise ValueError(f"cannot forget {name}: {error}; pass whole documents, cut as they were added") from None
    return _derived([space], method, corpus_counts, "the text that is left", resources)


def check_same_settings(a: Space, b: Space, purpose: str, names: Iterable[str] | None = None) -> None:
    """Refuse spaces whose settings differ, or the named ones of them."""
    first, second = (
        {"method": type(count_method_of(space)).__name__, **space.method.settings()}
        | {f"tokenizer {name}": value for name, value in space.origin.tokenizer.settings().items()}
        for space in (a, b)
    )
    differing = [name for name in names or first | second if first.get(name) != second.get(name)]
    if differing:
        found = "; ".join(
            f"{name} is {first.get(name)!r:.60} in one and {second.get(name)!r:.60} in another"
            for name in differing[:MOST_DIFFERENCES]
        )
        raise ValueError(f"cannot {purpose} spaces whose settings differ: {found}; build them alike")


def merge(
    spaces: Iterable[Space], *, threads: int | None = None, memory: int | str | None = None, progress: bool = False
) -> Space:
    """The space of all the text of several spaces that have the same settings."""
    spaces, resources = [] if isinstance(spaces, Space) else list(spaces), Resources.resolve(threads, progress, memory)
    if not spaces:
        raise ValueError("merge takes a list of one or more spaces")
    for other in spaces:
        check_same_settings(spaces[0], other, "merge")
    method = count_method_of(spaces[0])
    corpus_counts = merge_counts([space.origin.corpus_counts for space in spaces], contexts_of(method), resources)
    return _derived(spaces, method, corpus_counts, "the merged text", resources)


def rebuild(
    space: Space,
    method: CountMethod,
    *,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: bool = False,
) -> Space:
    """Make another weighting or reduction from a space's kept counts, without the text.

    Parameters
    ----------
    space : Space
        One that `RandomIndexing`, `Counts` or `SVD` built.
    method : RandomIndexing, Counts or SVD
        It must count as the space's own method did: with the same `context`, `window`,
        `narrow_window` and `decay`. Every other option is free.
    threads, memory, progress
        As in `build`.

    Returns
    -------
    Space
        Exactly the one that `build` would make from the text with this method.

    Examples
    --------
    >>> space = ri.build(["the cat sat", "the dog sat"] * 5)
    >>> ri.rebuild(space, ri.Counts(context="mixed", weighting="count")).contexts("cat", 1, relation="after")
    context    weight  count
    after:sat   5.000  5.000
    """
    counted = counting_settings(count_method_of(space))
    if not isinstance(method, CountMethod):
        raise ValueError(f"counts can be rebuilt by ri.RandomIndexing(), ri.Counts() or ri.SVD(), not {method!r:.40}")
    if counting_settings(method) != counted:
        raise ValueError(
            f"this model was counted with {settings_text(counted)}, and other contexts need the text; "
            f"give the method those settings in place of {settings_text(counting_settings(method))}, "
            "or build from the text"
        )
    return _derived(
        [space], method, space.origin.corpus_counts, "the model", Resources.resolve(threads, progress, memory)
    )
