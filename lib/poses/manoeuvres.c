#include "poses/manoeuvres.h"

/* Less of a turn or a length than this is rounding, and must not become a whole circle. */
#define NEGLIGIBLE 1e-9
#define RADIUS_ROUNDING 1e-6

enum {
    UPDATES_A_CHOICE = 20
};

typedef struct choice {
    const fs_vehicle *vehicle;
    fs_motion before, after;
    const fs_se2 *from;
    const fs_target *to;
    fs_manoeuvres best;
} choice;

/* Whether its length alone rules a manoeuvre out, as it does most. */
static bool is_too_long(const choice *c, const fs_motion motions[FS_MANOEUVRE_MOTIONS])
{
    double length = 0;
    for (size_t i = 0; i < FS_MANOEUVRE_MOTIONS; i++)
        length += fabs(motions[i].length) *
                  (motions[i].length < 0 ? c->vehicle->rules.reverse_factor : 1);
    return c->best.count == FS_BEST_MANOEUVRES &&
           length * fs_vehicle_unit_cost(c->vehicle) > c->best.list[FS_BEST_MANOEUVRES - 1].cost;
}

static void offer(choice *c, const fs_motion motions[FS_MANOEUVRE_MOTIONS])
{
    if (is_too_long(c, motions))
        return;
    const fs_vehicle *vehicle = c->vehicle;
    fs_manoeuvre m = {0};
    fs_motion last = c->before;
    for (size_t i = 0; i < FS_MANOEUVRE_MOTIONS; i++) {
        if (fabs(motions[i].length) < NEGLIGIBLE && fabs(motions[i].turn) < NEGLIGIBLE)
            continue;
        if (motions[i].length < 0 && !vehicle->rules.reverses)
            return;
        m.cost += fs_vehicle_joint_cost(vehicle, last, motions[i]) +
                  fs_vehicle_open_cost(vehicle, motions[i], fs_vehicle_unit_cost(vehicle));
        last = m.motions[m.count++] = motions[i];
    }
    m.cost += fs_vehicle_joint_cost(vehicle, last, c->after);

    size_t place = c->best.count;
    c->best.count += place < FS_BEST_MANOEUVRES;
    for (; place > 0 && m.cost < c->best.list[place - 1].cost; place--)
        if (place < FS_BEST_MANOEUVRES)
            c->best.list[place] = c->best.list[place - 1];
    if (place < FS_BEST_MANOEUVRES)
        c->best.list[place] = m;
}

/* Quicker than fs_wrapped, for an angle of a few turns at most. */
static double least_turn(double turn)
{
    while (fabs(turn) > FS_HALF_TURN)
        turn -= copysign(FS_FULL_TURN, turn);
    return turn;
}

/* Turn about the centre on the left (`side` 1) or right (-1), by the shorter way that is allowed.
 */
static fs_motion arc(const choice *c, double side, double turn)
{
    turn = least_turn(turn);
    if (fabs(turn) < NEGLIGIBLE)
        return (fs_motion){0, 0};
    if (turn * side < 0 && !c->vehicle->rules.reverses)
        turn += side * FS_FULL_TURN;
    return (fs_motion){turn * side * c->vehicle->radius, turn};
}

/* The way between two centres of turning, seen from the body at its start. */
typedef struct centres {
    double length, bearing;
} centres;

static centres centres_of(const choice *c, double first_side, double last_side)
{
    const double radius = c->vehicle->radius;
    const fs_point last =
        fs_se2_to_body(c->from, fs_se2_to_map(&c->to->pose, (fs_point){0, last_side * radius}));
    const fs_point first = {0, first_side * radius};
    const double length = fs_distance(first, last);
    return (centres){length, length < NEGLIGIBLE ? 0 : atan2(last.y - first.y, last.x)};
}

/* Along each tangent of the two circles. A `last_side` of 0 ends at the target's position. */
static void offer_tangents(choice *c, double first_side, double last_side, centres s, double turn)
{
    const double across = (first_side - last_side) * c->vehicle->radius;
    if (s.length < fabs(across))
        return;
    const double line = sqrt(s.length * s.length - across * across);
    const double slant = across == 0 ? 0 : atan2(across, line);
    for (int direction = 1; direction >= -1; direction -= 2) {
        const double heading = s.bearing + (direction > 0 ? slant : FS_HALF_TURN - slant);
        const fs_motion last =
            last_side == 0 ? (fs_motion){0, 0} : arc(c, last_side, turn - heading);
        offer(c, (fs_motion[]){arc(c, first_side, heading), {direction * line, 0}, last});
    }
}

/* Around each circle that touches both. */
static void offer_three_arcs(choice *c, double side, centres s, double turn)
{
    if (s.length > 4 * c->vehicle->radius)
        return;
    const double spread = acos(s.length / (4 * c->vehicle->radius));
    for (int way = 1; way >= -1; way -= 2) {
        const double first = s.bearing + way * spread + side * FS_QUARTER_TURN;
        const double second = s.bearing - way * spread - side * FS_QUARTER_TURN;
        offer(c, (fs_motion[]){arc(c, side, first), arc(c, -side, second - first),
                               arc(c, side, turn - second)});
    }
}

