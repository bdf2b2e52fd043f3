#include "train/planner/demos.h"

#include "base/status.h"
#include "costs/log_checks.h"
#include "costs/model_grid.h"
#include "costs/trips.h"
#include "geometry/polyline.h"
#include "planner/plan.h"

#include <inttypes.h>

#define SHORTEST_TRIP 4.0 /* In cells of the model grid. */

/* Times the sum of the map's width and height: room for any route worth measuring. */
enum {
    ROUTE_POINTS_A_SIDE = 64
};

typedef struct logs {
    const double *poses, *times;
    const size_t *run_sizes;
    size_t runs;
} logs;

/* Count the trips and their points, and store them too if there is room. */
static void cut_logs(foresim_demos *demos, const logs *given, fs_logged_trip *trip)
{
    demos->count = demos->point_count = 0;
    demos->length = 0;
    for (size_t run = 0, first = 0; run < given->runs; first += given->run_sizes[run++]) {
        fs_trip_reader reader = {.frame = demos->grid.frame,
                                 .bounds = demos->grid.bounds,
                                 .poses = given->poses + 2 * first,
                                 .times = given->times ? given->times + first : NULL,
                                 .count = given->run_sizes[run]};
        while (fs_trip_reader_next(&reader, trip)) {
            const double length = fs_polyline_length(trip->points, trip->count);
            if (length < SHORTEST_TRIP)
                continue;
            if (demos->points) {
                memcpy(demos->points + demos->point_count, trip->points,
                       trip->count * sizeof(fs_point));
                demos->firsts[demos->count + 1] = demos->point_count + trip->count;
            }
            demos->count++;
            demos->point_count += trip->count;
            demos->length += length;
        }
    }
}

static void lay_out(void *handle, fs_arena *arena)
{
    foresim_demos *demos = handle;
    fs_model_grid_lay_out(&demos->grid, arena, fs_box_area(demos->grid.bounds));
    FS_TAKE(arena, demos->firsts, demos->count + 1, 1);
    FS_TAKE(arena, demos->points, demos->point_count, 1);
    FS_TAKE(arena, demos->route, demos->route_capacity, 2);
}

static foresim_status check_times(const double *times, size_t count, size_t first)
{
    for (size_t i = first; i < first + count; i++)
        if (!isfinite(times[i]) || (i > first && times[i] < times[i - 1]))
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "times[%zu] is %s, expected times that rise within each run", i,
                           FS_DECIMAL(times[i]));
    return FORESIM_OK;
}

static foresim_status check_logs(const fs_layers *map, double cell, const logs *given,
                                 size_t poses_length, size_t times_length)
{
    size_t count = 0;
    for (size_t run = 0; run < given->runs; run++)
        count = fs_size_add(count, given->run_sizes[run]);
    FS_TRY(fs_check_length("poses", poses_length, fs_size_multiply(count, 2)));
    FS_TRY(fs_check_points("poses", given->poses, poses_length));
    FS_TRY(fs_check_length("times", times_length, given->times ? count : 0));
    if (count == 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "poses is empty, expected a log");
    FS_TRY(fs_check_poses_fit(map, given->poses, count, cell));
    for (size_t run = 0, first = 0; run < given->runs; first += given->run_sizes[run++]) {
        if (given->times)
            FS_TRY(check_times(given->times, given->run_sizes[run], first));
        FS_TRY(fs_check_one_mover(given->poses + 2 * first, given->run_sizes[run], cell));
    }
    return FORESIM_OK;
}

