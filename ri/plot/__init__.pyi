# The public names of ri.plot. lazy_loader reads this file, and imports each name when it is first used.

from .angle_figures import angle_densities as angle_densities
from .angle_figures import angle_distribution as angle_distribution
from .angle_figures import angle_tail as angle_tail
from .curves import dimension_curve as dimension_curve
from .curves import saturation as saturation
from .curves import spectrum as spectrum
from .maps import word_map as word_map
from .report_page import report as report
from .shapes import filaments as filaments
from .shapes import structure as structure
