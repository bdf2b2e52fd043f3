#include "poses/leg.h"

#include <foresim/poses.h>

/* A long manoeuvre must cost about what the field does, or it would cut across dear ground. */
#define FAR_SHOT_TOLERANCE 1.03
#define NEAR_STRIDES 4
#define NEAR_RADII 4

enum {
    PATIENCE = 400,        /* Steps with no gain, after which the search has stalled. */
    TRAP_PATIENCE = 24000, /* Steps with no gain, after which it is in a trap. */
    GOAL_STEPS = 16000,    /* After the first arrival, to look for a better one. */
    VIA_STEPS = 2000,      /* Likewise, to arrive at other headings. */
    ROUNDS_A_CYCLE = 4,    /* Of which the larger tree has one. */
    USUAL_LEVELS = 5,      /* Of detail. A closer look uses them all. */
    CLOSER_LOOK_PARTS = 8, /* It gets one such part of the states. */
    HEADINGS_APART = 37,   /* A prime, so that shots in turn go to all of a stop's ends. */
    FAN_STEP = 2           /* From one end that a fan tries to the next. */
};

void fs_leg_lay_out(fs_leg *leg, fs_arena *arena, fs_vehicle *vehicle, uint32_t states)
{
    leg->vehicle = vehicle;
    fs_coarse_map_lay_out(&leg->map, arena, vehicle);
    fs_pose_states_lay_out(&leg->states, arena, vehicle, states);
    leg->forward = (fs_pose_tree){.vehicle = vehicle, .states = &leg->states};
    leg->backward = (fs_pose_tree){.vehicle = vehicle, .states = &leg->states, .runs_back = true};
    fs_pose_tree_lay_out(&leg->forward, arena, &leg->map);
    fs_pose_tree_lay_out(&leg->backward, arena, &leg->map);
    leg->arrivals = (fs_arrivals){.vehicle = vehicle, .states = &leg->states};
    FS_TAKE(arena, leg->arrivals.draft, FS_MOST_DRAFT, 1);
}

void fs_leg_arrive_at_start(fs_leg *leg, const fs_target *start)
{
    const fs_pose_state root = {.pose = start->pose, .parent = FS_NO_STATE};
    fs_arrivals_begin(&leg->arrivals, start, false, (fs_dead_ends){0});
    leg->arrivals.best = leg->arrivals.slots[0] = fs_pose_states_add(&leg->states, &root, 0);
}

fs_outset fs_leg_outset_after(const fs_leg *leg)
{
    fs_outset outset = {.first_state = leg->states.count,
                        .origin = leg->states.list[leg->arrivals.best].pose};
    memcpy(outset.roots, leg->arrivals.slots, sizeof outset.roots);
    return outset;
}

void fs_leg_begin(fs_leg *leg, uint32_t number, uint32_t legs_after, const fs_outset *outset,
                  const fs_target *stop, fs_dead_ends dead_ends)
{
    leg->phase = FS_FINDING_ENDS;
    leg->number = number;
    leg->legs_after = legs_after;
    leg->outset = *outset;
    fs_arrivals_begin(&leg->arrivals, stop, legs_after > 0, dead_ends);
    leg->headings_tried = leg->end_count = 0;
    leg->traps.count = 0;
    leg->may_bar_traps = true;
    leg->forward.levels = leg->backward.levels = USUAL_LEVELS;
}

static bool has_arrived(const fs_leg *leg)
{
    return leg->arrivals.best != FS_NO_STATE;
}

static fs_point core_of(const fs_leg *leg, uint32_t state)
{
    return fs_core_at(leg->vehicle, &leg->states.list[state].pose);
}

/* Of the states that the earlier legs have left. */
static bool has_used_a_part(const fs_leg *leg, uint32_t parts)
{
    const uint32_t first = leg->outset.first_state;
    return leg->states.count - first >= (leg->states.capacity - first) / parts;
}

static bool deserves_closer_look(const fs_leg *leg)
{
    return leg->cause == FORESIM_CAUSE_NO_MANOEUVRE && !has_used_a_part(leg, CLOSER_LOOK_PARTS) &&
           leg->forward.levels < FS_LEVELS && !fs_leg_blames_outset(leg);
}

