/* Scenarios, and what is written. The map readers are tested through the driver. */
#include "support.h"

#include <float.h>
#include <foresim/formats.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define VERSION "version 1\n"

static const char *write_text(const char *name, const char *text)
{
    return write_file(name, text, strlen(text));
}

static const char *text_of(const char *name)
{
    enum {
        CAPACITY = 1024
    };
    char *text = scratch(CAPACITY, 1);
    FILE *file = fopen(temporary_path(name), "rb");
    EXPECT(file && fread(text, 1, CAPACITY - 1, file) > 0 && fclose(file) == 0);
    return text;
}

/* ---- Scenarios ---- */

static const struct {
    const char *text;
    uint32_t first_line;
} scenarios[] = {
    {VERSION "0\tmaps/a.map\t49\t30\t1\t2\t-3\t400\t5.25\n1\ta.map\t1\t1\t0\t0\t0\t0\t0\n", 2},
    {"\xef\xbb\xbf\r\nVERSION\t1.0 \r\n\r\n 0 my 2 b.MAP  49 30 1 2 -3 400 5,25\r\n\t\r\n"
     "1 a.map 7.map 1 1 0 0 0 0 0",
     4},
    {VERSION "0\tlevel 2\t49\t30\t1.0\t2\t-3\t4e2\t5.25\t\n1 old  town 1 1 0 0 0 0 0\n\n", 2},
};

START_TEST(a_scenario_reads_the_same_however_it_was_saved)
{
    foresim_scenario *scenario;
    OK(foresim_scenario_read(write_text("a.scen", scenarios[_i].text), &scenario));
    const foresim_scenario_row expected = {
        sizeof expected, scenarios[_i].first_line, 49, 30, 1, 2, -3, 400, 5.25};
    ck_assert_uint_eq(foresim_scenario_count(scenario), 2);
    ck_assert(same_bits(foresim_scenario_get(scenario, 0), &expected, sizeof expected));
    ck_assert_uint_eq(foresim_scenario_get(scenario, 1)->width, 1);
    ck_assert_ptr_null(foresim_scenario_get(scenario, 2));
    foresim_scenario_destroy(scenario);
}
END_TEST

static const char *const bad_scenarios[][2] = {
    {"\n", "is empty"},
    {"type octile\n", "line 1 begins with 'type', expected 'version 1'"},
    {"version 2\n", "line 1: version is '2'"},
    {"version 1 0 a.map 9 9 1 2 3 4 5\n", "line 1 goes on"},
    {VERSION, "no row"},
    {VERSION "0", "line 2: map is missing"},
    {VERSION "0\ta.m", "line 2: width is missing"},
    {VERSION "\n0 a.map 9 9 1 2 3", "line 3: goal y is missing"},
    {VERSION "0\tlevel 2\t9\t9\t1\t2\t3\t4\n", "length is missing"},
    {VERSION "0 level 2 b.map 9 9 1 2 3 4\n", "length is missing"},
    {VERSION "a.map 9 9 1 2 3 4 5\n", "bucket is 'a.map'"},
    {VERSION "0 a.map 9 0 1 2 3 4 5\n", "height is 0"},
    {VERSION "0 a.map 9 9 1.5 2 3 4 5\n", "start x is '1.5', expected a whole number"},
    {VERSION "0 a.map 9 9 1 1,000 3 4 5\n", "start y is '1,000'"},
    {VERSION "0 a.map 9 9 1 2 3000000000 4 5\n", "goal x is '3000000000'"},
    {VERSION "0 a.map 9 9 1 2 3 4 nan\n", "length is 'nan'"},
    {VERSION "0 a.map 9 9 1 2 3 4 5 6\n", "more than the 9 fields"},
};

START_TEST(a_bad_scenario_is_explained)
{
    foresim_scenario *scenario = NULL;
    FAILS(foresim_scenario_read(write_text("bad.scen", bad_scenarios[_i][0]), &scenario),
          FORESIM_ERROR_FORMAT, bad_scenarios[_i][1]);
    ck_assert(strstr(foresim_last_error(), "bad.scen: ") && !scenario);
}
END_TEST

/* ---- Writing ---- */

static const int8_t trinary[] = {0, 100, -1, 100, 100, 0};

