/*
 * What one SAVN agent keeps in order to adapt: its own copy of the weights, and then its window,
 * which is the steps since it last adapted. The state is one array of reals that starts as zeros,
 * so it is reset and copied with the rest of the agent's memory.
 */
#ifndef FS_POLICY_SAVN_STATE_H
#define FS_POLICY_SAVN_STATE_H

#include "policy/inner_loop.h"

/* In reals; 0 if the policy does not adapt. */
size_t fs_savn_state_length(const foresim_policy *policy);

/* The agent's own weights, for fs_adaptation's network. They are unset until it first adapts. */
static inline real *fs_savn_weights(real *state)
{
    return state;
}

/* Add `row` of `rows`, which is the agent's step number `step`, to the window. */
void fs_savn_record(const foresim_policy *policy, real *state, uint64_t step,
                    const fs_activations *rows, size_t row, const uint8_t *allowed);

/* Adapt the agent's weights to its full window, as is due before its step number `step`. */
void fs_savn_adapt(const fs_inner_loop *inner, real *state, uint64_t step, const real *subgoal);

#endif
