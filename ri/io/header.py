"""The header of a model file: reading the settings of any earlier format, and refusing those of a later ri."""

from dataclasses import fields
from typing import Any

from ri.corpus.reader import DOCUMENTS
from ri.corpus.tokenizer import KINDS, RULES, Tokenizer
from ri.methods.base import Method
from ri.methods.registry import METHODS

FORMAT_VERSION = 2

Header = dict[str, Any]

# What a null option meant in format 1. These are facts about old files, and never follow today's defaults.
FORMAT_1_PMI = {"pmi": (1.0, 0.0), "ppmi": (1.0, 0.0), "discounted-ppmi": (0.75, 1.0), "soft-ppmi": (0.75, 1.5)}
FORMAT_1_BACK_OFF = {("ri", "window", "soft-ppmi"): 0.8, ("svd", "window", "ppmi"): 0.8}


def _method_from_format_1(method: dict[str, Any], tagged: bool) -> dict[str, Any]:
    """Format 1 left the defaults of a count method null, and its back-off took a tag for part of a word."""
    resolved = {name: value for name, value in method.items() if value is not None}
    if method["weighting"] in FORMAT_1_PMI:
        smoothing, shift = FORMAT_1_PMI[method["weighting"]]
        resolved.setdefault("smoothing", smoothing)
        resolved.setdefault("shift", shift)
    choice = method["name"], method["context"], method["weighting"]
    resolved.setdefault("back_off", FORMAT_1_BACK_OFF.get(choice, 0.0))
    if tagged and resolved["back_off"]:
        resolved["back_off_reads_tags"] = True
    return resolved


def migrated(header: Header) -> Header:
    """A header as the current format would have it. The arrays are the same in all formats."""
    if header["format_version"] != 1:
        return header
    method = header["method"]
    if method and "weighting" in method:
        method = _method_from_format_1(method, header["tokenizer"]["pos"])
    corpus = header["corpus"] and header["corpus"] | {"cut": "auto"}
    return header | {"method": method, "corpus": corpus, "tokenizer": header["tokenizer"] | {"rules": 1}}


def _unknown_in_method(record: dict[str, Any]) -> str | None:
    if record["name"] not in METHODS:
        return f"the method {record['name']!r:.60}"
    kinds = {spec.name: spec.metadata["kind"] for spec in fields(METHODS[record["name"]])}
    for name, value in record.items():
        if name != "name" and name not in kinds:
            return f"the option {name!r:.60}"
        if isinstance(kinds.get(name), tuple) and value not in kinds[name]:
            return f"{name}={value!r:.60}"
    return None


def _unknown_in_tokenizer(settings: dict[str, Any]) -> str | None:
    for name in settings:
        if name not in Tokenizer().settings():
            return f"the tokenizer option {name!r:.60}"
    if settings["kind"] not in KINDS:
        return f"the tokenizer {settings['kind']!r:.60}"
    if settings["rules"] > RULES:
        return f"version {settings['rules']} of the token rules"
    return None


def unknown_setting(header: Header) -> str | None:
    """Something in a header that only a later ri can know, in words."""
    if header["format_version"] > FORMAT_VERSION:
        return f"format version {header['format_version']}"
    if header["corpus"] and header["corpus"]["cut"] not in DOCUMENTS:
        return f"documents={header['corpus']['cut']!r:.60}"
    in_method = _unknown_in_method(header["method"]) if header["method"] else None
    return in_method or _unknown_in_tokenizer(header["tokenizer"])


def method_of(header: Header) -> Method | None:
    """The method that built the model, or None for imported vectors."""
    if not header["method"]:
        return None
    settings = dict(header["method"])
    return METHODS[settings.pop("name")](**settings)
