/* foresim train search: a predictor learns in hindsight from a simulated robot's tours. */
#include "train_search.h"

#include "commands.h"
#include "training.h"

#include <inttypes.h>
#include <stdlib.h>

/* Its classes are the robot's: all the types of object in the houses. */
static foresim_predictor *create_predictor(foresim_context *context, const options *o,
                                           const rooms *houses)
{
    foresim_robot *robot;
    foresim_mapper_config suited;
    must(foresim_robot_create(context, NULL, houses->list, houses->count, &robot));
    must(foresim_robot_mapper_config(robot, &suited, sizeof suited));
    if (suited.class_count == 0)
        fail("%s: the rooms whose split is 'train' hold no object to search for", rooms_name(o));

    foresim_predictor_config config;
    must(foresim_predictor_config_init(&config, sizeof config));
    config.class_count = suited.class_count;
    config.class_names = suited.class_names;
    config.seed = o->seed;
    foresim_predictor *predictor;
    must_suit_rooms(o, foresim_predictor_create(context, &config, &predictor));
    foresim_robot_destroy(robot);
    return predictor;
}

void train_predictor(foresim_context *context, const options *o, const rooms *houses)
{
    foresim_predictor *predictor = create_predictor(context, o, houses);
    foresim_practice_config config;
    must(foresim_practice_config_init(&config, sizeof config));
    config.seed = o->seed;
    if (o->tours)
        config.tours = (uint32_t)o->tours;
    char *settings = text_of("--tours %" PRIu32 " --seed %" PRIu64 ", rooms %" PRIx64, config.tours,
                             config.seed, digest_of_rooms(houses));
    training t = {.title = "search", .settings = settings, .is_unscored = true};
    must_suit_rooms(o, foresim_trainer_create_practice(predictor, &config, houses->list,
                                                       houses->count, &t.trainer));

    training_begin(&t, context, o);
    while (training_continues(&t))
        training_step(&t, foresim_trainer_practise);
    if (t.progress.updates == 0)
        fail("%s: the tours gave nothing to learn from; the robot needs space to drive about in",
             rooms_name(o));
    must(foresim_predictor_save_file(predictor, o->out));
    training_end(&t);
    training_report(&t, o, "tours", json_integer(config.tours));

    foresim_trainer_destroy(t.trainer);
    foresim_predictor_destroy(predictor);
    free(settings);
}

int run_train_search(foresim_context *context, const options *o)
{
    rooms houses = houses_open(context, o, FOR_TRAINING, TRAINING_HOUSES);
    train_predictor(context, o, &houses);
    rooms_close(&houses);
    return EXIT_SUCCESS;
}
