#include "poses/footprint.h"

#include "base/size.h"
#include "base/status.h"

#define LEAST_CORE_RADIUS 1e-6 /* In cells. */

enum {
    CORE_SAMPLES = 16, /* Each way from the middle of the box that is searched. */
    CORE_ROUNDS = 4
};

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

static double greater(double a, double b)
{
    return a > b ? a : b;
}

/* Positive if `point` lies to the left of the line. */
static double side_of(fs_point from, fs_point to, fs_point point)
{
    return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

static double squared_gap(fs_point from, fs_point to, fs_point point)
{
    const fs_point way = {to.x - from.x, to.y - from.y};
    const double along = (point.x - from.x) * way.x + (point.y - from.y) * way.y;
    const double whole = way.x * way.x + way.y * way.y;
    const fs_point foot = along <= 0       ? from
                          : along >= whole ? to
                                           : fs_point_between(from, to, along / whole);
    return (point.x - foot.x) * (point.x - foot.x) + (point.y - foot.y) * (point.y - foot.y);
}

static bool lines_are_near(fs_point a, fs_point b, fs_point c, fs_point d, double gap)
{
    if (side_of(a, b, c) * side_of(a, b, d) < 0 && side_of(c, d, a) * side_of(c, d, b) < 0)
        return true;
    return squared_gap(a, b, c) <= gap * gap || squared_gap(a, b, d) <= gap * gap ||
           squared_gap(c, d, a) <= gap * gap || squared_gap(c, d, b) <= gap * gap;
}

bool fs_footprint_contains(const fs_footprint *footprint, fs_point point)
{
    bool is_inside = false;
    for (const fs_point *v = footprint->vertices; v < footprint->vertices + footprint->count; v++)
        if ((v[0].y > point.y) != (v[1].y > point.y))
            is_inside ^= (side_of(v[0], v[1], point) > 0) == (v[1].y > v[0].y);
    return is_inside;
}

bool fs_footprint_is_near(const fs_footprint *footprint, fs_point from, fs_point to, double gap)
{
    if (lesser(from.x, to.x) > footprint->most.x + gap ||
        lesser(from.y, to.y) > footprint->most.y + gap ||
        greater(from.x, to.x) < footprint->least.x - gap ||
        greater(from.y, to.y) < footprint->least.y - gap)
        return false;
    for (size_t i = 0; i < footprint->count; i++)
        if (lines_are_near(footprint->vertices[i], footprint->vertices[i + 1], from, to, gap))
            return true;
    return false;
}

static double depth_of(const fs_footprint *footprint, fs_point point)
{
    if (!fs_footprint_contains(footprint, point))
        return 0;
    double least = HUGE_VAL;
    for (size_t i = 0; i < footprint->count; i++)
        least =
            lesser(least, squared_gap(footprint->vertices[i], footprint->vertices[i + 1], point));
    return sqrt(least);
}

/* Of circles as large, the one nearest to the origin moves most like it. */
static void offer_core(fs_footprint *footprint, fs_point centre)
{
    const fs_point origin = {0, 0};
    const double depth = depth_of(footprint, centre);
    const double further = fs_distance(centre, origin) - fs_distance(footprint->core, origin);
    if (depth > footprint->core_radius + 1e-6 * further && depth > 0) {
        footprint->core = centre;
        footprint->core_radius = depth;
    }
}

/* On ever finer grids. Any circle inside will do, so it need not be exactly the largest. */
static void find_core(fs_footprint *footprint)
{
    const fs_point *v = footprint->vertices;
    for (size_t i = 0; i < footprint->count; i++) /* A grid can miss a thin, bent shape. */
        offer_core(footprint,
                   fs_point_between(
                       v[i + 1], fs_point_between(v[i], v[(i + 2) % footprint->count], 0.5), 1e-3));
    fs_point middle = fs_point_between(footprint->least, footprint->most, 0.5);
    fs_point apart = {(footprint->most.x - middle.x) / CORE_SAMPLES,
                      (footprint->most.y - middle.y) / CORE_SAMPLES};
    for (int round = 0; round < CORE_ROUNDS; round++) {
        for (int y = -CORE_SAMPLES; y <= CORE_SAMPLES; y++)
            for (int x = -CORE_SAMPLES; x <= CORE_SAMPLES; x++)
                offer_core(footprint, (fs_point){middle.x + x * apart.x, middle.y + y * apart.y});
        middle = footprint->core;
        apart = (fs_point){apart.x / CORE_SAMPLES, apart.y / CORE_SAMPLES};
    }
}

static bool is_same_point(fs_point a, fs_point b)
{
    return a.x == b.x && a.y == b.y;
}

/* Some tools close a polygon by repeating its first corner. */
static foresim_status read_vertices(fs_footprint *footprint, const double *points, size_t given,
                                    double resolution)
{
    while (given > 1 && is_same_point(fs_point_at(points), fs_point_at(points + 2 * (given - 1))))
        given--;
    if (given > FS_MOST_VERTICES)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "the footprint has %zu corners, expected at most %d",
                       given, FS_MOST_VERTICES);
    for (size_t i = 0; i < given; i++)
        if (i == 0 || !is_same_point(fs_point_at(points + 2 * i), fs_point_at(points + 2 * i - 2)))
            footprint->vertices[footprint->count++] =
                (fs_point){points[2 * i] / resolution, points[2 * i + 1] / resolution};
    if (footprint->count < 3)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "the footprint is empty: it has %zu different corners, expected 3 or more",
                       footprint->count);
    footprint->vertices[footprint->count] = footprint->vertices[0];
    return FORESIM_OK;
}

