/*
 * Inverse reinforcement learning on whole sets of logs, from the first update to a tested model.
 *
 * A study is a fixed sequence of steps, so the count of batches says where it stands:
 *
 *     learn the look        The network alone, on every site. Were the sites learned with it, they
 *                           would explain the trips first, and nothing would carry over.
 *     test the look         At several strengths; then scale the network to the one chosen.
 *     for each site:
 *         learn the site    Its fields, on top of the network.
 *         test the fields   At several strengths.
 *         test the tracks   In place of more and more of the fields. They are used only if they
 *                           clearly help. Then store the ensemble's mean, as it was chosen.
 */
#include "base/status.h"
#include "costs/tracks.h"
#include "planner/planner_file.h"
#include "train/planner/inverse_rl.h"
#include "train/planner/site_learning.h"
#include "train/planner/validation.h"

#include <foresim/recipe.h>

enum {
    MOST_DEMOS = 1024,
    WINDOW = 128,
    TRIPS_A_BATCH = 4 /* For each member. */
};

/*
 * The most that the look's peak rate times its updates may be. With more, the network carries over
 * worse to other maps. With less, it falls short of strong habits, such as hugging walls.
 */
#define LOOK_RATE_BUDGET 1.2

static const double look_strengths[] = {0, 0.25, 0.5, 1};
static const double field_strengths[] = {0, 0.25, 0.5, 1, 1.5};
static const double track_shares[] = {0, 0.5, 1};

/* What the tests have found so far. */
enum {
    FIELD_STRENGTH, /* Of the site whose turn it is. */
    TESTED_TRIPS,
    OUR_DISTANCE, /* This and the next are sums over the tested trips. */
    SHORTEST_DISTANCE,
    FINDINGS
};

typedef struct source {
    foresim_demos *demos;
    fs_folds folds;
    fs_probe probe;
} source;

typedef struct study {
    fs_irl_trainer irl;
    foresim_study_config config;
    foresim_demos *const *given; /* Only while the handle is being made. */
    size_t count, trips, members, updates;
    source *sources;
    double evidence; /* The length of all trips, in cells. */

    size_t most_cells;         /* Of any site. */
    fs_site_learner *learners; /* [members], for the site whose turn it is. */
    real *trial;  /* [most_cells][FS_SITE_CHANNELS]: the version of it that is being tested. */
    real *visits; /* [most_cells][FS_MAX_MOVES], for its tracks. */

    fs_tensors state; /* The three below, as a checkpoint names them. */
    real *findings;   /* [FINDINGS] */
    real *distances;  /* [count][FS_MOST_STRENGTHS][FS_MOST_TESTED_TRIPS] */
    real *fields;     /* [members][most_cells][FS_SITE_CHANNELS] */
} study;

static const foresim_study_config defaults = {.draws = 2000};

