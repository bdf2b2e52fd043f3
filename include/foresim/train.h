/**
 * Training, one bounded step at a time. The host owns the loop, and decides when it ends.
 *
 * Each update has two stages: compute a gradient, and then call foresim_trainer_apply. For a
 * planner, the gradient comes from foresim_trainer_imitate, foresim_trainer_watch or
 * foresim_trainer_follow. For a policy or an imagination, it comes from a batch of episodes and
 * foresim_trainer_backward.
 *
 * Nothing else may use the model during an apply. If a policy's weights change while an
 * actor-critic's batch is under way, it gives FORESIM_ERROR_STATE until that batch is discarded.
 *
 * For a policy on the host's own task, see ppo.h, which uses the actor-critic's calls too.
 */
#ifndef FORESIM_TRAIN_H
#define FORESIM_TRAIN_H

#include <foresim/base.h>
#include <foresim/env.h>
#include <foresim/imagination.h>
#include <foresim/planner.h>
#include <foresim/policy.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct foresim_trainer foresim_trainer;

/* ---- Imitation, for a Value Iteration Network ---- */

typedef struct foresim_imitation_config {
    uint32_t struct_size;
    uint32_t width;  /**< Of the training maps, 1 to 4096. Default 16. */
    uint32_t height; /**< Of the training maps, 1 to 4096. Default 16. */
    uint32_t shards; /**< The most threads that can share a batch, 1 to 256. Default 8. */
    float clip;      /**< The gradient's largest norm; 0 for no limit. Default 1. */
} foresim_imitation_config;

FORESIM_API foresim_status foresim_imitation_config_init(foresim_imitation_config *config,
                                                         size_t size);

FORESIM_API foresim_status foresim_trainer_create_imitation(foresim_planner *planner,
                                                            const foresim_imitation_config *config,
                                                            foresim_trainer **trainer);

/**
 * Compute the gradient of the cross-entropy on a batch of maps, averaged over labelled cells.
 *
 * @param obstacles [maps][height][width]
 * @param goals [maps][2]
 * @param move_sets [maps][height][width]: bit m accepts move m, and 0 leaves the cell unlabelled.
 */
FORESIM_API foresim_status foresim_trainer_imitate(foresim_trainer *trainer,
                                                   const uint8_t *obstacles,
                                                   size_t obstacles_length, const int32_t *goals,
                                                   size_t goals_length, const uint8_t *move_sets,
                                                   size_t move_sets_length);

/**
 * Run the network forward, as a layer in the host's own model. A waiting gradient is kept.
 *
 * Inputs must be finite. If they are so large that the network overflows, the results of this call
 * and of foresim_trainer_propagate hold infinities or NaN, as those of any layer would.
 *
 * @param inputs [maps][2][height][width]. A plan has 1 on obstacles in the first plane, and 10 on
 *        goals in the second.
 * @param logits [maps][moves][height][width]
 */
FORESIM_API foresim_status foresim_trainer_predict(foresim_trainer *trainer, const float *inputs,
                                                   size_t inputs_length, float *logits,
                                                   size_t logits_length);

/**
 * Backpropagate the gradient of the host's loss from the logits to the weights and the inputs.
 *
 * This runs the forward pass again, so other calls may come after foresim_trainer_predict. The
 * weights' gradient, summed over the maps, replaces any gradient that was waiting.
 *
 * @param d_inputs Shaped as `inputs`; NULL with a length of 0 if it is not wanted.
 */
FORESIM_API foresim_status foresim_trainer_propagate(foresim_trainer *trainer, const float *inputs,
                                                     size_t inputs_length, const float *d_logits,
                                                     size_t d_logits_length, float *d_inputs,
                                                     size_t d_inputs_length);

/* ---- Training a planner's image front end ---- */

/**
 * Create a trainer for a planner's image front end. The config's width and height are in cells.
 *
 * A VIN learns together with its front end. A cost network stays as it is.
 */
FORESIM_API foresim_status foresim_trainer_create_watching(foresim_planner *planner,
                                                           const foresim_imitation_config *config,
                                                           foresim_trainer **trainer);

