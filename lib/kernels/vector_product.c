/* Matrix products. Every path adds an element's terms in order of k, so all give the same bits. */
#include "kernels/vector_kernels.h"

#include <stdbool.h>

#define TILE_ROWS ((size_t)6)
#define TILE_VECTORS ((size_t)REGISTERS / 8)
#define TILE_COLUMNS (TILE_VECTORS * LANES)
#define ROW_VECTORS ((size_t)REGISTERS / 2)

/* Terms taken at a time: a panel of B this deep stays in the first-level cache. */
#define DEPTH ((size_t)128)

/* With fewer rows than this, copying a panel of B costs more than its reuse saves. */
#define PACKING_ROWS (3 * TILE_ROWS)

/* Where zeros are skipped, a tile is one row: eight sums keep two multiply-add units busy. */
#define SPARSE_VECTORS ((size_t)8)
#define SPARSE_DEPTH ((size_t)64) /* A bit for each term. */

/* How many such rows share one copy of a panel. */
#define FEWEST_SPARSE_ROWS ((size_t)12)
#define MOST_SPARSE_ROWS ((size_t)128)

/* `rows` rows of the product `p`, from row `top`. Only a single vector may have a partial width. */
INLINE void tile(const fs_product *p, size_t top, size_t rows, size_t vectors, size_t lanes)
{
    const float *a = p->a + top * p->a_row;
    const float *b = p->b;
    float *c = p->c + top * p->c_row;
    const size_t a_row = p->a_row;
    const size_t c_row = p->c_row;

    vec sums[TILE_ROWS][TILE_VECTORS];
    UNROLL
    for (size_t r = 0; r < rows; r++) {
        UNROLL
        for (size_t v = 0; v < vectors; v++)
            sums[r][v] = vec_load_first(c + r * c_row + v * LANES, lanes);
    }
    for (size_t k = 0; k < p->k; k++) {
        vec terms[TILE_VECTORS];
        UNROLL
        for (size_t v = 0; v < vectors; v++)
            terms[v] = vec_load_first(b + k * p->b_row + v * LANES, lanes);
        UNROLL
        for (size_t r = 0; r < rows; r++) {
            const vec factor = vec_splat(a[r * a_row + k * p->a_column]);
            UNROLL
            for (size_t v = 0; v < vectors; v++)
                sums[r][v] = vec_fma(factor, terms[v], sums[r][v]);
        }
    }
    UNROLL
    for (size_t r = 0; r < rows; r++) {
        UNROLL
        for (size_t v = 0; v < vectors; v++)
            vec_store_first(c + r * c_row + v * LANES, sums[r][v], lanes);
    }
}

INLINE void panel(const fs_product *p, size_t vectors, size_t lanes)
{
    size_t top = 0;
    for (; top + TILE_ROWS <= p->m; top += TILE_ROWS)
        tile(p, top, TILE_ROWS, vectors, lanes);
    switch (p->m - top) {
    case 5:
        tile(p, top, 5, vectors, lanes);
        break;
    case 4:
        tile(p, top, 4, vectors, lanes);
        break;
    case 3:
        tile(p, top, 3, vectors, lanes);
        break;
    case 2:
        tile(p, top, 2, vectors, lanes);
        break;
    case 1:
        tile(p, top, 1, vectors, lanes);
        break;
    default:
        break;
    }
}

/* Rows of B that lie a power of two apart would evict one another from the cache. */
INLINE void pack(fs_product *p, vec *packed, size_t vectors)
{
    const float *b = p->b;
    const size_t b_row = p->b_row;
    for (size_t k = 0, depth = p->k; k < depth; k++) {
        UNROLL
        for (size_t v = 0; v < vectors; v++)
            packed[k * vectors + v] = vec_load(b + k * b_row + v * LANES);
    }
    p->b = (const float *)packed;
    p->b_row = vectors * LANES;
}

static void wide_panel(fs_product part)
{
    vec packed[DEPTH * TILE_VECTORS];
    if (part.m >= PACKING_ROWS)
        pack(&part, packed, TILE_VECTORS);
    panel(&part, TILE_VECTORS, LANES);
}

/* The columns from `left` on. */
static void dense_rows(const fs_product *p, size_t left)
{
    fs_product part = *p;
    for (; left < p->n; left += part.n) {
        part.n = TILE_COLUMNS;
        while (part.n > p->n - left)
            part.n = part.n > LANES ? part.n / 2 : p->n - left;
        part.b = p->b + left;
        part.c = p->c + left;
        if (part.n == TILE_COLUMNS)
            wide_panel(part);
        else if (part.n > LANES)
            panel(&part, 2, LANES);
        else
            panel(&part, 1, part.n);
    }
}

/* Bit k is set if term k of this row of A is not zero, among its first SPARSE_DEPTH. */
static uint64_t nonzero_terms(const fs_product *p, size_t row)
{
    const float *a = p->a + row * p->a_row;
    const size_t count = fs_min(p->k, SPARSE_DEPTH);
    uint64_t terms = 0;
    for (size_t k = 0; k < count; k += LANES)
        terms |= vec_nonzero_lanes(vec_load_first(a + k, count - k)) << k;
    return terms;
}