/* To a position, around each circle through it that touches the first. */
static void offer_two_arcs(choice *c, double side, centres s)
{
    const double apart = s.length / c->vehicle->radius;
    if (apart < 1 || apart > 3)
        return;
    const double at_centre = acos(fmin((apart * apart + 3) / (4 * apart), 1));
    const double at_target = acos(fmax(fmin((apart * apart - 3) / (2 * apart), 1), -1));
    for (int way = 1; way >= -1; way -= 2) {
        const double first = s.bearing + way * at_centre + side * FS_QUARTER_TURN;
        const double last = s.bearing - way * at_target - side * FS_QUARTER_TURN;
        offer(c, (fs_motion[]){arc(c, side, first), arc(c, -side, last - first), {0, 0}});
    }
}

static void offer_spins(choice *c, double turn)
{
    const centres s = centres_of(c, 0, 0);
    for (int direction = 1; direction >= -1; direction -= 2) {
        const double heading = least_turn(s.bearing + (direction < 0 ? FS_HALF_TURN : 0));
        const double last = c->to->has_heading ? least_turn(turn - heading) : 0;
        offer(c, (fs_motion[]){{0, heading}, {direction * s.length, 0}, {0, last}});
    }
}

fs_manoeuvres fs_manoeuvres_between(fs_vehicle *vehicle, fs_motion before, const fs_se2 *from,
                                    const fs_target *to, fs_motion after)
{
    choice c = {.vehicle = vehicle, .before = before, .after = after, .from = from, .to = to};
    const double turn = fs_wrapped(to->pose.heading - from->heading);
    vehicle->sweep.work += UPDATES_A_CHOICE;
    if (fs_distance(from->at, to->pose.at) < NEGLIGIBLE &&
        (!to->has_heading || fabs(turn) < NEGLIGIBLE))
        return (fs_manoeuvres){1, {{.cost = fs_vehicle_joint_cost(vehicle, before, after)}}};
    for (int side = 1; side >= -1; side -= 2) {
        if (!to->has_heading) {
            const centres to_position = centres_of(&c, side, 0);
            offer_tangents(&c, side, 0, to_position, turn);
            offer_two_arcs(&c, side, to_position);
            continue;
        }
        const centres same_side = centres_of(&c, side, side);
        offer_tangents(&c, side, side, same_side, turn);
        offer_tangents(&c, side, -side, centres_of(&c, side, -side), turn);
        offer_three_arcs(&c, side, same_side, turn);
    }
    if (vehicle->spins)
        offer_spins(&c, turn);
    return c.best;
}

fs_manoeuvres fs_tightest_arc_between(const fs_vehicle *vehicle, const fs_se2 *from,
                                      const fs_target *to)
{
    choice c = {.vehicle = vehicle, .from = from, .to = to};
    const fs_point end = fs_se2_to_body(from, to->pose.at);
    if (vehicle->spins || fabs(end.y) < NEGLIGIBLE)
        return c.best;
    const double radius = (end.x * end.x + end.y * end.y) / fabs(2 * end.y);
    const double turn = 2 * atan2(end.y, end.x);
    const double miss = to->has_heading ? fs_wrapped(to->pose.heading - from->heading - turn) : 0;
    if (radius > vehicle->least_radius * (1 - RADIUS_ROUNDING) &&
        radius < vehicle->radius * (1 + RADIUS_ROUNDING) && fabs(miss) < FS_SAME_HEADING) {
        fs_motion motion = arc(&c, copysign(1, end.y), turn);
        motion.length *= radius / vehicle->radius;
        offer(&c, (fs_motion[]){motion, {0, 0}, {0, 0}});
    }
    return c.best;
}

bool fs_draft_path_extend(fs_draft_path *path, fs_vehicle *vehicle, const fs_manoeuvre *manoeuvre,
                          double most)
{
    const double least_rate = vehicle->sweep.terrain->rates.whole.least;
    double ahead = 0; /* The least that the rest can cost. */
    for (size_t i = 0; i < manoeuvre->count; i++)
        ahead += fs_vehicle_open_cost(vehicle, manoeuvre->motions[i], least_rate);

    fs_draft_path longer = *path;
    for (size_t i = 0; i < manoeuvre->count; i++) {
        const size_t pieces = fs_vehicle_pieces(vehicle, manoeuvre->motions[i]);
        const fs_motion piece = fs_motion_part(manoeuvre->motions[i], 1 / (double)pieces);
        const fs_se2 step = fs_motion_step(piece);
        const double least = fs_vehicle_open_cost(vehicle, piece, least_rate);
        if (pieces > longer.capacity - longer.count)
            return false;
        longer.cost += fs_vehicle_joint_cost(vehicle, longer.last, piece);
        longer.last = piece;
        for (size_t done = 0; done < pieces; done++) {
            const fs_se2 next = fs_se2_compose(&longer.end, &step);
            ahead -= least;
            longer.stretches[longer.count] =
                fs_vehicle_drive(vehicle, &longer.end, piece, &next, most - longer.cost - ahead);
            longer.cost += longer.stretches[longer.count++].cost;
            if (isinf(longer.cost))
                return false;
            longer.end = next;
        }
    }
    if (longer.cost >= most)
        return false;
    *path = longer;
    return true;
}
