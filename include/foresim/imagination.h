/**
 * ForeSIM's imagination module (Moghaddam et al., 2021).
 *
 * The module has two parts. After an episode, its attention weighs the agent's recurrent states,
 * and the state with the largest weight is called the sub-goal. At the start of an episode, its
 * imaginer predicts that sub-goal from the first state and the goal.
 *
 * A policy has a module of its own, which trains along with it: see foresim_policy_imagination. To
 * train a module on the states of any other agent, use foresim_trainer_create_foresight. Any input
 * whose magnitude is over a million is refused.
 */
#ifndef FORESIM_IMAGINATION_H
#define FORESIM_IMAGINATION_H

#include <foresim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct foresim_imagination foresim_imagination;

typedef struct foresim_imagination_config {
    uint32_t struct_size;
    uint32_t state_size;      /**< 1 to 1024. Default 96. */
    uint32_t goal_size;       /**< 0 to 1024. Default 0. */
    uint32_t key_size;        /**< Of the attention's queries and keys, 1 to 256. Default 32. */
    uint32_t layer_size;      /**< Of the imaginer's outer layers, 1 to 256. Default 64. */
    uint32_t bottleneck_size; /**< Of the imaginer's middle layer, 1 to 256. Default 16. */
    uint64_t seed;            /**< For the first weights. Default 0. */
} foresim_imagination_config;

FORESIM_API foresim_status foresim_imagination_config_init(foresim_imagination_config *config,
                                                           size_t size);

FORESIM_API foresim_status foresim_imagination_create(foresim_context *context,
                                                      const foresim_imagination_config *config,
                                                      foresim_imagination **imagination);

/** These four work as the planner's load and save calls do. */
FORESIM_API foresim_status foresim_imagination_load(foresim_context *context, const void *bytes,
                                                    size_t size, foresim_imagination **imagination);
FORESIM_API foresim_status foresim_imagination_load_file(foresim_context *context, const char *path,
                                                         foresim_imagination **imagination);
FORESIM_API foresim_status foresim_imagination_save(const foresim_imagination *imagination,
                                                    void *bytes, size_t capacity, size_t *size);
FORESIM_API foresim_status foresim_imagination_save_file(const foresim_imagination *imagination,
                                                         const char *path);

FORESIM_API void foresim_imagination_destroy(foresim_imagination *imagination);

FORESIM_API foresim_status foresim_imagination_get_config(const foresim_imagination *imagination,
                                                          foresim_imagination_config *config,
                                                          size_t size);

/**
 * The attention's weights, then the imaginer's. The count is 0 for NULL. A foresight trainer's
 * gradient has the same order, with its critic's weights after these.
 */
FORESIM_API size_t foresim_imagination_weight_count(const foresim_imagination *imagination);
FORESIM_API foresim_status foresim_imagination_get_weights(const foresim_imagination *imagination,
                                                           float *weights, size_t length);
FORESIM_API foresim_status foresim_imagination_set_weights(foresim_imagination *imagination,
                                                           const float *weights, size_t length);

/** Set one tensor by its name in the model's file, from finite values in PyTorch's layout. */
FORESIM_API foresim_status foresim_imagination_set_tensor(foresim_imagination *imagination,
                                                          const char *name, const float *values,
                                                          size_t length);

/** Predict the sub-goal, [state_size], from an episode's first state and its goal. */
FORESIM_API foresim_status foresim_imagination_imagine(const foresim_imagination *imagination,
                                                       const float *first_state,
                                                       size_t state_length, const float *goal,
                                                       size_t goal_length, float *imagined,
                                                       size_t imagined_length);

/**
 * Compute the attention that an episode's last state pays to each of its states.
 *
 * @param states [steps][state_size]
 * @param weights [steps]: gets the attention, which sums to 1.
 * @param subgoal Gets the index of the largest weight. May be NULL.
 */
FORESIM_API foresim_status foresim_imagination_attend(const foresim_imagination *imagination,
                                                      const float *states, size_t states_length,
                                                      float *weights, size_t steps,
                                                      size_t *subgoal);

#ifdef __cplusplus
}
#endif

#endif
