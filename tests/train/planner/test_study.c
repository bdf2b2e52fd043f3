/* Learning costs from whole sets of logs. */
#include "depot.h"
#include "planner/planner.h"

typedef struct student {
    foresim_planner *planner;
    foresim_trainer *trainer;
} student;

static student student_of(foresim_demos *const *demos, size_t count, uint64_t draws)
{
    student s = {0};
    CONFIG(study_config, config);
    config.draws = draws;
    OK(foresim_planner_create_for_demos(NULL, demos, count, &s.planner));
    OK(foresim_trainer_create_study(s.planner, &config, demos, count, &s.trainer));
    return s;
}

static void dismiss(student s)
{
    foresim_trainer_destroy(s.trainer);
    foresim_planner_destroy(s.planner);
}

/* No step may allocate. */
static foresim_held_out finish(foresim_trainer *trainer)
{
    const long allocations = heap.allocations;
    double done = 0;
    for (foresim_status status = FORESIM_IN_PROGRESS; status != FORESIM_OK;) {
        const double before = done;
        status = foresim_trainer_study(trainer, &done);
        EXPECT(done > before && status == (done < 1 ? FORESIM_IN_PROGRESS : FORESIM_OK));
    }
    ck_assert_int_eq(heap.allocations, allocations);
    foresim_held_out held_out;
    OK(foresim_trainer_get_held_out(trainer, &held_out, sizeof held_out));
    return held_out;
}

/* The y at which a route between the depot's two ends passes its middle. */
static double aisle_taken(foresim_plan *plan, double from_x, double y)
{
    const route r = trip(plan, from_x, y, 12 - from_x, y);
    ck_assert_int_eq(r.status, FORESIM_OK);
    size_t i = 0;
    while (fabs(r.points[2 * i] - 6) > 0.2)
        i++;
    return r.points[2 * i + 1];
}

static float *costs_of(foresim_plan *plan, size_t area)
{
    float *costs = scratch(8 * area, sizeof *costs);
    OK(foresim_plan_set_goals(plan, (double[]){1, 1}, 2));
    OK(foresim_plan_solve(plan, 0));
    OK(foresim_plan_costs(plan, costs, 8 * area));
    return costs;
}

/* The site may raise costs behind the last shelf, which no trip came near, but never lower them. */
static void expect_unvisited_ground_no_cheaper(foresim_planner *planner)
{
    const foresim_plan_config config = depot_config(0.2);
    const size_t area = (size_t)config.width * config.height;
    foresim_plan *plan = depot_plan(planner, config, DEPOT_AS_LOGGED);
    const float *with_site = costs_of(plan, area);
    fs_site_clear(&planner->sites.list[0]);
    fs_planner_refresh(planner);
    const float *without = costs_of(plan, area);
    size_t cheaper = 0;
    for (size_t i = 0; i < 8 * area; i++) {
        const size_t row = i % area / config.width;
        cheaper += with_site[i] < without[i];
        EXPECT((double)row * config.resolution < 8.9 || with_site[i] >= without[i]);
    }
    ck_assert_uint_gt(cheaper, 0);
    foresim_plan_destroy(plan);
}

START_TEST(one_way_aisles_and_an_unused_one_are_learned)
{
    foresim_demos *demos = depot_demos(context, depot_log(24));
    const student s = student_of(&demos, 1, 320);
    foresim_demos_destroy(demos); /* The trainer holds them. */
    foresim_plan *plan = depot_plan(s.planner, depot_config(0.1), DEPOT_AS_LOGGED);
    ck_assert_double_eq_tol(aisle_taken(plan, 1.2, WEST_AISLE), WEST_AISLE, 0.1);
    ck_assert_double_eq_tol(aisle_taken(plan, 10.8, UNUSED_AISLE), UNUSED_AISLE, 0.1);

    const foresim_held_out held_out = finish(s.trainer);
    ck_assert_uint_eq(held_out.trips, 24);
    ck_assert_double_lt(held_out.ours, held_out.shortest / 2);
    const double ends[] = {WEST_AISLE, UNUSED_AISLE};
    for (size_t i = 0; i < COUNT(ends); i++) {
        ck_assert_double_eq_tol(aisle_taken(plan, 1.2, ends[i]), EAST_AISLE, 0.8);
        ck_assert_double_eq_tol(aisle_taken(plan, 10.8, ends[i]), WEST_AISLE, 1);
    }
    expect_unvisited_ground_no_cheaper(s.planner);
    foresim_plan_destroy(plan);
    dismiss(s);
}
END_TEST

