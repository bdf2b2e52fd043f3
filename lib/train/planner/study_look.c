/* A study's first part: learning and testing the look. */
#include "train/planner/study.h"

#include <foresim/recipe.h>

/*
 * The most that the look's peak rate times its updates may be. With more, the network carries over
 * worse to other maps. With less, it falls short of strong habits, such as hugging walls.
 */
#define LOOK_RATE_BUDGET 1.2

static const double look_strengths[] = {0, 0.25, 0.5, 1};

/* Each site as often as its share of the trips' length. */
static const fs_study_source *draw_source(const fs_study *self, fs_random *random)
{
    const fs_study_source *s = self->sources;
    double left = fs_random_between(random, 0, self->evidence);
    while (s + 1 < self->sources + self->count && (left -= s->demos->length) > 0)
        s++;
    return s;
}

static void learn_look_for_member(void *argument, size_t member)
{
    const fs_study *self = argument;
    fs_irl_loss *irl = fs_irl_trainer_begin_shard(&self->irl, member);
    irl->network = fs_cost_network_member(&self->irl.planner->network, member);
    for (size_t i = 0; i < FS_TRIPS_A_BATCH; i++)
        fs_study_draw_trip(draw_source(self, &irl->random), member, irl);
}

static void learn_look(fs_study *self, size_t update)
{
    foresim_trainer *trainer = &self->irl.trainer;
    fs_parallel_for(trainer->object.context, learn_look_for_member, self, self->members);
    trainer->progress.steps += self->members * FS_TRIPS_A_BATCH;
    const double peak_rate = fmin(foresim_default_peak_rate(FORESIM_TRAINER_FOLLOWING),
                                  LOOK_RATE_BUDGET / (double)self->updates);
    const float rate = foresim_learning_rate(peak_rate, 5 * update, update, self->updates);
    if (fs_irl_trainer_sum_shards(&self->irl, self->members, self->evidence) &&
        foresim_trainer_apply(trainer, rate) != FORESIM_OK)
        foresim_trainer_discard(trainer);
}

static size_t look_test_count(const fs_study *self)
{
    return self->count * FS_COUNT(look_strengths) * self->members;
}

static void test_look(const fs_study *self, size_t test)
{
    const size_t member = test % self->members;
    const size_t strength = test / self->members % FS_COUNT(look_strengths);
    const size_t site = test / self->members / FS_COUNT(look_strengths);
    const fs_study_source *s = &self->sources[site];
    foresim_planner *planner = self->irl.planner;
    fs_probe_set(&s->probe, planner, member, look_strengths[strength], NULL);
    fs_probe_measure(&s->probe, s->demos, &s->folds, member,
                     fs_study_distances(self, site, strength));
    if (test + 1 < look_test_count(self))
        return;

    const fs_verdict verdict =
        fs_choose_strength(look_strengths, FS_COUNT(look_strengths), self->distances, self->count);
    for (size_t each = 0; each < self->members; each++)
        fs_cost_network_scale_member(&planner->network, planner->weights, each, verdict.strength);
    fs_planner_refresh(planner);
    self->findings[FS_TESTED_TRIPS] = (real)verdict.trips;
    self->findings[FS_SHORTEST_DISTANCE] = (real)verdict.at_none;
    self->findings[FS_OUR_DISTANCE] = planner->sites.count > 0 ? 0 : (real)verdict.at_strength;
}

size_t fs_study_look_steps(const fs_study *self)
{
    return self->updates + look_test_count(self);
}

void fs_study_look(fs_study *self, size_t step)
{
    if (step < self->updates)
        learn_look(self, step);
    else
        test_look(self, step - self->updates);
}
