# How matrices, panels and tiles lie in memory.
#
# Panels and tiles are both made of lines of LANES floats, with one lane for each query. A panel
# has a line for each dimension or context, and a tile has a line for each row of the matrix.

from libc.stdint cimport int32_t, int64_t, uint32_t

from ri._native.common.simd cimport WIDTH
from ri._native.counts.cell cimport Cell

cdef enum:
    LANES = 32  # the queries in a panel; a uint32_t has a bit for each
    VECS_PER_LINE = LANES // WIDTH

    # The dense rows that are multiplied at once, with two vectors of sums each. 6 rows nearly fill
    # the 16 registers of SSE and AVX2, and 12 rows the 32 of AVX-512.
    BLOCK_ROWS = 6 + 6 * (WIDTH // 16)
    TILE_ROWS = 96  # a multiple of BLOCK_ROWS, since kernels always write whole blocks

    # The terms that are added up before their sum is set aside, which keeps float32 within 1e-5.
    TERMS_PER_SUM = 256


# A matrix X of word vectors: dense, or factored as sparse weights W times index vectors R.
# Every pointer is borrowed.
cdef struct MatrixLayout:
    int64_t rows
    int64_t dim
    const float* scales  # 1 / length of each row; NaN for a zero row

    const float* dense  # rows x dim; NULL for a factored matrix
    const int32_t* quantized  # the dense rows as quantization.pxd describes them; usually NULL

    const int64_t* starts  # row i of W is cells[starts[i]:starts[i + 1]]
    const Cell* cells
    int64_t contexts  # the columns of W
    const uint32_t* index  # R: for each context, its +1 positions and then its -1 positions; NULL if X = W
    int64_t nonzeros  # the positions of each context; 0 without an index


# The cosines of some consecutive rows with the queries of one panel.
cdef struct Tile:
    const float* cosines  # rows x LANES, in the sweep's scratch; the next tile overwrites them
    int64_t first_row
    int64_t rows
    int64_t first_query  # the number of the query in lane 0
    const MatrixLayout* quantized_matrix  # the matrix, if `cosines` are only upper bounds; otherwise NULL


cdef inline MatrixLayout empty_layout(int64_t rows, int64_t dim, const float* scales) noexcept nogil:
    """A layout in which the caller has yet to set either `dense`, or `starts` and `cells`."""
    return MatrixLayout(
        rows=rows,
        dim=dim,
        scales=scales,
        dense=NULL,
        quantized=NULL,
        starts=NULL,
        cells=NULL,
        contexts=dim,
        index=NULL,
        nonzeros=0,
    )


cdef inline const float* dense_row(const MatrixLayout* matrix, int64_t row) noexcept nogil:
    return matrix.dense + row * matrix.dim


cdef inline const uint32_t* positions_of(const MatrixLayout* matrix, int64_t context) noexcept nogil:
    """The positions of the non-zeros in a context's index vector."""
    return matrix.index + context * matrix.nonzeros


cdef inline int64_t panel_floats(const MatrixLayout* matrix) noexcept nogil:
    """The room for a panel: a line for each dimension and then, with an index, a line for each context."""
    if matrix.index:
        return (matrix.dim + matrix.contexts) * LANES
    return matrix.dim * LANES
