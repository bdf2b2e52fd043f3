/* Trainers that share successes and gradients act as one with all their slots. */
#include "cues.h"
#include "models.h"
#include "train/policy/ppo.h"

enum {
    SLOTS = 24
};

typedef struct rank {
    foresim_policy *policy;
    foresim_trainer *trainer;
    foresim_env *env;
    uint32_t slots, first_slot;
} rank;

static rank rank_of(uint32_t index, uint32_t ranks, bool maps)
{
    rank r = {.slots = 2 * SLOTS / ranks, .first_slot = index * SLOTS};
    foresim_policy_config network = small_policy_config(1, 0);
    CONFIG(objectnav_config, world);
    CONFIG(actor_critic_config, training);
    world.slots = training.slots = r.slots;
    world.for_mapper = maps;
    training.rank = index;
    training.ranks = ranks;
    training.replay_size = maps ? 64 : 16;
    if (maps) {
        network.observation_size = 153;
        network.layout = "detector-map/1";
        network.map_size = 96;
    }
    foresim_room *room;
    OK(foresim_room_generate(context, FORESIM_ROOM_BATHROOM, 0, &room));
    OK(foresim_env_create_objectnav(context, &world, &room, 1, &r.env));
    OK(foresim_policy_create(context, &network, &r.policy));
    OK(foresim_trainer_create_actor_critic(r.policy, &training, &r.trainer));
    foresim_room_destroy(room);
    return r;
}

static void play(const rank *r, uint64_t batch)
{
    for (uint32_t slot = 0; slot < r->slots; slot++)
        OK(foresim_env_reset(r->env, (int32_t)slot, foresim_seed(batch, r->first_slot + slot)));
    OK(foresim_trainer_collect(r->trainer, r->env));
    OK(foresim_trainer_backward(r->trainer));
}

static size_t share_successes(foresim_trainer *one, foresim_trainer *other)
{
    const size_t first = foresim_trainer_successes_length(one);
    const size_t total = first + foresim_trainer_successes_length(other);
    float *all = scratch(total + 1, sizeof *all);
    OK(foresim_trainer_get_successes(one, all, first));
    OK(foresim_trainer_get_successes(other, all + first, total - first));
    FAILS(foresim_trainer_set_successes(one, all, total + 1), FORESIM_ERROR_ARGUMENT,
          "whole entries");
    OK(foresim_trainer_set_successes(one, all, total));
    OK(foresim_trainer_set_successes(other, all, total));
    return total;
}

START_TEST(two_ranks_average_to_the_gradient_of_one)
{
    const rank ranks[3] = {rank_of(0, 2, _i), rank_of(1, 2, _i), rank_of(0, 1, _i)};
    const size_t length = foresim_trainer_gradient_length(ranks[0].trainer);
    float *gradients = scratch(3 * length, sizeof *gradients);
    size_t shared = 0;
    for (uint64_t batch = 0; batch < 8; batch++) {
        for (size_t i = 0; i < 3; i++)
            play(&ranks[i], batch);
        shared += share_successes(ranks[0].trainer, ranks[1].trainer);
        for (size_t i = 0; i < 3; i++)
            OK(foresim_trainer_get_gradient(ranks[i].trainer, gradients + i * length, length));
        for (size_t i = 0; i < length; i++)
            EXPECT_NEAR((gradients[i] + gradients[length + i]) / 2, gradients[2 * length + i],
                        1e-5);
        for (size_t i = 0; i < 3; i++) {
            OK(foresim_trainer_set_gradient(ranks[i].trainer, gradients + 2 * length, length));
            OK(foresim_trainer_apply(ranks[i].trainer, 0.01F));
        }
    }
    ck_assert_uint_gt(shared, 0);
    ck_assert_float_ne(gradients[length - 1], 0);
    FAILS(foresim_trainer_set_successes(ranks[0].trainer, gradients, 0), FORESIM_ERROR_STATE,
          "backward pass");
    for (size_t i = 0; i < 3; i++) {
        foresim_trainer_destroy(ranks[i].trainer);
        foresim_policy_destroy(ranks[i].policy);
        foresim_env_destroy(ranks[i].env);
    }
}
END_TEST

/* ---- PPO ---- */

/* The ranks' tasks differ in their units, so each alone would choose other scales. */
static void open_ppo_ranks(cue_task ranks[2], cue_kind kind)
{
    for (uint32_t i = 0; i < 2; i++) {
        ranks[i] = cue_task_of(kind, 5);
        ranks[i].settings.rank = i;
        ranks[i].settings.ranks = 2;
        ranks[i].observation_unit = ranks[i].reward_unit = i ? 3 : 1;
        open_cue_task(&ranks[i], context);
        ranks[i].begun += (uint64_t)1000 * i;
    }
}

