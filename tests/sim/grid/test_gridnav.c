/* Grid navigation: its rules, its observations, and that it can be learned. */
#include "support.h"

enum {
    WIDTH = 11,
    HEIGHT = 7,
    AREA = WIDTH * HEIGHT,
    MOST_INPUTS = 3 * AREA + 14
};

static const int32_t steps[8][2] = {{0, -1}, {0, 1},   {1, 0}, {-1, 0},
                                    {1, -1}, {-1, -1}, {1, 1}, {-1, 1}};

static foresim_env *create(foresim_context *owner, foresim_gridnav_config config)
{
    config.struct_size = sizeof config;
    foresim_env *env = NULL;
    OK(foresim_env_create_gridnav(owner, &config, &env));
    return env;
}

static uint32_t shortest_of(const foresim_env *env, int32_t slot)
{
    foresim_result result;
    OK(foresim_env_get_result(env, slot, NULL, 0, &result, sizeof result));
    return result.shortest;
}

typedef struct problem {
    uint8_t blocked[AREA];
    int32_t goal[2], at[2];
    uint32_t moves, corners;
} problem;

static bool collides(const problem *p, int32_t x, int32_t y, size_t move)
{
    const int32_t to_x = x + steps[move][0];
    const int32_t to_y = y + steps[move][1];
    return p->blocked[to_y * WIDTH + to_x] ||
           (p->corners == FORESIM_CORNERS_FORBID &&
            (p->blocked[y * WIDTH + to_x] || p->blocked[to_y * WIDTH + x]));
}

static uint32_t fewest_moves(const problem *p)
{
    uint32_t reached[AREA] = {0}; /* One more than the moves from the start. */
    reached[p->at[1] * WIDTH + p->at[0]] = 1;
    for (uint32_t depth = 1; depth < AREA; depth++)
        for (int32_t i = 0; i < AREA; i++)
            for (size_t move = 0; reached[i] == depth && move < p->moves; move++) {
                const int32_t next = i + steps[move][1] * WIDTH + steps[move][0];
                if (!collides(p, i % WIDTH, i / WIDTH, move) && !reached[next])
                    reached[next] = depth + 1;
            }
    return reached[p->goal[1] * WIDTH + p->goal[0]] - 1;
}

static void expect_view(const foresim_env *env, const problem *p, bool running)
{
    float view[MOST_INPUTS];
    uint8_t mask[8];
    OK(foresim_env_observe(env, view, 3 * AREA + 6 + p->moves, mask, p->moves));
    const float *next = view;
    for (int32_t i = 0; i < AREA; i++, next += 3)
        EXPECT(next[0] == p->blocked[i] && (int)next[1] == (i == p->goal[1] * WIDTH + p->goal[0]) &&
               (int)next[2] == (i == p->at[1] * WIDTH + p->at[0]));
    EXPECT_NEAR(*next++, p->at[0] / 10.0, 1e-6);
    EXPECT_NEAR(*next++, p->at[1] / 6.0, 1e-6);
    for (size_t move = 0; move < p->moves; move++)
        EXPECT((int)next[move] == collides(p, p->at[0], p->at[1], move) && mask[move] == running);
    next += p->moves;
    for (size_t axis = 0; axis < 2; axis++) {
        const int32_t offset = p->goal[axis] - p->at[axis];
        EXPECT((int)next[axis] == (offset > 0) - (offset < 0));
        EXPECT_NEAR(next[2 + axis], offset / (axis ? 6.0 : 10.0), 1e-6);
    }
}

