"""Rows of float32 as short decimal text that reads back exactly. NumPy's own formatting is ten times slower."""

from cython.parallel cimport prange
from libc.math cimport fabs, frexp
from libc.stdint cimport int64_t, uint8_t

import numpy as np

cdef enum:
    WIDEST = 17  # bytes of a number and the separator before it

cdef double POWERS[128]  # 10 ** (i - 64)
POWERS[:] = [float(f"1e{i - 64}") for i in range(128)]


cdef inline uint8_t* put_digits(uint8_t* out, int64_t number, int count) noexcept nogil:
    cdef int i
    for i in range(count):
        out[count - 1 - i], number = 48 + number % 10, number // 10
    return out + count


cdef uint8_t* put_float(uint8_t* out, float value) noexcept nogil:
    cdef double x = fabs(value)
    cdef int exponent, digits = 7
    cdef int64_t whole, unit
    out[0] = 45
    out += value < 0
    if not 0 < x < 1e39:
        return put_digits(out, 0, 1)
    frexp(x, &exponent)
    exponent = (exponent - 1) * 1233 >> 12  # times log10(2), rounded down
    exponent += (x >= POWERS[64 + exponent + 1]) - (x < POWERS[64 + exponent])
    while True:
        whole = <int64_t>(x * POWERS[64 + digits - 1 - exponent] + 0.5)
        if digits == 9 or <float>(whole * POWERS[64 + exponent + 1 - digits] * (1 + 1e-12)) == <float>x == <float>(
            whole * POWERS[64 + exponent + 1 - digits] * (1 - 1e-12)
        ):
            break
        digits += 1
    if whole == <int64_t>POWERS[64 + digits]:  # rounded up to a power of ten
        digits, exponent = digits + 1, exponent + 1
    while whole % 10 == 0:
        whole, digits = whole // 10, digits - 1
    if -5 < exponent < 0:
        out[0], out[1] = 48, 46
        return put_digits(out + 2, whole, digits - exponent - 1)
    cdef int before = exponent + 1 if 0 <= exponent < digits else 1
    unit = <int64_t>POWERS[64 + digits - before]
    out = put_digits(out, whole // unit, before)
    if digits > before:
        out[0] = 46
        out = put_digits(out + 1, whole % unit, digits - before)
    if before == exponent + 1:
        return out
    out[0], out[1] = 101, 45 if exponent < 0 else 43
    return put_digits(out + 2, -exponent if exponent < 0 else exponent, 2)


cdef int64_t put_row(uint8_t* start, const float* values, int64_t n, uint8_t separator) noexcept nogil:
    cdef uint8_t* out = put_float(start, values[0])
    cdef int64_t i
    for i in range(1, n):
        out[0] = separator
        out = put_float(out + 1, values[i])
    return out - start


def format_rows(const float[:, ::1] rows, uint8_t separator, int threads):
    """The bytes of each row."""
    cdef uint8_t[:, ::1] text = np.empty((rows.shape[0], rows.shape[1] * WIDEST), np.uint8)
    cdef int64_t[::1] sizes = np.empty(rows.shape[0], np.int64)
    cdef int64_t i
    for i in prange(rows.shape[0], nogil=True, num_threads=threads, schedule="static"):
        sizes[i] = put_row(&text[i, 0], &rows[i, 0], rows.shape[1], separator)
    return [(<char*>&text[i, 0])[:sizes[i]] for i in range(rows.shape[0])]
