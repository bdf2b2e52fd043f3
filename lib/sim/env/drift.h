/* How odometry errs. */
#ifndef FS_SIM_ENV_DRIFT_H
#define FS_SIM_ENV_DRIFT_H

#include "base/random.h"

typedef struct fs_drift {
    float length, sideways; /* Shares of the move. */
    float turn;             /* A share of the turn. */
    float heading;          /* Radians for each metre moved. */
} fs_drift;

/* Each error has a part that lasts the episode, and one for each step. */
static inline float fs_drift_error(uint64_t seed, uint64_t step, uint64_t which, float scale)
{
    fs_random lasting = fs_random_stream(~seed, which);
    fs_random passing = fs_random_stream(lasting.state, step);
    return scale * (float)(fs_random_between(&lasting, -1, 1) + fs_random_between(&passing, -2, 2));
}

static inline fs_drift fs_drift_at(uint64_t seed, uint64_t step, float scale)
{
    return (fs_drift){
        .length = fs_drift_error(seed, step, 0, scale),
        .sideways = fs_drift_error(seed, step, 1, scale),
        .turn = fs_drift_error(seed, step, 2, scale),
        .heading = fs_drift_error(seed, step, 3, scale),
    };
}

#endif
