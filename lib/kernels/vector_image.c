/* Convolving, rectifying and pooling images whose channels lie side by side. */
#include "kernels/vector_kernels.h"

/* Each row of a tile needs a general register, and each of its sums a vector register. */
#define MOST_ROWS ((size_t)8)
#define MOST_VECTORS ((size_t)REGISTERS / 8)

typedef uint8_t byte_vec __attribute__((vector_size(LANES)));

/* `rows` rows from `top`, and columns from `left`. Only a single vector may be partly filled. */
INLINE void tile(const fs_indexed_product *p, size_t top, size_t rows, size_t left, size_t vectors,
                 size_t lanes)
{
    const float *a[MOST_ROWS];
    vec sums[MOST_ROWS][MOST_VECTORS];
    UNROLL
    for (size_t r = 0; r < rows; r++) {
        a[r] = p->a + p->a_rows[top + r];
        UNROLL
        for (size_t v = 0; v < vectors; v++)
            sums[r][v] = vec_splat(0);
    }
    const float *b = p->b + left;
    for (size_t k = 0; k < p->k; k++, b += p->b_row) {
        vec terms[MOST_VECTORS];
        UNROLL
        for (size_t v = 0; v < vectors; v++)
            terms[v] = vec_load_first(b + v * LANES, lanes);
        const size_t column = p->a_columns[k];
        UNROLL
        for (size_t r = 0; r < rows; r++) {
            const vec factor = vec_splat(a[r][column]);
            UNROLL
            for (size_t v = 0; v < vectors; v++)
                sums[r][v] = vec_fma(factor, terms[v], sums[r][v]);
        }
    }
    UNROLL
    for (size_t r = 0; r < rows; r++) {
        float *c = p->c + p->c_rows[top + r] + left;
        const float *before = p->start ? p->start + left : c;
        UNROLL
        for (size_t v = 0; v < vectors; v++)
            vec_store_first(c + v * LANES, vec_load_first(before + v * LANES, lanes) + sums[r][v],
                            lanes);
    }
}

INLINE void panel(fs_indexed_product p, size_t left, size_t vectors, size_t lanes)
{
    const size_t rows = vectors == MOST_VECTORS ? 6 : MOST_ROWS;
    size_t top = 0;
    for (; top + rows <= p.m; top += rows)
        tile(&p, top, rows, left, vectors, lanes);
    for (; top + 4 <= p.m; top += 4)
        tile(&p, top, 4, left, vectors, lanes);
    for (; top < p.m; top++)
        tile(&p, top, 1, left, vectors, lanes);
}

void vector_multiply_indexed(const fs_indexed_product *product)
{
    const size_t n = product->n;
    size_t left = 0;
    for (; left + MOST_VECTORS * LANES <= n; left += MOST_VECTORS * LANES)
        panel(*product, left, MOST_VECTORS, LANES);
    for (; MOST_VECTORS > 2 && left + 2 * LANES <= n; left += 2 * LANES)
        panel(*product, left, 2, LANES);
    for (; left + LANES <= n; left += LANES)
        panel(*product, left, 1, LANES);
    if (left < n)
        panel(*product, left, 1, n - left);
}

INLINE vec load_bytes(const uint8_t *from, size_t count)
{
    byte_vec bytes = {0};
    if (count >= LANES)
        memcpy(&bytes, from, LANES);
    else
        memcpy(&bytes, from, count);
    return __builtin_convertvector(__builtin_convertvector(bytes, int_vec), vec);
}

INLINE void store_bytes(uint8_t *to, vec v, size_t count)
{
    const byte_vec bytes = __builtin_convertvector(__builtin_convertvector(v, int_vec), byte_vec);
    if (count >= LANES)
        memcpy(to, &bytes, LANES);
    else
        memcpy(to, &bytes, count);
}

/* The compiler vectorises these two well, given the tier's instructions. */
void vector_rectify(float *restrict values, uint8_t *restrict active, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        active[i] = values[i] > 0;
        values[i] = values[i] < 0 ? 0 : values[i];
    }
}

void vector_keep_active(float *restrict values, const uint8_t *restrict active, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] *= (float)active[i];
}

void vector_pool(const fs_pooling *pooling, const float *input, float *output, uint8_t *winners)
{
    const fs_pooling p = *pooling;
    for (size_t cell = 0; cell < p.count; cell++)
        for (size_t c = 0; c < p.channels; c += LANES) {
            const size_t lanes = p.channels - c;
            const float *corner = input + cell * p.side * p.channels + c;
            vec best = vec_splat(-INFINITY);
            vec winner = vec_splat(0);
            vec place = vec_splat(0);
            for (size_t y = 0; y < p.side; y++)
                for (size_t x = 0; x < p.side; x++, place += 1.0F) {
                    const vec value = vec_load_first(corner + y * p.line + x * p.channels, lanes);
                    winner = vec_if_greater(value, best, place, winner);
                    best = vec_max(best, value);
                }
            vec_store_first(output + cell * p.channels + c, best, lanes);
            store_bytes(winners + cell * p.channels + c, winner, lanes);
        }
}

void vector_unpool(const fs_pooling *pooling, const float *d_output, const uint8_t *winners,
                   float *d_input)
{
    const fs_pooling p = *pooling;
    for (size_t cell = 0; cell < p.count; cell++)
        for (size_t c = 0; c < p.channels; c += LANES) {
            const size_t lanes = p.channels - c;
            float *corner = d_input + cell * p.side * p.channels + c;
            const vec d = vec_load_first(d_output + cell * p.channels + c, lanes);
            const vec winner = load_bytes(winners + cell * p.channels + c, lanes);
            vec place = vec_splat(0);
            for (size_t y = 0; y < p.side; y++)
                for (size_t x = 0; x < p.side; x++, place += 1.0F)
                    vec_store_first(corner + y * p.line + x * p.channels,
                                    vec_if_equal(winner, place, d), lanes);
        }
}
