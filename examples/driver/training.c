#include "training.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    SECONDS_BETWEEN_CHECKPOINTS = 60,
    BAR_WIDTH = 24
};

static volatile sig_atomic_t received_signal;

static void remember_signal(int number)
{
    received_signal = number;
}

static double now(void)
{
    struct timespec time;
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

uint64_t digest_of(uint64_t digest, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof digest) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        digest = foresim_seed(digest, word);
    }
    return digest;
}

uint64_t digest_of_rooms(const rooms *r)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < r->count; i++) {
        const foresim_room_contents c = contents_of(r->list[i]);
        digest = digest_of(digest, c.cells, sizeof *c.cells * 2 * c.cell_count);
        digest = digest_of(digest, c.object_boxes, sizeof *c.object_boxes * 6 * c.object_count);
        digest = digest_of(digest, c.object_flags, sizeof *c.object_flags * c.object_count);
        digest = digest_of(digest, c.walls, sizeof *c.walls * 4 * c.wall_count);
        const double settings[] = {c.kind, c.grid_step, c.camera_height};
        digest = digest_of(digest, settings, sizeof settings);
        for (size_t object = 0; object < c.object_count; object++)
            digest = digest_of(digest, c.object_types[object], strlen(c.object_types[object]) + 1);
    }
    return digest;
}

static bool is_model(foresim_context *context, const char *path)
{
    foresim_archive *archive = NULL;
    foresim_archive_load_file(context, path, &archive);
    const char *format = foresim_archive_value(archive, "format");
    const bool ours = format && strncmp(format, "foresim/", strlen("foresim/")) == 0;
    foresim_archive_destroy(archive);
    return ours;
}

static void check_writable(foresim_context *context, const options *o)
{
    struct stat out;
    const bool exists = stat(o->out, &out) == 0;
    if (exists ? !S_ISREG(out.st_mode) : o->out[strlen(o->out) - 1] == '/')
        fail("%s: is a folder or a device; --out names the model's file", o->out);
    /* A slip of the hand must not cost a room or a data set. */
    if (exists && out.st_size > 0 && !is_model(context, o->out))
        fail("%s: is not a foresim model, so it will not be replaced; move or delete it", o->out);
    char *copy = text_of("%s", o->out);
    char *folder = text_of("%s/.", dirname(copy));
    if (access(folder, W_OK) != 0)
        fail("%s: cannot write: %s", o->out, strerror(errno));
    free(folder);
    free(copy);
}

static void restore(const training *t, foresim_context *context)
{
    foresim_archive *archive;
    must(foresim_archive_load_file(context, t->checkpoint, &archive));
    const char *saved = foresim_archive_value(archive, "note");
    if (!saved)
        fail("%s: is not the checkpoint of a training command", t->checkpoint);
    if (strcmp(saved, t->settings) != 0)
        fail("%s: belongs to the run '%s', but this run is '%s'", t->checkpoint, saved,
             t->settings);
    if (foresim_trainer_restore(t->trainer, archive) != FORESIM_OK)
        fail("%s: %s", t->checkpoint, foresim_last_error());
    foresim_archive_destroy(archive);
}

char *checkpoint_path(const options *o)
{
    return text_of("%s.checkpoint", o->out);
}

