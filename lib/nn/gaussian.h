/* A normal distribution over continuous actions, with a deviation of its own on each axis. */
#ifndef FS_NN_GAUSSIAN_H
#define FS_NN_GAUSSIAN_H

#include "nn/softmax.h"

typedef struct fs_gaussian {
    const real *means, *log_deviations;
    size_t count;
} fs_gaussian;

/* With each deviation multiplied by `spread`. */
void fs_gaussian_sample(const fs_gaussian *gaussian, real spread, fs_random *random, real *action);

/* The logarithm of the density, less a constant. */
real fs_gaussian_log_density(const fs_gaussian *gaussian, const real *action);

/* As fs_policy_gradient. Writes `d_means`, and adds to `d_log_deviations`. */
fs_policy_loss fs_gaussian_gradient(const fs_gaussian *gaussian, const real *action, real advantage,
                                    real entropy_weight, real scale, real *d_means,
                                    real *d_log_deviations);

#endif
