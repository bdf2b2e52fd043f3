/* The part of an actor-critic's gradient that comes from its replay buffer. */
#ifndef FS_TRAIN_POLICY_REPLAY_H
#define FS_TRAIN_POLICY_REPLAY_H

#include "train/policy/learner.h"

/* Set the gradient of ForeSIM's imaginer, or of a mapper's success predictor, from one draw. */
void fs_learn_from_replay(fs_learner *self);

#endif
