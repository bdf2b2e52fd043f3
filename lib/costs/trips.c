#include "costs/trips.h"

#include "base/size.h"

/* Lengths are in cells. */
#define CLUSTER_RADIUS 0.6 /* Poses this near to their mean become one point. */
#define LONGEST_LEG 1.5    /* Points are added along a longer one. */
#define LOOP_RADIUS 0.75   /* Coming back this near to a point erases the way since. */
#define LEAST_JUMP 3.0
#define STOP_RADIUS 1.5
#define STOP_SECONDS 5.0
#define TURN_BACK_CHORD 6.0 /* Between the points TURN_BACK_POINTS before and after. */
#define ON_CENTRE 1e-3

enum {
    JUMP_CONTEXT = 4, /* Steps on each side that a jump is compared with. */
    JUMP_RATIO = 3,
    GAP_RATIO = 5,
    TURN_BACK_POINTS = 12,
    LONGEST_LOOP = 2 * TURN_BACK_POINTS,
    SMOOTHING_PASSES = 2
};

static fs_point pose_at(const fs_trip_reader *reader, size_t index)
{
    return fs_frame_on_map(&reader->frame, fs_point_at(reader->poses + 2 * index));
}

static double step_to(const fs_trip_reader *reader, size_t index)
{
    return fs_distance(pose_at(reader, index - 1), pose_at(reader, index));
}

/* A slow logger's steps are all long. A jump stands out, alone or with the one that undoes it. */
static bool is_jump(const fs_trip_reader *reader, size_t index, double length)
{
    if (length <= LEAST_JUMP)
        return false;
    const size_t first = index > JUMP_CONTEXT ? index - JUMP_CONTEXT : 1;
    const size_t end = fs_min(index + JUMP_CONTEXT + 1, reader->count);
    size_t comparable = 0;
    for (size_t other = first; other < end; other++)
        comparable += JUMP_RATIO * step_to(reader, other) >= length;
    return comparable <= 2;
}

/* A single wild pose, after which the log goes on from where it was. */
static bool is_outlier(const fs_trip_reader *reader, size_t index)
{
    if (index == 0 || index + 1 == reader->count)
        return false;
    const double length = step_to(reader, index);
    return is_jump(reader, index, length) &&
           JUMP_RATIO * fs_distance(pose_at(reader, index - 1), pose_at(reader, index + 1)) <
               length;
}

static bool is_gap(const fs_trip_reader *reader, size_t last, size_t index)
{
    const double *times = reader->times;
    if (!times || times[index] - times[last] <= STOP_SECONDS)
        return false;
    const double before = last > 0 ? times[last] - times[last - 1] : HUGE_VAL;
    const double after = index + 1 < reader->count ? times[index + 1] - times[index] : HUGE_VAL;
    return times[index] - times[last] > GAP_RATIO * fmin(before, after);
}

/* Returns false if the trip is full. */
static bool add_point(fs_logged_trip *trip, fs_point point, size_t pose)
{
    const fs_point last = trip->count > 0 ? trip->points[trip->count - 1] : point;
    const double length = fs_distance(last, point);
    if (trip->count > 0 && length < ON_CENTRE)
        return true;
    const size_t legs = length > LONGEST_LEG ? (size_t)ceil(length) : 1;
    if (trip->count + legs > FS_MOST_TRIP_POINTS)
        return false;
    for (size_t leg = legs; leg-- > 0;) {
        const double left = (double)leg / (double)legs;
        trip->points[trip->count] =
            (fs_point){point.x + left * (last.x - point.x), point.y + left * (last.y - point.y)};
        trip->poses[trip->count++] = pose;
    }
    return true;
}

/* Where the mover has been since a time, to tell a stop. */
typedef struct rest {
    fs_point at;
    double since;
} rest;

static bool has_stopped(const fs_trip_reader *reader, rest *r, size_t index)
{
    const fs_point at = pose_at(reader, index);
    if (reader->times && fs_distance(at, r->at) > STOP_RADIUS)
        *r = (rest){at, reader->times[index]};
    return reader->times && reader->times[index] - r->since > STOP_SECONDS;
}

