#include "imagine/imagination.h"

#include "base/status.h"

#define KIND "imagination"

/* A policy that has the same seed draws its first weights from stream 0. */
enum {
    WEIGHTS_STREAM = 1
};

static const foresim_imagination_config defaults = {
    .state_size = FS_DEFAULT_STATE_SIZE,
    .key_size = FS_DEFAULT_KEY_SIZE,
    .layer_size = FS_DEFAULT_LAYER_SIZE,
    .bottleneck_size = FS_DEFAULT_BOTTLENECK_SIZE,
};

foresim_status foresim_imagination_config_init(foresim_imagination_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static void lay_out(void *handle, fs_arena *arena)
{
    foresim_imagination *imagination = handle;
    FS_TAKE(arena, imagination->weights, imagination->tensors.length, 1);
}

foresim_status foresim_imagination_create(foresim_context *context,
                                          const foresim_imagination_config *config,
                                          foresim_imagination **imagination)
{
    FS_REQUIRE(context);
    FS_REQUIRE(imagination);
    foresim_imagination draft = {.config = defaults};
    foresim_imagination_config *c = &draft.config;
    FS_TRY(fs_struct_read("config", c, sizeof *c, config));
    FS_REQUIRE_FIELD(c, state_size, 1, FS_MAX_STATE_SIZE);
    FS_REQUIRE_FIELD(c, goal_size, 0, FS_MAX_GOAL_SIZE);
    FS_REQUIRE_FIELD(c, key_size, 1, FS_MAX_KEY_SIZE);
    FS_REQUIRE_FIELD(c, layer_size, 1, FS_MAX_IMAGINER_LAYER);
    FS_REQUIRE_FIELD(c, bottleneck_size, 1, FS_MAX_IMAGINER_LAYER);

    draft.attention = fs_attention_declare(&draft.tensors, c->state_size, c->key_size);
    draft.imaginer_start = draft.tensors.length;
    draft.imaginer = fs_imaginer_declare(&draft.tensors, c->state_size, c->goal_size, c->layer_size,
                                         c->bottleneck_size);
    foresim_imagination *created = fs_object_create(context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    fs_random random = fs_random_stream(c->seed, WEIGHTS_STREAM);
    fs_attention_randomise(&created->attention, created->weights, &random);
    fs_imaginer_randomise(&created->imaginer, created->weights, &random);
    *imagination = created;
    return FORESIM_OK;
}

void foresim_imagination_destroy(foresim_imagination *imagination)
{
    fs_object_release(imagination);
}

foresim_status foresim_imagination_get_config(const foresim_imagination *imagination,
                                              foresim_imagination_config *config, size_t size)
{
    FS_REQUIRE(imagination);
    return fs_struct_write("config", config, size, &imagination->config,
                           sizeof imagination->config);
}

size_t foresim_imagination_weight_count(const foresim_imagination *imagination)
{
    return imagination ? imagination->tensors.length : 0;
}

foresim_status foresim_imagination_get_weights(const foresim_imagination *imagination,
                                               float *weights, size_t length)
{
    FS_REQUIRE(imagination);
    FS_REQUIRE_BUFFER(weights, length, imagination->tensors.length);
    fs_to_floats(weights, imagination->weights, length);
    return FORESIM_OK;
}

foresim_status foresim_imagination_set_weights(foresim_imagination *imagination,
                                               const float *weights, size_t length)
{
    FS_REQUIRE(imagination);
    FS_REQUIRE_BUFFER(weights, length, imagination->tensors.length);
    FS_TRY(fs_check_finite("weights", weights, length));
    fs_from_floats(imagination->weights, weights, length);
    imagination->revision++;
    return FORESIM_OK;
}

foresim_status foresim_imagination_set_tensor(foresim_imagination *imagination, const char *name,
                                              const float *values, size_t length)
{
    FS_REQUIRE(imagination);
    const fs_model model = fs_imagination_model(imagination);
    FS_TRY(fs_model_set_tensor(&model, name, values, length));
    imagination->revision++;
    return FORESIM_OK;
}

static fs_pass acting_pass(const foresim_imagination *imagination)
{
    return (fs_pass){.kernels = fs_kernels_for(imagination->object.context),
                     .weights = imagination->weights};
}

void fs_imagination_predict(const foresim_imagination *imagination, const real *first_state,
                            const real *goal, real *imagined)
{
    const fs_pass pass = acting_pass(imagination);
    fs_imaginer_predict(&imagination->imaginer, &pass, first_state, goal, imagined);
}

foresim_status foresim_imagination_imagine(const foresim_imagination *imagination,
                                           const float *first_state, size_t state_length,
                                           const float *goal, size_t goal_length, float *imagined,
                                           size_t imagined_length)
{
    FS_REQUIRE(imagination);
    const foresim_imagination_config *config = &imagination->config;
    FS_REQUIRE_BUFFER(first_state, state_length, config->state_size);
    FS_REQUIRE_BUFFER(imagined, imagined_length, config->state_size);
    FS_TRY(fs_check_length("goal", goal_length, config->goal_size));
    if (goal_length > 0)
        FS_REQUIRE(goal);
    FS_TRY(fs_check_bounded("first_state", first_state, state_length, FS_MAX_INPUT));
    FS_TRY(fs_check_bounded("goal", goal, goal_length, FS_MAX_INPUT));

    real state[FS_MAX_STATE_SIZE];
    real target[FS_MAX_GOAL_SIZE];
    fs_from_floats(state, first_state, state_length);
    fs_from_floats(target, goal, goal_length);
    fs_imagination_predict(imagination, state, target, state);
    fs_to_floats(imagined, state, imagined_length);
    return FORESIM_OK;
}

/*
 * ForeSIM's equation 2, seen from the last step: scores[j] = q(s_last) . k(s_j) / sqrt(steps).
 * It takes one state at a time, since an episode has no set length.
 */
static void score_states(const foresim_imagination *imagination, const float *states, size_t steps,
                         float *scores)
{
    const fs_pass pass = acting_pass(imagination);
    const size_t state_size = imagination->config.state_size;
    const size_t key_size = imagination->config.key_size;
    real state[FS_MAX_STATE_SIZE];
    real query[FS_MAX_KEY_SIZE];
    real key[FS_MAX_KEY_SIZE];
    fs_from_floats(state, states + (steps - 1) * state_size, state_size);
    fs_dense_forward(&imagination->attention.query, &pass, state, query, 1);
    for (size_t step = 0; step < steps; step++) {
        fs_from_floats(state, states + step * state_size, state_size);
        fs_zero(key, key_size);
        fs_matrix_forward(&imagination->attention.key, &pass, state, key, 1);
        scores[step] =
            (float)(fs_attention_scale(steps - 1) * pass.kernels->dot(query, key, key_size));
    }
}

foresim_status foresim_imagination_attend(const foresim_imagination *imagination,
                                          const float *states, size_t states_length, float *weights,
                                          size_t steps, size_t *subgoal)
{
    FS_REQUIRE(imagination);
    FS_REQUIRE(weights);
    if (steps == 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "steps is 0, expected at least 1");
    FS_REQUIRE_BUFFER(states, states_length,
                      fs_size_multiply(steps, imagination->config.state_size));
    FS_TRY(fs_check_bounded("states", states, states_length, FS_MAX_INPUT));

    score_states(imagination, states, steps, weights);
    size_t best = 0;
    for (size_t step = 1; step < steps; step++)
        best = weights[step] > weights[best] ? step : best;
    /* weights = softmax(scores) */
    const float largest = weights[best];
    float sum = 0;
    for (size_t step = 0; step < steps; step++)
        sum += weights[step] = expf(weights[step] - largest);
    for (size_t step = 0; step < steps; step++)
        weights[step] /= sum;
    if (subgoal)
        *subgoal = best;
    return FORESIM_OK;
}

void fs_imagination_describe(const foresim_imagination *imagination, fs_model *model)
{
    fs_model_add_number(model, "key_size", imagination->config.key_size);
    fs_model_add_number(model, "layer_size", imagination->config.layer_size);
    fs_model_add_number(model, "bottleneck_size", imagination->config.bottleneck_size);
    fs_model_add_tensors(model, &imagination->tensors, imagination->weights);
}

foresim_status fs_imagination_read_sizes(const foresim_archive *archive, uint32_t *key_size,
                                         uint32_t *layer_size, uint32_t *bottleneck_size)
{
    FS_TRY(fs_model_read_size(archive, "key_size", key_size));
    FS_TRY(fs_model_read_size(archive, "layer_size", layer_size));
    return fs_model_read_size(archive, "bottleneck_size", bottleneck_size);
}

fs_model fs_imagination_model(const foresim_imagination *imagination)
{
    fs_model model = {.kind = KIND};
    fs_model_add_number(&model, "state_size", imagination->config.state_size);
    fs_model_add_number(&model, "goal_size", imagination->config.goal_size);
    fs_imagination_describe(imagination, &model);
    return model;
}

foresim_status foresim_imagination_save(const foresim_imagination *imagination, void *bytes,
                                        size_t capacity, size_t *size)
{
    FS_REQUIRE(imagination);
    const fs_model model = fs_imagination_model(imagination);
    return fs_model_save(&model, bytes, capacity, size);
}

foresim_status foresim_imagination_save_file(const foresim_imagination *imagination,
                                             const char *path)
{
    FS_REQUIRE(imagination);
    const fs_model model = fs_imagination_model(imagination);
    return fs_model_save_file(&model, path);
}

static foresim_status read_imagination(foresim_context *context, const foresim_archive *archive,
                                       void *handle)
{
    foresim_imagination_config c = {.struct_size = sizeof c};
    FS_TRY(fs_model_expect_kind(archive, KIND));
    FS_TRY(fs_model_read_size(archive, "state_size", &c.state_size));
    FS_TRY(fs_model_read_size(archive, "goal_size", &c.goal_size));
    FS_TRY(fs_imagination_read_sizes(archive, &c.key_size, &c.layer_size, &c.bottleneck_size));
    foresim_imagination *imagination;
    FS_TRY(foresim_imagination_create(context, &c, &imagination));
    const fs_model model = fs_imagination_model(imagination);
    const foresim_status status = fs_model_read_tensors(archive, &model);
    if (status == FORESIM_OK)
        *(foresim_imagination **)handle = imagination;
    else
        foresim_imagination_destroy(imagination);
    return status;
}

foresim_status foresim_imagination_load(foresim_context *context, const void *bytes, size_t size,
                                        foresim_imagination **imagination)
{
    FS_REQUIRE(imagination);
    return fs_model_load(context, bytes, size, read_imagination, imagination);
}

foresim_status foresim_imagination_load_file(foresim_context *context, const char *path,
                                             foresim_imagination **imagination)
{
    FS_REQUIRE(imagination);
    return fs_model_load_file(context, path, read_imagination, imagination);
}
