/* Room, episode and trip files. Grid data and images are tested through the driver. */
#include "support.h"

#include <foresim/formats.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define ROOM(name, rest)                                                                           \
    "{\"format\": \"foresim-room/1\", \"name\": \"" name "\", \"kind\": \"Living_Room\", "         \
    "\"split\": \"val\", \"grid_step\": 0.25, \"camera_height\": 1.5, " rest "}"
#define POT                                                                                        \
    "{\"type\": \"Pot\", \"center\": [1, 2, 3], \"size\": [4, 5, 6e-1], \"movable\": true, "       \
    "\"solid\": false}"
#define BARE "\"cells\": [[0, 0]], \"objects\": []"
#define HEADER "room,x,z,rotation,horizon,target\n"
#define TRIP_HEADER "from_x,from_y,to_x,to_y\n"

static const char *write_text(const char *name, const char *text)
{
    return write_file(name, text, strlen(text));
}

START_TEST(the_room_of_version_1_opens_whole)
{
    foresim_room *room;
    foresim_room_contents c;
    OK(foresim_room_read(context, SPECIMEN_FOLDER "/room.json", &room));
    OK(foresim_room_get_contents(room, &c, sizeof c));
    ck_assert(c.kind == FORESIM_ROOM_KITCHEN && c.split == FORESIM_SPLIT_VAL && c.cell_count == 3);
    ck_assert(same_bits(c.object_boxes, (double[]){0, 1, 1.25, 0.5, 0.25, 0.5}, sizeof(double[6])));
    ck_assert(c.object_flags[0] == FORESIM_OBJECT_MOVABLE && c.walls[3] == 2.5);
    foresim_room_destroy(room);
}
END_TEST

START_TEST(a_room_file_is_read_whole)
{
    const char *path =
        write_text("room.json",
                   "\xef\xbb\xbf" ROOM("den", "\"cells\": [[-1, 2.0]],\r\n"
                                              "\"objects\": [" POT "], \"Walls\": [[0, 1, 2, 3]]"));
    foresim_room *room;
    foresim_room_contents c;
    OK(foresim_room_read(context, path, &room));
    OK(foresim_room_get_contents(room, &c, sizeof c));
    ck_assert_str_eq(c.name, "den");
    ck_assert(c.kind == FORESIM_ROOM_LIVING_ROOM && c.split == FORESIM_SPLIT_VAL);
    ck_assert(c.grid_step == 0.25 && c.camera_height == 1.5 && c.cells[0] == -1 && c.cells[1] == 2);
    ck_assert_str_eq(c.object_types[0], "Pot");
    ck_assert(same_bits(c.object_boxes, (double[]){1, 2, 3, 4, 5, 0.6}, 6 * sizeof(double)));
    ck_assert(c.object_flags[0] == FORESIM_OBJECT_MOVABLE && c.wall_count == 1 && c.walls[3] == 3);
    foresim_room_destroy(room);
}
END_TEST

static const char *const bad_rooms[][2] = {
    {"", "not valid JSON"},
    {"{\n\"format\": ", "line 2"},
    {"[]", "'format' is ''"},
    {"{\"format\": \"foresim-room/2\"}", "expected 'foresim-room/1'"},
    {"{\"format\": \"foresim-room/1\", \"name\": \"a\", \"kind\": \"attic\"}", "'kind' is 'attic'"},
    {ROOM("a", "\"objects\": []"), "'cells' is missing"},
    {ROOM("a", "\"cells\": [], \"objects\": []"), "'cells' is empty"},
    {ROOM("a", BARE ", \"wall\": []"), "expected 'walls'"},
    {ROOM("a", "\"cells\": [[0, 0], [0.25, 0]], \"objects\": []"), "cells[1] is not a pair"},
    {ROOM("a", "\"cells\": [[0, 0]], \"objects\": [" POT ", {\"type\": \"Pan\"}]"),
     "objects[1]: 'center'"},
    {ROOM("a", BARE ", \"walls\": [[0, 0, 1]]"), "walls[0] is not four numbers"},
    {ROOM("a", BARE ", \"cells\": []"), "duplicate"},
};

START_TEST(a_bad_room_file_is_explained)
{
    foresim_room *room = NULL;
    FAILS(foresim_room_read(context, write_text("bad.json", bad_rooms[_i][0]), &room),
          FORESIM_ERROR_FORMAT, bad_rooms[_i][1]);
    ck_assert(strstr(foresim_last_error(), "bad.json: ") && !room);
}
END_TEST

