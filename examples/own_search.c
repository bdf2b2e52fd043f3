/*
 * Train a mapper in the host's own world, with its own classes and sensors, and look into its mind.
 *
 * The world is a dungeon of nine rooms on a grid. Somewhere in it lie a key, a chest and a lamp.
 */
#include <foresim/foresim.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CELL 0.5  /* Metres. */
#define RANGE 4.0 /* Of the rays, likewise. */
#define EIGHTH_TURN 0.7853981633974483

enum {
    ROOM = 6, /* Cells from one wall to the next. */
    SIDE = 3 * ROOM + 1,
    CLASSES = 3,
    RAYS = 13,
    MAP_SIZE = 72,
    MAX_STEPS = 300,
    SLOTS = 16,
    BATCHES = 250,
    TRIALS = 100
};

enum {
    AHEAD,
    LEFT,
    RIGHT,
    DONE,
    ACTIONS
};

/* As policy.h lays it out. */
typedef struct observation {
    float boxes[CLASSES][5];
    float ranges[RAYS];
    float ahead, right, turned, pitch;
    float goal[CLASSES];
} observation;

#define OBSERVATION_SIZE (sizeof(observation) / sizeof(float))

typedef struct dungeon {
    int doors[2][2][3]; /* [axis][wall][room]: how far along that room's wall. */
    int things[CLASSES][2];
    int x, y, heading, target, steps;
    float moved, turned;
} dungeon;

static void must(foresim_status status)
{
    if (status != FORESIM_OK) {
        (void)fprintf(stderr, "%s\n", foresim_last_error());
        exit(EXIT_FAILURE);
    }
}

static int draw(uint64_t *seed, int count)
{
    *seed = foresim_seed(*seed, 0);
    return (int)(*seed % (uint64_t)count);
}

static int draw_inside(uint64_t *seed)
{
    const int room = draw(seed, 3);
    return room * ROOM + 1 + draw(seed, ROOM - 1);
}

static dungeon begin(uint64_t seed)
{
    dungeon d = {0};
    for (size_t i = 0; i < 12; i++)
        d.doors[i / 6][i / 3 % 2][i % 3] = 1 + draw(&seed, ROOM - 2);
    for (size_t i = 0; i < (size_t)2 * CLASSES; i++)
        d.things[i / 2][i % 2] = draw_inside(&seed);
    d.x = draw_inside(&seed);
    d.y = draw_inside(&seed);
    d.target = draw(&seed, CLASSES);
    return d;
}

static bool is_wall(const dungeon *d, long x, long y)
{
    if (x <= 0 || y <= 0 || x >= SIDE - 1 || y >= SIDE - 1)
        return true;
    if (x % ROOM && y % ROOM)
        return false;
    const bool crosses_y = x % ROOM;
    const long along = crosses_y ? x : y;
    const long past =
        along % ROOM - d->doors[crosses_y][(crosses_y ? y : x) / ROOM - 1][along / ROOM];
    return past != 0 && past != 1;
}

/* How many cells the agent could walk at an angle, clockwise from +y. */
static double cast(const dungeon *d, double angle)
{
    const double stride = 1 / fmax(fabs(sin(angle)), fabs(cos(angle)));
    int cells = 1;
    while (!is_wall(d, d->x + lround(cells * stride * sin(angle)),
                    d->y + lround(cells * stride * cos(angle))))
        cells++;
    return (cells - 1) * stride;
}

/* The distance in cells to a thing that is in view, or 0. `right` gets its place in the view. */
static double sight(const dungeon *d, int thing, double *right)
{
    const double x = d->things[thing][0] - d->x;
    const double y = d->things[thing][1] - d->y;
    const double bearing = remainder(atan2(x, y) - d->heading * EIGHTH_TURN, 8 * EIGHTH_TURN);
    *right = tan(bearing);
    return fabs(bearing) < EIGHTH_TURN && cast(d, atan2(x, y)) > hypot(x, y) - 0.01 ? hypot(x, y)
                                                                                    : 0;
}

static observation observe(const dungeon *d)
{
    observation o = {.ahead = d->moved, .turned = d->turned};
    for (int thing = 0; thing < CLASSES; thing++) {
        double right;
        const double metres = CELL * sight(d, thing, &right);
        if (metres == 0)
            continue;
        const float size = (float)(0.1 * (1 + thing) * hypot(1, right) / metres);
        memcpy(o.boxes[thing], (float[5]){1, (float)right, 0, size, size}, sizeof o.boxes[thing]);
    }
    for (int ray = 0; ray < RAYS; ray++)
        o.ranges[ray] = (float)fmin(
            CELL * cast(d, (d->heading - 2 + 4.0 * ray / (RAYS - 1)) * EIGHTH_TURN), RANGE);
    o.goal[d->target] = 1;
    return o;
}

static uint8_t step(dungeon *d, int32_t action)
{
    double right;
    if (action == DONE)
        return fabs(sight(d, d->target, &right) - 2) < 2 ? FORESIM_SUCCESS : FORESIM_FAILURE;
    const int x = (int)lround(sin(d->heading * EIGHTH_TURN));
    const int y = (int)lround(cos(d->heading * EIGHTH_TURN));
    const bool moves = action == AHEAD && !is_wall(d, d->x + x, d->y + y);
    const int turn = (action == RIGHT) - (action == LEFT);
    d->x += moves * x;
    d->y += moves * y;
    d->heading += turn;
    d->moved = (float)(moves * CELL * hypot(x, y));
    d->turned = (float)(turn * EIGHTH_TURN);
    return ++d->steps < MAX_STEPS ? FORESIM_RUNNING : FORESIM_TIMEOUT;
}

