"""The header of a model file: reading the settings of any earlier format, and refusing those of a later ri."""

from dataclasses import fields
from typing import Any

from ri.corpus.reader import DOCUMENTS
from ri.corpus.tokenizer import KINDS, RULES, Tokenizer
from ri.methods.base import Method
from ri.methods.registry import METHODS

FORMAT_VERSION = 2

Header = dict[str, Any]  # the content of model.json

# What a null option meant in format 1. These are facts about old files, and never follow today's defaults.
FORMAT_1_PMI_DEFAULTS = {
    "pmi": {"smoothing": 1.0, "shift": 0.0},
    "ppmi": {"smoothing": 1.0, "shift": 0.0},
    "discounted-ppmi": {"smoothing": 0.75, "shift": 1.0},
    "soft-ppmi": {"smoothing": 0.75, "shift": 1.5},
}
FORMAT_1_BACK_OFF = {  # by method, context and weighting; any other has none
    ("ri", "window", "soft-ppmi"): 0.8,
    ("svd", "window", "ppmi"): 0.8,
}


def _count_method_from_format_1(method: dict[str, Any], is_tagged: bool) -> dict[str, Any]:
    """A count-based method's settings with the defaults filled in, which format 1 left null."""
    combination = (method["name"], method["context"], method["weighting"])
    defaults = {"back_off": FORMAT_1_BACK_OFF.get(combination, 0.0)}
    defaults |= FORMAT_1_PMI_DEFAULTS.get(method["weighting"], {})

    settings = {name: value for name, value in method.items() if value is not None}
    for name, value in defaults.items():
        settings.setdefault(name, value)
    if is_tagged and settings["back_off"]:
        settings["back_off_reads_tags"] = True  # format 1 took a part-of-speech tag for part of the word
    return settings


def migrate_header(header: Header) -> Header:
    """A header as the current format would have it. The arrays are the same in all formats."""
    if header["format_version"] != 1:
        return header

    method = header["method"]
    if method and "weighting" in method:  # only count-based methods have one
        method = _count_method_from_format_1(method, is_tagged=header["tokenizer"]["pos"])
    corpus = header["corpus"]
    if corpus:
        corpus = corpus | {"cut": "auto"}
    tokenizer = header["tokenizer"] | {"rules": 1}
    return header | {"method": method, "corpus": corpus, "tokenizer": tokenizer}


def _unknown_in_method(settings: dict[str, Any]) -> str | None:
    """The method's name, one of its options or a choice for one, if this ri does not know it."""
    method_name = settings["name"]
    if method_name not in METHODS:
        return f"the method {method_name!r:.60}"

    option_kinds = {option.name: option.metadata["kind"] for option in fields(METHODS[method_name])}
    for name, value in settings.items():
        if name == "name":
            continue
        if name not in option_kinds:
            return f"the option {name!r:.60}"
        has_choices = isinstance(option_kinds[name], tuple)
        if has_choices and value not in option_kinds[name]:
            return f"{name}={value!r:.60}"
    return None


def _unknown_in_tokenizer(settings: dict[str, Any]) -> str | None:
    """One of the tokenizer's options, its kind or its rules, if this ri does not know it."""
    known_options = Tokenizer().settings()
    for name in settings:
        if name not in known_options:
            return f"the tokenizer option {name!r:.60}"
    if settings["kind"] not in KINDS:
        return f"the tokenizer {settings['kind']!r:.60}"
    if settings["rules"] > RULES:
        return f"version {settings['rules']} of the token rules"
    return None


def unknown_setting(header: Header) -> str | None:
    """The first thing in a header that only a later ri can know, as a phrase for a message. None if there is none."""
    if header["format_version"] > FORMAT_VERSION:
        return f"format version {header['format_version']}"
    corpus = header["corpus"]
    if corpus and corpus["cut"] not in DOCUMENTS:
        return f"documents={corpus['cut']!r:.60}"
    if header["method"]:
        unknown = _unknown_in_method(header["method"])
        if unknown:
            return unknown
    return _unknown_in_tokenizer(header["tokenizer"])


def method_of(header: Header) -> Method | None:
    """The method that built the model, or None for imported vectors."""
    if not header["method"]:
        return None
    settings = dict(header["method"])
    method_class = METHODS[settings.pop("name")]
    return method_class(**settings)
