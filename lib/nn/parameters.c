#include "nn/parameters.h"

#include "base/size.h"

enum {
    TILE = 8 /* Few enough rows that a power-of-two stride cannot evict them. */
};

void fs_randomise(real *values, size_t count, double deviation, fs_random *random)
{
    const double bound = sqrt(3) * deviation;
    for (size_t i = 0; i < count; i++)
        values[i] = (real)fs_random_between(random, -bound, bound);
}

static void transpose(const real *from, real *to, size_t rows, size_t columns)
{
    for (size_t top = 0; top < rows; top += TILE)
        for (size_t column = 0; column < columns; column++)
            for (size_t row = top; row < fs_min(top + TILE, rows); row++)
                to[column * rows + row] = from[row * columns + column];
}

void fs_parameters_transpose(const fs_tensors *tensors, const real *weights, real *transposed)
{
    for (const fs_tensor *t = tensors->entries; t < tensors->entries + tensors->count; t++)
        if (t->transposed)
            transpose(weights + t->offset, transposed + t->offset, t->count / t->shape[0],
                      t->shape[0]);
}
