/*
 * The success predictor's network, or spatial head: the log-odds z that a search will succeed at a
 * place or by way of it.
 *
 *     z = out relu(ground g + context(target) c)
 *
 * A place's features are g, followed by c. All targets share the weights for g. With few targets,
 * each has its own weights for c. With many, each target mixes a few sets of weights, so that a
 * fork can learn from a spoon:
 *
 *     context(target) = the sum over m of mixture[target][m] context[m]
 */
#ifndef FS_MAPPER_SPATIAL_HEAD_H
#define FS_MAPPER_SPATIAL_HEAD_H

#include "base/object.h"
#include "nn/dense.h"

enum {
    FS_SPATIAL_UNITS = 32,
    FS_SPATIAL_BATCH = 48 /* The most places that one call takes. */
};

typedef struct fs_spatial_head {
    fs_matrix ground;
    size_t context_size, context; /* [sets or targets][context_size][FS_SPATIAL_UNITS] */
    fs_dense out;
    size_t targets;
    size_t sets, mixture; /* [targets][sets]. With no sets, each target has its own weights. */
} fs_spatial_head;

/* One thread's space. */
typedef struct fs_spatial_scratch {
    real *places;        /* [FS_SPATIAL_BATCH][ground and context]: the caller fills it. */
    const real *context; /* The present target's weights. */
    real *mixed, *d_mixed;
} fs_spatial_scratch;

fs_spatial_head fs_spatial_head_declare(fs_tensors *tensors, size_t ground_size,
                                        size_t context_size, size_t targets, size_t sets);
void fs_spatial_head_randomise(const fs_spatial_head *head, real *weights, fs_random *random);
void fs_spatial_head_lay_out(const fs_spatial_head *head, fs_spatial_scratch *scratch,
                             fs_arena *arena);

/* Choose the target of the calls below. */
void fs_spatial_head_aim(const fs_spatial_head *head, const fs_pass *pass,
                         fs_spatial_scratch *scratch, size_t target);

/* The logarithm of the chance at each of the first `count` places in the scratch. */
void fs_spatial_head_forward(const fs_spatial_head *head, const fs_pass *pass,
                             const fs_spatial_scratch *scratch, size_t count, real *log_chances);

/*
 * The cross-entropy of those places against `labels`, from 0 to 1, summed with the given `weights`.
 * Adds its gradient to the pass's.
 */
double fs_spatial_head_learn(const fs_spatial_head *head, const fs_pass *pass,
                             const fs_spatial_scratch *scratch, size_t target, const real *labels,
                             const real *weights, size_t count);

#endif
