#include "train/policy/rollout.h"

#include "nn/softmax.h"
#include "train/policy/outcome.h"

void fs_tape_lay_out(fs_tape *tape, fs_arena *arena)
{
    const size_t capacity = fs_tape_capacity(tape);
    FS_TAKE(arena, tape->episodes, tape->episode_count, 1);
    FS_TAKE(arena, tape->step_starts, tape->max_steps + 2, 1);
    FS_TAKE(arena, tape->rows, capacity, 1);
    FS_TAKE(arena, tape->allowed, capacity, tape->policy->config.action_count);
    if (tape->policy->config.continuous)
        FS_TAKE(arena, tape->controls, capacity, tape->policy->config.action_count);
    else
        FS_TAKE(arena, tape->accepted, capacity, tape->policy->config.action_count);
    const fs_planning *planning = &tape->policy->network.planning;
    FS_TAKE(arena, tape->plans, tape->episode_count, fs_kept_plan_size(planning));
    fs_planning_lay_out(planning, &tape->planning, arena, true);
    const fs_mapper *mapper = &tape->policy->mapper;
    const size_t noted = mapper->imagines ? FS_NOTED_PLACES : 0;
    FS_TAKE(arena, tape->maps, tape->episode_count, fs_mapper_memory_size(mapper));
    fs_mapper_lay_out(mapper, &tape->mapper, arena);
    FS_TAKE(arena, tape->noted_places, capacity, noted * fs_place_size(mapper->classes));
    FS_TAKE(arena, tape->noted_cells, capacity, noted);
    fs_activations_lay_out(&tape->policy->network, &tape->activations, arena, capacity);
    if (fs_adaptations_at(&tape->policy->config, tape->max_steps) == 0)
        return;
    FS_TAKE(arena, tape->adapted, tape->episode_count, tape->policy->adaptation.length);
    FS_TAKE(arena, tape->primed_heads, tape->episode_count, tape->policy->config.head_size);
    fs_window_lay_out(&tape->window, tape->policy, arena);
}

void fs_tape_begin(fs_tape *tape, uint64_t seed, size_t first_stream)
{
    tape->step_count = 0;
    for (size_t i = 0; i < tape->episode_count; i++)
        tape->episodes[i] = (fs_taped_episode){.phase = FS_EPISODE_ACTING,
                                               .random = fs_random_stream(seed, first_stream + i)};
}

size_t fs_tape_fill_window(const fs_tape *tape, size_t row)
{
    const foresim_policy_config *config = &tape->policy->config;
    const fs_network *network = &tape->policy->network;
    const size_t state = config->state_size;
    const size_t choices = config->action_count;
    const size_t steps = tape->rows[row].step % config->adaptation_steps + 1;
    for (size_t step = steps; step-- > 0; row = tape->rows[row].previous) {
        const fs_activations from = fs_activations_from(network, &tape->activations, row);
        const fs_activations to = fs_activations_from(network, &tape->window.rows, step);
        memcpy(tape->window.allowed + step * choices, tape->allowed + row * choices, choices);
        fs_copy(to.foresight, from.foresight, network->foresight.inputs);
        if (config->adaptation == FORESIM_ADAPT_HEAD) {
            fs_copy(to.lstm.hidden, from.lstm.hidden, state);
            continue;
        }
        fs_copy(to.observations, from.observations, config->observation_size);
        fs_copy(to.lstm.previous_hidden, from.lstm.previous_hidden, state);
        fs_copy(to.lstm.previous_cell, from.lstm.previous_cell, state);
    }
    return steps;
}

static real *primed_head_of(const fs_tape *tape, size_t row)
{
    return tape->primed_heads + tape->rows[row].episode * tape->policy->config.head_size;
}

static void adapt(const fs_tape *tape, const real *weights, size_t step)
{
    const foresim_policy *policy = tape->policy;
    if (!fs_adapts_before(&policy->config, step))
        return;
    const bool is_first = fs_adaptations_at(&policy->config, step) == 1;
    for (size_t row = tape->step_starts[step]; row < tape->step_starts[step + 1]; row++) {
        real *own = fs_tape_adapted(tape, tape->rows[row].episode);
        fs_tape_fill_window(tape, tape->rows[row].previous);
        fs_window_adapt(&tape->window, weights, is_first ? weights + policy->adaptation.start : own,
                        own);
        fs_window_prime(&tape->window, own, primed_head_of(tape, row));
    }
}

/* Once episodes have adapted, their rows share no weights, and go through a stage one by one. */
static void run_adapted(const fs_tape *tape, fs_network_stage *stage, fs_pass pass, size_t step)
{
    const fs_network *network = &tape->policy->adaptation.network;
    for (size_t row = tape->step_starts[step]; row < tape->step_starts[step + 1]; row++) {
        const fs_activations one = fs_activations_from(network, &tape->activations, row);
        pass.weights = fs_tape_adapted(tape, tape->rows[row].episode);
        stage(network, &pass, &one, 1);
    }
}

