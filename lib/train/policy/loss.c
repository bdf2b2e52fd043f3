#include "train/policy/loss.h"

#include "base/invariant.h"

void fs_loss_lay_out(fs_actor_critic_loss *loss, const fs_rollout *rollout, fs_arena *arena)
{
    const foresim_policy *policy = rollout->policy;
    const size_t rows = rollout->capacity;
    const size_t state = policy->config.state_size;
    FS_TAKE(arena, loss->starts, rollout->episode_count + 1, 1);
    loss->attended = FS_TAKE(arena, loss->states, rows, state);
    FS_TAKE(arena, loss->d_states, rows, state);
    FS_TAKE(arena, loss->values, rows, 1);
    FS_TAKE(arena, loss->d_values, rows, 1);
    FS_TAKE(arena, loss->advantages, rows, 1);
    FS_TAKE(arena, loss->returns, rows, 1);
    if (policy->kind.has_foresim) {
        FS_TAKE(arena, loss->attended, rows, state);
        FS_TAKE(arena, loss->last_attention, rollout->episode_count, rollout->max_steps);
        fs_attention_lay_out(&policy->imagination->attention, &loss->attention, arena, rows,
                             rollout->max_steps + 1);
    }
    if (policy->kind.has_own_critic) {
        fs_critic_lay_out(&policy->network.critic, &loss->critic, arena, rows);
        FS_TAKE(arena, loss->by_row, rows, 1);
    }
    FS_TAKE(arena, loss->d_logits, rows, policy->config.action_count);
    FS_TAKE(arena, loss->d_head, rows, policy->config.head_size);
    FS_TAKE(arena, loss->d_hidden, rows, state);
    FS_TAKE(arena, loss->d_cell, rows, state);
    FS_TAKE(arena, loss->d_encoded, rows, policy->config.encoder_size);
    FS_TAKE(arena, loss->d_attended, rows, fs_attended_size(&policy->network.planning));
    fs_convnet_lay_out_scratch(&policy->network.vision.net, &loss->vision, arena, FS_CONVNET_GROUP);
    fs_meta_gradient_lay_out(&loss->meta, rollout, arena);
}

static fs_sequences sequences_of(const fs_actor_critic_loss *loss, const fs_rollout *rollout)
{
    return (fs_sequences){loss->states, loss->starts, rollout->episode_count};
}

void fs_loss_estimate_values(const fs_actor_critic_loss *loss, const fs_rollout *rollout,
                             const fs_policy_passes *passes)
{
    const foresim_policy *policy = rollout->policy;
    const size_t state = policy->config.state_size;
    const size_t rows = fs_rollout_row_count(rollout);
    for (size_t i = 0; i < rollout->episode_count; i++)
        loss->starts[i + 1] = loss->starts[i] + rollout->episodes[i].rows;
    FS_ASSERT(loss->starts[rollout->episode_count] == rows);
    if (policy->kind.has_own_critic) {
        fs_critic_forward(&policy->network.critic, &passes->network,
                          rollout->activations.observations, &loss->critic, loss->by_row, rows);
        for (size_t row = 0; row < rows; row++)
            loss->values[fs_critic_index(loss, rollout, row)] = loss->by_row[row];
        return;
    }

    for (size_t row = 0; row < rows; row++)
        fs_copy(loss->states + fs_critic_index(loss, rollout, row) * state,
                rollout->activations.lstm.hidden + row * state, state);

    if (policy->kind.has_foresim) {
        const fs_attention *attention = &policy->imagination->attention;
        const fs_sequences sequences = sequences_of(loss, rollout);
        fs_attention_forward(attention, &passes->imagination, &sequences, &loss->attention,
                             loss->attended);
        for (size_t i = 0; i < rollout->episode_count; i++)
            fs_attention_weights(attention, passes->imagination.kernels, &loss->attention,
                                 loss->starts[i], rollout->episodes[i].steps - 1,
                                 loss->last_attention + i * rollout->max_steps);
    }
    /* values[rows] = critic s*[rows][state_size] */
    fs_dense_forward(&policy->network.critic.output, &passes->network, loss->attended, loss->values,
                     rows);
}

/* Sets d_hidden. */
static void critic_backward(const fs_actor_critic_loss *loss, const fs_rollout *rollout,
                            const fs_policy_passes *passes)
{
    const foresim_policy *policy = rollout->policy;
    const size_t state = policy->config.state_size;
    const size_t rows = fs_rollout_row_count(rollout);
    if (policy->kind.has_own_critic) {
        for (size_t row = 0; row < rows; row++)
            loss->by_row[row] = loss->d_values[fs_critic_index(loss, rollout, row)];
        fs_critic_backward(&policy->network.critic, &passes->network,
                           rollout->activations.observations, &loss->critic, loss->by_row, rows);
        fs_zero(loss->d_hidden, rows * state);
        return;
    }

    fs_zero(loss->d_states, rows * state);
    fs_dense_backward(&policy->network.critic.output, &passes->network, loss->attended,
                      loss->d_values, loss->d_states, rows);
    if (policy->kind.has_foresim) {
        const fs_sequences sequences = sequences_of(loss, rollout);
        fs_attention_backward(&policy->imagination->attention, &passes->imagination, &sequences,
                              &loss->attention, loss->d_states);
    }
    for (size_t row = 0; row < rows; row++)
        fs_copy(loss->d_hidden + row * state,
                loss->d_states + fs_critic_index(loss, rollout, row) * state, state);
}

