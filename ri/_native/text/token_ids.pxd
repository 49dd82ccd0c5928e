# The two constants of a stream of token ids. `token_ids.pyx` passes them on to Python.

from libc.stdint cimport uint32_t


cdef extern from *:
    const uint32_t BREAK "0xFFFFFFFFu"  # stands before, between and after documents


cdef enum:
    MAX_WORD_BYTES = 1000  # a longer run of text is no word, and gets no id
