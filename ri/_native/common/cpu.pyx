"""What this processor and this build can do."""


cdef extern from "cpu.h" nogil:
    enum:
        OPENMP "RI_OPENMP"

    bint has_avx2 "ri_has_avx2"()
    bint has_avx512 "ri_has_avx512"()
    void pause_openmp "ri_pause_openmp"()


HAS_OPENMP = bool(OPENMP)


def variants():
    """The instruction sets that can run here, best last."""
    found = ["baseline"]
    if has_avx2():
        found.append("avx2")
    if has_avx512():
        found.append("avx512")
    return found


def stop_threads():
    """End this thread's OpenMP workers. The next parallel region starts new ones."""
    pause_openmp()
