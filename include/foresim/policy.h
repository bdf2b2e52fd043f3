/**
 * A recurrent actor-critic, and the agents that act with it.
 *
 * A policy holds weights and is shared by all threads. An agents handle holds the memory of a
 * batch of agents, one to a slot. An observation is a vector whose last `goal_size` values say
 * what to look for, and stay the same through an episode. Values learn best near -1 to 1, and are
 * refused beyond a million. An observation may begin with an image, which the policy learns to see
 * through convolutions.
 */
#ifndef FORESIM_POLICY_H
#define FORESIM_POLICY_H

#include <foresim/base.h>
#include <foresim/imagination.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct foresim_policy foresim_policy;
typedef struct foresim_agents foresim_agents;

/** Which weights an agent adapts within an episode, as SAVN does. */
enum {
    FORESIM_ADAPT_NONE = 0,
    FORESIM_ADAPT_HEAD = 1, /**< The layers between the LSTM and the logits. */
    FORESIM_ADAPT_ALL = 2   /**< The encoder and the LSTM too. */
};

/** The defaults fit the built-in object-goal environment. */
typedef struct foresim_policy_config {
    uint32_t struct_size;
    uint32_t observation_size; /**< With image and goal, 1 to 4,194,304. Default 154. */
    uint32_t goal_size;        /**< 0 to 1024. Default 22. */
    uint32_t action_count;     /**< 1 to 1024. Default 6. */
    uint32_t encoder_size;     /**< 1 to 4096. Default 128. */
    uint32_t state_size;       /**< Of the LSTM, 1 to 1024. Default 96. */
    uint32_t head_size;        /**< Of the layer before the actions, 1 to 1024. Default 64. */
    uint32_t imagine;          /**< 1 for ForeSIM, 0 for a plain actor-critic. Default 1. */
    uint32_t key_size;         /**< These three are as in foresim_imagination_config. */
    uint32_t layer_size;
    uint32_t bottleneck_size;
    float imagination_scale; /**< Multiplies the imagined state, 0 to 100. Default 0.1. */
    uint64_t seed;           /**< For the first weights. Default 0. */

    /**
     * Names what the observation's values mean, in at most 63 bytes. It is saved with the model,
     * so that a host can refuse one made for other sensors. Default "detector/1", which becomes
     * "custom" with another `observation_size`.
     */
    const char *layout;

    /**
     * The image that each observation begins with, as [height][width][channels]. The values after
     * it, if any, are a vector that ends with the goal. Sides are 1 to 4096 and channels 1 to
     * 1024. Default 0 for all three: no image.
     */
    uint32_t image_width;
    uint32_t image_height;
    uint32_t image_channels;

    /**
     * How many square convolutions, each with a ReLU, the image goes through: 1 to 8.
     * The goal shifts each filter's bias, so that a filter can look for what is asked for.
     *
     * The default, 0, chooses (filters, kernel, stride) by the image's shorter side:
     *
     *     48 or more  (16, 4, 4) (32, 4, 2) (32, 3, 2), and (32, 3, 2) if over 6 cells remain
     *     16 to 47    (16, 4, 2) (32, 3, 2) (32, 3, 2)
     *     under 16    (32, 1, 1) (32, 3, 1) (32, 3, 2), or as many of these as fit
     *
     * The layout "rgb/1" gets two pooled 1x1 layers. foresim_policy_get_config reports the choice.
     */
    uint32_t convolution_count;
    uint32_t filters[8]; /**< 1 to 512. Entries from `convolution_count` on are ignored. */
    uint32_t kernels[8]; /**< 1 to 64, and at most the shorter side of the layer's input. */
    uint32_t strides[8]; /**< 1 to 64. */
    uint32_t pools[8];   /**< The side of a max-pool after the layer, up to 16; 0 or 1 for none. */
    uint32_t padded;     /**< 1 puts kernel / 2 zeros around each input; kernels must be odd. */

    /**
     * How many values just before the goal, such as the last action, shift the filters as the goal
     * does: 0 to 1024, and 0 without an image. Default 0.
     */
    uint32_t context_size;

    /**
     * A table for ORG's object relation graph, as [detection_count][detection_size +
     * appearance_size]. It follows the image, or begins the observation if there is none. The goal
     * flags the target's row, so `goal_size` must equal `detection_count`. Default 0 for all
     * three: no graph.
     */
    uint32_t detection_count;  /**< Of classes, 1 to 256. */
    uint32_t detection_size;   /**< Such as a box and a confidence, 1 to 64. */
    uint32_t appearance_size;  /**< 0 to 4096. With 0, the graph mixes the detections. */
    uint32_t node_hidden_size; /**< Of the layer that reduces each class, 1 to 1024. Default 16. */
    uint32_t node_size;        /**< What each class is reduced to, 1 to 256. Default 8. */

    /**
     * Every `adaptation_steps` steps, in training and after it, an agent takes one step of gradient
     * descent on its own copy of the weights, down a learned loss that needs no reward. A reset
     * drops the copy. Default FORESIM_ADAPT_NONE, which ignores the other three.
     */
    uint32_t adaptation;
    uint32_t adaptation_steps; /**< 1 to 256. Default 6. */
    uint32_t adaptation_count; /**< The most in an episode, 1 to 65,536. Default 4. */
    float adaptation_rate;     /**< 0 to 100. Default 0.0001. */

    /* A policy that adapts can use none of the rest. */

    uint32_t
        reactive; /**< 1 has a dense layer in place of the LSTM, and so no memory. Default 0. */

    /**
     * 1 makes an action `action_count` real numbers, drawn around the logits from a normal
     * distribution whose deviations are learned. Default 0.
     */
    uint32_t continuous;

    /**
     * Above 0, up to 4096: the K of a Value Iteration Network inside the policy. It plans on the
     * image's first two channels, the obstacles and the goal, whenever they change. The two values
     * after the image are the agent's column and row, from 0 to 1. Such a policy has only the
     * convolutions that are listed, and no detections. Default 0.
     */
    uint32_t vin_iterations;
    uint32_t vin_channels; /**< Of Q, 1 to 256. Default 10. */

    /**
     * At 0, the default, the Q of the agent's cell alone gives the logits, and `imagine` must be 0.
     * Else the encoder gets a patch of V around that cell, with this odd side of up to 31.
     */
    uint32_t patch_size;

    /**
     * Above 0, from 64 to 1024: the agent is a mapper, whose square map has this many cells a side.
     * It starts a new map on straying map_size / 2 - 8 cells, less the rays' reach, from the
     * middle.
     *
     * `imagine` then gives it the spatial head; with 0 it goes to the nearest frontier. Default 0.
     *
     * Its first three actions move one cell ahead, and turn left and right by 45 degrees. Its goal
     * is one of `goal_size` classes, one-hot. An observation holds, in order:
     *
     * - for each class, [confidence, x, y, width, height] of one box, or zeros. x and y run from -1
     *   to 1, rightward and upward; the sizes are shares of the square view's;
     * - for each ray, from left to right, how many metres the agent could walk along it;
     * - since the last step: the metres moved ahead and to the right, and then the radians turned
     *   clockwise. At the first step, a turn other than 0 sets the heading on the map;
     * - the camera's pitch, in radians downward;
     * - any further values, and then the goal.
     */
    uint32_t map_size;
    uint32_t cell_millimetres;  /**< One move's length, 10 to 10,000. Default 250. */
    uint32_t ray_count;         /**< 2 to 1024. Default 9. */
    uint32_t ray_degrees;       /**< From the first ray to the last, 1 to 360. Default 180. */
    uint32_t range_millimetres; /**< The rays' reach, up to a fifth of the map. Default 2500. */
    uint32_t view_degrees;      /**< Of the camera, 1 to 170. Default 90. */

    /**
     * How far a mapper will detour for a likelier place: 1 to 100. A place scores
     * chance * exp(-steps / patience). Default 10.
     */
    uint32_t patience;
    uint32_t reserved;

    /**
     * How many layers of ORG's graph act across the classes: 1 to 8. Default 4, as in its authors'
     * code. A config whose `struct_size` ends before this field has a depth of 1.
     */
    uint32_t graph_depth;
    uint32_t reserved2;
} foresim_policy_config;

