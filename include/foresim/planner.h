/**
 * Planners and their plans.
 *
 * A planner holds weights and is shared; a plan holds one map, its goals and the values found for
 * them. Maps are row-major bytes, nonzero where blocked. A cell is (x, y): column, then row from
 * the top. Moves 0 to 7 are N, S, E, W, NE, NW, SE, SW; a four-move planner has the first four.
 */
#ifndef FORESIM_PLANNER_H
#define FORESIM_PLANNER_H

#include <foresim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct foresim_planner foresim_planner;
typedef struct foresim_plan foresim_plan;

/** The Value Iteration Network of Tamar et al. (2016). The sizes are theirs for 16x16 maps. */
typedef struct foresim_vin_config {
    uint32_t struct_size;
    uint32_t iterations; /**< K, 1 to 4096: how many cells value travels. Default 20. */
    uint32_t features;   /**< Channels between the map and its reward, 1 to 4096. Default 150. */
    uint32_t channels;   /**< Q channels, 1 to 256. Default 10. */
    uint32_t moves;      /**< 4 or 8. Default 8. */
    uint32_t corners;    /**< Default FORESIM_CORNERS_ALLOW. */

    /**
     * 1, the default, starts one Q channel for each move as that move's step, which trains far
     * more reliably. 0 starts from small noise alone, as the paper does.
     */
    uint32_t move_prior;
    uint32_t reserved;
    uint64_t seed; /**< For the first weights. Default 0. */
} foresim_vin_config;

FORESIM_API foresim_status foresim_vin_config_init(foresim_vin_config *config, size_t size);

/** Create an untrained VIN. Its weights serve maps of any width and height. */
FORESIM_API foresim_status foresim_planner_create_vin(foresim_context *context,
                                                      const foresim_vin_config *config,
                                                      foresim_planner **planner);

/**
 * Load a saved planner, or a VIN from PyTorch: the tensors h.weight, h.bias, r.weight, q.weight, w
 * and fc.weight, with K in the metadata as `k`.
 *
 * @return FORESIM_ERROR_FORMAT if the file is cut, altered or holds something else.
 */
FORESIM_API foresim_status foresim_planner_load(foresim_context *context, const void *bytes,
                                                size_t size, foresim_planner **planner);
FORESIM_API foresim_status foresim_planner_load_file(foresim_context *context, const char *path,
                                                     foresim_planner **planner);

/** Write the model to `bytes` and its length to `size`. With NULL and 0, only measure it. */
FORESIM_API foresim_status foresim_planner_save(const foresim_planner *planner, void *bytes,
                                                size_t capacity, size_t *size);

/** Replace `path` in one step: after a failure or a crash, an earlier file is still whole. */
FORESIM_API foresim_status foresim_planner_save_file(const foresim_planner *planner,
                                                     const char *path);

FORESIM_API void foresim_planner_destroy(foresim_planner *planner);

/** The architecture. A loaded planner reports the default `move_prior` and `seed`. */
FORESIM_API foresim_status foresim_planner_get_vin_config(const foresim_planner *planner,
                                                          foresim_vin_config *config, size_t size);

/** The weights as one vector, in the order of a trainer's gradient. The count is 0 for NULL. */
FORESIM_API size_t foresim_planner_weight_count(const foresim_planner *planner);
FORESIM_API foresim_status foresim_planner_get_weights(const foresim_planner *planner,
                                                       float *weights, size_t length);
FORESIM_API foresim_status foresim_planner_set_weights(foresim_planner *planner,
                                                       const float *weights, size_t length);

/** Create a plan for maps of `width` by `height` cells, each 1 to 4096. All cells start free. */
FORESIM_API foresim_status foresim_plan_create(foresim_planner *planner, uint32_t width,
                                               uint32_t height, foresim_plan **plan);
FORESIM_API void foresim_plan_destroy(foresim_plan *plan);

/** Set the map, [height][width]. The plan then needs solving again. */
FORESIM_API foresim_status foresim_plan_set_map(foresim_plan *plan, const uint8_t *obstacles,
                                                size_t length);

/** Set one goal or more, [goals][2]. The plan then needs solving again. */
FORESIM_API foresim_status foresim_plan_set_goals(foresim_plan *plan, const int32_t *cells,
                                                  size_t length);

/**
 * Compute a value and a move for every cell, with the planner's present weights.
 *
 * @return FORESIM_ERROR_STATE if no goal is set, FORESIM_ERROR_ARGUMENT if one is blocked, and
 *         FORESIM_ERROR_NUMERIC if the values overflow, which leaves the plan unsolved.
 */
FORESIM_API foresim_status foresim_plan_solve(foresim_plan *plan);

/** The value of each cell, [height][width]. Higher is better. */
FORESIM_API foresim_status foresim_plan_values(const foresim_plan *plan, float *values,
                                               size_t length);

/** The score of each move in each cell, [moves][height][width]. */
FORESIM_API foresim_status foresim_plan_logits(const foresim_plan *plan, float *logits,
                                               size_t length);

/** The best-scored move in each cell, [height][width]. Nothing keeps it off obstacles. */
FORESIM_API foresim_status foresim_plan_moves(const foresim_plan *plan, uint8_t *moves,
                                              size_t length);

/**
 * Follow the plan from (x, y) to a goal.
 *
 * Writes `*count` cells to `cells`, [count][2], from start to goal. `capacity` counts integers;
 * two for each cell of the map always suffice. The route never enters a blocked cell.
 *
 * @return FORESIM_NO_ROUTE, with a count of 0, if the start is blocked or the moves collide or
 *         go round in a circle.
 */
FORESIM_API foresim_status foresim_plan_path(const foresim_plan *plan, int32_t x, int32_t y,
                                             int32_t *cells, size_t capacity, size_t *count);

#ifdef __cplusplus
}
#endif

#endif