/* Returns both ranks' statistics, each of `length`. */
static double *play_and_gather(cue_task ranks[2], size_t length)
{
    double *statistics = scratch(2 * length, sizeof *statistics);
    for (size_t i = 0; i < 2; i++) {
        play_cues(&ranks[i]);
        OK(foresim_trainer_get_statistics(ranks[i].trainer, statistics + i * length, length));
    }
    return statistics;
}

static void update_together(const cue_task ranks[2])
{
    const size_t length = foresim_trainer_gradient_length(ranks[0].trainer);
    float *gradients = scratch(2 * length, sizeof *gradients);
    for (size_t i = 0; i < 2; i++)
        OK(foresim_trainer_backward(ranks[i].trainer));
    share_successes(ranks[0].trainer, ranks[1].trainer);
    for (size_t i = 0; i < 2; i++)
        OK(foresim_trainer_get_gradient(ranks[i].trainer, gradients + i * length, length));
    ck_assert(!same_bits(gradients, gradients + length, length * sizeof *gradients));
    for (size_t i = 0; i < length; i++)
        gradients[i] = (gradients[i] + gradients[length + i]) / 2;
    for (size_t i = 0; i < 2; i++) {
        OK(foresim_trainer_set_gradient(ranks[i].trainer, gradients, length));
        OK(foresim_trainer_apply(ranks[i].trainer, 0.01F));
    }
}

START_TEST(ppo_ranks_that_share_statistics_and_gradients_keep_one_policy)
{
    cue_task ranks[2];
    open_ppo_ranks(ranks, (cue_kind)_i);
    const size_t length = foresim_trainer_statistics_length(ranks[0].trainer);
    for (size_t rollout = 0; rollout < 3; rollout++) {
        const double *statistics = play_and_gather(ranks, length);
        uint32_t updates;
        for (size_t i = 0; i < 2; i++)
            OK(foresim_trainer_estimate(ranks[i].trainer, statistics, 2 * length, &updates));
        while (updates--)
            update_together(ranks);
    }
    ck_assert(have_same_files(ranks[0].policy, ranks[1].policy));
    ck_assert_uint_eq(ranks[0].trainer->successes, ranks[1].trainer->successes);

    /* Input 4 is always 10 units: 10 for one rank, and 30 for the other. */
    EXPECT_NEAR(ranks[0].policy->scaling.mean[4], 20, 1);
    const real *returns = ((const fs_ppo *)ranks[0].trainer)->returns;
    ck_assert(same_bits(returns, ((const fs_ppo *)ranks[1].trainer)->returns,
                        FS_RETURNS_LENGTH * sizeof *returns));
    EXPECT_NEAR(returns[FS_RETURNS_COUNT],
                (double)(ranks[0].trainer->progress.steps + ranks[1].trainer->progress.steps), 0);
    close_cue_task(&ranks[0]);
    close_cue_task(&ranks[1]);
}
END_TEST

START_TEST(a_ppo_rank_learns_nothing_without_the_statistics_of_all)
{
    cue_task ranks[2];
    open_ppo_ranks(ranks, CUE_PLAIN);
    foresim_trainer *trainer = ranks[0].trainer;
    const size_t length = foresim_trainer_statistics_length(trainer);
    double *statistics = play_and_gather(ranks, length);
    uint32_t updates;
    FAILS(foresim_trainer_learn(trainer, 0), FORESIM_ERROR_ARGUMENT, "several ranks");
    FAILS(foresim_trainer_estimate(trainer, statistics, length, &updates), FORESIM_ERROR_ARGUMENT,
          "statistics");
    statistics[2 * length - 1] = (double)NAN;
    FAILS(foresim_trainer_estimate(trainer, statistics, 2 * length, &updates),
          FORESIM_ERROR_ARGUMENT, "rank 1");
    ck_assert(have_same_files(ranks[0].policy, ranks[1].policy));
    close_cue_task(&ranks[0]);
    close_cue_task(&ranks[1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, two_ranks_average_to_the_gradient_of_one, 0, 2);
    tcase_add_loop_test(tests, ppo_ranks_that_share_statistics_and_gradients_keep_one_policy, 0,
                        CUE_KINDS);
    tcase_add_test(tests, a_ppo_rank_learns_nothing_without_the_statistics_of_all);
}
