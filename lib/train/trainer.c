#include "train/trainer.h"

#include "base/status.h"

#define CHECKPOINT_KIND "checkpoint"
#define NOTE_KEY "note"

enum {
    MAX_NOTE_LENGTH = 1 << 20,
    MAX_LEARNING_RATE = 10
};

/* The counters that a checkpoint keeps. */
enum {
    BATCHES,
    STEPS,
    UPDATES,
    SUCCESSES,
    COUNTERS
};

static const char *const counter_names[COUNTERS] = {"batches", "steps", "updates", "successes"};

foresim_trainer fs_trainer_draft(const fs_method *method, fs_object *held, size_t weight_count,
                                 float clip)
{
    foresim_trainer draft = {
        .object.held = held,
        .method = method,
        .kernels = fs_training_kernels_for(held->context),
        .weight_count = weight_count,
        .adam.clip = (double)clip,
    };
    fs_tensors_add(&draft.moments, "adam", ".mean", (size_t[4]){weight_count});
    fs_tensors_add(&draft.moments, "adam", ".variance", (size_t[4]){weight_count});
    return draft;
}

void fs_trainer_lay_out(foresim_trainer *trainer, fs_arena *arena)
{
    FS_TAKE(arena, trainer->gradient, trainer->weight_count, 1);
    FS_TAKE(arena, trainer->adam.mean, trainer->weight_count, 2);
    if (trainer->adam.mean)
        trainer->adam.variance = trainer->adam.mean + trainer->weight_count;
}

foresim_status fs_trainer_check_method(const foresim_trainer *trainer, const fs_method *method)
{
    FS_REQUIRE(trainer);
    if (trainer->method != method)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "trainer was made for %s, expected %s",
                       trainer->method->name, method->name);
    return FORESIM_OK;
}

void foresim_trainer_destroy(foresim_trainer *trainer)
{
    fs_object_release(trainer);
}

static foresim_status check_between_batches(const foresim_trainer *trainer)
{
    FS_REQUIRE(trainer);
    if (trainer->batch_under_way)
        return FS_FAIL(FORESIM_ERROR_STATE,
                       "a batch is under way: finish it with a backward pass, or discard it");
    return FORESIM_OK;
}

static foresim_status check_has_gradient(const foresim_trainer *trainer)
{
    FS_TRY(check_between_batches(trainer));
    if (!trainer->has_gradient)
        return FS_FAIL(FORESIM_ERROR_STATE, "no gradient is waiting: compute or set one first");
    return FORESIM_OK;
}

size_t foresim_trainer_gradient_length(const foresim_trainer *trainer)
{
    return trainer ? trainer->weight_count : 0;
}

foresim_status foresim_trainer_get_gradient(const foresim_trainer *trainer, float *gradient,
                                            size_t length)
{
    FS_TRY(check_has_gradient(trainer));
    FS_REQUIRE_BUFFER(gradient, length, trainer->weight_count);
    fs_to_floats(gradient, trainer->gradient, length);
    return FORESIM_OK;
}

foresim_status foresim_trainer_set_gradient(foresim_trainer *trainer, const float *gradient,
                                            size_t length)
{
    FS_TRY(check_between_batches(trainer));
    FS_REQUIRE_BUFFER(gradient, length, trainer->weight_count);
    FS_TRY(fs_check_finite("gradient", gradient, length));
    fs_from_floats(trainer->gradient, gradient, length);
    trainer->has_gradient = true;
    return FORESIM_OK;
}

foresim_status foresim_trainer_discard(foresim_trainer *trainer)
{
    FS_REQUIRE(trainer);
    trainer->batch_under_way = trainer->has_gradient = trainer->has_successes = false;
    return FORESIM_OK;
}

static void weights_changed(foresim_trainer *trainer)
{
    trainer->has_gradient = trainer->has_successes = false;
    trainer->method->refresh(trainer);
}

foresim_status fs_check_learning_rate(float learning_rate)
{
    return fs_check_range("learning_rate", (double)learning_rate, 0, MAX_LEARNING_RATE);
}

foresim_status foresim_trainer_apply(foresim_trainer *trainer, float learning_rate)
{
    FS_TRY(check_has_gradient(trainer));
    FS_TRY(fs_check_learning_rate(learning_rate));
    if (!fs_adam_update(&trainer->adam, &trainer->kernels, trainer->gradient,
                        (double)learning_rate))
        return FS_FAIL(FORESIM_ERROR_NUMERIC,
                       "the gradient or its norm is not finite; the update was skipped");
    weights_changed(trainer);
    return FORESIM_OK;
}

