#include "policy/network.h"

#include "mapper/discrete/adviser.h"

/* Added to the logit of each move that begins a mapper's plan, so that a new policy follows it. */
#define PLAN_LOGIT_BONUS 3

#define FIRST_LOG_DEVIATION ((real)-0.7) /* A deviation of about 0.5. */
#define FIRST_ACTOR_GAIN 0.01 /* So that a new policy finds all actions about equally likely. */

/* Where the values that go straight to the encoder begin in an observation. */
static size_t vector_start(const fs_network *network)
{
    return network->vision.image_size + network->graph.table_size + network->table_size;
}

fs_network fs_network_declare(fs_tensors *tensors, const foresim_policy_config *config,
                              const fs_policy_kind *kind)
{
    /* The wide matrices come first, which at the usual sizes leaves each on a cache line. */
    const size_t state = config->state_size;
    fs_network network = {
        .kind = *kind, .lstm.size = state, .activation = kind->has_tanh ? FS_TANH : FS_RELU};
    if (kind->is_reactive)
        network.core = fs_dense_declare(tensors, "core", config->encoder_size, state);
    else
        network.lstm = fs_lstm_declare(tensors, "lstm", config->encoder_size, state);
    network.vision = fs_vision_declare(tensors, config);
    if (kind->has_graph)
        network.graph = fs_relation_graph_declare(tensors, config, network.vision.image_size);
    if (kind->has_vin)
        network.planning = fs_planning_declare(tensors, config);
    if (kind->is_mapper) {
        network.table_size = (size_t)config->goal_size * FS_BOX_SIZE;
        network.advice = fs_matrix_declare(tensors, "encoder", ".advice", fs_advice_size(config),
                                           config->encoder_size);
    }
    network.encoder =
        fs_dense_declare(tensors, "encoder", config->observation_size - vector_start(&network),
                         config->encoder_size);
    network.encoder.matrix.pitch = config->observation_size;
    if (kind->has_head)
        network.head = fs_dense_declare(tensors, "head", state, config->head_size);
    if (kind->has_foresim)
        network.foresight =
            fs_matrix_declare(tensors, "foresight", ".weight", state, config->head_size);
    const size_t features = kind->has_head ? config->head_size : state;
    network.actor =
        fs_dense_declare(tensors, "actor", kind->vin_decides ? config->vin_channels : features,
                         config->action_count);
    if (kind->is_continuous)
        network.log_deviations =
            fs_tensors_add(tensors, "actor", ".log_deviation", (size_t[4]){config->action_count})
                ->offset;
    network.critic =
        fs_critic_declare(tensors, kind->has_own_critic ? config->observation_size : state,
                          config->critic_size, network.activation);
    return network;
}

/* The foresight starts at zero, so a seed gives the same first policy with and without it. */
void fs_network_randomise(const fs_network *network, real *weights, fs_random *random)
{
    const double gain = fs_activation_gain(network->activation);
    if (network->kind.is_reactive)
        fs_matrix_randomise(&network->core.matrix, weights, gain, random);
    else
        fs_lstm_randomise(&network->lstm, weights, random);
    fs_matrix_randomise(&network->encoder.matrix, weights, gain, random);
    fs_matrix_randomise(&network->head.matrix, weights, gain, random);
    fs_matrix_randomise(&network->actor.matrix, weights, FIRST_ACTOR_GAIN, random);
    fs_critic_randomise(&network->critic, weights, random);
    fs_vision_randomise(&network->vision, weights, random);
    fs_relation_graph_randomise(&network->graph, weights, random);

    fs_matrix_randomise(&network->advice, weights, FS_RELU_GAIN, random);
    const fs_matrix *actor = &network->actor.matrix;
    fs_planning_randomise(&network->planning, weights, actor->outputs, random);
    for (size_t action = 0; action < actor->outputs; action++) {
        if (network->kind.is_continuous)
            weights[network->log_deviations + action] = FIRST_LOG_DEVIATION;
        else if (network->kind.vin_decides && action < actor->inputs)
            weights[actor->offset + action * actor->outputs + action] += 1; /* The move prior. */
    }
}

