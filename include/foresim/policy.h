/**
 * A recurrent actor-critic, and the agents that act with it.
 *
 * A policy holds the weights, and all threads can share it. An agents handle holds the memory of a
 * batch of agents, one in each slot.
 *
 * An observation is a vector of floats. Its last `goal_size` values say what to look for, and must
 * stay the same through an episode. It may begin with an image, which the policy reads through
 * convolutions. A policy with a `scaling` takes observations in any units. One without learns best
 * from values between -1 and 1, and refuses any value whose magnitude is over a million.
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

/** What follows each of a policy's dense layers. */
enum {
    FORESIM_ACTIVATION_RELU = 0,
    FORESIM_ACTIVATION_TANH = 1
};

/** The defaults fit the built-in object-goal environment. */
typedef struct foresim_policy_config {
    uint32_t struct_size;
    uint32_t observation_size; /**< Including image and goal, 1 to 4,194,304. Default 154. */
    uint32_t goal_size;        /**< 0 to 1024. Default 22. */
    uint32_t action_count;     /**< 1 to 1024. Default 6. */
    uint32_t encoder_size;     /**< 1 to 4096. Default 128. */
    uint32_t state_size;       /**< Of the LSTM, 1 to 1024. Default 96. */
    uint32_t head_size;        /**< Of the last hidden layer, to 1024; 0 for none. Default 64. */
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
     * How many square convolutions the image goes through, each followed by a ReLU: 1 to 8. The
     * goal shifts each filter's bias, so that a filter can look for the present target.
     *
     * The default, 0, chooses the layers by the image's shorter side. As (filters, kernel, stride):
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
     * The context is the values just before the goal, such as the last action. They shift the
     * filters' biases as the goal does. 0 to 1024, and 0 without an image. Default 0.
     */
    uint32_t context_size;

    /**
     * The table of detections that ORG's object relation graph reads, as [detection_count]
     * [detection_size + appearance_size]. The table follows the image, or begins the observation if
     * there is no image. The goal flags the target's row, so `goal_size` must equal
     * `detection_count`. Default 0 for all three: no graph.
     */
    uint32_t detection_count;  /**< The number of classes, 1 to 256. */
    uint32_t detection_size;   /**< Such as a box and a confidence, 1 to 64. */
    uint32_t appearance_size;  /**< 0 to 4096. With 0, the graph mixes the detections. */
    uint32_t node_hidden_size; /**< Of the layer that reduces each class, 1 to 1024. Default 16. */
    uint32_t node_size;        /**< The graph's outputs for each class, 1 to 256. Default 8. */

    /**
     * SAVN's adaptation. Every `adaptation_steps` steps, an agent takes one step of gradient
     * descent on its own copy of the weights. It descends a learned loss that needs no reward, so
     * it adapts both in training and afterwards. A reset drops the copy. The default is
     * FORESIM_ADAPT_NONE, with which the next three fields are ignored.
     */
    uint32_t adaptation;
    uint32_t adaptation_steps; /**< 1 to 256. Default 6. */
    uint32_t adaptation_count; /**< The most adaptations in an episode, 1 to 65,536. Default 4. */
    float adaptation_rate;     /**< 0 to 100. Default 0.0001. */

    /* A policy that adapts cannot be reactive or continuous, hold a VIN, or be a mapper. */

    /** 1 puts a dense layer in place of the LSTM, so that an agent has no memory. Default 0. */
    uint32_t reactive;

    /**
     * With 1, an action is `action_count` real numbers. They are drawn from a normal distribution
     * whose means are the logits, and whose standard deviations are learned. Default 0.
     */
    uint32_t continuous;

    /**
     * Above 0, the policy holds a Value Iteration Network (VIN) with this many iterations, up to
     * 4096. Default 0.
     *
     * The VIN plans on the image's first two channels, which are the obstacles and the goal,
     * whenever those change. The two values after the image must be the agent's column and row,
     * scaled to run from 0 to 1. Such a policy gets no default convolutions, and takes no
     * detections.
     */
    uint32_t vin_iterations;
    uint32_t vin_channels; /**< The channels of the VIN's Q, 1 to 256. Default 10. */

    /**
     * What the policy reads of the VIN's plan. At 0, the default, the logits come only from Q in
     * the agent's cell, and `imagine` must be 0. With an odd number up to 31, the encoder gets a
     * square patch of V around that cell, with this many cells a side.
     */
    uint32_t patch_size;

    /**
     * Above 0, the agent is a mapper: it builds a square occupancy grid with this many cells a
     * side, 64 to 1024. Default 0. The agent starts in the middle. When its rays could reach
     * within 8 cells of the edge, the map scrolls, and forgets what leaves it.
     *
     * With `imagine` 1, a mapper has a success predictor, the spatial head, that chooses where to
     * search. With 0, it goes to the nearest frontier.
     *
     * A mapper's first three actions move one cell ahead, turn left by 45 degrees, and turn right
     * by 45 degrees. Its goal is one of `goal_size` classes, one-hot. An observation holds, in
     * order:
     *
     * - for each class, [confidence, x, y, width, height] of one box, or zeros. x and y run from -1
     *   to 1, rightward and upward. Width and height are fractions of the square view's side;
     * - for each ray, from left to right, how many metres the agent could walk along it;
     * - the odometry since the last step: metres moved ahead, metres moved to the right, and
     *   radians turned clockwise. At the first step, the turn is the agent's heading on the
     *   map. In a world of tiles, give pi / 4 there if the agent faces along a diagonal;
     * - the camera's pitch, in radians downward;
     * - with `has_distances`, for each class, the metres along the floor to the near side of its
     *   box's object, or 0 if that is not known;
     * - any further values, and then the goal.
     */
    uint32_t map_size;
    uint32_t cell_millimetres;  /**< One move's length, 10 to 10,000. Default 250. */
    uint32_t ray_count;         /**< 2 to 1024. Default 9. */
    uint32_t ray_degrees;       /**< From the first ray to the last, 1 to 360. Default 180. */
    uint32_t range_millimetres; /**< The rays' reach, up to a fifth of the map. Default 2500. */
    uint32_t view_degrees;      /**< The camera's field of view, 1 to 170. Default 90. */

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

    /** 1 if a mapper's detections carry distances, as a depth camera's do. Default 0. */
    uint32_t has_distances;

    uint32_t activation; /**< A FORESIM_ACTIVATION_ constant. Default ReLU. */

    /**
     * Above 0, the critic is a network apart from the actor's. It reads the observation through two
     * layers of this size, up to 4096. That needs a plain vector, and `imagine` 0. At 0, the
     * default, the critic reads the actor's state.
     */
    uint32_t critic_size;

    /**
     * With 1, the policy takes observations and gives continuous actions in the host's own units:
     *
     *     input = clamp((observation - observation.mean) observation.scale, +-observation.clip)
     *     control = clamp(action.centre + action.unit output, action.low, action.high)
     *
     * Those are tensors of the model, saved with it. The scale begins at 0. PPO sets it and the
     * mean from what it observes, and counts that in `observation.count`.
     * foresim_policy_set_action_bounds sets the other four. Observations may be up to 1e37 in size.
     * Not for a mapper, a VIN or a relation graph. Default 0.
     */
    uint32_t scaling;

    /**
     * Above 0, an action is multi-discrete: it is this many choices, up to 32, each among its own
     * branch of the logits. The branches' sizes must add up to `action_count`. Default 0: one
     * choice among all the logits.
     */
    uint32_t branch_count;
    uint32_t branch_sizes[32];

    /**
     * The host's own description of the observations and actions, in at most 1 MiB, or NULL. It is
     * saved with the model, and the library does not read it. Default NULL.
     */
    const char *spaces;
} foresim_policy_config;

