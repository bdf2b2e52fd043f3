/*
 * What the success predictor reads beyond the features of version 1.0: more of the ground, and each
 * class's nearness on the scale of a table. That version's files open with 0 for all of these.
 */
#ifndef FS_MAPPER_DISCRETE_MIGRATION_H
#define FS_MAPPER_DISCRETE_MIGRATION_H

#include "mapper/discrete/adviser.h"

/* To the predictor's own tensors. */
void fs_list_added_weights(const fs_adviser *adviser, fs_additions *additions);

/* To a flat tensor with a value for each of the policy's weights. */
void fs_list_added_flat(const fs_adviser *adviser, const char *tensor, fs_additions *additions);

/* To a tensor whose rows begin with a place's features. */
void fs_list_added_features(const fs_adviser *adviser, const char *tensor, fs_additions *additions);

#endif
