/* Every kind of policy in every world, under each of the trainer's flags: right, or refused. */
#include "models.h"
#include "nn/softmax.h"
#include "train/policy/actor_critic.h"

#include <math.h>

enum {
    SLOTS = 3,
    STEPS = 5,
    CLASSES = 22,
    KINDS = 2 * 2 * 2 * 2 * 2 * 3 * 3
};

typedef enum world {
    DETECTOR,
    NOISY,
    PIXELS,
    DETECTOR_WITH_ODOMETRY,
    NOISY_WITH_ODOMETRY,
    GRID,
    POINT_MASS,
    HOST, /* No env: noise, with room for an image, a table, a position and a goal. */
    WORLDS
} world;

typedef struct kind {
    uint32_t imagine, reactive, continuous, graph, adviser, adaptation;
    enum {
        NO_VIN,
        VIN_CELL,
        VIN_PATCH
    } vin;
} kind;

static kind kind_of(uint32_t n)
{
    return (kind){n % 2, n / 2 % 2, n / 4 % 2, n / 8 % 2, n / 16 % 2, n / 32 % 3, n / 96};
}

static bool has_odometry(world w)
{
    return w == DETECTOR_WITH_ODOMETRY || w == NOISY_WITH_ODOMETRY;
}

static bool has_image(world w)
{
    return w == PIXELS || w >= GRID;
}

static bool can_be_made(kind k, world w)
{
    if (k.adaptation && (k.reactive || k.continuous || k.vin))
        return false;
    if (k.vin && (!has_image(w) || k.graph || (k.vin == VIN_CELL && k.imagine)))
        return false;
    if (k.adviser && (has_image(w) || k.graph || k.adaptation || k.continuous))
        return false;
    return !k.graph || !has_image(w) || w == HOST;
}

static bool can_play(kind k, world w)
{
    if (w == HOST)
        return true;
    return k.continuous == (w == POINT_MASS) && !(k.graph && has_odometry(w)) &&
           !(k.adviser && !has_odometry(w)) && !(k.vin && w == PIXELS);
}

static foresim_env *env_in(foresim_room *room, world w)
{
    CONFIG(objectnav_config, config);
    config.slots = SLOTS;
    config.for_mapper = has_odometry(w);
    config.image_size = 16;
    config.sensor = w == PIXELS ? FORESIM_SENSOR_RGB : w == NOISY || w == NOISY_WITH_ODOMETRY;
    foresim_env *env = NULL;
    OK(foresim_env_create_objectnav(context, &config, &room, 1, &env));
    return env;
}

/* NULL for the host's. */
static foresim_env *env_of(world w)
{
    foresim_env *env = NULL;
    if (w == GRID) {
        CONFIG(gridnav_config, config);
        config.slots = SLOTS;
        config.height = 6;
        OK(foresim_env_create_gridnav(context, &config, &env));
    } else if (w == POINT_MASS) {
        CONFIG(point_mass_config, config);
        config.slots = SLOTS;
        config.width = config.height = 7;
        OK(foresim_env_create_point_mass(context, &config, &env));
    } else if (w != HOST) {
        foresim_room *room = NULL;
        OK(foresim_room_generate(context, FORESIM_ROOM_BATHROOM, 1, &room));
        env = env_in(room, w);
        foresim_room_destroy(room);
    }
    return env;
}

static foresim_policy_config config_of(kind k, const foresim_env *env)
{
    foresim_env_shape shape = {.observation_size = 5 * 4 * 2 + CLASSES * 5 + 2 + CLASSES,
                               .goal_size = CLASSES,
                               .action_count = 4,
                               .layout = "host",
                               .image_width = 5,
                               .image_height = 4,
                               .image_channels = 2};
    if (env)
        OK(foresim_env_get_shape(env, &shape, sizeof shape));
    foresim_policy_config config = small_policy_config(k.imagine, 1);
    config.observation_size = shape.observation_size;
    config.goal_size = shape.goal_size;
    config.action_count = shape.action_count;
    config.layout = shape.layout;
    config.image_width = shape.image_width;
    config.image_height = shape.image_height;
    config.image_channels = shape.image_channels;
    config.reactive = k.reactive;
    config.continuous = k.continuous;
    config.detection_count = k.graph * CLASSES;
    config.detection_size = k.graph * 5;
    config.appearance_size = k.graph * shape.appearance_size;
    config.map_size = k.adviser * 64;
    config.adaptation = k.adaptation;
    config.adaptation_steps = 2;
    config.adaptation_rate = 0.05F;
    config.vin_iterations = k.vin ? 3 : 0;
    config.patch_size = k.vin == VIN_PATCH ? 3 : 0;
    return config;
}

