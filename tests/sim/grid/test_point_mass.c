/* The point mass: its physics, its scenes, its expert and its snapshots. */
#include "support.h"

#include <math.h>

enum {
    WIDTH = 12,
    HEIGHT = 9,
    IMAGE = 3 * WIDTH * HEIGHT,
    SIZE = IMAGE + 10,
    MOST_STEPS = 3 * (WIDTH + HEIGHT)
};

static foresim_env *create(uint32_t slots, uint32_t scenes, uint64_t scene_seed)
{
    CONFIG(point_mass_config, config);
    config.slots = slots;
    config.width = WIDTH;
    config.height = HEIGHT;
    config.scene_count = scenes;
    config.scene_seed = scene_seed;
    foresim_env *env = NULL;
    OK(foresim_env_create_point_mass(context, &config, &env));
    return env;
}

static float *view_of(const foresim_env *env)
{
    float *view = scratch(SIZE, sizeof *view);
    OK(foresim_env_observe(env, view, SIZE, NULL, 0));
    return view;
}

static const float *pixel_at(const float *view, const double position[2])
{
    return view + 3 * (lround(position[1]) * WIDTH + lround(position[0]));
}

static double distance_in(const float *view)
{
    return hypot(view[IMAGE + 6] * (WIDTH - 1.0), view[IMAGE + 7] * (HEIGHT - 1.0));
}

START_TEST(a_mass_has_inertia_and_slides_along_walls)
{
    const double last[2] = {WIDTH - 1, HEIGHT - 1};
    foresim_env *env = create(1, 0, 0);
    OK(foresim_env_reset(env, 0, (uint64_t)_i));
    const float *view = view_of(env);
    double position[2] = {view[IMAGE] * last[0], view[IMAGE + 1] * last[1]};
    double velocity[2] = {0, 0};
    size_t bumps = 0;
    for (int step = 1; step <= MOST_STEPS; step++) {
        const float forces[2] = {step % 40 < 20 ? 3 : -0.7F, (float)noise()};
        const double before = distance_in(view);
        float reward;
        uint8_t outcome;
        OK(foresim_env_step_continuous(env, forces, 2, &reward, &outcome, 1));
        view = view_of(env);
        for (size_t axis = 0; axis < 2; axis++) {
            velocity[axis] = 0.8 * velocity[axis] + 0.15 * fmin(1, forces[axis]);
            position[axis] += velocity[axis];
            if (pixel_at(view, position)[0] != 0) {
                position[axis] -= velocity[axis];
                velocity[axis] = 0;
                bumps++;
            }
            EXPECT_NEAR(view[IMAGE + axis] * last[axis], position[axis], 1e-5);
            EXPECT_NEAR(view[IMAGE + 2 + axis], velocity[axis] / 0.75, 1e-5);
            EXPECT_NEAR(view[IMAGE + 4 + axis] / 2, remainder(position[axis], 1), 1e-5);
        }
        EXPECT(pixel_at(view, position)[2] == 1);
        EXPECT_NEAR(reward, 0.1 * (before - distance_in(view)) - 0.01, 1e-5);
        EXPECT(outcome == (step < MOST_STEPS ? FORESIM_RUNNING : FORESIM_TIMEOUT));
    }
    ck_assert_uint_gt(bumps, 0);
    foresim_env_destroy(env);
}
END_TEST

START_TEST(the_expert_comes_to_rest_on_every_goal)
{
    const size_t slots = 300;
    foresim_env *env = create((uint32_t)slots, 0, 0);
    float *forces = scratch(2 * slots, sizeof *forces);
    OK(foresim_env_reset(env, FORESIM_ALL_SLOTS, 1));
    for (int step = 0; step < MOST_STEPS; step++) {
        OK(foresim_env_expert_controls(env, forces, 2 * slots));
        OK(foresim_env_step_continuous(env, forces, 2 * slots, scratch(slots, sizeof(float)),
                                       scratch(slots, 1), slots));
    }
    float *views = scratch(slots * SIZE, sizeof *views);
    OK(foresim_env_observe(env, views, slots * SIZE, NULL, 0));
    for (const float *view = views; view < views + slots * SIZE; view += SIZE)
        EXPECT(distance_in(view) < 0.25 && 0.75 * hypotf(view[IMAGE + 2], view[IMAGE + 3]) < 0.1);
    foresim_score score;
    OK(foresim_env_take_score(env, &score, sizeof score));
    ck_assert(score.success == 1 && score.spl > 0 && score.spl < 1 && score.unsolvable == 0);
    foresim_env_destroy(env);
}
END_TEST

