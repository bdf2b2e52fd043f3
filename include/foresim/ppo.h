/**
 * Proximal policy optimisation (PPO): training a policy on the host's own task, with no tuning.
 *
 * A rollout is a fixed number of steps in each slot, however long the episodes are. The host runs
 * this loop, with the calls of train.h:
 *
 *     for each rollout:
 *         loop:
 *             foresim_trainer_act, and stop if `running` is 0
 *             step each slot, or reset it if its episode ended in the step before
 *             foresim_trainer_record
 *         foresim_trainer_learn
 *
 * So the act after an episode's end is given that episode's last observation. The slot gets
 * FORESIM_NO_ACTION or controls of 0, and its next reward and outcome are ignored. The act that
 * completes a rollout chooses no actions; the next rollout begins with the same observations.
 *
 * The size of the rewards does not matter. Neither do the units of observations and actions, if
 * the policy has a `scaling`.
 */
#ifndef FORESIM_PPO_H
#define FORESIM_PPO_H

#include <foresim/base.h>
#include <foresim/policy.h>
#include <foresim/train.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Fill in the policy that PPO's defaults suit: a scaling, two tanh layers of 64 units, and a
 * separate critic of the same size. It has no memory, goal or imagination. Then set its
 * `observation_size`, `action_count` and `continuous`.
 */
FORESIM_API foresim_status foresim_ppo_policy_config(foresim_policy_config *config, size_t size);

typedef struct foresim_ppo_config {
    uint32_t struct_size;
    uint32_t slots; /**< 1 to 65,536. Default 8. */

    /** Each slot's steps in a rollout, up to 65,536. Default 0: 1,024 in all, and 16 or more. */
    uint32_t rollout_steps;
    uint32_t epochs;      /**< Passes over a rollout, 1 to 1,024. Default 5. */
    uint32_t minibatches; /**< Updates in an epoch. Default 0: one for each 128 steps. */

    /**
     * For a policy that remembers or imagines: episodes are cut into segments of at most this many
     * steps, 1 to 1,024. The recurrent state carries over a cut, but the gradient and ForeSIM's
     * attention reach back only to it. Default 16.
     */
    uint32_t window;

    /** The most threads that can share the work, up to 256. Default 0: 1 to 4, by the work. */
    uint32_t shards;
    uint32_t replay_size;  /**< Successes kept for the imaginer, 1 to 1,048,576. Default 2048. */
    uint32_t replay_batch; /**< Successes drawn for each update, 1 to 65,536. Default 32. */
    float discount;        /**< 0 to 1. Default 0.99. */
    float trace_decay;     /**< The lambda of GAE, 0 to 1. Default 0.95. */
    float clip_range;      /**< How far an action's probability ratio may leave 1. Default 0.2. */
    float entropy_weight;  /**< Default 0.003. */
    float value_weight;    /**< Of half the critic's squared error. Default 1. */
    float clip;            /**< The gradient's largest norm; 0 for no limit. Default 0.5. */
    uint32_t reserved;
    uint64_t seed;        /**< For actions, minibatches and replay draws. Default 0. */
    uint32_t rank, ranks; /**< As in foresim_actor_critic_config. Default 0 of 1. */
} foresim_ppo_config;

FORESIM_API foresim_status foresim_ppo_config_init(foresim_ppo_config *config, size_t size);

/**
 * Create a PPO trainer. Its memory grows with the rollout's steps, and not with an episode's.
 *
 * foresim_trainer_collect plays a whole rollout in a built-in environment, and resets its slots as
 * they end. foresim_trainer_discard drops a rollout that is under way; the episodes go on. A
 * checkpoint holds no episodes, so after a restore every slot begins a new one.
 *
 * @return FORESIM_ERROR_UNSUPPORTED for a mapper, or a policy that adapts or holds a VIN.
 */
FORESIM_API foresim_status foresim_trainer_create_ppo(foresim_policy *policy,
                                                      const foresim_ppo_config *config,
                                                      foresim_trainer **trainer);

/**
 * End a slot's episode now, so that its next observation begins a new one. This is for a host that
 * resets an environment in the step that ends it. Call it between a record and the next act.
 *
 * @param last_observation The episode's, [observation_size]. It may be NULL, with a length of 0, if
 *        the episode ended in FORESIM_SUCCESS or FORESIM_FAILURE, or no rollout is under way.
 */
FORESIM_API foresim_status foresim_trainer_restart(foresim_trainer *trainer, int32_t slot,
                                                   const float *last_observation, size_t length);

/**
 * Learn from a complete rollout: foresim_trainer_estimate, and then a backward pass and an apply
 * for each of its updates.
 *
 * @return FORESIM_ERROR_NUMERIC as foresim_trainer_apply does. Earlier updates are kept.
 */
FORESIM_API foresim_status foresim_trainer_learn(foresim_trainer *trainer, float learning_rate);

/* ---- The stages of learning, for a host that reads the gradient ---- */

/** A complete rollout's statistics: the moments of its observations and returns. 0 for no PPO. */
FORESIM_API size_t foresim_trainer_statistics_length(const foresim_trainer *trainer);
FORESIM_API foresim_status foresim_trainer_get_statistics(const foresim_trainer *trainer,
                                                          double *statistics, size_t length);

/**
 * Add a complete rollout's statistics to the policy's scaling and to the scale of the rewards, and
 * estimate its advantages. As in an apply, nothing else may use the policy meanwhile.
 *
 * Each foresim_trainer_backward then gives the gradient of the next minibatch. The host may stop
 * early: the next act begins a new rollout.
 *
 * @param statistics Every rank's, one after another. With one rank, NULL and 0 will do.
 * @param updates Gets the number of minibatches to come: epochs times minibatches.
 */
FORESIM_API foresim_status foresim_trainer_estimate(foresim_trainer *trainer,
                                                    const double *statistics, size_t length,
                                                    uint32_t *updates);

#ifdef __cplusplus
}
#endif

#endif
