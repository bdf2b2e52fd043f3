/* Reading a plan as a path: through the centres of cells, or as a curve. */
#include "planner/plan_paths.h"

#include "base/status.h"
#include "terrain/clearance.h"

/* A route that has been found but not yet written. */
typedef struct walk {
    fs_cell first;
    size_t cells;
} walk;

static foresim_status check_buffer(const double *points, size_t capacity, const size_t *count)
{
    FS_REQUIRE(count);
    if (capacity > 0)
        FS_REQUIRE(points);
    return FORESIM_OK;
}

static foresim_status find_walk(const foresim_plan *plan, fs_point start, walk *found)
{
    const foresim_status readiness = fs_plan_check_answer(plan);
    if (readiness < 0)
        return readiness;
    FS_TRY(fs_check_points("the start", (double[]){start.x, start.y}, 2));
    const fs_layers *layers = fs_plan_layers(plan);
    const fs_point on_map = fs_frame_on_map(&layers->frame, start);
    *found = (walk){.first = fs_cell_under(on_map, layers->bounds)};
    if (found->first.x < 0)
        return FORESIM_START_OUTSIDE;
    FS_TRY(readiness);
    if (plan->is_vin)
        return fs_vin_plan_walk(&plan->vin, found->first, &found->cells);
    const foresim_status status =
        fs_route_walk(&plan->search, on_map, &found->first, &found->cells);
    return status < 0 ? FS_FAIL(status, "the plan is for a trip that does not pass this start")
                      : status;
}

static void write_centres(const foresim_plan *plan, walk w, bool turns_only, fs_path *path)
{
    fs_cell cell = w.first;
    size_t before = FORESIM_NO_MOVE;
    for (size_t i = 1; i < w.cells; i++) {
        const size_t move = plan->is_vin ? fs_vin_plan_move(&plan->vin, cell)
                                         : fs_answer_move(&plan->search.answer, cell);
        if (!turns_only || move != before)
            fs_path_append(path, fs_layers_centre(fs_plan_layers(plan), cell));
        cell = fs_cell_after(cell, before = move);
    }
    if (w.cells > 0)
        fs_path_append(path, fs_layers_centre(fs_plan_layers(plan), cell));
}

foresim_status foresim_plan_path(const foresim_plan *plan, double x, double y, double *points,
                                 size_t capacity, size_t *count)
{
    FS_REQUIRE(plan);
    FS_TRY(check_buffer(points, capacity, count));
    walk w = {0};
    const foresim_status status = find_walk(plan, (fs_point){x, y}, &w);
    if (status < 0)
        return status;
    if (points) {
        FS_TRY(fs_check_capacity("points", capacity, 2 * w.cells));
        write_centres(plan, w, false, &(fs_path){.points = points});
    }
    *count = w.cells;
    return status;
}

/* Returns the status of the whole path, given that of its cells. */
static foresim_status end_at_goal(const foresim_plan *plan, foresim_status status, fs_path *path)
{
    const fs_layers *layers = fs_plan_layers(plan);
    const fs_point goal = plan->destination.goal;
    if (plan->destination.goal_count > 1)
        return status;
    if (status == FORESIM_OK)
        return fs_path_extend_in_cell(layers, path, goal) ? FORESIM_OK : FORESIM_GOAL_BLOCKED;
    return status == FORESIM_GOAL_BLOCKED && fs_path_step_to(layers, path, goal) ? FORESIM_OK
                                                                                 : status;
}

bool fs_plan_begin_curve(const foresim_plan *plan, fs_point start, fs_cell first, fs_path *path)
{
    const fs_layers *layers = fs_plan_layers(plan);
    fs_path_append(path, start);
    if (!fs_has_room(layers, fs_frame_on_map(&layers->frame, start)) ||
        fs_path_extend_in_cell(layers, path, fs_layers_centre(layers, first)))
        return true;
    path->count = 0;
    return false;
}

foresim_status fs_plan_end_curve(const foresim_plan *plan, foresim_status status, fs_path *path,
                                 size_t most_points)
{
    status = end_at_goal(plan, status, path);
    fs_curve_fit(&plan->terrain->map, path, most_points);
    return status;
}

foresim_status foresim_plan_smooth_path(const foresim_plan *plan, double x, double y,
                                        double *points, size_t capacity, size_t *count)
{
    FS_REQUIRE(plan);
    FS_TRY(fs_planner_check_kind(plan->terrain->planner, false));
    FS_TRY(check_buffer(points, capacity, count));
    const fs_point start = {x, y};
    walk w = {0};
    foresim_status status = find_walk(plan, start, &w);
    if (status < 0)
        return status;
    const size_t most_points = fs_curve_capacity(w.cells);
    if (w.cells == 0 || !points) {
        *count = w.cells > 0 ? most_points : 0;
        return status;
    }
    FS_TRY(fs_check_capacity("points", capacity, 2 * most_points));

    fs_path path = {.points = points};
    if (fs_plan_begin_curve(plan, start, w.first, &path)) {
        write_centres(plan, w, fs_curve_needs_only_turns(&plan->terrain->map, w.first), &path);
        status = fs_plan_end_curve(plan, status, &path, most_points);
    } else {
        status = FORESIM_START_BLOCKED;
    }
    *count = path.count;
    return status;
}

static foresim_status check_path(const foresim_plan *plan, const double *points, size_t length)
{
    FS_REQUIRE(plan);
    if (plan->is_vin || !plan->terrain->map.is_searchable)
        return fs_plan_check_priced(plan);
    FS_TRY(fs_check_points("points", points, length));
    if (length == 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "points is empty, expected one or more");
    return FORESIM_OK;
}

foresim_status foresim_plan_path_cost(const foresim_plan *plan, const double *points, size_t length,
                                      double *cost, double *distance)
{
    FS_TRY(check_path(plan, points, length));
    FS_REQUIRE(cost);
    FS_REQUIRE(distance);
    const fs_line_price total = fs_path_measure(&plan->terrain->map, points, length / 2);
    *cost = total.cost * fs_plan_layers(plan)->frame.resolution;
    *distance = total.length * fs_plan_layers(plan)->frame.resolution;
    return isfinite(total.cost) ? FORESIM_OK : FORESIM_NO_ROUTE;
}

foresim_status foresim_plan_smooth(const foresim_plan *plan, double *points, size_t length,
                                   size_t *count)
{
    FS_TRY(check_path(plan, points, length));
    FS_REQUIRE(count);
    *count = length / 2;
    if (isinf(fs_path_measure(&plan->terrain->map, points, *count).cost))
        return FORESIM_NO_ROUTE;
    *count = fs_path_straighten(&plan->terrain->map, points, *count);
    return FORESIM_OK;
}
