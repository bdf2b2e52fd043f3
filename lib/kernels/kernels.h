/* The arithmetic that the networks spend their time in, as one table for each instruction set. */
#ifndef FS_KERNELS_KERNELS_H
#define FS_KERNELS_KERNELS_H

#include "base/context.h"
#include "base/invariant.h"
#include "base/real.h"

#include <stdbool.h>

/*
 * C[m][n] += A[m][k] B[k][n]. The fields that end in _row and _column are strides:
 *
 *     c[i c_row + j] += the sum over l of a[i a_row + l a_column] b[l b_row + j]
 *
 * A may have any strides, so its transpose costs nothing.
 *
 * Our kernels sum each element in order of k, so a row gets the same bits whatever m is.
 */
typedef struct fs_product {
    size_t m, n, k;
    const real *a;
    size_t a_row, a_column;
    const real *b;
    size_t b_row;
    real *c;
    size_t c_row;
} fs_product;

/*
 * A product whose operands lie where tables say, as the patches of an image do:
 *
 *     c[c_rows[i] + j] += the sum over l of a[a_rows[i] + a_columns[l]] B[l][j]
 *
 * Rows of C may overlap. If `start`, [n], is given, each row is set to `start` plus its sums.
 */
typedef struct fs_indexed_product {
    size_t m, n, k;
    const real *a;
    const size_t *a_rows, *a_columns;
    const real *b;
    size_t b_row;
    real *c;
    const size_t *c_rows;
    const real *start;
} fs_indexed_product;

/* `count` square windows side by side, in an image of [height][width][channels]. */
typedef struct fs_pooling {
    size_t count, side, channels;
    size_t line; /* From a pixel to the one below. */
} fs_pooling;

/* Which input lies at `place`, counted row by row, in the window of an output. */
static inline size_t fs_pooled_from(const fs_pooling *p, size_t output, size_t place)
{
    const size_t x = output / p->channels * p->side + place % p->side;
    return place / p->side * p->line + x * p->channels + output % p->channels;
}

enum {
    FS_TAPS = 9,        /* Of a 3x3 stencil, row by row. */
    FS_PLANE_BLOCK = 32 /* Two of the widest vectors. */
};

/*
 * How the stencils see a map: as one long line, so that any width fills the vectors. Each row is
 * followed by one padding cell, and each plane has a margin of zeros before and after it.
 */
typedef struct fs_planes {
    size_t stride; /* From a cell to the one below: the width plus one. */
    size_t height;
    size_t span;  /* Elements that kernels write in a plane: a multiple of FS_PLANE_BLOCK. */
    size_t pitch; /* From a plane to the next: the span plus a margin. */
    real *inside; /* A plane: 1 on the map's cells, 0 on padding. */
} fs_planes;

/* A 3x3 convolution from one plane, which is zero on its padding, to `channels` planes. */
typedef struct fs_stencil {
    const fs_planes *planes;
    const real *input;
    const real *weights; /* [channels][FS_TAPS] */
    size_t channels;
} fs_stencil;

/* From a cell to its neighbour under a tap. */
static inline ptrdiff_t fs_tap_offset(const fs_planes *planes, size_t tap)
{
    return ((ptrdiff_t)(tap / 3) - 1) * (ptrdiff_t)planes->stride + (ptrdiff_t)(tap % 3) - 1;
}

/* Gradients that spread through many stencils shrink into denormals, which stall some CPUs. */
#define FS_NEGLIGIBLE 1e-30F

typedef struct fs_adam_step {
    real gradient_scale;
    real mean_decay, variance_decay;
    real rate, epsilon; /* Both with the bias corrections folded in. */
} fs_adam_step;

