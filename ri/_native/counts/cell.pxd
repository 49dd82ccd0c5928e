# One non-zero of a sparse matrix of weights. `ri.counts.matrices.CELL` is the same as a NumPy type.

from libc.stdint cimport uint32_t


cdef struct Cell:
    uint32_t context
    float weight
