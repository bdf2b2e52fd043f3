/* Teaching a policy, and training one whose actions are continuous. */
#include "models.h"

#include <math.h>

enum {
    SLOTS = 32,
    ACTIONS = 2,
    ALL_ACTIONS = SLOTS * ACTIONS
};

typedef struct pupil {
    foresim_policy *policy;
    foresim_trainer *trainer;
} pupil;

static pupil create(foresim_context *owner, const foresim_policy_config *config, uint32_t max_steps)
{
    CONFIG(actor_critic_config, training);
    training.slots = SLOTS;
    training.max_steps = max_steps;
    training.entropy_weight = 0;
    pupil p;
    OK(foresim_policy_create(owner, config, &p.policy));
    OK(foresim_trainer_create_actor_critic(p.policy, &training, &p.trainer));
    return p;
}

static void destroy(pupil p)
{
    foresim_trainer_destroy(p.trainer);
    foresim_policy_destroy(p.policy);
}

static foresim_policy_config one_input(uint32_t continuous)
{
    foresim_policy_config config = small_policy_config(0, 0);
    config.observation_size = config.reactive = 1;
    config.goal_size = 0;
    config.action_count = ACTIONS;
    config.continuous = continuous;
    return config;
}

/* Episodes of one step. For an input x the right action is (x, -x), or else the sign of x. */
static void learn(pupil p, bool continuous, bool taught)
{
    const float *inputs = noisy_floats(SLOTS);
    float right[ALL_ACTIONS];
    uint8_t accepted[ALL_ACTIONS];
    float controls[ALL_ACTIONS] = {0};
    float rewards[SLOTS] = {0};
    uint8_t outcomes[SLOTS];
    int32_t actions[SLOTS];
    for (size_t i = 0; i < ALL_ACTIONS; i++) {
        right[i] = i % 2 ? -inputs[i / 2] : inputs[i / 2];
        accepted[i] = right[i] > 0;
    }
    memset(outcomes, FORESIM_SUCCESS, sizeof outcomes);
    for (uint32_t running = 1; running > 0;) {
        OK(continuous
               ? foresim_trainer_act_continuous(p.trainer, inputs, SLOTS, controls, ALL_ACTIONS,
                                                &running)
               : foresim_trainer_act(p.trainer, inputs, SLOTS, NULL, 0, actions, SLOTS, &running));
        for (size_t i = 0; !taught && i < ALL_ACTIONS; i++)
            rewards[i / 2] -= fabsf(controls[i] - right[i]);
        if (running > 0 && taught)
            OK(continuous ? foresim_trainer_teach_continuous(p.trainer, right, ALL_ACTIONS)
                          : foresim_trainer_teach(p.trainer, accepted, ALL_ACTIONS));
        if (running > 0)
            OK(foresim_trainer_record(p.trainer, rewards, outcomes, SLOTS));
    }
    OK(foresim_trainer_backward(p.trainer));
    OK(foresim_trainer_apply(p.trainer, 0.005F));
}

/* Discrete and taught; continuous and taught; continuous and rewarded. */
START_TEST(a_policy_learns_the_right_action)
{
    const foresim_policy_config config = one_input(_i > 0);
    const pupil p = create(context, &config, 1);
    for (int batch = 0; batch < 500; batch++)
        learn(p, _i > 0, _i < 2);
    CONFIG(agents_config, acting);
    acting.temperature = 1;
    foresim_agents *agents;
    OK(foresim_agents_create(p.policy, &acting, &agents));
    for (int sign = -1; sign <= 1; sign += 2) {
        const float input = 0.7F * (float)sign;
        float controls[ACTIONS];
        if (_i > 0) {
            OK(foresim_agents_act_continuous(agents, &input, 1, controls, ACTIONS));
            ck_assert(fabsf(controls[0] - input) < 0.3F && fabsf(controls[1] + input) < 0.3F);
        } else {
            OK(foresim_agents_act(agents, &input, 1, NULL, 0, &(int32_t){0}, 1));
            OK(foresim_agents_read(agents, 0, FORESIM_AGENT_LOGITS, controls, ACTIONS));
            ck_assert((controls[0] - controls[1]) * (float)sign > 5);
        }
    }
    foresim_agents_destroy(agents);
    destroy(p);
}
END_TEST

