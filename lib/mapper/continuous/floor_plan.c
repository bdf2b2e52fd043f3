/*
 * Starting from a host's floor plan, of any resolution and yaw.
 *
 * A cell is open if its centre is on the plan's floor. The walls are then traced along their faces,
 * as a laser would find them, so a thin wall stays closed and a door keeps its width.
 */
#include "base/status.h"
#include "mapper/continuous/mapper.h"

/* In cells. */
#define TRACE_SPACING 0.5 /* Between the points of a face. Below 1, they leave no gap. */
#define TRACE_DEPTH 0.01  /* How far inside its wall a point lies. */
#define ROUNDING 1e-6

enum {
    MOST_SIDE = 65536,
    UNKNOWN_VALUE = -1
};

typedef enum ground {
    UNKNOWN,
    FLOOR,
    WALL
} ground;

typedef struct floor_plan {
    const int8_t *cells;
    fs_box bounds;
    fs_frame frame; /* From the plan's cells to the grid's. */
} floor_plan;

static ground ground_at(const floor_plan *plan, fs_cell at)
{
    if (!fs_box_contains(plan->bounds, at))
        return UNKNOWN;
    const size_t index = (size_t)at.y * fs_box_width(plan->bounds) + (size_t)at.x;
    if (plan->cells[index] == UNKNOWN_VALUE)
        return UNKNOWN;
    return plan->cells[index] >= FS_USUALLY_OCCUPIED ? WALL : FLOOR;
}

typedef struct span {
    fs_point low, high;
} span;

static void include(span *seen, fs_point point)
{
    seen->low = (fs_point){fmin(seen->low.x, point.x), fmin(seen->low.y, point.y)};
    seen->high = (fs_point){fmax(seen->high.x, point.x), fmax(seen->high.y, point.y)};
}

/* The least box, along the grid's axes, that holds all but the unknown cells. */
static span find_seen(const floor_plan *plan)
{
    span seen = {{HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL}};
    for (int32_t y = 0; y < plan->bounds.bottom; y++) {
        int32_t left = 0;
        int32_t right = plan->bounds.right;
        while (left < right && ground_at(plan, (fs_cell){left, y}) == UNKNOWN)
            left++;
        while (left < right && ground_at(plan, (fs_cell){right - 1, y}) == UNKNOWN)
            right--;
        for (int32_t edge = y; left < right && edge <= y + 1; edge++) {
            include(&seen, fs_frame_position(&plan->frame, (fs_point){left, edge}));
            include(&seen, fs_frame_position(&plan->frame, (fs_point){right, edge}));
        }
    }
    return seen.low.x < HUGE_VAL ? seen : (span){{0, 0}, {0, 0}};
}

static void open_floor(const floor_plan *plan, const fs_occupancy_grid *grid, fs_box box)
{
    for (fs_cell at = {0, box.top}; at.y < box.bottom; at.y++)
        for (at.x = box.left; at.x < box.right; at.x++) {
            const fs_point on_plan = fs_frame_on_map(&plan->frame, fs_occupancy_centre(grid, at));
            if (ground_at(plan, fs_cell_under(on_plan, plan->bounds)) == FLOOR)
                fs_occupancy_open(grid, fs_occupancy_at(grid, at));
        }
}

/* The point of a plan's cell that is `toward` its sides, each from -1 to 1. */
static fs_point point_in(const floor_plan *plan, fs_cell wall, fs_point toward)
{
    const double half = 0.5 - TRACE_DEPTH / fmax(plan->frame.resolution, 1);
    const fs_point centre = fs_centre_of(wall);
    return fs_frame_position(&plan->frame,
                             (fs_point){centre.x + half * toward.x, centre.y + half * toward.y});
}

/* Between the middle of a plan's cell and each of its sides. */
static int steps_of(const floor_plan *plan)
{
    return (int)ceil(plan->frame.resolution / 2 / TRACE_SPACING);
}

static void block(const fs_occupancy_grid *grid, fs_point point)
{
    if (fs_box_contains(grid->state->known, fs_occupancy_cell_at(grid, point.x, point.y)))
        fs_occupancy_block(grid, point)->hits = FS_MOST_HITS;
}

static void trace_faces(const floor_plan *plan, const fs_occupancy_grid *grid, fs_cell wall)
{
    const int steps = steps_of(plan);
    for (size_t side = 0; side < FS_STRAIGHT_MOVES; side++) {
        if (ground_at(plan, fs_cell_after(wall, side)) == WALL)
            continue;
        const fs_cell out = fs_cell_after((fs_cell){0, 0}, side);
        for (int step = -steps; step <= steps; step++) {
            const double along = (double)step / steps;
            block(grid,
                  point_in(plan, wall, (fs_point){out.x + along * out.y, out.y + along * out.x}));
        }
    }
}

