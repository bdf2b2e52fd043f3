/*
 * A robot searches houses for objects, and learns from each search where to look next time.
 *
 *     search_house [PREDICTOR]    begin with that file, or else with no knowledge
 */
#include <foresim/foresim.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    HOUSES = 20,
    SEARCHES = 50,
    UPDATES = 10 /* After each search. */
};

static void must(foresim_status status)
{
    if (status < 0) {
        (void)fprintf(stderr, "%s\n", foresim_last_error());
        exit(EXIT_FAILURE);
    }
}

/* On a real robot, the senses come from its drivers, and the advice goes to its wheels. */
static void search(foresim_robot *robot, foresim_mapper *mapper, int32_t target)
{
    must(foresim_mapper_search(mapper, target));
    for (uint32_t outcome = FORESIM_RUNNING; outcome == FORESIM_RUNNING;) {
        foresim_senses senses;
        foresim_advice advice;
        must(foresim_robot_sense(robot, &senses, sizeof senses));
        must(foresim_mapper_step(mapper, &senses, &advice, sizeof advice));
        must(foresim_robot_drive(robot, &advice, &outcome));
    }
}

static void learn(foresim_trainer *trainer, foresim_mapper *mapper)
{
    const float rate = (float)foresim_default_peak_rate(FORESIM_TRAINER_HINDSIGHT);
    must(foresim_trainer_look_back(trainer, mapper));
    for (int i = 0; i < UPDATES; i++) {
        must(foresim_trainer_rehearse(trainer));
        must(foresim_trainer_apply(trainer, rate));
    }
}

int main(int argc, char **argv)
{
    foresim_context *context;
    foresim_room *houses[HOUSES];
    foresim_robot *robot;
    must(foresim_context_create(NULL, &context));
    for (size_t i = 0; i < HOUSES; i++)
        must(foresim_room_generate(context, FORESIM_ROOM_HOUSE, i, &houses[i]));
    must(foresim_robot_create(context, NULL, houses, HOUSES, &robot));

    foresim_mapper_config config;
    foresim_predictor *predictor;
    foresim_mapper *mapper;
    foresim_trainer *trainer;
    must(foresim_robot_mapper_config(robot, &config, sizeof config));
    config.take_notes = 1;
    const foresim_predictor_config classes = {sizeof classes, config.class_count,
                                              config.class_names, 0};
    must(argc > 1 ? foresim_predictor_load_file(context, argv[1], &predictor)
                  : foresim_predictor_create(context, &classes, &predictor));
    must(foresim_mapper_create(predictor, &config, &mapper));
    must(foresim_trainer_create_hindsight(predictor, NULL, &trainer));

    int found = 0;
    for (int i = 1; i <= SEARCHES; i++) {
        foresim_errand errand;
        foresim_robot_result result;
        must(foresim_robot_reset(robot, (uint64_t)i));
        must(foresim_robot_get_errand(robot, &errand, sizeof errand));
        must(foresim_mapper_reset(mapper)); /* It is in a new house. */
        search(robot, mapper, errand.target);
        learn(trainer, mapper);
        must(foresim_robot_get_result(robot, NULL, 0, &result, sizeof result));
        found += result.outcome == FORESIM_SUCCESS;
    }
    printf("found %d of %d targets\n", found, SEARCHES);

    foresim_trainer_destroy(trainer);
    foresim_mapper_destroy(mapper);
    foresim_predictor_destroy(predictor);
    foresim_robot_destroy(robot);
    for (size_t i = 0; i < HOUSES; i++)
        foresim_room_destroy(houses[i]);
    foresim_context_destroy(context);
    return EXIT_SUCCESS;
}