static void backward_through_time(const fs_actor_critic_loss *loss, const fs_rollout *rollout,
                                  const fs_pass *pass, size_t steps)
{
    const fs_network *network = &rollout->policy->network;
    const size_t state = network->lstm.size;
    for (size_t step = steps; step-- > 0;) {
        const size_t first = rollout->step_starts[step];
        const size_t end = rollout->step_starts[step + 1];
        const fs_activations rows = fs_activations_from(network, &rollout->activations, first);
        fs_lstm_backward_step(&network->lstm, pass, &rows.lstm, loss->d_hidden + first * state,
                              loss->d_cell + first * state, end - first);
        /* d_hidden and d_cell now hold the gradient of the state that entered each row. */
        for (size_t row = first; step > 0 && row < end; row++) {
            const size_t previous = rollout->rows[row].previous * state;
            pass->kernels->add_scaled(loss->d_hidden + previous, 1, loss->d_hidden + row * state,
                                      state);
            fs_copy(loss->d_cell + previous, loss->d_cell + row * state, state);
        }
    }
}

/* One pass through the VIN serves all of an episode's steps on one map. */
static void planning_backward(const fs_actor_critic_loss *loss, const fs_rollout *rollout,
                              const fs_pass *pass)
{
    const fs_network *network = &rollout->policy->network;
    const fs_planning *planning = &network->planning;
    const size_t size = rollout->policy->config.observation_size;
    fs_network_attend_backward(network, pass, &rollout->activations, loss->d_encoded,
                               loss->d_logits, loss->d_attended, fs_rollout_row_count(rollout));
    for (size_t i = 0; i < rollout->episode_count; i++) {
        const real *map = NULL;
        size_t row = rollout->episodes[i].last_row;
        for (size_t left = rollout->episodes[i].rows; left > 0;
             left--, row = rollout->rows[row].previous) {
            const real *observation = rollout->activations.observations + row * size;
            if (map && !fs_same_map(planning, observation, map)) {
                fs_planning_end_backward(planning, pass, &rollout->scratch.planning);
                map = NULL;
            }
            if (!map)
                fs_planning_begin_backward(planning, pass, &rollout->scratch.planning,
                                           map = observation);
            const size_t at = row * fs_attended_size(planning);
            fs_planning_add_gradient(planning, &rollout->scratch.planning, observation,
                                     rollout->activations.attended + at, loss->d_attended + at);
        }
        fs_planning_end_backward(planning, pass, &rollout->scratch.planning);
    }
}

/* How many steps ran on the policy's own weights, in the layers that adapt from `scope` up. */
static size_t shared_steps(const fs_rollout *rollout, uint32_t scope)
{
    const foresim_policy_config *config = &rollout->policy->config;
    return config->adaptation < scope ? rollout->step_count
                                      : fs_min(rollout->step_count, config->adaptation_steps);
}

void fs_loss_propagate(const fs_actor_critic_loss *loss, const fs_rollout *rollout,
                       const fs_policy_passes *passes)
{
    const fs_network *network = &rollout->policy->network;
    critic_backward(loss, rollout, passes);
    if (!network->kind.is_reactive)
        fs_zero(loss->d_cell, fs_rollout_row_count(rollout) * network->lstm.size);
    fs_meta_gradient_backward(&loss->meta, rollout,
                              &(fs_rollout_gradients){loss->d_logits, loss->d_hidden, loss->d_cell,
                                                      passes->network.gradient});

    const size_t decided = shared_steps(rollout, FORESIM_ADAPT_HEAD);
    const size_t perceived = shared_steps(rollout, FORESIM_ADAPT_ALL);
    fs_network_decide_backward(network, &passes->network, &rollout->activations, loss->d_logits,
                               loss->d_head, loss->d_hidden, rollout->step_starts[decided]);
    if (!network->kind.is_reactive)
        backward_through_time(loss, rollout, &passes->network, perceived);
    fs_network_perceive_backward(network, &passes->network, &rollout->activations, loss->d_hidden,
                                 loss->d_encoded, &loss->vision, rollout->step_starts[perceived]);
    if (network->kind.has_vin)
        planning_backward(loss, rollout, &passes->network);
}
