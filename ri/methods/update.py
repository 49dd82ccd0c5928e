"""Update, forget, merge and rebuild: new spaces from kept counts, each equal to a build from the same documents."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ri._support.options import settings_text
from ri._support.resources import Resources
from ri.corpus.corpus import Corpus, CorpusLike
from ri.counts.contexts import contexts_of
from ri.counts.corpus_counts import CorpusCounts
from ri.counts.merge import NotAdded, merge_counts
from ri.counts.options import counting_settings
from ri.methods.base import CountMethod
from ri.space.space import Space

MOST_DIFFERENCES = 4  # in a message; the first ones cause many of the rest


def update(
    space: Space,
    corpus: CorpusLike,
    *,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: bool = False,
) -> Space:
    """Make a space with more text in it.

    A space keeps the counts of rare words too, so a word enters once it has occurred ``min_count`` times in all.

    Parameters
    ----------
    space : Space
        One that `RandomIndexing`, `Counts` or `SVD` built. It is not changed.
    corpus : str, path, iterable or Corpus
        The new text. It is read with the space's tokenizer, and cut into documents as the space's text was,
        unless it is a `Corpus` that says how. A document that the space has already is counted again.
    threads : int, optional
        As in `build`.
    memory : int or str, optional
        As in `build`.
    progress : bool, default False
        As in `build`.

    Returns
    -------
    Space
        Exactly the one that `build` would make from the old text and the new.

    See Also
    --------
    forget : The reverse.

    Examples
    --------
    >>> space = ri.build(["the cat sat", "the dog sat"] * 5)
    >>> larger = ri.update(space, ["the fox sat"] * 5)
    >>> "fox" in space, "fox" in larger
    (False, True)
    >>> larger.count("sat")
    15
    """
    method = count_method_of(space)
    resources = Resources.resolve(threads, progress, memory)
    old_counts = space.origin.corpus_counts
    text = space.origin.corpus_like_original(corpus)
    new_counts = _count_text(method, text, resources)
    method._check_has_running_text(new_counts.totals, text.name)
    total = merge_counts([old_counts, new_counts], contexts_of(method), resources)
    return _derived_space([space], method, total, "the updated text", resources)


def forget(
    space: Space,
    corpus: CorpusLike,
    *,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: bool = False,
) -> Space:
    """Make a space without some of its documents.

    Parameters
    ----------
    space : Space
        One that `RandomIndexing`, `Counts` or `SVD` built. It is not changed.
    corpus : str, path, iterable or Corpus
        The documents to take out, read as in `update`. A document is known by a digest of its
        tokens, so each must be whole, and cut as when it was added.
    threads : int, optional
        As in `build`.
    memory : int or str, optional
        As in `build`.
    progress : bool, default False
        As in `build`.

    Returns
    -------
    Space
        Exactly the one that `build` would make from the other documents.

    Raises
    ------
    ValueError
        If a document was never added, or not that often, or if no text would be left.

    Examples
    --------
    >>> space = ri.build(["the cat sat", "the dog sat", "the fox sat"] * 5)
    >>> ri.forget(space, ["the fox sat"] * 5).words
    ['sat', 'the', 'cat', 'dog']
    """
    method = count_method_of(space)
    resources = Resources.resolve(threads, progress, memory)
    text = space.origin.corpus_like_original(corpus)
    unwanted = _count_text(method, text, resources)
    unwanted = replace(unwanted, totals=replace(unwanted.totals, files={}))  # a part of a file may be all that goes
    try:
        rest = merge_counts([space.origin.corpus_counts, unwanted], contexts_of(method), resources, sign=-1)
    except NotAdded as error:
        raise ValueError(f"cannot forget {text.name}: {error}; pass whole documents, cut as they were added") from None
    return _derived_space([space], method, rest, "the text that is left", resources)


def merge(
    spaces: Iterable[Space], *, threads: int | None = None, memory: int | str | None = None, progress: bool = False
) -> Space:
    """Make one space of all the text of several.

    Parameters
    ----------
    spaces : iterable of Space
        One or more that `RandomIndexing`, `Counts` or `SVD` built, all with the same method, options and tokenizer.
    threads : int, optional
        As in `build`.
    memory : int or str, optional
        As in `build`.
    progress : bool, default False
        As in `build`.

    Returns
    -------
    Space
        Exactly the one that `build` would make from all their documents.

    Raises
    ------
    ValueError
        If the settings of the spaces differ.

    Examples
    --------
    >>> cats = ri.build(["the cat sat"] * 5)
    >>> dogs = ri.build(["the dog sat"] * 5)
    >>> ri.merge([cats, dogs]).neighbors("cat", 1)
    word  cosine
    dog    1.000
    """
    spaces = [] if isinstance(spaces, Space) else list(spaces)  # a lone Space would be taken for a list of its words
    resources = Resources.resolve(threads, progress, memory)
    if not spaces:
        raise ValueError("merge takes a list of one or more spaces")
    for other in spaces:
        check_same_settings(spaces[0], other, "merge")
    method = count_method_of(spaces[0])
    total = merge_counts([space.origin.corpus_counts for space in spaces], contexts_of(method), resources)
    return _derived_space(spaces, method, total, "the merged text", resources)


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
        One that `RandomIndexing`, `Counts` or `SVD` built. It is not changed.
    method : RandomIndexing, Counts or SVD
        It must count as the space's own method did: with the same ``context`` and, where that has
        windows, the same ``window``, ``narrow_window`` and ``decay``. Every other option is free.
    threads : int, optional
        As in `build`.
    memory : int or str, optional
        As in `build`.
    progress : bool, default False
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
    wanted = counting_settings(method)
    if wanted != counted:
        raise ValueError(
            f"this model was counted with {settings_text(counted)}, and other contexts need the text; "
            f"give the method those settings in place of {settings_text(wanted)}, or build from the text"
        )
    resources = Resources.resolve(threads, progress, memory)
    return _derived_space([space], method, space.origin.corpus_counts, "the model", resources)


def count_method_of(space: Space) -> CountMethod:
    """The method of a space, which must be one that keeps counts."""
    if not isinstance(space, Space):
        raise ValueError(f"expected a Space, as from ri.load, not {space!r:.60}")
    method = space.origin.count_options
    assert isinstance(method, CountMethod)
    return method


def check_same_settings(a: Space, b: Space, purpose: str, names: Iterable[str] | None = None) -> None:
    """Refuse spaces whose settings differ, or the named ones of them. `purpose` is a verb for the message."""
    first = _all_settings(a)
    second = _all_settings(b)
    if names is None:
        names = first | second
    differing = [name for name in names if first.get(name) != second.get(name)]
    if differing:
        found = "; ".join(
            f"{name} is {first.get(name)!r:.60} in one and {second.get(name)!r:.60} in another"
            for name in differing[:MOST_DIFFERENCES]
        )
        advice = "build them alike"
        if "tokenizer phrases" in differing:
            advice = "build them alike, giving both the same list as phrases"
        if "tokenizer rules" in differing:  # which no option sets
            advice = "build the older one again, or add the other's text to it with update"
        raise ValueError(f"cannot {purpose} spaces whose settings differ: {found}; {advice}")


def _all_settings(space: Space) -> dict[str, Any]:
    """Those of the method and of the tokenizer, named as a message names them."""
    method = count_method_of(space)
    of_tokenizer = {f"tokenizer {name}": value for name, value in space.origin.tokenizer.settings().items()}
    return {"method": type(method).__name__, **method.settings(), **of_tokenizer}


def _count_text(method: CountMethod, text: Corpus, resources: Resources) -> CorpusCounts:
    """The counts of a text that is to be added to a space, or taken from it."""
    text = method._prepare_corpus(text)
    stream = text._encode(resources)
    if stream.totals.tokens == 0:
        raise ValueError(f"there are no words in {text.name}; it is empty, or holds only punctuation")
    if text._tokenizer.pos:
        for word in stream.words.tolist():
            if "_" not in word:
                raise ValueError(f"this model's words have tags, as in bank_NOUN, but {word!r:.60} has none; tag it")
    return method._count(stream, resources)


def _derived_space(
    parents: list[Space], method: CountMethod, corpus_counts: CorpusCounts, source: str, resources: Resources
) -> Space:
    """The space of some counts, as private as the most private of the spaces that they came from."""
    vocabulary = method._vocabulary_of(corpus_counts, source)
    space = method._from_counts(corpus_counts, vocabulary, source, resources)
    for parent in parents:
        space.origin.permissions &= parent.origin.permissions
    return space
