#include "train/policy/loss.h"

#include "nn/softmax.h"
#include "train/policy/outcome.h"

void fs_objective_lay_out(fs_objective *objective, const fs_tape *tape, fs_arena *arena)
{
    const foresim_policy *policy = tape->policy;
    const size_t rows = fs_tape_capacity(tape);
    const size_t state = policy->config.state_size;
    FS_TAKE(arena, objective->starts, tape->episode_count + 1, 1);
    objective->attended = FS_TAKE(arena, objective->states, rows, state);
    FS_TAKE(arena, objective->d_states, rows, state);
    FS_TAKE(arena, objective->values, rows, 1);
    FS_TAKE(arena, objective->d_values, rows, 1);
    FS_TAKE(arena, objective->advantages, rows, 1);
    FS_TAKE(arena, objective->returns, rows, 1);
    if (policy->imagination) {
        FS_TAKE(arena, objective->attended, rows, state);
        FS_TAKE(arena, objective->last_attention, tape->episode_count, tape->max_steps);
        fs_attention_lay_out(&policy->imagination->attention, &objective->attention, arena, rows,
                             tape->max_steps + 1);
    }
    FS_TAKE(arena, objective->d_logits, rows, policy->config.action_count);
    FS_TAKE(arena, objective->d_head, rows, policy->config.head_size);
    FS_TAKE(arena, objective->d_hidden, rows, state);
    FS_TAKE(arena, objective->d_cell, rows, state);
    FS_TAKE(arena, objective->d_encoded, rows, policy->config.encoder_size);
    FS_TAKE(arena, objective->d_attended, rows, fs_attended_size(&policy->network.planning));
    fs_convnet_lay_out_scratch(&policy->network.vision.net, &objective->vision, arena,
                               FS_CONVNET_GROUP);
    fs_meta_gradient_lay_out(&objective->meta, tape, arena);
}

/* Where a row of the tape stands in the critic's order. */
static size_t place_of(const fs_objective *objective, const fs_tape *tape, size_t row)
{
    return objective->starts[tape->rows[row].episode] + tape->rows[row].step;
}

static fs_sequences sequences_of(const fs_objective *objective, const fs_tape *tape)
{
    return (fs_sequences){objective->states, objective->starts, tape->episode_count};
}

void fs_objective_criticise(const fs_objective *objective, const fs_tape *tape,
                            const fs_objective_passes *passes)
{
    const foresim_policy *policy = tape->policy;
    const size_t state = policy->config.state_size;
    const size_t rows = fs_tape_row_count(tape);
    for (size_t i = 0; i < tape->episode_count; i++)
        objective->starts[i + 1] = objective->starts[i] + tape->episodes[i].rows;
    for (size_t row = 0; row < rows; row++)
        fs_copy(objective->states + place_of(objective, tape, row) * state,
                tape->activations.lstm.hidden + row * state, state);

    if (policy->imagination) {
        const fs_attention *attention = &policy->imagination->attention;
        const fs_sequences sequences = sequences_of(objective, tape);
        fs_attention_forward(attention, &passes->imagination, &sequences, &objective->attention,
                             objective->attended);
        for (size_t i = 0; i < tape->episode_count; i++)
            fs_attention_weights(attention, passes->imagination.kernels, &objective->attention,
                                 objective->starts[i], tape->episodes[i].steps - 1,
                                 objective->last_attention + i * tape->max_steps);
    }
    fs_dense_forward(&policy->network.critic, &passes->network, objective->attended,
                     objective->values, rows);
}