/* One row from column `left`, with only the given terms. */
INLINE void sparse_tile(const fs_product *p, size_t row, uint64_t terms, size_t left,
                        size_t vectors, size_t lanes)
{
    const float *a = p->a + row * p->a_row;
    float *c = p->c + row * p->c_row + left;
    vec sums[ROW_VECTORS];
    UNROLL
    for (size_t v = 0; v < vectors; v++)
        sums[v] = vec_load_first(c + v * LANES, lanes);
    for (; terms; terms &= terms - 1) {
        const size_t k = (unsigned)__builtin_ctzll(terms);
        const vec factor = vec_splat(a[k]);
        const float *b = in_one_register(p->b + k * p->b_row + left);
        UNROLL
        for (size_t v = 0; v < vectors; v++)
            sums[v] = vec_fma(factor, vec_load_first(b + v * LANES, lanes), sums[v]);
    }
    UNROLL
    for (size_t v = 0; v < vectors; v++)
        vec_store_first(c + v * LANES, sums[v], lanes);
}

/* As many whole panels as fit from column `left`. Returns the column after them. */
INLINE size_t sparse_panels(const fs_product *p, const uint64_t *terms, size_t left, size_t vectors)
{
    vec packed[SPARSE_DEPTH * SPARSE_VECTORS];
    for (; left + vectors * LANES <= p->n; left += vectors * LANES) {
        fs_product part = *p;
        part.b += left;
        part.c += left;
        pack(&part, packed, vectors);
        for (size_t row = 0; row < p->m; row++)
            sparse_tile(&part, row, terms[row], 0, vectors, LANES);
    }
    return left;
}

/*
 * Returns the first of the columns that are too few for a panel, and are left undone. If this were
 * inlined, its copy of a panel would stay on the stack under that of dense_rows.
 */
__attribute__((noinline)) static size_t sparse_rows(const fs_product *p)
{
    size_t left = 0;
    for (size_t top = 0; top < p->m; top += MOST_SPARSE_ROWS) {
        fs_product part = *p;
        part.m = fs_min(MOST_SPARSE_ROWS, p->m - top);
        part.a += top * p->a_row;
        part.c += top * p->c_row;
        uint64_t terms[MOST_SPARSE_ROWS];
        for (size_t row = 0; row < part.m; row++)
            terms[row] = nonzero_terms(&part, row);
        left = sparse_panels(&part, terms, 0, SPARSE_VECTORS);
        left = sparse_panels(&part, terms, left, SPARSE_VECTORS / 2);
    }
    return left;
}

/* As many whole tiles as fit from column `left`. Returns the column after them. */
INLINE size_t row_tiles(const fs_product *p, uint64_t terms, size_t left, size_t vectors)
{
    for (; left + vectors * LANES <= p->n; left += vectors * LANES)
        sparse_tile(p, 0, terms, left, vectors, LANES);
    return left;
}

/* One row is bound by reading B. The wider the tile, the longer the runs that can be prefetched. */
static void one_row(fs_product part)
{
    const uint64_t terms = nonzero_terms(&part, 0);
    size_t left = 0;
    left = row_tiles(&part, terms, left, ROW_VECTORS);
    left = row_tiles(&part, terms, left, ROW_VECTORS / 2);
    left = row_tiles(&part, terms, left, ROW_VECTORS / 4);
    for (; left < part.n; left += LANES)
        sparse_tile(&part, 0, terms, left, 1, part.n - left);
}

/*
 * Detections and ReLU outputs are mostly zero. Skipping those takes a load for each multiply-add,
 * so a batch needs wide vectors and a third of zeros to gain. Its first and last rows are a sample.
 */
static bool is_worth_skipping(const fs_product *p)
{
    if (p->a_column != 1)
        return false;
    if (p->m == 1)
        return true;
    if (LANES < 8 || p->m < FEWEST_SPARSE_ROWS || p->n < SPARSE_VECTORS * LANES)
        return false;
    const int kept = __builtin_popcountll(nonzero_terms(p, 0)) +
                     __builtin_popcountll(nonzero_terms(p, p->m - 1));
    return 3 * (size_t)kept <= 4 * fs_min(p->k, SPARSE_DEPTH);
}

void vector_multiply(const fs_product *product)
{
    fs_product part = *product;
    for (size_t first = 0; first < product->k; first += part.k) {
        part.k = product->k - first;
        part.a = product->a + first * part.a_column;
        part.b = product->b + first * part.b_row;
        const bool skips = is_worth_skipping(&part);
        part.k = fs_min(part.k, skips ? SPARSE_DEPTH : DEPTH);
        if (!skips)
            dense_rows(&part, 0);
        else if (part.m == 1)
            one_row(part);
        else
            dense_rows(&part, sparse_rows(&part));
    }
}
