/* foresim train costs: learn from logged trips what each move costs. */
#include "commands.h"
#include "ground.h"
#include "logs.h"
#include "output.h"
#include "picture_map.h"
#include "training.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FOLLOWING_STEPS = 4000, /* The default of release 1.0. */
    FOLLOWING_BATCH = 8
};

/* The maps, and the trips on each. */
typedef struct data_set {
    size_t count;
    uint32_t channels;
    site *sites;
    foresim_demos **demos;
} data_set;

static data_set read_data_set(foresim_context *context, const options *first)
{
    data_set data = {.count = 1, .channels = ground_channels(first)};
    for (const options *o = first->next_map; o; o = o->next_map)
        data.count++;
    data.sites = allocate(data.count, sizeof *data.sites);
    data.demos = (foresim_demos **)allocate(data.count, sizeof(foresim_demos *));
    site *s = data.sites;
    for (const options *o = first; o; o = o->next_map, s++) {
        *s = site_open(o->map, o);
        if (data.channels > 0)
            s->features = ground_features(o, s->contents, data.channels);
        for (const options *other = first; other; other = other->next_map)
            site_check_outputs(s, other);
    }

    foresim_planner *shortest = create_shortest(context, (uint32_t)first->moves, data.channels);
    for (size_t i = 0; i < data.count; i++) {
        foresim_plan *plan = site_plan(&data.sites[i], shortest);
        data.demos[i] = read_demos(plan, data.sites[i].options);
        foresim_plan_destroy(plan);
    }
    foresim_planner_destroy(shortest);
    return data;
}

static uint64_t digest_of_data(const data_set *data)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < data->count; i++) {
        const site *s = &data->sites[i];
        digest = digest_of(digest, s->contents->occupancy, s->area);
        digest = digest_of(digest, s->features, data->channels * s->area * sizeof *s->features);
        for (size_t trip = 0; trip < foresim_demos_count(data->demos[i]); trip++) {
            size_t count;
            double *points = points_of_trip(data->demos[i], trip, &count);
            digest = digest_of(digest, points, 2 * count * sizeof *points);
            free(points);
        }
    }
    return digest;
}

static foresim_costs_config network_of(const options *o)
{
    foresim_costs_config config;
    must(foresim_costs_config_init(&config, sizeof config));
    config.moves = o->moves ? (uint32_t)o->moves : config.moves;
    config.corners = o->corners == FORESIM_CORNERS_OF_PLANNER ? config.corners : o->corners;
    config.reach = o->reach ? (uint32_t)o->reach : config.reach;
    config.seed = o->seed;
    return config;
}

static void report(const training *t, const options *o, const foresim_held_out *found,
                   const site *s)
{
    json_t *held_out = json_null();
    if (found->trips > 0)
        held_out = json_pack("{s:i,s:f,s:f}", "trips", (int)found->trips, "ours", found->ours,
                             "shortest", found->shortest);
    training_report(t, o, "held_out", held_out);
    if (o->json || o->command == COMMAND_DEMO)
        return;
    if (found->trips > 0)
        printf("On %" PRIu32 " held-out trips, its routes lie %.3f %s from where they went, and "
               "the smoothed shortest routes %.3f %s.\n",
               found->trips, found->ours, site_unit(s), found->shortest, site_unit(s));
    else
        printf("There were too few trips to hold any out, so the model is untested.\n");
}

static foresim_planner *study(foresim_context *context, const options *o, const data_set *data)
{
    const foresim_costs_config network = network_of(o);
    foresim_planner *planner;
    must(foresim_planner_create_for_demos(&network, data->demos, data->count, &planner));
    foresim_study_config config;
    must(foresim_study_config_init(&config, sizeof config));
    config.draws = o->steps ? o->steps : config.draws;
    config.seed = o->seed;
    char *settings = text_of("--steps %" PRIu64 " --unknown %s, trips %" PRIx64, config.draws,
                             o->enter_unknown ? "enter" : "avoid", digest_of_data(data));
    training t = {.title = "costs", .settings = settings, .is_unscored = true};
    must(foresim_trainer_create_study(planner, &config, data->demos, data->count, &t.trainer));

    training_begin(&t, context, o);
    while (training_continues(&t))
        training_step(&t, foresim_trainer_study);
    must(foresim_planner_save_file(planner, o->out));
    training_end(&t);
    foresim_held_out found;
    must(foresim_trainer_get_held_out(t.trainer, &found, sizeof found));
    report(&t, o, &found, data->sites);
    foresim_trainer_destroy(t.trainer);
    free(settings);
    return planner;
}