FORESIM_API foresim_status foresim_policy_config_init(foresim_policy_config *config, size_t size);

FORESIM_API foresim_status foresim_policy_create(foresim_context *context,
                                                 const foresim_policy_config *config,
                                                 foresim_policy **policy);

/** These four work as the planner's do. The file includes the imagination module. */
FORESIM_API foresim_status foresim_policy_load(foresim_context *context, const void *bytes,
                                               size_t size, foresim_policy **policy);
FORESIM_API foresim_status foresim_policy_load_file(foresim_context *context, const char *path,
                                                    foresim_policy **policy);
FORESIM_API foresim_status foresim_policy_save(const foresim_policy *policy, void *bytes,
                                               size_t capacity, size_t *size);
FORESIM_API foresim_status foresim_policy_save_file(const foresim_policy *policy, const char *path);

FORESIM_API void foresim_policy_destroy(foresim_policy *policy);

/** The architecture; `layout` lives as long as the policy. A loaded policy's `seed` is 0. */
FORESIM_API foresim_status foresim_policy_get_config(const foresim_policy *policy,
                                                     foresim_policy_config *config, size_t size);

/**
 * Get a handle on the policy's own imagination module; destroy it when done.
 *
 * @return FORESIM_ERROR_STATE if the policy was made with `imagine` 0, or is a mapper.
 */
FORESIM_API foresim_status foresim_policy_imagination(foresim_policy *policy,
                                                      foresim_imagination **imagination);