START_TEST(straight_trips_do_no_harm)
{
    drive_log *log = new_log(0.1, 0.03);
    for (size_t run = 0; run < 32; run++) {
        const double x = run % 2 ? 1.7 : 10.3;
        const double north = run / 2 % 2 ? 3.5 : -3.5;
        begin_run(log, x + noise(), 5 - north + 0.5 * noise());
        drive_to(log, x + noise(), 5 + north + 0.5 * noise());
    }
    foresim_demos *demos = depot_demos(context, log);
    const student s = student_of(&demos, 1, 160);
    const foresim_held_out held_out = finish(s.trainer);
    ck_assert_double_lt(held_out.ours, held_out.shortest + 0.03);

    foresim_plan *plan = depot_plan(s.planner, depot_config(0.1), DEPOT_AS_LOGGED);
    double sum = 0;
    for (size_t i = 0; i < log->runs; i++) {
        double distance;
        OK(foresim_demos_measure(demos, i, plan, &distance));
        sum += distance;
    }
    ck_assert_double_lt(sum / (double)log->runs, 0.1);
    ck_assert_double_eq_tol(aisle_taken(plan, 1.2, WEST_AISLE), WEST_AISLE, 1);
    foresim_plan_destroy(plan);
    foresim_demos_destroy(demos);
    dismiss(s);
}
END_TEST

static foresim_archive *checkpoint_of(const foresim_trainer *trainer)
{
    size_t size;
    OK(foresim_trainer_save(trainer, NULL, NULL, 0, &size));
    void *bytes = malloc(size);
    foresim_archive *archive = NULL;
    EXPECT(foresim_trainer_save(trainer, NULL, bytes, size, &size) == FORESIM_OK &&
           foresim_archive_load(context, bytes, size, &archive) == FORESIM_OK);
    free(bytes);
    return archive;
}

/* A hall of 4 by 3 metres beside the depot, crossed in curves. */
static foresim_demos *hall_demos(foresim_context *owner, double x, size_t runs)
{
    foresim_planner *planner = NULL;
    OK(foresim_planner_create_shortest(owner, &planner));
    foresim_plan_config config = plan_config(20, 15);
    config.resolution = 0.2;
    config.origin_x = x;
    foresim_plan *plan = plan_of(planner, config, NULL);
    drive_log *log = new_log(0.1, 0);
    for (size_t run = 0; run < runs; run++) {
        begin_run(log, x + 0.3, 0.5 + 0.1 * (double)run);
        drive_to(log, x + 2, 2.2);
        drive_to(log, x + 3.7, 1);
    }
    foresim_demos *demos = NULL;
    OK(create_demos(plan, log, &demos));
    foresim_plan_destroy(plan);
    return demos;
}

/* The second study has three threads, and goes on from a checkpoint after every step. */
START_TEST(threads_and_checkpoints_change_no_bit)
{
    foresim_archive *ends[2];
    for (uint32_t run = 0; run < 2; run++) {
        foresim_context *owner = context_with(1 + 2 * run, FORESIM_CPU_BEST, FORESIM_PRODUCTS_OWN);
        foresim_demos *demos[2] = {hall_demos(owner, 20, 8), hall_demos(owner, 30, 5)};
        student s = student_of(demos, 2, 48);
        while (foresim_trainer_study(s.trainer, NULL) == FORESIM_IN_PROGRESS)
            if (run == 1) {
                foresim_archive *checkpoint = checkpoint_of(s.trainer);
                dismiss(s);
                s = student_of(demos, 2, 48);
                OK(foresim_trainer_restore(s.trainer, checkpoint));
                foresim_archive_destroy(checkpoint);
            }
        foresim_held_out held_out;
        OK(foresim_trainer_get_held_out(s.trainer, &held_out, sizeof held_out));
        ck_assert(held_out.trips == 13 && held_out.ours < held_out.shortest);
        ends[run] = checkpoint_of(s.trainer);
        dismiss(s);
        foresim_demos_destroy(demos[0]);
        foresim_demos_destroy(demos[1]);
        foresim_context_destroy(owner);
    }
    for (size_t i = 0; foresim_archive_name(ends[0], i); i++) {
        const char *name = foresim_archive_name(ends[0], i);
        foresim_tensor tensors[2];
        for (size_t run = 0; run < 2; run++)
            OK(foresim_archive_tensor(ends[run], name, &tensors[run], sizeof *tensors));
        ck_assert_msg(same_bits(tensors[0].data, tensors[1].data, (size_t)tensors[0].bytes),
                      "%s differs", name);
    }
    foresim_archive_destroy(ends[0]);
    foresim_archive_destroy(ends[1]);
}
END_TEST

