# Declarations of machine.h, and checked pointers into NumPy arrays.

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t


cdef extern from "machine.h" nogil:
    enum:
        WIDTH "RI_WIDTH"
        OPENMP "RI_OPENMP"
        HAS_QUADS "RI_HAS_QUADS"

    ctypedef float vec "ri_vec"
    vec load "ri_load"(const float* p)
    void store "ri_store"(float* p, vec v)
    vec splat "ri_splat"(float x)
    uint32_t at_least "ri_at_least"(vec a, vec b)
    float lane_sum "ri_sum"(vec v)
    vec inverse_root "ri_inverse_root"(vec v)

    ctypedef int32_t ints "ri_ints"
    ints splat_int "ri_splat_int"(int32_t x)
    ints add_quads "ri_add_quads"(ints sums, const void* unsigned_bytes, int32_t signed_bytes)
    vec to_floats "ri_to_floats"(ints v)

    bint has_avx2 "ri_has_avx2"()
    bint has_avx512 "ri_has_avx512"()
    void lock "ri_lock"(uint8_t* flag)
    void unlock "ri_unlock"(uint8_t* flag)
    float peek "ri_peek"(const float* p)
    void poke "ri_poke"(float* p, float x)
    void rest_threads "ri_rest_threads"()

    void prefetch "__builtin_prefetch"(const void* p)
    int lowest_bit "__builtin_ctzll"(uint64_t x)
    int count_bits "__builtin_popcount"(uint32_t x)


cdef extern from *:
    const uint32_t BREAK "0xFFFFFFFFu"  # stands between documents in a stream of token ids


# One non-zero of a sparse matrix of weights.
cdef struct Cell:
    uint32_t context
    float weight


ctypedef int32_t (*Cosines)(const float*, int64_t, int64_t, const float*, float*) noexcept nogil
ctypedef int32_t (*RadiusCounts)(const float*, int64_t, int64_t, const double*, int64_t, int64_t*) noexcept nogil


# Each of these checks an array's type and layout, and gives its first element (NULL for None).
# The caller keeps the array alive.

cdef inline uint8_t* u8(const uint8_t[::1] array) except? NULL:
    with cython.boundscheck(False):
        return NULL if array is None else <uint8_t*>&array[0]


cdef inline int32_t* i32(const int32_t[::1] array) except? NULL:
    with cython.boundscheck(False):
        return NULL if array is None else <int32_t*>&array[0]


cdef inline uint32_t* u32(const uint32_t[::1] array) except? NULL:
    with cython.boundscheck(False):
        return NULL if array is None else <uint32_t*>&array[0]


cdef inline int64_t* i64(const int64_t[::1] array) except? NULL:
    with cython.boundscheck(False):
        return NULL if array is None else <int64_t*>&array[0]


cdef inline uint64_t* u64(const uint64_t[::1] array) except? NULL:
    with cython.boundscheck(False):
        return NULL if array is None else <uint64_t*>&array[0]


cdef inline float* f32(const float[::1] array) except? NULL:
    with cython.boundscheck(False):
        return NULL if array is None else <float*>&array[0]


cdef inline double* f64(const double[::1] array) except? NULL:
    with cython.boundscheck(False):
        return NULL if array is None else <double*>&array[0]