/* Returns whether the leg has ended: not if a trap or too coarse a search may be to blame. */
static bool give_up(fs_leg *leg, uint32_t cause)
{
    leg->cause = cause;
    if (leg->traps.count == 0) {
        if (!deserves_closer_look(leg))
            return true;
        leg->forward.levels = leg->backward.levels = FS_LEVELS;
    }
    leg->traps.count = 0;
    leg->may_bar_traps = false;
    leg->phase = FS_CLEARING_TREES;
    return false;
}

/* ---- Setting out ---- */

static void try_end(fs_leg *leg)
{
    const fs_se2 end = fs_pose_at_stop(&leg->arrivals.stop, leg->headings_tried++);
    if (!fs_dead_ends_have(&leg->arrivals.dead_ends, end.heading) &&
        fs_sweep_fits(&leg->vehicle->sweep, &end, FS_LEAST_GAP))
        leg->ends[leg->end_count++] = end;
    if (leg->headings_tried == fs_headings_at(&leg->arrivals.stop))
        leg->phase = FS_CLEARING_TREES;
}

static bool is_near_origin(const fs_leg *leg, const fs_se2 *pose)
{
    return fs_distance(pose->at, leg->outset.origin.at) < leg->vehicle->stride;
}

static void begin_attempt(fs_leg *leg)
{
    leg->phase = FS_PLANTING_ROOTS;
    leg->attempt = (fs_leg_attempt){.nearest = HUGE_VAL,
                                    .frontier = HUGE_VAL,
                                    .has_come_back = is_near_origin(leg, &leg->arrivals.stop.pose)};
    fs_pose_tree_begin(&leg->forward, 2 * leg->number, &leg->outset.origin, &leg->traps);
    fs_pose_tree_begin(&leg->backward, 2 * leg->number + 1, &leg->arrivals.stop.pose, &leg->traps);
    for (size_t i = 0; i < leg->end_count; i++)
        fs_cost_to_go_add_source(&leg->forward.field, fs_core_at(leg->vehicle, leg->ends + i));
}

static double room_to_steer(const fs_vehicle *vehicle)
{
    return NEAR_STRIDES * vehicle->stride + NEAR_RADII * vehicle->radius;
}

static void shoot_at_stop(fs_leg *leg, uint32_t state, double cost_to_go)
{
    const fs_target *stop = &leg->arrivals.stop;
    const double apart = fs_distance(leg->states.list[state].pose.at, stop->pose.at);
    const double most = apart < room_to_steer(leg->vehicle)
                            ? HUGE_VAL
                            : FAR_SHOT_TOLERANCE * cost_to_go + 2 * leg->forward.about_turn_cost;
    fs_arrivals_shoot(&leg->arrivals, state, stop, most);
    if (!leg->arrivals.is_via)
        return;
    const fs_se2 *end = leg->ends + leg->attempt.steps * HEADINGS_APART % leg->end_count;
    fs_arrivals_shoot(&leg->arrivals, state, &(fs_target){stop->pose, true}, most);
    fs_arrivals_shoot(&leg->arrivals, state, &(fs_target){*end, true}, most);
}

/* A root waits until the field has reached it, and is left out if the field cannot. */
static void plant_root(fs_leg *leg)
{
    fs_leg_attempt *attempt = &leg->attempt;
    const uint32_t root = leg->outset.roots[attempt->roots_tried];
    if (root != FS_NO_STATE) {
        if (!fs_cost_to_go_knows(&leg->forward.field, core_of(leg, root))) {
            fs_cost_to_go_advance(&leg->forward.field);
            return;
        }
        const double left = fs_cost_to_go_at(&leg->forward.field, core_of(leg, root)).cost;
        if (isfinite(left)) {
            attempt->has_roots = true;
            fs_cost_to_go_add_source(&leg->backward.field, core_of(leg, root));
            fs_pose_tree_expand(&leg->forward, root);
            shoot_at_stop(leg, root, left);
        }
    }
    if (++attempt->roots_tried == FS_ARRIVAL_SLOTS)
        leg->phase = FS_GROWING_TREES;
}

static void plant_end(fs_leg *leg)
{
    const fs_pose_state root = {.pose = leg->ends[leg->attempt.ends_planted++],
                                .parent = FS_NO_STATE};
    fs_pose_tree_expand(&leg->backward, fs_pose_states_add(&leg->states, &root, 0));
}