void fs_objective_set_targets(const fs_objective *objective, const fs_tape *tape,
                              const foresim_actor_critic_config *config)
{
    const real discount = (real)config->discount;
    const real decay = discount * (real)config->trace_decay;
    for (size_t row = fs_tape_row_count(tape); row-- > 0;) {
        const fs_taped_row *taped = &tape->rows[row];
        const size_t place = place_of(objective, tape, row);
        const real value = objective->values[place];
        real advantage = 0;
        if (taped->action != FORESIM_NO_ACTION) {
            advantage = taped->reward - value;
            if (taped->step + 1 < tape->episodes[taped->episode].rows)
                advantage += discount * objective->values[place + 1] +
                             decay * objective->advantages[place + 1];
        }
        objective->advantages[place] = advantage;
        objective->returns[place] = value + advantage;
    }
}

static fs_policy_loss differentiate_actor(const fs_tape *tape, size_t row, real advantage,
                                          const foresim_actor_critic_config *config, real *gradient,
                                          real *d_logits)
{
    const foresim_policy *policy = tape->policy;
    const size_t count = policy->config.action_count;
    const real *logits = tape->activations.logits + row * count;
    const real scale = 1 / (real)config->slots;
    const bool is_taught = tape->rows[row].is_taught;
    const real entropy_weight = is_taught ? 0 : (real)config->entropy_weight;
    if (policy->config.continuous) {
        const fs_gaussian gaussian = fs_policy_gaussian(policy, logits);
        return fs_gaussian_gradient(&gaussian, tape->controls + row * count,
                                    is_taught ? 1 : advantage, entropy_weight, scale, d_logits,
                                    gradient + policy->network.log_deviations);
    }
    if (is_taught)
        return fs_teaching_gradient(logits, count, tape->accepted + row * count, scale, d_logits);
    return fs_policy_gradient(logits, count, (size_t)tape->rows[row].action, advantage,
                              entropy_weight, scale, d_logits);
}

/* The loss, and its gradient at the logits and the values. */
static fs_objective_sums differentiate_loss(const fs_objective *objective, const fs_tape *tape,
                                            const foresim_actor_critic_config *config,
                                            real *gradient)
{
    const size_t choices = tape->policy->config.action_count;
    const real scale = 1 / (real)config->slots;
    const real value_weight = (real)config->value_weight;
    fs_objective_sums sums = {0};
    for (size_t row = 0; row < fs_tape_row_count(tape); row++) {
        const fs_taped_row *taped = &tape->rows[row];
        const size_t place = place_of(objective, tape, row);
        real *d_logits = objective->d_logits + row * choices;
        if (taped->action == FORESIM_NO_ACTION) {
            fs_zero(d_logits, choices);
            objective->d_values[place] = 0;
            continue;
        }
        const fs_policy_loss actor = differentiate_actor(tape, row, objective->advantages[place],
                                                         config, gradient, d_logits);
        const real error = objective->values[place] - objective->returns[place];
        objective->d_values[place] = scale * value_weight * error;

        sums.loss += actor.loss + (double)(value_weight * error * error / 2);
        sums.entropy += actor.entropy;
        sums.reward += (double)taped->reward;
        sums.steps++;
    }
    for (size_t i = 0; i < tape->episode_count; i++)
        sums.successes += fs_is_success(tape->episodes[i].outcome);
    return sums;
}

/* Sets d_hidden. */
static void critic_backward(const fs_objective *objective, const fs_tape *tape,
                            const fs_objective_passes *passes)
{
    const foresim_policy *policy = tape->policy;
    const size_t state = policy->config.state_size;
    const size_t rows = fs_tape_row_count(tape);
    fs_zero(objective->d_states, rows * state);
    fs_dense_backward(&policy->network.critic, &passes->network, objective->attended,
                      objective->d_values, objective->d_states, rows);
    if (policy->imagination) {
        const fs_sequences sequences = sequences_of(objective, tape);
        fs_attention_backward(&policy->imagination->attention, &passes->imagination, &sequences,
                              &objective->attention, objective->d_states);
    }
    for (size_t row = 0; row < rows; row++)
        fs_copy(objective->d_hidden + row * state,
                objective->d_states + place_of(objective, tape, row) * state, state);
}