/* Stopping is masked while the target is out of view, which saves learning that. */
static void mask_for(const observation *o, int target, uint8_t mask[ACTIONS])
{
    memset(mask, 1, ACTIONS);
    mask[DONE] = o->boxes[target][0] > 0;
}

static void play_batch(foresim_trainer *trainer, uint64_t batch)
{
    dungeon worlds[SLOTS];
    for (size_t i = 0; i < SLOTS; i++)
        worlds[i] = begin(TRIALS + batch * SLOTS + i);
    for (;;) {
        observation seen[SLOTS];
        uint8_t masks[SLOTS][ACTIONS];
        int32_t actions[SLOTS];
        uint32_t running;
        for (size_t i = 0; i < SLOTS; i++) {
            seen[i] = observe(&worlds[i]);
            mask_for(&seen[i], worlds[i].target, masks[i]);
        }
        must(foresim_trainer_act(trainer, (const float *)seen, SLOTS * OBSERVATION_SIZE,
                                 (const uint8_t *)masks, sizeof masks, actions, SLOTS, &running));
        if (running == 0)
            return;

        float rewards[SLOTS] = {0};
        uint8_t outcomes[SLOTS] = {0};
        for (size_t i = 0; i < SLOTS; i++) {
            if (actions[i] != FORESIM_NO_ACTION)
                outcomes[i] = step(&worlds[i], actions[i]);
            rewards[i] = outcomes[i] == FORESIM_SUCCESS ? 5 : 0;
        }
        must(foresim_trainer_record(trainer, rewards, outcomes, SLOTS));
    }
}

static foresim_policy *train(foresim_context *context)
{
    foresim_policy_config network;
    foresim_policy *policy;
    must(foresim_policy_config_init(&network, sizeof network));
    network.layout = "dungeon/1";
    network.observation_size = OBSERVATION_SIZE;
    network.goal_size = CLASSES;
    network.action_count = ACTIONS;
    network.encoder_size = network.state_size = network.head_size = 32;
    network.map_size = MAP_SIZE;
    network.cell_millimetres = (uint32_t)(1000 * CELL);
    network.ray_count = RAYS;
    network.range_millimetres = (uint32_t)(1000 * RANGE);
    must(foresim_policy_create(context, &network, &policy));

    foresim_actor_critic_config settings;
    foresim_trainer *trainer;
    must(foresim_actor_critic_config_init(&settings, sizeof settings));
    settings.slots = SLOTS;
    settings.max_steps = MAX_STEPS;
    settings.discount = 0.99F;
    settings.trace_decay = 0.9F;
    settings.entropy_weight = 0.01F;
    settings.haste = 0.12F;
    must(foresim_trainer_create_actor_critic(policy, &settings, &trainer));
    for (uint64_t batch = 0; batch < BATCHES; batch++) {
        play_batch(trainer, batch);
        must(foresim_trainer_backward(trainer));
        must(foresim_trainer_apply(trainer, foresim_learning_rate(0.005, batch, batch, BATCHES)));
    }
    foresim_trainer_destroy(trainer);
    return policy;
}

static bool search(foresim_agents *agent, uint64_t trial)
{
    dungeon world = begin(trial);
    must(foresim_agents_reset(agent, 0, trial));
    uint8_t outcome = FORESIM_RUNNING;
    while (outcome == FORESIM_RUNNING) {
        const observation seen = observe(&world);
        uint8_t mask[ACTIONS];
        int32_t action;
        mask_for(&seen, world.target, mask);
        must(foresim_agents_act(agent, (const float *)&seen, OBSERVATION_SIZE, mask, ACTIONS,
                                &action, 1));
        outcome = step(&world, action);
    }
    return outcome == FORESIM_SUCCESS;
}

/* Walls, floor, the initials of things, and a digit for each imagined chance, in tenths. */
static void print_mind(const foresim_agents *agent)
{
    static float layers[3][MAP_SIZE * MAP_SIZE]; /* Ground, objects and heat. */
    for (uint32_t i = 0; i < 3; i++)
        must(foresim_agents_read(agent, 0, FORESIM_AGENT_GROUND + i, layers[i],
                                 (size_t)MAP_SIZE * MAP_SIZE));
    for (size_t row = MAP_SIZE; row-- > 0;) {
        char line[MAP_SIZE + 1] = "";
        for (size_t column = 0; column < MAP_SIZE; column++) {
            const size_t i = row * MAP_SIZE + column;
            line[column] = " .#"[(int)layers[0][i] + 1];
            if (layers[2][i] > 0)
                line[column] = "01234567899"[(int)(10 * layers[2][i])];
            if (layers[1][i] >= 0)
                line[column] = "KCL"[(int)layers[1][i]];
        }
        if (strspn(line, " ") < MAP_SIZE)
            printf("%s\n", line);
    }
}

int main(void)
{
    foresim_context *context;
    must(foresim_context_create(NULL, &context));
    foresim_policy *policy = train(context);
    foresim_agents_config one;
    foresim_agents *agent;
    must(foresim_agents_config_init(&one, sizeof one));
    must(foresim_agents_create(policy, &one, &agent));

    int found = 0;
    for (uint64_t trial = 0; trial < TRIALS; trial++)
        found += search(agent, trial);
    print_mind(agent);
    printf("found %d of %d things\n", found, TRIALS);
    foresim_agents_destroy(agent);
    foresim_policy_destroy(policy);
    foresim_context_destroy(context);
    return 0;
}