/* ---- Growing ---- */

static bool is_spent(const fs_pose_tree *tree)
{
    return tree->queues[FS_GREEDY].count == 0;
}

/* Why the search can go no further, if so. */
static uint32_t cause_to_give_up(const fs_leg *leg)
{
    if (leg->end_count == 0)
        return FORESIM_CAUSE_NO_MANOEUVRE;
    if (!leg->attempt.has_roots)
        return FORESIM_CAUSE_NO_GAP;
    if (leg->forward.levels == FS_LEVELS && has_used_a_part(leg, CLOSER_LOOK_PARTS))
        return FORESIM_CAUSE_NO_MANOEUVRE; /* As the search at the usual levels found. */
    if (leg->states.count == leg->states.capacity)
        return FORESIM_CAUSE_STATES;
    const fs_pose_tree *tree = is_spent(&leg->forward) ? &leg->forward : &leg->backward;
    if (!is_spent(tree) || (tree->runs_back && leg->attempt.ends_planted < leg->end_count))
        return FORESIM_CAUSE_NONE;
    return tree->queues[FS_GREEDY].has_dropped ? FORESIM_CAUSE_STATES : FORESIM_CAUSE_NO_MANOEUVRE;
}

/* Half of the states that are left are kept for hard legs. */
static bool has_used_its_share(const fs_leg *leg)
{
    return has_used_a_part(leg, 2 * leg->legs_after);
}

static bool has_looked_enough(const fs_leg *leg)
{
    const uint64_t steps = leg->attempt.steps_since_arrival;
    if (!has_arrived(leg))
        return false;
    if (leg->arrivals.is_via)
        return steps >= VIA_STEPS || has_used_its_share(leg);
    const fs_keyed_heap *careful = leg->forward.queues + FS_CAREFUL;
    return steps >= GOAL_STEPS ||
           (careful->count > 0 && (double)fs_key_of(careful->entries[0]) >=
                                      fs_arrival_cost(&leg->arrivals, leg->arrivals.best));
}

static void note_progress(fs_leg *leg, uint32_t state, fs_pose_queue queue, double left)
{
    fs_leg_attempt *attempt = &leg->attempt;
    if (queue == FS_CAREFUL && left < attempt->nearest) {
        attempt->nearest = left;
        attempt->stalled_steps = 0;
    }
    if (left < attempt->frontier - leg->vehicle->stride * fs_vehicle_unit_cost(leg->vehicle)) {
        attempt->frontier = left;
        attempt->frontier_at = core_of(leg, state);
        attempt->trapped_steps = 0;
    }
}

static void look_for_other_tree(fs_leg *leg, const fs_pose_tree *tree, uint32_t state)
{
    const fs_pose_tree *other = tree->runs_back ? &leg->forward : &leg->backward;
    const uint32_t met = fs_pose_states_find(
        &leg->states, fs_pose_bin(&leg->states, &leg->states.list[state].pose, 0, other->number));
    if (met != FS_NO_STATE)
        fs_arrivals_join(&leg->arrivals, tree->runs_back ? met : state,
                         tree->runs_back ? state : met);
}

static void follow_up(fs_leg *leg, const fs_pose_tree *tree, fs_pose_queue queue, uint32_t state)
{
    leg->arrivals.debt -= leg->arrivals.debt > 0;
    if (leg->attempt.ends_planted > 0)
        look_for_other_tree(leg, tree, state);
    if (tree->runs_back) {
        leg->attempt.has_come_back |= is_near_origin(leg, &leg->states.list[state].pose);
        return;
    }
    const double left = fs_cost_to_go_at(&tree->field, core_of(leg, state)).cost;
    note_progress(leg, state, queue, left);
    if (leg->arrivals.debt == 0)
        shoot_at_stop(leg, state, left);
}

/* A search that is held up at one of its ends has no other way to try. */
static void bar_trap(fs_leg *leg)
{
    const fs_point at = leg->attempt.frontier_at;
    const double size = 2 * leg->vehicle->stride;
    const double apart = 2 * size + leg->vehicle->footprint.reach;
    if (isinf(leg->attempt.frontier) || fs_distance(at, leg->outset.origin.at) < apart ||
        fs_distance(at, leg->arrivals.stop.pose.at) < apart)
        return;
    const fs_cell first = fs_block_under(&leg->map.grid, (fs_point){at.x - size, at.y - size});
    const fs_cell last = fs_block_under(&leg->map.grid, (fs_point){at.x + size, at.y + size});
    leg->traps.boxes[leg->traps.count++] = (fs_box){first.x, first.y, last.x + 1, last.y + 1};
    leg->phase = FS_CLEARING_TREES;
}

