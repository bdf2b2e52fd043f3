/*
 * The moments of a rollout's observations and returns, and the running scales that they feed.
 * They are plain doubles, so that ranks can exchange them and all come to the same scales.
 */
#ifndef FS_TRAIN_POLICY_STATISTICS_H
#define FS_TRAIN_POLICY_STATISTICS_H

#include "train/policy/rollout_buffer.h"

size_t fs_statistics_length(const foresim_policy *policy);

/* Of a complete rollout, whose observations are still as given. */
void fs_statistics_measure(const fs_rollout_buffer *buffer, double *statistics);

/* Whether some rollout could have given these. */
bool fs_statistics_are_sound(const foresim_policy *policy, const double *statistics);

/* Add them to the policy's scaling, and to the returns' root mean square and its count. */
void fs_statistics_merge(const foresim_policy *policy, const double *statistics, real *returns_rms,
                         real *returns_count);

#endif
