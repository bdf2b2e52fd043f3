/* Train a ForeSIM agent in generated rooms, and score it in others. */
#include <foresim/foresim.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    TRAINING_STEPS = 400000,
    TEST_ROOMS = 100,
    TEST_EPISODES = 500
};

static void must(foresim_status status)
{
    if (status != FORESIM_OK) {
        (void)fprintf(stderr, "%s\n", foresim_last_error());
        exit(EXIT_FAILURE);
    }
}

static foresim_policy *train(foresim_context *context)
{
    foresim_recipe recipe;
    foresim_curriculum *curriculum;
    must(foresim_recipe_init(&recipe, sizeof recipe));
    recipe.steps = TRAINING_STEPS;
    must(foresim_curriculum_create(context, &recipe, NULL, 0, &curriculum));

    foresim_policy_config network;
    foresim_policy *policy;
    foresim_trainer *trainer;
    must(foresim_curriculum_policy_config(curriculum, &network, sizeof network));
    must(foresim_policy_create(context, &network, &policy));
    must(foresim_trainer_create_from_recipe(policy, &recipe, &trainer));

    foresim_progress progress = {0};
    while (progress.steps < recipe.steps) {
        must(foresim_curriculum_collect(curriculum, trainer));
        must(foresim_trainer_backward(trainer));
        must(
            foresim_trainer_apply(trainer, foresim_learning_rate(recipe.peak_rate, progress.batches,
                                                                 progress.steps, recipe.steps)));
        must(foresim_trainer_get_progress(trainer, &progress, sizeof progress));
    }
    foresim_trainer_destroy(trainer);
    foresim_curriculum_destroy(curriculum);
    return policy;
}

static foresim_env *create_test_env(foresim_context *context)
{
    const uint32_t held_out = 1;
    foresim_room *rooms[TEST_ROOMS];
    for (size_t i = 0; i < TEST_ROOMS; i++)
        must(foresim_room_generate_nth(context, 0, i, held_out, &rooms[i]));

    foresim_objectnav_config config;
    foresim_env *env;
    must(foresim_objectnav_config_init(&config, sizeof config));
    config.slots = TEST_EPISODES;
    must(foresim_env_create_objectnav(context, &config, rooms, TEST_ROOMS, &env));
    for (size_t i = 0; i < TEST_ROOMS; i++)
        foresim_room_destroy(rooms[i]); /* The environment keeps them alive. */
    return env;
}

static foresim_score test(foresim_context *context, foresim_policy *policy)
{
    foresim_agents_config config;
    foresim_agents *agents;
    must(foresim_agents_config_init(&config, sizeof config));
    config.slots = TEST_EPISODES;
    must(foresim_agents_create(policy, &config, &agents));
    foresim_env *env = create_test_env(context);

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
    must(foresim_context_create(NULL, &context));
    foresim_policy *policy = train(context);
    const foresim_score score = test(context, policy);
    printf("success %.1f%%, SPL %.1f\n", 100 * score.success, 100 * score.spl);

    foresim_policy_destroy(policy);
    foresim_context_destroy(context);
    return 0;
}
