"""What this processor and this build can do."""

from ri._native.machine cimport OPENMP, has_avx2, has_avx512, rest_threads

HAS_OPENMP = bool(OPENMP)


def variants():
    """The instruction sets that can run here, best last."""
    return ["baseline"] + ["avx2"] * has_avx2() + ["avx512"] * has_avx512()


def stop_threads():
    """End this thread's OpenMP workers. The next parallel region starts new ones."""
    rest_threads()
