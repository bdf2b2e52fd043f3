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
    TURNS_A_ROUND = 4,
    MEETING_STEPS = 2, /* How far back in each tree a join begins, to have room to steer. */
    SHOT_OVERHEAD = 4  /* In pieces. */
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
    FS_TAKE(arena, leg->draft, FS_MOST_DRAFT, 1);
}

size_t fs_poses_at_stop(fs_vehicle *vehicle, const fs_target *stop, fs_se2 *poses, size_t most)
{
    size_t count = 0;
    for (size_t i = 0; i < (stop->has_heading ? 1 : FS_END_HEADINGS) && count < most; i++) {
        poses[count] = fs_se2_at(stop->pose.at,
                                 stop->pose.heading + FS_FULL_TURN * (double)i / FS_END_HEADINGS);
        count += fs_sweep_fits(&vehicle->sweep, poses + count, FS_LEAST_GAP);
    }
    return count;
}

static void forget_arrivals(fs_leg *leg)
{
    for (size_t sector = 0; sector < FS_SECTORS; sector++)
        leg->arrivals.states[sector] = FS_NO_STATE;
    leg->best = FS_NO_STATE;
}

void fs_leg_arrive_at_start(fs_leg *leg, const fs_se2 *start)
{
    forget_arrivals(leg);
    leg->best = leg->arrivals.states[0] = fs_pose_states_add(
        &leg->states, &(fs_pose_state){.pose = *start, .parent = FS_NO_STATE}, 0);
}

void fs_leg_begin(fs_leg *leg, uint32_t number, const fs_target *target, bool is_last)
{
    leg->number = number;
    leg->target = *target;
    leg->is_last = is_last;
    leg->end_count = fs_poses_at_stop(leg->vehicle, target, leg->ends, FS_END_HEADINGS);
    leg->origin = leg->states.list[leg->best].pose;
    leg->roots = leg->arrivals;
    forget_arrivals(leg);
    leg->first_state = leg->states.count;
    leg->traps.count = 0;
    leg->may_bar_traps = true;
    leg->attempt.has_begun = false;
}

static void begin_attempt(fs_leg *leg)
{
    leg->attempt = (fs_leg_attempt){.has_begun = true, .nearest = HUGE_VAL, .frontier = HUGE_VAL};
    fs_pose_tree_begin(&leg->forward, 2 * leg->number, &leg->origin, &leg->traps);
    fs_pose_tree_begin(&leg->backward, 2 * leg->number + 1,
                       leg->end_count > 0 ? leg->ends : &leg->target.pose, &leg->traps);
    for (size_t i = 0; i < leg->end_count; i++)
        fs_cost_to_go_add_source(&leg->forward.field, fs_core_at(leg->vehicle, leg->ends + i));
}

/* ---- Arriving ---- */

static double cost_of(const fs_leg *leg, uint32_t state)
{
    return state == FS_NO_STATE ? HUGE_VAL : leg->states.list[state].cost;
}

static uint32_t *arrival_like(fs_leg *leg, const fs_se2 *pose)
{
    const double share = fs_wrapped(pose->heading) / FS_FULL_TURN + 0.5;
    return leg->arrivals.states + (leg->is_last ? 0 : (size_t)(share * FS_SECTORS) % FS_SECTORS);
}

static size_t depth_of(const fs_leg *leg, uint32_t state)
{
    size_t depth = 0;
    for (; state != FS_NO_STATE; state = leg->states.list[state].parent)
        depth++;
    return depth;
}

static uint32_t append(fs_leg *leg, uint32_t parent, const fs_stretch *stretch)
{
    const fs_pose_state *before = leg->states.list + parent;
    const double joint = fs_vehicle_joint_cost(leg->vehicle, before->motion, stretch->motion);
    return fs_pose_states_add(
        &leg->states,
        &(fs_pose_state){.pose = fs_se2_after(&stretch->from, stretch->motion),
                         .motion = stretch->motion,
                         .cost = before->cost + joint + stretch->cost,
                         .parent = parent,
                         .motion_cost = (float)stretch->cost,
                         .gap = stretch->gap},
        0);
}

