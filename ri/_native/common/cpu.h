/* The processor's features, and OpenMP's runtime. */
#ifndef RI_CPU_H
#define RI_CPU_H

#if defined(__x86_64__)
#define ri_has_avx2() \
    (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))
#define ri_has_avx512() \
    (ri_has_avx2() && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") && \
     __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vnni"))
#else
#define ri_has_avx2() 0
#define ri_has_avx512() 0
#endif

#ifdef _OPENMP
#include <omp.h>
#define RI_OPENMP 1
#define ri_pause_openmp() omp_pause_resource_all(omp_pause_soft)
#else
#define RI_OPENMP 0
#define ri_pause_openmp() ((void)0)
#endif

#endif
