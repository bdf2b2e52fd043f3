/* The policy handle: its weights and its files. */
#include "policy/policy.h"

#include "base/status.h"
#include "mapper/discrete/migration.h"
#include "policy/relation_graph_config.h"

#define KIND "policy"

enum {
    MAX_SPACES_LENGTH = 1 << 20
};

static const foresim_policy_config defaults = {
    .observation_size = 154,
    .goal_size = 22,
    .action_count = 6,
    .encoder_size = 128,
    .state_size = FS_DEFAULT_STATE_SIZE,
    .head_size = 64,
    .imagine = 1,
    .key_size = FS_DEFAULT_KEY_SIZE,
    .layer_size = FS_DEFAULT_LAYER_SIZE,
    .bottleneck_size = FS_DEFAULT_BOTTLENECK_SIZE,
    .imagination_scale = 0.1F,
    .layout = "detector/1",
    .node_hidden_size = 16,
    .node_size = 8,
    .adaptation_steps = 6,
    .adaptation_count = 4,
    .adaptation_rate = 1e-4F,
    .vin_channels = 10,
    .cell_millimetres = 250,
    .ray_count = 9,
    .ray_degrees = 180,
    .range_millimetres = 2500,
    .view_degrees = 90,
    .patience = 10,
    .graph_depth = 4,
};

