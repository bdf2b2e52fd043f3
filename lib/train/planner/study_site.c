/* A study's part for one site: learning its fields, and testing those and its tracks. */
#include "costs/tracks.h"
#include "train/planner/study.h"

static const double field_strengths[] = {0, 0.25, 0.5, 1, 1.5};
static const double track_shares[] = {0, 0.5, 1};

typedef struct site_update {
    const fs_study *self;
    size_t site, update;
} site_update;

static fs_site_learner *learner_of(const fs_study *self, size_t site, size_t member)
{
    fs_site_learner *learner = &self->learners[member];
    learner->site = self->irl.planner->sites.list[site];
    learner->site.values = self->fields + member * self->most_cells * FS_SITE_CHANNELS;
    return learner;
}

static void begin_site(const fs_study_source *s, size_t member, const fs_site_learner *learner)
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
    const fs_study *self = u->self;
    const fs_study_source *s = &self->sources[u->site];
    const fs_site_learner *learner = learner_of(self, u->site, member);
    if (u->update == 0)
        begin_site(s, member, learner);

    fs_irl_loss *irl = fs_irl_trainer_begin_shard(&self->irl, member);
    irl->network = fs_cost_network_member(&self->irl.planner->network, member);
    irl->pass.gradient = NULL;
    irl->site = &learner->site;
    irl->d_site = learner->gradient;
    for (size_t i = 0; i < FS_TRIPS_A_BATCH; i++)
        fs_study_draw_trip(s, member, irl);
    fs_site_learner_step(learner, irl->totals.length, s->demos->length,
                         1 - (double)u->update / (double)self->updates);
}

static void learn_site(fs_study *self, size_t site, size_t update)
{
    foresim_trainer *trainer = &self->irl.trainer;
    fs_parallel_for(trainer->object.context, learn_site_for_member,
                    &(site_update){self, site, update}, self->members);
    trainer->progress.steps += self->members * FS_TRIPS_A_BATCH;
}

static size_t field_test_count(const fs_study *self)
{
    return FS_COUNT(field_strengths) * self->members;
}

static size_t track_test_count(const fs_study *self)
{
    return FS_COUNT(track_shares) * self->members;
}

/* Blend in the tracks of the trips that a member may learn from; with `self->members`, of all. */
static void blend_tracks(const fs_study *self, const fs_study_source *s, size_t member,
                         double share, const fs_site *site)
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
static void try_site(const fs_study *self, size_t site, size_t test, double fields, double tracks)
{
    const size_t member = test % self->members;
    const fs_study_source *s = &self->sources[site];
    const fs_site *learned = &learner_of(self, site, member)->site;
    fs_site trial = *learned;
    trial.values = self->trial;
    fs_site_clear(&trial);
    fs_site_add_scaled(&trial, learned, fields);
    if (tracks > 0)
        blend_tracks(self, s, member, tracks, &trial);
    fs_probe_set(&s->probe, self->irl.planner, member, 1, &trial);
    fs_probe_measure(&s->probe, s->demos, &s->folds, member,
                     fs_study_distances(self, site, test / self->members));
}

static void test_fields(const fs_study *self, size_t site, size_t test)
{
    try_site(self, site, test, field_strengths[test / self->members], 0);
    if (test + 1 == field_test_count(self))
        self->findings[FS_FIELD_STRENGTH] =
            (real)fs_choose_strength(field_strengths, FS_COUNT(field_strengths),
                                     fs_study_distances(self, site, 0), 1)
                .strength;
}

static void test_tracks(const fs_study *self, size_t site, size_t test)
{
    const double field_strength = (double)self->findings[FS_FIELD_STRENGTH];
    try_site(self, site, test, field_strength, track_shares[test / self->members]);
    if (test + 1 < track_test_count(self))
        return;

    const fs_verdict verdict = fs_choose_strength(track_shares, FS_COUNT(track_shares),
                                                  fs_study_distances(self, site, 0), 1);
    foresim_planner *planner = self->irl.planner;
    const fs_site *stored = &planner->sites.list[site];
    fs_site_clear(stored);
    for (size_t member = 0; member < self->members; member++)
        fs_site_add_scaled(stored, &learner_of(self, site, member)->site,
                           field_strength / (double)self->members);
    if (verdict.is_clear)
        blend_tracks(self, &self->sources[site], self->members, verdict.strength, stored);
    fs_planner_refresh(planner);
    self->findings[FS_OUR_DISTANCE] +=
        (real)(verdict.is_clear ? verdict.at_strength : verdict.at_none);
}

size_t fs_study_site_steps(const fs_study *self)
{
    return self->updates + field_test_count(self) + track_test_count(self);
}

void fs_study_site(fs_study *self, size_t site, size_t step)
{
    if (step < self->updates)
        learn_site(self, site, step);
    else if (step < self->updates + field_test_count(self))
        test_fields(self, site, step - self->updates);
    else
        test_tracks(self, site, step - self->updates - field_test_count(self));
}
