/* Learning at work: the labels that hindsight gives, and what rehearsing them teaches. */
#include "../../mapper/continuous/rover.h"
#include "models.h"
#include "train/mapper/labels.h"

typedef struct learner {
    foresim_predictor *predictor;
    foresim_trainer *trainer;
    rover rover;
} learner;

/* The host has its own order of classes, and one that the predictor lacks. */
static learner new_learner(uint32_t replay_size)
{
    static const char *const host_names[] = {"cat", "sofa", "bed", "mug"};
    learner l = {.predictor = predictor_of(context, class_names, CLASS_COUNT)};
    foresim_mapper_config config = small_map();
    config.take_notes = 1;
    config.class_names = host_names;
    config.class_count = COUNT(host_names);
    foresim_mapper *mapper;
    OK(foresim_mapper_create(l.predictor, &config, &mapper));
    CONFIG(hindsight_config, hindsight);
    hindsight.replay_size = replay_size;
    OK(foresim_trainer_create_hindsight(l.predictor, &hindsight, &l.trainer));
    l.rover = rover_for(two_rooms(), mapper, config);
    add_thing(&l.rover.world, "Cat", 1, 6, 0.1);
    return l;
}

static void destroy(const learner *l)
{
    foresim_mapper_destroy(l->rover.mapper);
    foresim_trainer_destroy(l->trainer);
    foresim_predictor_destroy(l->predictor);
}

static foresim_progress progress_of(const learner *l)
{
    foresim_progress progress;
    EXPECT(foresim_trainer_get_progress(l->trainer, &progress, sizeof progress) == FORESIM_OK);
    return progress;
}

/* Note the place at a point of the map, with no object near it. Returns the note's labels. */
static const uint8_t *take_note(foresim_mapper *mapper, double x, double y)
{
    const fs_point offset = mapper->state.offset;
    const fs_cell cell = fs_occupancy_cell_at(&mapper->grid, fs_mapper_cells(mapper, x - offset.x),
                                              fs_mapper_cells(mapper, y - offset.y));
    ck_assert(fs_occupancy_at(&mapper->grid, cell)->bits & FS_OPEN);
    fs_notes *notes = &mapper->notes;
    notes->list[notes->count] = (fs_note){.cell = (uint32_t)fs_occupancy_index(&mapper->grid, cell),
                                          .step = mapper->state.grid.step,
                                          .range = 2};
    return notes->labels + notes->lanes * notes->count++;
}

START_TEST(a_place_is_credited_with_what_lay_beyond_it_and_not_behind_a_wall)
{
    learner l = new_learner(1);
    rover *r = &l.rover;
    r->y = 3;
    look_around(r);
    const uint8_t *by_the_wall = take_note(r->mapper, 3.7, 0.8);
    const uint8_t *at_the_door = take_note(r->mapper, 4.1, 5.3);
    const uint8_t *never_inspected = take_note(r->mapper, 0.4, 6.6);
    drive_straight_to(r, 3.3, 1);
    look_around(r);
    drive_straight_to(r, 3.3, 5.5);
    drive_straight_to(r, 5.5, 5.5);
    drive_straight_to(r, 5.5, 1.5);
    look_around(r);
    const uint8_t *too_late = take_note(r->mapper, 5.8, 1);
    fs_label_notes(r->mapper);

    ck_assert_uint_eq(by_the_wall[MUG], 0);
    ck_assert(at_the_door[MUG] > FS_SURE_LABEL / 5 && at_the_door[MUG] < FS_SURE_LABEL);
    ck_assert_uint_eq(at_the_door[BED], 0);
    ck_assert_uint_eq(too_late[MUG], 0);
    for (size_t i = 0; i < CLASS_COUNT; i++)
        ck_assert_uint_eq(never_inspected[i], FS_NO_LABEL);
    destroy(&l);
}
END_TEST

/* Tours that begin in different places. */
static void tour(learner *l, int count)
{
    for (int i = 0; i < count; i++) {
        l->rover.x = 0.6 + 0.5 * (i % 4);
        l->rover.y = 6 - 0.8 * (i % 7);
        OK(foresim_mapper_reset(l->rover.mapper));
        ck_assert_uint_eq(search_for(&l->rover, "Bed"), FORESIM_MAPPER_EXHAUSTED);
        OK(foresim_trainer_look_back(l->trainer, l->rover.mapper));
    }
}

/* Returns the mean loss. */
static double rehearse(const learner *l, int updates, float rate)
{
    double sum = 0;
    for (int i = 0; i < updates; i++) {
        EXPECT(foresim_trainer_rehearse(l->trainer) == FORESIM_OK);
        EXPECT(foresim_trainer_apply(l->trainer, rate) == FORESIM_OK);
        sum += progress_of(l).loss;
    }
    return sum / updates;
}

/* The highest chance of a class that is imagined on entering the first room. */
static double best_chance(learner *l, const char *name)
{
    rover *r = &l->rover;
    r->x = 1;
    r->y = 4;
    OK(foresim_mapper_reset(r->mapper));
    OK(foresim_mapper_search(r->mapper, foresim_mapper_class_index(r->mapper, name)));
    tell(r, sense(r));
    const layer chance = layer_of(r->mapper, FORESIM_LAYER_CHANCE);
    float best = 0; /* With fmax on doubles, GCC 12 for ARM crashes. */
    for (size_t i = 0; i < (size_t)chance.extent.width * chance.extent.height; i++)
        best = chance.values[i] > best ? chance.values[i] : best;
    return (double)best;
}