/* A number that tells maps with their goals apart. */
static uint64_t scene_in(const float *view)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < IMAGE; i++)
        digest = foresim_seed(digest, i % 3 < 2 && view[i] != 0);
    return digest;
}

START_TEST(episodes_share_their_own_scenes)
{
    uint64_t seen[80];
    size_t count = 0;
    for (uint64_t scene_seed = 0; scene_seed < 2; scene_seed++) {
        foresim_env *env = create(1, 3, scene_seed);
        for (uint64_t seed = 0; seed < 40; seed++) {
            OK(foresim_env_reset(env, 0, seed));
            seen[count] = scene_in(view_of(env));
            size_t first = 0;
            while (seen[first] != seen[count])
                first++;
            count += first == count;
        }
        foresim_env_destroy(env);
    }
    ck_assert_uint_eq(count, 6);
}
END_TEST

START_TEST(a_snapshot_replays_its_forces)
{
    foresim_env *envs[3] = {create(1, 0, 0), create(1, 0, 0), create(1, 5, 0)};
    OK(foresim_env_reset(envs[0], 0, 4));
    for (int step = 0; step < 9; step++)
        OK(foresim_env_step_continuous(envs[0], noisy_floats(2), 2, &(float){0}, &(uint8_t){0}, 1));
    const size_t size = foresim_env_snapshot_size(envs[0]);
    void *bytes = scratch(size, 1);
    OK(foresim_env_get_snapshot(envs[0], 0, bytes, size));
    OK(foresim_env_set_snapshot(envs[1], 0, bytes, size));
    ck_assert(same_bits(view_of(envs[0]), view_of(envs[1]), SIZE * sizeof(float)));
    FAILS(foresim_env_set_snapshot(envs[2], 0, bytes, size), FORESIM_ERROR_FORMAT,
          "other settings");
    for (size_t i = 0; i < COUNT(envs); i++)
        foresim_env_destroy(envs[i]);
}
END_TEST

START_TEST(the_other_kind_of_action_is_refused)
{
    CONFIG(gridnav_config, config);
    foresim_env *grid;
    foresim_env *env = create(1, 0, 0);
    OK(foresim_env_create_gridnav(context, &config, &grid));
    OK(foresim_env_reset(env, 0, 0));
    float reward;
    uint8_t outcome;
    FAILS(foresim_env_step(env, &(int32_t){0}, &reward, &outcome, 1), FORESIM_ERROR_UNSUPPORTED,
          "no discrete actions");
    FAILS(foresim_env_step_continuous(env, (float[]){0, NAN}, 2, &reward, &outcome, 1),
          FORESIM_ERROR_ARGUMENT, "controls[1]");
    FAILS(foresim_env_step_continuous(grid, noisy_floats(4), 4, &reward, &outcome, 1),
          FORESIM_ERROR_UNSUPPORTED, "no continuous actions");
    FAILS(foresim_env_expert_controls(grid, noisy_floats(4), 4), FORESIM_ERROR_UNSUPPORTED,
          "expert");
    foresim_env_destroy(grid);
    foresim_env_destroy(env);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_mass_has_inertia_and_slides_along_walls, 0, 10);
    tcase_add_test(tests, the_expert_comes_to_rest_on_every_goal);
    tcase_add_test(tests, episodes_share_their_own_scenes);
    tcase_add_test(tests, a_snapshot_replays_its_forces);
    tcase_add_test(tests, the_other_kind_of_action_is_refused);
}
