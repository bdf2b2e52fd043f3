/**
 * Planners and their plans.
 *
 * A planner holds weights and is shared. It is a Value Iteration Network (VIN) or a cost planner.
 * A plan holds goals on a map, and the values found for them; a search allocates nothing. It
 * has a map of its own, or shares one with other plans: see terrain.h.
 *
 * Arrays are row-major. Moves 0 to 7 change (column, row) by (0, -1), (0, 1), (1, 0), (-1, 0),
 * (1, -1), (-1, -1), (1, 1) and (-1, 1); a four-move planner has the first four.
 */
#ifndef FORESIM_PLANNER_H
#define FORESIM_PLANNER_H

#include <foresim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Planners ---- */

typedef struct foresim_planner foresim_planner;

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

    /**
     * Above 0, up to 4096, makes a hierarchical VIN: it first plans at half the resolution, for
     * this many iterations. Default 0.
     */
    uint32_t coarse_iterations;

    /** 1 predicts each cell's transitions from the obstacles around it. Default 0. */
    uint32_t transitions;

    /**
     * 1 ties the kernels over the square's eight symmetries, so that a turned or mirrored map gets
     * the same plan. This needs 8 channels or more. Weights that you set are averaged over the
     * symmetries. Default 0.
     */
    uint32_t symmetric;
    uint64_t seed; /**< For the first weights. Default 0. */
} foresim_vin_config;

FORESIM_API foresim_status foresim_vin_config_init(foresim_vin_config *config, size_t size);

/** Create an untrained VIN. Its weights serve maps of any width and height. */
FORESIM_API foresim_status foresim_planner_create_vin(foresim_context *context,
                                                      const foresim_vin_config *config,
                                                      foresim_planner **planner);

/**
 * A cost planner: value iteration run to its fixed point, so its routes are exact on a map of any
 * size. A small network prices each move, and is trained by inverse reinforcement learning.
 */
typedef struct foresim_costs_config {
    uint32_t struct_size;
    uint32_t moves;   /**< 4 or 8. Default 8. */
    uint32_t corners; /**< Default FORESIM_CORNERS_FORBID. */
    uint32_t hidden;  /**< The network's units, up to 256. Default 16. With 0, cost is length. */
    uint32_t reach;   /**< How many cells away it sees walls, up to 128. Default 24. */

    /** How many planes of foresim_plan_set_features the network sees, up to 64. Default 0. */
    uint32_t channels;

    /**
     * 1 tells the network which way each move points. With 0, the default, a turned map gets the
     * same costs, turned.
     */
    uint32_t compass;
    uint32_t reserved;
    uint64_t seed; /**< For the first weights. Default 0. */

    /**
     * The network's cell, in metres; `reach` counts these. A finer map is seen in blocks of about
     * this size, so one model serves any resolution. On a map with no resolution, the network's
     * cells are the map's. With 0 they are on every map, as in the models of 1.0. Default 0.2.
     */
    double cell_size;
} foresim_costs_config;

FORESIM_API foresim_status foresim_costs_config_init(foresim_costs_config *config, size_t size);

/** Create a cost planner. Until it is trained, its routes are the shortest. */
FORESIM_API foresim_status foresim_planner_create_costs(foresim_context *context,
                                                        const foresim_costs_config *config,
                                                        foresim_planner **planner);

/** Create a cost planner with no network, and with the default move rule. */
FORESIM_API foresim_status foresim_planner_create_shortest(foresim_context *context,
                                                           foresim_planner **planner);

/**
 * Convolutions that find hazards in an image of the ground. Each is padded, and has a ReLU and a
 * max-pool, so a cell is as many pixels wide as the product of the pools: at most 256.
 *
 * The default layers are those of the VIN paper's Mars experiment, for 8 pixels to a cell.
 */
typedef struct foresim_front_end_config {
    uint32_t struct_size;
    uint32_t image_channels;    /**< 1 to 1024. Default 1. */
    uint32_t convolution_count; /**< 1 to 8. Default 2. */
    uint32_t filters[8];        /**< 1 to 512. Default 6 and 12. */
    uint32_t kernels[8];        /**< Odd, 1 to 63. Default 5 and 3. */
    uint32_t pools[8];          /**< Up to 16; 0 or 1 for none. Default 4 and 2. */
    uint32_t reserved;
    uint64_t seed; /**< For the first weights. Default 0. */
} foresim_front_end_config;

FORESIM_API foresim_status foresim_front_end_config_init(foresim_front_end_config *config,
                                                         size_t size);