static foresim_status create(foresim_context *context, foresim_demos *draft, const logs *given,
                             fs_logged_trip *trip, foresim_demos **demos)
{
    cut_logs(draft, given, trip);
    if (draft->count == 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "no log moves %s %s without a stop or a jump, so there is nothing to learn",
                       FS_DECIMAL(SHORTEST_TRIP * draft->grid.frame.resolution),
                       draft->grid.in_metres ? "m" : "cells");
    foresim_demos *created = fs_object_create(context, draft, sizeof *draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    cut_logs(created, given, trip);
    *demos = created;
    return FORESIM_OK;
}

foresim_status foresim_demos_create(const foresim_plan *plan, const double *poses,
                                    size_t poses_length, const double *times, size_t times_length,
                                    const size_t *run_sizes, size_t runs, foresim_demos **demos)
{
    FS_REQUIRE(plan);
    FS_REQUIRE(run_sizes);
    FS_REQUIRE(demos);
    const fs_layers *map = fs_plan_layers(plan);
    const int32_t side = fs_block_side(map, FS_USUAL_CELL_SIZE);
    const fs_box blocks = fs_blocks_over(map->bounds, side);
    foresim_demos draft = {.grid = fs_model_grid_over(map, side, blocks),
                           .side = side,
                           .route_capacity = ROUTE_POINTS_A_SIDE * (fs_box_width(map->bounds) +
                                                                    fs_box_height(map->bounds))};
    const logs given = {poses, times, run_sizes, runs};
    FS_TRY(check_logs(map, draft.grid.frame.resolution, &given, poses_length, times_length));

    foresim_context *context = plan->object.context;
    fs_logged_trip *trip = fs_allocate(context, sizeof *trip);
    if (!trip)
        return FORESIM_ERROR_MEMORY;
    const foresim_status status = create(context, &draft, &given, trip, demos);
    fs_release(context, trip);
    if (status == FORESIM_OK)
        fs_model_grid_fill(&(*demos)->grid, (fs_cell){0, 0}, map, side, blocks);
    return status;
}

void foresim_demos_destroy(foresim_demos *demos)
{
    fs_object_release(demos);
}

size_t foresim_demos_count(const foresim_demos *demos)
{
    return demos ? demos->count : 0;
}

static foresim_status check_index(const foresim_demos *demos, size_t index)
{
    FS_REQUIRE(demos);
    return fs_check_range("index", (double)index, 0, (double)demos->count - 1);
}

foresim_status foresim_demos_trip(const foresim_demos *demos, size_t index, double *points,
                                  size_t capacity, size_t *count)
{
    FS_TRY(check_index(demos, index));
    FS_REQUIRE(count);
    const size_t size = fs_demos_trip_size(demos, index);
    if (points || capacity > 0) {
        FS_REQUIRE(points);
        FS_TRY(fs_check_capacity("points", capacity, 2 * size));
    }
    const fs_point *trip = demos->points + demos->firsts[index];
    for (size_t i = 0; points && i < size; i++)
        fs_point_write(fs_frame_position(&demos->grid.frame, trip[i]), points + 2 * i);
    *count = size;
    return FORESIM_OK;
}

foresim_status foresim_demos_measure(foresim_demos *demos, size_t index, foresim_plan *plan,
                                     double *distance)
{
    FS_TRY(check_index(demos, index));
    FS_REQUIRE(plan);
    FS_REQUIRE(distance);
    const fs_frame *frame = &demos->grid.frame;
    const fs_point *trip = demos->points + demos->firsts[index];
    const size_t size = fs_demos_trip_size(demos, index);
    const fs_point from = fs_frame_position(frame, trip[0]);
    const fs_point to = fs_frame_position(frame, trip[size - 1]);
    size_t count;
    const foresim_status status =
        foresim_plan_route(plan, from.x, from.y, to.x, to.y, FORESIM_ROUTE_SMOOTH, demos->route,
                           2 * demos->route_capacity, &count);
    if (status < 0 || count == 0)
        return status < 0 ? status : FORESIM_NO_ROUTE;
    fs_point *route = (fs_point *)demos->route;
    for (size_t i = 0; i < count; i++)
        route[i] = fs_frame_on_map(frame, fs_point_at(demos->route + 2 * i));
    *distance = fs_mean_distance(trip, size, route, count) * frame->resolution;
    return FORESIM_OK;
}

foresim_status fs_demos_check_list(foresim_demos *const *demos, size_t count, size_t most)
{
    FS_REQUIRE(demos);
    FS_TRY(fs_check_range("the number of demos", (double)count, 1, (double)most));
    for (size_t i = 0; i < count; i++) {
        if (!demos[i])
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "demos[%zu] is NULL", i);
        const fs_layers *grid = &demos[i]->grid;
        const fs_layers *first = &demos[0]->grid;
        if (grid->moves != first->moves || grid->channels != first->channels)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "the map of demos[%zu] has %" PRIu32 " moves and %zu channels, but the "
                           "first has %" PRIu32 " and %zu",
                           i, grid->moves, grid->channels, first->moves, first->channels);
    }
    return FORESIM_OK;
}

foresim_status foresim_planner_create_for_demos(const foresim_costs_config *config,
                                                foresim_demos *const *demos, size_t count,
                                                foresim_planner **planner)
{
    FS_TRY(fs_demos_check_list(demos, count, FS_MOST_SITES));
    FS_REQUIRE(planner);
    foresim_costs_config settings;
    FS_TRY(foresim_costs_config_init(&settings, sizeof settings));
    if (config)
        FS_TRY(fs_struct_read("config", &settings, sizeof settings, config));
    FS_REQUIRE_FIELD(&settings, hidden, 1, 256);
    settings.moves = demos[0]->grid.moves;
    settings.channels = (uint32_t)demos[0]->grid.channels;

    fs_sites sites = {.count = count};
    double finest = HUGE_VAL;
    for (size_t i = 0; i < count; i++) {
        const fs_layers *grid = &demos[i]->grid;
        FS_TRY(fs_check_range("the blocks of a site", (double)fs_box_area(grid->bounds), 1,
                              FS_MOST_SITE_CELLS));
        sites.list[i] =
            (fs_site){.bounds = grid->bounds, .frame = grid->frame, .in_metres = grid->in_metres};
        finest = grid->in_metres ? fmin(finest, grid->frame.resolution) : finest;
    }
    settings.cell_size = isfinite(finest) ? finest : FS_USUAL_CELL_SIZE;
    return fs_cost_planner_create(demos[0]->object.context, &settings, &sites, planner);
}
