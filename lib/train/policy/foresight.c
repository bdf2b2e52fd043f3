#include "train/policy/foresight.h"

#include "base/status.h"
#include "nn/parameters.h"
#include "train/policy/outcome.h"

#include <float.h>

/* An imagination that has the same seed draws its first weights from stream 1. */
enum {
    CRITIC_STREAM = 2
};

static const foresim_foresight_config defaults = {
    .max_steps = 512,
    .replay_size = 2048,
    .replay_batch = 128,
    .discount = 0.97F,
    .clip = 1,
};

static fs_model describe(const foresim_trainer *trainer)
{
    const fs_foresight *self = (const fs_foresight *)trainer;
    fs_model model = fs_imagination_model(self->imagination);
    fs_model_add_number(&model, "max_steps", self->config.max_steps);
    fs_model_add_number(&model, "seed", self->config.seed);
    fs_model_add_tensors(&model, &self->critic_tensors, self->critic_weights);
    fs_model_add_tensors(&model, &self->replay.tensors, self->replay.entries);
    return model;
}

static void refresh(foresim_trainer *trainer)
{
    ((fs_foresight *)trainer)->imagination->revision++;
}

static const fs_method method = {.name = "foresight", .describe = describe, .refresh = refresh};

bool fs_is_foresight(const foresim_trainer *trainer)
{
    return trainer && trainer->method == &method;
}

