/* fs_policy_step, at the end of this file, lists the stages in their order. */
#include "policy/step.h"

#include "base/invariant.h"
#include "nn/softmax.h"

size_t fs_agent_memory_length(const foresim_policy *policy)
{
    const foresim_policy_config *config = &policy->config;
    return (size_t)3 * config->state_size + config->head_size + config->action_count +
           fs_kept_plan_size(&policy->network.planning) + fs_savn_state_length(policy);
}

void fs_step_lay_out(fs_step_scratch *scratch, const foresim_policy *policy, fs_arena *arena,
                     bool training)
{
    fs_inner_loop_lay_out(&scratch->inner, policy, arena);
    fs_planning_lay_out(&policy->network.planning, &scratch->planning, arena, training);
    fs_adviser_lay_out(&policy->adviser, &scratch->adviser, arena);
}

static const real *observation_of(const fs_step *step, size_t row)
{
    return step->rows->observations + row * step->policy->config.observation_size;
}

static real *attended_of(const fs_step *step, size_t row)
{
    return step->rows->attended + row * fs_network_attended_size(&step->policy->network);
}

/* Whether a row's agent has its own weights in the layers that adapt under `scope` and wider. */
static bool has_own_weights(const fs_step *step, size_t row, uint32_t scope)
{
    const foresim_policy_config *config = &step->policy->config;
    return config->adaptation >= scope && fs_adaptations_at(config, step->agents[row].steps) > 0;
}

/* Run rows `first` to `end` - 1. Neighbours that share the policy's weights run as one batch. */
static void run_layers(const fs_step *step, const fs_pass *shared, fs_network_stage *layers,
                       uint32_t scope, size_t first, size_t end)
{
    const foresim_policy *policy = step->policy;
    while (first < end) {
        fs_activations later;
        const fs_activations *rows = step->rows;
        if (first > 0) { /* Offsetting every array would slow a lone agent's step. */
            later = fs_activations_from(&policy->network, step->rows, first);
            rows = &later;
        }
        size_t next = first + 1;
        if (has_own_weights(step, first, scope)) {
            fs_pass own = *shared;
            own.weights = fs_savn_weights(step->agents[first].memory.savn);
            layers(&policy->adaptation.network, &own, rows, 1);
        } else {
            while (next < end && !has_own_weights(step, next, scope))
                next++;
            layers(&policy->network, shared, rows, next - first);
        }
        first = next;
    }
}

static void adapt_weights(const fs_step *step)
{
    for (fs_step_agent *agent = step->agents; agent < step->agents + step->count; agent++) {
        if (!fs_adapts_before(&step->policy->config, agent->steps))
            continue;
        fs_savn_adapt(&step->scratch->inner, agent->memory.savn, agent->steps,
                      agent->memory.subgoal);
        agent->is_stale = true;
    }
}

static void attend_to_plans(const fs_step *step, const fs_pass *pass)
{
    for (size_t row = 0; row < step->count; row++)
        fs_planning_attend(&step->policy->network.planning, pass, &step->scratch->planning,
                           observation_of(step, row), step->agents[row].is_stale,
                           step->agents[row].memory.plan, attended_of(step, row));
}

/* The scratch holds one agent's places at a time, so this must follow its fs_adviser_step. */
static void sample_places(const fs_step *step, size_t row)
{
    const fs_places *places = &step->scratch->adviser.places;
    const fs_occupancy_grid grid = fs_adviser_grid(&step->policy->adviser, step->agents[row].map);
    for (size_t i = row * FS_SAMPLED_PLACES; i < (row + 1) * FS_SAMPLED_PLACES; i++) {
        const fs_place *place =
            &places->list[fs_random_below(step->agents[row].random, places->count)];
        step->sampled_cells[i] = places->count ? place->cell : 0;
        if (places->count)
            fs_place_describe(place->ground, fs_block_closeness(&places->graph, &grid, place->cell),
                              places->classes,
                              step->sampled_places + i * fs_place_size(places->classes));
    }
}

