/* Routes in one call, alone or in batches. */
#include "base/status.h"
#include "planner/plan_paths.h"

typedef struct trip {
    fs_point from, to;
} trip;

/* A route that is ready to be written. */
typedef struct found {
    foresim_status status;
    size_t count; /* Of points that it needs room for. */
} found;

static foresim_status find_by_network(foresim_plan *plan, trip t, found *f)
{
    FS_TRY(foresim_plan_solve(plan, 0));
    f->status = foresim_plan_path(plan, t.from.x, t.from.y, NULL, 0, &f->count);
    return f->status < 0 ? f->status : FORESIM_OK;
}

static foresim_status find(foresim_plan *plan, trip t, uint32_t shape, found *f)
{
    FS_TRY(foresim_plan_set_trip(plan, t.from.x, t.from.y, t.to.x, t.to.y));
    if (plan->is_vin)
        return find_by_network(plan, t, f);
    fs_plan_find_route(plan);
    const fs_turns *turns = &plan->route.turns;
    *f = (found){plan->route.status, turns->count};
    if (shape == FORESIM_ROUTE_TURNS || turns->count == 0)
        return FORESIM_OK;
    const fs_octile moves = fs_turns_moves(turns);
    f->count = 1 + (size_t)moves.straights + (size_t)moves.diagonals;
    f->count = shape == FORESIM_ROUTE_SMOOTH ? fs_curve_capacity(f->count) : f->count;
    return FORESIM_OK;
}

static void write_turns(const fs_layers *layers, const fs_turns *turns, fs_path *path)
{
    const fs_frame frame = layers->frame;
    fs_path_append(path, fs_layers_centre(layers, fs_cell_at(turns->cells[0])));
    for (size_t i = 1; i < turns->count; i++)
        fs_point_write(fs_frame_position(&frame, fs_centre_of(fs_cell_at(turns->cells[i]))),
                       path->points + 2 * path->count++);
}

static void write_cells(const fs_layers *layers, const fs_turns *turns, fs_path *path)
{
    const fs_frame frame = layers->frame;
    fs_cell cell = fs_cell_at(turns->cells[0]);
    fs_path_append(path, fs_frame_position(&frame, fs_centre_of(cell)));
    for (size_t i = 1; i < turns->count; i++) {
        const fs_cell turn = fs_cell_at(turns->cells[i]);
        for (const fs_cell step = fs_step_toward(cell, turn); !fs_same_cell(cell, turn);) {
            cell = (fs_cell){cell.x + step.x, cell.y + step.y};
            fs_point_write(fs_frame_position(&frame, fs_centre_of(cell)),
                           path->points + 2 * path->count++);
        }
    }
}

/* Returns the status of what it wrote, which has room for `f.count` points. */
static foresim_status write(const foresim_plan *plan, trip t, uint32_t shape, found f,
                            fs_path *path)
{
    const fs_layers *layers = fs_plan_layers(plan);
    const fs_turns *turns = &plan->route.turns;
    if (f.count == 0)
        return f.status;
    if (plan->is_vin)
        return foresim_plan_path(plan, t.from.x, t.from.y, path->points, 2 * f.count, &path->count);
    if (shape == FORESIM_ROUTE_TURNS) {
        write_turns(layers, turns, path);
        return f.status;
    }
    if (shape == FORESIM_ROUTE_SMOOTH &&
        !fs_plan_begin_curve(plan, t.from, fs_cell_at(turns->cells[0]), path))
        return FORESIM_START_BLOCKED;
    if (shape == FORESIM_ROUTE_SMOOTH &&
        fs_curve_needs_only_turns(&plan->terrain->map, fs_cell_at(turns->cells[0])))
        write_turns(layers, turns, path);
    else
        write_cells(layers, turns, path);
    return shape == FORESIM_ROUTE_SMOOTH ? fs_plan_end_curve(plan, f.status, path, f.count)
                                         : f.status;
}

static foresim_status check_request(const foresim_plan *plan, uint32_t shape, const double *points,
                                    size_t capacity)
{
    FS_REQUIRE(plan);
    FS_TRY(fs_check_range("shape", shape, FORESIM_ROUTE_CELLS, FORESIM_ROUTE_TURNS));
    if (shape != FORESIM_ROUTE_CELLS)
        FS_TRY(fs_planner_check_kind(plan->terrain->planner, false));
    if (capacity > 0)
        FS_REQUIRE(points);
    return fs_plan_check_searchable(plan);
}

foresim_status foresim_plan_route(foresim_plan *plan, double from_x, double from_y, double to_x,
                                  double to_y, uint32_t shape, double *points, size_t capacity,
                                  size_t *count)
{
    FS_TRY(check_request(plan, shape, points, capacity));
    FS_REQUIRE(count);
    const trip t = {{from_x, from_y}, {to_x, to_y}};
    found f;
    FS_TRY(find(plan, t, shape, &f));
    if (!points) {
        *count = f.count;
        return f.status;
    }
    FS_TRY(fs_check_capacity("points", capacity, 2 * f.count));
    fs_path path = {.points = points};
    const foresim_status status = write(plan, t, shape, f, &path);
    *count = path.count;
    return status;
}

/* The length and the cost, in the host's units. */
static void measure(const foresim_plan *plan, uint32_t shape, const fs_path *path, double *measures)
{
    const fs_terrain *map = &plan->terrain->map;
    if (plan->is_vin || shape == FORESIM_ROUTE_SMOOTH) {
        measures[0] = measures[1] = fs_path_length(path);
        if (!plan->is_vin && path->count > 0 && !fs_terrain_is_even(map))
            measures[1] =
                fs_path_measure(map, path->points, path->count).cost * map->layers.frame.resolution;
        return;
    }
    const fs_octile moves = fs_turns_moves(&plan->route.turns);
    measures[0] = (moves.straights + moves.diagonals * sqrt(2)) * map->layers.frame.resolution;
    /* A diagonal's cost is rounded to a float, which should not set the two apart. */
    measures[1] = plan->route.cost == fs_cost_of_moves(moves)
                      ? measures[0]
                      : plan->route.cost * map->layers.frame.resolution;
}

foresim_status foresim_plan_routes(foresim_plan *plan, const double *trips, size_t trips_length,
                                   uint32_t shape, double *points, size_t capacity,
                                   int32_t *outcomes, size_t outcomes_length, double *measures,
                                   size_t measures_length, size_t *served)
{
    FS_TRY(check_request(plan, shape, points, capacity));
    FS_TRY(fs_check_points("trips", trips, trips_length));
    if (trips_length % 4 != 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "trips has length %zu, expected four numbers for each", trips_length);
    FS_REQUIRE_BUFFER(outcomes, outcomes_length, trips_length / 2);
    FS_REQUIRE_BUFFER(measures, measures_length, trips_length / 2);
    FS_REQUIRE(served);
    size_t used = 0;
    size_t done = 0;
    for (; done < trips_length / 4; done++) {
        const trip t = {fs_point_at(trips + 4 * done), fs_point_at(trips + 4 * done + 2)};
        found f;
        FS_TRY(find(plan, t, shape, &f));
        if (used + 2 * f.count > capacity) {
            outcomes[2 * done + 1] = (int32_t)f.count;
            break;
        }
        fs_path path = {.points = f.count > 0 ? points + used : NULL};
        outcomes[2 * done] = write(plan, t, shape, f, &path);
        outcomes[2 * done + 1] = (int32_t)path.count;
        measure(plan, shape, &path, measures + 2 * done);
        used += 2 * path.count;
    }
    *served = done;
    return FORESIM_OK;
}
