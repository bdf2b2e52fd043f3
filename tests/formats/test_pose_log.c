/* Pose logs, as robots, games and spreadsheets write them. */
#include "support.h"

#include <foresim/formats.h>
#include <math.h>
#include <stdio.h>

static const char *write_log(const char *text)
{
    return write_file("run.csv", text, strlen(text));
}

static foresim_pose_log *read_log(const char *text, const char *columns)
{
    foresim_pose_log *log;
    OK(foresim_pose_log_read_columns(write_log(text), columns, &log));
    return log;
}

/* The log's only notice holds `words`; with NULL, it has none. */
static void expect_notice(const foresim_pose_log *log, const char *words)
{
    const char *notice = foresim_pose_log_notice(log, 0);
    ck_assert_msg(words ? notice && strstr(notice, words) : !notice, "the notice is '%s'",
                  notice ? notice : "");
    ck_assert_ptr_null(foresim_pose_log_notice(log, 1));
}

static const char *const pose_logs[] = {
    "t,x,y,yaw\n0,-0.25,1.125,\n,3,4,nan\n",
    "\xef\xbb\xbfsep=;\r\nRun 7;;\r\n;;\r\nYaw;Y;X\r\n0,1;1,125;-0,25\r\n;;\r\n;4;3",
    "X\tY\tt\n\n-2.5e-1\t1.125\n3\t4\t\n",
    "\"x\",\"y\"\r\"-0,25\",\"1,125\"\r3,4\r",
    "x;y\n-0.250;1.125\n3;4\n",
    "# x,y\n-2.500000000000000000e-01,1.125000000000000000e+00\n3,4\n",
};

START_TEST(a_pose_log_reads_the_same_however_it_was_saved)
{
    foresim_pose_log *log;
    OK(foresim_pose_log_read(write_log(pose_logs[_i]), &log));
    const double expected[] = {-0.25, 1.125, 3, 4};
    ck_assert_uint_eq(foresim_pose_log_count(log), 2);
    ck_assert(same_bits(foresim_pose_log_positions(log), expected, sizeof expected));
    foresim_pose_log_destroy(log);
}
END_TEST

START_TEST(a_long_pose_log_keeps_its_order)
{
    enum {
        ROWS = 1000
    };
    char *text = scratch(ROWS, 16);
    int length = sprintf(text, "x,y\n");
    for (int i = 0; i < ROWS; i++)
        length += sprintf(text + length, "%d,%d\n", 2 * i, 2 * i + 1);
    foresim_pose_log *log;
    OK(foresim_pose_log_read(write_log(text), &log));
    ck_assert_uint_eq(foresim_pose_log_count(log), ROWS);
    for (int i = 0; i < 2 * ROWS; i++)
        EXPECT(foresim_pose_log_positions(log)[i] == i);
    foresim_pose_log_destroy(log);
}
END_TEST

/* ---- Columns and units ---- */

