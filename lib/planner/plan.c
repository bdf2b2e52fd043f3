/* Making a plan, telling it where to go, and solving it. */
#include "planner/plan.h"

#include "base/status.h"

static void lay_out(void *handle, fs_arena *arena)
{
    foresim_plan *plan = handle;
    if (plan->is_vin)
        fs_vin_plan_lay_out(&plan->vin, arena, plan->terrain->planner, fs_plan_layers(plan));
    else
        fs_search_lay_out(&plan->search, arena, &plan->terrain->map);
}

foresim_status foresim_plan_create_on_terrain(foresim_terrain *terrain, foresim_plan **plan)
{
    FS_REQUIRE(terrain);
    FS_REQUIRE(plan);
    foresim_plan draft;
    memset(&draft, 0, sizeof draft); /* An initialiser would zero only the union's first member. */
    draft.object.held = &terrain->object;
    draft.terrain = terrain;
    draft.is_vin = terrain->planner->is_vin;
    draft.placement = terrain->map.placement;
    foresim_plan *created =
        fs_object_create(terrain->object.context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    *plan = created;
    return FORESIM_OK;
}

foresim_status foresim_plan_create(foresim_planner *planner, const foresim_plan_config *config,
                                   foresim_plan **plan)
{
    FS_REQUIRE(planner);
    FS_REQUIRE(plan);
    foresim_terrain *terrain;
    FS_TRY(fs_terrain_create(planner, config, 0, &terrain)); /* Nobody can ask it for clearances. */
    const foresim_status status = foresim_plan_create_on_terrain(terrain, plan);
    if (status == FORESIM_OK)
        (*plan)->owns_terrain = true;
    foresim_terrain_destroy(terrain);
    return status;
}

void foresim_plan_destroy(foresim_plan *plan)
{
    fs_object_release(plan);
}

static fs_cell locate(const foresim_plan *plan, const double *position)
{
    return fs_layers_locate(fs_plan_layers(plan), fs_point_at(position));
}

static uint64_t hash_of(const foresim_plan *plan, const double *goals, size_t count)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        const fs_cell goal = locate(plan, goals + 2 * i);
        hash = foresim_seed(hash, (uint64_t)(uint32_t)goal.y << 32 | (uint32_t)goal.x);
    }
    return hash;
}

static fs_request request_for(const foresim_plan *plan, const double *goals, size_t count)
{
    const fs_destination *to = &plan->destination;
    const fs_layers *layers = fs_plan_layers(plan);
    fs_request request = {.kind = to->is_trip ? FS_TRIP_REQUEST : FS_FIELD_REQUEST,
                          .goals = hash_of(plan, goals, count)};
    if (to->is_trip) {
        request.from = fs_layers_locate(layers, to->start);
        request.to = locate(plan, goals);
        request.start = fs_frame_on_map(&layers->frame, to->start);
    }
    return request;
}

/* Turn the destination, whose goals are `goals`, into cells where the terrain now lies. */
static void ask(foresim_plan *plan, const double *goals, size_t count)
{
    if (!plan->is_vin && fs_plan_is_displaced(plan))
        fs_search_forget(&plan->search);
    plan->placement = plan->terrain->map.placement;
    const fs_request request = request_for(plan, goals, count);
    if (plan->is_vin)
        fs_vin_plan_clear_goals(&plan->vin);
    else if (!fs_search_ask(&plan->search, &request))
        return;
    plan->has_route = false;
    for (size_t i = 0; i < count && (plan->is_vin || request.kind == FS_FIELD_REQUEST); i++) {
        const fs_cell goal = locate(plan, goals + 2 * i);
        if (goal.x >= 0 && plan->is_vin)
            fs_vin_plan_add_goal(&plan->vin, goal);
        else if (goal.x >= 0)
            fs_flow_field_add_goal(&plan->search.field, goal);
    }
}

foresim_status foresim_plan_set_goals(foresim_plan *plan, const double *goals, size_t length)
{
    FS_REQUIRE(plan);
    FS_TRY(fs_check_points("goals", goals, length));
    if (length == 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "goals is empty, expected one or more");
    plan->destination = (fs_destination){.goal_count = length / 2, .goal = fs_point_at(goals)};
    ask(plan, goals, length / 2);
    return FORESIM_OK;
}

foresim_status foresim_plan_set_trip(foresim_plan *plan, double from_x, double from_y, double to_x,
                                     double to_y)
{
    FS_REQUIRE(plan);
    const double from[2] = {from_x, from_y};
    const double to[2] = {to_x, to_y};
    FS_TRY(fs_check_points("from", from, 2));
    FS_TRY(fs_check_points("to", to, 2));
    plan->destination = (fs_destination){
        .goal_count = 1, .goal = fs_point_at(to), .is_trip = true, .start = fs_point_at(from)};
    ask(plan, to, 1);
    return FORESIM_OK;
}

