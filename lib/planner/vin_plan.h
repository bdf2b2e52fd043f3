/* A Value Iteration Network's plan. */
#ifndef FS_PLANNER_VIN_PLAN_H
#define FS_PLANNER_VIN_PLAN_H

#include "planner/planner.h"

typedef struct fs_vin_plan {
    const foresim_planner *planner;
    const fs_layers *layers;
    fs_grid grid;
    uint8_t *blocked;    /* [height][width], which `grid` reads. */
    uint8_t *is_goal;    /* [height][width] */
    uint8_t *moves;      /* [height][width] */
    real *best_moves;    /* A plane. */
    const real *hazards; /* [height][width], or NULL before an image. */
    fs_vin_memory memory;
    bool has_goal_on_map, has_free_goal, solved;
    uint64_t revision; /* Of the map that was solved. */

    /* What the solution was found with. A solve that overflows finds it again from these. */
    fs_vin_rewards solved_rewards;
    real *solved_weights; /* From fs_vin_first_unfolded on. */
} fs_vin_plan;

void fs_vin_plan_lay_out(fs_vin_plan *plan, fs_arena *arena, const foresim_planner *planner,
                         const fs_layers *layers);
void fs_vin_plan_clear_goals(fs_vin_plan *plan);
void fs_vin_plan_add_goal(fs_vin_plan *plan, fs_cell goal);
foresim_status fs_vin_plan_solve(fs_vin_plan *plan);

/* The rest need a solved plan. */

/* As foresim_plan_path, for a start on the map; only the number of cells. */
foresim_status fs_vin_plan_walk(const fs_vin_plan *plan, fs_cell start, size_t *count);

/* FORESIM_NO_MOVE on a goal. */
size_t fs_vin_plan_move(const fs_vin_plan *plan, fs_cell cell);
float fs_vin_plan_value(const fs_vin_plan *plan, fs_cell cell);
void fs_vin_plan_logits(const fs_vin_plan *plan, float *logits);

#endif
