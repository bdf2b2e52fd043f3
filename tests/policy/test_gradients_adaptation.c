/* SAVN's inner step and whole meta-gradient against central differences, in double precision. */
#include "adapting.h"

_Static_assert(sizeof(real) == sizeof(double), "build this suite with FS_DOUBLE");

enum {
    SEEDS = 20
};

#define TOLERANCE 1e-6

/* Adaptation finds its masks afresh, so a step can cross a kink. A smaller one then must not. */
static double checked_slope(const fs_actor_critic *self, real *weight, double gradient)
{
    double slope = HUGE_VAL;
    for (int digits = 5; digits <= 8 && fabs(slope - gradient) > TOLERANCE; digits++)
        slope = outer_slope(self, weight, pow(10, -digits));
    EXPECT_NEAR(gradient, slope, TOLERANCE);
    return slope;
}

static const real *first_order_gradient(const fs_actor_critic *self)
{
    real *gradient = scratch(self->learner.trainer.weight_count, sizeof *gradient);
    const fs_policy_passes passes = fs_learner_passes(&self->learner, gradient);
    for (fs_shard *shard = self->shards; shard < self->shards + self->config.shards; shard++) {
        shard->loss.meta.first_order = true;
        fs_loss_backward(&shard->loss, &shard->rollout, &self->config, &passes);
    }
    return gradient;
}

START_TEST(the_whole_meta_gradient)
{
    const uint32_t seed = (uint32_t)_i / TINY_VARIANTS;
    foresim_policy *policy = tiny_policy(_i % TINY_VARIANTS, seed);
    fs_actor_critic *self = tiny_batch(policy, seed);
    const real *gradient = self->learner.trainer.gradient;
    EXPECT_NEAR(outer_loss(self), self->learner.trainer.progress.loss, 1e-12);
    const real *first_order = first_order_gradient(self);

    const size_t own = policy->tensors.length;
    const size_t loss_start = policy->adaptation.loss.layers[0].weight;
    double missed[2] = {0}; /* By the first order: in the network, and in the learned loss. */
    for (size_t i = 0; i < own; i++) {
        const double slope = checked_slope(self, policy->weights + i, gradient[i]);
        const size_t part = i >= loss_start;
        missed[part] = fmax(missed[part], fabs(first_order[i] - slope) / (1 + fabs(slope)));
        EXPECT(i < loss_start || first_order[i] == 0);
    }
    ck_assert_double_gt(missed[0], 10 * TOLERANCE);
    ck_assert_double_gt(missed[1], 10 * TOLERANCE);
    for (size_t i = 0; policy->imagination && i < policy->imagination->imaginer_start; i++)
        checked_slope(self, policy->imagination->weights + i, gradient[own + i]);
    foresim_trainer_destroy(&self->learner.trainer);
    foresim_policy_destroy(policy);
}
END_TEST

static double leaky(double value)
{
    return value > 0 ? value : 0.01 * value;
}

/* From the definition, on the features that the window has gathered. */
static double window_loss(const fs_inner_loop *inner, const real *adapted)
{
    const foresim_policy *policy = inner->policy;
    const fs_learned_loss *loss = &policy->adaptation.loss;
    const size_t steps = policy->config.adaptation_steps;
    fs_inner_loop_forward(inner, adapted, steps, true);
    fs_inner_loop_loss(inner, policy->weights, true);
    double sum = 0;
    double middle[10][3 + TINY_ACTIONS];
    for (size_t i = 0; i < loss->features; i++) {
        double output = policy->weights[loss->layers[1].bias];
        for (size_t channel = 0; channel < COUNT(middle); channel++) {
            double value = policy->weights[loss->layers[0].bias + channel];
            for (size_t step = 0; step < steps; step++) {
                const real *w =
                    policy->weights + loss->layers[0].weight + 2 * (channel * steps + step);
                const real *x = inner->loss.values[0] + step * loss->features;
                value += w[1] * x[i] + (i >= 1 ? w[0] * x[i - 1] : 0);
            }
            middle[channel][i] = leaky(value);
            const real *w = policy->weights + loss->layers[1].weight + 2 * channel;
            output += w[1] * middle[channel][i] + (i >= 2 ? w[0] * middle[channel][i - 2] : 0);
        }
        sum += leaky(output) * leaky(output);
    }
    return sqrt(sum);
}

START_TEST(an_adaptation_descends_the_learned_loss)
{
    const uint32_t seed = (uint32_t)_i / TINY_VARIANTS;
    foresim_policy *policy = tiny_policy(_i % TINY_VARIANTS, seed);
    fs_actor_critic *self = tiny_batch(policy, seed);
    const fs_rollout *rollout = &self->shards[1].rollout;
    const size_t length = policy->adaptation.length;
    real *before = policy->weights + policy->adaptation.start;
    real *after = scratch(length, sizeof *after);
    fs_rollout_fill_window(rollout, rollout->step_starts[policy->config.adaptation_steps - 1]);
    fs_inner_loop_adapt(&rollout->scratch.inner, policy->weights, before, after);
    for (size_t i = 0; i < length; i++) {
        const real original = before[i];
        before[i] = original + 1e-6;
        const double above = window_loss(&rollout->scratch.inner, before);
        before[i] = original - 1e-6;
        const double slope = (above - window_loss(&rollout->scratch.inner, before)) / 2e-6;
        before[i] = original;
        EXPECT_NEAR(after[i], original - *policy->adaptation.rate * slope, 1e-8);
    }
    foresim_trainer_destroy(&self->learner.trainer);
    foresim_policy_destroy(policy);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_adaptation_descends_the_learned_loss, 0, 3 * TINY_VARIANTS);
    tcase_add_loop_test(tests, the_whole_meta_gradient, 0, seeds(SEEDS) * TINY_VARIANTS);
}
