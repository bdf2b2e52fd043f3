/* SAVN's part of a policy: its settings, which weights adapt and when, and the learned loss. */
#ifndef FS_POLICY_ADAPTATION_H
#define FS_POLICY_ADAPTATION_H

#include "nn/learned_loss.h"
#include "policy/network.h"
#include "store/model.h"

/* Empty, but for the rate, if the policy does not adapt. */
typedef struct fs_adaptation {
    size_t start, length; /* The run of the policy's weights that an agent copies. */
    fs_network network;   /* Its adapted layers have their offsets in such a copy. */
    fs_tensors matrices;  /* Those of a copy that a backward pass needs transposed. */
    fs_learned_loss loss;

    /* Saved as a tensor, so that it is exact, but not trained. */
    fs_tensors constant_tensors;
    real *rate;
} fs_adaptation;

/* fs_network_perceive or fs_network_decide. */
typedef void fs_network_stage(const fs_network *network, const fs_pass *pass,
                              const fs_activations *rows, size_t count);

foresim_status fs_adaptation_check(const foresim_policy_config *config);

/* After the network's tensors, which so keep their places. */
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
