/* Saving and loading a planner of either kind. */
#include "planner/planner_file.h"

#include "base/status.h"

#include <string.h>

static const char *const corner_names[] = {
    [FORESIM_CORNERS_FORBID] = "forbid",
    [FORESIM_CORNERS_ALLOW] = "allow",
};

foresim_status foresim_planner_set_tensor(foresim_planner *planner, const char *name,
                                          const float *values, size_t length)
{
    FS_REQUIRE(planner);
    FS_REQUIRE(name);
    if (fs_sites_is_fixed(&planner->sites, name))
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "'%s' is fixed when the planner is made", name);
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

/* Leaves `corners` as it is if the archive has no rule. */
static foresim_status read_corners(const foresim_archive *archive, uint32_t *corners)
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
    uint32_t corners = FORESIM_CORNERS_OF_PLANNER;
    FS_TRY(read_corners(archive, &corners));
    return vin ? fs_vin_planner_read(context, archive, corners, planner)
               : fs_cost_planner_read(context, archive, corners, planner);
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
    const foresim_status status = fs_planner_add_front_end(original, &front, archive, planner);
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
