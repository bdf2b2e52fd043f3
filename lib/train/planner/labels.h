/* Maps whose cells are labelled with the moves that an expert accepts. */
#ifndef FS_TRAIN_PLANNER_LABELS_H
#define FS_TRAIN_PLANNER_LABELS_H

#include "geometry/grid.h"
#include "nn/softmax.h"
#include "vin/vin.h"

/* Refuse a goal that is off its map or blocked. `grid.blocked` holds all the maps, or is NULL. */
foresim_status fs_check_goals(fs_grid grid, const int32_t *goals, size_t maps);

/* Refuse moves that the planner lacks, and a batch with no label. */
foresim_status fs_count_labels(const uint8_t *move_sets, size_t length, size_t moves,
                               size_t *labelled);

/* Replace a VIN's logits by `scale` times their gradient. `labels` is a plane of scratch. */
fs_choice_loss fs_vin_cross_entropy(const fs_vin *vin, const fs_kernels *kernels,
                                    const fs_vin_memory *memory, const uint8_t *move_sets,
                                    uint8_t *labels, real scale);

#endif