typedef struct flags {
    bool hastens, is_taught, has_ranks;
} flags;

static foresim_trainer *trainer_of(foresim_policy *policy, flags f)
{
    CONFIG(actor_critic_config, config);
    config.slots = SLOTS;
    config.max_steps = STEPS;
    config.shards = 2;
    config.replay_size = config.replay_batch = 4;
    config.haste = f.hastens ? 0.1F : 0;
    config.rank = f.has_ranks;
    config.ranks = 1 + config.rank;
    foresim_trainer *trainer = NULL;
    OK(foresim_trainer_create_actor_critic(policy, &config, &trainer));
    return trainer;
}

static foresim_agents *agents_of(foresim_policy *policy)
{
    CONFIG(agents_config, config);
    config.slots = SLOTS;
    foresim_agents *agents = NULL;
    OK(foresim_agents_create(policy, &config, &agents));
    return agents;
}

static foresim_policy *copy_through_a_file(const foresim_policy *policy)
{
    size_t size = 0;
    OK(foresim_policy_save(policy, NULL, 0, &size));
    void *bytes = scratch(size, 1);
    foresim_policy *copy = NULL;
    OK(foresim_policy_save(policy, bytes, size, &size));
    OK(foresim_policy_load(context, bytes, size, &copy));
    return copy;
}

/* A trainer's step, with agents that see the same. */
typedef struct step {
    foresim_trainer *trainer;
    foresim_agents *agents;
    const foresim_policy_config *config;
    float *observations, *controls;
    uint8_t *masks;
    int32_t actions[SLOTS];
} step;

/* Returns how many slots got an action. */
static uint32_t act(step *s)
{
    const size_t inputs = (size_t)SLOTS * s->config->observation_size;
    const size_t outputs = (size_t)SLOTS * s->config->action_count;
    uint32_t running = 0;
    if (s->config->continuous) {
        OK(foresim_agents_act_continuous(s->agents, s->observations, inputs, s->controls, outputs));
        OK(foresim_trainer_act_continuous(s->trainer, s->observations, inputs, s->controls, outputs,
                                          &running));
    } else {
        OK(foresim_agents_act(s->agents, s->observations, inputs, s->masks, outputs, s->actions,
                              SLOTS));
        OK(foresim_trainer_act(s->trainer, s->observations, inputs, s->masks, outputs, s->actions,
                               SLOTS, &running));
    }
    return running;
}

/* The trainer keeps the probabilities of discrete actions, and the means of continuous ones. */
static void expect_the_trainers_logits(const step *s, size_t slot)
{
    const size_t count = s->config->action_count;
    const fs_shard *shard = fs_shard_of((const fs_actor_critic *)s->trainer, slot);
    const fs_rollout_episode *episode = &shard->rollout.episodes[slot - shard->first_slot];
    if (episode->phase != FS_EPISODE_ACTING)
        return;
    float *logits = scratch(count, sizeof *logits);
    OK(foresim_agents_read(s->agents, (int32_t)slot, FORESIM_AGENT_LOGITS, logits, count));
    if (!s->config->continuous)
        fs_softmax(fs_kernels_for(context), logits, s->masks + slot * count, count);
    EXPECT(same_bits(logits, shard->rollout.activations.logits + episode->last_row * count,
                     count * sizeof *logits));
}

static void teach(const step *s)
{
    const size_t count = s->config->action_count;
    if (s->config->continuous) {
        OK(foresim_trainer_teach_continuous(s->trainer, noisy_floats(SLOTS * count),
                                            SLOTS * count));
        return;
    }
    uint8_t *accepted = scratch(SLOTS, count);
    for (size_t slot = 0; slot < SLOTS; slot++)
        accepted[slot * count + FORESIM_ROTATE_LEFT] = 1; /* No world masks it. */
    OK(foresim_trainer_teach(s->trainer, accepted, SLOTS * count));
}

