/*
 * Smooth routes for a crowd on one shared terrain, with a plan for each thread.
 *
 *     crowd MAP SCENARIO THREADS [MODEL]
 *
 * Prints the best of several times for all routes, in seconds, and the sum of their points.
 */
#include <foresim/foresim.h>
#include <foresim/formats.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    UNITS = 500,
    MOST_THREADS = 256,
    CAPACITY = 1 << 16,
    ROUNDS = 9
};

typedef struct crowd {
    const foresim_scenario *trips;
    atomic_size_t next, points;
} crowd;

typedef struct worker {
    pthread_t thread;
    crowd *crowd;
    foresim_plan *plan;
    double route[CAPACITY];
} worker;

static void must(foresim_status status)
{
    if (status < 0) {
        (void)fprintf(stderr, "%s\n", foresim_last_error());
        exit(EXIT_FAILURE);
    }
}

static void *serve(void *argument)
{
    worker *w = argument;
    const size_t rows = foresim_scenario_count(w->crowd->trips);
    for (size_t unit; (unit = w->crowd->next++) < UNITS;) {
        const foresim_scenario_row *trip =
            foresim_scenario_get(w->crowd->trips, rows - 1 - unit * rows / UNITS);
        size_t count;
        must(foresim_plan_route(w->plan, trip->from_x, trip->from_y, trip->to_x, trip->to_y,
                                FORESIM_ROUTE_SMOOTH, w->route, CAPACITY, &count));
        w->crowd->points += count;
    }
    return NULL;
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static foresim_terrain *read_terrain(const char *map_path, const char *model)
{
    foresim_context *context;
    foresim_planner *planner;
    foresim_map *map;
    foresim_plan_config config;
    foresim_terrain *terrain;
    must(foresim_context_create(NULL, &context));
    must(model ? foresim_planner_load_file(context, model, &planner)
               : foresim_planner_create_shortest(context, &planner));
    must(foresim_map_read(map_path, &map));
    must(foresim_map_plan_config(map, &config, sizeof config));
    must(foresim_terrain_create(planner, &config, &terrain));
    must(foresim_terrain_set_map(terrain, NULL, foresim_map_get_contents(map)->occupancy,
                                 (size_t)config.width * config.height));
    must(foresim_terrain_update(terrain, 0));
    return terrain;
}

int main(int argc, char **argv)
{
    static worker workers[MOST_THREADS];
    const size_t threads = argc > 3 ? strtoul(argv[3], NULL, 10) : 0;
    if (threads < 1 || threads > MOST_THREADS)
        return EXIT_FAILURE;
    foresim_terrain *terrain = read_terrain(argv[1], argv[4]);
    foresim_scenario *trips;
    must(foresim_scenario_read(argv[2], &trips));
    static crowd all;
    all.trips = trips;
    for (size_t i = 0; i < threads; i++) {
        workers[i].crowd = &all;
        must(foresim_plan_create_on_terrain(terrain, &workers[i].plan));
    }

    double best = 1e9;
    for (int round = 0; round < ROUNDS; round++) {
        all.next = all.points = 0;
        const double start = seconds();
        for (size_t i = 0; i < threads; i++)
            if (pthread_create(&workers[i].thread, NULL, serve, &workers[i]) != 0)
                return EXIT_FAILURE;
        for (size_t i = 0; i < threads; i++)
            pthread_join(workers[i].thread, NULL);
        const double taken = seconds() - start;
        best = taken < best ? taken : best;
    }
    printf("%.6f %zu\n", best, (size_t)all.points);
    return EXIT_SUCCESS;
}
