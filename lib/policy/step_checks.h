/* The checks that agents and trainers both make on a call to act. */
#ifndef FS_POLICY_STEP_CHECKS_H
#define FS_POLICY_STEP_CHECKS_H

#include "policy/policy.h"

#define FS_NO_SLOT SIZE_MAX

/* Refuse a discrete policy if `continuous` is set, and a continuous policy if it is not. */
foresim_status fs_policy_check_actions(const foresim_policy *policy, bool continuous);

foresim_status fs_policy_check_observations(const foresim_policy *policy, size_t slots,
                                            const float *observations, size_t length);

/* Check the arrays of an act call on `slots` slots. */
foresim_status fs_policy_check_step(const foresim_policy *policy, size_t slots,
                                    const float *observations, size_t observations_length,
                                    const uint8_t *masks, size_t masks_length,
                                    const int32_t *actions, size_t actions_length);
foresim_status fs_policy_check_continuous_step(const foresim_policy *policy, size_t slots,
                                               const float *observations,
                                               size_t observations_length, const float *controls,
                                               size_t controls_length);

/* Whether a slot's mask allows an action in each branch. NULL `masks` allow every action. */
bool fs_policy_can_act(const foresim_policy *policy, const uint8_t *masks, size_t slot);

/* Report that `slot` overflowed, unless it is FS_NO_SLOT. `consequence` ends the message. */
foresim_status fs_policy_check_overflow(size_t slot, const char *consequence);

#endif
