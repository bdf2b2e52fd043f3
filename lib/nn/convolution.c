/*
 * A convolution is a product of the weights with the patches under the kernel. Those are read where
 * they lie, through a table of the patches' corners and one of the terms within a patch.
 */
#include "nn/convolution.h"

#include "base/invariant.h"
#include "base/size.h"
#include "nn/parameters.h"

#define BLOCK ((size_t)192) /* Whole tiles of the product. */

/* Small, so that at first the goal does not drown the image. */
#define GOAL_GAIN 0.25

/* Some of the output's cells, or some of a patch's terms. */
typedef struct block {
    size_t count;
    size_t in_input[BLOCK];
    size_t in_filters[BLOCK]; /* In the output for cells, and in the weights for terms. */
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
    FS_ASSERT(filters <= FS_MAX_FILTERS && kernel <= input.height && kernel <= input.width);
    const size_t height = fs_convolved_side(input.height, kernel, stride);
    const size_t width = fs_convolved_side(input.width, kernel, stride);
    fs_convolution layer = {.input = input,
                            .output = fs_image_of(height, width, filters),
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

/* Entry i, from `first` and before `total`, lies at i / run * gap + i % run * step in the input. */
static void fill_block(block *b, size_t first, size_t total, size_t run, size_t gap, size_t step,
                       size_t filters)
{
    const size_t count = b->count = fs_min(BLOCK, total - first);
    for (size_t i = 0; i < count; i++)
        b->in_filters[i] = (first + i) * filters;
    size_t line = first / run * gap;
    for (size_t i = 0, along = first % run; i < count; along = 0, line += gap)
        for (; along < run && i < count; along++)
            b->in_input[i++] = line + along * step;
}

static void choose_cells(const fs_convolution *layer, block *cells, size_t first)
{
    const size_t step = layer->stride * layer->input.channels;
    fill_block(cells, first, cells_per_row(layer), layer->output.width, layer->input.width * step,
               step, layer->output.channels);
}

static void choose_terms(const fs_convolution *layer, block *terms, size_t first)
{
    const size_t channels = layer->input.channels;
    fill_block(terms, first, patch_size(layer), layer->kernel * channels,
               layer->input.width * channels, 1, layer->output.channels);
}

/* b + goal G */
static const real *bias_of(const fs_convolution *layer, const fs_pass *pass, const real *goals,
                           size_t row, real shifted[FS_MAX_FILTERS])
{
    if (!goals)
        return pass->weights + layer->bias;
    fs_copy(shifted, pass->weights + layer->bias, layer->output.channels);
    fs_matrix_forward(&layer->goal, pass, goals + row * layer->goal.pitch, shifted, 1);
    return shifted;
}

void fs_convolution_forward(const fs_convolution *layer, const fs_pass *pass, const real *x,
                            const real *goals, real *y, size_t rows)
{
    const size_t filters = layer->output.channels;
    real shifted[FS_MAX_FILTERS];
    block cells;
    block terms;
    for (size_t term = 0; term < patch_size(layer); term += BLOCK) {
        choose_terms(layer, &terms, term);
        for (size_t cell = 0; cell < cells_per_row(layer); cell += BLOCK) {
            choose_cells(layer, &cells, cell);
            for (size_t row = 0; row < rows; row++) {
                /* y[cells][filters] += patches[cells][terms] W[terms][filters] */
                const fs_indexed_product product = {
                    .m = cells.count,
                    .n = filters,
                    .k = terms.count,
                    .a = x + row * layer->input.pitch,
                    .a_rows = cells.in_input,
                    .a_columns = terms.in_input,
                    .b = pass->weights + layer->weight + term * filters,
                    .b_row = filters,
                    .c = y + row * layer->output.pitch,
                    .c_rows = cells.in_filters,
                    .start = term == 0 ? bias_of(layer, pass, goals, row, shifted) : NULL,
                };
                pass->kernels->multiply_indexed(&product);
            }
        }
    }
}

void fs_convolution_bias_gradient(const fs_convolution *layer, const fs_pass *pass,
                                  const real *goals, const real *d_y, size_t cells, size_t rows)
{
    const size_t filters = layer->output.channels;
    const real one = 1;
    real sums[FS_MAX_FILTERS];
    for (size_t row = 0; row < rows; row++) {
        fs_zero(sums, filters);
        /* sums[1][filters] += ones[1][cells] d_y[cells][filters] */
        const fs_product product = {
            .m = 1,
            .n = filters,
            .k = cells,
            .a = &one,
            .a_row = 0,
            .a_column = 0,
            .b = d_y + row * cells * filters,
            .b_row = filters,
            .c = sums,
            .c_row = filters,
        };
        pass->kernels->multiply(&product);
        pass->kernels->add_scaled(pass->gradient + layer->bias, 1, sums, filters);
        if (goals)
            fs_matrix_weight_gradient(&layer->goal, pass, goals + row * layer->goal.pitch, sums, 1);
    }
}

void fs_convolution_weight_gradient(const fs_convolution *layer, const fs_pass *pass, const real *x,
                                    const real *d_y, size_t rows)
{
    const size_t filters = layer->output.channels;
    block cells;
    block terms;
    for (size_t term = 0; term < patch_size(layer); term += BLOCK) {
        choose_terms(layer, &terms, term);
        for (size_t cell = 0; cell < cells_per_row(layer); cell += BLOCK) {
            choose_cells(layer, &cells, cell);
            for (size_t row = 0; row < rows; row++) {
                /* d_W[terms][filters] += patches'[terms][cells] d_y[cells][filters] */
                const fs_indexed_product product = {
                    .m = terms.count,
                    .n = filters,
                    .k = cells.count,
                    .a = x + row * layer->input.pitch,
                    .a_rows = terms.in_input,
                    .a_columns = cells.in_input,
                    .b = d_y + row * layer->output.pitch + cell * filters,
                    .b_row = filters,
                    .c = pass->gradient + layer->weight,
                    .c_rows = terms.in_filters,
                    .start = NULL,
                };
                pass->kernels->multiply_indexed(&product);
            }
        }
    }
}

/* One line of the kernel at a time, since its terms lie side by side in the input. */
void fs_convolution_input_gradient(const fs_convolution *layer, const fs_pass *pass,
                                   const real *d_y, real *d_x, size_t rows)
{
    const size_t filters = layer->output.channels;
    const size_t run = layer->kernel * layer->input.channels;
    const size_t gap = layer->input.width * layer->input.channels;
    size_t in_order[FS_MAX_FILTERS];
    for (size_t i = 0; i < filters; i++)
        in_order[i] = i;
    block cells;
    for (size_t cell = 0; cell < cells_per_row(layer); cell += BLOCK) {
        choose_cells(layer, &cells, cell);
        for (size_t line = 0; line < layer->kernel; line++)
            for (size_t row = 0; row < rows; row++) {
                /* d_patch_line[cells][run] += d_y[cells][filters] W_line'[filters][run] */
                const fs_indexed_product product = {
                    .m = cells.count,
                    .n = run,
                    .k = filters,
                    .a = d_y + row * layer->output.pitch,
                    .a_rows = cells.in_filters,
                    .a_columns = in_order,
                    .b = pass->transposed + layer->weight + line * run,
                    .b_row = patch_size(layer),
                    .c = d_x + row * layer->input.pitch + line * gap,
                    .c_rows = cells.in_input,
                    .start = NULL,
                };
                pass->kernels->multiply_indexed(&product);
            }
    }
}
