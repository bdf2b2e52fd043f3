/*
 * A window: up to `adaptation_steps` consecutive steps of one agent, run again through the layers
 * that adapt. Agents and trainers both adapt here, and so get the same bits.
 *
 * `adapted` weights, and their gradients, are the run that fs_adaptation names. `weights` are a
 * whole policy's, and hold the learned loss.
 */
#ifndef FS_POLICY_WINDOW_H
#define FS_POLICY_WINDOW_H

#include "policy/policy.h"

/*
 * Its user fills in `allowed` and the rows' foresight; then their hidden states if only the head
 * adapts, or else their observations and the first row's previous state.
 */
typedef struct fs_window {
    const foresim_policy *policy;
    fs_activations rows; /* Their logits are turned into probabilities. */
    uint8_t *allowed;    /* [steps][action_count] */
    fs_learned_loss_memory loss;

    real *d_logits, *d_head, *d_hidden, *d_encoded; /* [steps][their layer's size] */
    real *d_cell;                                   /* [state_size] */
    fs_convnet_scratch vision;
    real *transposed, *gradient;
} fs_window;

/* Takes nothing if the policy does not adapt. */
void fs_window_lay_out(fs_window *window, const foresim_policy *policy, fs_arena *arena);

void fs_window_forward(const fs_window *window, const real *adapted, size_t steps, bool replay);

/*
 * From d_logits, d_hidden and the last step's d_cell; adds to `gradient`. If only the head adapts,
 * d_hidden becomes each step's whole gradient. Else its first row, and d_cell, become that of the
 * incoming state.
 */
void fs_window_backward(const fs_window *window, const real *adapted, size_t steps, real *gradient);

/* The learned loss of a full window, after its forward pass. */
void fs_window_judge(const fs_window *window, const real *weights, bool replay);

/* Readies fs_window_backward for `scale` times that loss. `d_weights` may be NULL. */
void fs_window_judge_backward(const fs_window *window, const real *weights, real scale,
                              real *d_weights);

/* One step down the learned loss of a full window. `to` may be `from`. */
void fs_window_adapt(const fs_window *window, const real *weights, const real *from, real *to);

/* The head as fs_network_prime starts it with the window's foresight, [head_size]. */
void fs_window_prime(const fs_window *window, const real *adapted, real *primed_head);

#endif