/* Copy a path, and then the backward tree's way on from `onward`, into states after `state`. */
static void arrive(fs_leg *leg, uint32_t state, const fs_draft_path *path, uint32_t onward)
{
    fs_pose_states *states = &leg->states;
    const uint32_t before = states->count;
    if (path->count + depth_of(leg, onward) >= states->capacity - before)
        return;
    for (size_t i = 0; i < path->count; i++)
        state = append(leg, state, path->stretches + i);
    for (; onward != FS_NO_STATE && states->list[onward].parent != FS_NO_STATE;
         onward = states->list[onward].parent) {
        const fs_pose_state *s = states->list + onward;
        state = append(leg, state,
                       &(fs_stretch){s->pose, s->motion, (double)s->motion_cost, s->gap, false});
    }
    uint32_t *rival = arrival_like(leg, &states->list[state].pose);
    if (cost_of(leg, state) >= cost_of(leg, *rival)) {
        states->count = before;
        return;
    }
    *rival = state;
    states->list[state].is_at_via = !leg->is_last;
    if (cost_of(leg, state) < cost_of(leg, leg->best))
        leg->best = state;
}

/* Try the manoeuvres from a forward state to a target, which is the state `onward` if any. */
static void shoot(fs_leg *leg, uint32_t state, const fs_target *target, uint32_t onward,
                  double most)
{
    fs_vehicle *vehicle = leg->vehicle;
    const fs_pose_state *from = leg->states.list + state;
    const fs_pose_state rest =
        onward == FS_NO_STATE ? (fs_pose_state){0} : leg->states.list[onward];
    const uint64_t driven = vehicle->pieces_driven;
    if (leg->is_last)
        most = fmin(most, cost_of(leg, leg->best) - from->cost - rest.cost);
    const fs_manoeuvres found =
        fs_manoeuvres_between(vehicle, from->motion, &from->pose, target, rest.motion);
    for (size_t i = 0; i < found.count; i++) {
        fs_draft_path path = {leg->draft, 0, FS_MOST_DRAFT, from->pose, from->motion, 0};
        if (fs_draft_path_extend(&path, vehicle, found.list + i, most)) {
            arrive(leg, state, &path, onward);
            most = path.cost;
        }
    }
    leg->attempt.shot_debt += SHOT_OVERHEAD + (int64_t)(vehicle->pieces_driven - driven);
}

static void shoot_at_stop(fs_leg *leg, uint32_t state, double cost_to_go)
{
    const fs_vehicle *vehicle = leg->vehicle;
    const double apart = fs_distance(leg->states.list[state].pose.at, leg->target.pose.at);
    const double near = NEAR_STRIDES * vehicle->stride + NEAR_RADII * vehicle->radius;
    const double most = apart < near
                            ? HUGE_VAL
                            : FAR_SHOT_TOLERANCE * cost_to_go + 2 * leg->forward.about_turn_cost;
    shoot(leg, state, &leg->target, FS_NO_STATE, most);
    if (!leg->is_last && leg->best != FS_NO_STATE) {
        const fs_target end = {leg->ends[leg->attempt.steps * FS_SECTORS / 3 % leg->end_count],
                               true};
        shoot(leg, state, &end, FS_NO_STATE, most);
    }
}

/* Some steps nearer to the root, but not beyond a via point. */
static uint32_t ancestor_of(const fs_leg *leg, uint32_t state)
{
    const fs_pose_state *list = leg->states.list;
    double travel = 0;
    while (travel < MEETING_STEPS * leg->vehicle->stride && list[state].parent != FS_NO_STATE &&
           !list[state].is_at_via) {
        travel += fabs(list[state].motion.length) + leg->vehicle->stride / 8;
        state = list[state].parent;
    }
    return state;
}