/** Create a copy of `original`, of either kind, and give it an untrained front end. */
FORESIM_API foresim_status foresim_planner_create_with_front_end(
    const foresim_planner *original, const foresim_front_end_config *config,
    foresim_planner **planner);

/** @return FORESIM_ERROR_UNSUPPORTED if the planner has no front end. */
FORESIM_API foresim_status foresim_planner_get_front_end_config(const foresim_planner *planner,
                                                                foresim_front_end_config *config,
                                                                size_t size);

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

/**
 * The architecture. A loaded planner reports the default `move_prior` and `seed`.
 *
 * @return FORESIM_ERROR_UNSUPPORTED for the other kind of planner.
 */
FORESIM_API foresim_status foresim_planner_get_costs_config(const foresim_planner *planner,
                                                            foresim_costs_config *config,
                                                            size_t size);
FORESIM_API foresim_status foresim_planner_get_vin_config(const foresim_planner *planner,
                                                          foresim_vin_config *config, size_t size);

/** How many sites a cost planner has learned by place: see demos.h. The count is 0 for NULL. */
FORESIM_API size_t foresim_planner_site_count(const foresim_planner *planner);

/** The weights as one vector, in the order of a trainer's gradient. The count is 0 for NULL. */
FORESIM_API size_t foresim_planner_weight_count(const foresim_planner *planner);
FORESIM_API foresim_status foresim_planner_get_weights(const foresim_planner *planner,
                                                       float *weights, size_t length);
FORESIM_API foresim_status foresim_planner_set_weights(foresim_planner *planner,
                                                       const float *weights, size_t length);

/** Set one tensor by its name in the model's file, from finite values in PyTorch's layout. */
FORESIM_API foresim_status foresim_planner_set_tensor(foresim_planner *planner, const char *name,
                                                      const float *values, size_t length);

/* ---- Making a plan ---- */

typedef struct foresim_plan foresim_plan;

/** What the bytes of a map mean. */
enum {
    FORESIM_MAP_BINARY = 0,    /**< 0 is free, and anything else a wall. */
    FORESIM_MAP_OCCUPANCY = 1, /**< An OccupancyGrid's int8: 0 to 100, and -1 for unknown. */
    FORESIM_MAP_COSTMAP = 2 /**< Nav2's: 0 free, to 252; 253 inflated, 254 a wall, 255 unknown. */
};

/** Where row 0 lies, seen from above. Learned costs need this to tell left from right. */
enum {
    FORESIM_ROWS_AUTO = 0, /**< At the bottom if the plan has a resolution, else at the top. */
    FORESIM_ROWS_FROM_TOP = 1,
    FORESIM_ROWS_FROM_BOTTOM = 2
};

enum {
    FORESIM_CORNERS_OF_PLANNER = 2, /**< In place of a corner rule: the planner's own. */
    FORESIM_NO_MOVE = 255           /**< In place of a move: a goal, or a cell with no route. */
};

/**
 * A map's size, frame and rules, for a plan or a terrain. With a VIN, a map takes no radius, cost
 * planes or one-way masks, and has sides of at most 4096.
 */
typedef struct foresim_plan_config {
    uint32_t struct_size;
    uint32_t width, height; /**< 1 to 65,536, and 268,435,456 cells in all. No default. */
    uint32_t encoding;      /**< Default FORESIM_MAP_BINARY. */
    uint32_t occupied_from; /**< The least occupancy that is a wall, 1 to 100. Default 65. */
    uint32_t enter_unknown; /**< 1 makes unknown cells the dearest ground; else they are walls. */
    uint32_t corners;       /**< Default FORESIM_CORNERS_OF_PLANNER. */
    uint32_t rows;          /**< Default FORESIM_ROWS_AUTO. */
    uint32_t cost_planes;   /**< Planes for foresim_plan_set_costs: 0 (default), 1 or `moves`. */
    uint32_t one_way;       /**< 1 makes room for foresim_plan_set_allowed_moves. Default 0. */

    /**
     * The frame of every position and length. The centre of cell (x, y) lies at
     * origin + R(yaw) ((x + 0.5) resolution, (y + 0.5) resolution), as in ROS. With all four 0, the
     * default, positions are cells, whose centres are whole numbers.
     */
    double resolution, origin_x, origin_y, origin_yaw;

    /**
     * The radius of the body. Once the body has room, no route comes nearer than this to a wall
     * cell's square, nor to the map's edge unless `enter_unknown` is set. Up to 160 cells. Default
     * 0.
     */
    double radius;

    /** The highest grade multiplies a move's cost by 1 + graded_weight. 0 to 10,000. Default 2. */
    double graded_weight;
} foresim_plan_config;

