/**
 * Terrains: one map for many searches.
 *
 * A terrain holds a map with its clearances and the cost of each move, for one planner and one size
 * of body. Any number of plans can search it, on any threads, and each holds only its own search.
 *
 * A call that takes the terrain as non-const must not overlap with any call on one of its plans.
 * The exception is foresim_plan_create_on_terrain, which is safe at any time that a search is.
 */
#ifndef FORESIM_TERRAIN_H
#define FORESIM_TERRAIN_H

#include <foresim/planner.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct foresim_terrain foresim_terrain;

/** Create a terrain, whose cells all start free. Set its layers, and then update it. */
FORESIM_API foresim_status foresim_terrain_create(foresim_planner *planner,
                                                  const foresim_plan_config *config,
                                                  foresim_terrain **terrain);
FORESIM_API void foresim_terrain_destroy(foresim_terrain *terrain);

/**
 * Create a plan that searches `terrain`. The plan never changes the terrain, so it refuses
 * foresim_plan_set_map and the other calls that set a layer.
 */
FORESIM_API foresim_status foresim_plan_create_on_terrain(foresim_terrain *terrain,
                                                          foresim_plan **plan);

/* ---- Changing a terrain ---- */

/** Each of these sets a layer, as foresim_plan_set_map and the calls after it do. */
FORESIM_API foresim_status foresim_terrain_set_map(foresim_terrain *terrain,
                                                   const uint32_t rectangle[4], const void *cells,
                                                   size_t length);
FORESIM_API foresim_status foresim_terrain_set_costs(foresim_terrain *terrain,
                                                     const uint32_t rectangle[4],
                                                     const float *factors, size_t length);
FORESIM_API foresim_status foresim_terrain_set_allowed_moves(foresim_terrain *terrain,
                                                             const uint32_t rectangle[4],
                                                             const uint8_t *masks, size_t length);
FORESIM_API foresim_status foresim_terrain_set_features(foresim_terrain *terrain,
                                                        const uint32_t rectangle[4],
                                                        const float *features, size_t length);
FORESIM_API foresim_status foresim_terrain_set_image(foresim_terrain *terrain, const float *image,
                                                     size_t length);

/**
 * Move the map's origin to (x, y), in metres, as a rolling costmap does.
 *
 * Cells that stay on the map keep their place in the world, and are not priced again. Cells that
 * come onto the map are unknown until they are set. If the origin shifts by a fraction of a cell,
 * every cell becomes unknown. A cost network that sees the map in blocks of several cells prices
 * the whole map again.
 *
 * A plan has no answer after a shift until it is solved again. It keeps a trip or a single goal,
 * but several goals must be set again.
 *
 * @return FORESIM_ERROR_STATE if the map has no resolution, and FORESIM_ERROR_UNSUPPORTED if the
 *         planner has a front end.
 */
FORESIM_API foresim_status foresim_terrain_set_origin(foresim_terrain *terrain, double x, double y);

/**
 * Bring the clearances and costs up to date with the layers and with the planner's weights, or stop
 * after about `budget` cell updates; 0 runs to the end. Only what has changed is worked on.
 *
 * Once the first update has ended, plans may also search between the steps of later ones. Their
 * routes always obey the present walls, and are the cheapest once the terrain has caught up.
 *
 * @return FORESIM_OK, or FORESIM_IN_PROGRESS when the budget ran out first.
 */
FORESIM_API foresim_status foresim_terrain_update(foresim_terrain *terrain, uint64_t budget);

/* ---- An index, for many routes on a map that seldom changes ---- */

/**
 * Take `bytes` of memory for an index, in place of any earlier one. With 0 it takes 64 for each
 * cell, which is enough for most maps on which every move costs its length. Other costs need 500 to
 * 1,500 for each free cell.
 */
FORESIM_API foresim_status foresim_terrain_create_index(foresim_terrain *terrain, size_t bytes);

/**
 * Update the terrain and then build its index, or stop after about `budget` cell updates; 0 runs to
 * the end. A call can overrun by one pass over the map.
 *
 * foresim_plan_route uses the index once it is built. After any change to the terrain, routes are
 * found without it until it has been built again.
 *
 * @return FORESIM_OK; FORESIM_IN_PROGRESS if the budget ran out first; or FORESIM_ERROR_MEMORY if
 *         this map's index needs more memory than it has.
 */
FORESIM_API foresim_status foresim_terrain_update_index(foresim_terrain *terrain, uint64_t budget);

/* ---- Asking a terrain. The answers are for the present map, updated or not. ---- */

/**
 * Find a place where the body has room: (x, y) itself, or else the nearest cell's centre within
 * `range`. That place may lie beyond a wall. The position may be off the map.
 *
 * @return FORESIM_START_BLOCKED, with nothing written, if there is no such place.
 */
FORESIM_API foresim_status foresim_terrain_nearest_free(const foresim_terrain *terrain, double x,
                                                        double y, double range, double *free_x,
                                                        double *free_y);

/**
 * Test whether the body can drive straight from one position to another, keeping its radius and
 * obeying the one-way masks. `*distance` is how far along the line it gets.
 *
 * @return FORESIM_OK if it gets all the way, FORESIM_NO_ROUTE if it is stopped, and
 *         FORESIM_START_BLOCKED or _START_OUTSIDE if it has no room to begin.
 */
FORESIM_API foresim_status foresim_terrain_line_of_sight(const foresim_terrain *terrain,
                                                         double from_x, double from_y, double to_x,
                                                         double to_y, double *distance);

/**
 * For each of `positions`, [count][2], write the distance to the nearest wall cell's square to
 * `distances`, [count], or `range` if that is less. The distance is 0 in a wall and off the map.
 *
 * A wall within 16 cells, or within the radius, is found from the kept clearances. A further one
 * takes time in proportion to the square of its distance.
 */
FORESIM_API foresim_status foresim_terrain_wall_distances(const foresim_terrain *terrain,
                                                          double range, const double *positions,
                                                          size_t positions_length,
                                                          double *distances,
                                                          size_t distances_length);

#ifdef __cplusplus
}
#endif

#endif