static void meet(fs_leg *leg, const fs_pose_tree *tree, uint32_t state)
{
    const fs_pose_tree *other = tree->runs_back ? &leg->forward : &leg->backward;
    const uint32_t met = fs_pose_states_find(
        &leg->states, fs_pose_bin(&leg->states, &leg->states.list[state].pose, 0, other->number));
    if (met == FS_NO_STATE)
        return;
    const uint32_t onward = ancestor_of(leg, tree->runs_back ? state : met);
    shoot(leg, ancestor_of(leg, tree->runs_back ? met : state),
          &(fs_target){leg->states.list[onward].pose, true}, onward, HUGE_VAL);
}

/* ---- Searching ---- */

static double cost_to_go(const fs_leg *leg, uint32_t state)
{
    const fs_point core = fs_core_at(leg->vehicle, &leg->states.list[state].pose);
    return fs_cost_to_go_at(&leg->forward.field, core).cost;
}

/* Once the field has reached a root, or has ended. Returns false if it reaches none. */
static bool plant_roots(fs_leg *leg)
{
    const uint32_t *roots = leg->roots.states;
    for (size_t i = 0; i < FS_SECTORS; i++) {
        if (roots[i] == FS_NO_STATE)
            continue;
        const fs_point core = fs_core_at(leg->vehicle, &leg->states.list[roots[i]].pose);
        if (!fs_cost_to_go_knows(&leg->forward.field, core)) {
            fs_cost_to_go_advance(&leg->forward.field);
            return true;
        }
    }
    for (size_t i = 0; i < FS_SECTORS; i++)
        if (roots[i] != FS_NO_STATE && isfinite(cost_to_go(leg, roots[i]))) {
            leg->attempt.has_roots = true;
            fs_cost_to_go_add_source(&leg->backward.field,
                                     fs_core_at(leg->vehicle, &leg->states.list[roots[i]].pose));
            fs_pose_tree_expand(&leg->forward, roots[i]);
            shoot_at_stop(leg, roots[i], cost_to_go(leg, roots[i]));
        }
    return leg->attempt.has_roots;
}

static void plant_backward_roots(fs_leg *leg)
{
    fs_pose_states *states = &leg->states;
    for (size_t i = 0; i < leg->end_count && states->count < states->capacity; i++) {
        const fs_pose_state root = {.pose = leg->ends[i], .parent = FS_NO_STATE};
        fs_pose_tree_expand(&leg->backward, fs_pose_states_add(states, &root, 0));
    }
    leg->attempt.has_backward_roots = true;
}

static bool is_spent(const fs_pose_tree *tree)
{
    return tree->queues[FS_GREEDY].count == 0;
}

/* Why the search can go no further, if so. */
static uint32_t cause_to_give_up(const fs_leg *leg)
{
    if (leg->states.count == leg->states.capacity)
        return FORESIM_CAUSE_STATES;
    const fs_pose_tree *tree = is_spent(&leg->forward) ? &leg->forward : &leg->backward;
    if (!is_spent(tree) || (tree->runs_back && !leg->attempt.has_backward_roots))
        return FORESIM_CAUSE_NONE;
    return tree->queues[FS_GREEDY].has_dropped ? FORESIM_CAUSE_STATES : FORESIM_CAUSE_NO_MANOEUVRE;
}

static bool has_best_arrival(const fs_leg *leg)
{
    const fs_keyed_heap *careful = leg->forward.queues + FS_CAREFUL;
    return leg->attempt.steps_since_arrival >= (leg->is_last ? GOAL_STEPS : VIA_STEPS) ||
           (leg->is_last && leg->best != FS_NO_STATE && careful->count > 0 &&
            (double)careful->entries[0].key >= cost_of(leg, leg->best));
}

static void note_progress(fs_leg *leg, uint32_t state, fs_temper temper, double left)
{
    fs_leg_attempt *attempt = &leg->attempt;
    if (temper == FS_CAREFUL && left < attempt->nearest) {
        attempt->nearest = left;
        attempt->stalled_steps = 0;
    }
    if (left < attempt->frontier - leg->vehicle->stride * fs_vehicle_unit_cost(leg->vehicle)) {
        attempt->frontier = left;
        attempt->frontier_at = fs_core_at(leg->vehicle, &leg->states.list[state].pose);
        attempt->trapped_steps = 0;
    }
}