/**
 * As foresim_trainer_imitate, with images in place of obstacles. The front end learns to see what
 * the expert avoids.
 *
 * @param images [maps][height * scale][width * scale][image_channels]
 */
FORESIM_API foresim_status foresim_trainer_watch(foresim_trainer *trainer, const float *images,
                                                 size_t images_length, const int32_t *goals,
                                                 size_t goals_length, const uint8_t *move_sets,
                                                 size_t move_sets_length);

/**
 * Compute the gradient that trains the front end as a classifier: each cell's hazard should be the
 * log-odds that the cell is an obstacle.
 *
 * @param obstacles [maps][height][width]
 */
FORESIM_API foresim_status foresim_trainer_classify(foresim_trainer *trainer, const float *images,
                                                    size_t images_length, const uint8_t *obstacles,
                                                    size_t obstacles_length);

/* ---- Inverse reinforcement learning from demonstrations, for a cost planner ---- */

/**
 * For a host that chooses each batch of runs itself, as from a new map each time. This trains the
 * network alone. To learn from logs, see demos.h, which also checks them and learns their site.
 */
typedef struct foresim_following_config {
    uint32_t struct_size;
    uint32_t shards; /**< The most threads that can share a batch, 1 to 256. Default 4. */

    /**
     * A trip is learned whole if it fits in a square of three times this many of the network's
     * cells, and of 512 at most. A larger one is taken in pieces. Each shard's memory grows with
     * that square. 4 to 512. Default 64.
     */
    uint32_t window;
    float clip; /**< The gradient's largest norm; 0 for no limit. Default 1. */

    /**
     * What to assume of moves that the runs say nothing about, 0 to 10. At 0, the default, such a
     * move costs its plain length. Above 0, all costs around a run are pressed upward this hard,
     * and only the runs hold them down. So the model can learn walls that only the features show.
     */
    float caution;
    uint32_t reserved;
    uint64_t seed; /**< For where large trips are cut, and where caution presses. Default 0. */
} foresim_following_config;

FORESIM_API foresim_status foresim_following_config_init(foresim_following_config *config,
                                                         size_t size);

/** @return FORESIM_ERROR_UNSUPPORTED unless the planner has a cost network. */
FORESIM_API foresim_status foresim_trainer_create_following(foresim_planner *planner,
                                                            const foresim_following_config *config,
                                                            foresim_trainer **trainer);

/**
 * Compute the gradient that makes runs on a plan's map the cheapest routes, averaged over their
 * length in the network's cells.
 *
 * A run is a path of cells or a log of noisy poses, or any piece of one. It is cut into trips where
 * it jumps or turns back, and a trip that runs through walls is left out. The time taken depends on
 * the ground that the trips span and not on the map's size. The plan need not be solved, and its
 * radius is ignored. It may belong to another planner with the same moves and channels.
 *
 * @param poses [poses][2], in the plan's frame: one run after another.
 * @param run_sizes [runs]: the poses in each.
 * @return FORESIM_NO_ROUTE, with no gradient waiting, if the runs hold no trip to learn from.
 */
FORESIM_API foresim_status foresim_trainer_follow(foresim_trainer *trainer,
                                                  const foresim_plan *plan, const double *poses,
                                                  size_t poses_length, const size_t *run_sizes,
                                                  size_t runs);

/* ---- Actor-critic, for a policy ---- */

