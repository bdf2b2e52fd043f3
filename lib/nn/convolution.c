/*
 * A convolution is a product of the weights with the patches under the kernel. Those are gathered
 * a block at a time, which stays in the first-level cache and needs no scratch from the caller.
 * The blocks are too small for BLIS to pay, so all products go to our own kernels.
 */
#include "nn/convolution.h"

#include "base/size.h"
#include "nn/parameters.h"

#define BLOCK_CELLS ((size_t)48) /* Whole tiles of the product. */
#define BLOCK_TERMS ((size_t)128)

/* Small, so that at first the goal does not drown the image. */
#define GOAL_GAIN 0.25

/* Part of the matrix of patches. Output cells are counted across rows, so that blocks are full. */
typedef struct block {
    size_t cells;
    size_t corners[BLOCK_CELLS]; /* Where each cell's patch begins in the input. */
    size_t first_term, terms;
    _Alignas(64) real patches[BLOCK_CELLS * BLOCK_TERMS]; /* [cells][terms] */
} block;

static size_t patch_size(const fs_convolution *layer)
{
    return layer->kernel * layer->kernel * layer->input.channels;
}

static size_t cells_per_row(const fs_convolution *layer)
{
    return layer->output.height * layer->output.width;
}

fs_convolution fs_convolution_declare(fs_tensors *tensors, const char *name, fs_image_shape input,
                                      size_t filters, size_t kernel, size_t stride,
                                      size_t goal_size)
{
    const size_t height = fs_convolved_side(input.height, kernel, stride);
    const size_t width = fs_convolved_side(input.width, kernel, stride);
    fs_convolution layer = {.input = input,
                            .output = {height, width, filters, height * width * filters},
                            .kernel = kernel,
                            .stride = stride};
    fs_tensor *weight = fs_tensors_add(tensors, name, ".weight",
                                       (size_t[4]){filters, input.channels, kernel, kernel});
    weight->transposed = true;
    layer.weight = weight->offset;
    layer.bias = fs_tensors_add(tensors, name, ".bias", (size_t[4]){filters})->offset;
    layer.goal = fs_matrix_declare(tensors, name, ".goal", goal_size, filters);
    return layer;
}

void fs_convolution_randomise(const fs_convolution *layer, real *weights, fs_random *random)
{
    fs_randomise(weights + layer->weight, patch_size(layer) * layer->output.channels,
                 FS_RELU_GAIN / sqrt((double)patch_size(layer)), random);
    fs_matrix_randomise(&layer->goal, weights, GOAL_GAIN, random);
}

/* Take as many cells as fit, from `first` and before `end`. */
static void choose_cells(const fs_convolution *layer, block *b, size_t first, size_t end)
{
    const fs_image_shape *input = &layer->input;
    const size_t step = layer->stride * input->channels;
    size_t row = first / cells_per_row(layer);
    size_t y = first / layer->output.width % layer->output.height;
    size_t x = first % layer->output.width;
    b->cells = fs_min(BLOCK_CELLS, end - first);
    for (size_t cell = 0; cell < b->cells; cell++) {
        b->corners[cell] = row * input->pitch + (y * input->width + x) * step;
        if (++x < layer->output.width)
            continue;
        x = 0;
        if (++y < layer->output.height)
            continue;
        y = 0;
        row++;
    }
}

static void choose_terms(const fs_convolution *layer, block *b, size_t first)
{
    b->first_term = first;
    b->terms = fs_min(BLOCK_TERMS, patch_size(layer) - first);
}

/* Terms of a block that lie side by side in the input: a line of the kernel, or part of one. */
typedef struct run {
    size_t offset; /* From the patch's corner. */
    size_t length;
} run;

static run run_from(const fs_convolution *layer, const block *b, size_t term)
{
    const size_t line_length = layer->kernel * layer->input.channels;
    const size_t line = (b->first_term + term) / line_length;
    const size_t along = (b->first_term + term) % line_length;
    return (run){line * layer->input.width * layer->input.channels + along,
                 fs_min(line_length - along, b->terms - term)};
}

/* A call to memcpy would cost more than the dozen values that a colour image's run has. */
static inline void copy_short(real *restrict to, const real *restrict from, size_t count)
{
    if (count < 4 || count > 16) {
        fs_copy(to, from, count);
        return;
    }
    fs_copy(to, from, 4);
    if (count > 8)
        fs_copy(to + 4, from + 4, 4);
    if (count > 12)
        fs_copy(to + 8, from + 8, 4);
    fs_copy(to + count - 4, from + count - 4, 4);
}