static foresim_map_contents map_of(const int8_t *cells, uint32_t width, uint32_t height)
{
    CONFIG(map_contents, contents);
    contents.width = width;
    contents.height = height;
    contents.occupancy = cells;
    return contents;
}

static foresim_status write_small_map(const char *name)
{
    const foresim_map_contents contents = map_of(trinary, 3, 2);
    return foresim_map_write(temporary_path(name), &contents);
}

static void expect_map(const char *name, const foresim_map_contents *expected)
{
    foresim_map *map;
    OK(foresim_map_read(temporary_path(name), &map));
    const foresim_map_contents *c = foresim_map_get_contents(map);
    ck_assert(c->width == expected->width && c->height == expected->height);
    ck_assert(same_bits(c->occupancy, expected->occupancy, (size_t)c->width * c->height));
    const double frame[] = {c->resolution, c->origin_x, c->origin_y, c->origin_yaw};
    const double expected_frame[] = {expected->resolution, expected->origin_x, expected->origin_y,
                                     expected->origin_yaw};
    ck_assert(same_bits(frame, expected_frame, sizeof frame));
    ck_assert_ptr_null(foresim_map_notice(map, 0));
    foresim_map_destroy(map);
}

static void expect_small_map(const char *name)
{
    const foresim_map_contents contents = map_of(trinary, 3, 2);
    expect_map(name, &contents);
}

START_TEST(a_trinary_map_is_written_as_savers_write_it)
{
    foresim_map_contents contents = map_of(trinary, 3, 2);
    contents.resolution = 0.05;
    contents.origin_x = -10;
    contents.origin_y = 1e-7;
    contents.graded = 6; /* Counts are not believed. */
    OK(foresim_map_write(temporary_path("a.b.yaml"), &contents));
    ck_assert_str_eq(text_of("a.b.yaml"), "image: a.b.pgm\nmode: trinary\nresolution: 0.05\n"
                                          "origin: [-10.0, 1.0e-07, 0.0]\n"
                                          "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n");
    const char image[] = "P5\n3 2\n255\n\0\0\xfe\xfe\0\xcd";
    ck_assert(same_bits(text_of("a.b.pgm"), image, sizeof image));
    expect_map("a.b.yaml", &contents);
}
END_TEST

START_TEST(every_grade_and_every_bit_of_the_frame_comes_back)
{
    int8_t cells[102];
    for (int i = 0; i < 102; i++)
        cells[i] = (int8_t)(i - 1);
    const double origins[] = {0.1 + 0.2, -0.0, -DBL_MAX, DBL_TRUE_MIN, 1e15, 1.0 / 3};
    foresim_map_contents contents = map_of(cells, 17, 6);
    contents.resolution = (double)0.05F;
    for (size_t i = 0; i < COUNT(origins); i++) {
        contents.origin_x = origins[i];
        contents.origin_y = 1000 * noise();
        contents.origin_yaw = noise();
        OK(foresim_map_write(temporary_path("costs.YML"), &contents));
        expect_map("costs.YML", &contents);
    }
    ck_assert_uint_eq(count_temporary_files(), 2);
}
END_TEST

START_TEST(only_a_map_written_as_costs_keeps_its_high_grades_open)
{
    const uint32_t as_costs = (uint32_t)_i;
    const foresim_map_contents contents = map_of((const int8_t[]){0, 64, 65, 99, 100, -1}, 3, 2);
    const char *path = temporary_path("a.yaml");
    OK((as_costs ? foresim_map_write_costs : foresim_map_write)(path, &contents));
    expect_map("a.yaml", &contents);
    foresim_map *map;
    foresim_plan_config config;
    OK(foresim_map_read(path, &map));
    OK(foresim_map_plan_config(map, &config, sizeof config));
    ck_assert_uint_eq(foresim_map_holds_costs(map), as_costs);
    ck_assert_uint_eq(config.occupied_from, as_costs ? 100 : 65);
    foresim_map_destroy(map);
}
END_TEST

START_TEST(a_map_in_cells_is_drawn_from_the_top)
{
    foresim_map_contents contents = map_of((const int8_t[]){100, 100, 0, 0, 100, -1}, 3, 2);
    contents.in_metres = 0;
    OK(foresim_map_write(temporary_path("arena.yaml"), &contents));
    expect_small_map("arena.yaml");
}
END_TEST