/** A batch is one whole episode in each slot. */
typedef struct foresim_actor_critic_config {
    uint32_t struct_size;
    uint32_t slots;        /**< 1 to 65,536. Default 128. */
    uint32_t max_steps;    /**< A longer episode is timed out here, 1 to 65,536. Default 30. */
    uint32_t shards;       /**< The most threads that can share a batch, 1 to 256. Default 4. */
    uint32_t replay_size;  /**< Successes kept for the imaginer, 1 to 1,048,576. Default 2048. */
    uint32_t replay_batch; /**< Successes drawn for each update, 1 to 65,536. Default 128. */
    float discount;        /**< 0 to 1. Default 0.97. */
    float trace_decay;     /**< The lambda of GAE, 0 to 1. Default 0.7. */
    float entropy_weight;  /**< Default 0.04. */
    float value_weight;    /**< Default 0.15. */
    float clip;            /**< The gradient's largest norm; 0 for no limit. Default 1. */

    /**
     * Reward shaping that favours short episodes, 0 to 0.15. Default 0: rewards count as given.
     *
     * Above 0, only a success's reward counts, multiplied by 1 - haste log(steps), and a time-out
     * is a failure. As in SPL, a wasted step matters less in a longer search, so a batch can mix
     * short searches and long ones.
     */
    float haste;
    uint64_t seed; /**< For actions and replay draws. Default 0. */

    /**
     * For training on several machines: this is trainer number `rank`, from 0, of `ranks`. Its
     * random draws are those of its share of one trainer with `ranks` times the slots. Default 0
     * of 1.
     */
    uint32_t rank, ranks;
} foresim_actor_critic_config;

FORESIM_API foresim_status foresim_actor_critic_config_init(foresim_actor_critic_config *config,
                                                            size_t size);

FORESIM_API foresim_status foresim_trainer_create_actor_critic(
    foresim_policy *policy, const foresim_actor_critic_config *config, foresim_trainer **trainer);

/**
 * Choose the batch's next actions as foresim_agents_act does, and record them for the backward
 * pass.
 *
 * The first call after a backward pass begins a new episode in every slot. A finished slot gets
 * FORESIM_NO_ACTION. A slot that has just ended with FORESIM_TIMEOUT or FORESIM_SUCCESS_AT_LIMIT
 * must still be given its last observation. From that, the critic estimates the reward that was
 * missed.
 *
 * @param running Gets the number of slots that got an action. Step those and call
 *        foresim_trainer_record. At 0 the batch is complete.
 * @return FORESIM_ERROR_NUMERIC if the policy overflowed. The batch is then discarded.
 */
FORESIM_API foresim_status foresim_trainer_act(foresim_trainer *trainer, const float *observations,
                                               size_t observations_length, const uint8_t *masks,
                                               size_t masks_length, int32_t *actions,
                                               size_t actions_length, uint32_t *running);

/** The same for a continuous policy. `controls` is [slots][action_count]; 0 in finished slots. */
FORESIM_API foresim_status foresim_trainer_act_continuous(foresim_trainer *trainer,
                                                          const float *observations,
                                                          size_t observations_length,
                                                          float *controls, size_t controls_length,
                                                          uint32_t *running);

/**
 * Imitation learning: between an act and its record, say what a teacher would have done.
 *
 * In this step the policy learns to make the teacher's action likelier, and does not learn from the
 * reward. The host may therefore take either the teacher's action or the policy's.
 *
 * @param accepted [slots][action_count], nonzero for each right action. A slot with no right action
 *        is not taught.
 */
FORESIM_API foresim_status foresim_trainer_teach(foresim_trainer *trainer, const uint8_t *accepted,
                                                 size_t length);
FORESIM_API foresim_status foresim_trainer_teach_continuous(foresim_trainer *trainer,
                                                            const float *controls, size_t length);

/** Report each action's reward and outcome, [slots]. Slots that got no action are ignored. */
FORESIM_API foresim_status foresim_trainer_record(foresim_trainer *trainer, const float *rewards,
                                                  const uint8_t *outcomes, size_t slots);

/**
 * Collect a whole batch of episodes in `env`. Every slot of `env` must have just been reset.
 *
 * This gives the same bits as a loop of observe, act, step and record, and uses threads better. An
 * episode that reaches the trainer's `max_steps` is timed out in `env` too.
 *
 * @return FORESIM_ERROR_ARGUMENT as foresim_evaluate does. FORESIM_ERROR_NUMERIC if the policy
 *         overflowed; the batch is then discarded, and `env` must be reset.
 */
FORESIM_API foresim_status foresim_trainer_collect(foresim_trainer *trainer, foresim_env *env);