static void gather(const fs_convolution *layer, block *b, const real *x)
{
    const size_t cells = b->cells;
    const size_t terms = b->terms;
    for (size_t term = 0; term < terms;) {
        const run r = run_from(layer, b, term);
        for (size_t cell = 0; cell < cells; cell++)
            copy_short(b->patches + cell * terms + term, x + b->corners[cell] + r.offset, r.length);
        term += r.length;
    }
}

static void scatter(const fs_convolution *layer, const fs_kernels *kernels, const block *b,
                    real *d_x)
{
    for (size_t term = 0; term < b->terms;) {
        const run r = run_from(layer, b, term);
        for (size_t cell = 0; cell < b->cells; cell++)
            kernels->add_scaled(d_x + b->corners[cell] + r.offset, 1,
                                b->patches + cell * b->terms + term, r.length);
        term += r.length;
    }
}

/* Set every cell of one row to b + goal G. */
static void bias_forward(const fs_convolution *layer, const fs_pass *pass, const real *goal,
                         real *y)
{
    const size_t size = layer->output.pitch;
    fs_copy(y, pass->weights + layer->bias, layer->output.channels);
    if (goal)
        fs_matrix_forward(&layer->goal, pass, goal, y, 1);
    for (size_t filled = layer->output.channels; filled < size; filled *= 2)
        fs_copy(y + filled, y, fs_min(filled, size - filled));
}

static void bias_backward(const fs_convolution *layer, const fs_pass *pass, const real *goal,
                          const real *d_y)
{
    const size_t filters = layer->output.channels;
    const real one = 1;
    real sums[FS_MAX_FILTERS];
    fs_zero(sums, filters);
    pass->kernels->multiply(
        &(fs_product){1, filters, cells_per_row(layer), &one, 0, 0, d_y, filters, sums, filters});
    pass->kernels->add_scaled(pass->gradient + layer->bias, 1, sums, filters);
    if (goal)
        fs_matrix_weight_gradient(&layer->goal, pass, goal, sums, 1);
}

void fs_convolution_forward(const fs_convolution *layer, const fs_pass *pass, const real *x,
                            const real *goals, real *y, size_t rows)
{
    for (size_t row = 0; row < rows; row++)
        bias_forward(layer, pass, goals ? goals + row * layer->goal.pitch : NULL,
                     y + row * layer->output.pitch);

    const size_t filters = layer->output.channels;
    const size_t end = rows * cells_per_row(layer);
    block b;
    for (size_t cell = 0; cell < end; cell += BLOCK_CELLS) {
        choose_cells(layer, &b, cell, end);
        for (size_t term = 0; term < patch_size(layer); term += BLOCK_TERMS) {
            choose_terms(layer, &b, term);
            gather(layer, &b, x);
            pass->kernels->multiply(&(fs_product){b.cells, filters, b.terms, b.patches, b.terms, 1,
                                                  pass->weights + layer->weight + term * filters,
                                                  filters, y + cell * filters, filters});
        }
    }
}

/* `d_y` begins at the block's first cell. */
static void block_backward(const fs_convolution *layer, const fs_pass *pass, block *b,
                           const real *x, const real *d_y, real *d_x)
{
    const size_t filters = layer->output.channels;
    gather(layer, b, x);
    pass->kernels->multiply(
        &(fs_product){b->terms, filters, b->cells, b->patches, 1, b->terms, d_y, filters,
                      pass->gradient + layer->weight + b->first_term * filters, filters});
    if (!d_x)
        return;
    fs_zero(b->patches, b->cells * b->terms);
    pass->kernels->multiply(&(fs_product){b->cells, b->terms, filters, d_y, filters, 1,
                                          pass->transposed + layer->weight + b->first_term,
                                          patch_size(layer), b->patches, b->terms});
    scatter(layer, pass->kernels, b, d_x);
}

void fs_convolution_backward(const fs_convolution *layer, const fs_pass *pass, const real *x,
                             const real *goals, const real *d_y, real *d_x, size_t rows)
{
    for (size_t row = 0; row < rows; row++)
        bias_backward(layer, pass, goals ? goals + row * layer->goal.pitch : NULL,
                      d_y + row * layer->output.pitch);

    const size_t end = rows * cells_per_row(layer);
    block b;
    for (size_t cell = 0; cell < end; cell += BLOCK_CELLS) {
        choose_cells(layer, &b, cell, end);
        for (size_t term = 0; term < patch_size(layer); term += BLOCK_TERMS) {
            choose_terms(layer, &b, term);
            block_backward(layer, pass, &b, x, d_y + cell * layer->output.channels, d_x);
        }
    }
}