/* A round of the terrain's update, and then one of the search, for as long as the budget lasts. */
static foresim_status solve_by_search(foresim_plan *plan, uint64_t budget)
{
    foresim_terrain *terrain = plan->terrain;
    fs_search *search = &plan->search;
    int64_t left = fs_budget_of(budget);
    const bool may_be_interrupted = left < FS_NO_BUDGET;
    if (!may_be_interrupted)
        fs_search_drop_outdated_round(search);
    for (;;) {
        if (plan->owns_terrain && search->stage == FS_SEARCH_IDLE &&
            fs_terrain_needs_update(terrain) &&
            (left <= 0 || !fs_terrain_run_priced_round(terrain, &left)))
            return FORESIM_IN_PROGRESS;
        if (!terrain->map.is_searchable || fs_search_is_settled(search))
            return fs_search_is_current(search) ? FORESIM_OK : FORESIM_IN_PROGRESS;
        if (!fs_search_run_round(search, &left, may_be_interrupted))
            return FORESIM_IN_PROGRESS;
    }
}

static foresim_status solve(foresim_plan *plan, uint64_t budget)
{
    const fs_destination *to = &plan->destination;
    if (fs_plan_is_displaced(plan))
        ask(plan, (double[]){to->goal.x, to->goal.y}, 1);
    plan->has_begun = true;
    plan->has_route = false;
    if (!plan->is_vin)
        return solve_by_search(plan, budget);
    const foresim_terrain *terrain = plan->terrain;
    plan->vin.solved = plan->vin.solved && plan->vin.revision == terrain->map.revision;
    plan->vin.revision = terrain->map.revision;
    plan->vin.hazards = terrain->has_image ? terrain->hazards : NULL;
    return fs_vin_plan_solve(&plan->vin);
}

static foresim_status refuse_lagging_terrain(void)
{
    return FS_FAIL(FORESIM_ERROR_STATE,
                   "the terrain is not up to date; call foresim_terrain_update first");
}

foresim_status foresim_plan_solve(foresim_plan *plan, uint64_t budget)
{
    FS_REQUIRE(plan);
    if (plan->destination.goal_count == 0)
        return FS_FAIL(FORESIM_ERROR_STATE, "the plan has no goal yet");
    if (plan->destination.goal_count > 1 && fs_plan_is_displaced(plan))
        return FS_FAIL(FORESIM_ERROR_STATE, "the terrain's origin has moved; set the goals again");
    if (budget == 0 && !plan->owns_terrain && !fs_terrain_is_current(&plan->terrain->map))
        return refuse_lagging_terrain(); /* No amount of the plan's own work would end the solve. */
    return solve(plan, budget);
}

foresim_status fs_plan_check_searchable(const foresim_plan *plan)
{
    const fs_terrain *map = &plan->terrain->map;
    if (!plan->owns_terrain && !plan->is_vin && !map->is_searchable && !map->is_in_round)
        return refuse_lagging_terrain();
    return FORESIM_OK;
}

void fs_plan_find_route(foresim_plan *plan)
{
    const fs_terrain *map = &plan->terrain->map;
    if (plan->owns_terrain)
        fs_terrain_catch_up(plan->terrain, &(int64_t){FS_NO_BUDGET});
    if (plan->has_route && plan->route_revision == map->revision && fs_terrain_is_current(map))
        return;
    fs_search_forget_answer(&plan->search);
    if (plan->search.request.from.x < 0)
        plan->route = (fs_found_route){.status = FORESIM_START_OUTSIDE};
    else if (!map->is_searchable)
        plan->route = (fs_found_route){.status = FORESIM_IN_PROGRESS};
    else
        plan->route = fs_find_route(&plan->search, &plan->terrain->index);
    plan->has_begun = false;
    plan->has_route = fs_terrain_is_current(map);
    plan->route_revision = map->revision;
}

foresim_status fs_plan_check_solved(const foresim_plan *plan)
{
    FS_REQUIRE(plan);
    const bool is_solved =
        plan->is_vin ? plan->vin.solved && plan->vin.revision == plan->terrain->map.revision
                     : fs_search_has_answer(&plan->search);
    if (is_solved && !fs_plan_is_displaced(plan))
        return FORESIM_OK;
    return FS_FAIL(FORESIM_ERROR_STATE, "the plan is not solved for its present map and goals");
}

/* A host on a budget asks for its way from the first frame on. */
foresim_status fs_plan_check_answer(const foresim_plan *plan)
{
    FS_REQUIRE(plan);
    const bool is_waiting = !plan->is_vin && plan->has_begun &&
                            (!fs_search_has_answer(&plan->search) || fs_plan_is_displaced(plan));
    return is_waiting ? FORESIM_IN_PROGRESS : fs_plan_check_solved(plan);
}

foresim_status fs_plan_check_priced(const foresim_plan *plan)
{
    FS_REQUIRE(plan);
    FS_TRY(fs_planner_check_kind(plan->terrain->planner, false));
    if (fs_terrain_is_current(&plan->terrain->map))
        return FORESIM_OK;
    return plan->owns_terrain
               ? FS_FAIL(FORESIM_ERROR_STATE, "the plan is not solved for its present map")
               : refuse_lagging_terrain();
}

foresim_status fs_plan_check_current(const foresim_plan *plan)
{
    FS_REQUIRE(plan);
    FS_TRY(fs_planner_check_kind(plan->terrain->planner, false));
    if (fs_search_is_current(&plan->search))
        return FORESIM_OK;
    return FS_FAIL(FORESIM_ERROR_STATE, "the plan is not solved for its present map and goals");
}