FORESIM_API foresim_status foresim_policy_config_init(foresim_policy_config *config, size_t size);

FORESIM_API foresim_status foresim_policy_create(foresim_context *context,
                                                 const foresim_policy_config *config,
                                                 foresim_policy **policy);

/** These four work as the planner's load and save calls do. A file includes the imagination. */
FORESIM_API foresim_status foresim_policy_load(foresim_context *context, const void *bytes,
                                               size_t size, foresim_policy **policy);
FORESIM_API foresim_status foresim_policy_load_file(foresim_context *context, const char *path,
                                                    foresim_policy **policy);
FORESIM_API foresim_status foresim_policy_save(const foresim_policy *policy, void *bytes,
                                               size_t capacity, size_t *size);
FORESIM_API foresim_status foresim_policy_save_file(const foresim_policy *policy, const char *path);

FORESIM_API void foresim_policy_destroy(foresim_policy *policy);

/** Get the architecture. Its text lives as long as the policy. A loaded policy's `seed` is 0. */
FORESIM_API foresim_status foresim_policy_get_config(const foresim_policy *policy,
                                                     foresim_policy_config *config, size_t size);

/**
 * Get a handle on the policy's own imagination module; destroy it when done.
 *
 * @return FORESIM_ERROR_STATE if the policy was made with `imagine` 0, or is a mapper.
 */
FORESIM_API foresim_status foresim_policy_imagination(foresim_policy *policy,
                                                      foresim_imagination **imagination);

/** All the weights, in the order of a trainer's gradient. The imagination's come last. */
FORESIM_API size_t foresim_policy_weight_count(const foresim_policy *policy);
FORESIM_API foresim_status foresim_policy_get_weights(const foresim_policy *policy, float *weights,
                                                      size_t length);
