"""The command-line options that describe a method, which are read off its dataclass."""

import os
from collections import defaultdict
from dataclasses import Field, fields
from typing import Any

import click

from ri.cli.common import stacked
from ri.counts.options import CONTEXTS, COUNTING, counting_settings
from ri.methods.base import CountMethod, Method
from ri.methods.random_indexing import RandomIndexing
from ri.methods.registry import METHODS
lazy from ri.counts.stop_lists import read_stop_list

COUNT_METHODS = [name for name, method in METHODS.items() if issubclass(method, CountMethod)]
WORD_FILE_SUFFIXES = (".txt", ".csv", ".tsv", ".json")
NEED_TEXT = (*COUNTING, "narrow_weight", "ngrams", "stop_contexts")  # and so are no options of `ri from-counts`

# What `ri rebuild` does with the model's settings that the user does not name.
NEVER_KEPT = ("back_off", "back_off_reads_tags")
KEPT_BY_ANOTHER_METHOD = ("min_count", "stop_words", "stop_contexts", "ngrams")  # and those that decide the counts
DEPENDENT_OPTIONS = {  # these are not kept when the option that they depend on changes
    "weighting": ("smoothing", "shift"),
    "context": ("window", "narrow_window", "narrow_weight"),
}


def _sizes(text: str) -> int | tuple[int, ...]:
    """Read N, or a pair written as N,M or N+M."""
    try:
        sizes = tuple(int(size) for size in text.replace("+", ",").split(","))
    except ValueError:
        raise ValueError(f"{text!r} is not a number or a pair such as 2,3") from None
    return sizes[0] if len(sizes) == 1 else sizes


class _WordFile(list[str]):
    """The words of a file, which no output may replace."""

    def __init__(self, path: str) -> None:
        super().__init__(read_stop_list(path))
        self.path = path


def option_files(options: dict[str, Any]) -> list[str]:
    """The files that options such as --stop-words were read from."""
    return [value.path for value in options.values() if isinstance(value, _WordFile)]


def _words(text: str) -> list[str]:
    """Read a file of words, or words with commas between them. One bare word is most likely a mistaken file."""
    path = os.path.expanduser(text)
    if os.path.exists(path):
        return _WordFile(path)
    if "/" in text or text.lower().endswith(WORD_FILE_SUFFIXES):
        raise ValueError(f"there is no file {text}")
    words = text.replace(",", " ").split()
    if len(words) == 1 and "," not in text:
        raise ValueError(
            f"there is no file {text}, and ri has no lists of its own; "
            f"name a file of words or, to leave out just the word {text!r}, put a comma after it"
        )
    return words


def _fields_by_option() -> dict[str, dict[str, Field]]:
    """For each option's name, the names of the methods that have it, with the field of each."""
    found: dict[str, dict[str, Field]] = {}
    for method_name, method in METHODS.items():
        for spec in fields(method):
            if spec.metadata["on_command_line"]:
                found.setdefault(spec.name, {})[method_name] = spec
    return found


OPTION_FIELDS = _fields_by_option()
COUNT_OPTIONS = [name for name, owners in OPTION_FIELDS.items() if not owners.keys().isdisjoint(COUNT_METHODS)]


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _default_text(method_name: str, spec: Field) -> str:
    """One method's default for an option, as it would be typed."""
    if spec.default is None:
        return METHODS[method_name]._filled_defaults()[spec.name]
    if isinstance(spec.default, tuple):
        return ",".join(map(str, spec.default)) or "none"
    return str(spec.default)


def _defaults_text(name: str, offered_methods: list[str]) -> str:
    """An option's defaults, as in "32768 (ri); 300 (svd)". No methods are named if all that are offered agree."""
    methods_by_default = defaultdict(list)
    for method_name, spec in OPTION_FIELDS[name].items():
        if method_name in offered_methods:
            methods_by_default[_default_text(method_name, spec)].append(method_name)
    parts = []
    for default, methods in methods_by_default.items():
        if methods == offered_methods:
            return default
        parts.append(f"{default} ({', '.join(methods)})")
    return "; ".join(parts)


def _click_type(spec: Field) -> tuple[Any, str | None]:
    """What click reads an option's value with, and what it calls the value in the help."""
    kind = spec.metadata["kind"]
    if spec.name == "context":
        return click.Choice(CONTEXTS), None  # only `ri from-counts` makes the others
    if isinstance(kind, tuple):
        return click.Choice(kind), None
    if kind in (int, float, bool, str):
        return kind, None
    if spec.name == "stop_words":
        return _words, "FILE|WORD,WORD"
    if spec.name in ("window", "ngrams"):
        return _sizes, "N[,N]"
    raise NotImplementedError(f"the command has no way to read the option {spec.name}")


