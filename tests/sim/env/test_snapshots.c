/* Saving and restoring slots. Each loop test runs in rooms, then on a grid. */
#include "models.h"
#include "sim/env/env.h"

enum {
    SLOTS = 24,
    MAX_STEPS = 6
};

static foresim_env *create(int on_grid, uint32_t slots)
{
    if (!on_grid)
        return training_env(context, slots, MAX_STEPS);
    CONFIG(gridnav_config, config);
    config.slots = slots;
    config.max_steps = MAX_STEPS;
    foresim_env *env = NULL;
    OK(foresim_env_create_gridnav(context, &config, &env));
    return env;
}

/* Lasts until the next call. */
static uint8_t *snapshot_of(const foresim_env *env, int32_t slot)
{
    static uint8_t bytes[256];
    EXPECT(foresim_env_snapshot_size(env) <= sizeof bytes);
    OK(foresim_env_get_snapshot(env, slot, bytes, foresim_env_snapshot_size(env)));
    return bytes;
}

/* The views, the masks and the snapshots are the same. */
static void expect_alike(const foresim_env *a, const foresim_env *b)
{
    for (int32_t slot = 0; slot < (int32_t)a->shape.slots; slot++) {
        float views[2][256] = {{0}};
        uint8_t masks[2][8] = {{0}};
        fs_env_observe(a, (size_t)slot, views[0], masks[0]);
        fs_env_observe(b, (size_t)slot, views[1], masks[1]);
        EXPECT(same_bits(views[0], views[1], sizeof views[0]));
        EXPECT(same_bits(masks[0], masks[1], sizeof masks[0]));
        uint8_t bytes[256];
        memcpy(bytes, snapshot_of(a, slot), sizeof bytes);
        EXPECT(same_bits(bytes, snapshot_of(b, slot), sizeof bytes));
    }
}

static void start_where_it_stands(foresim_env *env, int32_t slot)
{
    foresim_episode episode;
    OK(foresim_env_get_pose(env, slot, &episode, sizeof episode));
    episode.allow_unsolvable = 1;
    OK(foresim_env_start(env, slot, &episode));
}

/* Slot 0 is never started, and slot 1 is timed out from outside. */
static void begin_episodes(foresim_env *env, int on_grid, uint64_t seed)
{
    for (int32_t slot = 1; slot < SLOTS; slot++) {
        if (on_grid)
            OK(foresim_env_set_difficulty(env, (uint32_t)slot % 3));
        OK(foresim_env_reset(env, slot, foresim_seed(seed, (uint64_t)slot)));
        if (!on_grid && slot % 3 == 0)
            start_where_it_stands(env, slot);
    }
    fs_env_time_out(env, 1);
}

START_TEST(a_restored_env_goes_on_as_the_original)
{
    foresim_env *envs[2] = {create(_i, SLOTS), create(_i, SLOTS)};
    const size_t size = foresim_env_snapshot_size(envs[0]);
    const long allocations = heap.allocations;
    for (uint64_t step = 0; step < 24; step++) {
        if (step % 8 == 0)
            begin_episodes(envs[0], _i, step);
        OK(foresim_env_reset(envs[1], FORESIM_ALL_SLOTS, step));
        int32_t actions[SLOTS];
        for (int32_t slot = 0; slot < SLOTS; slot++) {
            OK(foresim_env_set_snapshot(envs[1], slot, snapshot_of(envs[0], slot), size));
            actions[slot] = slot ? (int32_t)below(envs[0]->shape.action_count) : FORESIM_NO_ACTION;
        }
        expect_alike(envs[0], envs[1]);
        float rewards[SLOTS];
        uint8_t outcomes[SLOTS];
        for (size_t i = 0; i < 2; i++)
            OK(foresim_env_step(envs[i], actions, rewards, outcomes, SLOTS));
        expect_alike(envs[0], envs[1]);
    }
    ck_assert_int_eq(heap.allocations, allocations);
    FAILS(foresim_env_get_result(envs[1], 0, NULL, 0, NULL, 0), FORESIM_ERROR_STATE, "no episode");
    foresim_score scores[2];
    for (size_t i = 0; i < 2; i++) {
        OK(foresim_env_take_score(envs[i], &scores[i], sizeof scores[i]));
        foresim_env_destroy(envs[i]);
    }
    ck_assert_uint_eq(scores[1].episodes, (uint64_t)3 * (SLOTS - 1));
    ck_assert(same_bits(&scores[0], &scores[1], sizeof scores[0]));
}
END_TEST

