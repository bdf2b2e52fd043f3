/*
 * Practice in simulated houses. On a tour, a robot searches for one class after another until it
 * has inspected the whole house, so that hindsight can label nearly every note.
 */
#include "base/status.h"
#include "sim/robot/robot.h"
#include "train/mapper/rehearsal.h"

#include <foresim/recipe.h>

#define PEAK_RATE 0.005
#define DECAY 1e-5

/* Once a house has been searched for one class, the next has at most this share of its range. */
#define CLOSER_SHARE 0.8

#define MAP_SIZE 60 /* Metres: enough for any house, and less to allocate. */

enum {
    TOURISTS = 8, /* The tours in a step, and so the most threads that can share it. */
    UPDATES_A_TOUR = 64,
    NOTES_A_TOUR = 1024, /* About as many as a tour stores. */
    TARGET_TRIES = 16
};

typedef struct tourist {
    foresim_robot *robot;
    foresim_mapper *mapper;
    foresim_status status;
} tourist;

typedef struct practice {
    fs_rehearsal rehearsal;
    foresim_practice_config config;
    size_t room_count;
    uint64_t fingerprint; /* Of the rooms. */
    tourist tourists[TOURISTS];

    fs_tensors counter;
    real *tours_done;
} practice;

static const foresim_practice_config defaults = {.tours = 800};

