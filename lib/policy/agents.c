/* Deployed agents: a recurrent state for each slot, and no history but a diary to adapt by. */
#include "policy/agents.h"

#include "base/status.h"
#include "nn/softmax.h"

typedef struct agent_vectors {
    real *hidden, *cell, *imagined, *primed_head, *logits, *plan, *diary, *first_state, *goal;
} agent_vectors;

static const foresim_agents_config defaults = {.slots = 1, .temperature = 0.5F};

/* Of the first state and the goal, kept to imagine from again. */
static size_t origin_size(const foresim_policy *policy)
{
    return policy->imagination ? policy->config.state_size + policy->config.goal_size : 0;
}

static agent_vectors vectors_of(const foresim_agents *agents, size_t slot)
{
    const size_t size = agents->policy->config.state_size;
    real *start = agents->vectors + slot * agents->vector_size;
    real *logits = start + 3 * size + agents->policy->config.head_size;
    real *plan = logits + agents->policy->config.action_count;
    real *diary = plan + fs_kept_plan_size(&agents->policy->network.planning);
    real *first_state = start + agents->vector_size - origin_size(agents->policy);
    real *goal = agents->policy->imagination ? first_state + size : NULL;
    return (agent_vectors){
        start,       start + size, start + 2 * size, start + 3 * size, logits, plan, diary,
        first_state, goal};
}

/* Never 0. */
static uint64_t revision_of(const foresim_policy *policy)
{
    return 1 + policy->revision + (policy->imagination ? policy->imagination->revision : 0);
}

static bool is_stale(const foresim_agents *agents, size_t slot)
{
    return agents->revisions[slot] != revision_of(agents->policy);
}

static fs_mapper_memory *map_of(const foresim_agents *agents, size_t slot)
{
    return (fs_mapper_memory *)(agents->maps +
                                slot * fs_mapper_memory_size(&agents->policy->mapper));
}