/* Read poses up to a stop, a gap, a jump or the map's edge, and average those that lie together. */
static void gather(fs_trip_reader *reader, fs_logged_trip *trip)
{
    trip->count = 0;
    rest resting = {.at = {HUGE_VAL, HUGE_VAL}};
    fs_point mean = {0, 0};
    size_t poses = 0;
    size_t last = 0;
    for (; reader->next < reader->count; reader->next++) {
        const size_t index = reader->next;
        const fs_point at = pose_at(reader, index);
        const bool is_on_map = fs_cell_under(at, reader->bounds).x >= 0;
        if (is_outlier(reader, index) || (!is_on_map && poses == 0))
            continue;
        const bool stopped = has_stopped(reader, &resting, index);
        if (poses == 0) {
            add_point(trip, at, index);
        } else if (!is_on_map || stopped || is_gap(reader, last, index) ||
                   is_jump(reader, index, fs_distance(pose_at(reader, last), at))) {
            break;
        } else if (fs_distance(at, mean) > CLUSTER_RADIUS) {
            if (!add_point(trip, mean, last))
                return;
            poses = 0;
        }
        poses++;
        mean = poses == 1 ? at
                          : (fs_point){mean.x + (at.x - mean.x) / (double)poses,
                                       mean.y + (at.y - mean.y) / (double)poses};
        last = index;
    }
    if (poses > 0)
        add_point(trip, pose_at(reader, last), last);
}

static double chord_around(const fs_logged_trip *trip, size_t index)
{
    return fs_distance(trip->points[index - TURN_BACK_POINTS],
                       trip->points[index + TURN_BACK_POINTS]);
}

/* No best route doubles back, so a mover that does has reached a goal and left for the next. */
static void end_where_it_turns_back(fs_trip_reader *reader, fs_logged_trip *trip)
{
    for (size_t i = TURN_BACK_POINTS; i + TURN_BACK_POINTS < trip->count; i++)
        if (chord_around(trip, i) < TURN_BACK_CHORD) {
            while (i + 1 + TURN_BACK_POINTS < trip->count &&
                   chord_around(trip, i + 1) < chord_around(trip, i))
                i++;
            trip->count = i + 1;
            reader->next = fs_max(trip->poses[i], trip->poses[0] + 1);
            return;
        }
}

/* A wobble, or a short reversal. The trip keeps its exact end. */
static void erase_loops(fs_logged_trip *trip)
{
    size_t kept = 1;
    for (size_t i = 1; i < trip->count; i++) {
        size_t met = kept > LONGEST_LOOP ? kept - LONGEST_LOOP : 0;
        while (met < kept && fs_distance(trip->points[met], trip->points[i]) >= LOOP_RADIUS)
            met++;
        if (met == kept || (i + 1 == trip->count && met > 0))
            trip->points[met] = trip->points[i];
        kept = met + 1;
    }
    trip->count = kept;
}

/* A path of cells has no noise to remove, and its corners are meant. */
static void smooth(fs_logged_trip *trip)
{
    fs_point *points = trip->points;
    bool is_path_of_cells = true;
    for (size_t i = 0; i < trip->count; i++)
        is_path_of_cells &= fabs(points[i].x - floor(points[i].x) - 0.5) < ON_CENTRE &&
                            fabs(points[i].y - floor(points[i].y) - 0.5) < ON_CENTRE;
    for (size_t pass = 0; pass < SMOOTHING_PASSES && !is_path_of_cells; pass++) {
        fs_point before = points[0];
        for (size_t i = 1; i + 1 < trip->count; i++) {
            const fs_point here = points[i];
            points[i] = (fs_point){(before.x + 2 * here.x + points[i + 1].x) / 4,
                                   (before.y + 2 * here.y + points[i + 1].y) / 4};
            before = here;
        }
    }
}

bool fs_trip_reader_next(fs_trip_reader *reader, fs_logged_trip *trip)
{
    while (reader->next < reader->count) {
        gather(reader, trip);
        if (trip->count < 2)
            continue;
        end_where_it_turns_back(reader, trip);
        erase_loops(trip);
        smooth(trip);
        if (trip->count >= 2)
            return true;
    }
    return false;
}
