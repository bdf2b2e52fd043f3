/*
 * The poses that a search has reached. Each claims a bin of position and heading, and no other may
 * then be added there.
 */
#ifndef FS_POSES_STATES_H
#define FS_POSES_STATES_H

#include "poses/vehicle.h"

#define FS_NO_STATE UINT32_MAX

typedef struct fs_pose_state {
    fs_se2 pose;
    fs_motion motion; /* Between it and its parent, as the body drives it. */
    double cost;      /* From the root of its tree. */
    uint32_t parent;
    uint32_t slot;
    float motion_cost, gap;
    bool is_cramped; /* Whether a wall is near, so that small differences of pose matter. */
    bool is_at_via;
} fs_pose_state;

typedef struct fs_pose_states {
    fs_pose_state *list;
    uint32_t count, capacity;
    uint64_t *slots; /* A hash table. Each holds a bin and its state's index, or 0. */
    size_t slot_mask;
    double bins_a_cell, bins_a_radian; /* At the coarsest level. */
} fs_pose_states;

void fs_pose_states_lay_out(fs_pose_states *states, fs_arena *arena, const fs_vehicle *vehicle,
                            uint32_t capacity);

/* A hash of the pose's bin at a level of detail. Each `tree` has bins of its own. */
uint64_t fs_pose_bin(const fs_pose_states *states, const fs_se2 *pose, size_t level, uint32_t tree);

/* The state that has claimed a bin, or FS_NO_STATE. */
uint32_t fs_pose_states_find(const fs_pose_states *states, uint64_t bin);

/* There must be room. Returns its index. It claims a free `bin`, unless that is 0. */
uint32_t fs_pose_states_add(fs_pose_states *states, const fs_pose_state *state, uint64_t bin);

/* Remove some of the newest states. Returns whether no more than `count` are left. */
bool fs_pose_states_shrink(fs_pose_states *states, uint32_t count);

#endif