foresim_status foresim_trainer_get_progress(const foresim_trainer *trainer,
                                            foresim_progress *progress, size_t size)
{
    FS_REQUIRE(trainer);
    foresim_progress current = trainer->progress;
    current.updates = trainer->adam.updates;
    return fs_struct_write("progress", progress, size, &current, sizeof current);
}

/* Every random draw in training derives from the seed and the batch's number: no more to keep. */
static fs_model describe_checkpoint(const foresim_trainer *trainer)
{
    fs_model model = trainer->method->describe(trainer);
    fs_model_add_text(&model, "model", model.kind);
    fs_model_add_tensors(&model, &trainer->moments, trainer->adam.mean);
    model.kind = CHECKPOINT_KIND;
    return model;
}

static foresim_status describe_for_saving(const foresim_trainer *trainer, const char *note,
                                          fs_model *model)
{
    FS_TRY(check_between_batches(trainer));
    if (trainer->has_gradient)
        return FS_FAIL(FORESIM_ERROR_STATE, "a gradient is waiting: apply or discard it first");
    *model = describe_checkpoint(trainer);
    if (note) {
        FS_TRY(fs_check_text("note", note, MAX_NOTE_LENGTH));
        fs_model_add_text(model, NOTE_KEY, note);
    }
    const uint64_t counters[COUNTERS] = {trainer->progress.batches, trainer->progress.steps,
                                         trainer->adam.updates, trainer->successes};
    for (size_t i = 0; i < COUNTERS; i++)
        fs_model_add_number(model, counter_names[i], counters[i]);
    return FORESIM_OK;
}

foresim_status foresim_trainer_save(const foresim_trainer *trainer, const char *note, void *bytes,
                                    size_t capacity, size_t *size)
{
    fs_model model;
    FS_TRY(describe_for_saving(trainer, note, &model));
    return fs_model_save(&model, bytes, capacity, size);
}

foresim_status foresim_trainer_save_file(const foresim_trainer *trainer, const char *note,
                                         const char *path)
{
    fs_model model;
    FS_TRY(describe_for_saving(trainer, note, &model));
    return fs_model_save_file(&model, path);
}

/* A checkpoint leaves out a setting that is off, so one that the trainer lacks differs too. */
static foresim_status check_no_other_setting(const foresim_archive *checkpoint,
                                             const fs_model *model)
{
    for (size_t i = 0; foresim_archive_key(checkpoint, i); i++) {
        const char *key = foresim_archive_key(checkpoint, i);
        bool is_known = fs_model_has_entry(model, key) || strcmp(key, NOTE_KEY) == 0;
        for (size_t counter = 0; counter < COUNTERS; counter++)
            is_known = is_known || strcmp(key, counter_names[counter]) == 0;
        if (!is_known)
            return FS_FAIL(FORESIM_ERROR_FORMAT, "was saved with %s %s, which this trainer lacks",
                           key, foresim_archive_value(checkpoint, key));
    }
    return FORESIM_OK;
}

foresim_status fs_trainer_restore(foresim_trainer *trainer, const foresim_archive *checkpoint)
{
    const fs_model model = describe_checkpoint(trainer);
    FS_TRY(fs_model_expect_kind(checkpoint, CHECKPOINT_KIND));
    FS_TRY(fs_model_match_entries(checkpoint, &model));
    FS_TRY(check_no_other_setting(checkpoint, &model));
    uint64_t counters[COUNTERS];
    for (size_t i = 0; i < COUNTERS; i++)
        FS_TRY(fs_model_read_number(checkpoint, counter_names[i], &counters[i]));
    FS_TRY(fs_model_read_tensors(checkpoint, &model));

    trainer->progress = (foresim_progress){.batches = counters[BATCHES], .steps = counters[STEPS]};
    trainer->adam.updates = counters[UPDATES];
    trainer->successes = counters[SUCCESSES];
    weights_changed(trainer);
    return FORESIM_OK;
}

foresim_status foresim_trainer_restore(foresim_trainer *trainer, const foresim_archive *checkpoint)
{
    FS_TRY(check_between_batches(trainer));
    FS_REQUIRE(checkpoint);
    const fs_method *method = trainer->method;
    return (method->restore ? method->restore : fs_trainer_restore)(trainer, checkpoint);
}