foresim_status foresim_study_config_init(foresim_study_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static fs_model describe(const foresim_trainer *trainer)
{
    const study *self = (const study *)trainer;
    fs_model model = fs_planner_describe(self->irl.planner);
    fs_model_add_number(&model, "draws", self->config.draws);
    fs_model_add_number(&model, "seed", self->config.seed);
    fs_model_add_number(&model, "trips", self->trips);
    fs_model_add_tensors(&model, &self->state, self->findings);
    return model;
}

static foresim_status restore(foresim_trainer *trainer, const foresim_archive *checkpoint)
{
    FS_TRY(fs_sites_match(checkpoint, &((study *)trainer)->irl.planner->sites));
    return fs_trainer_restore(trainer, checkpoint);
}

static const fs_method method = {
    .name = "study", .describe = describe, .refresh = fs_irl_trainer_refresh, .restore = restore};

static void lay_out(void *handle, fs_arena *arena)
{
    study *self = handle;
    fs_irl_trainer_lay_out(&self->irl, arena, false);
    FS_TAKE(arena, self->sources, self->count, 1);
    for (size_t i = 0; i < self->count; i++) {
        fs_folds folds;
        if (!FS_TAKE(arena, folds.order, self->given[i]->count, 1))
            continue;
        fs_folds_deal(&folds, self->given[i]->count, self->members,
                      foresim_seed(self->config.seed, i));
        self->sources[i].folds = folds;
    }
    FS_TAKE(arena, self->learners, self->members, 1);
    for (size_t i = 0; i < self->members; i++)
        fs_site_learner_lay_out(self->learners ? &self->learners[i] : &(fs_site_learner){0}, arena,
                                self->most_cells);
    FS_TAKE(arena, self->trial, self->most_cells, FS_SITE_CHANNELS);
    FS_TAKE(arena, self->visits, self->most_cells, FS_MAX_MOVES);
    if (FS_TAKE(arena, self->findings, self->state.length, 1)) {
        self->distances = self->findings + self->state.entries[1].offset;
        self->fields = self->distances + self->state.entries[1].count;
    }
}

static void finish(void *handle)
{
    const study *self = handle;
    for (size_t i = 0; i < self->count; i++) {
        fs_probe_destroy(&self->sources[i].probe);
        foresim_demos_destroy(self->sources[i].demos);
    }
}

static foresim_status check_fit(const foresim_planner *planner, foresim_demos *const *demos,
                                size_t count)
{
    const fs_layers *first = &demos[0]->grid;
    if (first->moves != planner->moves || first->channels != planner->network.channels)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "the demos' maps have other moves or channels than the planner");
    if (planner->front.scale > 0)
        return FS_FAIL(FORESIM_ERROR_UNSUPPORTED,
                       "a planner with a front end learns from images, not from logs");
    const double cell_size = planner->network.cell_size;
    for (size_t i = 0; i < count; i++)
        if (cell_size > 0 ? fs_block_side(&demos[i]->grid, cell_size) > 1 : demos[i]->side > 1)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "the planner's cell_size is %s, but demos[%zu] has cells of %s m",
                           FS_DECIMAL(cell_size), i, FS_DECIMAL(demos[i]->grid.frame.resolution));
    bool has_their_sites = planner->sites.count == count;
    for (size_t i = 0; has_their_sites && i < count; i++) {
        const fs_site *site = &planner->sites.list[i];
        has_their_sites = memcmp(&site->bounds, &demos[i]->grid.bounds, sizeof(fs_box)) == 0 &&
                          fs_distance(fs_frame_on_map(&site->frame, demos[i]->grid.frame.origin),
                                      (fs_point){0, 0}) < 0.5;
    }
    if (planner->sites.count > 0 && !has_their_sites)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "the planner's sites are not those of the demos");
    return FORESIM_OK;
}

/* The loss takes memory for the square of its window, so that is no wider than the sites need. */
static uint32_t window_for(foresim_demos *const *demos, size_t count)
{
    size_t widest = 0;
    for (size_t i = 0; i < count; i++) {
        const fs_box bounds = demos[i]->grid.bounds;
        widest = fs_max(widest, fs_max(fs_box_width(bounds), fs_box_height(bounds)));
    }
    return (uint32_t)fs_min(WINDOW, widest / FS_SPAN_A_WINDOW + FS_LEAST_WINDOW);
}

static void plan_study(study *draft)
{
    const bool has_sites = draft->irl.planner->sites.count > 0;
    for (size_t i = 0; i < draft->count; i++) {
        draft->trips += draft->given[i]->count;
        draft->evidence += draft->given[i]->length;
        if (has_sites)
            draft->most_cells =
                fs_max(draft->most_cells, fs_box_area(draft->given[i]->grid.bounds));
    }
    const size_t batch = draft->members * TRIPS_A_BATCH;
    draft->updates = ((size_t)draft->config.draws + batch - 1) / batch;
    fs_tensors_add(&draft->state, "findings", "", (size_t[4]){FINDINGS});
    fs_tensors_add(&draft->state, "distances", "",
                   (size_t[4]){draft->count, FS_MOST_STRENGTHS, FS_MOST_TESTED_TRIPS});
    if (has_sites)
        fs_tensors_add(&draft->state, "members", ".fields",
                       (size_t[4]){draft->members, draft->most_cells, FS_SITE_CHANNELS});
}