/* Each goes from (1, 2) to (3, 4) in half a second, beginning at `start`. */
static const struct {
    const char *text, *request, *chosen;
    double start;
} dialects[] = {
    {"%time,field.header.seq,field.header.stamp,field.header.frame_id,field.twist.twist.linear.x,"
     "field.twist.twist.linear.y,field.pose.pose.position.x,field.pose.pose.position.y\n"
     "1000000000,0,1000000000,map,9,9,1,2\n1500000000,1,1500000000,map,9,9,3,4\n",
     NULL, "field.pose.pose.position.x,field.pose.pose.position.y,%time,-", 1},
    {"__time,/a/pose/orientation/x,/a/pose/orientation/y,/a/pose/position/x,/a/pose/position/y,"
     "/odom/pose/position/x,/odom/pose/position/y\n"
     "1700000000.0,0,0,1,2,9,9\n1700000000.5,0,0,3,4,9,9\n",
     NULL, "/a/pose/position/x,/a/pose/position/y,__time,-", 1.7e9},
    {"header.stamp.sec,header.stamp.nanosec,transform.translation.x,transform.translation.y\n"
     "7,750000000,1,2\n8,250000000,3,4\n",
     NULL,
     "transform.translation.x,transform.translation.y,header.stamp.sec+header.stamp.nanosec,-",
     7.75},
    {"nsecs,secs,x,y\n0,7,1,2\n500000000,7,3,4\n", NULL, "x,y,secs+nsecs,-", 7},
    {"# ground truth\n# timestamp tx ty tz qx qy qz qw\n5 1 2 0 0 0 0 1\n 5.5  3\t4 0 0 0 0 1 \n",
     NULL, "tx,ty,timestamp,-", 5},
    {"#timestamp, v_RS_R_x [m s^-1], v_RS_R_y [m s^-1], q_RS_x [], q_RS_y [], p_RS_R_x [m], "
     "p_RS_R_y [m]\n1400000000000000000,9,9,0,0,1,2\n1400000000500000000,9,9,0,0,3,4\n",
     NULL, "p_RS_R_x [m],p_RS_R_y [m],timestamp,-", 1.4e9},
    {",datetime,x_pos,y_pos\n0,2024-02-29 23:59:59.75+01:00,1,2\n1,2024-02-29T23:00:00.25Z,3,4\n",
     NULL, "x_pos,y_pos,datetime,-", 1709247599.75},
    {"elapsed,x,y\n1 days 00:00:01,1,2\n1 days 00:00:01.500000,3,4\n", NULL, "x,y,elapsed,-",
     86401},
    {"Time;X;Y\n9:30:00;1;2\n9:30:00,5;3;4\n", NULL, "X,Y,Time,-", 34200},
    {"deltaTime,Time.time,rotX,rotY,PosX,PosY\n9,0,9,9,1,2\n9,0.5,9,9,3,4\n", NULL,
     "PosX,PosY,Time.time,-", 0},
    {"ticks_msec,global_position.x,global_position.y\n0,1,2\n500,3,4\n", NULL,
     "global_position.x,global_position.y,ticks_msec,-", 0},
    {"stamp,x,y\n1700000000000,1,2\n1700000000500,3,4\n", NULL, "x,y,stamp,-", 1.7e9},
    {"t [ms],x [mm],y (cm)\n0,1000,200\n500,3000,400\n", NULL, "x [mm],y (cm),t [ms],-", 0},
    {"# t [s] x [m] y [m]\n0 1 2\n0.5 3 4\n", NULL, "x [m],y [m],t [s],-", 0},
    {"# s_m; t_s; x_mm; y_mm\n9; 0; 1000; 2000\n9; 0.5; 3000; 4000\n", NULL, "x_mm,y_mm,t_s,-", 0},
    {"t,x,y\nms,cm,cm\n0,100,200\n500,300,400\n", NULL, "x,y,t,-", 0},
    {"# t,x,y\n0 1 2\n# paused\n0.5 3 4\n", NULL, "x,y,t,-", 0},
    {"7,0,map,1,2,0\n7,500000000,map,3,4,0\n", "4,5,1+2", "4,5,1+2,-", 7},
    {"t,x,y,z\n0,1,0,2\n0.5,3,0,4\n", "x, Z", "x,z,t,-", 0},
    {"Run 7\nwhen,e [cm],n [cm],who\n0,100,200,a\n0.5,300,400,a\n", "2,3,when,4",
     "e [cm],n [cm],when,who", 0},
    {"t,e [cm],n [cm],run\n0,100,200,a\n0.5,300,400,b\n", "e,n,,-", "e [cm],n [cm],t,-", 0},
};

