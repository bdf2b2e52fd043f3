/*
 * SAVN's inner loop, in the sense of meta-learning. It runs a window, which is up to
 * `adaptation_steps` consecutive steps of one agent, again through the layers that adapt. It then
 * takes one gradient step down the learned loss of that window.
 *
 * An `adapted` argument, and its gradient, cover the run of weights that fs_adaptation names.
 * A `weights` argument is a whole policy's weights, which include the learned loss's.
 */
#ifndef FS_POLICY_INNER_LOOP_H
#define FS_POLICY_INNER_LOOP_H

#include "policy/policy.h"

/*
 * The caller fills in `allowed` and the rows' foresight. If only the head adapts, it also fills in
 * the rows' hidden states; else their observations, and the first row's previous state.
 */
typedef struct fs_inner_loop {
    const foresim_policy *policy;
    fs_activations rows; /* Their logits are turned into probabilities. */
    uint8_t *allowed;    /* [steps][action_count] */
    fs_learned_loss_memory loss;

    real *d_logits, *d_head, *d_hidden, *d_encoded; /* [steps][their layer's size] */
    real *d_cell;                                   /* [state_size] */
    fs_convnet_scratch vision;
    real *transposed, *gradient;
} fs_inner_loop;

/* Takes nothing if the policy does not adapt. */
void fs_inner_loop_lay_out(fs_inner_loop *inner, const foresim_policy *policy, fs_arena *arena);

void fs_inner_loop_forward(const fs_inner_loop *inner, const real *adapted, size_t steps,
                           bool replay);

/*
 * From d_logits, d_hidden and the last step's d_cell; adds to `gradient`. If only the head adapts,
 * d_hidden becomes each step's whole gradient. Else its first row, and d_cell, become that of the
 * incoming state.
 */
void fs_inner_loop_backward(const fs_inner_loop *inner, const real *adapted, size_t steps,
                            real *gradient);

/* The learned loss of a full window, after its forward pass. */
void fs_inner_loop_loss(const fs_inner_loop *inner, const real *weights, bool replay);

/*
 * Set d_logits, d_hidden and d_cell to the gradients of `scale` times the learned loss. Adds the
 * gradient of the loss's own weights to `d_weights`, unless that is NULL.
 */
void fs_inner_loop_loss_backward(const fs_inner_loop *inner, const real *weights, real scale,
                                 real *d_weights);

/* to = from - rate dL/dfrom, with L the learned loss of a full window. `to` may be `from`. */
void fs_inner_loop_adapt(const fs_inner_loop *inner, const real *weights, const real *from,
                         real *to);

#endif
