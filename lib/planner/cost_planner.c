/* A planner of learned costs, or of plain lengths: its settings and its share of a file. */
#include "base/status.h"
#include "planner/planner.h"

static const foresim_costs_config defaults = {
    .moves = FS_MAX_MOVES,
    .corners = FORESIM_CORNERS_FORBID,
    .hidden = 16,
    .reach = 24,
};

foresim_status foresim_costs_config_init(foresim_costs_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

/* With all weights zero. */
static foresim_status create(foresim_context *context, const foresim_costs_config *config,
                             foresim_planner **planner)
{
    FS_TRY(fs_check_move_rule(config->moves, config->corners));
    FS_REQUIRE_FIELD(config, hidden, 0, 256);
    FS_REQUIRE_FIELD(config, reach, 0, 128);
    FS_REQUIRE_FIELD(config, channels, 0, 64);
    FS_REQUIRE_FIELD(config, compass, 0, 1);
    if (config->hidden > 0 && config->reach == 0 && config->channels == 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "reach and channels are both 0, so the network would see nothing");

    foresim_planner draft = {
        .moves = config->moves, .corners = config->corners, .costs_config = *config};
    draft.network = fs_cost_network_declare(config, &draft.tensors);
    return fs_planner_create(context, &draft, planner);
}

foresim_status foresim_planner_create_costs(foresim_context *context,
                                            const foresim_costs_config *config,
                                            foresim_planner **planner)
{
    FS_REQUIRE(context);
    FS_REQUIRE(planner);
    foresim_costs_config settings = defaults;
    FS_TRY(fs_struct_read("config", &settings, sizeof settings, config));
    FS_TRY(create(context, &settings, planner));
    fs_random random = fs_random_stream(settings.seed, 0);
    fs_cost_network_randomise(&(*planner)->network, (*planner)->weights, &random);
    return FORESIM_OK;
}

foresim_status foresim_planner_create_shortest(foresim_context *context, foresim_planner **planner)
{
    foresim_costs_config config = defaults;
    config.struct_size = sizeof config;
    config.hidden = config.reach = 0;
    return foresim_planner_create_costs(context, &config, planner);
}

foresim_status foresim_planner_get_costs_config(const foresim_planner *planner,
                                                foresim_costs_config *config, size_t size)
{
    FS_TRY(fs_planner_check_kind(planner, false));
    return fs_struct_write("config", config, size, &planner->costs_config,
                           sizeof planner->costs_config);
}

void fs_cost_planner_describe(const foresim_planner *planner, fs_model *model)
{
    const foresim_costs_config *config = &planner->costs_config;
    fs_model_add_number(model, "hidden", config->hidden);
    fs_model_add_number(model, "reach", config->reach);
    fs_model_add_number(model, "channels", config->channels);
    fs_model_add_number(model, "compass", config->compass);
}

foresim_status fs_cost_planner_read(foresim_context *context, const foresim_archive *archive,
                                    uint32_t corners, foresim_planner **planner)
{
    foresim_costs_config config = defaults;
    FS_TRY(fs_model_read_size(archive, "hidden", &config.hidden));
    FS_TRY(fs_model_read_size(archive, "reach", &config.reach));
    FS_TRY(fs_model_read_size(archive, "channels", &config.channels));
    FS_TRY(fs_model_read_size(archive, "compass", &config.compass));
    FS_TRY(fs_model_read_size(archive, "moves", &config.moves));
    config.corners = corners == FORESIM_CORNERS_OF_PLANNER ? config.corners : corners;
    return create(context, &config, planner);
}