FORESIM_API foresim_status foresim_plan_config_init(foresim_plan_config *config, size_t size);

/** Create a plan with a terrain of its own, which each solve updates. All cells start free. */
FORESIM_API foresim_status foresim_plan_create(foresim_planner *planner,
                                               const foresim_plan_config *config,
                                               foresim_plan **plan);
FORESIM_API void foresim_plan_destroy(foresim_plan *plan);

/**
 * Set the cells of a rectangle, [height][width], in the plan's encoding.
 *
 * `rectangle` is the first column, the first row, the width and the height, or NULL for the whole
 * map. Either way, the next solve redoes only what the cells that differ can affect.
 */
FORESIM_API foresim_status foresim_plan_set_map(foresim_plan *plan, const uint32_t rectangle[4],
                                                const void *cells, size_t length);

/**
 * Multiply costs by `factors`, [cost_planes][height][width], each 0.01 to 1,000,000 and at first 1.
 * One plane prices entering a cell. With a plane for each move, plane m prices leaving a cell by
 * move m.
 */
FORESIM_API foresim_status foresim_plan_set_costs(foresim_plan *plan, const uint32_t rectangle[4],
                                                  const float *factors, size_t length);

/** Bit m of `masks`, [height][width], lets move m leave the cell. At first all are set. */
FORESIM_API foresim_status foresim_plan_set_allowed_moves(foresim_plan *plan,
                                                          const uint32_t rectangle[4],
                                                          const uint8_t *masks, size_t length);

/**
 * Set what the cost network sees besides walls: `features`, [channels][height][width]. They start
 * at 0, and are best kept between -1 and 1.
 */
FORESIM_API foresim_status foresim_plan_set_features(foresim_plan *plan,
                                                     const uint32_t rectangle[4],
                                                     const float *features, size_t length);

/**
 * Run the planner's front end, with its present weights, on an image of the whole map:
 * [height * scale][width * scale][image_channels], at most 67,108,864 pixels, best from -1 to 1.
 *
 * The front end gives each cell a hazard z. A VIN takes sigmoid(z) as a free cell's obstacle input.
 * For a cost planner, this call sets the cost of entering each cell to 1 + exp(z) times its length.
 * A hazard is never solid; only the map's walls are.
 */
FORESIM_API foresim_status foresim_plan_set_image(foresim_plan *plan, const float *image,
                                                  size_t length);

/** The hazards of the latest image, [height][width]. */
FORESIM_API foresim_status foresim_plan_hazards(const foresim_plan *plan, float *hazards,
                                                size_t length);

/**
 * Ask for a flow field: a route from every cell to the cheapest of `goals`, [goals][2]. Goals that
 * are blocked or off the map are ignored.
 *
 * New goals abandon a budgeted solve that is under way, but not twice in a row. So while goals keep
 * moving, solves still end, each for the goals that it began with.
 */
FORESIM_API foresim_status foresim_plan_set_goals(foresim_plan *plan, const double *goals,
                                                  size_t length);

/**
 * Ask for one trip instead. Its search, A*, stops as soon as it has the route that a flow field
 * would give. If the goal is blocked or cut off, the plan leads to the nearest cell that can be
 * reached. A solve that is under way follows a start that moves.
 */
FORESIM_API foresim_status foresim_plan_set_trip(foresim_plan *plan, double from_x, double from_y,
                                                 double to_x, double to_y);

/**
 * Bring the plan up to date with its inputs and the planner's weights, or stop after about `budget`
 * cell updates; a budget of 0 runs to the end. A VIN ignores the budget.
 *
 * New weights count from the next solve. While a solve is under way, a cost planner's queries
 * answer from the last finished plan, and withhold any step that the present map forbids.
 *
 * @return FORESIM_OK, or FORESIM_IN_PROGRESS if the budget ran out first or a shared terrain has
 *         not caught up. FORESIM_ERROR_STATE if no goal is set, or if the budget is 0 and a shared
 *         terrain is not up to date. FORESIM_ERROR_NUMERIC if a VIN's values overflow.
 */
FORESIM_API foresim_status foresim_plan_solve(foresim_plan *plan, uint64_t budget);

/**
 * Whether a cost planner's plan leads to the present goals, on the present map.
 *
 * @return FORESIM_OK if it does; FORESIM_GOAL_OUTSIDE, _GOAL_BLOCKED or, for a trip, _NO_ROUTE if
 * it cannot; and FORESIM_IN_PROGRESS until a solve has caught up with both.
 */
