#include "poses/states.h"

/* So that a whole stride leaves its bin, even along the diagonal. */
#define BINS_A_STRIDE 1.5

void fs_pose_states_lay_out(fs_pose_states *states, fs_arena *arena, const fs_vehicle *vehicle,
                            uint32_t capacity)
{
    size_t slots = 1;
    while (slots < 2 * (size_t)capacity)
        slots *= 2;
    states->capacity = capacity;
    states->slot_mask = slots - 1;
    states->bins_a_cell = BINS_A_STRIDE / vehicle->stride;
    states->bins_a_radian = ceil(FS_FULL_TURN / vehicle->heading_step) / FS_FULL_TURN;
    FS_TAKE(arena, states->list, capacity, 1);
    FS_TAKE(arena, states->slot_of, capacity, 1);
    FS_TAKE(arena, states->slots, slots, 1);
}

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

uint64_t fs_pose_bin(const fs_pose_states *states, const fs_se2 *pose, size_t level, uint32_t tree)
{
    const double detail = 1 << level;
    const double turns = pose->heading * (1 / FS_FULL_TURN);
    const double heading = (turns - (double)(int64_t)turns + (turns < 0)) * FS_FULL_TURN;
    const uint64_t x = (uint64_t)(int64_t)(pose->at.x * states->bins_a_cell * detail);
    const uint64_t y = (uint64_t)(int64_t)(pose->at.y * states->bins_a_cell * detail);
    const uint64_t angle = (uint64_t)(int64_t)(heading * states->bins_a_radian * detail);
    return mix(mix(1, x << 32 | y), angle << 32 | (tree * FS_LEVELS + level)) | 1;
}

/* A slot that an earlier search filled names a state that is gone, or that has another slot. */
static bool is_filled(const fs_pose_states *states, size_t slot)
{
    return states->slots[slot] < states->count && states->slot_of[states->slots[slot]] == slot;
}

static size_t slot_for(const fs_pose_states *states, uint64_t bin)
{
    size_t slot = (size_t)(bin >> 1) & states->slot_mask;
    while (is_filled(states, slot) && states->list[states->slots[slot]].bin != bin)
        slot = (slot + 1) & states->slot_mask;
    return slot;
}

uint32_t fs_pose_states_find(const fs_pose_states *states, uint64_t bin)
{
    const size_t slot = slot_for(states, bin);
    return is_filled(states, slot) ? states->slots[slot] : FS_NO_STATE;
}

uint32_t fs_pose_states_add(fs_pose_states *states, const fs_pose_state *state)
{
    FS_ASSERT(states->count < states->capacity);
    const uint32_t index = states->count;
    states->list[index] = *state;
    states->slot_of[index] = UINT32_MAX;
    if (state->bin != 0) {
        const size_t slot = slot_for(states, state->bin);
        states->slots[slot] = index;
        states->slot_of[index] = (uint32_t)slot;
    }
    states->count++;
    return index;
}
