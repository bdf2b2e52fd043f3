#include "plan_one.h"

#include "output.h"
#include "picture_map.h"
#include "picture_poses.h"
#include "route_output.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void note_extent_if_outside(const planning *p, foresim_status status)
{
    if (status == FORESIM_START_OUTSIDE || status == FORESIM_GOAL_OUTSIDE)
        note_extent(&p->site, p->plan);
}

/* ---- Points ---- */

static char *name_of_stop(const options *o, size_t stop)
{
    if (stop > 0 && stop <= o->via_count)
        return text_of("via point %zu", stop);
    return text_of("the %s", stop == 0 ? "start" : "goal");
}

static char *meaning_of(const planning *p, foresim_status status, const char *from, const char *to)
{
    switch (status) {
    case FORESIM_START_BLOCKED:
        return text_of("%s is a wall or unknown, or has no room for the radius", from);
    case FORESIM_GOAL_BLOCKED:
        return text_of("%s is a wall or unknown, or within the radius of one or of the map's edge",
                       to);
    case FORESIM_START_OUTSIDE:
    case FORESIM_GOAL_OUTSIDE:
        return text_of("%s is off the map", status == FORESIM_START_OUTSIDE ? from : to);
    default:
        if (p->is_vin) /* A network is not exact, so its failure proves nothing about the map. */
            return text_of(
                "the network found no route, though there may be one; it suits maps like "
                "those that it learned from, and without --model the search is exact");
        return text_of("no route leads from %s to %s", from, to);
    }
}

static void note_failed_leg(const planning *p, size_t leg, const route *r)
{
    char *from = name_of_stop(p->o, leg);
    char *to = name_of_stop(p->o, leg + 1);
    char *meaning = meaning_of(p, r->status, from, to);
    note("%s: %s%s", p->site.path, meaning,
         r->count ? "; the path ends as near to it as can be reached" : "");
    note_extent_if_outside(p, r->status);
    free(meaning);
    free(to);
    free(from);
}

/* [legs][from, to][2] */
static double *ends_of_legs(const options *o)
{
    double *ends = allocate(o->via_count + 1, 4 * sizeof *ends);
    memcpy(ends, o->from, 2 * sizeof *ends);
    for (size_t i = 0; i < 2 * o->via_count; i++) /* Each ends a leg, and begins the next. */
        memcpy(ends + 2 + 2 * i, o->vias + i / 2 * 2, 2 * sizeof *ends);
    memcpy(ends + 2 + 4 * o->via_count, o->to, 2 * sizeof *ends);
    return ends;
}

/* A leg begins at the point where the last ended, so that one is not repeated. */
static void join_leg(found_route *whole, const found_route *leg)
{
    route *r = &whole->route;
    const size_t repeated = r->count > 0 && leg->route.count > 0;
    const size_t added = leg->route.count - repeated;
    double *points = allocate(r->count + added, 2 * sizeof *points);
    if (r->points)
        memcpy(points, r->points, 2 * r->count * sizeof *points);
    memcpy(points + 2 * r->count, leg->route.points + 2 * repeated, 2 * added * sizeof *points);
    free(r->points);
    *r = (route){.status = leg->route.status, .points = points, .count = r->count + added};
    whole->length += leg->length;
    whole->cost += leg->cost;
}

/* It ends with the first leg that fails. The caller frees its points. */
static found_route find_legs(const planning *p)
{
    const size_t legs = p->o->via_count + 1;
    double *ends = ends_of_legs(p->o);
    /* Even with --no-paths it takes every cell, since the text counts them. */
    const uint32_t shape = p->o->smooth ? FORESIM_ROUTE_SMOOTH : FORESIM_ROUTE_CELLS;
    route_finder finder = route_finder_open(p->plan, shape, ends, legs);
    found_route whole = {.route.status = FORESIM_OK};
    for (size_t i = 0; i < legs && whole.route.status == FORESIM_OK; i++) {
        const found_route leg = route_finder_next(&finder);
        join_leg(&whole, &leg);
        if (leg.route.status != FORESIM_OK)
            note_failed_leg(p, i, &leg.route);
    }
    route_finder_close(&finder);
    free(ends);
    return whole;
}

static void print_route_as_text(const planning *p, const found_route *r)
{
    printf("%s: %zu points, length %.3f %s, cost %.3f\n", foresim_status_name(r->route.status),
           r->route.count, r->length, site_unit(&p->site), r->cost);
    if (!p->o->no_paths)
        print_points(&p->site, &r->route);
}

static foresim_status plan_points(const planning *p)
{
    const found_route found = find_legs(p);
    if (p->o->json)
        print_route_as_json(&p->site, &found);
    else
        print_route_as_text(p, &found);
    if (p->o->png)
        draw_route(&p->site, p->plan, &found.route, p->o->png);
    free(found.route.points);
    return found.route.status;
}

/* ---- Poses ---- */

static void print_pose_route_as_text(const planning *p, const pose_route *r)
{
    const foresim_pose_summary *summary = &r->summary;
    printf("%s: %zu poses, length %.3f %s, cost %.3f, cusps %" PRIu32 "\n",
           foresim_status_name(summary->status), r->count, summary->length, site_unit(&p->site),
           summary->cost, summary->cusps);
    if (!p->o->no_paths)
        print_poses(&p->site, r);
}

static foresim_status plan_poses(const planning *p)
{
    const options *o = p->o;
    const double trip[4] = {o->from[0], o->from[1], o->to[0], o->to[1]};
    const double yaws[2] = {o->from[2], o->to[2]};
    pose_finder *finder = pose_finder_open(&p->site, p->terrain, trip, yaws, 1);
    const pose_route *r = pose_finder_next(finder);
    const foresim_status status = r->summary.status;
    if (r->reason)
        note("%s: %s%s", p->site.path, r->reason,
             r->summary.cause == FORESIM_CAUSE_STATES ? "; --states allows more" : "");
    note_extent_if_outside(p, status);
    if (o->json)
        print_pose_route_as_json(&p->site, r);
    else
        print_pose_route_as_text(p, r);
    if (o->png)
        draw_poses(&p->site, pose_finder_body(finder), r, o->png);
    pose_finder_close(finder);
    return status;
}

foresim_status plan_one(const planning *p)
{
    return p->terrain ? plan_poses(p) : plan_points(p);
}
