/*
 * A map and its move graph, which is brought up to date in bounded steps and read meanwhile.
 *
 * A change passes through three copies:
 *
 *     layers  --pending-->  adopted  --unprepared-->  graph
 *
 * The host writes to `layers`. A round of the update first adopts all that is pending, then
 * prepares the graph tile by tile, and last finds its components and jump points. Changes that
 * arrive meanwhile wait for the next round, so a map that never rests cannot keep a round from
 * ending. Outside the two regions, the graph is exactly that of the present layers.
 */
#ifndef FS_TERRAIN_TERRAIN_H
#define FS_TERRAIN_TERRAIN_H

#include "geometry/region.h"
#include "terrain/components.h"
#include "terrain/jump_points.h"
#include "terrain/rates.h"

/* A budget counts the cells that a search expands. Copying or clearing a cell is far less work. */
enum {
    FS_COPIES_AN_UPDATE = 16
};

#define FS_NO_BUDGET (INT64_MAX / FS_COPIES_AN_UPDATE)

/* From the public form, in which 0 is no limit. */
static inline int64_t fs_budget_of(uint64_t budget)
{
    return budget > 0 && budget < FS_NO_BUDGET ? (int64_t)budget : FS_NO_BUDGET;
}

typedef struct fs_terrain {
    fs_layers layers;
    fs_layers adopted; /* Has its own walls and masks. Newer costs may mix with older ones. */
    bool has_graph;    /* A Value Iteration Network reads the layers alone. */
    fs_move_graph graph;
    const foresim_context *context;
    size_t workers;                    /* How many threads may prepare tiles at once. */
    fs_distance_transform *transforms; /* [workers] */
    int32_t wall_range; /* How many cells away a wall can affect the graph; pricing may raise it. */

    fs_region pending, unprepared;
    bool is_in_round;
    bool is_searchable; /* Whether every tile has been prepared where the map now lies. */

    fs_rates rates;

    /* These two are the graph's only between rounds. `unlabelled` is where they lag. */
    fs_components components;
    fs_jump_points jump_points;
    fs_region unlabelled;

    /* Revision r prepared history[r % history_length]. From that, searches learn what to repair. */
    uint64_t revision; /* With no graph, it counts changes to the layers. */
    fs_box *history;
    size_t history_length;

    uint64_t placement; /* Counts moves of the origin. */
} fs_terrain;

/* What multiplies the plain costs. The functions may be NULL. */
typedef struct fs_pricing {
    void (*begin)(void *argument); /* As a round begins. It may add to `unprepared`. */
    void (*apply)(void *argument, size_t worker, fs_box box); /* For each box just prepared. */
    void *argument;
    int64_t updates_a_cell; /* What preparing a cell counts for, with this. */

    /* Work on a grid of its own, or NULL, which the round does before it prepares any box. */
    fs_region *blocks;
    void (*price_blocks)(void *argument, size_t worker, fs_box blocks);
    int64_t updates_a_block;
} fs_pricing;

typedef struct fs_terrain_shape {
    const foresim_context *context;
    bool one_way;
    bool has_graph;
    bool per_move;           /* As in the move graph. */
    int32_t clearance_range; /* Likewise. */
} fs_terrain_shape;

/* The rules in `terrain->layers` must be set. All cells start free. */
void fs_terrain_lay_out(fs_terrain *terrain, fs_arena *arena, const fs_terrain_shape *shape);

/* Report that the layers have changed in a way that can affect the graph in `box`. */
void fs_terrain_invalidate(fs_terrain *terrain, fs_box box);

/* Begin a round or go on with it, until `*budget` is spent. Returns whether the round has ended. */
bool fs_terrain_run_round(fs_terrain *terrain, const fs_pricing *pricing, int64_t *budget);

/* Add to `region` each cell whose moves may have changed since the terrain had `revision`. */
void fs_terrain_list_changes(const fs_terrain *terrain, uint64_t revision, fs_region *region);

/* Whether the whole graph is that of the present layers. */
static inline bool fs_terrain_is_current(const fs_terrain *terrain)
{
    return terrain->pending.count == 0 && !terrain->is_in_round;
}

/* Whether it has jump points, and each move costs its length. */
static inline bool fs_terrain_is_even(const fs_terrain *terrain)
{
    return terrain->jump_points.rows.words && !terrain->rates.whole.is_uneven;
}

/* Whether the graph at one cell is that of the present layers. */
static inline bool fs_terrain_is_fresh(const fs_terrain *terrain, fs_cell cell)
{
    return terrain->has_graph && !fs_region_contains(&terrain->pending, cell) &&
           !fs_region_contains(&terrain->unprepared, cell);
}

/* The rest answer for the present layers, and use the graph only where it is fresh. */

/* Whether the body has room at the cell's centre. */
bool fs_terrain_is_open(const fs_terrain *terrain, fs_cell cell);

/* The open cell whose centre is nearest to `at`, up to `range` away; or FS_NO_CELL. */
fs_cell fs_terrain_nearest_open_cell(const fs_terrain *terrain, fs_point at, double range);

/* From a point on the map to the nearest wall's square, or `range` if that is less. */
double fs_terrain_wall_distance(const fs_terrain *terrain, fs_point at, double range);

#endif