void fs_activations_lay_out(const fs_network *network, fs_activations *rows, fs_arena *arena,
                            size_t count)
{
    const size_t state = network->lstm.size;
    FS_TAKE(arena, rows->observations, count, network->encoder.matrix.pitch);
    fs_convnet_lay_out(&network->vision.net, &rows->vision, arena, count);
    fs_relation_graph_lay_out(&network->graph, &rows->graph, arena, count);
    FS_TAKE(arena, rows->attended, count, fs_network_attended_size(network));
    FS_TAKE(arena, rows->encoded, count, network->encoder.matrix.outputs);
    FS_TAKE(arena, rows->encoded_active, count, network->encoder.matrix.outputs);
    FS_TAKE(arena, rows->lstm.previous_hidden, count, state);
    FS_TAKE(arena, rows->lstm.previous_cell, count, state);
    FS_TAKE(arena, rows->lstm.gates, count, 4 * state);
    FS_TAKE(arena, rows->lstm.hidden, count, state);
    FS_TAKE(arena, rows->lstm.cell, count, state);
    FS_TAKE(arena, rows->core_active, count, network->core.matrix.outputs);
    FS_TAKE(arena, rows->foresight, count, network->foresight.inputs);
    FS_TAKE(arena, rows->head, count, network->head.matrix.outputs);
    FS_TAKE(arena, rows->head_active, count, network->head.matrix.outputs);
    FS_TAKE(arena, rows->logits, count, network->actor.matrix.outputs);
}

fs_activations fs_activations_from(const fs_network *network, const fs_activations *rows,
                                   size_t first)
{
    const size_t state = first * network->lstm.size;
    const size_t encoded = first * network->encoder.matrix.outputs;
    const size_t head = first * network->head.matrix.outputs;
    return (fs_activations){
        .observations = rows->observations + first * network->encoder.matrix.pitch,
        .vision = fs_convnet_from(&network->vision.net, &rows->vision, first),
        .graph = fs_relation_graph_from(&network->graph, &rows->graph, first),
        .attended = rows->attended + first * fs_network_attended_size(network),
        .encoded = rows->encoded + encoded,
        .encoded_active = rows->encoded_active + encoded,
        .lstm = {rows->lstm.previous_hidden + state, rows->lstm.previous_cell + state,
                 rows->lstm.gates + 4 * state, rows->lstm.hidden + state, rows->lstm.cell + state},
        .core_active = rows->core_active + first * network->core.matrix.outputs,
        .foresight = rows->foresight + first * network->foresight.inputs,
        .head = rows->head + head,
        .head_active = rows->head_active + head,
        .logits = rows->logits + first * network->actor.matrix.outputs,
    };
}

void fs_network_perceive(const fs_network *network, const fs_pass *pass, const fs_activations *rows,
                         size_t count)
{
    /* encoded[count][encoder_size] = relu(the sum of what each part makes of its input) */
    const real *vectors = rows->observations + vector_start(network);
    fs_dense_forward(&network->encoder, pass, vectors, rows->encoded, count);
    fs_vision_forward(&network->vision, pass, rows->observations, &rows->vision, rows->encoded,
                      count);
    fs_relation_graph_forward(&network->graph, pass, rows->observations, &rows->graph,
                              rows->encoded, count);
    if (network->kind.has_vin)
        fs_matrix_forward(&network->planning.projection, pass, rows->attended, rows->encoded,
                          count);
    if (network->kind.is_mapper)
        fs_matrix_forward(&network->advice, pass, rows->attended, rows->encoded, count);
    fs_activate(network->activation, pass, rows->encoded, rows->encoded_active,
                count * network->encoder.matrix.outputs);
    if (!network->kind.is_reactive) {
        fs_lstm_forward(&network->lstm, pass, rows->encoded, &rows->lstm, count);
        return;
    }
    fs_dense_forward(&network->core, pass, rows->encoded, rows->lstm.hidden, count);
    fs_activate(network->activation, pass, rows->lstm.hidden, rows->core_active,
                count * network->lstm.size);
}