START_TEST(rehearsal_lowers_the_loss_and_teaches_what_the_house_holds)
{
    learner l = new_learner(4096);
    tour(&l, 4);
    const double before = rehearse(&l, 20, 1e-9F);
    rehearse(&l, 200, 0.01F);
    ck_assert_double_lt(rehearse(&l, 20, 1e-9F), 0.7 * before);
    ck_assert_uint_eq(progress_of(&l).updates, 240);
    ck_assert_double_gt(best_chance(&l, "Mug"), 3 * best_chance(&l, "Bed"));
    destroy(&l);
}
END_TEST

START_TEST(the_range_of_each_class_is_learned_from_where_it_was_seen)
{
    learner l = new_learner(4096);
    const double first = fs_predictor_range(l.predictor, BED);
    tour(&l, 1);
    rover *r = &l.rover;
    for (int i = 0; i < 100; i++) {
        OK(foresim_mapper_reset(r->mapper));
        for (int look = 0; look < 2; look++) {
            r->yaw = 0.5 * look;
            foresim_senses senses = {sizeof senses, .has_image = 1, .yaw = r->yaw,
                                     .classes = r->classes,
                                     .detections = (const float *)r->detections};
            report(r, &senses, foresim_mapper_class_index(r->mapper, "Mug"), 0.8, 0.3 - r->yaw,
                   1.5);
            report(r, &senses, foresim_mapper_class_index(r->mapper, "Sofa"), 0.8, 0.2 - r->yaw, 6);
            tell(r, senses);
        }
        OK(foresim_trainer_look_back(l.trainer, r->mapper));
    }
    ck_assert_double_eq(fs_predictor_range(l.predictor, MUG), first);
    rehearse(&l, 150, 0.02F);
    EXPECT_NEAR(fs_predictor_range(l.predictor, MUG) / 1.5, 1, 0.1);
    EXPECT_NEAR(fs_predictor_range(l.predictor, SOFA) / 6, 1, 0.1);
    EXPECT_NEAR(fs_predictor_range(l.predictor, BED), first, 1e-3);
    destroy(&l);
}
END_TEST

START_TEST(nothing_is_learned_twice)
{
    learner l = new_learner(4096);
    tour(&l, 1);
    const uint64_t steps = progress_of(&l).steps;
    ck_assert_uint_eq(steps, l.rover.mapper->state.grid.step);
    saved_map checkpoints[2];
    for (size_t i = 0; i < 2; i++) {
        OK(foresim_trainer_save(l.trainer, NULL, NULL, 0, &checkpoints[i].size));
        checkpoints[i].bytes = scratch(checkpoints[i].size, 1);
        OK(foresim_trainer_save(l.trainer, NULL, checkpoints[i].bytes, checkpoints[i].size,
                                &checkpoints[i].size));
        OK(foresim_trainer_look_back(l.trainer, l.rover.mapper));
    }
    ck_assert(same_bits(checkpoints[0].bytes, checkpoints[1].bytes, checkpoints[0].size));
    destroy(&l);
}
END_TEST

START_TEST(a_checkpoint_holds_a_replay_that_has_wrapped_round)
{
    learner first = new_learner(50);
    learner second = new_learner(50);
    tour(&first, 1);
    rehearse(&first, 3, 0.01F);
    OK(restore_from(second.trainer, first.trainer));
    ck_assert_double_eq(rehearse(&first, 3, 0.01F), rehearse(&second, 3, 0.01F));
    ck_assert(have_same_weights(first.predictor, second.predictor));
    destroy(&first);
    destroy(&second);
}
END_TEST

START_TEST(bad_arguments_are_refused)
{
    learner l = new_learner(1);
    foresim_trainer *trainer;
    CONFIG(hindsight_config, config);
    REFUSED(foresim_trainer_create_hindsight(NULL, &config, &trainer), "predictor");
    REFUSED(foresim_trainer_create_hindsight(l.predictor, &config, NULL), "trainer");
    config.replay_size = 0;
    REFUSED(foresim_trainer_create_hindsight(l.predictor, &config, &trainer), "replay_size");
    REFUSED(foresim_trainer_look_back(NULL, l.rover.mapper), "trainer");
    REFUSED(foresim_trainer_look_back(l.trainer, NULL), "mapper");
    REFUSED(foresim_trainer_rehearse(NULL), "trainer");
    OK(foresim_trainer_look_back(l.trainer, l.rover.mapper));
    const float *untouched = predictor_weights(l.predictor);
    OK(foresim_trainer_rehearse(l.trainer)); /* With an empty replay. */
    OK(foresim_trainer_apply(l.trainer, 0.01F));
    EXPECT(same_bits(untouched, predictor_weights(l.predictor),
                     foresim_predictor_weight_count(l.predictor) * sizeof(float)));
    ck_assert_int_lt(foresim_trainer_practise(l.trainer, NULL), 0);

    foresim_mapper *mapper = mapper_with(l.rover.config);
    REFUSED(foresim_trainer_look_back(l.trainer, mapper), "another predictor");
    foresim_mapper_destroy(mapper);
    OK(foresim_mapper_create(l.predictor, NULL, &mapper));
    REFUSED(foresim_trainer_look_back(l.trainer, mapper), "take_notes");
    foresim_mapper_destroy(mapper);
    destroy(&l);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_place_is_credited_with_what_lay_beyond_it_and_not_behind_a_wall);
    tcase_add_test(tests, rehearsal_lowers_the_loss_and_teaches_what_the_house_holds);
    tcase_add_test(tests, the_range_of_each_class_is_learned_from_where_it_was_seen);
    tcase_add_test(tests, nothing_is_learned_twice);
    tcase_add_test(tests, a_checkpoint_holds_a_replay_that_has_wrapped_round);
    tcase_add_test(tests, bad_arguments_are_refused);
}