START_TEST(columns_are_found_and_units_converted)
{
    foresim_pose_log *log = read_log(dialects[_i].text, dialects[_i].request);
    ck_assert_str_eq(foresim_pose_log_columns(log), dialects[_i].chosen);
    ck_assert_uint_eq(foresim_pose_log_count(log), 2);
    ck_assert_uint_eq(foresim_pose_log_run_count(log), 1);
    for (int i = 0; i < 4; i++)
        EXPECT_NEAR(foresim_pose_log_positions(log)[i], i + 1, 1e-15);
    for (int i = 0; i < 2; i++)
        EXPECT_NEAR(foresim_pose_log_times(log)[i], dialects[_i].start + 0.5 * i, 1e-15);
    expect_notice(log, NULL);
    foresim_pose_log_destroy(log);
}
END_TEST

START_TEST(feet_become_metres_and_a_distance_is_no_time)
{
    foresim_pose_log *log = read_log("s,x_ft,y in inches\n0,10,100\n", NULL);
    EXPECT_NEAR(foresim_pose_log_positions(log)[0], 3.048, 1e-15);
    EXPECT_NEAR(foresim_pose_log_positions(log)[1], 2.54, 1e-15);
    ck_assert_ptr_null(foresim_pose_log_times(log));
    foresim_pose_log_destroy(log);
}
END_TEST

static const char *const clocks_without_unit[] = {
    "t,x,y\n0,0,0\n100,1,0\n",
    "t,x,y\n0,0,0\n100000,1,0\n",
    "t,x,y\n1000000000,0,0\n1100000000,1,0\n",
};

START_TEST(the_unit_of_a_clock_follows_from_its_steps)
{
    foresim_pose_log *log = read_log(clocks_without_unit[_i], NULL);
    EXPECT_NEAR(foresim_pose_log_times(log)[1] - foresim_pose_log_times(log)[0], 0.1, 1e-12);
    expect_notice(log, "are taken for a second");
    foresim_pose_log_destroy(log);
}
END_TEST

START_TEST(a_spreadsheets_days_become_seconds)
{
    foresim_pose_log *log = read_log("time,x,y\n45429.5,0,0\n45429.50001,1,0\n", NULL);
    EXPECT_NEAR(foresim_pose_log_times(log)[1] - foresim_pose_log_times(log)[0], 0.864, 1e-5);
    foresim_pose_log_destroy(log);
}
END_TEST

/* ---- Rows and runs ---- */

#define FIVE_ROWS "t,x,y\n1,1,13.89\n2,2,13.76\n3,3,13.81\n4,4,13.925\n5,5,13.73\n"

