#ifndef FS_POLICY_POLICY_H
#define FS_POLICY_POLICY_H

#include "imagine/imagination.h"
#include "mapper/mapper.h"
#include "nn/gaussian.h"
#include "policy/adaptation.h"
#include "policy/image_config.h"
#include "policy/network.h"

struct foresim_policy {
    fs_object object;
    foresim_policy_config config;
    char layout[64];
    char convolutions[FS_LAYERS_TEXT_SIZE];
    fs_network network;
    fs_tensors tensors;
    real *weights;
    uint64_t
        revision; /* Counts changes to the weights, but for those made through `imagination`. */
    foresim_imagination *imagination; /* NULL if the policy does not imagine, or is a mapper. */

    /* The imagination's scale: saved as a tensor, so that it is exact, but not trained. */
    fs_tensors constant_tensors;
    real *scale;

    fs_adaptation adaptation;
    fs_mapper mapper;
};

fs_model fs_policy_describe(const foresim_policy *policy);

/* The pass for acting. */
static inline fs_pass fs_policy_pass(const foresim_policy *policy)
{
    return (fs_pass){.kernels = fs_kernels_for(policy->object.context), .weights = policy->weights};
}

void fs_policy_set_foresight(const foresim_policy *policy, const fs_activations *rows, size_t row,
                             const real *imagined);

/* Imagine the sub-goal for one row that has just been perceived, and set its foresight. */
void fs_policy_imagine(const foresim_policy *policy, const fs_activations *rows, size_t row,
                       real *imagined);

/* Refuse a policy whose actions are of the other kind. */
foresim_status fs_policy_check_actions(const foresim_policy *policy, bool continuous);

/* What a row of logits means if the actions are continuous. */
static inline fs_gaussian fs_policy_gaussian(const foresim_policy *policy, const real *logits)
{
    return (fs_gaussian){logits, policy->weights + policy->network.log_deviations,
                         policy->config.action_count};
}

/* Check the arrays of an act call on `slots` slots. */
foresim_status fs_policy_check_step(const foresim_policy *policy, size_t slots,
                                    const float *observations, size_t observations_length,
                                    const uint8_t *masks, size_t masks_length,
                                    const int32_t *actions, size_t actions_length);

foresim_status fs_policy_check_continuous_step(const foresim_policy *policy, size_t slots,
                                               const float *observations,
                                               size_t observations_length, const float *controls,
                                               size_t controls_length);

/* Whether a slot's mask, which may be NULL, allows any action. */
bool fs_policy_can_act(const foresim_policy *policy, const uint8_t *masks, size_t slot);

#endif
