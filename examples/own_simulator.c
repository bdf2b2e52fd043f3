/*
 * Train a ForeSIM agent in the host's own simulator, save it, load it, and let it act.
 *
 * The world is a corridor. The agent starts in the middle, sees for one step a sign that tells
 * which end the prize is at, and must remember it.
 */
#include <foresim/foresim.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SLOTS = 32,
    SENSORS = 3, /* The sign's two lamps, and the position. */
    END = 3,
    BATCHES = 200,
    TRIALS = 100
};

typedef struct corridor {
    int position, prize, steps;
} corridor;

static corridor begin(uint64_t seed)
{
    return (corridor){.prize = foresim_seed(seed, 0) % 2 ? END : -END};
}

static void observe(const corridor *c, float *sensors)
{
    sensors[0] = (float)(c->steps == 0 && c->prize < 0);
    sensors[1] = (float)(c->steps == 0 && c->prize > 0);
    sensors[2] = (float)c->position / END;
}

static uint8_t step(corridor *c, int32_t action, float *reward)
{
    c->position += action ? 1 : -1;
    c->steps++;
    *reward = c->position == c->prize ? 1 : -0.01F;
    if (abs(c->position) == END)
        return c->position == c->prize ? FORESIM_SUCCESS : FORESIM_FAILURE;
    return c->steps < 4 * END ? FORESIM_RUNNING : FORESIM_TIMEOUT;
}

static void must(foresim_status status)
{
    if (status != FORESIM_OK) {
        (void)fprintf(stderr, "%s\n", foresim_last_error());
        exit(EXIT_FAILURE);
    }
}

static void play_batch(foresim_trainer *trainer, uint64_t batch)
{
    corridor worlds[SLOTS];
    for (size_t i = 0; i < SLOTS; i++)
        worlds[i] = begin(batch * SLOTS + i);
    for (;;) {
        float sensors[SLOTS * SENSORS];
        int32_t actions[SLOTS];
        uint32_t running;
        for (size_t i = 0; i < SLOTS; i++)
            observe(&worlds[i], sensors + i * SENSORS);
        must(foresim_trainer_act(trainer, sensors, (size_t)SLOTS * SENSORS, NULL, 0, actions, SLOTS,
                                 &running));
        if (running == 0)
            return;

        float rewards[SLOTS] = {0};
        uint8_t outcomes[SLOTS] = {0};
        for (size_t i = 0; i < SLOTS; i++)
            if (actions[i] != FORESIM_NO_ACTION)
                outcomes[i] = step(&worlds[i], actions[i], &rewards[i]);
        must(foresim_trainer_record(trainer, rewards, outcomes, SLOTS));
    }
}

static void train(foresim_context *context, const char *path)
{
    foresim_policy_config network;
    foresim_policy *policy;
    must(foresim_policy_config_init(&network, sizeof network));
    network.layout = "corridor/1";
    network.observation_size = SENSORS;
    network.goal_size = 0;
    network.action_count = 2;
    network.encoder_size = network.state_size = network.head_size = 32;
    must(foresim_policy_create(context, &network, &policy));

    foresim_actor_critic_config settings;
    foresim_trainer *trainer;
    must(foresim_actor_critic_config_init(&settings, sizeof settings));
    settings.slots = SLOTS;
    settings.entropy_weight = 0.01F;
    must(foresim_trainer_create_actor_critic(policy, &settings, &trainer));
    for (uint64_t batch = 0; batch < BATCHES; batch++) {
        play_batch(trainer, batch);
        must(foresim_trainer_backward(trainer));
        must(foresim_trainer_apply(trainer, 0.003F));
    }
    must(foresim_policy_save_file(policy, path));
    foresim_trainer_destroy(trainer);
    foresim_policy_destroy(policy);
}

static int count_prizes(foresim_context *context, const char *path)
{
    foresim_policy *policy;
    foresim_agents_config one;
    foresim_agents *agent;
    must(foresim_policy_load_file(context, path, &policy));
    must(foresim_agents_config_init(&one, sizeof one));
    must(foresim_agents_create(policy, &one, &agent));

    int prizes = 0;
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        corridor world = begin(trial);
        must(foresim_agents_reset(agent, 0, trial));
        uint8_t outcome = FORESIM_RUNNING;
        while (outcome == FORESIM_RUNNING) {
            float sensors[SENSORS];
            int32_t action;
            float reward;
            observe(&world, sensors);
            must(foresim_agents_act(agent, sensors, SENSORS, NULL, 0, &action, 1));
            outcome = step(&world, action, &reward);
        }
        prizes += outcome == FORESIM_SUCCESS;
    }
    foresim_agents_destroy(agent);
    foresim_policy_destroy(policy);
    return prizes;
}

int main(int argc, char **argv)
{
    const char *path = argc > 1 ? argv[1] : "corridor.safetensors";
    foresim_context *context;
    must(foresim_context_create(NULL, &context));
    train(context, path);
    printf("found %d of %d prizes\n", count_prizes(context, path), TRIALS);
    foresim_context_destroy(context);
    return 0;
}
