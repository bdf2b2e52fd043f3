#include "train/policy/rollout.h"

#include "base/invariant.h"
#include "train/policy/outcome.h"

void fs_rollout_lay_out_rows(fs_rollout *rollout, fs_arena *arena, size_t capacity)
{
    rollout->capacity = capacity;
    FS_TAKE(arena, rollout->episodes, rollout->episode_count, 1);
    FS_TAKE(arena, rollout->step_starts, rollout->max_steps + 2, 1);
    FS_TAKE(arena, rollout->rows, capacity, 1);
    fs_activations_lay_out(&rollout->policy->network, &rollout->activations, arena, capacity);
}

void fs_rollout_lay_out(fs_rollout *rollout, fs_arena *arena)
{
    const foresim_policy *policy = rollout->policy;
    const size_t episodes = rollout->episode_count;
    const size_t capacity = fs_size_multiply(episodes, rollout->max_steps + 1);
    fs_rollout_lay_out_rows(rollout, arena, capacity);
    FS_TAKE(arena, rollout->allowed, capacity, policy->config.action_count);
    if (policy->kind.is_continuous)
        FS_TAKE(arena, rollout->controls, capacity, policy->config.action_count);
    else
        FS_TAKE(arena, rollout->accepted, capacity, policy->config.action_count);
    if (policy->kind.has_success_predictor) {
        FS_TAKE(arena, rollout->sampled_places, capacity,
                FS_SAMPLED_PLACES * fs_place_size(policy->adviser.classes));
        FS_TAKE(arena, rollout->sampled_cells, capacity, FS_SAMPLED_PLACES);
    }
    rollout->memory_length = fs_agent_memory_length(policy);
    FS_TAKE(arena, rollout->memories, episodes, rollout->memory_length);
    FS_TAKE(arena, rollout->maps, episodes, fs_adviser_memory_size(&policy->adviser));
    FS_TAKE(arena, rollout->agents, episodes, 1);
    fs_step_lay_out(&rollout->scratch, policy, arena, true);
}

/* An episode's first step derives the rest of its agent's memory anew. */
static void zero_states(const fs_rollout *rollout)
{
    for (size_t i = 0; i < rollout->episode_count; i++) {
        const fs_agent_memory memory = fs_rollout_memory(rollout, i);
        fs_zero(memory.hidden, rollout->policy->config.state_size);
        fs_zero(memory.cell, rollout->policy->config.state_size);
    }
}

void fs_rollout_begin(fs_rollout *rollout, uint64_t seed, size_t first_stream)
{
    rollout->step_count = 0;
    rollout->overflowed = FS_NO_SLOT;
    zero_states(rollout);
    for (size_t i = 0; i < rollout->episode_count; i++) {
        rollout->episodes[i] = (fs_rollout_episode){
            .phase = FS_EPISODE_ACTING, .random = fs_random_stream(seed, first_stream + i)};
        if (rollout->policy->kind.is_mapper)
            fs_adviser_reset(&rollout->policy->adviser, fs_rollout_map(rollout, i));
    }
}

size_t fs_rollout_fill_window(const fs_rollout *rollout, size_t row)
{
    const foresim_policy_config *config = &rollout->policy->config;
    const fs_network *network = &rollout->policy->network;
    const size_t state = config->state_size;
    const size_t choices = config->action_count;
    const size_t steps = rollout->rows[row].step % config->adaptation_steps + 1;
    for (size_t step = steps; step-- > 0; row = rollout->rows[row].previous) {
        const fs_activations from = fs_activations_from(network, &rollout->activations, row);
        const fs_activations to = fs_activations_from(network, &rollout->scratch.inner.rows, step);
        memcpy(rollout->scratch.inner.allowed + step * choices, rollout->allowed + row * choices,
               choices);
        fs_copy(to.foresight, from.foresight, network->foresight.inputs);
        if (config->adaptation == FORESIM_ADAPT_HEAD) {
            fs_copy(to.lstm.hidden, from.lstm.hidden, state);
            continue;
        }
        fs_copy(to.observations, from.observations, config->observation_size);
        fs_copy(to.lstm.previous_hidden, from.lstm.previous_hidden, state);
        fs_copy(to.lstm.previous_cell, from.lstm.previous_cell, state);
    }
    return steps;
}