static foresim_room_set *read_folder(void)
{
    write_text("b.JSON", ROOM("den", BARE));
    write_text("a.json", ROOM("hall; \\\"main\\\"", BARE));
    write_text("._a.json", "not a room");
    write_text("notes.txt", "not a room");
    foresim_room_set *set = NULL;
    OK(foresim_room_set_read(context, temporary_path(""), &set));
    return set;
}

static foresim_status read_episodes(const foresim_room_set *set, const char *text,
                                    foresim_episode_list **list)
{
    return foresim_episode_list_read(write_text("episodes.csv", text), foresim_room_set_rooms(set),
                                     foresim_room_set_count(set), list);
}

static const struct {
    const char *text;
    size_t last_line;
} spellings[] = {
    {HEADER "den,-0.25,1.5,90,30,GarbageCan\n\"hall; \"\"main\"\"\",0,0,0,0,Pot\n", 3},
    {"\xef\xbb\xbfRoom;X;Z;Rotation;Horizon;Target\r\nDEN;-0,25;1,5;90;30;garbage can\r\n"
     "\"hall; \"\"main\"\"\";0;0;0;0;pot",
     3},
    {"My \"best, episodes\n,,\n\ntarget\tnote\thorizon\trotation\tz\tx\troom\n\t\t\t\n"
     "GarbageCan\t\"two\nlines\"\t30.0\t9e1\t+1.50\t\xe2\x88\x92"
     "0.25\tden\n\nPot\t\t0\t0\t0\t0\thall; \"main\"\n\n",
     9},
    {"sep=,\r room , x , z ,rotation,horizon,target,,\r \"den\" ,\"-0,25\", 1.5\xc2\xa0,90,30,"
     "GarbageCan,,\r\"hall; \"\"main\"\"\",0,0,0,0,Pot\r",
     4},
};

START_TEST(episodes_read_the_same_however_they_were_saved)
{
    foresim_room_set *set = read_folder();
    foresim_episode_list *list;
    ck_assert_uint_eq(foresim_room_set_count(set), 2);
    OK(read_episodes(set, spellings[_i].text, &list));
    const foresim_episode expected = {
        sizeof expected, 1, (uint32_t)foresim_class_index("GarbageCan"), 90, 30, 0, -0.25, 1.5};
    ck_assert_uint_eq(foresim_episode_list_count(list), 2);
    ck_assert(same_bits(foresim_episode_list_get(list, 0), &expected, sizeof expected));
    ck_assert_uint_eq(foresim_episode_list_get(list, 1)->room, 0);
    ck_assert_uint_eq(foresim_episode_list_line(list, 1), spellings[_i].last_line);
    ck_assert_ptr_null(foresim_episode_list_get(list, 2));
    ck_assert_ptr_null(foresim_episode_list_get_errand(list, 0));
    foresim_episode_list_destroy(list);
    foresim_room_set_destroy(set);
}
END_TEST

static const char *const bad_episodes[][2] = {
    {"", "has no header"},
    {"den,0,0,0,0,Pot\n", "has no header"},
    {"room,x,y,rotation,horizon,target\n", "line 1: the header lacks the column 'z'"},
    {"room,x,z,rotation,horizon,target,X\n", "'x' stands twice"},
    {HEADER, "no episode"},
    {HEADER "attic,0,0,0,0,Pot\n", "line 2: no room is named 'attic'"},
    {HEADER "\nden,nan,0,0,0,Pot\n", "line 3: x is 'nan', expected a number"},
    {HEADER "den,1e999,0,0,0,Pot\n", "x is '1e999'"},
    {HEADER "den,\"1.000,5\",0,0,0,Pot\n", "x is '1.000,5'"},
    {HEADER "den,0,0,22.5,0,Pot\n", "rotation is '22.5', expected a whole number"},
    {HEADER "den,0,0,0,0,Teapot\n", "target is 'Teapot'"},
    {HEADER "den,0,0,0,0,\"\x1b[2J\n\"\n", "target is '?[2J?'"},
    {HEADER "den,0,0,0\n", "horizon is missing"},
    {HEADER "den,0,25,0,0,0,Pot\n", "more fields than the header"},
    {HEADER "\"den,0,0,0,0,Pot\n", "never closed"},
};

START_TEST(a_bad_episode_file_is_explained)
{
    foresim_room_set *set = read_folder();
    foresim_episode_list *list = NULL;
    FAILS(read_episodes(set, bad_episodes[_i][0], &list), FORESIM_ERROR_FORMAT,
          bad_episodes[_i][1]);
    ck_assert(strstr(foresim_last_error(), "episodes.csv: ") && !list);
    foresim_room_set_destroy(set);
}
END_TEST

