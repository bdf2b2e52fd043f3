/* The command line. */
#ifndef DRIVER_OPTIONS_H
#define DRIVER_OPTIONS_H

#include <foresim/poses.h>
#include <foresim/recipe.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OVER_A_TURN 6.3 /* A yaw beyond this is most likely in degrees. */

typedef enum command {
    COMMAND_DEMO,
    COMMAND_INFO,
    COMMAND_TRAIN_VIN,
    COMMAND_TRAIN_COSTS,
    COMMAND_TRAIN_AGENT,
    COMMAND_TRAIN_SEARCH,
    COMMAND_EVAL,
    COMMAND_PLAN
} command;

enum {
    SENSOR_COUNT = 5
};

/* In the order of FORESIM_SENSOR_*. */
extern const char *const sensor_names[SENSOR_COUNT];

enum {
    STRATEGY_COUNT = 4
};

/* In the order of FORESIM_SEARCH_*. */
extern const char *const strategy_names[STRATEGY_COUNT];

/* The body that `plan` finds poses for. */
typedef struct vehicle_options {
    bool is_given;
    double *footprint; /* [corners][2], or NULL for the disc of --radius. */
    size_t corners;
    foresim_pose_plan_config config;
} vehicle_options;

/* Text that was not given is NULL, and a count that was not given is 0. */
typedef struct options {
    command command;
    const char *file; /* What `info`, `eval` and `plan` are about. */
    const char *out, *data, *rooms, *episodes;
    const char *map, *scenario, *trips, *model, *png, *lanes, *costmap;
    const char *labels, *image; /* Of the ground that the map shows. */
    const char **demos;
    size_t demo_count;
    const char *columns;      /* Of the logs. */
    struct options *next_map; /* The same command, with the next --map and what belongs to it. */
    double from[3], to[3];    /* A yaw that was not given is NaN. */
    double *vias;             /* [via_count][2] */
    size_t via_count;
    vehicle_options vehicle;
    double radius, drift;
    foresim_recipe recipe; /* What `train agent` follows. */
    uint32_t sensor, graph_depth;
    bool has_sensor;
    uint32_t strategy, split;
    uint64_t tours, searches;
    bool noise, has_drift;
    const char
        *search_option; /* The name of one that was given, and that only a predictor takes. */
    uint32_t corners;   /* FORESIM_CORNERS_OF_PLANNER unless it was given. */
    uint64_t seed, threads, size, epochs, iterations, steps, moves, reach, occupied_from;
    bool json, resume, houses, move_prior, greedy, enter_unknown, smooth, no_paths;
} options;

/* A preset, as foresim_recipe_preset names it, with the command's --seed and --steps. */
foresim_recipe recipe_of(const options *o, const char *agent, const char *sensor,
                         const char *world);

/* Exits after --help, --version or a mistake. */
options parse_options(int argc, char **argv);
void free_options(const options *o);

#endif
