/*
 * The Value Iteration Network: a level of value iteration, and logits = fc Q.
 *
 * A hierarchical one first runs a coarse level on the means of 2x2 cells, whose value guides it.
 */
#ifndef FS_VIN_VIN_H
#define FS_VIN_VIN_H

#include "vin/level.h"

enum {
    FS_VIN_GOAL_REWARD = 10
};

typedef struct fs_vin {
    fs_vin_level fine, coarse; /* The coarse level counts only if the fine one has a guide. */
    size_t moves;
    size_t fc_weight;
} fs_vin;

typedef struct fs_vin_rewards {
    fs_vin_reward fine, coarse;
} fs_vin_rewards;

typedef struct fs_vin_memory {
    fs_level_memory fine, coarse;
    real *logits; /* [moves] planes */
} fs_vin_memory;

static inline size_t fs_vin_weight_count(const fs_vin *vin)
{
    return vin->fc_weight + vin->moves * vin->fine.channels;
}

/* Fill in the offsets of `vin`, whose sizes are set. */
void fs_vin_declare(fs_vin *vin, fs_tensors *tensors);
void fs_vin_randomise(const fs_vin *vin, real *weights, fs_random *random);
void fs_vin_add_move_prior(const fs_vin *vin, real *weights);
void fs_vin_lay_out(const fs_vin *vin, fs_vin_memory *memory, fs_arena *arena, size_t width,
                    size_t height, bool training);

/* Average weights, or their gradient, over the square's eight symmetries. */
void fs_vin_tie(const fs_vin *vin, real *values);

fs_vin_rewards fs_vin_fold(const fs_vin *vin, const real *weights);
void fs_vin_unfold(const fs_vin *vin, const fs_pass *pass, const fs_vin_rewards *d_rewards);

/* A forward pass reads h and r only in folded form, so it needs just the weights from here on. */
static inline size_t fs_vin_first_unfolded(const fs_vin *vin)
{
    return vin->fine.q_weight;
}

/* The same network, for a forward pass on a copy of those weights alone. */
fs_vin fs_vin_on_unfolded(const fs_vin *vin);

/* Load the inputs from a map, [height][width], and the goals inside it. */
void fs_vin_set_map(const fs_vin_memory *memory, const uint8_t *obstacles);
void fs_vin_clear_goals(const fs_vin_memory *memory);
void fs_vin_add_goal(const fs_vin_memory *memory, size_t x, size_t y);

void fs_vin_forward(const fs_vin *vin, const fs_pass *pass, const fs_vin_rewards *rewards,
                    const fs_vin_memory *memory);

/*
 * `memory->logits` must hold the logits' gradient, which is zero on padding. Adds to `d_rewards`
 * and to the pass's gradient.
 */
void fs_vin_backward(const fs_vin *vin, const fs_pass *pass, const fs_vin_memory *memory,
                     fs_vin_rewards *d_rewards);

/* After the backward pass: the gradient of one input plane. It lasts until the next call. */
const real *fs_vin_input_gradient(const fs_vin *vin, const fs_pass *pass,
                                  const fs_vin_rewards *rewards, const fs_vin_memory *memory,
                                  size_t input);

#endif
