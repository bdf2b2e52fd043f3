#include "train/policy/minibatch.h"

/* Enough rows to fill the products' tiles, and few enough that the activations stay in cache. */
enum {
    FEWEST_ROWS = 132,
    MOST_ROWS = 1024,
    SEGMENTS = 24
};

void fs_minibatch_lay_out(fs_minibatch *minibatch, const fs_rollout_buffer *buffer, fs_arena *arena)
{
    const size_t rows = fs_min(fs_max(SEGMENTS * buffer->window, FEWEST_ROWS), MOST_ROWS);
    FS_ASSERT(buffer->window <= rows);
    minibatch->buffer = buffer;
    minibatch->rollout =
        (fs_rollout){.policy = buffer->policy, .episode_count = rows, .max_steps = buffer->window};
    fs_rollout_lay_out_rows(&minibatch->rollout, arena, rows);
    fs_loss_lay_out(&minibatch->loss, &minibatch->rollout, arena);
}

/* Give a row to each segment that reaches this step. */
static void load_step(fs_minibatch *minibatch, size_t step)
{
    fs_rollout *rollout = &minibatch->rollout;
    const size_t inputs = rollout->policy->config.observation_size;
    size_t row = rollout->step_starts[step];
    for (size_t i = 0; i < rollout->episode_count; i++) {
        fs_rollout_episode *episode = &rollout->episodes[i];
        if (step >= episode->rows)
            continue;
        rollout->rows[row] =
            (fs_rollout_row){.episode = i, .step = step, .previous = episode->last_row};
        fs_copy(rollout->activations.observations + row * inputs,
                minibatch->buffer->observations + fs_minibatch_source(minibatch, row) * inputs,
                inputs);
        episode->last_row = row++;
    }
    rollout->step_starts[step + 1] = row;
}

size_t fs_minibatch_load(fs_minibatch *minibatch, const fs_segment *segments, size_t count)
{
    fs_rollout *rollout = &minibatch->rollout;
    minibatch->segments = segments;
    rollout->step_count = 0;
    size_t taken = 0;
    for (size_t room = rollout->capacity; taken < count && segments[taken].rows <= room; taken++) {
        const size_t rows = segments[taken].rows;
        rollout->episodes[taken] = (fs_rollout_episode){.rows = rows, .steps = rows};
        rollout->step_count = fs_max(rollout->step_count, rows);
        room -= rows;
    }
    rollout->episode_count = taken;
    for (size_t step = 0; step < rollout->step_count; step++)
        load_step(minibatch, step);
    return taken;
}

static void pass_states_on(const fs_minibatch *minibatch, size_t first, size_t end)
{
    const fs_lstm_rows *lstm = &minibatch->rollout.activations.lstm;
    const size_t size = minibatch->rollout.policy->config.state_size;
    for (size_t row = first; row < end; row++) {
        const fs_rollout_row *loaded = &minibatch->rollout.rows[row];
        const real *hidden = lstm->hidden + loaded->previous * size;
        const real *cell = lstm->cell + loaded->previous * size;
        if (loaded->step == 0) {
            const size_t source = fs_minibatch_source(minibatch, row);
            hidden = fs_buffer_kept(minibatch->buffer, FS_KEPT_HIDDEN, source);
            cell = fs_buffer_kept(minibatch->buffer, FS_KEPT_CELL, source);
        }
        fs_copy(lstm->previous_hidden + row * size, hidden, size);
        fs_copy(lstm->previous_cell + row * size, cell, size);
    }
}

void fs_minibatch_perceive(const fs_minibatch *minibatch, const fs_pass *pass)
{
    const fs_rollout *rollout = &minibatch->rollout;
    const fs_network *network = &rollout->policy->network;
    for (size_t step = 0; step < rollout->step_count; step++) {
        const size_t first = rollout->step_starts[step];
        const size_t end = rollout->step_starts[step + 1];
        if (!network->kind.is_reactive)
            pass_states_on(minibatch, first, end);
        const fs_activations rows = fs_activations_from(network, &rollout->activations, first);
        fs_network_perceive(network, pass, &rows, end - first);
    }
}

void fs_minibatch_decide(const fs_minibatch *minibatch, const fs_pass *pass)
{
    const fs_rollout *rollout = &minibatch->rollout;
    const foresim_policy *policy = rollout->policy;
    const size_t count = fs_rollout_row_count(rollout);
    for (size_t row = 0; policy->kind.has_foresim && row < count; row++) {
        const size_t first = minibatch->segments[rollout->rows[row].episode].first;
        fs_policy_foresight(policy, fs_buffer_kept(minibatch->buffer, FS_KEPT_SUBGOAL, first),
                            rollout->activations.foresight + row * policy->config.state_size);
    }
    if (policy->kind.has_head)
        fs_network_prime(&policy->network, pass, &rollout->activations, count);
    fs_network_decide(&policy->network, pass, &rollout->activations, count);
}
