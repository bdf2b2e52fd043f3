#include "poses/sweep.h"

#include "terrain/clearance.h"

enum {
    VERTICES_AN_UPDATE = 2,
    EDGES_AN_UPDATE = 16,
    ROWS_AN_UPDATE = 4
};

void fs_sweep_lay_out(fs_sweep *sweep, fs_arena *arena, const fs_terrain *terrain,
                      const fs_footprint *footprint)
{
    sweep->terrain = terrain;
    sweep->footprint = footprint;
    fs_wall_corners_lay_out(&sweep->corners, arena, &terrain->layers);
}

bool fs_sweep_catch_up(fs_sweep *sweep)
{
    const fs_terrain *terrain = sweep->terrain;
    const bool is_same =
        sweep->is_current && fs_terrain_is_current(terrain) && sweep->revision == terrain->revision;
    sweep->is_current = fs_terrain_is_current(terrain);
    sweep->revision = terrain->revision;
    sweep->corners.era += !is_same;
    return !is_same;
}

/* Most lines are so far from the walls that the terrain's clearance at their middle settles it. */
static bool line_is_clear(fs_sweep *sweep, fs_point from, fs_point to, double gap)
{
    const fs_move_graph *graph = &sweep->terrain->graph;
    const fs_cell middle = fs_cell_under(fs_point_between(from, to, 0.5), graph->bounds);
    if (sweep->is_current && middle.x >= 0) {
        const fs_clearance code = graph->clearances[fs_node_of(graph, middle)];
        const double needed = fs_distance(from, to) / 2 + gap + FS_HALF_DIAGONAL;
        if (code == 0)
            return false;
        if (needed <= graph->clearance_range && fs_clearance_distance(code) >= needed)
            return true;
    }
    sweep->work += 1 + (int64_t)(fabs(to.y - from.y) + 2 * gap) / ROWS_AN_UPDATE;
    return fs_keeps_gap(&sweep->terrain->layers, from, to, gap);
}

/* The body between two poses. */
typedef struct passage {
    fs_sweep *sweep;
    const fs_se2 *from, *to;
    double gap;
} passage;

static bool strikes_outline(const void *subject, fs_point corner)
{
    const passage *p = subject;
    p->sweep->work += 1 + (int64_t)p->sweep->footprint->count / EDGES_AN_UPDATE;
    return fs_footprint_is_near(p->sweep->footprint, fs_se2_to_body(p->from, corner),
                                fs_se2_to_body(p->to, corner), p->gap);
}

static bool lies_inside(const void *subject, fs_point corner)
{
    const passage *p = subject;
    return fs_footprint_contains(p->sweep->footprint, fs_se2_to_body(p->from, corner));
}

typedef struct extent {
    fs_point least, most;
} extent;

static void widen(extent *e, fs_point point)
{
    e->least.x = point.x < e->least.x ? point.x : e->least.x;
    e->least.y = point.y < e->least.y ? point.y : e->least.y;
    e->most.x = point.x > e->most.x ? point.x : e->most.x;
    e->most.y = point.y > e->most.y ? point.y : e->most.y;
}

static fs_box points_near(extent e, double gap)
{
    return (fs_box){(int32_t)(e.least.x - gap), (int32_t)(e.least.y - gap),
                    (int32_t)(e.most.x + gap) + 1, (int32_t)(e.most.y + gap) + 1};
}

/* As if each vertex and each corner moved in a straight line. */
static bool chords_are_clear(const passage *p)
{
    const fs_footprint *footprint = p->sweep->footprint;
    extent swept = {{HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL}};
    p->sweep->work += 1 + (int64_t)footprint->count / VERTICES_AN_UPDATE;
    for (size_t i = 0; i < footprint->count; i++) {
        const fs_point from = fs_se2_to_map(p->from, footprint->vertices[i]);
        const fs_point to = fs_se2_to_map(p->to, footprint->vertices[i]);
        if (!line_is_clear(p->sweep, from, to, p->gap))
            return false;
        widen(&swept, from);
        widen(&swept, to);
    }
    return !fs_wall_corners_any(&p->sweep->corners, points_near(swept, p->gap), strikes_outline, p);
}

bool fs_sweep_fits(fs_sweep *sweep, const fs_se2 *pose, double gap)
{
    const fs_footprint *footprint = sweep->footprint;
    extent covered = {pose->at, pose->at};
    for (size_t i = 0; i < footprint->count; i++) {
        const fs_point vertex = fs_se2_to_map(pose, footprint->vertices[i]);
        if (!line_is_clear(sweep, vertex, fs_se2_to_map(pose, footprint->vertices[i + 1]), gap))
            return false;
        widen(&covered, vertex);
    }
    const passage still = {sweep, pose, pose, gap};
    return !fs_wall_corners_any(&sweep->corners, points_near(covered, 0), lies_inside, &still);
}

/* An arc strays from its chord by its sagitta at most. Halving the arc quarters that. */
bool fs_sweep_is_clear(fs_sweep *sweep, const fs_se2 *from, fs_motion motion, const fs_se2 *to,
                       double gap)
{
    const double turn = fabs(motion.turn);
    const double furthest = fabs(motion.length) + turn * (sweep->footprint->reach + gap);
    const double sagitta = furthest * turn / 8;
    if (chords_are_clear(&(passage){sweep, from, to, gap + sagitta}))
        return true;
    if (sagitta < FS_LEAST_GAP / 2 || !chords_are_clear(&(passage){sweep, to, to, gap}))
        return false;
    const fs_motion half = fs_motion_part(motion, 0.5);
    const fs_se2 middle = fs_se2_after(from, half);
    return fs_sweep_is_clear(sweep, from, half, &middle, gap) &&
           fs_sweep_is_clear(sweep, &middle, half, to, gap);
}