static void prepare_checkpoints(training *t, foresim_context *context, const options *o)
{
    t->checkpoint = checkpoint_path(o);
    const bool exists = access(t->checkpoint, F_OK) == 0;
    if (o->resume && !exists)
        fail("%s: there is no such checkpoint; the run has finished or never began", t->checkpoint);
    if (!o->resume && exists)
        fail("%s: holds an unfinished run; add --resume to go on, or delete it", t->checkpoint);
    if (o->resume)
        restore(t, context);

    struct sigaction action = {.sa_handler = remember_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

void training_refresh(training *t)
{
    must(foresim_trainer_get_progress(t->trainer, &t->progress, sizeof t->progress));
    if (t->total_steps > 0)
        t->done = fmin(1, (double)t->progress.steps / (double)t->total_steps);
}

void training_begin(training *t, foresim_context *context, const options *o)
{
    check_writable(context, o);
    if (o->command != COMMAND_DEMO)
        prepare_checkpoints(t, context, o);
    training_refresh(t);
    t->first_step = t->progress.steps;
    t->started = t->saved = now();
}

/* A bar on a terminal; elsewhere a line for each tenth, which a log can hold. */
static void show_progress(training *t)
{
    const double done = t->done;
    const double time = now();
    if (t->first_done == 0)
        t->first_done = done;
    char score[48] = "";
    if (!t->is_unscored)
        (void)snprintf(score, sizeof score, ", training %s %.1f%%",
                       t->progress.accuracy > 0 ? "accuracy" : "success", 100 * t->score);
    if (!isatty(STDERR_FILENO)) {
        if ((int)(10 * done) > t->tenths_reported)
            note("%s: %.0f%% done%s", t->title, 100 * done, score);
        t->tenths_reported = (int)(10 * done);
        return;
    }
    if (done < 1 && (time - t->drawn < 0.1 || done <= t->first_done))
        return;
    t->drawn = time;
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < done * BAR_WIDTH ? '#' : '.';
    const double left = done < 1 ? (1 - done) * (time - t->started) / (done - t->first_done) : 0;
    (void)fprintf(stderr, "\r%-7s [%s] %3.0f%%%s, %.0f s left\033[K%s", t->title, bar, 100 * done,
                  score, left, done < 1 ? "" : "\n");
}

bool training_continues(training *t)
{
    if (t->done >= 1)
        return false;
    const int stop = received_signal;
    if (t->checkpoint && (stop || now() - t->saved > SECONDS_BETWEEN_CHECKPOINTS)) {
        must(foresim_trainer_save_file(t->trainer, t->settings, t->checkpoint));
        t->saved = now();
    }
    if (stop) {
        if (isatty(STDERR_FILENO))
            (void)fputc('\n', stderr);
        note("stopped at %.0f%%; saved %s. Repeat the command with --resume to go on.",
             100 * t->done, t->checkpoint);
        _Exit(128 + stop);
    }
    return true;
}

void training_update(training *t)
{
    const uint64_t earlier = t->is_ppo ? t->progress.updates : t->progress.batches;
    const float rate =
        foresim_learning_rate(t->peak_rate, earlier, t->progress.steps, t->total_steps);
    const foresim_status status =
        (t->is_ppo ? foresim_trainer_learn : foresim_trainer_apply)(t->trainer, rate);
    if (status == FORESIM_ERROR_NUMERIC)
        note("batch %" PRIu64 ": %s", t->progress.batches, foresim_last_error());
    must(status == FORESIM_ERROR_NUMERIC ? foresim_trainer_discard(t->trainer) : status);

    const bool first = t->progress.steps == t->first_step;
    training_refresh(t);
    const double latest = t->progress.accuracy + t->progress.success;
    t->score += (first ? 1 : 0.05) * (latest - t->score);
    show_progress(t);
}

void training_step(training *t, foresim_status (*step)(foresim_trainer *trainer, double *done))
{
    must(step(t->trainer, &t->done));
    training_refresh(t);
    show_progress(t);
}

void training_end(training *t)
{
    t->seconds = now() - t->started;
    if (t->checkpoint)
        (void)remove(t->checkpoint);
    free(t->checkpoint);
}

void training_report(const training *t, const options *o, const char *key, json_t *score)
{
    if (o->json && o->command != COMMAND_DEMO)
        print_json(json_pack("{s:{s:I,s:I,s:f,s:O}}", "summary", "steps",
                             (json_int_t)t->progress.steps, "updates",
                             (json_int_t)t->progress.updates, "seconds", t->seconds, key, score));
    else if (o->command != COMMAND_DEMO)
        printf("Trained for %" PRIu64 " steps in %.1f s, and saved %s\n", t->progress.steps,
               t->seconds, o->out);
    json_decref(score);
}