static void update_maps(const fs_step *step, const fs_pass *pass)
{
    for (size_t row = 0; row < step->count; row++) {
        const fs_step_agent *agent = &step->agents[row];
        fs_adviser_step(&step->policy->adviser, pass, agent->map, &step->scratch->adviser,
                        observation_of(step, row), agent->shuffle, attended_of(step, row));
        if (step->sampled_places)
            sample_places(step, row);
    }
}

static void perceive(const fs_step *step, const fs_pass *pass)
{
    const size_t size = step->policy->config.state_size;
    const fs_lstm_rows *lstm = &step->rows->lstm;
    for (size_t row = 0; row < step->count; row++) {
        fs_copy(lstm->previous_hidden + row * size, step->agents[row].memory.hidden, size);
        fs_copy(lstm->previous_cell + row * size, step->agents[row].memory.cell, size);
    }
    run_layers(step, pass, fs_network_perceive, FORESIM_ADAPT_ALL, 0, step->count);
}

static void imagine_subgoals(const fs_step *step)
{
    const foresim_policy *policy = step->policy;
    const foresim_policy_config *config = &policy->config;
    for (size_t row = 0; row < step->count; row++) {
        const fs_step_agent *agent = &step->agents[row];
        if (agent->first_state) {
            FS_ASSERT(agent->is_stale); /* Else the new sub-goal would not reach the head. */
            fs_imagination_predict(policy->imagination, agent->first_state,
                                   fs_goal_in(config, observation_of(step, row)),
                                   agent->memory.subgoal);
        }
        fs_policy_foresight(policy, agent->memory.subgoal,
                            step->rows->foresight + row * config->state_size);
    }
}

static void decide(const fs_step *step, const fs_pass *pass)
{
    const size_t size = step->policy->network.head.matrix.outputs;
    for (size_t row = 0; row < step->count; row++) {
        const fs_step_agent *agent = &step->agents[row];
        real *head = step->rows->head + row * size;
        if (agent->is_stale) {
            run_layers(step, pass, fs_network_prime, FORESIM_ADAPT_HEAD, row, row + 1);
            fs_copy(agent->memory.primed_head, head, size);
        } else {
            fs_copy(head, agent->memory.primed_head, size);
        }
    }
    run_layers(step, pass, fs_network_decide, FORESIM_ADAPT_HEAD, 0, step->count);
}

/* 0 x is NaN just when x is not finite. With no early exit, the loop can be vectorised. */
static bool are_finite(const real *values, size_t count)
{
    int any_not_finite = 0;
    for (size_t i = 0; i < count; i++)
        any_not_finite |= !(0 * values[i] == 0);
    return !any_not_finite;
}

/* A ReLU can turn NaN into 0, so finite logits do not vouch for the values behind them. */
static void find_overflows(const fs_step *step)
{
    const size_t state = step->policy->config.state_size;
    const size_t choices = step->policy->config.action_count;
    for (size_t row = 0; row < step->count; row++) {
        fs_step_agent *agent = &step->agents[row];
        agent->overflowed = !are_finite(step->rows->logits + row * choices, choices) ||
                            !are_finite(step->rows->lstm.hidden + row * state, state) ||
                            (agent->first_state && !are_finite(agent->memory.subgoal, state));
    }
}

static void update_memories(const fs_step *step)
{
    const foresim_policy *policy = step->policy;
    const size_t state = policy->config.state_size;
    const size_t choices = policy->config.action_count;
    for (size_t row = 0; row < step->count; row++) {
        const fs_step_agent *agent = &step->agents[row];
        fs_copy(agent->memory.hidden, step->rows->lstm.hidden + row * state, state);
        fs_copy(agent->memory.cell, step->rows->lstm.cell + row * state, state);
        fs_copy(agent->memory.logits, step->rows->logits + row * choices, choices);
        if (policy->kind.adapts)
            fs_savn_record(policy, agent->memory.savn, agent->steps, step->rows, row,
                           agent->allowed);
    }
}