foresim_status foresim_agents_config_init(foresim_agents_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static void lay_out(void *handle, fs_arena *arena)
{
    foresim_agents *agents = handle;
    const foresim_policy *policy = agents->policy;
    const size_t chunk = fs_min(agents->config.slots, FS_AGENT_CHUNK);
    FS_TAKE(arena, agents->slots, agents->config.slots, 1);
    FS_TAKE(arena, agents->revisions, agents->config.slots, 1);
    FS_TAKE(arena, agents->vectors, agents->config.slots, agents->vector_size);
    FS_TAKE(arena, agents->maps, (size_t)agents->config.slots + 1,
            fs_mapper_memory_size(&policy->mapper));
    FS_TAKE(arena, agents->workers, agents->worker_count, 1);
    for (size_t i = 0; i < agents->worker_count; i++) {
        fs_agent_worker worker;
        fs_activations_lay_out(&policy->network, &worker.rows, arena, chunk);
        fs_window_lay_out(&worker.window, policy, arena);
        fs_planning_lay_out(&policy->network.planning, &worker.planning, arena, false);
        fs_mapper_lay_out(&policy->mapper, &worker.mapper, arena);
        FS_TAKE(arena, worker.controls, chunk, policy->config.action_count);
        FS_TAKE(arena, worker.observations, chunk, policy->config.observation_size);
        FS_TAKE(arena, worker.masks, chunk, policy->config.action_count);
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
    FS_REQUIRE_FIELD(&draft.config, shuffle, 0, policy->mapper.imagines);

    foresim_context *context = policy->object.context;
    draft.vector_size = (size_t)3 * policy->config.state_size + policy->config.head_size +
                        policy->config.action_count + fs_kept_plan_size(&policy->network.planning) +
                        fs_diary_length(policy) + origin_size(policy);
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

static void reset_slot(foresim_agents *agents, size_t slot, uint64_t seed)
{
    /* A stream of its own, in case the host gave the environment the same seed. */
    agents->slots[slot] =
        (fs_agent){.random = fs_random_stream(seed, 1),
                   .shuffle = agents->config.shuffle ? foresim_seed(seed, 2) | 1 : 0};
    agents->revisions[slot] = 0;
    if (agents->policy->config.map_size > 0)
        fs_mapper_reset(&agents->policy->mapper, map_of(agents, slot));
    fs_zero(vectors_of(agents, slot).hidden, agents->vector_size);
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

/* Overwrites the logits. */
static size_t choose_action(const fs_kernels *kernels, real *logits, const uint8_t *allowed,
                            size_t count, real temperature, fs_random *random)
{
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < count; i++)
        if ((!allowed || allowed[i]) && (best == SIZE_MAX || logits[i] > logits[best]))
            best = i;
    if (temperature == 0)
        return best;

    /* Shifted first, so that a tiny temperature cannot overflow the largest. */
    const real largest = logits[best];
    for (size_t i = 0; i < count; i++)
        logits[i] = (logits[i] - largest) / temperature;
    fs_softmax(kernels, logits, allowed, count);
    return fs_sample(logits, allowed, count, random);
}

/* Overwrites the logits, and returns the action. */
static int32_t draw_action(foresim_agents *agents, size_t slot, real *logits,
                           const uint8_t *allowed, float *controls)
{
    const foresim_policy *policy = agents->policy;
    const real temperature = (real)agents->config.temperature;
    fs_random *random = &agents->slots[slot].random;
    if (!policy->config.continuous)
        return (int32_t)choose_action(fs_policy_pass(policy).kernels, logits, allowed,
                                      policy->config.action_count, temperature, random);
    const fs_gaussian gaussian = fs_policy_gaussian(policy, logits);
    fs_gaussian_sample(&gaussian, fs_sqrt(temperature), random, logits);
    fs_to_floats(controls, logits, gaussian.count);
    return 0;
}

/* A stage that adapts runs row by row, each on its agent's weights. */
static void run_stage(const foresim_agents *agents, fs_network_stage *stage, bool adapts,
                      const fs_activations *rows, const size_t *slots, size_t count)
{
    const foresim_policy *policy = agents->policy;
    if (!adapts) {
        const fs_pass pass = fs_policy_pass(policy);
        stage(&policy->network, &pass, rows, count);
        return;
    }
    for (size_t row = 0; row < count; row++) {
        const fs_pass pass = fs_diary_pass(policy, vectors_of(agents, slots[row]).diary,
                                           agents->slots[slots[row]].steps);
        const fs_activations one = fs_activations_from(&policy->network, rows, row);
        stage(&policy->adaptation.network, &pass, &one, 1);
    }
}

static void imagine(const foresim_agents *agents, size_t slot)
{
    const agent_vectors own = vectors_of(agents, slot);
    if (agents->policy->imagination && !agents->slots[slot].was_told)
        fs_imagination_predict(agents->policy->imagination, own.first_state, own.goal,
                               own.imagined);
}

/* An episode's first step imagines, and primes the head. That lasts until the weights change. */
static void prime_head(const foresim_agents *agents, size_t slot, const fs_activations *rows,
                       size_t row)
{
    const foresim_policy *policy = agents->policy;
    const foresim_policy_config *config = &policy->config;
    const size_t size = policy->network.head.matrix.outputs;
    const agent_vectors own = vectors_of(agents, slot);
    if (!is_stale(agents, slot)) {
        fs_copy(rows->head + row * size, own.primed_head, size);
        return;
    }
    const fs_activations one = fs_activations_from(&policy->network, rows, row);
    if (policy->imagination && agents->slots[slot].steps == 0) {
        fs_copy(own.first_state, one.lstm.hidden, config->state_size);
        fs_copy(own.goal, one.observations + config->observation_size - config->goal_size,
                config->goal_size);
        imagine(agents, slot);
    }
    if (policy->imagination)
        fs_policy_set_foresight(policy, rows, row, own.imagined);
    run_stage(agents, fs_network_prime, config->adaptation != FORESIM_ADAPT_NONE, &one, &slot, 1);
    fs_copy(own.primed_head, one.head, size);
}

void fs_agents_act_chunk(foresim_agents *agents, fs_agent_worker *worker, size_t first,
                         size_t count, const float *observations, const uint8_t *masks,
                         int32_t *actions, float *controls)
{
    const foresim_policy *policy = agents->policy;
    const fs_planning *planning = &policy->network.planning;
    const fs_pass pass = fs_policy_pass(policy);
    const fs_activations *rows = &worker->rows;
    const size_t inputs = policy->config.observation_size;
    const size_t state = policy->config.state_size;
    const size_t choices = policy->config.action_count;
    const uint32_t scope = policy->config.adaptation;

    size_t acting[FS_AGENT_CHUNK] = {0};
    size_t row_count = 0;
    for (size_t i = 0; i < count; i++) {
        actions[i] = FORESIM_NO_ACTION;
        if (!fs_policy_can_act(policy, masks, i))
            continue;
        const agent_vectors own = vectors_of(agents, first + i);
        const uint64_t steps = agents->slots[first + i].steps;
        if (steps > 0 && is_stale(agents, first + i))
            imagine(agents, first + i);
        if (fs_adapts_before(&policy->config, steps))
            fs_diary_adapt(&worker->window, own.diary, steps, own.imagined, own.primed_head);
        fs_from_floats(rows->observations + row_count * inputs, observations + i * inputs, inputs);
        fs_copy(rows->lstm.previous_hidden + row_count * state, own.hidden, state);
        fs_copy(rows->lstm.previous_cell + row_count * state, own.cell, state);
        if (policy->config.vin_iterations > 0)
            fs_planning_attend(planning, &pass, &worker->planning,
                               rows->observations + row_count * inputs, is_stale(agents, first + i),
                               own.plan, rows->attended + row_count * fs_attended_size(planning));
        if (policy->config.map_size > 0)
            fs_mapper_step(&policy->mapper, &pass, map_of(agents, first + i), &worker->mapper,
                           rows->observations + row_count * inputs,
                           agents->slots[first + i].shuffle,
                           rows->attended + row_count * policy->network.advice.inputs);
        acting[row_count++] = first + i;
    }

    run_stage(agents, fs_network_perceive, scope == FORESIM_ADAPT_ALL, rows, acting, row_count);
    for (size_t row = 0; row < row_count; row++)
        prime_head(agents, acting[row], rows, row);
    run_stage(agents, fs_network_decide, scope != FORESIM_ADAPT_NONE, rows, acting, row_count);

    for (size_t row = 0; row < row_count; row++) {
        const size_t i = acting[row] - first;
        const uint8_t *allowed = masks ? masks + i * choices : NULL;
        const agent_vectors own = vectors_of(agents, first + i);
        fs_agent *agent = &agents->slots[first + i];
        real *logits = rows->logits + row * choices;
        fs_copy(own.hidden, rows->lstm.hidden + row * state, state);
        fs_copy(own.cell, rows->lstm.cell + row * state, state);
        fs_copy(own.logits, logits, choices);
        if (scope != FORESIM_ADAPT_NONE) {
            const fs_activations one = fs_activations_from(&policy->network, rows, row);
            fs_diary_write(policy, own.diary, agent->steps, &one, allowed);
        }
        actions[i] = draw_action(agents, first + i, logits, allowed,
                                 controls ? controls + i * choices : NULL);
        agent->steps++;
        agents->revisions[first + i] = revision_of(policy);
    }
}

typedef struct step {
    foresim_agents *agents;
    const float *observations;
    const uint8_t *masks;
    int32_t *actions; /* This, or the next, is NULL. */
    float *controls;
} step;

static void act_on_chunks(void *argument, size_t worker)
{
    const step *s = argument;
    foresim_agents *agents = s->agents;
    const foresim_policy_config *config = &agents->policy->config;
    for (size_t chunk = worker; chunk < agents->chunk_count; chunk += agents->worker_count) {
        const size_t first = chunk * FS_AGENT_CHUNK;
        int32_t unread[FS_AGENT_CHUNK];
        fs_agents_act_chunk(agents, &agents->workers[worker], first,
                            fs_min(FS_AGENT_CHUNK, agents->config.slots - first),
                            s->observations + first * config->observation_size,
                            s->masks ? s->masks + first * config->action_count : NULL,
                            s->actions ? s->actions + first : unread,
                            s->controls ? s->controls + first * config->action_count : NULL);
    }
}

foresim_status foresim_agents_act(foresim_agents *agents, const float *observations,
                                  size_t observations_length, const uint8_t *masks,
                                  size_t masks_length, int32_t *actions, size_t actions_length)
{
    FS_REQUIRE(agents);
    FS_TRY(fs_policy_check_step(agents->policy, agents->config.slots, observations,
                                observations_length, masks, masks_length, actions, actions_length));
    fs_parallel_for(agents->object.context, act_on_chunks,
                    &(step){agents, observations, masks, actions, NULL}, agents->worker_count);
    return FORESIM_OK;
}

foresim_status foresim_agents_act_continuous(foresim_agents *agents, const float *observations,
                                             size_t observations_length, float *controls,
                                             size_t controls_length)
{
    FS_REQUIRE(agents);
    FS_TRY(fs_policy_check_continuous_step(agents->policy, agents->config.slots, observations,
                                           observations_length, controls, controls_length));
    fs_parallel_for(agents->object.context, act_on_chunks,
                    &(step){agents, observations, NULL, NULL, controls}, agents->worker_count);
    return FORESIM_OK;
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
    FS_TRY(fs_check_range("what", what, FORESIM_AGENT_STATE,
                          config->map_size > 0 ? FORESIM_AGENT_POSE : FORESIM_AGENT_LOGITS));
    if (what >= FORESIM_AGENT_GROUND) {
        FS_REQUIRE_BUFFER(values, length,
                          what == FORESIM_AGENT_POSE ? 3
                                                     : (size_t)config->map_size * config->map_size);
        fs_mapper_show(&agents->policy->mapper, map_of(agents, (size_t)slot), what, values);
        return FORESIM_OK;
    }
    FS_REQUIRE_BUFFER(values, length,
                      what == FORESIM_AGENT_LOGITS ? config->action_count : config->state_size);
    const agent_vectors own = vectors_of(agents, (size_t)slot);
    if (what == FORESIM_AGENT_LOGITS)
        fs_to_floats(values, own.logits, length);
    else
        fs_to_floats(values, what == FORESIM_AGENT_STATE ? own.hidden : own.imagined, length);
    return FORESIM_OK;
}

foresim_status foresim_agents_set_imagined(foresim_agents *agents, int32_t slot,
                                           const float *imagined, size_t length)
{
    FS_TRY(check_agent(agents, slot));
    FS_REQUIRE_BUFFER(imagined, length, agents->policy->config.state_size);
    FS_TRY(fs_check_bounded("imagined", imagined, length, FS_MAX_INPUT));
    if (!agents->policy->imagination)
        return FS_FAIL(FORESIM_ERROR_STATE, "the policy was made without imagination");
    if (agents->slots[slot].steps > 0)
        return FS_FAIL(FORESIM_ERROR_STATE, "the agent has acted since its last reset");
    fs_from_floats(vectors_of(agents, (size_t)slot).imagined, imagined, length);
    agents->slots[slot].was_told = 1;
    return FORESIM_OK;
}

/* A snapshot is the slot, its vectors, and then its map. */
static size_t map_offset(const foresim_agents *agents)
{
    return sizeof(fs_agent) + agents->vector_size * sizeof(real);
}

/* Returns whether the bytes were a map. */
static bool restore_map(const foresim_agents *agents, size_t slot, const void *bytes)
{
    const fs_mapper *mapper = &agents->policy->mapper;
    const size_t size = fs_mapper_memory_size(mapper);
    if (size == 0)
        return true;
    fs_mapper_memory *spare = memcpy(map_of(agents, agents->config.slots), bytes, size);
    const fs_occupancy_grid grid = fs_mapper_grid(mapper, spare);
    if (!fs_occupancy_is_sound(&grid) ||
        !fs_landmarks_are_sound(&spare->landmarks, mapper->classes))
        return false;
    memcpy(map_of(agents, slot), spare, size);
    return true;
}

size_t foresim_agents_snapshot_size(const foresim_agents *agents)
{
    return agents ? map_offset(agents) + fs_mapper_memory_size(&agents->policy->mapper) : 0;
}

foresim_status foresim_agents_get_snapshot(const foresim_agents *agents, int32_t slot, void *bytes,
                                           size_t size)
{
    FS_TRY(check_agent(agents, slot));
    FS_REQUIRE_BUFFER(bytes, size, foresim_agents_snapshot_size(agents));
    memcpy(bytes, &agents->slots[slot], sizeof(fs_agent));
    memcpy((char *)bytes + sizeof(fs_agent), vectors_of(agents, (size_t)slot).hidden,
           agents->vector_size * sizeof(real));
    memcpy((char *)bytes + map_offset(agents), map_of(agents, (size_t)slot),
           size - map_offset(agents));
    return FORESIM_OK;
}

foresim_status foresim_agents_set_snapshot(foresim_agents *agents, int32_t slot, const void *bytes,
                                           size_t size)
{
    FS_TRY(check_agent(agents, slot));
    FS_REQUIRE_BUFFER(bytes, size, foresim_agents_snapshot_size(agents));
    const char *vectors = (const char *)bytes + sizeof(fs_agent);
    for (size_t i = 0; i < agents->vector_size; i++) {
        real value;
        memcpy(&value, vectors + i * sizeof value, sizeof value);
        if (!isfinite(value))
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "bytes is no snapshot: it holds NaN or infinity");
    }
    if (!restore_map(agents, (size_t)slot, (const char *)bytes + map_offset(agents)))
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "bytes is no snapshot: its map is impossible");
    memcpy(&agents->slots[slot], bytes, sizeof(fs_agent));
    agents->revisions[slot] = 0; /* It may have been taken under other weights. */
    memcpy(vectors_of(agents, (size_t)slot).hidden, vectors, agents->vector_size * sizeof(real));
    return FORESIM_OK;
}
