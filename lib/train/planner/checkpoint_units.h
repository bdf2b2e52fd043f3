/* A cost network's weights mean nothing in other units than those that they were learned in. */
#ifndef FS_TRAIN_PLANNER_CHECKPOINT_UNITS_H
#define FS_TRAIN_PLANNER_CHECKPOINT_UNITS_H

#include "planner/planner.h"
#include "train/trainer.h"

/*
 * Restore a trainer of `planner`. A checkpoint that counts cells, as those of version 1.0 do, makes
 * the planner count cells too. One with any other units or sites than the planner's is refused.
 */
foresim_status fs_restore_with_units(foresim_trainer *trainer, foresim_planner *planner,
                                     const foresim_archive *checkpoint);

#endif
