#include "poses/via_headings.h"

#define SAME_PLACE 1e-6 /* In cells. */

/* The share of a window that a heading is picked from. At its edges there is no steering left. */
#define INNER_SHARE 0.5

/* The headings within `slack` of `middle`. */
typedef struct window {
    double middle, slack;
} window;

static const window any_heading = {0, HUGE_VAL};

static double bearing(fs_point from, fs_point to)
{
    return atan2(to.y - from.y, to.x - from.x);
}

static bool is_empty(window w)
{
    return w.slack < -FS_SAME_HEADING;
}

static window common_to(window a, window b)
{
    const double middle = a.middle + fs_wrapped(b.middle - a.middle);
    const double least = fmax(a.middle - a.slack, middle - b.slack);
    const double most = fmin(a.middle + a.slack, middle + b.slack);
    return isinf(most) ? any_heading : (window){(least + most) / 2, (most - least) / 2};
}

/*
 * The heading after a chord, for a body that steers fully left and then fully right. No other way
 * without a loop ends further to the right. Headings count from the chord, and lengths in radii.
 */
static double rightmost_after(double chord, double heading)
{
    if (2 * fabs(sin(heading)) >= chord) /* Only the very tightest arc gets there. */
        return -heading;
    const fs_point centre = {-sin(heading), cos(heading)};
    const fs_point end = {chord, 0};
    const double apart = fs_distance(centre, end);
    const double cosine = (apart * apart - 3) / (2 * apart);
    return bearing(centre, end) + acos(fmax(fmin(cosine, 1), -1)) - FS_QUARTER_TURN;
}

/*
 * The headings at one end of a leg that join `given` at the other with no loop; by symmetry, at
 * either end. Any will do if the leg is long, or must have a loop anyway.
 */
static window across_leg(const fs_vehicle *vehicle, fs_point from, fs_point to, window given)
{
    const double length = fs_distance(from, to);
    if (length < SAME_PLACE)
        return given;
    if (length > 2 * vehicle->least_radius)
        return any_heading;
    const double along = bearing(from, to);
    const window usable =
        common_to((window){along, asin(length / (2 * vehicle->least_radius))}, given);
    if (is_empty(usable))
        return any_heading;
    const double chord = length / vehicle->radius;
    const double least = rightmost_after(chord, usable.middle - along + usable.slack);
    const double most = -rightmost_after(chord, along - usable.middle + usable.slack);
    return (window){along + (least + most) / 2, (most - least) / 2};
}

static window window_at(const fs_target *stop)
{
    return (window){stop->pose.heading, 0};
}

/* Along the circle through a stop and its neighbours. */
static double smooth_heading(const fs_target *via)
{
    const fs_point before = via[-1].pose.at;
    const fs_point after = via[1].pose.at;
    return bearing(before, via->pose.at) + bearing(via->pose.at, after) - bearing(before, after);
}

static double nearest_within(window w, double heading)
{
    const double most = INNER_SHARE * fmax(w.slack, 0);
    return w.middle + fmax(fmin(fs_wrapped(heading - w.middle), most), -most);
}

void fs_aim_via_points(fs_target *stops, size_t count, const fs_vehicle *vehicle)
{
    window onward[FS_MOST_STOPS];
    onward[count - 1] = stops[count - 1].has_heading ? window_at(stops + count - 1) : any_heading;
    for (size_t i = count - 2; i > 0; i--)
        onward[i] = across_leg(vehicle, stops[i].pose.at, stops[i + 1].pose.at, onward[i + 1]);
    for (size_t i = 1; i + 1 < count; i++) {
        const fs_point at = stops[i].pose.at;
        const window reached =
            across_leg(vehicle, stops[i - 1].pose.at, at, window_at(stops + i - 1));
        const window both = common_to(reached, onward[i]);
        const window best = is_empty(both) ? onward[i] : both;
        stops[i].pose = fs_se2_at(at, nearest_within(best, smooth_heading(stops + i)));
    }
}
