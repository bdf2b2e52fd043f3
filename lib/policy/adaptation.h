/* SAVN's part of a policy: its settings, which weights adapt and when, and the learned loss. */
#ifndef FS_POLICY_ADAPTATION_H
#define FS_POLICY_ADAPTATION_H

#include "nn/learned_loss.h"
#include "policy/network.h"
#include "store/model.h"

/* If the policy does not adapt, only the rate is set. */
typedef struct fs_adaptation {
    size_t start, length; /* The run of the policy's weights that an agent copies. */
    fs_network network;   /* The layers that adapt have their offsets in such a copy. */
    fs_tensors matrices;  /* The matrices in a copy that a backward pass transposes. */
    fs_learned_loss loss;

    /* Saved as a tensor, so that it is exact, but not trained. */
    fs_tensors constant_tensors;
    real *rate;
} fs_adaptation;

/* The next three functions are only for a policy that adapts. */
foresim_status fs_adaptation_check(const foresim_policy_config *config);

/* Call this after fs_network_declare: the learned loss's tensors follow the network's. */
void fs_adaptation_declare(fs_adaptation *adaptation, fs_tensors *tensors,
                           const fs_network *network, const foresim_policy_config *config);

void fs_adaptation_describe(const fs_adaptation *adaptation, const foresim_policy_config *config,
                            fs_model *model);
foresim_status fs_adaptation_read(const foresim_archive *archive, foresim_policy_config *config);

/* How many times an agent has adapted when it acts at `step`, counted from 0. */
static inline size_t fs_adaptations_at(const foresim_policy_config *config, uint64_t step)
{
    if (config->adaptation == FORESIM_ADAPT_NONE)
        return 0;
    const uint64_t windows = step / config->adaptation_steps;
    return windows < config->adaptation_count ? (size_t)windows : config->adaptation_count;
}

/* An agent adapts just before the step that needs it, so an episode's end wastes nothing. */
static inline bool fs_adapts_before(const foresim_policy_config *config, uint64_t step)
{
    return step > 0 && fs_adaptations_at(config, step) > fs_adaptations_at(config, step - 1);
}

#endif