typedef struct fs_kernels {
    void (*multiply)(const fs_product *product);
    void (*multiply_large)(const fs_product *product); /* BLIS, or NULL. */
    void (*multiply_indexed)(const fs_indexed_product *product);

    /* A ReLU in place that records which values passed, and the same mask on other values. */
    void (*rectify)(real *values, uint8_t *active, size_t count);
    void (*keep_active)(real *values, const uint8_t *active, size_t count);
    /* Max-pooling, which records each window's first winner, and its gradient. */
    void (*pool)(const fs_pooling *pooling, const real *input, real *output, uint8_t *winners);
    void (*unpool)(const fs_pooling *pooling, const real *d_output, const uint8_t *winners,
                   real *d_input);

    real (*dot)(const real *a, const real *b, size_t count);
    void (*add_scaled)(real *sum, real scale, const real *values, size_t count);
    /* sum += the sum over r of scales[r] max(0, rows[r] + shifts[r]); `rows` is [height][count]. */
    void (*add_rectified)(real *sum, const real *rows, const real *shifts, const real *scales,
                          size_t height, size_t count);
    void (*exp)(real *values, size_t count);
    /* A tanh in place, and its gradient: d_values *= 1 - outputs^2. */
    void (*tanh)(real *values, size_t count);
    void (*tanh_backward)(const real *outputs, real *d_values, size_t count);
    void (*adam)(const fs_adam_step *step, const real *gradient, real *mean, real *variance,
                 real *weights, size_t count);

    /* One row. Forward activates `gates`, [4][size] as i, f, g, o, in place. */
    void (*lstm_forward)(real *gates, const real *previous_cell, real *cell, real *hidden,
                         size_t size);
    /* Turns `gates` into their inputs' gradient, and `d_cell` into the previous cell's. */
    void (*lstm_backward)(real *gates, const real *previous_cell, const real *cell,
                          const real *d_hidden, real *d_cell, size_t size);

    /*
     * output = base + stencil, with padding left undefined. `base` may be NULL or `output`. Here
     * and in stencil_max, an input of NULL counts as zeros.
     */
    void (*stencil_forward)(const fs_stencil *stencil, const real *base, real *output);
    /*
     * value = the largest channel of base + stencil, or 0 on padding; `choice`, if not NULL, is the
     * first such. Both may be left as they are after the last row.
     */
    void (*stencil_max)(const fs_stencil *stencil, const real *base, real *value, real *choice);
    /* Write d_value into the chosen channel of d_output, zero the others, and add it to d_base. */
    void (*stencil_route)(const fs_stencil *stencil, const real *choice, const real *d_value,
                          real *d_output, real *d_base);
    /* These need d_output to be zero on padding. They add to d_weights, and overwrite d_input. */
    void (*stencil_weight_gradient)(const fs_stencil *stencil, const real *d_output,
                                    real *d_weights);
    void (*stencil_input_gradient)(const fs_stencil *stencil, const real *d_output, real *d_input,
                                   real *scratch /* FS_TAPS planes */);

    /* As stencil_forward, with other weights in each cell: those are [channels][FS_TAPS] planes. */
    void (*local_forward)(const fs_stencil *stencil, const real *base, real *output);
    /* Adds to `d_weights` and `d_input`. `d_output` and `d_input` are zero on padding. */
    void (*local_backward)(const fs_stencil *stencil, const real *d_output, real *d_weights,
                           real *d_input);

    /* The argmax over `count` planes, in each cell. Returns whether all scores were finite. */
    bool (*choose)(const fs_planes *planes, const real *scores, size_t count, real *choice);
} fs_kernels;

extern const fs_kernels fs_kernels_plain, fs_kernels_sse2, fs_kernels_avx2, fs_kernels_avx512,
    fs_kernels_neon, fs_kernels_wasm;

/* For acting and planning: these never allocate or abort. */
const fs_kernels *fs_kernels_for(const foresim_context *context);

/* For backward passes: the same, with BLIS if the context chooses it. */
fs_kernels fs_training_kernels_for(const foresim_context *context);

/* BLIS packs both operands, which only pays when each side is at least this long. */
enum {
    FS_LARGE_ROWS = 64,
    FS_LARGE_SIDE = 32
};

static inline void fs_multiply(const fs_kernels *kernels, const fs_product *product)
{
    FS_ASSERT(product->m <= 1 || product->c_row >= product->n); /* The rows of C do not overlap. */
    const bool large =
        product->m >= FS_LARGE_ROWS && product->n >= FS_LARGE_SIDE && product->k >= FS_LARGE_SIDE;
    if (large && kernels->multiply_large)
        kernels->multiply_large(product);
    else
        kernels->multiply(product);
}

#endif
