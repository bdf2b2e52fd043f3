/* Deployed agents. Each slot has its own memory, and keeps no history of its episode. */
#include "policy/agents.h"

#include "base/invariant.h"
#include "base/status.h"

/* An agent's own streams of its seed, in case the host gave the environment the same seed. */
enum {
    ACTION_STREAM = 1,
    SHUFFLE_STREAM = 2
};

enum {
    POSE_SIZE = 3
};

static const foresim_agents_config defaults = {.slots = 1, .temperature = 0.5F};

/* Changes whenever any weight does, and is never 0. */
static uint64_t revision_of(const foresim_policy *policy)
{
    return 1 + policy->revision + (policy->imagination ? policy->imagination->revision : 0);
}

static fs_adviser_memory *map_of(const foresim_agents *agents, size_t slot)
{
    return (fs_adviser_memory *)(agents->maps +
                                 slot * fs_adviser_memory_size(&agents->policy->adviser));
}

foresim_status foresim_agents_config_init(foresim_agents_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

void fs_agent_worker_lay_out(fs_agent_worker *worker, const foresim_policy *policy, fs_arena *arena,
                             size_t slots)
{
    const size_t chunk = fs_min(slots, FS_AGENT_CHUNK);
    *worker = (fs_agent_worker){.overflowed_slot = FS_NO_SLOT};
    fs_activations_lay_out(&policy->network, &worker->rows, arena, chunk);
    fs_step_lay_out(&worker->scratch, policy, arena, false);
    FS_TAKE(arena, worker->agents, chunk, 1);
    FS_TAKE(arena, worker->controls, chunk, policy->config.action_count);
    FS_TAKE(arena, worker->observations, chunk, policy->config.observation_size);
    FS_TAKE(arena, worker->masks, chunk, policy->config.action_count);
}

static void lay_out(void *handle, fs_arena *arena)
{
    foresim_agents *agents = handle;
    const foresim_policy *policy = agents->policy;
    FS_TAKE(arena, agents->slots, agents->config.slots, 1);
    FS_TAKE(arena, agents->origins, agents->config.slots, 1);
    if (policy->kind.has_foresim)
        FS_TAKE(arena, agents->first_states, agents->config.slots, policy->config.state_size);
    FS_TAKE(arena, agents->memories, agents->config.slots, agents->memory_length);
    FS_TAKE(arena, agents->maps, (size_t)agents->config.slots + 1,
            fs_adviser_memory_size(&policy->adviser));
    FS_TAKE(arena, agents->workers, agents->worker_count, 1);
    for (size_t i = 0; i < agents->worker_count; i++) {
        fs_agent_worker worker;
        fs_agent_worker_lay_out(&worker, policy, arena, agents->config.slots);
        if (agents->workers)
            agents->workers[i] = worker;
    }
}

foresim_status foresim_agents_create(foresim_policy *policy, const foresim_agents_config *config,
                                     foresim_agents **agents)
{
    FS_REQUIRE(policy);
    FS_REQUIRE(agents);
    foresim_agents draft = {.object.held = &policy->object, .policy = policy, .config = defaults};
    FS_TRY(fs_struct_read("config", &draft.config, sizeof draft.config, config));
    FS_REQUIRE_FIELD(&draft.config, slots, 1, 1 << 20);
    FS_REQUIRE_FIELD(&draft.config, temperature, 0, 1e6);
    FS_REQUIRE_FIELD(&draft.config, shuffle, 0, policy->kind.has_success_predictor);

    foresim_context *context = policy->object.context;
    draft.memory_length = fs_agent_memory_length(policy);
    draft.chunk_count = fs_round_up(draft.config.slots, FS_AGENT_CHUNK) / FS_AGENT_CHUNK;
    draft.worker_count = fs_min(draft.chunk_count, context->config.threads);
    foresim_agents *created = fs_object_create(context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    *agents = created;
    return foresim_agents_reset(created, FORESIM_ALL_SLOTS, 0);
}

void foresim_agents_destroy(foresim_agents *agents)
{
    fs_object_release(agents);
}

void fs_agents_forget_episode(foresim_agents *agents, size_t slot)
{
    agents->slots[slot].steps = agents->slots[slot].has_given_subgoal = 0;
    agents->origins[slot] = (fs_agent_origin){0};
    if (agents->policy->kind.is_mapper)
        fs_adviser_reset(&agents->policy->adviser, map_of(agents, slot));
    fs_zero(fs_agents_memory(agents, slot).hidden, agents->memory_length);
}

static void reset_slot(foresim_agents *agents, size_t slot, uint64_t seed)
{
    fs_agent *agent = &agents->slots[slot];
    agent->random = fs_random_stream(seed, ACTION_STREAM);
    agent->shuffle = agents->config.shuffle ? foresim_seed(seed, SHUFFLE_STREAM) | 1 : 0;
    fs_agents_forget_episode(agents, slot);
}

foresim_status foresim_agents_reset(foresim_agents *agents, int32_t slot, uint64_t seed)
{
    FS_REQUIRE(agents);
    if (slot == FORESIM_ALL_SLOTS) {
        for (size_t i = 0; i < agents->config.slots; i++)
            reset_slot(agents, i, foresim_seed(seed, i));
        return FORESIM_OK;
    }
    FS_TRY(fs_check_slot(slot, agents->config.slots));
    reset_slot(agents, (size_t)slot, seed);
    return FORESIM_OK;
}

/* A slot's part in the coming step. That step will write its new state to `state`. */
static fs_step_agent begin_step(foresim_agents *agents, size_t slot, const uint8_t *allowed,
                                const real *state, int32_t *action)
{
    fs_agent *agent = &agents->slots[slot];
    const fs_agent_origin *origin = &agents->origins[slot];
    const bool is_stale = origin->revision != revision_of(agents->policy);
    const real *first_state = NULL;
    if (agent->steps == 0 && agents->policy->kind.has_foresim && !agent->has_given_subgoal)
        first_state = state;
    else if (is_stale && origin->has_first_state)
        first_state = fs_agents_first_state(agents, slot);
    return (fs_step_agent){
        .memory = fs_agents_memory(agents, slot),
        .map = map_of(agents, slot),
        .random = &agent->random,
        .allowed = allowed,
        .steps = agent->steps,
        .shuffle = agent->shuffle,
        .is_stale = is_stale,
        .first_state = first_state,
        .wants_action = true,
        .action = action,
    };
}

static void end_step(foresim_agents *agents, size_t slot, const fs_step_agent *stepped)
{
    fs_agent_origin *origin = &agents->origins[slot];
    if (stepped->steps == 0 && stepped->first_state) {
        fs_copy(fs_agents_first_state(agents, slot), stepped->first_state,
                agents->policy->config.state_size);
        origin->has_first_state = true;
    }
    origin->revision = revision_of(agents->policy);
    agents->slots[slot].steps++;
}

bool fs_agents_act_chunk(foresim_agents *agents, fs_agent_worker *worker, size_t first,
                         size_t count, const float *observations, const uint8_t *masks,
                         int32_t *actions, float *controls)
{
    FS_ASSERT(count <= FS_AGENT_CHUNK && first + count <= agents->config.slots);
    const foresim_policy *policy = agents->policy;
    const fs_activations *rows = &worker->rows;
    const size_t inputs = policy->config.observation_size;
    const size_t choices = policy->config.action_count;

    /* Only the slots that may act get a row. */
    const size_t branches = policy->branches.count;
    worker->row_count = 0;
    for (size_t i = 0; i < count * branches; i++)
        actions[i] = FORESIM_NO_ACTION;
    for (size_t i = 0; i < count; i++) {
        if (!fs_policy_can_act(policy, masks, i))
            continue;
        const size_t row = worker->row_count++;
        worker->index_of_row[row] = i;
        fs_from_floats(rows->observations + row * inputs, observations + i * inputs, inputs);
        worker->agents[row] =
            begin_step(agents, first + i, masks ? masks + i * choices : NULL,
                       rows->lstm.hidden + row * policy->config.state_size, actions + i * branches);
    }

    fs_policy_step(&(fs_step){
        .policy = policy,
        .scratch = &worker->scratch,
        .count = worker->row_count,
        .agents = worker->agents,
        .rows = rows,
        .temperature = (real)agents->config.temperature,
        .controls = rows->logits,
    });

    bool are_all_finite = true;
    for (size_t row = 0; row < worker->row_count; row++) {
        const size_t i = worker->index_of_row[row];
        const fs_step_agent *stepped = &worker->agents[row];
        if (stepped->overflowed) {
            fs_agents_forget_episode(agents, first + i);
            fs_zero(rows->logits + row * choices, choices);
            worker->overflowed_slot = fs_min(worker->overflowed_slot, first + i);
            are_all_finite = false;
        } else {
            end_step(agents, first + i, stepped);
        }
        if (policy->kind.is_continuous)
            fs_controls_to_host(&policy->scaling, rows->logits + row * choices,
                                controls + i * choices, choices);
    }
    return are_all_finite;
}

foresim_status fs_agents_run(foresim_agents *agents, void (*task)(void *argument, size_t worker),
                             void *argument)
{
    for (size_t i = 0; i < agents->worker_count; i++)
        agents->workers[i].overflowed_slot = FS_NO_SLOT;
    fs_parallel_for(agents->object.context, task, argument, agents->worker_count);
    size_t lowest = FS_NO_SLOT;
    for (size_t i = 0; i < agents->worker_count; i++)
        lowest = fs_min(lowest, agents->workers[i].overflowed_slot);
    return fs_policy_check_overflow(lowest, "that agent got no action, and has been reset");
}

typedef struct act_call {
    foresim_agents *agents;
    const float *observations;
    const uint8_t *masks;
    int32_t *actions; /* Either this or `controls` is NULL. */
    float *controls;
} act_call;

static void act_on_chunks(void *argument, size_t worker)
{
    const act_call *call = argument;
    foresim_agents *agents = call->agents;
    const foresim_policy_config *config = &agents->policy->config;
    for (size_t chunk = worker; chunk < agents->chunk_count; chunk += agents->worker_count) {
        const size_t first = chunk * FS_AGENT_CHUNK;
        int32_t unread[FS_AGENT_CHUNK];
        fs_agents_act_chunk(agents, &agents->workers[worker], first,
                            fs_min(FS_AGENT_CHUNK, agents->config.slots - first),
                            call->observations + first * config->observation_size,
                            call->masks ? call->masks + first * config->action_count : NULL,
                            call->actions ? call->actions + first * agents->policy->branches.count
                                          : unread,
                            call->controls ? call->controls + first * config->action_count : NULL);
    }
}

foresim_status foresim_agents_act(foresim_agents *agents, const float *observations,
                                  size_t observations_length, const uint8_t *masks,
                                  size_t masks_length, int32_t *actions, size_t actions_length)
{
    FS_REQUIRE(agents);
    FS_TRY(fs_policy_check_step(agents->policy, agents->config.slots, observations,
                                observations_length, masks, masks_length, actions, actions_length));
    return fs_agents_run(agents, act_on_chunks,
                         &(act_call){agents, observations, masks, actions, NULL});
}

foresim_status foresim_agents_act_continuous(foresim_agents *agents, const float *observations,
                                             size_t observations_length, float *controls,
                                             size_t controls_length)
{
    FS_REQUIRE(agents);
    FS_TRY(fs_policy_check_continuous_step(agents->policy, agents->config.slots, observations,
                                           observations_length, controls, controls_length));
    return fs_agents_run(agents, act_on_chunks,
                         &(act_call){agents, observations, NULL, NULL, controls});
}

static foresim_status check_agent(const foresim_agents *agents, int32_t slot)
{
    FS_REQUIRE(agents);
    return fs_check_slot(slot, agents->config.slots);
}

foresim_status foresim_agents_read(const foresim_agents *agents, int32_t slot, uint32_t what,
                                   float *values, size_t length)
{
    FS_TRY(check_agent(agents, slot));
    const foresim_policy_config *config = &agents->policy->config;
    FS_TRY(
        fs_check_range("what", what, FORESIM_AGENT_STATE,
                       agents->policy->kind.is_mapper ? FORESIM_AGENT_POSE : FORESIM_AGENT_LOGITS));
    if (what >= FORESIM_AGENT_GROUND) {
        FS_REQUIRE_BUFFER(values, length,
                          what == FORESIM_AGENT_POSE ? POSE_SIZE
                                                     : (size_t)config->map_size * config->map_size);
        fs_adviser_show(&agents->policy->adviser, map_of(agents, (size_t)slot), what, values);
        return FORESIM_OK;
    }
    FS_REQUIRE_BUFFER(values, length,
                      what == FORESIM_AGENT_LOGITS ? config->action_count : config->state_size);
    const fs_agent_memory own = fs_agents_memory(agents, (size_t)slot);
    if (what == FORESIM_AGENT_LOGITS)
        fs_to_floats(values, own.logits, length);
    else
        fs_to_floats(values, what == FORESIM_AGENT_STATE ? own.hidden : own.subgoal, length);
    return FORESIM_OK;
}

foresim_status foresim_agents_set_imagined(foresim_agents *agents, int32_t slot,
                                           const float *imagined, size_t length)
{
    FS_TRY(check_agent(agents, slot));
    FS_REQUIRE_BUFFER(imagined, length, agents->policy->config.state_size);
    FS_TRY(fs_check_bounded("imagined", imagined, length, FS_MAX_INPUT));
    if (!agents->policy->kind.has_foresim)
        return FS_FAIL(FORESIM_ERROR_STATE, "the policy was made without imagination");
    if (agents->slots[slot].steps > 0)
        return FS_FAIL(FORESIM_ERROR_STATE, "the agent has acted since its last reset");
    fs_from_floats(fs_agents_memory(agents, (size_t)slot).subgoal, imagined, length);
    agents->slots[slot].has_given_subgoal = 1;
    return FORESIM_OK;
}

/* Where the map begins in a snapshot. */
static size_t map_offset(const foresim_agents *agents)
{
    return sizeof(fs_agent) + agents->memory_length * sizeof(real);
}

/* Returns false, and changes nothing, if no mapper could have made this map. */
static bool restore_map(const foresim_agents *agents, size_t slot, const void *bytes)
{
    const fs_adviser *adviser = &agents->policy->adviser;
    const size_t size = fs_adviser_memory_size(adviser);
    if (size == 0)
        return true;
    fs_adviser_memory *spare = memcpy(map_of(agents, agents->config.slots), bytes, size);
    const fs_occupancy_grid grid = fs_adviser_grid(adviser, spare);
    const fs_landmarks landmarks = fs_adviser_landmarks(spare);
    if (!fs_occupancy_is_sound(&grid) || !fs_landmarks_are_sound(&landmarks, adviser->classes))
        return false;
    memcpy(map_of(agents, slot), spare, size);
    return true;
}

size_t foresim_agents_snapshot_size(const foresim_agents *agents)
{
    return agents ? map_offset(agents) + fs_adviser_memory_size(&agents->policy->adviser) : 0;
}

foresim_status foresim_agents_get_snapshot(const foresim_agents *agents, int32_t slot, void *bytes,
                                           size_t size)
{
    FS_TRY(check_agent(agents, slot));
    FS_REQUIRE_BUFFER(bytes, size, foresim_agents_snapshot_size(agents));
    memcpy(bytes, &agents->slots[slot], sizeof(fs_agent));
    memcpy((char *)bytes + sizeof(fs_agent), fs_agents_memory(agents, (size_t)slot).hidden,
           agents->memory_length * sizeof(real));
    memcpy((char *)bytes + map_offset(agents), map_of(agents, (size_t)slot),
           size - map_offset(agents));
    return FORESIM_OK;
}

foresim_status foresim_agents_set_snapshot(foresim_agents *agents, int32_t slot, const void *bytes,
                                           size_t size)
{
    FS_TRY(check_agent(agents, slot));
    FS_REQUIRE_BUFFER(bytes, size, foresim_agents_snapshot_size(agents));
    const char *memory = (const char *)bytes + sizeof(fs_agent);
    for (size_t i = 0; i < agents->memory_length; i++) {
        real value;
        memcpy(&value, memory + i * sizeof value, sizeof value);
        if (!isfinite(value))
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "bytes is no snapshot: it holds NaN or infinity");
    }
    if (!restore_map(agents, (size_t)slot, (const char *)bytes + map_offset(agents)))
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "bytes is no snapshot: its map is impossible");
    memcpy(&agents->slots[slot], bytes, sizeof(fs_agent));
    agents->origins[slot] = (fs_agent_origin){0}; /* It may have been taken under other weights. */
    memcpy(fs_agents_memory(agents, (size_t)slot).hidden, memory,
           agents->memory_length * sizeof(real));
    return FORESIM_OK;
}