FORESIM_API foresim_status foresim_policy_set_weights(foresim_policy *policy, const float *weights,
                                                      size_t length);

/** Set one tensor by its name in the model's file, from finite values in PyTorch's layout. */
FORESIM_API foresim_status foresim_policy_set_tensor(foresim_policy *policy, const char *name,
                                                     const float *values, size_t length);

/**
 * Set the bounds of a continuous policy that has a `scaling`; each is [action_count].
 *
 * The network's outputs of -1 and 1 become the two bounds. A bound of 1e18 or more in size counts
 * as none. A control with only one bound, b, which excludes 0, gets the centre 2b and the unit |b|.
 */
FORESIM_API foresim_status foresim_policy_set_action_bounds(foresim_policy *policy,
                                                            const float *low, const float *high,
                                                            size_t length);

/* ---- Agents ---- */

typedef struct foresim_agents_config {
    uint32_t struct_size;
    uint32_t slots; /**< 1 to 1,048,576. Default 1. */

    /**
     * Divides the logits of discrete actions, or multiplies the variances of continuous ones. At 0
     * an agent takes the best action, or the mean. Default 0.5.
     */
    float temperature;

    /**
     * An ablation for a mapper with a success predictor: 1 shuffles the predicted chances among the
     * frontiers. Default 0.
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
 * If the policy's weights change, the next call uses the new ones, even within an episode. An agent
 * keeps its memory: its recurrent state, its map, and any weights that it has adapted.
 *
 * Weights can be finite and yet so large that an agent's state, sub-goal or logits overflow. That
 * agent then gets FORESIM_NO_ACTION and is reset, except that it keeps its random stream. Every
 * other slot acts as usual, and its action is valid.
 *
 * @param observations [slots][observation_size]
 * @param masks [slots][action_count], nonzero where allowed; NULL and 0 allow everything. A slot
 *        with nothing allowed skips the step, stays unchanged, and gets FORESIM_NO_ACTION.
 * @param actions [slots], or [slots][branch_count] if they are multi-discrete. A mask must then
 *        allow something in every branch, or the slot skips the step.
 * @return FORESIM_ERROR_NUMERIC if any agent overflowed. The message names the first such slot.
 */
FORESIM_API foresim_status foresim_agents_act(foresim_agents *agents, const float *observations,
                                              size_t observations_length, const uint8_t *masks,
                                              size_t masks_length, int32_t *actions,
                                              size_t actions_length);

/**
 * As foresim_agents_act, for a continuous policy. `controls` is [slots][action_count]. An agent
 * that overflows gets controls of 0, or the centres of their bounds.
 */
FORESIM_API foresim_status foresim_agents_act_continuous(foresim_agents *agents,
                                                         const float *observations,
                                                         size_t observations_length,
                                                         float *controls, size_t controls_length);

/** What foresim_agents_read can give, as of an agent's latest action. Zeros before its first. */
enum {
    FORESIM_AGENT_STATE = 0,    /**< The recurrent state, [state_size]. */
    FORESIM_AGENT_IMAGINED = 1, /**< The sub-goal, [state_size]; zeros if `imagine` is 0. */
    FORESIM_AGENT_LOGITS = 2,   /**< Before masks and temperature, [action_count]. */

    /* Only for a mapper. All but the pose are [map_size][map_size]. */
    FORESIM_AGENT_GROUND = 3,  /**< The occupancy grid: 0 is free, 1 blocked, and -1 unseen. */
    FORESIM_AGENT_OBJECTS = 4, /**< The class of the object believed to be there, or -1. */
    FORESIM_AGENT_HEAT = 5,    /**< The chance of success at or beyond each place; else 0. */
    FORESIM_AGENT_ROUTE = 6,   /**< 1 on the cells of the planned route. */
    FORESIM_AGENT_POSE = 7     /**< [3]: column, row, and radians from +row toward +column. */
};

/** Copy one of the arrays above out of an agent. */
FORESIM_API foresim_status foresim_agents_read(const foresim_agents *agents, int32_t slot,
                                               uint32_t what, float *values, size_t length);

/**
 * Give an agent that has just been reset a sub-goal, [state_size], in place of the one that it
 * would imagine. As an ablation, giving each agent another's shows whether the sub-goals are of any
 * use.
 */
FORESIM_API foresim_status foresim_agents_set_imagined(foresim_agents *agents, int32_t slot,
                                                       const float *imagined, size_t length);

/**
 * A snapshot is a copy of one agent, including its random stream and its adapted weights. It can be
 * restored into any slot of agents with the same policy.
 *
 * A restored agent keeps the sub-goal that it was saved with until its next reset, even if the
 * weights change. The bytes are only promised to suit this build of the library.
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
