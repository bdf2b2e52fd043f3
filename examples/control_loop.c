/*
 * A robot's control loop, which replans within a work budget while carts cross its hall.
 *
 *     control_loop [MODEL]    with the costs of MODEL, or else by the shortest way
 */
#include <foresim/foresim.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CELL 0.1       /* Metres, as are the rest. */
#define BODY 0.2       /* The robot's radius. */
#define CLEARANCE 0.55 /* What it plans to keep from any obstacle, and from the map's edge. */
#define STRIDE 0.04    /* Its travel in one tick. */

enum {
    SIDE = 160,
    CARTS = 4,
    CART_SIDE = 6,
    GOALS = 4,
    BUDGET = 10000, /* Cell updates a tick, of some 25,000 in a whole field. */
    MOST_TICKS = 5000
};

typedef struct hall {
    uint8_t cells[SIDE][SIDE];
    int cart_x[CARTS], cart_way[CARTS];
    double robot[2];
} hall;

static void must(foresim_status status)
{
    if (status < 0) {
        (void)fprintf(stderr, "%s\n", foresim_last_error());
        exit(EXIT_FAILURE);
    }
}

static int cart_y(int cart)
{
    return 20 + 36 * cart;
}

static double gap_to_robot(const hall *h, int x, int y, int side)
{
    return hypot(fmax(0, fmax(CELL * x - h->robot[0], h->robot[0] - CELL * (x + side))),
                 fmax(0, fmax(CELL * y - h->robot[1], h->robot[1] - CELL * (y + side))));
}

/* Shelves stand between the lanes. A cart turns round at a wall, and before it hits the robot. */
static void sense(hall *h, int tick)
{
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            h->cells[y][x] = y > 18 && y % 36 < 4 && x % 53 > 20;
    for (int i = 0; i < CARTS; i++) {
        const int next = h->cart_x[i] + h->cart_way[i];
        if (next < 0 || next + CART_SIDE > SIDE ||
            gap_to_robot(h, next, cart_y(i), CART_SIDE) < 0.3)
            h->cart_way[i] *= -1;
        else if (tick % 4 == i % 4)
            h->cart_x[i] = next;
        for (int y = cart_y(i); y < cart_y(i) + CART_SIDE; y++)
            memset(&h->cells[y][h->cart_x[i]], 1, CART_SIDE);
    }
}

static double nearest_obstacle(const hall *h)
{
    double nearest = HUGE_VAL;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            if (h->cells[y][x])
                nearest = fmin(nearest, gap_to_robot(h, x, y, 1));
    return nearest;
}

/* The map may lag behind the world, so the robot also brakes for what it senses now. */
static void move(hall *h, const double way[2])
{
    const double from[2] = {h->robot[0], h->robot[1]};
    const double gap = nearest_obstacle(h);
    h->robot[0] += STRIDE * way[0];
    h->robot[1] += STRIDE * way[1];
    if (nearest_obstacle(h) < fmin(gap, BODY + CELL))
        memcpy(h->robot, from, sizeof from);
}

static foresim_plan *make_plan(const char *model)
{
    foresim_context *context;
    foresim_planner *planner;
    foresim_plan_config config;
    foresim_plan *plan;
    must(foresim_context_create(NULL, &context));
    must(model ? foresim_planner_load_file(context, model, &planner)
               : foresim_planner_create_shortest(context, &planner));
    must(foresim_plan_config_init(&config, sizeof config));
    config.width = config.height = SIDE;
    config.resolution = CELL;
    config.radius = CLEARANCE;
    must(foresim_plan_create(planner, &config, &plan));
    foresim_planner_destroy(planner); /* The plan keeps both alive. */
    foresim_context_destroy(context);
    return plan;
}

int main(int argc, char **argv)
{
    static const double goals[GOALS][2] = {{15, 15.3}, {14, 0.8}, {1, 15.3}, {1, 0.8}};
    static hall h = {.cart_x = {10, 120, 60, 90}, .cart_way = {1, -1, 1, -1}, .robot = {1, 0.8}};
    foresim_plan *plan = make_plan(argc > 1 ? argv[1] : NULL);
    sense(&h, 0);
    must(foresim_plan_set_map(plan, NULL, h.cells, sizeof h.cells));
    must(foresim_plan_set_goals(plan, goals[0], 2));
    must(foresim_plan_solve(plan, 0));

    /* From here on nothing is allocated, and each tick's work is bounded. */
    int reached = 0;
    int tick = 0;
    int cut_short = 0;
    double nearest = HUGE_VAL;
    while (reached < GOALS && tick++ < MOST_TICKS) {
        double way[2];
        sense(&h, tick);
        must(foresim_plan_set_map(plan, NULL, h.cells, sizeof h.cells));
        const foresim_status solved = foresim_plan_solve(plan, BUDGET);
        must(solved);
        must(foresim_plan_sample(plan, h.robot, 2, way, 2, NULL, 0));
        move(&h, way);

        cut_short += solved == FORESIM_IN_PROGRESS;
        nearest = fmin(nearest, nearest_obstacle(&h));
        const double *goal = goals[reached];
        if (hypot(goal[0] - h.robot[0], goal[1] - h.robot[1]) < 2 * CELL && ++reached < GOALS)
            must(foresim_plan_set_goals(plan, goals[reached], 2));
    }
    printf(
        "reached %d of %d goals in %d ticks; the budget ran out in %d; the least gap was %.2f m\n",
        reached, GOALS, tick, cut_short, nearest - BODY);
    foresim_plan_destroy(plan);
    return reached == GOALS && nearest > BODY ? EXIT_SUCCESS : EXIT_FAILURE;
}
