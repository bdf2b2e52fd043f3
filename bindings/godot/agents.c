/* ForesimAgents: a batch of agents that act by a trained policy. */
#include "class.h"

#include <foresim/policy.h>

enum {
    MOST_AGENTS = 1 << 20
};

typedef struct batch {
    gd_instance instance;
    foresim_agents *agents;
    foresim_policy_config policy;
    size_t count;
} batch;

static foresim_status load_from_buffer(gd_call_frame *call)
{
    batch *self = call->self;
    gd_span buffer = call->in[0].array;
    GD_TRY(gd_check_model(buffer));
    GD_TRY(gd_check_range("count", (double)call->in[1].integer, 1, MOST_AGENTS));
    foresim_agents_config config;
    GD_TRY(foresim_agents_config_init(&config, sizeof config));
    config.slots = (uint32_t)call->in[1].integer;
    config.temperature = (float)call->in[2].real;

    foresim_policy *policy = NULL;
    foresim_agents *agents = NULL;
    GD_TRY(foresim_policy_load(gd_context, buffer.data, buffer.count, &policy));
    foresim_status status = foresim_agents_create(policy, &config, &agents);
    if (status >= 0) {
        foresim_agents_destroy(self->agents);
        self->agents = agents;
        self->count = config.slots;
        status = foresim_policy_get_config(policy, &self->policy, sizeof self->policy);
    }
    foresim_policy_destroy(policy); /* The agents keep it alive. */
    return status;
}

static foresim_status get_observation_size(gd_call_frame *call)
{
    call->out.integer = ((const batch *)call->self)->policy.observation_size;
    return FORESIM_OK;
}

static foresim_status get_action_count(gd_call_frame *call)
{
    call->out.integer = ((const batch *)call->self)->policy.action_count;
    return FORESIM_OK;
}

static foresim_status reset(gd_call_frame *call)
{
    const batch *self = call->self;
    int64_t index = call->in[0].integer;
    GD_TRY(gd_check_range("index", (double)index, FORESIM_ALL_SLOTS, (double)self->count - 1));
    return foresim_agents_reset(self->agents, (int32_t)index, (uint64_t)call->in[1].integer);
}

static foresim_status check_size(const batch *self, const char *name, gd_span array, size_t each)
{
    if (array.count == self->count * each)
        return FORESIM_OK;
    return GD_FAIL(ARGUMENT, "%s has %zu values, but needs %zu for each of %zu agents", name,
                   array.count, each, self->count);
}

static foresim_status act(gd_call_frame *call)
{
    const batch *self = call->self;
    gd_span observations = call->in[0].array;
    gd_span masks = call->in[1].array;
    if (self->policy.continuous)
        return GD_FAIL(STATE, "the policy's actions are continuous; call act_continuous()");
    GD_TRY(check_size(self, "observations", observations, self->policy.observation_size));
    if (masks.count > 0)
        GD_TRY(check_size(self, "masks", masks, self->policy.action_count));

    size_t length = self->count * (self->policy.branch_count ? self->policy.branch_count : 1);
    int32_t *actions = gd_return_array(call, length);
    if (!actions)
        return GD_OUT_OF_MEMORY;
    return foresim_agents_act(self->agents, observations.data, observations.count, masks.data,
                              masks.count, actions, length);
}

static foresim_status act_continuous(gd_call_frame *call)
{
    const batch *self = call->self;
    gd_span observations = call->in[0].array;
    if (!self->policy.continuous)
        return GD_FAIL(STATE, "the policy's actions are discrete; call act()");
    GD_TRY(check_size(self, "observations", observations, self->policy.observation_size));

    size_t length = self->count * self->policy.action_count;
    float *controls = gd_return_array(call, length);
    if (!controls)
        return GD_OUT_OF_MEMORY;
    return foresim_agents_act_continuous(self->agents, observations.data, observations.count,
                                         controls, length);
}

/* ---- The class ---- */

static foresim_status check_set_up(const void *self)
{
    if (((const batch *)self)->agents)
        return FORESIM_OK;
    return GD_FAIL(STATE, "the agents have no policy; call load_from_buffer()");
}

static void release(void *self)
{
    foresim_agents_destroy(((batch *)self)->agents);
}

/* clang-format off */
static const gd_method methods[] = {
    {GD_SET_UP(load_from_buffer), {GD_ARGUMENT("buffer", PACKED_BYTE_ARRAY),
        GD_OPTIONAL("count", INT, 1), GD_OPTIONAL("temperature", FLOAT, 0)}},
    {GD_METHOD(get_observation_size, INT), GD_NO_ARGUMENTS},
    {GD_METHOD(get_action_count, INT), GD_NO_ARGUMENTS},
    {GD_ACTION(reset), {GD_OPTIONAL("index", INT, FORESIM_ALL_SLOTS), GD_OPTIONAL("seed", INT, 0)}},
    {GD_METHOD(act, PACKED_INT32_ARRAY), {GD_ARGUMENT("observations", PACKED_FLOAT32_ARRAY),
        GD_OPTIONAL("masks", PACKED_BYTE_ARRAY, 0)}},
    {GD_METHOD(act_continuous, PACKED_FLOAT32_ARRAY), {GD_ARGUMENT("observations", PACKED_FLOAT32_ARRAY)}},
};
/* clang-format on */

const gd_class gd_agents_class = {
    .name = "ForesimAgents",
    .size = sizeof(batch),
    .check_set_up = check_set_up,
    .release = release,
    .methods = methods,
    .method_count = GD_COUNT(methods),
};
