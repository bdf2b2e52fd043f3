#include "costs/log_checks.h"

#include "base/size.h"
#include "base/status.h"

/* Shares of the poses that lie in walls or off the map. */
#define TOLERATED_SHARE 0.06 /* Noise, and things that have moved since. */
#define MOST_SHARE 0.5
#define TELLING_RATIO 5 /* A cause is named if undoing it leaves this many times fewer. */

#define SHIFT_STEP 0.25 /* In metres, or else in cells. */

enum {
    MOST_SAMPLES = 2000,
    MOST_SHIFT_STEPS = 16,
    MOST_MOVERS = 16,
    LEAST_MIXED_ROWS = 20
};

/* x' = xx x + xy y + x0, and likewise for y. */
typedef struct correction {
    const char *cause;
    double xx, xy, yx, yy;
    fs_point offset;
} correction;

typedef struct evidence {
    const fs_layers *map;
    const double *poses;
    size_t count;
    double cell;
} evidence;

/* A place counts once however long the mover stands there, as it may at a dock drawn as a wall. */
static double share_astray(const evidence *e, const correction *c)
{
    const size_t samples = fs_min(e->count, MOST_SAMPLES);
    size_t places = 0;
    size_t astray = 0;
    fs_point last = {0, 0};
    for (size_t i = 0; i < samples; i++) {
        const fs_point p = fs_point_at(e->poses + 2 * fs_share_start(e->count, samples, i));
        if (places > 0 && fs_distance(p, last) < e->cell)
            continue;
        const fs_point moved = {c->xx * p.x + c->xy * p.y + c->offset.x,
                                c->yx * p.x + c->yy * p.y + c->offset.y};
        astray += fs_layers_is_wall(e->map, fs_layers_locate(e->map, moved));
        places++;
        last = p;
    }
    return (double)astray / (double)places;
}

typedef struct diagnosis {
    correction best;
    double share;
} diagnosis;

static void consider(const evidence *e, correction c, diagnosis *d)
{
    const double share = share_astray(e, &c);
    if (share < d->share)
        *d = (diagnosis){c, share};
}

/* Shrinking a log can hide it in any room, so a change of unit must leave it filling the map. */
static bool fills_map(const evidence *e, double scale)
{
    const fs_layers *map = e->map;
    double furthest = 0;
    for (size_t i = 0; i < e->count; i++)
        furthest =
            fmax(furthest, fs_distance(fs_point_at(e->poses), fs_point_at(e->poses + 2 * i)));
    const double width = fs_min_int(map->bounds.right, map->bounds.bottom) * map->frame.resolution;
    return scale * furthest > width / 4;
}

static diagnosis diagnose(const evidence *e, double share)
{
    const fs_layers *map = e->map;
    const fs_point middle = fs_frame_position(
        &map->frame, (fs_point){map->bounds.right / 2.0, map->bounds.bottom / 2.0});
    const fs_point origin = map->frame.origin;
    const correction turns[] = {
        {"y is mirrored, as if rows were counted from the other side",
         1,
         0,
         0,
         -1,
         {0, 2 * middle.y}},
        {"x is mirrored", -1, 0, 0, 1, {2 * middle.x, 0}},
        {"y has the wrong sign", 1, 0, 0, -1, {0, 0}},
        {"x has the wrong sign", -1, 0, 0, 1, {0, 0}},
        {"x and y are swapped", 0, 1, 1, 0, {0, 0}},
        {"they are measured from the map's corner, not in its frame", 1, 0, 0, 1, origin},
    };
    const correction units[] = {
        {"they are in feet", 0.3048, 0, 0, 0.3048, {0, 0}},
        {"they are in centimetres", 0.01, 0, 0, 0.01, {0, 0}},
        {"they are in millimetres", 0.001, 0, 0, 0.001, {0, 0}},
        {"they count cells", map->frame.resolution, 0, 0, map->frame.resolution, origin},
    };
    diagnosis d = {.share = share};
    for (size_t i = 0; i < FS_COUNT(turns); i++)
        consider(e, turns[i], &d);
    for (size_t i = 0; map->in_metres && i < FS_COUNT(units); i++)
        if (fills_map(e, units[i].xx))
            consider(e, units[i], &d);
    for (int32_t ring = 1; ring <= MOST_SHIFT_STEPS; ring++) /* The least shift wins a tie. */
        for (int32_t y = -ring; y <= ring; y++)
            for (int32_t x = -ring; x <= ring; x += y == ring || y == -ring ? 1 : 2 * ring)
                consider(e, (correction){NULL, 1, 0, 0, 1, {x * SHIFT_STEP, y * SHIFT_STEP}}, &d);
    return d;
}

foresim_status fs_check_poses_fit(const fs_layers *map, const double *poses, size_t count,
                                  double cell)
{
    const evidence e = {map, poses, count, cell};
    const double share = share_astray(&e, &(correction){.xx = 1, .yy = 1});
    if (share <= TOLERATED_SHARE)
        return FORESIM_OK;
    const diagnosis d = diagnose(&e, share);
    const int percent = (int)lround(100 * share);
#define ASTRAY "%d%% of the poses are in walls, in unknown cells or off the map; "
    if (TELLING_RATIO * d.share < share && d.best.cause)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, ASTRAY "most likely %s", percent, d.best.cause);
    if (TELLING_RATIO * d.share < share)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       ASTRAY "most likely they are in another frame, shifted by about (%s, %s)",
                       percent, FS_DECIMAL(0 - d.best.offset.x), FS_DECIMAL(0 - d.best.offset.y));
    if (share > MOST_SHARE)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, ASTRAY "expected x and y in %s", percent,
                       map->in_metres ? "metres, in the map's frame" : "cells, from the top left");
    return FORESIM_OK;
}

/* In a mixed log, a row lies far from the next but near to one soon after: its own mover's. */
foresim_status fs_check_one_mover(const double *poses, size_t count, double cell)
{
    size_t mixed = 0;
    const size_t samples = fs_min(count, MOST_SAMPLES);
    for (size_t sample = 0; sample < samples; sample++) {
        const size_t i = fs_share_start(count, samples, sample);
        const fs_point here = fs_point_at(poses + 2 * i);
        const double step = i + 1 < count ? fs_distance(here, fs_point_at(poses + 2 * i + 2)) : 0;
        bool returns = false;
        for (size_t later = i + 2; step > 4 * cell && later < fs_min(count, i + MOST_MOVERS);
             later++)
            returns |= 4 * fs_distance(here, fs_point_at(poses + 2 * later)) < step;
        mixed += returns;
    }
    if (mixed < LEAST_MIXED_ROWS || 4 * mixed < samples)
        return FORESIM_OK;
    return FS_FAIL(
        FORESIM_ERROR_ARGUMENT,
        "the poses jump to and fro, so most likely the rows of several movers are mixed; "
        "give each its own run, as with a column that names it");
}