static size_t best_allowed(const real *logits, const uint8_t *allowed, size_t count)
{
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < count; i++)
        if ((!allowed || allowed[i]) && (best == SIZE_MAX || logits[i] > logits[best]))
            best = i;
    FS_ASSERT(best < count); /* Callers leave out an agent whose mask allows nothing. */
    return best;
}

/* action ~ softmax(logits / temperature), over the allowed actions of one branch. */
static void draw_discrete(const fs_step *step, const fs_kernels *kernels, size_t row, size_t branch)
{
    fs_step_agent *agent = &step->agents[row];
    const size_t first = step->policy->branches.starts[branch];
    const size_t count = fs_branch_size(&step->policy->branches, branch);
    const uint8_t *allowed = agent->allowed ? agent->allowed + first : NULL;
    real *logits = step->rows->logits + row * step->policy->config.action_count + first;
    const size_t best = best_allowed(logits, allowed, count);
    if (step->temperature > 0) {
        /* Shifted first, so that a tiny temperature cannot overflow the largest. */
        const real largest = logits[best];
        for (size_t i = 0; i < count; i++)
            logits[i] = (logits[i] - largest) / step->temperature;
        fs_softmax(kernels, logits, allowed, count);
    }
    if (agent->wants_action)
        agent->action[branch] =
            (int32_t)(step->temperature > 0 ? fs_sample(logits, allowed, count, agent->random)
                                            : best);
}

/* action ~ normal(logits, temperature deviation^2) */
static void draw_continuous(const fs_step *step, size_t row)
{
    fs_step_agent *agent = &step->agents[row];
    const size_t count = step->policy->config.action_count;
    if (!agent->wants_action)
        return;
    const fs_gaussian gaussian = fs_policy_gaussian(step->policy, step->rows->logits + row * count);
    fs_gaussian_sample(&gaussian, fs_sqrt(step->temperature), agent->random,
                       step->controls + row * count);
    *agent->action = 0;
}

static void draw_actions(const fs_step *step, const fs_kernels *kernels)
{
    for (size_t row = 0; row < step->count; row++) {
        for (size_t branch = 0; branch < step->policy->branches.count; branch++) {
            step->agents[row].action[branch] = FORESIM_NO_ACTION;
            if (step->agents[row].overflowed)
                continue;
            if (step->policy->kind.is_continuous)
                draw_continuous(step, row);
            else
                draw_discrete(step, kernels, row, branch);
        }
    }
}

void fs_policy_step(const fs_step *step)
{
    const fs_policy_kind *kind = &step->policy->kind;
    fs_pass pass = fs_policy_pass(step->policy);
    pass.replay = step->is_rerun;

    /* From the host's units to the network's. */
    if (kind->has_scaling && !step->is_rerun)
        fs_scale_observations(&step->policy->scaling, step->rows->observations, step->count);

    /* SAVN: an agent whose window of steps is full takes a gradient step on its own weights. */
    if (kind->adapts)
        adapt_weights(step);

    /* VIN: plan again if the map or the weights have changed, and read the plan at the agent. */
    if (kind->has_vin)
        attend_to_plans(step, &pass);

    /* Mapper: add the observation to the occupancy grid, plan on it, and advise the network. */
    if (kind->is_mapper && !step->is_rerun)
        update_maps(step, &pass);

    /* Encoder and LSTM: from the observation and the previous state to the new state. */
    perceive(step, &pass);

    /* ForeSIM: imagine a sub-goal if the agent needs one, and hand the sub-goal to the head. */
    if (kind->has_foresim)
        imagine_subgoals(step);

    /* Head and actor: from the state to the logits. */
    decide(step, &pass);

    /* Mark the agents whose results are not finite. */
    find_overflows(step);

    /* Keep what each agent needs for its next step. */
    update_memories(step);

    /* From the logits to the actions. */
    draw_actions(step, pass.kernels);
}