static void step_and_record(const step *s, foresim_env *env, bool is_last)
{
    float *rewards = noisy_floats(SLOTS);
    uint8_t outcomes[SLOTS] = {0, is_last ? FORESIM_SUCCESS : FORESIM_RUNNING};
    if (env && s->config->continuous)
        OK(foresim_env_step_continuous(env, s->controls, (size_t)SLOTS * s->config->action_count,
                                       rewards, outcomes, SLOTS));
    else if (env)
        OK(foresim_env_step(env, s->actions, rewards, outcomes, SLOTS));
    OK(foresim_trainer_record(s->trainer, rewards, outcomes, SLOTS));
}

static void play_by_hand(foresim_trainer *trainer, foresim_policy *same_policy, foresim_env *env,
                         bool is_taught)
{
    const foresim_policy_config *config = &same_policy->config;
    const size_t inputs = (size_t)SLOTS * config->observation_size;
    const size_t outputs = (size_t)SLOTS * config->action_count;
    step s = {trainer, agents_of(same_policy), config, .controls = scratch(outputs, sizeof(float)),
              .masks = memset(scratch(outputs, 1), 1, outputs)};
    for (size_t steps = 1;; steps++) {
        s.observations = noisy_floats(inputs);
        if (env)
            OK(foresim_env_observe(env, s.observations, inputs, s.masks, outputs));
        if (act(&s) == 0)
            break;
        for (size_t slot = 0; slot < SLOTS; slot++)
            expect_the_trainers_logits(&s, slot);
        if (is_taught)
            teach(&s);
        step_and_record(&s, env, steps == STEPS);
    }
    foresim_agents_destroy(s.agents);
}

static const float *gradient_of_the_batch(foresim_trainer *trainer)
{
    const size_t length = foresim_trainer_gradient_length(trainer);
    float *gradient = scratch(length, sizeof *gradient);
    OK(foresim_trainer_backward(trainer));
    OK(foresim_trainer_get_gradient(trainer, gradient, length));
    return gradient;
}

static void expect_it_to_learn(foresim_policy *policy, foresim_env *env, flags f)
{
    const size_t count = foresim_policy_weight_count(policy);
    const float *before = weights_of(policy);
    foresim_policy *copy = copy_through_a_file(policy);
    foresim_trainer *trainer = trainer_of(policy, f);
    foresim_trainer *other = trainer_of(copy, f);
    if (env)
        OK(foresim_env_reset(env, FORESIM_ALL_SLOTS, 2));
    play_by_hand(trainer, copy, env, f.is_taught);
    const float *gradient = gradient_of_the_batch(trainer);
    if (env && !f.is_taught) {
        OK(foresim_env_reset(env, FORESIM_ALL_SLOTS, 2));
        OK(foresim_trainer_collect(other, env));
        EXPECT(same_bits(gradient_of_the_batch(other), gradient, count * sizeof *gradient));
    }
    OK(foresim_trainer_apply(trainer, 0.01F));
    const float *after = weights_of(policy);
    expect_descent(before, after, gradient, count);
    EXPECT(after[policy->network.actor.bias + 1] != before[policy->network.actor.bias + 1]);

    OK(restore_from(other, trainer));
    EXPECT(same_bits(weights_of(copy), after, count * sizeof *after));
    foresim_trainer_destroy(other);
    foresim_trainer_destroy(trainer);
    foresim_policy_destroy(copy);
}

static void expect_it_to_finish(foresim_policy *policy, foresim_env *env)
{
    foresim_agents *agents = agents_of(policy);
    foresim_score score;
    OK(foresim_env_take_score(env, &score, sizeof score));
    OK(foresim_env_reset(env, FORESIM_ALL_SLOTS, 3));
    OK(foresim_evaluate(agents, env));
    OK(foresim_env_take_score(env, &score, sizeof score));
    EXPECT(score.episodes == SLOTS);
    foresim_agents_destroy(agents);
}

static void expect_a_misfit(foresim_policy *policy, foresim_env *env, const char *words)
{
    foresim_trainer *trainer = trainer_of(policy, (flags){0});
    foresim_agents *agents = agents_of(policy);
    OK(foresim_env_reset(env, FORESIM_ALL_SLOTS, 0));
    FAILS(foresim_trainer_collect(trainer, env), FORESIM_ERROR_ARGUMENT, words);
    FAILS(foresim_evaluate(agents, env), FORESIM_ERROR_ARGUMENT, words);
    foresim_agents_destroy(agents);
    foresim_trainer_destroy(trainer);
}