/* Returns the greatest distance between two vertices. */
static double measure(fs_footprint *footprint)
{
    double diameter = 0;
    footprint->least = footprint->most = footprint->vertices[0];
    for (size_t i = 0; i < footprint->count; i++) {
        const fs_point v = footprint->vertices[i];
        footprint->least =
            (fs_point){lesser(footprint->least.x, v.x), lesser(footprint->least.y, v.y)};
        footprint->most =
            (fs_point){greater(footprint->most.x, v.x), greater(footprint->most.y, v.y)};
        footprint->reach = greater(footprint->reach, fs_distance(v, (fs_point){0, 0}));
        for (size_t j = 0; j < i; j++)
            diameter = greater(diameter, fs_distance(v, footprint->vertices[j]));
    }
    return diameter;
}

static foresim_status check_simple(const fs_footprint *footprint)
{
    const fs_point *v = footprint->vertices;
    for (size_t i = 0; i < footprint->count; i++)
        for (size_t j = i + 2; j < footprint->count - (i == 0); j++)
            if (lines_are_near(v[i], v[i + 1], v[j], v[j + 1], 0))
                return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                               "the footprint crosses itself, at its sides %zu and %zu; give the "
                               "corners in order around it",
                               i + 1, j + 1);
    return FORESIM_OK;
}

static foresim_status refuse_size(const fs_footprint *footprint, double resolution, fs_box map)
{
    return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                   "the footprint is larger than the map: it spans %s by %s and reaches %s from "
                   "its origin, and the map is %s by %s; are both in the same unit?",
                   FS_DECIMAL((footprint->most.x - footprint->least.x) * resolution),
                   FS_DECIMAL((footprint->most.y - footprint->least.y) * resolution),
                   FS_DECIMAL(footprint->reach * resolution), FS_DECIMAL(map.right * resolution),
                   FS_DECIMAL(map.bottom * resolution));
}

foresim_status fs_footprint_read(fs_footprint *footprint, const double *points, size_t length,
                                 double resolution, fs_box map)
{
    *footprint = (fs_footprint){0};
    if (length > 0)
        FS_TRY(fs_check_points("footprint", points, length));
    FS_TRY(read_vertices(footprint, points, length / 2, resolution));
    const double diameter = measure(footprint);
    if (greater(diameter, footprint->reach) > hypot(map.right, map.bottom))
        return refuse_size(footprint, resolution, map);
    find_core(footprint);
    if (footprint->core_radius < LEAST_CORE_RADIUS)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "the footprint is empty: it encloses no area");
    if (2 * footprint->core_radius >= fs_min_int(map.right, map.bottom))
        return refuse_size(footprint, resolution, map);
    return check_simple(footprint);
}
