/* What a mapper's calls refuse. */
#include "rover.h"

#define CONFIG_REFUSED(field, value, words)                                                        \
    do {                                                                                           \
        foresim_mapper_config spoilt = config;                                                     \
        spoilt.field = value;                                                                      \
        REFUSED(foresim_mapper_create(predictor, &spoilt, &mapper), words);                        \
    } while (0)
#define OUT_OF_RANGE(field, value) CONFIG_REFUSED(field, value, #field)

START_TEST(bad_settings)
{
    foresim_predictor *predictor = predictor_of(context, class_names, CLASS_COUNT);
    foresim_mapper *mapper = NULL;
    CONFIG(mapper_config, config);
    REFUSED(foresim_mapper_config_init(NULL, sizeof config), "config");
    REFUSED(foresim_mapper_create(NULL, &config, &mapper), "predictor");
    REFUSED(foresim_mapper_create(predictor, &config, NULL), "mapper");
    OUT_OF_RANGE(struct_size, 0);
    OUT_OF_RANGE(strategy, 4);
    OUT_OF_RANGE(match_scans, 2);
    OUT_OF_RANGE(take_notes, 2);
    OUT_OF_RANGE(class_count, 4097);
    OUT_OF_RANGE(radius, -0.1);
    OUT_OF_RANGE(radius, 1.01);
    OUT_OF_RANGE(reach, 0);
    OUT_OF_RANGE(view, 90);
    OUT_OF_RANGE(laser_x, 5);
    OUT_OF_RANGE(laser_y, -5);
    OUT_OF_RANGE(cell_size, 0.01);
    OUT_OF_RANGE(cell_size, 2);
    OUT_OF_RANGE(size, 15);
    OUT_OF_RANGE(size, 513);
    config.class_count = 1;
    OUT_OF_RANGE(class_names, NULL);
    CONFIG_REFUSED(class_names, (const char *[]){NULL}, "class 0 has no name");
    ck_assert_ptr_null(mapper);

    OK(foresim_mapper_create(predictor, NULL, &mapper));
    ck_assert_int_eq(foresim_mapper_class_index(mapper, "flower-vase"), VASE);
    ck_assert_int_eq(foresim_mapper_class_index(mapper, NULL), -1);
    ck_assert_int_eq(foresim_mapper_class_index(NULL, "Mug"), -1);
    foresim_predictor_destroy(predictor);
    foresim_mapper_destroy(mapper);
    foresim_mapper_destroy(NULL);
}
END_TEST

#define SENSES_REFUSED(field, value, words)                                                        \
    do {                                                                                           \
        foresim_senses spoilt = senses;                                                            \
        spoilt.field = value;                                                                      \
        REFUSED(foresim_mapper_step(r.mapper, &spoilt, &r.advice, sizeof r.advice), words);        \
    } while (0)
#define FIELD_REFUSED(field, value) SENSES_REFUSED(field, value, #field)
#define DETECTION_REFUSED(words, ...) SENSES_REFUSED(detections, ((float[]){__VA_ARGS__}), words)

