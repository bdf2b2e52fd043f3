#include "train/mapper/rehearsal.h"

#include "base/status.h"

#define CLIP 1

/* A class's range is this quantile of the farthest distance at which each object was seen. */
#define RANGE_QUANTILE 0.8
#define RANGE_STEP 0.06

/* A note serves the classes whose range is within this factor of its own. */
#define RANGE_TOLERANCE 1.25

/*
 * Other homes and other detectors lack many of the objects. So some draws hide a part of the
 * classes, and the predictor learns to fall back on what is left, or on geometry alone.
 */
#define HIDING_CHANCE 0.4

enum {
    CLASS_DRAWS = 8,  /* In a batch. One more trains the target that stands for any class. */
    ZEROS_A_ZERO = 4, /* Most labels are 0. One in so many is drawn, and counts for them all. */
    TRIES_A_PLACE = 32
};

static const foresim_hindsight_config defaults = {.replay_size = 1 << 17};

foresim_status foresim_hindsight_config_init(foresim_hindsight_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

fs_model fs_rehearsal_describe(const foresim_trainer *trainer)
{
    const fs_rehearsal *self = (const fs_rehearsal *)trainer;
    fs_model model = fs_predictor_model(self->predictor);
    fs_model_add_number(&model, "seed", self->config.seed);
    fs_model_add_tensors(&model, &self->replay.tensors, self->replay.entries);
    fs_model_add_tensors(&model, &self->range_tensors, self->seen_ranges);
    return model;
}

/* Nothing is derived from a predictor's weights. */
void fs_rehearsal_refresh(foresim_trainer *trainer)
{
    (void)trainer;
}

static const fs_method method = {
    .name = "hindsight", .describe = fs_rehearsal_describe, .refresh = fs_rehearsal_refresh};

foresim_status fs_rehearsal_draft(fs_rehearsal *draft, const fs_method *own_method,
                                  foresim_predictor *predictor,
                                  const foresim_hindsight_config *config)
{
    FS_REQUIRE(predictor);
    *draft = (fs_rehearsal){.predictor = predictor, .config = defaults};
    if (config)
        FS_TRY(fs_struct_read("config", &draft->config, sizeof draft->config, config));
    FS_REQUIRE_FIELD(&draft->config, replay_size, 1, 1 << 24);
    draft->trainer =
        fs_trainer_draft(own_method, &predictor->object, predictor->tensors.length, CLIP);
    /* The products are too small for BLIS to pay. */
    draft->trainer.kernels = *fs_kernels_for(predictor->object.context);
    fs_adam *adam = &draft->trainer.adam;
    adam->groups[adam->group_count++] =
        (fs_weight_group){predictor->weights, predictor->log_ranges};
    adam->groups[adam->group_count++] =
        (fs_weight_group){predictor->weights + predictor->log_ranges, predictor->head.targets};
    fs_place_replay_declare(&draft->replay, draft->config.replay_size, predictor->names.count);
    fs_tensors_add(&draft->range_tensors, "seen_ranges", "", (size_t[4]){predictor->head.targets});
    return FORESIM_OK;
}

void fs_rehearsal_lay_out(void *handle, fs_arena *arena)
{
    fs_rehearsal *self = handle;
    fs_trainer_lay_out(&self->trainer, arena);
    fs_place_replay_lay_out(&self->replay, arena);
    FS_TAKE(arena, self->seen_ranges, self->range_tensors.length, 1);
    fs_spatial_head_lay_out(&self->predictor->head, &self->head, arena);
    FS_TAKE(arena, self->shown, self->replay.classes, 1);
}

void fs_rehearsal_begin(fs_rehearsal *self)
{
    fs_copy(self->seen_ranges, self->predictor->weights + self->predictor->log_ranges,
            self->range_tensors.length);
}

foresim_status foresim_trainer_create_hindsight(foresim_predictor *predictor,
                                                const foresim_hindsight_config *config,
                                                foresim_trainer **trainer)
{
    FS_REQUIRE(trainer);
    fs_rehearsal draft;
    FS_TRY(fs_rehearsal_draft(&draft, &method, predictor, config));
    fs_rehearsal *created =
        fs_object_create(predictor->object.context, &draft, sizeof draft, fs_rehearsal_lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    fs_rehearsal_begin(created);
    *trainer = &created->trainer;
    return FORESIM_OK;
}

static void follow_quantile(real *estimate, double value, double quantile, double step)
{
    *estimate += (real)(step * (quantile - (value < (double)*estimate)));
}

static void measure_ranges(const fs_rehearsal *self, const foresim_mapper *mapper)
{
    const fs_landmarks *landmarks = &mapper->landmarks;
    for (const fs_landmark *l = landmarks->list; l < fs_landmarks_end(landmarks); l++) {
        if (l->evidence < FS_CONFIRMED || l->first_step <= mapper->state.looked_back_at)
            continue;
        const double value = log(mapper->config.cell_size * (double)l->farthest);
        const int32_t known = mapper->class_of[l->class_index];
        if (known >= 0)
            follow_quantile(&self->seen_ranges[known], value, RANGE_QUANTILE, RANGE_STEP);
        /* A class that is new to the predictor is taken to be of middling size. */
        follow_quantile(&self->seen_ranges[fs_any_target(self->predictor)], value, 0.5,
                        RANGE_STEP / 10);
    }
}

void fs_rehearsal_store(fs_rehearsal *self, foresim_mapper *mapper)
{
    fs_place_replay_store(&self->replay, &mapper->notes, &self->trainer.successes);
    measure_ranges(self, mapper);
    self->trainer.progress.steps += mapper->state.grid.step - mapper->state.looked_back_at;
    mapper->notes.count = 0;
    mapper->state.looked_back_at = mapper->state.grid.step;
}

foresim_status foresim_trainer_look_back(foresim_trainer *trainer, foresim_mapper *mapper)
{
    FS_TRY(fs_trainer_check_method(trainer, &method));
    FS_REQUIRE(mapper);
    fs_rehearsal *self = (fs_rehearsal *)trainer;
    if (mapper->predictor != self->predictor)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "the mapper was made from another predictor");
    if (!mapper->config.take_notes)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "the mapper was made with take_notes 0");
    fs_label_notes(mapper);
    fs_rehearsal_store(self, mapper);
    return FORESIM_OK;
}

