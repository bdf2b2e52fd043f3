/*
 * ForesimLearner2D: learns a grid's costs from a trail, one piece at a time. New weights make the
 * terrain price every move again, so a copy of the planner learns, and the script says when the
 * grid gets its weights.
 */
#include "grid.h"

#include <foresim/train.h>
#include <math.h>
#include <stdlib.h>

enum {
    PIECE = 64,  /* Points in a piece of the trail. */
    PIECES = 64, /* The ring of pieces, one of which is being filled. */
    REACH = 12   /* How many cells away a new network sees walls. */
};
static const double spacing = 0.8; /* The least distance between points, in cells. */

typedef struct learner {
    gd_instance instance;
    foresim_planner *student;
    foresim_trainer *trainer;
    uint64_t planner_version, terrain_version; /* Of the grid, for the student and the trail. */

    double trail[PIECES * PIECE][2];
    size_t point_count; /* Including those that the ring has overwritten. */
    uint64_t step_count;
} learner;

static gd_grid *grid_of(const learner *self)
{
    return (gd_grid *)self->instance.partner;
}

/* ---- The student ---- */

/* A copy of a planner that has a network, or else an untrained one. */
static foresim_status make_student(const foresim_planner *original, foresim_planner **student)
{
    foresim_costs_config config;
    GD_TRY(foresim_planner_get_costs_config(original, &config, sizeof config));
    if (config.hidden == 0) {
        GD_TRY(foresim_costs_config_init(&config, sizeof config));
        config.reach = REACH;
        return foresim_planner_create_costs(gd_context, &config, student);
    }
    size_t size;
    GD_TRY(foresim_planner_save(original, NULL, 0, &size));
    void *bytes = malloc(size);
    if (!bytes)
        return GD_OUT_OF_MEMORY;
    foresim_status status = foresim_planner_save(original, bytes, size, &size);
    if (status >= 0)
        status = foresim_planner_load(gd_context, bytes, size, student);
    free(bytes);
    return status;
}

static foresim_status prepare(gd_grid *grid, foresim_planner **student, foresim_trainer **trainer)
{
    GD_TRY(gd_grid_check_set_up(grid));
    foresim_following_config config;
    GD_TRY(foresim_following_config_init(&config, sizeof config));
    config.shards = 1;
    GD_TRY(make_student(grid->planner, student));
    GD_TRY(foresim_trainer_create_following(*student, &config, trainer));

    foresim_planner *twin = NULL; /* So that the student's weights will fit the grid's planner. */
    GD_TRY(make_student(*student, &twin));
    return gd_grid_set_planner(grid, twin);
}

static void release(void *self)
{
    foresim_trainer_destroy(((learner *)self)->trainer);
    foresim_planner_destroy(((learner *)self)->student);
}

static foresim_status set_grid(gd_call_frame *call)
{
    learner *self = call->self;
    gd_grid *grid = call->in[0].instance;
    foresim_planner *student = NULL;
    foresim_trainer *trainer = NULL;
    foresim_status status = prepare(grid, &student, &trainer);
    if (status < 0) {
        foresim_trainer_destroy(trainer);
        foresim_planner_destroy(student);
        return status;
    }
    release(self);
    self->student = student;
    self->trainer = trainer;
    self->planner_version = grid->planner_version;
    self->point_count = 0;
    return FORESIM_OK;
}

static foresim_status apply(gd_call_frame *call)
{
    const learner *self = call->self;
    gd_grid *grid = grid_of(self);
    if (self->planner_version != grid->planner_version)
        return GD_FAIL(STATE, "the grid has since been given other costs; call set_grid() again");
    size_t count = foresim_planner_weight_count(self->student);
    float *weights = calloc(count, sizeof *weights);
    if (!weights)
        return GD_OUT_OF_MEMORY;
    foresim_status status = foresim_planner_get_weights(self->student, weights, count);
    if (status >= 0)
        status = foresim_planner_set_weights(grid->planner, weights, count);
    free(weights);
    return status;
}

/* ---- The trail ---- */

static foresim_status clear_trail(gd_call_frame *call)
{
    ((learner *)call->self)->point_count = 0;
    return FORESIM_OK;
}

/* A trail means nothing on a map of another size or place. */
static void drop_stale_trail(learner *self)
{
    if (self->terrain_version != grid_of(self)->terrain_version)
        self->point_count = 0;
    self->terrain_version = grid_of(self)->terrain_version;
}

static foresim_status add_trail_position(gd_call_frame *call)
{
    learner *self = call->self;
    drop_stale_trail(self);
    double *point = self->trail[self->point_count % GD_COUNT(self->trail)];
    const double *last = self->trail[(self->point_count - 1) % GD_COUNT(self->trail)];
    gd_level_point(&grid_of(self)->level, call->in[0].position, point);
    if (self->point_count == 0 || hypot(point[0] - last[0], point[1] - last[1]) >= spacing)
        self->point_count++;
    return FORESIM_OK;
}

static foresim_status learn(gd_call_frame *call)
{
    learner *self = call->self;
    double learning_rate = call->in[0].real;
    GD_TRY(gd_check_range("learning_rate", learning_rate, 0, 1));
    drop_stale_trail(self);
    size_t finished = self->point_count / PIECE;
    if (finished == 0)
        return FORESIM_OK;

    size_t kept = finished < PIECES - 1 ? finished : PIECES - 1;
    size_t age = (size_t)(foresim_seed(0, self->step_count++) % kept);
    const double *piece = self->trail[(finished - 1 - age) % PIECES * PIECE];
    const size_t size = PIECE;
    foresim_status status =
        foresim_trainer_follow(self->trainer, grid_of(self)->plan, piece, 2 * size, &size, 1);
    if (status != FORESIM_OK)
        return status;
    call->out.flag = true;
    return foresim_trainer_apply(self->trainer, (float)learning_rate);
}

/* ---- The class ---- */

static const gd_method methods[] = {
    {GD_SET_UP(set_grid), {GD_OBJECT("grid", "ForesimGrid2D")}},
    {GD_ACTION(add_trail_position), {GD_ARGUMENT("position", VECTOR2)}},
    {GD_ACTION(clear_trail), GD_NO_ARGUMENTS},
    {GD_METHOD(learn, BOOL), {GD_OPTIONAL("learning_rate", FLOAT, 0.01)}},
    {GD_ACTION(apply), GD_NO_ARGUMENTS},
};

const gd_class gd_learner_class = {
    .name = "ForesimLearner2D",
    .size = sizeof(learner),
    .check_set_up = gd_check_has_grid,
    .release = release,
    .methods = methods,
    .method_count = GD_COUNT(methods),
};
