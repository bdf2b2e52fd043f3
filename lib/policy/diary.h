/*
 * What a deployed agent keeps in order to adapt: its own weights, and its window so far. A diary
 * is all reals and starts as zeros, so it is reset and copied with the agent's other vectors.
 */
#ifndef FS_POLICY_DIARY_H
#define FS_POLICY_DIARY_H

#include "policy/window.h"

/* In reals; 0 if the policy does not adapt. */
size_t fs_diary_length(const foresim_policy *policy);

/* The pass for fs_adaptation's network at an agent's `step`. */
fs_pass fs_diary_pass(const foresim_policy *policy, const real *diary, uint64_t step);

/* Note a step that `row` has just taken. `allowed` may be NULL. */
void fs_diary_write(const foresim_policy *policy, real *diary, uint64_t step,
                    const fs_activations *row, const uint8_t *allowed);

/* Adapt, as is due before `step`, and prime the head again. */
void fs_diary_adapt(const fs_window *window, real *diary, uint64_t step, const real *imagined,
                    real *primed_head);

#endif
