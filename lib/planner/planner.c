/* The planner handle, of either kind, and its weights. */
#include "planner/planner.h"

#include "base/status.h"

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
    fs_sites_lay_out(&planner->sites, arena, planner->network.cell_size);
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

foresim_status fs_planner_add_front_end(const foresim_planner *original,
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
        .sites = original->sites,
    };
    FS_TRY(fs_front_end_declare(&draft.front, config, &draft.tensors));
    if (source)
        FS_TRY(fs_model_expect_weights(source, draft.tensors.length));
    FS_TRY(fs_planner_create(original->object.context, &draft, planner));
    fs_copy((*planner)->weights, original->weights, original->tensors.length);
    fs_copy((*planner)->sites.values, original->sites.values, original->sites.tensors.length);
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
    return fs_planner_add_front_end(original, config, NULL, planner);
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
