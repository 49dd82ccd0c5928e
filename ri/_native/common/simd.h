/* Vector types and operations, which Cython cannot express. */
#ifndef RI_SIMD_H
#define RI_SIMD_H

#include <stdint.h>
#include <string.h>

#if defined(__AVX512F__)
#define RI_WIDTH 16
#elif defined(__AVX2__)
#define RI_WIDTH 8
#else
#define RI_WIDTH 4
#endif

typedef float ri_vec __attribute__((vector_size(4 * RI_WIDTH)));

static inline ri_vec ri_load(const float *p) { ri_vec v; memcpy(&v, p, sizeof v); return v; }
static inline void ri_store(float *p, ri_vec v) { memcpy(p, &v, sizeof v); }
static inline ri_vec ri_splat(float x) { return x - (ri_vec){0}; }

/* ri_at_least has bit i set where a[i] >= b[i], so never for NaN. ri_sum adds up the lanes. */
#if defined(__SSE2__)
#include <immintrin.h>
#endif
#if defined(__AVX512F__)
#define ri_at_least(a, b) ((uint32_t)_mm512_cmp_ps_mask(a, b, _CMP_GE_OQ))
#elif defined(__AVX2__)
#define ri_at_least(a, b) ((uint32_t)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_GE_OQ)))
#elif defined(__SSE2__)
#define ri_at_least(a, b) ((uint32_t)_mm_movemask_ps(_mm_cmpge_ps(a, b)))
#else
static inline uint32_t ri_at_least(ri_vec a, ri_vec b) {
    return (a[0] >= b[0]) | (a[1] >= b[1]) << 1 | (a[2] >= b[2]) << 2 | (a[3] >= b[3]) << 3;
}
#endif

#if defined(__AVX512F__)
#define ri_sum(v) _mm512_reduce_add_ps(v)
#elif defined(__AVX2__)
static inline float ri_sum(ri_vec v) {
    __m128 half = _mm256_castps256_ps128(v) + _mm256_extractf128_ps(v, 1);
    half += _mm_movehl_ps(half, half);
    return half[0] + half[1];
}
#else
static inline float ri_sum(ri_vec v) { return (v[0] + v[2]) + (v[1] + v[3]); }
#endif

/* 1 / sqrt(v), to 12 bits or better */
#if defined(__AVX512F__)
#define ri_inverse_root(v) _mm512_rsqrt14_ps(v)
#elif defined(__AVX2__)
#define ri_inverse_root(v) _mm256_rsqrt_ps(v)
#elif defined(__SSE2__)
#define ri_inverse_root(v) _mm_rsqrt_ps(v)
#else
static inline ri_vec ri_inverse_root(ri_vec v) {
    for (int i = 0; i < RI_WIDTH; i++) v[i] = 1 / __builtin_sqrtf(v[i]);
    return v;
}
#endif

typedef int32_t ri_ints __attribute__((vector_size(4 * RI_WIDTH)));
#define ri_splat_int(x) ((x) + (ri_ints){0})
#define ri_to_floats(v) __builtin_convertvector(v, ri_vec)

/* Each lane gains the products of its own four unsigned bytes with the same four signed ones. */
#if defined(__AVX512VNNI__)
#define RI_HAS_QUADS 1
#define ri_add_quads(sums, p, x) \
    ((ri_ints)_mm512_dpbusd_epi32((__m512i)(sums), _mm512_loadu_si512(p), _mm512_set1_epi32(x)))
#else
#define RI_HAS_QUADS 0
#define ri_add_quads(sums, p, x) (__builtin_trap(), (sums))
#endif

#endif
