/* The planner handle, of either kind: its weights and its files. */
#include "planner/planner.h"

#include "base/status.h"

#include <string.h>

static const char *const corner_names[] = {
    [FORESIM_CORNERS_FORBID] = "forbid",
    [FORESIM_CORNERS_ALLOW] = "allow",
};

void fs_planner_refresh(foresim_planner *planner)
{
    planner->revision++;
    if (planner->vin_config.symmetric)
        fs_vin_tie(&planner->vin, planner->weights);
    if (planner->is_vin)
        planner->rewards = fs_vin_fold(&planner->vin, planner->weights);
}

static void lay_out(void *handle, fs_arena *arena)
{
    foresim_planner *planner = handle;
    FS_TAKE(arena, planner->weights, planner->tensors.length, 1);
}

foresim_status fs_planner_create(foresim_context *context, const foresim_planner *draft,
                                 foresim_planner **planner)
{
    foresim_planner *created = fs_object_create(context, draft, sizeof *draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    *planner = created;
    return FORESIM_OK;
}

void foresim_planner_destroy(foresim_planner *planner)
{
    fs_object_release(planner);
}

foresim_status fs_planner_check_kind(const foresim_planner *planner, bool vin)
{
    static const char *const kinds[2] = {"a cost planner", "a Value Iteration Network"};
    FS_REQUIRE(planner);
    if (planner->is_vin != vin)
        return FS_FAIL(FORESIM_ERROR_UNSUPPORTED, "the planner is %s, expected %s", kinds[!vin],
                       kinds[vin]);
    return FORESIM_OK;
}

foresim_status fs_planner_check_front_end(const foresim_planner *planner)
{
    FS_REQUIRE(planner);
    if (planner->front.scale == 0)
        return FS_FAIL(FORESIM_ERROR_UNSUPPORTED, "the planner has no front end");
    return FORESIM_OK;
}

/* `source` is the file that will fill the weights, or NULL. */
static foresim_status add_front_end(const foresim_planner *original,
                                    const foresim_front_end_config *config,
                                    const foresim_archive *source, foresim_planner **planner)
{
    foresim_planner draft = {
        .is_vin = original->is_vin,
        .moves = original->moves,
        .corners = original->corners,
        .tensors = original->tensors,
        .vin_config = original->vin_config,
        .vin = original->vin,
        .costs_config = original->costs_config,
        .network = original->network,
    };
    FS_TRY(fs_front_end_declare(&draft.front, config, &draft.tensors));
    if (source)
        FS_TRY(fs_model_expect_weights(source, draft.tensors.length));
    FS_TRY(fs_planner_create(original->object.context, &draft, planner));
    fs_copy((*planner)->weights, original->weights, original->tensors.length);
    fs_front_end_randomise(&draft.front, (*planner)->weights);
    fs_planner_refresh(*planner);
    return FORESIM_OK;
}

foresim_status foresim_planner_create_with_front_end(const foresim_planner *original,
                                                     const foresim_front_end_config *config,
                                                     foresim_planner **planner)
{
    FS_REQUIRE(original);
    FS_REQUIRE(planner);
    if (original->front.scale > 0)
        return FS_FAIL(FORESIM_ERROR_STATE, "the planner has a front end already");
    return add_front_end(original, config, NULL, planner);
}

foresim_status foresim_planner_get_front_end_config(const foresim_planner *planner,
                                                    foresim_front_end_config *config, size_t size)
{
    FS_TRY(fs_planner_check_front_end(planner));
    return fs_struct_write("config", config, size, &planner->front.config,
                           sizeof planner->front.config);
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

foresim_status foresim_planner_set_tensor(foresim_planner *planner, const char *name,
                                          const float *values, size_t length)
{
    FS_REQUIRE(planner);
    const fs_model model = fs_planner_describe(planner);
    FS_TRY(fs_model_set_tensor(&model, name, values, length));
    fs_planner_refresh(planner);
    return FORESIM_OK;
}

fs_model fs_planner_describe(const foresim_planner *planner)
{
    fs_model model = {.kind = planner->is_vin ? FS_VIN_KIND : FS_COSTS_KIND};
    if (planner->is_vin)
        fs_vin_planner_describe(planner, &model);
    else
        fs_cost_planner_describe(planner, &model);
    fs_front_end_describe(&planner->front, &model);
    fs_model_add_number(&model, "moves", planner->moves);
    fs_model_add_text(&model, "corners", corner_names[planner->corners]);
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

foresim_status fs_planner_read_corners(const foresim_archive *archive, uint32_t *corners)
{
    const char *name = foresim_archive_value(archive, "corners");
    for (uint32_t rule = 0; name && rule < FS_COUNT(corner_names); rule++)
        if (strcmp(name, corner_names[rule]) == 0) {
            *corners = rule;
            return FORESIM_OK;
        }
    return name ? FS_FAIL(FORESIM_ERROR_FORMAT, "corners is '%s', expected allow or forbid", name)
                : FORESIM_OK;
}

/* A file that is not ours can only be a VIN from PyTorch. */
static foresim_status read_kind(foresim_context *context, const foresim_archive *archive,
                                foresim_planner **planner)
{
    const char *format = foresim_archive_value(archive, "format");
    const char *kind = foresim_archive_value(archive, "kind");
    const bool ours = format && strncmp(format, "foresim", strlen("foresim")) == 0;
    const bool vin = !ours || (kind && strcmp(kind, FS_VIN_KIND) == 0);
    if (ours)
        FS_TRY(fs_model_expect_kind(archive, vin ? FS_VIN_KIND : FS_COSTS_KIND));
    return vin ? fs_vin_planner_read(context, archive, planner)
               : fs_cost_planner_read(context, archive, planner);
}

static foresim_status read_shape(foresim_context *context, const foresim_archive *archive,
                                 foresim_planner **planner)
{
    foresim_front_end_config front;
    FS_TRY(fs_front_end_read(archive, &front));
    if (front.convolution_count == 0)
        return read_kind(context, archive, planner);
    foresim_planner *original;
    FS_TRY(read_kind(context, archive, &original));
    const foresim_status status = add_front_end(original, &front, archive, planner);
    foresim_planner_destroy(original);
    return status;
}

static foresim_status read_planner(foresim_context *context, const foresim_archive *archive,
                                   void *handle)
{
    foresim_planner *planner;
    FS_TRY(read_shape(context, archive, &planner));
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
