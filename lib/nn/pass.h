/*
 * What a block is run with. A block holds only offsets into a flat vector, so the same block can
 * run on any weights, and add to any gradient, of that layout.
 */
#ifndef FS_NN_PASS_H
#define FS_NN_PASS_H

#include "kernels/kernels.h"

#include <stdbool.h>

typedef struct fs_pass {
    const fs_kernels *kernels;
    const real *weights;
    const real *transposed; /* Backward only: see fs_parameters_transpose. */
    real *gradient;         /* Backward only. */

    /*
     * Reuse the ReLU masks and argmaxes that an earlier forward pass left, which makes the network
     * a smooth function of its weights. Finite differences need that.
     */
    bool replay;
} fs_pass;

#endif
