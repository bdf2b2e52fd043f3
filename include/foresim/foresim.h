/** Everything in libforesim. File readers are in formats.h, which has a library of its own. */
#ifndef FORESIM_FORESIM_H
#define FORESIM_FORESIM_H

#include <foresim/base.h>
#include <foresim/demos.h>
#include <foresim/env.h>
#include <foresim/graph.h>
#include <foresim/hindsight.h>
#include <foresim/imagination.h>
#include <foresim/mapper.h>
#include <foresim/planner.h>
#include <foresim/policy.h>
#include <foresim/poses.h>
#include <foresim/ppo.h>
#include <foresim/recipe.h>
#include <foresim/robot.h>
#include <foresim/terrain.h>
#include <foresim/train.h>

#endif
