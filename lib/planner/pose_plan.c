/* The pose plan handle: a trip in the host's frame, and its last answer on a map that changes. */
#include "base/status.h"
#include "planner/terrain_handle.h"
#include "poses/trip.h"

#include <foresim/poses.h>

#define LEAST_SPACING 1e-3    /* In cells. */
#define MOST_TURNING_RADIUS 4 /* In diagonals of the map. */

/* A stop as the host gave it, which outlasts a move of the terrain's origin. */
typedef struct given_stop {
    fs_point at;
    double heading;
    bool has_heading;
} given_stop;

struct foresim_pose_plan {
    fs_object object;
    const fs_terrain *terrain;
    foresim_pose_plan_config config;
    given_stop stops[FS_MOST_STOPS];
    fs_pose_trip trip;
    uint64_t placement; /* The terrain's, when the stops became cells. */
    bool has_begun;     /* Whether `trip` is for the present stops. */
    bool is_outdated;   /* Whether the map may have changed since it began. */
    bool has_retried;   /* Whether it began because the last had failed on such a map. */

    /* The last answer stays readable while the next is sought. */
    foresim_pose_summary summary;
    fs_pose_route route;
};

static const foresim_pose_plan_config defaults = {
    .reverses = 1, .reverse_factor = 1.5, .margin = 0.05, .spacing = 0.1, .states = 1 << 17};

static const foresim_pose_summary no_answer = {.status = FORESIM_IN_PROGRESS};

