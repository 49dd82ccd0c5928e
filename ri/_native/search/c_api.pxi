# The kernels as serial functions on plain pointers, for ri._core to pass on.

cdef inline float scale_of(const float* vector, int64_t dim) noexcept nogil:
    cdef float square = dense_dot(vector, vector, dim)
    return 1 / sqrtf(square) if square > 0 else NAN


cdef int32_t plain_cosines(
    const float* matrix, int64_t rows, int64_t dim, const float* query, float* out
) noexcept nogil:
    cdef float scale = scale_of(query, dim)
    cdef int64_t row
    for row in range(rows):
        out[row] = dense_dot(matrix + row * dim, query, dim) * scale * scale_of(matrix + row * dim, dim)
    return 0


cdef int32_t plain_radius_counts(
    const float* matrix, int64_t rows, int64_t dim, const double* radii, int64_t count, int64_t* pairs
) noexcept nogil:
    cdef int64_t* slots = <int64_t*>calloc(8 * (NO_PAIR + 1) + 4 * (rows + LANES * (TILE_ROWS + dim)), 1)
    if slots == NULL:
        return -1
    cdef float* scales = <float*>(slots + NO_PAIR + 1)
    cdef Layout m = Layout(rows, dim, matrix, NULL, NULL, dim, NULL, 0, scales, NULL)
    cdef int64_t i, slot
    for i in range(rows):
        scales[i] = scale_of(matrix + i * dim, dim)
    for i in range((rows + LANES - 1) // LANES):
        sweep_panel(&m, NULL, rows, i * LANES, scales + rows, count_slots, slots, 0)
    for slot in range(1, NO_PAIR):
        slots[slot] += slots[slot - 1]
    for i in range(count):
        slot = slots_within(radii[i])
        pairs[i] = slots[slot - 1] if slot else 0
    free(slots)
    return 0


ENTRY_POINTS = <uintptr_t><Cosines>plain_cosines, <uintptr_t><RadiusCounts>plain_radius_counts
