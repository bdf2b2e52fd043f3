/*
 * A robot's controller that runs a trained ForeSIM agent on its own detector and range finder.
 *
 *     controller MODEL    such as demo-output/agent.safetensors
 *
 * The robot here is simulated, in a bare kitchen that the library knows nothing of.
 */
#include <foresim/foresim.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EIGHTH_TURN 0.7853981633974483
#define HALF_SIDE 2.0 /* Of the floor. Metres, as are the rest. */
#define STRIDE 0.25
#define RANGE 2.5

enum {
    CLASSES = 22,
    RAYS = 9,
    ACTIONS = 6,
    THINGS = 4,
    MAX_STEPS = 100,
    TRIALS = 100
};

/* The layout "detector/1" of docs/rooms.md. */
typedef struct observation {
    float boxes[CLASSES][5], target_box[5], ranges[RAYS];
    float last_action[ACTIONS], bumped, looking_down;
    float goal[CLASSES];
} observation;

typedef struct robot {
    double x, z;
    int heading;
    bool looks_down, bumped;
} robot;

static const struct thing {
    const char *name;
    double x, z, below_camera, size;
} things[THINGS] = {{"Toaster", 2.5, 1, 0.55, 0.25},
                    {"Microwave", -1, 2.5, 0.45, 0.45},
                    {"CoffeeMachine", -2.5, -1, 0.5, 0.35},
                    {"GarbageCan", 1, -2.4, 1.35, 0.4}};

static void must(foresim_status status)
{
    if (status < 0) {
        (void)fprintf(stderr, "%s\n", foresim_last_error());
        exit(EXIT_FAILURE);
    }
}

/* The detector: whether the thing is in view, and then [1, x, y, width, height]. */
static bool detect(const robot *r, const struct thing *t, float box[5])
{
    const double turn = r->heading * EIGHTH_TURN;
    const double pitch = r->looks_down ? EIGHTH_TURN * 2 / 3 : 0;
    const double ahead = (t->x - r->x) * sin(turn) + (t->z - r->z) * cos(turn);
    const double right = (t->x - r->x) * cos(turn) - (t->z - r->z) * sin(turn);
    const double depth = ahead * cos(pitch) + t->below_camera * sin(pitch);
    const double up = ahead * sin(pitch) - t->below_camera * cos(pitch);
    if (fmax(fabs(right), fabs(up)) >= depth)
        return false;
    const float size = (float)(0.6 * t->size / depth);
    memcpy(box, (float[5]){1, (float)(right / depth), (float)(up / depth), size, size},
           sizeof(float[5]));
    return true;
}

/* The range finder: how far the robot could drive. */
static double range(const robot *r, double angle)
{
    return fmin((HALF_SIDE - copysign(1, sin(angle)) * r->x) / (fabs(sin(angle)) + 1e-9),
                (HALF_SIDE - copysign(1, cos(angle)) * r->z) / (fabs(cos(angle)) + 1e-9));
}

static observation observe(const robot *r, const struct thing *target, int32_t last_action)
{
    observation o = {.bumped = r->bumped, .looking_down = r->looks_down};
    for (const struct thing *t = things; t < things + THINGS; t++) {
        float box[5] = {0};
        detect(r, t, box);
        for (size_t i = 0; i < 5; i++) {
            o.boxes[foresim_class_index(t->name)][i] = box[i] / 4;
            if (t == target)
                o.target_box[i] = i ? 4 * box[i] : box[i];
        }
    }
    for (int ray = 0; ray < RAYS; ray++)
        o.ranges[ray] =
            (float)fmin(range(r, (r->heading - 2 + ray / 2.0) * EIGHTH_TURN) / RANGE, 1);
    if (last_action != FORESIM_NO_ACTION)
        o.last_action[last_action] = 1;
    o.goal[foresim_class_index(target->name)] = 1;
    return o;
}

static void drive(robot *r, int32_t action)
{
    const double x = r->x + STRIDE * round(sin(r->heading * EIGHTH_TURN));
    const double z = r->z + STRIDE * round(cos(r->heading * EIGHTH_TURN));
    r->bumped = action == FORESIM_MOVE_AHEAD && fmax(fabs(x), fabs(z)) > HALF_SIDE;
    if (action == FORESIM_MOVE_AHEAD && !r->bumped) {
        r->x = x;
        r->z = z;
    }
    r->heading += (action == FORESIM_ROTATE_RIGHT) - (action == FORESIM_ROTATE_LEFT);
    if (action == FORESIM_LOOK_UP || action == FORESIM_LOOK_DOWN)
        r->looks_down = action == FORESIM_LOOK_DOWN;
}

/* The agent imagines its success at the first step after a reset. No step allocates. */
static bool search(foresim_agents *agent, int trial)
{
    const struct thing *target = &things[trial % THINGS];
    robot r = {STRIDE * (trial % 11 - 5), STRIDE * (trial % 13 - 6), trial / THINGS, false, false};
    int32_t action = FORESIM_NO_ACTION;
    must(foresim_agents_reset(agent, 0, (uint64_t)trial));
    for (int step = 0; step < MAX_STEPS && action != FORESIM_DONE; step++) {
        const observation seen = observe(&r, target, action);
        const uint8_t allowed[ACTIONS] = {!r.bumped, 1, 1, r.looks_down, !r.looks_down, 1};
        must(foresim_agents_act(agent, (const float *)&seen, sizeof seen / sizeof(float), allowed,
                                ACTIONS, &action, 1));
        drive(&r, action);
    }
    return action == FORESIM_DONE && detect(&r, target, (float[5]){0}) &&
           hypot(target->x - r.x, target->z - r.z) - target->size / 2 <= 1.5;
}

int main(int argc, char **argv)
{
    foresim_context *context;
    foresim_policy *policy;
    foresim_policy_config made_for;
    must(foresim_context_create(NULL, &context));
    must(foresim_policy_load_file(context, argc > 1 ? argv[1] : "agent.safetensors", &policy));
    must(foresim_policy_get_config(policy, &made_for, sizeof made_for));
    if (strcmp(made_for.layout, "detector/1") != 0) {
        (void)fprintf(stderr, "The model reads %s, and this robot senses detector/1\n",
                      made_for.layout);
        exit(EXIT_FAILURE);
    }

    foresim_agents_config one;
    foresim_agents *agent;
    must(foresim_agents_config_init(&one, sizeof one));
    must(foresim_agents_create(policy, &one, &agent));
    int found = 0;
    for (int trial = 0; trial < TRIALS; trial++)
        found += search(agent, trial);
    printf("found %d of %d things, %s imagination\n", found, TRIALS,
           made_for.imagine ? "with" : "without");

    foresim_agents_destroy(agent);
    foresim_policy_destroy(policy);
    foresim_context_destroy(context);
    return 0;
}
