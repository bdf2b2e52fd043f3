#include "nn/adam.h"

#include "base/invariant.h"

#define MEAN_DECAY 0.9
#define VARIANCE_DECAY 0.999
#define EPSILON 1e-8

bool fs_adam_update(fs_adam *adam, const fs_kernels *kernels, const real *gradient, double rate)
{
    FS_ASSERT(adam->group_count <= FS_MAX_WEIGHT_GROUPS);
    double norms[FS_MAX_WEIGHT_GROUPS];
    size_t offset = 0;
    for (size_t i = 0; i < adam->group_count; offset += adam->groups[i++].count) {
        const real *part = gradient + offset;
        norms[i] = sqrt((double)kernels->dot(part, part, adam->groups[i].count));
        if (!isfinite(norms[i]))
            return false;
    }

    /*
     * weights -= rate (mean / mean_bias) / (sqrt(variance) / deviation_bias + epsilon). Both bias
     * corrections are folded into the rate and epsilon, so the kernel does not repeat them.
     */
    adam->updates++;
    const double mean_bias = 1 - pow(MEAN_DECAY, (double)adam->updates);
    const double deviation_bias = sqrt(1 - pow(VARIANCE_DECAY, (double)adam->updates));
    fs_adam_step step = {
        .mean_decay = (real)MEAN_DECAY,
        .variance_decay = (real)VARIANCE_DECAY,
        .rate = (real)(rate * deviation_bias / mean_bias),
        .epsilon = (real)(EPSILON * deviation_bias),
    };
    offset = 0;
    for (size_t i = 0; i < adam->group_count; offset += adam->groups[i++].count) {
        const bool clipped = adam->clip > 0 && norms[i] > adam->clip;
        step.gradient_scale = clipped ? (real)(adam->clip / norms[i]) : 1;
        kernels->adam(&step, gradient + offset, adam->mean + offset, adam->variance + offset,
                      adam->groups[i].weights, adam->groups[i].count);
    }
    return true;
}
