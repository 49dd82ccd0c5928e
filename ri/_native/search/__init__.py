"""From vectors to cosines, neighbours, angles and matrix products. cosines.pyx has a map of the files."""
