/* Whether logs belong on a map. Logs that do not would teach nonsense without a word. */
#ifndef FS_COSTS_LOG_CHECKS_H
#define FS_COSTS_LOG_CHECKS_H

#include "terrain/layers.h"

/*
 * Refuse poses, [count][2], that are shifted, mirrored or in other units; or are mostly in walls.
 * `cell` is a model cell's side.
 */
foresim_status fs_check_poses_fit(const fs_layers *map, const double *poses, size_t count,
                                  double cell);

/* Refuse a run whose rows belong to several movers in turn. */
foresim_status fs_check_one_mover(const double *poses, size_t count, double cell);

#endif
