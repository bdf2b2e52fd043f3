/**
 * Learning routes from logs: plan as people or robots went.
 *
 *     foresim_demos_create              for each site, from its map and its logs
 *     foresim_planner_create_for_demos
 *     foresim_trainer_create_study
 *     foresim_trainer_study             until it returns FORESIM_OK
 *     foresim_trainer_get_held_out      to see whether it worked
 *
 * The planner learns two things by inverse reinforcement learning. The look of the ground, such as
 * how near the walls are, carries over to other maps. Costs by place and heading, such as lanes and
 * one-way aisles, hold on the site where they were learned.
 */
#ifndef FORESIM_DEMOS_H
#define FORESIM_DEMOS_H

#include <foresim/train.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Demonstrations ---- */

/** The logs of one site, cut into trips, with a copy of its map. */
typedef struct foresim_demos foresim_demos;

/**
 * Check logs against a plan's map, and cut them into trips: at stops, gaps and jumps, and where the
 * mover turns back. Noise, pauses and single wild poses are removed. The plan need not be solved,
 * and its radius is ignored. Its walls, grades and features are copied; its costs and masks are
 * not.
 *
 * @param poses [poses][2], in the plan's frame: one run after another.
 * @param times [poses], in seconds and rising within each run; or NULL and 0.
 * @param run_sizes [runs]: the poses in each.
 * @return FORESIM_ERROR_ARGUMENT, naming the likely cause, if the poses do not fit the map: if they
 *         are shifted, mirrored or in other units, if they mix several movers, or if none moves.
 */
FORESIM_API foresim_status foresim_demos_create(const foresim_plan *plan, const double *poses,
                                                size_t poses_length, const double *times,
                                                size_t times_length, const size_t *run_sizes,
                                                size_t runs, foresim_demos **demos);
FORESIM_API void foresim_demos_destroy(foresim_demos *demos);

/** The number of trips; 0 for NULL. */
FORESIM_API size_t foresim_demos_count(const foresim_demos *demos);

/** Write a trip to `points`, [count][2]. `capacity` counts doubles. With NULL and 0, only count. */
FORESIM_API foresim_status foresim_demos_trip(const foresim_demos *demos, size_t index,
                                              double *points, size_t capacity, size_t *count);

/**
 * Plan a smooth route between the ends of a trip, and measure how far it lies from the trip: the
 * mean distance from the points of each line to the other line. This replaces the plan's goals.
 *
 * @return FORESIM_NO_ROUTE, with nothing written, if the plan has no route at all from the start.
 */
FORESIM_API foresim_status foresim_demos_measure(foresim_demos *demos, size_t index,
                                                 foresim_plan *plan, double *distance);

/* ---- Learning from them ---- */

/**
 * Create an untrained cost planner with one site for each of `demos`, up to 32. `config` may be
 * NULL. Its moves, channels and cell size are taken from the demos' maps.
 */
FORESIM_API foresim_status foresim_planner_create_for_demos(const foresim_costs_config *config,
                                                            foresim_demos *const *demos,
                                                            size_t count,
                                                            foresim_planner **planner);

typedef struct foresim_study_config {
    uint32_t struct_size;
    uint32_t reserved;

    /** How many trips are drawn to learn the look, and again for each site. Default 2000. */
    uint64_t draws;
    uint64_t seed; /**< For which trips are drawn and held out. Default 0. */
} foresim_study_config;

FORESIM_API foresim_status foresim_study_config_init(foresim_study_config *config, size_t size);

/**
 * Create a trainer that studies `demos`. The planner has a site for each, in the same order; or it
 * has none, and learns only the look. `config` may be NULL.
 */
FORESIM_API foresim_status foresim_trainer_create_study(foresim_planner *planner,
                                                        const foresim_study_config *config,
                                                        foresim_demos *const *demos, size_t count,
                                                        foresim_trainer **trainer);

/**
 * Take one step of the study: an update from a few trips, or a test on a few that were held out. No
 * foresim_trainer_apply is needed. A checkpoint can be saved between any two steps.
 *
 * @param done If not NULL, gets the share of the study that is done, 0 to 1.
 * @return FORESIM_IN_PROGRESS, or FORESIM_OK once the planner is ready.
 */
FORESIM_API foresim_status foresim_trainer_study(foresim_trainer *trainer, double *done);

/** How near planned routes lie to trips that the model planning them was not trained on. */
typedef struct foresim_held_out {
    uint32_t struct_size;
    uint32_t trips;  /**< How many were tested. It is 0 if there were too few to hold any out. */
    double ours;     /**< The mean distance, as foresim_demos_measure gives it. */
    double shortest; /**< The same for the smoothed shortest routes. */
} foresim_held_out;

/** @return FORESIM_ERROR_STATE until the study has ended. */
FORESIM_API foresim_status foresim_trainer_get_held_out(const foresim_trainer *trainer,
                                                        foresim_held_out *held_out, size_t size);

#ifdef __cplusplus
}
#endif

#endif
