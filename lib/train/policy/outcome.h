/* What an episode's ending means to a learner. */
#ifndef FS_TRAIN_POLICY_OUTCOME_H
#define FS_TRAIN_POLICY_OUTCOME_H

#include <foresim/base.h>
#include <stdbool.h>

static inline bool fs_is_success(uint32_t outcome)
{
    return outcome == FORESIM_SUCCESS || outcome == FORESIM_SUCCESS_AT_LIMIT;
}

/* More reward would have come, so the critic's estimate must stand in for it. */
static inline bool fs_is_cut_short(uint32_t outcome)
{
    return outcome == FORESIM_TIMEOUT || outcome == FORESIM_SUCCESS_AT_LIMIT;
}

/* The value of the next observation counts. */
static inline bool fs_has_future(uint32_t outcome)
{
    return outcome == FORESIM_RUNNING || fs_is_cut_short(outcome);
}

#endif
