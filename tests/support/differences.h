/* Checking a gradient against central differences, in a double-precision build. */
#ifndef TESTS_DIFFERENCES_H
#define TESTS_DIFFERENCES_H

#include "nn/parameters.h"
#include "support.h"
#include "train/policy/actor_critic.h"

_Static_assert(sizeof(real) == sizeof(double), "build this suite with FS_DOUBLE");

enum {
    SEEDS = 20
};

#define STEP 1e-5
#define TOLERANCE 1e-7

typedef double (*loss_function)(void *argument);

static inline void check_gradient_by(double step, double tolerance, loss_function loss,
                                     void *argument, real *values, const real *gradient,
                                     size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        const real original = values[i];
        values[i] = original + step;
        const double above = loss(argument);
        values[i] = original - step;
        const double beneath = loss(argument);
        values[i] = original;
        EXPECT_NEAR(gradient[i], (above - beneath) / (2 * step), tolerance);
        largest = fmax(largest, fabs(gradient[i]));
    }
    ck_assert_double_gt(largest, 100 * tolerance);
}

static inline void check_gradient(loss_function loss, void *argument, real *values,
                                  const real *gradient, size_t count)
{
    check_gradient_by(STEP, TOLERANCE, loss, argument, values, gradient, count);
}

/* Keeps the actions, the advantages, the returns and the imagined states of the real pass. */
static inline double actor_critic_loss(void *argument)
{
    fs_actor_critic *self = argument;
    double loss = 0;
    for (fs_shard *shard = self->shards; shard < self->shards + self->config.shards; shard++) {
        const fs_policy_passes passes = fs_learner_passes(&self->learner, shard->gradient);
        fs_rollout_rerun(&shard->rollout);
        fs_loss_estimate_values(&shard->loss, &shard->rollout, &passes);
        fs_loss_backward(&shard->loss, &shard->rollout, &self->config, &passes);
        loss += shard->loss.sums.loss;
    }
    return loss / self->config.slots;
}

static inline real *random_reals(size_t count, fs_random *random)
{
    real *values = scratch(count, sizeof *values);
    fs_randomise(values, count, 0.6, random);
    return values;
}

static inline real *copy_of(const real *values, size_t count)
{
    return memcpy(scratch(count, sizeof *values), values, count * sizeof *values);
}

#endif
