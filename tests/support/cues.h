/*
 * A host's own task, for PPO. A cue says which of two answers is right, and the last step of a
 * short episode must give it. For a policy with memory, the cue shows only in the first step.
 */
#ifndef TESTS_CUES_H
#define TESTS_CUES_H

#include "support.h"

enum {
    CUE_SLOTS = 4,
    CUE_INPUTS = 6,
    CUE_LOGITS = 5
};

typedef enum cue_kind {
    CUE_PLAIN,
    CUE_CONTINUOUS,
    CUE_BRANCHES,
    CUE_MEMORY,
    CUE_FORESIM,
    CUE_IMAGE,
    CUE_KINDS
} cue_kind;

typedef struct cue_episode {
    int step, length, cue;
    bool has_ended;
} cue_episode;

typedef struct cue_task {
    foresim_policy_config network;
    foresim_ppo_config settings;
    float observation_unit, action_unit, reward_unit;

    foresim_policy *policy;
    foresim_trainer *trainer;
    cue_episode episodes[CUE_SLOTS];
    uint64_t begun;
} cue_task;

static inline cue_task cue_task_of(cue_kind kind, uint64_t seed)
{
    cue_task t = {.observation_unit = 1, .action_unit = 1, .reward_unit = 1, .begun = seed << 32};
    foresim_policy_config *n = &t.network;
    OK(foresim_ppo_policy_config(n, sizeof *n));
    OK(foresim_ppo_config_init(&t.settings, sizeof t.settings));
    n->observation_size = CUE_INPUTS;
    n->action_count = CUE_LOGITS;
    n->encoder_size = 7;
    n->state_size = n->critic_size = 6;
    n->seed = t.settings.seed = seed;
    n->continuous = kind == CUE_CONTINUOUS;
    n->reactive = kind != CUE_MEMORY && kind != CUE_FORESIM;
    if (kind == CUE_BRANCHES) {
        n->branch_count = n->branch_sizes[0] = 2;
        n->branch_sizes[1] = 3;
        n->activation = FORESIM_ACTIVATION_RELU;
    } else if (kind == CUE_FORESIM) {
        n->critic_size = 0;
        n->imagine = n->goal_size = 1;
        n->head_size = n->key_size = n->layer_size = n->bottleneck_size = 5;
    } else if (kind == CUE_IMAGE) {
        n->critic_size = 0;
        n->image_width = n->image_channels = 2;
        n->image_height = n->convolution_count = n->kernels[0] = n->strides[0] = 1;
        n->filters[0] = 6;
    }
    t.settings.slots = CUE_SLOTS;
    t.settings.rollout_steps = 30;
    t.settings.epochs = t.settings.minibatches = t.settings.shards = 2;
    t.settings.window = 3;
    t.settings.replay_size = t.settings.replay_batch = 8;
    return t;
}

static inline void begin_cue(cue_task *t, size_t slot)
{
    const uint64_t bits = foresim_seed(t->begun++, 0);
    t->episodes[slot] = (cue_episode){.length = 2 + (int)(bits % 3), .cue = (int)(bits >> 8 & 1)};
}

static inline void open_cue_task(cue_task *t, foresim_context *owner)
{
    OK(foresim_policy_create(owner, &t->network, &t->policy));
    float low[CUE_LOGITS];
    float high[CUE_LOGITS];
    for (size_t i = 0; i < CUE_LOGITS; i++) {
        low[i] = 10 * t->action_unit;
        high[i] = 14 * t->action_unit;
    }
    if (t->network.continuous && t->network.scaling)
        OK(foresim_policy_set_action_bounds(t->policy, low, high, CUE_LOGITS));
    OK(foresim_trainer_create_ppo(t->policy, &t->settings, &t->trainer));
    for (size_t slot = 0; slot < CUE_SLOTS; slot++)
        begin_cue(t, slot);
}

static inline void close_cue_task(const cue_task *t)
{
    foresim_trainer_destroy(t->trainer);
    foresim_policy_destroy(t->policy);
}

