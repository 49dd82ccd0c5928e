import re

from helpers import ROOT

LAYERS = [
    "_native",
    "_core",
    "_support",
    "corpus",
    "counts",
    "space",
    "methods",
    "io",
    "geometry",
    "analysis",
    "integrations",
    "plot",
    "explorer",
    "cli",
]


def test_imports_point_only_one_way():
    for depth, layer in enumerate(LAYERS):
        for path in (ROOT / "ri" / layer).glob("*.py"):
            imported = set(re.findall(r"^\s*from ri\.(\w+)", path.read_text("utf-8"), re.MULTILINE))
            assert imported <= set(LAYERS[: depth + 1]), path
