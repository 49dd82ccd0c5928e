"""Which of ri's modules import which, read from their Python and Cython source."""

import ast
import posixpath
import re
from collections import defaultdict
from importlib.util import resolve_name

from helpers import ROOT

CYTHON_SUFFIXES = (".pyx", ".pxd", ".pxi")
CYTHON_IMPORT = re.compile(r"^[ \t]*((?:from \S+ )?c?import (?:\([^)]*\)|.*))", re.MULTILINE)
CYTHON_INCLUDE = re.compile(r'^[ \t]*include "(.*)"', re.MULTILINE)
SOURCES = [path for path in sorted((ROOT / "ri").rglob("*")) if path.suffix in (".py", *CYTHON_SUFFIXES)]


def package_of(path):
    return ".".join(path.parent.relative_to(ROOT).parts)


def module_of(path):
    return package_of(path) if path.stem == "__init__" else f"{package_of(path)}.{path.stem}"


def public_homes():
    """The module behind each public name, such as `ri.io.load` behind `ri.load`."""
    homes = {}
    for node in ast.parse((ROOT / "ri/__init__.pyi").read_text("utf-8")).body:
        if isinstance(node, ast.ImportFrom) and node.module:
            homes[f"ri.{node.names[0].name}"] = f"ri.{node.module}"
    return homes


MODULES = {module_of(path) for path in SOURCES} - {"ri"}  # which loads nothing until a name is used
PUBLIC_HOMES = public_homes()


def home_of(name):
    """The module that a dotted name is, or is in. None if it is not one of ri's."""
    while name and name not in MODULES and name not in PUBLIC_HOMES:
        name = name.rpartition(".")[0]
    return PUBLIC_HOMES.get(name, name) or None


def names_reached(node, package):
    """The dotted names that one node of a syntax tree imports, or uses through a plain `import ri`."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        module = resolve_name("." * node.level + (node.module or ""), package)
        return [f"{module}.{alias.name}" for alias in node.names]
    if isinstance(node, ast.Attribute):
        return [ast.unparse(node)]
    if isinstance(node, ast.Call) and re.search("import|resolve_name", ast.unparse(node.func)):
        return [str(argument.value) for argument in node.args if isinstance(argument, ast.Constant)]
    return []


def imports_of_python(source, package):
    names = [name for node in ast.walk(ast.parse(source)) for name in names_reached(node, package)]
    return {home_of(name) for name in names} - {None}


def imports_of_cython(source, package):
    statements = [statement.replace("cimport", "import") for statement in CYTHON_IMPORT.findall(source)]
    modules = imports_of_python("\n".join(statements), package)
    for included in CYTHON_INCLUDE.findall(source):
        path = posixpath.normpath(posixpath.join(package.replace(".", "/"), included))
        modules.add(module_of(ROOT / path))
    return modules


def import_graph():
    """The modules that each module imports. A .pyx file and its .pxd are one module."""
    graph = defaultdict(set)
    for path in SOURCES:
        module = module_of(path)
        if module in MODULES:
            imports_of = imports_of_cython if path.suffix in CYTHON_SUFFIXES else imports_of_python
            graph[module] |= imports_of(path.read_text("utf-8"), package_of(path)) - {module}
    return dict(graph)
