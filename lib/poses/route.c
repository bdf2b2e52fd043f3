#include "poses/route.h"

#define MOST_SAMPLED_TURN 0.1
#define SPACING_ALLOWANCE 1.001 /* So that rounding puts no two poses too far apart. */

/* A shorter stretch gets no pose of its own, since rounding would hide which way it points. */
#define LEAST_SAMPLED_LENGTH 1e-4
#define LEAST_SAMPLED_TURN 1e-6

/* The columns of a written pose, after its x and y. */
enum {
    HEADING = 2,
    DIRECTION,
    POSE_SIZE
};

void fs_pose_route_lay_out(fs_pose_route *route, fs_arena *arena, size_t capacity)
{
    route->first = route->capacity = capacity;
    FS_TAKE(arena, route->stretches, capacity, 1);
}

bool fs_pose_route_trace(fs_pose_route *route, const fs_pose_states *states, uint32_t state)
{
    const fs_pose_state *s = states->list + state;
    for (route->first = route->capacity; s->parent != FS_NO_STATE; s = states->list + s->parent) {
        if (route->first == 0)
            return false;
        route->stretches[--route->first] = (fs_stretch){
            states->list[s->parent].pose, s->motion, (double)s->motion_cost, s->gap, s->is_at_via};
    }
    route->start = s->pose;
    return true;
}

bool fs_pose_route_is_allowed(const fs_pose_route *route, fs_vehicle *vehicle)
{
    bool is_allowed = fs_sweep_fits(&vehicle->sweep, &route->start, FS_LEAST_GAP);
    for (size_t i = route->first; is_allowed && i < route->capacity; i++)
        is_allowed = fs_vehicle_allows(vehicle, route->stretches + i);
    return is_allowed;
}

fs_route_measures fs_pose_route_measure(const fs_pose_route *route, const fs_vehicle *vehicle)
{
    fs_route_measures sum = {0};
    fs_motion last = {0, 0};
    int gear = 0;
    for (size_t i = route->first; i < route->capacity; i++) {
        const fs_motion motion = route->stretches[i].motion;
        const int direction = fs_motion_direction(motion);
        sum.length += fabs(motion.length);
        sum.cost += fs_vehicle_joint_cost(vehicle, last, motion) + route->stretches[i].cost;
        sum.cusps += gear * direction < 0;
        gear = direction != 0 ? direction : gear;
        last = motion;
    }
    return sum;
}

/* A chord between two samples strays from the arc by no more than half the gap to the walls. */
static size_t samples_of(const fs_stretch *stretch, double spacing)
{
    const double length = fabs(stretch->motion.length);
    const double turn = fabs(stretch->motion.turn);
    const double by_gap = sqrt(length * turn / (4 * (double)stretch->gap));
    const double by_limits = fmax(length / spacing, turn / MOST_SAMPLED_TURN) * SPACING_ALLOWANCE;
    return (size_t)ceil(fmax(by_gap, by_limits));
}

static void write_pose(const fs_frame *frame, const fs_se2 *pose, int direction, double *to)
{
    fs_point_write(fs_frame_position(frame, pose->at), to);
    to[HEADING] = fs_wrapped(pose->heading + atan2(frame->sine, frame->cosine));
    to[DIRECTION] = direction;
}

size_t fs_pose_route_sample(const fs_pose_route *route, double spacing, const fs_frame *frame,
                            double *poses)
{
    size_t count = 1;
    for (size_t i = route->first; i < route->capacity; i++) {
        const fs_stretch *s = route->stretches + i;
        const bool is_only = count == 1 && i + 1 == route->capacity;
        if (!is_only && fabs(s->motion.length) < LEAST_SAMPLED_LENGTH &&
            fabs(s->motion.turn) < LEAST_SAMPLED_TURN)
            continue;
        const size_t samples = samples_of(s, spacing);
        for (size_t done = 1; poses && done <= samples; done++) {
            const fs_se2 pose =
                fs_se2_after(&s->from, fs_motion_part(s->motion, (double)done / (double)samples));
            write_pose(frame, &pose, fs_motion_direction(s->motion),
                       poses + POSE_SIZE * (count + done - 1));
        }
        count += samples;
    }
    if (poses)
        write_pose(frame, &route->start, count > 1 ? (int)(poses + POSE_SIZE)[DIRECTION] : 0,
                   poses);
    return count;
}
