# SIMD vectors of the width that this module is compiled for. C's operators work on them lane by lane.

from libc.stdint cimport int32_t, uint32_t


cdef extern from "simd.h" nogil:
    enum:
        WIDTH "RI_WIDTH"  # floats in a vector: 4, 8 with AVX2, or 16 with AVX-512
        HAS_QUADS "RI_HAS_QUADS"  # whether `add_quads` exists

    ctypedef float vec "ri_vec"
    vec load "ri_load"(const float* address)
    void store "ri_store"(float* address, vec values)
    vec splat "ri_splat"(float value)  # the value in every lane
    uint32_t at_least "ri_at_least"(vec a, vec b)  # bit i is set where a[i] >= b[i]
    float lane_sum "ri_sum"(vec values)
    vec inverse_root "ri_inverse_root"(vec values)

    ctypedef int32_t ints "ri_ints"
    ints splat_int "ri_splat_int"(int32_t value)
    ints add_quads "ri_add_quads"(ints sums, const void* unsigned_bytes, int32_t signed_bytes)
    vec to_floats "ri_to_floats"(ints values)
