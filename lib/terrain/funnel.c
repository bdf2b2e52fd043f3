#include "terrain/funnel.h"

#include <stdlib.h>

#define SPECIALISED static inline __attribute__((always_inline))

#define SLIT 1e-8 /* Half the width of a portal between two closed cells that touch. */

enum {
    LONGEST_CHAIN = 128
};

/* The convex way from the apex, at `first`, to one end of the latest portal. */
typedef struct chain {
    fs_point points[LONGEST_CHAIN];
    size_t first, last;
} chain;

/* With `by_columns`, x and y change places throughout. */
typedef struct funnel {
    chain sides[2]; /* The first has the lower x while y rises. */
    fs_point *corners;
    size_t count, capacity;
    bool may_squeeze, has_failed;
} funnel;

static inline double cross(fs_point origin, fs_point a, fs_point b)
{
    return (a.x - origin.x) * (b.y - origin.y) - (a.y - origin.y) * (b.x - origin.x);
}

static void add_corner(funnel *f, fs_point corner)
{
    f->has_failed |= f->count == f->capacity;
    if (!f->has_failed)
        f->corners[f->count++] = corner;
}

static void make_room(funnel *f, chain *c)
{
    f->has_failed |= c->first == 0;
    c->last = c->first == 0 ? 0 : c->last - c->first;
    memmove(c->points, c->points + c->first, (c->last + 1) * sizeof *c->points);
    c->first = 0;
}

SPECIALISED void extend(funnel *f, size_t side, fs_point to)
{
    const double outward = side == 0 ? 1 : -1;
    chain *own = f->sides + side;
    chain *other = f->sides + !side;
    size_t last = own->last;
    while (last > own->first && outward * cross(own->points[last - 1], own->points[last], to) <= 0)
        last--;
    while (last == own->first && other->first < other->last &&
           outward * cross(other->points[other->first], other->points[other->first + 1], to) < 0)
        add_corner(f, own->points[last] = other->points[++other->first]);
    own->points[own->last = last + 1] = to;
    if (own->last == LONGEST_CHAIN - 1)
        make_room(f, own);
}

/* The open cells of a row, from `left` up to `right`. */
typedef struct run {
    int32_t left, right;
} run;

SPECIALISED run run_through(const fs_jump_points *cells, bool by_columns, fs_cell cell,
                            int32_t most)
{
    const fs_cell on_map = by_columns ? (fs_cell){cell.y, cell.x} : cell;
    const size_t back = by_columns ? FS_MOVE_UP : FS_MOVE_LEFT;
    const size_t on = by_columns ? FS_MOVE_DOWN : FS_MOVE_RIGHT;
    return (run){cell.x - fs_jump_from(cells, on_map, back, FS_OPEN_PLANE, most).steps + 1,
                 cell.x + fs_jump_from(cells, on_map, on, FS_OPEN_PLANE, most).steps};
}

/* The route's way from one row into the next. */
typedef struct crossing {
    run from, to;
    double y;
    int32_t down; /* 1 or -1. */
} crossing;

/* The runs only touch, so the path keeps to the route's diagonal. */
static void squeeze(funnel *f, crossing c, int32_t edge, double margin)
{
    const double x =
        fs_max_int(c.from.left, c.to.left) + (c.to.left > c.from.left ? edge : -edge) * margin;
    const double y = c.y + edge * c.down * margin;
    f->has_failed |= !f->may_squeeze;
    extend(f, 0, (fs_point){x - c.down * SLIT, y});
    extend(f, 1, (fs_point){x + c.down * SLIT, y});
}

/*
 * Walls reach a margin past the line between two rows, so a crossing has a portal at each `edge`,
 * -1 and 1. An end of one matters only at a wall's corner, or where the route turns back.
 */
SPECIALISED void pass_portal(funnel *f, crossing c, int32_t edge, double margin, bool is_turning)
{
    const double y = c.y + edge * c.down * margin;
    const fs_point ends[2] = {{fs_max_int(c.from.left, c.to.left) + margin, y},
                              {fs_min_int(c.from.right, c.to.right) - margin, y}};
    const bool at_corner[2] = {(c.from.left - c.to.left) * edge > 0,
                               (c.to.right - c.from.right) * edge > 0};
    if (ends[0].x > ends[1].x) {
        squeeze(f, c, edge, margin);
        return;
    }
    if (is_turning || at_corner[c.down < 0])
        extend(f, 0, ends[c.down < 0]);
    if (is_turning || at_corner[c.down > 0])
        extend(f, 1, ends[c.down > 0]);
}

static inline fs_point swapped_if(bool by_columns, fs_point point)
{
    return by_columns ? (fs_point){point.y, point.x} : point;
}

static inline fs_cell cell_of(bool by_columns, fs_point centre)
{
    const fs_point point = swapped_if(by_columns, centre);
    return (fs_cell){(int32_t)point.x, (int32_t)point.y};
}

SPECIALISED void follow(funnel *f, const fs_jump_points *cells, bool by_columns,
                        const fs_point *route, size_t count, double margin, int32_t extent)
{
    fs_cell cell = cell_of(by_columns, route[0]);
    add_corner(f, f->sides[0].points[0] = f->sides[1].points[0] = fs_centre_of(cell));
    crossing c = {.to = run_through(cells, by_columns, cell, extent)};
    for (size_t i = 1; i < count; i++) {
        const fs_cell turn = cell_of(by_columns, route[i]);
        const fs_cell step = fs_step_toward(cell, turn);
        while (cell.y != turn.y) {
            cell = (fs_cell){cell.x + step.x, cell.y + step.y};
            const bool is_turning = step.y == -c.down;
            if (is_turning)
                pass_portal(f, c, 1, margin, true);
            c = (crossing){c.to, run_through(cells, by_columns, cell, extent),
                           cell.y + (step.y < 0), step.y};
            pass_portal(f, c, -1, margin, is_turning);
            pass_portal(f, c, 1, margin, false);
        }
        cell = turn;
    }
    if (count > 1)
        extend(f, 0, fs_centre_of(cell));
    for (size_t i = f->sides[0].first + 1; i <= f->sides[0].last; i++)
        add_corner(f, f->sides[0].points[i]);
    for (size_t i = 0; i < f->count; i++)
        f->corners[i] = swapped_if(by_columns, f->corners[i]);
}

/* By rows or by columns, whichever it crosses fewer of. No wall matters beyond the route's box. */
size_t fs_funnel(const fs_terrain *terrain, const fs_point *route, size_t count, double margin,
                 fs_point *corners, size_t capacity)
{
    fs_point crossed = {0, 0};
    fs_box box = fs_box_of(cell_of(false, route[0]));
    for (size_t i = 1; i < count; i++) {
        crossed.x += fabs(route[i].x - route[i - 1].x);
        crossed.y += fabs(route[i].y - route[i - 1].y);
        box = fs_box_union(box, fs_box_of(cell_of(false, route[i])));
    }
    funnel f;
    f.sides[0].first = f.sides[0].last = f.sides[1].first = f.sides[1].last = f.count = 0;
    f.corners = corners;
    f.capacity = capacity;
    f.may_squeeze = !terrain->graph.cuts_corners;
    f.has_failed = false;
    const fs_jump_points *cells = &terrain->jump_points;
    if (crossed.x < crossed.y)
        follow(&f, cells, true, route, count, margin, (int32_t)fs_box_height(box) + 1);
    else
        follow(&f, cells, false, route, count, margin, (int32_t)fs_box_width(box) + 1);
    return f.has_failed ? 0 : f.count;
}
