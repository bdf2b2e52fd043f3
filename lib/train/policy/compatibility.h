/* Whether a policy reads a built-in environment's observations as they are meant. */
#ifndef FS_TRAIN_POLICY_COMPATIBILITY_H
#define FS_TRAIN_POLICY_COMPATIBILITY_H

#include <foresim/env.h>
#include <foresim/policy.h>

/* `slots` are those of the agents or the trainer that would act in `env`. */
foresim_status fs_check_compatible(const foresim_policy *policy, size_t slots,
                                   const foresim_env *env);

#endif
