"""Every public name of ri: what its modules export, the results that those return, and the members of both."""

import dataclasses
import inspect
import re
import sys
from functools import cached_property
from typing import Any, NamedTuple

import ri

NAMESPACES = [ri, ri.geometry, ri.plot, ri.explorer]


class PublicName(NamedTuple):
    name: str  # as in "ri.Space.neighbors"
    value: Any
    is_result: bool = False  # a class that only ri makes instances of


def is_ours(value):
    return getattr(value, "__module__", "").partition(".")[0] == "ri"


def function_of(member):
    """The plain function behind a method, class method or property."""
    if isinstance(member, property):
        return member.fget
    if isinstance(member, cached_property):
        return member.func
    return getattr(member, "__func__", member)


def members_of(cls):
    """The public methods and properties that ri defines for a class."""
    members = {name: inspect.getattr_static(cls, name) for name in dir(cls) if not name.startswith("_")}
    functions = {name: function_of(member) for name, member in members.items()}
    return {name: members[name] for name, each in functions.items() if inspect.isfunction(each) and is_ours(each)}


def fields_of(cls):
    """The public fields of a named tuple or a dataclass."""
    names = [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    return [name for name in getattr(cls, "_fields", names) if not name.startswith("_")]


def classes_named_in(annotation, module):
    """ri's classes in an annotation such as "Table[Neighbor]"."""
    names = re.findall(r"\w+", getattr(annotation, "__name__", "") + " " + str(annotation))
    found = [getattr(sys.modules[module], name, None) for name in names]
    return [value for value in found if inspect.isclass(value) and is_ours(value)]


def results_of(value):
    """The classes that a function returns, or that a result's fields hold."""
    if inspect.isclass(value):
        annotations = [value.__annotations__.get(name) for name in fields_of(value)]
    else:
        value = function_of(value)
        annotations = [value.__annotations__.get("return")]
    return [cls for annotation in annotations for cls in classes_named_in(annotation, value.__module__)]


def exported_names():
    for module in NAMESPACES:
        for name in dir(ri) if module is ri else module.__all__:
            value = getattr(module, name)
            if not inspect.ismodule(value):
                is_result = module is not ri and inspect.isclass(value)
                yield PublicName(f"{module.__name__}.{name}", value, is_result)


def public_names():
    found = list(exported_names())
    for each in found:  # the list grows as members and results turn up
        new = [PublicName(f"{cls.__module__}.{cls.__name__}", cls, True) for cls in results_of(each.value)]
        if inspect.isclass(each.value):
            new += [PublicName(f"{each.name}.{name}", member) for name, member in members_of(each.value).items()]
        for candidate in new:
            if not any(candidate.value is known.value for known in found):
                found.append(candidate)
    return found
