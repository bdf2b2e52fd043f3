/*
 * The cost-to-go of each pose on an occupancy grid, where a turn costs as much as a move.
 *
 * This is the fixed point of value iteration. Every action costs 1, so it is found by a
 * breadth-first search back from the goals, each of which joins in after its own delay. A cell's
 * eight headings are the bits of one byte.
 */
#ifndef FS_MAPPER_DISCRETE_POSE_FIELD_H
#define FS_MAPPER_DISCRETE_POSE_FIELD_H

#include "base/object.h"
#include "mapper/occupancy_grid.h"

enum {
    FS_DELAYS = 256,
    FS_POSE_UNREACHED = 1 << 30
};

/* In the order of the actions. */
enum {
    FS_AHEAD,
    FS_LEFT,
    FS_RIGHT,
    FS_POSE_MOVES
};

typedef struct fs_cell_pose {
    uint32_t cell;
    uint8_t heading;
} fs_cell_pose;

typedef struct fs_pose_goal {
    uint32_t cell;
    uint8_t headings; /* A bit for each heading that counts as arriving. */
    uint8_t delay;    /* What ending here costs, in steps. */
} fs_pose_goal;

typedef struct fs_pose_field {
    uint8_t *settled;                         /* [cells]: the headings that have their cost. */
    uint32_t (*costs)[FS_OCCUPANCY_HEADINGS]; /* [cells] */
    uint8_t *fresh[2];                        /* [cells]: settled in this round, and in the next. */
    uint32_t *fronts[2];                      /* The cells that have any fresh heading. */
    uint32_t *next_goal; /* [goals]: links the goals of equal delay into lists. */
} fs_pose_field;

void fs_pose_field_lay_out(fs_pose_field *field, fs_arena *arena, size_t cells, size_t most_goals);

/* Stops once all poses that cost at most one more than `start` are settled. */
void fs_pose_field_solve(const fs_pose_field *field, const fs_occupancy_grid *grid,
                         const fs_pose_goal *goals, size_t goal_count, fs_cell_pose start);

/* A pose's cost-to-go, or FS_POSE_UNREACHED if the search has not settled it. */
uint32_t fs_pose_cost(const fs_pose_field *field, fs_cell_pose pose);

/* A move into a cell that is not open leads to a pose that is never settled. */
fs_cell_pose fs_pose_after(const fs_occupancy_grid *grid, fs_cell_pose pose, size_t move);

#endif