START_TEST(a_checkpoint_of_another_site_or_other_logs_is_refused)
{
    foresim_demos *demos[2] = {hall_demos(context, 20, 8),
                               _i ? hall_demos(context, 30, 8) : hall_demos(context, 20, 5)};
    const student saved = student_of(&demos[0], 1, 16);
    const student other = student_of(&demos[1], 1, 16);
    foresim_archive *checkpoint = checkpoint_of(saved.trainer);
    FAILS(foresim_trainer_restore(other.trainer, checkpoint), FORESIM_ERROR_FORMAT,
          _i ? "site0.frame" : "trips 8, expected 5");
    foresim_archive_destroy(checkpoint);
    dismiss(saved);
    dismiss(other);
    foresim_demos_destroy(demos[0]);
    foresim_demos_destroy(demos[1]);
}
END_TEST

START_TEST(a_single_trip_is_studied_with_none_held_out)
{
    foresim_demos *demos = hall_demos(context, 20, 1);
    const size_t bytes = heap.bytes;
    const student s = student_of(&demos, 1, 16);
    ck_assert_uint_lt(heap.bytes - bytes, 8 << 20); /* A small site takes little memory. */
    foresim_held_out held_out;
    FAILS(foresim_trainer_get_held_out(s.trainer, &held_out, sizeof held_out), FORESIM_ERROR_STATE,
          "not ended");
    held_out = finish(s.trainer);
    ck_assert(held_out.trips == 0 && held_out.ours == 0 && held_out.shortest == 0);
    OK(foresim_trainer_study(s.trainer, NULL));
    foresim_demos_destroy(demos);
    dismiss(s);
}
END_TEST

START_TEST(a_planner_with_no_sites_learns_the_look_alone)
{
    foresim_demos *demos = depot_demos(context, depot_log(8));
    student s = {.planner = cost_planner(8, 16, 24, 0, 0)};
    CONFIG(study_config, config);
    config.draws = 64;
    OK(foresim_trainer_create_study(s.planner, &config, &demos, 1, &s.trainer));
    const foresim_held_out held_out = finish(s.trainer);
    ck_assert(held_out.trips == 8 && held_out.ours > 0 && held_out.shortest > 0);
    foresim_progress progress;
    OK(foresim_trainer_get_progress(s.trainer, &progress, sizeof progress));
    ck_assert(progress.steps == config.draws && progress.updates > 0);
    foresim_demos_destroy(demos);
    dismiss(s);
}
END_TEST

static foresim_status begin_study(foresim_planner *planner, foresim_demos *demos)
{
    foresim_trainer *trainer = NULL;
    const foresim_status status = foresim_trainer_create_study(planner, NULL, &demos, 1, &trainer);
    dismiss((student){planner, trainer});
    return status;
}

START_TEST(a_planner_that_does_not_suit_the_demos_is_refused)
{
    foresim_demos *demos[2] = {depot_demos(context, depot_log(1)), hall_demos(context, 20, 1)};
    foresim_planner *planner = NULL;
    FAILS(begin_study(shortest_planner(), demos[0]), FORESIM_ERROR_UNSUPPORTED, "no network");
    FAILS(begin_study(cost_planner(4, 8, 8, 0, 0), demos[0]), FORESIM_ERROR_ARGUMENT, "moves");
    OK(foresim_planner_create_for_demos(NULL, &demos[1], 1, &planner));
    FAILS(begin_study(planner, demos[0]), FORESIM_ERROR_ARGUMENT, "sites");
    CONFIG(costs_config, config);
    for (int i = 0; i < 2; i++) { /* Each would see the map in other cells than it was taught in. */
        config.cell_size = i;
        OK(foresim_planner_create_costs(context, &config, &planner));
        FAILS(begin_study(planner, demos[0]), FORESIM_ERROR_ARGUMENT, "cell_size");
    }
    FAILS(foresim_planner_create_for_demos(NULL, demos, 0, &planner), FORESIM_ERROR_ARGUMENT,
          "number of demos");
    FAILS(foresim_planner_create_for_demos(NULL, (foresim_demos *[]){demos[0], NULL}, 2, &planner),
          FORESIM_ERROR_ARGUMENT, "demos[1]");
    foresim_demos_destroy(demos[0]);
    foresim_demos_destroy(demos[1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, one_way_aisles_and_an_unused_one_are_learned);
    tcase_add_test(tests, straight_trips_do_no_harm);
    tcase_add_test(tests, threads_and_checkpoints_change_no_bit);
    tcase_add_loop_test(tests, a_checkpoint_of_another_site_or_other_logs_is_refused, 0, 2);
    tcase_add_test(tests, a_single_trip_is_studied_with_none_held_out);
    tcase_add_test(tests, a_planner_with_no_sites_learns_the_look_alone);
    tcase_add_test(tests, a_planner_that_does_not_suit_the_demos_is_refused);
}