static inline void show_cues(const cue_task *t, float *observations)
{
    for (size_t slot = 0; slot < CUE_SLOTS; slot++) {
        const cue_episode *e = &t->episodes[slot];
        const int shown = t->network.reactive || e->step == 0 ? 2 * e->cue - 1 : 0;
        const int values[CUE_INPUTS] = {shown, e->step, -shown, e->length, 7, e->length};
        for (size_t i = 0; i < CUE_INPUTS; i++)
            observations[slot * CUE_INPUTS + i] = (float)(values[i] + 3) * t->observation_unit;
    }
}

/* Returns how many slots act. A discrete action's last logit is masked. */
static inline uint32_t answer_cues(const cue_task *t, int answers[CUE_SLOTS])
{
    float observations[CUE_SLOTS * CUE_INPUTS];
    float controls[CUE_SLOTS * CUE_LOGITS];
    uint8_t masks[CUE_SLOTS * CUE_LOGITS];
    int32_t actions[2 * CUE_SLOTS];
    const size_t width = t->network.branch_count ? 2 : 1;
    uint32_t running = 0;
    show_cues(t, observations);
    for (size_t i = 0; i < COUNT(masks); i++)
        masks[i] = i % CUE_LOGITS < CUE_LOGITS - 1;
    EXPECT(FORESIM_OK ==
           (t->network.continuous
                ? foresim_trainer_act_continuous(t->trainer, observations, COUNT(observations),
                                                 controls, COUNT(controls), &running)
                : foresim_trainer_act(t->trainer, observations, COUNT(observations), masks,
                                      COUNT(masks), actions, width * CUE_SLOTS, &running)));
    for (size_t slot = 0; slot < CUE_SLOTS; slot++) {
        const bool is_idle = running == 0 || t->episodes[slot].has_ended;
        if (t->network.continuous) {
            const float control = controls[slot * CUE_LOGITS] / t->action_unit;
            EXPECT(is_idle ? control == 0
                           : !t->network.scaling || (control >= 10 && control <= 14));
            answers[slot] = control > (t->network.scaling ? 12.0F : 0.0F);
        } else {
            const int32_t last = actions[width * slot + width - 1];
            EXPECT(is_idle ? last == FORESIM_NO_ACTION : last >= 0 && last < (width > 1 ? 2 : 4));
            answers[slot] = last == actions[width * slot] ? last : -1;
        }
    }
    return running;
}

/* A wrong answer times out in the longest episodes, so that some rows bootstrap. */
static inline void play_cues(cue_task *t)
{
    int answers[CUE_SLOTS];
    while (answer_cues(t, answers) > 0) {
        float rewards[CUE_SLOTS] = {0};
        uint8_t outcomes[CUE_SLOTS] = {0};
        for (size_t slot = 0; slot < CUE_SLOTS; slot++) {
            cue_episode *e = &t->episodes[slot];
            if (e->has_ended) {
                begin_cue(t, slot);
            } else if (++e->step == e->length) {
                const uint8_t wrong = e->length == 4 ? FORESIM_TIMEOUT : FORESIM_FAILURE;
                e->has_ended = true;
                rewards[slot] = answers[slot] == e->cue ? t->reward_unit : -t->reward_unit;
                outcomes[slot] = answers[slot] == e->cue ? FORESIM_SUCCESS : wrong;
            }
        }
        EXPECT(foresim_trainer_record(t->trainer, rewards, outcomes, CUE_SLOTS) == FORESIM_OK);
    }
}

static inline foresim_progress learn_cues(cue_task *t, size_t rollouts)
{
    for (size_t i = 0; i < rollouts; i++) {
        play_cues(t);
        OK(foresim_trainer_learn(t->trainer, 0.02F));
    }
    foresim_progress progress;
    OK(foresim_trainer_get_progress(t->trainer, &progress, sizeof progress));
    return progress;
}

#endif
