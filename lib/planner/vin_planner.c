/* A planner that is a Value Iteration Network: its settings and its share of a file. */
#include "base/status.h"
#include "planner/planner.h"

static const foresim_vin_config defaults = {
    .iterations = 20,
    .features = 150,
    .channels = 10,
    .moves = FS_MAX_MOVES,
    .corners = FORESIM_CORNERS_ALLOW,
    .move_prior = 1,
};

foresim_status foresim_vin_config_init(foresim_vin_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

/* With all weights zero. */
static foresim_status create(foresim_context *context, const foresim_vin_config *config,
                             foresim_planner **planner)
{
    FS_REQUIRE_FIELD(config, iterations, 1, 4096);
    FS_REQUIRE_FIELD(config, features, 1, 4096);
    FS_REQUIRE_FIELD(config, channels, 1, 256);
    FS_REQUIRE_FIELD(config, move_prior, 0, 1);
    FS_REQUIRE_FIELD(config, coarse_iterations, 0, 4096);
    FS_REQUIRE_FIELD(config, transitions, 0, 1);
    FS_REQUIRE_FIELD(config, symmetric, 0, 1);
    if (config->symmetric)
        FS_TRY(fs_check_range("channels of a symmetric VIN", config->channels, FS_MAX_MOVES, 256));
    FS_TRY(fs_check_move_rule(config->moves, config->corners));

    foresim_planner draft = {
        .is_vin = true,
        .moves = config->moves,
        .corners = config->corners,
        .vin_config = *config,
        .vin.fine = {.features = config->features,
                     .channels = config->channels,
                     .iterations = config->iterations,
                     .has_guide = config->coarse_iterations > 0,
                     .has_transitions = config->transitions},
        .vin.coarse = {.features = config->features,
                       .channels = config->channels,
                       .iterations = config->coarse_iterations},
        .vin.moves = config->moves,
    };
    fs_vin_declare(&draft.vin, &draft.tensors);
    return fs_planner_create(context, &draft, planner);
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

foresim_status foresim_planner_get_vin_config(const foresim_planner *planner,
                                              foresim_vin_config *config, size_t size)
{
    FS_TRY(fs_planner_check_kind(planner, true));
    return fs_struct_write("config", config, size, &planner->vin_config,
                           sizeof planner->vin_config);
}

void fs_vin_planner_describe(const foresim_planner *planner, fs_model *model)
{
    const foresim_vin_config *config = &planner->vin_config;
    fs_model_add_number(model, "k", config->iterations);
    fs_model_add_unless_zero(model, "coarse_k", config->coarse_iterations);
    fs_model_add_unless_zero(model, "transitions", config->transitions);
    fs_model_add_unless_zero(model, "symmetric", config->symmetric);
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
foresim_status fs_vin_planner_read(foresim_context *context, const foresim_archive *archive,
                                   uint32_t corners, foresim_planner **planner)
{
    foresim_vin_config config = defaults;
    FS_TRY(read_first_axis(archive, "h.weight", &config.features));
    FS_TRY(read_first_axis(archive, "q.weight", &config.channels));
    FS_TRY(read_first_axis(archive, "fc.weight", &config.moves));
    FS_TRY(fs_model_read_size(archive, "k", &config.iterations));
    FS_TRY(fs_model_read_optional(archive, "coarse_k", &config.coarse_iterations));
    FS_TRY(fs_model_read_optional(archive, "transitions", &config.transitions));
    FS_TRY(fs_model_read_optional(archive, "symmetric", &config.symmetric));
    config.corners = corners == FORESIM_CORNERS_OF_PLANNER ? config.corners : corners;
    return create(context, &config, planner);
}
