/* Making a study, and taking its steps in order. */
#include "train/planner/study.h"

#include "base/status.h"
#include "planner/planner_file.h"

enum {
    MOST_DEMOS = 1024,
    WINDOW = 128
};

static const foresim_study_config defaults = {.draws = 2000};

foresim_status foresim_study_config_init(foresim_study_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static fs_model describe(const foresim_trainer *trainer)
{
    const fs_study *self = (const fs_study *)trainer;
    fs_model model = fs_planner_describe(self->irl.planner);
    fs_model_add_number(&model, "draws", self->config.draws);
    fs_model_add_number(&model, "seed", self->config.seed);
    fs_model_add_number(&model, "trips", self->trips);
    fs_model_add_tensors(&model, &self->state, self->findings);
    return model;
}

static foresim_status restore(foresim_trainer *trainer, const foresim_archive *checkpoint)
{
    FS_TRY(fs_sites_match(checkpoint, &((fs_study *)trainer)->irl.planner->sites));
    return fs_trainer_restore(trainer, checkpoint);
}

static const fs_method method = {
    .name = "study", .describe = describe, .refresh = fs_irl_trainer_refresh, .restore = restore};

static void lay_out(void *handle, fs_arena *arena)
{
    fs_study *self = handle;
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
    const fs_study *self = handle;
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

static void plan_study(fs_study *draft)
{
    const bool has_sites = draft->irl.planner->sites.count > 0;
    for (size_t i = 0; i < draft->count; i++) {
        draft->trips += draft->given[i]->count;
        draft->evidence += draft->given[i]->length;
        if (has_sites)
            draft->most_cells =
                fs_max(draft->most_cells, fs_box_area(draft->given[i]->grid.bounds));
    }
    const size_t batch = draft->members * FS_TRIPS_A_BATCH;
    draft->updates = ((size_t)draft->config.draws + batch - 1) / batch;
    fs_tensors_add(&draft->state, "findings", "", (size_t[4]){FS_FINDINGS});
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
    fs_study draft = {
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
    fs_study *created = fs_object_create(planner->object.context, &draft, sizeof draft, lay_out);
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

static size_t step_count(const fs_study *self)
{
    return fs_study_look_steps(self) + self->irl.planner->sites.count * fs_study_site_steps(self);
}

static void take_step(fs_study *self, size_t step)
{
    const size_t look_steps = fs_study_look_steps(self);
    const size_t site_steps = fs_study_site_steps(self);
    if (step < look_steps)
        fs_study_look(self, step);
    else
        fs_study_site(self, (step - look_steps) / site_steps, (step - look_steps) % site_steps);
}

foresim_status foresim_trainer_study(foresim_trainer *trainer, double *done)
{
    FS_TRY(fs_trainer_check_method(trainer, &method));
    fs_study *self = (fs_study *)trainer;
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
    const fs_study *self = (const fs_study *)trainer;
    if (trainer->progress.batches < step_count(self))
        return FS_FAIL(FORESIM_ERROR_STATE, "the study has not ended");
    const double trips = (double)self->findings[FS_TESTED_TRIPS];
    const foresim_held_out found = {
        .trips = (uint32_t)fmin(fmax(trips, 0), UINT32_MAX),
        .ours = trips > 0 ? (double)self->findings[FS_OUR_DISTANCE] / trips : 0,
        .shortest = trips > 0 ? (double)self->findings[FS_SHORTEST_DISTANCE] / trips : 0};
    return fs_struct_write("held_out", held_out, size, &found, sizeof found);
}
