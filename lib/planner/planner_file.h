/* A planner as a model file. */
#ifndef FS_PLANNER_PLANNER_FILE_H
#define FS_PLANNER_PLANNER_FILE_H

#include "planner/planner.h"

fs_model fs_planner_describe(const foresim_planner *planner);

#endif
