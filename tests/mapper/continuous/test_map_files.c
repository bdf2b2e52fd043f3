/* Saving a mapper's map, and starting from it again. */
#include "rover.h"
#include "store/archive.h"

static foresim_archive *archive_of(saved_map map)
{
    foresim_archive *archive = NULL;
    OK(foresim_archive_load(context, map.bytes, map.size, &archive));
    return archive;
}

static foresim_status restore(foresim_mapper *mapper, saved_map map)
{
    foresim_archive *archive = archive_of(map);
    const foresim_status status = foresim_mapper_restore(mapper, archive);
    foresim_archive_destroy(archive);
    return status;
}

/* It has passed the sofa, and stands by the mug. */
static rover after_a_search(double shift)
{
    rover r = rover_in(two_rooms(), small_map());
    r.shift = shift;
    expect_to_find(&r, "Sofa");
    expect_to_find(&r, "Mug");
    return r;
}

static void expect_same_layer(const foresim_mapper *a, const foresim_mapper *b, uint32_t which)
{
    const layer own = layer_of(a, which);
    const layer other = layer_of(b, which);
    const foresim_mapper_extent *e = &own.extent;
    for (uint32_t row = 0; row < e->height; row++)
        for (uint32_t column = 0; column < e->width; column++) {
            const double x = e->origin_x + e->cell_size * (column + 0.5);
            const double y = e->origin_y + e->cell_size * (row + 0.5);
            EXPECT((value_at(&own, x, y) > 0) == (value_at(&other, x, y) > 0));
            EXPECT(which != FORESIM_LAYER_OCCUPANCY ||
                   value_at(&own, x, y) == value_at(&other, x, y));
        }
}