foresim_status foresim_practice_config_init(foresim_practice_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static fs_model describe(const foresim_trainer *trainer)
{
    const practice *self = (const practice *)trainer;
    fs_model model = fs_rehearsal_describe(trainer);
    fs_model_add_number(&model, "tours", self->config.tours);
    fs_model_add_number(&model, "rooms", self->fingerprint);
    fs_model_add_tensors(&model, &self->counter, self->tours_done);
    return model;
}

static const fs_method method = {
    .name = "practice", .describe = describe, .refresh = fs_rehearsal_refresh};

static void lay_out(void *handle, fs_arena *arena)
{
    practice *self = handle;
    fs_rehearsal_lay_out(&self->rehearsal, arena);
    FS_TAKE(arena, self->tours_done, 1, 1);
}

static void finish(void *handle)
{
    practice *self = handle;
    for (size_t i = 0; i < TOURISTS; i++) {
        foresim_mapper_destroy(self->tourists[i].mapper);
        foresim_robot_destroy(self->tourists[i].robot);
    }
}

static foresim_status create_tourist(foresim_predictor *predictor, foresim_room *const *rooms,
                                     size_t room_count, tourist *t)
{
    foresim_mapper_config config;
    FS_TRY(foresim_robot_create(predictor->object.context, NULL, rooms, room_count, &t->robot));
    FS_TRY(foresim_robot_mapper_config(t->robot, &config, sizeof config));
    config.take_notes = 1;
    config.size = MAP_SIZE;
    FS_TRY(foresim_mapper_create(predictor, &config, &t->mapper));
    for (size_t i = 0; i < config.class_count; i++)
        if (t->mapper->class_of[i] >= 0)
            return FORESIM_OK;
    return FS_FAIL(FORESIM_ERROR_ARGUMENT, "the rooms hold no object of the predictor's classes");
}

foresim_status foresim_trainer_create_practice(foresim_predictor *predictor,
                                               const foresim_practice_config *config,
                                               foresim_room *const *rooms, size_t room_count,
                                               foresim_trainer **trainer)
{
    FS_REQUIRE(trainer);
    practice draft = {.config = defaults, .room_count = room_count};
    if (config)
        FS_TRY(fs_struct_read("config", &draft.config, sizeof draft.config, config));
    FS_REQUIRE_FIELD(&draft.config, tours, 1, 1 << 24);
    foresim_hindsight_config hindsight;
    FS_TRY(foresim_hindsight_config_init(&hindsight, sizeof hindsight));
    hindsight.seed = draft.config.seed;
    hindsight.replay_size =
        (uint32_t)fmin(hindsight.replay_size, (double)NOTES_A_TOUR * draft.config.tours);
    FS_TRY(fs_rehearsal_draft(&draft.rehearsal, &method, predictor, &hindsight));
    draft.rehearsal.decay = (real)DECAY;
    fs_tensors_add(&draft.counter, "tours_done", "", (size_t[4]){1});

    practice *created = fs_object_create(predictor->object.context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    created->rehearsal.trainer.object.finish = finish;
    fs_rehearsal_begin(&created->rehearsal);
    for (size_t i = 0; i < TOURISTS; i++) {
        const foresim_status status =
            create_tourist(predictor, rooms, room_count, &created->tourists[i]);
        if (status != FORESIM_OK) {
            fs_object_release(created);
            return status;
        }
    }
    for (size_t i = 0; i < room_count; i++)
        created->fingerprint = foresim_seed(created->fingerprint, rooms[i]->fingerprint);
    *trainer = &created->rehearsal.trainer;
    return FORESIM_OK;
}

static bool has_seen(const foresim_mapper *mapper, size_t class_index)
{
    const fs_landmarks *landmarks = &mapper->landmarks;
    for (const fs_landmark *l = landmarks->list; l < fs_landmarks_end(landmarks); l++)
        if (l->class_index == class_index)
            return true;
    return false;
}

static double range_of(const foresim_mapper *mapper, int32_t class_index)
{
    return fs_predictor_range(mapper->predictor, fs_mapper_head_target(mapper, class_index));
}

/* Search for a class that has not been seen, and whose range is under `limit`. False if none is
 * drawn. */
static bool search_anew(foresim_mapper *mapper, double limit, fs_random *random)
{
    for (size_t try = 0; try < TARGET_TRIES; try++) {
        const size_t target = fs_random_below(random, mapper->names.count);
        if (!has_seen(mapper, target) && range_of(mapper, (int32_t)target) < limit)
            return foresim_mapper_search(mapper, (int32_t)target) == FORESIM_OK;
    }
    return false;
}

static foresim_status tour(const practice *self, const tourist *t, uint64_t number)
{
    fs_random random = fs_random_stream(self->config.seed, number);
    foresim_mapper *mapper = t->mapper;
    FS_TRY(foresim_mapper_reset(mapper));
    const size_t room = fs_random_below(&random, self->room_count);
    const foresim_status status = fs_robot_begin_tour(t->robot, room, fs_random_bits(&random));
    if (status != FORESIM_OK) /* The robot does not fit in this room. */
        return status == FORESIM_ERROR_UNSOLVABLE ? FORESIM_OK : status;

    double limit = HUGE_VAL;
    bool goes_on = search_anew(mapper, limit, &random);
    for (uint32_t outcome = FORESIM_RUNNING; goes_on && outcome == FORESIM_RUNNING;) {
        foresim_senses senses;
        foresim_advice advice;
        FS_TRY(foresim_robot_sense(t->robot, &senses, sizeof senses));
        FS_TRY(foresim_mapper_step(mapper, &senses, &advice, sizeof advice));
        /* Once a target is seen, or is nowhere, the rest of its search teaches nothing. */
        if (mapper->state.search.round > 0)
            limit = CLOSER_SHARE * range_of(mapper, mapper->target);
        if (advice.state != FORESIM_MAPPER_SEARCHING || mapper->state.search.round > 0)
            goes_on = search_anew(mapper, limit, &random);
        else
            FS_TRY(foresim_robot_drive(t->robot, &advice, &outcome));
    }
    fs_label_notes(mapper);
    return FORESIM_OK;
}

/* The counter may come from a file. */
static size_t tours_done(const practice *self)
{
    return (size_t)fmin(fmax((double)*self->tours_done, 0), self->config.tours);
}

static void run_tour(void *handle, size_t index)
{
    practice *self = handle;
    tourist *t = &self->tourists[index];
    t->status = tour(self, t, tours_done(self) + index);
}

static foresim_status take_step(practice *self)
{
    foresim_trainer *trainer = &self->rehearsal.trainer;
    const size_t first = tours_done(self);
    const size_t count = fs_min(TOURISTS, self->config.tours - first);
    fs_parallel_for(trainer->object.context, run_tour, self, count);
    for (size_t i = 0; i < count; i++)
        if (self->tourists[i].status != FORESIM_OK)
            return FS_FAIL(self->tourists[i].status, "tour %zu could not be driven", first + i);
    for (size_t i = 0; i < count; i++)
        fs_rehearsal_store(&self->rehearsal, self->tourists[i].mapper);
    *self->tours_done = (real)(first + count);

    const uint64_t total = (uint64_t)UPDATES_A_TOUR * self->config.tours;
    for (uint64_t done = UPDATES_A_TOUR * first;
         trainer->successes > 0 && done < UPDATES_A_TOUR * (first + count); done++) {
        const float rate = foresim_learning_rate(PEAK_RATE, trainer->adam.updates, done, total);
        fs_rehearse(&self->rehearsal);
        FS_TRY(foresim_trainer_apply(trainer, rate));
    }
    return FORESIM_OK;
}

foresim_status foresim_trainer_practise(foresim_trainer *trainer, double *done)
{
    FS_TRY(fs_trainer_check_method(trainer, &method));
    practice *self = (practice *)trainer;
    if (tours_done(self) < self->config.tours)
        FS_TRY(take_step(self));
    if (done)
        *done = (double)tours_done(self) / self->config.tours;
    return tours_done(self) < self->config.tours ? FORESIM_IN_PROGRESS : FORESIM_OK;
}
