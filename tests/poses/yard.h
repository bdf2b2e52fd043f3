/* A map in cells with a body on it, and a check of routes that shares no code with the library. */
#ifndef TESTS_POSES_YARD_H
#define TESTS_POSES_YARD_H

#include "geometry.h"
#include "plans.h"

#define PI 3.14159265358979323846

typedef struct body {
    size_t count;
    xy corners[8];
} body;

static const body cart = {4, {{6, 3.5}, {-6, 3.5}, {-6, -3.5}, {6, -3.5}}};

typedef struct yard {
    int width, height;
    uint8_t *cells;
    foresim_terrain *terrain;
    foresim_pose_plan *plan;
    body body;
    foresim_pose_plan_config config;
} yard;

typedef struct driven {
    foresim_status status;
    size_t count;
    double (*poses)[4];
    foresim_pose_summary summary;
} driven;

static inline yard yard_of(foresim_plan_config config)
{
    yard y = {(int)config.width,
              (int)config.height,
              scratch(config.width, config.height),
              NULL,
              NULL,
              cart,
              {0}};
    foresim_planner *planner = shortest_planner();
    OK(foresim_terrain_create(planner, &config, &y.terrain));
    foresim_planner_destroy(planner);
    OK(foresim_pose_plan_config_init(&y.config, sizeof y.config));
    y.config.margin = y.config.spacing = 0.5;
    y.config.states = 1 << 15;
    return y;
}

static inline void build(yard *y, int left, int top, int width, int height, uint8_t code)
{
    for (int row = top; row < top + height; row++)
        memset(y->cells + (size_t)row * (size_t)y->width + left, code, (size_t)width);
    EXPECT(foresim_terrain_set_map(y->terrain, NULL, y->cells,
                                   (size_t)y->width * (size_t)y->height) == FORESIM_OK);
}

/* With the yard's present body and config. */
static inline void make_plan(yard *y)
{
    foresim_pose_plan_destroy(y->plan);
    OK(foresim_terrain_update(y->terrain, 0));
    OK(foresim_pose_plan_create(y->terrain, &y->body.corners[0].x, 2 * y->body.count, &y->config,
                                &y->plan));
}

static inline void close_yard(const yard *y)
{
    foresim_pose_plan_destroy(y->plan);
    foresim_terrain_destroy(y->terrain);
}

static inline driven read_route(const yard *y)
{
    driven d = {0};
    d.status = foresim_pose_plan_path(y->plan, NULL, 0, &d.count);
    d.poses = scratch(d.count + 1, sizeof *d.poses);
    EXPECT(foresim_pose_plan_path(y->plan, d.poses[0], 4 * d.count, &d.count) == d.status);
    OK(foresim_pose_plan_get_summary(y->plan, &d.summary, sizeof d.summary));
    return d;
}

static inline driven drive_via(const yard *y, const double start[3], const double *goal,
                               size_t goal_length, const double *vias, size_t vias_length)
{
    OK(foresim_pose_plan_set_trip(y->plan, start, goal, goal_length, vias, vias_length));
    const foresim_status status = foresim_pose_plan_solve(y->plan, 0);
    const driven d = read_route(y);
    EXPECT(d.status == status && d.summary.status == status && (d.count > 0) == !status);
    return d;
}

static inline driven drive(const yard *y, const double start[3], const double goal[3])
{
    return drive_via(y, start, goal, 3, NULL, 0);
}

static inline bool encloses(const xy *outline, size_t count, xy p)
{
    double winding = 0;
    for (size_t i = 0; i < count; i++) {
        const xy a = {outline[i].x - p.x, outline[i].y - p.y};
        const xy b = {outline[(i + 1) % count].x - p.x, outline[(i + 1) % count].y - p.y};
        winding += atan2(a.x * b.y - a.y * b.x, a.x * b.x + a.y * b.y);
    }
    return fabs(winding) > PI;
}

/* From the body to the nearest wall, or `range` if that is less. */
static inline double gap_at(const yard *y, const double pose[3], double range)
{
    const wall_map walls = {y->cells, y->width, y->height, 1, true};
    xy outline[COUNT(y->body.corners)] = {{0, 0}};
    double reach = 0;
    for (size_t i = 0; i < y->body.count; i++) {
        const xy c = y->body.corners[i];
        outline[i] = (xy){pose[0] + c.x * cos(pose[2]) - c.y * sin(pose[2]),
                          pose[1] + c.x * sin(pose[2]) + c.y * cos(pose[2])};
        reach = fmax(reach, hypot(c.x, c.y));
    }
    for (size_t i = 0; i < y->body.count; i++)
        range = clearance(&walls, outline[i], outline[(i + 1) % y->body.count], range);
    for (int row = (int)fmax(pose[1] - reach, 0); row < fmin(pose[1] + reach, y->height); row++)
        for (int x = (int)fmax(pose[0] - reach, 0); x < fmin(pose[0] + reach, y->width); x++)
            if (y->cells[row * y->width + x] && encloses(outline, y->body.count, (xy){x, row}))
                return 0;
    return range;
}

/* Checks each step for sliding and for its turn. Returns the least gap, up to the margin. */
static inline double check_route(const yard *y, const driven *d)
{
    enum {
        SAMPLES = 3
    };
    ck_assert_msg(d->status == FORESIM_OK, "%s", foresim_pose_plan_explain(y->plan));
    double gap = fmax(y->config.margin, 0.1);
    double length = 0;
    for (size_t i = 1; i < d->count; i++) {
        const double *a = d->poses[i - 1];
        const double *b = d->poses[i];
        const double turn = remainder(b[2] - a[2], 2 * PI);
        const double step = hypot(b[0] - a[0], b[1] - a[1]);
        EXPECT(step <= y->config.spacing && fabs(turn) <= 0.1 && fabs(b[2]) <= PI);
        EXPECT(step >= fabs(turn) * y->config.turning_radius);
        EXPECT(b[3] >= 0 || y->config.reverses);
        EXPECT_NEAR(b[0] - a[0], b[3] * step * cos(a[2] + turn / 2), 1e-3);
        EXPECT_NEAR(b[1] - a[1], b[3] * step * sin(a[2] + turn / 2), 1e-3);
        EXPECT(b[3] != 0 || step < 1e-3);
        length += step;
        for (int k = 1; k <= SAMPLES; k++) {
            const double t = (double)k / SAMPLES;
            gap = gap_at(
                y, (double[]){a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1]), a[2] + t * turn},
                gap);
        }
    }
    EXPECT(gap > 0);
    EXPECT_NEAR(d->summary.length, length, 1e-3);
    return gap;
}

/* How near the origin comes to a point, at the route's poses from `*first` on; and at which. */
static inline double nearest_pose(const driven *d, xy to, size_t *first)
{
    double least = HUGE_VAL;
    for (size_t i = *first; i < d->count && least > 1e-6; i++)
        if (hypot(d->poses[i][0] - to.x, d->poses[i][1] - to.y) < least) {
            least = hypot(d->poses[i][0] - to.x, d->poses[i][1] - to.y);
            *first = i;
        }
    return least;
}

static inline bool passes_near(const driven *d, xy to, double distance)
{
    return nearest_pose(d, to, &(size_t){0}) < distance;
}

#endif
