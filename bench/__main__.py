"""`python -m bench`: the list of all groups."""

from bench import (
    builds,
    calls,
    corpora,
    explorer,
    geometry,
    processors,
    quality,
    queries,
    reading,
    scale,
    training,
    vectors,
)
from bench.runner import command_for

MODULES = [builds, quality, training, queries, geometry, explorer, scale, vectors, reading, corpora, calls, processors]

if __name__ == "__main__":
    main = command_for([group for module in MODULES for group in module.GROUPS])
    main()