FORESIM_API foresim_status foresim_plan_goal_status(const foresim_plan *plan);

/* ---- Routes in one call ---- */

/** The shape of a route. A Value Iteration Network has only the first. */
enum {
    FORESIM_ROUTE_CELLS = 0,  /**< The centres of its cells. */
    FORESIM_ROUTE_SMOOTH = 1, /**< A curve, as foresim_plan_smooth_path describes. */
    FORESIM_ROUTE_TURNS = 2   /**< The centres of the cells where it begins, turns and ends. */
};

/**
 * Find a cheapest route by the fastest method that the map allows, and write it to `points`,
 * [count][2]. `capacity` counts doubles. With NULL and 0, `*count` is how many points need room.
 *
 * A buffer that is too small gives an error. Asking for the same route again takes no search. Of
 * equally cheap routes, it may give another than a flow field would. It replaces the plan's goals
 * with this trip, which must be solved before anything else can read the plan.
 *
 * @return As foresim_plan_path.
 */
FORESIM_API foresim_status foresim_plan_route(foresim_plan *plan, double from_x, double from_y,
                                              double to_x, double to_y, uint32_t shape,
                                              double *points, size_t capacity, size_t *count);

/**
 * Find many routes as foresim_plan_route does, and write their points one after another.
 *
 * It stops before a route that `points` has no room for. That trip's count is then the room that it
 * needs, and another call can go on from there.
 *
 * @param trips [trips][4]: the x and y of the start, and of the goal.
 * @param outcomes [trips][2]: the route's status, and the count of its points.
 * @param measures [trips][2]: its length and its cost.
 * @param served How many routes were written.
 */
FORESIM_API foresim_status foresim_plan_routes(foresim_plan *plan, const double *trips,
                                               size_t trips_length, uint32_t shape, double *points,
                                               size_t capacity, int32_t *outcomes,
                                               size_t outcomes_length, double *measures,
                                               size_t measures_length, size_t *served);

/** As foresim_terrain_create_index and _update_index, for a plan with a terrain of its own. */
FORESIM_API foresim_status foresim_plan_create_index(foresim_plan *plan, size_t bytes);
FORESIM_API foresim_status foresim_plan_update_index(foresim_plan *plan, uint64_t budget);

/* ---- Reading a plan ---- */

/**
 * Follow the plan from (x, y), and write the centres of `*count` cells to `points`, [count][2].
 * `capacity` counts doubles. With NULL and 0, only count them.
 *
 * The route obeys the present walls, radius and one-way masks. A start that is already too near a
 * wall first leaves by the shortest way. A trip's plan answers for the cells on its route, and
 * gives FORESIM_ERROR_STATE for others.
 *
 * @return FORESIM_OK, or why no goal is reached: FORESIM_START_OUTSIDE, _GOAL_OUTSIDE,
 *         _START_BLOCKED, _GOAL_BLOCKED or _NO_ROUTE. FORESIM_IN_PROGRESS means that the last
 *         finished plan is for other goals, or has no route from here that the present map allows.
 *         The count is 0 unless a goal is reached, or a trip leads to the nearest cell instead.
 */
FORESIM_API foresim_status foresim_plan_path(const foresim_plan *plan, double x, double y,
                                             double *points, size_t capacity, size_t *count);

/**
 * The same route for a cost planner, as a curve at any angle: the cheapest nearby, with rounded
 * corners, from exactly (x, y) to exactly the goal. With several goals it ends at a goal's centre.
 *
 * With NULL and 0, `*count` is the number of points that the buffer must have room for.
 *
 * @return As foresim_plan_path. The goal is blocked if the body has no room at its exact position.
 */
FORESIM_API foresim_status foresim_plan_smooth_path(const foresim_plan *plan, double x, double y,
                                                    double *points, size_t capacity, size_t *count);

/**
 * The value of each cell, [height][width]. Higher is better. A cost planner's is minus the cost to
 * go, and -infinity where the plan has no route. A route that costs over 2^36 cells counts as none.
 *
 * @return FORESIM_IN_PROGRESS if the values are for earlier goals or an earlier map.
 */
FORESIM_API foresim_status foresim_plan_values(const foresim_plan *plan, float *values,
                                               size_t length);

/**
 * The best move in each cell, [height][width]. In a flow field, a cell that is too near a wall has
 * the way out, even if no goal can be reached from there. Nothing keeps a VIN's moves off walls.
 *
 * @return FORESIM_IN_PROGRESS if the moves are for earlier goals or an earlier map. Those that the
 *         present map forbids are then FORESIM_NO_MOVE.
 */
