#include "train/policy/rollout_buffer.h"

#include "train/policy/outcome.h"

void fs_buffer_lay_out(fs_rollout_buffer *buffer, fs_arena *arena)
{
    const foresim_policy *policy = buffer->policy;
    const size_t rows = fs_size_multiply(buffer->slot_count, buffer->steps + 1);
    FS_TAKE(arena, buffer->slots, buffer->slot_count, 1);
    FS_TAKE(arena, buffer->transitions, rows, 1);
    FS_TAKE(arena, buffer->segments, rows, 1);
    FS_TAKE(arena, buffer->observations, rows, policy->config.observation_size);
    if (policy->kind.is_continuous) {
        FS_TAKE(arena, buffer->controls, rows, policy->config.action_count);
    } else {
        FS_TAKE(arena, buffer->allowed, rows, policy->config.action_count);
        FS_TAKE(arena, buffer->choices, rows, policy->branches.count);
    }
    for (size_t what = 0; what < FS_KEPT_STATES; what++)
        if (what <= FS_KEPT_CELL ? !policy->kind.is_reactive : policy->kind.has_foresim)
            FS_TAKE(arena, buffer->kept[what], rows, policy->config.state_size);
}

void fs_buffer_clear(fs_rollout_buffer *buffer)
{
    for (fs_buffer_slot *slot = buffer->slots; slot < buffer->slots + buffer->slot_count; slot++) {
        slot->rows = slot->rows_in_segment = 0;
        slot->tally = (fs_rollout_tally){0};
    }
    buffer->segment_count = 0;
}

static fs_transition *latest_of(const fs_rollout_buffer *buffer, size_t slot)
{
    FS_ASSERT(buffer->slots[slot].rows > 0);
    return buffer->transitions + fs_buffer_first_row(buffer, slot) + buffer->slots[slot].rows - 1;
}

bool fs_buffer_awaits_observation(const fs_rollout_buffer *buffer, size_t slot)
{
    if (buffer->slots[slot].rows == 0)
        return false;
    const fs_transition *latest = latest_of(buffer, slot);
    return latest->has_action && fs_has_future(latest->outcome);
}

size_t fs_buffer_append(const fs_rollout_buffer *buffer, size_t slot, const float *observation,
                        const real *hidden, const real *cell)
{
    const foresim_policy_config *config = &buffer->policy->config;
    fs_buffer_slot *own = &buffer->slots[slot];
    FS_ASSERT(own->rows <= buffer->steps);
    const size_t row = fs_buffer_first_row(buffer, slot) + own->rows++;
    const bool begins_segment = own->rows_in_segment == 0;
    if (++own->rows_in_segment == buffer->window)
        own->rows_in_segment = 0;
    buffer->transitions[row] = (fs_transition){.begins_segment = begins_segment};
    fs_from_floats(buffer->observations + row * config->observation_size, observation,
                   config->observation_size);
    if (begins_segment && !buffer->policy->kind.is_reactive) {
        fs_copy(fs_buffer_kept(buffer, FS_KEPT_HIDDEN, row), hidden, config->state_size);
        fs_copy(fs_buffer_kept(buffer, FS_KEPT_CELL, row), cell, config->state_size);
    }
    return row;
}

void fs_buffer_record(const fs_rollout_buffer *buffer, size_t slot, float reward, uint8_t outcome,
                      double discount)
{
    fs_transition *latest = latest_of(buffer, slot);
    latest->reward = (real)reward;
    latest->outcome = outcome;

    fs_buffer_slot *own = &buffer->slots[slot];
    own->reward += (double)reward;
    own->discounted_reward = discount * own->discounted_reward + (double)reward;
    own->tally.squared_returns += own->discounted_reward * own->discounted_reward;
    own->tally.steps++;
    own->has_ended = outcome != FORESIM_RUNNING;
    if (own->has_ended) {
        own->tally.episodes++;
        own->tally.successes += fs_is_success(outcome);
        own->tally.rewards += own->reward;
    }
}

void fs_buffer_restart(const fs_rollout_buffer *buffer, size_t slot)
{
    fs_buffer_slot *own = &buffer->slots[slot];
    *own = (fs_buffer_slot){.rows = own->rows, .tally = own->tally};
}

fs_rollout_tally fs_buffer_tally(const fs_rollout_buffer *buffer)
{
    fs_rollout_tally total = {0};
    for (size_t slot = 0; slot < buffer->slot_count; slot++) {
        const fs_rollout_tally *tally = &buffer->slots[slot].tally;
        total.steps += tally->steps;
        total.episodes += tally->episodes;
        total.successes += tally->successes;
        total.rewards += tally->rewards;
        total.squared_returns += tally->squared_returns;
    }
    return total;
}

void fs_buffer_list_segments(fs_rollout_buffer *buffer)
{
    size_t count = 0;
    for (size_t slot = 0; slot < buffer->slot_count; slot++) {
        const size_t first = fs_buffer_first_row(buffer, slot);
        for (size_t row = first; row < first + buffer->slots[slot].rows; row++) {
            if (row == first || buffer->transitions[row].begins_segment)
                buffer->segments[count++] = (fs_segment){.first = row};
            buffer->segments[count - 1].rows++;
        }
    }
    buffer->segment_count = count;
}

void fs_buffer_keep_actions(fs_rollout_buffer *buffer)
{
    size_t kept = 0;
    for (size_t i = 0; i < buffer->segment_count; i++) {
        fs_segment segment = buffer->segments[i];
        segment.rows -= !buffer->transitions[segment.first + segment.rows - 1].has_action;
        if (segment.rows > 0)
            buffer->segments[kept++] = segment;
    }
    buffer->segment_count = kept;
}

void fs_buffer_shuffle(const fs_rollout_buffer *buffer, fs_random *random)
{
    for (size_t left = buffer->segment_count; left > 1; left--) {
        fs_segment *drawn = &buffer->segments[fs_random_below(random, left)];
        const fs_segment last = buffer->segments[left - 1];
        buffer->segments[left - 1] = *drawn;
        *drawn = last;
    }
}

void fs_buffer_deal(const fs_rollout_buffer *buffer, size_t count, size_t *starts)
{
    size_t rows = 0;
    for (size_t i = 0; i < buffer->segment_count; i++)
        rows += buffer->segments[i].rows;
    size_t next = 0;
    size_t dealt = 0;
    for (size_t share = 0; share <= count; share++) {
        while (dealt < fs_share_start(rows, count, share))
            dealt += buffer->segments[next++].rows;
        starts[share] = next;
    }
}