START_TEST(a_lesson_out_of_turn_or_against_the_mask_is_refused)
{
    const foresim_policy_config config = one_input(0);
    const pupil p = create(context, &config, 1);
    uint8_t masks[ALL_ACTIONS];
    uint8_t accepted[ALL_ACTIONS] = {[7] = 1};
    for (size_t i = 0; i < ALL_ACTIONS; i++)
        masks[i] = i != 7;
    FAILS(foresim_trainer_teach(p.trainer, accepted, ALL_ACTIONS), FORESIM_ERROR_STATE,
          "observations");
    OK(foresim_trainer_act(p.trainer, noisy_floats(SLOTS), SLOTS, masks, ALL_ACTIONS,
                           scratch(SLOTS, sizeof(int32_t)), SLOTS, &(uint32_t){0}));
    FAILS(foresim_trainer_teach(p.trainer, accepted, ALL_ACTIONS), FORESIM_ERROR_ARGUMENT,
          "slot 3 accepts action 1");
    FAILS(foresim_trainer_teach(p.trainer, masks, SLOTS), FORESIM_ERROR_ARGUMENT, "accepted");
    FAILS(foresim_trainer_teach_continuous(p.trainer, noisy_floats(ALL_ACTIONS), ALL_ACTIONS),
          FORESIM_ERROR_UNSUPPORTED, "discrete");
    OK(foresim_trainer_teach(p.trainer, masks, ALL_ACTIONS));
    destroy(p);
}
END_TEST

static void play_by_hand(foresim_trainer *trainer, foresim_env *env, size_t length)
{
    float *observations = scratch(length, sizeof *observations);
    for (;;) {
        float controls[ALL_ACTIONS];
        float rewards[SLOTS];
        uint8_t outcomes[SLOTS];
        uint32_t running;
        OK(foresim_env_observe(env, observations, length, NULL, 0));
        OK(foresim_trainer_act_continuous(trainer, observations, length, controls, ALL_ACTIONS,
                                          &running));
        if (running == 0)
            return;
        OK(foresim_env_step_continuous(env, controls, ALL_ACTIONS, rewards, outcomes, SLOTS));
        OK(foresim_trainer_record(trainer, rewards, outcomes, SLOTS));
    }
}

START_TEST(collecting_on_threads_gives_the_bits_of_the_hosts_loop)
{
    CONFIG(point_mass_config, world);
    world.slots = SLOTS;
    world.width = world.height = 6;
    foresim_policy_config config = one_input(1);
    config.image_width = config.image_height = 6;
    config.image_channels = config.patch_size = config.vin_iterations = 3;
    config.observation_size = 6 * 6 * 3 + 10;
    config.layout = "point/1";
    const float *weights[2];
    size_t count = 0;
    for (uint32_t by_hand = 0; by_hand < 2; by_hand++) {
        foresim_context *owner =
            context_with(3 - 2 * by_hand, FORESIM_CPU_BEST, FORESIM_PRODUCTS_OWN);
        const pupil p = create(owner, &config, 36);
        foresim_env *env;
        OK(foresim_env_create_point_mass(owner, &world, &env));
        for (uint64_t batch = 0; batch < 3; batch++) {
            OK(foresim_env_reset(env, FORESIM_ALL_SLOTS, batch));
            if (by_hand)
                play_by_hand(p.trainer, env, (size_t)SLOTS * config.observation_size);
            else
                OK(foresim_trainer_collect(p.trainer, env));
            OK(foresim_trainer_backward(p.trainer));
            OK(foresim_trainer_apply(p.trainer, 0.01F));
        }
        weights[by_hand] = weights_of(p.policy);
        count = foresim_policy_weight_count(p.policy);
        destroy(p);
        foresim_env_destroy(env);
        foresim_context_destroy(owner);
    }
    ck_assert(same_bits(weights[0], weights[1], count * sizeof(float)));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_policy_learns_the_right_action, 0, 3);
    tcase_add_test(tests, a_lesson_out_of_turn_or_against_the_mask_is_refused);
    tcase_add_test(tests, collecting_on_threads_gives_the_bits_of_the_hosts_loop);
}
