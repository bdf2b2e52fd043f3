/*
 * Iterative closest point, with a point-to-line error (Censi, 2008). Each line is the scan's own
 * surface, and each point is the obstacle in a nearby blocked cell. Odometry is a prior, which
 * holds the pose along a featureless corridor.
 */
#include "mapper/continuous/scan_matching.h"

#include "base/size.h"
#include "geometry/solve3.h"

/* In cells. A surface is the line through the hits that lie this far to each side of a beam. */
#define SHORTEST_ARM 0.7
#define LONGEST_ARM 4.0
#define MOST_BEND 0.3

/* Standard deviations, in cells and radians: of a point, and of odometry. */
#define POINT_ERROR 0.3
#define ERROR_PER_MOTION 0.1
#define LEAST_POSITION_ERROR 0.1
#define LEAST_YAW_ERROR 0.01
#define YAW_ERROR_PER_CELL 0.01

#define SETTLED 0.1      /* Cells: the iteration ends once a typical point moves less. */
#define TYPICAL_RANGE 20 /* Cells. */

enum {
    MOST_SURFACES = 96,
    MOST_ITERATIONS = 8,
    WIDE_ITERATIONS = 1 /* These look two cells away for a point, and later ones look one. */
};

typedef struct surface {
    fs_point point, normal; /* In the robot's frame. */
} surface;

/* The hit that is about an arm's length from beam `index`, going one way round. */
static bool find_arm(const fs_scan *scan, size_t index, ptrdiff_t way, fs_point *arm)
{
    const fs_beam *beam = &scan->beams[index];
    const double spacing = (double)beam->length * fabs(scan->angle_increment);
    const double other = (double)index + (double)way * ceil(SHORTEST_ARM / spacing);
    if (!(other >= 0 && other < (double)scan->count) || !scan->beams[(size_t)other].is_hit)
        return false;
    const fs_point own = fs_beam_end(scan, beam);
    const fs_point end = fs_beam_end(scan, &scan->beams[(size_t)other]);
    *arm = (fs_point){end.x - own.x, end.y - own.y};
    return arm->x * arm->x + arm->y * arm->y < LONGEST_ARM * LONGEST_ARM;
}

static size_t find_surfaces(const fs_scan *scan, surface *surfaces)
{
    size_t count = 0;
    const size_t tries = fs_min(scan->count, MOST_SURFACES);
    for (size_t i = 0; i < tries; i++) {
        const size_t index = i * scan->count / tries;
        fs_point before;
        fs_point after;
        if (!scan->beams[index].is_hit || !find_arm(scan, index, -1, &before) ||
            !find_arm(scan, index, 1, &after))
            continue;
        const fs_point along = {after.x - before.x, after.y - before.y};
        const double length = sqrt(along.x * along.x + along.y * along.y) + 1e-9;
        const fs_point normal = {-along.y / length, along.x / length};
        if (fabs(normal.x * after.x + normal.y * after.y) < MOST_BEND)
            surfaces[count++] = (surface){fs_beam_end(scan, &scan->beams[index]), normal};
    }
    return count;
}

static bool find_nearest(const fs_occupancy_grid *grid, fs_point point, int32_t reach,
                         fs_point *nearest)
{
    if (!(fmax(fabs(point.x), fabs(point.y)) < fs_occupancy_middle(grid) - reach - 1))
        return false;
    const fs_box box = fs_box_grown(fs_box_of(fs_occupancy_cell_at(grid, point.x, point.y)), reach);
    double least = HUGE_VAL;
    for (fs_cell at = {0, box.top}; at.y < box.bottom; at.y++)
        for (at.x = box.left; at.x < box.right; at.x++) {
            if (!(fs_occupancy_at(grid, at)->bits & FS_BLOCKED))
                continue;
            const fs_point other = fs_occupancy_point(grid, at);
            const double square = (other.x - point.x) * (other.x - point.x) +
                                  (other.y - point.y) * (other.y - point.y);
            if (square < least) {
                least = square;
                *nearest = other;
            }
        }
    return least < HUGE_VAL;
}

/* The normal equations for a change of (x, y, yaw). */
typedef struct equations {
    double matrix[3][3], vector[3];
} equations;

static void add_surfaces(const fs_occupancy_grid *grid, const surface *surfaces, size_t count,
                         int32_t reach, equations *e)
{
    const fs_transform robot = fs_robot_frame(grid->state);
    /* Cauchy's weights discount a wrong pair, such as one with a person who has walked on. */
    const double tolerance = POINT_ERROR * reach * reach;
    for (const surface *s = surfaces; s < surfaces + count; s++) {
        const fs_point arm = fs_turned(&robot, s->point);
        const fs_point normal = fs_turned(&robot, s->normal);
        const fs_point point = {robot.origin.x + arm.x, robot.origin.y + arm.y};
        fs_point nearest = point;
        if (!find_nearest(grid, point, reach, &nearest))
            continue;
        const double error = normal.x * (nearest.x - point.x) + normal.y * (nearest.y - point.y);
        const double weight =
            1 / (POINT_ERROR * POINT_ERROR * (1 + error * error / (tolerance * tolerance)));
        const double slopes[3] = {normal.x, normal.y, arm.x * normal.y - arm.y * normal.x};
        for (size_t i = 0; i < 3; i++) {
            e->vector[i] += weight * slopes[i] * error;
            for (size_t j = 0; j < 3; j++)
                e->matrix[i][j] += weight * slopes[i] * slopes[j];
        }
    }
}

void fs_match_scan(const fs_scan *scan, const fs_occupancy_grid *grid, double moved, double turned)
{
    surface surfaces[MOST_SURFACES];
    const size_t count = find_surfaces(scan, surfaces);
    const double position_error = LEAST_POSITION_ERROR + ERROR_PER_MOTION * moved;
    const double errors[3] = {position_error, position_error,
                              LEAST_YAW_ERROR + ERROR_PER_MOTION * turned +
                                  YAW_ERROR_PER_CELL * moved};
    fs_occupancy_state *pose = grid->state;
    double total[3] = {0};
    for (size_t iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        equations e = {0};
        for (size_t i = 0; i < 3; i++) {
            e.matrix[i][i] = 1 / (errors[i] * errors[i]);
            e.vector[i] = -total[i] * e.matrix[i][i];
        }
        add_surfaces(grid, surfaces, count, iteration < WIDE_ITERATIONS ? 2 : 1, &e);
        double change[3] = {0};
        fs_solve3(e.matrix, e.vector, change);
        for (size_t i = 0; i < 3; i++)
            total[i] += change[i];
        pose->x += change[0];
        pose->y += change[1];
        fs_set_yaw(pose, fs_yaw_of(pose) + change[2]);
        if (iteration >= WIDE_ITERATIONS &&
            fabs(change[0]) + fabs(change[1]) + TYPICAL_RANGE * fabs(change[2]) < SETTLED)
            return;
    }
}
