"""Arrays whose rows start on cache lines, so that no SIMD load spans two lines and no two threads share one."""

import numpy as np


def padded_width(width):
    """A number of floats, rounded up to whole cache lines."""
    return (width + CACHE_LINE_FLOATS - 1) // CACHE_LINE_FLOATS * CACHE_LINE_FLOATS


def aligned_zeros(rows, width):
    """A float32 matrix of zeros, `padded_width(width)` wide, in which each row starts on a cache line."""
    width = padded_width(width)
    buffer = np.zeros(rows * width + CACHE_LINE_FLOATS, np.float32)
    bytes_to_next_line = -buffer.ctypes.data % CACHE_LINE_BYTES
    start = bytes_to_next_line // buffer.itemsize
    return buffer[start : start + rows * width].reshape(rows, width)