START_TEST(errands_take_any_class_and_angle_and_need_no_horizon)
{
    CONFIG(predictor_config, config);
    config.class_count = 2;
    config.class_names = (const char *[]){"Anvil", "RubberDuck"};
    foresim_predictor *predictor;
    foresim_mapper *mapper;
    OK(foresim_predictor_create(context, &config, &predictor));
    OK(foresim_mapper_create(predictor, NULL, &mapper));
    foresim_room_set *set = read_folder();
    foresim_room *const *rooms = foresim_room_set_rooms(set);
    const char *path =
        write_text("errands.csv", "room;x;z;rotation;target\n\nden;0,1;-2;382,5;rubber duck");
    foresim_episode_list *list;
    FAILS(foresim_episode_list_read_errands(path, rooms, 2, NULL, &list), FORESIM_ERROR_ARGUMENT,
          "mapper");
    OK(foresim_episode_list_read_errands(path, rooms, 2, mapper, &list));
    const foresim_errand *errand = foresim_episode_list_get_errand(list, 0);
    ck_assert(errand->room == 1 && errand->target == 1 && errand->x == 0.1 && errand->z == -2);
    ck_assert_double_eq_tol(errand->yaw, 1.178097245, 1e-9); /* 67.5 degrees. */
    ck_assert_uint_eq(foresim_episode_list_line(list, 0), 3);
    ck_assert(!foresim_episode_list_get_errand(list, 1) && !foresim_episode_list_get(list, 0));
    foresim_episode_list_destroy(list);
    foresim_room_set_destroy(set);
    foresim_mapper_destroy(mapper);
    foresim_predictor_destroy(predictor);
}
END_TEST

START_TEST(ambiguous_names_other_encodings_and_empty_folders_are_refused)
{
    foresim_room_set *set;
    FAILS(foresim_room_set_read(context, temporary_path(""), &set), FORESIM_ERROR_FORMAT,
          "no .json");
    FAILS(foresim_room_set_read(context, temporary_path("absent"), &set), FORESIM_ERROR_IO,
          "absent");
    write_text("c.json", ROOM("Den", BARE));
    set = read_folder();
    foresim_episode_list *list;
    FAILS(read_episodes(set, HEADER "den,0,0,0,0,Pot\n", &list), FORESIM_ERROR_FORMAT,
          "more than one room");
    FAILS(foresim_episode_list_read(write_file("wide.csv", "\xff\xfer\0o\0", 6),
                                    foresim_room_set_rooms(set), 3, &list),
          FORESIM_ERROR_FORMAT, "UTF-16");
    foresim_room_set_destroy(set);
}
END_TEST

static const struct {
    const char *text;
    uint32_t first_line;
} trip_spellings[] = {
    {"from_x,from_y,to_x,to_y,from_yaw,to_yaw\n-0.25,1.5,30,4,0.5,-3\n0,0,0,0,,1\n", 2},
    {"\xef\xbb\xbf"
     "From X;From-Y;FROM_YAW;ToX;to.y;To Yaw\r\n-0,25;1,5;0,5;30;4;-3\r\n0;0;#N/A;0;0;1",
     2},
    {"Monday's trips\n,,\n\nto_yaw\tnote\tto_y\tto_x\tfrom_yaw\tfrom_y\tfrom_x\n\t\t\n"
     "-3\t\"a, b\"\t4.0\t3e1\t.5\t+1.50\t-0.25\n\n1\t\t0\t0\t\t0\t0\n\n",
     6},
    {"# from_x, from_y, to_x, to_y, to_yaw, from_yaw\n-2.5e-01,1.5,30,4,-3,0.5\n0,0,0,0,1,None", 2},
};

START_TEST(trips_read_the_same_however_they_were_saved)
{
    foresim_trip_list *list;
    OK(foresim_trip_list_read(write_text("trips.csv", trip_spellings[_i].text), &list));
    const foresim_trip_row expected = {
        sizeof expected, trip_spellings[_i].first_line, -0.25, 1.5, 30, 4, 0.5, -3};
    ck_assert_uint_eq(foresim_trip_list_count(list), 2);
    ck_assert(same_bits(foresim_trip_list_get(list, 0), &expected, sizeof expected));
    const foresim_trip_row *second = foresim_trip_list_get(list, 1);
    ck_assert(isnan(second->from_yaw) && second->to_yaw == 1);
    ck_assert_ptr_null(foresim_trip_list_get(list, 2));
    foresim_trip_list_destroy(list);
}
END_TEST

