"""Rows of float32 as short decimal text that reads back exactly. NumPy's own formatting is ten times slower.

Each `write_` function writes at `out`, and returns the address after the last byte that it wrote.
"""

from cython.parallel cimport prange
from libc.math cimport fabs, frexp
from libc.stdint cimport int64_t, uint8_t

import numpy as np

cdef enum:
    MAX_NUMBER_BYTES = 17  # room for a number and the separator before it
    MIN_DIGITS = 7  # significant digits that are tried first; zeros at their end are dropped later
    MAX_DIGITS = 9  # enough for any float32 to read back exactly
    MIN_PLAIN_EXPONENT = -4  # 0.0001 is written out, and 1e-05 is not
    EXPONENT_DIGITS = 2
    LOG10_OF_2 = 1233  # in fixed point: 1233 / 2 ** 12 is about 0.301
    LOG10_OF_2_SHIFT = 12
    MAX_POWER = 64  # the table of powers of ten runs from 10 ** -64 to just below 10 ** 64

cdef double POWERS_OF_TEN[2 * MAX_POWER]
POWERS_OF_TEN[:] = [float(f"1e{power}") for power in range(-MAX_POWER, MAX_POWER)]


cdef struct Decimal:
    # 12.5 has the digits 125, a digit count of 3, and the exponent 1.
    int64_t digits
    int digit_count
    int exponent  # the power of ten of the first digit


cdef inline double power_of_ten(int power) noexcept nogil:
    return POWERS_OF_TEN[MAX_POWER + power]


cdef inline int floor_log10(double magnitude) noexcept nogil:
    """The power of ten of a positive number's first digit: estimated from its power of two, and then corrected."""
    cdef int binary_exponent
    frexp(magnitude, &binary_exponent)
    cdef int estimate = ((binary_exponent - 1) * LOG10_OF_2) >> LOG10_OF_2_SHIFT
    cdef bint is_too_low = magnitude >= power_of_ten(estimate + 1)
    cdef bint is_too_high = magnitude < power_of_ten(estimate)
    return estimate + is_too_low - is_too_high


cdef inline bint reads_back_as(double candidate, float wanted) noexcept nogil:
    """Whether a number rounds to a float32, with a margin either way for the rounding errors in that number."""
    cdef double margin = 1e-12
    return <float>(candidate * (1 + margin)) == wanted and <float>(candidate * (1 - margin)) == wanted


cdef inline Decimal to_decimal(double magnitude) noexcept nogil:
    """A short decimal that reads back as a positive, finite float32. It does not end in a zero."""
    cdef int exponent = floor_log10(magnitude)
    cdef int digit_count = MIN_DIGITS
    cdef int64_t digits
    cdef int last_power  # the power of ten of the last digit
    while True:
        last_power = exponent + 1 - digit_count
        digits = <int64_t>(magnitude * power_of_ten(-last_power) + 0.5)
        if digit_count == MAX_DIGITS or reads_back_as(digits * power_of_ten(last_power), <float>magnitude):
            break
        digit_count += 1

    if digits == <int64_t>power_of_ten(digit_count):  # rounded up to a power of ten, which has one more digit
        digit_count += 1
        exponent += 1
    while digits % 10 == 0:
        digits //= 10
        digit_count -= 1
    return Decimal(digits=digits, digit_count=digit_count, exponent=exponent)


cdef inline uint8_t* write_digits(uint8_t* out, int64_t number, int width) noexcept nogil:
    """Write a number as exactly `width` digits, with zeros in front if it has fewer."""
    cdef int i
    for i in range(width):
        out[width - 1 - i] = c"0" + number % 10
        number //= 10
    return out + width


cdef inline uint8_t* write_with_point(uint8_t* out, Decimal decimal, int digits_before_point) noexcept nogil:
    """Write the digits with a point among them, or without one if none would follow it."""
    cdef int digits_after_point = decimal.digit_count - digits_before_point
    cdef int64_t divisor = <int64_t>power_of_ten(digits_after_point)
    out = write_digits(out, decimal.digits // divisor, digits_before_point)
    if digits_after_point == 0:
        return out
    out[0] = c"."
    return write_digits(out + 1, decimal.digits % divisor, digits_after_point)


cdef inline uint8_t* write_exponent(uint8_t* out, int exponent) noexcept nogil:
    """Write the end of scientific notation, such as e-07."""
    out[0] = c"e"
    if exponent < 0:
        out[1] = c"-"
        return write_digits(out + 2, -exponent, EXPONENT_DIGITS)
    out[1] = c"+"
    return write_digits(out + 2, exponent, EXPONENT_DIGITS)


cdef uint8_t* write_float(uint8_t* out, float value) noexcept nogil:
    """Write one number in the form 0.00125, 12.5 or 1.25e+07. One that is not finite is written as 0."""
    # The sign is always written, and stays only if the number is negative. That saves an unpredictable branch.
    out[0] = c"-"
    out += value < 0

    cdef double magnitude = fabs(value)
    cdef double beyond_float32 = 1e39
    if not 0 < magnitude < beyond_float32:
        return write_digits(out, 0, 1)

    cdef Decimal decimal = to_decimal(magnitude)
    cdef int leading_zeros = -decimal.exponent - 1
    if MIN_PLAIN_EXPONENT <= decimal.exponent < 0:
        out[0] = c"0"
        out[1] = c"."
        return write_digits(out + 2, decimal.digits, leading_zeros + decimal.digit_count)
    if 0 <= decimal.exponent < decimal.digit_count:
        return write_with_point(out, decimal, decimal.exponent + 1)
    out = write_with_point(out, decimal, 1)
    return write_exponent(out, decimal.exponent)


cdef uint8_t* write_row(uint8_t* out, const float* values, int64_t dim, uint8_t separator) noexcept nogil:
    """Write at least one number, with a separator between each two."""
    cdef int64_t column
    out = write_float(out, values[0])
    for column in range(1, dim):
        out[0] = separator
        out = write_float(out + 1, values[column])
    return out


def format_rows(const float[:, ::1] rows, uint8_t separator, int threads):
    """The text of each row as bytes, without a line ending. `separator` is the byte between its numbers."""
    cdef int64_t row_count = rows.shape[0]
    cdef int64_t dim = rows.shape[1]
    cdef uint8_t[:, ::1] text = np.empty((row_count, dim * MAX_NUMBER_BYTES), np.uint8)
    cdef int64_t[::1] text_sizes = np.empty(row_count, np.int64)
    cdef uint8_t* end
    cdef int64_t row
    for row in prange(row_count, nogil=True, num_threads=threads, schedule="static"):
        end = write_row(&text[row, 0], &rows[row, 0], dim, separator)
        text_sizes[row] = end - &text[row, 0]
    return [(<char*>&text[row, 0])[:text_sizes[row]] for row in range(row_count)]