START_TEST(each_kind_learns_or_is_refused)
{
    static const size_t playing[WORLDS] = {16, 16, 8, 12, 12, 14, 10, 36};
    const world w = (world)_i;
    foresim_env *env = env_of(w);
    size_t played = 0;
    for (uint32_t number = 0; number < KINDS; number++) {
        const kind k = kind_of(number);
        const foresim_policy_config config = config_of(k, env);
        foresim_policy *policy = NULL;
        const foresim_status status = foresim_policy_create(context, &config, &policy);
        ck_assert_msg(status == (can_be_made(k, w) ? FORESIM_OK : FORESIM_ERROR_ARGUMENT),
                      "kind %u gives %d", number, status);
        if (policy && can_play(k, w)) {
            for (unsigned bits = 0; bits < 8; bits++)
                expect_it_to_learn(policy, env, (flags){bits & 1, bits & 2, bits & 4});
            if (env)
                expect_it_to_finish(policy, env);
            played++;
        } else if (policy) {
            expect_a_misfit(policy, env, "");
        }
        foresim_policy_destroy(policy);
    }
    ck_assert_uint_eq(played, playing[w]);
    foresim_env_destroy(env);
}
END_TEST

/* Takes over the env. */
static void expect_a_misfit_of(const foresim_policy_config *config, foresim_env *env,
                               const char *words)
{
    foresim_policy *policy = NULL;
    OK(foresim_policy_create(context, config, &policy));
    expect_a_misfit(policy, env, words);
    foresim_policy_destroy(policy);
    foresim_env_destroy(env);
}

START_TEST(a_policy_for_one_world_is_refused_in_the_others)
{
    foresim_env *own = env_of((world)_i);
    const foresim_policy_config config = config_of((kind){.continuous = _i == POINT_MASS}, own);
    for (int other = 0; other < HOST; other++)
        if (other != _i)
            expect_a_misfit_of(&config, env_of((world)other), "layout");
    foresim_env_destroy(own);
}
END_TEST

START_TEST(a_mappers_cell_is_one_move_long)
{
    foresim_env *env = env_of(DETECTOR_WITH_ODOMETRY);
    foresim_policy_config config = config_of((kind){.adviser = 1}, env);
    config.cell_millimetres = _i ? 1000 : 240;
    expect_a_misfit_of(&config, env, "room 0 of env has a grid_step of 0.25 m");
}
END_TEST

START_TEST(an_image_or_a_table_of_another_shape_is_refused)
{
    foresim_env *env = env_of(GRID);
    foresim_policy_config config = config_of((kind){0}, env);
    config.image_width = 6;
    config.image_height = 8;
    expect_a_misfit_of(&config, env, "an image of 6x8x3, but env gives 8x6x3");

    env = env_of(DETECTOR);
    config = config_of((kind){0}, env);
    config.image_width = config.image_height = config.image_channels = 4;
    expect_a_misfit_of(&config, env, "an image of 4x4x4, but env gives 0x0x0");

    env = env_of(NOISY);
    config = config_of((kind){.graph = 1}, env);
    config.appearance_size = 0;
    expect_a_misfit_of(&config, env, "22 detections of 5 values, but env gives 22 of 8");
}
END_TEST

START_TEST(a_vins_position_is_no_other_input)
{
    foresim_policy *policy = NULL;
    foresim_policy_config config = config_of((kind){.vin = VIN_PATCH, .graph = 1}, NULL);
    FAILS(foresim_policy_create(context, &config, &policy), FORESIM_ERROR_ARGUMENT,
          "would both read the values after the image");
    config = config_of((kind){.vin = VIN_PATCH}, NULL);
    config.observation_size = 5 * 4 * 2 + 1 + CLASSES;
    FAILS(foresim_policy_create(context, &config, &policy), FORESIM_ERROR_ARGUMENT,
          "expected at least 64 to hold the image, the VIN's position and the goal");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_kind_learns_or_is_refused, 0, WORLDS);
    tcase_add_loop_test(tests, a_policy_for_one_world_is_refused_in_the_others, 0, HOST);
    tcase_add_loop_test(tests, a_mappers_cell_is_one_move_long, 0, 2);
    tcase_add_test(tests, an_image_or_a_table_of_another_shape_is_refused);
    tcase_add_test(tests, a_vins_position_is_no_other_input);
}