/* The note of a checkpoint that release 1.0 wrote, if that is what --resume goes on from. */
static char *note_of_following_run(foresim_context *context, const options *o)
{
    char *path = checkpoint_path(o);
    foresim_archive *archive = NULL;
    if (o->resume)
        foresim_archive_load_file(context, path, &archive);
    const char *saved = foresim_archive_value(archive, "note");
    char *copy = saved && strstr(saved, ", drives ") ? text_of("%s", saved) : NULL;
    foresim_archive_destroy(archive);
    free(path);
    return copy;
}

static void follow_batch(training *t, const foresim_plan *plan, const foresim_demos *demos,
                         uint64_t seed)
{
    size_t trips[FOLLOWING_BATCH];
    size_t sizes[FOLLOWING_BATCH];
    size_t length = 0;
    for (size_t i = 0; i < FOLLOWING_BATCH; i++) {
        trips[i] = (size_t)(foresim_seed(seed, t->progress.steps + i) % foresim_demos_count(demos));
        must(foresim_demos_trip(demos, trips[i], NULL, 0, &sizes[i]));
        length += 2 * sizes[i];
    }
    double *poses = allocate(length, sizeof *poses);
    for (size_t i = 0, at = 0; i < FOLLOWING_BATCH; at += 2 * sizes[i++])
        must(foresim_demos_trip(demos, trips[i], poses + at, length - at, &sizes[i]));
    const foresim_status status =
        foresim_trainer_follow(t->trainer, plan, poses, length, sizes, FOLLOWING_BATCH);
    must(status);
    if (status == FORESIM_OK)
        training_update(t);
    else
        training_refresh(t);
    free(poses);
}

/* Such a run has one map, no site and no held-out trips. Its digest is of logs cut another way. */
static foresim_planner *finish_following(foresim_context *context, const options *o,
                                         const data_set *data, const char *saved)
{
    if (data->count > 1 || data->channels > 0)
        fail("%s.checkpoint: belongs to a run on one map, with no --labels or --image", o->out);
    foresim_costs_config network = network_of(o);
    network.cell_size = 0;
    foresim_planner *planner;
    must(foresim_planner_create_costs(context, &network, &planner));
    foresim_following_config config;
    must(foresim_following_config_init(&config, sizeof config));
    config.seed = o->seed;
    training t = {.title = "costs",
                  .total_steps = o->steps ? o->steps : FOLLOWING_STEPS,
                  .peak_rate = foresim_default_peak_rate(FORESIM_TRAINER_FOLLOWING),
                  .is_unscored = true};
    char *settings = text_of("--steps %" PRIu64 " --radius %g --unknown %s%s", t.total_steps,
                             o->radius, o->enter_unknown ? "enter" : "avoid", strrchr(saved, ','));
    t.settings = settings;
    must(foresim_trainer_create_following(planner, &config, &t.trainer));

    training_begin(&t, context, o);
    note("%s: is from release 1.0, so this model counts cells, learns no site and is untested",
         t.checkpoint);
    foresim_plan *plan = site_plan(data->sites, planner);
    while (training_continues(&t))
        follow_batch(&t, plan, data->demos[0], o->seed);
    must(foresim_planner_save_file(planner, o->out));
    training_end(&t);
    training_report(&t, o, "held_out", json_null());
    foresim_plan_destroy(plan);
    foresim_trainer_destroy(t.trainer);
    free(settings);
    return planner;
}

static void write_outputs(const site *s, foresim_planner *planner)
{
    const options *o = s->options;
    if (o->lanes) {
        foresim_plan *plan = site_plan(s, planner);
        draw_lanes(s, plan, o->seed, o->lanes);
        foresim_plan_destroy(plan);
    }
    if (o->costmap)
        write_costmap(s, planner, o->costmap);
}

int run_train_costs(foresim_context *context, const options *o)
{
    const data_set data = read_data_set(context, o);
    char *saved = note_of_following_run(context, o);
    foresim_planner *planner =
        saved ? finish_following(context, o, &data, saved) : study(context, o, &data);

    for (size_t i = 0; i < data.count; i++) {
        write_outputs(&data.sites[i], planner);
        foresim_demos_destroy(data.demos[i]);
        site_close(&data.sites[i]);
    }
    foresim_planner_destroy(planner);
    free((void *)data.demos);
    free(data.sites);
    free(saved);
    return EXIT_SUCCESS;
}