FORESIM_API foresim_status foresim_plan_moves(const foresim_plan *plan, uint8_t *moves,
                                              size_t length);

/**
 * The score of each move in each cell, [moves][height][width]. A cost planner's is minus the cost
 * to go by way of that move, and -infinity if it is not allowed. The plan must be up to date.
 */
FORESIM_API foresim_status foresim_plan_logits(const foresim_plan *plan, float *logits,
                                               size_t length);

/**
 * Steer a crowd. For each of `positions`, [agents][2], write the vector to follow,
 * [agents][2], and the value there, [agents]. `values` may be NULL and 0.
 *
 * Where costs are even, a flow field's vectors point at any angle; elsewhere they follow the moves.
 * A vector has length 1, or less where a full step would break the radius: a step of up to half a
 * cell times the vector keeps it. An agent that is too near a wall, or up to 128 cells
 * inside one, is shown the way out. The vector is 0 in a goal's cell, and wherever the plan has no
 * step that the present map allows. The value is -infinity where the plan has no route.
 *
 * @return FORESIM_OK if every agent is at a present goal or on its way to one. FORESIM_IN_PROGRESS
 *         while the vectors lead to earlier goals, or are all 0 in the first solve. Otherwise, what
 *         holds up the first agent that is held up, as for foresim_plan_path; an agent that has
 *         strayed over a cell from a trip's route has FORESIM_NO_ROUTE.
 */
FORESIM_API foresim_status foresim_plan_sample(const foresim_plan *plan, const double *positions,
                                               size_t positions_length, double *directions,
                                               size_t directions_length, float *values,
                                               size_t values_length);

/** The (column, row) of each position, both [count][2]; (-1, -1) for one off the map. */
FORESIM_API foresim_status foresim_plan_to_cells(const foresim_plan *plan, const double *positions,
                                                 int32_t *cells, size_t length);

/** The centre of each (column, row), both [count][2]. */
FORESIM_API foresim_status foresim_plan_to_positions(const foresim_plan *plan, const int32_t *cells,
                                                     double *positions, size_t length);

/* ---- For cost planners alone ---- */

enum {
    FORESIM_NO_SITE = -1 /**< In place of a site's index: the map shows none of the planner's. */
};

/**
 * Which of the planner's sites the map shows. A site is recognised by its walls, most of which must
 * lie where they did. On any other map, only what the planner learned from the ground's look
 * applies. This and foresim_plan_costs fail until a solve has caught up with the map.
 */
FORESIM_API foresim_status foresim_plan_site(const foresim_plan *plan, int32_t *site);

/** The cost of each move out of each cell, [moves][height][width]; infinite if it is barred. */
FORESIM_API foresim_status foresim_plan_costs(const foresim_plan *plan, float *costs,
                                              size_t length);

/**
 * The cost and the length of straight lines through `points`, [count][2]. A line between two
 * centres costs what the moves along it do. For any other, the moves' costs are interpolated.
 *
 * This and foresim_plan_smooth need the map to have been priced once. While later changes wait, the
 * present walls decide what is allowed, and the costs are the latest that there are.
 *
 * @return FORESIM_NO_ROUTE, with an infinite cost, if the path is not allowed.
 */
FORESIM_API foresim_status foresim_plan_path_cost(const foresim_plan *plan, const double *points,
                                                  size_t length, double *cost, double *distance);

/**
 * Straighten a path in place, leaving `*count` of its points. A line replaces a stretch only if it
 * keeps the radius, obeys the one-way masks, and crosses cells that cost no more, within 1%.
 *
 * @return FORESIM_NO_ROUTE, with the path unchanged, if the path as given is not allowed.
 */
FORESIM_API foresim_status foresim_plan_smooth(const foresim_plan *plan, double *points,
                                               size_t length, size_t *count);

/**
 * The solver's backward pass: from a loss's gradient with respect to the values and the logits, to
 * its gradient with respect to the factors of foresim_plan_set_costs. Each gradient has the shape
 * of its array. Either input may be NULL and 0. Entries whose value or logit is -infinity are
 * ignored.
 */
FORESIM_API foresim_status foresim_plan_backward(foresim_plan *plan, const float *d_values,
                                                 size_t d_values_length, const float *d_logits,
                                                 size_t d_logits_length, float *d_factors,
                                                 size_t d_factors_length);

#ifdef __cplusplus
}
#endif

#endif
