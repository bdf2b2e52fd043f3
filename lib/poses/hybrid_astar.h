/*
 * One tree of Hybrid A* (Dolgov et al., 2008), which grows forward or back in time.
 *
 * Its queues hold motions that have not been tested yet, since most are never needed. The careful
 * queue is weighted A* over whole primitives. The greedy one minds the cost so far much less. When
 * one of its motions is blocked, or ends in a claimed bin near a wall, it tries half of that motion
 * with bins half as large. So the search gets fine only where it is held up.
 */
#ifndef FS_POSES_HYBRID_ASTAR_H
#define FS_POSES_HYBRID_ASTAR_H

#include "poses/cost_to_go.h"
#include "poses/states.h"

typedef enum fs_pose_queue {
    FS_CAREFUL,
    FS_GREEDY,
    FS_POSE_QUEUES
} fs_pose_queue;

typedef struct fs_pose_tree {
    fs_vehicle *vehicle;
    fs_pose_states *states;
    bool runs_back;  /* Whether it grows from the end of the drive. */
    uint32_t number; /* Sets its bins apart. */
    uint32_t levels; /* Of detail, that it may use. */
    double about_turn_cost;
    fs_cost_to_go field;
    fs_keyed_heap queues[FS_POSE_QUEUES];
} fs_pose_tree;

/* Its vehicle, states and direction must be set. */
void fs_pose_tree_lay_out(fs_pose_tree *tree, fs_arena *arena, fs_coarse_map *map);

/* Empty it. Its field, which will head for `root`, then needs its sources. */
void fs_pose_tree_begin(fs_pose_tree *tree, uint32_t number, const fs_se2 *root,
                        const fs_traps *traps);

/* Queue the motions from a state. */
void fs_pose_tree_expand(fs_pose_tree *tree, uint32_t state);

typedef enum fs_growth {
    FS_DEFERRED, /* The motion has only been queued again, with a better key. */
    FS_REJECTED,
    FS_GROWN /* Its end is the newest state. */
} fs_growth;

/* Try the first motion of a queue that has one. There must be room for a state. */
fs_growth fs_pose_tree_grow(fs_pose_tree *tree, fs_pose_queue queue);

/* Where the field follows the body. */
static inline fs_point fs_core_at(const fs_vehicle *vehicle, const fs_se2 *pose)
{
    return fs_se2_to_map(pose, vehicle->footprint.core);
}

#endif
