"""Figures. Each function draws on `ax=`, or on new axes, and returns them. Needs the `plot` extra."""

from ri._support.checks import import_optional

import_optional("matplotlib", "matplotlib")

from ri.plot.curves import angle_densities, angle_distribution, angle_tail, dimension_curve, saturation, spectrum
from ri.plot.maps import filaments, structure, word_map
from ri.plot.report import report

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
