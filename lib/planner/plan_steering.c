/* Reading a plan as directions, for a crowd. */
#include "base/status.h"
#include "planner/plan.h"
#include "search/steering.h"
#include "terrain/clearance.h"

enum {
    ESCAPE_RANGE = 128 /* How many cells away a unit under a wall looks for free ground. */
};

/* A network's move may be any, so a unit learns that it has no route only when it meets a wall. */
static fs_steering steer_by_network(const fs_vin_plan *plan, fs_point at, fs_cell cell)
{
    const size_t move = fs_vin_plan_move(plan, cell);
    fs_steering s = {.value = fs_vin_plan_value(plan, cell)};
    if (!plan->has_free_goal)
        s.status = plan->has_goal_on_map ? FORESIM_GOAL_BLOCKED : FORESIM_GOAL_OUTSIDE;
    else if (move != FORESIM_NO_MOVE && !fs_grid_allows(&plan->grid, cell, move))
        s.status = FORESIM_NO_ROUTE;
    else if (move != FORESIM_NO_MOVE)
        s.way = fs_way_to(at, fs_cell_after(cell, move));
    return s;
}

static fs_steering steer(const foresim_plan *plan, foresim_status verdict, fs_point at)
{
    const fs_layers *layers = fs_plan_layers(plan);
    const fs_cell cell = fs_cell_under(at, layers->bounds);
    if (cell.x < 0)
        return (fs_steering){.status = FORESIM_START_OUTSIDE, .value = -INFINITY};
    fs_steering usual = {.status = verdict};
    if (!plan->is_vin && fs_steer_in_the_open(&plan->search, at, cell, &usual))
        return usual;
    if (fs_layers_is_wall(layers, cell)) {
        const fs_cell outside = fs_nearest_free_cell(layers, at, ESCAPE_RANGE);
        return (fs_steering){FORESIM_START_BLOCKED,
                             outside.x < 0 ? (fs_point){0, 0} : fs_way_to(at, outside), -INFINITY};
    }
    return plan->is_vin ? steer_by_network(&plan->vin, at, cell)
                        : fs_steer_with_care(&plan->search, verdict, at);
}

static void write_direction(const fs_frame *frame, fs_point way, double *direction)
{
    const double distance = sqrt(way.x * way.x + way.y * way.y);
    const double length = distance > FS_LONGEST_STEP ? distance : FS_LONGEST_STEP;
    direction[0] = (frame->cosine * way.x - frame->sine * way.y) / length;
    direction[1] = (frame->sine * way.x + frame->cosine * way.y) / length;
}

foresim_status foresim_plan_sample(const foresim_plan *plan, const double *positions,
                                   size_t positions_length, double *directions,
                                   size_t directions_length, float *values, size_t values_length)
{
    const foresim_status readiness = fs_plan_check_answer(plan);
    if (readiness < 0)
        return readiness;
    FS_TRY(fs_check_points("positions", positions, positions_length));
    FS_REQUIRE_BUFFER(directions, directions_length, positions_length);
    if (values || values_length > 0)
        FS_REQUIRE_BUFFER(values, values_length, positions_length / 2);

    const foresim_status verdict =
        readiness != FORESIM_OK || plan->is_vin ? readiness : fs_route_verdict(&plan->search);
    const fs_frame *frame = &fs_plan_layers(plan)->frame;
    foresim_status status = verdict;
    for (size_t agent = 0; agent < positions_length / 2; agent++) {
        const fs_steering s =
            readiness == FORESIM_OK
                ? steer(plan, verdict, fs_frame_on_map(frame, fs_point_at(positions + 2 * agent)))
                : (fs_steering){.value = -INFINITY};
        write_direction(frame, s.way, directions + 2 * agent);
        if (values)
            values[agent] = s.value;
        status = status == FORESIM_OK ? s.status : status;
    }
    return status;
}
