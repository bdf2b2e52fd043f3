/* The planner handle: its weights and its files. */
#include "planner/planner.h"

#include "base/status.h"
#include "grid/grid.h"

#include <string.h>

#define KIND "vin"

static const foresim_vin_config defaults = {
    .iterations = 20,
    .features = 150,
    .channels = 10,
    .moves = FS_MAX_MOVES,
    .corners = FORESIM_CORNERS_ALLOW,
    .move_prior = 1,
};

static const char *const corner_names[] = {
    [FORESIM_CORNERS_FORBID] = "forbid",
    [FORESIM_CORNERS_ALLOW] = "allow",
};

foresim_status foresim_vin_config_init(foresim_vin_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

void fs_planner_refresh(foresim_planner *planner)
{
    planner->reward = fs_vin_fold(&planner->vin, planner->weights);
}

static void lay_out(void *handle, fs_arena *arena)
{
    foresim_planner *planner = handle;
    FS_TAKE(arena, planner->weights, planner->tensors.length, 1);
}

/* With all weights zero. */
static foresim_status create(foresim_context *context, const foresim_vin_config *config,
                             foresim_planner **planner)
{
    FS_REQUIRE_FIELD(config, iterations, 1, 4096);
    FS_REQUIRE_FIELD(config, features, 1, 4096);
    FS_REQUIRE_FIELD(config, channels, 1, 256);
    FS_REQUIRE_FIELD(config, move_prior, 0, 1);
    FS_TRY(fs_check_move_rule(config->moves, config->corners));

    foresim_planner draft = {
        .config = *config,
        .vin = {.features = config->features,
                .channels = config->channels,
                .moves = config->moves,
                .iterations = config->iterations},
    };
    fs_vin_declare(&draft.vin, &draft.tensors);
    *planner = fs_object_create(context, &draft, sizeof draft, lay_out);
    return *planner ? FORESIM_OK : FORESIM_ERROR_MEMORY;
}

foresim_status foresim_planner_create_vin(foresim_context *context,
                                          const foresim_vin_config *config,
                                          foresim_planner **planner)
{
    FS_REQUIRE(context);
    FS_REQUIRE(planner);
    foresim_vin_config settings = defaults;
    FS_TRY(fs_struct_read("config", &settings, sizeof settings, config));
    foresim_planner *created;
    FS_TRY(create(context, &settings, &created));
    fs_random random = fs_random_stream(settings.seed, 0);
    fs_vin_randomise(&created->vin, created->weights, &random);
    if (settings.move_prior)
        fs_vin_add_move_prior(&created->vin, created->weights);
    fs_planner_refresh(created);
    *planner = created;
    return FORESIM_OK;
}

void foresim_planner_destroy(foresim_planner *planner)
{
    fs_object_release(planner);
}

foresim_status foresim_planner_get_vin_config(const foresim_planner *planner,
                                              foresim_vin_config *config, size_t size)
{
    FS_REQUIRE(planner);
    return fs_struct_write("config", config, size, &planner->config, sizeof planner->config);
}

size_t foresim_planner_weight_count(const foresim_planner *planner)
{
    return planner ? planner->tensors.length : 0;
}

foresim_status foresim_planner_get_weights(const foresim_planner *planner, float *weights,
                                           size_t length)
{
    FS_REQUIRE(planner);
    FS_REQUIRE_BUFFER(weights, length, planner->tensors.length);
    fs_to_floats(weights, planner->weights, length);
    return FORESIM_OK;
}

foresim_status foresim_planner_set_weights(foresim_planner *planner, const float *weights,
                                           size_t length)
{
    FS_REQUIRE(planner);
    FS_REQUIRE_BUFFER(weights, length, planner->tensors.length);
    FS_TRY(fs_check_finite("weights", weights, length));
    fs_from_floats(planner->weights, weights, length);
    fs_planner_refresh(planner);
    return FORESIM_OK;
}

fs_model fs_planner_describe(const foresim_planner *planner)
{
    fs_model model = {.kind = KIND};
    fs_model_add_number(&model, "k", planner->config.iterations);
    fs_model_add_number(&model, "moves", planner->config.moves);
    fs_model_add_text(&model, "corners", corner_names[planner->config.corners]);
    fs_model_add_tensors(&model, &planner->tensors, planner->weights);
    return model;
}

foresim_status foresim_planner_save(const foresim_planner *planner, void *bytes, size_t capacity,
                                    size_t *size)
{
    FS_REQUIRE(planner);
    const fs_model model = fs_planner_describe(planner);
    return fs_model_save(&model, bytes, capacity, size);
}

foresim_status foresim_planner_save_file(const foresim_planner *planner, const char *path)
{
    FS_REQUIRE(planner);
    const fs_model model = fs_planner_describe(planner);
    return fs_model_save_file(&model, path);
}

static foresim_status read_first_axis(const foresim_archive *archive, const char *name,
                                      uint32_t *length)
{
    foresim_tensor tensor;
    FS_TRY(foresim_archive_tensor(archive, name, &tensor, sizeof tensor));
    *length = tensor.shape[0] < UINT32_MAX ? (uint32_t)tensor.shape[0] : UINT32_MAX;
    return FORESIM_OK;
}

/* Sizes come from the tensors' shapes, which is all that a file from PyTorch has. */
static foresim_status read_config(const foresim_archive *archive, foresim_vin_config *config)
{
    const char *format = foresim_archive_value(archive, "format");
    if (format && strncmp(format, "foresim", strlen("foresim")) == 0)
        FS_TRY(fs_model_expect_kind(archive, KIND));
    FS_TRY(read_first_axis(archive, "h.weight", &config->features));
    FS_TRY(read_first_axis(archive, "q.weight", &config->channels));
    FS_TRY(read_first_axis(archive, "fc.weight", &config->moves));
    FS_TRY(fs_model_read_size(archive, "k", &config->iterations));

    const char *corners = foresim_archive_value(archive, "corners");
    if (corners && strcmp(corners, corner_names[FORESIM_CORNERS_FORBID]) == 0)
        config->corners = FORESIM_CORNERS_FORBID;
    else if (corners && strcmp(corners, corner_names[FORESIM_CORNERS_ALLOW]) != 0)
        return FS_FAIL(FORESIM_ERROR_FORMAT, "corners is '%s', expected allow or forbid", corners);
    return FORESIM_OK;
}

static foresim_status read_planner(foresim_context *context, const foresim_archive *archive,
                                   void *handle)
{
    foresim_vin_config config = defaults;
    FS_TRY(read_config(archive, &config));
    foresim_planner *planner;
    FS_TRY(create(context, &config, &planner));
    const fs_model model = fs_planner_describe(planner);
    const foresim_status status = fs_model_read_tensors(archive, &model);
    if (status != FORESIM_OK) {
        foresim_planner_destroy(planner);
        return status;
    }
    fs_planner_refresh(planner);
    *(foresim_planner **)handle = planner;
    return FORESIM_OK;
}

foresim_status foresim_planner_load(foresim_context *context, const void *bytes, size_t size,
                                    foresim_planner **planner)
{
    FS_REQUIRE(planner);
    return fs_model_load(context, bytes, size, read_planner, planner);
}

foresim_status foresim_planner_load_file(foresim_context *context, const char *path,
                                         foresim_planner **planner)
{
    FS_REQUIRE(planner);
    return fs_model_load_file(context, path, read_planner, planner);
}