static void attend(const fs_tape *tape, const fs_pass *pass, size_t step)
{
    const fs_planning *planning = &tape->policy->network.planning;
    const fs_activations *rows = &tape->activations;
    for (size_t row = tape->step_starts[step]; row < tape->step_starts[step + 1]; row++)
        fs_planning_attend(planning, pass, &tape->planning,
                           rows->observations + row * tape->policy->config.observation_size,
                           step == 0,
                           tape->plans + tape->rows[row].episode * fs_kept_plan_size(planning),
                           rows->attended + row * fs_attended_size(planning));
}

static void note_places(const fs_tape *tape, size_t row)
{
    const fs_places *places = &tape->mapper.places;
    const size_t size = fs_place_size(places->classes);
    fs_random *random = &tape->episodes[tape->rows[row].episode].random;
    for (size_t i = row * FS_NOTED_PLACES; i < (row + 1) * FS_NOTED_PLACES; i++) {
        const size_t place = fs_random_below(random, places->count);
        tape->noted_cells[i] = places->count ? places->goals[place].cell : 0;
        fs_copy(tape->noted_places + i * size, places->features + place * size, size);
    }
}

static void make_maps(fs_tape *tape, const fs_pass *pass, size_t step)
{
    const fs_mapper *mapper = &tape->policy->mapper;
    const fs_activations *rows = &tape->activations;
    for (size_t row = tape->step_starts[step]; row < tape->step_starts[step + 1]; row++) {
        fs_mapper_memory *memory = fs_tape_map(tape, tape->rows[row].episode);
        if (step == 0)
            fs_mapper_reset(mapper, memory);
        fs_mapper_step(mapper, pass, memory, &tape->mapper,
                       rows->observations + row * mapper->observation_size, 0,
                       rows->attended + row * tape->policy->network.advice.inputs);
        if (mapper->imagines)
            note_places(tape, row);
    }
}

static void perceive(const fs_tape *tape, const fs_pass *pass, size_t step)
{
    const fs_network *network = &tape->policy->network;
    const fs_lstm_rows *lstm = &tape->activations.lstm;
    const size_t size = network->lstm.size;
    const size_t first = tape->step_starts[step];
    const size_t end = tape->step_starts[step + 1];
    /* Step 0 always has the same rows, whose previous state stays as it was allocated: zero. */
    for (size_t row = first; step > 0 && row < end; row++) {
        const size_t previous = tape->rows[row].previous;
        fs_copy(lstm->previous_hidden + row * size, lstm->hidden + previous * size, size);
        fs_copy(lstm->previous_cell + row * size, lstm->cell + previous * size, size);
    }
    const fs_activations rows = fs_activations_from(network, &tape->activations, first);
    const foresim_policy_config *config = &tape->policy->config;
    if (config->vin_iterations > 0)
        attend(tape, pass, step);
    if (config->adaptation == FORESIM_ADAPT_ALL && fs_adaptations_at(config, step) > 0)
        run_adapted(tape, fs_network_perceive, *pass, step);
    else
        fs_network_perceive(network, pass, &rows, end - first);
}

static void foresee(const fs_tape *tape, size_t step)
{
    const size_t size = tape->policy->config.state_size;
    real *foresight = tape->activations.foresight;
    for (size_t row = tape->step_starts[step]; row < tape->step_starts[step + 1]; row++) {
        if (step > 0) {
            fs_copy(foresight + row * size, foresight + tape->rows[row].previous * size, size);
            continue;
        }
        real imagined[FS_MAX_STATE_SIZE];
        fs_policy_imagine(tape->policy, &tape->activations, row, imagined);
    }
}

static void decide(const fs_tape *tape, const fs_pass *pass, size_t step)
{
    const fs_network *network = &tape->policy->network;
    const size_t choices = tape->policy->config.action_count;
    const size_t first = tape->step_starts[step];
    const size_t end = tape->step_starts[step + 1];
    const fs_activations rows = fs_activations_from(network, &tape->activations, first);
    if (fs_adaptations_at(&tape->policy->config, step) > 0) {
        const size_t size = tape->policy->config.head_size;
        for (size_t row = first; row < end; row++)
            fs_copy(tape->activations.head + row * size, primed_head_of(tape, row), size);
        run_adapted(tape, fs_network_decide, *pass, step);
    } else {
        fs_network_prime(network, pass, &rows, end - first);
        fs_network_decide(network, pass, &rows, end - first);
    }
    for (size_t row = first; !network->is_continuous && row < end; row++)
        fs_softmax(pass->kernels, tape->activations.logits + row * choices,
                   tape->allowed + row * choices, choices);
}

