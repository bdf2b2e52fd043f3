/* The mapper's fields of a policy's config: their checks, their metadata and their tensors. */
#include "base/status.h"
#include "mapper/discrete/adviser.h"

#include <inttypes.h>

enum {
    BLOCK_SIDE = 2, /* Cells. */
    FIELD_COUNT = 7
};

static const struct {
    const char *name;
    size_t offset;
    uint32_t least, most;
} fields[FIELD_COUNT] = {
    {"map_size", offsetof(foresim_policy_config, map_size), 64, 1024},
    {"cell_millimetres", offsetof(foresim_policy_config, cell_millimetres), 10, 10000},
    {"ray_count", offsetof(foresim_policy_config, ray_count), 2, 1024},
    {"ray_degrees", offsetof(foresim_policy_config, ray_degrees), 1, 360},
    {"range_millimetres", offsetof(foresim_policy_config, range_millimetres), 10, 1000000},
    {"view_degrees", offsetof(foresim_policy_config, view_degrees), 1, 170},
    {"patience", offsetof(foresim_policy_config, patience), 1, 100},
};

static uint32_t field_of(const foresim_policy_config *config, size_t index)
{
    return *(const uint32_t *)((const char *)config + fields[index].offset);
}

foresim_status fs_adviser_check(const foresim_policy_config *config)
{
    FS_REQUIRE_FIELD(config, has_distances, 0, config->map_size > 0);
    if (config->map_size == 0)
        return FORESIM_OK;
    for (size_t i = 0; i < FIELD_COUNT; i++)
        FS_TRY(
            fs_check_range(fields[i].name, field_of(config, i), fields[i].least, fields[i].most));
    FS_TRY(fs_check_range("range_millimetres", config->range_millimetres, config->cell_millimetres,
                          (double)config->cell_millimetres * config->map_size / 5));
    FS_REQUIRE_FIELD(config, goal_size, 1, 256);
    FS_REQUIRE_FIELD(config, action_count, FS_POSE_MOVES + 1, 1024);
    const uint32_t least = (FS_BOX_SIZE + config->has_distances + 1) * config->goal_size +
                           config->ray_count + FS_ODOMETRY_SIZE;
    if (config->observation_size < least)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "observation_size is %" PRIu32 ", expected at least %" PRIu32
                       " to hold the detections, the ranges, the odometry and the goal",
                       config->observation_size, least);
    return FORESIM_OK;
}

void fs_adviser_describe(const foresim_policy_config *config, fs_model *model)
{
    for (size_t i = 0; config->map_size > 0 && i < FIELD_COUNT; i++)
        fs_model_add_number(model, fields[i].name, field_of(config, i));
    fs_model_add_unless_zero(model, "has_distances", config->has_distances);
}

foresim_status fs_adviser_read(const foresim_archive *archive, foresim_policy_config *config)
{
    for (size_t i = 0; i < FIELD_COUNT; i++)
        FS_TRY(fs_model_read_optional(archive, fields[i].name,
                                      (uint32_t *)((char *)config + fields[i].offset)));
    return fs_model_read_optional(archive, "has_distances", &config->has_distances);
}

fs_adviser fs_adviser_declare(fs_tensors *tensors, const foresim_policy_config *config)
{
    if (config->map_size == 0)
        return (fs_adviser){0};
    const double degree = FS_EIGHTH_TURN / 45;
    fs_adviser adviser = {
        .shape = {.side = config->map_size,
                  .block = BLOCK_SIDE,
                  .range = (double)config->range_millimetres / config->cell_millimetres},
        .sensor = {config->ray_count, config->ray_degrees * degree, config->view_degrees * degree},
        .classes = config->goal_size,
        .observation_size = config->observation_size,
        .cell_size = config->cell_millimetres / 1000.0,
        .patience = config->patience,
        .log_sizes =
            fs_tensors_add(tensors, "map", ".log_sizes", (size_t[4]){config->goal_size})->offset,
        .imagines = config->imagine,
        .has_distances = config->has_distances,
    };
    if (adviser.imagines)
        adviser.head = fs_spatial_head_declare(tensors, FS_PLACE_FEATURES,
                                               fs_place_size(adviser.classes) - FS_PLACE_FEATURES,
                                               adviser.classes, 0);
    return adviser;
}
