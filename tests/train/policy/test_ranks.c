/* Trainers that share successes and gradients act as one with all their slots. */
#include "models.h"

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

static size_t share_successes(const rank pair[2])
{
    const size_t first = foresim_trainer_successes_length(pair[0].trainer);
    const size_t total = first + foresim_trainer_successes_length(pair[1].trainer);
    float *all = scratch(total + 1, sizeof *all);
    OK(foresim_trainer_get_successes(pair[0].trainer, all, first));
    OK(foresim_trainer_get_successes(pair[1].trainer, all + first, total - first));
    FAILS(foresim_trainer_set_successes(pair[0].trainer, all, total + 1), FORESIM_ERROR_ARGUMENT,
          "whole entries");
    for (size_t i = 0; i < 2; i++)
        OK(foresim_trainer_set_successes(pair[i].trainer, all, total));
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
        shared += share_successes(ranks);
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

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, two_ranks_average_to_the_gradient_of_one, 0, 2);
}
