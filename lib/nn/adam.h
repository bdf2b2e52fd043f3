/* Adam (Kingma and Ba, 2015) over a flat vector, with its gradient clipped group by group. */
#ifndef FS_NN_ADAM_H
#define FS_NN_ADAM_H

#include "kernels/kernels.h"

#include <stdbool.h>

/* A run of the gradient, and the weights that it moves. */
typedef struct fs_weight_group {
    real *weights;
    size_t count;
} fs_weight_group;

enum {
    FS_MAX_WEIGHT_GROUPS = 3
};

typedef struct fs_adam {
    fs_weight_group groups[FS_MAX_WEIGHT_GROUPS];
    size_t group_count;
    real *mean, *variance; /* As long as the gradient. */
    uint64_t updates;
    double clip; /* 0 for none. */
} fs_adam;

/* Returns false, having changed nothing, if the gradient is not finite. */
bool fs_adam_update(fs_adam *adam, const fs_kernels *kernels, const real *gradient, double rate);

#endif
