"""Command-line options for a corpus and for a method, the latter read off the methods' dataclasses."""

from collections.abc import Iterator
from dataclasses import Field, fields
from pathlib import Path
from typing import Any

import click

from ri.cli.common import stacked
from ri.corpus.corpus import Corpus
from ri.corpus.reader import DOCUMENTS, FORMATS
from ri.counts.options import COUNTING, VocabularyOptions, counting_settings
from ri.methods.base import CountMethod, Method
from ri.methods.random_indexing import RandomIndexing
from ri.methods.registry import METHODS

CORPUS_SETTINGS = "column documents encoding format tokenizer lowercase language lemmas pos".split()  # noqa: SIM905

corpus_options = stacked(
    click.option("--column", help="The column that holds the text in CSV, TSV or JSON Lines."),
    click.option("--documents", type=click.Choice(DOCUMENTS), default="auto", help="What one document is."),
    click.option("--encoding", default="utf-8", show_default=True, help="Encoding of the files."),
    click.option("--format", type=click.Choice(FORMATS), default="auto", help="By default, by extension."),
    click.option("--tokenizer", type=click.Choice(["words", "whitespace"]), default="words"),
    click.option("--lowercase/--no-lowercase", default=True, help="Lower-case all words, as by default."),
    click.option("--language", help="tr or az, for the Turkish I."),
    click.option("--lemmas", is_flag=True, help="Read the lemmas of CoNLL-U."),
    click.option("--pos", is_flag=True, help="Add the tags of CoNLL-U, as in bank_NOUN."),
)


def corpus_from(paths: tuple[str, ...], options: dict[str, Any]) -> Corpus:
    return Corpus(*paths, **{name: options[name] for name in CORPUS_SETTINGS})


def _sizes(text: str) -> int | tuple[int, ...]:
    """N, or N,M"""
    try:
        sizes = tuple(map(int, text.replace("+", ",").split(",")))
    except ValueError:
        raise ValueError(f"{text!r} is not a number or a pair such as 2,3") from None
    return sizes[0] if len(sizes) == 1 else sizes


class _WordFile(list[str]):
    """The words of a file, which no output may replace."""

    def __init__(self, path: Path) -> None:
        super().__init__(path.read_text("utf-8-sig").replace(",", " ").split())
        self.path = str(path)


def option_files(options: dict[str, Any]) -> list[str]:
    """The files that options such as --stop-words were read from."""
    return [value.path for value in options.values() if isinstance(value, _WordFile)]


def _words(text: str) -> list[str]:
    """A file of words, or words with commas between them."""
    path = Path(text[:250])
    if path.is_file():
        return _WordFile(path)
    if path.suffix == ".txt" or "/" in text:
        raise ValueError(f"there is no file {text}")
    return text.replace(",", " ").split()


def _method_option(name: str, specs: dict[str, Field], show_default: bool = True, hidden: bool = False) -> Any:
    spec = next(iter(specs.values()))
    kind, metavar = spec.metadata["kind"], None
    if isinstance(kind, tuple):
        kind = click.Choice(kind)
    elif kind not in (int, float):
        kind, metavar = (_words, "FILE|WORD,WORD") if name == "stop_words" else (_sizes, "N[,N]")
    users: dict[Any, list[str]] = {}
    for method, own in specs.items():
        users.setdefault(own.default, []).append(method)
    defaults = [
        f"{default}" + f" ({', '.join(methods)})" * (len(methods) < len(METHODS))
        for default, methods in users.items()
        if default not in (None, ())
    ]
    remark = f"  [default: {'; '.join(defaults)}]" if defaults and show_default else ""
    flag = f"--{name.replace('_', '-')}"
    return click.option(flag, type=kind, metavar=metavar, help=spec.metadata["help"] + remark, hidden=hidden)


def _method_fields() -> dict[str, dict[str, Field]]:
    found: dict[str, dict[str, Field]] = {}
    for name, method in METHODS.items():
        for spec in fields(method):
            if spec.metadata["help"]:  # the others only record how an old model was made
                found.setdefault(spec.name, {})[name] = spec
    return found


method_options = stacked(
    click.option("--method", type=click.Choice(list(METHODS)), default="ri", show_default=True),
    click.option("--preset", type=click.Choice(["paper"]), help="Start from the published setting of RI."),
    *(_method_option(name, specs) for name, specs in _method_fields().items()),
)


def _given(options: dict[str, Any], name: str) -> dict[str, Any]:
    """The method options that the user typed, which must belong to the named method."""
    known = _method_fields()
    given = {key: value for key, value in options.items() if key in known and value is not None}
    for key in given:
        if name not in known[key]:
            raise ValueError(f"--{key.replace('_', '-')} belongs to --method {' or '.join(known[key])}, not {name}")
    return given


def method_from(options: dict[str, Any]) -> Method:
    name = options["method"]
    given = _given(options, name)
    if options["preset"] and name != RandomIndexing.name:
        raise ValueError(f"--preset paper is a setting of random indexing, not of --method {name}")
    return RandomIndexing.paper(**given) if options["preset"] else METHODS[name](**given)


def _rebuild_options() -> Iterator[Any]:
    """The count methods' options, with the model's values as defaults. Those that need the text only get told so."""
    names = [name for name, method in METHODS.items() if issubclass(method, CountMethod)]
    yield click.option("--method", type=click.Choice(names), help="Another reduction.")
    for name, specs in _method_fields().items():
        if not specs.keys().isdisjoint(names):
            yield _method_option(name, specs, show_default=False, hidden=name in COUNTING)


rebuild_options = stacked(*_rebuild_options())


def changed_method(old: CountMethod, options: dict[str, Any]) -> Any:
    """A model's method with the typed changes. Back-off is a stage that has to be asked for each time."""
    method = METHODS[options["method"] or old.name]
    given = _given(options, method.name)
    kept = {name: value for name, value in old.settings().items() if not name.startswith("back_off")}
    if method is not type(old):
        what_is_counted = {*counting_settings(old), *VocabularyOptions().settings(), "stop_contexts", "ngrams"}
        kept = {name: value for name, value in kept.items() if name in what_is_counted}
    if given.get("weighting", old.weighting) != old.weighting:
        kept = {name: value for name, value in kept.items() if name not in ("smoothing", "shift")}
    if given.get("context", old.context) != old.context:
        kept = {name: value for name, value in kept.items() if not name.endswith(("window", "narrow_weight"))}
    return method(**kept | given)
