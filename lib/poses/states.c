#include "poses/states.h"

/* So that a whole stride leaves its bin, even along the diagonal. */
#define BINS_A_STRIDE 1.5

#define NO_SLOT UINT32_MAX

enum {
    INDEX_BITS =
        24, /* A slot has the index in its low bits, and the bin's high bits in the rest. */
    REMOVALS_A_STEP = 4
};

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
    const uint64_t hash =
        mix(mix(1, x << 32 | y), angle << 32 | ((size_t)tree * FS_LEVELS + level));
    return hash | (uint64_t)1 << 63;
}

static size_t slot_for(const fs_pose_states *states, uint64_t bin)
{
    size_t slot = (size_t)bin & states->slot_mask;
    while (states->slots[slot] != 0 && states->slots[slot] >> INDEX_BITS != bin >> INDEX_BITS)
        slot = (slot + 1) & states->slot_mask;
    return slot;
}

uint32_t fs_pose_states_find(const fs_pose_states *states, uint64_t bin)
{
    const uint64_t held = states->slots[slot_for(states, bin)];
    return held != 0 ? (uint32_t)(held % (1U << INDEX_BITS)) : FS_NO_STATE;
}

uint32_t fs_pose_states_add(fs_pose_states *states, const fs_pose_state *state, uint64_t bin)
{
    FS_ASSERT(states->count < states->capacity);
    fs_pose_state *added = states->list + states->count;
    *added = *state;
    added->slot = bin != 0 ? (uint32_t)slot_for(states, bin) : NO_SLOT;
    if (bin != 0)
        states->slots[added->slot] = bin >> INDEX_BITS << INDEX_BITS | states->count;
    return states->count++;
}

/* Newest first, so that no probe's chain is broken. */
bool fs_pose_states_shrink(fs_pose_states *states, uint32_t count)
{
    for (size_t done = 0; done < REMOVALS_A_STEP && states->count > count; done++) {
        const uint32_t slot = states->list[--states->count].slot;
        if (slot != NO_SLOT)
            states->slots[slot] = 0;
    }
    return states->count <= count;
}
