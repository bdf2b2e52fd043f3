#include "pose_finder.h"

#include "output.h"
#include "workers.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HALF_TURN 3.14159265358979323846

/* In cells. */
#define LEAST_DISC_RADIUS 0.05
#define LEAST_SPACING 0.01

enum {
    DISC_CORNERS = 24,
    START_YAWS = 64,
    TRIPS_A_BATCH = 256,
    LEAST_TRIPS_A_WORKER = 4 /* Since each needs the memory of a search. */
};

_Static_assert(sizeof(driven_pose) == 4 * sizeof(double), "the library writes rows of four");

struct pose_finder {
    const options *o;
    outline body;
    double disc[2 * DISC_CORNERS];
    foresim_pose_plan **plans; /* One for each worker. */
    size_t workers;

    const double *trips, *yaws;
    size_t count, taken;
    pose_route *batch; /* From the last multiple of TRIPS_A_BATCH on. */
};

/* The polygon's sides touch the disc, so it holds all of it. */
static outline outline_disc(double radius, double corners[2 * DISC_CORNERS])
{
    const double half_side = HALF_TURN / DISC_CORNERS;
    for (size_t i = 0; i < DISC_CORNERS; i++) {
        const double angle = (double)(2 * i + 1) * half_side;
        corners[2 * i] = radius / cos(half_side) * cos(angle);
        corners[2 * i + 1] = radius / cos(half_side) * sin(angle);
    }
    return (outline){corners, DISC_CORNERS};
}

pose_finder *pose_finder_open(const site *s, foresim_terrain *terrain, const double *trips,
                              const double *yaws, size_t count)
{
    const options *o = s->options;
    const double cell = s->contents->resolution;
    const size_t busy = 1 + (count < TRIPS_A_BATCH ? count : TRIPS_A_BATCH) / LEAST_TRIPS_A_WORKER;
    pose_finder *f = allocate(1, sizeof *f);
    *f = (pose_finder){.o = o,
                       .body = {o->vehicle.footprint, o->vehicle.corners},
                       .workers = busy < o->threads ? busy : (size_t)o->threads,
                       .trips = trips,
                       .yaws = yaws,
                       .count = count,
                       .batch = allocate(TRIPS_A_BATCH, sizeof(pose_route))};
    if (!f->body.corners)
        f->body = outline_disc(fmax(o->radius, LEAST_DISC_RADIUS * cell), f->disc);

    foresim_pose_plan_config config = o->vehicle.config;
    config.spacing = fmax(config.spacing, LEAST_SPACING * cell);
    f->plans = allocate(f->workers, sizeof(foresim_pose_plan *));
    for (size_t i = 0; i < f->workers; i++)
        must(foresim_pose_plan_create(terrain, f->body.corners, 2 * f->body.count, &config,
                                      f->plans + i));
    return f;
}

static void free_route(pose_route *r)
{
    free(r->reason);
    free(r->poses);
}

void pose_finder_close(pose_finder *f)
{
    for (size_t i = 0; i < TRIPS_A_BATCH; i++)
        free_route(f->batch + i);
    for (size_t i = 0; i < f->workers; i++)
        foresim_pose_plan_destroy(f->plans[i]);
    free(f->plans);
    free(f->batch);
    free(f);
}

outline pose_finder_body(const pose_finder *f)
{
    return f->body;
}

static bool fits(foresim_pose_plan *plan, const double *position, double yaw)
{
    uint8_t answer;
    must(foresim_pose_plan_fits(plan, (const double[]){position[0], position[1], yaw}, 3, &answer,
                                1));
    return answer;
}

/* 0, or else by ever finer parts of a turn: the nearest yaw that fits would graze a wall. */
static double choose_start_yaw(foresim_pose_plan *plan, const double *position)
{
    if (fits(plan, position, 0))
        return 0;
    for (int parts = 2; parts <= START_YAWS; parts *= 2)
        for (int part = 1; part < parts; part += 2)
            if (fits(plan, position, 2 * HALF_TURN * part / parts))
                return 2 * HALF_TURN * part / parts;
    return 0;
}

/* The library's sentence, with the stop that it is about. */
static char *reason_for(const foresim_pose_plan *plan, const foresim_pose_summary *summary,
                        size_t via_count)
{
    static const char some_via[] = "a via point";
    const char *sentence = foresim_pose_plan_explain(plan);
    const char *via = strstr(sentence, some_via);
    if (via)
        return text_of("%.*svia point %" PRIu32 "%s", (int)(via - sentence), sentence,
                       summary->stop, via + strlen(some_via));
    if (summary->stop > 0 && summary->stop <= via_count)
        return text_of("via point %" PRIu32 " is not reached: %s", summary->stop, sentence);
    if (summary->status == FORESIM_NO_ROUTE && via_count > 0)
        return text_of("the goal is not reached: %s", sentence);
    return text_of("%s", sentence);
}

static void find_route(const void *finder, size_t worker, size_t index)
{
    const pose_finder *f = finder;
    foresim_pose_plan *plan = f->plans[worker];
    const double *trip = f->trips + 4 * (f->taken + index);
    const double none[2] = {(double)NAN, (double)NAN};
    const double *yaws = f->yaws ? f->yaws + 2 * (f->taken + index) : none;
    pose_route *r = f->batch + index;
    free_route(r);
    *r = (pose_route){.start_yaw = isnan(yaws[0]) ? choose_start_yaw(plan, trip) : yaws[0]};

    const double start[3] = {trip[0], trip[1], r->start_yaw};
    const double goal[3] = {trip[2], trip[3], yaws[1]};
    must(foresim_pose_plan_set_trip(plan, start, goal, isnan(goal[2]) ? 2 : 3, f->o->vias,
                                    2 * f->o->via_count));
    must(foresim_pose_plan_solve(plan, 0));
    must(foresim_pose_plan_get_summary(plan, &r->summary, sizeof r->summary));
    if (r->summary.status != FORESIM_OK) {
        r->reason = reason_for(plan, &r->summary, f->o->via_count);
        return;
    }
    must(foresim_pose_plan_path(plan, NULL, 0, &r->count));
    r->poses = allocate(r->count, sizeof *r->poses);
    must(foresim_pose_plan_path(plan, (double *)r->poses, 4 * r->count, &r->count));
}

const pose_route *pose_finder_next(pose_finder *f)
{
    const size_t left = f->count - f->taken;
    if (f->taken % TRIPS_A_BATCH == 0)
        share_tasks(find_route, f, left < TRIPS_A_BATCH ? left : TRIPS_A_BATCH, f->workers);
    return f->batch + f->taken++ % TRIPS_A_BATCH;
}