/* `runs` lists each pose's x, with a bar after each run. */
static const struct {
    const char *text, *runs, *notice;
} orders[] = {
    {"t,x,y\n3,4,0\n2,3,0\n2,2,0\n1,1,0\n", "1234|", NULL},
    {"t,x,y\n1,1,0\n2,2,0\n2,3,0\n3,4,0\n", "1234|", NULL},
    {"t,x,y\n1,1,0\n3,3,0\n4,4,0\n5,5,0\n2,2,0\n6,6,0\n7,7,0\n", "1234567|", NULL},
    {"t,x,y\n1,1,0\n6,6,0\n2,2,0\n3,3,0\n4,4,0\n5,5,0\n7,7,0\n", "1234567|", NULL},
    {"t,x,y\n5,5,0\n6,6,0\n2,2,0\n1,1,0\n4,4,0\n3,3,0\n", "123456|", NULL},
    {"t,x,y\n0,1,0\n1,2,0\n2,3,0\n0,4,0\n1,5,0\n2,6,0\n", "123|456|", "clock restarts 1 time"},
    {"t,x,y\n2,3,0\n1,2,0\n0,1,0\n2,6,0\n1,5,0\n0,4,0\n", "123|456|", "clock restarts"},
    {"t,Robot ID,x,y\n0,zed,1,0\n0,abe,3,0\n1,zed,2,0\n1,abe,4,0\n", "12|34|", NULL},
    {"frame,id,x,y\n0,9,1,0\n0,2,3,0\n1,2,4,0\n1,9,2,0\n", "12|34|", NULL},
    {"robot,trip,x,y\n1,11,1,0\n11,1,3,0\n1,11,2,0\n11,1,4,0\n1,1,5,0\n1,1,6,0\n", "12|34|56|",
     NULL},
    {"id,x,y\n1,1,0\n2,2,0\n3,3,0\n", "123|", "'id' differs from row to row"},
    {"x,y\n1,0\n2,0\n\xef\xbb\xbfx,y\n3,0\n", "12|3|", "line 4, a row repeating the header"},
    {"t,x,y\n1,1,0\nt,x,y\n2,2,0\n", "12|", "line 3, a row repeating the header"},
    {"t,x,y\n1,1,0\n2,NaN,nan\n3,,\n4,5,-inf\n5,2,0\n", "12|",
     "3 rows with no position, from line 3"},
    {"t,x,y\n1,1,0\n,9,0\n2,2,0\n3,3,0\n", "123|", "1 row with no time, from line 3"},
    {"t,x,y\nnoon,2,0\nlater,1,0\n", "21|", "keep the file's order"},
    {"t x y z\n0 1 0 0\n1 0 0\n2 2 0 0\n", "12|", "line 3, a row with no position"},
    {FIVE_ROWS "6,6,13.925", "123456|", NULL},
    {FIVE_ROWS "6,6,13.9\n", "123456|", NULL},
    {FIVE_ROWS "6,6,13.92", "12345|", "line 7, the last, which seems to be cut short"},
    {FIVE_ROWS "6,6,1", "12345|", "cut short"},
    {FIVE_ROWS "6,6.", "12345|", "cut short"},
    {FIVE_ROWS "6,6,\"13.925", "12345|", "cut short"},
    {"x,y,yaw\n1,10,0\n2,1", "1|", "cut short"},
};

START_TEST(rows_are_sorted_into_runs)
{
    foresim_pose_log *log = read_log(orders[_i].text, NULL);
    char runs[32] = "";
    size_t length = 0;
    const double *position = foresim_pose_log_positions(log);
    for (size_t run = 0; run < foresim_pose_log_run_count(log); run++) {
        for (size_t i = 0; i < foresim_pose_log_run_sizes(log)[run]; i++, position += 2)
            runs[length++] = (char)('0' + (int)*position);
        runs[length++] = '|';
    }
    ck_assert_str_eq(runs, orders[_i].runs);
    ck_assert_uint_eq(length, foresim_pose_log_count(log) + foresim_pose_log_run_count(log));
    expect_notice(log, orders[_i].notice);
    foresim_pose_log_destroy(log);
}
END_TEST

/* ---- Refusals ---- */

#define GAME "t,x,y,z\n0,1,1.08,2\n1,3,1.1,4\n"