START_TEST(damaged_bytes_replay_or_change_nothing)
{
    foresim_env *source = create(_i, SLOTS);
    foresim_env *env = create(_i, 1);
    foresim_env *untouched = create(_i, 1);
    const size_t size = foresim_env_snapshot_size(env);
    begin_episodes(source, _i, 0);
    OK(foresim_env_reset(untouched, 0, 7));
    size_t refused = 0;
    for (int32_t slot = 0; slot < 4; slot++) {
        fs_env_step(source, (size_t)slot, 1, NULL, &(float){0});
        for (size_t at = 0; at < size; at++) {
            OK(foresim_env_set_snapshot(env, 0, snapshot_of(untouched, 0), size));
            uint8_t *bytes = snapshot_of(source, slot);
            bytes[at] ^= (uint8_t)(1 + below(255));
            const foresim_status status = foresim_env_set_snapshot(env, 0, bytes, size);
            EXPECT(status == FORESIM_OK || status == FORESIM_ERROR_FORMAT);
            /* What is accepted must at least be safe to observe. */
            expect_alike(env, status == FORESIM_OK ? env : untouched);
            refused += status != FORESIM_OK;
        }
    }
    ck_assert_uint_gt(refused, size);
    foresim_env_destroy(source);
    foresim_env_destroy(env);
    foresim_env_destroy(untouched);
}
END_TEST

static foresim_env *one_room(uint64_t seed, uint32_t mirror)
{
    foresim_room *room;
    OK(foresim_room_generate(context, FORESIM_ROOM_KITCHEN, seed, &room));
    const foresim_objectnav_config config = {
        .struct_size = sizeof config, .slots = 1, .max_steps = MAX_STEPS, .mirror = mirror};
    foresim_env *env = NULL;
    OK(foresim_env_create_objectnav(context, &config, &room, 1, &env));
    foresim_room_destroy(room);
    return env;
}

START_TEST(a_snapshot_fits_no_other_env)
{
    const foresim_gridnav_config wider = {sizeof wider, 1, 9, 8, 4, 1, 0, MAX_STEPS};
    foresim_env *envs[] = {one_room(0, 0), one_room(1, 0), one_room(0, 1), create(1, 1), NULL};
    OK(foresim_env_create_gridnav(context, &wider, &envs[4]));
    FAILS(foresim_env_set_difficulty(envs[0], 1), FORESIM_ERROR_UNSUPPORTED, "no difficulty");
    const size_t size = foresim_env_snapshot_size(envs[0]);
    for (size_t from = 0; from < COUNT(envs); from++) {
        uint8_t *bytes = snapshot_of(envs[from], 0);
        FAILS(foresim_env_set_snapshot(envs[from], 0, bytes, size - 1), FORESIM_ERROR_ARGUMENT,
              "bytes");
        FAILS(foresim_env_get_snapshot(envs[from], 1, bytes, size), FORESIM_ERROR_ARGUMENT, "slot");
        for (size_t to = 0; to < COUNT(envs); to++)
            if (to != from)
                FAILS(foresim_env_set_snapshot(envs[to], 0, bytes, size), FORESIM_ERROR_FORMAT,
                      "other rooms");
    }
    for (size_t i = 0; i < COUNT(envs); i++)
        foresim_env_destroy(envs[i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_restored_env_goes_on_as_the_original, 0, 2);
    tcase_add_loop_test(tests, damaged_bytes_replay_or_change_nothing, 0, 2);
    tcase_add_test(tests, a_snapshot_fits_no_other_env);
}
