/*
 * Training a mapper's success predictor, with labels found in hindsight. At each step a few of the
 * mapper's places are sampled. When an episode succeeds, its final occupancy grid shows which of
 * those places lay on the way to the target. The labelled places go into a replay buffer.
 */
#ifndef FS_TRAIN_POLICY_HINDSIGHT_H
#define FS_TRAIN_POLICY_HINDSIGHT_H

#include "train/policy/rollout.h"

enum {
    FS_PLACES_PER_SUCCESS = 16 /* Scales the sizes of the replay, and of a draw from it. */
};

typedef struct fs_hindsight {
    fs_tensors tensors; /* As a checkpoint names the entries. */
    size_t capacity, entry_size;
    real *entries; /* [capacity][a place's features, the target, 1 if it lay on the way] */

    uint32_t *distances; /* [cells]: from where the search succeeded. */
    uint32_t *queue;     /* [cells] */
    uint32_t *nearest;   /* [steps]: the least distance among the cells known by each step. */

    /* Draws from the replay wait here, by target, until there is a batch of them. */
    uint32_t (*drawn)[FS_SPATIAL_BATCH]; /* [classes] */
    uint32_t *drawn_counts;              /* [classes] */
    fs_spatial_scratch spatial;
} fs_hindsight;

void fs_hindsight_declare(fs_hindsight *hindsight, const fs_adviser *adviser, size_t capacity);
void fs_hindsight_lay_out(fs_hindsight *hindsight, const fs_adviser *adviser, fs_arena *arena,
                          size_t max_steps);

/* Label and store the places of each success. `stored` counts all the entries ever stored. */
void fs_hindsight_label(const fs_hindsight *hindsight, const fs_rollout *rollout, uint64_t *stored);

/* Add the success predictor's gradient on `count` entries. Returns their mean loss. */
double fs_hindsight_learn(fs_hindsight *hindsight, const fs_adviser *adviser, const fs_pass *pass,
                          uint64_t stored, size_t count, fs_random *random);

/* Add `scale` times the gradient of the classes' sizes, from each step straight ahead. */
void fs_learn_sizes(const fs_rollout *rollout, const fs_pass *pass, real scale);

#endif