static const char *const odd_names[] = {
    "it's \"a\": b #1.yaml",
    " [x], {y}.yaml",
    "*&!%@.yaml",
    "c:\\d.yaml",
    "entrep\xc3\xb4t \xf0\x9f\x98\x80.yaml",
    "two\nlines.yaml",
    "- .yaml",
};

START_TEST(any_name_stays_text)
{
    OK(write_small_map(odd_names[_i]));
    OK(write_small_map(odd_names[_i]));
    expect_small_map(odd_names[_i]);
}
END_TEST

START_TEST(another_maps_image_is_never_replaced)
{
    OK(write_small_map("depot.yaml"));
    const foresim_map_contents other = map_of(trinary, 2, 3);
    const char *path = temporary_path("depot.yml");
    FAILS(foresim_map_write(path, &other), FORESIM_ERROR_IO, "would overwrite 'depot.pgm'");
    write_text("depot.yml", "image: elsewhere.pgm\n");
    FAILS(foresim_map_write(path, &other), FORESIM_ERROR_IO, "not this map's image");
    write_text("depot.yml", "image: ./depot.pgm\n");
    FAILS(foresim_map_write(path, &other), FORESIM_ERROR_IO, "also the image of 'depot.yaml'");
    expect_small_map("depot.yaml");

    ck_assert_int_eq(remove(temporary_path("depot.yaml")), 0);
    write_text("depot.yml", "image: /absent/robot/depot.pgm\n");
    OK(foresim_map_write(path, &other));
    expect_map("depot.yml", &other);
}
END_TEST

START_TEST(a_bad_map_is_not_written)
{
    const char *path = temporary_path("a.yaml");
    FAILS(write_small_map("a.pgm"), FORESIM_ERROR_ARGUMENT, "ends in .yaml");
    FAILS(write_small_map("\xff.yaml"), FORESIM_ERROR_IO, "not UTF-8");
    FAILS(write_small_map("absent/a.yaml"), FORESIM_ERROR_IO, "absent/a.yaml: cannot write");
    foresim_map_contents c = map_of((const int8_t[]){0, 0, 0, 0, 0, 101}, 3, 2);
    FAILS(foresim_map_write(path, &c), FORESIM_ERROR_ARGUMENT, "101 at (2, 1)");
    c = map_of((const int8_t[]){-2}, 1, 1);
    FAILS(foresim_map_write(path, &c), FORESIM_ERROR_ARGUMENT, "-2 at (0, 0)");
    c = map_of(NULL, 3, 2);
    FAILS(foresim_map_write(path, &c), FORESIM_ERROR_ARGUMENT, "occupancy is NULL");
    c = map_of(trinary, 70000, 1);
    FAILS(foresim_map_write(path, &c), FORESIM_ERROR_ARGUMENT, "70000x1");
    c.origin_yaw = (double)NAN;
    FAILS(foresim_map_write(path, &c), FORESIM_ERROR_ARGUMENT, "origin");
    c.resolution = 0;
    FAILS(foresim_map_write(path, &c), FORESIM_ERROR_ARGUMENT, "resolution is 0");
    c.in_metres = 2;
    FAILS(foresim_map_write(path, &c), FORESIM_ERROR_ARGUMENT, "in_metres is 2");
    c.struct_size = 0;
    FAILS(foresim_map_write(path, &c), FORESIM_ERROR_ARGUMENT, "_init");
    ck_assert_uint_eq(count_temporary_files(), 0);
}
END_TEST

START_TEST(a_newer_struct_is_taken_unless_it_uses_what_is_new)
{
    struct {
        foresim_map_contents known;
        uint64_t added;
    } newer = {.added = 1};
    FAILS(foresim_map_contents_init(&newer.known, 2), FORESIM_ERROR_ARGUMENT, "size 2");
    OK(foresim_map_contents_init(&newer.known, sizeof newer));
    newer.known.width = newer.known.height = 1;
    newer.known.occupancy = trinary;
    OK(foresim_map_write(temporary_path("a.yaml"), &newer.known));
    newer.added = 1;
    FAILS(foresim_map_write(temporary_path("a.yaml"), &newer.known), FORESIM_ERROR_UNSUPPORTED,
          "newer");
}
END_TEST