static const struct {
    const char *text, *words, *request;
} bad_logs[] = {
    {"1,2\n", "has no header", NULL},
    {"t,x,z\n", "line 1: the header lacks the column 'y'", NULL},
    {"x,y\n,\n", "no position", NULL},
    {"x,y\n1,2\n1,2m\n", "line 3: y is '2m', expected a number", NULL},
    {"x,y,t\n1,,3\n", "no position in the columns 'x' and 'y'", NULL},
    {"x,y\n1,5,2,5\n", "line 2 has more fields", NULL},
    {"x,y\n987,2\n\"1,234\",2\n", "line 3: x is '1,234', which may be decimals or thousands", NULL},
    {"x;y\n987;1.200\n", "line 2: y is '1.200', which may be", NULL},
    {"x;y\n1,200;1.200\n", "line 2: x is '1,200', which may be", NULL},
    {"x;y\n0.5;-1,234\n", "line 2: y is '-1,234', which may be", NULL},
    {"x;y\n1.234;2\n0,5;2\n", "line 2: x is '1.234', which may be", NULL},
    {"\n", "is empty", NULL},
    {"# columns: t x y z\n0 1 2 3\n", "line 2 has 4 fields, but the header has 5 words", NULL},
    {"7,0,map,1,2,0\n", "3 'map', 4 '1', 5 '2'", NULL},
    {"7,0,map,1,2,0\n", "--columns 4,5,1+2", NULL},
    {"7,0,odom,base_link,1,2,0\n", "--columns 5,6,1+2", NULL},
    {"7 1 2 0 0 0 0 1\n", "--columns 2,3,1", NULL},
    {"time,latitude,longitude\n0,48.1,9.1\n", "project them", NULL},
    {"time,lat,lon\n0,48.1,9.1\n", "1 'time', 2 'lat', 3 'lon'", "lon,lat"},
    {"a,b\n1,2\n", "choose among 1 'a', 2 'b' with --columns", NULL},
    {"orientation.x,orientation.y,linear.x,linear.y,cov_x,cov_y\n1,2,3,4,5,6\n", "lacks", NULL},
    {"a/position/x,a/position/y,b/position/x,b/position/y\n1,2,3,4\n", "--columns 3,4", NULL},
    {"x,y,y\n1,2,3\n", "more than one position", NULL},
    {"x [px],y [px]\n1,2\n", "the unit of 'x [px]'", NULL},
    {"x (furlongs),y (furlongs)\n1,2\n", "the unit of 'x (furlongs)'", "1,2"},
    {"x [mm],y\n1,2\n", "only one of", NULL},
    {GAME, "seems to be the height; read the ground plane with --columns x,z", NULL},
    {"t,x,y\n0,1,2\nt,y,x\n1,2,1\n", "line 3: x is 'y', expected a number", NULL},
    {GAME, "has no column 'w'; its columns are 1 't', 2 'x'", "x,w"},
    {GAME, "has no column '5'", "2,5"},
    {GAME, "has no column '0'", "0,1"},
    {GAME, "chosen twice", "x,2"},
    {"t,x,y\nnoon,1,2\n", "line 2: 't' holds no time", "x,y,t"},
};

START_TEST(a_bad_pose_log_is_explained)
{
    foresim_pose_log *log = NULL;
    FAILS(foresim_pose_log_read_columns(write_log(bad_logs[_i].text), bad_logs[_i].request, &log),
          FORESIM_ERROR_FORMAT, bad_logs[_i].words);
    ck_assert(strstr(foresim_last_error(), "run.csv: ") && !log);
}
END_TEST

START_TEST(columns_that_are_named_are_not_doubted)
{
    foresim_pose_log *log = read_log(GAME, "x,y");
    EXPECT(foresim_pose_log_positions(log)[1] == 1.08);
    foresim_pose_log_destroy(log);
}
END_TEST

static const char *const bad_requests[] = {"", "x", "x,", "-,y", "x,y,t,run,more"};

START_TEST(a_malformed_choice_of_columns_is_refused)
{
    foresim_pose_log *log;
    FAILS(foresim_pose_log_read_columns(write_log(GAME), bad_requests[_i], &log),
          FORESIM_ERROR_ARGUMENT, "expected X,Y[,T[,RUN]]");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_pose_log_reads_the_same_however_it_was_saved, 0, COUNT(pose_logs));
    tcase_add_test(tests, a_long_pose_log_keeps_its_order);
    tcase_add_loop_test(tests, columns_are_found_and_units_converted, 0, COUNT(dialects));
    tcase_add_test(tests, feet_become_metres_and_a_distance_is_no_time);
    tcase_add_loop_test(tests, the_unit_of_a_clock_follows_from_its_steps, 0,
                        COUNT(clocks_without_unit));
    tcase_add_test(tests, a_spreadsheets_days_become_seconds);
    tcase_add_loop_test(tests, rows_are_sorted_into_runs, 0, COUNT(orders));
    tcase_add_loop_test(tests, a_bad_pose_log_is_explained, 0, COUNT(bad_logs));
    tcase_add_test(tests, columns_that_are_named_are_not_doubted);
    tcase_add_loop_test(tests, a_malformed_choice_of_columns_is_refused, 0, COUNT(bad_requests));
}
