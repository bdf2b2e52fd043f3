/*
 * Some segments of PPO's rollout buffer, run again on the present weights. They are laid out as a
 * rollout with one episode for each segment, so the critic and the backward pass are the paper's.
 */
#ifndef FS_TRAIN_POLICY_MINIBATCH_H
#define FS_TRAIN_POLICY_MINIBATCH_H

#include "train/policy/loss.h"
#include "train/policy/rollout_buffer.h"

typedef struct fs_minibatch {
    const fs_rollout_buffer *buffer;
    const fs_segment *segments; /* Those that are loaded. */
    fs_rollout rollout;
    fs_actor_critic_loss loss;
} fs_minibatch;

void fs_minibatch_lay_out(fs_minibatch *minibatch, const fs_rollout_buffer *buffer,
                          fs_arena *arena);

/* Load as many of these segments as fit, which is at least one. Returns how many. */
size_t fs_minibatch_load(fs_minibatch *minibatch, const fs_segment *segments, size_t count);

/* The buffer's row that a row of the minibatch came from. */
static inline size_t fs_minibatch_source(const fs_minibatch *minibatch, size_t row)
{
    const fs_rollout_row *loaded = &minibatch->rollout.rows[row];
    return minibatch->segments[loaded->episode].first + loaded->step;
}

/* The two halves of the forward pass: to the states, and from those to the logits. */
void fs_minibatch_perceive(const fs_minibatch *minibatch, const fs_pass *pass);
void fs_minibatch_decide(const fs_minibatch *minibatch, const fs_pass *pass);

#endif