foresim_status foresim_policy_config_init(foresim_policy_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static void lay_out(void *handle, fs_arena *arena)
{
    foresim_policy *policy = handle;
    FS_TAKE(arena, policy->weights, policy->tensors.length, 1);
    FS_TAKE(arena, policy->scale, 1, 1);
    FS_TAKE(arena, policy->adaptation.rate, 1, 1);
    if (policy->config.spaces)
        FS_TAKE(arena, policy->spaces, strlen(policy->config.spaces) + 1, 1);
    if (policy->kind.has_scaling)
        fs_scaling_lay_out(&policy->scaling, arena);
}

static void finish(void *handle)
{
    foresim_imagination_destroy(((foresim_policy *)handle)->imagination);
}

static foresim_status check_config(const foresim_policy_config *config)
{
    FS_REQUIRE_FIELD(config, observation_size, 1, FS_MAX_OBSERVATION_SIZE);
    FS_REQUIRE_FIELD(config, goal_size, 0,
                     (double)fs_min(config->observation_size, FS_MAX_GOAL_SIZE));
    FS_REQUIRE_FIELD(config, action_count, 1, 1024);
    FS_REQUIRE_FIELD(config, encoder_size, 1, 4096);
    FS_REQUIRE_FIELD(config, state_size, 1, FS_MAX_STATE_SIZE);
    FS_REQUIRE_FIELD(config, head_size, 0, 1024);
    FS_REQUIRE_FIELD(config, imagine, 0, 1);
    FS_REQUIRE_FIELD(config, imagination_scale, 0, 100);
    FS_REQUIRE_FIELD(config, reactive, 0, 1);
    FS_REQUIRE_FIELD(config, continuous, 0, 1);
    FS_REQUIRE_FIELD(config, adaptation, FORESIM_ADAPT_NONE, FORESIM_ADAPT_ALL);
    FS_REQUIRE_FIELD(config, activation, FORESIM_ACTIVATION_RELU, FORESIM_ACTIVATION_TANH);
    FS_REQUIRE_FIELD(config, critic_size, 0, 4096);
    FS_REQUIRE_FIELD(config, scaling, 0, 1);
    if (config->spaces)
        FS_TRY(fs_check_text("spaces", config->spaces, MAX_SPACES_LENGTH));
    FS_REQUIRE(config->layout);
    return fs_check_text("layout", config->layout, sizeof((foresim_policy *)0)->layout - 1);
}

/* Check the settings of each part that the kind has, and choose the image's layers if need be. */
static foresim_status settle_parts(const fs_policy_kind *kind, foresim_policy_config *config,
                                   bool is_trained)
{
    FS_TRY(fs_policy_kind_check(kind, is_trained));
    FS_TRY(fs_image_config_settle(config, kind));
    if (kind->adapts)
        FS_TRY(fs_adaptation_check(config));
    if (kind->has_graph)
        FS_TRY(fs_relation_graph_config_check(config));
    if (kind->has_vin)
        FS_TRY(fs_planning_check(config, is_trained));
    return fs_adviser_check(config);
}

static foresim_status add_imagination(foresim_policy *policy)
{
    const foresim_policy_config *own = &policy->config;
    const foresim_imagination_config config = {
        .struct_size = sizeof config,
        .state_size = own->state_size,
        .goal_size = own->goal_size,
        .key_size = own->key_size,
        .layer_size = own->layer_size,
        .bottleneck_size = own->bottleneck_size,
        .seed = own->seed,
    };
    return foresim_imagination_create(policy->object.context, &config, &policy->imagination);
}

/* Leaves the network's weights zero. `source` is the file that will fill them, or NULL. */
static foresim_status create(foresim_context *context, const foresim_policy_config *config,
                             const foresim_archive *source, foresim_policy **policy)
{
    FS_TRY(check_config(config));
    foresim_policy draft = {
        .object.finish = finish, .config = *config, .kind = fs_policy_kind_of(config)};
    memcpy(draft.layout, config->layout, strlen(config->layout) + 1);
    FS_TRY(settle_parts(&draft.kind, &draft.config, source != NULL));
    FS_TRY(fs_branches_of(config, &draft.branches));
    fs_policy_kind_name(&draft.kind, draft.kind_name);
    if (draft.kind.has_scaling)
        fs_scaling_declare(&draft.scaling, config);
    const fs_convnet_shape layers = fs_image_config_layers(&draft.config);
    fs_convnet_shape_write(&layers, draft.convolutions);
    draft.network = fs_network_declare(&draft.tensors, &draft.config, &draft.kind);
    if (draft.kind.adapts)
        fs_adaptation_declare(&draft.adaptation, &draft.tensors, &draft.network, &draft.config);
    draft.adviser = fs_adviser_declare(&draft.tensors, &draft.config);
    fs_tensors_add(&draft.constant_tensors, "foresight", ".scale", (size_t[4]){1});
    if (source)
        FS_TRY(
            fs_model_expect_weights(source, draft.tensors.length + draft.scaling.tensors.length));

    foresim_policy *created = fs_object_create(context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    created->config.layout = created->layout;
    if (config->spaces)
        created->config.spaces = memcpy(created->spaces, config->spaces, strlen(config->spaces));
    if (draft.kind.has_scaling)
        fs_scaling_set_defaults(&created->scaling);
    *created->scale = (real)config->imagination_scale;
    *created->adaptation.rate = (real)config->adaptation_rate;
    const foresim_status status = draft.kind.has_foresim ? add_imagination(created) : FORESIM_OK;
    if (status == FORESIM_OK)
        *policy = created;
    else
        foresim_policy_destroy(created);
    return status;
}

foresim_status foresim_policy_create(foresim_context *context, const foresim_policy_config *config,
                                     foresim_policy **policy)
{
    FS_REQUIRE(context);
    FS_REQUIRE(policy);
    foresim_policy_config settings = defaults;
    settings.graph_depth = 1; /* A config that does not state it means 1, as a file does. */
    FS_TRY(fs_struct_read("config", &settings, sizeof settings, config));
    if (settings.layout == defaults.layout &&
        settings.observation_size != defaults.observation_size)
        settings.layout = "custom";
    FS_TRY(create(context, &settings, NULL, policy));
    fs_random random = fs_random_stream(settings.seed, 0);
    fs_network_randomise(&(*policy)->network, (*policy)->weights, &random);
    if ((*policy)->kind.adapts)
        fs_learned_loss_randomise(&(*policy)->adaptation.loss, (*policy)->weights, &random);
    if ((*policy)->kind.has_success_predictor)
        fs_spatial_head_randomise(&(*policy)->adviser.head, (*policy)->weights, &random);
    return FORESIM_OK;
}

void foresim_policy_destroy(foresim_policy *policy)
{
    fs_object_release(policy);
}

foresim_status foresim_policy_get_config(const foresim_policy *policy,
                                         foresim_policy_config *config, size_t size)
{
    FS_REQUIRE(policy);
    foresim_policy_config current = policy->config;
    current.imagination_scale = (float)*policy->scale;
    current.adaptation_rate = (float)*policy->adaptation.rate;
    return fs_struct_write("config", config, size, &current, sizeof current);
}

foresim_status foresim_policy_imagination(foresim_policy *policy, foresim_imagination **imagination)
{
    FS_REQUIRE(policy);
    FS_REQUIRE(imagination);
    if (!policy->imagination)
        return FS_FAIL(FORESIM_ERROR_STATE,
                       "the policy was made without imagination, or is a mapper");
    *imagination = fs_object_retain(policy->imagination);
    return FORESIM_OK;
}

size_t foresim_policy_weight_count(const foresim_policy *policy)
{
    if (!policy)
        return 0;
    return policy->tensors.length + (policy->imagination ? policy->imagination->tensors.length : 0);
}

foresim_status foresim_policy_get_weights(const foresim_policy *policy, float *weights,
                                          size_t length)
{
    FS_REQUIRE(policy);
    FS_REQUIRE_BUFFER(weights, length, foresim_policy_weight_count(policy));
    const size_t own = policy->tensors.length;
    fs_to_floats(weights, policy->weights, own);
    if (policy->kind.has_foresim)
        fs_to_floats(weights + own, policy->imagination->weights, length - own);
    return FORESIM_OK;
}

foresim_status foresim_policy_set_weights(foresim_policy *policy, const float *weights,
                                          size_t length)
{
    FS_REQUIRE(policy);
    FS_REQUIRE_BUFFER(weights, length, foresim_policy_weight_count(policy));
    FS_TRY(fs_check_finite("weights", weights, length));
    const size_t own = policy->tensors.length;
    fs_from_floats(policy->weights, weights, own);
    if (policy->kind.has_foresim)
        fs_from_floats(policy->imagination->weights, weights + own, length - own);
    policy->revision++;
    return FORESIM_OK;
}

foresim_status foresim_policy_set_tensor(foresim_policy *policy, const char *name,
                                         const float *values, size_t length)
{
    FS_REQUIRE(policy);
    const fs_model model = fs_policy_describe(policy);
    FS_TRY(fs_model_set_tensor(&model, name, values, length));
    policy->revision++;
    return FORESIM_OK;
}

foresim_status foresim_policy_set_action_bounds(foresim_policy *policy, const float *low,
                                                const float *high, size_t length)
{
    FS_REQUIRE(policy);
    if (policy->scaling.control_count == 0)
        return FS_FAIL(FORESIM_ERROR_UNSUPPORTED,
                       "only a continuous policy with a scaling has action bounds");
    FS_REQUIRE_BUFFER(low, length, policy->config.action_count);
    FS_REQUIRE(high);
    return fs_scaling_set_bounds(&policy->scaling, low, high);
}

fs_model fs_policy_describe(const foresim_policy *policy)
{
    const foresim_policy_config *config = &policy->config;
    fs_model model = {.kind = KIND};
    fs_model_add_text(&model, "agent", policy->kind_name);
    fs_model_add_text(&model, "layout", policy->layout);
    fs_model_add_number(&model, "observation_size", config->observation_size);
    fs_model_add_number(&model, "goal_size", config->goal_size);
    fs_model_add_number(&model, "action_count", config->action_count);
    fs_model_add_number(&model, "encoder_size", config->encoder_size);
    fs_model_add_number(&model, "state_size", config->state_size);
    fs_model_add_number(&model, "head_size", config->head_size);
    fs_model_add_number(&model, "imagine", config->imagine);
    fs_model_add_unless_zero(&model, "reactive", config->reactive);
    fs_model_add_unless_zero(&model, "continuous", config->continuous);
    fs_model_add_unless_zero(&model, "activation", config->activation);
    fs_model_add_unless_zero(&model, "critic_size", config->critic_size);
    fs_model_add_unless_zero(&model, "scaling", config->scaling);
    if (policy->kind.is_multi_discrete)
        fs_model_add_text(&model, "branches", policy->branches.text);
    if (config->spaces)
        fs_model_add_text(&model, "spaces", config->spaces);
    if (policy->kind.has_image) {
        fs_model_add_number(&model, "image_width", config->image_width);
        fs_model_add_number(&model, "image_height", config->image_height);
        fs_model_add_number(&model, "image_channels", config->image_channels);
    }
    if (config->convolution_count > 0)
        fs_model_add_text(&model, "convolutions", policy->convolutions);
    fs_model_add_unless_zero(&model, "padded", config->padded);
    fs_model_add_unless_zero(&model, "context_size", config->context_size);
    if (policy->kind.has_graph)
        fs_relation_graph_config_describe(config, &model);
    if (policy->kind.has_vin)
        fs_planning_describe(config, &model);
    fs_adviser_describe(config, &model);
    fs_model_add_tensors(&model, &policy->tensors, policy->weights);
    if (policy->kind.has_scaling)
        fs_model_add_tensors(&model, &policy->scaling.tensors, policy->scaling.mean);
    if (policy->kind.has_success_predictor)
        fs_list_added_weights(&policy->adviser, &model.additions);
    if (policy->kind.adapts)
        fs_adaptation_describe(&policy->adaptation, config, &model);
    if (policy->kind.has_foresim) {
        fs_model_add_tensors(&model, &policy->constant_tensors, policy->scale);
        fs_imagination_describe(policy->imagination, &model);
    }
    return model;
}

foresim_status foresim_policy_save(const foresim_policy *policy, void *bytes, size_t capacity,
                                   size_t *size)
{
    FS_REQUIRE(policy);
    const fs_model model = fs_policy_describe(policy);
    return fs_model_save(&model, bytes, capacity, size);
}

foresim_status foresim_policy_save_file(const foresim_policy *policy, const char *path)
{
    FS_REQUIRE(policy);
    const fs_model model = fs_policy_describe(policy);
    return fs_model_save_file(&model, path);
}

static foresim_status read_config(const foresim_archive *archive, foresim_policy_config *c)
{
    FS_TRY(fs_model_expect_kind(archive, KIND));
    FS_TRY(fs_model_read_text(archive, "layout", &c->layout));
    FS_TRY(fs_model_read_size(archive, "observation_size", &c->observation_size));
    FS_TRY(fs_model_read_size(archive, "goal_size", &c->goal_size));
    FS_TRY(fs_model_read_size(archive, "action_count", &c->action_count));
    FS_TRY(fs_model_read_size(archive, "encoder_size", &c->encoder_size));
    FS_TRY(fs_model_read_size(archive, "state_size", &c->state_size));
    FS_TRY(fs_model_read_size(archive, "head_size", &c->head_size));
    FS_TRY(fs_model_read_size(archive, "imagine", &c->imagine));
    FS_TRY(fs_model_read_optional(archive, "reactive", &c->reactive));
    FS_TRY(fs_model_read_optional(archive, "continuous", &c->continuous));
    FS_TRY(fs_model_read_optional(archive, "activation", &c->activation));
    FS_TRY(fs_model_read_optional(archive, "critic_size", &c->critic_size));
    FS_TRY(fs_model_read_optional(archive, "scaling", &c->scaling));
    fs_branches_read(archive, c);
    c->spaces = foresim_archive_value(archive, "spaces");
    FS_TRY(fs_planning_read(archive, c));
    FS_TRY(fs_adviser_read(archive, c));
    FS_TRY(fs_image_config_read(archive, c));
    FS_TRY(fs_relation_graph_config_read(archive, c));
    FS_TRY(fs_adaptation_read(archive, c));
    if (!fs_policy_kind_of(c).has_foresim)
        return FORESIM_OK;
    return fs_imagination_read_sizes(archive, &c->key_size, &c->layer_size, &c->bottleneck_size);
}

static foresim_status read_policy(foresim_context *context, const foresim_archive *archive,
                                  void *handle)
{
    foresim_policy_config config = defaults;
    FS_TRY(read_config(archive, &config));
    foresim_policy *policy;
    FS_TRY(create(context, &config, archive, &policy));
    const fs_model model = fs_policy_describe(policy);
    foresim_status status = fs_model_match_entries(archive, &model);
    if (status == FORESIM_OK)
        status = fs_model_read_tensors(archive, &model);
    if (status == FORESIM_OK)
        *(foresim_policy **)handle = policy;
    else
        foresim_policy_destroy(policy);
    return status;
}

foresim_status foresim_policy_load(foresim_context *context, const void *bytes, size_t size,
                                   foresim_policy **policy)
{
    FS_REQUIRE(policy);
    return fs_model_load(context, bytes, size, read_policy, policy);
}

foresim_status foresim_policy_load_file(foresim_context *context, const char *path,
                                        foresim_policy **policy)
{
    FS_REQUIRE(policy);
    return fs_model_load_file(context, path, read_policy, policy);
}