START_TEST(a_restored_map_has_the_cells_the_views_and_the_objects)
{
    const double shift = _i * 1e6;
    rover r = after_a_search(shift);
    foresim_mapper *other = mapper_with(small_map());
    const char *path = temporary_path("map");
    foresim_archive *archive;
    OK(foresim_mapper_save_file(r.mapper, path));
    OK(foresim_archive_load_file(context, path, &archive));
    const long allocations = heap.allocations;
    OK(foresim_mapper_restore(other, archive));
    const saved_map second = save_map(other);
    ck_assert_int_eq(heap.allocations, allocations);

    expect_same_layer(r.mapper, other, FORESIM_LAYER_OCCUPANCY);
    expect_same_layer(r.mapper, other, FORESIM_LAYER_INSPECTED);
    ck_assert_uint_eq(extent_of(other).object_count, 2);
    ck_assert_double_eq_tol(distance_to_object(other, MUG, shift + 6, shift + 0.8),
                            distance_to_object(r.mapper, MUG, shift + 6, shift + 0.8), 1e-5);
    OK(restore(other, second));
    ck_assert(holds_map(other, second));
    foresim_archive_destroy(archive);
    foresim_mapper_destroy(other);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

static foresim_tensor tensor_of(const foresim_archive *archive, const char *name, const char *dtype)
{
    foresim_tensor tensor;
    OK(foresim_archive_tensor(archive, name, &tensor, sizeof tensor));
    ck_assert_str_eq(tensor.dtype, dtype);
    return tensor;
}

START_TEST(the_file_is_as_the_manual_says)
{
    rover r = rover_in(two_rooms(), small_map());
    r.yaw = 0.1;
    tell(&r, sense(&r));
    foresim_archive *archive = archive_of(save_map(r.mapper));
    ck_assert_str_eq(foresim_archive_value(archive, "kind"), "map");
    double frame[3];
    memcpy(frame, tensor_of(archive, "frame", "F64").data, sizeof frame);
    ck_assert_double_eq(frame[0], 0.125);

    const foresim_tensor occupancy = tensor_of(archive, "occupancy", "I8");
    const size_t column = (size_t)((1 - frame[1]) / 0.125);
    const size_t own = (size_t)((1.5 - frame[2]) / 0.125) * (size_t)occupancy.shape[1] + column;
    const size_t wall = own + 24;
    ck_assert_int_eq(((const int8_t *)occupancy.data)[0], -1);
    ck_assert_int_eq(((const int8_t *)occupancy.data)[own], 0);
    ck_assert_int_eq(((const int8_t *)occupancy.data)[wall], 100);
    ck_assert_int_eq(((const uint8_t *)tensor_of(archive, "headings", "U8").data)[own], 1 << 2);
    const int point = ((const uint8_t *)tensor_of(archive, "points", "U8").data)[wall];
    ck_assert_double_eq_tol(frame[1] + 0.125 * ((double)column + 24 + (point % 16 + 0.5) / 16), 4,
                            0.005);
    float viewed[17];
    memcpy(viewed,
           (const char *)tensor_of(archive, "viewed_from", "F32").data + (own - 4) * sizeof *viewed,
           sizeof viewed);
    ck_assert_float_eq(viewed[0], -1);
    ck_assert_float_eq_tol(viewed[16], 1.5F, 0.125F);

    float sofa[13];
    const double expected[10] = {
        3 - frame[1], 1.5 - frame[2], 0.8, 0.1, 2, 1 - frame[1], 1.5 - frame[2],
        1 - frame[1], 1.5 - frame[2], 0.1};
    memcpy(sofa, tensor_of(archive, "objects", "F32").data, sizeof sofa);
    for (size_t i = 0; i < COUNT(expected); i++)
        EXPECT_NEAR(sofa[i], expected[i], 1e-4);
    EXPECT_NEAR(sofa[10], 1 / (0.2 * 0.2), 1e-4);
    ck_assert_str_eq(tensor_of(archive, "classes", "U8").data, "Sofa");
    foresim_archive_destroy(archive);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(another_robot_goes_straight_to_what_the_first_one_passed)
{
    rover first = after_a_search(0);
    foresim_mapper_config config = small_map();
    config.class_count = 3;
    config.class_names = (const char *[]){"lamp", "kettle", "MUG"};
    config.radius = 0.3;
    config.size = 45;
    foresim_predictor *predictor = predictor_of(context, (const char *[]){"Kettle"}, 1);
    foresim_mapper *mapper;
    OK(foresim_mapper_create(predictor, &config, &mapper));
    OK(foresim_mapper_search(mapper, 2));
    OK(restore(mapper, save_map(first.mapper)));
    ck_assert_uint_eq(extent_of(mapper).object_count, 1);

    /* Its odometry is a little off the map's frame. */
    rover r = rover_for(two_rooms(), mapper, config);
    r.x = 2;
    r.y = 3;
    r.shift = 0.12;
    ck_assert_uint_eq(tell(&r, sense(&r)), FORESIM_MAPPER_APPROACHING);
    ck_assert_double_lt(hypot(extent_of(mapper).x - 2, extent_of(mapper).y - 3), 0.03);
    expect_to_find(&r, "Mug");
    ck_assert_double_lt(r.travelled, 8.5);
    foresim_predictor_destroy(predictor);
    foresim_mapper_destroy(mapper);
    foresim_mapper_destroy(first.mapper);
}
END_TEST

START_TEST(what_was_inspected_is_kept)
{
    rover r = rover_in(two_rooms(), small_map());
    look_around(&r);
    foresim_mapper *other = mapper_with(small_map());
    OK(restore(other, save_map(r.mapper)));
    const layer inspected = layer_of(other, FORESIM_LAYER_INSPECTED);
    ck_assert(value_at(&inspected, 2, 2.5) == 1 && value_at(&inspected, 1, 6) == 0);
    ck_assert(occupancy_at(other, 1, 6) == 0); /* The laser reached it, and the camera did not. */
    foresim_mapper_destroy(other);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(an_empty_map_is_saved_and_restored)
{
    foresim_mapper *empty = mapper_with(small_map());
    rover r = after_a_search(0);
    OK(restore(r.mapper, save_map(empty)));
    ck_assert(extent_of(r.mapper).width == 0 && extent_of(r.mapper).object_count == 0);
    expect_to_find(&r, "Sofa");
    foresim_mapper_destroy(empty);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(a_map_that_fills_the_grid_fits_the_same_size_and_no_less)
{
    foresim_mapper_config config = small_map();
    rover r = rover_in((sketch){0}, config);
    drive_straight_to(&r, 60, 1.5);
    const saved_map map = save_map(r.mapper);
    foresim_mapper *same = mapper_with(config);
    OK(restore(same, map));
    expect_same_layer(r.mapper, same, FORESIM_LAYER_OCCUPANCY);
    config.size = 20;
    foresim_mapper *smaller = mapper_with(config);
    FAILS(restore(smaller, map), FORESIM_ERROR_FORMAT, "size is at least");
    foresim_mapper_destroy(smaller);
    foresim_mapper_destroy(same);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

/* The archive is spoilt after its checksum has been checked, as if another program had made it. */
static foresim_status restore_spoilt(foresim_mapper *mapper, saved_map map, const char *name,
                                     size_t index, const void *value, size_t size)
{
    foresim_archive *archive = archive_of(map);
    const char *data = fs_archive_find(archive, name)->data;
    memcpy(archive->bytes + (data - archive->bytes) + index * size, value, size);
    const foresim_status status = foresim_mapper_restore(mapper, archive);
    foresim_archive_destroy(archive);
    return status;
}

#define SPOILT(name, index, type, value, words)                                                    \
    FAILS(restore_spoilt(r.mapper, map, name, index, &(type){value}, sizeof(type)),                \
          FORESIM_ERROR_FORMAT, words)

START_TEST(a_damaged_map_changes_nothing)
{
    rover r = after_a_search(0);
    const saved_map map = save_map(r.mapper);
    SPOILT("frame", 0, double, 0.25, "saved with cell_size 0.25, expected 0.125");
    SPOILT("frame", 0, double, (double)NAN, "cell_size");
    SPOILT("frame", 2, double, 1e300, "corner's y");
    SPOILT("occupancy", 700, int8_t, 50, "is 50 at element 700");
    SPOILT("viewed_from", 9, float, INFINITY, "viewed_from");
    SPOILT("objects", 13, float, 1e30F, "objects");
    SPOILT("objects", 15, float, -1, "objects");
    for (size_t i = 0; i < 13; i++)
        SPOILT("objects", i, float, NAN, "objects");
    char endless[64];
    memset(endless, 'a', sizeof endless);
    FAILS(restore_spoilt(r.mapper, map, "classes", 1, endless, sizeof endless),
          FORESIM_ERROR_FORMAT, "object 1");

    foresim_archive *archive = archive_of(map);
    for (size_t i = 0; i < archive->tensor_count; i++) {
        archive->tensors[i].tensor.shape[0]++;
        FAILS(foresim_mapper_restore(r.mapper, archive), FORESIM_ERROR_FORMAT, "long on axis 0");
        archive->tensors[i].tensor.shape[0]--;
    }
    foresim_archive_destroy(archive);
    ck_assert(holds_map(r.mapper, map));
    ck_assert_uint_eq(tell(&r, sense(&r)), FORESIM_MAPPER_FOUND);

    map.bytes[map.size / 2] ^= 1;
    FAILS(foresim_archive_load(context, map.bytes, map.size, &archive), FORESIM_ERROR_FORMAT,
          "altered");
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(bad_arguments_are_refused)
{
    foresim_predictor *predictor = predictor_of(context, class_names, CLASS_COUNT);
    foresim_mapper *mapper = mapper_with(small_map());
    saved_map file = {scratch(1 << 20, 1), 0};
    OK(foresim_predictor_save(predictor, file.bytes, 1 << 20, &file.size));
    FAILS(restore(mapper, file), FORESIM_ERROR_FORMAT, "'predictor', expected 'map'");
    REFUSED(restore(NULL, file), "mapper");
    REFUSED(foresim_mapper_restore(mapper, NULL), "map");
    REFUSED(foresim_mapper_save(NULL, NULL, 0, &file.size), "mapper");
    REFUSED(foresim_mapper_save(mapper, NULL, 0, NULL), "size");
    REFUSED(foresim_mapper_save(mapper, file.bytes, 100, &file.size), "capacity");
    REFUSED(foresim_mapper_save_file(NULL, temporary_path("map")), "mapper");
    REFUSED(foresim_mapper_save_file(mapper, NULL), "path");
    FAILS(foresim_mapper_save_file(mapper, temporary_path("no/map")), FORESIM_ERROR_IO, "map");
    foresim_mapper_destroy(mapper);
    foresim_predictor_destroy(predictor);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_restored_map_has_the_cells_the_views_and_the_objects, 0, 2);
    tcase_add_test(tests, the_file_is_as_the_manual_says);
    tcase_add_test(tests, another_robot_goes_straight_to_what_the_first_one_passed);
    tcase_add_test(tests, what_was_inspected_is_kept);
    tcase_add_test(tests, an_empty_map_is_saved_and_restored);
    tcase_add_test(tests, a_map_that_fills_the_grid_fits_the_same_size_and_no_less);
    tcase_add_test(tests, a_damaged_map_changes_nothing);
    tcase_add_test(tests, bad_arguments_are_refused);
}
