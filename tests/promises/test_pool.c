/* Work that a context shares among its own threads. `./run hosts` adds ThreadSanitizer. */
#include "depot.h"
#include "models.h"
#include "ppo_lessons.h"
#include "specimens.h"
#include "uncounted_context.h"

enum {
    THREADS = 4
};

START_TEST(the_pool_prices_a_terrain_as_one_thread_does)
{
    const size_t side = 260;
    const size_t area = side * side;
    uint8_t *walls = scratch(area, 1);
    for (size_t i = 0; i < area; i++)
        walls[i] = below(200) == 0;
    float *costs = scratch(2 * area, 8 * sizeof *costs);
    for (uint32_t i = 0; i < 2; i++) {
        foresim_context *own = uncounted_context(1 + 2 * i);
        CONFIG(costs_config, network);
        foresim_plan_config config = plan_config((uint32_t)side, (uint32_t)side);
        config.radius = 1.2;
        foresim_planner *planner;
        foresim_plan *plan;
        OK(foresim_planner_create_costs(own, &network, &planner));
        const size_t count = foresim_planner_weight_count(planner);
        float *weights = scratch(count, sizeof *weights);
        for (size_t j = 0; j < count; j++)
            weights[j] = 0.03F * (float)(j % 7) - 0.09F;
        OK(foresim_planner_set_weights(planner, weights, count));
        OK(foresim_plan_create(planner, &config, &plan));
        OK(foresim_plan_set_map(plan, NULL, walls, area));
        trip(plan, 9, 9, 9, 9);
        OK(foresim_plan_costs(plan, costs + 8 * area * i, 8 * area));
        foresim_plan_destroy(plan);
        foresim_planner_destroy(planner);
        foresim_context_destroy(own);
    }
    ck_assert(same_bits(costs, costs + 8 * area, 8 * area * sizeof *costs));
}
END_TEST

START_TEST(the_pool_trains)
{
    foresim_context *pooled = uncounted_context(THREADS);
    foresim_policy *policy = small_policy(pooled, 1, 0);
    foresim_env *env = training_env(pooled, 16, 10);
    const float *before = weights_of(policy);
    CONFIG(actor_critic_config, config);
    config.slots = 16;
    foresim_trainer *trainer;
    OK(foresim_trainer_create_actor_critic(policy, &config, &trainer));
    for (uint64_t batch = 0; batch < 5; batch++) {
        OK(foresim_env_reset(env, FORESIM_ALL_SLOTS, batch));
        OK(foresim_trainer_collect(trainer, env));
        OK(foresim_trainer_backward(trainer));
        OK(foresim_trainer_apply(trainer, 0.01F));
    }
    ck_assert(!same_bits(before, weights_of(policy),
                         foresim_policy_weight_count(policy) * sizeof *before));
    foresim_trainer_destroy(trainer);
    foresim_env_destroy(env);
    foresim_policy_destroy(policy);
    foresim_context_destroy(pooled);
}
END_TEST

/* Each of these returns a trainer that has made some updates. It keeps its model alive. */
static foresim_trainer *study(foresim_context *owner)
{
    const foresim_study_config config = {sizeof config, .draws = 16};
    drive_log *log = new_log(0.1, 0); /* Without noise, so that each call has the same one. */
    for (int run = 0; run < 6; run++) {
        begin_run(log, 2, EAST_AISLE + 0.05 * run);
        drive_to(log, 7, EAST_AISLE);
    }
    foresim_demos *demos = depot_demos(owner, log);
    foresim_planner *planner = NULL;
    foresim_trainer *trainer = NULL;
    OK(foresim_planner_create_for_demos(NULL, &demos, 1, &planner));
    OK(foresim_trainer_create_study(planner, &config, &demos, 1, &trainer));
    while (foresim_trainer_study(trainer, NULL) == FORESIM_IN_PROGRESS) {
    }
    OK(foresim_trainer_study(trainer, NULL));
    foresim_planner_destroy(planner);
    foresim_demos_destroy(demos);
    return trainer;
}

static foresim_trainer *practise(foresim_context *owner)
{
    const foresim_practice_config config = {sizeof config, .tours = 2};
    specimen s;
    foresim_trainer *trainer = NULL;
    OK(specimen_open(owner, specimen_index("practice"), &s));
    OK(foresim_trainer_create_practice(s.predictor, &config, &s.room, 1, &trainer));
    specimen_close(&s);
    OK(foresim_trainer_practise(trainer, NULL));
    return trainer;
}

static foresim_trainer *follow_a_recipe(foresim_context *owner)
{
    const ppo_lessons lessons = open_ppo_lessons(owner);
    OK(learn_by_ppo(&lessons));
    close_ppo_lessons(&(ppo_lessons){.curriculum = lessons.curriculum, .policy = lessons.policy});
    return lessons.trainer;
}

static foresim_trainer *(*const trainings[])(foresim_context *) = {study, practise,
                                                                   follow_a_recipe};

START_TEST(the_pool_gives_the_checkpoint_that_one_thread_does)
{
    foresim_archive *ends[2];
    for (size_t run = 0; run < 2; run++) {
        foresim_context *own = uncounted_context(run ? THREADS : 1);
        foresim_trainer *trainer = trainings[_i](own);
        ends[run] = checkpoint_of(trainer);
        foresim_trainer_destroy(trainer);
        foresim_context_destroy(own);
    }
    ck_assert_str_ne(foresim_archive_value(ends[0], "updates"), "0");
    ck_assert_str_eq(foresim_archive_value(ends[0], "checksum"),
                     foresim_archive_value(ends[1], "checksum"));
    foresim_archive_destroy(ends[0]);
    foresim_archive_destroy(ends[1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_pool_prices_a_terrain_as_one_thread_does);
    tcase_add_test(tests, the_pool_trains);
    tcase_add_loop_test(tests, the_pool_gives_the_checkpoint_that_one_thread_does, 0,
                        COUNT(trainings));
}