foresim_status foresim_pose_plan_config_init(foresim_pose_plan_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static foresim_status check_config(const foresim_pose_plan_config *config, const fs_layers *layers)
{
    const double resolution = layers->frame.resolution;
    FS_REQUIRE_FIELD(config, reverses, 0, 1);
    FS_REQUIRE_FIELD(config, turning_radius, 0, HUGE_VAL);
    const double diagonal = hypot(layers->bounds.right, layers->bounds.bottom) * resolution;
    if (config->turning_radius > MOST_TURNING_RADIUS * diagonal)
        return FS_FAIL(
            FORESIM_ERROR_ARGUMENT,
            "turning_radius is %s, and the map's diagonal only %s; are both in the same unit?",
            FS_DECIMAL(config->turning_radius), FS_DECIMAL(diagonal));
    FS_REQUIRE_FIELD(config, reverse_factor, 1, 1000);
    FS_REQUIRE_FIELD(config, margin, 0, FS_MAX_RADIUS * resolution);
    FS_REQUIRE_FIELD(config, spacing, LEAST_SPACING * resolution, HUGE_VAL);
    FS_REQUIRE_FIELD(config, states, 1 << 10, 1 << 24);
    return FORESIM_OK;
}

static void lay_out(void *handle, fs_arena *arena)
{
    foresim_pose_plan *plan = handle;
    fs_pose_trip_lay_out(&plan->trip, arena, plan->terrain, plan->config.states);
    fs_pose_route_lay_out(&plan->route, arena, plan->trip.route.capacity);
}

foresim_status foresim_pose_plan_create(foresim_terrain *terrain, const double *footprint,
                                        size_t length, const foresim_pose_plan_config *config,
                                        foresim_pose_plan **plan)
{
    FS_REQUIRE(terrain);
    FS_REQUIRE(plan);
    if (terrain->planner->is_vin)
        return FS_FAIL(FORESIM_ERROR_UNSUPPORTED,
                       "a Value Iteration Network cannot plan for a footprint");
    const fs_layers *layers = &terrain->map.layers;
    const double resolution = layers->frame.resolution;
    foresim_pose_plan draft = {.object.held = &terrain->object,
                               .terrain = &terrain->map,
                               .config = defaults,
                               .summary = no_answer};
    if (config)
        FS_TRY(fs_struct_read("config", &draft.config, sizeof draft.config, config));
    FS_TRY(check_config(&draft.config, layers));
    fs_vehicle *vehicle = &draft.trip.vehicle;
    FS_TRY(fs_footprint_read(&vehicle->footprint, footprint, length, resolution, layers->bounds));
    vehicle->rules = (fs_driving_rules){.turning_radius = draft.config.turning_radius / resolution,
                                        .reverses = draft.config.reverses,
                                        .reverse_factor = draft.config.reverse_factor,
                                        .margin = draft.config.margin / resolution};
    foresim_pose_plan *created =
        fs_object_create(terrain->object.context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    *plan = created;
    return FORESIM_OK;
}

void foresim_pose_plan_destroy(foresim_pose_plan *plan)
{
    fs_object_release(plan);
}

static foresim_status check_pose(const char *name, const double *pose, size_t length)
{
    FS_TRY(fs_check_points(name, pose, 2));
    if (length == 3 && !isfinite(pose[2]))
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "the heading of %s is %s, expected radians", name,
                       isnan(pose[2]) ? "NaN" : "infinite");
    return FORESIM_OK;
}

static given_stop stop_of(const double *pose, size_t length)
{
    return (given_stop){fs_point_at(pose), length == 3 ? fs_wrapped(pose[2]) : 0, length == 3};
}

foresim_status foresim_pose_plan_set_trip(foresim_pose_plan *plan, const double start[3],
                                          const double *goal, size_t goal_length,
                                          const double *vias, size_t vias_length)
{
    FS_REQUIRE(plan);
    FS_TRY(check_pose("start", start, 3));
    FS_TRY(fs_check_range("goal_length", (double)goal_length, 2, 3));
    FS_TRY(check_pose("goal", goal, goal_length));
    const size_t via_count = vias_length / 2;
    FS_TRY(fs_check_range("the number of via points", (double)via_count, 0, FS_MOST_VIAS));
    if (vias_length > 0)
        FS_TRY(fs_check_points("vias", vias, vias_length));

    plan->stops[0] = stop_of(start, 3);
    for (size_t i = 0; i < via_count; i++)
        plan->stops[1 + i] = stop_of(vias + 2 * i, 2);
    plan->stops[1 + via_count] = stop_of(goal, goal_length);
    plan->trip.stop_count = via_count + 2;
    plan->has_begun = false;
    plan->summary = no_answer;
    return FORESIM_OK;
}

static fs_se2 on_map(const foresim_pose_plan *plan, const given_stop *stop)
{
    const fs_frame *frame = &plan->terrain->layers.frame;
    return fs_se2_at(fs_frame_on_map(frame, stop->at),
                     stop->heading - atan2(frame->sine, frame->cosine));
}

static void look_at_terrain(foresim_pose_plan *plan)
{
    plan->is_outdated |= fs_sweep_catch_up(&plan->trip.vehicle.sweep);
    if (plan->placement != plan->terrain->placement) {
        plan->placement = plan->terrain->placement;
        plan->has_begun = false;
        plan->summary = no_answer;
    }
}

static void begin(foresim_pose_plan *plan)
{
    for (size_t i = 0; i < plan->trip.stop_count; i++)
        plan->trip.stops[i] =
            (fs_target){on_map(plan, plan->stops + i), plan->stops[i].has_heading};
    fs_pose_trip_begin(&plan->trip, plan->is_outdated);
    plan->has_begun = true;
    plan->is_outdated = plan->has_retried = false;
}

/* A failure cannot be checked, so on a map that keeps changing it is believed the second time. */
static bool is_answer_sound(foresim_pose_plan *plan)
{
    fs_pose_trip *trip = &plan->trip;
    if (!plan->is_outdated)
        return true;
    return trip->status == FORESIM_OK ? fs_pose_route_is_allowed(&trip->route, &trip->vehicle)
                                      : plan->has_retried;
}

static void keep_answer(foresim_pose_plan *plan)
{
    fs_pose_trip *trip = &plan->trip;
    plan->summary = (foresim_pose_summary){.status = trip->status,
                                           .cause = trip->cause,
                                           .stop = trip->status == FORESIM_OK ? 0 : trip->stop,
                                           .states = trip->leg.states.count};
    if (trip->status != FORESIM_OK)
        return;
    const fs_pose_route found = trip->route;
    trip->route = plan->route;
    plan->route = found;
    const fs_route_measures measures = fs_pose_route_measure(&found, &trip->vehicle);
    plan->summary.cusps = measures.cusps;
    plan->summary.length = measures.length * plan->terrain->layers.frame.resolution;
    plan->summary.cost = measures.cost * plan->terrain->layers.frame.resolution;
}

foresim_status foresim_pose_plan_solve(foresim_pose_plan *plan, uint64_t budget)
{
    FS_REQUIRE(plan);
    fs_pose_trip *trip = &plan->trip;
    if (trip->stop_count == 0)
        return FS_FAIL(FORESIM_ERROR_STATE,
                       "the plan has no trip; call foresim_pose_plan_set_trip");
    if (!plan->terrain->is_searchable)
        return plan->terrain->is_in_round && budget > 0
                   ? FORESIM_IN_PROGRESS
                   : FS_FAIL(FORESIM_ERROR_STATE,
                             "the terrain has no costs yet; call foresim_terrain_update");
    look_at_terrain(plan);
    if (plan->has_begun && trip->phase == FS_POSES_DONE && !plan->is_outdated)
        return plan->summary.status;

    /* With no budget, there is time to begin again on a map that has changed. */
    int64_t left = fs_budget_of(budget);
    if (!plan->has_begun || trip->phase == FS_POSES_DONE || (plan->is_outdated && budget == 0))
        begin(plan);
    while (fs_pose_trip_run(trip, &left)) {
        if (is_answer_sound(plan)) {
            keep_answer(plan);
            return plan->summary.status;
        }
        begin(plan);
        plan->has_retried = trip->status != FORESIM_OK;
    }
    return FORESIM_IN_PROGRESS;
}

foresim_status foresim_pose_plan_get_summary(const foresim_pose_plan *plan,
                                             foresim_pose_summary *summary, size_t size)
{
    FS_REQUIRE(plan);
    return fs_struct_write("summary", summary, size, &plan->summary, sizeof plan->summary);
}

const char *foresim_pose_plan_explain(const foresim_pose_plan *plan)
{
    static const char *const causes[] = {
        [FORESIM_CAUSE_NO_GAP] = "no way there is as wide as the body",
        [FORESIM_CAUSE_NO_MANOEUVRE] = "the body has no room for the turns that it would need",
        [FORESIM_CAUSE_STATES] = "the search ran out of states, though there may be a route"};
    const foresim_pose_summary *summary = plan ? &plan->summary : &no_answer;
    const bool is_via = plan && summary->stop + 1 < plan->trip.stop_count;
    switch (summary->status) {
    case FORESIM_OK:
        return "there is a route";
    case FORESIM_NO_ROUTE:
        return causes[summary->cause];
    case FORESIM_START_OUTSIDE:
        return "the start is off the map";
    case FORESIM_START_BLOCKED:
        return "the body touches a wall at the start";
    case FORESIM_GOAL_OUTSIDE:
        return is_via ? "a via point is off the map" : "the goal is off the map";
    case FORESIM_GOAL_BLOCKED:
        return is_via ? "the body touches a wall at a via point, whatever its heading"
                      : "the body touches a wall at the goal";
    default:
        return "no search has ended yet";
    }
}

/* The ends are copied, since the way through cells and back would round them. */
static void write_end(const given_stop *stop, double *pose)
{
    fs_point_write(stop->at, pose);
    pose[2] = stop->has_heading ? stop->heading : pose[2];
}

foresim_status foresim_pose_plan_path(foresim_pose_plan *plan, double *poses, size_t capacity,
                                      size_t *count)
{
    FS_REQUIRE(plan);
    FS_REQUIRE(count);
    if (capacity > 0)
        FS_REQUIRE(poses);
    look_at_terrain(plan);
    const bool is_known = plan->trip.phase == FS_POSES_DONE && !plan->is_outdated;
    foresim_status status = plan->summary.status;
    if (status == FORESIM_OK && !is_known &&
        !fs_pose_route_is_allowed(&plan->route, &plan->trip.vehicle))
        status = FORESIM_IN_PROGRESS;
    if (status != FORESIM_OK) {
        *count = 0;
        return status;
    }
    const fs_frame *frame = &plan->terrain->layers.frame;
    const double spacing = plan->config.spacing / frame->resolution;
    const size_t needed = fs_pose_route_sample(&plan->route, spacing, frame, NULL);
    if (poses) {
        FS_TRY(fs_check_capacity("poses", capacity, 4 * needed));
        fs_pose_route_sample(&plan->route, spacing, frame, poses);
        write_end(plan->stops + plan->trip.stop_count - 1, poses + 4 * (needed - 1));
        write_end(plan->stops, poses);
    }
    *count = needed;
    return FORESIM_OK;
}

foresim_status foresim_pose_plan_fits(foresim_pose_plan *plan, const double *poses,
                                      size_t poses_length, uint8_t *fits, size_t fits_length)
{
    FS_REQUIRE(plan);
    FS_REQUIRE(fits);
    FS_REQUIRE_BUFFER(poses, poses_length, fs_size_multiply(fits_length, 3));
    for (size_t i = 0; i < fits_length; i++)
        FS_TRY(check_pose("a pose", poses + 3 * i, 3));
    look_at_terrain(plan);
    for (size_t i = 0; i < fits_length; i++) {
        const given_stop stop = stop_of(poses + 3 * i, 3);
        const fs_se2 pose = on_map(plan, &stop);
        fits[i] = fs_cell_under(pose.at, plan->terrain->layers.bounds).x >= 0 &&
                  fs_sweep_fits(&plan->trip.vehicle.sweep, &pose, FS_LEAST_GAP);
    }
    return FORESIM_OK;
}