static void grow(fs_leg *leg, fs_pose_tree *tree, fs_temper temper)
{
    temper = tree->queues[temper].count > 0 ? temper : FS_GREEDY;
    const uint32_t state = fs_pose_tree_grow(tree, temper);
    if (state == FS_NO_STATE)
        return;
    leg->attempt.shot_debt -= leg->attempt.shot_debt > 0;
    if (leg->attempt.has_backward_roots)
        meet(leg, tree, state);
    if (tree->runs_back)
        return;
    const double left = cost_to_go(leg, state);
    note_progress(leg, state, temper, left);
    if (leg->attempt.shot_debt == 0)
        shoot_at_stop(leg, state, left);
}

/* A search that is held up at one of its ends has no other way to try. */
static void bar_trap(fs_leg *leg)
{
    const fs_point at = leg->attempt.frontier_at;
    const double size = 2 * leg->vehicle->stride;
    const double apart = 2 * size + leg->vehicle->footprint.reach;
    if (isinf(leg->attempt.frontier) || fs_distance(at, leg->origin.at) < apart ||
        fs_distance(at, leg->target.pose.at) < apart)
        return;
    const fs_cell first = fs_block_under(&leg->map.grid, (fs_point){at.x - size, at.y - size});
    const fs_cell last = fs_block_under(&leg->map.grid, (fs_point){at.x + size, at.y + size});
    leg->traps.boxes[leg->traps.count++] = (fs_box){first.x, first.y, last.x + 1, last.y + 1};
    leg->attempt.has_begun = false;
}

/* Returns whether the leg has ended, which it has not if a trap may be to blame. */
static bool give_up(fs_leg *leg, uint32_t cause)
{
    leg->cause = cause;
    if (leg->best != FS_NO_STATE || leg->traps.count == 0)
        return true;
    leg->traps.count = 0;
    leg->may_bar_traps = false;
    leg->attempt.has_begun = false;
    return false;
}

/* The tree with fewer motions left to try is the one that is shut in, and gets most turns. */
static fs_pose_tree *choose_tree(fs_leg *leg)
{
    const bool is_forward_smaller =
        leg->forward.queues[FS_GREEDY].count <= leg->backward.queues[FS_GREEDY].count;
    const bool is_for_smaller = leg->attempt.steps / FS_TEMPERS % TURNS_A_ROUND != 0;
    return is_forward_smaller == is_for_smaller ? &leg->forward : &leg->backward;
}

static void take_turn(fs_leg *leg)
{
    fs_leg_attempt *attempt = &leg->attempt;
    attempt->steps++;
    attempt->steps_since_arrival += leg->best != FS_NO_STATE;
    if (attempt->stalled_steps++ < PATIENCE)
        grow(leg, &leg->forward, FS_CAREFUL);
    else
        grow(leg, choose_tree(leg), attempt->steps % FS_TEMPERS ? FS_GREEDY : FS_CAREFUL);
    if (++attempt->trapped_steps == TRAP_PATIENCE && leg->best == FS_NO_STATE &&
        leg->may_bar_traps && leg->traps.count < FS_MOST_TRAPS)
        bar_trap(leg);
}

bool fs_leg_step(fs_leg *leg)
{
    const fs_leg_attempt *attempt = &leg->attempt;
    if (!attempt->has_begun) {
        if (fs_pose_states_shrink(&leg->states, leg->first_state))
            begin_attempt(leg);
        return false;
    }
    if (!attempt->has_roots)
        return !plant_roots(leg) && give_up(leg, FORESIM_CAUSE_NO_GAP);
    if (attempt->stalled_steps >= PATIENCE && !attempt->has_backward_roots)
        plant_backward_roots(leg);
    const uint32_t cause = cause_to_give_up(leg);
    if (cause != FORESIM_CAUSE_NONE)
        return give_up(leg, cause);
    if (has_best_arrival(leg))
        return true;
    take_turn(leg);
    return false;
}