foresim_status foresim_foresight_config_init(foresim_foresight_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static void lay_out(void *handle, fs_arena *arena)
{
    fs_foresight *self = handle;
    const foresim_imagination *imagination = self->imagination;
    const size_t state_size = imagination->config.state_size;
    const size_t steps = self->config.max_steps;
    fs_trainer_lay_out(&self->trainer, arena);
    FS_TAKE(arena, self->transposed, imagination->tensors.length, 1);
    FS_TAKE(arena, self->critic_weights, self->critic_tensors.length, 1);
    FS_TAKE(arena, self->states, steps, state_size);
    FS_TAKE(arena, self->attended, steps, state_size);
    FS_TAKE(arena, self->d_states, steps, state_size);
    FS_TAKE(arena, self->values, steps, 1);
    FS_TAKE(arena, self->errors, steps, 1);
    fs_attention_lay_out(&imagination->attention, &self->attention, arena, steps, steps);
    fs_replay_lay_out(&self->replay, arena);
    fs_imaginer_lay_out(&imagination->imaginer, &self->imaginer, arena, self->config.replay_batch);
    FS_TAKE(arena, self->subgoals, self->config.replay_batch, state_size);
}

static foresim_status check_config(const foresim_foresight_config *config)
{
    FS_REQUIRE_FIELD(config, max_steps, 1, 65536);
    FS_REQUIRE_FIELD(config, replay_size, 1, 1 << 20);
    FS_REQUIRE_FIELD(config, replay_batch, 1, 65536);
    FS_REQUIRE_FIELD(config, discount, 0, 1);
    FS_REQUIRE_FIELD(config, clip, 0, (double)FLT_MAX);
    return FORESIM_OK;
}

static void group_weights(fs_foresight *self)
{
    const foresim_imagination *imagination = self->imagination;
    const size_t split = imagination->imaginer_start;
    fs_adam *adam = &self->trainer.adam;
    adam->groups[adam->group_count++] = (fs_weight_group){imagination->weights, split};
    adam->groups[adam->group_count++] =
        (fs_weight_group){imagination->weights + split, imagination->tensors.length - split};
    adam->groups[adam->group_count++] =
        (fs_weight_group){self->critic_weights, self->critic_tensors.length};
}

foresim_status foresim_trainer_create_foresight(foresim_imagination *imagination,
                                                const foresim_foresight_config *config,
                                                foresim_trainer **trainer)
{
    FS_REQUIRE(imagination);
    FS_REQUIRE(trainer);
    fs_foresight draft = {.imagination = imagination, .config = defaults};
    FS_TRY(fs_struct_read("config", &draft.config, sizeof draft.config, config));
    FS_TRY(check_config(&draft.config));

    const foresim_imagination_config *sizes = &imagination->config;
    draft.critic = fs_dense_declare(&draft.critic_tensors, "critic", sizes->state_size, 1);
    fs_replay_declare(&draft.replay, draft.config.replay_size, sizes->state_size, sizes->goal_size);
    draft.trainer = fs_trainer_draft(&method, &imagination->object,
                                     imagination->tensors.length + draft.critic_tensors.length,
                                     draft.config.clip);
    fs_foresight *created =
        fs_object_create(imagination->object.context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    group_weights(created);
    fs_random random = fs_random_stream(draft.config.seed, CRITIC_STREAM);
    fs_matrix_randomise(&created->critic.matrix, created->critic_weights, 1, &random);
    *trainer = &created->trainer;
    return FORESIM_OK;
}

static void join_batch(fs_foresight *self)
{
    foresim_trainer *trainer = &self->trainer;
    if (trainer->batch_under_way)
        return;
    fs_zero(trainer->gradient, trainer->weight_count);
    self->sums = (fs_review_sums){0};
    trainer->batch_under_way = true;
    trainer->has_gradient = false;
}

static fs_pass imagination_pass(const fs_foresight *self)
{
    return (fs_pass){.kernels = &self->trainer.kernels,
                     .weights = self->imagination->weights,
                     .transposed = self->transposed,
                     .gradient = self->trainer.gradient};
}

static fs_pass critic_pass(const fs_foresight *self)
{
    /* A single column lies in memory as its transpose does. */
    return (fs_pass){.kernels = &self->trainer.kernels,
                     .weights = self->critic_weights,
                     .transposed = self->critic_weights,
                     .gradient = self->trainer.gradient + self->imagination->tensors.length};
}

static void compare_with_returns(fs_foresight *self, const float *rewards, size_t steps,
                                 uint32_t outcome)
{
    /* R_t = r_t + discount R_t+1, and errors[t] = V_t - R_t. */
    real to_come = fs_is_cut_short(outcome) ? self->values[steps - 1] : 0;
    for (size_t step = steps; step-- > 0;) {
        to_come = (real)rewards[step] + (real)self->config.discount * to_come;
        const real error = self->errors[step] = self->values[step] - to_come;
        self->sums.loss += (double)error * (double)error / 2;
        self->sums.reward += (double)rewards[step];
    }
    self->sums.episodes++;
    self->sums.steps += steps;
    self->sums.successes += fs_is_success(outcome);
}

foresim_status foresim_trainer_review(foresim_trainer *trainer, const float *states,
                                      size_t states_length, const float *rewards, size_t steps,
                                      uint32_t outcome, size_t *subgoal)
{
    FS_TRY(fs_trainer_check_method(trainer, &method));
    fs_foresight *self = (fs_foresight *)trainer;
    FS_REQUIRE(rewards);
    FS_TRY(fs_check_range("steps", (double)steps, 1, self->config.max_steps));
    FS_REQUIRE_BUFFER(states, states_length, steps * self->imagination->config.state_size);
    FS_TRY(fs_check_range("outcome", outcome, FORESIM_SUCCESS, FORESIM_SUCCESS_AT_LIMIT));
    FS_TRY(fs_check_bounded("states", states, states_length, FS_MAX_INPUT));
    FS_TRY(fs_check_finite("rewards", rewards, steps));

    join_batch(self);
    fs_from_floats(self->states, states, states_length);
    const fs_attention *attention = &self->imagination->attention;
    const fs_sequences episode = {self->states, (size_t[]){0, steps}, 1};
    const fs_pass pass = imagination_pass(self);
    const fs_pass critic = critic_pass(self);
    fs_attention_forward(attention, &pass, &episode, &self->attention, self->attended);
    fs_dense_forward(&self->critic, &critic, self->attended, self->values, steps);
    if (subgoal) {
        real *weights = self->attention.weights;
        fs_attention_weights(attention, pass.kernels, &self->attention, 0, steps - 1, weights);
        *subgoal = fs_argmax(weights, steps);
    }

    compare_with_returns(self, rewards, steps, outcome);
    fs_zero(self->d_states, states_length);
    fs_dense_backward(&self->critic, &critic, self->attended, self->errors, self->d_states, steps);
    /* Stale transposed weights do no harm: they reach only the states' unused gradient. */
    fs_attention_backward(attention, &pass, &episode, &self->attention, self->d_states);
    return FORESIM_OK;
}

foresim_status foresim_trainer_store(foresim_trainer *trainer, const float *first_state,
                                     size_t state_length, const float *goal, size_t goal_length,
                                     const float *subgoal, size_t subgoal_length)
{
    FS_TRY(fs_trainer_check_method(trainer, &method));
    const fs_replay *replay = &((const fs_foresight *)trainer)->replay;
    FS_REQUIRE_BUFFER(first_state, state_length, replay->state_size);
    FS_REQUIRE_BUFFER(subgoal, subgoal_length, replay->state_size);
    FS_TRY(fs_check_length("goal", goal_length, replay->goal_size));
    if (goal_length > 0)
        FS_REQUIRE(goal);
    FS_TRY(fs_check_bounded("first_state", first_state, state_length, FS_MAX_INPUT));
    FS_TRY(fs_check_bounded("goal", goal, goal_length, FS_MAX_INPUT));
    FS_TRY(fs_check_bounded("subgoal", subgoal, subgoal_length, FS_MAX_INPUT));

    real first[FS_MAX_STATE_SIZE];
    real target[FS_MAX_GOAL_SIZE];
    real reached[FS_MAX_STATE_SIZE];
    fs_from_floats(first, first_state, state_length);
    fs_from_floats(target, goal, goal_length);
    fs_from_floats(reached, subgoal, subgoal_length);
    fs_replay_store(replay, trainer->successes++, first, target, reached);
    return FORESIM_OK;
}

static void average_reviews(fs_foresight *self)
{
    foresim_trainer *trainer = &self->trainer;
    const fs_review_sums *sums = &self->sums;
    const double episodes = (double)fs_max(sums->episodes, 1);
    const real share = (real)(1 / episodes);
    for (size_t i = 0; i < trainer->weight_count; i++)
        trainer->gradient[i] *= share;
    trainer->progress.steps += sums->steps;
    trainer->progress.loss = sums->loss / episodes;
    trainer->progress.reward = sums->reward / episodes;
    trainer->progress.success = (double)sums->successes / episodes;
}

static double learn_to_imagine(const fs_foresight *self)
{
    const foresim_imagination *imagination = self->imagination;
    const size_t rows = self->config.replay_batch;
    /* Counted from the top, to keep clear of the streams that hosts seed their episodes from. */
    fs_random random = fs_random_stream(self->config.seed, ~self->trainer.progress.batches);
    fs_replay_draw(&self->replay, self->trainer.successes, &random, rows, self->imaginer.values[0],
                   self->subgoals);
    fs_parameters_transpose(&imagination->tensors, imagination->weights, self->transposed);
    const fs_pass pass = imagination_pass(self);
    return fs_imaginer_loss(&imagination->imaginer, &pass, &self->imaginer, self->subgoals, rows);
}

foresim_status fs_foresight_backward(fs_foresight *self)
{
    foresim_trainer *trainer = &self->trainer;
    if (!trainer->batch_under_way && trainer->successes == 0)
        return FS_FAIL(
            FORESIM_ERROR_STATE,
            "there is nothing to learn from: call foresim_trainer_review or foresim_trainer_store");
    join_batch(self);
    average_reviews(self);
    trainer->progress.imagination_loss = trainer->successes > 0 ? learn_to_imagine(self) : 0;
    trainer->progress.batches++;
    trainer->has_gradient = true;
    trainer->batch_under_way = false;
    return FORESIM_OK;
}
