#ifndef FS_PLANNER_PLANNER_H
#define FS_PLANNER_PLANNER_H

#include "planner/vin.h"
#include "store/model.h"

#include <foresim/planner.h>

struct foresim_planner {
    fs_object object;
    foresim_vin_config config;
    fs_vin vin;
    fs_tensors tensors;
    real *weights;
    fs_vin_reward reward; /* Derived from the weights. */
};

/* Call after every change to the weights. */
void fs_planner_refresh(foresim_planner *planner);

fs_model fs_planner_describe(const foresim_planner *planner);

#endif
