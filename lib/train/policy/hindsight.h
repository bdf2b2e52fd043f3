/*
 * Teaching a mapper. At each step a few of its places are noted. When the search has succeeded, its
 * last grid shows which of them lay on the way, and those lessons go into a replay.
 */
#ifndef FS_TRAIN_POLICY_HINDSIGHT_H
#define FS_TRAIN_POLICY_HINDSIGHT_H

#include "train/policy/rollout.h"

enum {
    FS_PLACES_A_SUCCESS = 16 /* Scales the sizes of the replay, and of a draw from it. */
};

typedef struct fs_hindsight {
    fs_tensors tensors; /* As a checkpoint names the entries. */
    size_t capacity, entry_size;
    real *entries; /* [capacity][a place's features, the target, 1 if it lay on the way] */

    uint32_t *distances; /* [cells]: from where the search succeeded. */
    uint32_t *queue;     /* [cells] */
    uint32_t *nearest;   /* [steps]: the least of those among the cells known by each step. */
} fs_hindsight;

void fs_hindsight_declare(fs_hindsight *hindsight, const fs_mapper *mapper, size_t capacity);
void fs_hindsight_lay_out(fs_hindsight *hindsight, const fs_mapper *mapper, fs_arena *arena,
                          size_t max_steps);

/* `stored` counts the entries that have gone into the replay. */
void fs_hindsight_review(const fs_hindsight *hindsight, const fs_tape *tape, uint64_t *stored);

/* Add the spatial head's gradient on `count` entries. Returns their mean loss. */
double fs_hindsight_learn(const fs_hindsight *hindsight, const fs_mapper *mapper,
                          const fs_pass *pass, uint64_t stored, size_t count, fs_random *random);

/* Add `scale` times the gradient of the classes' sizes, from each step straight ahead. */
void fs_learn_sizes(const fs_tape *tape, const fs_pass *pass, real scale);

#endif