/* From a cell's centre, half a step toward each of its open neighbours. */
static fs_point open_side_of(const fs_occupancy_grid *grid, fs_cell at)
{
    fs_point side = fs_occupancy_centre(grid, at);
    for (size_t move = 0; move < FS_MAX_MOVES; move++) {
        const fs_cell next = fs_cell_after(at, move);
        if (fs_occupancy_at(grid, next)->bits & FS_OPEN)
            side = (fs_point){side.x + (next.x - at.x) / 2.0, side.y + (next.y - at.y) / 2.0};
    }
    return side;
}

/*
 * A blocked cell holds one point of its wall. The best is the nearest to the open ground around it:
 * the face of a thick wall, the middle of a thin one, and the very end of a door's post.
 */
static void offer_points(const floor_plan *plan, const fs_occupancy_grid *grid, fs_cell wall)
{
    const int steps = steps_of(plan);
    for (int y = -steps; y <= steps; y++)
        for (int x = -steps; x <= steps; x++) {
            const fs_point point =
                point_in(plan, wall, (fs_point){(double)x / steps, (double)y / steps});
            const fs_cell at = fs_occupancy_cell_at(grid, point.x, point.y);
            if (!(fs_occupancy_at(grid, at)->bits & FS_BLOCKED))
                continue;
            const fs_point side = open_side_of(grid, at);
            if (fs_distance(point, side) < fs_distance(fs_occupancy_point(grid, at), side)) {
                fs_occupancy_clear(grid, at);
                block(grid, point);
            }
        }
}

static void for_each_wall(const floor_plan *plan, const fs_occupancy_grid *grid,
                          void (*visit)(const floor_plan *, const fs_occupancy_grid *, fs_cell))
{
    for (fs_cell at = {0, 0}; at.y < plan->bounds.bottom; at.y++)
        for (at.x = 0; at.x < plan->bounds.right; at.x++)
            if (ground_at(plan, at) == WALL)
                visit(plan, grid, at);
}

static foresim_status check_cells(const int8_t *cells, size_t length, uint32_t width)
{
    FS_REQUIRE(cells);
    FS_TRY(fs_check_range("width", width, 1, MOST_SIDE));
    if (length == 0 || length % width != 0 || length / width > MOST_SIDE)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "cells has length %zu, expected 1 to %d rows of %zu",
                       length, MOST_SIDE, (size_t)width);
    for (size_t i = 0; i < length; i++)
        if (cells[i] < UNKNOWN_VALUE || cells[i] > FS_MOST_OCCUPIED)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "cells holds %d at (%zu, %zu), expected -1 to 100", cells[i], i % width,
                           i / width);
    return FORESIM_OK;
}

foresim_status foresim_mapper_set_map(foresim_mapper *mapper, const int8_t *cells, size_t length,
                                      uint32_t width, double resolution, const double origin[3])
{
    FS_REQUIRE(mapper);
    FS_TRY(check_cells(cells, length, width));
    FS_TRY(fs_check_range("resolution", resolution, 1e-9, 1e9));
    FS_REQUIRE(origin);
    for (size_t i = 0; i < 3; i++)
        FS_TRY(fs_check_range("origin", origin[i], -FS_FARTHEST_POSE, FS_FARTHEST_POSE));

    floor_plan plan = {
        .cells = cells,
        .bounds = {0, 0, (int32_t)width, (int32_t)(length / width)},
        .frame = {fs_mapper_cells(mapper, resolution), {0, 0}, cos(origin[2]), sin(origin[2])},
    };
    const span seen = find_seen(&plan);
    const double cell_size = mapper->config.cell_size;
    const fs_point corner = {origin[0] + cell_size * seen.low.x,
                             origin[1] + cell_size * seen.low.y};
    fs_box box;
    FS_TRY(fs_mapper_begin_map(mapper, corner, ceil(seen.high.x - seen.low.x - ROUNDING),
                               ceil(seen.high.y - seen.low.y - ROUNDING), &box));

    const fs_point first = fs_occupancy_centre(&mapper->grid, (fs_cell){box.left, box.top});
    plan.frame.origin = (fs_point){first.x - 0.5 - seen.low.x, first.y - 0.5 - seen.low.y};
    open_floor(&plan, &mapper->grid, box);
    for_each_wall(&plan, &mapper->grid, trace_faces);
    for_each_wall(&plan, &mapper->grid, offer_points);
    return FORESIM_OK;
}