def _click_option(name: str, default_text: str, hidden: bool = False) -> Any:
    """The flag of a method's option. Its value is None unless it is typed, since the default depends on the method."""
    spec = next(iter(OPTION_FIELDS[name].values()))  # the count methods come first, and accept the most
    click_type, metavar = _click_type(spec)
    description = spec.metadata["help"].replace("\n", " ")
    help_text = f"{description}  [default: {default_text}]"
    return click.option(_flag(name), type=click_type, metavar=metavar, help=help_text, hidden=hidden)


method_options = stacked(
    click.option(
        "--method", type=click.Choice(list(METHODS)), default="ri", show_default=True, help="How the vectors are made."
    ),
    click.option("--preset", type=click.Choice(["paper"]), help="Start from the published setting of RI."),
    *(_click_option(name, _defaults_text(name, list(METHODS))) for name in OPTION_FIELDS),
)


def _typed_settings(options: dict[str, Any], method_name: str) -> dict[str, Any]:
    """The method options that the user typed, which must belong to the named method."""
    typed = {name: value for name, value in options.items() if name in OPTION_FIELDS and value is not None}
    for name in typed:
        owners = OPTION_FIELDS[name]
        if method_name not in owners:
            raise ValueError(f"{_flag(name)} belongs to --method {' or '.join(owners)}, not {method_name}")
    return typed


def method_from(options: dict[str, Any]) -> Method:
    """The method that the values of `method_options` describe."""
    method_name = options["method"]
    typed = _typed_settings(options, method_name)
    if not options["preset"]:
        return METHODS[method_name](**typed)
    if method_name != RandomIndexing.name:
        raise ValueError(f"--preset paper is a setting of random indexing, not of --method {method_name}")
    return RandomIndexing.paper(**typed)


def _rebuild_option(name: str) -> Any:
    """A count method's option for `ri rebuild`. One that needs the text is hidden, and is there to be told so."""
    defaults = _defaults_text(name, COUNT_METHODS)
    if name in KEPT_BY_ANOTHER_METHOD:
        defaults = "the model's"
    elif name not in NEVER_KEPT:
        defaults = f"the model's, or else {defaults}"
    return _click_option(name, defaults, hidden=name in COUNTING)


rebuild_options = stacked(
    click.option("--method", type=click.Choice(COUNT_METHODS), help="Another reduction."),
    *(_rebuild_option(name) for name in COUNT_OPTIONS),
)


def _kept_settings(old: CountMethod, new_class: type[Method], typed: dict[str, Any]) -> dict[str, Any]:
    """The settings of a model's method that still hold after the typed changes."""
    settings = old.settings()
    kept = set(settings).difference(NEVER_KEPT)
    if new_class is not type(old):
        kept &= {*counting_settings(old), *KEPT_BY_ANOTHER_METHOD}
    for name, dependents in DEPENDENT_OPTIONS.items():
        if name in typed and typed[name] != settings[name]:
            kept.difference_update(dependents)
    return {name: settings[name] for name in kept}


def changed_method(old: CountMethod, options: dict[str, Any]) -> Any:
    """A model's method, changed by the values of `rebuild_options`. Back-off has to be asked for each time."""
    new_class = METHODS[options["method"] or old.name]
    typed = _typed_settings(options, new_class.name)
    return new_class(**_kept_settings(old, new_class, typed) | typed)


def _given_option(name: str) -> Any:
    """A count method's option for `ri from-counts`."""
    return _click_option(name, "1" if name == "min_count" else _defaults_text(name, COUNT_METHODS))


given_options = stacked(
    click.option("--method", type=click.Choice(COUNT_METHODS), default="ri", show_default=True, help="The reduction."),
    click.option(
        "--context",
        type=click.Choice(["documents"]),
        help="Say that the columns are documents, so that tf-idf and log-entropy weigh the words.",
    ),
    *(_given_option(name) for name in COUNT_OPTIONS if name not in NEED_TEXT),
)


def given_method_from(options: dict[str, Any]) -> Any:
    """The method that the values of `given_options` describe."""
    return METHODS[options["method"]](**_typed_settings(options, options["method"]))
