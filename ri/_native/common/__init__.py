"""What all kernels share: SIMD, atomics, cache lines, hashing, and pointers into arrays."""
