"""The local geometry of a word space. Every function also takes a bare (n, d) array.

Radii are angles in degrees. docs/geometry.md has the definitions.
"""

from ri.geometry.angle_distribution import Angles, angles, neighbor_counts
from ri.geometry.baselines import Baseline, baseline
from ri.geometry.chance import chance_level
from ri.geometry.intrinsic_dimension import Estimate, mle, twonn, word_dimension, word_dimensions
from ri.geometry.neighbor_trees import Filaments, chain, filaments, uses
from ri.geometry.pca import Spectrum, spectrum
from ri.geometry.sphere import density, local_dimension
from ri.geometry.structure_verdict import Structure, structure
from ri.geometry.surveys import Survey, survey
from ri.geometry.synthetic import filamentary, homogeneous, lumpy

__all__ = [
    "Angles",
    "Baseline",
    "Estimate",
    "Filaments",
    "Spectrum",
    "Structure",
    "Survey",
    "angles",
    "baseline",
    "chain",
    "chance_level",
    "density",
    "filamentary",
    "filaments",
    "homogeneous",
    "local_dimension",
    "lumpy",
    "mle",
    "neighbor_counts",
    "spectrum",
    "structure",
    "survey",
    "twonn",
    "uses",
    "word_dimension",
    "word_dimensions",
]