START_TEST(a_full_disk_leaves_earlier_files_whole)
{
    enum {
        SIDE = 64,
        CELLS = SIDE * SIDE
    };
    OK(write_small_map("a.yaml"));
    const char *picture = write_text("a.png", "earlier");
    foresim_map_contents larger = map_of(scratch(CELLS, 1), SIDE, SIDE);
    larger.resolution = 2;
    const size_t length = (size_t)3 * CELLS;
    uint8_t *rgb = scratch(length, 1);
    for (size_t i = 0; i < length; i++)
        rgb[i] = (uint8_t)below(256);

    /* There is room for the YAML file, but not for an image. */
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    (void)signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max});
    const foresim_status of_map = foresim_map_write(temporary_path("a.yaml"), &larger);
    const foresim_status of_picture = foresim_image_write_png(picture, rgb, length, SIDE, SIDE);
    setrlimit(RLIMIT_FSIZE, &usual);

    ck_assert(of_map == FORESIM_ERROR_IO && of_picture == FORESIM_ERROR_IO);
    expect_small_map("a.yaml");
    ck_assert_str_eq(text_of("a.png"), "earlier");
    ck_assert_uint_eq(count_temporary_files(), 3);
}
END_TEST

START_TEST(a_write_keeps_permissions_and_replaces_no_link)
{
    const char *path = write_text("a.yaml", "");
    ck_assert_int_eq(chmod(path, 0600), 0);
    OK(write_small_map("a.yaml"));
    struct stat facts;
    ck_assert(stat(path, &facts) == 0 && (facts.st_mode & 0777) == 0600);
    ck_assert_int_eq(symlink("a.yaml", temporary_path("b.yaml")), 0);
    FAILS(write_small_map("b.yaml"), FORESIM_ERROR_IO, "a link");
    ck_assert_uint_eq(count_temporary_files(), 3);
}
END_TEST

START_TEST(a_picture_comes_back_as_it_was_written)
{
    const uint8_t written[2][3][3] = {{{1, 2, 3}, {4, 5, 6}}, {{255, 0, 7}}};
    const char *path = temporary_path("a.png");
    OK(foresim_image_write_png(path, written[0][0], sizeof written, 3, 2));
    uint32_t width;
    uint32_t height;
    OK(foresim_image_read(path, NULL, 0, &width, &height));
    ck_assert(width == 3 && height == 2);
    uint8_t pixels[sizeof written];
    FAILS(foresim_image_read(path, pixels, sizeof pixels - 1, &width, &height),
          FORESIM_ERROR_ARGUMENT, "expected at least 18");
    OK(foresim_image_read(path, pixels, sizeof pixels, &width, &height));
    ck_assert_mem_eq(pixels, written, sizeof pixels);
    FAILS(foresim_image_read_labels(path, NULL, 0, &width, &height), FORESIM_ERROR_FORMAT,
          "a.png: has colours");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_scenario_reads_the_same_however_it_was_saved, 0, COUNT(scenarios));
    tcase_add_loop_test(tests, a_bad_scenario_is_explained, 0, COUNT(bad_scenarios));
    tcase_add_test(tests, a_trinary_map_is_written_as_savers_write_it);
    tcase_add_test(tests, every_grade_and_every_bit_of_the_frame_comes_back);
    tcase_add_loop_test(tests, only_a_map_written_as_costs_keeps_its_high_grades_open, 0, 2);
    tcase_add_test(tests, a_map_in_cells_is_drawn_from_the_top);
    tcase_add_loop_test(tests, any_name_stays_text, 0, COUNT(odd_names));
    tcase_add_test(tests, another_maps_image_is_never_replaced);
    tcase_add_test(tests, a_bad_map_is_not_written);
    tcase_add_test(tests, a_newer_struct_is_taken_unless_it_uses_what_is_new);
    tcase_add_test(tests, a_full_disk_leaves_earlier_files_whole);
    tcase_add_test(tests, a_picture_comes_back_as_it_was_written);
    tcase_add_test(tests, a_write_keeps_permissions_and_replaces_no_link);
}