START_TEST(trips_need_no_yaws)
{
    foresim_trip_list *list;
    OK(foresim_trip_list_read(write_text("trips.csv", TRIP_HEADER "1,2,3,4\n"), &list));
    const foresim_trip_row *row = foresim_trip_list_get(list, 0);
    ck_assert(row->to_y == 4 && isnan(row->from_yaw) && isnan(row->to_yaw));
    foresim_trip_list_destroy(list);
    ck_assert(foresim_trip_list_count(NULL) == 0 && !foresim_trip_list_get(NULL, 0));
    foresim_trip_list_destroy(NULL);
}
END_TEST

static const char *const bad_trips[][2] = {
    {"", "has no header line that names the columns, such as 'from_x'"},
    {"1,2,3,4\n", "has no header"},
    {"from_x,from_y,from_yaw,to_x,to_yaw\n", "line 1: the header lacks the column 'to_y'"},
    {"from_x,from_y,to_x,to_y,to_yaw,TO_YAW\n", "'to_yaw' stands twice"},
    {TRIP_HEADER, "no trip"},
    {TRIP_HEADER "\n1,2,3\n", "line 3: to_y is missing"},
    {TRIP_HEADER "1,nan,3,4\n", "line 2: from_y is 'nan', expected a number"},
    {TRIP_HEADER "1,2,-,4\n", "to_x is '-'"},
    {TRIP_HEADER "1,2,3,4.5.6\n", "to_y is '4.5.6'"},
    {TRIP_HEADER "1,5,2,3,4\n", "line 2 has more fields than the header"},
    {TRIP_HEADER "\"1,200\",2,3,4\n", "line 2: from_x is '1,200', which may be decimals"},
    {"from_x,from_y,to_x,to_y,to_yaw\n1,2,3,4,NaN\n", "line 2: the heading to_yaw is 'NaN'"},
    {"from_x,from_y,to_x,to_y,to_yaw\n1,2,3,4,north\n", "line 2: to_yaw is 'north'"},
};

START_TEST(a_bad_trip_file_is_explained)
{
    foresim_trip_list *list = NULL;
    FAILS(foresim_trip_list_read(write_text("trips.csv", bad_trips[_i][0]), &list),
          FORESIM_ERROR_FORMAT, bad_trips[_i][1]);
    ck_assert(strstr(foresim_last_error(), "trips.csv: ") && !list);
}
END_TEST

START_TEST(numbers_of_any_length_have_the_bits_that_strtod_gives)
{
    enum {
        ROWS = 2000
    };
    static char text[64 * ROWS] = TRIP_HEADER;
    static double expected[ROWS];
    char *end = text + strlen(TRIP_HEADER);
    for (size_t i = 0; i < ROWS; i++) {
        const double number = ldexp((double)foresim_seed(1, i), -40 - (int)(i % 31));
        const int length = sprintf(end, "%.*f,0,0,0\n", (int)(i % 19), i % 2 ? number : -number);
        expected[i] = strtod(end, NULL);
        end += length;
    }
    foresim_trip_list *list;
    OK(foresim_trip_list_read(write_text("trips.csv", text), &list));
    for (size_t i = 0; i < ROWS; i++)
        ck_assert(same_bits(&foresim_trip_list_get(list, i)->from_x, &expected[i], sizeof(double)));
    foresim_trip_list_destroy(list);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_room_of_version_1_opens_whole);
    tcase_add_test(tests, a_room_file_is_read_whole);
    tcase_add_loop_test(tests, a_bad_room_file_is_explained, 0, COUNT(bad_rooms));
    tcase_add_loop_test(tests, episodes_read_the_same_however_they_were_saved, 0, COUNT(spellings));
    tcase_add_loop_test(tests, a_bad_episode_file_is_explained, 0, COUNT(bad_episodes));
    tcase_add_test(tests, errands_take_any_class_and_angle_and_need_no_horizon);
    tcase_add_test(tests, ambiguous_names_other_encodings_and_empty_folders_are_refused);
    tcase_add_loop_test(tests, trips_read_the_same_however_they_were_saved, 0,
                        COUNT(trip_spellings));
    tcase_add_test(tests, trips_need_no_yaws);
    tcase_add_loop_test(tests, a_bad_trip_file_is_explained, 0, COUNT(bad_trips));
    tcase_add_test(tests, numbers_of_any_length_have_the_bits_that_strtod_gives);
}