/* Mostly avoids collisions, so that every outcome comes up. */
static uint8_t wander(foresim_env *env, problem *p)
{
    uint8_t outcome = FORESIM_RUNNING;
    for (int step = 1; outcome == FORESIM_RUNNING; step++) {
        size_t move = below(p->moves);
        for (int again = 0; again < 4 && collides(p, p->at[0], p->at[1], move); again++)
            move = below(p->moves);
        const bool collided = collides(p, p->at[0], p->at[1], move);
        for (size_t axis = 0; !collided && axis < 2; axis++)
            p->at[axis] += steps[move][axis];
        float reward;
        OK(foresim_env_step(env, &(int32_t){(int32_t)move}, &reward, &outcome, 1));
        const uint8_t otherwise = step == 36 ? FORESIM_TIMEOUT : FORESIM_RUNNING;
        const bool arrived = same_bits(p->at, p->goal, sizeof p->at);
        EXPECT(outcome == (collided ? FORESIM_FAILURE : arrived ? FORESIM_SUCCESS : otherwise));
        EXPECT(reward == (collided ? -1 : arrived ? 1 : -0.01F));
        expect_view(env, p, outcome == FORESIM_RUNNING);
    }
    return outcome;
}

START_TEST(episodes_follow_the_rules_on_the_grid_worlds_maps)
{
    problem p = {.moves = _i ? 8 : 4, .corners = _i != 2};
    foresim_env *env =
        create(context, (foresim_gridnav_config){0, 1, WIDTH, HEIGHT, p.moves, p.corners, 0, 0});
    const foresim_gridworld_config config = {sizeof config, WIDTH, HEIGHT, p.moves, p.corners, 0};
    foresim_gridworld *world;
    OK(foresim_gridworld_create(context, &config, &world));
    int outcomes[4] = {0};
    for (uint64_t seed = 0; seed < 200; seed++) {
        OK(foresim_gridworld_generate(world, seed, p.blocked, AREA, p.goal, p.at));
        OK(foresim_env_reset(env, 0, seed));
        expect_view(env, &p, true);
        ck_assert_uint_eq(shortest_of(env, 0), fewest_moves(&p));
        outcomes[wander(env, &p)]++;
    }
    ck_assert(outcomes[FORESIM_SUCCESS] && outcomes[FORESIM_FAILURE] && outcomes[FORESIM_TIMEOUT]);
    foresim_score score;
    OK(foresim_env_take_score(env, &score, sizeof score));
    EXPECT_NEAR(score.success, outcomes[FORESIM_SUCCESS] / 200.0, 1e-12);
    foresim_gridworld_destroy(world);
    foresim_env_destroy(env);
}
END_TEST

START_TEST(difficulty_and_the_step_limit_bound_the_start)
{
    foresim_env *env = create(context, (foresim_gridnav_config){0, 200, 16, 16, 4, 1, 0, 9});
    const uint32_t cases[][2] = {{1, 1}, {4, 4}, {UINT32_MAX, 9}, {0, 9}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        OK(foresim_env_set_difficulty(env, cases[i][0]));
        OK(foresim_env_reset(env, FORESIM_ALL_SLOTS, i));
        uint32_t distances = 0;
        for (int32_t slot = 0; slot < 200; slot++)
            distances |= 1U << shortest_of(env, slot);
        ck_assert_uint_eq(distances, (2U << cases[i][1]) - 2);
    }
    foresim_env_destroy(env);
}
END_TEST

START_TEST(what_a_grid_lacks_is_refused)
{
    CONFIG(gridnav_config, config);
    foresim_env *env = create(context, config);
    foresim_env_shape shape;
    OK(foresim_env_get_shape(env, &shape, sizeof shape));
    ck_assert(shape.observation_size == 202 && shape.action_count == 4 && shape.max_steps == 32);
    ck_assert(shape.image_width == 8 && shape.image_height == 8 && shape.image_channels == 3);
    ck_assert_str_eq(shape.layout, "grid/1");

    CONFIG(episode, episode);
    OK(foresim_env_reset(env, 0, 0));
    FAILS(foresim_env_start(env, 0, &episode), FORESIM_ERROR_UNSUPPORTED, "grid navigation");
    FAILS(foresim_env_get_pose(env, 0, &episode, sizeof episode), FORESIM_ERROR_UNSUPPORTED,
          "no rooms");
    FAILS(foresim_env_get_boxes(env, 0, NULL, 0), FORESIM_ERROR_UNSUPPORTED, "no rooms");
    FAILS(foresim_env_step(env, &(int32_t){4}, &(float){0}, &(uint8_t){0}, 1),
          FORESIM_ERROR_ARGUMENT, "-1 to 3");
    foresim_env_destroy(env);
    config.height = 257;
    FAILS(foresim_env_create_gridnav(context, &config, &env), FORESIM_ERROR_ARGUMENT, "height");
    config.width = 3;
    FAILS(foresim_env_create_gridnav(context, &config, &env), FORESIM_ERROR_ARGUMENT, "width");
}
END_TEST

