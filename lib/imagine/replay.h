/*
 * ForeSIM's replay buffer: the latest successes, each as [first state, goal, sub-goal]. It is a
 * short ring, because stored states go stale as the encoder learns.
 */
#ifndef FS_IMAGINE_REPLAY_H
#define FS_IMAGINE_REPLAY_H

#include "base/object.h"
#include "base/random.h"
#include "base/real.h"
#include "base/tensor.h"

typedef struct fs_replay {
    size_t capacity, state_size, goal_size;
    fs_tensors tensors; /* As a checkpoint names the entries. */
    real *entries;
} fs_replay;

static inline size_t fs_replay_entry_size(const fs_replay *replay)
{
    return 2 * replay->state_size + replay->goal_size;
}

void fs_replay_declare(fs_replay *replay, size_t capacity, size_t state_size, size_t goal_size);
void fs_replay_lay_out(fs_replay *replay, fs_arena *arena);

/* `stored` counts the successes stored before this call, here and below. */
void fs_replay_store(const fs_replay *replay, uint64_t stored, const real *first_state,
                     const real *goal, const real *subgoal);

/* Draw `rows` of them: `inputs` is [rows][state + goal], and `subgoals` is [rows][state]. */
void fs_replay_draw(const fs_replay *replay, uint64_t stored, fs_random *random, size_t rows,
                    real *inputs, real *subgoals);

#endif
