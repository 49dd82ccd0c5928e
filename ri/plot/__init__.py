"""Figures. Each function draws on `ax=`, or on new axes, and returns them. Needs the `plot` extra."""

from ri._support.checks import optional

optional("matplotlib", "matplotlib")

from ri.plot.curves import (
    angle_densities,
    angle_distribution,
    angle_tail,
    dimension_curve,
    saturation,
    spectrum,
)  # noqa: E402
from ri.plot.pictures import filaments, structure, word_map  # noqa: E402
from ri.plot.report import report  # noqa: E402

__all__ = [
    "angle_densities",
    "angle_distribution",
    "angle_tail",
    "dimension_curve",
    "filaments",
    "report",
    "saturation",
    "spectrum",
    "structure",
    "word_map",
]
