# Spin locks, and floats that threads share without one.

from libc.stdint cimport uint8_t


cdef extern from "atomics.h" nogil:
    void lock "ri_lock"(uint8_t* flag)
    void unlock "ri_unlock"(uint8_t* flag)
    float load_relaxed "ri_load_relaxed"(const float* address)
    void store_relaxed "ri_store_relaxed"(float* address, float value)
