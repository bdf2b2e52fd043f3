#include "poses/trip.h"

#include <foresim/poses.h>

enum {
    STATES_A_STRETCH = 8,

    /* Going back to via points. */
    SEARCHES_GIVEN_UP = 2,       /* It may waste the states of this many full searches. */
    LEAST_STATES_A_RETURN = 256, /* So that even legs that fail at once use that up. */
    MOST_SPREAD = FS_END_HEADINGS / 4
};

void fs_pose_trip_lay_out(fs_pose_trip *trip, fs_arena *arena, const fs_terrain *terrain,
                          uint32_t states)
{
    fs_vehicle_lay_out(&trip->vehicle, arena, terrain);
    fs_leg_lay_out(&trip->leg, arena, &trip->vehicle, states);
    fs_pose_route_lay_out(&trip->route, arena, states / STATES_A_STRETCH + FS_MOST_DRAFT);
    FS_TAKE(arena, trip->outsets, FS_MOST_STOPS, 1);
    FS_TAKE(arena, trip->dead_ends, FS_MOST_STOPS, 1);
    trip->shortcuts = (fs_shortcuts){.vehicle = &trip->vehicle,
                                     .route = &trip->route,
                                     .draft = trip->leg.arrivals.draft,
                                     .draft_capacity = FS_MOST_DRAFT};
}

void fs_pose_trip_begin(fs_pose_trip *trip, bool map_has_changed)
{
    trip->leg.map.grid.era += map_has_changed;
    trip->vehicle.ground.grid.era += map_has_changed;
    trip->phase = FS_FORGETTING;
    trip->stop = trip->furthest_stop = 0;
    trip->states_given_up = 0;
    trip->has_skipped_headings = false;
    memset(trip->dead_ends, 0, trip->stop_count * sizeof *trip->dead_ends);
    trip->heading = 0;
    fs_aim_via_points(trip->stops, trip->stop_count, &trip->vehicle);
}

static void finish(fs_pose_trip *trip, foresim_status status, uint32_t cause)
{
    trip->phase = FS_POSES_DONE;
    trip->status = status;
    trip->cause = cause;
}

static void begin_leg(fs_pose_trip *trip, uint32_t stop)
{
    trip->phase = FS_SEARCHING_LEGS;
    trip->stop = stop;
    fs_leg_begin(&trip->leg, stop, (uint32_t)trip->stop_count - 1 - stop, trip->outsets + stop,
                 trip->stops + stop, trip->dead_ends[stop]);
}

static void begin_next_leg(fs_pose_trip *trip, uint32_t stop)
{
    trip->outsets[stop] = fs_leg_outset_after(&trip->leg);
    trip->furthest_stop = stop > trip->furthest_stop ? stop : trip->furthest_stop;
    begin_leg(trip, stop);
}

static void fail(fs_pose_trip *trip, uint32_t cause)
{
    trip->stop = trip->furthest_stop;
    finish(trip, FORESIM_NO_ROUTE, trip->has_skipped_headings ? FORESIM_CAUSE_STATES : cause);
}

/*
 * The headings at which the failed leg set out are dead ends, and the leg before must find others.
 * After a costly failure there are states for only a few more, so they must be far from those.
 */
static void go_back(fs_pose_trip *trip)
{
    const fs_pose_states *states = &trip->leg.states;
    const fs_outset *outset = trip->outsets + trip->stop;
    const uint32_t via = trip->stop - 1;
    const size_t spread =
        (size_t)(states->count - outset->first_state) * MOST_SPREAD / states->capacity;
    for (size_t slot = 0; slot < FS_ARRIVAL_SLOTS; slot++)
        if (outset->roots[slot] != FS_NO_STATE)
            fs_dead_ends_add(trip->dead_ends + via, states->list[outset->roots[slot]].pose.heading,
                             spread);
    trip->has_skipped_headings |= spread > 0;
    trip->states_given_up += LEAST_STATES_A_RETURN + states->count - trip->outsets[via].first_state;
    if (trip->states_given_up < (uint64_t)SEARCHES_GIVEN_UP * states->capacity)
        begin_leg(trip, via);
    else
        fail(trip, FORESIM_CAUSE_STATES);
}

static void forget(fs_pose_trip *trip)
{
    if (fs_pose_states_shrink(&trip->leg.states, 0))
        trip->phase = FS_CHECKING_STOPS;
}

static void check_stop(fs_pose_trip *trip)
{
    const fs_target *stop = trip->stops + trip->stop;
    const fs_se2 pose = fs_pose_at_stop(stop, trip->heading++);
    const bool is_start = trip->stop == 0;
    if (fs_cell_under(pose.at, trip->vehicle.sweep.terrain->layers.bounds).x < 0) {
        finish(trip, is_start ? FORESIM_START_OUTSIDE : FORESIM_GOAL_OUTSIDE, FORESIM_CAUSE_NONE);
    } else if (!fs_sweep_fits(&trip->vehicle.sweep, &pose, FS_LEAST_GAP)) {
        if (trip->heading == fs_headings_at(stop))
            finish(trip, is_start ? FORESIM_START_BLOCKED : FORESIM_GOAL_BLOCKED,
                   FORESIM_CAUSE_NONE);
    } else if (++trip->stop < trip->stop_count) {
        trip->heading = 0;
    } else {
        fs_leg_arrive_at_start(&trip->leg, trip->stops);
        begin_next_leg(trip, 1);
    }
}

static void search_leg(fs_pose_trip *trip)
{
    fs_leg *leg = &trip->leg;
    if (!fs_leg_step(leg))
        return;
    const bool has_failed = leg->arrivals.best == FS_NO_STATE;
    if (has_failed && fs_leg_blames_outset(leg)) {
        go_back(trip);
    } else if (has_failed) {
        fail(trip, leg->cause);
    } else if (leg->arrivals.is_via) {
        begin_next_leg(trip, trip->stop + 1);
    } else if (!fs_pose_route_trace(&trip->route, &leg->states, leg->arrivals.best)) {
        fail(trip, FORESIM_CAUSE_STATES);
    } else {
        trip->phase = FS_TAKING_SHORTCUTS;
        trip->shortcuts.goal_has_heading = leg->arrivals.stop.has_heading;
        fs_shortcuts_begin(&trip->shortcuts);
    }
}

bool fs_pose_trip_run(fs_pose_trip *trip, int64_t *budget)
{
    int64_t *work = &trip->vehicle.sweep.work;
    for (*work = 0; trip->phase != FS_POSES_DONE && *budget > *work; ++*work) {
        if (trip->phase == FS_FORGETTING)
            forget(trip);
        else if (trip->phase == FS_CHECKING_STOPS)
            check_stop(trip);
        else if (trip->phase == FS_SEARCHING_LEGS)
            search_leg(trip);
        else if (fs_shortcuts_step(&trip->shortcuts))
            finish(trip, FORESIM_OK, FORESIM_CAUSE_NONE);
    }
    *budget -= *work;
    return trip->phase == FS_POSES_DONE;
}