/**
 * Compute the gradient of a complete batch, averaged over its episodes.
 *
 * With ForeSIM this also stores each success's sub-goal, and computes the imaginer's gradient.
 *
 * A foresight trainer's batch is the episodes reviewed since its last backward pass, and a draw
 * from its replay. Either may be empty; if both are, the result is FORESIM_ERROR_STATE.
 */
FORESIM_API foresim_status foresim_trainer_backward(foresim_trainer *trainer);

/**
 * The successes are the entries that the latest backward pass has added to the replay buffer. This
 * gives their length in floats, which is 0 after the apply.
 */
FORESIM_API size_t foresim_trainer_successes_length(const foresim_trainer *trainer);

FORESIM_API foresim_status foresim_trainer_get_successes(const foresim_trainer *trainer,
                                                         float *successes, size_t length);

/**
 * Replace the entries that the latest backward pass added to the replay buffer with `successes`,
 * and compute the imagination's gradient again.
 *
 * Pass the successes of every rank, one after another, before averaging the gradients. All ranks
 * then hold the same replay buffer, so one rank's checkpoint can restore them all.
 */
FORESIM_API foresim_status foresim_trainer_set_successes(foresim_trainer *trainer,
                                                         const float *successes, size_t length);

/**
 * The critic's attention at the last step of a slot's episode, [*count], from the latest backward
 * pass. A capacity of `max_steps` always suffices.
 */
FORESIM_API foresim_status foresim_trainer_attention(const foresim_trainer *trainer, int32_t slot,
                                                     float *weights, size_t capacity,
                                                     size_t *count);

/* ---- Training an imagination module on the host's own agent ---- */

/**
 * Review each episode, and store each success with the sub-goal that its review found. Then call
 * foresim_trainer_backward and foresim_trainer_apply.
 */
typedef struct foresim_foresight_config {
    uint32_t struct_size;
    uint32_t max_steps;    /**< Of the longest episode, 1 to 65,536. Default 512. */
    uint32_t replay_size;  /**< Successes kept for the imaginer, 1 to 1,048,576. Default 2048. */
    uint32_t replay_batch; /**< Successes drawn for each update, 1 to 65,536. Default 128. */
    float discount;        /**< 0 to 1. Default 0.97. */
    float clip;            /**< The gradient's largest norm; 0 for no limit. Default 1. */
    uint64_t seed;         /**< For the critic's first weights and replay draws. Default 0. */
} foresim_foresight_config;

FORESIM_API foresim_status foresim_foresight_config_init(foresim_foresight_config *config,
                                                         size_t size);

/**
 * The trainer has a linear critic of its own, which checkpoints keep. Its gradient has the
 * imagination's weights first, then the critic's: `state_size` of them, and a bias.
 */
FORESIM_API foresim_status foresim_trainer_create_foresight(foresim_imagination *imagination,
                                                            const foresim_foresight_config *config,
                                                            foresim_trainer **trainer);

/**
 * Add one whole episode to the batch. A batch's first episode drops any waiting gradient.
 *
 * The critic reads each state plus its attention, and its squared error against the discounted
 * return teaches the attention. If a limit cut the episode short, the last state's value stands in
 * for the reward that it missed. The time taken grows with the square of `steps`.
 *
 * @param states [steps][state_size]: the states that the agent acted in, within a million of zero.
 * @param rewards [steps]: what each of those actions earned.
 * @param outcome Any but FORESIM_RUNNING.
 * @param subgoal Gets the index of the state that the last step attends to most. May be NULL.
 */
FORESIM_API foresim_status foresim_trainer_review(foresim_trainer *trainer, const float *states,
                                                  size_t states_length, const float *rewards,
                                                  size_t steps, uint32_t outcome, size_t *subgoal);

/**
 * Put a success in the replay buffer. If the buffer is full, this replaces the oldest entry.
 * foresim_trainer_discard does not remove it.
 *
 * The imaginer learns to predict `subgoal`, [state_size], from `first_state` and `goal`.
 * `goal` may be NULL if the goal size is 0.
 */