foresim_status foresim_trainer_create_study(foresim_planner *planner,
                                            const foresim_study_config *config,
                                            foresim_demos *const *demos, size_t count,
                                            foresim_trainer **trainer)
{
    FS_TRY(fs_planner_check_kind(planner, false));
    FS_TRY(fs_demos_check_list(demos, count, MOST_DEMOS));
    FS_REQUIRE(trainer);
    study draft = {
        .config = defaults, .given = demos, .count = count, .members = planner->network.members};
    if (config)
        FS_TRY(fs_struct_read("config", &draft.config, sizeof draft.config, config));
    FS_REQUIRE_FIELD(&draft.config, draws, 1, 1e9);
    draft.irl.config = (foresim_following_config){.shards = (uint32_t)fs_max(draft.members, 1),
                                                  .window = window_for(demos, count),
                                                  .clip = 1,
                                                  .seed = draft.config.seed};
    FS_TRY(fs_irl_trainer_draft(&draft.irl, &method, planner));
    FS_TRY(check_fit(planner, demos, count));
    plan_study(&draft);
    draft.irl.trainer.object.finish = finish;
    study *created = fs_object_create(planner->object.context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    foresim_status status = FORESIM_OK;
    for (size_t i = 0; i < count && status == FORESIM_OK; i++) {
        created->sources[i].demos = fs_object_retain(demos[i]);
        status = fs_probe_create(&created->sources[i].probe, planner, demos[i]);
    }
    if (status == FORESIM_OK)
        *trainer = &created->irl.trainer;
    else
        fs_object_release(created);
    return status;
}

/* Add a random trip that the member may learn from. */
static void draw_trip(const source *s, size_t member, fs_irl_loss *irl)
{
    size_t place;
    do
        place = fs_random_below(&irl->random, s->demos->count);
    while (fs_folds_hold_out(&s->folds, place, member));
    const size_t trip = s->folds.order[place];
    fs_irl_loss_add(irl, &s->demos->grid, 1, s->demos->points + s->demos->firsts[trip],
                    fs_demos_trip_size(s->demos, trip));
}

/* Each site as often as its share of the trips' length. */
static const source *draw_source(const study *self, fs_random *random)
{
    const source *s = self->sources;
    double left = fs_random_between(random, 0, self->evidence);
    while (s + 1 < self->sources + self->count && (left -= s->demos->length) > 0)
        s++;
    return s;
}

static void learn_look_for_member(void *argument, size_t member)
{
    const study *self = argument;
    fs_irl_loss *irl = fs_irl_trainer_begin_shard(&self->irl, member);
    irl->network = fs_cost_network_member(&self->irl.planner->network, member);
    for (size_t i = 0; i < TRIPS_A_BATCH; i++)
        draw_trip(draw_source(self, &irl->random), member, irl);
}

static void learn_look(study *self, size_t update)
{
    foresim_trainer *trainer = &self->irl.trainer;
    fs_parallel_for(trainer->object.context, learn_look_for_member, self, self->members);
    trainer->progress.steps += self->members * TRIPS_A_BATCH;
    const double peak_rate = fmin(foresim_default_peak_rate(FORESIM_TRAINER_FOLLOWING),
                                  LOOK_RATE_BUDGET / (double)self->updates);
    const float rate = foresim_learning_rate(peak_rate, 5 * update, update, self->updates);
    if (fs_irl_trainer_sum_shards(&self->irl, self->members, self->evidence) &&
        foresim_trainer_apply(trainer, rate) != FORESIM_OK)
        foresim_trainer_discard(trainer);
}

static real *distances_of(const study *self, size_t site, size_t strength)
{
    return self->distances + (site * FS_MOST_STRENGTHS + strength) * FS_MOST_TESTED_TRIPS;
}

static size_t look_test_count(const study *self)
{
    return self->count * FS_COUNT(look_strengths) * self->members;
}

static void test_look(const study *self, size_t test)
{
    const size_t member = test % self->members;
    const size_t strength = test / self->members % FS_COUNT(look_strengths);
    const size_t site = test / self->members / FS_COUNT(look_strengths);
    const source *s = &self->sources[site];
    foresim_planner *planner = self->irl.planner;
    fs_probe_set(&s->probe, planner, member, look_strengths[strength], NULL, 0);
    fs_probe_measure(&s->probe, s->demos, &s->folds, member, distances_of(self, site, strength));
    if (test + 1 < look_test_count(self))
        return;

    const fs_verdict verdict =
        fs_choose_strength(look_strengths, FS_COUNT(look_strengths), self->distances, self->count);
    for (size_t each = 0; each < self->members; each++)
        fs_cost_network_scale_member(&planner->network, planner->weights, each, verdict.strength);
    fs_planner_refresh(planner);
    self->findings[TESTED_TRIPS] = (real)verdict.trips;
    self->findings[SHORTEST_DISTANCE] = (real)verdict.at_none;
    self->findings[OUR_DISTANCE] = planner->sites.count > 0 ? 0 : (real)verdict.at_strength;
}

typedef struct site_update {
    const study *self;
    size_t site, update;
} site_update;

static fs_site_learner *learner_of(const study *self, size_t site, size_t member)
{
    fs_site_learner *learner = &self->learners[member];
    learner->site = self->irl.planner->sites.list[site];
    learner->site.values = self->fields + member * self->most_cells * FS_SITE_CHANNELS;
    return learner;
}

static void begin_site(const source *s, size_t member, const fs_site_learner *learner)
{
    fs_site_clear(&learner->site);
    fs_site_draw_outline(&learner->site, &s->demos->grid);
    for (size_t place = 0; place < s->demos->count; place++) {
        const size_t trip = s->folds.order[place];
        if (!fs_folds_hold_out(&s->folds, place, member))
            fs_site_learner_visit(learner, s->demos->points + s->demos->firsts[trip],
                                  fs_demos_trip_size(s->demos, trip));
    }
}

static void learn_site_for_member(void *argument, size_t member)
{
    const site_update *u = argument;
    const study *self = u->self;
    const source *s = &self->sources[u->site];
    const fs_site_learner *learner = learner_of(self, u->site, member);
    if (u->update == 0)
        begin_site(s, member, learner);

    fs_irl_loss *irl = fs_irl_trainer_begin_shard(&self->irl, member);
    irl->network = fs_cost_network_member(&self->irl.planner->network, member);
    irl->pass.gradient = NULL;
    irl->site = &learner->site;
    irl->d_site = learner->gradient;
    for (size_t i = 0; i < TRIPS_A_BATCH; i++)
        draw_trip(s, member, irl);
    fs_site_learner_step(learner, irl->totals.length, s->demos->length,
                         1 - (double)u->update / (double)self->updates);
}

static void learn_site(study *self, size_t site, size_t update)
{
    foresim_trainer *trainer = &self->irl.trainer;
    fs_parallel_for(trainer->object.context, learn_site_for_member,
                    &(site_update){self, site, update}, self->members);
    trainer->progress.steps += self->members * TRIPS_A_BATCH;
}

static size_t field_test_count(const study *self)
{
    return FS_COUNT(field_strengths) * self->members;
}

static size_t track_test_count(const study *self)
{
    return FS_COUNT(track_shares) * self->members;
}

static size_t site_test_count(const study *self)
{
    return field_test_count(self) + track_test_count(self);
}

/* Blend in the tracks of the trips that a member may learn from; with `self->members`, of all. */
static void blend_tracks(const study *self, const source *s, size_t member, double share,
                         const fs_site *site)
{
    const fs_tracks tracks = {site->bounds, self->visits};
    fs_tracks_clear(&tracks);
    for (size_t place = 0; place < s->demos->count; place++) {
        const size_t trip = s->folds.order[place];
        if (!fs_folds_hold_out(&s->folds, place, member))
            fs_tracks_add_trip(&tracks, s->demos->points + s->demos->firsts[trip],
                               fs_demos_trip_size(s->demos, trip));
    }
    fs_tracks_blend_into(&tracks, share, site);
}

/* Test one member's site with its fields and its tracks at these strengths. */
static void try_site(const study *self, size_t site, size_t test, double fields, double tracks)
{
    const size_t member = test % self->members;
    const source *s = &self->sources[site];
    const fs_site *learned = &learner_of(self, site, member)->site;
    fs_site trial = *learned;
    trial.values = self->trial;
    fs_site_clear(&trial);
    fs_site_add_scaled(&trial, learned, fields);
    if (tracks > 0)
        blend_tracks(self, s, member, tracks, &trial);
    fs_probe_set(&s->probe, self->irl.planner, member, 1, &trial, 1);
    fs_probe_measure(&s->probe, s->demos, &s->folds, member,
                     distances_of(self, site, test / self->members));
}

static void test_fields(const study *self, size_t site, size_t test)
{
    try_site(self, site, test, field_strengths[test / self->members], 0);
    if (test + 1 == field_test_count(self))
        self->findings[FIELD_STRENGTH] =
            (real)fs_choose_strength(field_strengths, FS_COUNT(field_strengths),
                                     distances_of(self, site, 0), 1)
                .strength;
}

static void test_tracks(const study *self, size_t site, size_t test)
{
    const double field_strength = (double)self->findings[FIELD_STRENGTH];
    try_site(self, site, test, field_strength, track_shares[test / self->members]);
    if (test + 1 < track_test_count(self))
        return;

    const fs_verdict verdict =
        fs_choose_strength(track_shares, FS_COUNT(track_shares), distances_of(self, site, 0), 1);
    foresim_planner *planner = self->irl.planner;
    const fs_site *stored = &planner->sites.list[site];
    fs_site_clear(stored);
    for (size_t member = 0; member < self->members; member++)
        fs_site_add_scaled(stored, &learner_of(self, site, member)->site,
                           field_strength / (double)self->members);
    if (verdict.is_clear)
        blend_tracks(self, &self->sources[site], self->members, verdict.strength, stored);
    fs_planner_refresh(planner);
    self->findings[OUR_DISTANCE] +=
        (real)(verdict.is_clear ? verdict.at_strength : verdict.at_none);
}

static size_t step_count(const study *self)
{
    return self->updates + look_test_count(self) +
           self->irl.planner->sites.count * (self->updates + site_test_count(self));
}

static void take_step(study *self, size_t step)
{
    const size_t look_steps = self->updates + look_test_count(self);
    const size_t site_steps = self->updates + site_test_count(self);
    const size_t site = step < look_steps ? 0 : (step - look_steps) / site_steps;
    const size_t own = step < look_steps ? step : (step - look_steps) % site_steps;
    if (step < look_steps && own < self->updates)
        learn_look(self, own);
    else if (step < look_steps)
        test_look(self, own - self->updates);
    else if (own < self->updates)
        learn_site(self, site, own);
    else if (own < self->updates + field_test_count(self))
        test_fields(self, site, own - self->updates);
    else
        test_tracks(self, site, own - self->updates - field_test_count(self));
}

foresim_status foresim_trainer_study(foresim_trainer *trainer, double *done)
{
    FS_TRY(fs_trainer_check_method(trainer, &method));
    study *self = (study *)trainer;
    uint64_t *steps_taken = &trainer->progress.batches;
    if (*steps_taken < step_count(self)) {
        take_step(self, (size_t)*steps_taken);
        ++*steps_taken;
    }
    if (done)
        *done = fmin(1, (double)*steps_taken / (double)step_count(self));
    return *steps_taken < step_count(self) ? FORESIM_IN_PROGRESS : FORESIM_OK;
}

foresim_status foresim_trainer_get_held_out(const foresim_trainer *trainer,
                                            foresim_held_out *held_out, size_t size)
{
    FS_TRY(fs_trainer_check_method(trainer, &method));
    const study *self = (const study *)trainer;
    if (trainer->progress.batches < step_count(self))
        return FS_FAIL(FORESIM_ERROR_STATE, "the study has not ended");
    const double trips = (double)self->findings[TESTED_TRIPS];
    const foresim_held_out found = {
        .trips = (uint32_t)fmin(fmax(trips, 0), UINT32_MAX),
        .ours = trips > 0 ? (double)self->findings[OUR_DISTANCE] / trips : 0,
        .shortest = trips > 0 ? (double)self->findings[SHORTEST_DISTANCE] / trips : 0};
    return fs_struct_write("held_out", held_out, size, &found, sizeof found);
}