START_TEST(bad_senses_change_nothing)
{
    rover r = rover_in(two_rooms(), small_map());
    tell(&r, sense(&r));
    const saved_map before = save_map(r.mapper);
    r.x += 0.25;
    const foresim_senses senses = sense(&r);
    ck_assert_uint_eq(senses.detection_count, 1);
    REFUSED(foresim_senses_init(NULL, sizeof senses), "senses");
    REFUSED(foresim_mapper_step(NULL, &senses, &r.advice, sizeof r.advice), "mapper");
    REFUSED(foresim_mapper_step(r.mapper, NULL, &r.advice, sizeof r.advice), "senses");
    REFUSED(foresim_mapper_step(r.mapper, &senses, NULL, sizeof r.advice), "advice");
    REFUSED(foresim_mapper_step(r.mapper, &senses, &r.advice, 0), "advice");
    FIELD_REFUSED(struct_size, 0);
    FIELD_REFUSED(beam_count, 65537);
    FIELD_REFUSED(detection_count, 65537);
    FIELD_REFUSED(has_image, 2);
    SENSES_REFUSED(has_image, 0, "detection_count");
    FIELD_REFUSED(x, 2e9);
    FIELD_REFUSED(y, -2e9);
    FIELD_REFUSED(yaw, 2e9);
    FIELD_REFUSED(angle_min, -180);
    FIELD_REFUSED(angle_increment, 0);
    FIELD_REFUSED(angle_increment, 1);
    FIELD_REFUSED(range_max, 0);
    FIELD_REFUSED(ranges, NULL);
    FIELD_REFUSED(classes, NULL);
    FIELD_REFUSED(detections, NULL);
    SENSES_REFUSED(classes, (int32_t[]){-1}, "class");
    SENSES_REFUSED(classes, (int32_t[]){CLASS_COUNT}, "class");
    DETECTION_REFUSED("confidence", 80, 0, 1);
    DETECTION_REFUSED("radians", 1, 45, 1);
    DETECTION_REFUSED("distance", 1, 0, -1);
    ck_assert(holds_map(r.mapper, before));
    ck_assert_double_eq(extent_of(r.mapper).x, 1);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(bad_targets_and_buffers)
{
    rover r = rover_in(two_rooms(), small_map());
    foresim_mapper_extent extent;
    size_t count = 1;
    OK(foresim_mapper_read(r.mapper, FORESIM_LAYER_CHANCE, NULL, 0));
    OK(foresim_mapper_objects(r.mapper, NULL, 0, NULL, 0));
    OK(foresim_mapper_route(r.mapper, NULL, 0, &count));
    ck_assert_uint_eq(count, 0);
    REFUSED(foresim_mapper_reset(NULL), "mapper");
    REFUSED(foresim_mapper_search(NULL, 0), "mapper");
    REFUSED(foresim_mapper_search(r.mapper, -1), "target");
    REFUSED(foresim_mapper_search(r.mapper, CLASS_COUNT), "target");

    OK(foresim_mapper_search(r.mapper, SOFA));
    drive_straight_to(&r, 1.5, 1.5);
    double points[2];
    REFUSED(foresim_mapper_route(NULL, NULL, 0, &count), "mapper");
    REFUSED(foresim_mapper_route(r.mapper, NULL, 0, NULL), "count");
    REFUSED(foresim_mapper_route(r.mapper, NULL, 100, &count), "points");
    REFUSED(foresim_mapper_route(r.mapper, points, 2, &count), "capacity 2");
    REFUSED(foresim_mapper_get_extent(NULL, &extent, sizeof extent), "mapper");
    REFUSED(foresim_mapper_get_extent(r.mapper, NULL, sizeof extent), "extent");

    const layer l = layer_of(r.mapper, FORESIM_LAYER_OCCUPANCY);
    const size_t area = (size_t)l.extent.width * l.extent.height;
    REFUSED(foresim_mapper_read(NULL, 0, l.values, area), "mapper");
    REFUSED(foresim_mapper_read(r.mapper, 3, l.values, area), "layer");
    REFUSED(foresim_mapper_read(r.mapper, 0, NULL, area), "values");
    REFUSED(foresim_mapper_read(r.mapper, 0, l.values, area - 1), "values has length");
    int32_t classes[2];
    REFUSED(foresim_mapper_objects(NULL, classes, 1, points, 2), "mapper");
    REFUSED(foresim_mapper_objects(r.mapper, NULL, 1, points, 2), "classes");
    REFUSED(foresim_mapper_objects(r.mapper, classes, 2, points, 4), "classes has length 2");
    REFUSED(foresim_mapper_objects(r.mapper, classes, 1, NULL, 2), "positions");
    REFUSED(foresim_mapper_objects(r.mapper, classes, 1, points, 1), "positions has length 1");
    foresim_mapper_destroy(r.mapper);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, bad_settings);
    tcase_add_test(tests, bad_senses_change_nothing);
    tcase_add_test(tests, bad_targets_and_buffers);
}
