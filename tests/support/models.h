/* Small models and worlds that several suites use. */
#ifndef TESTS_MODELS_H
#define TESTS_MODELS_H

#include "support.h"

/* For the built-in environment, with sizes that fill no vector evenly. */
foresim_policy_config small_policy_config(uint32_t imagine, uint64_t seed);

/* Every weight is disturbed, so that none is zero as some are at first. */
foresim_policy *small_policy(foresim_context *owner, uint32_t imagine, uint64_t seed);

float *weights_of(const foresim_policy *policy);
bool have_same_files(const foresim_policy *a, const foresim_policy *b);

/* Over eight generated rooms, mirrored and rearranged. */
foresim_env *training_env(foresim_context *owner, uint32_t slots, uint32_t max_steps);

typedef struct map_batch {
    size_t maps, cells; /* Of the whole batch. */
    uint8_t *obstacles, *move_sets;
    int32_t *goals;
} map_batch;

map_batch generate_maps(uint32_t width, uint32_t height, uint32_t moves, size_t maps,
                        uint64_t seed);
foresim_status imitate(foresim_trainer *trainer, const map_batch *batch);

foresim_archive *checkpoint_of(const foresim_trainer *trainer);
foresim_status restore_from(foresim_trainer *to, const foresim_trainer *from);

/* After Adam's first update: some weight has moved, and each against its finite gradient. */
void expect_descent(const float *before, const float *after, const float *gradient, size_t count);

#endif
