/**
 * Planning over poses, for a body that has a shape and a heading.
 *
 * A pose plan searches a terrain, with its costs, as any other plan on that terrain does: see
 * terrain.h. It allocates nothing once made. A pose is an x, a y and a heading, in radians from +x
 * toward +y. Lengths are in the map's units.
 */
#ifndef FORESIM_POSES_H
#define FORESIM_POSES_H

#include <foresim/terrain.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct foresim_pose_plan foresim_pose_plan;

/** How a body may drive. It never slides: its origin moves along its heading. */
typedef struct foresim_pose_plan_config {
    uint32_t struct_size;
    uint32_t reverses; /**< 1, the default, lets it drive backward. */

    /**
     * The least radius on which its origin can turn, up to four times the map's diagonal. With 0,
     * the default, it turns on the spot.
     */
    double turning_radius;

    /** Multiplies the cost of driving backward. 1 to 1,000. Default 1.5. */
    double reverse_factor;

    /**
     * The gap that the body keeps from walls wherever there is room. Less is dear but allowed, so
     * put a gap that must hold into the footprint. Up to 160 cells. Default 0.05.
     */
    double margin;

    /** The furthest apart that a route's poses lie. At least 0.001 cells. Default 0.1. */
    double spacing;

    /** The most poses that a search may try, 1,024 to 16,777,216. Default 131,072. */
    uint32_t states;
    uint32_t reserved;
} foresim_pose_plan_config;

FORESIM_API foresim_status foresim_pose_plan_config_init(foresim_pose_plan_config *config,
                                                         size_t size);

/**
 * Create a plan for one body on a cost planner's terrain, whose radius is best left at 0.
 *
 * @param footprint [corners][2]: a polygon of 3 to 64 corners, in either order, with x ahead and y
 *        to the left. Its origin is the point that does not slide, such as the middle of a car's
 *        rear axle. It may be concave, but must not cross itself.
 * @param config NULL for the defaults.
 */
FORESIM_API foresim_status foresim_pose_plan_create(foresim_terrain *terrain,
                                                    const double *footprint, size_t length,
                                                    const foresim_pose_plan_config *config,
                                                    foresim_pose_plan **plan);
FORESIM_API void foresim_pose_plan_destroy(foresim_pose_plan *plan);

/**
 * Ask for a route, in place of the last. It begins and ends exactly as asked.
 *
 * @param goal A pose; or, with a `goal_length` of 2, a position at which any heading will do.
 * @param vias [vias][2]: up to 256 positions for the origin to pass, in order. Or NULL and 0.
 */
FORESIM_API foresim_status foresim_pose_plan_set_trip(foresim_pose_plan *plan,
                                                      const double start[3], const double *goal,
                                                      size_t goal_length, const double *vias,
                                                      size_t vias_length);

/**
 * Search, or stop after about `budget` cell updates; a budget of 0 runs to the end. The route is
 * the same whatever the budgets.
 *
 * A search goes on when the terrain changes, so a busy map cannot starve it, and its route is
 * checked against the present walls at the end. After that, a solve searches again if the terrain
 * has changed.
 *
 * @return FORESIM_OK if there is a route. FORESIM_IN_PROGRESS if the budget ran out, or the
 *         terrain's first update is under way. FORESIM_START_OUTSIDE, _START_BLOCKED, _NO_ROUTE, or
 *         for the goal or a via point _GOAL_OUTSIDE or _GOAL_BLOCKED; the summary says more.
 *         FORESIM_ERROR_STATE if no trip is set, or the terrain has never been updated.
 */
FORESIM_API foresim_status foresim_pose_plan_solve(foresim_pose_plan *plan, uint64_t budget);

/** Why a search gave FORESIM_NO_ROUTE. */
enum {
    FORESIM_CAUSE_NONE = 0,
    FORESIM_CAUSE_NO_GAP = 1,       /**< No way there is as wide as the body. */
    FORESIM_CAUSE_NO_MANOEUVRE = 2, /**< The body has no room for the turns that it would need. */
    FORESIM_CAUSE_STATES = 3        /**< The search ran out of states. There may be a route. */
};

/** What the last finished search found. */
typedef struct foresim_pose_summary {
    uint32_t struct_size;
    int32_t status; /**< As foresim_pose_plan_solve gave it. */
    uint32_t cause;

    /** Where it failed: 0 is the start, and then come the via points and the goal. */
    uint32_t stop;
    uint32_t cusps;  /**< How often the route changes between forward and backward. */
    uint32_t states; /**< How many the search used. */
    double length;   /**< That the origin travels. */
    double cost;     /**< With the prices of turning, reversing and passing close to walls. */
} foresim_pose_summary;

/** The status is FORESIM_IN_PROGRESS until a search for the present trip has ended. */
FORESIM_API foresim_status foresim_pose_plan_get_summary(const foresim_pose_plan *plan,
                                                         foresim_pose_summary *summary,
                                                         size_t size);

/** That summary's status as a sentence, such as "a via point is off the map". Never NULL. */
FORESIM_API const char *foresim_pose_plan_explain(const foresim_pose_plan *plan);

/**
 * Write the last finished route to `poses`, [count][4]: a pose, and how the body drives to it. That
 * is 1 for forward, -1 for backward and 0 for a turn on the spot; the start has the next pose's.
 * `capacity` counts doubles. With NULL and 0, only count the poses.
 *
 * Poses are at most `spacing` and 0.1 radians apart, with headings from -pi to pi. The body touches
 * no wall at them or between them, whether it drives arcs or straight lines from one to the next.
 *
 * @return The summary's status; or FORESIM_IN_PROGRESS if the present map forbids the route. The
 *         count is 0 unless the status is FORESIM_OK.
 */
FORESIM_API foresim_status foresim_pose_plan_path(foresim_pose_plan *plan, double *poses,
                                                  size_t capacity, size_t *count);

/**
 * Whether the body touches no wall of the present map at each of `poses`, [count][3]. Write 1 or 0
 * to `fits`, [count].
 */
FORESIM_API foresim_status foresim_pose_plan_fits(foresim_pose_plan *plan, const double *poses,
                                                  size_t poses_length, uint8_t *fits,
                                                  size_t fits_length);

#ifdef __cplusplus
}
#endif

#endif
