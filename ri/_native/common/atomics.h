/* Spin locks, and floats that threads share without one. */
#ifndef RI_ATOMICS_H
#define RI_ATOMICS_H

#define ri_lock(flag) do {} while (__atomic_test_and_set(flag, __ATOMIC_ACQUIRE))
#define ri_unlock(flag) __atomic_clear(flag, __ATOMIC_RELEASE)
static inline float ri_load_relaxed(const float *p) { float x; __atomic_load(p, &x, __ATOMIC_RELAXED); return x; }
static inline void ri_store_relaxed(float *p, float x) { __atomic_store(p, &x, __ATOMIC_RELAXED); }

#endif
