/* foresim train costs: learn from logged drives what each move costs. */
#include "commands.h"
#include "output.h"
#include "picture_map.h"
#include "training.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    BATCH_PIECES = 8,
    DEFAULT_PIECES_SEEN = 4000,
    HALF_PIECE_CELLS = 64,
    STRIDE_CELLS = 2,
    STRIDE_END_POSES = 32
};

/* A stretch of a log. Pieces have about one length, so that each update takes about as long. */
typedef struct piece {
    const double *poses;
    size_t count;
} piece;

typedef struct drives {
    double **logs;
    piece *pieces;
    size_t count, capacity;
} drives;

/* One map, and the drives on it. */
typedef struct source {
    const options *o;
    site site;
    foresim_plan *plan;
    drives drives;
} source;

typedef struct data_set {
    source *sources;
    size_t count;
    size_t pieces, longest_piece;
    uint64_t digest;
} data_set;

static void add_piece(drives *d, const double *poses, size_t count)
{
    if (d->count == d->capacity) {
        d->capacity = 2 * d->capacity + 64;
        piece *grown = allocate(d->capacity, sizeof *grown);
        if (d->pieces)
            memcpy(grown, d->pieces, d->count * sizeof *grown);
        free(d->pieces);
        d->pieces = grown;
    }
    d->pieces[d->count++] = (piece){poses, count};
}

static double cells_between(const double *a, const double *b, double resolution)
{
    return hypot(a[0] - b[0], a[1] - b[1]) / resolution;
}

/* Keep both ends of each stride, or every update would read through hours of standing still. */
static size_t shorten_pauses(const double *poses, size_t count, double resolution, double *kept)
{
    size_t kept_count = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (++end < count &&
               cells_between(poses + 2 * first, poses + 2 * end, resolution) < STRIDE_CELLS) {
        }
        for (size_t i = first; i < end; i++)
            if (i - first < STRIDE_END_POSES || end - i <= STRIDE_END_POSES)
                memcpy(kept + 2 * kept_count++, poses + 2 * i, 2 * sizeof *kept);
    }
    return kept_count;
}

/* Each overlaps the next by half. Distance is counted in strides, so that a pause adds none. */
static void cut_into_pieces(drives *d, const double *poses, size_t count, double resolution)
{
    size_t marks[2] = {0, 0};
    const double *footprint = poses;
    double travelled = 0;
    bool moved = false;
    for (size_t i = 1; i < count; i++) {
        const double *pose = poses + 2 * i;
        const double stride = cells_between(pose, footprint, resolution);
        if (stride < STRIDE_CELLS)
            continue;
        footprint = pose;
        moved = true;
        travelled += fmin(stride, HALF_PIECE_CELLS / 8.0);
        if (travelled < HALF_PIECE_CELLS)
            continue;
        if (marks[1] > 0)
            add_piece(d, poses + 2 * marks[0], i + 1 - marks[0]);
        marks[0] = marks[1];
        marks[1] = i;
        travelled = 0;
    }
    if (moved)
        add_piece(d, poses + 2 * marks[0], count - marks[0]);
}

/* A log in other units, or from another map, would otherwise teach nonsense without a word. */
static void check_on_map(const site *s, const foresim_plan *plan, const char *path,
                         const double *poses, size_t count)
{
    size_t astray = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t cell[2];
        must(foresim_plan_to_cells(plan, poses + 2 * i, cell, 2));
        const size_t index = (size_t)cell[1] * s->contents->width + (size_t)cell[0];
        const int occupancy = cell[0] < 0 ? SITE_WALL : s->contents->occupancy[index];
        astray += occupancy == SITE_WALL || (occupancy < 0 && !s->config.enter_unknown);
    }
    if (2 * astray > count)
        fail("%s: %zu of its %zu poses are in walls, in unknown cells or off %s; expected x and y "
             "in %s",
             path, astray, count, s->path,
             s->contents->in_metres ? "metres, in the map's frame" : "cells, from the top left");
}

static drives read_drives(const site *s, const foresim_plan *plan, const options *o,
                          uint64_t *digest)
{
    drives d = {.logs = allocate(o->demo_count, sizeof(double *))};
    *digest = digest_of(*digest, s->contents->occupancy, s->area);
    for (size_t i = 0; i < o->demo_count; i++) {
        foresim_pose_log *log;
        must(foresim_pose_log_read_columns(o->demos[i], o->columns, &log));
        for (size_t n = 0; foresim_pose_log_notice(log, n); n++)
            note("%s: %s", o->demos[i], foresim_pose_log_notice(log, n));
        const double *logged = foresim_pose_log_positions(log);
        check_on_map(s, plan, o->demos[i], logged, foresim_pose_log_count(log));
        double *poses = d.logs[i] = allocate(foresim_pose_log_count(log), 2 * sizeof *poses);

        const size_t before = d.count;
        for (size_t run = 0; run < foresim_pose_log_run_count(log); run++) {
            const size_t size = foresim_pose_log_run_sizes(log)[run];
            const size_t count = shorten_pauses(logged, size, s->contents->resolution, poses);
            cut_into_pieces(&d, poses, count, s->contents->resolution);
            *digest = digest_of(*digest, poses, 2 * count * sizeof *poses);
            logged += 2 * size;
            poses += 2 * count;
        }
        foresim_pose_log_destroy(log);
        if (d.count == before)
            note("%s: never moves two cells, so it is left out", o->demos[i]);
    }
    if (d.count == 0)
        fail("%s: no log moves two cells on this map, so there is nothing to learn", s->path);
    return d;
}

