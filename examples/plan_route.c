/* Train a planner on generated maps, save it, load it, and plan on a map of our own. */
#include <foresim/foresim.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SIDE = 16,
    AREA = SIDE * SIDE,
    MAPS = 16,
    UPDATES = 3000
};

static void must(foresim_status status)
{
    if (status != FORESIM_OK) {
        (void)fprintf(stderr, "%s\n",
                      status > 0 ? foresim_status_name(status) : foresim_last_error());
        exit(EXIT_FAILURE);
    }
}

static void train(foresim_context *context, const char *path)
{
    foresim_vin_config network;
    foresim_planner *planner;
    must(foresim_vin_config_init(&network, sizeof network));
    must(foresim_planner_create_vin(context, &network, &planner));

    foresim_gridworld_config maps;
    foresim_gridworld *world;
    must(foresim_gridworld_config_init(&maps, sizeof maps));
    maps.width = maps.height = SIDE;
    must(foresim_gridworld_create(context, &maps, &world));

    foresim_imitation_config batch;
    foresim_trainer *trainer;
    must(foresim_imitation_config_init(&batch, sizeof batch));
    batch.width = batch.height = SIDE;
    must(foresim_trainer_create_imitation(planner, &batch, &trainer));

    const double peak_rate = foresim_default_peak_rate(FORESIM_TRAINER_IMITATION);
    for (uint64_t update = 0; update < UPDATES; update++) {
        uint8_t obstacles[MAPS * AREA];
        uint8_t best_moves[MAPS * AREA];
        int32_t goals[MAPS * 2];
        int32_t start[2];
        for (size_t i = 0; i < MAPS; i++) {
            must(foresim_gridworld_generate(world, update * MAPS + i, obstacles + i * AREA, AREA,
                                            goals + 2 * i, start));
            must(foresim_gridworld_expert(world, best_moves + i * AREA, AREA));
        }
        must(foresim_trainer_imitate(trainer, obstacles, sizeof obstacles, goals, (size_t)MAPS * 2,
                                     best_moves, sizeof best_moves));
        must(foresim_trainer_apply(trainer,
                                   foresim_learning_rate(peak_rate, update, update, UPDATES)));
    }
    must(foresim_planner_save_file(planner, path));

    foresim_trainer_destroy(trainer);
    foresim_gridworld_destroy(world);
    foresim_planner_destroy(planner);
}

static void navigate(foresim_context *context, const char *path)
{
    char picture[] = "############"
                     "#....#.....#"
                     "#....#..#..#"
                     "#....#..#..#"
                     "#.......#..#"
                     "############";
    const size_t width = 12;
    uint8_t obstacles[sizeof picture - 1];
    for (size_t i = 0; i < sizeof obstacles; i++)
        obstacles[i] = picture[i] == '#';

    foresim_planner *planner;
    foresim_plan_config config;
    foresim_plan *plan;
    double route[2 * sizeof obstacles];
    size_t count;
    must(foresim_planner_load_file(context, path, &planner));
    must(foresim_plan_config_init(&config, sizeof config));
    config.width = (uint32_t)width;
    config.height = (uint32_t)(sizeof obstacles / width);
    must(foresim_plan_create(planner, &config, &plan));
    must(foresim_plan_set_map(plan, NULL, obstacles, sizeof obstacles));
    must(foresim_plan_route(plan, 1, 1, 10, 4, FORESIM_ROUTE_CELLS, route, 2 * sizeof obstacles,
                            &count));

    for (size_t i = 0; i < count; i++)
        picture[(size_t)route[2 * i + 1] * width + (size_t)route[2 * i]] = 'o';
    for (const char *row = picture; *row; row += width)
        printf("%.*s\n", (int)width, row);
    foresim_plan_destroy(plan);
    foresim_planner_destroy(planner);
}

int main(int argc, char **argv)
{
    const char *path = argc > 1 ? argv[1] : "planner.safetensors";
    foresim_context *context;
    must(foresim_context_create(NULL, &context));
    train(context, path);
    navigate(context, path);
    foresim_context_destroy(context);
    return 0;
}