/* Run the acting step on the rows of step number `number`. A rerun draws nothing. */
static void run_step(fs_rollout *rollout, size_t number, bool is_rerun)
{
    const foresim_policy *policy = rollout->policy;
    const size_t choices = policy->config.action_count;
    const size_t first = rollout->step_starts[number];
    const fs_activations rows = fs_activations_from(&policy->network, &rollout->activations, first);
    fs_step step = {
        .policy = policy,
        .scratch = &rollout->scratch,
        .count = rollout->step_starts[number + 1] - first,
        .agents = rollout->agents,
        .rows = &rows,
        .temperature = 1,
        .controls = policy->kind.is_continuous ? rollout->controls + first * choices : NULL,
        .is_rerun = is_rerun,
    };
    if (policy->kind.has_success_predictor) {
        const size_t sample = first * FS_SAMPLED_PLACES;
        step.sampled_places =
            rollout->sampled_places + sample * fs_place_size(policy->adviser.classes);
        step.sampled_cells = rollout->sampled_cells + sample;
    }
    int32_t unread;
    const bool imagines = policy->kind.has_foresim && number == 0 && !is_rerun;
    for (size_t i = 0; i < step.count; i++) {
        const size_t episode = rollout->rows[first + i].episode;
        FS_ASSERT(rollout->rows[first + i].step == number);
        step.agents[i] = (fs_step_agent){
            .memory = fs_rollout_memory(rollout, episode),
            .map = fs_rollout_map(rollout, episode),
            .random = &rollout->episodes[episode].random,
            .allowed = rollout->allowed + (first + i) * choices,
            .steps = number,
            .is_stale = number == 0,
            .first_state = imagines ? rows.lstm.hidden + i * policy->config.state_size : NULL,
            .wants_action = !is_rerun && rollout->episodes[episode].phase == FS_EPISODE_ACTING,
            .action = is_rerun ? &unread : &rollout->rows[first + i].action,
        };
    }
    fs_policy_step(&step);
}

/* Give a row to each episode that is not over. Returns the row after the last. */
static size_t append_rows(fs_rollout *rollout, const float *observations, const uint8_t *masks)
{
    const size_t inputs = rollout->policy->config.observation_size;
    const size_t choices = rollout->policy->config.action_count;
    size_t row = fs_rollout_row_count(rollout);
    for (size_t i = 0; i < rollout->episode_count; i++) {
        fs_rollout_episode *episode = &rollout->episodes[i];
        if (episode->phase == FS_EPISODE_OVER)
            continue;
        FS_ASSERT(row < rollout->capacity);
        rollout->rows[row] = (fs_rollout_row){.episode = i,
                                              .step = episode->rows,
                                              .previous = episode->last_row,
                                              .action = FORESIM_NO_ACTION};
        fs_from_floats(rollout->activations.observations + row * inputs, observations + i * inputs,
                       inputs);
        if (masks && episode->phase == FS_EPISODE_ACTING)
            memcpy(rollout->allowed + row * choices, masks + i * choices, choices);
        else
            memset(rollout->allowed + row * choices, 1, choices);
        episode->last_row = row++;
        episode->rows++;
    }
    return row;
}

size_t fs_rollout_act(fs_rollout *rollout, const float *observations, const uint8_t *masks,
                      int32_t *actions, float *controls)
{
    const size_t choices = rollout->policy->config.action_count;
    const bool is_continuous = rollout->policy->kind.is_continuous;
    if (is_continuous)
        memset(controls, 0, rollout->episode_count * choices * sizeof *controls);
    for (size_t i = 0; i < rollout->episode_count; i++)
        actions[i] = FORESIM_NO_ACTION;
    const size_t first = fs_rollout_row_count(rollout);
    const size_t end = append_rows(rollout, observations, masks);
    if (end == first)
        return 0;
    FS_ASSERT(rollout->step_count <= rollout->max_steps);
    const size_t step = rollout->step_count++;
    rollout->step_starts[step + 1] = end;
    run_step(rollout, step, false);

    size_t acting = 0;
    for (size_t row = first; row < end; row++) {
        const size_t i = rollout->rows[row].episode;
        if (rollout->agents[row - first].overflowed)
            rollout->overflowed = fs_min(rollout->overflowed, i);
        if (rollout->rows[row].action == FORESIM_NO_ACTION) {
            rollout->episodes[i].phase = FS_EPISODE_OVER;
            continue;
        }
        actions[i] = rollout->rows[row].action;
        if (is_continuous)
            fs_controls_to_host(&rollout->policy->scaling, rollout->controls + row * choices,
                                controls + i * choices, choices);
        rollout->episodes[i].steps++;
        acting++;
    }
    return acting;
}

/* With haste, only a success is rewarded, and its reward is multiplied by 1 - haste log(steps). */
static real shaped_reward(const fs_rollout *rollout, float reward, uint32_t outcome, size_t steps)
{
    if (rollout->haste == 0)
        return (real)reward;
    const real share = 1 - rollout->haste * fs_log((real)steps);
    return fs_is_success(outcome) && share > 0 ? share * (real)reward : 0;
}

void fs_rollout_record(fs_rollout *rollout, const float *rewards, const uint8_t *outcomes)
{
    for (size_t i = 0; i < rollout->episode_count; i++) {
        fs_rollout_episode *episode = &rollout->episodes[i];
        if (episode->phase != FS_EPISODE_ACTING)
            continue;
        rollout->rows[episode->last_row].reward =
            shaped_reward(rollout, rewards[i], outcomes[i], episode->steps);
        const bool out_of_steps =
            outcomes[i] == FORESIM_RUNNING && episode->steps == rollout->max_steps;
        episode->outcome = out_of_steps ? FORESIM_TIMEOUT : outcomes[i];
        if (fs_is_cut_short(episode->outcome) && rollout->haste == 0)
            episode->phase = FS_EPISODE_BOOTSTRAPPING;
        else if (episode->outcome != FORESIM_RUNNING)
            episode->phase = FS_EPISODE_OVER;
    }
}

void fs_rollout_rerun(fs_rollout *rollout)
{
    zero_states(rollout);
    for (size_t step = 0; step < rollout->step_count; step++)
        run_step(rollout, step, true);
}
