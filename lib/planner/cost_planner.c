/* A planner of learned costs, or of plain lengths: its settings and its share of a file. */
#include "base/status.h"
#include "costs/model_grid.h"
#include "planner/planner.h"

static const foresim_costs_config defaults = {
    .moves = FS_MAX_MOVES,
    .corners = FORESIM_CORNERS_FORBID,
    .hidden = 16,
    .reach = 24,
    .cell_size = FS_USUAL_CELL_SIZE,
};

foresim_status foresim_costs_config_init(foresim_costs_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

foresim_status fs_cost_planner_create(foresim_context *context, const foresim_costs_config *config,
                                      const fs_sites *sites, foresim_planner **planner)
{
    FS_TRY(fs_check_move_rule(config->moves, config->corners));
    FS_REQUIRE_FIELD(config, hidden, 0, 256);
    FS_REQUIRE_FIELD(config, reach, 0, 128);
    FS_REQUIRE_FIELD(config, channels, 0, 64);
    FS_REQUIRE_FIELD(config, compass, 0, 1);
    FS_REQUIRE_FIELD(config, cell_size, config->cell_size == 0 ? 0 : (double)1e-6F, 1e6);
    if (config->hidden > 0 && config->reach == 0 && config->channels == 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "reach and channels are both 0, so the network would see nothing");

    foresim_planner draft = {
        .moves = config->moves, .corners = config->corners, .costs_config = *config};
    /* Rounded as its file will hold it. */
    draft.costs_config.cell_size = config->hidden ? (double)(float)config->cell_size : 0;
    draft.network = fs_cost_network_declare(&draft.costs_config, &draft.tensors);
    draft.sites = *sites;
    fs_sites_declare(&draft.sites, draft.network.cell_size);
    FS_TRY(fs_planner_create(context, &draft, planner));
    fs_random random = fs_random_stream(config->seed, 0);
    fs_cost_network_randomise(&draft.network, (*planner)->weights, &random);
    return FORESIM_OK;
}

void fs_cost_planner_set_cell_size(foresim_planner *planner, double cell_size)
{
    planner->costs_config.cell_size = planner->network.cell_size = cell_size;
    fs_sites_declare(&planner->sites, cell_size);
}

foresim_status foresim_planner_create_costs(foresim_context *context,
                                            const foresim_costs_config *config,
                                            foresim_planner **planner)
{
    FS_REQUIRE(context);
    FS_REQUIRE(planner);
    foresim_costs_config settings = defaults;
    FS_TRY(fs_struct_read("config", &settings, sizeof settings, config));
    return fs_cost_planner_create(context, &settings, &(fs_sites){0}, planner);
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

size_t foresim_planner_site_count(const foresim_planner *planner)
{
    return planner ? planner->sites.count : 0;
}

void fs_cost_planner_describe(const foresim_planner *planner, fs_model *model)
{
    const foresim_costs_config *config = &planner->costs_config;
    fs_model_add_number(model, "hidden", config->hidden);
    fs_model_add_number(model, "reach", config->reach);
    fs_model_add_number(model, "channels", config->channels);
    fs_model_add_number(model, "compass", config->compass);
    fs_model_add_tensors(model, &planner->sites.tensors, planner->sites.values);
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
    fs_sites sites = {0};
    FS_TRY(fs_sites_read(archive, &sites, &config.cell_size));
    if (config.hidden == 0)
        sites.count = 0; /* The file is then refused for its tensors. */
    return fs_cost_planner_create(context, &config, &sites, planner);
}
