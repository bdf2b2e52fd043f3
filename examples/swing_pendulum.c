/*
 * Train a policy by PPO in the host's own simulator, with the library's defaults.
 *
 *     swing_pendulum [SEED [STEPS [MODEL]]]
 *
 * A weak motor must swing a pendulum up and hold it there, as in Gymnasium's Pendulum-v1. The host
 * scales nothing: it passes what its sensors read, and gets a torque.
 */
#include <foresim/foresim.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define PI 3.14159265F

enum {
    SLOTS = 8,
    SENSORS = 3,
    EPISODE_STEPS = 200,
    TRIALS = 100
};

static const float least_torque = -2, most_torque = 2;

typedef struct pendulum {
    float angle, speed; /* The angle is 0 at the top. */
    int steps;
} pendulum;

static float between(float low, float high, uint64_t bits)
{
    return low + (high - low) * (float)(bits >> 40) / (1 << 24);
}

static pendulum begin(uint64_t seed)
{
    return (pendulum){.angle = between(-PI, PI, foresim_seed(seed, 0)),
                      .speed = between(-1, 1, foresim_seed(seed, 1))};
}

static void observe(const pendulum *p, float *sensors)
{
    sensors[0] = cosf(p->angle);
    sensors[1] = sinf(p->angle);
    sensors[2] = p->speed;
}

/* Returns the reward. */
static float step(pendulum *p, float torque)
{
    const float seconds = 0.05F;
    const float cost = p->angle * p->angle + 0.1F * p->speed * p->speed + 0.001F * torque * torque;
    p->speed = fmaxf(-8, fminf(8, p->speed + (15 * sinf(p->angle) + 3 * torque) * seconds));
    p->angle = remainderf(p->angle + p->speed * seconds, 2 * PI);
    p->steps++;
    return -cost;
}

static void must(foresim_status status)
{
    if (status != FORESIM_OK) {
        (void)fprintf(stderr, "%s\n", foresim_last_error());
        exit(EXIT_FAILURE);
    }
}

/* The episodes run on from one rollout to the next. `seed` moves on as they begin. */
static void play_rollout(foresim_trainer *trainer, pendulum *worlds, uint64_t *seed)
{
    for (;;) {
        float sensors[SLOTS * SENSORS];
        float torques[SLOTS];
        uint32_t running;
        for (size_t i = 0; i < SLOTS; i++)
            observe(&worlds[i], sensors + i * SENSORS);
        must(foresim_trainer_act_continuous(trainer, sensors, (size_t)SLOTS * SENSORS, torques,
                                            SLOTS, &running));
        if (running == 0)
            return;

        float rewards[SLOTS] = {0};
        uint8_t outcomes[SLOTS] = {0};
        for (size_t i = 0; i < SLOTS; i++) {
            if (worlds[i].steps == EPISODE_STEPS) { /* The trainer has seen its last observation. */
                worlds[i] = begin((*seed)++);
                continue;
            }
            rewards[i] = step(&worlds[i], torques[i]);
            outcomes[i] = worlds[i].steps < EPISODE_STEPS ? FORESIM_RUNNING : FORESIM_TIMEOUT;
        }
        must(foresim_trainer_record(trainer, rewards, outcomes, SLOTS));
    }
}

/* With the best actions, from starts all round the circle. */
static double mean_return(foresim_policy *policy)
{
    foresim_agents_config crowd;
    foresim_agents *agents;
    must(foresim_agents_config_init(&crowd, sizeof crowd));
    crowd.slots = TRIALS;
    crowd.temperature = 0;
    must(foresim_agents_create(policy, &crowd, &agents));

    pendulum worlds[TRIALS];
    for (size_t i = 0; i < TRIALS; i++)
        worlds[i] = (pendulum){.angle = PI * ((2 * (float)i + 1) / TRIALS - 1)};
    double sum = 0;
    while (worlds[0].steps < EPISODE_STEPS) {
        float sensors[TRIALS * SENSORS];
        float torques[TRIALS];
        for (size_t i = 0; i < TRIALS; i++)
            observe(&worlds[i], sensors + i * SENSORS);
        must(foresim_agents_act_continuous(agents, sensors, (size_t)TRIALS * SENSORS, torques,
                                           TRIALS));
        for (size_t i = 0; i < TRIALS; i++)
            sum += (double)step(&worlds[i], torques[i]);
    }
    foresim_agents_destroy(agents);
    return sum / TRIALS;
}

static void train(foresim_policy *policy, uint64_t seed, uint64_t steps)
{
    foresim_ppo_config settings;
    foresim_trainer *trainer;
    must(foresim_ppo_config_init(&settings, sizeof settings));
    settings.slots = SLOTS;
    settings.seed = seed;
    must(foresim_trainer_create_ppo(policy, &settings, &trainer));

    uint64_t episode_seed = seed << 32;
    pendulum worlds[SLOTS];
    for (size_t i = 0; i < SLOTS; i++)
        worlds[i] = begin(episode_seed++);
    const double peak_rate = foresim_default_peak_rate(FORESIM_TRAINER_PPO);
    foresim_progress progress = {0};
    clock_t spent = 0;
    while (progress.steps < steps) {
        const clock_t start = clock();
        play_rollout(trainer, worlds, &episode_seed);
        must(foresim_trainer_learn(
            trainer, foresim_learning_rate(peak_rate, progress.updates, progress.steps, steps)));
        must(foresim_trainer_get_progress(trainer, &progress, sizeof progress));
        spent += clock() - start;
        printf("%" PRIu64 " steps, %.3f s: return %.1f\n", progress.steps,
               (double)spent / CLOCKS_PER_SEC, mean_return(policy));
    }
    foresim_trainer_destroy(trainer);
}

int main(int argc, char **argv)
{
    const uint64_t seed = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
    const uint64_t steps = argc > 2 ? strtoull(argv[2], NULL, 10) : 200000;
    const char *path = argc > 3 ? argv[3] : "pendulum.safetensors";
    foresim_context *context;
    must(foresim_context_create(NULL, &context));

    foresim_policy_config network;
    foresim_policy *policy;
    must(foresim_ppo_policy_config(&network, sizeof network));
    network.observation_size = SENSORS;
    network.action_count = network.continuous = 1;
    network.seed = seed;
    must(foresim_policy_create(context, &network, &policy));
    must(foresim_policy_set_action_bounds(policy, &least_torque, &most_torque, 1));
    train(policy, seed, steps);
    must(foresim_policy_save_file(policy, path));
    foresim_policy_destroy(policy);

    must(foresim_policy_load_file(context, path, &policy));
    printf("from its file: return %.1f\n", mean_return(policy));
    foresim_policy_destroy(policy);
    foresim_context_destroy(context);
    return 0;
}
