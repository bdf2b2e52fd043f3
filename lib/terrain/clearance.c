#include "terrain/clearance.h"

#include "geometry/nearest.h"

/* A distance that tells a line which touches a square from one which misses it. */
#define HAIR 1e-9

/* One side of the capsule that a disc sweeps along a line. The left is the mirror of the right. */
typedef struct side {
    fs_point outer, inner; /* The line's ends; `outer` lies further to this side. */
    double radius;
    double
        lift; /* From a point of the line to the height at which its disc is the capsule's edge. */
} side;

static side right_side(fs_point a, fs_point b, double radius)
{
    side s = {.outer = a.x > b.x ? a : b, .inner = a.x > b.x ? b : a, .radius = radius};
    const double across = s.outer.x - s.inner.x;
    const double down = s.outer.y - s.inner.y;
    if (down != 0)
        s.lift = (down > 0 ? -radius : radius) * across / sqrt(across * across + down * down);
    return s;
}

static double clamp(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

/* How far the capsule reaches in a row. Being convex, it bulges most nearest to the outer end. */
static double extent_in_row(const side *s, int32_t row)
{
    const double y = clamp(s->outer.y, row, row + 1);
    const double down = s->inner.y - s->outer.y;
    const double share = down != 0 ? clamp((y - s->lift - s->outer.y) / down, 0, 1) : 0;
    const double rise = y - (s->outer.y + share * down);
    const double room = s->radius * s->radius - rise * rise;
    return s->outer.x + share * (s->inner.x - s->outer.x) + (room > 0 ? sqrt(room) : 0);
}

static bool any_from(const fs_layers *layers, fs_box row, uint8_t least_code)
{
    const uint8_t *cells = layers->cells + fs_layers_index(layers, (fs_cell){0, row.top});
    for (int32_t x = row.left; x < row.right; x++)
        if (cells[x] >= least_code)
            return true;
    return false;
}

/* What a disc sweeps as it moves along a line. It covers the rows from `top` up to `bottom`. */
typedef struct capsule {
    side left, right;
    int32_t top;
    double bottom;
} capsule;

static inline capsule capsule_of(const fs_layers *layers, fs_point a, fs_point b, double radius)
{
    const double bottom = (a.y < b.y ? b.y : a.y) + radius;
    return (capsule){right_side((fs_point){-a.x, a.y}, (fs_point){-b.x, b.y}, radius),
                     right_side(a, b, radius),
                     fs_max_int(0, (int32_t)((a.y < b.y ? a.y : b.y) - radius)),
                     bottom < layers->bounds.bottom ? bottom : layers->bounds.bottom};
}

static inline fs_box cells_in_row(const fs_layers *layers, const capsule *c, int32_t row)
{
    return (fs_box){fs_max_int(0, (int32_t)-extent_in_row(&c->left, row)), row,
                    fs_min_int(layers->bounds.right, (int32_t)extent_in_row(&c->right, row) + 1),
                    row + 1};
}

/* Whether a disc that moves along a line overlaps a wall. */
static bool sweep_hits(const fs_layers *layers, fs_point a, fs_point b, double radius)
{
    const capsule c = capsule_of(layers, a, b, radius);
    for (int32_t row = c.top; row < c.bottom; row++)
        if (any_from(layers, cells_in_row(layers, &c, row), FS_WALL))
            return true;
    return false;
}

/* Infinite for a point that is not abreast of the line. */
static double distance_abreast(fs_point from, fs_point to, fs_point point)
{
    const fs_point way = {to.x - from.x, to.y - from.y};
    const double square = way.x * way.x + way.y * way.y;
    const double along = (point.x - from.x) * way.x + (point.y - from.y) * way.y;
    if (along < 0 || along > square)
        return HUGE_VAL;
    return fs_distance(point, fs_point_between(from, to, square > 0 ? along / square : 0));
}

bool fs_nearest_wall_corner(const fs_layers *layers, fs_point from, fs_point to, double range,
                            fs_point toward, fs_point *corner)
{
    const capsule c = capsule_of(layers, from, to, range);
    double nearest = range;
    for (int32_t row = c.top; row < c.bottom; row++) {
        const fs_box cells = cells_in_row(layers, &c, row);
        if (!any_from(layers, cells, FS_WALL))
            continue;
        for (int32_t x = cells.left; x < cells.right; x++)
            for (int32_t i = 0; i < 4 && fs_layers_is_wall(layers, (fs_cell){x, row}); i++) {
                const fs_point at = {x + (i & 1), row + (i >> 1)};
                const double distance = distance_abreast(from, to, at);
                if (distance < nearest &&
                    (at.x - from.x) * toward.x + (at.y - from.y) * toward.y >= 0) {
                    nearest = distance;
                    *corner = at;
                }
            }
    }
    return nearest < range;
}

static bool is_near_edge(const fs_layers *layers, fs_point at, double radius)
{
    return at.x < radius || at.y < radius || at.x > layers->bounds.right - radius ||
           at.y > layers->bounds.bottom - radius;
}

bool fs_keeps_gap(const fs_layers *layers, fs_point from, fs_point to, double gap)
{
    if (layers->edge_is_wall && (is_near_edge(layers, from, gap) || is_near_edge(layers, to, gap)))
        return false;
    return !sweep_hits(layers, from, to, gap);
}

bool fs_keeps_radius(const fs_layers *layers, fs_point from, fs_point to)
{
    const double radius = fs_layers_least_clearance(layers);
    return radius <= 0 || fs_keeps_gap(layers, from, to, radius);
}

bool fs_touches_only_free_cells(const fs_layers *layers, fs_point from, fs_point to)
{
    const fs_point top = from.y < to.y ? from : to;
    const fs_point bottom = from.y < to.y ? to : from;
    const double slope = bottom.y > top.y + HAIR ? (bottom.x - top.x) / (bottom.y - top.y) : 0;
    const int32_t last = fs_min_int((int32_t)(bottom.y + HAIR), layers->bounds.bottom - 1);
    for (int32_t row = fs_max_int(0, (int32_t)(top.y - HAIR)); row <= last; row++) {
        const double enters = top.x + clamp(row - HAIR - top.y, 0, HUGE_VAL) * slope;
        const double leaves = bottom.x - clamp(bottom.y - (row + 1 + HAIR), 0, HUGE_VAL) * slope;
        const int32_t left = (int32_t)((enters < leaves ? enters : leaves) - HAIR);
        const int32_t right = (int32_t)((enters > leaves ? enters : leaves) + HAIR) + 1;
        const fs_box cells = {fs_max_int(0, left), row, fs_min_int(layers->bounds.right, right),
                              row + 1};
        if (any_from(layers, cells, FS_INFLATED))
            return false;
    }
    return true;
}

bool fs_has_room(const fs_layers *layers, fs_point at)
{
    return fs_layers_is_free(layers, fs_cell_under(at, layers->bounds)) &&
           fs_keeps_radius(layers, at, at);
}

bool fs_has_room_to_move(const fs_layers *layers, fs_cell from, size_t move)
{
    const fs_cell to = fs_cell_after(from, move);
    const bool passes_corners = layers->corners == FORESIM_CORNERS_ALLOW ||
                                (fs_layers_is_free(layers, (fs_cell){to.x, from.y}) &&
                                 fs_layers_is_free(layers, (fs_cell){from.x, to.y}));
    return fs_layers_is_free(layers, from) && fs_layers_is_free(layers, to) && passes_corners &&
           fs_keeps_radius(layers, fs_centre_of(from), fs_centre_of(to));
}

static double gap_along_axis(double at, int32_t cell)
{
    return fabs(at - clamp(at, cell, cell + 1));
}

/* Lower `*nearest`, a squared distance, by the walls of one row that are at least `least` away. */
static void scan_row(const fs_layers *layers, fs_point at, int32_t row, double least,
                     double *nearest)
{
    const double down = gap_along_axis(at.y, row);
    const uint8_t *cells = layers->cells + fs_layers_index(layers, (fs_cell){0, row});
    const int32_t skipped = least > down ? (int32_t)sqrt(least * least - down * down) : 0;
    for (int32_t step = -1; step <= 1; step += 2)
        for (int32_t x = (int32_t)at.x + step * skipped; x >= 0 && x < layers->bounds.right;
             x += step) {
            const double across = gap_along_axis(at.x, x);
            if (across * across + down * down >= *nearest)
                break;
            if (cells[x] == FS_WALL)
                *nearest = across * across + down * down;
        }
}

double fs_wall_distance(const fs_layers *layers, fs_point at, double least, double most)
{
    const fs_box bounds = layers->bounds;
    if (layers->edge_is_wall)
        most = fmin(most, fmin(fmin(at.x, bounds.right - at.x), fmin(at.y, bounds.bottom - at.y)));
    double nearest = most * most;
    const int32_t middle = (int32_t)at.y;
    const int32_t last = fs_max_int(middle, bounds.bottom - 1 - middle);
    for (int32_t rows = 0; rows <= last && (rows - 1.0) * fabs(rows - 1.0) < nearest; rows++) {
        if (middle - rows >= 0)
            scan_row(layers, at, middle - rows, least, &nearest);
        if (middle + rows < bounds.bottom && rows > 0)
            scan_row(layers, at, middle + rows, least, &nearest);
    }
    return nearest < most * most ? sqrt(nearest) : most;
}

static double distance_if_free(const void *subject, fs_point at, fs_cell cell)
{
    return fs_layers_is_wall(subject, cell)
               ? HUGE_VAL
               : hypot(gap_along_axis(at.x, cell.x), gap_along_axis(at.y, cell.y));
}

fs_cell fs_nearest_free_cell(const fs_layers *layers, fs_point at, int32_t range)
{
    return fs_nearest_cell(layers->bounds, at, range, distance_if_free, layers);
}
