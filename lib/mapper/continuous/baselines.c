#include "mapper/continuous/baselines.h"

#define LAST_LOG_CHANCE (-20)

/* Beside a frontier or an unviewed edge, which count 1. These were tuned on validation houses. */
#define FLOOR_WORTH 0.05
#define UNSEEN_WORTH 0.5

#define CERTAIN_UTILITY 100 /* Far above any place's, so that a chance stays under 1. */

real fs_log_chance_of_nearest(const fs_place *place)
{
    const bool is_new =
        fs_place_is(place, FS_TALLY_FRONTIER) || fs_place_is(place, FS_TALLY_UNVIEWED);
    return is_new ? 0 : LAST_LOG_CHANCE;
}

real fs_log_chance_of_utility(const fs_place *place)
{
    const real *f = place->ground;
    const double utility = (double)(f[FS_UNVIEWED_EDGE_1] + f[FS_FRONTIER_1]) +
                           FLOOR_WORTH * (double)f[FS_UNVIEWED_1] +
                           UNSEEN_WORTH * (double)(f[FS_UNSEEN_IN_SIGHT] * f[FS_UNSEEN_IN_SIGHT]);
    return (real)log(utility / CERTAIN_UTILITY + exp(LAST_LOG_CHANCE));
}
