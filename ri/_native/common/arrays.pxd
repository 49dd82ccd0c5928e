# Pointers into NumPy arrays.
#
# Each of these checks an array's type and layout, and gives its first element (NULL for None).
# The caller keeps the array alive.

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t


cdef inline uint8_t* uint8_data(const uint8_t[::1] array) except? NULL:
    with cython.boundscheck(False):
        return NULL if array is None else <uint8_t*>&array[0]


cdef inline int32_t* int32_data(const int32_t[::1] array) except? NULL:
    with cython.boundscheck(False):
        return NULL if array is None else <int32_t*>&array[0]


cdef inline uint32_t* uint32_data(const uint32_t[::1] array) except? NULL:
    with cython.boundscheck(False):
        return NULL if array is None else <uint32_t*>&array[0]


cdef inline int64_t* int64_data(const int64_t[::1] array) except? NULL:
    with cython.boundscheck(False):
        return NULL if array is None else <int64_t*>&array[0]


cdef inline uint64_t* uint64_data(const uint64_t[::1] array) except? NULL:
    with cython.boundscheck(False):
        return NULL if array is None else <uint64_t*>&array[0]


cdef inline float* float_data(const float[::1] array) except? NULL:
    with cython.boundscheck(False):
        return NULL if array is None else <float*>&array[0]


cdef inline double* double_data(const double[::1] array) except? NULL:
    with cython.boundscheck(False):
        return NULL if array is None else <double*>&array[0]
