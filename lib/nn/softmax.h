/* Distributions over a few choices, and the losses on them. */
#ifndef FS_NN_SOFTMAX_H
#define FS_NN_SOFTMAX_H

#include "base/random.h"
#include "kernels/kernels.h"

/* In place. Where `allowed`, which may be NULL, is 0, the probability is exactly 0. */
void fs_softmax(const fs_kernels *kernels, real *values, const uint8_t *allowed, size_t count);

/* Draw an allowed index, even if the probabilities are not numbers. One must be allowed. */
size_t fs_sample(const real *probabilities, const uint8_t *allowed, size_t count,
                 fs_random *random);

/* Finite even for a probability of 0. */
real fs_safe_log(real probability);

typedef struct fs_policy_loss {
    double loss, entropy;
} fs_policy_loss;

/* -advantage log p(action) - entropy_weight H(p). Writes `scale` times its gradient. */
fs_policy_loss fs_policy_gradient(const real *probabilities, size_t count, size_t action,
                                  real advantage, real entropy_weight, real scale, real *d_logits);

/* -log P(any accepted choice). Writes `scale` times its gradient. */
fs_policy_loss fs_teaching_gradient(const real *probabilities, size_t count,
                                    const uint8_t *accepted, real scale, real *d_logits);

typedef struct fs_choice_loss {
    double loss;    /* Summed over the labelled columns. */
    size_t correct; /* Those whose largest logit is accepted. */
} fs_choice_loss;

/*
 * -log P(any accepted choice), in each column of `logits`, [choices][pitch]. Bit c of a column's
 * label accepts choice c, of at most 8; a label of 0 skips the column.
 *
 * Replaces the logits by `scale` times the gradient. `scratch` is as large as `logits`.
 */
fs_choice_loss fs_cross_entropy(const fs_kernels *kernels, real *logits, size_t choices,
                                size_t columns, size_t pitch, const uint8_t *labels, real scale,
                                real *scratch);

#endif