FORESIM_API foresim_status foresim_trainer_store(foresim_trainer *trainer, const float *first_state,
                                                 size_t state_length, const float *goal,
                                                 size_t goal_length, const float *subgoal,
                                                 size_t subgoal_length);

/* ---- Every trainer ---- */

FORESIM_API void foresim_trainer_destroy(foresim_trainer *trainer);

/** Forget the batch under way or the waiting gradient, if there is one. */
FORESIM_API foresim_status foresim_trainer_discard(foresim_trainer *trainer);

/** The model's weight count, plus the critic's for a foresight trainer. 0 for NULL. */
FORESIM_API size_t foresim_trainer_gradient_length(const foresim_trainer *trainer);

/** The gradient that waits to be applied. */
FORESIM_API foresim_status foresim_trainer_get_gradient(const foresim_trainer *trainer,
                                                        float *gradient, size_t length);
FORESIM_API foresim_status foresim_trainer_set_gradient(foresim_trainer *trainer,
                                                        const float *gradient, size_t length);

/**
 * Clip the gradient and take one Adam step.
 *
 * The attention, the imaginer and the other weights are each clipped by their own norm.
 *
 * @return FORESIM_ERROR_NUMERIC if the gradient or its norm is not finite. The weights are then
 *         as they were: discard the gradient, or go on with the next batch.
 */
FORESIM_API foresim_status foresim_trainer_apply(foresim_trainer *trainer, float learning_rate);

/**
 * Totals since training began, then means over the latest batch; 0 where they do not apply.
 *
 * For PPO a batch is a rollout. `success` and `reward` are of the latest one in which an episode
 * ended, and the other means are of the latest minibatch.
 */
typedef struct foresim_progress {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t batches;
    uint64_t updates;
    uint64_t steps;  /**< Actions taken or reviewed, or maps or runs trained on. */
    double loss;     /**< The loss, without the imaginer's part. */
    double accuracy; /**< The share of labelled moves that score best. 0 for following. */
    double success;
    double reward;  /**< Of an episode, undiscounted. */
    double entropy; /**< Of a step. */
    double imagination_loss;
    double divergence; /**< PPO's estimate of KL(the policy that acted, the present one). */
} foresim_progress;

FORESIM_API foresim_status foresim_trainer_get_progress(const foresim_trainer *trainer,
                                                        foresim_progress *progress, size_t size);

/**
 * Save a checkpoint after an apply: weights, optimiser, replay and counters. The file is replaced
 * in one step. `note`, which may be NULL, is the host's own text, kept as the metadata `note`.
 */
FORESIM_API foresim_status foresim_trainer_save_file(const foresim_trainer *trainer,
                                                     const char *note, const char *path);

/** Save a checkpoint to memory. With NULL `bytes` and no capacity, this only gives the size. */
FORESIM_API foresim_status foresim_trainer_save(const foresim_trainer *trainer, const char *note,
                                                void *bytes, size_t capacity, size_t *size);

/**
 * Resume from a checkpoint. This overwrites the model's weights.
 *
 * The host may change the config's float settings and `replay_batch`. If it does not, training
 * continues with the same bits as if it had never stopped. A checkpoint of a cost planner that
 * counts cells, as all of version 1.0 do, sets the planner's `cell_size` to 0.
 *
 * @return FORESIM_ERROR_FORMAT if the architecture or any other setting differs.
 */
FORESIM_API foresim_status foresim_trainer_restore(foresim_trainer *trainer,
                                                   const foresim_archive *checkpoint);

/**
 * Run each episode that is under way in `env` to its end. `agents` must have as many slots as
 * `env`.
 *
 * @return FORESIM_ERROR_ARGUMENT if the policy would misread `env`: their layouts, sizes, images,
 *         detections or cell sizes differ, or the policy has a VIN and `env` shows no map.
 *         FORESIM_ERROR_NUMERIC if an agent overflowed, as in foresim_agents_act; some episodes are
 *         then left unfinished.
 */
FORESIM_API foresim_status foresim_evaluate(foresim_agents *agents, foresim_env *env);

#ifdef __cplusplus
}
#endif

#endif