/*
 * A round is a careful step and a greedy one. The tree with fewer motions left to try is the one
 * that is shut in, and gets most rounds.
 */
static fs_pose_tree *choose_tree(fs_leg *leg)
{
    const bool is_forward_smaller =
        leg->forward.queues[FS_GREEDY].count <= leg->backward.queues[FS_GREEDY].count;
    const bool is_for_smaller = leg->attempt.steps / 2 % ROUNDS_A_CYCLE != 0;
    return is_forward_smaller == is_for_smaller ? &leg->forward : &leg->backward;
}

static void grow(fs_leg *leg, bool is_stalled)
{
    fs_leg_attempt *attempt = &leg->attempt;
    fs_pose_tree *tree = is_stalled ? choose_tree(leg) : &leg->forward;
    const bool is_greedy =
        (is_stalled && attempt->steps % 2) || tree->queues[FS_CAREFUL].count == 0;
    const fs_pose_queue queue = is_greedy ? FS_GREEDY : FS_CAREFUL;
    const fs_growth growth = fs_pose_tree_grow(tree, queue);
    if (growth == FS_DEFERRED)
        return;
    attempt->steps++;
    attempt->stalled_steps++;
    attempt->steps_since_arrival += has_arrived(leg);
    if (growth == FS_GROWN)
        follow_up(leg, tree, queue, leg->states.count - 1);
    if (++attempt->trapped_steps == TRAP_PATIENCE && !has_arrived(leg) && leg->may_bar_traps &&
        leg->traps.count < FS_MOST_TRAPS)
        bar_trap(leg);
}

static bool step_trees(fs_leg *leg)
{
    const uint32_t cause = cause_to_give_up(leg);
    if (cause != FORESIM_CAUSE_NONE && !has_arrived(leg))
        return give_up(leg, cause);
    if (cause != FORESIM_CAUSE_NONE || has_looked_enough(leg)) {
        leg->phase = FS_FANNING_OUT;
        return !leg->arrivals.is_via;
    }
    const bool is_stalled = leg->attempt.stalled_steps >= PATIENCE;
    if (is_stalled && leg->attempt.ends_planted < leg->end_count)
        plant_end(leg);
    else
        grow(leg, is_stalled);
    return false;
}

/* ---- Ending ---- */

/* Where the best way still has room to steer. A via point that is given twice has no way. */
static uint32_t fork_of(const fs_leg *leg)
{
    const uint32_t best = leg->arrivals.best;
    if (best < leg->outset.first_state)
        return best;
    return fs_arrivals_ancestor(&leg->arrivals, leg->states.list[best].parent,
                                room_to_steer(leg->vehicle));
}

/* Try to reach a via point at one more heading. Returns whether the leg has ended. */
static bool fan_out(fs_leg *leg)
{
    const size_t end = leg->attempt.ends_fanned;
    if (end >= leg->end_count || has_used_its_share(leg))
        return true;
    fs_arrivals_shoot(&leg->arrivals, fork_of(leg), &(fs_target){leg->ends[end], true}, HUGE_VAL);
    leg->attempt.ends_fanned += FAN_STEP;
    return false;
}

bool fs_leg_blames_outset(const fs_leg *leg)
{
    return leg->number > 1 && leg->attempt.has_roots &&
           (is_spent(&leg->forward) || leg->attempt.has_come_back);
}

bool fs_leg_step(fs_leg *leg)
{
    switch (leg->phase) {
    case FS_FINDING_ENDS:
        try_end(leg);
        break;
    case FS_CLEARING_TREES:
        if (fs_pose_states_shrink(&leg->states, leg->outset.first_state))
            begin_attempt(leg);
        break;
    case FS_PLANTING_ROOTS:
        plant_root(leg);
        break;
    case FS_GROWING_TREES:
        return step_trees(leg);
    case FS_FANNING_OUT:
        return fan_out(leg);
    }
    return false;
}