static void backward_through_time(const fs_objective *objective, const fs_tape *tape,
                                  const fs_pass *pass, size_t steps)
{
    const fs_network *network = &tape->policy->network;
    const size_t state = network->lstm.size;
    for (size_t step = steps; step-- > 0;) {
        const size_t first = tape->step_starts[step];
        const size_t end = tape->step_starts[step + 1];
        const fs_activations rows = fs_activations_from(network, &tape->activations, first);
        fs_lstm_backward_step(&network->lstm, pass, &rows.lstm, objective->d_hidden + first * state,
                              objective->d_cell + first * state, end - first);
        for (size_t row = first; step > 0 && row < end; row++) {
            const size_t previous = tape->rows[row].previous * state;
            pass->kernels->add_scaled(objective->d_hidden + previous, 1,
                                      objective->d_hidden + row * state, state);
            fs_copy(objective->d_cell + previous, objective->d_cell + row * state, state);
        }
    }
}

/* One pass through the VIN serves all of an episode's steps on one map. */
static void planning_backward(const fs_objective *objective, const fs_tape *tape,
                              const fs_pass *pass)
{
    const fs_network *network = &tape->policy->network;
    const fs_planning *planning = &network->planning;
    const size_t size = tape->policy->config.observation_size;
    fs_network_attend_backward(network, pass, &tape->activations, objective->d_encoded,
                               objective->d_logits, objective->d_attended, fs_tape_row_count(tape));
    for (size_t i = 0; i < tape->episode_count; i++) {
        const real *map = NULL;
        size_t row = tape->episodes[i].last_row;
        for (size_t left = tape->episodes[i].rows; left > 0;
             left--, row = tape->rows[row].previous) {
            const real *observation = tape->activations.observations + row * size;
            if (map && !fs_same_map(planning, observation, map)) {
                fs_planning_end_backward(planning, pass, &tape->planning);
                map = NULL;
            }
            if (!map)
                fs_planning_begin_backward(planning, pass, &tape->planning, map = observation);
            const size_t at = row * fs_attended_size(planning);
            fs_planning_add_gradient(planning, &tape->planning, observation,
                                     tape->activations.attended + at, objective->d_attended + at);
        }
        fs_planning_end_backward(planning, pass, &tape->planning);
    }
}

/* How many steps ran on the policy's own weights, in the layers that adapt from `scope` up. */
static size_t shared_steps(const fs_tape *tape, uint32_t scope)
{
    const foresim_policy_config *config = &tape->policy->config;
    return config->adaptation < scope ? tape->step_count
                                      : fs_min(tape->step_count, config->adaptation_steps);
}

void fs_objective_backward(fs_objective *objective, const fs_tape *tape,
                           const foresim_actor_critic_config *config,
                           const fs_objective_passes *passes)
{
    const fs_network *network = &tape->policy->network;
    objective->sums = differentiate_loss(objective, tape, config, passes->network.gradient);
    critic_backward(objective, tape, passes);
    fs_zero(objective->d_cell, fs_tape_row_count(tape) * network->lstm.size);
    fs_meta_gradient_backward(&objective->meta, tape,
                              &(fs_tape_gradients){objective->d_logits, objective->d_hidden,
                                                   objective->d_cell, passes->network.gradient});

    const size_t decided = shared_steps(tape, FORESIM_ADAPT_HEAD);
    const size_t perceived = shared_steps(tape, FORESIM_ADAPT_ALL);
    fs_network_decide_backward(network, &passes->network, &tape->activations, objective->d_logits,
                               objective->d_head, objective->d_hidden, tape->step_starts[decided]);
    if (!network->is_reactive)
        backward_through_time(objective, tape, &passes->network, perceived);
    fs_network_perceive_backward(network, &passes->network, &tape->activations, objective->d_hidden,
                                 objective->d_encoded, &objective->vision,
                                 tape->step_starts[perceived]);
    if (fs_attended_size(&network->planning) > 0)
        planning_backward(objective, tape, &passes->network);
}
