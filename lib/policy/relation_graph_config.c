#include "policy/relation_graph_config.h"

#include "base/status.h"
#include "policy/relation_graph.h"

#include <inttypes.h>

foresim_status fs_relation_graph_config_check(const foresim_policy_config *config)
{
    FS_REQUIRE_FIELD(config, detection_count, 1, 256);
    FS_REQUIRE_FIELD(config, detection_size, 1, 64);
    FS_REQUIRE_FIELD(config, appearance_size, 0, 4096);
    FS_REQUIRE_FIELD(config, node_hidden_size, 1, 1024);
    FS_REQUIRE_FIELD(config, node_size, 1, 256);
    FS_REQUIRE_FIELD(config, graph_depth, 1, FS_MAX_GRAPH_DEPTH);
    if (config->goal_size != config->detection_count)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "goal_size is %" PRIu32 ", expected %" PRIu32
                       " to match detection_count, as the goal flags the target's class",
                       config->goal_size, config->detection_count);
    const uint64_t needed =
        (uint64_t)config->image_width * config->image_height * config->image_channels +
        (uint64_t)config->detection_count * (config->detection_size + config->appearance_size) +
        config->context_size + config->goal_size;
    if (config->observation_size < needed)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "observation_size is %" PRIu32 ", expected at least %" PRIu64
                       " to hold the detections too",
                       config->observation_size, needed);
    return FORESIM_OK;
}

void fs_relation_graph_config_describe(const foresim_policy_config *config, fs_model *model)
{

    fs_model_add_number(model, "detection_count", config->detection_count);
    fs_model_add_number(model, "detection_size", config->detection_size);
    fs_model_add_number(model, "appearance_size", config->appearance_size);
    fs_model_add_number(model, "node_hidden_size", config->node_hidden_size);
    fs_model_add_number(model, "node_size", config->node_size);
    if (config->graph_depth > 1)
        fs_model_add_number(model, "graph_depth", config->graph_depth);
}

foresim_status fs_relation_graph_config_read(const foresim_archive *archive,
                                             foresim_policy_config *config)
{
    if (!foresim_archive_value(archive, "detection_count"))
        return FORESIM_OK;
    FS_TRY(fs_model_read_size(archive, "detection_count", &config->detection_count));
    FS_TRY(fs_model_read_size(archive, "detection_size", &config->detection_size));
    FS_TRY(fs_model_read_size(archive, "appearance_size", &config->appearance_size));
    FS_TRY(fs_model_read_size(archive, "node_hidden_size", &config->node_hidden_size));
    FS_TRY(fs_model_read_size(archive, "node_size", &config->node_size));
    config->graph_depth = 1; /* Only a deeper graph's file states it. */
    return fs_model_read_optional(archive, "graph_depth", &config->graph_depth);
}
