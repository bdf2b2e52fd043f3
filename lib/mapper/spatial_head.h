/*
 * The success predictor, or spatial head: the log-odds z that a search will succeed at a place or
 * by way of it.
 *
 *     z = out relu(ground g + context[target] c)
 *
 * A place's features are g, followed by c. All targets share the weights for g, and each target has
 * its own weights for c.
 */
#ifndef FS_MAPPER_SPATIAL_HEAD_H
#define FS_MAPPER_SPATIAL_HEAD_H

#include "nn/dense.h"

enum {
    FS_SPATIAL_UNITS = 32
};

typedef struct fs_spatial_head {
    fs_matrix ground;
    size_t context_size, context; /* [targets][context_size][FS_SPATIAL_UNITS] */
    fs_dense out;
} fs_spatial_head;

fs_spatial_head fs_spatial_head_declare(fs_tensors *tensors, size_t ground_size,
                                        size_t context_size, size_t targets);
void fs_spatial_head_randomise(const fs_spatial_head *head, real *weights, fs_random *random);

void fs_spatial_head_forward(const fs_spatial_head *head, const fs_pass *pass, size_t target,
                             const real *places, size_t count, real *log_odds);

/* The cross-entropy of one place against whether it led to success. Adds `scale` times its
 * gradient. */
double fs_spatial_head_learn(const fs_spatial_head *head, const fs_pass *pass, size_t target,
                             const real *place, bool succeeded, real scale);

#endif