static void add_source(data_set *data, foresim_planner *planner, const options *o)
{
    source *s = &data->sources[data->count++];
    s->o = o;
    s->site = site_open(o->map, o);
    s->plan = site_plan(&s->site, planner);
    s->drives = read_drives(&s->site, s->plan, o, &data->digest);
    data->pieces += s->drives.count;
    for (size_t i = 0; i < s->drives.count; i++)
        if (s->drives.pieces[i].count > data->longest_piece)
            data->longest_piece = s->drives.pieces[i].count;

    const site *first = &data->sources[0].site;
    if (fabs(s->site.contents->resolution / first->contents->resolution - 1) > 0.01)
        note("%s: has cells of %g, and %s of %g; a model counts cells, so it will blend the two",
             o->map, s->site.contents->resolution, first->path, first->contents->resolution);
}

static data_set read_data_set(foresim_planner *planner, const options *first)
{
    size_t maps = 0;
    for (const options *o = first; o; o = o->next_map)
        maps++;
    data_set data = {.sources = allocate(maps, sizeof(source))};
    for (const options *o = first; o; o = o->next_map)
        add_source(&data, planner, o);
    for (size_t i = 0; i < maps; i++)
        for (const options *o = first; o; o = o->next_map)
            site_check_outputs(&data.sources[i].site, o);
    return data;
}

/* Each map as often as its share of the pieces. */
static const source *draw_source(const data_set *data, uint64_t random)
{
    const source *s = data->sources;
    for (size_t index = random % data->pieces; index >= s->drives.count; s++)
        index -= s->drives.count;
    return s;
}

static void train(training *t, const data_set *data, uint64_t seed)
{
    double *poses = allocate(BATCH_PIECES * data->longest_piece, 2 * sizeof *poses);
    while (training_continues(t)) {
        /* A batch lies on one map. */
        const source *s = draw_source(data, foresim_seed(seed, t->progress.steps));
        const drives *d = &s->drives;
        size_t sizes[BATCH_PIECES];
        size_t length = 0;
        for (size_t i = 0; i < BATCH_PIECES; i++) {
            const piece *p = &d->pieces[foresim_seed(seed, t->progress.steps + i) % d->count];
            memcpy(poses + length, p->poses, 2 * p->count * sizeof *poses);
            length += 2 * (sizes[i] = p->count);
        }
        const foresim_status status =
            foresim_trainer_follow(t->trainer, s->plan, poses, length, sizes, BATCH_PIECES);
        must(status);
        if (status == FORESIM_OK)
            training_update(t);
        else
            must(foresim_trainer_get_progress(t->trainer, &t->progress, sizeof t->progress));
    }
    free(poses);
}

static foresim_planner *create_planner(foresim_context *context, const options *o)
{
    foresim_costs_config config;
    must(foresim_costs_config_init(&config, sizeof config));
    config.moves = o->moves ? (uint32_t)o->moves : config.moves;
    config.corners = o->corners == FORESIM_CORNERS_OF_PLANNER ? config.corners : o->corners;
    config.reach = o->reach ? (uint32_t)o->reach : config.reach;
    config.seed = o->seed;
    foresim_planner *planner;
    must(foresim_planner_create_costs(context, &config, &planner));
    return planner;
}

static void write_outputs_and_close(source *s, foresim_planner *planner)
{
    const options *o = s->o;
    if (o->lanes)
        draw_lanes(&s->site, s->plan, o->seed, o->lanes);
    foresim_plan_destroy(s->plan);
    if (o->costmap)
        write_costmap(&s->site, planner, o->costmap);
    for (size_t i = 0; i < o->demo_count; i++)
        free(s->drives.logs[i]);
    free((void *)s->drives.logs);
    free(s->drives.pieces);
    site_close(&s->site);
}

int run_train_costs(foresim_context *context, const options *o)
{
    foresim_planner *planner = create_planner(context, o);
    const data_set data = read_data_set(planner, o);

    training t = {.title = "costs",
                  .total_steps = o->steps ? o->steps : DEFAULT_PIECES_SEEN,
                  .peak_rate = foresim_default_peak_rate(FORESIM_TRAINER_FOLLOWING)};
    char *settings =
        text_of("--steps %" PRIu64 " --radius %g --unknown %s, drives %" PRIx64, t.total_steps,
                o->radius, o->enter_unknown ? "enter" : "avoid", data.digest);
    t.settings = settings;
    foresim_following_config config;
    must(foresim_following_config_init(&config, sizeof config));
    config.seed = o->seed;
    must(foresim_trainer_create_following(planner, &config, &t.trainer));

    training_begin(&t, context, o);
    train(&t, &data, o->seed);
    if (t.progress.updates == 0)
        fail("%s: no log makes a move that this map allows at a radius of %g; a lone step of more "
             "than three cells counts as a jump",
             o->map, o->radius);
    must(foresim_planner_save_file(planner, o->out));
    training_end(&t, o);
    for (size_t i = 0; i < data.count; i++)
        write_outputs_and_close(&data.sources[i], planner);

    foresim_trainer_destroy(t.trainer);
    foresim_planner_destroy(planner);
    free(data.sources);
    free(settings);
    return EXIT_SUCCESS;
}
