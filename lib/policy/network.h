/*
 * The policy's network, with I the imagined sub-goal, fixed at an episode's first step:
 *
 *     s = lstm(relu(encoder observation));  logits = actor relu(head s + foresight (scale I))
 *
 * An image at the start of the observation reaches the encoder through fs_vision, and a table of
 * detections after it through fs_relation_graph. What the agent attends to in a plan reaches it
 * too, and may take the head's place. A reactive network has relu(core x) in place of the LSTM.
 * Each relu may be a tanh, and with no head the actor reads s. The critic is declared here too, but
 * only a trainer runs it.
 */
#ifndef FS_POLICY_NETWORK_H
#define FS_POLICY_NETWORK_H

#include "base/object.h"
#include "nn/lstm.h"
#include "policy/critic.h"
#include "policy/kind.h"
#include "policy/planning.h"
#include "policy/relation_graph.h"
#include "policy/vision.h"

#include <foresim/policy.h>

typedef struct fs_network {
    fs_policy_kind kind;
    fs_vision vision;
    fs_relation_graph graph;
    fs_planning planning;

    fs_lstm lstm; /* Only its size counts if the network is reactive. */
    fs_dense encoder, core, head, actor;
    fs_activation activation;
    fs_critic critic;
    fs_matrix foresight; /* With no inputs if the policy does not imagine. */
    size_t log_deviations;

    /* A mapper's network attends to its advice, and reads the detections only as part of that. */
    fs_matrix advice;
    size_t table_size;
} fs_network;

/* Each is [rows][its layer's size]. A row is one agent at one step. */
typedef struct fs_activations {
    real *observations;
    fs_convnet_rows vision;
    fs_relation_graph_rows graph;
    real *attended; /* For the caller to fill before it perceives. */
    real *encoded;
    uint8_t *encoded_active;
    fs_lstm_rows lstm;
    uint8_t *core_active;
    real *foresight; /* scale I */
    real *head;
    uint8_t *head_active;
    real *logits;
} fs_activations;

static inline size_t fs_network_attended_size(const fs_network *network)
{
    return fs_attended_size(&network->planning) + network->advice.inputs;
}

fs_network fs_network_declare(fs_tensors *tensors, const foresim_policy_config *config,
                              const fs_policy_kind *kind);
void fs_network_randomise(const fs_network *network, real *weights, fs_random *random);

void fs_activations_lay_out(const fs_network *network, fs_activations *rows, fs_arena *arena,
                            size_t count);

/* The same arrays, from row `first` on. */
fs_activations fs_activations_from(const fs_network *network, const fs_activations *rows,
                                   size_t first);

/* The type of fs_network_perceive, fs_network_prime and fs_network_decide. */
typedef void fs_network_stage(const fs_network *network, const fs_pass *pass,
                              const fs_activations *rows, size_t count);

/* From the observation and the previous state to the state. */
void fs_network_perceive(const fs_network *network, const fs_pass *pass, const fs_activations *rows,
                         size_t count);

/* From `d_hidden` if reactive; else after fs_lstm_backward_step on every row. Sets `d_encoded`. */
void fs_network_perceive_backward(const fs_network *network, const fs_pass *pass,
                                  const fs_activations *rows, real *d_hidden, real *d_encoded,
                                  const fs_convnet_scratch *scratch, size_t count);

/*
 * Prime the head: head = bias + foresight (scale I). These terms stay the same through an episode,
 * so an agent computes them once.
 */
void fs_network_prime(const fs_network *network, const fs_pass *pass, const fs_activations *rows,
                      size_t count);

/* From the state and the primed head to the logits. */
void fs_network_decide(const fs_network *network, const fs_pass *pass, const fs_activations *rows,
                       size_t count);

/*
 * Back through fs_network_decide and fs_network_prime. Adds to `d_hidden`, and uses `d_head` as
 * scratch. No gradient reaches the imaginer.
 */
void fs_network_decide_backward(const fs_network *network, const fs_pass *pass,
                                const fs_activations *rows, const real *d_logits, real *d_head,
                                real *d_hidden, size_t count);

/* After both backward passes, for a network that plans. Sets `d_attended`. */
void fs_network_attend_backward(const fs_network *network, const fs_pass *pass,
                                const fs_activations *rows, const real *d_encoded,
                                const real *d_logits, real *d_attended, size_t count);

#endif
