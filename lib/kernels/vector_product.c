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

#define LISTED_ROWS ((size_t)64)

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

/* For each row of A, its terms that are not zero; and then, if there is one, a zero repeated. */
typedef struct term_lists {
    uint8_t counts[LISTED_ROWS];
    uint8_t terms[LISTED_ROWS][DEPTH + LANES];
} term_lists;

static void list_terms(const fs_product *p, term_lists *lists)
{
    for (size_t row = 0; row < p->m; row++) {
        const float *a = p->a + row * p->a_row;
        uint8_t *terms = lists->terms[row];
        size_t count = 0;
        for (size_t k = 0; k < p->k; k += LANES)
            count += vec_list_nonzero(vec_load_first(a + k, p->k - k), k, terms + count);
        size_t zero = 0;
        while (zero < count && terms[zero] == zero)
            zero++;
        memset(terms + count, (int)zero, DEPTH - count);
        lists->counts[row] = (uint8_t)count;
    }
}

/* Of a packed panel. A row with fewer terms than its neighbour goes on with its zero. */
INLINE void sparse_tile(const fs_product *p, const term_lists *lists, size_t top, size_t rows)
{
    const float *a = p->a + top * p->a_row;
    float *c = p->c + top * p->c_row;
    vec sums[2][TILE_VECTORS];
    UNROLL
    for (size_t r = 0; r < rows; r++) {
        UNROLL
        for (size_t v = 0; v < TILE_VECTORS; v++)
            sums[r][v] = vec_load(c + r * p->c_row + v * LANES);
    }
    const size_t count = fs_max(lists->counts[top], lists->counts[top + rows - 1]);
    for (size_t i = 0; i < count; i++) {
        UNROLL
        for (size_t r = 0; r < rows; r++) {
            const size_t k = lists->terms[top + r][i];
            const vec factor = vec_splat(a[r * p->a_row + k]);
            UNROLL
            for (size_t v = 0; v < TILE_VECTORS; v++)
                sums[r][v] =
                    vec_fma(factor, vec_load(p->b + k * TILE_COLUMNS + v * LANES), sums[r][v]);
        }
    }
    UNROLL
    for (size_t r = 0; r < rows; r++) {
        UNROLL
        for (size_t v = 0; v < TILE_VECTORS; v++)
            vec_store(c + r * p->c_row + v * LANES, sums[r][v]);
    }
}

/* Rows of B that lie a power of two apart would evict one another from the cache. */
static void wide_panel(fs_product part, const term_lists *lists)
{
    vec packed[DEPTH][TILE_VECTORS];
    if (lists || part.m >= PACKING_ROWS) {
        for (size_t k = 0; k < part.k; k++) {
            UNROLL
            for (size_t v = 0; v < TILE_VECTORS; v++)
                packed[k][v] = vec_load(part.b + k * part.b_row + v * LANES);
        }
        part.b = (const float *)packed;
        part.b_row = TILE_COLUMNS;
    }
    if (!lists) {
        panel(&part, TILE_VECTORS, LANES);
        return;
    }
    for (size_t top = 0; top + 2 <= part.m; top += 2)
        sparse_tile(&part, lists, top, 2);
    if (part.m % 2)
        sparse_tile(&part, lists, part.m - 1, 1);
}

/* `lists` may be NULL. */
static void many_rows(fs_product part, const term_lists *lists)
{
    const size_t n = part.n;
    const float *b = part.b;
    float *c = part.c;
    for (size_t left = 0; left < n; left += part.n) {
        part.n = TILE_COLUMNS;
        while (part.n > n - left)
            part.n = part.n > LANES ? part.n / 2 : n - left;
        part.b = b + left;
        part.c = c + left;
        if (part.n == TILE_COLUMNS)
            wide_panel(part, lists);
        else if (part.n > LANES)
            panel(&part, 2, LANES);
        else
            panel(&part, 1, part.n);
    }
}

static bool is_sparse(const float *row, size_t count)
{
    size_t zeros = 0;
    for (size_t k = 0; k < count; k++)
        zeros += row[k] == 0;
    return 3 * zeros >= count;
}

/* Skipping zeros takes a load for each product, which pays only with the widest vectors. */
static bool is_worth_listing(const fs_product *p)
{
    return LANES == 16 && p->a_column == 1 && p->m >= PACKING_ROWS && p->n >= 2 * TILE_COLUMNS &&
           is_sparse(p->a, p->k) && is_sparse(p->a + (p->m - 1) * p->a_row, p->k);
}

static void sparse_rows(fs_product part)
{
    term_lists lists;
    for (size_t left = part.m; left > 0; left -= part.m) {
        part.m = fs_min(left, LISTED_ROWS);
        list_terms(&part, &lists);
        many_rows(part, &lists);
        part.a += part.m < left ? part.m * part.a_row : 0;
        part.c += part.m < left ? part.m * part.c_row : 0;
    }
}

/* The terms of a single row of A that are not zero. */
typedef struct sparse_row {
    struct term {
        float factor;
        const float *b;
    } terms[DEPTH], *end;
} sparse_row;

INLINE void row_tile(const sparse_row *row, float *c, size_t left, size_t vectors, size_t lanes)
{
    vec sums[ROW_VECTORS];
    UNROLL
    for (size_t v = 0; v < vectors; v++)
        sums[v] = vec_load_first(c + left + v * LANES, lanes);
    for (const struct term *term = row->terms; term != row->end; term++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): each term before the end is set */
        const vec factor = vec_splat(term->factor);
        const float *b = term->b + left;
        UNROLL
        for (size_t v = 0; v < vectors; v++)
            sums[v] = vec_fma(factor, vec_load_first(b + v * LANES, lanes), sums[v]);
    }
    UNROLL
    for (size_t v = 0; v < vectors; v++)
        vec_store_first(c + left + v * LANES, sums[v], lanes);
}

/* As many whole tiles as fit from column `left`. Returns the column after them. */
INLINE size_t row_tiles(const sparse_row *row, const fs_product *p, size_t left, size_t vectors)
{
    for (; left + vectors * LANES <= p->n; left += vectors * LANES)
        row_tile(row, p->c, left, vectors, LANES);
    return left;
}

/* One row is bound by reading B, and detections and ReLU outputs are mostly zero: skip those. */
static void one_row(fs_product part)
{
    sparse_row row;
    struct term *next = row.terms;
    for (size_t k = 0; k < part.k; k++) {
        const float factor = part.a[k * part.a_column];
        *next = (struct term){factor, part.b + k * part.b_row};
        next += factor != 0; /* A branch here would be mispredicted half the time. */
    }
    row.end = next;

    /* The wider the tile, the longer the runs of B that the CPU can prefetch. */
    size_t left = 0;
    left = row_tiles(&row, &part, left, ROW_VECTORS);
    left = row_tiles(&row, &part, left, ROW_VECTORS / 2);
    left = row_tiles(&row, &part, left, ROW_VECTORS / 4);
    for (; left < part.n; left += LANES)
        row_tile(&row, part.c, left, 1, part.n - left);
}

void vector_multiply(const fs_product *product)
{
    for (size_t first = 0; first < product->k; first += DEPTH) {
        fs_product part = *product;
        part.k = fs_min(DEPTH, product->k - first);
        part.a += first * part.a_column;
        part.b += first * part.b_row;
        if (part.m == 1)
            one_row(part);
        else if (is_worth_listing(&part))
            sparse_rows(part);
        else
            many_rows(part, NULL);
    }
}
