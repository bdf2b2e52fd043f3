#include "policy/adaptation.h"

#include "base/invariant.h"
#include "base/status.h"

static const char *const scope_names[] = {
    [FORESIM_ADAPT_HEAD] = "head", [FORESIM_ADAPT_ALL] = "all"};

foresim_status fs_adaptation_check(const foresim_policy_config *config)
{
    FS_REQUIRE_FIELD(config, adaptation_steps, 1, 256);
    FS_REQUIRE_FIELD(config, adaptation_count, 1, 65536);
    FS_REQUIRE_FIELD(config, adaptation_rate, 0, 100);
    return FORESIM_OK;
}

/* The head, the foresight and the actor lie together, in that order. */
static void narrow_to_head(fs_adaptation *adaptation)
{
    fs_network *network = &adaptation->network;
    const size_t start = network->head.matrix.offset;
    FS_ASSERT(start < network->actor.matrix.offset);
    adaptation->start = start;
    adaptation->length = network->actor.bias + network->actor.matrix.outputs - start;
    network->head.matrix.offset -= start;
    network->head.bias -= start;
    if (network->kind.has_foresim)
        network->foresight.offset -= start;
    network->actor.matrix.offset -= start;
    network->actor.bias -= start;
}

static void list_matrices(fs_adaptation *adaptation, const fs_tensors *tensors)
{
    const fs_matrix *foresight = &adaptation->network.foresight;
    for (size_t i = 0; i < tensors->count; i++) {
        fs_tensor tensor = tensors->entries[i];
        if (tensor.offset < adaptation->start)
            continue;
        tensor.offset -= adaptation->start;
        /* No gradient passes through the foresight to the imaginer. */
        const bool is_foresight = foresight->inputs > 0 && tensor.offset == foresight->offset;
        if (tensor.transposed && tensor.offset < adaptation->length && !is_foresight)
            adaptation->matrices.entries[adaptation->matrices.count++] = tensor;
    }
}

void fs_adaptation_declare(fs_adaptation *adaptation, fs_tensors *tensors,
                           const fs_network *network, const foresim_policy_config *config)
{
    adaptation->network = *network;
    adaptation->length = tensors->length;
    if (config->adaptation == FORESIM_ADAPT_HEAD)
        narrow_to_head(adaptation);
    list_matrices(adaptation, tensors);
    adaptation->loss = fs_learned_loss_declare(tensors, config->adaptation_steps,
                                               (size_t)config->state_size + config->action_count);
    fs_tensors_add(&adaptation->constant_tensors, "adaptation", ".rate", (size_t[4]){1});
}

void fs_adaptation_describe(const fs_adaptation *adaptation, const foresim_policy_config *config,
                            fs_model *model)
{
    fs_model_add_text(model, "adaptation", scope_names[config->adaptation]);
    fs_model_add_number(model, "adaptation_steps", config->adaptation_steps);
    fs_model_add_number(model, "adaptation_count", config->adaptation_count);
    fs_model_add_tensors(model, &adaptation->constant_tensors, adaptation->rate);
}

foresim_status fs_adaptation_read(const foresim_archive *archive, foresim_policy_config *config)
{
    const char *name = foresim_archive_value(archive, "adaptation");
    if (!name)
        return FORESIM_OK;
    for (uint32_t scope = FORESIM_ADAPT_HEAD; scope <= FORESIM_ADAPT_ALL; scope++)
        if (strcmp(name, scope_names[scope]) == 0)
            config->adaptation = scope;
    if (config->adaptation == FORESIM_ADAPT_NONE)
        return FS_FAIL(FORESIM_ERROR_FORMAT,
                       "the metadata 'adaptation' is '%s', expected 'head' or 'all'", name);
    FS_TRY(fs_model_read_size(archive, "adaptation_steps", &config->adaptation_steps));
    return fs_model_read_size(archive, "adaptation_count", &config->adaptation_count);
}