void fs_network_perceive_backward(const fs_network *network, const fs_pass *pass,
                                  const fs_activations *rows, real *d_hidden, real *d_encoded,
                                  const fs_convnet_scratch *scratch, size_t count)
{
    const size_t length = count * network->encoder.matrix.outputs;
    fs_zero(d_encoded, length);
    if (network->kind.is_reactive) {
        fs_activate_backward(network->activation, pass, rows->lstm.hidden, rows->core_active,
                             d_hidden, count * network->lstm.size);
        fs_dense_backward(&network->core, pass, rows->encoded, d_hidden, d_encoded, count);
    } else {
        fs_lstm_backward_weights(&network->lstm, pass, rows->encoded, &rows->lstm, d_encoded,
                                 count);
    }
    fs_activate_backward(network->activation, pass, rows->encoded, rows->encoded_active, d_encoded,
                         length);
    const real *vectors = rows->observations + vector_start(network);
    fs_dense_backward(&network->encoder, pass, vectors, d_encoded, NULL, count);
    if (network->kind.is_mapper)
        fs_matrix_weight_gradient(&network->advice, pass, rows->attended, d_encoded, count);
    fs_vision_backward(&network->vision, pass, rows->observations, &rows->vision, d_encoded,
                       scratch, count);
    fs_relation_graph_backward(&network->graph, pass, rows->observations, &rows->graph, d_encoded,
                               count);
}

void fs_network_prime(const fs_network *network, const fs_pass *pass, const fs_activations *rows,
                      size_t count)
{
    fs_dense_start(&network->head, pass, rows->head, count);
    if (network->kind.has_foresim)
        fs_matrix_forward(&network->foresight, pass, rows->foresight, rows->head, count);
}

void fs_network_decide(const fs_network *network, const fs_pass *pass, const fs_activations *rows,
                       size_t count)
{
    if (network->kind.vin_decides) {
        fs_dense_forward(&network->actor, pass, rows->attended, rows->logits, count);
        return;
    }
    if (!network->kind.has_head) {
        fs_dense_forward(&network->actor, pass, rows->lstm.hidden, rows->logits, count);
        return;
    }
    /* head[count][head_size] = relu(primed head + W state); logits = actor head */
    fs_matrix_forward(&network->head.matrix, pass, rows->lstm.hidden, rows->head, count);
    fs_activate(network->activation, pass, rows->head, rows->head_active,
                count * network->head.matrix.outputs);
    fs_dense_forward(&network->actor, pass, rows->head, rows->logits, count);
    for (size_t row = 0; network->kind.is_mapper && row < count; row++)
        pass->kernels->add_scaled(
            rows->logits + row * network->actor.matrix.outputs, PLAN_LOGIT_BONUS,
            rows->attended + row * network->advice.inputs + FS_ADVICE_BEST, FS_POSE_MOVES);
}

void fs_network_decide_backward(const fs_network *network, const fs_pass *pass,
                                const fs_activations *rows, const real *d_logits, real *d_head,
                                real *d_hidden, size_t count)
{
    if (network->kind.vin_decides)
        return;
    if (!network->kind.has_head) {
        fs_dense_backward(&network->actor, pass, rows->lstm.hidden, d_logits, d_hidden, count);
        return;
    }
    const size_t length = count * network->head.matrix.outputs;
    fs_zero(d_head, length);
    fs_dense_backward(&network->actor, pass, rows->head, d_logits, d_head, count);
    fs_activate_backward(network->activation, pass, rows->head, rows->head_active, d_head, length);
    fs_dense_backward(&network->head, pass, rows->lstm.hidden, d_head, d_hidden, count);
    if (network->kind.has_foresim)
        fs_matrix_weight_gradient(&network->foresight, pass, rows->foresight, d_head, count);
}

void fs_network_attend_backward(const fs_network *network, const fs_pass *pass,
                                const fs_activations *rows, const real *d_encoded,
                                const real *d_logits, real *d_attended, size_t count)
{
    const fs_planning *planning = &network->planning;
    fs_zero(d_attended, count * fs_attended_size(planning));
    fs_matrix_weight_gradient(&planning->projection, pass, rows->attended, d_encoded, count);
    fs_matrix_input_gradient(&planning->projection, pass, d_encoded, d_attended, count);
    if (network->kind.vin_decides)
        fs_dense_backward(&network->actor, pass, rows->attended, d_logits, d_attended, count);
}
