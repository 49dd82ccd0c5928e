# The public names of ri.geometry. lazy_loader reads this file, and imports each name when it is first used.

from .angle_distribution import Angles as Angles
from .angle_distribution import angles as angles
from .baselines import Baseline as Baseline
from .baselines import baseline as baseline
from .chance import chance_level as chance_level
from .intrinsic_dimension import Estimate as Estimate
from .intrinsic_dimension import mle as mle
from .intrinsic_dimension import twonn as twonn
from .intrinsic_dimension import word_dimension as word_dimension
from .intrinsic_dimension import word_dimensions as word_dimensions
from .neighbor_chains import chain as chain
from .neighbor_trees import Filaments as Filaments
from .neighbor_trees import filaments as filaments
from .neighbor_trees import uses as uses
from .pca import Spectrum as Spectrum
from .pca import spectrum as spectrum
from .radius_counts import neighbor_counts as neighbor_counts
from .radius_dimension import local_dimension as local_dimension
from .sphere import density as density
from .structure_verdict import Structure as Structure
from .structure_verdict import structure as structure
from .surveys import Survey as Survey
from .surveys import survey as survey
from .synthetic import filamentary as filamentary
from .synthetic import homogeneous as homogeneous
from .synthetic import lumpy as lumpy