/* Give a row to each episode that is not over. Returns the row after the last. */
static size_t append_rows(fs_tape *tape, const float *observations, const uint8_t *masks)
{
    const size_t inputs = tape->policy->config.observation_size;
    const size_t choices = tape->policy->config.action_count;
    size_t row = fs_tape_row_count(tape);
    for (size_t i = 0; i < tape->episode_count; i++) {
        fs_taped_episode *episode = &tape->episodes[i];
        if (episode->phase == FS_EPISODE_OVER)
            continue;
        tape->rows[row] =
            (fs_taped_row){i, episode->rows, episode->last_row, FORESIM_NO_ACTION, 0, false};
        fs_from_floats(tape->activations.observations + row * inputs, observations + i * inputs,
                       inputs);
        if (masks && episode->phase == FS_EPISODE_ACTING)
            memcpy(tape->allowed + row * choices, masks + i * choices, choices);
        else
            memset(tape->allowed + row * choices, 1, choices);
        episode->last_row = row++;
        episode->rows++;
    }
    return row;
}

static int32_t draw_action(const fs_tape *tape, size_t row, float *controls)
{
    const size_t count = tape->policy->config.action_count;
    const size_t episode = tape->rows[row].episode;
    const real *logits = tape->activations.logits + row * count;
    fs_random *random = &tape->episodes[episode].random;
    if (!tape->controls)
        return (int32_t)fs_sample(logits, tape->allowed + row * count, count, random);
    const fs_gaussian gaussian = fs_policy_gaussian(tape->policy, logits);
    fs_gaussian_sample(&gaussian, 1, random, tape->controls + row * count);
    fs_to_floats(controls + episode * count, tape->controls + row * count, count);
    return 0;
}

size_t fs_tape_act(fs_tape *tape, const float *observations, const uint8_t *masks, int32_t *actions,
                   float *controls)
{
    if (tape->controls)
        memset(controls, 0,
               tape->episode_count * tape->policy->config.action_count * sizeof *controls);
    for (size_t i = 0; i < tape->episode_count; i++)
        actions[i] = FORESIM_NO_ACTION;
    const size_t first = fs_tape_row_count(tape);
    const size_t end = append_rows(tape, observations, masks);
    if (end == first)
        return 0;
    const size_t step = tape->step_count++;
    tape->step_starts[step + 1] = end;

    const fs_pass pass = fs_policy_pass(tape->policy);
    adapt(tape, pass.weights, step);
    if (tape->policy->config.map_size > 0)
        make_maps(tape, &pass, step);
    perceive(tape, &pass, step);
    if (tape->policy->imagination)
        foresee(tape, step);
    decide(tape, &pass, step);

    size_t acting = 0;
    for (size_t row = first; row < end; row++) {
        fs_taped_episode *episode = &tape->episodes[tape->rows[row].episode];
        if (episode->phase == FS_EPISODE_AWAITING_LAST_VIEW) {
            episode->phase = FS_EPISODE_OVER;
            continue;
        }
        actions[tape->rows[row].episode] = tape->rows[row].action =
            draw_action(tape, row, controls);
        episode->steps++;
        acting++;
    }
    return acting;
}

static real counted(const fs_tape *tape, float reward, uint32_t outcome, size_t steps)
{
    if (tape->haste == 0)
        return (real)reward;
    const real share = 1 - tape->haste * fs_log((real)steps);
    return fs_is_success(outcome) && share > 0 ? share * (real)reward : 0;
}

void fs_tape_record(fs_tape *tape, const float *rewards, const uint8_t *outcomes)
{
    for (size_t i = 0; i < tape->episode_count; i++) {
        fs_taped_episode *episode = &tape->episodes[i];
        if (episode->phase != FS_EPISODE_ACTING)
            continue;
        tape->rows[episode->last_row].reward =
            counted(tape, rewards[i], outcomes[i], episode->steps);
        const bool out_of_steps =
            outcomes[i] == FORESIM_RUNNING && episode->steps == tape->max_steps;
        episode->outcome = out_of_steps ? FORESIM_TIMEOUT : outcomes[i];
        if (fs_is_cut_short(episode->outcome) && tape->haste == 0)
            episode->phase = FS_EPISODE_AWAITING_LAST_VIEW;
        else if (episode->outcome != FORESIM_RUNNING)
            episode->phase = FS_EPISODE_OVER;
    }
}

void fs_tape_replay(const fs_tape *tape, const real *weights)
{
    fs_pass pass = fs_policy_pass(tape->policy);
    pass.weights = weights;
    pass.replay = true;
    for (size_t step = 0; step < tape->step_count; step++) {
        adapt(tape, weights, step);
        perceive(tape, &pass, step);
        decide(tape, &pass, step);
    }
}