static double success_of(foresim_agents *agents, foresim_env *env)
{
    foresim_score score;
    OK(foresim_env_take_score(env, &score, sizeof score));
    OK(foresim_env_reset(env, FORESIM_ALL_SLOTS, UINT64_MAX));
    OK(foresim_agents_reset(agents, FORESIM_ALL_SLOTS, 0));
    OK(foresim_evaluate(agents, env));
    OK(foresim_env_take_score(env, &score, sizeof score));
    ck_assert_uint_eq(score.episodes, 128);
    return score.success;
}

typedef struct training_result {
    double before, after;
    float *weights;
    size_t weight_count;
} training_result;

static training_result learn(uint32_t threads, uint64_t batches)
{
    foresim_context *owner = context_with(threads, FORESIM_CPU_BEST, FORESIM_PRODUCTS_OWN);
    foresim_env *env = create(owner, (foresim_gridnav_config){0, 128, 6, 6, 4, 1, 0, 0});
    CONFIG(policy_config, config);
    config.observation_size = 118;
    config.goal_size = config.imagine = 0;
    config.action_count = 4;
    config.encoder_size = config.state_size = config.head_size = 32;
    config.layout = "grid/1";
    CONFIG(actor_critic_config, training);
    CONFIG(agents_config, acting);
    acting.slots = training.slots = 128;
    foresim_policy *policy;
    foresim_trainer *trainer;
    foresim_agents *agents;
    OK(foresim_policy_create(owner, &config, &policy));
    OK(foresim_trainer_create_actor_critic(policy, &training, &trainer));
    OK(foresim_agents_create(policy, &acting, &agents));

    const long allocations = heap.allocations;
    training_result learned = {success_of(agents, env), 0, NULL,
                               foresim_policy_weight_count(policy)};
    for (uint64_t batch = 0; batch < batches; batch++) {
        OK(foresim_env_reset(env, FORESIM_ALL_SLOTS, batch));
        OK(foresim_trainer_collect(trainer, env));
        OK(foresim_trainer_backward(trainer));
        OK(foresim_trainer_apply(trainer, 0.005F));
    }
    learned.after = success_of(agents, env);
    ck_assert_int_eq(heap.allocations, allocations);
    learned.weights = scratch(learned.weight_count, sizeof(float));
    OK(foresim_policy_get_weights(policy, learned.weights, learned.weight_count));
    foresim_agents_destroy(agents);
    foresim_trainer_destroy(trainer);
    foresim_policy_destroy(policy);
    foresim_env_destroy(env);
    foresim_context_destroy(owner);
    return learned;
}

START_TEST(the_actor_critic_learns_a_small_grid)
{
    const training_result learned = learn(1, 400);
    ck_assert_double_lt(learned.before, 0.35);
    ck_assert_double_gt(learned.after, 0.85);
}
END_TEST

START_TEST(threads_change_no_bit)
{
    const training_result alone = learn(1, 5);
    const training_result shared = learn(3, 5);
    ck_assert(same_bits(alone.weights, shared.weights, alone.weight_count * sizeof(float)));
    ck_assert_double_eq(alone.after, shared.after);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, episodes_follow_the_rules_on_the_grid_worlds_maps, 0, 3);
    tcase_add_test(tests, difficulty_and_the_step_limit_bound_the_start);
    tcase_add_test(tests, what_a_grid_lacks_is_refused);
    tcase_add_test(tests, the_actor_critic_learns_a_small_grid);
    tcase_add_test(tests, threads_change_no_bit);
}