/** All weights, the imagination's last, in the order of a trainer's gradient. */
FORESIM_API size_t foresim_policy_weight_count(const foresim_policy *policy);
FORESIM_API foresim_status foresim_policy_get_weights(const foresim_policy *policy, float *weights,
                                                      size_t length);
FORESIM_API foresim_status foresim_policy_set_weights(foresim_policy *policy, const float *weights,
                                                      size_t length);

/** Set one tensor by its name in the model's file, from finite values in PyTorch's layout. */
FORESIM_API foresim_status foresim_policy_set_tensor(foresim_policy *policy, const char *name,
                                                     const float *values, size_t length);

/* ---- Agents ---- */

typedef struct foresim_agents_config {
    uint32_t struct_size;
    uint32_t slots; /**< 1 to 1,048,576. Default 1. */
    float
        temperature; /**< Divides logits, or multiplies variances; 0 draws nothing. Default 0.5. */

    /** A control: 1 deals a mapper's imagined chances out at random among its frontiers. Default 0.
     */
    uint32_t shuffle;
} foresim_agents_config;

FORESIM_API foresim_status foresim_agents_config_init(foresim_agents_config *config, size_t size);

/** Create a batch of agents, reset as by a seed of 0. */
FORESIM_API foresim_status foresim_agents_create(foresim_policy *policy,
                                                 const foresim_agents_config *config,
                                                 foresim_agents **agents);
FORESIM_API void foresim_agents_destroy(foresim_agents *agents);

/**
 * Begin an episode: forget everything, and draw actions from `seed`.
 *
 * With FORESIM_ALL_SLOTS, slot i gets foresim_seed(seed, i).
 */
FORESIM_API foresim_status foresim_agents_reset(foresim_agents *agents, int32_t slot,
                                                uint64_t seed);

/**
 * Choose an action for each slot. A batch acts exactly as its agents would one by one.
 *
 * New weights count from the next call, even within an episode. An agent keeps its memory: its
 * recurrent state, its map, and any weights that it has adapted.
 *
 * @param observations [slots][observation_size]
 * @param masks [slots][action_count], nonzero where allowed; NULL and 0 allow everything. A slot
 *        with nothing allowed sits the step out, unchanged, and gets FORESIM_NO_ACTION.
 * @param actions [slots]
 */
FORESIM_API foresim_status foresim_agents_act(foresim_agents *agents, const float *observations,
                                              size_t observations_length, const uint8_t *masks,
                                              size_t masks_length, int32_t *actions,
                                              size_t actions_length);

/** The same for a continuous policy, whose `controls` are [slots][action_count]. */
FORESIM_API foresim_status foresim_agents_act_continuous(foresim_agents *agents,
                                                         const float *observations,
                                                         size_t observations_length,
                                                         float *controls, size_t controls_length);

/** What an agent had in mind at its latest action; zeros before its first. */
enum {
    FORESIM_AGENT_STATE = 0, /**< The recurrent state, [state_size]. */
    FORESIM_AGENT_IMAGINED =
        1,                    /**< The imagined sub-goal, [state_size]; zeros if `imagine` is 0. */
    FORESIM_AGENT_LOGITS = 2, /**< Before masks and temperature, [action_count]. */

    /* A mapper's. Its map is [map_size][map_size], and it starts in the middle. */
    FORESIM_AGENT_GROUND = 3,  /**< 0 on free cells, 1 on blocked ones, and -1 on the unseen. */
    FORESIM_AGENT_OBJECTS = 4, /**< The class of an object that it believes in, or -1. */
    FORESIM_AGENT_HEAT = 5,    /**< The chance that success lies at or beyond each place; else 0. */
    FORESIM_AGENT_ROUTE = 6,   /**< 1 on the cells of its plan. */
    FORESIM_AGENT_POSE = 7 /**< [3]: its column, its row, and radians from +row toward +column. */
};

FORESIM_API foresim_status foresim_agents_read(const foresim_agents *agents, int32_t slot,
                                               uint32_t what, float *values, size_t length);

/**
 * Give a slot that was just reset its sub-goal, [state_size], in place of what it would imagine.
 * Handing each agent another's shows whether the imagination carries anything.
 */
FORESIM_API foresim_status foresim_agents_set_imagined(foresim_agents *agents, int32_t slot,
                                                       const float *imagined, size_t length);

/**
 * Copy one agent, random stream and adapted weights included, out of its slot or into any slot of
 * the same policy.
 *
 * The bytes suit only this build of the library.
 */
FORESIM_API size_t foresim_agents_snapshot_size(const foresim_agents *agents);
FORESIM_API foresim_status foresim_agents_get_snapshot(const foresim_agents *agents, int32_t slot,
                                                       void *bytes, size_t size);
FORESIM_API foresim_status foresim_agents_set_snapshot(foresim_agents *agents, int32_t slot,
                                                       const void *bytes, size_t size);

#ifdef __cplusplus
}
#endif

#endif
