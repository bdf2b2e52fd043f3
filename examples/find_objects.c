/* Train a ForeSIM agent in generated rooms, and score it in others. */
#include <foresim/foresim.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ROOMS = 200,
    BATCHES = 300,
    TEST_EPISODES = 500
};

static void must(foresim_status status)
{
    if (status != FORESIM_OK) {
        (void)fprintf(stderr, "%s\n", foresim_last_error());
        exit(EXIT_FAILURE);
    }
}

static foresim_env *create_env(foresim_context *context, uint32_t slots, uint32_t first_seed)
{
    foresim_room *rooms[ROOMS];
    for (uint32_t i = 0; i < ROOMS; i++)
        must(foresim_room_generate(context, i % FORESIM_ROOM_HOUSE, first_seed + i, &rooms[i]));

    foresim_objectnav_config config;
    foresim_env *env;
    must(foresim_objectnav_config_init(&config, sizeof config));
    config.slots = slots;
    must(foresim_env_create_objectnav(context, &config, rooms, ROOMS, &env));
    for (size_t i = 0; i < ROOMS; i++)
        foresim_room_destroy(rooms[i]); /* The environment keeps them alive. */
    return env;
}

static void train(foresim_context *context, foresim_policy *policy)
{
    foresim_actor_critic_config config;
    foresim_trainer *trainer;
    must(foresim_actor_critic_config_init(&config, sizeof config));
    must(foresim_trainer_create_actor_critic(policy, &config, &trainer));
    foresim_env *env = create_env(context, config.slots, 0);
    for (uint64_t batch = 0; batch < BATCHES; batch++) {
        must(foresim_env_reset(env, FORESIM_ALL_SLOTS, batch));
        must(foresim_trainer_collect(trainer, env));
        must(foresim_trainer_backward(trainer));
        must(foresim_trainer_apply(trainer, 0.004F * (1 - (float)batch / BATCHES)));
    }
    foresim_env_destroy(env);
    foresim_trainer_destroy(trainer);
}

static foresim_score test(foresim_context *context, foresim_policy *policy)
{
    foresim_agents_config config;
    foresim_agents *agents;
    must(foresim_agents_config_init(&config, sizeof config));
    config.slots = TEST_EPISODES;
    must(foresim_agents_create(policy, &config, &agents));
    foresim_env *env = create_env(context, TEST_EPISODES, ROOMS);

    foresim_score score;
    must(foresim_env_reset(env, FORESIM_ALL_SLOTS, 0));
    must(foresim_evaluate(agents, env));
    must(foresim_env_take_score(env, &score, sizeof score));
    foresim_env_destroy(env);
    foresim_agents_destroy(agents);
    return score;
}

int main(void)
{
    foresim_context *context;
    foresim_policy_config config;
    foresim_policy *policy;
    must(foresim_context_create(NULL, &context));
    must(foresim_policy_config_init(&config, sizeof config));
    must(foresim_policy_create(context, &config, &policy));

    train(context, policy);
    const foresim_score score = test(context, policy);
    printf("success %.1f%%, SPL %.1f\n", 100 * score.success, 100 * score.spl);

    foresim_policy_destroy(policy);
    foresim_context_destroy(context);
    return 0;
}
