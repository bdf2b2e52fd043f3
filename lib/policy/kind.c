#include "policy/kind.h"

#include "base/status.h"

#include <stdio.h>

fs_policy_kind fs_policy_kind_of(const foresim_policy_config *config)
{
    const bool has_vin = config->vin_iterations > 0;
    const bool is_mapper = config->map_size > 0;
    const bool vin_decides = has_vin && config->patch_size == 0;
    return (fs_policy_kind){
        .is_reactive = config->reactive,
        .is_continuous = config->continuous,
        .is_multi_discrete = config->branch_count > 0,
        .has_scaling = config->scaling,
        .has_tanh = config->activation == FORESIM_ACTIVATION_TANH,
        .has_head = config->head_size > 0 && !vin_decides,
        .has_own_critic = config->critic_size > 0,
        .has_image = config->image_width || config->image_height || config->image_channels,
        .has_graph = config->detection_count || config->detection_size || config->appearance_size,
        .has_vin = has_vin,
        .vin_decides = vin_decides,
        .adapts = config->adaptation != FORESIM_ADAPT_NONE,
        .has_foresim = config->imagine && !is_mapper,
        .is_mapper = is_mapper,
        .has_success_predictor = config->imagine && is_mapper,
    };
}

foresim_status fs_policy_kind_check(const fs_policy_kind *kind, bool is_trained)
{
    const bool reads_raw_values = kind->is_mapper || kind->has_vin || kind->has_graph;
    const char *conflict = NULL;
    if (kind->adapts && (kind->is_reactive || kind->is_continuous || kind->has_vin))
        conflict = "a policy that adapts cannot be reactive or continuous, or hold a VIN";
    else if (kind->is_mapper &&
             (kind->has_image || kind->has_graph || kind->adapts || kind->is_continuous))
        conflict = "a mapper takes no image, relation graph, adaptation or continuous actions";
    else if (kind->vin_decides && kind->has_foresim)
        conflict = "imagine is 1, expected 0: with a patch_size of 0 the VIN alone decides";
    else if (kind->has_vin && kind->has_graph && !is_trained)
        conflict = "vin_iterations and detection_count do not go together: the VIN and the graph "
                   "would both read the values after the image";
    else if (!kind->has_head && (kind->has_foresim || kind->adapts || kind->is_mapper))
        conflict = "head_size is 0, but a policy that imagines, adapts or maps needs a head";
    else if (kind->has_scaling && reads_raw_values)
        conflict = "scaling is 1, but a mapper, a VIN and a relation graph read unscaled values";
    else if (kind->is_multi_discrete && (kind->is_mapper || kind->vin_decides || kind->adapts))
        conflict =
            "branch_count is not 0, but a mapper, SAVN and a VIN that decides make one choice";
    else if (kind->has_own_critic &&
             (reads_raw_values || kind->has_image || kind->has_foresim || kind->adapts))
        conflict =
            "critic_size is not 0, but a separate critic needs a plain vector, imagine 0 and "
            "no adaptation";
    return conflict ? FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s", conflict) : FORESIM_OK;
}

static const char *agent_name(const fs_policy_kind *kind)
{
    if (kind->is_mapper)
        return "mapper";
    if (kind->has_vin)
        return "vin";
    if (kind->is_reactive)
        return "reactive";
    if (kind->has_graph)
        return kind->adapts ? "org+savn" : "org";
    return kind->adapts ? "savn" : "lstm";
}

/* Version 1.0 ignores metadata that it does not know, but refuses a name that it would not give. */
void fs_policy_kind_name(const fs_policy_kind *kind, char name[FS_KIND_NAME_SIZE])
{
    (void)snprintf(name, FS_KIND_NAME_SIZE, "%s%s%s", agent_name(kind),
                   kind->has_tanh ? "+tanh" : "", kind->is_multi_discrete ? "+multi-discrete" : "");
}
