/* Practice in simulated houses. */
#include "../../mapper/continuous/rover.h"
#include "models.h"

enum {
    TOURS = 11 /* More than one step takes. */
};

typedef struct pupil {
    foresim_predictor *predictor;
    foresim_trainer *trainer;
} pupil;

static foresim_room *small_house(double mug_y)
{
    sketch s = walled(5);
    add_wall(&s, 2.5, 0, 2.5, 3.5);
    add_thing(&s, "Sofa", 1, 1, 0.3);
    add_thing(&s, "mug", 4.5, mug_y, 0.1);
    add_thing(&s, "Cat", 4, 4.5, 0.2);
    return room_from(&s);
}

static pupil new_pupil(uint32_t threads, uint64_t seed, double mug_y)
{
    foresim_context *owner = context_with(threads, FORESIM_CPU_BEST, FORESIM_PRODUCTS_AUTO);
    foresim_room *house = small_house(mug_y);
    pupil p = {.predictor = predictor_of(owner, class_names, CLASS_COUNT)};
    CONFIG(practice_config, config);
    config.tours = TOURS;
    config.seed = seed;
    OK(foresim_trainer_create_practice(p.predictor, &config, &house, 1, &p.trainer));
    foresim_room_destroy(house);
    foresim_context_destroy(owner);
    return p;
}

static void finish(const pupil *p)
{
    double done = 0;
    foresim_status status = FORESIM_IN_PROGRESS;
    while (status == FORESIM_IN_PROGRESS) {
        const double before = done;
        status = foresim_trainer_practise(p->trainer, &done);
        ck_assert_double_gt(done, before);
    }
    ck_assert(status == FORESIM_OK && done == 1);
}

static void destroy(const pupil *p)
{
    foresim_trainer_destroy(p->trainer);
    foresim_predictor_destroy(p->predictor);
}

START_TEST(the_bits_depend_on_the_seed_and_not_on_threads_or_a_checkpoint)
{
    const pupil alone = new_pupil(1, 0, 1);
    const pupil pooled = new_pupil(3, 0, 1);
    const pupil resumed = new_pupil(1, 0, 1);
    const pupil other = new_pupil(1, 1, 1);
    ck_assert_int_eq(foresim_trainer_practise(alone.trainer, NULL), FORESIM_IN_PROGRESS);
    ck_assert(!have_same_weights(alone.predictor, resumed.predictor));
    OK(restore_from(resumed.trainer, alone.trainer));
    finish(&alone);
    finish(&pooled);
    finish(&resumed);
    finish(&other);
    ck_assert(have_same_weights(alone.predictor, pooled.predictor));
    ck_assert(have_same_weights(alone.predictor, resumed.predictor));
    ck_assert(!have_same_weights(alone.predictor, other.predictor));

    OK(foresim_trainer_practise(alone.trainer, NULL));
    ck_assert(have_same_weights(alone.predictor, pooled.predictor));
    destroy(&alone);
    destroy(&pooled);
    destroy(&resumed);
    destroy(&other);
}
END_TEST

START_TEST(a_checkpoint_of_other_rooms_or_another_seed_is_refused)
{
    const pupil own = new_pupil(1, 0, 1);
    const pupil other = new_pupil(1, (uint64_t)_i, 2 - _i);
    FAILS(restore_from(other.trainer, own.trainer), FORESIM_ERROR_FORMAT, _i ? "seed" : "rooms");
    destroy(&own);
    destroy(&other);
}
END_TEST

START_TEST(bad_arguments_are_refused)
{
    foresim_room *house = small_house(1);
    foresim_predictor *predictor = predictor_of(context, (const char *[]){"Kettle"}, 1);
    foresim_trainer *trainer;
    CONFIG(practice_config, config);
    config.tours = 1;
    REFUSED(foresim_trainer_create_practice(NULL, &config, &house, 1, &trainer), "predictor");
    REFUSED(foresim_trainer_create_practice(predictor, &config, NULL, 1, &trainer), "rooms");
    REFUSED(foresim_trainer_create_practice(predictor, &config, &house, 0, &trainer), "room");
    REFUSED(foresim_trainer_create_practice(predictor, &config, &house, 1, NULL), "trainer");
    REFUSED(foresim_trainer_create_practice(predictor, NULL, &house, 1, &trainer),
            "no object of the predictor's classes");
    config.tours = 0;
    REFUSED(foresim_trainer_create_practice(predictor, &config, &house, 1, &trainer), "tours");
    REFUSED(foresim_trainer_practise(NULL, NULL), "trainer");
    foresim_predictor_destroy(predictor);
    foresim_room_destroy(house);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_bits_depend_on_the_seed_and_not_on_threads_or_a_checkpoint);
    tcase_add_loop_test(tests, a_checkpoint_of_other_rooms_or_another_seed_is_refused, 0, 2);
    tcase_add_test(tests, bad_arguments_are_refused);
}
