#ifndef FS_POLICY_POLICY_H
#define FS_POLICY_POLICY_H

#include "imagine/imagination.h"
#include "mapper/discrete/adviser.h"
#include "nn/gaussian.h"
#include "policy/adaptation.h"
#include "policy/branches.h"
#include "policy/image_config.h"
#include "policy/network.h"
#include "policy/scaling.h"

struct foresim_policy {
    fs_object object;
    foresim_policy_config config;
    char layout[64];
    char convolutions[FS_LAYERS_TEXT_SIZE];
    char *spaces;
    fs_policy_kind kind;
    char kind_name[FS_KIND_NAME_SIZE];
    fs_branches branches;
    fs_scaling scaling; /* All zero if it has none. */
    fs_network network;
    fs_tensors tensors;
    real *weights;
    foresim_imagination *imagination; /* NULL without ForeSIM. */

    /* Counts changes to the weights, except those made through the imagination's own handle. */
    uint64_t revision;

    /* The imagination's scale: saved as a tensor, so that it is exact, but not trained. */
    fs_tensors constant_tensors;
    real *scale;

    fs_adaptation adaptation;
    fs_adviser adviser;
};

fs_model fs_policy_describe(const foresim_policy *policy);

/* The pass for acting. */
static inline fs_pass fs_policy_pass(const foresim_policy *policy)
{
    return (fs_pass){.kernels = fs_kernels_for(policy->object.context), .weights = policy->weights};
}

/* The goal is the end of an observation. */
static inline const real *fs_goal_in(const foresim_policy_config *config, const real *observation)
{
    return observation + config->observation_size - config->goal_size;
}

/* foresight = scale subgoal, [state_size]: the sub-goal as the head reads it. */
static inline void fs_policy_foresight(const foresim_policy *policy, const real *subgoal,
                                       real *foresight)
{
    const real scale = *policy->scale;
    for (size_t i = 0; i < policy->config.state_size; i++)
        foresight[i] = scale * subgoal[i];
}

/* What a row of logits means if the actions are continuous. */
static inline fs_gaussian fs_policy_gaussian(const foresim_policy *policy, const real *logits)
{
    return (fs_gaussian){logits, policy->weights + policy->network.log_deviations,
                         policy->config.action_count};
}

#endif
