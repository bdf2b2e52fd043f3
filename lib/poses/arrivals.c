#include "poses/arrivals.h"

enum {
    JOIN_STRIDES = 2, /* How far back in each tree a join begins, to have room to steer. */
    SHOT_OVERHEAD = 4 /* In pieces. */
};

static size_t nearest_end_heading(double heading)
{
    const double turns = 1 + fs_wrapped(heading) / FS_FULL_TURN;
    return (size_t)lround(turns * FS_END_HEADINGS) % FS_END_HEADINGS;
}

void fs_dead_ends_add(fs_dead_ends *dead_ends, double heading, size_t spread)
{
    const size_t first = nearest_end_heading(heading) + FS_END_HEADINGS - spread;
    for (size_t i = 0; i <= 2 * spread; i++) {
        const size_t bit = (first + i) % FS_END_HEADINGS;
        dead_ends->bits[bit / 64] |= (uint64_t)1 << bit % 64;
    }
}

bool fs_dead_ends_have(const fs_dead_ends *dead_ends, double heading)
{
    const size_t bit = nearest_end_heading(heading);
    return dead_ends->bits[bit / 64] >> bit % 64 & 1;
}

void fs_arrivals_begin(fs_arrivals *arrivals, const fs_target *stop, bool is_via,
                       fs_dead_ends dead_ends)
{
    arrivals->dead_ends = dead_ends;
    arrivals->stop = *stop;
    arrivals->is_via = is_via;
    for (size_t slot = 0; slot < FS_ARRIVAL_SLOTS; slot++)
        arrivals->slots[slot] = FS_NO_STATE;
    arrivals->best = FS_NO_STATE;
    arrivals->debt = 0;
}

double fs_arrival_cost(const fs_arrivals *arrivals, uint32_t state)
{
    return state == FS_NO_STATE ? HUGE_VAL : arrivals->states->list[state].cost;
}

static uint32_t *slot_for(fs_arrivals *arrivals, const fs_se2 *pose)
{
    const double off = fs_wrapped(pose->heading - arrivals->stop.pose.heading);
    if (!arrivals->is_via || fabs(off) < FS_SAME_HEADING)
        return arrivals->slots + FS_SECTORS;
    return arrivals->slots + (size_t)((off / FS_FULL_TURN + 0.5) * FS_SECTORS) % FS_SECTORS;
}

static bool is_at_stop(const fs_pose_state *state)
{
    return state->parent == FS_NO_STATE || state->is_at_via;
}

static size_t depth_of(const fs_arrivals *arrivals, uint32_t state)
{
    size_t depth = 0;
    for (; state != FS_NO_STATE; state = arrivals->states->list[state].parent)
        depth++;
    return depth;
}

static uint32_t append(fs_arrivals *arrivals, uint32_t parent, const fs_stretch *stretch)
{
    const fs_pose_state *before = arrivals->states->list + parent;
    const double joint = fs_vehicle_joint_cost(arrivals->vehicle, before->motion, stretch->motion);
    return fs_pose_states_add(
        arrivals->states,
        &(fs_pose_state){.pose = fs_se2_after(&stretch->from, stretch->motion),
                         .motion = stretch->motion,
                         .cost = before->cost + joint + stretch->cost,
                         .parent = parent,
                         .motion_cost = (float)stretch->cost,
                         .gap = stretch->gap},
        0);
}

/* Copy a path, and then the backward tree's way on from `onward`, into states after `state`. */
static void arrive(fs_arrivals *arrivals, uint32_t state, const fs_draft_path *path,
                   uint32_t onward)
{
    fs_pose_states *states = arrivals->states;
    const uint32_t before = states->count;
    if (path->count + depth_of(arrivals, onward) >= states->capacity - before)
        return;
    for (size_t i = 0; i < path->count; i++)
        state = append(arrivals, state, path->stretches + i);
    for (; onward != FS_NO_STATE && states->list[onward].parent != FS_NO_STATE;
         onward = states->list[onward].parent) {
        const fs_pose_state *s = states->list + onward;
        state = append(arrivals, state,
                       &(fs_stretch){s->pose, s->motion, (double)s->motion_cost, s->gap, false});
    }
    uint32_t *rival = slot_for(arrivals, &states->list[state].pose);
    if (fs_arrival_cost(arrivals, state) >= fs_arrival_cost(arrivals, *rival) ||
        fs_dead_ends_have(&arrivals->dead_ends, states->list[state].pose.heading)) {
        states->count = before;
        return;
    }
    *rival = state;
    states->list[state].is_at_via = arrivals->is_via;
    if (fs_arrival_cost(arrivals, state) < fs_arrival_cost(arrivals, arrivals->best))
        arrivals->best = state;
}

/* The very tightest arc is used only where the stops leave no choice. */
static fs_manoeuvres manoeuvres_from(fs_vehicle *vehicle, const fs_pose_state *from,
                                     const fs_target *target, fs_motion after)
{
    if (is_at_stop(from)) {
        const fs_manoeuvres tightest = fs_tightest_arc_between(vehicle, &from->pose, target);
        if (tightest.count > 0)
            return tightest;
    }
    return fs_manoeuvres_between(vehicle, from->motion, &from->pose, target, after);
}

/* Try the manoeuvres from a forward state to a target, which is the state `onward` if any. */
static void shoot(fs_arrivals *arrivals, uint32_t state, const fs_target *target, uint32_t onward,
                  double most)
{
    fs_vehicle *vehicle = arrivals->vehicle;
    const fs_pose_state *from = arrivals->states->list + state;
    const fs_pose_state rest =
        onward == FS_NO_STATE ? (fs_pose_state){0} : arrivals->states->list[onward];
    const uint64_t driven = vehicle->pieces_driven;
    if (!arrivals->is_via)
        most = fmin(most, fs_arrival_cost(arrivals, arrivals->best) - from->cost - rest.cost);
    const fs_manoeuvres found = manoeuvres_from(vehicle, from, target, rest.motion);
    for (size_t i = 0; i < found.count; i++) {
        fs_draft_path path = {arrivals->draft, 0, FS_MOST_DRAFT, from->pose, from->motion, 0};
        if (fs_draft_path_extend(&path, vehicle, found.list + i, most)) {
            arrive(arrivals, state, &path, onward);
            most = path.cost;
        }
    }
    arrivals->debt += SHOT_OVERHEAD + (int64_t)(vehicle->pieces_driven - driven);
}

uint32_t fs_arrivals_ancestor(const fs_arrivals *arrivals, uint32_t state, double travel)
{
    const fs_pose_state *list = arrivals->states->list;
    while (travel > 0 && !is_at_stop(list + state)) {
        travel -= fabs(list[state].motion.length) + arrivals->vehicle->stride / 8;
        state = list[state].parent;
    }
    return state;
}

void fs_arrivals_shoot(fs_arrivals *arrivals, uint32_t state, const fs_target *target, double most)
{
    shoot(arrivals, state, target, FS_NO_STATE, most);
}

void fs_arrivals_join(fs_arrivals *arrivals, uint32_t forward, uint32_t backward)
{
    const double room = JOIN_STRIDES * arrivals->vehicle->stride;
    const uint32_t onward = fs_arrivals_ancestor(arrivals, backward, room);
    shoot(arrivals, fs_arrivals_ancestor(arrivals, forward, room),
          &(fs_target){arrivals->states->list[onward].pose, true}, onward, HUGE_VAL);
}