static void choose_shown(const fs_rehearsal *self, size_t class_index, fs_random *random)
{
    const foresim_predictor *predictor = self->predictor;
    const bool hides = fs_random_chance(random, HIDING_CHANCE);
    /* Small things go first, as in a scanned home; and then any class may be missing. */
    const double smallest = hides ? fs_random_between(random, 0, FS_LONGEST_RANGE * 0.75) : 0;
    const double kept = hides ? fs_random_between(random, 0, 2) : 1;
    const real least = (real)log(smallest + 1e-9);
    for (size_t i = 0; i < self->replay.classes; i++)
        self->shown[i] = !hides || (predictor->weights[predictor->log_ranges + i] > least &&
                                    fs_random_chance(random, kept));
    self->shown[class_index] = 0;
}

/* Add the gradient of one head's target, on places labelled for one class. Returns their loss. */
static double learn_class(fs_rehearsal *self, const fs_pass *pass, size_t target,
                          size_t class_index, fs_random *random)
{
    const fs_spatial_head *head = &self->predictor->head;
    const fs_place_replay *replay = &self->replay;
    const size_t held = (size_t)fmin((double)self->trainer.successes, (double)replay->capacity);
    const double range = fs_predictor_range(self->predictor, class_index);
    const real share = 1 / (real)(FS_SPATIAL_BATCH * CLASS_DRAWS * ZEROS_A_ZERO);
    choose_shown(self, class_index, random);

    real labels[FS_SPATIAL_BATCH];
    real weights[FS_SPATIAL_BATCH];
    size_t count = 0;
    for (size_t try = 0; try < (size_t)TRIES_A_PLACE * FS_SPATIAL_BATCH && count < FS_SPATIAL_BATCH;
         try++) {
        const size_t index = fs_random_below(random, held);
        const double ratio = fs_place_replay_range(replay, index) / range;
        if (ratio > RANGE_TOLERANCE || ratio * RANGE_TOLERANCE < 1)
            continue;
        const uint8_t label = fs_place_replay_label(replay, index, class_index);
        if (label == FS_NO_LABEL || (label == 0 && fs_random_below(random, ZEROS_A_ZERO) > 0))
            continue;
        fs_place_replay_describe(replay, index, self->shown,
                                 self->head.places + count * head->ground.pitch);
        labels[count] = (real)label / FS_SURE_LABEL;
        weights[count++] = share * (real)(label == 0 ? ZEROS_A_ZERO : 1);
    }
    if (count == 0)
        return 0;
    fs_spatial_head_aim(head, pass, &self->head, target);
    return fs_spatial_head_learn(head, pass, &self->head, target, labels, weights, count);
}

void fs_rehearse(fs_rehearsal *self)
{
    foresim_trainer *trainer = &self->trainer;
    const foresim_predictor *predictor = self->predictor;
    const fs_spatial_head *head = &predictor->head;
    const fs_pass pass = {
        .kernels = &trainer->kernels, .weights = predictor->weights, .gradient = trainer->gradient};
    /* Counted from the top, to keep clear of the streams that tours are seeded from. */
    fs_random random = fs_random_stream(self->config.seed, ~trainer->progress.batches);
    fs_zero(trainer->gradient, trainer->weight_count);
    double loss = 0;
    for (size_t draw = 0; trainer->successes > 0 && draw <= CLASS_DRAWS; draw++) {
        const size_t class_index = fs_random_below(&random, self->replay.classes);
        const size_t target = draw < CLASS_DRAWS ? class_index : fs_any_target(predictor);
        loss += learn_class(self, &pass, target, class_index, &random);
    }
    pass.kernels->add_scaled(trainer->gradient + head->context, self->decay,
                             predictor->weights + head->context,
                             head->sets * head->context_size * FS_SPATIAL_UNITS);
    for (size_t i = 0; i < head->targets; i++)
        trainer->gradient[predictor->log_ranges + i] =
            predictor->weights[predictor->log_ranges + i] - self->seen_ranges[i];
    trainer->progress.imagination_loss = trainer->progress.loss = loss;
    trainer->progress.batches++;
    trainer->has_gradient = true;
}

foresim_status foresim_trainer_rehearse(foresim_trainer *trainer)
{
    FS_TRY(fs_trainer_check_method(trainer, &method));
    fs_rehearse((fs_rehearsal *)trainer);
    return FORESIM_OK;
}
