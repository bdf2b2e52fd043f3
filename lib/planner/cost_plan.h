/* A cost planner's plan: a field that is kept up to date in bounded steps, and read meanwhile. */
#ifndef FS_PLANNER_COST_PLAN_H
#define FS_PLANNER_COST_PLAN_H

#include "search/flood.h"
#include "geometry/region.h"
#include "search/repair.h"
#include "planner/planner.h"

/* A trip's ends are (-1, -1) when they are off the map. */
typedef struct fs_request {
    bool is_trip;
    fs_cell from, to;
    uint64_t goals; /* A hash of a field's. */
    fs_point start; /* A trip's exact start. */
} fs_request;

/* A finished plan, as queries see it. */
typedef struct fs_answer {
    const fs_label *labels; /* NULL before the first. */
    foresim_status verdict; /* What a start that is neither blocked nor cut off is told. */
    fs_request request;
    fs_heuristic aim;
    double trip_cost; /* A trip's search has settled the cells that lie on a route this cheap. */
} fs_answer;

/* In the order of a solve. */
typedef enum fs_phase {
    FS_IDLE,
    FS_COPYING,
    FS_PREPARING,
    FS_CLEARING,
    FS_CHECKING,
    FS_SEEDING,
    FS_SEEDING_GOALS,
    FS_SPREADING,
    FS_SEARCHING, /* The rest are for trips. */
    FS_CLEARING_TO_FLOOD,
    FS_FLOODING,
    FS_CLEARING_TO_SEARCH
} fs_phase;

/* Which labels must be found afresh. The others are repaired. */
typedef enum fs_restart {
    FS_RESTART_NONE,
    FS_RESTART_OPEN,
    FS_RESTART_ALL
} fs_restart;

typedef struct fs_cost_plan {
    const foresim_planner *planner;
    const fs_layers *layers;
    real *weights; /* A copy, so that training between two slices cannot mix costs. */
    uint64_t revision;
    fs_cost_memory memory;

    fs_request request;
    uint8_t *goals; /* [nodes] */
    fs_span goal_span;

    /*
     * The layers with the walls and masks of when this round began. Were later changes let in, they
     * could keep it from ever ending. Newer costs may mix with older, so those are not copied.
     */
    fs_layers adopted;
    fs_region pending;    /* Where that lags behind the layers. */
    fs_region unprepared; /* Where the terrain lags behind that. */
    fs_region prepared;   /* Where the labels lag behind the terrain. */
    fs_restart restart;

    fs_phase phase;
    size_t cursor; /* How far the phase has come. */
    double least_rate;
    fs_dijkstra field;
    fs_repair repair;
    fs_flood flood;
    fs_answer draft;

    fs_answer answer;
    void *copy; /* [nodes] labels, which `answer` shows while the field's own are being changed. */
} fs_cost_plan;

void fs_cost_plan_lay_out(fs_cost_plan *plan, fs_arena *arena, const foresim_planner *planner,
                          const fs_layers *layers, bool one_way);

/*
 * Drop the goals, and whatever has been found for them since the last finished plan. Returns false,
 * and does nothing, if this is the present request.
 */
bool fs_cost_plan_ask(fs_cost_plan *plan, fs_request request);
void fs_cost_plan_add_goal(fs_cost_plan *plan, fs_cell goal);

foresim_status fs_cost_plan_solve(fs_cost_plan *plan, uint64_t budget);

static inline bool fs_cost_plan_is_prepared(const fs_cost_plan *plan)
{
    return plan->pending.count == 0 && plan->unprepared.count == 0;
}

/* Whether the answer is for the present map and goals. */
static inline bool fs_cost_plan_is_current(const fs_cost_plan *plan)
{
    return plan->phase == FS_IDLE && fs_cost_plan_is_prepared(plan) &&
           plan->restart == FS_RESTART_NONE;
}

/* The first open cell on the way from `node`; or the band's cell from which there is none. */
size_t fs_leave_band(const fs_move_graph *terrain, const fs_label *labels, size_t node);

/*
 * The cell in which a route from `start` begins. That is the start's own, unless the body has room
 * at the start but not at that cell's centre: then it is an open cell nearby, or FS_NO_CELL.
 */
fs_cell fs_first_cell(const fs_move_graph *terrain, const fs_layers *layers, const fs_label *labels,
                      fs_point start);

/* The rest read the answer, of which there must be one. Costs are in cells. */

/* Whether the answer leads to the present goals, even if on an earlier map. */
bool fs_cost_plan_has_goals(const fs_cost_plan *plan);

/* Whether the terrain at a cell is that of the present map. */
static inline bool fs_cost_plan_is_fresh(const fs_cost_plan *plan, fs_cell cell)
{
    return !fs_region_contains(&plan->pending, cell) &&
           !fs_region_contains(&plan->unprepared, cell);
}

/* Whether the present walls, radius and one-way masks let the answer's routes take this move. */
bool fs_cost_plan_allows(const fs_cost_plan *plan, fs_cell cell, size_t move);

/* The answer's verdict, or FORESIM_IN_PROGRESS if it is a failure that may since have passed. */
foresim_status fs_cost_plan_verdict(const fs_cost_plan *plan);

/* Why the answer has no route from a cell that is no wall. FORESIM_ERROR_STATE is off a trip. */
foresim_status fs_cost_plan_explain(const fs_cost_plan *plan, fs_cell start);

/* As foresim_plan_path, for a start on the map; only the first cell and the number of cells. */
foresim_status fs_cost_plan_walk(const fs_cost_plan *plan, fs_point start, fs_cell *first,
                                 size_t *count);

/* FORESIM_NO_MOVE, and an infinite cost, where the answer has no route. */
size_t fs_cost_plan_move(const fs_cost_plan *plan, fs_cell cell);
double fs_cost_plan_cost_to_go(const fs_cost_plan *plan, size_t node);

void fs_cost_plan_values(const fs_cost_plan *plan, float *values);
void fs_cost_plan_logits(const fs_cost_plan *plan, float *logits);

#endif
